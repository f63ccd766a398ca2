#include "engine/dml_assignments.h"

#include "base/sql_error.h"
#include "binlog/table_map.h"
#include "engine/function_json.h"
#include "engine/transaction.h"

bool mkb_admit_generated(const struct mkb_writer *writer, uint32_t column)
{
    const struct mkb_schema *schema = writer->table->schema;
    const struct mkb_session *session = writer->dml.session;
    const bool *has = session->dialect->has;

    if (has[MKB_GENERATED_VALUES_ONLY_WARN] && !mkb_session_is_strict(session, writer->ignore))
        return true;
    return mkb_fail_sql(writer->dml.err,
                        has[MKB_ERRORS_ARE_MARIADBS]
                            ? ER_MARIA_WARNING_NON_DEFAULT_VALUE_FOR_GENERATED_COLUMN
                            : ER_NON_DEFAULT_VALUE_FOR_GENERATED_COLUMN,
                        "The value specified for generated column '%.*s' in table '%.*s' is not "
                        "allowed",
                        MKB_SHOW(schema->columns[column].name), MKB_SHOW(schema->name));
}

static bool bind_item(struct mkb_set_list *list, const struct mkb_assignment *assignment,
                      const struct mkb_scope *scope, struct mkb_bound_assignment *item)
{
    struct mkb_scope target = {.values = scope->values};
    uint32_t source;

    target.sources[MKB_SOURCE_TARGET] = scope->sources[MKB_SOURCE_TARGET];
    if (!mkb_scope_find_column(&target, &assignment->column, &source, &item->column))
        return false;
    mkb_set_bit(list->named, item->column);
    if (assignment->value->kind == MKB_EXPR_DEFAULT)
        return list->by_upsert ||
               !list->writer->dml.session->dialect->has[MKB_MISSING_VALUES_FAIL_FIRST] ||
               list->writer->table->rules[item->column].default_kind != MKB_DEFAULT_NONE ||
               list->writer->table->rules[item->column].generated ||
               mkb_fail_no_default(list->writer->table->schema, item->column,
                                   list->writer->dml.err);
    if (list->writer->table->rules[item->column].generated)
        return mkb_admit_generated(list->writer, item->column) ||
               mkb_error_at_offset(scope->values->err, assignment->value->span.start);
    item->value = mkb_expr_bind(scope, assignment->value);
    return item->value && mkb_writer_admit_type(list->writer, item->column, item->value);
}

static bool is_only_edited(const struct mkb_set_list *list, uint32_t column)
{
    if (list->writer->table->schema->columns[column].type.kind != MKB_TYPE_JSON)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const struct mkb_bound_assignment *item = &list->items[i];

        if (item->column == column &&
            !(item->value && mkb_expr_edits_json(item->value, MKB_SOURCE_TARGET, column)))
            return false;
    }
    return true;
}

static bool plan_json(struct mkb_set_list *list, struct mkb_arena *arena, struct mkb_error *err)
{
    uint32_t count = list->writer->table->schema->column_count;

    for (size_t i = 0; i < list->count; i++) {
        struct mkb_bound_assignment *item = &list->items[i];

        if (!is_only_edited(list, item->column))
            continue;
        if (!list->json &&
            !((list->differences = mkb_arena_new(arena, struct mkb_slice, count, err)) &&
              (list->json = mkb_arena_new(arena, struct mkb_json_update, count, err))))
            return false;
        item->json = &list->json[item->column];
    }
    return true;
}

static bool is_stamped(const struct mkb_set_list *list, uint32_t column)
{
    return list->writer->table->rules[column].now_on_update && !mkb_bit(list->named, column);
}

