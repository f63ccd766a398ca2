/* Sends a log's events, one to a packet after a zero byte, with those that a source makes up. */
#include "serve/dump.h"

#include "base/sql_error.h"
#include "serve/source.h"

static const char *file_name(const struct mkb_dump *dump)
{
    return dump->cursor.shelf->files.items[dump->cursor.file].name;
}

void mkb_dump_fail(struct mkb_connection *connection, const struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_error whole = *err;

    /* In the middle of a packet there is no way to say anything. */
    if (dump->event_left || dump->packet_was_full || dump->withheld.size) {
        connection->state = MKB_CLOSED;
        return;
    }
    if (connection->state == MKB_SENDS_EVENTS)
        mkb_error_append(&whole, "; the last event read from './%s' at %" PRIu64 ".",
                         file_name(dump), dump->cursor.offset);
    mkb_connection_reject(connection, ER_SOURCE_FATAL_ERROR_READING_BINLOG, whole.message);
}

/* Sends an event that is not in the file as it stands. Frees `body`. */
static void send_made(struct mkb_connection *connection, struct mkb_header header,
                      struct mkb_buf *body, bool checksum)
{
    struct mkb_buf *out = mkb_packet_begin(&connection->out);

    mkb_put_byte(out, 0);
    mkb_event_put(out, &header, mkb_buf_slice(body), checksum);
    out->failed |= body->failed;
    mkb_packet_end(&connection->out);
    mkb_buf_free(body);
}

static struct mkb_header own_header(const struct mkb_connection *connection, uint8_t type,
                                    uint64_t end, uint16_t flags)
{
    return (struct mkb_header){.type = type,
                               .server_id = (uint32_t)connection->service->settings.server_id,
                               .end_position = (uint32_t)end,
                               .flags = flags};
}

static void send_heartbeat(struct mkb_connection *connection)
{
    const struct mkb_dump *dump = connection->dump;
    struct mkb_heartbeat heartbeat = {dump->heartbeat_v2, mkb_slice_text(file_name(dump)),
                                      dump->cursor.offset};
    uint8_t type = dump->heartbeat_v2 ? MKB_EVENT_HEARTBEAT_V2 : MKB_EVENT_HEARTBEAT;
    struct mkb_buf body = {0};

    mkb_heartbeat_encode(&body, &heartbeat);
    send_made(connection, own_header(connection, type, heartbeat.position, 0), &body,
              dump->has_checksums);
}

/* Tells the client where the stream stands after the transactions that it did not need. */
static void report_skipped(struct mkb_connection *connection)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_buf body = {0};

    dump->skipped = false;
    if (dump->mode == MKB_DUMP_BY_GTID_SET) {
        send_heartbeat(connection);
        return;
    }
    mkb_maria_gtids_encode(&body, &dump->maria_skipped);
    send_made(connection,
              own_header(connection, MKB_EVENT_GTID_LIST, dump->cursor.offset, MKB_FLAG_ARTIFICIAL),
              &body, dump->has_checksums);
}

/* A client that does not start at the top must not take the event for a restart of the server. */
static void send_format(struct mkb_connection *connection, struct mkb_shelf_head *head,
                        uint64_t start)
{
    const struct mkb_dump *dump = connection->dump;
    struct mkb_header header = head->format_header;
    struct mkb_buf body = {0};

    header.flags &= (uint16_t)~MKB_FLAG_IN_USE;
    if (start > MKB_MAGIC_SIZE)
        header.end_position = 0;
    if (start > MKB_MAGIC_SIZE || dump->maria_has.list.count ||
        mkb_gtid_set_has(&dump->has, &head->first_gtid))
        head->format.created = 0;
    mkb_format_encode(&body, &head->format);
    send_made(connection, header, &body, head->format.has_checksum_field);
}

/* A server would send whatever bytes are there; this says so at once instead. */
static bool check_start(struct mkb_dump *dump, const struct mkb_shelf_head *head,
                        struct mkb_error *err)
{
    struct mkb_header header;
    bool has_own_positions = !(head->format_header.flags & MKB_FLAG_RELAY_LOG);

