#include "engine/row_writer.h"

#include "base/sql_error.h"
#include "engine/locks.h"
#include "engine/locks_write.h"
#include "engine/statement_logging.h"
#include "store/beliefs.h"
#include "store/entries.h"
#include "types/temporal.h"

bool mkb_name_partitions(const struct mkb_dml *dml, const struct mkb_table *table,
                         const mkb_names *names, uint8_t **named)
{
    const struct mkb_partitioning *partitioning = &table->partitioning;

    if (!names->count)
        return true;
    if (partitioning->method == MKB_PARTITION_NONE)
        return mkb_fail_sql(dml->err, ER_PARTITION_CLAUSE_ON_NONPARTITIONED,
                            "PARTITION () clause on non partitioned table");
    *named =
        mkb_arena_new(dml->session->values.arena, uint8_t, partitioning->count / 8 + 1, dml->err);
    for (size_t i = 0; *named && i < names->count; i++) {
        uint32_t position = 0;

        while (position < partitioning->count &&
               !mkb_same_name(partitioning->partitions[position].name, names->items[i].text))
            position++;
        if (position == partitioning->count) {
            mkb_fail_sql(dml->err, ER_UNKNOWN_PARTITION, "Unknown partition '%.*s'",
                         MKB_SHOW(names->items[i].text));
            return mkb_error_at_offset(dml->err, names->items[i].offset);
        }
        mkb_set_bit(*named, position);
    }
    return *named;
}

bool mkb_writer_open(struct mkb_writer *writer, const struct mkb_dml *dml, struct mkb_table *table,
                     bool ignore)
{
    struct mkb_session *session = dml->session;

    *writer = (struct mkb_writer){.dml = *dml, .table = table, .ignore = ignore};
    writer->detail.partitioned = table->partitioning.method != MKB_PARTITION_NONE;
    for (size_t i = 0; i < table->triggers.count; i++)
        writer->triggers |=
            mkb_trigger_bit(table->triggers.items[i].event, table->triggers.items[i].before);
    /* InnoDB has one count of rows for a transaction, and each statement in a trigger ends it. */
    for (struct mkb_writer *caller = dml->caller; caller && table->schema->transactional;
         caller = caller->dml.caller)
        caller->ids.rows_left = 0;
    if (!mkb_row_builder_open(&writer->row, session, table, dml->err))
        return false;
    mkb_dml_lend_rows(dml, &writer->row.eval);
    writer->old = mkb_arena_new(session->values.arena, struct mkb_slice,
                                table->schema->column_count, dml->err);
    return writer->old;
}

void mkb_writer_close(struct mkb_writer *writer)
{
    if (writer->table)
        mkb_auto_increment_end(&writer->ids, writer->table);
    mkb_row_builder_close(&writer->row);
}

static bool is_strict(const struct mkb_writer *writer)
{
    const struct mkb_session *session = writer->dml.session;
    const struct mkb_writer *outermost = writer;

    while (outermost->dml.caller && session->dialect->has[MKB_STRICT_OVERRULES_INNER_IGNORE])
        outermost = outermost->dml.caller;
    return mkb_session_is_strict(session, writer->ignore && outermost->ignore);
}

bool mkb_writer_next(struct mkb_writer *writer)
{
    mkb_row_builder_next(&writer->row);
    writer->has_parents = false;
    writer->row.values.strict = is_strict(writer);
    return mkb_engine_goes_on(writer->dml.session->engine, writer->dml.err);
}

bool mkb_table_indexes(const struct mkb_table *table, uint32_t column)
{
    for (uint32_t i = 0; i < table->schema->key_count; i++) {
        for (uint32_t part = 0; part < table->schema->keys[i].part_count; part++) {
            if (table->schema->keys[i].parts[part].column == column)
                return true;
        }
    }
    return false;
}

bool mkb_key_differs(const struct mkb_key *key, const struct mkb_slice *a,
                     const struct mkb_slice *b)
{
    for (uint32_t i = 0; i < key->part_count; i++) {
        if (!mkb_fields_equal(a[key->parts[i].column], b[key->parts[i].column]))
            return true;
    }
    return false;
}

bool mkb_writer_fail_duplicate(struct mkb_writer *writer, const struct mkb_key *key)
{
    const struct mkb_schema *schema = writer->table->schema;
    struct mkb_error *err = writer->dml.err;
    struct mkb_buf entry = {0};
    bool printed = true;

    for (uint32_t i = 0; printed && i < key->part_count; i++) {
        uint32_t column = key->parts[i].column;
        const struct mkb_type *type = &schema->columns[column].type;
        enum mkb_text_form form;

        /* The server words its message even under IGNORE, and in the session's zone. */
        writer->row.values.used_zone |=
            type->kind == MKB_TYPE_TIMESTAMP &&
            (mkb_timestamp_load(writer->row.fields[column].data, type) ||
             writer->dml.session->dialect->has[MKB_DATETIME_STORE_USES_ZONE]);
        mkb_put_text(&entry, i ? "-" : "");
        printed = mkb_field_print(&entry, type, writer->row.fields[column], &form, err);
    }
    if (printed && mkb_buf_check(&entry, err))
        mkb_fail_sql(err, writer->cause ? ER_FOREIGN_DUPLICATE_KEY_WITH_CHILD_INFO : ER_DUP_ENTRY,
                     "Duplicate entry '%.*s' for key '%.*s.%.*s'", MKB_SHOW(mkb_buf_slice(&entry)),
                     MKB_SHOW(schema->name), MKB_SHOW(key->name));
    mkb_buf_free(&entry);
    return false;
}

