/* A replica's own binlog: the source's transactions, logged again by one applier thread. */
#include "build/replica_parts.h"

/* A table has one id here for as long as the source keeps it open, and across its restarts. */
struct table {
    uint64_t id, source_id, source_starts;
};

static bool add_body(struct mkb_applier *applier, struct mkb_header header, struct mkb_error *err)
{
    return mkb_buf_check(&applier->body, err) &&
           mkb_replica_cache_add(&applier->cache, header, mkb_buf_slice(&applier->body), err);
}

/* Leaves the body of a table map or a rows event in `applier->body`, with the replica's id. */
static bool renumber(struct mkb_applier *applier, const struct mkb_event *event,
                     struct mkb_error *err)
{
    const struct mkb_schema *schema = &event->table->schema;
    uint64_t source_id = mkb_load_le(event->stored_body.data, MKB_TABLE_ID_SIZE);
    struct mkb_buf *body = &applier->body;

    body->size = 0;
    mkb_put_counted(body, schema->database, 1);
    mkb_put_slice(body, schema->name);

    struct mkb_map_entry *entry = mkb_buf_check(body, err)
                                      ? mkb_map_insert(&applier->tables, mkb_buf_slice(body), err)
                                      : NULL;

    if (entry && !entry->pointer)
        entry->pointer = mkb_arena_new(&applier->arena, struct table, 1, err);
    if (!entry || !entry->pointer)
        return false;

    struct table *table = entry->pointer;

    if (!table->id ||
        (table->source_starts == applier->source_starts && table->source_id != source_id))
        table->id = applier->next_table_id++;
    *table = (struct table){table->id, source_id, applier->source_starts};
    body->size = 0;
    mkb_put_slice(body, event->stored_body);
    if (!body->failed)
        mkb_store_le(body->data, table->id, MKB_TABLE_ID_SIZE);
    return mkb_buf_check(body, err);
}

/* The applier opens a statement's tables in reverse, and without their foreign keys. */
static bool hold_map(struct mkb_applier *applier, const struct mkb_event *event,
                     struct mkb_error *err)
{
    struct mkb_buf *held = &applier->held;
    struct mkb_header header = event->header;

    if (!renumber(applier, event, err))
        return false;
    applier->body.data[MKB_TABLE_ID_SIZE] &= (uint8_t)~MKB_MAP_REFERENCED;
    header.size = (uint32_t)(MKB_HEADER_SIZE + applier->body.size);

    size_t others = held->size - applier->maps_at;

    /* After a table without triggers, another can only be there for a foreign key. */
    if (others && applier->binlog.server->dialect.has[MKB_APPLIER_MAPS_CASCADES] &&
        !(mkb_load_le(held->data + applier->maps_at + MKB_HEADER_SIZE + MKB_TABLE_ID_SIZE, 2) &
          MKB_MAP_HAS_TRIGGERS))
        return mkb_refuse(err,
                          "how this replica maps `%.*s`, which a cascade or one of several "
                          "triggers may change, is not modelled; build this without a replica",
                          MKB_SHOW(event->table->schema.name));
    if (!mkb_buf_extend(held, header.size))
        return mkb_fail_memory(err);

    uint8_t *first = held->data + applier->maps_at;

    memmove(first + header.size, first, others);
    mkb_store_slice(mkb_header_store(first, &header), mkb_buf_slice(&applier->body));
    return true;
}

static bool release_held(struct mkb_applier *applier, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&applier->held));

    applier->held.size = applier->maps_at = 0;
    while (in.left) {
        struct mkb_header header = mkb_header_load(mkb_take(&in, MKB_HEADER_SIZE).data);

        if (!mkb_replica_cache_add(&applier->cache, header,
                                   mkb_take(&in, header.size - MKB_HEADER_SIZE), err))
            return false;
    }
    return true;
}

