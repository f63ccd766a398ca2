/* What comes before the rows of a statement: its tables, its format, and whether it may run. */
#include "engine/dml.h"

#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/locks.h"
#include "engine/row_writer.h"

/* What the statement's targets are, as far as logging cares. */
struct writes {
    bool transactional, plain;
    bool trigger_generates_ids;
    bool uses_temporary;
};

static struct writes writes_of(const struct mkb_session *session)
{
    struct writes writes = {0};

    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_target *target = &session->targets.items[i];
        const struct mkb_table *table = target->table;

        writes.uses_temporary |= table->temporary;
        if (!target->operations || table->temporary)
            continue;
        writes.transactional |= table->schema->transactional;
        writes.plain |= !table->schema->transactional;
        writes.trigger_generates_ids |= target->by_trigger && table->has_auto_increment;
    }
    return writes;
}

static bool is_unsafe_insert(const struct mkb_insert *insert, const struct mkb_table *table)
{
    uint32_t unique_keys = 0;

    for (uint32_t i = 0; i < table->schema->key_count; i++)
        unique_keys += table->schema->keys[i].unique;
    if (insert->on_duplicate.count && unique_keys > 1)
        return true;
    return insert->select &&
           (insert->ignore || insert->replace || insert->on_duplicate.count ||
            insert->select->rows.has_limit ||
            (table->has_auto_increment && insert->select->rows.from.table.name.text.data));
}

/* Whether a replica could get another result from the text, so that MIXED logs rows. */
static bool is_unsafe(const struct mkb_statement *statement, const struct mkb_table *table)
{
    if (statement->kind == MKB_STATEMENT_INSERT)
        return is_unsafe_insert(&statement->insert, table);
    return statement->modify.rows.has_limit ||
           (statement->kind == MKB_STATEMENT_UPDATE && statement->modify.ignore);
}

static bool has_other_parent(const struct mkb_table *table)
{
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        if (table->foreign_keys.items[i]->parent != table)
            return true;
    }
    return false;
}

/*
 * Where the SQL layer handles foreign keys, their tables count like a trigger's: AUTO_INCREMENT is
 * unsafe in one that a cascade changes and, unless cascades only delete, in the statement's own.
 */
static bool is_unsafe_with_foreign_keys(const struct mkb_session *session)
{
    const struct mkb_target *own = &session->targets.items[0];

    if (!session->dialect->has[MKB_CASCADES_ARE_LOGGED] ||
        (own->operations == 1U << MKB_LOG_INSERT && !has_other_parent(own->table)))
        return false;
    for (size_t i = 1; i < session->targets.count; i++) {
        const struct mkb_target *target = &session->targets.items[i];

        if (!target->by_foreign_key)
            continue;
        if (target->operations && target->table->has_auto_increment)
            return true;
        if (!(target->operations >> MKB_LOG_DELETE & 1) && own->table->has_auto_increment)
            return true;
    }
    return false;
}

static bool is_unsure_in_mixed(const struct mkb_dialect *dialect,
                               const struct mkb_statement *statement)
{
    if (statement->kind != MKB_STATEMENT_INSERT)
        return dialect->has[MKB_MIXED_LOOKS_AT_KEYS] && statement->modify.rows.order.count;
    if (statement->insert.select)
        return dialect->has[MKB_MIXED_SELECT_HAS_ODD_BITMAP];
    return dialect->has[MKB_MIXED_LOOKS_AT_KEYS] && statement->insert.on_duplicate.count;
}

static bool list_databases(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_statement_text_log *text_log = &session->text_log;

    text_log->databases.count = 0;
    for (size_t i = 0; i < session->targets.count; i++) {
        struct mkb_slice name = session->targets.items[i].table->schema->database;
        struct mkb_slice *names = text_log->databases.items;
        size_t at = 0;

        while (at < text_log->databases.count && mkb_slice_compare(names[at], name) > 0)
            at++;
        if (at < text_log->databases.count && mkb_slice_equal(names[at], name))
            continue;
        if (!mkb_list_add(&text_log->databases, err))
            return false;
        names = text_log->databases.items;
        memmove(names + at + 1, names + at, (text_log->databases.count - 1 - at) * sizeof *names);
        names[at] = name;
    }
    return true;
}

