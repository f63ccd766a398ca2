/* Statements that are logged as text inside a transaction. */
#include "binlog/statement_events.h"
#include "log/pending.h"

static bool add_intvar(struct mkb_log_session *session, struct mkb_pending *pending, int64_t time,
                       struct mkb_intvar intvar, struct mkb_error *err)
{
    mkb_intvar_encode(&session->log->body, &intvar);
    return mkb_pending_add_encoded(session->log, pending,
                                   mkb_log_cached_header(session, MKB_EVENT_INTVAR, time, 0), err);
}

static bool add_variables(struct mkb_log_session *session, struct mkb_pending *pending,
                          const struct mkb_log_statement *statement, struct mkb_error *err)
{
    struct mkb_header header =
        mkb_log_cached_header(session, MKB_EVENT_USER_VAR, statement->query->time, 0);

    for (size_t i = 0; i < statement->variable_count; i++) {
        mkb_user_var_encode(&session->log->body, &statement->variables[i]);
        if (!mkb_pending_add_encoded(session->log, pending, header, err))
            return false;
    }
    return true;
}

bool mkb_log_statement(struct mkb_log_session *session, const struct mkb_log_statement *statement,
                       struct mkb_error *err)
{
    struct mkb_pending *pending = mkb_log_pending(session, statement->transactional);
    const struct mkb_log_query *query = statement->query;
    struct mkb_intvar last_id = {MKB_INTVAR_LAST_INSERT_ID, statement->last_insert_id};
    struct mkb_intvar next_id = {MKB_INTVAR_INSERT_ID, statement->insert_id};

    return mkb_pending_enter(session, pending, statement->begin, err) &&
           (!statement->has_last_insert_id ||
            add_intvar(session, pending, query->time, last_id, err)) &&
           (!statement->has_insert_id || add_intvar(session, pending, query->time, next_id, err)) &&
           add_variables(session, pending, statement, err) &&
           mkb_pending_add_query(session, pending, MKB_QUERY_STATEMENT, query, query->text, err);
}

bool mkb_log_create_select(struct mkb_log_session *session, const struct mkb_log_query *begin,
                           const struct mkb_log_query *create, struct mkb_error *err)
{
    struct mkb_log_statement statement = {.begin = begin, .query = create, .transactional = true};

    session->transaction.has_ddl = true;
    return mkb_log_statement(session, &statement, err);
}
