/* A replica's binlog cache. The GTID event comes first but needs the transaction's size. */
#include <unistd.h>

#include "base/file.h"
#include "build/replica_parts.h"

#define TEMPORARY_NAME "a temporary file"

enum {
    MOST_IN_MEMORY = 1 << 20
};

static bool spill(struct mkb_replica_cache *cache, struct mkb_error *err)
{
    if (!cache->has_file)
        cache->fd = mkb_open_temporary(err);
    cache->has_file = cache->fd >= 0;
    if (!cache->has_file || !mkb_list_push(&cache->spilled, cache->newest.size, err))
        return false;
    if (!mkb_write_at(cache->fd, cache->spilled_size, mkb_buf_slice(&cache->newest)))
        return mkb_fail_errno(err, TEMPORARY_NAME, "write");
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
        if (pread(cache->fd, part, size, (off_t)offset) != (ssize_t)size)
            return mkb_fail_errno(err, TEMPORARY_NAME, "read");
        if (!take(context, mkb_slice_of(part, size), err))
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
        struct mkb_slice body = mkb_slice_of(events.data + at + MKB_HEADER_SIZE, header.size - MKB_HEADER_SIZE);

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
    ZSTD_CCtx *packer;
    ZSTD_EndDirective directive;
    struct mkb_buf packed;
};

static bool pack(void *context, struct mkb_slice plain, struct mkb_error *err)
{
    struct packing *packing = context;
    ZSTD_inBuffer in = {plain.data, plain.size, 0};
    size_t unwritten;

    do {
        size_t room = ZSTD_CStreamOutSize();
        ZSTD_outBuffer out = {mkb_buf_reserve(&packing->packed, room), room, 0};

        if (!out.dst)
            return mkb_fail_memory(err);
        unwritten = ZSTD_compressStream2(packing->packer, &out, &in, packing->directive);
        if (ZSTD_isError(unwritten))
            return mkb_fail_memory(err);
        packing->packed.size += out.pos;
    } while (in.pos < in.size || (packing->directive != ZSTD_e_continue && unwritten));
    return true;
}

static bool pack_end(struct packing *packing, ZSTD_EndDirective directive, struct mkb_error *err)
{
    packing->directive = directive;
    return pack(packing, MKB_LITERAL(""), err);
}

bool mkb_replica_cache_compress(struct mkb_replica_cache *cache, struct mkb_header header,
                                const struct mkb_replica_server *server, struct mkb_error *err)
{
    bool pledges = server->dialect.has[MKB_PAYLOAD_SIZE_IS_PLEDGED];
    struct mkb_payload payload = {MKB_PAYLOAD_ZSTD, cache->spilled_size + cache->newest.size};
    struct mkb_buf body = {0};

    if (!cache->packer)
        cache->packer = ZSTD_createCCtx();
    if (!cache->packer)
        return mkb_fail_memory(err);
    ZSTD_CCtx_setParameter(cache->packer, ZSTD_c_compressionLevel,
                           (int)server->settings.binlog_transaction_compression_level_zstd);
    ZSTD_CCtx_setPledgedSrcSize(cache->packer, pledges ? payload.plain_size : ZSTD_CONTENTSIZE_UNKNOWN);

    struct packing packing = {cache->packer, ZSTD_e_continue};
    bool ok = empty_into(cache, pack, &packing, err) &&
              (pledges || pack_end(&packing, ZSTD_e_flush, err)) && pack_end(&packing, ZSTD_e_end, err);

    header.type = MKB_EVENT_PAYLOAD;
    header.flags = 0;
    payload.data = mkb_buf_slice(&packing.packed);
    mkb_payload_encode(&body, &payload);
    ok = ok && mkb_buf_check(&body, err) && mkb_replica_cache_add(cache, header, mkb_buf_slice(&body), err);
    mkb_buf_free(&packing.packed);
    mkb_buf_free(&body);
    return ok;
}

void mkb_replica_cache_free(struct mkb_replica_cache *cache)
{
    if (cache->has_file)
        close(cache->fd);
    ZSTD_freeCCtx(cache->packer);
    mkb_buf_free(&cache->newest);
    mkb_buf_free(&cache->loaded);
    mkb_list_free(&cache->spilled);
}
