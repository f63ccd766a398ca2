/* The metadata locks that DDL and LOCK TABLES wait for. */
#include "base/sql_error.h"
#include "engine/catalog_edit.h"
#include "engine/locks.h"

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

/* `table` may be NULL: one that is missing is for the statement itself to report. */
static bool pass_own_locks(struct mkb_session *session, const struct mkb_table *table,
                           struct mkb_error *err)
{
    if (session->running.statement->kind != MKB_STATEMENT_TRUNCATE ||
        session->dialect->has[MKB_TRUNCATE_LOCKS_TABLE_ANEW])
        lock_last(&session->locked_tables, table);
    return !table || mkb_check_own_table_locks(session, table, (struct mkb_slice){0}, true, err);
}

static bool pass_for_ddl(struct mkb_session *session, const struct mkb_object_name *name,
                         struct mkb_error *err)
{
    const struct mkb_table *table = find_table(session, name);

    return pass_own_locks(session, table, err) &&
           (!table || mkb_pass_users(session, table, true, err));
}

const struct mkb_table *mkb_find_busy_relative(const struct mkb_session *session,
                                               const struct mkb_table *table, bool parents_too)
{
    if (!session->dialect->has[MKB_DATA_DICTIONARY])
        return NULL;
    for (size_t i = 0; i < table->references.count; i++) {
        if (mkb_find_user(session, table->references.items[i]->child, true))
            return table->references.items[i]->child;
    }
    for (size_t i = 0; parents_too && i < table->foreign_keys.count; i++) {
        const struct mkb_table *parent = table->foreign_keys.items[i]->parent;

        if (parent && mkb_find_user(session, parent, true))
            return parent;
    }
    return NULL;
}

static bool pass_relatives(struct mkb_session *session, const struct mkb_table *table,
                           bool parents_too, struct mkb_error *err)
{
    const struct mkb_table *busy =
        table ? mkb_find_busy_relative(session, table, parents_too) : NULL;

    return !busy || mkb_pass_users(session, busy, true, err);
}

/*
 * An ALTER takes its locks step by step, and may fail between them, so it passes them itself. One
 * that is known to wait starts to do so here, before the time that it takes.
 */
static bool pass_for_alter(struct mkb_session *session, const struct mkb_object_name *name,
                           struct mkb_error *err)
{
    const struct mkb_table *table = find_table(session, name);

    if (!pass_own_locks(session, table, err))
        return false;
    return !table || !session->running.expects_wait || session->running.waits ||
           (mkb_pass_users(session, table, false, err) &&
            mkb_pass_users(session, table, true, err) &&
            pass_relatives(session, table, false, err));
}

static bool pass_listed(struct mkb_session *session, const struct mkb_statement *statement,
                        struct mkb_error *err)
{
    const mkb_object_names *names = &statement->tables.names;
    bool passed = true;

    for (size_t i = 0; passed && i < names->count; i++)
        passed = pass_for_ddl(session, &names->items[i], err);
    for (size_t i = 0; passed && statement->kind != MKB_STATEMENT_TRUNCATE && i < names->count; i++)
        passed = pass_relatives(session, find_table(session, &names->items[i]),
                                statement->kind != MKB_STATEMENT_OPTIMIZE, err);
    return passed;
}

static bool pass_for_create(struct mkb_session *session, const struct mkb_create_table *create,
                            struct mkb_error *err)
{
    bool passed = !create->or_replace || pass_for_ddl(session, &create->table, err);

    if (session->locked_tables.count && !find_table(session, &create->table))
        return mkb_fail_sql(err, ER_TABLE_NOT_LOCKED,
                            "Table '%.*s' was not locked with LOCK TABLES",
                            MKB_SHOW(create->table.name.text));
    for (size_t i = 0; passed && i < create->def.keys.count; i++) {
        const struct mkb_key_def *key = &create->def.keys.items[i];
        const struct mkb_table *parent = key->kind == MKB_KEY_FOREIGN && !key->on_column &&
                                                 session->dialect->has[MKB_DATA_DICTIONARY]
                                             ? find_table(session, &key->references.table)
                                             : NULL;

        passed = !parent || mkb_pass_users(session, parent, true, err);
    }
    return passed;
}

static bool pass_database(struct mkb_session *session, struct mkb_slice name, struct mkb_error *err)
{
    const struct mkb_database *database = mkb_catalog_database(&session->engine->catalog, name);

    for (size_t i = 0; database && i < database->tables.entries.count; i++) {
        const struct mkb_table *table = database->tables.entries.items[i].pointer;

        if (table && !mkb_pass_users(session, table, true, err))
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
    return !entry || !entry->pointer || mkb_pass_users(session, entry->pointer, true, err);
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

            passed = !table || mkb_pass_users(session, table, lock->write, err);
        }
        return passed;
    case MKB_STATEMENT_ALTER_TABLE:
    case MKB_STATEMENT_CREATE_INDEX:
    case MKB_STATEMENT_DROP_INDEX:
        return pass_for_alter(session, &statement->alter_table.table, err);
    case MKB_STATEMENT_DROP_TABLE:
    case MKB_STATEMENT_RENAME_TABLE:
    case MKB_STATEMENT_TRUNCATE:
    case MKB_STATEMENT_OPTIMIZE:
        return pass_listed(session, statement, err);
    case MKB_STATEMENT_CREATE_TABLE:
        return pass_for_create(session, &statement->create_table, err);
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

static struct mkb_table *first_changed(const struct mkb_session *session)
{
    const struct mkb_statement *statement = session->running.statement;

    if (statement->kind == MKB_STATEMENT_RENAME_TABLE)
        return find_table(session, &statement->tables.names.items[0]);
    if (statement->kind >= MKB_STATEMENT_ALTER_TABLE && statement->kind <= MKB_STATEMENT_DROP_INDEX)
        return find_table(session, &statement->alter_table.table);
    return NULL;
}

/* DDL has closed its table by then, unless it is a copy that waits for a parent's row. */

bool mkb_wait_inside_innodb(struct mkb_session *session, const struct mkb_table *table,
                            struct mkb_transaction *holder, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;
    struct mkb_table *altered = first_changed(session);

    if (altered &&
        (session->dialect->has[MKB_ALTERS_AS_MARIADB] || mkb_find_hold(&holder->tables, altered)))
        mkb_catalog_close_table(&session->engine->catalog, altered);
    /* MariaDB flags such a wait, but OPTIMIZE forgets it before it is logged. */
    session->transaction->waited |= statement->kind != MKB_STATEMENT_OPTIMIZE;
    return mkb_wait_for(session, MKB_WAIT_METADATA, table, holder, err);
}

/*
 * DDL also waits for locks that are not kept here, such as InnoDB's on the tables of a foreign key.
 * That it does, the step's `waits` says.
 */
static bool pass_unseen_locks(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;

    for (size_t i = 0; i < mkb_transaction_count(engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(engine, i);

        for (size_t k = 0; other != session->transaction && k < other->tables.count; k++) {
            const struct mkb_table *table = other->tables.items[k].table;

            if (table->foreign_keys.count || table->references.count)
                return mkb_wait_inside_innodb(session, table, other, err);
        }
    }
    return true;
}

bool mkb_pass_metadata_locks(struct mkb_session *session, const struct mkb_statement *statement,
                             struct mkb_error *err)
{
    const struct mkb_running *running = &session->running;

    return pass_named(session, statement, err) &&
           (!running->expects_wait || running->waits ||
            (statement->kind == MKB_STATEMENT_CREATE_TABLE && statement->create_table.select) ||
            pass_unseen_locks(session, err));
}
