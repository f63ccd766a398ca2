/* The frame of mysqlbinlog's text, and each event's heading. */
#include "inspect/mysqlbinlog.h"

#include "binlog/event_rows.h"
#include "types/temporal.h"

static bool is_maria(const struct mkb_mysqlbinlog *printer)
{
    return printer->client.has[MKB_CLIENT_IS_MARIADB];
}

void mkb_put_identifier(struct mkb_buf *out, struct mkb_slice name)
{
    mkb_put_byte(out, '`');
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '`')
            mkb_put_byte(out, '`');
        mkb_put_byte(out, name.data[i]);
    }
    mkb_put_byte(out, '`');
}

static void put_time(struct mkb_mysqlbinlog *printer, struct mkb_buf *out, uint32_t time)
{
    if (time != printer->time || !printer->time_text[0]) {
        struct mkb_temporal at = mkb_temporal_from_epoch(time * MKB_MICROS_PER_SECOND);
        struct mkb_buf text = mkb_buf_fixed(printer->time_text, sizeof printer->time_text);

        printer->time = time;
        mkb_put_padded(&text, at.year % 100 * 10000 + at.month * 100 + at.day, 6);
        mkb_put_labelled(&text, at.hour < 10 ? "  " : " ", at.hour);
        mkb_put_byte(&text, ':');
        mkb_put_padded(&text, at.minute, 2);
        mkb_put_byte(&text, ':');
        mkb_put_padded(&text, at.second, 2);
    }
    mkb_put_bytes(out, printer->time_text, sizeof printer->time_text - 1);
}

/* The client makes a file's event of one in a payload: it gives it a checksum. */
static uint32_t checksum_of(const struct mkb_event *event)
{
    struct mkb_header header = event->header;
    uint8_t stored[MKB_HEADER_SIZE];

    if (event->has_checksum)
        return (uint32_t)mkb_load_le(event->stored_body.data + event->stored_body.size, 4);
    header.size += MKB_CHECKSUM_SIZE;
    mkb_header_store(stored, &header);
    return mkb_crc32(mkb_crc32(0, stored, sizeof stored), event->stored_body.data,
                     event->stored_body.size);
}

static void put_heading(struct mkb_mysqlbinlog *printer, struct mkb_buf *out,
                        const struct mkb_event *event)
{
    uint8_t checksum[MKB_CHECKSUM_SIZE];

    mkb_put_byte(out, '#');
    put_time(printer, out, event->header.time);
    mkb_put_labelled(out, " server id ", event->header.server_id);
    if (!event->in_payload)
        printer->end_position = event->header.end_position;
    mkb_put_labelled(out, "  end_log_pos ", printer->end_position);
    if (event->file->format.checksum == MKB_CHECKSUM_CRC32) {
        mkb_store_be(checksum, checksum_of(event), sizeof checksum);
        mkb_put_text(out, " CRC32 0x");
        mkb_put_hex(out, mkb_slice_of(checksum, sizeof checksum));
    }
    mkb_put_text(out,
                 event->body.kind == MKB_BODY_FILE_BLOCK || event->body.kind == MKB_BODY_INCIDENT
                     ? " \n"
                     : " \t");
}

static void put_opening(struct mkb_mysqlbinlog *printer)
{
    struct mkb_buf *out = &printer->printing.out;

    if (printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8])
        mkb_put_text(out, "# The proper term is pseudo_replica_mode, but we use this compatibility "
                          "alias\n# to make the statement usable on server versions 8.0.24 and "
                          "older.\n");
    mkb_put_text(out, "/*!50530 SET @@SESSION.PSEUDO_SLAVE_MODE=1*/;\n");
    if (is_maria(printer))
        mkb_put_text(out, "/*!40019 SET @@session.max_delayed_threads=0*/;\n");
    mkb_put_text(out, "/*!50003 SET @OLD_COMPLETION_TYPE=@@COMPLETION_TYPE,COMPLETION_TYPE=0*/;\n"
                      "DELIMITER " MKB_SQL_END);
}

/* MySQL's client rolls back what a file leaves unfinished. */
static void put_end_of_file(struct mkb_mysqlbinlog *printer)
{
    struct mkb_buf *out = &printer->printing.out;

    if (!printer->in_transaction && printer->has_seen_gtid)
        mkb_put_text(out, "BEGIN /*added by mysqlbinlog */ " MKB_SQL_END);
    if (printer->in_transaction || printer->has_seen_gtid)
        mkb_put_text(out, "ROLLBACK /* added by mysqlbinlog */ " MKB_SQL_END);
    mkb_put_text(out,
                 "SET @@SESSION.GTID_NEXT= 'AUTOMATIC' /* added by mysqlbinlog */ " MKB_SQL_END);
    printer->in_transaction = printer->has_seen_gtid = false;
}

