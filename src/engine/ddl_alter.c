/* ALTER TABLE, CREATE INDEX and DROP INDEX. */
#include "base/sql_error.h"
#include "engine/alter.h"
#include "engine/locks.h"
#include "engine/table_instances.h"

struct alteration {
    struct mkb_ddl *ddl;
    const struct mkb_alter_table *statement;
    struct mkb_table *table;
    const struct mkb_alter_action *on_partitions;
    bool renames, redefines, toggles_keys;
    struct mkb_full_name new_name;
};

static bool check_demands(struct mkb_ddl *ddl, const mkb_ddl_options *options)
{
    const struct mkb_name *algorithm = mkb_ddl_option(options, "ALGORITHM");
    const struct mkb_name *lock = mkb_ddl_option(options, "LOCK");
    const char *const algorithms[] = {"DEFAULT",
                                      "COPY",
                                      "INPLACE",
                                      ddl->has[MKB_APPENDS_COLUMNS_INSTANTLY] ? "INSTANT" : NULL,
                                      ddl->has[MKB_HAS_ALGORITHM_NOCOPY] ? "NOCOPY" : NULL,
                                      NULL};
    static const char *const locks[] = {"DEFAULT", "NONE", "SHARED", "EXCLUSIVE", NULL};

    if (algorithm && !mkb_ddl_is_among(algorithm->text, algorithms))
        return mkb_ddl_fail(ddl, algorithm->offset, ER_UNKNOWN_ALTER_ALGORITHM,
                            "this version has no ALGORITHM '%.*s'", MKB_SHOW(algorithm->text));
    return !lock || mkb_ddl_is_among(lock->text, locks) ||
           mkb_ddl_fail(ddl, lock->offset, ER_UNKNOWN_ALTER_LOCK,
                        "LOCK is DEFAULT, NONE, SHARED or EXCLUSIVE");
}

static bool survey(struct alteration *a)
{
    const struct mkb_alter_table *alter = a->statement;
    const struct mkb_schema *schema = a->table->schema;

    if (alter->actions.count > MKB_MOST_CLAUSES)
        return mkb_refuse(a->ddl->err, "an ALTER TABLE can make %d changes here; split it up",
                          MKB_MOST_CLAUSES);
    a->redefines = alter->partitioning.method;
    for (size_t i = 0; i < alter->options.count; i++)
        a->redefines |= strcmp(alter->options.items[i].name, "LOCK") != 0 &&
                        (strcmp(alter->options.items[i].name, "ALGORITHM") != 0 ||
                         mkb_slice_is(alter->options.items[i].value.text, "COPY"));
    for (size_t i = 0; i < alter->actions.count; i++) {
        const struct mkb_alter_action *action = &alter->actions.items[i];

        if (action->kind >= MKB_ALTER_ADD_PARTITION) {
            if (!a->table->partitioning.method)
                return mkb_ddl_fail(a->ddl, action->offset, ER_PARTITION_MGMT_ON_NONPARTITIONED,
                                    "the table has no partitions");
            if (alter->actions.count > 1 && action->kind != MKB_ALTER_REMOVE_PARTITIONING)
                return mkb_ddl_fail(a->ddl, action->offset, ER_PARSE_ERROR,
                                    "a change of partitions must stand alone");
            a->on_partitions = action;
        }
        if (action->kind == MKB_ALTER_ADD_CHECK && !a->ddl->has[MKB_ENFORCES_CHECKS])
            continue;
        if (action->kind != MKB_ALTER_RENAME_TABLE) {
            *(action->kind == MKB_ALTER_ENABLE_KEYS ? &a->toggles_keys : &a->redefines) = true;
            continue;
        }
        if (!mkb_ddl_resolve(a->ddl, &action->new_table, &a->new_name))
            return false;
        a->renames = !mkb_slice_equal(a->new_name.name, schema->name) ||
                     !mkb_slice_equal(a->new_name.database, schema->database);
    }
    return !a->renames || mkb_ddl_check_rename(a->ddl, a->table, &a->new_name);
}

