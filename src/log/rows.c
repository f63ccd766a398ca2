/* Putting rows into rows events, and splitting those as a server does. */
#include "log/images.h"
#include "log/keys.h"
#include "log/pending.h"

enum {
    MEASURED_AT_ONCE = 512
};

/* What decides whether rows may join an event, beside their size and bitmaps. */
struct target {
    struct mkb_log_session *session;
    struct mkb_pending *pending;
    const struct mkb_log_table *table;
    uint16_t flags;
    uint64_t partitions; /* the event's extra data, or 0 */
};

static inline struct target target_of(struct mkb_log_session *session,
                                      const struct mkb_log_change *change)
{
    const struct mkb_settings *settings = session->settings;
    const struct mkb_log_row_detail *detail = change->detail;
    const struct mkb_log_table_definition *definition = &change->table->definition;
    const bool *has = session->log->has;
    struct target target = {
        .session = session,
        .pending = mkb_log_pending(session, definition->schema->transactional),
        .table = change->table,
    };

    if (!settings->foreign_key_checks)
        target.flags |= MKB_ROWS_NO_FOREIGN_KEY_CHECKS;
    if (!settings->unique_checks)
        target.flags |= MKB_ROWS_NO_UNIQUE_CHECKS;
    if (has[MKB_ROWS_FLAG_SQL_FOREIGN_KEYS])
        target.flags |= MKB_ROWS_SQL_FOREIGN_KEYS;
    if (has[MKB_ROWS_FLAG_CHECK_CONSTRAINTS] && !settings->check_constraint_checks)
        target.flags |= MKB_ROWS_NO_CHECK_CONSTRAINTS;
    if (detail && detail->partitioned && has[MKB_ROWS_NAME_PARTITIONS]) {
        uint64_t source = change->operation == MKB_LOG_UPDATE ? detail->source_partition : 0;

        target.partitions =
            MKB_ROWS_EXTRA_PARTITION | (uint64_t)detail->partition << 8 | source << 24;
    }
    if (!definition->schema->clustered)
        session->dependency.lacks_keys |= mkb_keys_apply(session);
    else if (definition->is_parent)
        session->dependency.is_barrier = true;
    return target;
}

/* The bitmaps that an event of these rows has. */
static inline void set_columns(struct mkb_rows *event, const struct mkb_log_table *table,
                               const struct mkb_logged_rows *rows)
{
    const uint8_t *before = rows->before_columns ? rows->before_columns : table->all_columns;
    const uint8_t *after = rows->after_columns ? rows->after_columns : table->all_columns;

    event->column_count = table->definition.schema->column_count;
    event->columns = rows->operation == MKB_LOG_INSERT ? after : before;
    event->after_columns = rows->operation == MKB_LOG_UPDATE ? after : NULL;
}

/* The spare bits of the last byte do not count. */
static bool same_bitmaps(const uint8_t *a, const uint8_t *b, size_t count)
{
    return memcmp(a, b, count / 8) == 0 &&
           (count % 8 == 0 || !((a[count / 8] ^ b[count / 8]) & mkb_low_bits(count % 8)));
}

static bool has_same_columns(const struct mkb_pending *pending, const struct mkb_logged_rows *rows)
{
    const struct mkb_open_rows *open = &pending->open_rows;
    const uint8_t *at =
        pending->cache.open.bytes.data + open->at + MKB_HEADER_SIZE + open->head_size;
    struct mkb_rows event;

    set_columns(&event, open->table, rows);

    size_t size = mkb_bitmap_size(event.column_count);

    if (event.after_columns) {
        at -= size;
        if (!same_bitmaps(at, event.after_columns, event.column_count))
            return false;
    }
    return same_bitmaps(at - size, event.columns, event.column_count);
}

/* How many more bytes of such rows the open event takes; 0 if there is none for them. */
static inline size_t room_for(const struct target *target, const struct mkb_logged_rows *rows)
{
    const struct mkb_open_rows *open = &target->pending->open_rows;
    uint64_t limit = MKB_MIN(target->session->log->settings.binlog_row_event_max_size,
                             MKB_MAX_LOGGED_EVENT_SIZE / 2);

    if (open->table != target->table || open->operation != rows->operation ||
        open->partitions != target->partitions || open->body_size >= limit)
        return 0;
    if ((open->is_shaped || rows->before_columns || rows->after_columns) &&
        !has_same_columns(target->pending, rows))
        return 0;
    return limit - open->body_size;
}

