#include "binlog/reader.h"

#include <errno.h>
#include <unistd.h>

#include "binlog/diagnosis.h"
#include "binlog/grouping.h"
#include "binlog/input.h"
#include "binlog/log_files.h"
#include "binlog/table_cache.h"

struct mkb_reader {
    struct mkb_reader_options options;
    struct mkb_log_files files;
    size_t files_opened;
    struct mkb_log_file file;
    bool has_format, has_checksums, is_encrypted, statement_ended;
    struct mkb_input input;

    struct mkb_input payload;
    bool in_payload;
    uint64_t payload_plain_size;

    struct mkb_table_cache tables;
    struct mkb_grouping grouping;
    struct mkb_buf inflated;
    struct mkb_event event;
};

struct mkb_reader *mkb_reader_open_fed(const struct mkb_reader_options *options,
                                       struct mkb_error *err)
{
    struct mkb_reader *reader = calloc(1, sizeof *reader);

    if (!reader) {
        mkb_fail_memory(err);
        return NULL;
    }
    if (options)
        reader->options = *options;
    reader->event.file = &reader->file;
    return reader;
}

void mkb_reader_close(struct mkb_reader *reader)
{
    if (!reader)
        return;
    mkb_log_files_free(&reader->files);
    mkb_input_free(&reader->input);
    mkb_input_free(&reader->payload);
    mkb_table_cache_clear(&reader->tables);
    mkb_buf_free(&reader->inflated);
    free(reader);
}

static struct mkb_reader *kept_if(bool ok, struct mkb_reader *reader)
{
    if (!ok)
        mkb_reader_close(reader);
    return ok ? reader : NULL;
}

struct mkb_reader *mkb_reader_open(const char *path, const struct mkb_reader_options *options,
                                   struct mkb_error *err)
{
    struct mkb_reader *reader = mkb_reader_open_fed(options, err);

    return kept_if(reader && mkb_log_files_find(&reader->files, path, err), reader);
}

struct mkb_reader *mkb_reader_open_memory(const char *name, struct mkb_slice bytes,
                                          const struct mkb_reader_options *options,
                                          struct mkb_error *err)
{
    struct mkb_reader *reader = mkb_reader_open_fed(options, err);

    return kept_if(reader && mkb_reader_feed(reader, name, 0, bytes, err), reader);
}

static bool fail_at(struct mkb_reader *reader, uint64_t offset, struct mkb_error *err)
{
    if (err->status != MKB_CORRUPT && err->status != MKB_UNSUPPORTED)
        return false;
    mkb_error_at_offset(err, offset);
    return mkb_error_in_file(err, reader->file.path);
}

static bool start_file(struct mkb_reader *reader, const char *path, struct mkb_error *err)
{
    struct mkb_input *input = &reader->input;
    enum {
        ENOUGH_TO_DIAGNOSE = 32
    };

    reader->file.path = path;
    reader->file.name = (const char *)mkb_file_name_of(mkb_slice_text(path)).data;
    reader->file.index = reader->files_opened++;
    reader->file.is_last = reader->files_opened == reader->files.paths.count;
    reader->file.is_indexed = reader->files.index;
    reader->file.in_use = false;
    reader->has_format = reader->has_checksums = reader->in_payload = false;
    if (!mkb_input_want(input, ENOUGH_TO_DIAGNOSE, err))
        return false;
    if (input->left < MKB_MAGIC_SIZE || memcmp(input->at, MKB_MAGIC, MKB_MAGIC_SIZE) != 0)
        return mkb_diagnose_magic(mkb_slice_of(input->at, input->left), err) ||
               fail_at(reader, 0, err);
    mkb_input_skip(input, MKB_MAGIC_SIZE);
    return true;
}