bool mkb_writer_skips(struct mkb_writer *writer)
{
    static const int ignorable[] = {ER_DUP_ENTRY,
                                    ER_ROW_IS_REFERENCED_2,
                                    ER_NO_REFERENCED_ROW_2,
                                    ER_NO_PARTITION_FOR_GIVEN_VALUE,
                                    ER_ROW_DOES_NOT_MATCH_GIVEN_PARTITION_SET,
                                    ER_FOREIGN_DUPLICATE_KEY_WITH_CHILD_INFO,
                                    ER_CHECK_CONSTRAINT_VIOLATED,
                                    ER_MARIA_CONSTRAINT_FAILED};
    struct mkb_error *err = writer->dml.err;

    for (size_t i = 0; writer->ignore && i < MKB_COUNT(ignorable); i++) {
        if (err->status == MKB_SQL_ERROR && err->sql_code == ignorable[i]) {
            *err = (struct mkb_error){0};
            return true;
        }
    }
    return false;
}

static bool log_row(struct mkb_writer *writer, struct mkb_log_change *change)
{
    struct mkb_session *session = writer->dml.session;
    struct mkb_error *err = writer->dml.err;

    if (!session->running.mapped) {
        for (const struct mkb_writer *each = writer; each; each = each->cause)
            mkb_row_builder_report(&each->row);
        session->running.borrows_settings |= writer->cause != NULL;
        if (!mkb_statement_map_all(session, session->targets.items, session->targets.count, err))
            return false;
    }
    change->table = mkb_table_opened(session->engine, writer->table, err);
    session->running.logged_rows++;
    return change->table && mkb_log_row(session->log, change, err);
}

static bool log_change(struct mkb_writer *writer, enum mkb_log_operation operation,
                       struct mkb_slice before, struct mkb_slice after)
{
    struct mkb_session *session = writer->dml.session;
    struct mkb_log_change change = {.operation = operation,
                                    .before.bytes = before,
                                    .after.bytes = after,
                                    .detail = &writer->detail};
    bool checks = session->settings.foreign_key_checks, logged;

    if (!writer->table->schema->transactional) {
        const struct mkb_statement *statement = session->running.statement;

        mkb_statement_note_plain_change(session, writer->table);
        session->running.past_failing |=
            writer->dml.caller || !statement || statement->kind == MKB_STATEMENT_INSERT;
    }
    if (!mkb_session_logs(session) || session->running.by_text || writer->table->temporary ||
        (writer->cause && !session->dialect->has[MKB_CASCADES_ARE_LOGGED]))
        return true;
    /* A cascaded row is written with foreign_key_checks off. */
    session->settings.foreign_key_checks &= !writer->cause;
    logged = log_row(writer, &change);
    session->settings.foreign_key_checks = checks;
    return logged;
}

/* Where the changes for one row begin, with those that it causes. */
struct row_mark {
    struct mkb_undo *undo;
    size_t count;
};

static struct row_mark mark_row(struct mkb_writer *writer)
{
    struct mkb_session *session = writer->dml.session;
    struct mkb_undo *undo = mkb_statement_undo(session, writer->table);

    mkb_statement_note_write(session, writer->table);
    return (struct row_mark){undo, undo->count};
}

static bool take_back(const struct row_mark *mark)
{
    mkb_undo_take_back(mark->undo, mark->count);
    return false;
}

static bool finish_row(struct mkb_writer *writer, struct mkb_slice *image, uint32_t *partition)
{
    return mkb_row_builder_finish(&writer->row, image, partition) &&
           (mkb_partition_is_in(writer->partitions, *partition) ||
            mkb_fail_sql(writer->dml.err, ER_ROW_DOES_NOT_MATCH_GIVEN_PARTITION_SET,
                         "Found a row not matching the given partition set"));
}

/* InnoDB goes key by key, so a missing parent shows before a duplicate on a later key. */
static bool check_written(struct mkb_writer *writer, const struct mkb_written *written)
{
    const struct mkb_schema *schema = writer->table->schema;
    uint32_t last;

    if (!writer->table->foreign_keys.count)
        return true;
    if (!written->clash || mkb_sql_handles_keys(writer))
        return mkb_check_parents(writer, UINT32_MAX);
    last = (uint32_t)(written->clash - schema->keys);
    /* InnoDB is not told of a REPLACE that has to run DELETE triggers. */
    if (writer->replacing && mkb_writer_has_delete_trigger(writer))
        return mkb_check_parents(writer, last);
    while (last + 1 < schema->key_count && schema->keys[last + 1].unique && !writer->updating &&
           mkb_upsert_locks_gaps(writer))
        last++;
    return mkb_check_parents(writer, last);
}

