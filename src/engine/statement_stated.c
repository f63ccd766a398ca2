#include "engine/statement_stated.h"

#include "binlog/table_map.h"
#include "engine/dml.h"
#include "engine/locks.h"
#include "engine/row_writer.h"
#include "engine/statement_format.h"
#include "engine/statement_logging.h"

bool mkb_stated_image_new(struct mkb_stated_image *image, const struct mkb_schema *schema,
                          struct mkb_arena *arena, struct mkb_error *err)
{
    uint32_t count = schema->column_count;

    image->fields =
        mkb_arena_alloc(arena, count * sizeof *image->fields + mkb_bitmap_size(count), err);
    image->joined = (struct mkb_slice){0};
    image->given = image->fields ? (uint8_t *)(image->fields + count) : NULL;
    return image->fields;
}

bool mkb_stated_open(struct mkb_stated *stated, struct mkb_session *session, int64_t time,
                     const struct mkb_pins *pins, struct mkb_error *err)
{
    stated->session = session;
    stated->err = err;
    mkb_statement_open(session, time, err);
    session->values.strict = true;
    session->targets.count = 0;
    if (pins)
        mkb_statement_pin(session, pins);
    if (session->transaction->xa_state > MKB_XA_ACTIVE)
        return mkb_xa_fail_state(session->transaction, err);
    if (mkb_log_gtid_state(session->log) > MKB_LOG_GTID_HELD)
        return mkb_fail(err, MKB_INVALID,
                        "the GTID in GTID_NEXT has been executed; set it to another first");
    return !mkb_session_logs(session) || session->settings.binlog_format != MKB_FORMAT_STATEMENT ||
           mkb_fail(err, MKB_INVALID, "rows can be logged only with binlog_format ROW or MIXED");
}

bool mkb_stated_use(struct mkb_stated *stated, struct mkb_table *table,
                    enum mkb_log_operation operation)
{
    struct mkb_session *session = stated->session;

    session->running.shows_update |= !session->targets.count && operation == MKB_LOG_UPDATE;
    for (size_t i = 0; i < session->targets.count; i++) {
        if (session->targets.items[i].table == table)
            return true;
    }
    return mkb_list_push(&session->targets, ((struct mkb_target){table, 1U << operation}),
                         stated->err) &&
           mkb_statement_use(session, table, true, stated->err) &&
           (session->targets.items[0].table->schema->transactional ==
                table->schema->transactional ||
            mkb_refuse(stated->err,
                       "state the rows of InnoDB and MyISAM tables in separate steps")) &&
           (table->schema->transactional || mkb_check_gtid_consistency(session, stated->err));
}

/* Leaves `change` without a table if it is not to be logged. */
static bool prepare_to_log(struct mkb_stated *stated, struct mkb_table *table,
                           struct mkb_log_change *change)
{
    struct mkb_session *session = stated->session;

    if (!mkb_session_logs(session) || table->temporary)
        return true;
    if (!session->running.mapped && !mkb_statement_map_all(session, session->targets.items,
                                                           session->targets.count, stated->err))
        return false;
    change->table = mkb_table_opened(session->engine, table, stated->err);
    return change->table;
}

static bool check_nulls(const struct mkb_schema *schema, const struct mkb_slice *fields,
                        struct mkb_error *err)
{
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (!fields[i].data && !schema->columns[i].nullable)
            return mkb_fail(err, MKB_INVALID, "column '%.*s' is NOT NULL; give it a value",
                            MKB_SHOW(schema->columns[i].name));
    }
    return true;
}

static void overlay(struct mkb_slice *fields, const struct mkb_stated_image *image, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (mkb_bit(image->given, i))
            fields[i] = image->fields[i];
    }
}

static bool join(struct mkb_buf *out, const struct mkb_schema *schema,
                 const struct mkb_stated_image *from, struct mkb_log_image *image,
                 struct mkb_error *err)
{
    image->bytes = from->joined;
    if (!from->joined.size) {
        out->size = 0;
        mkb_row_join(out, schema, from->fields, NULL);
        image->bytes = mkb_buf_slice(out);
    }
    return check_nulls(schema, from->fields, err) && mkb_buf_check(out, err);
}

static bool join_unstored(struct mkb_stated *stated, const struct mkb_schema *schema,
                          struct mkb_stated_row *row, struct mkb_log_change *change)
{
    struct mkb_stated_image updated = {row->before.fields};