bool mkb_set_list_open(struct mkb_set_list *list, struct mkb_writer *writer,
                       const mkb_assignments *assignments, const struct mkb_scope *scope,
                       bool by_upsert)
{
    struct mkb_arena *arena = scope->values->arena;
    struct mkb_error *err = writer->dml.err;
    size_t bitmap_size = (writer->table->schema->column_count + 7) / 8;

    *list = (struct mkb_set_list){.writer = writer,
                                  .count = assignments->count,
                                  .by_upsert = by_upsert,
                                  .named = mkb_arena_new(arena, uint8_t, 2 * bitmap_size, err)};
    list->items = mkb_arena_new(arena, struct mkb_bound_assignment, list->count, err);
    if (!list->named || !list->items)
        return false;
    list->written = list->named + bitmap_size;
    for (size_t i = 0; i < list->count; i++) {
        if (!bind_item(list, &assignments->items[i], scope, &list->items[i]))
            return false;
    }
    for (uint32_t i = 0; i < writer->table->schema->column_count; i++)
        list->stamps |= is_stamped(list, i);
    memcpy(list->written, list->named, bitmap_size);
    for (size_t i = 0; writer->row.formulas.has_generated && i < list->count; i++) {
        if (list->items[i].value)
            mkb_writer_mark_read(writer, list->items[i].value, list->written);
    }
    mkb_writer_mark_written(writer, list->written);
    return by_upsert || !writer->table->schema->transactional ||
           !writer->dml.session->dialect->has[MKB_JSON_EDITS_IN_PLACE] ||
           plan_json(list, arena, err);
}

void mkb_set_list_close(struct mkb_set_list *list)
{
    for (uint32_t i = 0; list->json && i < list->writer->table->schema->column_count; i++)
        mkb_buf_free(&list->json[i].diffs);
}

static void begin_json(struct mkb_set_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct mkb_json_update *json = list->items[i].json;

        if (json) {
            json->in_place = true;
            json->partial = list->writer->dml.session->settings.binlog_row_value_options;
            json->diffs.size = 0;
        }
    }
}

static bool end_json(struct mkb_set_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct mkb_json_update *json = list->items[i].json;
        struct mkb_slice *differences = &list->differences[list->items[i].column];

        if (!json)
            continue;
        if (!mkb_buf_check(&json->diffs, list->writer->dml.err))
            return false;
        *differences = !json->partial     ? (struct mkb_slice){0}
                       : json->diffs.size ? mkb_buf_slice(&json->diffs)
                                          : MKB_LITERAL("");
    }
    list->writer->detail.json_differences = list->differences;
    return true;
}

/* A server stores nothing for `c = c`, so it neither checks the value nor asks for the zone. */
static bool keeps_itself(const struct mkb_writer *writer, const struct mkb_bound_assignment *item)
{
    const struct mkb_bound *value = item->value;

    return value->kind == MKB_BOUND_COLUMN && value->source == MKB_SOURCE_TARGET &&
           value->column == item->column &&
           !(writer->row.values.sql_mode & MKB_MODE_SIMULTANEOUS_ASSIGNMENT);
}

static bool evaluate(struct mkb_writer *writer, const struct mkb_bound_assignment *item)
{
    struct mkb_eval eval = writer->row.eval;
    struct mkb_value value;

    /* Otherwise each assignment sees those before it. */
    if (writer->row.values.sql_mode & MKB_MODE_SIMULTANEOUS_ASSIGNMENT)
        eval.rows[MKB_SOURCE_TARGET] = writer->old;
    if (mkb_writer_takes_now(writer, item->column, item->value->expr))
        return mkb_writer_assign_now(writer, item->column, item->value->expr);
    if (mkb_writer_copies(writer, item->column, item->value) || keeps_itself(writer, item))
        return mkb_writer_copy(writer, item->column, &eval, item->value);
    return (item->json ? mkb_expr_eval_json_update(&eval, item->value, item->json, &value)
                       : mkb_expr_eval(&eval, item->value, &value)) &&
           mkb_writer_assign(writer, item->column, &value);
}

static bool settle_null(struct mkb_set_list *list, uint32_t column)
{
    struct mkb_writer *writer = list->writer;

    if (writer->row.fields[column].data)
        return true;
    if (list->by_upsert && writer->table->rules[column].auto_increment)
        return mkb_row_builder_set_implicit(&writer->row, column);
    return mkb_writer_admit_null(writer, column, list->by_upsert && writer->single_row);
}

static bool assign(struct mkb_set_list *list, const struct mkb_bound_assignment *item)
{
    struct mkb_writer *writer = list->writer;

    if ((item->value ? evaluate(writer, item) : mkb_writer_assign(writer, item->column, NULL)) &&
        settle_null(list, item->column))
        return true;
    if (writer->dml.err->sql_code == ER_DIVISION_BY_ZERO)
        mkb_writer_leave_null(writer, item->column);
    return item->value && mkb_error_at_offset(writer->dml.err, item->value->expr->span.start);
}

