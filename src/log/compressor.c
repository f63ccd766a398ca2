#include "log/compressor.h"

#include <zstd.h>

#include "binlog/compressed.h"
#include "binlog/packer.h"

enum {
    SPARE_BATCHES = 2,
    /* More than a GTID event, a payload's head, a Rotate and the growth of Previous_gtids. */
    GROUP_OVERHEAD = 1024,
};

struct queued_group {
    struct mkb_group group;
    struct mkb_dependency dependency;
    int level;
    uint64_t plain_size;
    size_t keys_end, notes_end, packed_end; /* each part runs on from the group before */
};

/* What a worker keeps from one batch to the next. */
struct worker {
    struct mkb_packer packer;
    struct mkb_buf plain;
    struct mkb_cache_gap gap;
};

struct batch {
    struct mkb_job job;
    struct mkb_compressor *compressor;
    MKB_LIST(struct queued_group) groups;
    struct mkb_cache events; /* of all its groups, without their notes */
    struct mkb_buf keys, notes, packed;
    uint64_t bound;
};

struct mkb_compressor {
    bool pledges_size;
    mkb_cancel_flag cancel;
    struct batch batches[MKB_MAX_WORKERS + SPARE_BATCHES]; /* a ring */
    size_t batch_count, current;
    struct worker workers[MKB_MAX_WORKERS];
    struct mkb_cache payload; /* of the group that is landing */
    uint64_t bound;
};

/* How far a worker has come in a batch. */
struct packing {
    struct batch *batch;
    struct worker *worker;
    size_t group;
    bool amid_group;
};

/* Packs as much of `in` as belongs to the current group. */
static bool pack_piece(struct packing *packing, struct mkb_cursor *in, struct mkb_error *err)
{
    struct batch *batch = packing->batch;
    struct queued_group *queued = &batch->groups.items[packing->group];
    struct mkb_packer *packer = &packing->worker->packer;

    if (!packing->amid_group && !mkb_packer_start(packer, queued->level, queued->plain_size,
                                                  batch->compressor->pledges_size, err))
        return false;
    if (!mkb_packer_add(packer, mkb_take(in, MKB_MIN(packer->left, in->left)), &batch->packed, err))
        return false;
    queued->packed_end = batch->packed.size;
    packing->amid_group = packer->left > 0;
    packing->group += !packing->amid_group;
    return true;
}

static bool pack_chunk(void *context, struct mkb_chunk *chunk, bool last, struct mkb_error *err)
{
    struct packing *packing = context;
    struct mkb_buf *plain = &packing->worker->plain;

    (void)last;
    if (!mkb_check_cancel(packing->batch->compressor->cancel, err))
        return false;
    plain->size = 0;
    if (!mkb_chunk_render(chunk, NULL, 0, false, plain, err))
        return false;
    for (struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(plain)); in.left;) {
        if (!pack_piece(packing, &in, err))
            return false;
    }
    return true;
}

static bool pack_batch(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct batch *batch = (struct batch *)job;
    struct packing packing = {.batch = batch, .worker = &batch->compressor->workers[worker]};

    return mkb_cache_visit(&batch->events, pack_chunk, &packing, err);
}

static struct mkb_slice part_of(const struct mkb_buf *buf, size_t start, size_t end)
{
    return mkb_slice_of(start < end ? buf->data + start : NULL, end - start);
}

