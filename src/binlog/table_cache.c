#include "binlog/table_cache.h"

enum {
    MAX_KEPT_BYTES = 8 << 20
};

static struct mkb_cached_table *lookup(struct mkb_table_cache *cache, uint64_t table_id)
{
    struct mkb_cached_table **recent = &cache->recent[table_id % MKB_COUNT(cache->recent)];
    const struct mkb_map_entry *entry;

    if (*recent && (*recent)->table_id == table_id)
        return *recent;
    entry = mkb_map_find(&cache->by_id, mkb_slice_of(&table_id, sizeof table_id));
    return entry ? *recent = entry->pointer : NULL;
}

static struct mkb_cached_table *add(struct mkb_table_cache *cache, struct mkb_slice body,
                                    const struct mkb_dialect *dialect, struct mkb_error *err)
{
    struct mkb_cached_table *cached = mkb_arena_new(&cache->arena, struct mkb_cached_table, 1, err);
    struct mkb_decoder decoder = {.err = err};
    struct mkb_map_entry *entry;
    struct mkb_table_map map;

    if (!cached || !mkb_arena_copy(&cache->arena, body, &cached->body, err))
        return NULL;
    decoder.in = mkb_cursor_of(cached->body);
    if (!mkb_table_map_decode(&decoder, &map) ||
        !mkb_table_map_describe(&map, dialect, &cached->table, &cache->arena, err))
        return NULL;
    for (uint32_t i = 0; i < cached->table.schema.column_count; i++)
        mkb_charset_pin(&cache->charsets, cached->table.schema.columns[i].type.collation);
    while (cache->fields.count < 2 * map.types.size) {
        if (!mkb_list_add(&cache->fields, err))
            return NULL;
    }
    entry = mkb_map_insert(&cache->by_id, mkb_slice_of(&map.table_id, sizeof map.table_id), err);
    if (!entry)
        return NULL;
    cached->table_id = map.table_id;
    cached->table.serial = ++cache->serial;
    cache->weight += sizeof *cached + body.size + map.types.size * sizeof(struct mkb_column);
    entry->pointer = cache->recent[map.table_id % MKB_COUNT(cache->recent)] = cached;
    return cached;
}

const struct mkb_mapped_table *mkb_table_cache_map(struct mkb_table_cache *cache, uint64_t table_id,
                                                   struct mkb_slice body,
                                                   const struct mkb_dialect *dialect,
                                                   struct mkb_error *err)
{
    struct mkb_cached_table *cached = lookup(cache, table_id);

    if (!cached || !mkb_slice_equal(cached->body, body))
        cached = add(cache, body, dialect, err);
    if (!cached)
        return NULL;
    cached->statement = cache->statement;
    return &cached->table;
}

const struct mkb_mapped_table *mkb_table_cache_find(struct mkb_table_cache *cache,
                                                    uint64_t table_id)
{
    const struct mkb_cached_table *cached = lookup(cache, table_id);

    return cached && cached->statement == cache->statement ? &cached->table : NULL;
}

void mkb_table_cache_end_statement(struct mkb_table_cache *cache)
{
    cache->statement++;
    if (cache->weight > MAX_KEPT_BYTES)
        mkb_table_cache_clear(cache);
}

void mkb_table_cache_clear(struct mkb_table_cache *cache)
{
    mkb_map_free(&cache->by_id);
    mkb_arena_free(&cache->arena);
    mkb_list_free(&cache->fields);
    mkb_charset_pins_free(&cache->charsets);
    *cache = (struct mkb_table_cache){.serial = cache->serial};
}
