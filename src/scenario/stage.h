/* The inside of the runner, for the kinds of steps. */
#ifndef MKB_SCENARIO_STAGE_H
#define MKB_SCENARIO_STAGE_H

#include "base/map.h"
#include "scenario/generate.h"
#include "scenario/runner.h"
#include "scenario/script.h"

/* A session, and how far it is through a step's SQL. */
struct mkb_actor {
    struct mkb_session *session;
    const struct mkb_step *step; /* NULL when it is idle */
    struct mkb_slice text;
    size_t start, end; /* of the running statement in `text` */
    struct mkb_arena trees;
    struct mkb_request request;
    struct mkb_pins pins; /* those that are still to be used */
    int64_t ends_at;      /* when the step's `takes` is over */
    bool is_last;         /* no statement of the step follows the running one */
    bool has_waited;
    bool has_gtid; /* from a step's `gtid`, until its transaction has ended */
};

/*
 * A statement whose `takes` is not over. Of two that end together, the lower `order` began first.
 */
struct mkb_ending {
    int64_t time;
    uint64_t order;
    struct mkb_actor *actor;
};

struct mkb_runner {
    const struct mkb_scenario *scenario;
    struct mkb_run_options options;
    struct mkb_engine *engine;
    struct mkb_log *log;

    const mkb_steps *steps; /* `setup`, then `steps` */
    size_t next;
    uint64_t workloads_run;
    int64_t now;
    int64_t last_start; /* of the step before; a kind that takes time may move both on */

    struct mkb_map described;            /* the tables of `table` steps */
    struct mkb_map actors;               /* by name */
    MKB_LIST(struct mkb_ending) endings; /* a heap, with the earliest first */
    uint64_t endings_made;
    struct mkb_script *script;       /* while the step before `next` is reading one */
    struct mkb_slice script_text;    /* its next statement */
    struct mkb_generate *generation; /* while that step is a workload that has paused */
    struct mkb_workload_context workload;
};

static inline bool mkb_runner_in_setup(const struct mkb_runner *runner)
{
    return runner->steps == &runner->scenario->setup;
}

/* Forgets all sessions, once the engine has disconnected them. */
void mkb_runner_drop_actors(struct mkb_runner *runner);

/* The actor's statement is to be finished at its `ends_at`. */
bool mkb_runner_schedule(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err);

void mkb_runner_tell(const struct mkb_runner *runner, struct mkb_happening happening);

/* The running step is `done` of `total` through its work. `context` is the runner. */
void mkb_runner_progress(void *context, uint64_t done, uint64_t total);

/* Runs SQL until it has ended, is blocked, or is scheduled to end. */
bool mkb_actor_run(struct mkb_runner *runner, struct mkb_actor *actor, const struct mkb_step *step,
                   struct mkb_slice text, struct mkb_error *err);

/* These go on in the same way with a statement whose time is over, or whose lock is free. */
bool mkb_actor_finish(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err);
bool mkb_actor_resume(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err);

/* Fails with "BEFORE the row lock that session 'a' holds in test.t1 AFTER". */
bool mkb_actor_fail_blocked(const struct mkb_actor *actor, const char *before, const char *after,
                            struct mkb_error *err);

struct mkb_sql_options mkb_actor_sql_options(const struct mkb_runner *runner,
                                             const struct mkb_actor *actor);

/* Applies a step's `gtid` and pinned server id; and returns to automatic GTIDs when that is due. */
bool mkb_actor_take_origin(struct mkb_actor *actor, const struct mkb_step *step,
                           struct mkb_error *err);
bool mkb_actor_release_gtid(struct mkb_actor *actor, struct mkb_error *err);

#endif
