/*
 * What a session writes to the log. The engine decides what is logged, and with which status
 * variables; the log caches it and lands it at the commit. With sql_log_bin off, call nothing.
 *
 *     mkb_log_begin_rows      just before a statement's first row: BEGIN, Rows_query, table maps
 *     mkb_log_row ...
 *     mkb_log_end_statement   when it ends, well or badly; harmless if it logged nothing
 *     mkb_log_commit          at every commit; harmless if nothing is cached
 */
#ifndef MKB_LOG_SESSION_H
#define MKB_LOG_SESSION_H

#include "log/mark.h"
#include "log/recipe.h"
#include "log/tap.h"

struct mkb_log;
struct mkb_log_session;
struct mkb_log_table;
struct mkb_settings;
struct mkb_user_var;

/* `settings` are the session's own, and are read at each use. `owner` is for the observer. */
struct mkb_log_session *mkb_log_connect(struct mkb_log *log, const struct mkb_settings *settings,
                                        void *owner, struct mkb_error *err);
/* Rolls back. Freeing the log frees the sessions that are left. */
void mkb_log_disconnect(struct mkb_log_session *session);

/* Tables */

/* A foreign key's columns, which under WRITESET clash with others that name the same parent key. */
struct mkb_log_reference {
    struct mkb_key columns;
    struct mkb_slice parent_database, parent_table, parent_key;
};

struct mkb_log_table_definition {
    const struct mkb_schema *schema;            /* must last until the log is freed or abandoned */
    bool is_parent;                             /* of a foreign key */
    const struct mkb_log_reference *references; /* must last as long as the table is used */
    size_t reference_count;
};

/*
 * An open table, which lives as long as the log. It takes the next table id when it is first
 * mapped, and again after a restart. Make a new one whenever a server would reopen the table.
 */
struct mkb_log_table *mkb_log_open_table(struct mkb_log *log,
                                         const struct mkb_log_table_definition *definition,
                                         struct mkb_error *err);
/* Gives it this id; later tables count on from there. */
void mkb_log_pin_table_id(struct mkb_log *log, struct mkb_log_table *table, uint64_t id);

/* Statements */

/* A statement, as the Query events that it causes show it. Nothing is kept after a call. */
struct mkb_log_query {
    int64_t time; /* its start */
    uint32_t thread_id, exec_time;
    uint16_t flags; /* of the header; BEGIN, COMMIT and the like get 8 added */
    uint16_t error_code;
    struct mkb_slice database;
    struct mkb_slice status; /* the status variables, encoded */
    struct mkb_slice text;
};

struct mkb_log_map {
    struct mkb_log_table *table;
    uint16_t flags; /* 1; 3 where the server adds "referred by a foreign key" */
};

/*
 * `query` gives BEGIN, if that is due, and the text of Rows_query or Annotate_rows, if it has any.
 */
bool mkb_log_begin_rows(struct mkb_log_session *session, const struct mkb_log_query *query,
                        const struct mkb_log_map *maps, size_t map_count, struct mkb_error *err);

/*
 * Instead of mkb_log_begin_rows, if its arguments would be the last call's but for the time, and
 * the session has logged nothing else since. False, with nothing done, if the call is needed after
 * all.
 */
bool mkb_log_begin_rows_again(struct mkb_log_session *session, int64_t time);

/* Whether mkb_log_begin_rows would write BEGIN for such a table, and so read `query->status`. */
bool mkb_log_needs_begin(const struct mkb_log_session *session, bool transactional);

/* What only some changes need. A zeroed struct says nothing. */
struct mkb_log_row_detail {
    /* For MINIMAL and NOBLOB: a bit for each column that the statement wrote. NULL for all. */
    const uint8_t *assigned;
    bool
        reads_all_columns; /* as REPLACE and upserts do; it shows in a NOBLOB bitmap's spare bits */
    bool only_assigned;    /* the after-image is MINIMAL, whatever binlog_row_image says */
    bool partitioned;
    uint16_t partition, source_partition;
    /*
     * For PARTIAL_JSON, by column: the encoded list of differences, which may be empty, or a slice
     * with no data if the value was replaced. NULL if all that are assigned were replaced.
     */
    const struct mkb_slice *json_differences;
};

