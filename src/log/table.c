/* Open tables, and what a statement writes before its rows. */
#include "binlog/statement_events.h"
#include "log/keys.h"
#include "log/pending.h"

/* A server has opened about this many tables of its own when it takes the first connection. */
enum {
    FIRST_TABLE_ID = 100
};

static bool fill_all_columns(struct mkb_log *log, struct mkb_log_table *table,
                             struct mkb_error *err)
{
    uint32_t count = table->definition.schema->column_count;
    size_t size = mkb_bitmap_size(count);
    uint8_t *bitmap = mkb_arena_alloc(&log->tables, size, err);

    if (!bitmap)
        return false;
    memset(bitmap, 0xff, size);
    if (count % 8 && !log->has[MKB_ALL_COLUMNS_PAD_WITH_ONES])
        bitmap[size - 1] >>= 8 - count % 8;
    table->all_columns = bitmap;
    return true;
}

struct mkb_log_table *mkb_log_open_table(struct mkb_log *log,
                                         const struct mkb_log_table_definition *definition,
                                         struct mkb_error *err)
{
    struct mkb_log_table *table = mkb_arena_new(&log->tables, struct mkb_log_table, 1, err);

    if (!table)
        return NULL;
    table->definition = *definition;
    return fill_all_columns(log, table, err) && mkb_keys_find_spaces(log, table, err) ? table
                                                                                      : NULL;
}

void mkb_log_pin_table_id(struct mkb_log *log, struct mkb_log_table *table, uint64_t id)
{
    table->id = id;
    table->boot = log->boot;
    log->next_table_id = id + 1;
}

static bool encode_map(struct mkb_log *log, struct mkb_log_table *table, struct mkb_error *err)
{
    table->metadata = log->settings.binlog_row_metadata;
    log->text.size = 0;
    mkb_table_map_put(&log->text, 0, 0, table->definition.schema, table->metadata,
                      log->options.dialect);
    return mkb_buf_check(&log->text, err) &&
           mkb_arena_copy(&log->tables, mkb_buf_slice(&log->text), &table->map, err);
}

static bool add_table_map(struct mkb_log_session *session, struct mkb_pending *pending,
                          const struct mkb_log_map *map, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    struct mkb_log_table *table = map->table;

    if (table->boot != log->boot)
        mkb_log_pin_table_id(log, table, log->next_table_id ? log->next_table_id : FIRST_TABLE_ID);
    if ((!table->map.size || table->metadata != log->settings.binlog_row_metadata) &&
        !encode_map(log, table, err))
        return false;
    if (!mkb_pending_prepare(log, pending, err))
        return false;

    uint8_t *body = mkb_chunk_add_event(
        &pending->cache.open,
        mkb_log_cached_header(session, MKB_EVENT_TABLE_MAP, session->statement_time, 0),
        table->map.size, err);

    if (!body)
        return false;
    mkb_store_slice(body, table->map);
    mkb_store_le(body, table->id | (uint64_t)map->flags << 8 * MKB_TABLE_ID_SIZE, 8);
    pending->content.has_rows = true;
    return true;
}

static bool add_rows_query(struct mkb_log_session *session, struct mkb_pending *pending,
                           const struct mkb_log_query *query, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    bool annotates = session->settings->binlog_annotate_row_events;
    struct mkb_rows_query event = {
        .has_length = !annotates,
        .length = log->has[MKB_ROWS_QUERY_HAS_ZERO_LENGTH] ? 0 : (uint8_t)query->text.size,
        .text = query->text,
    };

    if (!annotates && !session->settings->binlog_rows_query_log_events)
        return true;
    mkb_rows_query_encode(&log->body, &event);
    return mkb_pending_add_encoded(
        log, pending,
        mkb_log_cached_header(session, annotates ? MKB_EVENT_ANNOTATE_ROWS : MKB_EVENT_ROWS_QUERY,
                              query->time, annotates ? 0 : MKB_FLAG_IGNORABLE),
        err);
}

static struct mkb_pending *pending_of(struct mkb_log_session *session,
                                      const struct mkb_log_map *map)
{
    return mkb_log_pending(session, map->table->definition.schema->transactional);
}

bool mkb_log_begin_rows(struct mkb_log_session *session, const struct mkb_log_query *query,
                        const struct mkb_log_map *maps, size_t map_count, struct mkb_error *err)
{
    struct mkb_pending *annotated = pending_of(session, maps);
    struct mkb_cache *cache = &session->transaction.cache;
    bool opens = mkb_cache_is_empty(cache) && !session->in_xa;

    session->opening.size = 0;
    cache->lost_start = false;
    for (size_t i = 1; session->log->has[MKB_TABLE_MAPS_ALONE_ARE_NOT_LOGGED] && i < map_count;
         i++) {
        if (pending_of(session, &maps[i]) == &session->statement)
            annotated = &session->statement;
    }
    session->statement_time = query->time;
    if (query->text.size && !(mkb_pending_enter(session, annotated, query, err) &&
                              add_rows_query(session, annotated, query, err)))
        return false;
    for (size_t i = 0; i < map_count; i++) {
        struct mkb_pending *pending = pending_of(session, &maps[i]);

        if (!mkb_pending_enter(session, pending, query, err) ||
            !add_table_map(session, pending, &maps[i], err))
            return false;
    }
    if (opens && mkb_log_has_only_transaction(session))
        session->opening = (struct mkb_opening){cache->open.size, cache->open.events,
                                                query->time - query->time % MKB_MICROS_PER_SECOND};
    return true;
}

/* A cleared cache still has the bytes, and events show no more of the time than its second. */
bool mkb_log_begin_rows_again(struct mkb_log_session *session, int64_t time)
{
    struct mkb_opening opening = session->opening;
    struct mkb_pending *pending = &session->transaction;

    if (!opening.size || (uint64_t)(time - opening.second) >= MKB_MICROS_PER_SECOND ||
        session->gtid_state != MKB_LOG_GTID_AUTOMATIC || pending->cache.lost_start ||
        !mkb_cache_is_empty(&pending->cache))
        return false;
    mkb_pending_start_statement(session, true);
    mkb_cache_revive(&pending->cache, opening.size, opening.events);
    pending->content.has_rows = true;
    session->statement_time = time;
    return true;
}
