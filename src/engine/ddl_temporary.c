/* DDL of temporary tables, which a replica has only if their statements are logged as text. */
#include "base/sql_error.h"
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
