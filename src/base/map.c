#include "base/map.h"

#include <xxhash.h>

static uint32_t *slot_for(const struct mkb_map *map, struct mkb_slice key)
{
    size_t mask = map->slot_count - 1;
    size_t at = XXH3_64bits(key.data, key.size) & mask;

    while (map->slots[at] && !mkb_slice_equal(map->entries.items[map->slots[at] - 1].key, key))
        at = (at + 1) & mask;
    return &map->slots[at];
}

struct mkb_map_entry *mkb_map_find(const struct mkb_map *map, struct mkb_slice key)
{
    uint32_t slot = map->slot_count ? *slot_for(map, key) : 0;

    return slot ? &map->entries.items[slot - 1] : NULL;
}

static bool double_slots(struct mkb_map *map, struct mkb_error *err)
{
    size_t count = map->slot_count ? map->slot_count * 2 : 16;
    uint32_t *slots = count <= UINT32_MAX ? calloc(count, sizeof *slots) : NULL;

    if (!slots)
        return mkb_fail_memory(err);
    free(map->slots);
    map->slots = slots;
    map->slot_count = count;
    for (size_t i = 0; i < map->entries.count; i++)
        *slot_for(map, map->entries.items[i].key) = (uint32_t)i + 1;
    return true;
}

struct mkb_map_entry *mkb_map_insert(struct mkb_map *map, struct mkb_slice key,
                                     struct mkb_error *err)
{
    if (map->entries.count * 2 >= map->slot_count && !double_slots(map, err))
        return NULL;

    uint32_t *slot = slot_for(map, key);

    if (!*slot) {
        struct mkb_map_entry entry = {0};

        if (!mkb_arena_copy(&map->keys, key, &entry.key, err) ||
            !mkb_list_push(&map->entries, entry, err))
            return NULL;
        *slot = (uint32_t)map->entries.count;
    }
    return &map->entries.items[*slot - 1];
}

void mkb_map_free(struct mkb_map *map)
{
    mkb_list_free(&map->entries);
    free(map->slots);
    mkb_arena_free(&map->keys);
    *map = (struct mkb_map){0};
}
