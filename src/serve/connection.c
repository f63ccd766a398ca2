/* Cuts a client's bytes into packets, and hands each to the handler of its command. */
#include "base/sql_error.h"
#include "base/units.h"
#include "serve/dump.h"
#include "serve/login.h"
#include "serve/query.h"
#include "serve/selection.h"
#include "serve/variables.h"

enum {
    LARGEST_LOGIN = 64 << 10,
    LARGEST_COMMAND = 4 << 20,
    USUAL_LOGIN_SECONDS = 10,
};

enum command {
    QUIT = 0x01,
    INIT_DB = 0x02,
    QUERY = 0x03,
    FIELD_LIST = 0x04,
    PROCESS_KILL = 0x0c,
    PING = 0x0e,
    BINLOG_DUMP = 0x12,
    REGISTER_REPLICA = 0x15,
    PREPARE = 0x16,
    EXECUTE = 0x17,
    CLOSE_STATEMENT = 0x19,
    RESET_STATEMENT = 0x1a,
    BINLOG_DUMP_GTID = 0x1e,
    RESET_CONNECTION = 0x1f,
};

static void reset_session(struct mkb_connection *connection)
{
    mkb_variables_free(connection);
    mkb_prepared_free_all(connection);
    connection->out.status = MKB_SERVER_AUTOCOMMIT;
    connection->holds_lock = connection->holds_snapshot = false;
}

struct mkb_connection *mkb_connection_open(struct mkb_service *service,
                                           const uint8_t random[MKB_SCRAMBLE_SIZE])
{
    struct mkb_connection *connection = calloc(1, sizeof *connection);
    unsigned seconds = service->options->login_seconds;
    struct mkb_error err;

    if (!connection || !mkb_list_push(&service->connections, connection, &err)) {
        free(connection);
        return NULL;
    }
    connection->service = service;
    connection->id = ++service->last_connection_id;
    connection->wake_at =
        service->now + (seconds ? seconds : USUAL_LOGIN_SECONDS) * MKB_MICROS_PER_SECOND;
    connection->client = connection->results = service->settings.character_set_client;
    mkb_time_zone_parse(&connection->zone, mkb_slice_text(service->settings.time_zone),
                        &service->dialect, &err);
    reset_session(connection);
    /* Some clients read the scramble as a C string, and some as text. */
    for (size_t i = 0; i < MKB_SCRAMBLE_SIZE; i++)
        connection->scramble[i] = (uint8_t)('0' + random[i] % 64);
    if (service->now < service->down_until)
        connection->state = MKB_CLOSED;
    else if (service->connections.count > MKB_MOST_CONNECTIONS)
        mkb_connection_reject(connection, ER_CON_COUNT_ERROR, "Too many connections");
    else
        mkb_login_greet(connection);
    return connection;
}

void mkb_connection_free(struct mkb_connection *connection)
{
    struct mkb_service *service = connection->service;

    for (size_t i = 0; i < service->connections.count; i++) {
        if (service->connections.items[i] == connection)
            mkb_list_remove(&service->connections, i);
    }
    reset_session(connection);
    mkb_served_selection_free(connection->selection);
    mkb_dump_free(connection->dump);
    mkb_buf_free(&connection->in);
    mkb_buf_free(&connection->out.bytes);
    mkb_buf_free(&connection->user);
    mkb_buf_free(&connection->database);
    free(connection);
}

void mkb_connection_secured(struct mkb_connection *connection)
{
    connection->secured = true;
    connection->state = MKB_AWAITS_LOGIN;
}

void mkb_connection_reject(struct mkb_connection *connection, int code, const char *message)
{
    mkb_service_note(connection, "error %d: %s", code, message);
    mkb_packet_error(&connection->out, code, message);
    connection->state = MKB_CLOSING;
}

static bool run_command(struct mkb_connection *connection, struct mkb_cursor *in,
                        struct mkb_error *err)
{
    uint8_t command = mkb_take_byte(in);

