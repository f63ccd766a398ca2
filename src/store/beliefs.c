#include "store/beliefs.h"

#include "store/record.h"

enum {
    MOST_GHOST_BYTES = 4096, /* of a key; so many outweigh the rows of a small table */
    LENGTH_SIZE = 4,
    HEADER_SIZE = 2 * LENGTH_SIZE,
};

struct mkb_beliefs *mkb_store_beliefs(struct mkb_store *store)
{
    return &store->beliefs;
}

void mkb_store_note_close(struct mkb_store *store)
{
    struct mkb_beliefs *beliefs = &store->beliefs;
    uint64_t count = mkb_store_count(store);

    beliefs->least_error = (int64_t)(beliefs->least_saved - count);
    beliefs->most_error = (int64_t)(beliefs->most_saved - count);
    beliefs->undone = beliefs->rejected = 0;
}

void mkb_store_note_analysis(struct mkb_store *store, bool rebuilds)
{
    uint64_t count = mkb_store_count(store);

    store->beliefs =
        (struct mkb_beliefs){.has_layout_page = store->beliefs.has_layout_page && !rebuilds,
                             .long_value_pages = store->beliefs.long_value_pages,
                             .is_saved = true,
                             .least_saved = count,
                             .most_saved = count};
    for (uint32_t key = 0; rebuilds && key < store->schema->key_count; key++)
        mkb_buf_free(&store->indexes[key].ghosts);
}

void mkb_store_note_copy(struct mkb_store *store)
{
    store->beliefs.least_saved = store->beliefs.most_saved = 0;
}

void mkb_store_note_ghosts(struct mkb_store *store, struct mkb_slice image, mkb_key_set kept)
{
    if (!store->schema->transactional || mkb_store_count(store) > MKB_MOST_ROWS_COUNTED)
        return;
    for (uint32_t key = 0; key < store->schema->key_count; key++) {
        struct mkb_buf *ghosts = &store->indexes[key].ghosts;
        size_t start = ghosts->size;
        struct mkb_error ignored; /* a commit cannot fail, and the buffer keeps a lack of memory */

        if (mkb_key_is_in(kept, key) || start > MOST_GHOST_BYTES)
            continue;
        mkb_put_le(ghosts, 0, LENGTH_SIZE);
        mkb_put_le(ghosts, store->commits, LENGTH_SIZE);
        if (mkb_image_key(store, key, image, ghosts, NULL, &ignored))
            mkb_store_le(ghosts->data + start, ghosts->size - start - HEADER_SIZE, LENGTH_SIZE);
        else
            ghosts->size = start;
    }
}

/* Above zero if the value lies on the inner side of the bound, which may be longer than it. */
static int side_of(struct mkb_slice value, struct mkb_slice bound, bool open, int inwards)
{
    size_t shared = MKB_MIN(value.size, bound.size);
    int order = shared ? memcmp(value.data, bound.data, shared) : 0;

    return order ? MKB_COMPARE(order, 0) * inwards : !open || shared < bound.size;
}

bool mkb_store_count_ghosts(const struct mkb_store *store, const struct mkb_range *range,
                            uint32_t commits, double *count, struct mkb_error *err)
{
    const struct mkb_buf *ghosts = &store->indexes[range->key - store->schema->keys].ghosts;

    *count = 0;
    for (size_t at = 0; at < ghosts->size;) {
        struct mkb_slice value = {ghosts->data + at + HEADER_SIZE,
                                  mkb_load_le(ghosts->data + at, LENGTH_SIZE)};

        *count +=
            store->commits - mkb_load_le(ghosts->data + at + LENGTH_SIZE, LENGTH_SIZE) < commits &&
            side_of(value, range->low, range->low_open, 1) > 0 &&
            side_of(value, range->high, range->high_open, -1) > 0;
        at += HEADER_SIZE + value.size;
    }
    return mkb_buf_check(ghosts, err);
}
