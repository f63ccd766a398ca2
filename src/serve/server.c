/* Sockets and timers, on libuv, around the service's state machines. */
#include <uv.h>

#include "base/units.h"
#include "serve/service.h"
#include "serve/source.h"
#include "serve/tls.h"

enum {
    READ_SIZE = 16 << 10,
    LAST_WORDS_MICROSECONDS = 10000000, /* a closing client has this long to take its output */
};

struct mkb_server {
    struct mkb_service service;
    uv_loop_t loop;
    bool has_loop;
    uv_tcp_t listener;
    uv_async_t stopper;
    uv_prepare_t upkeep;
    uv_timer_t alarm;
    SSL_CTX *tls; /* made when first needed, since OpenSSL takes longer to start than all else */
    char received[READ_SIZE];
};

struct client {
    uv_tcp_t socket;
    uv_write_t write;
    struct mkb_connection *connection;
    SSL *tls;
    struct mkb_buf wire; /* being written */
    bool writing, reading;
    uint64_t close_by;
};

static struct mkb_server *server_of(const void *handle)
{
    return ((const uv_handle_t *)handle)->loop->data;
}

static void read_clocks(struct mkb_service *service)
{
    struct timespec wall;

    timespec_get(&wall, TIME_UTC);
    service->wall_time = wall.tv_sec * MKB_MICROS_PER_SECOND + wall.tv_nsec / 1000;
    service->now = uv_hrtime() / 1000;
}

static void free_client(uv_handle_t *socket)
{
    struct client *client = socket->data;

    SSL_free(client->tls);
    mkb_buf_free(&client->wire);
    free(client);
}

static void close_client(struct client *client)
{
    if (uv_is_closing((uv_handle_t *)&client->socket))
        return;
    if (client->connection)
        mkb_connection_free(client->connection);
    client->connection = NULL;
    uv_close((uv_handle_t *)&client->socket, free_client);
}

static bool prepare_tls(struct mkb_server *server, struct mkb_error *err)
{
    const struct mkb_serve_options *options = server->service.options;

    if (!server->tls)
        server->tls = mkb_tls_context(options->certificate, options->key,
                                      server->service.dialect.has[MKB_HAS_OLD_TLS_CLIENTS], err);
    return server->tls != NULL;
}

static bool start_tls(struct client *client)
{
    struct mkb_server *server = server_of(&client->socket);
    struct mkb_connection *connection = client->connection;
    struct mkb_buf hello = connection->in;
    struct mkb_error err;

    if (!prepare_tls(server, &err)) {
        mkb_service_note(connection, "%s", err.message);
        return false;
    }
    connection->in = (struct mkb_buf){0};
    mkb_connection_secured(connection);
    client->tls = mkb_tls_accept(server->tls);

    bool ok = client->tls && mkb_tls_decrypt(client->tls, mkb_buf_slice(&hello), &connection->in);

    mkb_buf_free(&hello);
    return ok;
}

static void serve_client(struct client *client);

static void on_written(uv_write_t *write, int status)
{
    struct client *client = write->handle->data;

    client->writing = false;
    if (status < 0)
        close_client(client);
    else
        serve_client(client);
}

/* Without TLS the connection's own buffer is lent to the write. */
static bool send_output(struct client *client)
{
    struct mkb_buf *made = &client->connection->out.bytes;

    client->wire.size = 0;
    if (client->tls) {
        if (!mkb_tls_encrypt(client->tls, mkb_buf_slice(made), &client->wire))
            return false;
        made->size = 0;
    } else {
        client->wire = *made;
        *made = (struct mkb_buf){0};
    }
    if (!client->wire.size) {
        mkb_buf_free(&client->wire);
        mkb_buf_free(made);
        return client->connection->state != MKB_CLOSING;
    }

    uv_buf_t bytes = {(char *)client->wire.data, client->wire.size};

    client->writing =
        uv_write(&client->write, (uv_stream_t *)&client->socket, &bytes, 1, on_written) == 0;
    return client->writing;
}

