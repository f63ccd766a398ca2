/*
 * Sets of values of a key: disjoint intervals of one part, each with a set of a later part that
 * applies within it. A set never changes once made, so they share their insides. NULL is all
 * values.
 */
#ifndef MKB_ENGINE_PLAN_INTERVALS_H
#define MKB_ENGINE_PLAN_INTERVALS_H

#include "base/list.h"

/* A cut just before or after all values whose ascending sort key starts with `key`. */
struct mkb_edge {
    struct mkb_slice key; /* empty for the two infinities */
    const uint8_t *field; /* the value, packed; NULL for those and for SQL's NULL */
    bool after;
};

struct mkb_interval {
    struct mkb_edge low, high;
    const struct mkb_intervals *next;
};

struct mkb_intervals {
    uint32_t part;
    MKB_LIST(struct mkb_interval) list; /* in order */
};

struct mkb_interval_maker {
    struct mkb_arena *arena;
    struct mkb_error *err;
    size_t steps; /* past a limit later parts are left out, which only makes the sets larger */
};

int mkb_edge_compare(const struct mkb_edge *a, const struct mkb_edge *b);

static inline bool mkb_interval_is_point(const struct mkb_interval *interval)
{
    return interval->low.key.size && mkb_slice_equal(interval->low.key, interval->high.key);
}

static inline bool mkb_intervals_are_empty(const struct mkb_intervals *set)
{
    return set && !set->list.count;
}

static inline bool mkb_intervals_are_whole(const struct mkb_intervals *set)
{
    const struct mkb_interval *first = set->list.items;

    return set->list.count && !first->low.key.size && !first->high.key.size && !first->next;
}

/* An empty set, or NULL on failure. */
struct mkb_intervals *mkb_intervals_new(struct mkb_interval_maker *maker, uint32_t part);
/* The interval must not start before the last one. It may overlap that, or be empty. */
bool mkb_intervals_add(struct mkb_interval_maker *maker, struct mkb_intervals *set,
                       struct mkb_interval interval);

bool mkb_intervals_and(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                       const struct mkb_intervals *b, const struct mkb_intervals **result);
bool mkb_intervals_or(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                      const struct mkb_intervals *b, const struct mkb_intervals **result);

#endif
