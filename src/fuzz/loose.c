#include "fuzz/loose.h"

#include <zstd.h>

/* MariaDB's compressed events, and the types that they stand for. */
static const uint8_t deflated_twins[][2] = {
    {MKB_EVENT_QUERY, MKB_EVENT_QUERY_COMPRESSED},
    {MKB_EVENT_WRITE_ROWS_V1, MKB_EVENT_WRITE_ROWS_COMPRESSED_V1},
    {MKB_EVENT_UPDATE_ROWS_V1, MKB_EVENT_UPDATE_ROWS_COMPRESSED_V1},
    {MKB_EVENT_DELETE_ROWS_V1, MKB_EVENT_DELETE_ROWS_COMPRESSED_V1},
};

/* 0 if the type has none. */
static uint8_t twin_of(uint8_t type, bool is_deflated)
{
    for (size_t i = 0; i < MKB_COUNT(deflated_twins); i++) {
        if (deflated_twins[i][is_deflated] == type)
            return deflated_twins[i][!is_deflated];
    }
    return 0;
}

/* The size of what comes before the part that MariaDB compresses, which is a body's last. */
static size_t size_before_text(const struct mkb_loose_event *event, const struct mkb_body *body)
{
    return event->body.size -
           (body->kind == MKB_BODY_QUERY ? body->query.text : body->rows.rows).size;
}

bool mkb_loose_decode(const struct mkb_loose_event *event, struct mkb_body *body)
{
    struct mkb_error malformed;
    struct mkb_decoder decoder = {mkb_cursor_of(event->body), event->header.type, NULL, &malformed};

    return mkb_body_decode(&decoder, body);
}

bool mkb_loose_take_scratch(struct mkb_loose_log *log, size_t index)
{
    struct mkb_slice made = mkb_buf_slice(&log->scratch);

    log->scratch.size = 0;
    return mkb_buf_check(&log->scratch, log->err) &&
           mkb_arena_copy(&log->arena, made, &log->events.items[index].body, log->err);
}

bool mkb_loose_encode(struct mkb_loose_log *log, size_t index, const struct mkb_body *body)
{
    mkb_body_encode(&log->scratch, body);
    return mkb_loose_take_scratch(log, index);
}

/* Whether the event that is framed here has a checksum; a format description changes the rule. */
static bool has_checksum(const uint8_t *event, size_t size, bool *rule)
{
    struct mkb_slice rest = mkb_slice_of(event + MKB_HEADER_SIZE, size - MKB_HEADER_SIZE);
    bool before = *rule;

    if (event[MKB_HEADER_TYPE_AT] != MKB_EVENT_FORMAT_DESCRIPTION)
        return before;
    *rule = mkb_format_is_sealed(rest) && event[size - MKB_CHECKSUM_SIZE - 1] == MKB_CHECKSUM_CRC32;
    return before || mkb_format_is_sealed(rest);
}

static bool take_event(struct mkb_cursor *in, bool *checksums, struct mkb_loose_event *event)
{
    const uint8_t *start = in->at;
    uint32_t size = in->left < MKB_HEADER_SIZE ? 0 : mkb_header_load(start).size;
    size_t frame = MKB_HEADER_SIZE;

    if (size < frame || size > in->left)
        return false;
    frame += has_checksum(start, size, checksums) ? MKB_CHECKSUM_SIZE : 0;
    if (size < frame)
        return false;
    mkb_take(in, size);
    *event = (struct mkb_loose_event){mkb_header_load(start),
                                      mkb_slice_of(start + MKB_HEADER_SIZE, size - frame)};
    return true;
}

/* Each of these two takes the place of the last event, or leaves it if it is malformed. */
static bool open_payload(struct mkb_loose_log *log, const struct mkb_payload *payload)
{
    struct mkb_loose_event event;
    bool checksums = false;

    if (payload->compression != MKB_PAYLOAD_ZSTD || payload->plain_size > log->most_inflated ||
        payload->plain_size < MKB_HEADER_SIZE)
        return true;

    uint8_t *plain = mkb_arena_alloc(&log->arena, payload->plain_size, log->err);
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(plain, payload->plain_size));

    if (!plain ||
        ZSTD_decompress(plain, in.left, payload->data.data, payload->data.size) != in.left)
        return plain;
    log->events.count--;
    while (take_event(&in, &checksums, &event)) {
        event.in_payload = true;
        if (!mkb_list_push(&log->events, event, log->err))
            return false;
    }
    return true;
}