    if (change->operation == MKB_LOG_INSERT)
        return join(&stated->after, schema, &row->after, &change->after, stated->err);
    if (!join(&stated->before, schema, &row->before, &change->before, stated->err))
        return false;
    if (change->operation == MKB_LOG_DELETE)
        return true;
    overlay(updated.fields, &row->after, schema->column_count);
    return join(&stated->after, schema, &updated, &change->after, stated->err);
}

static void leave_table(struct mkb_stated *stated)
{
    if (!stated->table)
        return;
    mkb_auto_increment_end(&stated->ids, stated->table);
    mkb_row_builder_close(&stated->row);
    stated->table = NULL;
}

static bool enter_table(struct mkb_stated *stated, struct mkb_table *table)
{
    if (stated->table == table) {
        mkb_row_builder_next(&stated->row);
        return true;
    }
    leave_table(stated);
    stated->table = table;
    stated->ids = (struct mkb_auto_increment){0};
    return mkb_row_builder_open(&stated->row, stated->session, table, stated->err);
}

/* Narrows the scan to the first key that the image gives in full, if there is one. */
static bool plan_range(struct mkb_stated *stated, const struct mkb_stated_image *image,
                       struct mkb_range *range)
{
    const struct mkb_schema *schema = stated->table->schema;

    for (const struct mkb_key *key = schema->keys; key && key < schema->keys + schema->key_count;
         key++) {
        bool given = true, has_null;

        for (uint32_t i = 0; i < key->part_count; i++)
            given &= mkb_bit(image->given, key->parts[i].column);
        if (!given)
            continue;
        stated->key.size = 0;
        if (!mkb_row_sort_key(&stated->key, schema, key, image->fields, &has_null, stated->err))
            return false;
        *range = (struct mkb_range){key, mkb_buf_slice(&stated->key), mkb_buf_slice(&stated->key)};
        break;
    }
    return true;
}

static bool matches(struct mkb_stated *stated, const struct mkb_stated_image *image,
                    const struct mkb_found *row)
{
    const struct mkb_schema *schema = stated->table->schema;

    if (row->deleted && !mkb_row_is_anothers(stated->session, row))
        return false;
    mkb_row_split(schema, row->image, stated->row.fields);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (mkb_bit(image->given, i) && !mkb_fields_equal(image->fields[i], stated->row.fields[i]))
            return false;
    }
    return true;
}

/* Locks the row, and leaves its fields in the builder. */
static bool find_row(struct mkb_stated *stated, const struct mkb_stated_image *image,
                     struct mkb_found *found)
{
    struct mkb_table *table = stated->table;
    struct mkb_range range = {0};
    struct mkb_scan *scan =
        plan_range(stated, image, &range) ? mkb_scan_open(table->rows, &range, stated->err) : NULL;
    struct mkb_found *row = NULL;
    bool ok;

    if (!scan)
        return false;
    while ((ok = mkb_scan_next(scan, &row, stated->err)) && row && !matches(stated, image, row))
        continue;
    if (ok && !row)
        ok = mkb_fail(stated->err, MKB_INVALID, "no row of '%.*s' has these values",
                      MKB_SHOW(table->schema->name));
    ok = ok && mkb_lock_row(stated->session, table, row, stated->err);
    if (ok) {
        *found = mkb_record_read(row->record);
        mkb_row_split(table->schema, found->image, stated->row.fields);
    }
    mkb_scan_close(scan);
    return ok;
}

static bool fill_defaults(struct mkb_stated *stated, const struct mkb_stated_image *image)
{
    struct mkb_table *table = stated->table;

    memcpy(stated->row.fields, image->fields, table->schema->column_count * sizeof *image->fields);
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        const struct mkb_column_rules *rules = &table->rules[i];

        if (!mkb_bit(image->given, i) && rules->default_kind != MKB_DEFAULT_NONE &&
            !rules->generated && !mkb_row_builder_set_default(&stated->row, i))
            return false;
    }
    return !table->has_auto_increment ||
           (mkb_bit(image->given, table->auto_increment_column) &&
            image->fields[table->auto_increment_column].data) ||
           mkb_auto_increment_assign(&stated->ids, &stated->row, table);
}

static bool finish_row(struct mkb_stated *stated, const struct mkb_stated_image *image,
                       struct mkb_slice *joined, uint32_t *partition)
{
    const struct mkb_schema *schema = stated->table->schema;

