#include "engine/dml_insertion.h"

#include "base/sql_error.h"
#include "binlog/table_map.h"
#include "engine/statement_format.h"

static bool list_columns(struct mkb_insertion *work)
{
    const struct mkb_insert *insert = work->insert;
    const struct mkb_schema *schema = work->writer.table->schema;
    struct mkb_error *err = work->writer.dml.err;

    if (!insert->columns.count && (insert->select || insert->rows.items[0].count)) {
        for (uint32_t i = 0; i < schema->column_count; i++) {
            if (!schema->columns[i].invisible) {
                work->columns[work->count++] = i;
                mkb_set_bit(work->given, i);
            }
        }
    }
    for (size_t i = 0; i < insert->columns.count; i++) {
        const struct mkb_name *name = &insert->columns.items[i];
        uint32_t column;

        if (!mkb_schema_need_column(schema, name->text, &column, err))
            return mkb_error_at_offset(err, name->offset);
        if (mkb_bit(work->given, column)) {
            mkb_fail_sql(err, ER_FIELD_SPECIFIED_TWICE, "Column '%.*s' specified twice",
                         MKB_SHOW(name->text));
            return mkb_error_at_offset(err, name->offset);
        }
        work->columns[work->count++] = column;
        mkb_set_bit(work->given, column);
    }
    return true;
}

static bool fail_count(const struct mkb_insertion *work, size_t row, size_t count)
{
    return mkb_fail_sql(work->writer.dml.err, ER_WRONG_VALUE_COUNT_ON_ROW,
                        "Column count doesn't match value count at row %zu: %zu values for %zu "
                        "columns",
                        row + 1, count, work->count);
}

/* `expr` is NULL for a selected value. */
static bool check_generated(const struct mkb_insertion *work, size_t index,
                            const struct mkb_expr *expr)
{
    const struct mkb_writer *writer = &work->writer;

    if (!writer->table->rules[work->columns[index]].generated ||
        (expr && expr->kind == MKB_EXPR_DEFAULT) ||
        (expr && expr->kind == MKB_EXPR_NULL &&
         writer->dml.session->dialect->has[MKB_GENERATED_COLUMNS_TAKE_NULL]))
        return true;
    return mkb_admit_generated(writer, work->columns[index]) ||
           (expr && mkb_error_at_offset(writer->dml.err, expr->span.start));
}

/* What a server finds wrong before it writes the first row. */
static bool check_rows(struct mkb_insertion *work)
{
    const struct mkb_insert *insert = work->insert;
    bool has_generated = work->writer.row.formulas.has_generated;

    for (size_t i = 0; i < insert->rows.count; i++) {
        const mkb_exprs *row = &insert->rows.items[i];

        if (row->count != work->count) {
            (void)fail_count(work, i, row->count);
            return row->count &&
                   mkb_error_at_offset(work->writer.dml.err, row->items[0]->span.start);
        }
        for (size_t k = 0; has_generated && k < row->count; k++) {
            if (!check_generated(work, k, row->items[k]))
                return false;
        }
    }
    if (insert->select && work->selection.list.outputs.count != work->count)
        return fail_count(work, 0, work->selection.list.outputs.count);
    for (size_t k = 0; insert->select && k < work->count; k++) {
        const struct mkb_output *output = &work->selection.list.outputs.items[k];

        if (!check_generated(work, k, NULL) ||
            (!output->aggregate &&
             !mkb_writer_admit_type(&work->writer, work->columns[k], output->value)))
            return false;
    }
    return true;
}

static bool has_no_default(const struct mkb_column_rules *rules)
{
    return rules->default_kind == MKB_DEFAULT_NONE && !rules->generated && !rules->auto_increment;
}

bool mkb_insertion_starts_null(const struct mkb_insertion *work, uint32_t column)
{
    const struct mkb_writer *writer = &work->writer;

    return writer->has_copies && writer->fresh_rows &&
           has_no_default(&writer->table->rules[column]);
}

