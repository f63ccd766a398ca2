/* The rows of INSERT, REPLACE and ON DUPLICATE KEY UPDATE, from values or from a SELECT. */
#include "base/sql_error.h"
#include "engine/dml_insertion.h"
#include "engine/locks.h"

static bool begin_row(struct mkb_insertion *work)
{
    memcpy(work->writer.row.fields, work->defaults,
           work->writer.table->schema->column_count * sizeof *work->defaults);
    mkb_writer_plan_nulls(&work->writer, MKB_TRIGGER_INSERT);
    return mkb_writer_next(&work->writer) && mkb_insertion_check_defaults(work);
}

static bool admit_null(struct mkb_writer *writer, uint32_t column)
{
    return writer->row.fields[column].data || writer->table->rules[column].auto_increment ||
           mkb_writer_admit_null(writer, column, writer->single_row);
}

/* `value` is NULL for DEFAULT. */
static bool give(struct mkb_writer *writer, uint32_t column, const struct mkb_value *value)
{
    if (!value && writer->table->rules[column].auto_increment)
        return mkb_row_builder_set_implicit(&writer->row, column);
    return mkb_writer_assign(writer, column, value) && admit_null(writer, column);
}

static bool run_before_triggers(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_table *table = writer->table;
    uint32_t id = table->auto_increment_column;
    /* A trigger sees 0 for a value that has yet to be generated, or on MariaDB the NULL given. */
    bool pending = table->has_auto_increment && !writer->row.fields[id].data &&
                   !(mkb_bit(work->given, id) && writer->has_copies);
    const uint8_t *zero;
    bool done;

    if (pending && !mkb_row_builder_set_implicit(&writer->row, id))
        return false;
    zero = writer->row.fields[id].data;
    done = mkb_triggers_run(writer, MKB_TRIGGER_INSERT, true);
    mkb_writer_leave_nulls(writer, MKB_TRIGGER_INSERT);
    if (pending && writer->row.fields[id].data == zero)
        writer->row.fields[id] = (struct mkb_slice){0};
    return done;
}

static bool supply_missing(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_schema *schema = writer->table->schema;

    for (uint32_t i = 0; work->misses_values && i < schema->column_count; i++) {
        if (!mkb_bit(work->missing, i))
            continue;
        if (writer->row.values.strict ||
            (schema->columns[i].type.kind == MKB_TYPE_GEOMETRY &&
             writer->dml.session->dialect->has[MKB_GEOMETRY_HAS_NO_IMPLICIT_VALUE]))
            return mkb_fail_no_default(schema, i, writer->dml.err);
        if (!writer->table->rules[i].had_now && !mkb_row_builder_set_default(&writer->row, i))
            return false;
    }
    return true;
}

static bool misses_now(const struct mkb_insertion *work, uint32_t column)
{
    return !work->insert->columns.count && work->count &&
           mkb_default_is_now(&work->writer.table->rules[column]) &&
           work->writer.dml.session->dialect->has[MKB_INVISIBLE_COLUMNS_MISS_NOW];
}

static bool compute_defaults(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_table *table = writer->table;

    for (uint32_t i = 0; work->computes_defaults && i < table->schema->column_count; i++) {
        bool done;

        if (!mkb_default_is_computed(&table->rules[i]) || mkb_bit(work->given, i))
            continue;
        if (misses_now(work, i))
            done = writer->row.fields[i].data || table->schema->columns[i].nullable ||
                   mkb_row_builder_set_implicit(&writer->row, i);
        else if (table->rules[i].had_now)
            done = mkb_row_builder_set_now(&writer->row, i);
        else
            done = mkb_row_builder_set_default(&writer->row, i) && admit_null(writer, i);
        if (!done)
            return false;
    }
    return true;
}

static bool generate(struct mkb_insertion *work)
{
    struct mkb_row_builder *row = &work->writer.row;
    bool strict = row->values.strict, done;

    row->values.strict &= work->insert->columns.count || !work->count ||
                          !row->values.dialect->has[MKB_WHOLE_ROWS_GENERATE_LAXLY];
    done = mkb_row_builder_generate(row);
    row->values.strict = strict;
    return done;
}

static bool complete_row(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    const bool *has = writer->dml.session->dialect->has;
    bool fires = mkb_fires_before_insert(writer);

    if (!compute_defaults(work) || !generate(work) || (fires && !run_before_triggers(work)) ||
        (fires && has[MKB_STAMPS_FOLLOW_TRIGGERS] && !compute_defaults(work)))
        return false;
    if (!(writer->defers_nulls ? mkb_writer_settle_deferred(writer, MKB_TRIGGER_INSERT,
                                                            writer->single_row, work->missing)
                               : mkb_writer_meet_left_nulls(writer, work->given)))
        return false;
    return supply_missing(work) &&
           (!work->misses_values || !fires || mkb_writer_follow_settled(writer));
}

