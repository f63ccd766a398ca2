/*
 * The order in which MariaDB and MySQL 5.7 walk a hash table, which shows in Gtid_list events and
 * in the table maps of a trigger. They use linear hashing in one array with no gaps, and walk that.
 */
#ifndef MKB_LOG_HASH_ORDER_H
#define MKB_LOG_HASH_ORDER_H

#include "base/list.h"
#include "base/slice.h"

struct mkb_hash_slot {
    uint32_t id, hash;
    size_t arrival;
    void *value;
};

/* A zeroed struct is empty. */
struct mkb_hash_order {
    MKB_LIST(struct mkb_hash_slot) slots;
};

/* The hash of the binary collation. */
uint32_t mkb_hash_order_hash(struct mkb_slice key);

/* Adds an entry that is not there yet, and sets its `arrival`. */
bool mkb_hash_order_add(struct mkb_hash_order *order, struct mkb_hash_slot added,
                        struct mkb_arena *arena, struct mkb_error *err);

/* The value of `id`; a new one is `size` zeroed bytes. NULL on failure. */
void *mkb_hash_order_get(struct mkb_hash_order *order, uint32_t id, size_t size,
                         struct mkb_arena *arena, struct mkb_error *err);

/* NULL if `id` has none. */
void *mkb_hash_order_find(const struct mkb_hash_order *order, uint32_t id);

#endif