    if (!mkb_shelf_left(&dump->cursor) ||
        (mkb_shelf_peek_header(&dump->cursor, &header, err) &&
         (!header.end_position || !has_own_positions ||
          header.end_position == (uint32_t)(dump->cursor.offset + header.size))))
        return true;
    return mkb_fail(err, MKB_CORRUPT,
                    "binlog truncated in the middle of event, or no event starts there");
}

static bool announce_file(struct mkb_connection *connection, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_rotate rotate = {dump->cursor.offset, mkb_slice_text(file_name(dump))};
    struct mkb_buf body = {0};
    struct mkb_shelf_head head;
    bool ok = mkb_shelf_read_head(&dump->cursor, dump->cursor.file, &head, err);

    dump->file_announced = true;
    dump->cursor.offset = rotate.position;
    mkb_rotate_encode(&body, &rotate);
    send_made(connection, own_header(connection, MKB_EVENT_ROTATE, 0, MKB_FLAG_ARTIFICIAL), &body,
              dump->has_checksums);
    if (ok && head.has_checksums && !dump->knows_checksums)
        ok = mkb_fail(err, MKB_INVALID,
                      "Slave can not handle replication events with the checksum "
                      "that master is configured to log");
    if (ok) {
        dump->has_checksums = head.has_checksums;
        send_format(connection, &head, rotate.position);
        if (rotate.position == MKB_MAGIC_SIZE)
            dump->cursor.offset += head.format_header.size;
        else
            ok = check_start(dump, &head, err);
    }
    mkb_shelf_head_free(&head);
    return ok;
}

/* Holds back what has been made past the byte at which the armed fault fires. */
static void cut_for_fault(struct mkb_connection *connection, size_t made_from)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_buf *out = &connection->out.bytes;
    size_t made = out->size - made_from;

    if (made <= dump->fault_after && dump->event_left) {
        dump->fault_after -= made;
        return;
    }

    size_t kept = made_from + MKB_MIN(dump->fault_after, made - 1);

    mkb_put_bytes(&dump->withheld, out->data + kept, out->size - kept);
    out->size = kept;
    out->failed |= dump->withheld.failed;
    mkb_faults_fire(connection);
}

/* Sends as much of the current event as is at hand, in as many packets as it takes. */
static bool send_piece(struct mkb_connection *connection, bool is_first, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_packets *packets = &connection->out;
    size_t made_from = packets->bytes.size;
    struct mkb_slice bytes = {0};

    if (dump->event_left && !mkb_shelf_peek(&dump->cursor, 1, &bytes, err))
        return false;
    bytes.size = MKB_MIN(bytes.size, dump->event_left);

    uint8_t *at = mkb_buf_reserve(&packets->bytes, MKB_PACKET_HEADER_SIZE + 1 + bytes.size);

    if (!at)
        return mkb_fail_memory(err);
    if (!dump->packet_left) {
        size_t payload = MKB_MIN(dump->event_left + is_first, MKB_LARGEST_PAYLOAD);

        at = mkb_packet_store_header(packets, at, payload);
        if (is_first)
            *at++ = 0;
        dump->packet_left = payload - is_first;
        dump->packet_was_full = payload == MKB_LARGEST_PAYLOAD;
    }
    bytes.size = MKB_MIN(bytes.size, dump->packet_left);
    packets->bytes.size = (size_t)(mkb_store_slice(at, bytes) - packets->bytes.data);
    dump->packet_left -= bytes.size;
    dump->event_left -= bytes.size;
    dump->cursor.offset += bytes.size;
    if (dump->fault)
        cut_for_fault(connection, made_from);
    return true;
}

static bool is_gtid(uint8_t type)
{
    return type == MKB_EVENT_GTID || type == MKB_EVENT_ANONYMOUS_GTID ||
           type == MKB_EVENT_TAGGED_GTID || type == MKB_EVENT_MARIA_GTID;
}