static void forget_session(struct mkb_printed_session *session)
{
    mkb_buf_free(&session->database);
    mkb_buf_free(&session->time_zone);
    *session = (struct mkb_printed_session){0};
}

static void put_format(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_format *format = &event->body.format;
    struct mkb_buf *out = &printer->printing.out;
    uint16_t flags = event->header.flags;

    mkb_put_format(out, "Start: binlog v %u, server v %s created ", format->binlog_version,
                   format->server_version);
    put_time(printer, out, event->header.time);
    mkb_put_text(out, format->created ? " at startup\n" : "\n");
    if (flags & MKB_FLAG_IN_USE)
        mkb_put_text(out, "# Warning: this binlog is either in use or was not closed properly.\n");
    if (flags & MKB_FLAG_RELAY_LOG && !is_maria(printer))
        mkb_put_format(
            out,
            "# This Format_description_event appears in a relay log and was generated by "
            "the %s thread.\n",
            printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8] ? "replica" : "slave");
    else if (format->created && !(flags & MKB_FLAG_ARTIFICIAL))
        mkb_put_text(out, "ROLLBACK" MKB_SQL_END);
}

static bool put_previous_gtids(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct mkb_gtid_set set = {0};
    bool ok = mkb_previous_gtids_read(&event->body.previous_gtids, &set, printing->err);

    mkb_put_text(&printing->out, "Previous-GTIDs\n# ");
    mkb_gtid_set_print(&printing->out, &set, ",\n# ");
    mkb_put_text(&printing->out, set.members.count ? "\n" : "[empty]\n");
    mkb_gtid_set_free(&set);
    return ok;
}

static void put_xa_prepare(struct mkb_mysqlbinlog *printer, const struct mkb_xa_prepare *prepare)
{
    struct mkb_buf *out = &printer->printing.out;

    mkb_put_text(out, is_maria(printer) ? "XID = " : "XA PREPARE ");
    mkb_xa_id_print(out, &prepare->id);
    mkb_put_text(out, prepare->one_phase ? "\nXA COMMIT " : "\nXA PREPARE ");
    mkb_xa_id_print(out, &prepare->id);
    mkb_put_text(out, prepare->one_phase ? " ONE PHASE\n" MKB_SQL_END : "\n" MKB_SQL_END);
}

/* The clients leave out empty lines, and MySQL's all from a NUL on. */
static void put_rows_query(struct mkb_buf *out, const struct mkb_rows_query *query)
{
    struct mkb_cursor in = mkb_cursor_of(query->text);

    mkb_put_text(out, query->has_length ? "Rows_query\n" : "Annotate_rows:\n");
    if (query->has_length)
        in.left = strnlen((const char *)in.at, in.left);
    while (in.left) {
        size_t size = 0;

        while (size < in.left && in.at[size] != '\n' && (query->has_length || in.at[size] != '\r'))
            size++;
        if (size) {
            mkb_put_text(out, query->has_length ? "# " : "#Q> ");
            mkb_put_slice(out, mkb_take(&in, size));
            mkb_put_byte(out, '\n');
        }
        mkb_take(&in, 1);
    }
}

static const char *payload_note_end(const struct mkb_mysqlbinlog *printer)
{
    return printer->client.has[MKB_CLIENT_ENDS_PAYLOAD_NOTE_WITH_STOP] ? ".\n" : "!\n";
}

static void put_payload(struct mkb_mysqlbinlog *printer, const struct mkb_payload *payload)
{
    struct mkb_buf *out = &printer->printing.out;

    mkb_put_labelled(out, "Transaction_Payload\t\tpayload_size=", payload->data.size);
    if (payload->compression == MKB_PAYLOAD_ZSTD)
        mkb_put_labelled(out, "\tcompression_type=ZSTD\tuncompressed_size=", payload->plain_size);
    else
        mkb_put_text(out, "\tcompression_type=NONE");
    mkb_put_text(out, "\n# Start of compressed events");
    mkb_put_text(out, payload_note_end(printer));
    printer->in_payload = true;
}

static void end_payload(struct mkb_mysqlbinlog *printer)
{
    if (printer->in_payload) {
        mkb_put_text(&printer->printing.out, "# End of compressed events");
        mkb_put_text(&printer->printing.out, payload_note_end(printer));
    }
    printer->in_payload = false;
}

