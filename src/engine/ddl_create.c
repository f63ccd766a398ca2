/* CREATE TABLE, from a list of columns or LIKE another. */
#include "base/sql_error.h"
#include "engine/draft.h"
#include "engine/show_create.h"
#include "engine/statement_format.h"
#include "engine/transaction.h"

static const struct mkb_table *find_model(struct mkb_ddl *ddl, const struct mkb_full_name *name)
{
    const struct mkb_object_name *like = &ddl->statement->create_table.like;
    struct mkb_full_name model;

    if (!mkb_ddl_resolve(ddl, like, &model))
        return NULL;
    if (!mkb_slice_equal(model.database, name->database) ||
        !mkb_slice_equal(model.name, name->name))
        return mkb_session_table(ddl->session, like, ddl->err);
    mkb_ddl_fail(ddl, model.offset, ER_NONUNIQ_TABLE, "a table cannot be made like itself");
    return NULL;
}

static bool draft_like(struct mkb_draft *draft, const struct mkb_table *model)
{
    return mkb_draft_copy_columns(draft, model) && mkb_draft_copy_keys(draft, model) &&
           mkb_draft_copy_checks(draft, model);
}

static bool draft_declared(struct mkb_draft *draft, const struct mkb_table_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;

    draft->schema->transactional =
        (draft->table.temporary ? ddl->settings->default_tmp_storage_engine
                                : ddl->settings->default_storage_engine) == MKB_DEFAULT_INNODB;
    if (!mkb_draft_apply_options(draft, &def->options))
        return false;
    for (size_t i = 0; i < def->columns.count; i++) {
        struct mkb_draft_column *column = mkb_list_add_in(ddl->scratch, &draft->columns, ddl->err);

        if (!column || !mkb_draft_declare_column(draft, &def->columns.items[i], column))
            return false;
    }
    for (size_t i = 0; i < def->keys.count; i++) {
        if (!mkb_draft_add_key(draft, &def->keys.items[i]))
            return false;
    }
    for (size_t i = 0; i < def->checks.count; i++) {
        if (!mkb_draft_add_check(draft, &def->checks.items[i]))
            return false;
    }
    for (size_t i = 0; i < def->columns.count; i++) {
        if (!mkb_draft_guard_json(draft, &def->columns.items[i]))
            return false;
    }
    return true;
}

/* sql_generate_invisible_primary_key */
static bool generate_primary_key(struct mkb_draft *draft)
{
    static const struct mkb_column_def column = {
        .name.text = {(const uint8_t *)"my_row_id", 9},
        .type.type = {MKB_TYPE_INTEGER, .width = 8, .is_unsigned = true},
        .auto_increment = true,
        .invisible = true,
    };
    struct mkb_ddl *ddl = draft->ddl;
    struct key {
        struct mkb_key_def def;
        struct mkb_key_part_def part;
    } *key = mkb_arena_new(&ddl->catalog->arena, struct key, 1, ddl->err);
    struct mkb_draft_column *columns;

    for (size_t i = 0; i < draft->columns.count; i++) {
        if (draft->columns.items[i].rules.auto_increment)
            return mkb_fail_sql(ddl->err, ER_GIPK_FAILED_AUTOINC_COLUMN_EXISTS,
                                "a generated primary key must be the only AUTO_INCREMENT column");
    }
    if (mkb_draft_column(draft, column.name.text))
        return mkb_fail_sql(ddl->err, ER_GIPK_COLUMN_EXISTS,
                            "the generated primary key needs the name my_row_id");
    if (!key || !mkb_list_add_in(ddl->scratch, &draft->columns, ddl->err))
        return false;
    columns = draft->columns.items;
    memmove(columns + 1, columns, (draft->columns.count - 1) * sizeof *columns);
    key->part.column = column.name;
    key->def = (struct mkb_key_def){MKB_KEY_PRIMARY, .parts = {&key->part, 1, 1}};
    draft->generates_primary_key = true;
    return mkb_draft_declare_column(draft, &column, columns) && mkb_draft_add_key(draft, &key->def);
}

static bool complete(struct mkb_draft *draft, struct mkb_insert *insert)
{
    const struct mkb_create_table *create = &draft->ddl->statement->create_table;

    if (create->select && !mkb_draft_add_selected(draft, insert))
        return false;
    if (draft->ddl->settings->sql_generate_invisible_primary_key && draft->schema->transactional &&
        !create->like.name.text.data && !mkb_draft_index(draft, MKB_LITERAL("PRIMARY")) &&
        !generate_primary_key(draft))
        return false;
    return mkb_draft_partition(draft, &create->def.partitioning) && mkb_draft_finish(draft) &&
           mkb_draft_finish_in_engine(draft);
}

static struct mkb_table *install(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_table *table = mkb_arena_new(&ddl->catalog->arena, struct mkb_table, 1, ddl->err);

    if (!table)
        return NULL;
    *table = draft->table;
    table->rows = mkb_store_new(table->schema, ddl->err);
    if (!table->rows ||
        !mkb_catalog_attach(ddl->catalog, &ddl->session->temporary, table, ddl->err))
        return NULL;
    mkb_ddl_close_relatives(ddl, table);
    return table;
}

/* Logs the table in full, where a replica could not make the same one from the typed text. */
static bool describe(struct mkb_ddl *ddl, const struct mkb_table *table, bool names_engine)
{
    struct mkb_show_create show = mkb_ddl_show_create(ddl);

    show.names_engine = names_engine;
    return table->temporary || !mkb_session_logs(ddl->session) ||
           mkb_show_create_table(&ddl->text, table, &show, ddl->err);
}

