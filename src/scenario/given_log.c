/* Giving events their sizes, positions and checksums. */
#include "scenario/given_log.h"

#define MOST_BODY_BYTES ((size_t)UINT32_MAX - MKB_HEADER_SIZE - MKB_CHECKSUM_SIZE)

struct mkb_given_log *mkb_given_log_new(struct mkb_error *err)
{
    struct mkb_given_log *log = calloc(1, sizeof *log);

    if (log)
        mkb_given_state_init(&log->state);
    else
        mkb_fail_memory(err);
    return log;
}

void mkb_given_log_free(struct mkb_given_log *log)
{
    if (!log)
        return;

    struct mkb_buf *buffers[] = {&log->index_name, &log->index,         &log->body,
                                 &log->part,       &log->scratch,       &log->waiting,
                                 &log->payload,    &log->stored_payload};

    for (size_t i = 0; i < MKB_COUNT(buffers); i++)
        mkb_buf_free(buffers[i]);
    for (size_t i = 0; i < log->files.count; i++)
        mkb_buf_free(&log->files.items[i].bytes);
    mkb_list_free(&log->files);
    mkb_given_state_free(&log->state);
    mkb_map_free(&log->names);
    mkb_map_free(&log->tables);
    mkb_map_free(&log->contexts);
    mkb_arena_free(&log->lasting);
    mkb_arena_free(&log->passing);
    free(log);
}

static uint32_t size_of(const struct mkb_given_header *given, size_t body_size)
{
    return (uint32_t)(MKB_HEADER_SIZE + body_size + (given->has_checksum ? MKB_CHECKSUM_SIZE : 0));
}

static void place(struct mkb_buf *out, uint32_t *shift, struct mkb_given_header given,
                  struct mkb_slice body)
{
    if (given.position.kind == MKB_POSITION_OWN)
        *shift = 0;
    if (given.position.kind == MKB_POSITION_STATED)
        *shift = given.position.start - (uint32_t)out->size;
    given.header.end_position = given.position.kind == MKB_POSITION_NONE
                                    ? 0
                                    : (uint32_t)out->size + *shift + size_of(&given, body.size);
    mkb_event_put(out, &given.header, body, given.has_checksum);
}

static bool queue(struct mkb_given_log *log, struct mkb_given_header given, struct mkb_slice body,
                  struct mkb_error *err)
{
    if (body.size > MOST_BODY_BYTES)
        return mkb_fail(err, MKB_INVALID, "an event has less than 4 GiB");
    given.header.size = (uint32_t)body.size;
    mkb_put_bytes(&log->waiting, &given, sizeof given);
    mkb_put_slice(&log->waiting, body);
    log->waiting_size += size_of(&given, body.size);
    return mkb_buf_check(&log->waiting, err);
}

/* Whether the stored payload still holds the events, as it does until one of them is edited. */
static bool stored_payload_holds(struct mkb_given_log *log, bool *holds, struct mkb_error *err)
{
    struct mkb_decoder decoder = {mkb_cursor_of(mkb_buf_slice(&log->stored_payload)),
                                  MKB_EVENT_PAYLOAD, .err = err};
    struct mkb_body body;

    log->scratch.size = 0;
    if (!mkb_body_decode(&decoder, &body) ||
        !mkb_given_decompress(&log->scratch, &body.payload, err))
        return false;
    *holds = mkb_slice_equal(mkb_buf_slice(&log->scratch), mkb_buf_slice(&log->payload));
    return true;
}

static bool close_payload(struct mkb_given_log *log, struct mkb_error *err)
{
    bool holds = false;

    if (!log->has_payload)
        return true;
    log->has_payload = false;
    if (!mkb_buf_check(&log->payload, err) ||
        (log->stored_payload.size && !stored_payload_holds(log, &holds, err)))
        return false;
    if (!holds)
        log->stored_payload.size = 0;
    return (holds || mkb_given_compress(&log->stored_payload, mkb_buf_slice(&log->payload),
                                        &log->state.dialect, err)) &&
           queue(log, log->payload_header, mkb_buf_slice(&log->stored_payload), err);
}

static bool flush(struct mkb_given_log *log, struct mkb_error *err)
{
    uint32_t *shift = &log->state.place.shift;

    if (!log->files.count || !close_payload(log, err))
        return !log->files.count;

    struct mkb_buf *out = &log->files.items[log->files.count - 1].bytes;

    if (log->has_gtid) {
        if (!log->has_length)
            mkb_gtid_event_fit(&log->gtid, size_of(&log->gtid_header, 0) + log->waiting_size);
        log->scratch.size = 0;
        mkb_gtid_event_encode(&log->scratch, &log->gtid);
        place(out, shift, log->gtid_header, mkb_buf_slice(&log->scratch));
    }
    for (struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&log->waiting)); in.left;) {
        struct mkb_given_header given;

        memcpy(&given, mkb_take(&in, sizeof given).data, sizeof given);
        place(out, shift, given, mkb_take(&in, given.header.size));
    }
    log->has_gtid = log->has_length = false;
    log->waiting.size = log->waiting_size = 0;
    return mkb_buf_check(&log->scratch, err) && mkb_buf_check(out, err);
}