/* `first_size` is that of its first row, which is never cut. */
static bool open_event(const struct target *target, const struct mkb_logged_rows *rows,
                       size_t first_size, struct mkb_error *err)
{
    static const enum mkb_rows_kind kinds[] = {[MKB_LOG_INSERT] = MKB_ROWS_WRITE,
                                               [MKB_LOG_UPDATE] = MKB_ROWS_UPDATE,
                                               [MKB_LOG_DELETE] = MKB_ROWS_DELETE};
    struct mkb_log_session *session = target->session;
    struct mkb_pending *pending = target->pending;
    const struct mkb_settings *server = &session->log->settings;
    uint8_t extra[8];
    struct mkb_rows event = {
        .kind = kinds[rows->operation],
        .first_version = server->log_bin_use_v1_row_events && !rows->partial_json,
        .partial = rows->partial_json,
        .compressed = server->log_bin_compress && first_size >= server->log_bin_compress_min_len,
        .table_id = target->table->id,
    };

    if (target->partitions) {
        mkb_store_le(extra, target->partitions, 8);
        event.extra = mkb_slice_of(extra, rows->operation == MKB_LOG_UPDATE ? 5 : 3);
    }
    set_columns(&event, target->table, rows);

    size_t head_size = mkb_rows_head_size(&event);

    if (!mkb_log_check_event_size(head_size + first_size, err) ||
        (pending->open_rows.table && !mkb_pending_close_rows(session->log, pending, 0, err)) ||
        !mkb_cache_make_room(&pending->cache, err))
        return false;
    pending->open_rows = (struct mkb_open_rows){
        .table = target->table,
        .operation = rows->operation,
        .flags = target->flags,
        .partitions = target->partitions,
        .at = pending->cache.open.bytes.size,
        .head_size = head_size,
        .body_size = head_size,
        .is_shaped = rows->before_columns || rows->after_columns,
        .deflates = event.compressed,
    };

    uint8_t *body = mkb_chunk_add_event(
        &pending->cache.open,
        mkb_log_cached_header(session, mkb_rows_type(&event), session->statement_time, 0),
        head_size, err);

    if (body)
        mkb_rows_head_store(body, &event);
    return body;
}

static inline bool join_event(const struct target *target, const struct mkb_logged_rows *rows,
                              struct mkb_error *err)
{
    struct mkb_pending *pending = target->pending;
    struct mkb_chunk *chunk = &pending->cache.open;

    pending->open_rows.body_size += rows->before.bytes.size + rows->after.bytes.size;
    pending->content.rows += rows->count;
    return (!rows->before.bytes.size ||
            mkb_chunk_add_rows(chunk, &rows->before, rows->count, err)) &&
           (!rows->after.bytes.size || mkb_chunk_add_rows(chunk, &rows->after, rows->count, err)) &&
           (!target->session->log->options.tap_count ||
            mkb_note_rows(chunk, target->session->statement_time, target->table->definition.schema,
                          rows, err));
}

static inline struct mkb_logged_rows rows_of(const struct mkb_log_change *change)
{
    struct mkb_logged_rows rows = {.operation = change->operation, .count = 1};

    if (change->operation != MKB_LOG_INSERT)
        rows.before = change->before;
    if (change->operation != MKB_LOG_DELETE)
        rows.after = change->after;
    return rows;
}

static inline bool add_keys(const struct target *target, const struct mkb_log_image *image,
                            struct mkb_error *err)
{
    return image->source || !image->bytes.size ||
           mkb_log_add_row_keys(target->session, target->table, image->bytes, err);
}

bool mkb_log_row(struct mkb_log_session *session, const struct mkb_log_change *change,
                 struct mkb_error *err)
{
    struct target target = target_of(session, change);
    struct mkb_logged_rows rows = rows_of(change);

    if (!add_keys(&target, &rows.before, err) || !add_keys(&target, &rows.after, err) ||
        ((!mkb_images_stay_whole(session, change->operation) ||
          (change->detail && change->detail->only_assigned)) &&
         !mkb_images_shape(session, change, &rows, err)))
        return false;

    size_t size = rows.before.bytes.size + rows.after.bytes.size, room = room_for(&target, &rows);

    return ((room && size <= room) || open_event(&target, &rows, size, err)) &&
           join_event(&target, &rows, err);
}

