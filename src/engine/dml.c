/* What comes before the rows of a statement: its tables, its format, and whether it may run. */
#include "engine/dml.h"

#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/locks.h"
#include "engine/row_writer.h"
#include "engine/statement_format.h"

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
               (session->running.creates_table || mkb_choose_format(session, err)) &&
               (!session->locked_tables.count || mkb_targets_of_locks(session, err));
    return !source ||
           (mkb_list_push(&session->targets, ((struct mkb_target){source, locks << MKB_LOG_UPDATE}),
                          err) &&
            mkb_statement_use(session, source, locks, err) && mkb_choose_format(session, err));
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