bool mkb_reader_feed(struct mkb_reader *reader, const char *name, uint64_t offset,
                     struct mkb_slice block, struct mkb_error *err)
{
    mkb_input_of_memory(&reader->input, block, offset);
    if (offset > 0 && reader->files_opened)
        return true;
    return mkb_log_files_add(&reader->files, mkb_slice_text(name), err) &&
           start_file(reader, reader->files.paths.items[reader->files_opened], err);
}

static bool open_next_file(struct mkb_reader *reader, struct mkb_error *err)
{
    const char *path = reader->files.paths.items[reader->files_opened];

    if (reader->files.index && access(path, F_OK) != 0 && errno == ENOENT)
        return mkb_fail(err, MKB_CORRUPT, "this file is missing, though %s lists it",
                        reader->files.index) ||
               mkb_error_in_file(err, path);
    return mkb_input_open(&reader->input, path, err) && start_file(reader, reader->input.path, err);
}

/* Takes the next event's header and bytes from `input`, which is not at its end. */
static inline bool take_frame(struct mkb_reader *reader, struct mkb_input *input,
                              struct mkb_error *err)
{
    struct mkb_event *event = &reader->event;
    uint64_t available = input->left;

    if (input->left >= MKB_HEADER_SIZE) {
        event->header = mkb_header_load(input->at);
        available = input->size - input->offset;
        if (event->header.size <= available) {
            if (!mkb_input_want(input, event->header.size, err))
                return false;
            available = input->left;
        }
        if (event->header.size <= available && event->header.size >= MKB_HEADER_SIZE) {
            event->bytes = mkb_slice_of(input->at, event->header.size);
            event->stored_body =
                mkb_slice_of(input->at + MKB_HEADER_SIZE, event->header.size - MKB_HEADER_SIZE);
            mkb_input_skip(input, event->header.size);
            return true;
        }
    }
    return mkb_diagnose_frame(mkb_slice_of(input->at, input->left), available, &reader->file, err);
}

static bool strip_checksum(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_event *event = &reader->event;
    struct mkb_slice bytes = event->bytes;

    event->has_checksum = reader->has_checksums;
    if (event->header.type == MKB_EVENT_FORMAT_DESCRIPTION)
        event->has_checksum |= mkb_format_is_sealed(event->stored_body);
    else if (event->header.type == MKB_EVENT_START_V3 && !reader->has_format)
        return mkb_refuse(err, "logs from before MySQL 5.0 cannot be read");
    else if (!reader->has_format)
        return mkb_fail(err, MKB_CORRUPT, "the first event is not a format description");
    if (!event->has_checksum)
        return true;
    if (event->stored_body.size < MKB_CHECKSUM_SIZE)
        return mkb_diagnose_frame(bytes, bytes.size, &reader->file, err);
    event->stored_body.size -= MKB_CHECKSUM_SIZE;
    return reader->options.skip_checksums ||
           mkb_event_checksum(bytes.data, bytes.size) ==
               mkb_load_le(bytes.data + bytes.size - MKB_CHECKSUM_SIZE, MKB_CHECKSUM_SIZE) ||
           mkb_diagnose_checksum(bytes, err);
}

static bool adopt_format(struct mkb_reader *reader, struct mkb_error *err)
{
    const struct mkb_format *format = &reader->event.body.format;
    struct mkb_log_file *file = &reader->file;
    uint16_t flags = reader->event.header.flags;

    if (format->binlog_version != 4 || format->header_size != MKB_HEADER_SIZE)
        return mkb_fail(err, MKB_CORRUPT,
                        "no server writes binlog version %u with headers of %u bytes",
                        format->binlog_version, format->header_size);
    if (format->checksum > MKB_CHECKSUM_CRC32 && format->checksum != MKB_CHECKSUM_UNDEFINED)
        return mkb_fail(err, MKB_CORRUPT, "there is no checksum algorithm %u", format->checksum);
    if (!reader->has_format) {
        file->in_use = flags & MKB_FLAG_IN_USE;
        /* A dump that starts inside a file has its source's positions too. */
        file->is_relay_log = flags & MKB_FLAG_RELAY_LOG || !reader->event.header.end_position;
    }
    /* Only a relay log goes on with a transaction in its next file. */
    if (!file->is_relay_log) {
        reader->grouping.is_open = false;
        mkb_table_cache_clear(&reader->tables);
    }
    file->format = *format;
    mkb_dialect_of_log(&file->dialect, mkb_slice_text(format->server_version));
    reader->has_format = true;
    reader->has_checksums = format->checksum == MKB_CHECKSUM_CRC32;
    return true;
}

