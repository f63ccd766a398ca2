/* The inside of the engine: its sessions, and the statement that each is running. */
#ifndef MKB_ENGINE_SESSION_H
#define MKB_ENGINE_SESSION_H

#include "binlog/statement_events.h"
#include "engine/ddl.h"
#include "engine/engine.h"
#include "engine/expr.h"
#include "log/log.h"
#include "store/store.h"
#include "types/time_zone.h"

struct mkb_held_work;
struct mkb_transaction;

/* A table that a transaction has used, or that LOCK TABLES holds. */
struct mkb_table_hold {
    struct mkb_table *table;
    struct mkb_slice alias; /* LOCK TABLES */
    uint64_t statement;     /* the query id of the last that has used it */
    bool writes;
    bool opened;                  /* by a statement, and not only inside InnoDB for a foreign key */
    bool locks_spans, locks_gaps; /* locks_index.h */
    bool unsure;                  /* a server may have taken other locks than those */
};
typedef MKB_LIST(struct mkb_table_hold) mkb_table_holds;

struct mkb_engine {
    const struct mkb_dialect *dialect;
    struct mkb_settings settings;   /* the global values */
    struct mkb_settings configured; /* those that a restart brings back */
    struct mkb_catalog catalog;
    struct mkb_log *log;
    mkb_cancel_flag cancel;
    struct mkb_slice database; /* of new sessions */
    bool logging;              /* the set-up phase is over */

    int64_t clock;     /* the last time that the caller named */
    uint64_t activity; /* counts statements that log, and commits that write */
    uint64_t next_query_id;
    uint32_t next_thread_id, sessions_made;
    MKB_LIST(struct mkb_session *) sessions;
    MKB_LIST(struct mkb_session *) blocked;      /* longest first */
    MKB_LIST(struct mkb_transaction *) detached; /* prepared XA transactions with no session */
    struct mkb_map xa_transactions;              /* by id; NULL once ended */
    /* Few transactions and sessions hold more than exclusive row locks; these do. */
    MKB_LIST(struct mkb_transaction *) span_lockers;
    MKB_LIST(struct mkb_session *) table_lockers;
};

/* A table that a statement uses, and a bit for each enum mkb_log_operation that it may do there. */
struct mkb_target {
    struct mkb_table *table;
    unsigned operations;
    const struct mkb_foreign_key *through; /* the key for whose sake it is opened, if any */
    bool by_trigger;
};

/* What only statement format needs to know of a statement. */
struct mkb_statement_text_log {
    bool transactional;
    bool has_insert_id, has_last_insert_id;
    uint64_t insert_id, last_insert_id;
    MKB_LIST(struct mkb_slice) databases;
    MKB_LIST(struct mkb_user_var) variables;
};

/* The statement that a session is running. */
struct mkb_running {
    const struct mkb_statement *statement; /* NULL for a generated one */
    struct mkb_slice text;
    const struct mkb_pins *pins; /* NULL if there are none */
    int64_t time;                /* its start, or what SET TIMESTAMP says */
    int64_t start, now;          /* by the scenario's clock; `now` moves on to its end */
    uint64_t query_id;
    size_t undo_mark;
    bool creates_table; /* it is a CREATE TABLE ... SELECT */
    bool repeats;       /* it was opened by mkb_statement_open_again */

    bool may_wait, expects_wait;
    bool heeds_doubts;   /* it also waits for locks that a server may not have met */
    bool went_on_unseen; /* its wait has ended at an unknown point among other sessions' changes */
    bool lingers;        /* other sessions may run before it ends */
    bool finishing;      /* its end has been asked for */
    size_t waits;
    int expected_error;
    bool met_lock;           /* tells a generated statement why it failed */
    bool skipped;            /* its GTID has been executed already */
    bool by_text;            /* it is logged in statement format */
    bool locked;             /* it has come as far as locking its tables */
    bool fails_at_lock;      /* mkb_choose_format has objected */
    bool late_to_rows;       /* MIXED has turned it to rows, after it was prepared as text */
    bool has_unsafe_trigger; /* one that mkb_is_unsafe_text holds for */
    bool logged;             /* it has written to a cache of the log */
    bool engine_wrote;       /* InnoDB was asked to write, if only what was there */
    bool mapped;             /* its table maps are in the log */
    bool is_impossible;    /* its condition is false whatever the rows are, so no text is logged */
    bool shows_update;     /* BEGIN gets the status variable of an UPDATE */
    bool borrows_settings; /* a trigger or a cascade runs under others than the session's */
    bool uses_temporary;
    bool defines_temporary; /* it has created or dropped a temporary table */
    bool uses_parent;       /* one of its tables is the parent of a foreign key */
    bool changed_plain;     /* it did change one that cannot roll back */
    bool past_failing;      /* the server knows that, as it does at once only of inserted rows */
    uint64_t first_generated_id, logged_rows;
};

