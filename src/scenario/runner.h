/*
 * Runs a scenario on an engine and a log of its own, and keeps its clock:
 *
 *     runner = mkb_runner_new(scenario, &options, err);     runs `setup`, and opens the first file
 *     while (!mkb_runner_done(runner))
 *         mkb_runner_step(runner, err);                     the engine and the log are at rest
 *     mkb_runner_end(runner, err);                          lets statements end; closes the log
 *
 * Times are microseconds since 1970. After a failure the runner can only be freed.
 */
#ifndef MKB_SCENARIO_RUNNER_H
#define MKB_SCENARIO_RUNNER_H

#include "log/log.h"
#include "scenario/scenario.h"

/* Something that happened in `steps`. What it points to lasts only for the call. */
struct mkb_happening {
    enum mkb_happening_kind {
        MKB_STEP_STARTS,
        MKB_STATEMENT_STARTS,
        MKB_STATEMENT_BLOCKS,
        MKB_STATEMENT_RESUMES,
        MKB_STATEMENT_ENDS,
    } kind;
    int64_t time;
    const struct mkb_step *step;
    struct mkb_session *session;           /* NULL for a step that has none */
    const struct mkb_statement *statement; /* NULL for a step, and for SQL that did not parse */
    int sql_code;                          /* the error that a statement ends with, or 0 */
};

struct mkb_run_options {
    /* The runner fills in what the scenario says. This observer hears of caches and commits. */
    struct mkb_log_options log;
    uint64_t commits_per_step; /* of a workload, in one mkb_runner_step; 0 for all */
    void *context;
    void (*observe)(void *context, const struct mkb_happening *happening); /* may be NULL */
    /* How far `steps` have got, in millionths. Called often. May be NULL. */
    void (*progress)(void *context, uint32_t share);
};

struct mkb_runner;

/* The scenario must outlive the runner. */
struct mkb_runner *mkb_runner_new(const struct mkb_scenario *scenario,
                                  const struct mkb_run_options *options, struct mkb_error *err);
void mkb_runner_free(struct mkb_runner *runner);

bool mkb_runner_done(const struct mkb_runner *runner);

/* Until it is done. A `mark` step has the kind mkb_mark_step, and its name in `value->text`. */
const struct mkb_step *mkb_runner_next_step(const struct mkb_runner *runner);

/*
 * Runs the next step, or the next part of a script or a workload, and whatever ends before it
 * starts.
 */
bool mkb_runner_step(struct mkb_runner *runner, struct mkb_error *err);

/* Runs the steps that are left and lets their statements end, but keeps the last file open. */
bool mkb_runner_settle(struct mkb_runner *runner, struct mkb_error *err);

/* Settles, then ends the log as the scenario says. */
bool mkb_runner_end(struct mkb_runner *runner, struct mkb_error *err);

/* The scenario's clock. */
int64_t mkb_runner_now(const struct mkb_runner *runner);

struct mkb_engine *mkb_runner_engine(const struct mkb_runner *runner);
struct mkb_log *mkb_runner_log(const struct mkb_runner *runner);

#endif
