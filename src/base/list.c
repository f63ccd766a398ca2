#include "base/list.h"

bool mkb_list_grow(void *items, size_t *capacity, size_t item_size, struct mkb_arena *arena,
                   struct mkb_error *err)
{
    size_t larger = *capacity ? *capacity * 2 : 4;
    void *old, *moved;

    memcpy(&old, items, sizeof old);
    moved = arena ? mkb_arena_alloc(arena, larger * item_size, err)
                  : reallocarray(old, larger, item_size);
    if (!moved)
        return mkb_fail_memory(err);
    if (arena && old)
        memcpy(moved, old, *capacity * item_size);
    memcpy(items, &moved, sizeof moved);
    *capacity = larger;
    return true;
}