/* The new row on its way into the store. */
struct storing {
    const struct mkb_found *old; /* NULL for an insert */
    struct mkb_slice image;
    uint32_t partition;
    struct mkb_written *written;
};

static bool try_store(struct mkb_writer *writer, const struct storing *row, bool locks)
{
    struct mkb_session *session = writer->dml.session;
    struct mkb_error *err = writer->dml.err;
    struct mkb_undo *undo = mkb_statement_undo(session, writer->table);
    struct mkb_written *written = row->written;
    size_t mark = undo->count, waits;
    bool has_parents;

    if ((locks && !mkb_lock_for_write(writer, row->old, row->partition)) ||
        !mkb_store_update(writer->table->rows, undo, row->old ? row->old->record : NULL, row->image,
                          row->partition, written, err))
        return false;
    waits = session->running.waits;
    has_parents = check_written(writer, written);
    if (has_parents && !written->clash)
        return true;
    mkb_undo_take_back(undo, mark);
    if (!has_parents && err->status != MKB_SQL_ERROR)
        return false;
    /* After a wait the duplicate may be gone. */
    if (waits != session->running.waits ||
        (!locks && mkb_failed_write_meets_locks(writer, has_parents ? written : NULL))) {
        *err = (struct mkb_error){0};
        return try_store(writer, row, mkb_has_index_locks(writer));
    }
    mkb_store_beliefs(writer->table->rows)->rejected +=
        !row->old &&
        (!written->clash || mkb_key_is_secondary(writer->table->schema, written->clash));
    /* Without index locks, a row of another transaction is not a duplicate until that commits. */
    return has_parents &&
           (locks || !mkb_row_is_anothers(session, &written->row) ||
            mkb_wait_for(session, MKB_WAIT_ROW, writer->table, written->row.owner->holder, err));
}

static bool store(struct mkb_writer *writer, const struct storing *row)
{
    while (!try_store(writer, row, mkb_write_meets_locks(writer, row->old, row->partition))) {
        if (!mkb_sit_out_wait(writer->dml.session, writer->dml.err))
            return false;
    }
    return true;
}

bool mkb_writer_insert(struct mkb_writer *writer, struct mkb_written *written)
{
    struct row_mark mark = mark_row(writer);
    struct mkb_slice image;
    uint32_t partition;

    writer->updating = false;
    if (!finish_row(writer, &image, &partition))
        return false;
    if (!store(writer, &(struct storing){NULL, image, partition, written}))
        return take_back(&mark);
    writer->detail.partition = (uint16_t)partition;
    return written->clash || log_change(writer, MKB_LOG_INSERT, (struct mkb_slice){0}, image);
}

static bool act_on_children(struct mkb_writer *writer)
{
    return !writer->table->references.count || mkb_act_on_children(writer);
}

/*
 * The SQL layer has seen to the relatives of the statement's row before InnoDB hears of it, and
 * what it has done to them stays if IGNORE then skips the row.
 */
static bool has_acted_first(const struct mkb_writer *writer)
{
    return mkb_sql_handles_keys(writer) && !writer->cause;
}

/* A cascaded row is logged before its own children, and the statement's row after them. */
bool mkb_writer_update(struct mkb_writer *writer, const struct mkb_found *row)
{
    struct row_mark mark;
    struct mkb_written written;
    struct mkb_slice image;
    uint32_t partition;

    writer->updating = true;
    if (has_acted_first(writer) && !(act_on_children(writer) && mkb_check_parents_first(writer)))
        return false;
    mark = mark_row(writer);
    if (!finish_row(writer, &image, &partition))
        return false;
    if ((!writer->cause && !has_acted_first(writer) && !act_on_children(writer)) ||
        !store(writer, &(struct storing){row, image, partition, &written}) ||
        (written.clash && !mkb_writer_fail_duplicate(writer, written.clash)))
        return take_back(&mark);
    writer->detail.source_partition = (uint16_t)row->partition;
    writer->detail.partition = (uint16_t)partition;
    return log_change(writer, MKB_LOG_UPDATE, row->image, image) &&
           (!writer->cause || act_on_children(writer));
}

bool mkb_writer_delete(struct mkb_writer *writer, const struct mkb_found *row)
{
    struct row_mark mark;
    bool is_gone;

    writer->updating = false;
    if (has_acted_first(writer) && !act_on_children(writer))
        return false;
    /* A cascade that has come back to the row has deleted it, and it is logged a second time. */
    is_gone = has_acted_first(writer) && writer->table->references.count &&
              mkb_record_read(row->record).deleted;
    mark = mark_row(writer);
    if (!is_gone &&
        (!mkb_store_delete(writer->table->rows, mark.undo, row->record, writer->dml.err) ||
         (!writer->cause && !has_acted_first(writer) && !act_on_children(writer)) ||
         !mkb_lock_for_delete(writer, row)))
        return take_back(&mark);
    writer->detail.partition = (uint16_t)row->partition;
    return log_change(writer, MKB_LOG_DELETE, row->image, (struct mkb_slice){0}) &&
           (!writer->cause || act_on_children(writer));
}
