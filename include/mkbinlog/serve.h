/* A replication source that serves a scenario or existing logs to real consumers. */
#ifndef MKBINLOG_SERVE_H
#define MKBINLOG_SERVE_H

#include "mkbinlog/scenario.h"

struct mkb_server;

/* Start it zeroed. What it points to must outlive the server. */
struct mkb_serve_options {
    /*
     * Its `path` may also be a log file, an index or a directory, whose settings it then overrides.
     */
    struct mkb_scenario_input input;
    const char *script; /* a YAML file whose `serve` key takes the place of the scenario's */

    const char *address; /* numeric; NULL for 127.0.0.1 */
    uint16_t port;       /* 0 for any that is free */
    const char *user;    /* NULL for root */
    /* Existing logs and addresses other than loopback need a password, or `no_password`. */
    const char *password;
    bool no_password;
    const char *certificate, *key; /* PEM files; NULL for a self-signed certificate */
    bool no_tls;
    unsigned login_seconds; /* the time that a client has to log in; 0 for 10 */

    /*
     * Optional. Takes a line, safe for a terminal, for each refused query or login and each fault.
     */
    void (*note)(void *context, const char *line);
    void *context;
    mkb_cancel_flag cancel; /* stops the building of a scenario; may be NULL */
};

/* Builds the history and listens. The program must ignore SIGPIPE. */
MKB_API struct mkb_server *mkb_server_open(const struct mkb_serve_options *options,
                                           struct mkb_error *err);

MKB_API uint16_t mkb_server_port(const struct mkb_server *server);

/* Serves until mkb_server_stop, or until a released step of the scenario fails. */
MKB_API bool mkb_server_run(struct mkb_server *server, struct mkb_error *err);

/* May be called from any thread, and from a signal handler. */
MKB_API void mkb_server_stop(struct mkb_server *server);

MKB_API void mkb_server_close(struct mkb_server *server);

#endif
