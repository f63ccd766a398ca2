/*
 * Rows whose size is known before their bytes. The thread that drives the log only plans with the
 * size; a worker renders the bytes later, many rows at a time, straight into the block it writes.
 */
#ifndef MKB_LOG_RECIPE_H
#define MKB_LOG_RECIPE_H

#include "base/slice.h"

/* The rows with keys `key` to `key + count - 1`, back to back at `at`. */
struct mkb_row_run {
    uint8_t *at;
    uint64_t key, version;
    uint32_t count;
    uint32_t size; /* of all of them */
};

/*
 * Makes full row images (types/row.h) as a pure function of a key and a version, whose meaning is
 * its own. Embed it in the generator. It is called on several threads at once, cannot fail, and
 * must neither change nor go away until the log has been drained or freed.
 */
struct mkb_row_source {
    void (*measure)(const struct mkb_row_source *source, uint64_t first_key, uint64_t version,
                    uint32_t *sizes, size_t count);
    /* Writes exactly the bytes of each run, and none beside them. */
    void (*render)(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                   size_t count);
    uint64_t id; /* for taps, which outlive it: not 0, and no other source's */
};

/* A full row image: `bytes`, or, if there is a `source`, the `bytes.size` bytes that it renders. */
struct mkb_log_image {
    struct mkb_slice bytes;
    const struct mkb_row_source *source;
    uint64_t key, version;
};

#endif
