/*
 * The events of a group that has not landed yet. The newest are in an open chunk; full chunks are
 * stored in memory and then, beyond a limit, in a temporary file. A zeroed cache is empty.
 */
#ifndef MKB_LOG_CACHE_H
#define MKB_LOG_CACHE_H

#include "base/spill.h"
#include "log/chunk.h"
#include "log/mark.h"

/* The size of its events at which a chunk is full. */
enum {
    MKB_CHUNK_SIZE = 128 << 10
};

struct mkb_cache {
    struct mkb_chunk open;
    struct mkb_spill file;
    uint64_t spilled;      /* the bytes of stored chunks that are in the file, */
    struct mkb_buf memory; /* and the rest of them */
    uint64_t stored_size, stored_events;
    bool is_roomy;   /* its limit is 32 MiB, not one */
    bool lost_start; /* a chunk has been stored since the opening, which cannot be revived */
};

void mkb_cache_free(struct mkb_cache *cache);

static inline uint64_t mkb_cache_size(const struct mkb_cache *cache, bool checksum)
{
    return mkb_rendered_size(cache->stored_size + cache->open.size,
                             cache->stored_events + cache->open.events, checksum);
}

static inline bool mkb_cache_is_empty(const struct mkb_cache *cache)
{
    return mkb_cache_size(cache, false) == 0;
}

void mkb_cache_drop_stored(struct mkb_cache *cache);

static inline void mkb_cache_clear(struct mkb_cache *cache)
{
    mkb_chunk_clear(&cache->open);
    if (cache->stored_size)
        mkb_cache_drop_stored(cache);
}

/* Takes back the first events, which have no holes or notes, after the cache has been cleared. */
static inline void mkb_cache_revive(struct mkb_cache *cache, uint64_t size, uint64_t events)
{
    cache->open.size = cache->open.bytes.size = size;
    cache->open.events = events;
}

bool mkb_cache_store(struct mkb_cache *cache, struct mkb_error *err);

/* Call it between events, before adding to the open chunk. */
static inline bool mkb_cache_make_room(struct mkb_cache *cache, struct mkb_error *err)
{
    return cache->open.size < MKB_CHUNK_SIZE || mkb_cache_store(cache, err);
}

static inline struct mkb_cache_place mkb_cache_end(const struct mkb_cache *cache)
{
    const struct mkb_chunk *open = &cache->open;

    return (struct mkb_cache_place){
        .stored = cache->spilled + cache->memory.size,
        .stored_size = cache->stored_size,
        .stored_events = cache->stored_events,
        .bytes = open->bytes.size,
        .holes = open->holes.size,
        .notes = open->notes.size,
        .size = open->size,
        .events = open->events,
    };
}

bool mkb_cache_truncate(struct mkb_cache *cache, const struct mkb_cache_place *place,
                        struct mkb_error *err);

/* Shows `visit` each chunk in order, the open one last. */
typedef bool mkb_chunk_visitor(void *context, struct mkb_chunk *chunk, bool last,
                               struct mkb_error *err);
bool mkb_cache_visit(struct mkb_cache *cache, mkb_chunk_visitor *visit, void *context,
                     struct mkb_error *err);

#endif
