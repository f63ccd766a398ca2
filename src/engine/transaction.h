/* Transactions, and the frame of a statement within one. */
#ifndef MKB_ENGINE_TRANSACTION_H
#define MKB_ENGINE_TRANSACTION_H

#include "engine/session.h"
#include "store/spans.h"

struct mkb_savepoint {
    size_t name; /* an index into the entries of `savepoint_names`; SIZE_MAX once replaced */
    size_t undo_mark;
    size_t tables; /* how many the transaction had used */
    bool engine_joined;
    struct mkb_log_mark log_mark;
};

enum mkb_xa_state {
    MKB_XA_NONE,
    MKB_XA_ACTIVE,
    MKB_XA_IDLE,
    MKB_XA_PREPARED,
};

struct mkb_transaction {
    struct mkb_undo undo;        /* its holder is this transaction */
    struct mkb_session *session; /* NULL once a prepared one has been detached */
    bool begun;                  /* by BEGIN or XA START */
    bool active;                 /* begun, or it has used a table with transactions */
    bool read_only, waited;
    bool engine_joined;                          /* it has used an InnoDB table */
    bool log_joined_first;                       /* it logged something before that */
    bool engine_wrote;                           /* without that it ends in COMMIT, not in Xid */
    bool changed_plain, changed_temporary_plain; /* tables that cannot roll back */
    bool named_temporary;                        /* in CREATE or DROP TEMPORARY */
    bool defined_temporary;                      /* and that was logged, or had a SELECT */
    bool irreversible; /* its cache has the text of a statement that cannot roll back */
    enum mkb_isolation isolation;
    uint64_t xid;
    uint64_t snapshot; /* 1 + the catalog's version at its first read without locks; else 0 */

    mkb_table_holds tables;
    struct mkb_spans shared, exclusive; /* locks_index.h */
    bool has_spans;                     /* it is among the engine's `span_lockers` */
    bool deleted_entries;               /* of a unique secondary key */
    size_t waiters;

    MKB_LIST(struct mkb_savepoint) savepoints;
    struct mkb_map savepoint_names; /* in lower case, to 1 + an index into `savepoints` */

    enum mkb_xa_state xa_state;
    struct mkb_log_xa xa;
    bool xa_logged;
    size_t xa_entry; /* in the engine's `xa_transactions` */
    size_t position; /* in its `detached` */
};

struct mkb_transaction *mkb_transaction_new(struct mkb_session *session, struct mkb_error *err);
void mkb_transaction_free(struct mkb_transaction *transaction);

/* Every transaction, begun or not: the sessions', then the detached ones. */
static inline size_t mkb_transaction_count(const struct mkb_engine *engine)
{
    return engine->sessions.count + engine->detached.count;
}

static inline struct mkb_transaction *mkb_transaction_at(const struct mkb_engine *engine, size_t i)
{
    return i < engine->sessions.count ? engine->sessions.items[i]->transaction
                                      : engine->detached.items[i - engine->sessions.count];
}

/* Whether the session's statements wait for a COMMIT. */
static inline bool mkb_session_holds_changes(const struct mkb_session *session)
{
    return session->transaction->begun || !session->settings.autocommit;
}

/* The server's "inside a transaction", in which some variables cannot be set. */
static inline bool mkb_session_in_transaction(const struct mkb_session *session)
{
    return session->transaction->active && session->transaction->xa_state != MKB_XA_PREPARED;
}

/* These act at `running.now`. BEGIN makes an implicit commit first. */
bool mkb_transaction_begin(struct mkb_session *session, struct mkb_error *err);
bool mkb_transaction_commit(struct mkb_session *session, struct mkb_error *err);
bool mkb_transaction_rollback(struct mkb_session *session, struct mkb_error *err);

/* Unlike COMMIT, this does not spend a GTID on a transaction that is empty. */
bool mkb_transaction_commit_changes(struct mkb_session *session, struct mkb_error *err);