static bool claim_name(struct mkb_given_log *log, struct mkb_slice name, const char **kept,
                       struct mkb_error *err)
{
    struct mkb_map_entry *entry;

    if (!mkb_given_allows_name(name))
        return mkb_fail(err, MKB_INVALID,
                        "give a short file name with no folder, that does not start with a dot");
    entry = mkb_map_insert(&log->names, name, err);
    if (!entry)
        return false;
    *kept = (const char *)entry->key.data;
    return !entry->number++ ||
           mkb_fail(err, MKB_INVALID, "the log has two files called '%s'; rename one", *kept);
}

bool mkb_given_log_open(struct mkb_given_log *log, struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_given_file *file = flush(log, err) ? mkb_list_add(&log->files, err) : NULL;

    if (!file || !claim_name(log, name, &file->name, err))
        return false;
    log->state.checksums = log->state.place.in_payload = false;
    log->state.place.shift = 0;
    mkb_put_bytes(&file->bytes, MKB_MAGIC, MKB_MAGIC_SIZE);
    return mkb_buf_check(&file->bytes, err);
}

static bool hold(struct mkb_given_log *log, const struct mkb_given_event *given,
                 struct mkb_given_header header, struct mkb_error *err)
{
    if (given->event.body.kind == MKB_BODY_GTID) {
        log->has_gtid = true;
        log->gtid_header = header;
        log->gtid = given->event.body.gtid_event;
        return !log->gtid.trailer.size ||
               mkb_arena_copy(&log->lasting, log->gtid.trailer, &log->gtid.trailer, err);
    }
    if (log->has_payload)
        return mkb_fail(err, MKB_INVALID, "this transaction is compressed already");
    log->has_payload = log->state.place.in_payload = true;
    log->payload_header = header;
    log->payload.size = log->stored_payload.size = 0;
    mkb_put_slice(&log->stored_payload, given->stored);
    return mkb_buf_check(&log->stored_payload, err);
}

bool mkb_given_log_add(struct mkb_given_log *log, struct mkb_given_event *given,
                       struct mkb_given_position position, struct mkb_slice body,
                       struct mkb_error *err)
{
    struct mkb_given_state *state = &log->state;
    struct mkb_event *event = &given->event;
    enum mkb_body_kind kind = event->body.kind;
    struct mkb_given_header header = {
        event->header, position,
        state->checksums || (kind == MKB_BODY_FORMAT && event->body.format.has_checksum_field)};
    bool was_open = state->place.grouping.is_open;

    if (position.kind == MKB_POSITION_USUAL && mkb_given_ends_at_zero(state, kind))
        header.position.kind = MKB_POSITION_NONE;
    mkb_given_pass(&state->place, given);
    log->transactions += event->opens_group;
    if (((!was_open || event->role == MKB_ROLE_GTID || event->role == MKB_ROLE_FILE) &&
         !flush(log, err)) ||
        !mkb_given_follow(state, event, err))
        return false;
    if (!body.data && (kind == MKB_BODY_GTID || kind == MKB_BODY_PAYLOAD))
        return hold(log, given, header, err);
    if (!body.data) {
        log->body.size = 0;
        mkb_body_encode(&log->body, &event->body);
        body = mkb_buf_slice(&log->body);
    }
    if (!mkb_buf_check(&log->body, err))
        return false;
    if (!log->has_payload)
        return queue(log, header, body, err);
    header.has_checksum = false;
    place(&log->payload, &(uint32_t){0}, header, body);
    return true;
}

bool mkb_given_log_finish(struct mkb_given_log *log, struct mkb_error *err)
{
    const char *name;

    if (!log->index_name.size)
        mkb_given_put_index_name(&log->index_name, log->files.items[0].name);
    for (size_t i = log->index.size ? log->files.count : 0; i < log->files.count; i++)
        mkb_put_format(&log->index, "./%s\n", log->files.items[i].name);
    mkb_buf_text(&log->index_name);
    return flush(log, err) && mkb_buf_check(&log->index, err) &&
           mkb_buf_check(&log->index_name, err) &&
           claim_name(log, mkb_buf_slice(&log->index_name), &name, err);
}
