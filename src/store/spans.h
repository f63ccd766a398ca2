/*
 * A set of closed intervals of byte strings, in which those that overlap are one. A zeroed struct
 * is empty.
 */
#ifndef MKB_STORE_SPANS_H
#define MKB_STORE_SPANS_H

#include "base/buf.h"
#include "store/tree.h"

struct mkb_spans {
    struct mkb_tree tree;
    struct mkb_buf low, high; /* the latest stays out of the tree, since a scan keeps widening it */
};

/* The bounds are not empty. */
bool mkb_spans_add(struct mkb_spans *spans, struct mkb_slice low, struct mkb_slice high,
                   struct mkb_error *err);
bool mkb_spans_overlap(const struct mkb_spans *spans, struct mkb_slice low, struct mkb_slice high);
void mkb_spans_free(struct mkb_spans *spans);

#endif