static void put_rare_event(struct mkb_buf *out, const struct mkb_event *event)
{
    const struct mkb_body *body = &event->body;
    const char *name = mkb_event_type_name(event->header.type);

    switch (body->kind) {
    case MKB_BODY_ROTATE:
        mkb_put_text(out, "Rotate to ");
        mkb_put_slice(out, body->rotate.next_file);
        mkb_put_labelled(out, "  pos: ", body->rotate.position);
        break;
    case MKB_BODY_CHECKPOINT:
        mkb_put_text(out, "Binlog checkpoint ");
        mkb_put_slice(out, body->checkpoint.file);
        break;
    case MKB_BODY_INCIDENT:
        mkb_put_format(out, "# Incident: %s\nRELOAD DATABASE; # Shall generate syntax error",
                       body->incident.number == MKB_INCIDENT_LOST_EVENTS ? "LOST_EVENTS"
                                                                         : "NOTHING");
        break;
    case MKB_BODY_INTVAR:
        mkb_put_format(out, "Intvar\nSET %s=%" PRIu64 "/*!*/;",
                       body->intvar.variable == MKB_INTVAR_INSERT_ID ? "INSERT_ID"
                                                                     : "LAST_INSERT_ID",
                       body->intvar.value);
        break;
    case MKB_BODY_RAND:
        mkb_put_format(out, "Rand\nSET @@RAND_SEED1=%" PRIu64 ", @@RAND_SEED2=%" PRIu64 "/*!*/;",
                       body->rand.seed1, body->rand.seed2);
        break;
    case MKB_BODY_FILE_BLOCK:
        mkb_put_format(out, "#%s: file_id%s%" PRIu32, name, body->file_block.data.size ? ": " : "=",
                       body->file_block.file_id);
        if (body->file_block.data.size)
            mkb_put_labelled(out, "  block_len: ", body->file_block.data.size);
        break;
    default:
        if (event->header.flags & MKB_FLAG_IGNORABLE)
            mkb_put_text(out, "Ignorable\n# Unrecognized ignorable event");
        else
            mkb_put_text(out, name);
    }
    mkb_put_byte(out, '\n');
}

static bool put_body(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_body *body = &event->body;
    struct mkb_buf *out = &printer->printing.out;

    switch (body->kind) {
    case MKB_BODY_QUERY:
        return mkb_mysqlbinlog_query(printer, event);
    case MKB_BODY_ROWS:
        return mkb_mysqlbinlog_rows_event(printer, event);
    case MKB_BODY_PREVIOUS_GTIDS:
        return put_previous_gtids(&printer->printing, event);
    case MKB_BODY_FORMAT:
        put_format(printer, event);
        break;
    case MKB_BODY_GTID_LIST:
        return mkb_mysqlbinlog_gtid_list(&printer->printing, &body->gtid_list);
    case MKB_BODY_GTID:
        mkb_mysqlbinlog_gtid(printer, event);
        break;
    case MKB_BODY_MARIA_GTID:
        mkb_mysqlbinlog_maria_gtid(printer, event);
        break;
    case MKB_BODY_TABLE_MAP:
        mkb_mysqlbinlog_table_map(printer, event);
        break;
    case MKB_BODY_ROWS_QUERY:
        put_rows_query(out, &body->rows_query);
        break;
    case MKB_BODY_USER_VAR:
        mkb_mysqlbinlog_user_var(printer, &body->user_var);
        break;
    case MKB_BODY_XID:
        mkb_put_labelled(out, "Xid = ", body->xid.xid);
        mkb_put_text(out, "\nCOMMIT" MKB_SQL_END);
        break;
    case MKB_BODY_XA_PREPARE:
        put_xa_prepare(printer, &body->xa_prepare);
        break;
    case MKB_BODY_PAYLOAD:
        put_payload(printer, &body->payload);
        break;
    default:
        put_rare_event(out, event);
    }
    return true;
}

static bool start(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const char *client = printer->printing.options->client;

    printer->client = event->file->dialect;
    if (client &&
        !mkb_dialect_parse(&printer->client, mkb_slice_text(client), printer->printing.err))
        return false;
    printer->has_started = true;
    put_opening(printer);
    return true;
}

static void put_offset(struct mkb_buf *out, uint64_t offset)
{
    mkb_put_labelled(out, "# at ", offset);
    mkb_put_byte(out, '\n');
}

/* The clients print the offsets of these at once, but their text only with a later event's. */
static bool is_held_back(const struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    enum mkb_body_kind kind = event->body.kind;

    if (is_maria(printer))
        return kind == MKB_BODY_ROWS_QUERY ||
               (kind == MKB_BODY_ROWS && event->role == MKB_ROLE_PART);
    return kind == MKB_BODY_INTVAR || kind == MKB_BODY_RAND || kind == MKB_BODY_USER_VAR;
}