static void copy_packed(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                        size_t count)
{
    (void)source;
    for (size_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it was made from a pointer
        memcpy(runs[i].at, (const void *)(uintptr_t)runs[i].version, runs[i].size);
}

/* A large payload stays in its batch, and goes to its block as a hole, not by way of copies. */
static bool is_lent(struct mkb_slice packed)
{
    return packed.size >= MKB_BLOCK_SIZE;
}

static bool add_payload(struct mkb_chunk *chunk, struct mkb_header header,
                        const struct mkb_payload *payload, struct mkb_buf *head,
                        struct mkb_error *err)
{
    static const struct mkb_row_source lender = {.render = copy_packed};
    struct mkb_log_image data = {payload->data, is_lent(payload->data) ? &lender : NULL,
                                 .version = (uintptr_t)payload->data.data};

    mkb_payload_head_encode(head, payload);

    size_t size = head->size + payload->data.size;

    if (!mkb_log_check_event_size(size, err) || !mkb_chunk_add_encoded(chunk, header, head, err))
        return false;
    mkb_store_le(chunk->bytes.data + MKB_HEADER_SIZE_AT, MKB_HEADER_SIZE + size, 4);
    return mkb_chunk_add_rows(chunk, &data, 1, err);
}

static bool land_group(struct mkb_log *log, const struct batch *batch, struct queued_group *queued,
                       const struct queued_group *before, struct mkb_error *err)
{
    struct mkb_cache *cache = &log->compressor->payload;
    struct mkb_group *group = &queued->group;
    struct mkb_payload payload = {MKB_PAYLOAD_ZSTD, queued->plain_size,
                                  part_of(&batch->packed, before->packed_end, queued->packed_end)};
    struct mkb_header header = {.time = mkb_log_seconds(group->time),
                                .type = MKB_EVENT_PAYLOAD,
                                .server_id = group->server_id};

    group->is_payload = true;
    group->dependency = &queued->dependency;
    queued->dependency.keys =
        (const struct mkb_key_range *)part_of(&batch->keys, before->keys_end, queued->keys_end)
            .data;
    mkb_cache_clear(cache);
    mkb_put_slice(&cache->open.notes, part_of(&batch->notes, before->notes_end, queued->notes_end));
    return mkb_buf_check(&cache->open.notes, err) &&
           add_payload(&cache->open, header, &payload, &log->body, err) &&
           mkb_group_land(log, group, cache, err) &&
           (!is_lent(payload.data) || mkb_output_drain(&log->output, err));
}

/* Sends off the current batch, and lands the oldest to make it the current one. */
static bool turn_ring(struct mkb_log *log, bool is_full, struct mkb_error *err)
{
    struct mkb_compressor *compressor = log->compressor;
    struct batch *batch = &compressor->batches[compressor->current];
    const struct queued_group none = {0};

    if (batch->groups.count)
        mkb_pool_submit(log->output.pool, &batch->job, is_full);
    compressor->current = (compressor->current + 1) % compressor->batch_count;
    batch = &compressor->batches[compressor->current];
    if (!batch->groups.count)
        return true;
    if (!mkb_pool_wait(log->output.pool, &batch->job, err))
        return false;
    for (size_t i = 0; i < batch->groups.count; i++) {
        struct queued_group *queued = &batch->groups.items[i];

        if (!land_group(log, batch, queued, i ? queued - 1 : &none, err))
            return false;
    }
    mkb_cache_clear(&batch->events);
    batch->groups.count = batch->keys.size = batch->notes.size = batch->packed.size = 0;
    compressor->bound -= batch->bound;
    batch->bound = 0;
    return true;
}

bool mkb_compressor_land_all(struct mkb_log *log, struct mkb_error *err)
{
    log->compressing = false;
    for (size_t i = 0; i < log->compressor->batch_count; i++) {
        if (!turn_ring(log, false, err))
            return false;
    }
    return true;
}

static bool start_compressor(struct mkb_log *log, struct mkb_error *err)
{
    struct mkb_compressor *compressor = calloc(1, sizeof *compressor);

    if (!compressor)
        return mkb_fail_memory(err);
    compressor->pledges_size = log->has[MKB_PAYLOAD_SIZE_IS_PLEDGED];
    compressor->cancel = log->options.cancel;
    compressor->batch_count = mkb_pool_size(log->output.pool) + SPARE_BATCHES;
    for (size_t i = 0; i < compressor->batch_count; i++) {
        compressor->batches[i].job = (struct mkb_job){.run = pack_batch, .is_long = true};
        compressor->batches[i].compressor = compressor;
    }
    log->compressor = compressor;
    return true;
}

static bool queue_chunk(void *context, struct mkb_chunk *chunk, bool last, struct mkb_error *err)
{
    struct batch *batch = context;
    struct mkb_chunk events = *chunk;

    (void)last;
    events.notes.size = 0;
    if (chunk->notes.size)
        mkb_put_slice(&batch->notes, mkb_buf_slice(&chunk->notes));
    return mkb_buf_check(&batch->notes, err) && mkb_cache_make_room(&batch->events, err) &&
           mkb_chunk_append(&batch->events.open, &events, err);
}

bool mkb_compressor_add(struct mkb_log *log, const struct mkb_group *group, struct mkb_cache *cache,
                        int level, struct mkb_error *err)
{
    if (!log->compressor && !start_compressor(log, err))
        return false;

    struct mkb_compressor *compressor = log->compressor;
    struct batch *batch = &compressor->batches[compressor->current];
    uint64_t size = mkb_cache_size(cache, false);
    uint64_t bound = ZSTD_COMPRESSBOUND(size) + GROUP_OVERHEAD + log->opening_size;

    mkb_put_bytes(&batch->keys, group->dependency->keys,
                  group->dependency->range_count * sizeof *group->dependency->keys);
    if (!mkb_buf_check(&batch->keys, err) || !mkb_cache_visit(cache, queue_chunk, batch, err))
        return false;

    struct queued_group queued = {*group,           *group->dependency, level, size,
                                  batch->keys.size, batch->notes.size,  0};

    if (!mkb_list_push(&batch->groups, queued, err))
        return false;
    batch->bound += bound;
    compressor->bound += bound;
    log->compressing = true;
    if (group->session)
        return mkb_compressor_land_all(log, err);
    return mkb_cache_size(&batch->events, false) < MKB_CHUNK_SIZE || turn_ring(log, true, err);
}

uint64_t mkb_compressor_bound(const struct mkb_compressor *compressor)
{
    return compressor->bound;
}

void mkb_compressor_free(struct mkb_compressor *compressor)
{
    if (!compressor)
        return;
    for (size_t i = 0; i < compressor->batch_count; i++) {
        struct batch *batch = &compressor->batches[i];

        mkb_list_free(&batch->groups);
        mkb_cache_free(&batch->events);
        mkb_buf_free(&batch->keys);
        mkb_buf_free(&batch->notes);
        mkb_buf_free(&batch->packed);
    }
    for (size_t i = 0; i < MKB_MAX_WORKERS; i++) {
        mkb_packer_free(&compressor->workers[i].packer);
        mkb_buf_free(&compressor->workers[i].plain);
    }
    mkb_cache_free(&compressor->payload);
    free(compressor);
}