static bool log_create(struct mkb_ddl *ddl, const struct mkb_full_name *name,
                       const struct mkb_table *made, const struct mkb_table *model)
{
    const struct mkb_create_table *create = &ddl->statement->create_table;

    if (!made &&
        (create->select || !(create->temporary || ddl->has[MKB_LOGS_CREATE_OF_EXISTING_TABLE])))
        return true;
    if (!model)
        mkb_ddl_touch(ddl, name->database);
    ddl->event.recoverable = true;
    if (create->temporary)
        return !mkb_ddl_logs_temporary(ddl) ||
               mkb_ddl_log_temporary(ddl, made && made->schema->transactional);
    ddl->event.atomic = made && made->schema->transactional;
    if (!model || !model->temporary)
        return mkb_ddl_log(ddl);
    ddl->event.flags = MKB_FLAG_THREAD_SPECIFIC;
    if (model->creation_was_logged && mkb_ddl_logs_temporary(ddl))
        return mkb_ddl_log(ddl);
    ddl->event.recoverable = false;
    return !made || (describe(ddl, made, true) && mkb_ddl_log(ddl));
}

/* Sets `*taken` if IF NOT EXISTS leaves nothing to do. OR REPLACE drops what is in the way. */
static bool make_room(struct mkb_ddl *ddl, const struct mkb_full_name *name, bool *taken)
{
    const struct mkb_create_table *create = &ddl->statement->create_table;
    struct mkb_table *table =
        mkb_catalog_table(ddl->catalog, create->temporary ? &ddl->session->temporary : NULL,
                          name->database, name->name);

    if (table && table->temporary != create->temporary)
        table = NULL;
    if (table && create->or_replace) {
        if (create->select)
            return mkb_ddl_refuse(ddl, name->offset,
                                  "CREATE OR REPLACE ... SELECT is not supported; drop the table");
        if (!mkb_ddl_check_unreferenced(ddl, table, NULL))
            return false;
        mkb_ddl_discard(ddl, table);
        ddl->event.flags = MKB_FLAG_THREAD_SPECIFIC;
        return true;
    }
    *taken =
        table || (!create->temporary && mkb_catalog_view(ddl->catalog, name->database, name->name));
    return !*taken || create->if_not_exists ||
           mkb_ddl_fail(ddl, name->offset, ER_TABLE_EXISTS_ERROR, "table '%.*s' already exists",
                        MKB_SHOW(name->name));
}

static bool check_loggable(struct mkb_ddl *ddl, const struct mkb_draft *draft)
{
    const struct mkb_create_table *create = &ddl->statement->create_table;
    bool atomic = ddl->has[MKB_CREATE_SELECT_IS_ATOMIC] && draft->schema->transactional;

    if (!mkb_session_logs(ddl->session) || !(create->temporary || create->select))
        return true;
    if (create->temporary && !mkb_ddl_check_temporary(ddl))
        return false;
    if (!create->temporary && !atomic &&
        ddl->session->engine->settings.enforce_gtid_consistency == MKB_GTID_CONSISTENCY_ON)
        return mkb_fail_sql(ddl->err, ER_GTID_UNSAFE_CREATE_SELECT,
                            "CREATE TABLE ... SELECT violates GTID consistency on this server; "
                            "create the table, then INSERT ... SELECT");
    if (atomic && !create->temporary && draft->foreign_keys.count)
        return mkb_fail_sql(ddl->err, ER_FOREIGN_KEY_WITH_ATOMIC_CREATE_SELECT,
                            "CREATE TABLE ... SELECT can declare no foreign key");
    return true;
}

static bool create_table(struct mkb_ddl *ddl)
{
    const struct mkb_create_table *create;
    const struct mkb_table *model = NULL;
    struct mkb_insert insert = {0};
    struct mkb_full_name name;
    struct mkb_draft draft;
    struct mkb_table *table;
    bool taken = false;

    if (!mkb_ddl_keep_statement(ddl))
        return false;
    create = &ddl->statement->create_table;
    ddl->event.defines_table = true;
    if (!mkb_ddl_resolve(ddl, &create->table, &name) || !mkb_draft_start(&draft, ddl, &name))
        return false;
    draft.table.temporary = create->temporary;
    draft.table.creation_was_logged = mkb_ddl_logs_temporary(ddl);
    ddl->session->turned_to_rows = mkb_session_stays_in_rows(ddl->session);
    if (create->like.name.text.data && !(model = find_model(ddl, &name)))
        return false;
    if (!(model ? draft_like(&draft, model) : draft_declared(&draft, &create->def)) ||
        !check_loggable(ddl, &draft) || !make_room(ddl, &name, &taken))
        return false;
    if (taken) {
        ddl->session->values.used_zone = false;
        return log_create(ddl, &name, NULL, model);
    }
    table = complete(&draft, &insert) ? install(&draft) : NULL;
    if (!table)
        return false;
    if (create->select)
        return mkb_ddl_fill_selected(ddl, table, &insert);
    if (draft.generates_primary_key && !describe(ddl, table, false))
        return false;
    return log_create(ddl, &name, table, model);
}

bool mkb_ddl_create_table(struct mkb_ddl *ddl)
{
    if (!create_table(ddl))
        return false;
    ddl->session->transaction->named_temporary |= ddl->statement->create_table.temporary;
    return true;
}
