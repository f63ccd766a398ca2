/* The course of a parsed statement: what may run, when it acts, and going on after a wait. */
#include "base/sql_error.h"
#include "engine/dml.h"
#include "engine/locks.h"

static bool is_dml(const struct mkb_statement *statement)
{
    return statement->kind >= MKB_STATEMENT_SELECT && statement->kind <= MKB_STATEMENT_DELETE;
}

static bool commits_implicitly(const struct mkb_session *session,
                               const struct mkb_statement *statement)
{
    switch (statement->kind) {
    case MKB_STATEMENT_LOCK_TABLES:
        return true;
    case MKB_STATEMENT_UNLOCK_TABLES:
        return session->locked_tables.count > 0;
    case MKB_STATEMENT_CREATE_TABLE:
        return !statement->create_table.temporary;
    case MKB_STATEMENT_DROP_TABLE:
        return !statement->tables.temporary;
    default:
        return statement->kind > MKB_STATEMENT_USE;
    }
}

/* Those that cannot be logged, to which GTID_NEXT does not apply. */
static bool is_innocent(const struct mkb_statement *statement)
{
    return statement->kind == MKB_STATEMENT_EMPTY || statement->kind == MKB_STATEMENT_SET ||
           statement->kind == MKB_STATEMENT_SELECT || statement->kind == MKB_STATEMENT_USE;
}

static bool admit_gtid(struct mkb_session *session, const struct mkb_statement *statement,
                       struct mkb_error *err)
{
    enum mkb_log_gtid_state state = mkb_log_gtid_state(session->log);
    enum mkb_statement_kind kind = statement->kind;
    bool delimits = kind >= MKB_STATEMENT_BEGIN && kind <= MKB_STATEMENT_ROLLBACK;

    if (state == MKB_LOG_GTID_AUTOMATIC || is_innocent(statement))
        return true;
    if (state == MKB_LOG_GTID_SPENT && !delimits)
        return mkb_fail_sql(err, ER_GTID_NEXT_TYPE_UNDEFINED_GTID,
                            "When @@SESSION.GTID_NEXT is set to a GTID, you must explicitly set it "
                            "to a different value after a COMMIT or ROLLBACK");
    if (state != MKB_LOG_GTID_SPENT && session->transaction->active &&
        (kind == MKB_STATEMENT_BEGIN || commits_implicitly(session, statement)))
        return mkb_fail_sql(err, ER_CANT_DO_IMPLICIT_COMMIT_IN_TRX_WHEN_GTID_NEXT_IS_SET,
                            "Cannot execute statements with implicit commit inside a transaction "
                            "when @@SESSION.GTID_NEXT == 'UUID:NUMBER'");
    session->running.skipped = state == MKB_LOG_GTID_SKIPPED && !delimits;
    return true;
}

/* What a statement does at its start. */
static bool begin_work(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;

    if (session->running.skipped)
        return true;
    if (is_dml(statement))
        return mkb_dml_run(session, statement, err);
    if (!commits_implicitly(session, statement))
        return true;
    if (!mkb_implicit_commit(session, err))
        return false;
    if (statement->kind <= MKB_STATEMENT_LOCK_TABLES)
        mkb_unlock_tables(session);
    return mkb_pass_metadata_locks(session, statement, err);
}

static bool run_ddl(struct mkb_session *session, const struct mkb_statement *statement,
                    struct mkb_error *err)
{
    bool commits = commits_implicitly(session, statement);
    bool autocommit = session->settings.autocommit;
    bool done;

    /*
     * CREATE TABLE ... SELECT has rows, which commit or roll back with it whatever autocommit is.
     */
    session->settings.autocommit |= commits;
    done = mkb_ddl_run(session, statement, err);
    done = mkb_statement_close(session, session->running.now, done, err);
    session->settings.autocommit = autocommit;
    return done;
}

static bool act(struct mkb_session *session, const struct mkb_statement *statement,
                struct mkb_error *err)
{
    switch (statement->kind) {
    case MKB_STATEMENT_LOCK_TABLES:
        return mkb_lock_tables(session, &statement->lock_tables, err);
    case MKB_STATEMENT_BEGIN:
    case MKB_STATEMENT_COMMIT:
    case MKB_STATEMENT_ROLLBACK:
        return mkb_transaction_run(session, statement, err);
    case MKB_STATEMENT_SAVEPOINT:
    case MKB_STATEMENT_ROLLBACK_TO:
    case MKB_STATEMENT_RELEASE_SAVEPOINT:
        return mkb_savepoint_run(session, statement, err);
    case MKB_STATEMENT_XA:
        return mkb_xa_run(session, &statement->xa, err);
    case MKB_STATEMENT_SET:
        return mkb_set_run(session, statement, err);
    default:
        return true;
    }
}

