/* ANALYZE, OPTIMIZE and FLUSH. */
#include "engine/alter.h"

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

/* Whether the server needs the time zone to store the table's literal defaults anew. */
static bool has_zoned_default(const struct mkb_ddl *ddl, const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        enum mkb_type_kind kind = table->schema->columns[i].type.kind;

        if (table->rules[i].default_kind == MKB_DEFAULT_FIELD &&
            table->rules[i].default_field.data &&
            (kind == MKB_TYPE_TIMESTAMP ||
             (kind == MKB_TYPE_DATETIME && ddl->has[MKB_DATETIME_STORE_USES_ZONE])))
            return true;
    }
    return false;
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
        if (optimizes && table->schema->transactional) {
            mkb_ddl_touch(ddl, table->schema->database);
            mkb_alter_note_clock(ddl, table, MKB_ALTER_BUILDS, false);
            ddl->session->values.used_zone |= has_zoned_default(ddl, table);
            table->row_versions = 0;
        }
        if (optimizes || statement->repairs ||
            (statement->has_histogram && ddl->has[MKB_HISTOGRAM_CLOSES_TABLE]) ||
            ddl->has[MKB_ANALYZE_CLOSES_TABLE])
            mkb_catalog_close_table(ddl->catalog, table);
    }
    ddl->event.blocks_workers = true;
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
        session->values.used_zone = !ddl->has[MKB_MARIADB_DDL_RULES];
        ddl->event.not_ddl = true;
    }
    return flush->local || flush->with_read_lock || mkb_ddl_log(ddl);
}
