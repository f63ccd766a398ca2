#include "fuzz/faults.h"

#include "base/suggest.h"
#include "base/text.h"
#include "binlog/log_files.h"
#include "fuzz/fault_places.h"

/* The byte that the user has named if it is in this range of the file, or else any of them. */
static uint64_t pick_byte(struct mkb_edit *edit, uint64_t from, uint64_t to)
{
    if (edit->position >= from && edit->position < to)
        return edit->position;
    return from + mkb_random_below(&edit->random, to - from);
}

static bool cut_at(struct mkb_edit *edit, uint64_t position)
{
    edit->from = position;
    edit->to = UINT64_MAX;
    return true;
}

static bool cut_inside(struct mkb_edit *edit)
{
    return cut_at(edit, pick_byte(edit, edit->site->start + 1, edit->site->end));
}

static bool crash_inside(struct mkb_edit *edit)
{
    edit->sets_in_use = true;
    return cut_inside(edit);
}

static bool cut_before(struct mkb_edit *edit)
{
    return cut_at(edit, edit->site->start);
}

static bool cut_after(struct mkb_edit *edit)
{
    return cut_at(edit, edit->site->end);
}

static bool empty_file(struct mkb_edit *edit)
{
    return cut_at(edit, 0);
}

/* A file system has grown the file by a page, but has lost what was to be in it. */
static bool zero_tail(struct mkb_edit *edit)
{
    edit->sets_in_use = true;
    mkb_put_repeat(&edit->bytes, 0, 4096 + -edit->site->start % 4096);
    return cut_before(edit);
}

static bool zero_event(struct mkb_edit *edit)
{
    memset(edit->bytes.data, 0, edit->bytes.size);
    return true;
}

static bool zero_row(struct mkb_edit *edit)
{
    struct mkb_slice values = edit->body.rows.rows;

    memset(edit->bytes.data + (values.data - edit->bytes.data), 0, values.size);
    return true;
}

static bool flip_bit(struct mkb_edit *edit)
{
    const struct mkb_site *site = edit->site;
    uint64_t at = pick_byte(edit, site->start + MKB_HEADER_SIZE, site->end - MKB_CHECKSUM_SIZE);

    edit->bytes.data[at - site->start] ^= 1U << mkb_random_below(&edit->random, 8);
    return true;
}

static bool turn_checksums_off(struct mkb_edit *edit)
{
    edit->bytes.data[edit->bytes.size - MKB_CHECKSUM_SIZE - 1] = MKB_CHECKSUM_OFF;
    return true;
}

static bool overstate_size(struct mkb_edit *edit)
{
    edit->sets_in_use = true;
    mkb_store_le(edit->bytes.data + MKB_HEADER_SIZE_AT, edit->bytes.size + (1U << 30), 4);
    return true;
}

static bool misstate_position(struct mkb_edit *edit)
{
    mkb_event_move(edit->bytes.data, edit->site->end + 1 + mkb_random_below(&edit->random, 64),
                   edit->site->has_checksums);
    return true;
}

static void put_with_crlf(struct mkb_buf *out, struct mkb_slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] == '\n')
            mkb_put_byte(out, '\r');
        mkb_put_byte(out, bytes.data[i]);
    }
}

static void put_as_utf8(struct mkb_buf *out, struct mkb_slice latin1)
{
    for (size_t i = 0; i < latin1.size; i++)
        mkb_put_utf8(out, latin1.data[i]);
}

/* A gzip file may have any number of members. */
static void put_gzipped(struct mkb_buf *out, struct mkb_slice bytes)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t most = libdeflate_gzip_compress_bound(NULL, bytes.size);
    uint8_t *at = mkb_buf_reserve(out, most);

    if (compressor && at)
        out->size += libdeflate_gzip_compress(compressor, bytes.data, bytes.size, at, most);
    else
        out->failed = true;
    libdeflate_free_compressor(compressor);
}

#define SETTER(name, member, value)                                                                \
    static bool name(struct mkb_edit *edit)                                                        \
    {                                                                                              \
        edit->member = (value);                                                                    \
        return true;                                                                               \
    }

SETTER(copy_as_text, recode, put_with_crlf)
SETTER(re_encode, recode, put_as_utf8)
SETTER(gzip, recode, put_gzipped)
SETTER(join_files, is_doubled, true)
SETTER(lose_file, listing, MKB_FILE_IS_MISSING)
SETTER(repeat_file, listing, MKB_FILE_IS_REPEATED)
SETTER(swap_files, listing, MKB_FILE_IS_SWAPPED)

static bool keep_body(struct mkb_edit *edit)
{
    return mkb_loose_encode(&edit->log, edit->site->index, &edit->body);
}

static bool remove_event(struct mkb_edit *edit)
{
    mkb_loose_remove(&edit->log, edit->site->index, 1);
    return true;
}

static bool repeat_event(struct mkb_edit *edit)
{
    return mkb_loose_insert(&edit->log, edit->site->index, edit->event, 1);
}

static bool remove_transaction(struct mkb_edit *edit)
{
    edit->log.events.count = 0;
    return true;
}

