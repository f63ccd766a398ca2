#include "build/verify.h"

#include "base/units.h"
#include "inspect/verify.h"
#include "types/row.h"

#define differs(...) mkb_fail(err, MKB_DIFFERENT, __VA_ARGS__)

struct mkb_build_verifier {
    struct mkb_reader *reader;
    struct mkb_verifier checks;
    struct mkb_buf encoded;
    bool has_read;
};

/* How much of what the engine did has been found in a block. */
struct progress {
    const struct mkb_log_part *part, *end;
    size_t entry;
};

static const struct mkb_log_entry *peek_entry(struct progress *at)
{
    while (at->entry == at->part->entry_count && !at->part->last && at->part + 1 < at->end) {
        at->part++;
        at->entry = 0;
    }
    return at->entry < at->part->entry_count ? &at->part->entries[at->entry] : NULL;
}

static bool same_gtid(const struct mkb_event_group *group, const struct mkb_log_gtid *gtid)
{
    if (gtid->kind == MKB_LOG_GTID_DOMAIN)
        return group->gtid_type == MKB_EVENT_MARIA_GTID &&
               group->maria_gtid.domain == gtid->domain &&
               group->maria_gtid.server_id == gtid->server_id &&
               group->maria_gtid.sequence == gtid->number;
    return group->gtid_type != MKB_EVENT_MARIA_GTID && group->gtid.number == gtid->number &&
           memcmp(group->gtid.source.uuid, gtid->uuid, sizeof gtid->uuid) == 0 &&
           memcmp(group->gtid.source.tag, gtid->tag, sizeof gtid->tag) == 0;
}

static bool compare_opening(const struct mkb_event *event, const struct mkb_log_part *part,
                            struct mkb_error *err)
{
    const struct mkb_log_transaction *meant = &part->transaction;
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;

    if (!part->first || event->offset != meant->start)
        return differs("the scenario's next transaction starts at %" PRIu64, meant->start);
    if (!same_gtid(event->group, &meant->gtid))
        return differs("its GTID is not the one that the transaction took, number %" PRIu64,
                       meant->gtid.number);
    if (event->body.kind != MKB_BODY_GTID)
        return true;
    if (gtid->last_committed != meant->last_committed ||
        gtid->sequence_number != meant->sequence_number)
        return differs("its logical clock should be %" PRIu64 ", %" PRIu64, meant->last_committed,
                       meant->sequence_number);
    return gtid->extent < MKB_GTID_WITH_TIMES ||
           gtid->immediate_time == (uint64_t)meant->commit_time ||
           differs("its commit timestamp should be %" PRId64, meant->commit_time);
}

static bool compare_closing(const struct mkb_event *event, struct progress *at,
                            struct mkb_error *err)
{
    if (peek_entry(at))
        return differs("it ends a transaction in which the scenario did more");

    const struct mkb_log_transaction *meant = &at->part->transaction;
    bool has_xid = event->body.kind == MKB_BODY_XID;

    if (!at->part->last || event->end != meant->end)
        return differs("the scenario's transaction ends at %" PRIu64, meant->end);
    if (has_xid != meant->has_xid || (has_xid && event->body.xid.xid != meant->xid))
        return differs("the transaction's xid should be %" PRIu64, meant->xid);
    at->part++;
    at->entry = 0;
    return true;
}

static bool is_about(const struct mkb_log_entry *entry, const struct mkb_event *event)
{
    return entry && entry->position == event->offset &&
           (uint32_t)(entry->time / MKB_MICROS_PER_SECOND) == event->header.time;
}

static bool same_table(const struct mkb_schema *mapped, const struct mkb_schema *schema)
{
    if (mapped->column_count != schema->column_count ||
        !mkb_slice_equal(mapped->name, schema->name) ||
        !mkb_slice_equal(mapped->database, schema->database))
        return false;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_column *a = &mapped->columns[i], *b = &schema->columns[i];

        if (a->type.code != b->type.code || a->nullable != b->nullable ||
            memcmp(a->type.meta, b->type.meta, b->type.meta_size) != 0)
            return false;
    }
    return true;
}

/* `meant` is NULL for all columns. */
static bool same_columns(const uint8_t *columns, const uint8_t *meant, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (mkb_bit(columns, i) != (!meant || mkb_bit(meant, i)))
            return false;
    }
    return true;
}

static bool same_shape(const struct mkb_rows *rows, const struct mkb_log_entry *entry)
{
    static const enum mkb_log_operation operations[] = {[MKB_ROWS_WRITE] = MKB_LOG_INSERT,
                                                        [MKB_ROWS_UPDATE] = MKB_LOG_UPDATE,
                                                        [MKB_ROWS_DELETE] = MKB_LOG_DELETE};

    return operations[rows->kind] == entry->operation && rows->partial == entry->partial_json &&
           same_columns(rows->columns,
                        rows->kind == MKB_ROWS_WRITE ? entry->after_columns : entry->before_columns,
                        rows->column_count) &&
           (rows->kind != MKB_ROWS_UPDATE ||
            same_columns(rows->after_columns, entry->after_columns, rows->column_count));
}

static bool take_image(struct mkb_cursor *rows, struct mkb_slice meant)
{
    return mkb_slice_equal(mkb_take(rows, meant.size), meant);
}

