/*
 * The order of events. Turn by turn, a session that is drawn at random runs its next statement or
 * ends its transaction. One whose rows are all locked waits until some transaction ends; if all
 * wait, that is a deadlock, and one of them rolls back.
 */
#include "workload/run.h"

#include "engine/transaction.h"
#include "types/temporal.h"

enum {
    STATE_BYTES = 2 << 20,  /* of copies, after which the log is drained so that they can go */
    MOST_FRUITLESS = 20000, /* transactions in a row that change nothing */
    PROGRESS_BYTES = 1 << 20,
};

static bool advance_clock(struct mkb_workload_run *run, uint64_t ticks)
{
    struct mkb_workload_context *context = run->plan.context;

    run->ticks += ticks;
    context->time += (int64_t)(run->ticks / MKB_TICKS);
    run->ticks %= MKB_TICKS;
    return context->time <= UINT32_MAX * MKB_MICROS_PER_SECOND ||
           mkb_fail(run->err, MKB_INVALID,
                    "the clock passes the year 2106, the last that a log can show; raise 'rate'");
}

static const struct mkb_shape_plan *draw_shape(struct mkb_workload_run *run)
{
    const struct mkb_shape_plan *shape = run->plan.shapes;
    size_t count = run->plan.workload->shape_count;
    uint64_t point =
        count > 1 ? mkb_random_below(&run->random, shape[count - 1].weight_through) : 0;

    while (shape->weight_through <= point)
        shape++;
    return shape;
}

static bool choose_states(struct mkb_workload_run *run, struct mkb_actor *actor)
{
    struct mkb_state_copies *other = &run->states[!run->current_states];

    if (run->states[run->current_states].bytes > STATE_BYTES && !other->users) {
        if (other->bytes && run->logs && !mkb_log_drain(actor->session->engine->log, run->err))
            return false;
        mkb_arena_reset(&other->arena);
        other->bytes = 0;
        run->current_states ^= 1;
    }
    actor->states = run->current_states;
    run->states[actor->states].users++;
    return true;
}

static bool begin(struct mkb_workload_run *run, struct mkb_actor *actor)
{
    uint64_t rollbacks = run->plan.workload->rollbacks;
    /* From the seed, so that the stamps that earlier workloads left are unlikely to match. */
    uint32_t number = (uint32_t)(run->plan.seed + run->begun++) * MKB_WORKLOAD_MOST_SESSIONS;

    actor->shape = draw_shape(run);
    actor->statements_done = 0;
    actor->stamp = UINT32_C(1) << 31 | number | (uint32_t)(actor - run->actors);
    actor->rolls_back = rollbacks && mkb_random_below(&run->random, MKB_SHARE_WHOLE) < rollbacks;
    run->open_count++;
    run->rolling_back += actor->rolls_back;
    run->promised += !actor->rolls_back;
    actor->autocommits = run->actor_count == 1 && actor->shape->statement_count == 1 &&
                         !actor->rolls_back && actor->session->settings.autocommit;
    if (!choose_states(run, actor))
        return false;
    if (actor->autocommits)
        return true;
    mkb_statement_open(actor->session, run->plan.context->time, run->err);
    return mkb_transaction_begin(actor->session, run->err);
}

static bool note_progress(struct mkb_workload_run *run)
{
    const struct mkb_workload *workload = run->plan.workload;
    const struct mkb_workload_context *context = run->plan.context;
    struct mkb_log *log = context->session->engine->log;

    if (workload->size && !run->logs)
        run->size_reached = run->rough_size >= workload->size;
    else if (workload->size && !run->size_reached &&
             !mkb_log_reached(log, run->size_before + workload->size, &run->size_reached, run->err))
        return false;
    if (run->rough_size < run->next_report)
        return true;
    run->next_report = run->rough_size + PROGRESS_BYTES;
    if (context->progress && workload->size)
        context->progress(
            context->progress_context,
            MKB_MIN(run->logs ? mkb_log_status(log).bytes - run->size_before : run->rough_size,
                    workload->size),
            workload->size);
    else if (context->progress)
        context->progress(context->progress_context, run->committed, workload->transactions);
    return true;
}

static bool fail_fruitless(struct mkb_workload_run *run)
{
    mkb_fail(run->err, MKB_INVALID,
             "the workload has stopped changing rows, after %" PRIu64 " transactions",
             run->committed);
    if (run->obstacle[0])
        mkb_error_append(run->err, ": %.500s", run->obstacle);
    else
        mkb_error_append(run->err, "; its tables are empty or locked, or its updates have no "
                                   "other values to give");
    return false;
}