static bool repeat_transaction(struct mkb_edit *edit)
{
    return mkb_loose_insert(&edit->log, 0, edit->log.events.items, edit->log.events.count);
}

static bool add_event(struct mkb_edit *edit, size_t index, uint8_t type, struct mkb_body body)
{
    const struct mkb_loose_event event = {
        {edit->event->header.time, type, edit->event->header.server_id}, .keeps_length = true};

    return mkb_loose_insert(&edit->log, index, &event, 1) &&
           mkb_loose_encode(&edit->log, index, &body);
}

static bool add_incident(struct mkb_edit *edit)
{
    const struct mkb_incident incident = {MKB_INCIDENT_LOST_EVENTS,
                                          MKB_LITERAL("error writing to the binary log")};

    return add_event(edit, 0, MKB_EVENT_INCIDENT,
                     (struct mkb_body){MKB_BODY_INCIDENT, .incident = incident});
}

static bool add_unknown_event(struct mkb_edit *edit)
{
    return add_event(edit, 0, 100,
                     (struct mkb_body){MKB_BODY_OPAQUE, .opaque = {MKB_LITERAL("\0\0\0\0")}});
}

static bool add_after_rotate(struct mkb_edit *edit)
{
    return add_event(edit, 1, MKB_EVENT_QUERY,
                     (struct mkb_body){MKB_BODY_QUERY, .query.text = MKB_LITERAL("FLUSH TABLES")});
}

/* A file that is read alone may have any name, so there the position is wrong instead. */
static bool misdirect_rotate(struct mkb_edit *edit)
{
    struct mkb_rotate *target = &edit->body.rotate;
    struct mkb_buf *out = &edit->log.scratch;
    struct mkb_slice stem;
    uint64_t number;

    if (edit->site->is_alone || !mkb_log_name_split(target->next_file, &stem, &number)) {
        target->position = edit->site->start;
        return keep_body(edit);
    }
    mkb_rotate_encode(out, &(struct mkb_rotate){target->position, stem});
    mkb_put_padded(out, number + 1, 6);
    return mkb_loose_take_scratch(&edit->log, 0);
}

static bool reuse_gtid(struct mkb_edit *edit)
{
    const struct mkb_event_group *prior = &edit->site->prior;

    if (edit->body.kind == MKB_BODY_MARIA_GTID) {
        edit->event->header.server_id = prior->maria_gtid.server_id;
        edit->body.maria_gtid_event.domain = prior->maria_gtid.domain;
        edit->body.maria_gtid_event.sequence = prior->maria_gtid.sequence;
    } else {
        edit->body.gtid_event.gtid = prior->gtid;
        edit->event->header.type = mkb_gtid_event_type(&edit->body.gtid_event);
    }
    return keep_body(edit);
}

static bool misstate_length(struct mkb_edit *edit)
{
    edit->event->keeps_length = true;
    edit->body.gtid_event.transaction_length -= 1 + mkb_random_below(&edit->random, 32);
    return keep_body(edit);
}

static bool misstate_last_committed(struct mkb_edit *edit)
{
    edit->body.gtid_event.last_committed = edit->body.gtid_event.sequence_number + 1;
    return keep_body(edit);
}

static bool misstate_table_id(struct mkb_edit *edit)
{
    edit->body.rows.table_id += 1000;
    return keep_body(edit);
}

static bool clear_statement_end(struct mkb_edit *edit)
{
    edit->body.rows.flags &= ~MKB_ROWS_STATEMENT_END;
    return keep_body(edit);
}

/* The count stays one that has bitmaps of the same size. */
static bool misstate_column_count(struct mkb_edit *edit)
{
    edit->body.rows.column_count += edit->body.rows.column_count % 8 ? 1 : -1;
    return keep_body(edit);
}

static bool shorten_rows(struct mkb_edit *edit)
{
    edit->event->body.size--;
    return true;
}

#define FILE_FAULT(name, place, make, effect)                                                      \
    {                                                                                              \
        {name, effect}, MKB_EDITS_FILE, &(place), make                                             \
    }
#define BYTE_FAULT(name, place, make, effect)                                                      \
    {                                                                                              \
        {name, effect}, MKB_EDITS_BYTES, &(place), make                                            \
    }
#define EVENT_FAULT(name, place, make, effect)                                                     \
    {                                                                                              \
        {name, effect}, MKB_EDITS_EVENTS, &(place), make                                           \
    }