static bool enter_payload(struct mkb_reader *reader, struct mkb_error *err)
{
    const struct mkb_payload *payload = &reader->event.body.payload;

    reader->in_payload = true;
    if (payload->compression == MKB_PAYLOAD_STORED) {
        reader->payload_plain_size = payload->data.size;
        mkb_input_of_memory(&reader->payload, payload->data, 0);
        return true;
    }
    reader->payload_plain_size = payload->plain_size;
    if (payload->compression != MKB_PAYLOAD_ZSTD)
        return mkb_fail(err, MKB_CORRUPT, "there is no compression %" PRIu64, payload->compression);
    if (!mkb_input_of_zstd(&reader->payload, payload->data, err))
        return false;
    /* One byte more shows a payload that is larger than it says, without inflating all of it. */
    reader->payload.size = MKB_MAX(payload->plain_size, payload->plain_size + 1);
    return true;
}

static bool set_plain(struct mkb_reader *reader, struct mkb_slice stored, bool is_deflated,
                      struct mkb_error *err)
{
    reader->event.plain = stored;
    if (!is_deflated)
        return true;
    reader->inflated.size = 0;
    if (!mkb_put_inflated(&reader->inflated, stored, err))
        return false;
    reader->event.plain = mkb_buf_slice(&reader->inflated);
    return true;
}

/* What an event means for the reading of itself and of those after it. */
static bool follow(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_event *event = &reader->event;
    const struct mkb_body *body = &event->body;

    event->table = NULL;
    event->plain = mkb_slice_of(NULL, 0);
    switch (body->kind) {
    case MKB_BODY_QUERY:
        return set_plain(reader, body->query.text, event->header.type == MKB_EVENT_QUERY_COMPRESSED,
                         err);
    case MKB_BODY_TABLE_MAP:
        event->table = mkb_table_cache_map(&reader->tables, body->table_map.table_id,
                                           event->stored_body, &reader->file.dialect, err);
        event->fields = reader->tables.fields.items;
        return event->table;
    case MKB_BODY_ROWS:
        event->table = mkb_table_cache_find(&reader->tables, body->rows.table_id);
        reader->statement_ended = body->rows.flags & MKB_ROWS_STATEMENT_END;
        return set_plain(reader, body->rows.rows, body->rows.compressed, err);
    case MKB_BODY_GTID:
    case MKB_BODY_MARIA_GTID:
        reader->statement_ended = true;
        return true;
    case MKB_BODY_ROTATE:
        /* This alone tells a relay log of MySQL 5.0, which had no flag for it. */
        reader->file.is_relay_log |= !event->header.end_position && !event->header.time;
        return true;
    case MKB_BODY_FORMAT:
    case MKB_BODY_PAYLOAD:
        if (event->in_payload)
            return mkb_fail(err, MKB_CORRUPT, "it cannot be in a payload");
        return body->kind == MKB_BODY_FORMAT ? adopt_format(reader, err)
                                             : enter_payload(reader, err);
    default:
        reader->is_encrypted = event->header.type == MKB_EVENT_START_ENCRYPTION &&
                               !(event->header.flags & MKB_FLAG_IGNORABLE);
        return true;
    }
}