static void take_back_buffer(struct client *client)
{
    struct mkb_buf *made = &client->connection->out.bytes;

    if (client->tls || made->data) {
        if (!client->tls)
            mkb_buf_free(&client->wire);
        return;
    }
    *made = client->wire;
    made->size = 0;
    client->wire = (struct mkb_buf){0};
}

static void lend_buffer(uv_handle_t *socket, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    *buffer = uv_buf_init(server_of(socket)->received, READ_SIZE);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *buffer)
{
    struct client *client = socket->data;
    struct mkb_slice bytes = mkb_slice_of(buffer->base, (size_t)MKB_MAX(size, 0));

    if (size < 0 ||
        (client->tls && !mkb_tls_decrypt(client->tls, bytes, &client->connection->in))) {
        close_client(client);
        return;
    }
    if (client->tls) {
        client->connection->tls_version = SSL_get_version(client->tls);
        client->connection->tls_cipher = SSL_get_cipher_name(client->tls);
    } else {
        mkb_put_slice(&client->connection->in, bytes);
    }
    serve_client(client);
}

/* New output is made only when the last has gone, so a slow client holds one batch. */
static void serve_client(struct client *client)
{
    struct mkb_connection *connection = client->connection;
    uv_stream_t *socket = (uv_stream_t *)&client->socket;
    bool ok = true;

    if (!connection)
        return;
    read_clocks(connection->service);
    if (!client->writing) {
        take_back_buffer(client);
        mkb_connection_step(connection);
        ok = connection->state != MKB_CLOSED &&
             (connection->state != MKB_AWAITS_TLS || start_tls(client)) && send_output(client);
    }
    if (connection->state == MKB_CLOSING && client->close_by == MKB_NEVER)
        client->close_by = connection->service->now + LAST_WORDS_MICROSECONDS;
    if (ok && client->reading != mkb_connection_wants_input(connection)) {
        client->reading = !client->reading;
        ok = (client->reading ? uv_read_start(socket, lend_buffer, on_read)
                              : uv_read_stop(socket)) == 0;
    }
    if (!ok || connection->state == MKB_CLOSED || connection->service->now >= client->close_by)
        close_client(client);
}

static void on_connection(uv_stream_t *listener, int status)
{
    struct mkb_server *server = server_of(listener);
    struct client *client = status == 0 ? calloc(1, sizeof *client) : NULL;
    uint8_t random[MKB_SCRAMBLE_SIZE];

    if (!client) {
        if (status == 0)
            mkb_fail_memory(&server->service.failure);
        return;
    }
    uv_tcp_init(&server->loop, &client->socket);
    client->socket.data = client;
    client->close_by = MKB_NEVER;
    read_clocks(&server->service);
    if (uv_accept(listener, (uv_stream_t *)&client->socket) != 0 ||
        uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0 ||
        !(client->connection = mkb_connection_open(&server->service, random))) {
        close_client(client);
        return;
    }
    client->connection->transport = client;
    uv_tcp_nodelay(&client->socket, 1);
    serve_client(client);
}

static uint64_t deadline_of(const struct client *client)
{
    return client->writing ? client->close_by : client->connection->wake_at;
}

static void on_alarm(uv_timer_t *alarm)
{
    (void)alarm;
}

/*
 * Runs before each wait for the sockets: does what is due, and sets the alarm for what comes next.
 */
static void keep_up(uv_prepare_t *upkeep)
{
    struct mkb_server *server = server_of(upkeep);
    struct mkb_service *service = &server->service;

    read_clocks(service);

    uint64_t next = mkb_service_tick(service);
    bool stirred = service->stirred;

    service->stirred = false;
    /* Backwards, since serving a client may remove it. */
    for (size_t i = service->connections.count; i--;) {
        struct client *client = service->connections.items[i]->transport;

        if (stirred || deadline_of(client) <= service->now)
            serve_client(client);
        if (client->connection)
            next = MKB_MIN(next, deadline_of(client));
    }
    if (service->stirred)
        next = service->now;
    uv_update_time(&server->loop);
    if (next == MKB_NEVER)
        uv_timer_stop(&server->alarm);
    else
        uv_timer_start(&server->alarm, on_alarm, (next - MKB_MIN(next, service->now) + 999) / 1000,
                       0);
    if (service->failure.status)
        uv_stop(&server->loop);
}

