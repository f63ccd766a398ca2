/* The beginning and the end of a transaction. */
#include "base/sql_error.h"
#include "engine/locks.h"
#include "engine/statement_logging.h"

struct mkb_transaction *mkb_transaction_new(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_transaction *transaction = calloc(1, sizeof *transaction);

    if (!transaction) {
        mkb_fail_memory(err);
        return NULL;
    }
    transaction->undo.holder = transaction;
    transaction->session = session;
    return transaction;
}

void mkb_transaction_free(struct mkb_transaction *transaction)
{
    if (!transaction)
        return;
    mkb_undo_free(&transaction->undo);
    mkb_list_free(&transaction->tables);
    mkb_list_free(&transaction->savepoints);
    mkb_spans_free(&transaction->shared);
    mkb_spans_free(&transaction->exclusive);
    mkb_map_free(&transaction->savepoint_names);
    free(transaction);
}

void mkb_transaction_activate(struct mkb_session *session)
{
    struct mkb_transaction *transaction = session->transaction;

    transaction->active = true;
    transaction->isolation = session->has_next_isolation ? session->next_isolation
                                                         : session->settings.transaction_isolation;
    transaction->read_only = session->read_only || session->next_read_only;
    session->has_next_isolation = session->next_read_only = false;
}

void mkb_transaction_end(struct mkb_engine *engine, struct mkb_transaction *transaction,
                         bool commits)
{
    engine->activity += commits && transaction->engine_wrote;
    if (commits)
        mkb_undo_commit(&transaction->undo);
    else
        mkb_undo_rollback(&transaction->undo, 0, false);
    transaction->tables.count = 0;
    if (transaction->has_spans)
        mkb_release_spans(engine, transaction);
    if (transaction->waiters)
        mkb_wake_waiters(engine, transaction);
    if (transaction->savepoint_names.entries.count) {
        transaction->savepoints.count = 0;
        mkb_map_free(&transaction->savepoint_names);
    }
    transaction->begun = transaction->active = transaction->read_only = false;
    transaction->waited = transaction->deleted_entries = false;
    transaction->engine_joined = transaction->engine_wrote = transaction->irreversible = false;
    transaction->changed_plain = transaction->changed_temporary_plain = false;
    transaction->named_temporary = transaction->defined_temporary = false;
    transaction->log_joined_first = false;
    transaction->xid = transaction->snapshot = 0;
    if (transaction->xa_state != MKB_XA_NONE)
        engine->xa_transactions.entries.items[transaction->xa_entry].pointer = NULL;
    transaction->xa_state = MKB_XA_NONE;
    if (transaction->session)
        transaction->session->running.undo_mark = 0;
}

static bool end_with_log(struct mkb_session *session, bool commits, bool keeps_gtid,
                         struct mkb_error *err)
{
    /* A GTID that the session holds is logged, as an empty transaction, even with sql_log_bin off.
     */
    if (mkb_session_logs(session) ||
        (session->engine->logging && mkb_log_gtid_state(session->log) != MKB_LOG_GTID_AUTOMATIC)) {
        if (!mkb_transaction_end_in_log(session, commits, keeps_gtid, err))
            return false;
        /* Recovery rolls back what a crash has kept from reaching the log whole. */
        commits = commits && !mkb_log_is_torn(session->engine->log);
    }
    mkb_transaction_end(session->engine, session->transaction, commits);
    return true;
}

bool mkb_transaction_commit(struct mkb_session *session, struct mkb_error *err)
{
    return end_with_log(session, true, false, err);
}

bool mkb_transaction_rollback(struct mkb_session *session, struct mkb_error *err)
{
    return end_with_log(session, false, false, err);
}

bool mkb_transaction_commit_changes(struct mkb_session *session, struct mkb_error *err)
{
    return end_with_log(session, true, true, err);
}

bool mkb_implicit_commit(struct mkb_session *session, struct mkb_error *err)
{
    if (session->transaction->xa_state != MKB_XA_NONE)
        return mkb_xa_fail_state(session->transaction, err);
    if (!session->transaction->active && !session->transaction->tables.count)
        return true;
    return mkb_transaction_commit_changes(session, err);
}

static void pass_isolation_on(struct mkb_session *session)
{
    session->has_next_isolation = true;
    session->next_isolation = session->transaction->isolation;
}

bool mkb_transaction_begin(struct mkb_session *session, struct mkb_error *err)
{
    /* One that begins by ending another does not look at the session's isolation level again. */
    if (session->transaction->active)
        pass_isolation_on(session);
    if (!mkb_implicit_commit(session, err))
        return false;
    if (session->locked_tables.count)
        mkb_unlock_tables(session);
    mkb_transaction_activate(session);
    session->transaction->begun = true;
    return true;
}

bool mkb_transaction_run(struct mkb_session *session, const struct mkb_statement *statement,
                         struct mkb_error *err)
{
    const struct mkb_transaction_control *control = &statement->transaction;
    struct mkb_transaction *transaction = session->transaction;
    bool read_only = transaction->read_only;

    if (statement->kind == MKB_STATEMENT_BEGIN) {
        if (!mkb_transaction_begin(session, err))
            return false;
        transaction->read_only |= control->read_only;
        transaction->engine_joined = control->consistent_snapshot;
        if (control->consistent_snapshot) {
            transaction->xid = session->running.query_id;
            mkb_take_snapshot(session);
        }
        return true;
    }
    if (transaction->xa_state != MKB_XA_NONE)
        return mkb_xa_fail_state(transaction, err);
    if (control->release)
        return mkb_refuse(err,
                          "RELEASE is not supported; leave it out, and go on in a new session");
    if (control->chain && transaction->active)
        pass_isolation_on(session);
    if (!end_with_log(session, statement->kind == MKB_STATEMENT_COMMIT, false, err) ||
        (control->chain && !mkb_transaction_begin(session, err)))
        return false;
    transaction->read_only |= control->chain && read_only;
    return true;
}
