/* What the running statement tells the log: Query events with their status, and table maps. */
#ifndef MKB_ENGINE_STATEMENT_LOGGING_H
#define MKB_ENGINE_STATEMENT_LOGGING_H

#include "engine/session.h"

/*
 * The status variables that depend on the statement. Those that the dialect lacks are left out.
 * The time zone and the microseconds follow `used_zone` and `used_microseconds` in session->values.
 */
struct mkb_query_extras {
    bool is_update;                    /* 9 */
    bool has_invoker;                  /* 11: root@localhost */
    const struct mkb_slice *databases; /* 12, in the order given */
    size_t database_count;
    bool too_many_databases;      /* 12, as 254 */
    bool has_explicit_defaults;   /* 16 */
    bool has_xid;                 /* 17, or MariaDB's 129: the statement's query id */
    bool has_require_primary_key; /* 19 */
    bool has_table_encryption;    /* 20 */
};

/*
 * The running statement as a Query event shows it, with its own text, the session's database and no
 * flags; change those as needed. The status holds until the next call. `extras` may be NULL.
 */
bool mkb_session_query(struct mkb_session *session, const struct mkb_query_extras *extras,
                       struct mkb_log_query *query, struct mkb_error *err);

/* Whether a replica's workers must wait for it, and for what it commits, before they go on. */
bool mkb_statement_blocks_workers(const struct mkb_statement *statement);

/* The running statement as the one that ends a group. `commit` points to `query`. */
bool mkb_session_commit_record(struct mkb_session *session, struct mkb_log_query *query,
                               struct mkb_log_commit *commit, struct mkb_error *err);

/* Opens the table in the log unless it is open. */
struct mkb_log_table *mkb_table_opened(struct mkb_engine *engine, struct mkb_table *table,
                                       struct mkb_error *err);

/* Logs BEGIN if it is due, and the table maps. Only for a session that logs, once a statement. */
bool mkb_statement_map_all(struct mkb_session *session, const struct mkb_target *targets,
                           size_t count, struct mkb_error *err);
bool mkb_statement_map(struct mkb_session *session, struct mkb_table *table,
                       enum mkb_log_operation operation, struct mkb_error *err);

/* Statement format: logs the running statement, which ended with this error number or 0. */
bool mkb_statement_log_text(struct mkb_session *session, int error_code, struct mkb_error *err);

/* The same for the CREATE or DROP of a temporary table inside a transaction. */
bool mkb_statement_log_cached(struct mkb_session *session, const struct mkb_log_query *query,
                              bool transactional, struct mkb_error *err);

/* Tells the log that the running statement is over. */
bool mkb_statement_end_in_log(struct mkb_session *session, bool succeeded, struct mkb_error *err);

/* The same for its transaction. `keeps_gtid` is as in mkb_log_commit. */
bool mkb_transaction_end_in_log(struct mkb_session *session, bool commits, bool keeps_gtid,
                                struct mkb_error *err);

#endif