/* Sets `*emptied` if the rows of some partitions go. */
static bool alter_partitions(struct alteration *a, struct mkb_draft *draft, bool **emptied)
{
    struct mkb_ddl *ddl = a->ddl;
    const struct mkb_alter_action *action = a->on_partitions;
    const struct mkb_partitioning *old = &a->table->partitioning;
    bool truncates = action && action->kind == MKB_ALTER_TRUNCATE_PARTITION;

    if (!action)
        return mkb_draft_partition(draft, &a->statement->partitioning);
    if (!truncates && !mkb_draft_alter_partitions(draft, action))
        return false;
    if (!truncates && action->kind != MKB_ALTER_DROP_PARTITION)
        return true;
    *emptied = mkb_arena_new(ddl->scratch, bool, old->count, ddl->err);
    return *emptied &&
           mkb_partitions_choose(ddl, old, &action->names, ER_UNKNOWN_PARTITION, *emptied);
}

/* Foreign keys name their parent's columns, and must follow a change of those names. */
static bool rename_referred_columns(struct mkb_draft *draft, const struct mkb_foreign_key *old)
{
    struct mkb_ddl *ddl = draft->ddl;
    const mkb_foreign_keys *holders =
        old->child == draft->old ? &draft->table.foreign_keys : &old->child->foreign_keys;
    struct mkb_slice *names =
        mkb_arena_new(&ddl->catalog->arena, struct mkb_slice, old->column_count, ddl->err);

    for (size_t i = 0; names && i < holders->count; i++) {
        if (holders->items[i]->created != old->created)
            continue;
        for (uint32_t j = 0; j < old->column_count; j++)
            names[j] = mkb_draft_heir(draft, old->parent_columns[j])->column.name;
        holders->items[i]->parent_column_names = names;
    }
    return names;
}

static bool has_key(const struct mkb_table *table, const struct mkb_foreign_key *key)
{
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        if (table->foreign_keys.items[i]->created == key->created)
            return true;
    }
    return false;
}

static void close_ends_of_others(struct mkb_ddl *ddl, const struct mkb_table *table,
                                 const struct mkb_table *other)
{
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        if (has_key(other, table->foreign_keys.items[i]))
            continue;
        mkb_ddl_close_ends(ddl, table->foreign_keys.items[i]);
        mkb_catalog_list_children(table->foreign_keys.items[i]->parent);
    }
}

static bool install(struct mkb_draft *draft, struct mkb_table *table)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_temporary_tables *temporary = &ddl->session->temporary;
    struct mkb_table old = *table;

    if (table->rows != draft->table.rows) {
        mkb_store_free(table->rows);
        table->rows = draft->table.rows;
    }
    for (size_t i = 0; i < table->references.count; i++) {
        mkb_ddl_close_ends(ddl, table->references.items[i]);
        if (!rename_referred_columns(draft, table->references.items[i]))
            return false;
    }
    close_ends_of_others(ddl, table, &draft->table);
    mkb_catalog_detach(ddl->catalog, temporary, table);
    *table = draft->table;
    table->triggers = old.triggers;
    if (!mkb_catalog_attach(ddl->catalog, temporary, table, ddl->err))
        return false;
    close_ends_of_others(ddl, table, &old);
    mkb_catalog_list_children(table);
    return true;
}

/* The table, or one that must be locked with it, if another transaction is using that. */
static const struct mkb_table *find_busy(const struct alteration *a, bool parents_too)
{
    const struct mkb_session *session = a->ddl->session;

    return mkb_find_user(session, a->table, true)
               ? a->table
               : mkb_find_busy_relative(session, a->table, parents_too || a->renames);
}

static bool pass_locks(const struct alteration *a, const struct mkb_table *busy)
{
    return mkb_pass_users(a->ddl->session, busy ? busy : a->table, true, a->ddl->err);
}

/* A copy lets others read until it is made, so its errors come before it would wait for them. */
static bool carry_out(struct alteration *a, struct mkb_draft *draft, struct mkb_alter_plan *plan)
{
    struct mkb_ddl *ddl = a->ddl;
    bool copies = plan->method == MKB_ALTER_COPIES;
    const struct mkb_table *busy = find_busy(a, plan->changes & MKB_CHANGES_FOREIGN_KEYS);
    bool locks_in_innodb = copies ? ddl->has[MKB_ALTERS_AS_MARIADB] : plan->changes != 0;
    struct mkb_transaction *checker =
        locks_in_innodb ? mkb_find_checker(ddl->session, a->table) : NULL;

    plan->spares_old_rows = busy || checker || ddl->session->engine->table_lockers.count;
    if ((copies && !mkb_alter_check_key_ends(draft)) ||
        !mkb_pass_users(ddl->session, a->table, !copies, ddl->err) ||
        !mkb_draft_finish_in_engine(draft) || !mkb_alter_rows(draft, plan))
        return false;
    if (pass_locks(a, busy) &&
        (!checker || mkb_wait_inside_innodb(ddl->session, a->table, checker, ddl->err)) &&
        mkb_alter_settle_counter(draft, plan))
        return true;
    if (draft->table.rows != a->table->rows)
        mkb_store_free(draft->table.rows);
    return false;
}