static bool decide_on_transaction(struct mkb_dump *dump, const struct mkb_header *header,
                                  const struct mkb_body *body, struct mkb_error *err)
{
    if (body->kind == MKB_BODY_GTID && dump->mode == MKB_DUMP_BY_GTID_SET) {
        dump->skipping = mkb_gtid_set_has(&dump->has, &body->gtid_event.gtid);
        return body->gtid_event.gtid.number ||
               mkb_fail(err, MKB_INVALID,
                        "Cannot replicate anonymous transaction when AUTO_POSITION = 1");
    }
    if (body->kind == MKB_BODY_MARIA_GTID && dump->mode == MKB_DUMP_BY_MARIA_GTIDS) {
        struct mkb_maria_gtid gtid = mkb_maria_gtid_of(&body->maria_gtid_event, header->server_id);
        const struct mkb_maria_gtid *has = mkb_maria_latest(&dump->maria_has, gtid.domain);

        if (has && has->sequence == gtid.sequence && has->server_id != gtid.server_id)
            return mkb_dump_fail_unknown_gtid(has, err);
        dump->skipping = has && gtid.sequence <= has->sequence;
        return !dump->skipping || mkb_maria_advance(&dump->maria_skipped, gtid, err);
    }
    return true;
}

/* MariaDB's own events go only to clients that say they know them. For the rest a GTID is BEGIN. */
static bool replace_for_old_client(struct mkb_connection *connection,
                                   const struct mkb_header *header, const struct mkb_body *body)
{
    const struct mkb_dump *dump = connection->dump;
    struct mkb_header replacement = *header;
    struct mkb_buf encoded = {0};

    if (header->type == MKB_EVENT_ANNOTATE_ROWS)
        return !dump->wants_annotations;
    if (dump->knows_maria_gtids || header->type < MKB_EVENT_CHECKPOINT ||
        header->type > MKB_EVENT_GTID_LIST)
        return false;
    if (header->type == MKB_EVENT_MARIA_GTID &&
        !(body->maria_gtid_event.flags & MKB_MARIA_STANDALONE)) {
        replacement.type = MKB_EVENT_QUERY;
        mkb_query_encode(&encoded, &(struct mkb_query){.text = MKB_LITERAL("BEGIN")});
        send_made(connection, replacement, &encoded, dump->has_checksums);
    }
    return true;
}

/* Sends in one go the events at hand that are whole and call for no decision, as most do. */
static bool send_plain_events(struct mkb_connection *connection, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    struct mkb_buf *out = &connection->out.bytes;
    struct mkb_slice bytes;

    if (dump->event_left || dump->packet_was_full || !mkb_shelf_left(&dump->cursor) ||
        out->size >= MKB_OUTPUT_BATCH)
        return true;
    if (!mkb_shelf_peek(&dump->cursor, 1, &bytes, err))
        return false;

    size_t end =
        MKB_MIN(MKB_MIN(bytes.size, mkb_shelf_left(&dump->cursor)), MKB_OUTPUT_BATCH - out->size);
    uint8_t *at = mkb_buf_reserve(out, end + end / MKB_HEADER_SIZE * (MKB_PACKET_HEADER_SIZE + 1));
    size_t done = 0;

    if (!at)
        return mkb_fail_memory(err);
    while (end - done >= MKB_HEADER_SIZE) {
        struct mkb_header header = mkb_header_load(bytes.data + done);

        if (header.size < MKB_HEADER_SIZE || header.size > end - done ||
            header.type >= MKB_EVENT_ANNOTATE_ROWS ||
            (dump->mode != MKB_DUMP_BY_POSITION && is_gtid(header.type)))
            break;
        at = mkb_packet_store_header(&connection->out, at, header.size + 1);
        *at++ = 0;
        at = mempcpy(at, bytes.data + done, header.size);
        done += header.size;
    }
    out->size = (size_t)(at - out->data);
    dump->cursor.offset += done;
    return true;
}

