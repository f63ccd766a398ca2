/* USE, and CREATE, ALTER and DROP DATABASE. */
#include "base/sql_error.h"
#include "engine/ddl_context.h"

static struct mkb_database *need_database(struct mkb_ddl *ddl)
{
    const struct mkb_name *name = &ddl->statement->database.name;
    struct mkb_full_name full = {.database = name->text.data ? name->text : ddl->session->database,
                                 .offset = name->text.data ? name->offset : ddl->statement->offset};

    return mkb_ddl_home(ddl, &full);
}

bool mkb_ddl_use(struct mkb_ddl *ddl)
{
    const struct mkb_database *database = need_database(ddl);

    if (!database)
        return false;
    ddl->session->database = database->name;
    ddl->session->settings.collation_database = database->collation;
    return true;
}

static const struct mkb_collation *stated_collation(struct mkb_ddl *ddl,
                                                    const struct mkb_collation *otherwise)
{
    const mkb_ddl_options *options = &ddl->statement->database.options;

    return mkb_ddl_collation(ddl, mkb_ddl_option(options, "CHARSET"),
                             mkb_ddl_option(options, "COLLATE"), otherwise);
}

static bool log_on(struct mkb_ddl *ddl, struct mkb_slice database, bool lists_it)
{
    if (lists_it)
        mkb_ddl_touch(ddl, database);
    ddl->event.database = database;
    ddl->event.flags |= MKB_FLAG_SUPPRESS_USE;
    ddl->event.never_deflated = true;
    return mkb_ddl_log(ddl);
}

bool mkb_ddl_create_database(struct mkb_ddl *ddl)
{
    const struct mkb_database_statement *create = &ddl->statement->database;
    const struct mkb_collation *collation = stated_collation(ddl, ddl->settings->collation_server);
    struct mkb_database *database = mkb_catalog_database(ddl->catalog, create->name.text);

    if (!collation || !mkb_ddl_check_name(ddl, &create->name, ER_WRONG_DB_NAME))
        return false;
    if (database && !create->conditional)
        return mkb_ddl_fail(ddl, create->name.offset, ER_DB_CREATE_EXISTS,
                            "database '%.*s' exists already", MKB_SHOW(create->name.text));
    if (!database) {
        /* That lookup refuses the names of the server's own databases. */
        if (!need_database(ddl) && !mkb_ddl_forgive(ddl, ER_BAD_DB_ERROR))
            return false;
        database = mkb_catalog_add_database(ddl->catalog, create->name.text, collation, ddl->err);
        ddl->event.atomic = true;
    }
    ddl->event.inherits_encryption = !mkb_ddl_option(&create->options, "ENCRYPTION");
    return database && log_on(ddl, database->name, true);
}

bool mkb_ddl_alter_database(struct mkb_ddl *ddl)
{
    const mkb_ddl_options *options = &ddl->statement->database.options;
    const struct mkb_name *read_only = mkb_ddl_option(options, "READ ONLY");
    struct mkb_database *database = need_database(ddl);
    const struct mkb_collation *collation;

    if (!database) {
        if (ddl->err->sql_code == ER_BAD_DB_ERROR)
            ddl->err->sql_code = mkb_ddl_code(ddl, 1, ER_NO_SUCH_DB, 1);
        return false;
    }
    if (read_only && mkb_slice_is(read_only->text, "1"))
        return mkb_ddl_refuse(ddl, read_only->offset, "read-only databases are not supported");
    collation = stated_collation(ddl, database->collation);
    if (!collation)
        return false;
    database->collation = collation;
    if (mkb_slice_equal(database->name, ddl->session->database))
        ddl->session->settings.collation_database = collation;
    ddl->event.atomic = true;
    return log_on(ddl, database->name, ddl->has[MKB_DATA_DICTIONARY]);
}

static bool is_in_dropped_database(struct mkb_ddl *ddl, const struct mkb_table *table)
{
    return mkb_catalog_database(ddl->catalog, table->schema->database) ==
           mkb_catalog_database(ddl->catalog, ddl->statement->database.name.text);
}

