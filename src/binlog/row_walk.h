/*
 * The rows of a rows event, one by one. In a partial update each after image starts with packed
 * options; if those have bit 1, a bitmap over the table's JSON columns says which values are lists
 * of changes and not documents.
 */
#ifndef MKB_BINLOG_ROW_WALK_H
#define MKB_BINLOG_ROW_WALK_H

#include "binlog/rows.h"

enum {
    MKB_ROW_OPTION_PARTIAL_JSON = 1
};

struct mkb_image {
    const uint8_t *columns;   /* a bit for each column that it holds; NULL if there is no image */
    struct mkb_slice options; /* of a partial update's after image, with their bitmap */
    const uint8_t *partial;   /* a bit for each column that is a list of changes; or NULL */
    struct mkb_slice bytes;   /* the NULL bitmap and the values */
    struct mkb_slice *fields; /* by column; one that is NULL or absent has no data */
    uint32_t held;            /* how many columns it holds */
};

struct mkb_row_walk {
    const struct mkb_mapped_table *table;
    const struct mkb_rows *event;
    struct mkb_cursor in;
    struct mkb_image before, after;
    uint8_t partial[MKB_MAX_COLUMNS / 8];
};

/* `fields` has room for twice the table's columns. `plain` is the rows, inflated if need be. */
void mkb_row_walk_start(struct mkb_row_walk *walk, const struct mkb_mapped_table *table,
                        const struct mkb_rows *event, struct mkb_slice plain,
                        struct mkb_slice *fields);

static inline bool mkb_row_walk_more(const struct mkb_row_walk *walk)
{
    return walk->in.left > 0;
}

/* Fills `before` and `after`. It checks the sizes of values, not what they hold. */
bool mkb_row_walk_next(struct mkb_row_walk *walk, struct mkb_error *err);

/*
 * Passes quickly over the next rows that plainly have full images of the right sizes, and counts
 * them.
 */
uint64_t mkb_row_walk_skip(struct mkb_row_walk *walk);

/* Whether the value of this column is a list of changes. */
static inline bool mkb_image_is_partial(const struct mkb_image *image, uint32_t column)
{
    return image->partial && mkb_bit(image->partial, column);
}

#endif
