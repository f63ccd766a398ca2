/*
 * Generated rows are numbered from 0 as they are made. This knows which of those serials are gone,
 * and keeps a few bytes of state for those that have changed. It is a sparse radix tree: spans that
 * are untouched, or all gone, take no memory. A zeroed struct has no serials.
 */
#ifndef MKB_STORE_SERIALS_H
#define MKB_STORE_SERIALS_H

#include "base/error.h"

#define MKB_SERIALS_MAX (UINT64_C(1) << 60)

struct mkb_serials {
    uint64_t count;  /* add to it to make rows */
    uint64_t gone;   /* of those */
    uint32_t stride; /* bytes of state for a row; may grow at any time */
    uint32_t height; /* 0 if the root is a leaf */
    void *root;
    uint64_t root_span; /* 0 with no root; serials past it are untouched */
};

static inline uint64_t mkb_serials_live(const struct mkb_serials *serials)
{
    return serials->count - serials->gone;
}

/* The live serial that has `rank` live ones below it. */
uint64_t mkb_serials_select(const struct mkb_serials *serials, uint64_t rank);
/* Starts to load what a change of that serial will need. */
void mkb_serials_prefetch(const struct mkb_serials *serials, uint64_t rank);
/* How many serials below this one are live. */
uint64_t mkb_serials_rank(const struct mkb_serials *serials, uint64_t serial);
bool mkb_serials_is_live(const struct mkb_serials *serials, uint64_t serial);

/* May be shorter than the stride, or empty: the rest is zeros. Holds until the next change. */
struct mkb_slice mkb_serials_state(const struct mkb_serials *serials, uint64_t serial);
/* A live row's whole state, to change; NULL on failure. */
uint8_t *mkb_serials_touch(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err);

/* Removal drops a row's state, so one that is restored has none. */
bool mkb_serials_remove(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err);
bool mkb_serials_restore(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err);

void mkb_serials_free(struct mkb_serials *serials);

#endif