/* What a statement does at its end. */
static bool end_work(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;
    int64_t now = session->running.now;

    if (session->running.skipped)
        return !commits_implicitly(session, statement) || mkb_transaction_rollback(session, err);
    if (statement->kind < MKB_STATEMENT_USE)
        return mkb_statement_close(session, now, act(session, statement, err), err);
    /* A transaction may have come to the table while the statement was taking its time. */
    if (now > session->running.start && !mkb_pass_metadata_locks(session, statement, err))
        return false;
    return run_ddl(session, statement, err);
}

static bool conclude(struct mkb_session *session, bool succeeded, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;

    for (size_t i = 0; statement->kind == MKB_STATEMENT_SET && i < MKB_STATUS_VARIANTS; i++)
        session->usual_status[i].size = 0;
    if (session->running.waits)
        mkb_wake_waiters(session->engine, session->transaction);
    session->running.statement = NULL;
    return succeeded || mkb_error_at_offset(err, statement->offset);
}

/* After a part of the statement's work, which ended as `done` says. */
static bool settle(struct mkb_session *session, bool done, struct mkb_error *err)
{
    if (mkb_session_is_blocked(session) && !done) {
        *err = (struct mkb_error){0};
        return true;
    }
    mkb_stop_waiting(session);
    if (session->running.finishing)
        return conclude(session, done, err);
    if (done)
        return true;
    (void)mkb_statement_close(session, session->running.now, false, err);
    return conclude(session, false, err);
}

void mkb_statement_pin(struct mkb_session *session, const struct mkb_pins *pins)
{
    struct mkb_engine *engine = session->engine;

    session->pins = *pins;
    session->running.pins = &session->pins;
    if (pins->has[MKB_PIN_THREAD_ID]) {
        session->thread_id = (uint32_t)pins->value[MKB_PIN_THREAD_ID];
        engine->next_thread_id = session->thread_id + 1;
    }
    if (pins->has[MKB_PIN_XID]) {
        session->running.query_id = pins->value[MKB_PIN_XID];
        engine->next_query_id = session->running.query_id + 1;
        if (session->transaction->xid)
            session->transaction->xid = session->running.query_id;
    }
}

bool mkb_session_start(struct mkb_session *session, const struct mkb_request *request,
                       struct mkb_error *err)
{
    struct mkb_running *running = &session->running;

    if (running->statement)
        return mkb_fail(err, MKB_INVALID, "session '%.*s' is still running its last statement",
                        MKB_SHOW(session->name));
    mkb_statement_open(session, request->start, err);
    running->statement = request->statement;
    running->text = request->statement->text;
    running->expected_error = request->expected_error;
    running->may_wait = request->may_wait || request->expected_error == ER_LOCK_WAIT_TIMEOUT ||
                        request->expected_error == ER_LOCK_DEADLOCK;
    running->expects_wait =
        request->expects_wait || request->expected_error == ER_LOCK_WAIT_TIMEOUT;
    running->heeds_doubts = running->may_wait;
    running->lingers = request->may_wait || request->takes_time;
    mkb_statement_pin(session, &request->pins);
    return settle(session,
                  admit_gtid(session, request->statement, err) &&
                      mkb_work_start(session, begin_work, err),
                  err);
}

bool mkb_session_resume(struct mkb_session *session, struct mkb_error *err)
{
    session->running.now = session->engine->clock;
    return settle(session, mkb_work_resume(session, err), err);
}

bool mkb_session_finish(struct mkb_session *session, int64_t now, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;

    /* DDL that has blocked here has ended when it went on. */
    if (!statement)
        return true;
    session->values.err = err;
    session->engine->clock = session->running.now = now;
    session->running.finishing = true;
    return settle(session,
                  statement->kind < MKB_STATEMENT_USE ? end_work(session, err)
                                                      : mkb_work_start(session, end_work, err),
                  err);
}