/* clang-format off */
static const struct mkb_fault faults[] = {
    FILE_FAULT("cut-in-event", any_event, cut_inside,
               "the file ends inside this event, as on a full disk"),
    FILE_FAULT("crash-in-event", any_event, crash_inside,
               "the file ends inside this event, and is marked as in use"),
    FILE_FAULT("cut-after-magic", any_file, cut_before, "the file has only its first four bytes"),
    FILE_FAULT("cut-between-transactions", followed_transaction, cut_before,
               "the file ends before this transaction, though another file follows"),
    FILE_FAULT("cut-after-gtid", gtid, cut_after, "the file ends after this GTID event"),
    FILE_FAULT("cut-after-table-map", bare_table_map, cut_after,
               "the file ends after this Table_map event"),
    FILE_FAULT("cut-before-commit", bare_commit, cut_before, "the file ends before this commit"),
    FILE_FAULT("zeroed-tail", any_event, zero_tail,
               "the file has only zeros from this event on, and is marked as in use"),
    BYTE_FAULT("zeroed-hole", any_event, zero_event, "zeros are in place of this event"),
    BYTE_FAULT("zeroed-row", checked_rows, zero_row,
               "zeros are in place of this event's rows, so its checksum is wrong"),
    BYTE_FAULT("flipped-bit", checked_event, flip_bit,
               "one bit of this event's body is flipped, so its checksum is wrong"),
    BYTE_FAULT("checksum-algorithm", checked_file, turn_checksums_off,
               "the format description says that there are no checksums, but there are"),
    BYTE_FAULT("oversized-event", any_event, overstate_size,
               "this event's size is 1 GiB too large, and the file is marked as in use"),

    FILE_FAULT("text-mode-copy", any_file, copy_as_text, "each LF in the file has become CRLF"),
    FILE_FAULT("re-encoded", any_file, re_encode, "the file was converted from Latin-1 to UTF-8"),
    FILE_FAULT("gzipped", any_file, gzip, "the file is compressed with gzip"),
    FILE_FAULT("empty-file", any_file, empty_file, "the file is empty"),
    FILE_FAULT("joined-files", any_file, join_files, "a copy of the file is appended to it"),
    FILE_FAULT("missing-file", missable_file, lose_file,
               "the file is missing, though the index lists it"),
    FILE_FAULT("repeated-file", listed_file, repeat_file, "the index lists the file twice"),
    FILE_FAULT("swapped-files", followed_file, swap_files,
               "the index lists the file after the one that follows it"),
    EVENT_FAULT("wrong-rotate", rotate, misdirect_rotate,
                "this Rotate event leads elsewhere than to the start of the next file"),
    EVENT_FAULT("event-after-rotate", rotate, add_after_rotate,
                "a Query event follows this Rotate event"),
    EVENT_FAULT("no-previous-gtids", gtid_list, remove_event,
                "the file's list of earlier GTIDs is missing"),

    EVENT_FAULT("gtid-gap", missable_transaction, remove_transaction, "this transaction is missing"),
    EVENT_FAULT("repeated-transaction", counted_transaction, repeat_transaction,
                "this transaction comes twice"),
    EVENT_FAULT("reused-gtid", later_gtid, reuse_gtid,
                "this transaction has the GTID of the one before"),
    EVENT_FAULT("double-gtid", gtid, repeat_event, "this GTID event comes twice"),
    EVENT_FAULT("no-gtid", gtid, remove_event, "this GTID event is missing"),
    EVENT_FAULT("no-begin", begin, remove_event, "this BEGIN is missing"),
    EVENT_FAULT("no-xid", commit, remove_event, "this commit is missing"),
    EVENT_FAULT("no-table-map", table_map, remove_event, "this Table_map event is missing"),
    EVENT_FAULT("no-statement-end", last_rows, clear_statement_end,
                "this rows event ends a statement, but lacks STMT_END_F"),
    EVENT_FAULT("wrong-table-id", rows, misstate_table_id,
                "this rows event has a table id that no Table_map gives"),
    EVENT_FAULT("wrong-column-count", rows, misstate_column_count,
                "this rows event's column count is not that of its Table_map"),
    EVENT_FAULT("value-overrun", rows, shorten_rows, "this event's last row runs past its end"),
    BYTE_FAULT("wrong-position", placed_event, misstate_position,
               "this event's end_log_pos is not where it ends"),
    EVENT_FAULT("wrong-transaction-length", measured_gtid, misstate_length,
                "this GTID event's transaction_length is too small"),
    EVENT_FAULT("wrong-last-committed", clocked_gtid, misstate_last_committed,
                "this transaction depends on one that comes after it"),
    EVENT_FAULT("incident", transaction, add_incident,
                "an Incident event comes before this transaction"),
    EVENT_FAULT("unknown-event", transaction, add_unknown_event,
                "an event of type 100, not flagged as ignorable, comes before this transaction"),
};
/* clang-format on */

const struct mkb_fault_kind *mkb_fault_kind_at(size_t index)
{
    return index < MKB_COUNT(faults) ? &faults[index].kind : NULL;
}

const struct mkb_fault *mkb_fault_named(const char *name, struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = mkb_slice_text(name ? name : "")};

    for (size_t i = 0; i < MKB_COUNT(faults); i++) {
        if (mkb_slice_is(suggestion.typed, faults[i].kind.name))
            return &faults[i];
        mkb_suggestion_offer(&suggestion, mkb_slice_text(faults[i].kind.name));
    }
    mkb_fail(err, MKB_USAGE, "'%.*s' is not among the faults that 'damage --list' names",
             MKB_SHOW(suggestion.typed));
    mkb_error_suggest(err, &suggestion);
    return NULL;
}
