/* SAVEPOINT, ROLLBACK TO and RELEASE SAVEPOINT. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "engine/catalog_edit.h"
#include "engine/locks.h"
#include "engine/locks_write.h"
#include "engine/statement_logging.h"

/* The entry of a name in any letter case, whose number is 0 while it names no savepoint. */
static struct mkb_map_entry *entry_of(struct mkb_session *session, struct mkb_slice name,
                                      struct mkb_error *err)
{
    struct mkb_folded_name room;

    return mkb_map_insert(&session->transaction->savepoint_names, mkb_fold_name(name, &room), err);
}

static void keep_savepoints(struct mkb_transaction *transaction, size_t count)
{
    while (transaction->savepoints.count > count) {
        size_t name = transaction->savepoints.items[--transaction->savepoints.count].name;

        if (name != SIZE_MAX)
            transaction->savepoint_names.entries.items[name].number = 0;
    }
}

/* The server writes the statement anew, with the name quoted. */
static bool tell_log(struct mkb_session *session, struct mkb_slice name, bool rolls_back,
                     struct mkb_log_mark *mark, struct mkb_error *err)
{
    struct mkb_buf text = {0};
    struct mkb_log_query query;
    struct mkb_log_commit commit;
    bool logged;

    if (!mkb_session_logs(session))
        return true;
    if (!session->settings.sql_quote_show_create)
        return mkb_refuse(
            err, "a savepoint with sql_quote_show_create off is not supported; turn that on");
    mkb_put_text(&text, rolls_back ? "ROLLBACK TO " : "SAVEPOINT ");
    mkb_put_sql_name(&text, name, mkb_name_quote(session->settings.sql_mode));
    logged = mkb_buf_check(&text, err) && mkb_session_commit_record(session, &query, &commit, err);
    query.text = mkb_buf_slice(&text);
    logged = logged && (rolls_back ? mkb_log_rollback_to(session->log, &commit, mark, err)
                                   : mkb_log_savepoint(session->log, &query, mark, err));
    mkb_buf_free(&text);
    return logged;
}

static bool add_savepoint(struct mkb_session *session, struct mkb_slice name,
                          struct mkb_map_entry *entry, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    struct mkb_savepoint *savepoint = mkb_list_add(&transaction->savepoints, err);

    if (!savepoint)
        return false;
    if (entry->number)
        transaction->savepoints.items[entry->number - 1].name = SIZE_MAX;
    entry->number = transaction->savepoints.count;
    savepoint->name = (size_t)(entry - transaction->savepoint_names.entries.items);
    savepoint->undo_mark = transaction->undo.count;
    savepoint->tables = transaction->tables.count;
    savepoint->engine_joined = transaction->engine_joined;
    return tell_log(session, name, false, &savepoint->log_mark, err);
}

/* Whether the tables that were first used after a savepoint are released with a rollback to it. */
static bool releases_tables(const struct mkb_session *session,
                            const struct mkb_savepoint *savepoint)
{
    const struct mkb_transaction *transaction = session->transaction;
    const bool *has = session->dialect->has;

    if ((transaction->has_spans || transaction->undo.count) &&
        (savepoint->engine_joined || has[MKB_UNDONE_LOCKS_KEEP_TABLES]))
        return false;
    return !transaction->changed_plain && !transaction->defined_temporary &&
           !(mkb_session_logs(session) && has[MKB_LOGGING_KEEPS_TABLES]);
}

/* InnoDB keeps the locks, unless the savepoint is from before it knew of the transaction. */
static bool undo_to(struct mkb_session *session, const struct mkb_savepoint *savepoint,
                    struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;

    if (releases_tables(session, savepoint))
        transaction->tables.count = savepoint->tables;
    if (savepoint->engine_joined)
        return mkb_undo_in_part(session, savepoint->undo_mark, err);
    mkb_undo_rollback(&transaction->undo, savepoint->undo_mark, false);
    mkb_release_spans(session->engine, transaction);
    return true;
}

bool mkb_savepoint_run(struct mkb_session *session, const struct mkb_statement *statement,
                       struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    const struct mkb_name *name = &statement->transaction.savepoint;
    struct mkb_map_entry *entry = entry_of(session, name->text, err);
    struct mkb_savepoint *savepoint;

    if (!entry)
        return false;
    if (transaction->xa_state > MKB_XA_ACTIVE)
        return mkb_xa_fail_state(transaction, err);
    if (statement->kind == MKB_STATEMENT_SAVEPOINT)
        return !mkb_session_holds_changes(session) ||
               add_savepoint(session, name->text, entry, err);
    if (!entry->number) {
        mkb_fail_sql(err, ER_SP_DOES_NOT_EXIST, "SAVEPOINT %.*s does not exist",
                     MKB_SHOW(name->text));
        return mkb_error_at_offset(err, name->offset);
    }
    if (statement->kind == MKB_STATEMENT_RELEASE_SAVEPOINT) {
        keep_savepoints(transaction, entry->number - 1);
        return true;
    }
    keep_savepoints(transaction, entry->number);
    savepoint = &transaction->savepoints.items[entry->number - 1];
    if (!undo_to(session, savepoint, err))
        return false;
    transaction->engine_joined = savepoint->engine_joined;
    transaction->engine_wrote &= savepoint->engine_joined;
    mkb_wake_waiters(session->engine, transaction);
    return tell_log(session, name->text, true, &savepoint->log_mark, err);
}
