/* A replica's binlog cache. The GTID event comes first but needs the transaction's size. */
#include "build/replica_parts.h"

enum {
    MOST_IN_MEMORY = 1 << 20
};

static bool spill(struct mkb_replica_cache *cache, struct mkb_error *err)
{
    if (!mkb_list_push(&cache->spilled, cache->newest.size, err) ||
        !mkb_spill_write(&cache->file, cache->spilled_size, mkb_buf_slice(&cache->newest), err))
        return false;
    cache->spilled_size += cache->newest.size;
    cache->newest.size = 0;
    return true;
}

bool mkb_replica_cache_add(struct mkb_replica_cache *cache, struct mkb_header header,
                           struct mkb_slice body, struct mkb_error *err)
{
    if (cache->newest.size >= MOST_IN_MEMORY && !spill(cache, err))
        return false;
    header.end_position = 0;
    cache->events++;
    mkb_event_put(&cache->newest, &header, body, false);
    return mkb_buf_check(&cache->newest, err);
}

typedef bool part_taker(void *context, struct mkb_slice events, struct mkb_error *err);

static bool empty_into(struct mkb_replica_cache *cache, part_taker *take, void *context,
                       struct mkb_error *err)
{
    uint64_t offset = 0;

    for (size_t i = 0; i < cache->spilled.count; offset += cache->spilled.items[i++]) {
        size_t size = cache->spilled.items[i];
        uint8_t *part = mkb_buf_reserve(&cache->loaded, size);

        if (!part)
            return mkb_fail_memory(err);
        if (!mkb_spill_read(&cache->file, offset, part, size, err) ||
            !take(context, mkb_slice_of(part, size), err))
            return false;
    }

    bool ok = take(context, mkb_buf_slice(&cache->newest), err);

    cache->newest.size = cache->spilled.count = cache->spilled_size = cache->events = 0;
    return ok;
}

static bool add_to_binlog(void *binlog, struct mkb_slice events, struct mkb_error *err)
{
    for (size_t at = 0; at < events.size;) {
        struct mkb_header header = mkb_header_load(events.data + at);
        struct mkb_slice body =
            mkb_slice_of(events.data + at + MKB_HEADER_SIZE, header.size - MKB_HEADER_SIZE);

        if (!mkb_series_add(binlog, header, body, err))
            return false;
        at += header.size;
    }
    return true;
}

bool mkb_replica_cache_flush(struct mkb_replica_cache *cache, struct mkb_series *binlog,
                             struct mkb_error *err)
{
    return empty_into(cache, add_to_binlog, binlog, err);
}

struct packing {
    struct mkb_packer *packer;
    struct mkb_buf packed;
};

static bool pack(void *context, struct mkb_slice plain, struct mkb_error *err)
{
    struct packing *packing = context;

    return mkb_packer_add(packing->packer, plain, &packing->packed, err);
}

bool mkb_replica_cache_compress(struct mkb_replica_cache *cache, struct mkb_header header,
                                const struct mkb_replica_server *server, struct mkb_error *err)
{
    bool pledges = server->dialect.has[MKB_PAYLOAD_SIZE_IS_PLEDGED];
    struct mkb_payload payload = {MKB_PAYLOAD_ZSTD, cache->spilled_size + cache->newest.size};
    int level = (int)server->settings.binlog_transaction_compression_level_zstd;
    struct packing packing = {&cache->packer};
    struct mkb_buf body = {0};
    bool ok = mkb_packer_start(&cache->packer, level, payload.plain_size, pledges, err) &&
              empty_into(cache, pack, &packing, err);

    header.type = MKB_EVENT_PAYLOAD;
    header.flags = 0;
    payload.data = mkb_buf_slice(&packing.packed);
    mkb_payload_encode(&body, &payload);
    ok = ok && mkb_buf_check(&body, err) &&
         mkb_replica_cache_add(cache, header, mkb_buf_slice(&body), err);
    mkb_buf_free(&packing.packed);
    mkb_buf_free(&body);
    return ok;
}

void mkb_replica_cache_free(struct mkb_replica_cache *cache)
{
    mkb_spill_close(&cache->file);
    mkb_packer_free(&cache->packer);
    mkb_buf_free(&cache->newest);
    mkb_buf_free(&cache->loaded);
    mkb_list_free(&cache->spilled);
}
