/*
 * The server's protocol machine, with no sockets. The input's first byte is of `enum choice`; the
 * rest is what a client sends, in parts with "\n;\n" between them.
 */
#include "serve/service.h"
#include "target.h"

enum choice {
    VERSION_BITS = 3,
    PASSWORD = 4,
    RAW = 8, /* the parts are bytes from the start of a connection, and not whole commands */
};

static const char *const versions[] = {"version=8.4.2", "version=5.7.30", "version=9.6.0",
                                       "version=10.11.19-MariaDB"};

static const char scenario[] =
    "serve:\n"
    "  interval: 1s\n"
    "  answers: [{query: SHOW ENGINES, columns: [Engine], rows: [[InnoDB]]}]\n"
    "  faults:\n"
    "    - {do: drop, transaction: 4, type: Xid, bytes: 10}\n"
    "    - {do: failover, file: mysql-bin.000002, transaction: 1}\n"
    "steps:\n"
    "  - CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), j JSON, at TIMESTAMP(2) NULL,\n"
    "      amount DECIMAL(5,2), kind ENUM('a'), b BLOB, f DOUBLE, UNIQUE (name))\n"
    "  - INSERT INTO t VALUES (1, 'one', '[1]', '2024-01-01', 1.5, 'a', 'b', 0.1)\n"
    "  - FLUSH LOGS\n"
    "  - INSERT INTO t (id) VALUES (2)\n"
    "  - mark: now\n"
    "  - DELETE FROM t WHERE id = 2\n"
    "  - mark: halfway\n"
    "  - ALTER TABLE t ADD n INT\n"
    "end: open\n";

static void ignore_note(void *context, const char *line)
{
    (void)context, (void)line;
}

/* Steps until the connection has no more to say, while a few seconds pass. */
static void drain(struct mkb_connection *connection)
{
    for (int round = 0; round < 4; round++) {
        connection->out.bytes.size = 0;
        mkb_connection_step(connection);
        if (connection->state == MKB_AWAITS_TLS)
            mkb_connection_secured(connection);
        else if (connection->state != MKB_SENDS_EVENTS && !connection->out.bytes.size)
            break;
        connection->service->now += connection->state == MKB_SENDS_EVENTS ? 1000000 : 0;
        mkb_service_tick(connection->service);
    }
}

static void send_packet(struct mkb_connection *connection, uint8_t sequence,
                        struct mkb_slice payload)
{
    mkb_put_le(&connection->in, payload.size, 3);
    mkb_put_byte(&connection->in, sequence);
    mkb_put_slice(&connection->in, payload);
    drain(connection);
}

static struct mkb_connection *open_connection(struct mkb_service *service, bool logs_in)
{
    static const uint8_t random[MKB_SCRAMBLE_SIZE];
    static const uint8_t login[34] = {0, 0x82}; /* protocol 4.1; no name and no password */
    struct mkb_connection *connection = mkb_connection_open(service, random);

    insist(connection, "out of memory");
    if (logs_in)
        send_packet(connection, 1, mkb_slice_of(login, sizeof login));
    return connection;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(data, size));
    uint8_t choice = mkb_take_byte(&in);
    const struct mkb_serve_options options = {
        .input = {.text = MKB_LITERAL(scenario),
                  .settings = &versions[choice & VERSION_BITS],
                  .setting_count = 1},
        .password = choice & PASSWORD ? "secret" : NULL,
        .note = ignore_note};
    struct mkb_connection *connection = NULL;
    struct mkb_service service;
    struct mkb_error err = {0};

    insist(mkb_service_init(&service, &options, &err), err.message);
    while (in.left && service.connections.count < 8) {
        struct mkb_slice part = take_until(&in, MKB_LITERAL("\n;\n"));

        if (!connection || connection->state >= MKB_SENDS_EVENTS)
            connection = open_connection(&service, !(choice & RAW));
        if (choice & RAW) {
            mkb_put_slice(&connection->in, part);
            drain(connection);
        } else {
            send_packet(connection, 0, part);
        }
        insist(!service.failure.status, "a client has stopped the server");
    }
    mkb_service_free(&service);
    return 0;
}
