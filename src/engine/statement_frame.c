/* The beginning and the end of a statement within a transaction. */
#include "base/sql_error.h"
#include "engine/locks.h"
#include "engine/locks_write.h"
#include "engine/statement_logging.h"

static int64_t statement_time(const struct mkb_session *session, int64_t start)
{
    return session->has_timestamp ? session->timestamp : start;
}

void mkb_statement_open(struct mkb_session *session, int64_t start, struct mkb_error *err)
{
    int64_t time = statement_time(session, start);

    session->engine->clock = start;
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

bool mkb_statement_open_again(struct mkb_session *session, uint64_t earlier, int64_t start)
{
    struct mkb_engine *engine = session->engine;
    struct mkb_running *running = &session->running;
    int64_t time = statement_time(session, start);

    /* A pin can make the ids wrap, and 0 is neither an earlier statement nor an xid. */
    if (!earlier || !engine->next_query_id)
        return false;
    if (running->query_id != earlier || engine->next_query_id != earlier + 1 || !running->mapped ||
        mkb_session_holds_changes(session) || !mkb_log_begin_rows_again(session->log, time))
        return false;
    engine->clock = running->start = running->now = start;
    running->time = session->values.now = time;
    running->query_id = engine->next_query_id++;
    running->repeats = true;
    return true;
}

/* The engine's transaction has had no part in it, and the log's ends in an Xid event. */
static bool close_repeated(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_running *running = &session->running;
    struct mkb_log_query query = {.time = running->time};
    struct mkb_log_commit commit = {&query, running->now, running->query_id, .autocommits = true};

    session->engine->activity++;
    if (session->arena.blocks)
        mkb_arena_reset(&session->arena);
    return mkb_log_end_statement(session->log, &commit, true, err) &&
           mkb_log_commit(session->log, &commit, err);
}

void mkb_take_snapshot(struct mkb_session *session)
{
    struct mkb_transaction *transaction = session->transaction;

    if (!transaction->snapshot && transaction->isolation >= MKB_REPEATABLE_READ)
        transaction->snapshot = session->engine->catalog.version + 1;
}

bool mkb_check_snapshot(const struct mkb_session *session, const struct mkb_table *table,
                        struct mkb_error *err)
{
    uint64_t snapshot = session->transaction->snapshot;
    const struct mkb_statement *statement = session->running.statement;

    if (!snapshot || snapshot > table->built_at || !table->schema->transactional ||
        table->temporary)
        return true;
    return mkb_fail_sql(err,
                        session->dialect->has[MKB_ERRORS_ARE_MARIADBS] && statement &&
                                statement->kind == MKB_STATEMENT_INSERT
                            ? ER_MARIA_HANDLER_TABLE_DEF_CHANGED
                            : ER_TABLE_DEF_CHANGED,
                        "'%.*s' was made or rebuilt after the transaction's first read, and so "
                        "cannot be read in it",
                        MKB_SHOW(table->schema->name));
}

bool mkb_statement_use(struct mkb_session *session, struct mkb_table *table, bool writes,
                       struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;

    if (!mkb_hold_metadata(session, table, writes, err))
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
    return true;
}

bool mkb_statement_undo_changes(struct mkb_session *session, struct mkb_error *err)
{
    if (!mkb_undo_in_part(session, session->running.undo_mark, err))
        return false;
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
             mkb_statement_undo_changes(session, &worse);
    mkb_undo_commit(&session->plain_undo);
    mkb_wake_waiters(session->engine, session->transaction);
    if (closed && (!mkb_session_holds_changes(session) || err->sql_code == ER_LOCK_DEADLOCK))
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
    if (running->repeats)
        return close_repeated(session, err);
    running->by_text &= !running->is_impossible;
    if (running->logged || running->by_text) {
        if (running->went_on_unseen)
            return mkb_refuse(err, "where this statement lands in the log depends on when InnoDB "
                                   "purged a deleted row; end the other transaction first");
        session->engine->activity++;
    }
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
    return mkb_session_holds_changes(session) || mkb_transaction_commit_changes(session, err);
}