/* Commits if a transaction is open. In an XA transaction it is error 1399. */
bool mkb_implicit_commit(struct mkb_session *session, struct mkb_error *err);

/* Ends a transaction in the store, with no word to the log, and wakes those who wait for it. */
void mkb_transaction_end(struct mkb_engine *engine, struct mkb_transaction *transaction,
                         bool commits);

/* Marks the transaction as begun, with the characteristics that SET TRANSACTION left for it. */
void mkb_transaction_activate(struct mkb_session *session);

/* BEGIN, COMMIT and ROLLBACK; the statements on savepoints; XA. */
bool mkb_transaction_run(struct mkb_session *session, const struct mkb_statement *statement,
                         struct mkb_error *err);
bool mkb_savepoint_run(struct mkb_session *session, const struct mkb_statement *statement,
                       struct mkb_error *err);
bool mkb_xa_run(struct mkb_session *session, const struct mkb_xa_statement *xa,
                struct mkb_error *err);

/* Gives the session a fresh transaction; its prepared one goes to the engine. */
bool mkb_xa_detach(struct mkb_session *session, struct mkb_error *err);

/* Error 1399, for a statement that the state of the XA transaction forbids. */
bool mkb_xa_fail_state(const struct mkb_transaction *transaction, struct mkb_error *err);

/*
 * A statement that is not SQL, such as a generated one, takes the same path in these steps:
 *
 *     mkb_statement_open(session, time, err)
 *     mkb_statement_use(session, table, true, err)            for each table
 *     mkb_statement_map(session, table, operation, err)       before the first row, if it logs
 *     mkb_store_... on mkb_statement_undo(), and mkb_log_row(session->log, ...)
 *     mkb_statement_close(session, time, true, err)           which commits under autocommit
 *
 * BEGIN and COMMIT are mkb_statement_open, then mkb_transaction_begin or mkb_transaction_commit.
 */
void mkb_statement_open(struct mkb_session *session, int64_t start, struct mkb_error *err);
void mkb_statement_pin(struct mkb_session *session, const struct mkb_pins *pins);
bool mkb_statement_use(struct mkb_session *session, struct mkb_table *table, bool writes,
                       struct mkb_error *err);
/* After a failure `err` is only replaced by a worse one, and the result is false. */
bool mkb_statement_close(struct mkb_session *session, int64_t now, bool succeeded,
                         struct mkb_error *err);

/*
 * Stands for open, use and map, at a fraction of their cost, where a statement differs from the one
 * with the id `earlier` only in its time and its rows. It must log a row, and store and lock none.
 * False, with nothing done, unless that was the engine's last statement, and by itself a
 * transaction on InnoDB tables.
 */
bool mkb_statement_open_again(struct mkb_session *session, uint64_t earlier, int64_t start);

/* Takes back what the running statement has changed, where that can be done. */
bool mkb_statement_undo_changes(struct mkb_session *session, struct mkb_error *err);

/* The table's engine is asked to write, whatever comes of it. A temporary table does not count. */
static inline void mkb_statement_note_write(struct mkb_session *session,
                                            const struct mkb_table *table)
{
    session->running.engine_wrote |= table->schema->transactional && !table->temporary;
}

/* A row has changed in a table without transactions. */
static inline void mkb_statement_note_plain_change(struct mkb_session *session,
                                                   const struct mkb_table *table)
{
    session->running.changed_plain = session->transaction->changed_plain = true;
    session->transaction->changed_temporary_plain |= table->temporary;
}

static inline struct mkb_undo *mkb_statement_undo(struct mkb_session *session,
                                                  const struct mkb_table *table)
{
    return table->schema->transactional ? &session->transaction->undo : &session->plain_undo;
}

/* Rows have no versions here, so all that a snapshot does is to keep newer tables out of reach. */
void mkb_take_snapshot(struct mkb_session *session);
bool mkb_check_snapshot(const struct mkb_session *session, const struct mkb_table *table,
                        struct mkb_error *err);

#endif
