#include "engine/locks_wait.h"

#include "base/coroutine.h"
#include "base/sql_error.h"

/* Work that may wait. It outlasts the call that starts it, so it has an error of its own. */
struct mkb_held_work {
    mkb_work *work;
    struct mkb_coroutine *coroutine;
    bool done, abandoned;
    struct mkb_error err;
};

static void put_holder(struct mkb_buf *out, const struct mkb_transaction *holder)
{
    if (holder->session)
        mkb_put_format(out, "session '%.*s'", MKB_SHOW(holder->session->name));
    else
        mkb_put_format(out, "the prepared XA transaction '%.*s'", (int)holder->xa.gtrid_size,
                       (const char *)holder->xa.data);
}

static void describe(struct mkb_buf *out, const struct mkb_wait *wait)
{
    static const char *const locks[] = {
        [MKB_WAIT_ROW] = "row", [MKB_WAIT_METADATA] = "metadata", [MKB_WAIT_TABLE] = "table"};

    if (!wait->holder) {
        mkb_put_text(out, "a lock that has been released");
        return;
    }
    mkb_put_format(out, "the %s lock that ", locks[wait->kind]);
    put_holder(out, wait->holder);
    mkb_put_format(out, " holds %s %.*s.%.*s", wait->kind == MKB_WAIT_ROW ? "in" : "on",
                   MKB_SHOW(wait->table->schema->database), MKB_SHOW(wait->table->schema->name));
}

void mkb_session_describe_wait(const struct mkb_session *session, struct mkb_buf *out)
{
    describe(out, &session->wait);
}

bool mkb_session_end_doubtful_wait(struct mkb_session *session)
{
    struct mkb_wait *wait = &session->wait;

    if (!wait->in_doubt || !wait->holder)
        return false;
    wait->holder->waiters--;
    wait->holder = NULL;
    session->running.heeds_doubts = false;
    session->running.went_on_unseen = wait->activity != session->engine->activity;
    return true;
}

bool mkb_session_is_held_in_passing(const struct mkb_session *session)
{
    const struct mkb_session *ahead = session->wait.holder ? session->wait.holder->session : NULL;

    return session->held && ahead && ahead->wait.in_doubt && !ahead->wait.holder;
}

static bool closes_circle(const struct mkb_session *session, const struct mkb_transaction *holder)
{
    while (holder && holder->session && holder->session != session)
        holder = holder->session->wait.holder;
    return holder && holder->session == session;
}

/* Which transaction a server rolls back depends on the memory that their locks take. */
static bool fail_deadlock(const struct mkb_session *session, const struct mkb_wait *wait,
                          struct mkb_error *err)
{
    struct mkb_buf text = {0};

    describe(&text, wait);
    for (const struct mkb_session *next = wait->holder->session; next != session;
         next = next->wait.holder->session) {
        mkb_put_format(&text, ", and session '%.*s' for ", MKB_SHOW(next->name));
        describe(&text, &next->wait);
    }
    if (session->running.expected_error == ER_LOCK_DEADLOCK && !session->transaction->xa_state)
        mkb_fail_sql(err, ER_LOCK_DEADLOCK, "Deadlock found when trying to get lock");
    else if (mkb_buf_check(&text, err))
        (void)mkb_refuse(err,
                         "deadlock: session '%.*s' waits for %s; end one transaction sooner, or "
                         "give this step 'fails: 1213' if it is the one to be rolled back",
                         MKB_SHOW(session->name), mkb_buf_text(&text));
    mkb_buf_free(&text);
    return false;
}

