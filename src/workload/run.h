/* A workload while it runs. */
#ifndef MKB_WORKLOAD_RUN_H
#define MKB_WORKLOAD_RUN_H

#include "base/random.h"
#include "workload/plan.h"

/* A row of a table: a record, or else a generated one. */
struct mkb_picked {
    struct mkb_record *record;
    uint64_t serial;
    uint64_t rank;
};

/* Generated rows that a statement changed, and how to take that back. */
struct mkb_generated_change {
    struct mkb_table_plan *table;
    enum mkb_log_operation operation;
    uint64_t serial, count;
    const uint8_t *before; /* the state; may be NULL */
};

/* Rows that a statement inserted: serials or, in a stored table, the actor's `records`. */
struct mkb_inserted_rows {
    const struct mkb_table_plan *table;
    uint64_t first, count;
};

/* A session, and the transaction that it is in the middle of. */
struct mkb_actor {
    struct mkb_session *session;
    const struct mkb_shape_plan *shape; /* NULL between transactions */
    size_t statements_done;
    uint32_t stamp;   /* the actor's number, and above it a number for the transaction; or 0 */
    bool autocommits; /* its one statement needs no BEGIN and COMMIT */
    bool rolls_back, has_changes;
    uint64_t rests_until; /* so many have committed, after it lost a deadlock */
    unsigned states;      /* which of the run's it uses */
    MKB_LIST(struct mkb_generated_change) undo;
    /* Only in tables that are parents: the transaction's children refer to them. */
    MKB_LIST(struct mkb_inserted_rows) inserted;
    MKB_LIST(struct mkb_record *) records;
};

/* Copies of states, for the log to render from. They go once no transaction or worker has them. */
struct mkb_state_copies {
    struct mkb_arena arena;
    size_t bytes, users;
};

/* A generated row as an open transaction has it, while it is shown as it was committed. */
struct mkb_hidden_row {
    struct mkb_table_plan *table;
    uint64_t serial;
    bool live;
    struct mkb_slice state;
};

struct mkb_workload_run {
    struct mkb_plan plan;
    struct mkb_error *err;
    struct mkb_random random;
    bool logs, finished;

    struct mkb_actor *actors;
    size_t actor_count;
    struct mkb_actor **queue; /* those that can go on, those that wait, those that have ended */
    size_t ready_count, active_count;
    size_t open_count, rolling_back; /* transactions, and those of them that will */

    uint64_t begun, promised, committed; /* `promised`: committed, or open and meant to be */
    uint64_t fruitless;                  /* transactions since a row was last committed */
    uint64_t ticks;                      /* of the clock, below a microsecond */
    uint64_t size_before;
    uint64_t rough_size, next_report; /* of the rows changed, by their tables' typical sizes */
    bool size_reached;
    char obstacle[sizeof((struct mkb_error){0}.message)]; /* why a row was last left out */

    const struct mkb_statement_plan *repeatable; /* the last statement, if it can open again */
    uint64_t repeatable_id;

    struct mkb_state_copies states[2];
    unsigned current_states;
    MKB_LIST(struct mkb_hidden_row) hidden;
    struct mkb_arena hidden_states;

    MKB_LIST(struct mkb_picked) picks;
    struct mkb_slice *fields; /* room for the widest table's */
    struct mkb_buf scratch, other_scratch;
};

/* One statement of one actor. */
struct mkb_turn {
    struct mkb_workload_run *run;
    struct mkb_actor *actor;
    struct mkb_session *session;
    struct mkb_statement_plan *statement;
    struct mkb_table_plan *table;
    struct mkb_error *err;
    uint64_t wanted, changed; /* rows */
    bool has_targets;         /* the session knows every table that the statement may reach */
    bool barred;              /* by another transaction, which may yet get out of the way */
};

/* Whether a stamp is that of an open transaction of another actor. */
static inline bool mkb_stamp_bars(const struct mkb_turn *turn, uint32_t stamp)
{
    size_t holder = stamp % MKB_WORKLOAD_MOST_SESSIONS;

    return stamp && stamp != turn->actor->stamp && holder < turn->run->actor_count &&
           turn->run->actors[holder].stamp == stamp;
}

/* pick.c */

/* Fills the run's `picks` with at most `count` rows that are free to change, in order. */
bool mkb_pick_rows(struct mkb_turn *turn, uint64_t count);

/*
 * A row for a new child to refer to, or none for NULL. Later attempts try other rows; for those,
 * `*combination` counts through the parents that share a unique key. Sets `barred` if it must wait.
 */
bool mkb_pick_parent(struct mkb_turn *turn, const struct mkb_parent_plan *parent, uint64_t attempt,
                     uint64_t *combination, struct mkb_picked *picked, bool *found);

/* A field of a picked row, which may be left in the run's `scratch`. */
bool mkb_picked_field(struct mkb_turn *turn, const struct mkb_table_plan *table,
                      const struct mkb_picked *picked, uint32_t column, struct mkb_slice *field);

/* Notes the rows that an actor has inserted, if a pick could meet them. */
bool mkb_note_inserted(struct mkb_turn *turn, uint64_t first, uint64_t count);

/* generated_rows.c: changes that no stored row takes part in. */

bool mkb_generated_insert(struct mkb_turn *turn);
bool mkb_generated_update(struct mkb_turn *turn, uint64_t serial);
bool mkb_generated_delete(struct mkb_turn *turn, uint64_t serial);

/* stored_rows.c: changes that the engine makes. */

bool mkb_stored_insert(struct mkb_turn *turn);
/* Updates or deletes rows, and adopts those that are generated. */
bool mkb_stored_change(struct mkb_turn *turn, const struct mkb_picked *picks, size_t count);

/* statement.c */

/* Runs a statement at the present time. It has changed nothing if it ends `barred`. */
bool mkb_turn_take(struct mkb_turn *turn);
/* Logs what comes before the statement's first row. */
bool mkb_turn_map(struct mkb_turn *turn);

/* Keeps the error's message, in case the workload gets nowhere, and clears the error. */
void mkb_turn_note_obstacle(struct mkb_turn *turn);
/* After a failure in the engine: if a lock was its cause, the turn is `barred` instead. */
bool mkb_turn_met_lock(struct mkb_turn *turn);

/* rollback.c */

bool mkb_actor_undo(struct mkb_actor *actor, struct mkb_error *err);
/* Between these two, the generated rows are as they were last committed. */
bool mkb_hide_open_changes(struct mkb_workload_run *run);
bool mkb_show_open_changes(struct mkb_workload_run *run);

#endif