bool mkb_insertion_check_defaults(struct mkb_insertion *work)
{
    const struct mkb_table *table = work->writer.table;
    const struct mkb_session *session = work->writer.dml.session;
    bool logs_all = !session->running.by_text &&
                    session->settings.binlog_row_image != MKB_ROW_IMAGE_MINIMAL &&
                    session->dialect->has[MKB_LOGGED_COLUMNS_ARE_WRITTEN];

    for (uint32_t i = 0; work->logged && !logs_all && i < table->schema->column_count; i++) {
        if (table->rules[i].default_kind == MKB_DEFAULT_FIELD && !mkb_bit(work->written, i) &&
            !mkb_writer_check_default(&work->writer, i))
            return false;
    }
    return true;
}

/* Whether anything looks at the row while its missing values read as NULL. */
static bool shows_missing(const struct mkb_writer *writer)
{
    static const uint8_t none[MKB_MAX_COLUMNS / 8];
    uint8_t named[sizeof none] = {0};

    if (!mkb_fires_before_insert(writer))
        return false;
    mkb_triggers_mark_written(writer->table, MKB_TRIGGER_INSERT, named);
    return !writer->dml.session->dialect->has[MKB_BLIND_TRIGGERS_REGENERATE_NOTHING] ||
           memcmp(named, none, sizeof none) != 0;
}

static bool plan_defaults(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_table *table = writer->table;
    const struct mkb_session *session = writer->dml.session;
    bool fails_first = session->dialect->has[MKB_MISSING_VALUES_FAIL_FIRST];

    mkb_writer_plan_nulls(writer, MKB_TRIGGER_INSERT);
    mkb_triggers_mark_assigned(table, MKB_TRIGGER_INSERT, work->written);
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        const struct mkb_column_rules *rules = &table->rules[i];
        bool given = mkb_bit(work->given, i), computed = mkb_default_is_computed(rules);
        bool updated = work->on_duplicate.count &&
                       (mkb_bit(work->on_duplicate.named, i) || rules->now_on_update);
        bool missing = !given && (mkb_insertion_starts_null(work, i) ||
                                  (has_no_default(rules) &&
                                   table->schema->columns[i].type.kind != MKB_TYPE_ENUM &&
                                   !(fails_first && updated && !work->insert->select)));

        if (missing && fails_first && (work->insert->select || !mkb_fires_before_insert(writer)) &&
            mkb_session_is_strict(session, writer->ignore))
            return mkb_fail_no_default(table->schema, i, writer->dml.err);
        /* Until a trigger has had its turn, a value that is missing reads as NULL. */
        work->defaults[i] = rules->auto_increment || (missing && shows_missing(writer))
                                ? (struct mkb_slice){0}
                                : rules->default_field;
        work->computes_defaults |= computed && !given;
        if (missing && !mkb_bit(work->written, i)) {
            work->misses_values = true;
            mkb_set_bit(work->missing, i);
        }
        if (given || computed || updated || mkb_writer_generates(writer, i, NULL) ||
            rules->auto_increment)
            mkb_set_bit(work->written, i);
    }
    mkb_triggers_mark_written(table, MKB_TRIGGER_INSERT, work->written);
    mkb_writer_spare_generated(writer, work->written);
    work->logged = work->insert->columns.count || !work->count ? work->written : NULL;
    writer->detail.only_assigned = session->running.late_to_rows && work->insert->select &&
                                   !session->running.creates_table && !writer->dml.caller &&
                                   session->dialect->has[MKB_MIXED_SELECT_LOGS_NAMED_COLUMNS];
    return true;
}