enum mkb_wait_kind {
    MKB_WAIT_NONE,
    MKB_WAIT_ROW,
    MKB_WAIT_METADATA, /* for a transaction that has used the table */
    MKB_WAIT_TABLE,    /* for a session's LOCK TABLES, or behind its waiting DDL */
};

struct mkb_wait {
    enum mkb_wait_kind kind;
    const struct mkb_table *table;
    struct mkb_transaction *holder; /* NULL once it has let go */
    uint64_t activity;              /* the engine's, when it began */
    uint64_t entry;                 /* a hash of the place of the index entry */
    bool exclusive;
    bool in_doubt; /* a server may have ended it by a purge, or not have had it at all */
};

enum mkb_status_variant {
    MKB_STATUS_OF_UPDATE = 1,
    MKB_STATUS_WITH_ZONE = 2,
    MKB_STATUS_OF_PARENT = 4,
    MKB_STATUS_VARIANTS = 8
};

struct mkb_session {
    struct mkb_engine *engine;
    const struct mkb_dialect *dialect;
    struct mkb_slice name;
    struct mkb_log_session *log;
    size_t position; /* in the engine's list */

    /* What USE and SET change. */
    struct mkb_settings settings;
    struct mkb_time_zone zone; /* settings.time_zone, parsed */
    struct mkb_slice database; /* lives in the catalog; empty for none */
    struct mkb_user_variables variables;
    struct mkb_temporary_tables temporary;
    uint32_t thread_id;       /* pseudo_thread_id */
    uint32_t serial;          /* unlike that, it does not start again after the setup */
    bool overlooks_orderings; /* see the trait OPENING_HIDES_ORDERINGS */
    bool has_timestamp;
    int64_t timestamp;  /* in microseconds */
    uint64_t insert_id; /* forced on the next generated value; 0 for none */
    uint64_t last_insert_id;
    bool has_next_isolation; /* SET TRANSACTION, for the next one only */
    enum mkb_isolation next_isolation;
    bool read_only, next_read_only;
    bool turned_to_rows; /* in MIXED, for its latest statement on tables */

    struct mkb_transaction *transaction; /* always there, though it may not have begun */
    mkb_table_holds locked_tables;
    struct mkb_arena lock_names;
    struct mkb_wait wait;
    bool queued; /* it is among the engine's `blocked` */
    struct mkb_held_work *held;

    struct mkb_running running;
    struct mkb_pins pins;
    MKB_LIST(struct mkb_target) targets; /* in the order of their table maps */
    struct mkb_statement_text_log text_log;
    struct mkb_undo plain_undo; /* for tables without transactions */
    /* For the running statement: its time, sql_mode and error, with `arena` as the arena. */
    struct mkb_value_context values;
    struct mkb_arena arena; /* emptied when the next statement starts */

    /* Encoded status variables. The usual ones are kept until a SET, by mkb_status_variant. */
    struct mkb_buf usual_status[MKB_STATUS_VARIANTS], status;
};

static inline bool mkb_engine_goes_on(const struct mkb_engine *engine, struct mkb_error *err)
{
    return !engine->cancel || !*engine->cancel || mkb_fail(err, MKB_INTERRUPTED, "interrupted");
}

static inline bool mkb_session_logs(const struct mkb_session *session)
{
    return session->engine->logging && session->settings.sql_log_bin;
}

/* Whether the running statement takes a value that must be adjusted as an error. */
static inline bool mkb_session_is_strict(const struct mkb_session *session, bool ignore)
{
    uint64_t mode = session->values.sql_mode;

    return !ignore && ((mode & MKB_MODE_STRICT_ALL_TABLES) ||
                       ((mode & MKB_MODE_STRICT_TRANS_TABLES) && !session->running.past_failing));
}

/* Ready to bind and evaluate expressions in the running statement, with no sources yet. */
struct mkb_scope mkb_session_scope(struct mkb_session *session);
struct mkb_eval mkb_session_eval(struct mkb_session *session);

/* The table, with the server's errors and the name's place. */
struct mkb_table *mkb_session_table(struct mkb_session *session, const struct mkb_object_name *name,
                                    struct mkb_error *err);

#endif