/* Locks the row that is in the way, and makes it the writer's old row. */
static bool take_clash(struct mkb_writer *writer, struct mkb_found *row)
{
    if (!mkb_check_snapshot(writer->dml.session, writer->table, writer->dml.err) ||
        !mkb_lock_row(writer->dml.session, writer->table, row, writer->dml.err))
        return false;
    *row = mkb_record_read(row->record);
    mkb_row_split(writer->table->schema, row->image, writer->old);
    if (writer->dml.session->dialect->has[MKB_DUPLICATE_WRITES_ALL_COLUMNS]) {
        writer->detail.assigned = NULL;
        writer->detail.reads_all_columns = true;
    }
    return true;
}

static bool upsert(struct mkb_insertion *work, struct mkb_found *row)
{
    struct mkb_writer *writer = &work->writer;

    memcpy(work->offered, writer->row.fields,
           writer->table->schema->column_count * sizeof *work->offered);
    mkb_auto_increment_clashed(&writer->ids, writer->dml.session);
    if (!take_clash(writer, row))
        return false;
    work->logged = writer->detail.assigned;
    return mkb_set_list_apply(&work->on_duplicate, row);
}

/* On the last unique key nothing else can be in the way, so the row is updated in place. */
static bool replaces_by_update(const struct mkb_writer *writer, const struct mkb_key *clash)
{
    const struct mkb_schema *schema = writer->table->schema;

    for (const struct mkb_key *key = clash + 1; key < schema->keys + schema->key_count; key++) {
        if (key->unique)
            return false;
    }
    return !writer->table->references.count && !mkb_writer_has_delete_trigger(writer);
}

/* Clears `written->clash` once the row is in. */
static bool replace(struct mkb_insertion *work, struct mkb_written *written)
{
    struct mkb_writer *writer = &work->writer;
    if (mkb_auto_increment_clashed(&writer->ids, writer->dml.session) &&
        written->clash->parts[0].column == writer->table->auto_increment_column)
        return mkb_writer_fail_duplicate(writer, written->clash);
    if (!take_clash(writer, &written->row))
        return false;
    if (replaces_by_update(writer, written->clash)) {
        written->clash = NULL;
        work->logged = writer->detail.assigned; /* an update leaves it so for later rows */
        if (writer->table->has_auto_increment)
            mkb_auto_increment_updated(&writer->row, writer->table, false);
        /* Only InnoDB notices that the row is the same. */
        return (writer->table->schema->transactional && !mkb_writer_differs(writer)) ||
               mkb_writer_update(writer, &written->row);
    }
    return mkb_writer_fire(writer, MKB_TRIGGER_DELETE, true) &&
           mkb_writer_delete(writer, &written->row) &&
           mkb_writer_fire(writer, MKB_TRIGGER_DELETE, false);
}

/* Whether the table's counter passes the value of a row that was a duplicate. */
static bool counts_duplicate(const struct mkb_insertion *work)
{
    const struct mkb_writer *writer = &work->writer;

    if (writer->detail.partitioned)
        return writer->dml.session->dialect->has[MKB_PARTITIONS_COUNT_FAILED_ROWS];
    return writer->table->schema->transactional && (work->insert->replace || work->insert->select);
}

static bool try_insert(struct mkb_insertion *work, struct mkb_written *written)
{
    struct mkb_writer *writer = &work->writer;
    bool tried = mkb_writer_insert(writer, written);

    if (writer->table->has_auto_increment)
        mkb_auto_increment_tried(&writer->ids, &writer->row, writer->table,
                                 tried && (!written->clash || counts_duplicate(work)));
    return tried;
}

static void note_generated_id(const struct mkb_writer *writer)
{
    struct mkb_session *session = writer->dml.session;

    if (!session->running.first_generated_id)
        session->running.first_generated_id = writer->ids.generated;
}

static bool skip_row(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;

    if (!(work->insert->on_duplicate.count || work->insert->replace) ||
        !writer->dml.session->dialect->has[MKB_UPSERT_GUARDS_RESERVED_IDS])
        mkb_auto_increment_give_back(&writer->ids);
    return mkb_writer_skips(writer);
}