    switch (command) {
    case QUIT:
        connection->state = MKB_CLOSING;
        return true;
    case INIT_DB:
        return mkb_query_use(connection, mkb_take_rest(in), err);
    case QUERY:
        return mkb_query_run(connection, mkb_take_rest(in), MKB_TEXT_ROWS, err);
    case FIELD_LIST:
        mkb_packet_eof(&connection->out);
        return true;
    case PROCESS_KILL:
        return mkb_query_kill(connection, mkb_take_le(in, 4), false, err);
    case BINLOG_DUMP:
    case BINLOG_DUMP_GTID:
        mkb_dump_start(connection, in, command == BINLOG_DUMP_GTID);
        return true;
    case PREPARE:
        return mkb_prepared_add(connection, mkb_take_rest(in), err);
    case EXECUTE:
        return mkb_prepared_execute(connection, in, err);
    case CLOSE_STATEMENT:
        mkb_prepared_remove(connection, (uint32_t)mkb_take_le(in, 4));
        return true;
    case RESET_CONNECTION:
        reset_session(connection);
        /* fall through */
    case PING:
    case REGISTER_REPLICA:
    case RESET_STATEMENT:
        mkb_packet_ok(&connection->out, 0);
        return true;
    default:
        mkb_service_note(connection, "command 0x%02x is not supported", command);
        return mkb_fail_sql(err, ER_UNKNOWN_COM_ERROR, "Unknown command");
    }
}

static void receive(struct mkb_connection *connection, struct mkb_slice payload)
{
    struct mkb_cursor in = mkb_cursor_of(payload);
    struct mkb_error err = {0};

    if (connection->state != MKB_AWAITS_COMMAND)
        mkb_login_receive(connection, payload);
    else if (!run_command(connection, &in, &err))
        mkb_query_report(connection, &err);
}

static bool is_logging_in(const struct mkb_connection *connection)
{
    return connection->state < MKB_AWAITS_COMMAND;
}

static size_t largest_packet(const struct mkb_connection *connection)
{
    return is_logging_in(connection) ? LARGEST_LOGIN : LARGEST_COMMAND;
}

bool mkb_connection_wants_input(const struct mkb_connection *connection)
{
    return connection->in.size < MKB_PACKET_HEADER_SIZE + largest_packet(connection);
}

/* Handles the packet at `*used` if it is all there. */
static bool take_packet(struct mkb_connection *connection, size_t *used)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&connection->in));

    mkb_take(&in, *used);

    size_t size = mkb_take_le(&in, 3);
    uint8_t sequence = mkb_take_byte(&in);

    if (in.overrun)
        return false;
    if (size > largest_packet(connection)) {
        connection->out.sequence = sequence + 1;
        mkb_connection_reject(connection, ER_NET_PACKET_TOO_LARGE,
                              "Got a packet bigger than 'max_allowed_packet' bytes");
        return false;
    }
    if (sequence != (is_logging_in(connection) ? connection->out.sequence : 0)) {
        mkb_connection_reject(connection, ER_NET_PACKETS_OUT_OF_ORDER, "Got packets out of order");
        return false;
    }
    if (in.left < size)
        return false;
    *used += MKB_PACKET_HEADER_SIZE + size;
    connection->out.sequence = sequence + 1;
    receive(connection, mkb_take(&in, size));
    return true;
}

static bool advance(struct mkb_connection *connection, size_t *used)
{
    switch (connection->state) {
    case MKB_AWAITS_LOGIN:
    case MKB_AWAITS_PASSWORD:
    case MKB_AWAITS_COMMAND:
        return take_packet(connection, used);
    case MKB_SENDS_ROWS:
        mkb_served_selection_send(connection);
        return true;
    case MKB_SENDS_EVENTS:
        /* As on a server, nothing is read during a dump, not even a client's pings. */
        *used = connection->in.size;
        mkb_dump_send(connection);
        return false;
    default:
        return false;
    }
}

void mkb_connection_step(struct mkb_connection *connection)
{
    struct mkb_buf *in = &connection->in;
    size_t used = 0;

    if (is_logging_in(connection) && connection->service->now >= connection->wake_at) {
        mkb_service_note(connection, "closed, since it did not log in in time");
        connection->state = MKB_CLOSED;
    }
    while (connection->out.bytes.size < MKB_OUTPUT_BATCH && !connection->out.bytes.failed &&
           advance(connection, &used))
        continue;
    if (used) {
        in->size -= used;
        memmove(in->data, in->data + used, in->size);
    }
    if (in->failed || connection->out.bytes.failed || connection->user.failed ||
        connection->database.failed)
        connection->state = MKB_CLOSED;
}
