/* The clock: when each step starts, and what ends or wakes before it. */
#include "base/units.h"
#include "engine/transaction.h"
#include "scenario/moment.h"
#include "scenario/stage.h"

enum {
    WHOLE = 1000000, /* of a share */
};

void mkb_runner_tell(const struct mkb_runner *runner, struct mkb_happening happening)
{
    happening.time = runner->now;
    if (runner->options.observe && !mkb_runner_in_setup(runner))
        runner->options.observe(runner->options.context, &happening);
}

void mkb_runner_progress(void *context, uint64_t done, uint64_t total)
{
    const struct mkb_runner *runner = context;
    uint64_t share = total ? (uint64_t)((__uint128_t)MKB_MIN(done, total) * WHOLE / total) : 0;

    if (runner->options.progress)
        runner->options.progress(runner->options.context,
                                 mkb_runner_in_setup(runner) ? 0 : (uint32_t)share);
}

static bool earlier(const struct mkb_ending *a, const struct mkb_ending *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

bool mkb_runner_schedule(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err)
{
    const struct mkb_ending ending = {actor->ends_at, runner->endings_made++, actor};
    size_t at = runner->endings.count;

    if (!mkb_list_add(&runner->endings, err))
        return false;
    for (; at && earlier(&ending, &runner->endings.items[(at - 1) / 2]); at = (at - 1) / 2)
        runner->endings.items[at] = runner->endings.items[(at - 1) / 2];
    runner->endings.items[at] = ending;
    return true;
}

static struct mkb_ending take_earliest(struct mkb_runner *runner)
{
    struct mkb_ending *heap = runner->endings.items, earliest = heap[0];
    size_t count = --runner->endings.count, at = 0;

    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && earlier(&heap[child + 1], &heap[child]);
        if (!earlier(&heap[child], &heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return earliest;
}

static bool wake_waiters(struct mkb_runner *runner, struct mkb_error *err)
{
    for (struct mkb_session *session; (session = mkb_engine_unblocked(runner->engine));) {
        if (!mkb_actor_resume(runner, mkb_map_find(&runner->actors, session->name)->pointer, err))
            return false;
    }
    return true;
}

static bool finish_earliest(struct mkb_runner *runner, struct mkb_error *err)
{
    struct mkb_ending ending = take_earliest(runner);

    runner->now = ending.time;
    return mkb_actor_finish(runner, ending.actor, err) && wake_waiters(runner, err);
}

static bool advance_to(struct mkb_runner *runner, int64_t time, struct mkb_error *err)
{
    while (runner->endings.count && runner->endings.items[0].time <= time) {
        if (!finish_earliest(runner, err))
            return false;
    }
    runner->now = time;
    return true;
}

static struct mkb_actor *find_actor(struct mkb_runner *runner, struct mkb_slice name,
                                    struct mkb_error *err)
{
    struct mkb_map_entry *entry = mkb_map_insert(&runner->actors, name, err);

    if (!entry || entry->pointer)
        return entry ? entry->pointer : NULL;

    struct mkb_actor *actor = calloc(1, sizeof *actor);

    if (!actor) {
        mkb_fail_memory(err);
        return NULL;
    }
    entry->pointer = actor;
    actor->session = mkb_engine_connect(runner->engine, name, err);
    return actor->session ? actor : NULL;
}

void mkb_runner_drop_actors(struct mkb_runner *runner)
{
    for (size_t i = 0; i < runner->actors.entries.count; i++) {
        struct mkb_actor *actor = runner->actors.entries.items[i].pointer;

        if (actor)
            mkb_arena_free(&actor->trees);
        free(actor);
    }
    mkb_map_free(&runner->actors);
    runner->endings.count = 0;
}

static bool wait_until_idle(struct mkb_runner *runner, const struct mkb_actor *actor,
                            const struct mkb_step *step, struct mkb_error *err)
{
    char time[32];

    while (actor->step && runner->endings.count && step->starts == MKB_STARTS_NEXT) {
        if (!finish_earliest(runner, err))
            return false;
    }
    if (mkb_session_end_doubtful_wait(actor->session))
        return wake_waiters(runner, err) && wait_until_idle(runner, actor, step, err);
    if (!actor->step)
        return true;
    if (mkb_session_is_blocked(actor->session))
        return mkb_actor_fail_blocked(actor, "is still waiting for",
                                      "end that transaction before this step", err);
    return mkb_fail(
        err, MKB_INVALID,
        "session '%.*s' is busy until %s UTC; start this step later, or in another session",
        MKB_SHOW(step->session), mkb_moment_print(actor->ends_at, time));
}

/* Whether the step before `next` has more to do. */
static bool in_mid_step(const struct mkb_runner *runner)
{
    return runner->script || runner->generation;
}

static int64_t start_of(const struct mkb_runner *runner, const struct mkb_step *step)
{
    if (step->kind->takes_no_time || runner->generation)
        return runner->now;
    if (runner->script || step->starts == MKB_STARTS_NEXT)
        return runner->last_start + (mkb_runner_in_setup(runner) ? 0 : MKB_MICROS_PER_SECOND);
    return step->starts == MKB_STARTS_AT ? step->at : runner->last_start + step->at;
}

static bool run_step(struct mkb_runner *runner, const struct mkb_step *step, struct mkb_error *err)
{
    mkb_cancel_flag cancel = runner->options.log.cancel;
    struct mkb_actor *actor = NULL;

    if (!mkb_check_cancel(cancel, err))
        return false;
    if (!advance_to(runner, start_of(runner, step), err))
        return false;
    if (step->kind->options & MKB_STEP_TAKES_KEY(SESSION)) {
        actor = find_actor(runner, step->session, err);
        if (!actor || !wait_until_idle(runner, actor, step, err))
            return false;
    }
    if (runner->now + (int64_t)step->extras->takes > MKB_LAST_MOMENT)
        return mkb_fail(err, MKB_INVALID,
                        "the clock would pass 2106-02-07, the last day that an event can show");
    runner->last_start = runner->now;
    if (!in_mid_step(runner)) {
        runner->next++;
        mkb_runner_tell(runner, (struct mkb_happening){.kind = MKB_STEP_STARTS,
                                                       .step = step,
                                                       .session = actor ? actor->session : NULL});
        if (actor && !mkb_actor_take_origin(actor, step, err))
            return false;
    }
    return (!step->kind->run || step->kind->run(runner, actor, step, err)) &&
           wake_waiters(runner, err);
}

static bool blame_step(const struct mkb_step *step, struct mkb_error *err)
{
    bool in_scenario = err->status != MKB_NO_MEMORY && err->status != MKB_INTERRUPTED &&
                       err->status != MKB_IO_ERROR && err->status != MKB_USAGE;

    return in_scenario && step->value && mkb_yaml_blame(step->value, err);
}

bool mkb_runner_done(const struct mkb_runner *runner)
{
    return !in_mid_step(runner) && runner->next == runner->steps->count;
}

bool mkb_runner_step(struct mkb_runner *runner, struct mkb_error *err)
{
    const struct mkb_step *step = mkb_runner_next_step(runner);

    if (!run_step(runner, step, err))
        return blame_step(step, err);
    if (!in_mid_step(runner))
        mkb_runner_progress(runner, runner->next, runner->steps->count);
    return true;
}

static bool check_at_rest(const struct mkb_runner *runner, struct mkb_error *err)
{
    for (size_t i = 0; i < runner->actors.entries.count; i++) {
        const struct mkb_actor *actor = runner->actors.entries.items[i].pointer;

        if (actor->step)
            return mkb_actor_fail_blocked(actor, "waits to the end for",
                                          "add a step that ends that transaction", err) ||
                   blame_step(actor->step, err);
        if (mkb_runner_in_setup(runner) && actor->session->transaction->undo.count) {
            mkb_fail(err, MKB_INVALID,
                     "'setup' leaves a transaction of session '%.*s' open; end it with COMMIT",
                     MKB_SHOW(actor->session->name));
            return blame_step(&runner->steps->items[runner->steps->count - 1], err);
        }
    }
    return true;
}

bool mkb_runner_settle(struct mkb_runner *runner, struct mkb_error *err)
{
    while (!mkb_runner_done(runner)) {
        if (!mkb_runner_step(runner, err))
            return false;
    }
    while (runner->endings.count) {
        if (!finish_earliest(runner, err))
            return false;
    }
    return check_at_rest(runner, err);
}

bool mkb_runner_end(struct mkb_runner *runner, struct mkb_error *err)
{
    const mkb_steps *steps = runner->steps;
    enum mkb_log_ending ending =
        runner->scenario->ends_open ? MKB_LOG_LEAVE_OPEN : MKB_LOG_SHUTDOWN;

    if (!mkb_runner_settle(runner, err))
        return false;
    if ((ending == MKB_LOG_SHUTDOWN &&
         !mkb_engine_log_shutdown(runner->engine, runner->now, err)) ||
        !mkb_log_stop(runner->log, ending,
                      MKB_MIN(runner->now + MKB_MICROS_PER_SECOND, MKB_LAST_MOMENT), err))
        return steps->count && blame_step(&steps->items[steps->count - 1], err);
    return mkb_log_finish(runner->log, err);
}

static void begin_phase(struct mkb_runner *runner, const mkb_steps *steps)
{
    runner->steps = steps;
    runner->next = 0;
    runner->now = runner->last_start = runner->scenario->start;
}

static bool start(struct mkb_runner *runner, struct mkb_error *err)
{
    const struct mkb_scenario *scenario = runner->scenario;
    struct mkb_log_options *log = &runner->options.log;

    if (scenario->given)
        return mkb_refuse(err, "no server runs a scenario of events; build it, and use its log") ||
               mkb_error_in_file(err, scenario->source.name);
    log->dialect = &scenario->dialect;
    log->settings = &scenario->settings;
    log->first_file = scenario->first_file;
    log->gtid_executed = scenario->gtid_executed;
    log->leaves_in_use = scenario->ends_open;
    runner->log = mkb_log_new(log, err);
    if (!runner->log)
        return blame_step(&(struct mkb_step){.value = scenario->gtid_executed_node}, err);
    runner->engine = mkb_engine_new(&(struct mkb_engine_options){.dialect = &scenario->dialect,
                                                                 .settings = &scenario->settings,
                                                                 .database = scenario->database,
                                                                 .log = runner->log,
                                                                 .cancel = log->cancel},
                                    err);
    begin_phase(runner, &scenario->setup);
    if (!runner->engine || !mkb_runner_settle(runner, err) ||
        !mkb_engine_begin_logging(runner->engine, err))
        return false;
    mkb_runner_drop_actors(runner);
    begin_phase(runner, &scenario->steps);
    return mkb_log_start(runner->log, runner->now, err);
}

struct mkb_runner *mkb_runner_new(const struct mkb_scenario *scenario,
                                  const struct mkb_run_options *options, struct mkb_error *err)
{
    struct mkb_runner *runner = malloc(sizeof *runner);

    if (!runner) {
        mkb_fail_memory(err);
        return NULL;
    }
    *runner = (struct mkb_runner){.scenario = scenario, .options = *options};
    if (start(runner, err))
        return runner;
    mkb_runner_free(runner);
    return NULL;
}

void mkb_runner_free(struct mkb_runner *runner)
{
    if (!runner)
        return;
    if (runner->generation)
        mkb_generate_free(runner->generation);
    /*
     * The log's workers may still be reading the engine's tables, and its sessions are the log's.
     */
    if (runner->log)
        mkb_log_abandon(runner->log);
    if (runner->engine)
        mkb_engine_free(runner->engine);
    mkb_script_close(runner->script);
    if (runner->log)
        mkb_log_free(runner->log);
    mkb_runner_drop_actors(runner);
    mkb_map_free(&runner->described);
    mkb_list_free(&runner->endings);
    free(runner);
}

const struct mkb_step *mkb_runner_next_step(const struct mkb_runner *runner)
{
    return &runner->steps->items[runner->next - in_mid_step(runner)];
}

int64_t mkb_runner_now(const struct mkb_runner *runner)
{
    return runner->now;
}

struct mkb_engine *mkb_runner_engine(const struct mkb_runner *runner)
{
    return runner->engine;
}

struct mkb_log *mkb_runner_log(const struct mkb_runner *runner)
{
    return runner->log;
}