bool mkb_wait_for(struct mkb_session *session, enum mkb_wait_kind kind,
                  const struct mkb_table *table, struct mkb_transaction *holder,
                  struct mkb_error *err)
{
    struct mkb_wait wait = {kind, table, holder, session->engine->activity};
    char memory[512];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);

    session->running.met_lock = true;
    if (holder->session && session->held &&
        (!session->running.may_wait || closes_circle(session, holder)))
        (void)mkb_session_end_doubtful_wait(holder->session);
    if (closes_circle(session, holder))
        return fail_deadlock(session, &wait, err);
    describe(&text, &wait);
    session->transaction->waited |= kind == MKB_WAIT_ROW && session->running.statement;
    if (session->running.expected_error == ER_LOCK_WAIT_TIMEOUT)
        return mkb_fail_sql(err, ER_LOCK_WAIT_TIMEOUT, "Lock wait timeout exceeded, on %s",
                            mkb_buf_text(&text));
    /* A generated statement does not wait, but turns to other rows. */
    if (session->running.statement) {
        if (!session->queued && !mkb_list_push(&session->engine->blocked, session, err))
            return false;
        session->queued = true;
        session->running.waits++;
        session->wait = wait;
        holder->waiters++;
    }
    return mkb_refuse(err, "the statement needs %s, and cannot wait for it here",
                      mkb_buf_text(&text));
}

bool mkb_sit_out_wait(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_held_work *held = session->held;

    if (!held || held->abandoned || !mkb_session_is_blocked(session))
        return false;
    mkb_coroutine_yield(held->coroutine);
    if (held->abandoned)
        return false;
    *err = (struct mkb_error){0};
    return true;
}

static void do_held_work(void *context)
{
    struct mkb_session *session = context;
    struct mkb_held_work *held = session->held;

    do
        held->done = held->work(session, &held->err);
    while (!held->done && mkb_sit_out_wait(session, &held->err));
}

static bool any_waits_in_doubt(const struct mkb_engine *engine)
{
    for (size_t i = 0; i < engine->blocked.count; i++) {
        if (engine->blocked.items[i]->wait.in_doubt)
            return true;
    }
    return false;
}

bool mkb_work_start(struct mkb_session *session, mkb_work *work, struct mkb_error *err)
{
    struct mkb_held_work *held;

    if (session->running.may_wait ? mkb_transaction_count(session->engine) == 1
                                  : !any_waits_in_doubt(session->engine))
        return work(session, err);
    held = mkb_arena_new(&session->arena, struct mkb_held_work, 1, err);
    if (!held || !(held->coroutine = mkb_coroutine_new(do_held_work, session, err)))
        return false;
    held->work = work;
    session->held = held;
    return mkb_work_resume(session, err);
}

bool mkb_work_resume(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_held_work *held = session->held;

    session->wait = (struct mkb_wait){0};
    session->values.err = &held->err;
    if (!mkb_coroutine_run(held->coroutine))
        return false;
    session->held = NULL;
    session->values.err = err;
    if (!held->done)
        *err = held->err;
    return held->done;
}

void mkb_stop_waiting(struct mkb_session *session)
{
    struct mkb_engine *engine = session->engine;

    if (session->held) {
        session->held->abandoned = true;
        (void)mkb_coroutine_run(session->held->coroutine);
        session->held = NULL;
    }
    if (session->wait.holder)
        session->wait.holder->waiters--;
    session->wait = (struct mkb_wait){0};
    for (size_t i = 0; session->queued; i++) {
        if (engine->blocked.items[i] == session) {
            mkb_list_remove(&engine->blocked, i);
            session->queued = false;
        }
    }
}

void mkb_wake_waiters(struct mkb_engine *engine, struct mkb_transaction *holder)
{
    for (size_t i = 0; holder->waiters && i < engine->blocked.count; i++) {
        struct mkb_wait *wait = &engine->blocked.items[i]->wait;

        if (wait->holder == holder) {
            wait->holder = NULL;
            holder->waiters--;
        }
    }
}

bool mkb_session_is_blocked(const struct mkb_session *session)
{
    return session->wait.kind != MKB_WAIT_NONE;
}

struct mkb_session *mkb_engine_unblocked(struct mkb_engine *engine)
{
    for (size_t i = 0; i < engine->blocked.count; i++) {
        if (!engine->blocked.items[i]->wait.holder)
            return engine->blocked.items[i];
    }
    return NULL;
}