/* Where documents can have gaps they are compared by value: a row with no other change is kept. */
static bool keep_equal_documents(struct mkb_writer *writer)
{
    const struct mkb_schema *schema = writer->table->schema;
    struct mkb_value_context *values = &writer->row.values;

    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_type *type = &schema->columns[i].type;
        struct mkb_slice before = writer->old[i], after = writer->row.fields[i];
        struct mkb_value a, b;
        int order;

        if (mkb_fields_equal(before, after))
            continue;
        if (type->kind != MKB_TYPE_JSON || !before.data || !after.data)
            return true;
        if (!mkb_value_unpack(values, type, before, &a) ||
            !mkb_value_unpack(values, type, after, &b) || !mkb_json_compare(values, &a, &b, &order))
            return false;
        if (order)
            return true;
    }
    memcpy(writer->row.fields, writer->old, schema->column_count * sizeof *writer->old);
    return true;
}

static bool stamp(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;

    for (uint32_t i = 0; i < writer->table->schema->column_count; i++) {
        if (is_stamped(list, i) && !mkb_row_builder_set_now(&writer->row, i))
            return false;
    }
    return mkb_row_builder_generate(&writer->row);
}

/*
 * A server compares the bytes under a NULL too. InnoDB reads them as the column's default, and an
 * assignment of NULL clears them, so the row counts as changed and gets its automatic timestamps.
 */
static bool seems_changed(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;
    struct mkb_buf *implicit = &writer->row.packed;
    bool changed = mkb_writer_differs(writer);

    for (size_t i = 0; !changed && writer->table->schema->transactional && i < list->count; i++) {
        uint32_t column = list->items[i].column;
        const struct mkb_type *type = &writer->table->schema->columns[column].type;
        struct mkb_slice usual = writer->table->rules[column].default_field;

        if (writer->old[column].data || !usual.data)
            continue;
        mkb_type_pack_implicit(type, implicit);
        changed = !mkb_slice_equal(mkb_buf_slice(implicit), usual) || type->kind == MKB_TYPE_ENUM;
        implicit->size = 0;
    }
    return changed;
}

static bool stamp_if_changed(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;
    const bool *has = writer->dml.session->dialect->has;

    if (has[MKB_JSON_EDITS_IN_PLACE] && !keep_equal_documents(writer))
        return false;
    if (!list->stamps)
        return true;
    if (seems_changed(list))
        return stamp(list);
    /* Stamps that are dropped again have still read the clock and the time zone. */
    if (has[MKB_STAMPS_ARE_TENTATIVE] && !stamp(list))
        return false;
    memcpy(writer->row.fields, writer->old,
           writer->table->schema->column_count * sizeof *writer->old);
    return true;
}

/* MariaDB stamps every row for its triggers to see, and then asks if anything else has changed. */
static bool run_triggers_on_stamps(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;
    uint32_t count = writer->table->schema->column_count;
    uint8_t by_trigger[MKB_MAX_COLUMNS / 8] = {0};
    struct mkb_slice *stamped =
        mkb_arena_new(&writer->row.scratch, struct mkb_slice, count, writer->dml.err);

    if (!stamped || !stamp(list) || !mkb_triggers_run(writer, MKB_TRIGGER_UPDATE, true))
        return false;
    mkb_triggers_mark_assigned(writer->table, MKB_TRIGGER_UPDATE, by_trigger);
    memcpy(stamped, writer->row.fields, count * sizeof *stamped);
    for (uint32_t i = 0; i < count; i++) {
        if (is_stamped(list, i) && !mkb_bit(by_trigger, i))
            writer->row.fields[i] = writer->old[i];
    }
    if (seems_changed(list))
        memcpy(writer->row.fields, stamped, count * sizeof *stamped);
    return true;
}

static bool run_triggers_and_stamp(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;
    const bool *has = writer->dml.session->dialect->has;
    bool fires = writer->triggers & mkb_trigger_bit(MKB_TRIGGER_UPDATE, true);
    bool stamps_first = fires && list->stamps;
    bool done;

    list->changed_early = fires && has[MKB_CHANGES_OUTLAST_TRIGGERS] && mkb_writer_differs(writer);
    if (stamps_first && has[MKB_STAMPS_ARE_TENTATIVE])
        done = run_triggers_on_stamps(list);
    else
        done = (!stamps_first || stamp_if_changed(list)) &&
               mkb_writer_fire(writer, MKB_TRIGGER_UPDATE, true);
    mkb_writer_leave_nulls(writer, MKB_TRIGGER_UPDATE);
    return done &&
           (writer->defers_nulls
                ? mkb_writer_settle_deferred(writer, MKB_TRIGGER_UPDATE,
                                             list->by_upsert && writer->single_row, NULL)
                : mkb_writer_meet_left_nulls(writer, list->named)) &&
           ((stamps_first && !has[MKB_STAMPS_FOLLOW_TRIGGERS]) || stamp_if_changed(list));
}