static bool choose_format(struct mkb_session *session, struct mkb_error *err)
{
    struct writes writes = writes_of(session);
    const struct mkb_statement *statement = session->running.statement;
    bool mixed = session->settings.binlog_format == MKB_FORMAT_MIXED;
    bool in_xa = session->transaction->xa_state != MKB_XA_NONE &&
                 session->dialect->has[MKB_MIXED_LOGS_XA_AS_ROWS];
    bool needs_rows = writes.transactional && session->transaction->isolation < MKB_REPEATABLE_READ;

    if (writes.uses_temporary ||
        (writes.plain && (writes.transactional || session->transaction->has_logged)))
        return mkb_refuse(err, "temporary tables, and MyISAM changes "
                               "among InnoDB ones are supported only with binlog_format ROW");
    if (mixed && session->targets.items[0].table->triggers.count && !writes.trigger_generates_ids &&
        !needs_rows && session->targets.count > 1)
        return mkb_refuse(err, "a trigger that uses other tables is not supported with "
                               "binlog_format MIXED; use ROW or STATEMENT");
    if (mixed && (needs_rows || in_xa || writes.trigger_generates_ids ||
                  is_unsafe_with_foreign_keys(session) ||
                  is_unsafe(statement, session->targets.items[0].table)))
        return !is_unsure_in_mixed(session->dialect, statement) ||
               mkb_refuse(err, "what this version logs for the statement with binlog_format MIXED "
                               "is not known; use ROW");
    if (needs_rows)
        return mkb_fail_sql(err, ER_BINLOG_STMT_MODE_AND_ROW_ENGINE,
                            "Cannot execute statement: InnoDB is limited to row-logging when the "
                            "isolation level is READ COMMITTED or READ UNCOMMITTED");
    session->running.by_text = true;
    session->text_log.transactional = writes.transactional;
    session->text_log.has_insert_id = session->text_log.has_last_insert_id = false;
    return list_databases(session, err);
}

bool mkb_check_gtid_consistency(const struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_settings *server = &session->engine->settings;
    struct writes writes = writes_of(session);

    if (mkb_session_logs(session) && writes.plain &&
        (writes.transactional || session->transaction->has_logged) &&
        (server->enforce_gtid_consistency == MKB_GTID_CONSISTENCY_ON ||
         server->gtid_mode == MKB_GTID_MODE_ON))
        return mkb_fail_sql(err, ER_GTID_UNSAFE_NON_TRANSACTIONAL_TABLE,
                            "Statement violates GTID consistency: a MyISAM table cannot be changed "
                            "with or after an InnoDB one; set gtid_mode and "
                            "enforce_gtid_consistency to OFF");
    return true;
}

static bool admit_writes(struct mkb_session *session, struct mkb_error *err)
{
    struct writes writes = writes_of(session);

    if (mkb_session_logs(session) && writes.plain && writes.transactional &&
        session->dialect->has[MKB_MIXED_ENGINES_REPEAT_ANNOTATION])
        return mkb_refuse(
            err, "in MariaDB, a trigger that mixes InnoDB and MyISAM tables is not supported");
    return mkb_check_gtid_consistency(session, err) &&
           (!mkb_session_logs(session) || session->settings.binlog_format == MKB_FORMAT_ROW ||
            session->running.creates_table || choose_format(session, err));
}

static bool map_locked_tables(struct mkb_session *session, struct mkb_error *err)
{
    struct writes writes;

    if (!mkb_targets_of_locks(session, err))
        return false;
    writes = writes_of(session);
    if (mkb_session_logs(session) && writes.plain && writes.transactional)
        return mkb_refuse(err,
                          "a change while both InnoDB and MyISAM tables are locked for writing is "
                          "not supported; lock them one at a time");

    return true;
}