static bool send_next_event(struct mkb_connection *connection, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    bool has_faults = connection->service->script.faults.count;
    struct mkb_header header;
    struct mkb_body body;

    if (!mkb_shelf_peek_header(&dump->cursor, &header, err))
        return false;
    body.kind = MKB_BODY_OPAQUE;
    if (mkb_event_stands_alone(header.type))
        dump->skipping = false;
    if (is_gtid(header.type) &&
        (dump->mode != MKB_DUMP_BY_POSITION || has_faults || header.type == MKB_EVENT_MARIA_GTID) &&
        (!mkb_shelf_peek_body(&dump->cursor, &header, dump->has_checksums, &body, err) ||
         !decide_on_transaction(dump, &header, &body, err)))
        return false;
    if (dump->skipping) {
        dump->skipped = true;
        dump->cursor.offset += header.size;
        return true;
    }
    if (dump->skipped)
        report_skipped(connection);
    if (has_faults && !dump->counted) {
        dump->counted = true;
        mkb_faults_check(connection, &header, &body);
    }
    if (dump->fault && !dump->fault_after) {
        mkb_faults_fire(connection);
        return true;
    }
    dump->counted = false;
    if (header.type >= MKB_EVENT_ANNOTATE_ROWS &&
        replace_for_old_client(connection, &header, &body)) {
        dump->cursor.offset += header.size;
        return true;
    }
    dump->event_left = header.size;
    return send_piece(connection, true, err) && (has_faults || send_plain_events(connection, err));
}

static bool open_next_file(struct mkb_dump *dump, struct mkb_error *err)
{
    dump->file_announced = dump->skipping = false;
    if (dump->cursor.file + 1 < dump->cursor.shelf->first)
        return mkb_fail(err, MKB_INVALID, "could not find next log");
    return mkb_shelf_seek(&dump->cursor, dump->cursor.file + 1, MKB_MAGIC_SIZE, err);
}

static void wait_at_end(struct mkb_connection *connection)
{
    const struct mkb_service *service = connection->service;
    struct mkb_dump *dump = connection->dump;

    if (!dump->blocks &&
        !(service->releasing && !service->script.interval && mkb_live_has_more(service->live))) {
        mkb_packet_eof(&connection->out);
        connection->state = MKB_CLOSING;
    } else if (dump->heartbeat_period) {
        if (!connection->out.bytes.size && service->now >= dump->last_sent + dump->heartbeat_period)
            send_heartbeat(connection);
        connection->wake_at = dump->last_sent + dump->heartbeat_period;
    }
}

/* Does the next thing; `*idle` if there is nothing to do until the log grows or time passes. */
static bool step(struct mkb_connection *connection, bool *idle, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;

    if (__builtin_expect(dump->stalled_until > connection->service->now, 0)) {
        connection->wake_at = dump->stalled_until;
        *idle = true;
    } else if (__builtin_expect(dump->withheld.size > 0, 0)) {
        mkb_put_slice(&connection->out.bytes, mkb_buf_slice(&dump->withheld));
        mkb_buf_free(&dump->withheld);
    } else if (dump->event_left || dump->packet_was_full) {
        return send_piece(connection, false, err);
    } else if (!dump->file_announced) {
        return announce_file(connection, err);
    } else if (mkb_shelf_left(&dump->cursor)) {
        return send_next_event(connection, err);
    } else if (dump->skipped) {
        report_skipped(connection);
    } else if (dump->cursor.file + 1 < dump->cursor.shelf->files.count) {
        return open_next_file(dump, err);
    } else {
        wait_at_end(connection);
        *idle = true;
    }
    return true;
}

void mkb_dump_send(struct mkb_connection *connection)
{
    /* Skipping makes no output, and must not keep others waiting. */
    enum {
        MOST_STEPS = 50000
    };
    struct mkb_buf *out = &connection->out.bytes;
    struct mkb_error err;
    bool idle = false;

    connection->wake_at = MKB_NEVER;
    for (int steps = 0;
         !idle && out->size < MKB_OUTPUT_BATCH && connection->state == MKB_SENDS_EVENTS; steps++) {
        if (steps == MOST_STEPS) {
            connection->wake_at = connection->service->now;
            break;
        }
        if (!step(connection, &idle, &err))
            mkb_dump_fail(connection, &err);
    }
    if (out->size)
        connection->dump->last_sent = connection->service->now;
}