static bool redefine(struct alteration *a)
{
    struct mkb_ddl *ddl = a->ddl;
    struct mkb_table *table = a->table;
    struct mkb_full_name name = {table->schema->database, table->schema->name};

    struct mkb_alter_plan plan = {0};
    struct mkb_draft draft;

    if (ddl->has[MKB_DATA_DICTIONARY])
        mkb_instances_open(ddl->session, table, 1);
    if (!mkb_draft_start(&draft, ddl, &name) || !mkb_draft_copy_columns(&draft, table))
        return false;
    draft.old = table;
    draft.table.temporary = table->temporary;
    draft.table.creation_was_logged = table->creation_was_logged;
    if (table->has_auto_increment)
        draft.table.next_auto_increment = table->next_auto_increment;
    if (!mkb_draft_apply_options(&draft, &a->statement->options) || !mkb_alter_apply(&draft))
        return false;
    if (draft.skipped_actions && draft.skipped_actions == a->statement->actions.count &&
        !a->statement->options.count) {
        a->redefines = false;
        return true;
    }
    if (!alter_partitions(a, &draft, &plan.emptied) || !mkb_draft_finish(&draft) ||
        !mkb_alter_make_plan(&draft, &plan) || !carry_out(a, &draft, &plan))
        return false;
    if (!a->on_partitions)
        mkb_alter_note_clock(&draft, &plan);
    return install(&draft, table);
}

bool mkb_ddl_alter_table(struct mkb_ddl *ddl)
{
    struct alteration a = {ddl};
    struct mkb_ddl_event *event = &ddl->event;
    bool does_something, truncates;

    if (!mkb_ddl_keep_statement(ddl))
        return false;
    a.statement = &ddl->statement->alter_table;
    a.table = mkb_session_table(ddl->session, &a.statement->table, ddl->err);
    if (!a.table)
        return a.statement->if_exists && mkb_ddl_forgive(ddl, ER_NO_SUCH_TABLE);
    if (!check_demands(ddl, &a.statement->options) || !survey(&a))
        return false;

    truncates = a.on_partitions && a.on_partitions->kind == MKB_ALTER_TRUNCATE_PARTITION;
    if (!truncates ||
        (ddl->settings->binlog_format != MKB_FORMAT_ROW && !ddl->has[MKB_DATA_DICTIONARY]))
        mkb_ddl_touch(ddl, a.table->schema->database);
    event->atomic = a.table->schema->transactional;
    if (!(a.redefines ? redefine(&a) : pass_locks(&a, a.renames ? find_busy(&a, true) : NULL)) ||
        (a.renames && !mkb_ddl_rename_table(ddl, a.table, &a.new_name)))
        return false;
    if (a.renames)
        mkb_ddl_touch(ddl, a.new_name.database);
    if (truncates)
        ddl->session->values.used_zone = false;
    does_something = a.redefines || a.renames || a.toggles_keys;
    if (!a.redefines && !a.renames && ddl->session->locked_tables.count)
        a.table->closes_at_unlock |= a.toggles_keys;
    else if (does_something)
        mkb_catalog_close_table(ddl->catalog, a.table);
    if (a.redefines && ddl->has[MKB_DATA_DICTIONARY])
        mkb_instances_open(ddl->session, a.table, 1);
    event->atomic &= does_something && a.table->schema->transactional && !a.table->temporary;
    event->recoverable =
        (a.table->temporary ? a.redefines : does_something || a.new_name.name.data) &&
        (!a.on_partitions || a.on_partitions->kind == MKB_ALTER_REMOVE_PARTITIONING);
    event->defines_table = ddl->statement->kind == MKB_STATEMENT_ALTER_TABLE;
    return mkb_ddl_log_change(ddl, a.table);
}
