/* The steps that are no SQL: `restart`, `incident`, `mark` and `generate`. */
#include "binlog/file_events.h"
#include "engine/session.h"
#include "scenario/generate.h"
#include "scenario/moment.h"
#include "scenario/stage.h"

static bool compile_restart(struct mkb_scenario *scenario, struct mkb_step *step,
                            struct mkb_error *err)
{
    static const char *const names[] = {"shutdown", "crash", NULL};
    static const enum mkb_log_ending endings[] = {MKB_LOG_SHUTDOWN, MKB_LOG_CRASH};
    size_t index = 0;
    bool ok = mkb_yaml_choice(step->value, "'restart'", names, &index, err);

    (void)scenario;
    step->detail = &endings[index];
    return ok;
}

/* Statements that are still running are lost, and so is what SET GLOBAL has changed. */
static bool run_restart(struct mkb_runner *runner, struct mkb_actor *actor,
                        const struct mkb_step *step, struct mkb_error *err)
{
    enum mkb_log_ending ending = *(const enum mkb_log_ending *)step->detail;

    (void)actor;
    if ((ending == MKB_LOG_SHUTDOWN &&
         !mkb_engine_log_shutdown(runner->engine, runner->now, err)) ||
        !mkb_engine_stop(runner->engine, err))
        return false;
    mkb_runner_drop_actors(runner);
    return mkb_log_stop(runner->log, ending, runner->now, err) &&
           mkb_log_configure(runner->log, &runner->scenario->settings, runner->now, err) &&
           mkb_log_start(runner->log, runner->now, err);
}

const struct mkb_step_kind mkb_restart_step = {
    .options = MKB_STEP_TAKES_KEY(AT),
    .needs_log = true,
    .compile = compile_restart,
    .run = run_restart,
};

static bool compile_incident(struct mkb_scenario *scenario, struct mkb_step *step,
                             struct mkb_error *err)
{
    (void)scenario;
    return (step->value->kind == MKB_YAML_SCALAR && step->value->text.size <= UINT8_MAX) ||
           mkb_yaml_fail(step->value, err, "'incident' takes a message of at most 255 bytes");
}

static bool run_incident(struct mkb_runner *runner, struct mkb_actor *actor,
                         const struct mkb_step *step, struct mkb_error *err)
{
    return mkb_log_incident(actor->session->log, MKB_INCIDENT_LOST_EVENTS, step->value->text,
                            runner->now, err);
}

const struct mkb_step_kind mkb_incident_step = {
    .options = MKB_STEP_TAKES_KEY(SESSION) | MKB_STEP_TAKES_KEY(AT),
    .needs_log = true,
    .compile = compile_incident,
    .run = run_incident,
};

static bool compile_mark(struct mkb_scenario *scenario, struct mkb_step *step,
                         struct mkb_error *err)
{
    (void)scenario;
    return step->value->text.size || mkb_yaml_fail(step->value, err, "'mark' takes a name");
}

const struct mkb_step_kind mkb_mark_step = {
    .needs_log = true,
    .takes_no_time = true,
    .compile = compile_mark,
};

/* Whether a statement that has begun has no more to do than to commit. */
static bool only_commits(const struct mkb_statement *statement)
{
    return statement &&
           (statement->kind == MKB_STATEMENT_INSERT || statement->kind == MKB_STATEMENT_UPDATE ||
            statement->kind == MKB_STATEMENT_DELETE || statement->kind == MKB_STATEMENT_SELECT ||
            statement->kind == MKB_STATEMENT_COMMIT);
}

/* A step with `takes` may end while a workload pauses, but no other statement may run then. */
static bool check_interlude(const struct mkb_runner *runner, struct mkb_error *err)
{
    const struct mkb_workload_context *workload = &runner->workload;
    char time[32];

    if (!workload->pause_at || workload->time < workload->pause_at)
        return true;
    for (size_t i = 0; i < runner->actors.entries.count; i++) {
        const struct mkb_actor *actor = runner->actors.entries.items[i].pointer;

        if (actor->step &&
            (mkb_session_is_blocked(actor->session) ||
             (actor->ends_at <= workload->time && !only_commits(actor->request.statement))))
            return mkb_refuse(err,
                              "at %s UTC, during this workload, session '%.*s' would end DDL or "
                              "might stop waiting; let that happen before or after",
                              mkb_moment_print(workload->pause_at, time),
                              MKB_SHOW(mkb_session_name(actor->session)));
    }
    return true;
}

/* Called again and again, as long as it leaves a workload paused. */
static bool run_generate(struct mkb_runner *runner, struct mkb_actor *actor,
                         const struct mkb_step *step, struct mkb_error *err)
{
    uint64_t commits = runner->options.commits_per_step;
    bool finished = false;

    if (!runner->generation) {
        runner->workload = (struct mkb_workload_context){
            .session = actor->session,
            .seed = runner->scenario->seed,
            .step = runner->workloads_run++,
            .time = runner->now,
            .cancel = runner->options.log.cancel,
            .progress = mkb_runner_progress,
            .progress_context = runner,
        };
        runner->generation = mkb_generate_start(step->value, &runner->workload, err);
    }
    if (!runner->generation)
        return false;
    runner->workload.pause_at =
        runner->endings.count && !mkb_runner_in_setup(runner) ? runner->endings.items[0].time : 0;
    if (!mkb_generate_advance(runner->generation, commits ? commits : UINT64_MAX, &finished, err) ||
        (!finished && !check_interlude(runner, err)))
        return false;
    if (!mkb_runner_in_setup(runner))
        runner->now = runner->last_start = runner->workload.time;
    if (finished) {
        mkb_generate_free(runner->generation);
        runner->generation = NULL;
    }
    return true;
}

const struct mkb_step_kind mkb_generate_step = {
    .options = MKB_STEP_TAKES_KEY(SESSION) | MKB_STEP_TAKES_KEY(AT),
    .run = run_generate,
};
