/*
 * A server without a network: sessions run parsed statements against tables and write to a log.
 *
 * The engine has no clock. The caller says when each statement starts and ends:
 *
 *     mkb_session_start(session, &request, err);      does the work, or blocks on a lock
 *     ... other sessions may run, while the statement `takes` time or is blocked ...
 *     mkb_session_finish(session, now, err);          an autocommit statement commits
 *     while ((ready = mkb_engine_unblocked(engine)))  whoever waited for its locks goes on
 *         mkb_session_resume(ready, err), and finish it unless it has blocked again
 *
 * Times are microseconds since 1970. After an MKB_SQL_ERROR the statement has ended as it would on
 * a server and the engine can go on; after any other error it can only be freed.
 */
#ifndef MKB_ENGINE_ENGINE_H
#define MKB_ENGINE_ENGINE_H

#include "types/value.h"

struct mkb_engine;
struct mkb_log;
struct mkb_session;
struct mkb_settings;
struct mkb_statement;

struct mkb_engine_options {
    const struct mkb_dialect *dialect;   /* outlives the engine */
    const struct mkb_settings *settings; /* the server's; copied */
    struct mkb_slice database;           /* exists from the start; every session's default */
    struct mkb_log *log;                 /* the caller opens, closes and frees it */
    mkb_cancel_flag cancel;              /* may be NULL */
};

/* The engine starts in its set-up phase, in which nothing is logged. */
struct mkb_engine *mkb_engine_new(const struct mkb_engine_options *options, struct mkb_error *err);
void mkb_engine_free(struct mkb_engine *engine);

/* Ends the set-up phase: all sessions disconnect, and from here on statements are logged. */
bool mkb_engine_begin_logging(struct mkb_engine *engine, struct mkb_error *err);

/*
 * The server stops: all sessions disconnect, so open transactions are lost, and the counters of
 * threads, queries and tables start again. The caller closes the log's file and opens the next.
 */
bool mkb_engine_stop(struct mkb_engine *engine, struct mkb_error *err);

/* Before a shutdown: logs the rollbacks that cannot be silent, and the DROP of temporary tables. */
bool mkb_engine_log_shutdown(struct mkb_engine *engine, int64_t now, struct mkb_error *err);

/* A session lives until it, or every session, is disconnected. `name` is copied, for messages. */
struct mkb_session *mkb_engine_connect(struct mkb_engine *engine, struct mkb_slice name,
                                       struct mkb_error *err);
bool mkb_session_disconnect(struct mkb_session *session, struct mkb_error *err);

struct mkb_slice mkb_session_name(const struct mkb_session *session);

/*
 * Its session variables, among them the sql_mode and character sets to parse its statements with.
 */
const struct mkb_settings *mkb_session_settings(const struct mkb_session *session);

/* Values that a real server takes from its history. Counters go on from a pinned value. */
enum mkb_pin {
    MKB_PIN_THREAD_ID, /* the session's, from this statement on */
    MKB_PIN_TABLE_ID,  /* of the table that the statement changes */
    MKB_PIN_XID,       /* the statement's query id, and its transaction's xid */
    MKB_PIN_EXEC_TIME, /* seconds, in the Query events that the statement writes */
    MKB_PIN_COUNT
};

struct mkb_pins {
    bool has[MKB_PIN_COUNT];
    uint64_t value[MKB_PIN_COUNT];
};

/* What it points to must last until the statement has finished or failed. */
struct mkb_request {
    const struct mkb_statement *statement;
    int64_t start;
    struct mkb_pins pins;
    bool takes_time; /* other sessions may run before it is finished */
    bool may_wait;   /* if not, and it blocks, the engine can only be freed */
    /* Some locks depend on when InnoDB purges. If no other stops the statement, one of them has. */
    bool expects_wait;
    /* 1205 ends a wait at once. 1213 makes the statement lose a deadlock that it brings about. */
    int expected_error;
};

/*
 * Starts a statement on an idle session. Unless it fails it is then either blocked or ready to
 * finish. DML takes its locks and writes its rows now; other statements act when they finish.
 */
bool mkb_session_start(struct mkb_session *session, const struct mkb_request *request,
                       struct mkb_error *err);

/* Ends the statement that has started and is not blocked. DDL can still fail here, or block. */
bool mkb_session_finish(struct mkb_session *session, int64_t now, struct mkb_error *err);

bool mkb_session_is_blocked(const struct mkb_session *session);

/*
 * For a blocked session that is known to have gone on. If its wait was in doubt, as one for a
 * deleted row is, the lock counts as released and the result is true.
 */
bool mkb_session_end_doubtful_wait(struct mkb_session *session);

/* Whether it is blocked only until such a session has gone on, which it now can. */
bool mkb_session_is_held_in_passing(const struct mkb_session *session);

/* For a blocked session: "the row lock that session 'a' holds in test.t1". */
void mkb_session_describe_wait(const struct mkb_session *session, struct mkb_buf *out);

/*
 * Of the blocked sessions whose lock has been released, the one that has waited longest; or NULL.
 */
struct mkb_session *mkb_engine_unblocked(struct mkb_engine *engine);

/*
 * Goes on from where the statement stood, in a session that mkb_engine_unblocked gave. Ends as a
 * start does.
 */
bool mkb_session_resume(struct mkb_session *session, struct mkb_error *err);

#endif
