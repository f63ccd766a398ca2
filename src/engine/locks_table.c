/* Which tables transactions hold, and LOCK TABLES. */
#include "base/sql_error.h"
#include "engine/catalog_edit.h"
#include "engine/dml_targets.h"
#include "engine/locks.h"
#include "engine/statement_format.h"

const struct mkb_table_hold *mkb_find_hold(const mkb_table_holds *holds,
                                           const struct mkb_table *table)
{
    for (size_t i = holds->count; i-- > 0;) {
        if (holds->items[i].table == table)
            return &holds->items[i];
    }
    return NULL;
}

struct mkb_table_hold *mkb_hold_table(struct mkb_transaction *transaction, struct mkb_table *table,
                                      struct mkb_error *err)
{
    struct mkb_table_hold *hold =
        (struct mkb_table_hold *)mkb_find_hold(&transaction->tables, table);

    if (!hold && (hold = mkb_list_add(&transaction->tables, err)))
        hold->table = table;
    if (hold)
        hold->statement = transaction->session->running.query_id;
    return hold;
}

static bool pass_lock_tables(struct mkb_session *session, const struct mkb_table *table,
                             bool writes, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;

    for (size_t i = 0; i < engine->table_lockers.count; i++) {
        struct mkb_session *other = engine->table_lockers.items[i];

        for (size_t k = 0; other != session && k < other->locked_tables.count; k++) {
            const struct mkb_table_hold *hold = &other->locked_tables.items[k];

            if (hold->table == table && (writes || hold->writes))
                return mkb_wait_for(session, MKB_WAIT_TABLE, table, other->transaction, err);
        }
    }
    return true;
}

static bool pass_table_locks(struct mkb_session *session, const struct mkb_table *table,
                             bool writes, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;

    if (!pass_lock_tables(session, table, writes, err))
        return false;
    for (size_t i = 0; i < engine->blocked.count; i++) {
        const struct mkb_session *other = engine->blocked.items[i];

        if (other == session)
            break;
        if (other->wait.kind == MKB_WAIT_METADATA && other->wait.table == table &&
            !mkb_find_hold(&session->transaction->tables, table))
            return mkb_wait_for(session, MKB_WAIT_METADATA, table, other->transaction, err);
    }
    return true;
}

bool mkb_hold_metadata(struct mkb_session *session, struct mkb_table *table, bool writes,
                       struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;
    struct mkb_table_hold *hold;

    if ((engine->table_lockers.count || engine->blocked.count) &&
        !pass_table_locks(session, table, writes, err))
        return false;
    hold = mkb_hold_table(session->transaction, table, err);
    if (!hold)
        return false;
    hold->opened = true;
    hold->writes |= writes;
    return true;
}

bool mkb_check_own_table_locks(const struct mkb_session *session, const struct mkb_table *table,
                               struct mkb_slice alias, bool writes, struct mkb_error *err)
{
    struct mkb_slice name = alias.data ? alias : table->schema->name;

    if (!session->locked_tables.count || table->temporary)
        return true;
    for (size_t i = 0; i < session->locked_tables.count; i++) {
        const struct mkb_table_hold *hold = &session->locked_tables.items[i];

        if (hold->table != table ||
            !mkb_same_name(hold->alias.data ? hold->alias : table->schema->name, name))
            continue;
        return hold->writes || !writes ||
               mkb_fail_sql(err, ER_TABLE_NOT_LOCKED_FOR_WRITE,
                            "Table '%.*s' was locked with a READ lock and can't be updated",
                            MKB_SHOW(name));
    }
    return mkb_fail_sql(err, ER_TABLE_NOT_LOCKED, "Table '%.*s' was not locked with LOCK TABLES",
                        MKB_SHOW(name));
}

struct mkb_transaction *mkb_find_user(const struct mkb_session *session,
                                      const struct mkb_table *table, bool exclusive)
{
    for (size_t i = 0; i < mkb_transaction_count(session->engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(session->engine, i);
        const struct mkb_table_hold *hold = mkb_find_hold(&other->tables, table);

        if (other != session->transaction && hold && (exclusive || hold->writes) &&
            (hold->opened || session->dialect->has[MKB_DATA_DICTIONARY]))
            return other;
    }
    return NULL;
}

struct mkb_transaction *mkb_find_checker(const struct mkb_session *session,
                                         const struct mkb_table *table)
{
    for (size_t i = 0; i < mkb_transaction_count(session->engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(session->engine, i);

        if (other != session->transaction && mkb_find_hold(&other->tables, table))
            return other;
    }
    return NULL;
}

bool mkb_pass_users(struct mkb_session *session, const struct mkb_table *table, bool exclusive,
                    struct mkb_error *err)
{
    struct mkb_transaction *user = mkb_find_user(session, table, exclusive);

    return pass_lock_tables(session, table, exclusive, err) &&
           (!user || mkb_wait_for(session, MKB_WAIT_METADATA, table, user, err));
}

static bool lock_table(struct mkb_session *session, const struct mkb_table_lock *lock,
                       struct mkb_error *err)
{
    struct mkb_table_hold hold = {.table = mkb_session_table(session, &lock->table.table, err),
                                  .writes = lock->write};
    struct mkb_slice alias = lock->table.alias.text;

    return hold.table &&
           (!alias.data || mkb_arena_copy(&session->lock_names, alias, &hold.alias, err)) &&
           mkb_list_push(&session->locked_tables, hold, err) &&
           (session->settings.autocommit ||
            mkb_statement_use(session, hold.table, lock->write, err));
}

bool mkb_lock_tables(struct mkb_session *session, const struct mkb_lock_tables *locks,
                     struct mkb_error *err)
{
    bool locked = mkb_list_push(&session->engine->table_lockers, session, err);

    for (size_t i = 0; locked && i < locks->locks.count; i++)
        locked = lock_table(session, &locks->locks.items[i], err);
    if (locked && mkb_targets_of_locks(session, err) && mkb_choose_format(session, err))
        return true;
    mkb_unlock_tables(session);
    return false;
}

void mkb_unlock_tables(struct mkb_session *session)
{
    struct mkb_engine *engine = session->engine;

    for (size_t i = 0; i < session->locked_tables.count; i++) {
        struct mkb_table *table = session->locked_tables.items[i].table;

        if (table->closes_at_unlock)
            mkb_catalog_close_table(&engine->catalog, table);
        table->closes_at_unlock = false;
    }
    for (size_t i = 0; i < engine->table_lockers.count; i++) {
        if (engine->table_lockers.items[i] == session) {
            mkb_list_remove(&engine->table_lockers, i);
            session->locked_tables.count = 0;
            mkb_arena_reset(&session->lock_names);
            mkb_wake_waiters(engine, session->transaction);
            return;
        }
    }
}