static bool find_table(struct mkb_session *session, const struct mkb_table_ref *ref, bool writes,
                       struct mkb_table **table, struct mkb_error *err)
{
    *table = ref ? mkb_session_table(session, &ref->table, err) : NULL;
    return !ref ||
           (*table && (mkb_check_own_table_locks(session, *table, ref->alias.text, writes, err) ||
                       mkb_error_at_offset(err, ref->table.name.offset)));
}

static bool open_tables(struct mkb_session *session, const struct mkb_statement *statement,
                        struct mkb_error *err)
{
    unsigned operations = 0;
    const struct mkb_table_ref *target_name = mkb_statement_target(statement, &operations);
    bool locks = !target_name && statement->select.lock == MKB_SELECT_FOR_UPDATE;
    struct mkb_table *target, *source;

    session->targets.count = 0;

    if (!find_table(session, target_name, true, &target, err) ||
        !find_table(session, mkb_statement_source(statement), locks, &source, err))
        return false;
    if (source && source == target && session->locked_tables.count && !source->temporary &&
        mkb_slice_equal(mkb_statement_source(statement)->alias.text, target_name->alias.text))
        return mkb_fail_sql(err, ER_TABLE_NOT_LOCKED,
                            "Table '%.*s' was not locked a second time, under an alias",
                            MKB_SHOW(source->schema->name));
    if ((target || source) && session->transaction->xa_state > MKB_XA_ACTIVE)
        return mkb_xa_fail_state(session->transaction, err);
    if (target)
        return mkb_targets_open(session, target, operations, source, err) &&
               admit_writes(session, err) &&
               (!session->locked_tables.count || map_locked_tables(session, err));
    return !source || (mkb_list_push(&session->targets, ((struct mkb_target){source}), err) &&
                       mkb_statement_use(session, source, locks, err));
}

static bool run(const struct mkb_dml *dml, const struct mkb_statement *statement)
{
    switch (statement->kind) {
    case MKB_STATEMENT_INSERT:
        return mkb_dml_insert(dml, &statement->insert);
    case MKB_STATEMENT_UPDATE:
        return mkb_dml_update(dml, &statement->modify);
    case MKB_STATEMENT_DELETE:
        return mkb_dml_delete(dml, &statement->modify);
    default:
        return mkb_dml_select(dml, &statement->select);
    }
}

/* Where a gap is the obstacle is not known, so the statement waits with none of its rows. */
static bool pass_range_locks(struct mkb_session *session, struct mkb_error *err)
{
    const mkb_table_holds *holds = &session->transaction->tables;
    bool passed = true;

    for (size_t i = 0; passed && i < session->targets.count; i++)
        passed = mkb_pass_range_locks(session, session->targets.items[i].table, err);
    /* Failing those, it may be in a table that a foreign key has led to. */
    for (size_t i = 0; passed && i < holds->count; i++)
        passed = mkb_pass_range_locks(session, holds->items[i].table, err);
    if (!passed)
        mkb_undo_rollback(&session->transaction->undo, session->running.undo_mark, false);
    return passed;
}

bool mkb_dml_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err)
{
    struct mkb_dml dml = {session, err};
    const struct mkb_running *running = &session->running;
    bool done;

    if (!open_tables(session, statement, err))
        return false;
    done = run(&dml, statement);
    if (!done && err->status != MKB_SQL_ERROR)
        return false;
    for (size_t i = 0; !done && i < session->targets.count; i++) {
        if (!mkb_lock_gaps(session, session->targets.items[i].table, err))
            return false;
    }
    return (!running->expects_wait || running->has_waited || pass_range_locks(session, err)) &&
           done;
}

bool mkb_insert_run(struct mkb_session *session, const struct mkb_insert *insert,
                    struct mkb_error *err)
{
    struct mkb_dml dml = {session, err};
    struct mkb_statement statement = {.kind = MKB_STATEMENT_INSERT, .insert = *insert};

    session->running.creates_table = true;
    return open_tables(session, &statement, err) && run(&dml, &statement);
}
