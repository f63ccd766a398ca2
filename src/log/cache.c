#include "log/cache.h"

enum {
    MEMORY_LIMIT = 1 << 20,
    ROOMY_MEMORY_LIMIT = 32 << 20,
};

/* A stored chunk is this, then its bytes, holes and notes. */
struct stored_chunk {
    uint64_t bytes, holes, notes, size, events;
};

void mkb_cache_drop_stored(struct mkb_cache *cache)
{
    mkb_spill_close(&cache->file);
    cache->memory.size = cache->spilled = cache->stored_size = cache->stored_events = 0;
}

void mkb_cache_free(struct mkb_cache *cache)
{
    mkb_cache_drop_stored(cache);
    mkb_chunk_free(&cache->open);
    mkb_buf_free(&cache->memory);
}

static bool spill(struct mkb_cache *cache, struct mkb_error *err)
{
    if (!mkb_spill_write(&cache->file, cache->spilled, mkb_buf_slice(&cache->memory), err))
        return false;
    cache->spilled += cache->memory.size;
    cache->memory.size = 0;
    return true;
}

bool mkb_cache_store(struct mkb_cache *cache, struct mkb_error *err)
{
    struct mkb_chunk *open = &cache->open;
    struct stored_chunk stored = {open->bytes.size, open->holes.size, open->notes.size, open->size,
                                  open->events};
    size_t limit = cache->is_roomy && !cache->spilled ? ROOMY_MEMORY_LIMIT : MEMORY_LIMIT;

    mkb_put_bytes(&cache->memory, &stored, sizeof stored);
    mkb_put_slice(&cache->memory, mkb_buf_slice(&open->bytes));
    mkb_put_slice(&cache->memory, mkb_buf_slice(&open->holes));
    mkb_put_slice(&cache->memory, mkb_buf_slice(&open->notes));
    cache->stored_size += open->size;
    cache->stored_events += open->events;
    cache->lost_start = true;
    mkb_chunk_clear(open);
    return mkb_buf_check(&cache->memory, err) && (cache->memory.size < limit || spill(cache, err));
}

/* Reads at `*offset` and moves it on. No chunk lies partly in the file and partly in memory. */
static bool read_stored(struct mkb_cache *cache, uint64_t *offset, void *to, size_t size,
                        struct mkb_error *err)
{
    if (!size)
        return true;
    if (*offset >= cache->spilled)
        memcpy(to, cache->memory.data + (*offset - cache->spilled), size);
    else if (!mkb_spill_read(&cache->file, *offset, to, size, err))
        return false;
    *offset += size;
    return true;
}

static bool load_part(struct mkb_cache *cache, uint64_t *offset, struct mkb_buf *part, size_t size,
                      struct mkb_error *err)
{
    uint8_t *at = mkb_buf_extend(part, size);

    return at ? read_stored(cache, offset, at, size, err) : mkb_fail_memory(err);
}

static bool load_chunk(struct mkb_cache *cache, uint64_t *offset, struct mkb_chunk *chunk,
                       struct mkb_error *err)
{
    struct stored_chunk stored;

    mkb_chunk_clear(chunk);
    if (!read_stored(cache, offset, &stored, sizeof stored, err))
        return false;
    chunk->size = stored.size;
    chunk->events = stored.events;
    return load_part(cache, offset, &chunk->bytes, stored.bytes, err) &&
           load_part(cache, offset, &chunk->holes, stored.holes, err) &&
           load_part(cache, offset, &chunk->notes, stored.notes, err);
}

bool mkb_cache_truncate(struct mkb_cache *cache, const struct mkb_cache_place *place,
                        struct mkb_error *err)
{
    struct mkb_chunk *open = &cache->open;
    uint64_t offset = place->stored;

    if (!place->stored && !place->size) {
        mkb_cache_clear(cache);
        return true;
    }
    if (offset < cache->spilled + cache->memory.size) {
        if (!load_chunk(cache, &offset, open, err))
            return false;
        cache->spilled = MKB_MIN(cache->spilled, place->stored);
        cache->memory.size = place->stored - cache->spilled;
        cache->stored_size = place->stored_size;
        cache->stored_events = place->stored_events;
    }
    open->bytes.size = place->bytes;
    open->holes.size = place->holes;
    open->notes.size = place->notes;
    open->size = place->size;
    open->events = place->events;
    return true;
}

bool mkb_cache_visit(struct mkb_cache *cache, mkb_chunk_visitor *visit, void *context,
                     struct mkb_error *err)
{
    if (cache->stored_size) {
        struct mkb_chunk chunk = {0};
        bool ok = true;

        for (uint64_t offset = 0; ok && offset < cache->spilled + cache->memory.size;)
            ok = load_chunk(cache, &offset, &chunk, err) && visit(context, &chunk, false, err);
        mkb_chunk_free(&chunk);
        if (!ok)
            return false;
    }
    return visit(context, &cache->open, true, err);
}