static bool take_from_payload(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_input *payload = &reader->payload;

    if (!mkb_input_want(payload, MKB_HEADER_SIZE, err))
        return false;
    reader->event.has_checksum = false;
    reader->in_payload = payload->left > 0;
    if (reader->in_payload ? payload->offset < reader->payload_plain_size
                           : payload->offset == reader->payload_plain_size) {
        if (!reader->in_payload || take_frame(reader, payload, err))
            return true;
        if (err->status != MKB_CORRUPT)
            return false;
    }
    return mkb_fail(err, MKB_CORRUPT,
                    "the events in the payload do not fill the %" PRIu64 " bytes that it states",
                    reader->payload_plain_size);
}

/* Leaves no bytes in the event at the end of the log. */
static bool take_from_file(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_input *input = &reader->input;
    struct mkb_event *event = &reader->event;

    for (;;) {
        event->offset = input->offset;
        if (!mkb_input_want(input, MKB_HEADER_SIZE, err))
            return false;
        if (input->left)
            break;
        if (reader->files_opened && !reader->has_format)
            return mkb_fail(err, MKB_CORRUPT, "the file is cut after its magic number");
        event->bytes.size = 0;
        if (reader->files_opened == reader->files.paths.count)
            return true;
        if (!open_next_file(reader, err))
            return false;
    }
    if (reader->is_encrypted)
        return mkb_refuse(err,
                          "from here the log is encrypted (encrypt_binlog); fetch a plain copy "
                          "with mariadb-binlog --read-from-remote-server --raw");
    if (!take_frame(reader, input, err))
        return false;
    event->end = input->offset;
    return strip_checksum(reader, err);
}

bool mkb_reader_next(struct mkb_reader *reader, const struct mkb_event **next,
                     struct mkb_error *err)
{
    struct mkb_event *event = &reader->event;
    struct mkb_decoder decoder = {.err = err};

    *next = NULL;
    if (!mkb_check_cancel(reader->options.cancel, err))
        return false;
    if (reader->statement_ended) {
        mkb_table_cache_end_statement(&reader->tables);
        reader->statement_ended = false;
    }
    if ((reader->in_payload && !take_from_payload(reader, err)) ||
        (!reader->in_payload && !take_from_file(reader, err)))
        return !err->file[0] && fail_at(reader, event->offset, err);
    if (!event->bytes.size)
        return true;
    event->in_payload = reader->in_payload;
    decoder.in = mkb_cursor_of(event->stored_body);
    decoder.type = event->header.type;
    if (!mkb_body_decode(&decoder, &event->body) || !follow(reader, err))
        return mkb_error_at_event(err, event);
    mkb_grouping_place(&reader->grouping, event);
    *next = event;
    return true;
}

bool mkb_event_rows(const struct mkb_event *event, struct mkb_row_walk *walk, struct mkb_error *err)
{
    const struct mkb_rows *rows = &event->body.rows;
    /* Old servers end a statement that has no rows left with an event of no table and no rows. */
    static const struct mkb_mapped_table no_table;
    const struct mkb_mapped_table *table = event->table;

    if (!table && event->plain.size)
        return mkb_fail(err, MKB_CORRUPT, "its statement has no Table_map for table id %" PRIu64,
                        rows->table_id);
    if (table && rows->column_count != table->schema.column_count)
        return mkb_fail(
            err, MKB_CORRUPT, "it has %" PRIu32 " columns, but the Table_map of %.*s has %" PRIu32,
            rows->column_count, MKB_SHOW(table->schema.name), table->schema.column_count);
    mkb_row_walk_start(walk, table ? table : &no_table, rows, event->plain, event->fields);
    return true;
}

bool mkb_error_at_event(struct mkb_error *err, const struct mkb_event *event)
{
    if (err->file[0] || err->status == MKB_NO_MEMORY)
        return false;
    if (err->status == MKB_CORRUPT)
        mkb_fail(err, MKB_CORRUPT, "%s event%s: %s", mkb_event_type_name(event->header.type),
                 event->in_payload ? " in this payload" : "", err->message);
    mkb_error_at_offset(err, event->offset);
    return mkb_error_in_file(err, event->file->path);
}