static bool apply_rows(struct mkb_applier *applier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_rows *rows = &event->body.rows;
    uint32_t last_bits = rows->column_count % 8;

    if (!mkb_applier_begin(applier, event, err) || !release_held(applier, err) ||
        !renumber(applier, event, err))
        return false;
    /* The applier names each column that it writes, so the bitmap's spare bits are clear. */
    if (rows->kind == MKB_ROWS_WRITE && last_bits &&
        applier->binlog.server->settings.binlog_row_image == MKB_ROW_IMAGE_MINIMAL)
        applier->body.data[mkb_rows_head_size(rows) - 1] &= (uint8_t)((1U << last_bits) - 1);
    applier->applied = MKB_APPLIED_ROWS;
    return add_body(applier, event->header, err);
}

/* Applying a commit does not set the session's time, so that is still the last change's. */
static bool apply_xid(struct mkb_applier *applier, const struct mkb_event *event,
                      struct mkb_error *err)
{
    const struct mkb_header header = {applier->last_time, MKB_EVENT_XID, event->header.server_id};

    applier->body.size = 0;
    mkb_xid_encode(&applier->body, &(struct mkb_xid){applier->next_xid});
    return add_body(applier, header, err);
}

static bool put_gtid(struct mkb_applier *applier, struct mkb_error *err)
{
    const struct mkb_replica_server *server = applier->binlog.server;
    const struct mkb_replica_cache *cache = &applier->cache;
    struct mkb_gtid_event *gtid = &applier->gtid;
    uint64_t checksums =
        server->settings.binlog_checksum ? MKB_CHECKSUM_SIZE * (cache->events + 1) : 0;
    struct mkb_tick tick;

    applier->dependency.parent = applier->clock.count;
    if (!mkb_clock_tick(&applier->clock, &server->settings, &applier->dependency,
                        &applier->last_sequence_number, &tick, err))
        return false;
    gtid->last_committed = tick.last_committed;
    gtid->sequence_number = tick.sequence_number;
    gtid->immediate_time = (uint64_t)applier->now;
    gtid->immediate_version = server->dialect.version;
    mkb_gtid_event_fit(gtid,
                       MKB_HEADER_SIZE + cache->spilled_size + cache->newest.size + checksums);
    mkb_gtid_event_encode(&applier->body, gtid);
    if (!gtid->gtid.number)
        applier->gtid_header.flags |= MKB_FLAG_IGNORABLE;
    return true;
}

static bool commit(struct mkb_applier *applier, const struct mkb_event *last, struct mkb_error *err)
{
    struct mkb_series *binlog = &applier->binlog;
    const struct mkb_replica_server *server = binlog->server;
    bool compresses = server->settings.binlog_transaction_compression && !applier->gtid.flags &&
                      (last->in_payload || last->body.kind == MKB_BODY_XID);
    uint32_t time = applier->gtid_header.time = applier->last_time;

    if (compresses &&
        !mkb_replica_cache_compress(&applier->cache, applier->gtid_header, server, err))
        return false;
    applier->body.size = 0;
    if (server->dialect.has[MKB_GTIDS_HAVE_DOMAINS])
        mkb_put_slice(&applier->body, mkb_buf_slice(&applier->maria_gtid));
    else if (!put_gtid(applier, err))
        return false;
    if (!mkb_buf_check(&applier->body, err) ||
        !mkb_series_add(binlog, applier->gtid_header, mkb_buf_slice(&applier->body), err) ||
        !mkb_replica_cache_flush(&applier->cache, binlog, err) ||
        !mkb_series_note_gtid(binlog, last->group, err))
        return false;
    if (mkb_series_position(binlog) < server->settings.max_binlog_size)
        return true;
    mkb_clock_next_file(&applier->clock);
    return mkb_series_rotate(binlog, time, err);
}

static bool hold(struct mkb_buf *held, const struct mkb_event *event, struct mkb_error *err)
{
    mkb_event_put(held, &event->header, event->stored_body, false);
    return mkb_buf_check(held, err);
}