/* The table's columns under the names of `VALUES (...) AS new (a, b)`. */
static const struct mkb_schema *rename_offered(struct mkb_insertion *work, struct mkb_arena *arena)
{
    const mkb_names *names = &work->insert->row_alias_columns;
    const struct mkb_schema *schema = work->writer.table->schema;
    struct mkb_error *err = work->writer.dml.err;
    struct mkb_schema *renamed = mkb_arena_new(arena, struct mkb_schema, 1, err);
    struct mkb_column *columns = mkb_arena_new(arena, struct mkb_column, schema->column_count, err);

    if (!renamed || !columns)
        return NULL;
    if (names->count != work->count) {
        mkb_fail_sql(err, ER_VIEW_WRONG_LIST, "The row's alias has %zu columns for %zu values",
                     names->count, work->count);
        return NULL;
    }
    for (size_t i = 0; i < work->count; i++) {
        columns[work->columns[i]] = schema->columns[work->columns[i]];
        columns[work->columns[i]].name = names->items[i].text;
    }
    *renamed = *schema;
    renamed->columns = columns;
    return renamed;
}

static bool open_on_duplicate(struct mkb_insertion *work, struct mkb_arena *arena)
{
    const struct mkb_insert *insert = work->insert;
    struct mkb_writer *writer = &work->writer;
    struct mkb_scope scope = work->scope;
    struct mkb_source *offered = &scope.sources[MKB_SOURCE_OFFERED];

    scope.values = &writer->dml.session->values;
    *offered = (struct mkb_source){
        .schema =
            insert->row_alias_columns.count ? rename_offered(work, arena) : writer->table->schema,
        .alias = insert->row_alias.text.data ? insert->row_alias.text : MKB_LITERAL(""),
        .needs_qualifier = !insert->row_alias_columns.count,
        .is_offered_row = true};
    scope.sources[MKB_SOURCE_SELECTED] = work->selection.finder.scope.sources[MKB_SOURCE_SELECTED];
    writer->row.eval.rows[MKB_SOURCE_SELECTED] = work->selection.finder.fields;
    writer->row.eval.rows[MKB_SOURCE_OFFERED] = work->offered;
    return offered->schema &&
           mkb_set_list_open(&work->on_duplicate, writer, &insert->on_duplicate, &scope, true);
}

/* Whether the statement's rows can clash on the key, as they cannot with a NULL or a new id. */
static bool fills_key(const struct mkb_insertion *work, const struct mkb_key *key)
{
    for (uint32_t i = 0; i < key->part_count; i++) {
        uint32_t column = key->parts[i].column;
        const struct mkb_column_rules *rules = &work->writer.table->rules[column];

        if (!mkb_bit(work->written, column) && !rules->default_field.data &&
            work->writer.table->schema->columns[column].nullable)
            return false;
    }
    return true;
}

/* By now the columns of the after-image have been chosen, as for a statement that has none. */
static void reconsider_format(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_schema *schema = writer->table->schema;
    struct mkb_session *session = writer->dml.session;
    uint32_t unique_keys = 0;

    if (!session->running.by_text || !session->dialect->has[MKB_MIXED_LOOKS_AT_KEYS] ||
        !work->on_duplicate.count || work->insert->select || writer->dml.caller)
        return;
    for (uint32_t i = 0; i < schema->key_count; i++)
        unique_keys += schema->keys[i].unique && fills_key(work, &schema->keys[i]);
    if (unique_keys > 1)
        mkb_turn_to_rows(session);
    writer->detail.only_assigned = !session->running.by_text;
}

bool mkb_insertion_open(struct mkb_insertion *work, const struct mkb_dml *dml)
{
    const struct mkb_insert *insert = work->insert;
    struct mkb_table *table = mkb_dml_table(dml, &insert->into, true);
    struct mkb_writer *writer = &work->writer;
    struct mkb_arena *arena = dml->session->values.arena;
    uint32_t count = table ? table->schema->column_count : 0;

    if (!table || !mkb_writer_open(writer, dml, table, insert->ignore) ||
        !mkb_name_partitions(dml, table, &insert->into.partitions, &writer->partitions) ||
        !(work->columns = mkb_arena_new(arena, uint32_t, count, dml->err)) ||
        !(work->given = mkb_arena_new(arena, uint8_t, 3 * (count / 8 + 1), dml->err)) ||
        !(work->defaults = mkb_arena_new(arena, struct mkb_slice, 2 * count, dml->err)))
        return false;
    work->written = work->given + count / 8 + 1;
    work->missing = work->written + count / 8 + 1;
    work->offered = work->defaults + count;
    work->scope = mkb_dml_scope(dml);
    work->scope.values = &writer->row.values;
    work->scope.sources[MKB_SOURCE_TARGET].schema = table->schema;
    writer->overwrites = insert->replace || insert->on_duplicate.count;
    writer->single_row = insert->rows.count == 1;
    writer->fresh_rows =
        insert->rows.count &&
        (insert->columns.count || !insert->rows.items[0].count || insert->on_duplicate.count);
    writer->ids.expected_rows = insert->rows.count;
    if (!list_columns(work) ||
        (insert->select && !mkb_selection_open(&work->selection, dml, insert->select)) ||
        !check_rows(work) || (insert->on_duplicate.count && !open_on_duplicate(work, arena)) ||
        !plan_defaults(work))
        return false;
    reconsider_format(work);
    return true;
}