static bool build_row(struct mkb_set_list *list)
{
    struct mkb_writer *writer = list->writer;

    memcpy(writer->row.fields, writer->old,
           writer->table->schema->column_count * sizeof *writer->old);
    mkb_writer_plan_nulls(writer, MKB_TRIGGER_UPDATE);
    if (list->json)
        begin_json(list);
    for (size_t i = 0; i < list->count; i++) {
        if (!assign(list, &list->items[i]))
            return false;
    }
    return mkb_row_builder_generate(&writer->row) && (!list->json || end_json(list)) &&
           run_triggers_and_stamp(list);
}

/* InnoDB takes a row with an empty geometry, but does not let a column become so. */
static bool admit_geometries(const struct mkb_set_list *list)
{
    const struct mkb_writer *writer = list->writer;
    const struct mkb_schema *schema = writer->table->schema;

    for (size_t i = 0; schema->transactional && i < list->count; i++) {
        uint32_t column = list->items[i].column;
        const struct mkb_type *type = &schema->columns[column].type;

        if (type->kind == MKB_TYPE_GEOMETRY &&
            writer->row.fields[column].size == type->prefix_size &&
            writer->old[column].size != type->prefix_size)
            return mkb_fail_sql(writer->dml.err, ER_CANT_CREATE_GEOMETRY_OBJECT,
                                "The geometry column '%.*s' cannot become empty",
                                MKB_SHOW(schema->columns[column].name));
    }
    return true;
}

/* Whether an update that failed had already put its row into the primary key. */
static bool reached_innodb(const struct mkb_writer *writer)
{
    int code = writer->dml.err->sql_code;

    return code == ER_DUP_ENTRY ||
           (code == ER_NO_REFERENCED_ROW_2 && !mkb_sql_handles_keys(writer));
}

/* `*fires` is whether the triggers that come after the update are to run. */
static bool change_row(struct mkb_set_list *list, const struct mkb_found *row, bool *fires)
{
    struct mkb_writer *writer = list->writer;
    struct mkb_table *table = writer->table;
    bool writes_id =
        table->has_auto_increment && mkb_bit(list->written, table->auto_increment_column);
    bool used_zone;

    *fires = false;
    if (!mkb_row_builder_check(&writer->row))
        return mkb_writer_skips(writer);
    used_zone = writer->row.values.used_zone;
    if (!admit_geometries(list) || !mkb_writer_update(writer, row)) {
        *fires = writer->ignore && !list->by_upsert &&
                 writer->dml.session->dialect->has[MKB_UPDATE_IGNORES_SILENTLY];
        if (*fires)
            writer->row.values.used_zone = used_zone;
        if (writes_id && reached_innodb(writer))
            mkb_auto_increment_missed(&writer->row, table);
        return mkb_writer_skips(writer);
    }
    if (writes_id)
        mkb_auto_increment_updated(&writer->row, table, list->by_upsert);
    *fires = true;
    return true;
}

bool mkb_set_list_apply(struct mkb_set_list *list, const struct mkb_found *row)
{
    struct mkb_writer *writer = list->writer;
    const struct mkb_table *table = writer->table;
    bool fires =
        !list->by_upsert || writer->dml.session->dialect->has[MKB_IDLE_UPSERTS_FIRE_TRIGGERS];
    bool changed;

    if (!build_row(list))
        return false;
    /* InnoDB compares the rows once more. */
    changed = mkb_writer_differs(writer) || (list->changed_early && !table->schema->transactional);
    if (!changed && (list->changed_early || seems_changed(list)))
        mkb_statement_note_write(writer->dml.session, table);
    if (list->by_upsert && table->has_auto_increment &&
        !mkb_auto_increment_upsert(&writer->ids, &writer->row,
                                   mkb_bit(list->named, table->auto_increment_column), changed))
        return false;
    return (!changed || change_row(list, row, &fires)) &&
           (!fires || mkb_writer_fire(writer, MKB_TRIGGER_UPDATE, false));
}
