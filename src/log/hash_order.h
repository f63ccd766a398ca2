/*
 * The order in which MariaDB walks a hash table of 32-bit ids, which shows in Gtid_list events. Its
 * tables use linear hashing in one array with no gaps, and it walks that array.
 */
#ifndef MKB_LOG_HASH_ORDER_H
#define MKB_LOG_HASH_ORDER_H

#include "base/list.h"

struct mkb_hash_slot {
    uint32_t id, hash;
    size_t arrival;
    void *value;
};

/* A zeroed struct is empty. */
struct mkb_hash_order {
    MKB_LIST(struct mkb_hash_slot) slots;
};

/* The value of `id`; a new one is `size` zeroed bytes. NULL on failure. */
void *mkb_hash_order_get(struct mkb_hash_order *order, uint32_t id, size_t size,
                         struct mkb_arena *arena, struct mkb_error *err);

/* NULL if `id` has none. */
void *mkb_hash_order_find(const struct mkb_hash_order *order, uint32_t id);

#endif