    overlay(stated->row.fields, image, schema->column_count);
    if (!mkb_row_builder_generate(&stated->row))
        return false;
    overlay(stated->row.fields, image, schema->column_count);
    mkb_row_builder_report(&stated->row);
    return check_nulls(schema, stated->row.fields, stated->err) &&
           mkb_row_builder_finish(&stated->row, joined, partition);
}

static bool store_change(struct mkb_stated *stated, struct mkb_stated_row *row,
                         struct mkb_log_change *change, struct mkb_log_row_detail *detail)
{
    struct mkb_table *table = stated->table;
    struct mkb_undo *undo = mkb_statement_undo(stated->session, table);
    bool inserts = change->operation == MKB_LOG_INSERT;
    struct mkb_found found = {0};
    struct mkb_written written;
    uint32_t partition;

    if (inserts ? !fill_defaults(stated, &row->after) : !find_row(stated, &row->before, &found))
        return false;
    change->before.bytes = found.image;
    detail->source_partition = detail->partition = (uint16_t)found.partition;
    if (change->operation == MKB_LOG_DELETE)
        return mkb_store_delete(table->rows, undo, found.record, stated->err);
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (inserts && table->rules[i].auto_increment && !row->after.fields[i].data) {
            row->after.fields[i] = stated->row.fields[i];
            mkb_set_bit(row->after.given, i);
        }
    }
    if (!finish_row(stated, &row->after, &change->after.bytes, &partition) ||
        !(inserts ? mkb_store_insert(table->rows, undo, change->after.bytes, partition, &written,
                                     stated->err)
                  : mkb_store_update(table->rows, undo, found.record, change->after.bytes,
                                     partition, &written, stated->err)))
        return false;
    if (written.clash)
        return mkb_fail(stated->err, MKB_INVALID,
                        "another row of '%.*s' has this value of key '%.*s'",
                        MKB_SHOW(table->schema->name), MKB_SHOW(written.clash->name));
    if (table->has_auto_increment && inserts)
        mkb_auto_increment_tried(&stated->ids, &stated->row, table, true);
    else if (table->has_auto_increment)
        mkb_auto_increment_updated(&stated->row, table, false);
    detail->partition = (uint16_t)partition;
    return true;
}

static void note_change(struct mkb_session *session, struct mkb_table *table)
{
    mkb_statement_note_write(session, table);
    if (!table->schema->transactional)
        mkb_statement_note_plain_change(session, table);
}

bool mkb_stated_change(struct mkb_stated *stated, struct mkb_table *table,
                       enum mkb_log_operation operation, struct mkb_stated_row *row)
{
    struct mkb_session *session = stated->session;
    struct mkb_log_row_detail detail = {
        .assigned = operation == MKB_LOG_DELETE ? NULL : row->after.given,
        .partitioned = table->partitioning.method != MKB_PARTITION_NONE};
    struct mkb_log_change change = {.operation = operation, .detail = &detail};

    note_change(session, table);
    return (table->rows ? enter_table(stated, table) && store_change(stated, row, &change, &detail)
                        : join_unstored(stated, table->schema, row, &change)) &&
           prepare_to_log(stated, table, &change) &&
           (!change.table || mkb_log_row(session->log, &change, stated->err));
}

bool mkb_stated_change_run(struct mkb_stated *stated, struct mkb_table *table,
                           enum mkb_log_operation operation, struct mkb_log_image images,
                           const uint32_t *sizes, size_t count)
{
    uint8_t given[MKB_MAX_COLUMNS / 8 + 1];
    const uint32_t columns = table->schema->column_count;
    const struct mkb_log_row_detail detail = {.assigned =
                                                  operation == MKB_LOG_INSERT ? given : NULL};
    struct mkb_log_change change = {NULL, operation, images, images, &detail};

    memset(given, 0xff, columns / 8);
    given[columns / 8] = (uint8_t)mkb_low_bits(columns % 8);
    note_change(stated->session, table);
    return prepare_to_log(stated, table, &change) &&
           (!change.table ||
            mkb_log_row_run(stated->session->log, &change, sizes, count, stated->err));
}

bool mkb_stated_close(struct mkb_stated *stated, bool succeeded)
{
    leave_table(stated);
    return mkb_statement_close(stated->session, stated->session->running.start, succeeded,
                               stated->err);
}

void mkb_stated_free(struct mkb_stated *stated)
{
    mkb_buf_free(&stated->before);
    mkb_buf_free(&stated->after);
    mkb_buf_free(&stated->key);
}