/* A range whose rows cannot share a hole: they have two images, or are shaped. */
static bool add_one_by_one(struct mkb_log_session *session, struct mkb_log_change change,
                           uint64_t count, struct mkb_error *err)
{
    struct mkb_log_image *images[] = {change.operation == MKB_LOG_INSERT ? NULL : &change.before,
                                      change.operation == MKB_LOG_DELETE ? NULL : &change.after};
    uint32_t sizes[2][MEASURED_AT_ONCE];

    for (uint64_t row = 0; row < count; row++) {
        for (size_t i = 0; i < 2; i++) {
            struct mkb_log_image *image = images[i];

            if (!image)
                continue;
            image->key += row > 0;
            if (row % MEASURED_AT_ONCE == 0)
                image->source->measure(image->source, image->key, image->version, sizes[i],
                                       MKB_MIN(count - row, MEASURED_AT_ONCE));
            image->bytes.size = sizes[i][row % MEASURED_AT_ONCE];
        }
        if (!mkb_log_row(session, &change, err))
            return false;
    }
    return true;
}

static void pass_rows(struct mkb_log_image *image, uint32_t count)
{
    image->key += count;
    if (!image->source)
        image->bytes.data += image->bytes.size;
}

/* Adds rows of these sizes, as one piece in each event, and moves `image` past them. */
static bool add_measured(const struct target *target, struct mkb_logged_rows *rows,
                         struct mkb_log_image *image, const uint32_t *sizes, size_t count,
                         struct mkb_error *err)
{
    for (size_t first = 0; first < count; first += rows->count) {
        size_t room = room_for(target, rows), size = sizes[first], end = first + 1;

        if (size > room) {
            if (!open_event(target, rows, size, err))
                return false;
            room = room_for(target, rows);
        }
        while (end < count && size + sizes[end] <= room)
            size += sizes[end++];
        rows->count = (uint32_t)(end - first);
        image->bytes.size = size;
        if (!join_event(target, rows, err))
            return false;
        pass_rows(image, rows->count);
    }
    return true;
}

bool mkb_log_row_range(struct mkb_log_session *session, const struct mkb_log_change *change,
                       uint64_t count, struct mkb_error *err)
{
    if (change->operation == MKB_LOG_UPDATE || !mkb_images_stay_whole(session, change->operation))
        return add_one_by_one(session, *change, count, err);

    struct target target = target_of(session, change);
    struct mkb_logged_rows rows = rows_of(change);
    struct mkb_log_image *image = change->operation == MKB_LOG_INSERT ? &rows.after : &rows.before;
    mkb_cancel_flag cancel = session->log->options.cancel;
    uint32_t sizes[MEASURED_AT_ONCE];

    while (count) {
        size_t measured = MKB_MIN(count, MEASURED_AT_ONCE);

        if (!mkb_check_cancel(cancel, err))
            return false;
        image->source->measure(image->source, image->key, image->version, sizes, measured);
        if (!add_measured(&target, &rows, image, sizes, measured, err))
            return false;
        count -= measured;
    }
    return true;
}

static bool add_rendered_keys(const struct target *target, struct mkb_log_image image,
                              struct mkb_error *err)
{
    uint8_t *room = mkb_buf_reserve(&target->session->log->rendered, image.bytes.size);

    if (!room)
        return mkb_fail_memory(err);
    mkb_images_render(&image, room);
    return add_keys(target, &image, err);
}

bool mkb_log_row_run(struct mkb_log_session *session, const struct mkb_log_change *change,
                     const uint32_t *sizes, size_t count, struct mkb_error *err)
{
    struct target target = target_of(session, change);
    struct mkb_logged_rows rows = rows_of(change);
    struct mkb_log_image *all = change->operation == MKB_LOG_INSERT ? &rows.after : &rows.before;
    struct mkb_log_change one = {change->table, change->operation, *all, *all, change->detail};
    /* Taps can tell rows apart only by a recipe. */
    bool together = mkb_images_stay_whole(session, change->operation) &&
                    (all->source || !session->log->options.tap_count);
    bool adds_keys = (together || all->source) && change->table->definition.schema->clustered;

    target.pending->cache.is_roomy |= !all->source;
    for (size_t i = 0; i < count; i++, pass_rows(&one.after, 1)) {
        adds_keys = adds_keys && mkb_log_wants_keys(session);
        if (together && !adds_keys)
            break;
        one.after.bytes.size = sizes[i];
        one.before = one.after;
        if ((adds_keys && !add_rendered_keys(&target, one.after, err)) ||
            (!together && !mkb_log_row(session, &one, err)))
            return false;
    }
    return !together || add_measured(&target, &rows, all, sizes, count, err);
}