static bool inflate_event(struct mkb_loose_log *log, const struct mkb_body *body)
{
    struct mkb_loose_event *event = &log->events.items[log->events.count - 1];
    size_t head = size_before_text(event, body);
    struct mkb_error malformed;

    mkb_put_bytes(&log->scratch, event->body.data, head);
    if (!mkb_put_inflated(&log->scratch,
                          mkb_slice_of(event->body.data + head, event->body.size - head),
                          &malformed) ||
        log->scratch.size > log->most_inflated) {
        log->scratch.size = 0;
        return mkb_buf_check(&log->scratch, log->err);
    }
    event->header.type = twin_of(event->header.type, true);
    event->deflated = true;
    return mkb_loose_take_scratch(log, log->events.count - 1);
}

bool mkb_loose_load(struct mkb_loose_log *log, struct mkb_slice frames)
{
    struct mkb_cursor in = mkb_cursor_of(frames);
    bool checksums = log->checksums, ok = true;
    struct mkb_loose_event event;
    struct mkb_body body;

    while (ok && take_event(&in, &checksums, &event)) {
        bool is_payload = event.header.type == MKB_EVENT_PAYLOAD;

        event.unpositioned = !event.header.end_position;
        ok = mkb_list_push(&log->events, event, log->err);
        if (ok && log->most_inflated && (is_payload || twin_of(event.header.type, true)) &&
            mkb_loose_decode(&event, &body))
            ok = is_payload ? open_payload(log, &body.payload) : inflate_event(log, &body);
    }
    return ok;
}

void mkb_loose_free(struct mkb_loose_log *log)
{
    mkb_list_free(&log->events);
    mkb_buf_free(&log->scratch);
    mkb_arena_free(&log->arena);
}

bool mkb_loose_insert(struct mkb_loose_log *log, size_t index, const struct mkb_loose_event *events,
                      size_t count)
{
    size_t after = log->events.count - index;
    struct mkb_slice copy;

    if (!mkb_arena_copy(&log->arena, mkb_slice_of(events, count * sizeof *events), &copy, log->err))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!mkb_list_add(&log->events, log->err))
            return false;
    }
    memmove(log->events.items + index + count, log->events.items + index, after * sizeof *events);
    mkb_store_slice((uint8_t *)(log->events.items + index), copy);
    return true;
}

void mkb_loose_remove(struct mkb_loose_log *log, size_t index, size_t count)
{
    struct mkb_loose_event *at = log->events.items + index;

    log->events.count -= count;
    memmove(at, at + count, (log->events.count - index) * sizeof *at);
}

size_t mkb_loose_transaction_end(const struct mkb_loose_log *log, size_t index)
{
    while (++index < log->events.count) {
        switch (log->events.items[index].header.type) {
        case MKB_EVENT_GTID:
        case MKB_EVENT_ANONYMOUS_GTID:
        case MKB_EVENT_TAGGED_GTID:
        case MKB_EVENT_MARIA_GTID:
        case MKB_EVENT_FORMAT_DESCRIPTION:
        case MKB_EVENT_HEARTBEAT:
        case MKB_EVENT_HEARTBEAT_V2:
        case MKB_EVENT_ROTATE:
        case MKB_EVENT_STOP:
            return index;
        default:
            break;
        }
    }
    return index;
}

void mkb_event_move(uint8_t *event, uint64_t end, bool checksum)
{
    struct mkb_header header = mkb_header_load(event);

    if (header.end_position)
        mkb_store_le(event + MKB_HEADER_END_AT, end, 4);
    if (checksum)
        mkb_event_seal(event, header.size);
}

/* Events are first framed with room for their checksums, then fitted, and at last placed. */
struct writing {
    const struct mkb_loose_log *log;
    bool plain, checksums;
    struct mkb_buf *out;
    struct mkb_buf body, payload, transaction;
};

static void put_frame(struct mkb_buf *out, const struct mkb_loose_event *event,
                      struct mkb_slice body, bool *checksums)
{
    struct mkb_header header = event->header;
    size_t start = out->size;

    header.end_position = !event->unpositioned;
    mkb_event_put(out, &header, body, true);
    if (out->failed || has_checksum(out->data + start, out->size - start, checksums))
        return;
    out->size -= MKB_CHECKSUM_SIZE;
    mkb_store_le(out->data + start + MKB_HEADER_SIZE_AT, out->size - start, 4);
}

