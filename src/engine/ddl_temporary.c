/* DDL of temporary tables, which a replica has only if their statements are logged as text. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "engine/ddl_context.h"
#include "engine/statement_format.h"
#include "engine/statement_logging.h"
#include "engine/transaction.h"

bool mkb_ddl_logs_temporary(const struct mkb_ddl *ddl)
{
    return mkb_session_logs(ddl->session) && !mkb_session_stays_in_rows(ddl->session) &&
           (ddl->settings->binlog_format == MKB_FORMAT_STATEMENT ||
            ddl->has[MKB_MIXED_LOGS_TEMPORARY_TABLES]);
}

bool mkb_ddl_check_temporary(struct mkb_ddl *ddl)
{
    bool only_as_text = ddl->has[MKB_DATA_DICTIONARY];

    return (only_as_text && !mkb_ddl_logs_temporary(ddl)) || !mkb_session_logs(ddl->session) ||
           !mkb_session_holds_changes(ddl->session) ||
           ddl->session->engine->settings.enforce_gtid_consistency != MKB_GTID_CONSISTENCY_ON ||
           mkb_fail_sql(ddl->err,
                        only_as_text ? ER_CLIENT_GTID_UNSAFE_CREATE_DROP_TEMP_TABLE_IN_TRX_IN_SBR
                                     : ER_GTID_UNSAFE_CREATE_DROP_TEMP_TABLE_IN_TRANSACTION,
                        "with GTIDs and this binlog_format, the server creates and drops temporary "
                        "tables only under autocommit");
}

bool mkb_ddl_log_temporary(struct mkb_ddl *ddl, bool transactional)
{
    struct mkb_session *session = ddl->session;
    struct mkb_log_query query;
    bool logged = true;

    if (ddl->statement->kind == MKB_STATEMENT_CREATE_TABLE)
        ddl->event.flags |= MKB_FLAG_THREAD_SPECIFIC;
    if (!mkb_session_holds_changes(session) || !mkb_session_logs(session))
        return mkb_ddl_log(ddl);
    session->text_log.databases.count = 0;
    for (size_t i = 0; logged && i < ddl->event.database_count; i++)
        logged = mkb_list_push(&session->text_log.databases, ddl->event.databases[i], ddl->err);
    logged = logged && mkb_ddl_query(ddl, &query) &&
             mkb_statement_log_cached(session, &query, transactional, ddl->err);
    ddl->text.size = 0;
    return logged;
}

bool mkb_ddl_log_change(struct mkb_ddl *ddl, const struct mkb_table *table)
{
    if (!table->temporary)
        return mkb_ddl_log(ddl);
    ddl->event.flags |= MKB_FLAG_THREAD_SPECIFIC;
    return !table->creation_was_logged || !mkb_ddl_logs_temporary(ddl) || mkb_ddl_log(ddl);
}

/* One event for those of the tables, all of one database, that are of the kind. */
static bool log_last_drop(struct mkb_session *session, struct mkb_table **tables, size_t count,
                          bool transactional, const struct mkb_collation *client,
                          struct mkb_error *err)
{
    const bool *has = session->dialect->has;
    struct mkb_buf text = {0};
    struct mkb_log_query query;
    struct mkb_log_ddl group = {&query, session->running.now};
    bool logged;

    for (size_t i = 0; i < count; i++) {
        const struct mkb_schema *schema = tables[i]->schema;

        if (!(tables[i]->creation_was_logged || has[MKB_LOGS_DROP_OF_TEMPORARY_TABLE]) ||
            (schema->transactional || !has[MKB_LAST_DROP_GOES_BY_ENGINE]) != transactional)
            continue;
        mkb_put_text(&text, text.size ? "," : "DROP /*!40005 TEMPORARY */ TABLE IF EXISTS ");
        mkb_put_sql_name(&text, schema->name, mkb_name_quote(session->settings.sql_mode));
    }
    logged = mkb_buf_check(&text, err) && mkb_session_query(session, NULL, &query, err);
    if (logged && text.size) {
        query.text = mkb_buf_slice(&text);
        query.database = tables[0]->schema->database;
        query.flags = MKB_FLAG_THREAD_SPECIFIC;
        logged = mkb_log_set_gtid_next(session->log, MKB_LITERAL("AUTOMATIC"), err) &&
                 mkb_log_ddl(session->log, &group, err);
        /* A server gives the client its own character set back after the first of the two. */
        session->settings.character_set_client = client;
    }
    mkb_buf_free(&text);
    return logged;
}

static int newest_first(const void *a, const void *b)
{
    const struct mkb_table *left = *(struct mkb_table *const *)a,
                           *right = *(struct mkb_table *const *)b;

    return (left->named_at < right->named_at) - (left->named_at > right->named_at);
}

/* The newest table goes first, and neighbours in one database go together. */
static bool log_last_drops(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_map *named = &session->temporary.tables;
    const struct mkb_collation *client = session->settings.character_set_client;
    struct mkb_table **tables =
        mkb_arena_new(&session->arena, struct mkb_table *, session->temporary.count, err);
    size_t count = 0;

    if (!tables)
        return false;
    for (size_t i = 0; i < named->entries.count; i++) {
        if (named->entries.items[i].pointer)
            tables[count++] = named->entries.items[i].pointer;
    }
    qsort(tables, count, sizeof *tables, newest_first);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count &&
               mkb_slice_equal(tables[end]->schema->database, tables[first]->schema->database))
            end++;
        session->settings.character_set_client = mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI);
        if (!log_last_drop(session, tables + first, end - first, true, client, err) ||
            !log_last_drop(session, tables + first, end - first, false, client, err))
            return false;
    }
    return true;
}

bool mkb_engine_log_shutdown(struct mkb_engine *engine, int64_t now, struct mkb_error *err)
{
    for (size_t i = 0; i < engine->sessions.count; i++) {
        struct mkb_session *session = engine->sessions.items[i];

        if (!mkb_session_logs(session) || session->running.statement)
            continue;
        session->running.now = now;
        session->running.by_text = session->running.defines_temporary = false;
        if ((mkb_log_has_cached(session->log) && !mkb_transaction_rollback(session, err)) ||
            (session->temporary.count && !log_last_drops(session, err)))
            return false;
    }
    return true;
}