static bool end_in_engine(struct mkb_workload_run *run, struct mkb_actor *actor, bool commits)
{
    static const struct mkb_statement commit = {MKB_STATEMENT_COMMIT};
    struct mkb_session *session = actor->session;

    mkb_statement_open(session, run->plan.context->time, run->err);
    if (!commits)
        return mkb_transaction_rollback(session, run->err) && mkb_actor_undo(actor, run->err);
    /* MariaDB's flags tell a COMMIT from a statement that commits itself. */
    session->running.statement = &commit;

    bool ok = mkb_transaction_commit(session, run->err);

    session->running.statement = NULL;
    return ok;
}

static bool end(struct mkb_workload_run *run, struct mkb_actor *actor, bool commits)
{
    bool counts = commits && actor->has_changes;

    if (!actor->autocommits && !end_in_engine(run, actor, commits))
        return false;
    run->open_count--;
    run->rolling_back -= actor->rolls_back;
    run->promised -= !actor->rolls_back && !counts;
    run->committed += counts;
    run->states[actor->states].users--;
    run->ready_count = run->active_count;
    actor->shape = NULL;
    actor->stamp = 0;
    actor->has_changes = false;
    actor->undo.count = actor->inserted.count = actor->records.count = 0;
    if (counts)
        run->fruitless = 0;
    else if (!actor->rolls_back && ++run->fruitless > MOST_FRUITLESS)
        return fail_fruitless(run);
    return !counts || note_progress(run);
}

/* Moves a ready actor behind the others that are. */
static void set_aside(struct mkb_workload_run *run, size_t place)
{
    struct mkb_actor *actor = run->queue[place];

    run->queue[place] = run->queue[--run->ready_count];
    run->queue[run->ready_count] = actor;
}

static void retire(struct mkb_workload_run *run, size_t place)
{
    struct mkb_actor *actor = run->queue[place];

    set_aside(run, place);
    run->queue[run->ready_count] = run->queue[--run->active_count];
    run->queue[run->active_count] = actor;
}

/* The victim is the one that has done least but something, or else any that has begun. */
static bool break_deadlock(struct mkb_workload_run *run)
{
    struct mkb_actor *victim = run->queue[0];

    for (size_t i = 1; i < run->active_count; i++) {
        struct mkb_actor *actor = run->queue[i];

        if (actor->shape &&
            (!victim->shape || actor->statements_done - 1 < victim->statements_done - 1))
            victim = actor;
    }
    victim->rests_until = run->committed + 1;
    return end(run, victim, false);
}

static bool has_enough(const struct mkb_workload_run *run)
{
    const struct mkb_workload *workload = run->plan.workload;

    return workload->size ? run->size_reached : run->promised >= workload->transactions;
}

static bool take_turn(struct mkb_workload_run *run)
{
    size_t place = run->ready_count > 1 ? mkb_random_below(&run->random, run->ready_count) : 0;
    struct mkb_actor *actor = run->queue[place];

    if (!actor->shape && has_enough(run)) {
        retire(run, place);
        return true;
    }
    /* A victim that began again at once could close the same circle for ever. */
    if (!actor->shape && run->committed < actor->rests_until && run->open_count) {
        set_aside(run, place);
        return true;
    }
    if (!actor->shape && !begin(run, actor))
        return false;

    const struct mkb_shape_plan *shape = actor->shape;

    if (actor->statements_done == shape->statement_count)
        return end(run, actor, !actor->rolls_back) && advance_clock(run, shape->turn);

    struct mkb_statement_plan *statement = &shape->statements[actor->statements_done];
    struct mkb_turn turn = {run, actor, actor->session, statement, statement->table, run->err};

    if (!mkb_turn_take(&turn))
        return false;
    if (turn.barred) {
        set_aside(run, place);
        return true;
    }
    actor->statements_done++;
    if (actor->autocommits)
        return end(run, actor, true) && advance_clock(run, 2 * shape->turn);
    return advance_clock(run, shape->turn);
}

static bool finish(struct mkb_workload_run *run)
{
    struct mkb_session *first = run->plan.session;

    /* The next step may change the histories from which queued rows are rendered. */
    if (run->logs && !mkb_log_drain(first->engine->log, run->err))
        return false;
    for (size_t i = 1; i < run->actor_count; i++) {
        if (!mkb_session_disconnect(run->actors[i].session, run->err))
            return false;
    }
    run->finished = true;
    return true;
}

bool mkb_workload_advance(struct mkb_workload_run *run, uint64_t commits, bool *finished,
                          struct mkb_error *err)
{
    uint64_t before = run->committed;
    const struct mkb_workload_context *context = run->plan.context;
    int64_t pause_at = context->pause_at ? context->pause_at : INT64_MAX;

    run->err = run->plan.err = err;
    run->repeatable = NULL;
    if (!mkb_show_open_changes(run))
        return false;
    while (run->active_count && run->committed - before < commits && context->time < pause_at) {
        if (!mkb_check_cancel(context->cancel, err))
            return false;
        if (!(run->ready_count ? take_turn(run) : break_deadlock(run)))
            return false;
    }
    *finished = !run->active_count;
    return *finished ? run->finished || finish(run) : mkb_hide_open_changes(run);
}