static void put_event(struct writing *writing, struct mkb_buf *out, struct mkb_loose_event event)
{
    uint8_t twin = event.deflated && !writing->plain ? twin_of(event.header.type, false) : 0;
    struct mkb_body body;

    if (twin && mkb_loose_decode(&event, &body)) {
        size_t head = size_before_text(&event, &body);

        writing->body.size = 0;
        mkb_put_bytes(&writing->body, event.body.data, head);
        mkb_put_deflated(&writing->body,
                         mkb_slice_of(event.body.data + head, event.body.size - head));
        event.header.type = twin;
        event.body = mkb_buf_slice(&writing->body);
    }
    put_frame(out, &event, event.body, &writing->checksums);
}

/* Writes the run of events that starts at `index` as one, and gives the index after it. */
static size_t put_payload(struct writing *writing, struct mkb_buf *out, size_t index, size_t end)
{
    const struct mkb_loose_event *events = writing->log->events.items;
    struct mkb_buf *plain = &writing->payload;
    struct mkb_header header = {0};

    for (plain->size = 0; index < end && events[index].in_payload; index++) {
        header = events[index].header;
        header.end_position = 0;
        mkb_event_put(plain, &header, events[index].body, false);
    }

    size_t size = ZSTD_compressBound(plain->size);
    uint8_t *data = mkb_buf_reserve(plain, size);

    if (!data || ZSTD_isError(size = ZSTD_compress(data, size, plain->data, plain->size, 1))) {
        out->failed = true;
        return index;
    }
    writing->body.size = 0;
    mkb_payload_encode(&writing->body, &(struct mkb_payload){MKB_PAYLOAD_ZSTD, plain->size,
                                                             mkb_slice_of(data, size)});
    put_frame(out, &(struct mkb_loose_event){{header.time, MKB_EVENT_PAYLOAD, header.server_id}},
              mkb_buf_slice(&writing->body), &writing->checksums);
    return index;
}

static void put_events(struct writing *writing, struct mkb_buf *out, size_t index, size_t end)
{
    const struct mkb_loose_event *events = writing->log->events.items;

    while (index < end) {
        if (events[index].in_payload && !writing->plain)
            index = put_payload(writing, out, index, end);
        else
            put_event(writing, out, events[index++]);
    }
}

static void put_transaction(struct writing *writing, size_t first, size_t end)
{
    const struct mkb_loose_event *event = &writing->log->events.items[first];
    struct mkb_body body;

    if (event->keeps_length || event->in_payload || !mkb_loose_decode(event, &body) ||
        body.kind != MKB_BODY_GTID || body.gtid_event.extent < MKB_GTID_WITH_LENGTH) {
        put_events(writing, writing->out, first, end);
        return;
    }
    writing->transaction.size = 0;
    put_events(writing, &writing->transaction, first + 1, end);
    mkb_gtid_event_fit(&body.gtid_event, writing->transaction.size + MKB_HEADER_SIZE +
                                             (writing->checksums ? MKB_CHECKSUM_SIZE : 0));
    writing->body.size = 0;
    mkb_body_encode(&writing->body, &body);
    put_frame(writing->out, event, mkb_buf_slice(&writing->body), &writing->checksums);
    mkb_put_slice(writing->out, mkb_buf_slice(&writing->transaction));
}

bool mkb_loose_write(const struct mkb_loose_log *log, uint64_t position, bool plain,
                     struct mkb_buf *out)
{
    struct writing writing = {log, plain, log->checksums, out};
    bool checksums = log->checksums;
    size_t at = out->size;

    for (size_t first = 0, end; first < log->events.count; first = end) {
        end = mkb_loose_transaction_end(log, first);
        put_transaction(&writing, first, end);
    }
    out->failed |= writing.body.failed || writing.payload.failed || writing.transaction.failed;
    while (!out->failed && at < out->size) {
        uint8_t *event = out->data + at;
        size_t size = mkb_header_load(event).size;

        at += size;
        position += size;
        mkb_event_move(event, position, has_checksum(event, size, &checksums));
    }
    mkb_buf_free(&writing.body);
    mkb_buf_free(&writing.payload);
    mkb_buf_free(&writing.transaction);
    return mkb_buf_check(out, log->err);
}
