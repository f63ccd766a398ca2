/* The beginning and the end of a run: its plan, its sessions and its memory. */
#include "engine/transaction.h"
#include "workload/run.h"

static bool check_session(const struct mkb_session *session, struct mkb_error *err)
{
    if (session->transaction->active || session->locked_tables.count)
        return mkb_fail(err, MKB_INVALID,
                        "session '%.*s' is in a transaction or holds LOCK TABLES; end that first, "
                        "or give this step another 'session'",
                        MKB_SHOW(session->name));
    if (!mkb_session_logs(session))
        return true;
    if (session->settings.binlog_format != MKB_FORMAT_ROW)
        return mkb_refuse(err, "a workload is logged only as rows; set binlog_format to ROW");
    return mkb_log_gtid_state(session->log) == MKB_LOG_GTID_AUTOMATIC ||
           mkb_fail(err, MKB_INVALID,
                    "session '%.*s' has set GTID_NEXT; set it to 'AUTOMATIC' before a workload",
                    MKB_SHOW(session->name));
}

static struct mkb_session *connect_like(const struct mkb_session *model, size_t number,
                                        struct mkb_buf *name, struct mkb_error *err)
{
    name->size = 0;
    mkb_put_format(name, "%.*s.%zu", MKB_SHOW(model->name), number);

    struct mkb_session *session = mkb_buf_check(name, err)
                                      ? mkb_engine_connect(model->engine, mkb_buf_slice(name), err)
                                      : NULL;

    if (session) {
        session->settings = model->settings;
        session->zone = model->zone;
        session->database = model->database;
        session->has_timestamp = model->has_timestamp;
        session->timestamp = model->timestamp;
    }
    return session;
}

static bool make_actors(struct mkb_workload_run *run)
{
    const struct mkb_workload *workload = run->plan.workload;
    size_t count =
        workload->size ? workload->sessions : MKB_MIN(workload->sessions, workload->transactions);

    run->actors = mkb_arena_new(&run->plan.arena, struct mkb_actor, count + 1, run->err);
    run->queue = run->actors
                     ? mkb_arena_new(&run->plan.arena, struct mkb_actor *, count + 1, run->err)
                     : NULL;
    if (!run->queue)
        return false;
    for (size_t i = 0; i < count; i++) {
        run->actors[i].session =
            i ? connect_like(run->plan.session, i + 1, &run->scratch, run->err) : run->plan.session;
        if (!run->actors[i].session)
            return false;
        run->queue[i] = &run->actors[i];
    }
    run->actor_count = run->ready_count = run->active_count = count;
    return true;
}

static bool prepare(struct mkb_workload_run *run)
{
    struct mkb_session *session = run->plan.context->session;
    uint32_t widest = 1;

    run->logs = mkb_session_logs(session);
    if (!check_session(session, run->err) || !mkb_plan_make(&run->plan))
        return false;
    run->random.seed = mkb_mix64(run->plan.seed);
    for (size_t i = 0; i < run->plan.tables.count; i++)
        widest = MKB_MAX(widest, run->plan.tables.items[i]->table->schema->column_count);
    run->fields = mkb_arena_new(&run->plan.arena, struct mkb_slice, widest, run->err);
    if (!run->fields || !make_actors(run))
        return false;
    if (run->logs && run->plan.workload->size) {
        if (!mkb_log_drain(session->engine->log, run->err))
            return false;
        run->size_before = mkb_log_status(session->engine->log).bytes;
    }
    return true;
}

struct mkb_workload_run *mkb_workload_start(const struct mkb_workload *workload,
                                            struct mkb_workload_context *context,
                                            struct mkb_error *err)
{
    struct mkb_workload_run *run = calloc(1, sizeof *run);

    if (!run) {
        mkb_fail_memory(err);
        return NULL;
    }
    run->plan.workload = workload;
    run->plan.context = context;
    run->err = run->plan.err = err;
    context->culprit = NULL;
    if (prepare(run))
        return run;
    mkb_workload_free(run);
    return NULL;
}

void mkb_workload_free(struct mkb_workload_run *run)
{
    if (!run)
        return;
    /* The log's workers may be reading copies of states. */
    if (run->begun && !run->finished)
        mkb_log_abandon(run->plan.session->engine->log);
    for (size_t i = 0; i < run->actor_count; i++) {
        mkb_list_free(&run->actors[i].undo);
        mkb_list_free(&run->actors[i].inserted);
        mkb_list_free(&run->actors[i].records);
    }
    mkb_arena_free(&run->states[0].arena);
    mkb_arena_free(&run->states[1].arena);
    mkb_arena_free(&run->hidden_states);
    mkb_list_free(&run->hidden);
    mkb_list_free(&run->picks);
    mkb_buf_free(&run->scratch);
    mkb_buf_free(&run->other_scratch);
    mkb_plan_free(&run->plan);
    free(run);
}