static bool apply(struct mkb_applier *applier, const struct mkb_event *event, struct mkb_error *err)
{
    const bool *has = applier->binlog.server->dialect.has;

    switch (event->body.kind) {
    case MKB_BODY_PAYLOAD:
        return true;
    case MKB_BODY_ROWS_QUERY:
        applier->maps_at = MKB_HEADER_SIZE + event->stored_body.size;
        return hold(&applier->held, event, err);
    case MKB_BODY_TABLE_MAP:
        return hold_map(applier, event, err);
    case MKB_BODY_ROWS:
        applier->last_time = event->header.time;
        return apply_rows(applier, event, err);
    case MKB_BODY_XID:
        return mkb_applier_begin(applier, event, err) && apply_xid(applier, event, err);
    case MKB_BODY_QUERY:
        if (event->role == MKB_ROLE_BEGIN)
            return hold(&applier->begin, event, err);
        applier->last_time = event->header.time;
        if (has[MKB_APPLIER_WRITES_POSITION_TABLE] && mkb_slice_is(event->plain, "COMMIT"))
            return apply_xid(applier, event, err);
        return mkb_applier_begin(applier, event, err) && mkb_applier_query(applier, event, err);
    default:
        return mkb_applier_begin(applier, event, err) &&
               mkb_replica_cache_add(&applier->cache, event->header, event->stored_body, err);
    }
}

/* The replica starts from a copy of the source, and so with the GTIDs that it had executed. */
static bool start(struct mkb_applier *applier, const struct mkb_event *event, struct mkb_error *err)
{
    struct mkb_series *binlog = &applier->binlog;
    const struct mkb_body *body = &event->body;

    if (body->kind == MKB_BODY_PREVIOUS_GTIDS &&
        !mkb_previous_gtids_read(&body->previous_gtids, &binlog->gtids, err))
        return false;
    for (uint32_t i = 0; body->kind == MKB_BODY_GTID_LIST && i < body->gtid_list.count; i++) {
        struct mkb_maria_gtid gtid = mkb_gtid_list_at(&body->gtid_list, i);

        if (!mkb_domains_log(&binlog->domains, &gtid, err))
            return false;
    }
    mkb_clock_restart(&applier->clock);
    return mkb_series_open(binlog, event->header.time, err);
}

bool mkb_applier_take(struct mkb_applier *applier, const struct mkb_event *event,
                      struct mkb_error *err)
{
    if (event->body.kind == MKB_BODY_FORMAT) {
        applier->source_starts += event->body.format.created != 0;
        return true;
    }
    if (!event->group)
        return applier->binlog.number || start(applier, event, err);
    applier->next_xid += event->role == MKB_ROLE_BEGIN || event->role == MKB_ROLE_STATEMENT;
    if (event->role != MKB_ROLE_GTID)
        return apply(applier, event, err) && (!event->closes_group || commit(applier, event, err));
    applier->gtid_header = event->header;
    applier->applied = MKB_APPLIED_NOTHING;
    if (event->body.kind == MKB_BODY_GTID)
        applier->gtid = event->body.gtid_event;
    applier->maria_gtid.size = 0;
    mkb_put_slice(&applier->maria_gtid, event->stored_body);
    return mkb_buf_check(&applier->maria_gtid, err);
}

void mkb_applier_free(struct mkb_applier *applier)
{
    mkb_series_free(&applier->binlog);
    mkb_clock_free(&applier->clock);
    mkb_map_free(&applier->tables);
    mkb_arena_free(&applier->arena);
    mkb_replica_cache_free(&applier->cache);
    mkb_buf_free(&applier->maria_gtid);
    mkb_buf_free(&applier->begin);
    mkb_buf_free(&applier->held);
    mkb_buf_free(&applier->body);
    mkb_buf_free(&applier->status);
    mkb_buf_free(&applier->text);
}
