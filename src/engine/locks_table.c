/* Metadata locks and LOCK TABLES. */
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

bool mkb_pass_table_locks(struct mkb_session *session, const struct mkb_table *table, bool writes,
                          struct mkb_error *err)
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

/* With `exclusive`, even a transaction that has only read the table is in the way. */
static bool pass_users(struct mkb_session *session, const struct mkb_table *table, bool exclusive,
                       struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;

    if (!pass_lock_tables(session, table, exclusive, err))
        return false;
    for (size_t i = 0; i < mkb_transaction_count(engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(engine, i);
        const struct mkb_table_hold *hold = mkb_find_hold(&other->tables, table);

        if (other != session->transaction && hold && (exclusive || hold->writes))
            return mkb_wait_for(session, MKB_WAIT_METADATA, table, other, err);
    }
    return true;
}

static struct mkb_slice database_of(const struct mkb_session *session,
                                    const struct mkb_object_name *name)
{
    return name->database.text.data ? name->database.text : session->database;
}

static struct mkb_table *find_table(const struct mkb_session *session,
                                    const struct mkb_object_name *name)
{
    return mkb_catalog_table(&session->engine->catalog, &session->temporary,
                             database_of(session, name), name->name.text);
}

/* DDL locks a table again after it has changed it, which shows in the order of table maps. */
static void lock_last(mkb_table_holds *holds, const struct mkb_table *table)
{
    const struct mkb_table_hold *found = mkb_find_hold(holds, table);
    struct mkb_table_hold hold;
    size_t at;

    if (!found)
        return;
    hold = *found;
    at = (size_t)(found - holds->items);
    mkb_list_remove(holds, at);
    holds->items[holds->count++] = hold;
}

/* A table that is missing is for the statement itself to report. */
static bool pass_for_ddl(struct mkb_session *session, const struct mkb_object_name *name,
                         struct mkb_error *err)
{
    const struct mkb_table *table = find_table(session, name);

    if (session->running.statement->kind != MKB_STATEMENT_TRUNCATE ||
        session->dialect->has[MKB_TRUNCATE_LOCKS_TABLE_ANEW])
        lock_last(&session->locked_tables, table);
    return !table || (mkb_check_own_table_locks(session, table, (struct mkb_slice){0}, true, err) &&
                      pass_users(session, table, true, err));
}

static bool pass_database(struct mkb_session *session, struct mkb_slice name, struct mkb_error *err)
{
    const struct mkb_database *database = mkb_catalog_database(&session->engine->catalog, name);

    for (size_t i = 0; database && i < database->tables.entries.count; i++) {
        const struct mkb_table *table = database->tables.entries.items[i].pointer;

        if (table && !pass_users(session, table, true, err))
            return false;
    }
    return true;
}

static bool pass_trigger(struct mkb_session *session, const struct mkb_statement *statement,
                         struct mkb_error *err)
{
    const struct mkb_object_statement *object = &statement->object;
    const struct mkb_database *database;
    const struct mkb_map_entry *entry;

    if (statement->kind == MKB_STATEMENT_CREATE_OBJECT)
        return pass_for_ddl(session, &object->table, err);
    database = mkb_catalog_database(&session->engine->catalog, database_of(session, &object->name));
    entry = database ? mkb_map_find(&database->triggers, object->name.name.text) : NULL;
    return !entry || !entry->pointer || pass_users(session, entry->pointer, true, err);
}

static bool pass_named(struct mkb_session *session, const struct mkb_statement *statement,
                       struct mkb_error *err)
{
    bool passed = true;

    switch (statement->kind) {
    case MKB_STATEMENT_LOCK_TABLES:
        for (size_t i = 0; passed && i < statement->lock_tables.locks.count; i++) {
            const struct mkb_table_lock *lock = &statement->lock_tables.locks.items[i];
            const struct mkb_table *table = find_table(session, &lock->table.table);

            passed = !table || pass_users(session, table, lock->write, err);
        }
        return passed;
    case MKB_STATEMENT_ALTER_TABLE:
    case MKB_STATEMENT_CREATE_INDEX:
    case MKB_STATEMENT_DROP_INDEX:
        return pass_for_ddl(session, &statement->alter_table.table, err);
    case MKB_STATEMENT_DROP_TABLE:
    case MKB_STATEMENT_RENAME_TABLE:
    case MKB_STATEMENT_TRUNCATE:
    case MKB_STATEMENT_OPTIMIZE:
        for (size_t i = 0; passed && i < statement->tables.names.count; i++)
            passed = pass_for_ddl(session, &statement->tables.names.items[i], err);
        return passed;
    case MKB_STATEMENT_CREATE_TABLE:
        if (session->locked_tables.count && !find_table(session, &statement->create_table.table))
            return mkb_fail_sql(err, ER_TABLE_NOT_LOCKED,
                                "Table '%.*s' was not locked with LOCK TABLES",
                                MKB_SHOW(statement->create_table.table.name.text));
        return !statement->create_table.or_replace ||
               pass_for_ddl(session, &statement->create_table.table, err);
    case MKB_STATEMENT_DROP_DATABASE:
        return pass_database(session, statement->database.name.text, err);
    case MKB_STATEMENT_CREATE_OBJECT:
    case MKB_STATEMENT_DROP_OBJECT:
        return statement->object.kind != MKB_OBJECT_TRIGGER ||
               pass_trigger(session, statement, err);
    default:
        return true;
    }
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

/* DDL also locks tables that foreign keys join to its own. Which ones, the step's `waits` says. */
static bool pass_relatives(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;
    bool creates = session->running.statement->kind == MKB_STATEMENT_CREATE_TABLE;

    for (size_t i = 0; i < mkb_transaction_count(engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(engine, i);

        for (size_t k = 0; other != session->transaction && k < other->tables.count; k++) {
            const struct mkb_table *table = other->tables.items[k].table;

            if (creates || table->foreign_keys.count || table->references.count)
                return mkb_wait_for(session, MKB_WAIT_METADATA, table, other, err);
        }
    }
    return true;
}

bool mkb_pass_metadata_locks(struct mkb_session *session, const struct mkb_statement *statement,
                             struct mkb_error *err)
{
    const struct mkb_running *running = &session->running;

    return pass_named(session, statement, err) &&
           (!running->expects_wait || running->waits || pass_relatives(session, err));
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
