#include "log/hash_order.h"

#include "base/bytes.h"

uint32_t mkb_hash_order_hash(struct mkb_slice key)
{
    uint32_t hash = 1;

    for (uint32_t i = 0; i < key.size; i++)
        hash ^= ((hash & 63) + 4 + 3 * i) * key.data[i] + (hash << 8);
    return hash;
}

/* The highest power of two that is not over `count`. */
static size_t top_bit(size_t count)
{
    return (size_t)1 << (63 - __builtin_clzll(count));
}

/* The slot at which the bucket of `hash` starts in a table of `count` slots. */
static size_t home_of(uint32_t hash, size_t count)
{
    size_t home = hash & (2 * top_bit(count) - 1);

    return home < count ? home : home - top_bit(count);
}

/*
 * Of the `count` slots that are in use, the newest in that bucket once there is one more; or NULL.
 */
static struct mkb_hash_slot *newest_in(struct mkb_hash_slot *slots, size_t count, size_t bucket)
{
    struct mkb_hash_slot *newest = NULL;

    for (size_t i = 0; i < count; i++) {
        if (home_of(slots[i].hash, count + 1) == bucket &&
            (!newest || slots[i].arrival > newest->arrival))
            newest = &slots[i];
    }
    return newest;
}

/*
 * Slot `count` is new, and one bucket splits. Each half's newest goes home; returns the free slot.
 */
static struct mkb_hash_slot *split_bucket(struct mkb_hash_slot *slots, size_t count)
{
    if (!count)
        return slots;

    struct mkb_hash_slot *leaves = newest_in(slots, count, count);
    struct mkb_hash_slot *stays = newest_in(slots, count, count - top_bit(count));

    if (!leaves)
        return &slots[count];
    slots[count] = *leaves;
    if (!stays || stays->arrival > leaves->arrival)
        return leaves;
    *leaves = *stays;
    return stays;
}

void *mkb_hash_order_find(const struct mkb_hash_order *order, uint32_t id)
{
    for (size_t i = 0; i < order->slots.count; i++) {
        if (order->slots.items[i].id == id)
            return order->slots.items[i].value;
    }
    return NULL;
}

bool mkb_hash_order_add(struct mkb_hash_order *order, struct mkb_hash_slot added,
                        struct mkb_arena *arena, struct mkb_error *err)
{
    size_t count = added.arrival = order->slots.count;

    if (!mkb_list_add_in(arena, &order->slots, err))
        return false;

    struct mkb_hash_slot *vacant = split_bucket(order->slots.items, count);
    struct mkb_hash_slot *home = &order->slots.items[home_of(added.hash, count + 1)];

    *vacant = *home;
    *home = added;
    return true;
}

void *mkb_hash_order_get(struct mkb_hash_order *order, uint32_t id, size_t size,
                         struct mkb_arena *arena, struct mkb_error *err)
{
    struct mkb_hash_slot added = {.id = id, .value = mkb_hash_order_find(order, id)};
    uint8_t key[sizeof id];

    if (added.value)
        return added.value;
    mkb_store_le(key, id, sizeof key);
    added.hash = mkb_hash_order_hash(mkb_slice_of(key, sizeof key));
    added.value = mkb_arena_alloc(arena, size, err);
    return added.value && mkb_hash_order_add(order, added, arena, err) ? added.value : NULL;
}
