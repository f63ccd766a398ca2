/*
 * A hash table from byte strings to pointers or numbers. A zeroed struct is an empty map. Entries
 * stay in the order of insertion, so walking `entries` is deterministic.
 */
#ifndef MKB_BASE_MAP_H
#define MKB_BASE_MAP_H

#include "base/list.h"

struct mkb_map_entry {
    struct mkb_slice key; /* the map's own copy, with a NUL after it */
    union {
        void *pointer;
        uint64_t number;
    };
};

struct mkb_map {
    MKB_LIST(struct mkb_map_entry) entries;
    uint32_t *slots; /* 1 + an index into `entries`, or 0 */
    size_t slot_count;
    struct mkb_arena keys;
};

/* An entry's address holds until the next insertion. */
struct mkb_map_entry *mkb_map_find(const struct mkb_map *map, struct mkb_slice key);

/* Finds the entry, or adds it with a zero value. NULL on failure. */
struct mkb_map_entry *mkb_map_insert(struct mkb_map *map, struct mkb_slice key,
                                     struct mkb_error *err);

void mkb_map_free(struct mkb_map *map);

#endif