/* MyISAM keeps the odd bits of a BIT with its NULL flags, and a buffer with BLOBs loses them. */
bool mkb_insertion_admit_bits(const struct mkb_insertion *work)
{
    const struct mkb_writer *writer = &work->writer;
    bool has_odd_bits = false, has_blob = false;

    if (writer->table->schema->transactional ||
        !writer->dml.session->dialect->has[MKB_BUFFERS_GARBLE_ODD_BITS])
        return true;
    for (size_t i = 0; i < work->count; i++) {
        const struct mkb_bound *value = work->selection.list.outputs.items[i].value;
        const struct mkb_type *type = value && value->kind == MKB_BOUND_COLUMN ? value->type : NULL;

        has_odd_bits |= type && type->kind == MKB_TYPE_BIT && type->length % 8;
        has_blob |= (type && (type->kind == MKB_TYPE_BLOB || type->kind == MKB_TYPE_JSON)) ||
                    writer->table->schema->columns[work->columns[i]].type.kind == MKB_TYPE_GEOMETRY;
    }
    return !has_odd_bits || !has_blob ||
           mkb_refuse(writer->dml.err,
                      "this server garbles a BIT column that a MyISAM table selects from itself "
                      "along with a BLOB, TEXT, JSON or geometry; use InnoDB");
}

static bool selects_column(const struct mkb_insertion *work, uint32_t column)
{
    const struct mkb_finder *finder = &work->selection.finder;

    for (size_t i = 0; i < finder->choice->order.count; i++) {
        if (finder->order[i].value &&
            mkb_bound_reads(finder->order[i].value, MKB_SOURCE_SELECTED, column))
            return true;
    }
    for (size_t i = 0; i < work->count; i++) {
        const struct mkb_bound *value = work->selection.list.outputs.items[i].value;

        if (value && mkb_bound_reads(value, MKB_SOURCE_SELECTED, column))
            return true;
    }
    return finder->where && mkb_bound_reads(finder->where, MKB_SOURCE_SELECTED, column);
}

bool mkb_insertion_read_source(struct mkb_insertion *work)
{
    const struct mkb_finder *finder = &work->selection.finder;
    const struct mkb_dml *dml = &work->writer.dml;
    uint8_t read[MKB_MAX_COLUMNS / 8] = {0};
    bool any = false;

    if (!finder->values.strict ||
        !dml->session->dialect->has[MKB_READS_OF_VIRTUAL_COLUMNS_ARE_STRICT])
        return true;
    for (uint32_t i = 0; i < finder->table->schema->column_count; i++) {
        if (mkb_column_is_virtual(&finder->table->rules[i]) && selects_column(work, i)) {
            mkb_set_bit(read, i);
            any = true;
        }
    }
    if (!any)
        return true;
    if (!work->source_row.table &&
        !mkb_row_builder_open(&work->source_row, dml->session, finder->table, dml->err))
        return false;
    mkb_row_builder_next(&work->source_row);
    work->source_row.values.strict = true;
    return mkb_row_builder_read(&work->source_row, finder->eval.rows[MKB_SOURCE_SELECTED], read,
                                false);
}