/* The client takes a prepared XA transaction to be open until some other ends, or XA ROLLBACK. */
static void follow_transaction(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_slice xa_rollback = MKB_LITERAL("XA ROLLBACK");
    struct mkb_cursor text = mkb_cursor_of(event->plain);

    printer->in_transaction |= event->role == MKB_ROLE_BEGIN;
    if (!event->closes_group || event->body.kind == MKB_BODY_XA_PREPARE)
        return;
    if (event->role == MKB_ROLE_COMMIT ||
        mkb_slice_equal(mkb_take(&text, xa_rollback.size), xa_rollback))
        printer->in_transaction = false;
    printer->has_seen_gtid &= printer->in_transaction;
}

static bool put_event(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    struct mkb_buf *out = &printer->printing.out, *held = &printer->held_back;
    bool holds = is_held_back(printer, event);
    size_t start = out->size;

    if (!holds) {
        mkb_put_slice(out, mkb_buf_slice(held));
        held->size = 0;
    }
    follow_transaction(printer, event);
    put_heading(printer, out, event);
    if (!put_body(printer, event))
        return false;
    if (holds && !out->failed) {
        mkb_put_bytes(held, out->data + start, out->size - start);
        out->size = start;
    }
    return mkb_buf_check(held, printer->printing.err);
}

static void put_offset_of_format(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    struct mkb_buf *out = &printer->printing.out;
    bool is_own = !(event->header.flags & MKB_FLAG_RELAY_LOG);
    bool ends_file = is_own && printer->has_format && !is_maria(printer);

    if (is_maria(printer) && event->offset == MKB_MAGIC_SIZE && event->file->index) {
        mkb_put_text(out, "DELIMITER ;\nDELIMITER " MKB_SQL_END);
        forget_session(&printer->session);
    }
    if (ends_file)
        put_end_of_file(printer);
    put_offset(out, event->offset);
    printer->has_format |= is_own;
}

static bool print(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct mkb_mysqlbinlog *printer = (struct mkb_mysqlbinlog *)printing;
    struct mkb_row_walk walk;

    if (!printer->has_started && !start(printer, event))
        return false;
    if (!event->in_payload)
        end_payload(printer);
    if (event->body.kind == MKB_BODY_FORMAT && printing->verdict != MKB_PAST_STOP) {
        put_offset_of_format(printer, event);
        return put_event(printer, event);
    }
    if (printing->verdict == MKB_PAST_STOP || printing->verdict == MKB_BEFORE_START)
        return true;
    put_offset(&printing->out, event->in_payload ? event->end : event->offset);
    if (printing->verdict != MKB_TAKE) {
        if (event->role == MKB_ROLE_STATEMENT)
            printer->held_back.size = 0;
        return event->role != MKB_ROLE_STATEMENT || mkb_mysqlbinlog_release_rows(printer);
    }
    /* Here the client ends at once, with no closing lines. */
    if (event->body.kind == MKB_BODY_ROWS && mkb_rows_are_opaque(event)) {
        printer->has_started = false;
        return mkb_printing_flush(printing) && mkb_rows_start_certain(event, &walk, printing->err);
    }
    return put_event(printer, event);
}

static bool finish(struct mkb_printing *printing)
{
    struct mkb_mysqlbinlog *printer = (struct mkb_mysqlbinlog *)printing;
    bool ok = mkb_mysqlbinlog_release_rows(printer);

    if (printer->has_started) {
        end_payload(printer);
        if (!is_maria(printer))
            put_end_of_file(printer);
        mkb_put_text(&printing->out, "DELIMITER ;\n# End of log file\n");
        if (is_maria(printer))
            mkb_put_text(&printing->out, "ROLLBACK /* added by mysqlbinlog */;\n");
        mkb_put_text(&printing->out, "/*!50003 SET COMPLETION_TYPE=@OLD_COMPLETION_TYPE*/;\n"
                                     "/*!50530 SET @@SESSION.PSEUDO_SLAVE_MODE=0*/;\n");
    }
    for (size_t i = 0; i < MKB_COUNT(printer->tables); i++) {
        mkb_buf_free(&printer->tables[i].text);
        mkb_list_free(&printer->tables[i].ends);
    }
    forget_session(&printer->session);
    if (printer->spill)
        fclose(printer->spill);
    mkb_buf_free(&printer->rows);
    mkb_buf_free(&printer->held_back);
    return ok;
}

const struct mkb_printer mkb_mysqlbinlog_printer = {sizeof(struct mkb_mysqlbinlog), true, print,
                                                    finish};