static int compare_names(const void *a, const void *b)
{
    return mkb_slice_compare(((const struct mkb_full_name *)a)->name,
                             ((const struct mkb_full_name *)b)->name);
}

/* MySQL 8 cannot drop MyISAM tables atomically, so it logs a statement for each beforehand. */
static bool log_plain_tables(struct mkb_ddl *ddl, const struct mkb_database *database)
{
    MKB_LIST(struct mkb_full_name) names = {0};
    struct mkb_slice current = ddl->session->database;
    bool ok = true;

    for (size_t i = 0; ok && i < database->tables.entries.count; i++) {
        const struct mkb_table *table = database->tables.entries.items[i].pointer;

        if (table && !table->schema->transactional)
            ok = mkb_list_push_in(ddl->scratch, &names,
                                  ((struct mkb_full_name){database->name, table->schema->name}),
                                  ddl->err);
    }
    if (!ok || !names.count)
        return ok;
    qsort(names.items, names.count, sizeof *names.items, compare_names);
    mkb_ddl_touch(ddl, database->name);
    ddl->session->database = ddl->event.database = database->name;
    for (size_t i = 0; ok && i < names.count; i++)
        ok = mkb_ddl_log_drop(ddl, "DROP TABLE IF EXISTS ", &names.items[i], 1);
    ddl->session->database = current;
    return ok;
}

static bool check_droppable(struct mkb_ddl *ddl, const struct mkb_database *database)
{
    for (size_t i = 0; i < database->tables.entries.count; i++) {
        const struct mkb_table *table = database->tables.entries.items[i].pointer;

        if (!table || mkb_ddl_check_unreferenced(ddl, table, is_in_dropped_database))
            continue;
        if (!ddl->has[MKB_DATA_DICTIONARY])
            mkb_refuse(ddl->err,
                       "a foreign key in another database refers to '%.*s', so this server would "
                       "drop only some of the tables; drop that foreign key first",
                       MKB_SHOW(table->schema->name));
        return false;
    }
    return true;
}

/* Whether there was any table or view. */
static bool drop_contents(struct mkb_ddl *ddl, struct mkb_database *database)
{
    bool any = false;

    for (size_t i = 0; i < database->views.entries.count; i++)
        any |= database->views.entries.items[i].pointer != NULL;
    for (size_t i = 0; i < database->tables.entries.count; i++) {
        if (database->tables.entries.items[i].pointer) {
            mkb_ddl_discard(ddl, database->tables.entries.items[i].pointer);
            any = true;
        }
    }
    return any;
}

bool mkb_ddl_drop_database(struct mkb_ddl *ddl)
{
    const struct mkb_database_statement *drop = &ddl->statement->database;
    struct mkb_database *database = need_database(ddl);
    bool had_tables;

    ddl->event.recoverable = true;
    if (!database) {
        if (drop->conditional && mkb_ddl_forgive(ddl, ER_BAD_DB_ERROR))
            return log_on(ddl, drop->name.text, ddl->has[MKB_DATA_DICTIONARY]);
        if (ddl->err->sql_code == ER_BAD_DB_ERROR)
            ddl->err->sql_code = ER_DB_DROP_EXISTS;
        return false;
    }
    if (!check_droppable(ddl, database) ||
        (ddl->has[MKB_DATA_DICTIONARY] && !log_plain_tables(ddl, database)))
        return false;
    had_tables = drop_contents(ddl, database);
    mkb_catalog_drop_database(ddl->catalog, database);
    ddl->event.atomic = true;
    if (had_tables && ddl->has[MKB_DROP_DATABASE_IS_THREAD_SPECIFIC])
        ddl->event.flags = MKB_FLAG_THREAD_SPECIFIC;
    if (!log_on(ddl, database->name, had_tables || ddl->has[MKB_DATA_DICTIONARY]))
        return false;
    if (mkb_slice_equal(database->name, ddl->session->database)) {
        ddl->session->database = (struct mkb_slice){0};
        ddl->session->settings.collation_database = ddl->settings->collation_server;
    }
    return true;
}