static void on_stop(uv_async_t *stopper)
{
    uv_stop(stopper->loop);
}

static bool parse_address(const struct mkb_serve_options *options, struct sockaddr_storage *address,
                          struct mkb_error *err)
{
    const char *text = !options->address || !strcmp(options->address, "localhost")
                           ? "127.0.0.1"
                           : options->address;
    struct sockaddr_in *v4 = (struct sockaddr_in *)address;
    struct sockaddr_in6 *v6 = (struct sockaddr_in6 *)address;
    bool is_loopback;

    if (uv_ip4_addr(text, options->port, v4) == 0)
        is_loopback = ntohl(v4->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    else if (uv_ip6_addr(text, options->port, v6) == 0)
        is_loopback = IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
    else
        return mkb_fail(err, MKB_USAGE, "'%s' is not an IPv4 or IPv6 address", text);
    if (options->password && (options->no_password || !*options->password))
        return mkb_fail(err, MKB_USAGE,
                        "give either a password that is not empty or --no-password");
    if (options->password || options->no_password ||
        (is_loopback && !mkb_input_is_log(&options->input)))
        return true;
    return mkb_fail(
        err, MKB_USAGE, "%s; give --password or MKBINLOG_PASSWORD, or else --no-password",
        is_loopback ? "existing logs may hold real data" : "others can reach this address");
}

static bool listen_on(struct mkb_server *server, struct sockaddr_storage *address,
                      struct mkb_error *err)
{
    int size = sizeof *address, status = uv_loop_init(&server->loop);

    server->has_loop = status == 0;
    server->loop.data = server;
    if (status || (status = uv_async_init(&server->loop, &server->stopper, on_stop)) ||
        (status = uv_timer_init(&server->loop, &server->alarm)) ||
        (status = uv_prepare_init(&server->loop, &server->upkeep)) ||
        (status = uv_prepare_start(&server->upkeep, keep_up)) ||
        (status = uv_tcp_init(&server->loop, &server->listener)) ||
        (status = uv_tcp_bind(&server->listener, (struct sockaddr *)address, 0)) ||
        (status = uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection)) ||
        (status = uv_tcp_getsockname(&server->listener, (struct sockaddr *)address, &size)))
        return mkb_fail(err, MKB_IO_ERROR,
                        "cannot listen on port %u: %s; --port 0 takes a free one",
                        server->service.options->port, uv_strerror(status));
    server->service.port =
        ntohs(address->ss_family == AF_INET ? ((struct sockaddr_in *)address)->sin_port
                                            : ((struct sockaddr_in6 *)address)->sin6_port);
    return true;
}

struct mkb_server *mkb_server_open(const struct mkb_serve_options *options, struct mkb_error *err)
{
    struct sockaddr_storage address;
    struct mkb_server *server;

    if (!parse_address(options, &address, err))
        return NULL;
    if (!(server = calloc(1, sizeof *server))) {
        mkb_fail_memory(err);
        return NULL;
    }
    if (mkb_service_init(&server->service, options, err) &&
        (!options->certificate || prepare_tls(server, err)) && listen_on(server, &address, err))
        return server;
    mkb_server_close(server);
    return NULL;
}

uint16_t mkb_server_port(const struct mkb_server *server)
{
    return server->service.port;
}

bool mkb_server_run(struct mkb_server *server, struct mkb_error *err)
{
    uv_run(&server->loop, UV_RUN_DEFAULT);
    if (!server->service.failure.status)
        return true;
    *err = server->service.failure;
    return false;
}

void mkb_server_stop(struct mkb_server *server)
{
    uv_async_send(&server->stopper);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->data)
        close_client(handle->data);
    else if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void mkb_server_close(struct mkb_server *server)
{
    if (!server)
        return;
    if (server->has_loop) {
        uv_walk(&server->loop, close_handle, NULL);
        uv_run(&server->loop, UV_RUN_DEFAULT);
        uv_loop_close(&server->loop);
    }
    SSL_CTX_free(server->tls);
    mkb_service_free(&server->service);
    free(server);
}
