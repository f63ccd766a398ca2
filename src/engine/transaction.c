/* The beginning and the end of a transaction, and of a statement within one. */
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
    mkb_map_free(&transaction->shared_rows);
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
    if (commits)
        mkb_undo_commit(&transaction->undo);
    else
        mkb_undo_rollback(&transaction->undo, 0, false);
    mkb_release_holds(engine, transaction);
    if (transaction->waiters)
        mkb_wake_waiters(engine, transaction);
    if (transaction->savepoint_names.entries.count) {
        transaction->savepoints.count = 0;
        mkb_map_free(&transaction->savepoint_names);
    }
    transaction->begun = transaction->active = transaction->read_only = false;
    transaction->waited = false;
    transaction->engine_joined = transaction->engine_wrote = transaction->irreversible = false;
    transaction->changed_plain = transaction->changed_temporary_plain = false;
    transaction->defined_temporary = false;
    transaction->xid = 0;
    transaction->xa_state = MKB_XA_NONE;
    if (transaction->session)
        transaction->session->running.undo_mark = 0;
}

static bool end_with_log(struct mkb_session *session, bool commits, bool keeps_gtid,
                         struct mkb_error *err)
{
    struct mkb_log_query query;
    struct mkb_log_commit commit;

    if (mkb_session_logs(session)) {
        if (!mkb_session_commit_record(session, &query, &commit, err))
            return false;
        commit.keeps_gtid = keeps_gtid;
        if (!(commits ? mkb_log_commit : mkb_log_rollback)(session->log, &commit, err))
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

/* Unlike COMMIT, this does not spend a GTID on a transaction that is empty. */
static bool commit_changes(struct mkb_session *session, struct mkb_error *err)
{
    return end_with_log(session, true, true, err);
}

bool mkb_implicit_commit(struct mkb_session *session, struct mkb_error *err)
{
    if (session->transaction->xa_state != MKB_XA_NONE)
        return mkb_xa_fail_state(session->transaction, err);
    if (!session->transaction->active && !session->transaction->tables.count)
        return true;
    return commit_changes(session, err);
}

bool mkb_transaction_begin(struct mkb_session *session, struct mkb_error *err)
{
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
        if (control->consistent_snapshot)
            transaction->xid = session->running.query_id;
        return true;
    }
    if (transaction->xa_state != MKB_XA_NONE)
        return mkb_xa_fail_state(transaction, err);
    if (control->release)
        return mkb_refuse(err,
                          "RELEASE is not supported; leave it out, and go on in a new session");
    if (!end_with_log(session, statement->kind == MKB_STATEMENT_COMMIT, false, err) ||
        (control->chain && !mkb_transaction_begin(session, err)))
        return false;
    transaction->read_only |= control->chain && read_only;
    return true;
}

void mkb_statement_open(struct mkb_session *session, int64_t start, struct mkb_error *err)
{
    int64_t time = session->has_timestamp ? session->timestamp : start;

    session->engine->clock = start;
    session->reservations.count = session->reservations_used = 0;
    if (session->arena.blocks)
        mkb_arena_reset(&session->arena);
    session->running = (struct mkb_running){.time = time,
                                            .start = start,
                                            .now = start,
                                            .query_id = session->engine->next_query_id++,
                                            .undo_mark = session->transaction->undo.count};
    session->values =
        (struct mkb_value_context){.dialect = session->dialect,
                                   .sql_mode = session->settings.sql_mode,
                                   .zone = &session->zone,
                                   .connection = session->settings.collation_connection,
                                   .now = time,
                                   .arena = &session->arena,
                                   .err = err};
}

bool mkb_statement_use(struct mkb_session *session, struct mkb_table *table, bool writes,
                       struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    const struct mkb_engine *engine = session->engine;
    struct mkb_table_hold *hold;

    if ((engine->table_lockers.count || engine->blocked.count) &&
        !mkb_pass_table_locks(session, table, writes, err))
        return false;
    if (table->schema->transactional && !transaction->active)
        mkb_transaction_activate(session);
    if (writes && !table->temporary &&
        (transaction->active ? transaction->read_only : session->read_only))
        return mkb_fail_sql(err, ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION,
                            "Cannot execute statement in a READ ONLY transaction");
    if (table->schema->transactional && !transaction->xid)
        transaction->xid = session->running.query_id;
    transaction->engine_joined |= table->schema->transactional;
    session->running.uses_parent |= table->references.count > 0;
    session->running.uses_temporary |= table->temporary;
    hold = mkb_hold_table(transaction, table, err);
    if (!hold)
        return false;
    hold->writes |= writes;
    return true;
}

bool mkb_statement_undo_changes(struct mkb_session *session, bool keep_locks, struct mkb_error *err)
{
    mkb_undo_rollback(&session->transaction->undo, session->running.undo_mark, keep_locks);
    if (mkb_session_logs(session) && !mkb_statement_end_in_log(session, false, err))
        return false;
    session->running.mapped = false;
    return true;
}

/* `err` holds why the statement failed, and is replaced only if taking it back fails too. */
static void close_failed(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_error worse = {0};
    bool has_text = session->running.by_text && session->running.changed_plain;
    bool closed;

    if (err->status != MKB_SQL_ERROR)
        return;
    closed = (!has_text || mkb_statement_log_text(session, err->sql_code, &worse)) &&
             mkb_statement_undo_changes(session, true, &worse);
    mkb_undo_commit(&session->plain_undo);
    mkb_wake_waiters(session->engine, session->transaction);
    if (closed && !mkb_session_holds_changes(session))
        closed = mkb_transaction_rollback(session, &worse);
    if (!closed)
        *err = worse;
}

bool mkb_statement_close(struct mkb_session *session, int64_t now, bool succeeded,
                         struct mkb_error *err)
{
    struct mkb_running *running = &session->running;

    session->engine->clock = running->now = now;
    if (!succeeded) {
        close_failed(session, err);
        return false;
    }
    running->by_text &= !running->is_impossible;
    if (running->by_text && !mkb_statement_log_text(session, 0, err))
        return false;
    session->transaction->engine_wrote |= running->engine_wrote;
    if (running->logged && !mkb_statement_end_in_log(session, true, err))
        return false;
    if (session->plain_undo.count) {
        mkb_undo_commit(&session->plain_undo);
        mkb_wake_waiters(session->engine, session->transaction);
    }
    if (running->first_generated_id)
        session->last_insert_id = running->first_generated_id;
    return mkb_session_holds_changes(session) || commit_changes(session, err);
}
