/* What comes before the rows of a statement: its tables, its format, and whether it may run. */
#include "engine/dml.h"

#include "base/sql_error.h"
#include "engine/dml_finder.h"
#include "engine/dml_targets.h"
#include "engine/locks.h"
#include "engine/row_writer.h"
#include "engine/statement_format.h"
#include "engine/table_instances.h"

static bool find_table(struct mkb_session *session, const struct mkb_table_ref *ref, bool writes,
                       struct mkb_table **table, struct mkb_error *err)
{
    *table = ref ? mkb_session_table(session, &ref->table, err) : NULL;
    if (*table)
        (*table)->opened_directly = true;
    return !ref ||
           (*table && (mkb_check_own_table_locks(session, *table, ref->alias.text, writes, err) ||
                       mkb_error_at_offset(err, ref->table.name.offset)));
}

/* MySQL objects to the format only when it locks the tables, so a mistake in the text wins. */
static bool choose_format(struct mkb_session *session, struct mkb_error *err)
{
    if (mkb_choose_format(session, err))
        return true;
    if (err->status != MKB_SQL_ERROR || !session->dialect->has[MKB_TABLES_ARE_LOCKED_AFTER_PREPARE])
        return false;
    *err = (struct mkb_error){0};
    session->running.fails_at_lock = true;
    return true;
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
               choose_format(session, err) &&
               (!session->locked_tables.count || mkb_targets_under_locks(session, err));
    if (source)
        mkb_instances_open(session, source, 1);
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

/* No log shows at which of its rows such a wait was, so it is put after the last. */
static bool wait_as_expected(struct mkb_session *session, bool done, struct mkb_error *err)
{
    const struct mkb_running *running = &session->running;
    struct mkb_error wait = {0};

    if (!running->expects_wait || running->waits ||
        (!done && (err->status != MKB_SQL_ERROR || err->sql_code == ER_LOCK_WAIT_TIMEOUT)) ||
        mkb_pass_unknown_locks(session, &wait) || mkb_sit_out_wait(session, &wait))
        return done;
    *err = wait;
    return false;
}

bool mkb_dml_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err)
{
    struct mkb_dml dml = {session, err};
    struct mkb_transaction *transaction = session->transaction;
    uint64_t xid = transaction->xid;
    bool engine_joined = transaction->engine_joined, done;

    if (!open_tables(session, statement, err))
        return false;
    done = run(&dml, statement);
    /* InnoDB hears of a statement only when its tables are locked. */
    if (statement->kind != MKB_STATEMENT_SELECT && !session->running.locked &&
        session->dialect->has[MKB_TABLES_ARE_LOCKED_AFTER_PREPARE]) {
        transaction->xid = xid;
        transaction->engine_joined = engine_joined;
    }
    return wait_as_expected(session, done, err);
}

/* Looking at a condition can ask for the time zone, which then shows in the CREATE TABLE. */
static bool bind_condition(const struct mkb_dml *dml, const struct mkb_row_choice *rows)
{
    struct mkb_finder finder = {0};
    struct mkb_table *table;
    bool bound;

    if (!rows->where || !rows->from.table.name.text.data)
        return true;
    table = mkb_dml_table(dml, &rows->from, false);
    bound = table && mkb_finder_open(&finder, dml, table, rows, MKB_SOURCE_SELECTED) &&
            mkb_finder_bind(&finder, false) &&
            (!dml->session->dialect->has[MKB_CREATE_SELECT_PLANS_FIRST] || !finder.where->sources ||
             mkb_key_plan_make(&finder));

    mkb_finder_close(&finder);
    return bound;
}

bool mkb_insert_open(struct mkb_session *session, const struct mkb_insert *insert,
                     struct mkb_error *err)
{
    struct mkb_statement statement = {.kind = MKB_STATEMENT_INSERT, .insert = *insert};

    session->running.creates_table = true;
    return open_tables(session, &statement, err) &&
           bind_condition(&(struct mkb_dml){session, err}, &insert->select->rows);
}

bool mkb_insert_run(struct mkb_session *session, const struct mkb_insert *insert,
                    struct mkb_error *err)
{
    return wait_as_expected(session, mkb_dml_insert(&(struct mkb_dml){session, err}, insert), err);
}
