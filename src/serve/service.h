/*
 * The server without its sockets: what all connections share, and each connection as a state
 * machine. The caller brings bytes and the time, and takes bytes away.
 */
#ifndef MKB_SERVE_SERVICE_H
#define MKB_SERVE_SERVICE_H

#include "base/map.h"
#include "dialect/settings.h"
#include "mkbinlog/serve.h"
#include "serve/packet.h"
#include "serve/script.h"
#include "serve/shelf.h"
#include "types/time_zone.h"

struct mkb_catalog;
struct mkb_dump;
struct mkb_live;
struct mkb_served_selection;
struct mkb_successor;

#define MKB_NEVER UINT64_MAX

enum {
    MKB_SCRAMBLE_SIZE = 20,
    MKB_OUTPUT_BATCH = 128 << 10, /* a connection makes about this much before it waits */
    MKB_MOST_CONNECTIONS = 1000,
};

struct mkb_service {
    const struct mkb_serve_options *options;
    struct mkb_serve_script script;
    uint16_t port;
    uint64_t now;      /* microseconds, from any start */
    int64_t wall_time; /* microseconds since 1970 */

    /* The source as clients see it. */
    struct mkb_dialect dialect;
    struct mkb_settings settings;
    char version[MKB_SERVER_VERSION_SIZE + 1];
    struct mkb_shelf *shelf;
    struct mkb_gtid_set executed;
    struct mkb_maria_gtids maria_executed; /* the last of each domain and server */
    const struct mkb_catalog *catalog;     /* NULL for existing logs */

    struct mkb_shelf original;
    struct mkb_shelf_window window;
    struct mkb_live *live; /* NULL for existing logs */
    MKB_LIST(struct mkb_successor *) successors;

    bool releasing;
    uint64_t next_release, down_until;
    MKB_LIST(struct mkb_connection *) connections;
    uint32_t last_connection_id;
    bool stirred;             /* every connection should be stepped; the caller clears it */
    struct mkb_error failure; /* with a status, the service cannot go on */
};

enum mkb_connection_state {
    MKB_AWAITS_LOGIN,
    MKB_AWAITS_TLS, /* the caller starts TLS on what is left in `in`, then mkb_connection_secured */
    MKB_AWAITS_PASSWORD,
    MKB_AWAITS_COMMAND,
    MKB_SENDS_ROWS,
    MKB_SENDS_EVENTS,
    MKB_CLOSING, /* once `out` has been sent */
    MKB_CLOSED,  /* at once */
};

/* The value of a variable. */
struct mkb_variable {
    enum {
        MKB_VARIABLE_NULL,
        MKB_VARIABLE_TEXT,
        MKB_VARIABLE_NUMBER,
        MKB_VARIABLE_SWITCH, /* ON or OFF in SHOW VARIABLES, 1 or 0 in an expression */
    } kind;
    struct mkb_buf text;
};

struct mkb_prepared {
    uint32_t id;
    struct mkb_buf text, types;
    size_t parameter_count;
};

struct mkb_connection {
    struct mkb_service *service;
    uint32_t id;
    void *transport; /* the caller's */
    enum mkb_connection_state state;
    struct mkb_buf in;
    struct mkb_packets out;
    uint64_t wake_at; /* step it then, even if nothing has arrived */

    uint8_t scramble[MKB_SCRAMBLE_SIZE];
    bool secured;
    const char *tls_version, *tls_cipher; /* the caller sets them, for SHOW STATUS */
    struct mkb_buf user, database;

    struct mkb_map variables; /* struct mkb_variable, by "name" or "@name" in lower case */
    const struct mkb_collation *client, *results; /* `results` is NULL for no conversion */
    struct mkb_time_zone zone;
    bool holds_lock, holds_snapshot; /* no step is released meanwhile */
    MKB_LIST(struct mkb_prepared) prepared;
    uint32_t last_prepared_id;

    struct mkb_served_selection *selection;
    struct mkb_dump *dump;
};

/* The service must not move afterwards. Free it also if this fails. */
bool mkb_service_init(struct mkb_service *service, const struct mkb_serve_options *options,
                      struct mkb_error *err);
void mkb_service_free(struct mkb_service *service);

/* Releases the steps that are due, and returns when to call it again. */
uint64_t mkb_service_tick(struct mkb_service *service);

/* Runs the scenario on for that many transactions, or to a mark if that is given. */
bool mkb_service_release(struct mkb_service *service, uint64_t transactions, struct mkb_slice mark,
                         uint64_t *released, struct mkb_error *err);

/* Closes every connection but `spared`, and takes no new one for a while. */
void mkb_service_go_down(struct mkb_service *service, const struct mkb_connection *spared,
                         uint64_t microseconds);

void mkb_service_note(const struct mkb_connection *connection, const char *format, ...)
    MKB_PRINTF(2);

/* Greets a client. NULL for want of memory. `random` need not be printable. */
struct mkb_connection *mkb_connection_open(struct mkb_service *service,
                                           const uint8_t random[MKB_SCRAMBLE_SIZE]);

/* Reads what is in `in`, and adds to `out`. Call it again after each time that `out` was sent. */
void mkb_connection_step(struct mkb_connection *connection);

/* Whether there is room in `in`. */
bool mkb_connection_wants_input(const struct mkb_connection *connection);

void mkb_connection_secured(struct mkb_connection *connection);
void mkb_connection_free(struct mkb_connection *connection);

/* Answers with an error, notes it, and closes the connection. */
void mkb_connection_reject(struct mkb_connection *connection, int code, const char *message);

#endif