/* Images are full; the log leaves out what binlog_row_image says. */
struct mkb_log_change {
    struct mkb_log_table *table;
    enum mkb_log_operation operation;
    struct mkb_log_image before, after;
    const struct mkb_log_row_detail *detail; /* may be NULL */
};

/* The log takes WRITESET keys from images that are bytes. For recipes, see mkb_log_add_keys. */
bool mkb_log_row(struct mkb_log_session *session, const struct mkb_log_change *change,
                 struct mkb_error *err);

/* The same for `count` rows: the images are recipes with no size, and their keys count up. */
bool mkb_log_row_range(struct mkb_log_session *session, const struct mkb_log_change *change,
                       uint64_t count, struct mkb_error *err);

/*
 * Inserted or deleted rows of these sizes: bytes back to back, or a recipe whose keys count up. The
 * log takes WRITESET keys from either. The session's cache keeps more bytes in memory from now on,
 * since a temporary file would halve the speed.
 */
bool mkb_log_row_run(struct mkb_log_session *session, const struct mkb_log_change *change,
                     const uint32_t *sizes, size_t count, struct mkb_error *err);

/* Whether keys still matter: WRITESET and ROW are on, and there are not too many already. */
bool mkb_log_wants_keys(const struct mkb_log_session *session);

/*
 * Adds the WRITESET keys `value` to `value + count - 1` of the table's unique key number `key`;
 * its references are numbered after schema->key_count. The value of a key that is one integer
 * column is that integer. For a table with any other, use mkb_log_add_row_keys. An update adds the
 * keys of both its images, even if they are the same: the server counts them twice.
 */
bool mkb_log_add_keys(struct mkb_log_session *session, const struct mkb_log_table *table,
                      uint32_t key, uint64_t value, uint64_t count, struct mkb_error *err);
/* Adds all keys of a full image, in which only the columns of keys need their true values. */
bool mkb_log_add_row_keys(struct mkb_log_session *session, const struct mkb_log_table *table,
                          struct mkb_slice image, struct mkb_error *err);

/* Statement format: DML as text, after an Intvar or User_var event for each value that it has. */
struct mkb_log_statement {
    const struct mkb_log_query *begin; /* for BEGIN, if that is due */
    const struct mkb_log_query *query;
    bool transactional; /* it goes to the transaction's cache, not to the statement's */
    bool has_last_insert_id, has_insert_id;
    uint64_t last_insert_id, insert_id;
    const struct mkb_user_var *variables;
    size_t variable_count;
};
bool mkb_log_statement(struct mkb_log_session *session, const struct mkb_log_statement *statement,
                       struct mkb_error *err);

/* When and how a group of events ends. */
struct mkb_log_commit {
    const struct mkb_log_query *query; /* the statement that ends it; `text` is not used */
    int64_t now;                       /* the commit timestamp */
    uint64_t xid;                      /* 0: it ends in a COMMIT query, not in Xid */
    bool waited;                       /* for a row lock, at any time; MariaDB flags that */
    bool not_transactional;            /* MariaDB: a replica could not roll it back */
    bool has_ddl;                      /* MariaDB: it created or dropped a temporary table */
    bool changed_plain;                /* a table without transactions, so nothing is compressed */
    bool irreversible;                 /* a failure or a rollback leaves its events in the cache */
    /* What the statement is, even where it only commits what came before it. */
    bool creates_with_rows, blocks_workers;
    bool autocommits; /* for mkb_log_end_statement: the commit comes next */
    bool keeps_gtid;  /* if nothing is logged; as autocommit does, unlike COMMIT and ROLLBACK */
    bool engine_idle; /* InnoDB wrote nothing for the statement */
};

/* If so, mkb_log_end_statement reads no `query`, and a commit with an xid only its time. */
bool mkb_log_has_only_transaction(const struct mkb_log_session *session);

/*
 * A failed statement's events leave the transaction's cache. Changes of tables without transactions
 * land now, in a group of their own, either way. `commit->xid` is not used.
 */
bool mkb_log_end_statement(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                           bool succeeded, struct mkb_error *err);

/* Transactions */

/* Whether the transaction has logged anything, and no rotation has made it forget that. */
bool mkb_log_takes_part(const struct mkb_log_session *session);

