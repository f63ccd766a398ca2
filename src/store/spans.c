#include "store/spans.h"

#include <stdlib.h>

#include "store/record.h"

/* A span is a tree key, which is its high end, and right after that the size of its low end. */
enum {
    SIZE_BYTES = 2
};

static struct mkb_slice low_of(const struct mkb_tree_key *span)
{
    const uint8_t *size = span->bytes + span->size;

    return mkb_slice_of(size + SIZE_BYTES, mkb_load_le(size, SIZE_BYTES));
}

static struct mkb_tree_key *first_overlap(const struct mkb_tree *tree, struct mkb_slice low,
                                          struct mkb_slice high)
{
    struct mkb_tree_cursor cursor;
    struct mkb_tree_key *span = mkb_tree_seek(tree, low, false, &cursor);

    return span && mkb_slice_compare(low_of(span), high) <= 0 ? span : NULL;
}

static bool latest_overlaps(const struct mkb_spans *spans, struct mkb_slice low,
                            struct mkb_slice high)
{
    return spans->high.size && mkb_slice_compare(low, mkb_buf_slice(&spans->high)) <= 0 &&
           mkb_slice_compare(mkb_buf_slice(&spans->low), high) <= 0;
}

static bool widen_latest(struct mkb_spans *spans, struct mkb_slice low, struct mkb_slice high,
                         struct mkb_error *err)
{
    if (!spans->high.size || mkb_slice_compare(low, mkb_buf_slice(&spans->low)) < 0) {
        spans->low.size = 0;
        mkb_put_slice(&spans->low, low);
    }
    if (mkb_slice_compare(high, mkb_buf_slice(&spans->high)) > 0) {
        spans->high.size = 0;
        mkb_put_slice(&spans->high, high);
    }
    return mkb_buf_check(&spans->low, err) && mkb_buf_check(&spans->high, err);
}

static bool file_latest(struct mkb_spans *spans, struct mkb_error *err)
{
    const struct mkb_buf *low = &spans->low, *high = &spans->high;
    struct mkb_tree_key *span;

    while ((span = first_overlap(&spans->tree, mkb_buf_slice(low), mkb_buf_slice(high)))) {
        if (!widen_latest(spans, low_of(span), mkb_tree_key_slice(span), err))
            return false;
        mkb_tree_remove(&spans->tree, span);
        free(span);
    }
    span = malloc(sizeof *span + high->size + SIZE_BYTES + low->size);
    if (!span)
        return mkb_fail_memory(err);
    span->size = (uint16_t)high->size;
    memcpy(span->bytes, high->data, high->size);
    mkb_store_le(span->bytes + high->size, low->size, SIZE_BYTES);
    memcpy(span->bytes + high->size + SIZE_BYTES, low->data, low->size);
    if (!mkb_tree_insert(&spans->tree, span, err)) {
        free(span);
        return false;
    }
    spans->high.size = 0;
    return true;
}

bool mkb_spans_add(struct mkb_spans *spans, struct mkb_slice low, struct mkb_slice high,
                   struct mkb_error *err)
{
    return mkb_key_fits(low, err) && mkb_key_fits(high, err) &&
           (!spans->high.size || latest_overlaps(spans, low, high) || file_latest(spans, err)) &&
           widen_latest(spans, low, high, err);
}

bool mkb_spans_overlap(const struct mkb_spans *spans, struct mkb_slice low, struct mkb_slice high)
{
    return latest_overlaps(spans, low, high) || first_overlap(&spans->tree, low, high);
}

static void release_span(void *context, struct mkb_tree_key *span)
{
    (void)context;
    free(span);
}

void mkb_spans_free(struct mkb_spans *spans)
{
    mkb_tree_free(&spans->tree, release_span, NULL);
    mkb_buf_free(&spans->low);
    mkb_buf_free(&spans->high);
}
