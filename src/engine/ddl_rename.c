/* RENAME TABLE, and what a new name does to a table's constraints and to those that name it. */
#include "base/sql_error.h"
#include "engine/draft.h"
#include "store/beliefs.h"

/* Generated names of constraints follow the table's: t_ibfk_1 becomes u_ibfk_1. */
static bool rename_constraint(struct mkb_ddl *ddl, struct mkb_slice *name, const char *infix,
                              struct mkb_slice old_table, struct mkb_slice new_table)
{
    uint64_t number;

    return !mkb_constraint_number(*name, old_table, infix, &number) ||
           mkb_constraint_name(ddl, new_table, infix, number, name);
}

static bool rename_constraints(struct mkb_ddl *ddl, struct mkb_table *table, struct mkb_slice name)
{
    struct mkb_slice old = table->schema->name;
    struct mkb_check *checks =
        mkb_arena_new(&ddl->catalog->arena, struct mkb_check, table->check_count, ddl->err);

    if (!checks)
        return false;
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        if (!rename_constraint(ddl, &table->foreign_keys.items[i]->name, "_ibfk_", old, name))
            return false;
    }
    for (size_t i = 0; i < table->check_count; i++) {
        checks[i] = table->checks[i];
        if (!rename_constraint(ddl, &checks[i].name, "_chk_", old, name))
            return false;
    }
    table->checks = checks;
    return true;
}

static bool rename_rows(struct mkb_ddl *ddl, struct mkb_store *rows,
                        const struct mkb_schema *schema)
{
    struct mkb_column_origin *origins =
        mkb_arena_new(ddl->scratch, struct mkb_column_origin, schema->column_count, ddl->err);
    struct mkb_written written;

    for (uint32_t i = 0; origins && i < schema->column_count; i++)
        origins[i] = (struct mkb_column_origin){.kept = true, .column = i};
    return origins && mkb_store_reshape(rows, schema, origins, &written, ddl->err);
}

bool mkb_ddl_check_rename(struct mkb_ddl *ddl, const struct mkb_table *table,
                          const struct mkb_full_name *name)
{
    if (table && table->temporary) {
        const struct mkb_table *other =
            mkb_catalog_table(ddl->catalog, &ddl->session->temporary, name->database, name->name);

        if (other && other->temporary)
            return mkb_ddl_fail(ddl, name->offset, ER_TABLE_EXISTS_ERROR,
                                "table '%.*s' already exists", MKB_SHOW(name->name));
    } else if (!mkb_ddl_check_free(ddl, name)) {
        return false;
    }
    if (table && table->triggers.count && !mkb_slice_equal(table->schema->database, name->database))
        return mkb_ddl_fail(ddl, name->offset, ER_TRG_IN_WRONG_SCHEMA,
                            "a table with triggers cannot move to another database");
    if (mkb_ddl_home(ddl, name))
        return true;
    if (ddl->err->sql_code == ER_BAD_DB_ERROR)
        ddl->err->sql_code =
            mkb_ddl_code(ddl, ER_ERROR_ON_RENAME, ER_BAD_DB_ERROR, ER_ERROR_ON_RENAME);
    return false;
}

bool mkb_ddl_rename_table(struct mkb_ddl *ddl, struct mkb_table *table,
                          const struct mkb_full_name *name)
{
    struct mkb_catalog *catalog = ddl->catalog;
    struct mkb_schema *schema = mkb_arena_new(&catalog->arena, struct mkb_schema, 1, ddl->err);
    const struct mkb_schema *old = table->schema;

    if (!schema)
        return false;
    *schema = *old;
    schema->database = mkb_catalog_database(catalog, name->database)->name;
    if (!mkb_arena_copy(&catalog->arena, name->name, &schema->name, ddl->err) ||
        !rename_rows(ddl, table->rows, schema))
        return false;
    mkb_store_note_close(table->rows);
    mkb_ddl_close_relatives(ddl, table);
    mkb_catalog_detach(catalog, &ddl->session->temporary, table);
    if (!rename_constraints(ddl, table, schema->name) ||
        (!table->temporary && !mkb_catalog_redirect(catalog, old, schema, ddl->err))) {
        mkb_store_free(table->rows);
        return false;
    }
    table->schema = schema;
    /* A foreign key to the table itself was not among those that were redirected. */
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        struct mkb_foreign_key *key = table->foreign_keys.items[i];

        if (mkb_slice_equal(key->parent_database, old->database) &&
            mkb_slice_equal(key->parent_name, old->name)) {
            key->parent_database = schema->database;
            key->parent_name = schema->name;
        }
    }
    return mkb_catalog_attach(catalog, &ddl->session->temporary, table, ddl->err);
}

