/* XA transactions: their states, and prepared ones that have left their session. */
#include "base/sql_error.h"
#include "engine/catalog_edit.h"
#include "engine/locks.h"
#include "engine/statement_logging.h"

enum {
    MOST_ID_BYTES = 64
};

bool mkb_xa_fail_state(const struct mkb_transaction *transaction, struct mkb_error *err)
{
    static const char *const states[] = {"NON-EXISTING", "ACTIVE", "IDLE", "PREPARED"};

    return mkb_fail_sql(err, ER_XAER_RMFAIL,
                        "XAER_RMFAIL: The command cannot be executed when global transaction is in "
                        "the %s state",
                        states[transaction->xa_state]);
}

static bool fail_unknown(struct mkb_error *err)
{
    return mkb_fail_sql(err, ER_XAER_NOTA, "XAER_NOTA: Unknown XID");
}

static bool fail_outside(struct mkb_error *err)
{
    return mkb_fail_sql(err, ER_XAER_OUTSIDE,
                        "XAER_OUTSIDE: Some work is done outside global transaction");
}

static struct mkb_slice key_of(const struct mkb_log_xa *id)
{
    return mkb_slice_of(id, offsetof(struct mkb_log_xa, data) + id->gtrid_size + id->bqual_size);
}

static bool has_id(const struct mkb_transaction *transaction, const struct mkb_log_xa *id)
{
    return transaction->xa_state != MKB_XA_NONE &&
           mkb_slice_equal(key_of(&transaction->xa), key_of(id));
}

bool mkb_xa_detach(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_transaction *fresh = mkb_transaction_new(session, err);

    if (!fresh || !mkb_list_push(&session->engine->detached, session->transaction, err)) {
        mkb_transaction_free(fresh);
        return false;
    }
    session->transaction->session = NULL;
    session->transaction->position = session->engine->detached.count - 1;
    session->plain_undo.holder = session->transaction = fresh;
    session->running.undo_mark = 0;
    return true;
}

static bool start(struct mkb_session *session, const struct mkb_log_xa *id, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    struct mkb_map *all = &session->engine->xa_transactions;
    struct mkb_map_entry *entry;

    if (transaction->xa_state != MKB_XA_NONE)
        return mkb_xa_fail_state(transaction, err);
    if (transaction->active || session->locked_tables.count)
        return fail_outside(err);
    if (!(entry = mkb_map_insert(all, key_of(id), err)))
        return false;
    if (entry->pointer)
        return mkb_fail_sql(err, ER_XAER_DUPID, "XAER_DUPID: The XID already exists");
    if (!mkb_transaction_begin(session, err))
        return false;
    entry->pointer = transaction;
    transaction->xa_entry = (size_t)(entry - all->entries.items);
    transaction->xa_state = MKB_XA_ACTIVE;
    transaction->xa = *id;
    transaction->xa_logged = false;
    if (mkb_session_logs(session))
        mkb_log_xa_start(session->log, id);
    return true;
}

static bool expect_state(const struct mkb_transaction *transaction, enum mkb_xa_state state,
                         const struct mkb_log_xa *id, struct mkb_error *err)
{
    if (transaction->xa_state != state)
        return mkb_xa_fail_state(transaction, err);
    return has_id(transaction, id) || fail_unknown(err);
}

static bool prepare(struct mkb_session *session, bool one_phase, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    struct mkb_log_query query;
    struct mkb_log_commit commit;

    if (mkb_session_logs(session) &&
        !(mkb_session_commit_record(session, &query, &commit, err) &&
          mkb_log_xa_prepare(session->log, &commit, one_phase, &transaction->xa_logged, err)))
        return false;
    if (one_phase) {
        mkb_transaction_end(session->engine, transaction, true);
        return true;
    }
    transaction->xa_state = MKB_XA_PREPARED;
    /* Locks on what it has not changed may go now, or with a restart, as each version sees fit. */
    for (size_t i = 0; i < transaction->tables.count; i++)
        transaction->tables.items[i].unsure = true;
    return !session->settings.xa_detach_on_prepare || mkb_xa_detach(session, err);
}