/* Whether the transaction's cache has events. */
bool mkb_log_has_cached(const struct mkb_log_session *session);

/* Lands the cache. If that is empty and GTID_NEXT holds a GTID, logs an empty transaction. */
bool mkb_log_commit(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                    struct mkb_error *err);
/* Empties the cache unless it is irreversible, and spends a GTID that the session holds or is
 * skipping. */
bool mkb_log_rollback(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                      struct mkb_error *err);

/*
 * The engine keeps a mark with each savepoint's name. `query->text` is "SAVEPOINT `name`", or
 * "ROLLBACK TO `name`"; the log knows when they show.
 */
bool mkb_log_savepoint(struct mkb_log_session *session, const struct mkb_log_query *query,
                       struct mkb_log_mark *mark, struct mkb_error *err);
bool mkb_log_rollback_to(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                         const struct mkb_log_mark *mark, struct mkb_error *err);

/* A statement that is a group of its own: DDL, accounts, FLUSH. Commit first. */
struct mkb_log_ddl {
    const struct mkb_log_query *query;
    int64_t now;
    bool not_ddl;        /* MariaDB's GTID lacks the DDL flag: FLUSH PRIVILEGES, DROP FUNCTION */
    bool never_deflated; /* CREATE, ALTER and DROP DATABASE */
    bool blocks_workers; /* no later group may start before it ends */
    bool waited;
};
bool mkb_log_ddl(struct mkb_log_session *session, const struct mkb_log_ddl *ddl,
                 struct mkb_error *err);

/* The DDL of a CREATE TABLE ... SELECT that shares a transaction with its rows. */
bool mkb_log_create_select(struct mkb_log_session *session, const struct mkb_log_query *begin,
                           const struct mkb_log_query *create, struct mkb_error *err);

/* An Incident event (1: events were lost), after which the server rotates. */
bool mkb_log_incident(struct mkb_log_session *session, uint16_t kind, struct mkb_slice message,
                      int64_t time, struct mkb_error *err);

/* XA */

struct mkb_log_xa {
    int64_t format;
    uint8_t gtrid_size, bqual_size;
    uint8_t data[128]; /* gtrid, then bqual */
};

/* The transaction will open with XA START. It ends with mkb_log_xa_prepare or mkb_log_rollback. */
void mkb_log_xa_start(struct mkb_log_session *session, const struct mkb_log_xa *xa);
/* XA PREPARE or XA COMMIT ... ONE PHASE. `*logged` says whether anything was. */
bool mkb_log_xa_prepare(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                        bool one_phase, bool *logged, struct mkb_error *err);
/* XA COMMIT or XA ROLLBACK, by any session, of a transaction whose prepare was logged. */
bool mkb_log_xa_finish(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                       const struct mkb_log_xa *xa, bool commits, struct mkb_error *err);

/* GTIDs */

/*
 * SET GTID_NEXT = 'AUTOMATIC', 'AUTOMATIC:tag', 'ANONYMOUS' or 'uuid[:tag]:number', with the
 * server's errors. The engine checks that no transaction is open.
 */
bool mkb_log_set_gtid_next(struct mkb_log_session *session, struct mkb_slice text,
                           struct mkb_error *err);
void mkb_log_print_gtid_next(const struct mkb_log_session *session, struct mkb_buf *out);

enum mkb_log_gtid_state {
    MKB_LOG_GTID_AUTOMATIC,
    MKB_LOG_GTID_HELD,    /* the next group takes it; also ANONYMOUS */
    MKB_LOG_GTID_SKIPPED, /* already executed: the engine runs nothing up to the commit */
    MKB_LOG_GTID_SPENT,   /* by a commit or rollback: statements fail (1837) until the next SET */
};
enum mkb_log_gtid_state mkb_log_gtid_state(const struct mkb_log_session *session);

/* MariaDB's SET gtid_seq_no, for the next group. The domain and server id are settings. */
bool mkb_log_set_gtid_seq_no(struct mkb_log_session *session, uint64_t number,
                             struct mkb_error *err);

/* The session's events carry this server id, as if it applied another source's; 0 for its own. */
void mkb_log_set_server_id(struct mkb_log_session *session, uint32_t server_id);

#endif
