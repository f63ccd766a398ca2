#include "log/pending.h"

#include "binlog/compressed.h"
#include "binlog/query.h"
#include "log/group.h"

/* Puts the rows of the open event, which has no holes, in their deflated form. */
static bool deflate_rows(struct mkb_log *log, struct mkb_chunk *chunk, struct mkb_open_rows *open,
                         struct mkb_error *err)
{
    size_t plain_size = open->body_size - open->head_size;

    chunk->bytes.size -= plain_size;
    log->text.size = 0;
    mkb_put_deflated(&log->text, mkb_slice_of(chunk->bytes.data + chunk->bytes.size, plain_size));
    mkb_put_slice(&chunk->bytes, mkb_buf_slice(&log->text));
    chunk->size += log->text.size - plain_size;
    open->body_size = open->head_size + log->text.size;
    return mkb_buf_check(&log->text, err) && mkb_buf_check(&chunk->bytes, err);
}

bool mkb_pending_close_rows(struct mkb_log *log, struct mkb_pending *pending, uint16_t flags,
                            struct mkb_error *err)
{
    struct mkb_open_rows *open = &pending->open_rows;
    struct mkb_chunk *chunk = &pending->cache.open;

    if (open->deflates && !deflate_rows(log, chunk, open, err))
        return false;

    uint8_t *event = chunk->bytes.data + open->at;

    mkb_store_le(event + MKB_HEADER_SIZE_AT, MKB_HEADER_SIZE + open->body_size, 4);
    mkb_store_le(event + MKB_HEADER_SIZE + MKB_TABLE_ID_SIZE, open->flags | flags, 2);
    open->table = NULL;
    return true;
}

bool mkb_pending_add_encoded(struct mkb_log *log, struct mkb_pending *pending,
                             struct mkb_header header, struct mkb_error *err)
{
    return mkb_log_check_event_size(log->body.size, err) &&
           mkb_pending_prepare(log, pending, err) &&
           mkb_chunk_add_encoded(&pending->cache.open, header, &log->body, err);
}

static bool add_query_event(struct mkb_chunk *chunk, struct mkb_header header,
                            const struct mkb_log_query *query, struct mkb_slice text,
                            struct mkb_error *err)
{
    struct mkb_query event = {
        .thread_id = query->thread_id,
        .exec_time = query->exec_time,
        .error_code = query->error_code,
        .status = query->status,
        .database = query->database,
        .text = text,
    };
    size_t size = mkb_query_size(&event);
    uint8_t *body =
        mkb_log_check_event_size(size, err) ? mkb_chunk_add_event(chunk, header, size, err) : NULL;

    if (body)
        mkb_query_store(body, &event);
    return body;
}

static bool add_statement(struct mkb_log *log, struct mkb_pending *pending,
                          struct mkb_header header, const struct mkb_log_query *query,
                          struct mkb_slice text, bool may_deflate, struct mkb_error *err)
{
    struct mkb_chunk *chunk = &pending->cache.open;
    struct mkb_slice stored = text;

    pending->content.has_statements = true;
    if (may_deflate && log->settings.log_bin_compress &&
        text.size >= log->settings.log_bin_compress_min_len) {
        log->text.size = 0;
        mkb_put_deflated(&log->text, text);
        if (!mkb_buf_check(&log->text, err))
            return false;
        header.type = MKB_EVENT_QUERY_COMPRESSED;
        stored = mkb_buf_slice(&log->text);
    }
    return add_query_event(chunk, header, query, stored, err) &&
           (!log->options.tap_count || mkb_note_query(chunk, query->time, text, err));
}

bool mkb_pending_add_query(struct mkb_log_session *session, struct mkb_pending *pending,
                           enum mkb_query_role role, const struct mkb_log_query *query,
                           struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_header header =
        mkb_log_cached_header(session, MKB_EVENT_QUERY, query->time, query->flags);

    if (!mkb_pending_prepare(session->log, pending, err))
        return false;
    if (role != MKB_QUERY_INNER && role != MKB_QUERY_STATEMENT)
        header.end_position = 0;
    if (role != MKB_QUERY_INNER && role != MKB_QUERY_CLOSING)
        return add_statement(session->log, pending, header, query, text, role != MKB_QUERY_PLAIN,
                             err);
    header.flags |= MKB_FLAG_SUPPRESS_USE;
    return add_query_event(&pending->cache.open, header, query, text, err);
}

bool mkb_pending_add_xa_query(struct mkb_log_session *session, struct mkb_pending *pending,
                              enum mkb_query_role role, const struct mkb_log_query *query,
                              const char *verb, const struct mkb_log_xa *xa, struct mkb_error *err)
{
    struct mkb_xa_id id = mkb_log_xa_id(xa);
    struct mkb_buf text = {0};

    mkb_put_format(&text, "XA %s ", verb);
    mkb_xa_id_print(&text, &id);

    bool ok = mkb_buf_check(&text, err) &&
              mkb_pending_add_query(session, pending, role, query, mkb_buf_slice(&text), err);

    mkb_buf_free(&text);
    return ok;
}

bool mkb_log_needs_begin(const struct mkb_log_session *session, bool transactional)
{
    return !session->log->has[MKB_GTID_EVENT_OPENS_TRANSACTION] &&
           mkb_cache_is_empty(transactional ? &session->transaction.cache
                                            : &session->statement.cache);
}

bool mkb_pending_enter(struct mkb_log_session *session, struct mkb_pending *pending,
                       const struct mkb_log_query *query, struct mkb_error *err)
{
    bool transactional = pending == &session->transaction;

    mkb_pending_start_statement(session, transactional);
    if (!mkb_log_needs_begin(session, transactional))
        return true;
    if (transactional && session->in_xa)
        return mkb_pending_add_xa_query(session, pending, MKB_QUERY_INNER, query, "START",
                                        &session->xa, err);
    return mkb_pending_add_query(session, pending, MKB_QUERY_INNER, query, MKB_LITERAL("BEGIN"),
                                 err);
}

bool mkb_pending_truncate(struct mkb_log_session *session, const struct mkb_log_mark *mark,
                          struct mkb_error *err)
{
    session->transaction.open_rows.table = NULL;
    session->transaction.content = mark->content;
    return mkb_cache_truncate(&session->transaction.cache, &mark->place, err);
}

/* Each chunk stays one of its own, since its notes count events from its start. */
static bool append_chunk(void *context, struct mkb_chunk *chunk, bool last, struct mkb_error *err)
{
    struct mkb_cache *cache = context;

    (void)last;
    return (!cache->open.size || mkb_cache_store(cache, err)) &&
           mkb_chunk_append(&cache->open, chunk, err);
}

bool mkb_pending_join(struct mkb_log_session *session, struct mkb_error *err)
{
    struct mkb_pending *front = &session->statement, *back = &session->transaction;

    if (!mkb_pending_prepare(session->log, front, err) ||
        !mkb_pending_prepare(session->log, back, err) ||
        !mkb_cache_visit(&back->cache, append_chunk, &front->cache, err))
        return false;

    struct mkb_cache joined = front->cache;

    front->cache = back->cache;
    back->cache = joined;
    back->content.rows += front->content.rows;
    back->content.has_statements |= front->content.has_statements;
    mkb_pending_clear(front);
    return true;
}
