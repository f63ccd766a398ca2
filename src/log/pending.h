/* Adding events to a session's groups in the making. */
#ifndef MKB_LOG_PENDING_H
#define MKB_LOG_PENDING_H

#include "binlog/rows.h"
#include "log/state.h"

/* Ends the open rows event, if there is one, and adds `flags` to its own. */
bool mkb_pending_close_rows(struct mkb_log *log, struct mkb_pending *pending, uint16_t flags,
                            struct mkb_error *err);

/* Ends the statement's last rows event and makes room: what comes before any other event. */
static inline bool mkb_pending_prepare(struct mkb_log *log, struct mkb_pending *pending,
                                       struct mkb_error *err)
{
    return (!pending->open_rows.table ||
            mkb_pending_close_rows(log, pending, MKB_ROWS_STATEMENT_END, err)) &&
           mkb_cache_make_room(&pending->cache, err);
}

/* An event whose body is in the log's `body`. */
bool mkb_pending_add_encoded(struct mkb_log *log, struct mkb_pending *pending,
                             struct mkb_header header, struct mkb_error *err);

enum mkb_query_role {
    MKB_QUERY_INNER,     /* BEGIN, SAVEPOINT and the like */
    MKB_QUERY_CLOSING,   /* COMMIT and the like, which a server writes straight to the file */
    MKB_QUERY_STATEMENT, /* a user's, in a transaction */
    MKB_QUERY_ALONE,     /* a user's, as a group of its own */
    MKB_QUERY_PLAIN,     /* the same, but log_bin_compress passes it by */
};

/* A Query event with the context of `query`, and this text. */
bool mkb_pending_add_query(struct mkb_log_session *session, struct mkb_pending *pending,
                           enum mkb_query_role role, const struct mkb_log_query *query,
                           struct mkb_slice text, struct mkb_error *err);

/* The same for "XA <verb> <id>". */
bool mkb_pending_add_xa_query(struct mkb_log_session *session, struct mkb_pending *pending,
                              enum mkb_query_role role, const struct mkb_log_query *query,
                              const char *verb, const struct mkb_log_xa *xa, struct mkb_error *err);

/* Before a statement's first event in a group: marks the place, and writes BEGIN if that is due. */
bool mkb_pending_enter(struct mkb_log_session *session, struct mkb_pending *pending,
                       const struct mkb_log_query *query, struct mkb_error *err);

static inline struct mkb_log_mark mkb_pending_mark(const struct mkb_log_session *session)
{
    return (struct mkb_log_mark){mkb_cache_end(&session->transaction.cache),
                                 session->transaction.content, session->dependency.key_count,
                                 session->joined};
}

static inline void mkb_pending_start_statement(struct mkb_log_session *session, bool transactional)
{
    if (transactional && !session->in_statement) {
        session->statement_start = mkb_pending_mark(session);
        session->in_statement = true;
    }
    session->joined = true;
}

/* Takes the transaction's events back to a mark. */
bool mkb_pending_truncate(struct mkb_log_session *session, const struct mkb_log_mark *mark,
                          struct mkb_error *err);

/* Whether it has anything that a server would write to the file. */
static inline bool mkb_pending_counts(const struct mkb_log *log, const struct mkb_pending *pending)
{
    const struct mkb_group_content *content = &pending->content;

    if (log->has[MKB_TABLE_MAPS_ALONE_ARE_NOT_LOGGED])
        return content->rows || content->has_statements || content->has_savepoint;
    return !mkb_cache_is_empty(&pending->cache);
}

/* Moves the statement's cache to the front of the transaction's. */
bool mkb_pending_join(struct mkb_log_session *session, struct mkb_error *err);

static inline void mkb_pending_clear(struct mkb_pending *pending)
{
    mkb_cache_clear(&pending->cache);
    pending->content = (struct mkb_group_content){0};
    pending->open_rows.table = NULL;
    pending->has_ddl = false;
}

#endif