static bool put_row(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_written written;

    writer->detail.assigned = work->logged;
    do {
        if (!try_insert(work, &written))
            return skip_row(work);
        if (written.clash && work->insert->on_duplicate.count)
            return upsert(work, &written.row);
        if (written.clash && !work->insert->replace)
            return mkb_writer_fail_duplicate(writer, written.clash) || skip_row(work);
        if (written.clash && !replace(work, &written))
            return false;
    } while (written.clash);
    note_generated_id(writer);
    return mkb_writer_fire(writer, MKB_TRIGGER_INSERT, false);
}

static bool write_row(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_session *session = writer->dml.session;

    if (!complete_row(work))
        return false;
    if (!mkb_row_builder_check(&writer->row))
        return (!writer->single_row ||
                writer->dml.session->dialect->has[MKB_IGNORE_SKIPS_CHECK_OF_LONE_ROW]) &&
               mkb_writer_skips(writer);
    writer->updating = false;
    writer->replacing = work->insert->replace;
    if (!mkb_check_parents_first(writer))
        return mkb_writer_skips(writer);
    if (writer->table->has_auto_increment &&
        !mkb_auto_increment_assign(&writer->ids, &writer->row, writer->table))
        return false;
    if (!put_row(work))
        return false;
    if (!writer->table->schema->transactional &&
        session->dialect->has[MKB_TRIED_ROWS_END_STRICTNESS]) {
        session->running.past_failing = true;
        mkb_statement_note_plain_change(session, writer->table);
    }
    return true;
}

static bool give_written(struct mkb_insertion *work, uint32_t column, const struct mkb_expr *expr)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_value value;

    if (expr->kind == MKB_EXPR_DEFAULT) {
        if (!give(writer, column, NULL))
            return false;
        if (mkb_insertion_starts_null(work, column))
            writer->row.fields[column] = (struct mkb_slice){0};
        return true;
    }
    if (expr->kind == MKB_EXPR_CALL && mkb_writer_takes_now(writer, column, expr))
        return mkb_writer_assign_now(writer, column, expr);
    return mkb_expr_value(&work->scope, &writer->row.eval, expr, &value) &&
           give(writer, column, &value);
}

static bool insert_values(struct mkb_insertion *work, const mkb_exprs *row)
{
    struct mkb_error *err = work->writer.dml.err;

    if (!begin_row(work))
        return false;
    for (size_t i = 0; i < row->count; i++) {
        if (!give_written(work, work->columns[i], row->items[i]))
            return mkb_error_at_offset(err, row->items[i]->span.start);
    }
    return write_row(work) || (row->count && mkb_error_at_offset(err, row->items[0]->span.start));
}

static bool is_literal(const struct mkb_expr *expr)
{
    if (mkb_expr_is(expr, MKB_OP_NEGATE))
        expr = expr->args.items[0];
    return expr->kind < MKB_EXPR_COLUMN || expr->kind == MKB_EXPR_DEFAULT;
}

/* A server resolves every row before it writes one. */
static bool resolve_later_rows(struct mkb_insertion *work)
{
    const struct mkb_insert *insert = work->insert;

    for (size_t i = 1; i < insert->rows.count; i++) {
        mkb_row_builder_next(&work->writer.row);
        for (size_t k = 0; k < work->count; k++) {
            const struct mkb_expr *expr = insert->rows.items[i].items[k];

            if (!is_literal(expr) && !mkb_expr_bind(&work->scope, expr))
                return false;
        }
    }
    return true;
}

static bool give_selected(struct mkb_insertion *work, size_t index)
{
    const struct mkb_output *output = &work->selection.list.outputs.items[index];
    struct mkb_writer *writer = &work->writer;
    uint32_t column = work->columns[index];

    if (!output->copied)
        return give(writer, column, &work->selection.list.values[index]);
    return mkb_writer_copy(writer, column, &work->selection.finder.eval, output->value) &&
           admit_null(writer, column);
}

/* What a table gives to itself goes to a buffer first, unless a unique key picks the one row. */
static bool is_buffered(const struct mkb_insertion *work)
{
    const struct mkb_finder *finder = &work->selection.finder;

    return finder->table == work->writer.table && !(finder->plan.points && finder->plan.count == 1);
}

/* Whether a column of the source goes to the column as it is. */
static bool passes_unconverted(const struct mkb_insertion *work, uint32_t column,
                               const struct mkb_bound *value)
{
    return mkb_writer_copies(&work->writer, column, value) &&
           !(is_buffered(work) && mkb_type_has_date(value->type) &&
             work->writer.dml.session->dialect->has[MKB_OWN_TIMESTAMP_COPY_USES_ZONE]);
}