static bool rename_view(struct mkb_ddl *ddl, struct mkb_view *view,
                        const struct mkb_full_name *from, const struct mkb_full_name *to)
{
    struct mkb_map *views = &mkb_catalog_database(ddl->catalog, from->database)->views;

    if (!mkb_slice_equal(from->database, to->database))
        return mkb_ddl_fail(ddl, to->offset, ER_FORBID_SCHEMA_CHANGE,
                            "a view cannot move to another database");
    return mkb_named_put(views, to->name, view, ddl->err) &&
           mkb_named_put(views, from->name, NULL, ddl->err);
}

static bool rename_one(struct mkb_ddl *ddl, const struct mkb_full_name *from,
                       const struct mkb_full_name *to)
{
    struct mkb_view *view = mkb_catalog_view(ddl->catalog, from->database, from->name);
    struct mkb_table *table;

    if (view)
        return mkb_ddl_check_rename(ddl, NULL, to) && rename_view(ddl, view, from, to);
    table = mkb_catalog_need_table(
        ddl->catalog, ddl->has[MKB_RENAME_TAKES_TEMPORARY_TABLES] ? &ddl->session->temporary : NULL,
        from->database, from->name, ddl->err);
    if (!table) {
        if (ddl->err->sql_code == ER_NO_SUCH_TABLE)
            ddl->err->sql_code =
                mkb_ddl_code(ddl, ER_FILE_NOT_FOUND, ER_NO_SUCH_TABLE, ER_NO_SUCH_TABLE);
        return mkb_error_at_offset(ddl->err, from->offset);
    }
    ddl->event.atomic &= table->schema->transactional;
    if (table->temporary && table->creation_was_logged)
        return mkb_ddl_refuse(ddl, from->offset,
                              "RENAME TABLE of a temporary table is supported only with "
                              "binlog_format ROW; use ALTER TABLE ... RENAME");
    return mkb_ddl_check_rename(ddl, table, to) && mkb_ddl_rename_table(ddl, table, to);
}

bool mkb_ddl_rename_tables(struct mkb_ddl *ddl)
{
    const mkb_object_names *typed = &ddl->statement->tables.names;
    struct mkb_full_name *names =
        mkb_arena_new(ddl->scratch, struct mkb_full_name, typed->count, ddl->err);
    size_t done = 0;

    for (size_t i = 0; i < typed->count; i++) {
        struct mkb_table *table;

        if (!names || !mkb_ddl_resolve(ddl, &typed->items[i], &names[i]))
            return false;
        mkb_ddl_touch(ddl, names[i].database);
        /* MySQL has reopened the tables even if the statement fails. */
        table = mkb_catalog_table(ddl->catalog, NULL, names[i].database, names[i].name);
        if (table && ddl->has[MKB_FAILED_RENAME_CLOSES_TABLES])
            mkb_catalog_close_table(ddl->catalog, table);
    }
    ddl->event.atomic = ddl->event.recoverable = true;
    while (done < typed->count && rename_one(ddl, &names[done], &names[done + 1]))
        done += 2;
    if (done == typed->count)
        return mkb_ddl_log(ddl);
    for (; done && ddl->err->status == MKB_SQL_ERROR; done -= 2)
        rename_one(ddl, &names[done - 1], &names[done - 2]);
    return false;
}
