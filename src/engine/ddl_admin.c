/* ANALYZE, OPTIMIZE and FLUSH. */
#include "engine/alter.h"
#include "store/beliefs.h"

/* These statements report a missing table in their result, and do not fail. */
static bool find_table(struct mkb_ddl *ddl, const struct mkb_object_name *name,
                       struct mkb_table **table)
{
    struct mkb_full_name full;

    if (!mkb_ddl_resolve(ddl, name, &full))
        return false;
    *table = mkb_catalog_table(ddl->catalog, &ddl->session->temporary, full.database, full.name);
    return true;
}

/* InnoDB optimizes a table by building it anew, for which the server evaluates its defaults. */
static bool rebuild(struct mkb_ddl *ddl, struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        const struct mkb_type *type = &table->schema->columns[i].type;
        const struct mkb_column_rules *rules = &table->rules[i];

        mkb_alter_note_default(ddl, type, rules);
        if (rules->default_kind == MKB_DEFAULT_FIELD && rules->default_field.data)
            ddl->session->values.used_zone |=
                type->kind == MKB_TYPE_TIMESTAMP ||
                (type->kind == MKB_TYPE_DATETIME && ddl->has[MKB_DATETIME_STORE_USES_ZONE]);
    }
    mkb_ddl_touch(ddl, table->schema->database);
    /* The parent of a foreign key adds a database with no name. */
    if (table->references.count)
        mkb_ddl_touch(ddl, MKB_LITERAL(""));
    table->row_versions = 0;
    table->built_at = ++ddl->catalog->version;
    for (size_t i = 0; i < table->references.count; i++)
        mkb_ddl_close_ends(ddl, table->references.items[i]);
    for (size_t i = 0; i < table->foreign_keys.count; i++)
        mkb_ddl_store_anew(ddl, table->foreign_keys.items[i]);
    mkb_catalog_list_children(table);
    return mkb_ddl_restore_float_defaults(ddl, table);
}

static bool compact(struct mkb_ddl *ddl, struct mkb_table *table)
{
    if (ddl->settings->binlog_format != MKB_FORMAT_ROW)
        mkb_ddl_touch(ddl, table->schema->database);
    return mkb_store_compact(table->rows, ddl->err);
}

bool mkb_ddl_maintain(struct mkb_ddl *ddl)
{
    const struct mkb_name_list_statement *statement = &ddl->statement->tables;
    bool optimizes = ddl->statement->kind == MKB_STATEMENT_OPTIMIZE;

    for (size_t i = 0; i < statement->names.count; i++) {
        struct mkb_table *table;

        if (!find_table(ddl, &statement->names.items[i], &table))
            return false;
        if (!table)
            continue;
        mkb_store_note_analysis(table->rows, optimizes);
        if (table->schema->transactional
                ? optimizes && !rebuild(ddl, table)
                : (optimizes || statement->repairs) && !compact(ddl, table))
            return false;
        if (optimizes || statement->repairs ||
            (statement->has_histogram && ddl->has[MKB_HISTOGRAM_CLOSES_TABLE]) ||
            ddl->has[MKB_ANALYZE_CLOSES_TABLE])
            mkb_catalog_close_table(ddl->catalog, table);
    }
    return statement->local || mkb_ddl_log(ddl);
}

static bool flush_tables(struct mkb_ddl *ddl, const mkb_object_names *names)
{
    if (!names->count)
        mkb_catalog_close_tables(ddl->catalog);
    for (size_t i = 0; i < names->count; i++) {
        struct mkb_table *table;

        if (!find_table(ddl, &names->items[i], &table))
            return false;
        if (table)
            mkb_catalog_close_table(ddl->catalog, table);
    }
    return true;
}

bool mkb_ddl_flush(struct mkb_ddl *ddl)
{
    const struct mkb_flush *flush = &ddl->statement->flush;
    struct mkb_session *session = ddl->session;

    if (flush->targets & MKB_FLUSH_TABLES && !flush_tables(ddl, &flush->tables))
        return false;
    if (flush->targets & (MKB_FLUSH_LOGS | MKB_FLUSH_BINARY_LOGS))
        return !session->engine->logging ||
               mkb_log_rotate(session->engine->log, session->running.time, ddl->err);
    if (flush->targets & MKB_FLUSH_PRIVILEGES) {
        /* MySQL reads the times of password changes back from its tables. */
        session->values.used_zone = ddl->has[MKB_FLUSH_PRIVILEGES_USES_ZONE];
        ddl->event.not_ddl = true;
    }
    return flush->local || flush->with_read_lock || mkb_ddl_log(ddl);
}