static bool buffer_date(struct mkb_insertion *work, const struct mkb_bound *value)
{
    struct mkb_row_builder *row = &work->writer.row;
    struct mkb_value date;

    return !value || value->kind != MKB_BOUND_COLUMN || value->source != MKB_SOURCE_SELECTED ||
           !mkb_type_has_date(value->type) || passes_unconverted(work, value->column, value) ||
           (mkb_expr_eval(&work->selection.finder.eval, value, &date) &&
            mkb_row_builder_set(row, value->column, &date));
}

/* The buffer takes what is selected and what is sorted by, and may find a date wrong. */
static bool buffer_row(struct mkb_insertion *work)
{
    const struct mkb_finder *finder = &work->selection.finder;

    if (!is_buffered(work))
        return true;
    if (!mkb_insertion_admit_bits(work) || !mkb_writer_next(&work->writer))
        return false;
    for (size_t i = 0; i < work->count; i++) {
        if (!buffer_date(work, work->selection.list.outputs.items[i].value))
            return false;
    }
    for (size_t i = 0; i < finder->choice->order.count; i++) {
        if (!buffer_date(work, finder->order[i].value))
            return false;
    }
    return true;
}

/* A row goes to the buffer as it is read: whatever the LIMIT, if the rows have to be sorted. */
static bool on_read(void *owner, bool matches)
{
    struct mkb_insertion *work = owner;
    const struct mkb_finder *finder = &work->selection.finder;

    return mkb_insertion_read_source(work) &&
           (!matches || work->selection.list.aggregates ||
            (!finder->order_count && finder->choice->has_limit) || buffer_row(work));
}

/* All that a table gives to itself is computed before the first row goes in. */
static bool compute_first(struct mkb_insertion *work)
{
    bool found = true;

    while (found) {
        if (!mkb_selection_next(&work->selection, &found) || (found && !buffer_row(work)))
            return false;
    }
    mkb_finder_rewind(&work->selection.finder);
    return true;
}

static bool insert_selected(struct mkb_insertion *work)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_finder *finder = &work->selection.finder;
    struct mkb_session *session = writer->dml.session;
    struct mkb_output *outputs = work->selection.list.outputs.items;
    bool own = finder->table == writer->table, found, done;

    if (work->insert->select->distinct)
        return mkb_refuse(writer->dml.err, "DISTINCT is not supported where the result is used");
    mkb_writer_clear_left_nulls(writer);
    writer->source = finder->table;
    finder->ahead = own;
    finder->reads_all =
        own && finder->order_count && session->dialect->has[MKB_ORDERED_BUFFER_IGNORES_LIMIT];
    finder->on_read = on_read;
    finder->owner = work;
    if (!finder->lock && session->transaction->isolation >= MKB_REPEATABLE_READ)
        finder->lock = MKB_SELECT_FOR_SHARE;
    if (!mkb_finder_start(finder, mkb_session_is_strict(session, writer->ignore)))
        return false;
    for (size_t i = 0; i < work->count && !work->selection.list.aggregates; i++)
        outputs[i].copied = passes_unconverted(work, work->columns[i], outputs[i].value);
    if (own && !work->selection.list.aggregates && !compute_first(work))
        return false;
    while ((done = mkb_selection_next(&work->selection, &found)) && found) {
        writer->row.values.used_zone |= finder->values.used_zone;
        writer->row.values.used_microseconds |= finder->values.used_microseconds;
        if (!begin_row(work))
            return false;
        for (size_t i = 0; i < work->count; i++) {
            if (!give_selected(work, i))
                return false;
        }
        if (!write_row(work))
            return false;
    }
    return done;
}

bool mkb_dml_insert(const struct mkb_dml *dml, const struct mkb_insert *insert)
{
    struct mkb_insertion work = {.insert = insert};
    bool done = mkb_insertion_open(&work, dml) &&
                (!insert->select ||
                 mkb_finder_bind(&work.selection.finder,
                                 mkb_session_is_strict(dml->session, work.writer.ignore))) &&
                mkb_writer_lock(&work.writer);

    done = done && (insert->select ? insert_selected(&work) : resolve_later_rows(&work));
    for (size_t i = 0; done && i < insert->rows.count; i++)
        done = insert_values(&work, &insert->rows.items[i]);
    mkb_set_list_close(&work.on_duplicate);
    mkb_row_builder_close(&work.source_row);
    mkb_selection_close(&work.selection);
    mkb_writer_close(&work.writer);
    return done;
}