/* Adds the rows that are the same to `*row`. */
static bool take_rows(struct mkb_cursor *rows, const struct mkb_log_entry *entry, size_t *row)
{
    struct mkb_cursor again = *rows;

    if (take_image(rows, entry->before) && take_image(rows, entry->after)) {
        *row += entry->count;
        return true;
    }
    for (struct mkb_slice left = entry->after.size ? entry->after : entry->before; entry->count > 1;
         ++*row) {
        size_t size = mkb_row_size(entry->schema, left.data);

        if (!take_image(&again, mkb_slice_of(left.data, size)))
            break;
        left = mkb_slice_after(left, size);
    }
    return false;
}

/* The same column types over the same bytes are the same values. */
static bool compare_rows(const struct mkb_event *event, struct progress *at, struct mkb_error *err)
{
    const struct mkb_log_entry *first = peek_entry(at);
    struct mkb_cursor rows = mkb_cursor_of(event->plain);

    if (!is_about(first, event) || !first->schema)
        return differs("the scenario changed no row at this place and time");
    if (!event->table || !same_table(&event->table->schema, first->schema))
        return differs("its table map does not describe %.*s.%.*s",
                       MKB_SHOW(first->schema->database), MKB_SHOW(first->schema->name));
    if (!same_shape(&event->body.rows, first))
        return differs("its operation or its columns are not those of the scenario's change");
    for (size_t row = 1; rows.left; at->entry++) {
        const struct mkb_log_entry *entry = peek_entry(at);

        if (!entry || entry->position != first->position || entry->schema != first->schema ||
            entry->operation != first->operation || !take_rows(&rows, entry, &row))
            return differs("its row %zu is not the row that the scenario changed", row);
    }
    return true;
}

/* The log adds queries of its own, such as BEGIN, which all suppress USE and have no entry. */
static bool compare_query(const struct mkb_event *event, struct progress *at, struct mkb_error *err)
{
    const struct mkb_log_entry *entry = peek_entry(at);

    if (!is_about(entry, event) || entry->schema)
        return event->header.flags & MKB_FLAG_SUPPRESS_USE ||
               differs("the scenario logged no statement at this place and time");
    at->entry++;
    return mkb_slice_equal(event->plain, entry->text) ||
           differs("its text should be: %.*s", MKB_SHOW(entry->text));
}

static bool compare_event(const struct mkb_event *event, struct progress *at, struct mkb_error *err)
{
    enum mkb_body_kind kind = event->body.kind;

    if (!event->group || (kind == MKB_BODY_INCIDENT && event->opens_group))
        return true;
    if (at->part == at->end)
        return differs("the scenario committed no transaction here");
    if (event->header.server_id != at->part->transaction.server_id)
        return differs("its server id should be %" PRIu32, at->part->transaction.server_id);
    return (!event->opens_group || compare_opening(event, at->part, err)) &&
           (kind != MKB_BODY_ROWS || compare_rows(event, at, err)) &&
           (kind != MKB_BODY_QUERY || compare_query(event, at, err)) &&
           (!event->closes_group || compare_closing(event, at, err));
}

static bool encodes_again(struct mkb_buf *encoded, const struct mkb_event *event,
                          struct mkb_error *err)
{
    encoded->size = 0;
    mkb_body_encode(encoded, &event->body);
    return mkb_buf_check(encoded, err) &&
           (mkb_slice_equal(mkb_buf_slice(encoded), event->stored_body) ||
            differs("what it decodes to encodes to other bytes"));
}

static bool verify_block(void *context, const struct mkb_log_block *block,
                         struct mkb_slice prepared, struct mkb_error *err)
{
    struct mkb_build_verifier *verifier = context;
    struct progress at = {block->parts,
                          block->part_count ? block->parts + block->part_count : NULL};
    const struct mkb_event *event;
    bool ok;

    (void)prepared;
    if (block->torn || block->raw)
        return true;
    if (!mkb_reader_feed(verifier->reader, block->file, block->offset, block->bytes, err))
        return false;
    verifier->has_read = true;
    while ((ok = mkb_reader_next(verifier->reader, &event, err)) && event) {
        if (!mkb_verifier_check(&verifier->checks, event, err))
            return false;
        if (!encodes_again(&verifier->encoded, event, err) || !compare_event(event, &at, err))
            return mkb_error_at_event(err, event);
    }
    if (!ok || !block->part_count || at.part == at.end || (!peek_entry(&at) && !at.part->last))
        return ok;
    differs("the log lacks changes of the transaction at %" PRIu64, at.part->transaction.start);
    mkb_error_at_offset(err, block->offset + block->bytes.size);
    return mkb_error_in_file(err, block->file);
}

struct mkb_build_verifier *mkb_build_verifier_new(struct mkb_error *err)
{
    struct mkb_build_verifier *verifier = calloc(1, sizeof *verifier);

    if (!verifier) {
        mkb_fail_memory(err);
        return NULL;
    }
    verifier->checks.allow_incidents = true;
    verifier->reader = mkb_reader_open_fed(NULL, err);
    if (verifier->reader)
        return verifier;
    free(verifier);
    return NULL;
}

void mkb_build_verifier_free(struct mkb_build_verifier *verifier)
{
    if (!verifier)
        return;
    mkb_verifier_free(&verifier->checks);
    mkb_reader_close(verifier->reader);
    mkb_buf_free(&verifier->encoded);
    free(verifier);
}

struct mkb_log_tap mkb_build_verifier_tap(struct mkb_build_verifier *verifier)
{
    return (struct mkb_log_tap){.context = verifier, .deliver = verify_block};
}

bool mkb_build_verifier_finish(struct mkb_build_verifier *verifier, struct mkb_error *err)
{
    return !verifier->has_read || mkb_verifier_finish(&verifier->checks, err);
}