static bool finish_prepared(struct mkb_session *session, struct mkb_transaction *transaction,
                            const struct mkb_xa_statement *xa, struct mkb_error *err)
{
    bool commits = xa->verb == MKB_XA_COMMIT;
    struct mkb_log_query query;
    struct mkb_log_commit commit;

    if (xa->one_phase)
        return mkb_refuse(err, "ONE PHASE does not apply to a prepared transaction; leave it out");
    if (transaction->xa_logged && mkb_session_logs(session)) {
        if (!mkb_session_commit_record(session, &query, &commit, err))
            return false;
        /* MariaDB counts only the engines that joined before the log did. */
        commit.engine_idle =
            transaction->session && (!transaction->engine_wrote || transaction->log_joined_first);
        if (!mkb_log_xa_finish(session->log, &commit, &transaction->xa, commits, err))
            return false;
    }
    mkb_transaction_end(session->engine, transaction, commits);
    return true;
}

static bool finish_detached(struct mkb_session *session, const struct mkb_xa_statement *xa,
                            const struct mkb_log_xa *id, struct mkb_error *err)
{
    struct mkb_engine *engine = session->engine;
    struct mkb_transaction *transaction = mkb_named_get(&engine->xa_transactions, key_of(id)),
                           *last;

    if (session->transaction->active && session->dialect->has[MKB_ERRORS_ARE_MARIADBS])
        return fail_outside(err);
    if (session->transaction->active && session->dialect->has[MKB_XA_FINISH_NEEDS_IDLE_SESSION])
        return mkb_xa_fail_state(session->transaction, err);
    if (session->transaction->active || !transaction || transaction->session)
        return fail_unknown(err);
    if (!finish_prepared(session, transaction, xa, err))
        return false;
    last = engine->detached.items[--engine->detached.count];
    last->position = transaction->position;
    engine->detached.items[last->position] = last;
    mkb_transaction_free(transaction);
    return true;
}

static bool finish(struct mkb_session *session, const struct mkb_xa_statement *xa,
                   const struct mkb_log_xa *id, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;

    if (!has_id(transaction, id))
        return finish_detached(session, xa, id, err);
    if (transaction->xa_state == MKB_XA_PREPARED)
        return finish_prepared(session, transaction, xa, err);
    if (transaction->xa_state == MKB_XA_IDLE && xa->verb == MKB_XA_ROLLBACK)
        return mkb_transaction_rollback(session, err);
    if (transaction->xa_state == MKB_XA_IDLE && xa->one_phase)
        return prepare(session, true, err);
    return mkb_xa_fail_state(transaction, err);
}

bool mkb_xa_run(struct mkb_session *session, const struct mkb_xa_statement *xa,
                struct mkb_error *err)
{
    struct mkb_log_xa id = {.format = (int64_t)xa->format,
                            .gtrid_size = (uint8_t)xa->gtrid.size,
                            .bqual_size = (uint8_t)xa->bqual.size};
    struct mkb_buf data = mkb_buf_fixed(id.data, sizeof id.data);

    if (xa->gtrid.size > MOST_ID_BYTES || xa->bqual.size > MOST_ID_BYTES)
        return mkb_fail_sql(err, ER_PARSE_ERROR, "each part of an XA id has at most 64 bytes");
    mkb_put_slice(&data, xa->gtrid);
    mkb_put_slice(&data, xa->bqual);
    switch (xa->verb) {
    case MKB_XA_START:
        return start(session, &id, err);
    case MKB_XA_END:
        if (!expect_state(session->transaction, MKB_XA_ACTIVE, &id, err))
            return false;
        session->transaction->xa_state = MKB_XA_IDLE;
        return true;
    case MKB_XA_PREPARE:
        return expect_state(session->transaction, MKB_XA_IDLE, &id, err) &&
               prepare(session, false, err);
    default:
        return finish(session, xa, &id, err);
    }
}
