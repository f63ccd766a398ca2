/* Finding and adopting generated rows. */
#include "store/record.h"

struct mkb_generated *mkb_store_generated(struct mkb_store *store)
{
    return &store->generated;
}

static bool render(const struct mkb_store *store, uint64_t serial, const struct mkb_key *only,
                   struct mkb_buf *out, struct mkb_error *err)
{
    const struct mkb_generated *generated = &store->generated;

    out->size = 0;
    generated->maker->render(generated->maker, serial,
                             mkb_serials_state(&generated->serials, serial), only, out);
    return mkb_buf_check(out, err);
}

bool mkb_generated_image(const struct mkb_store *store, uint64_t serial, struct mkb_buf *out,
                         struct mkb_error *err)
{
    return render(store, serial, NULL, out, err);
}

bool mkb_generated_record_key(struct mkb_store *store, uint64_t serial, struct mkb_slice image,
                              struct mkb_buf *out, struct mkb_error *err)
{
    mkb_put_be(out, 0, MKB_PARTITION_SIZE);
    if (mkb_rows_are_clustered(store->schema))
        return mkb_image_key(store, 0, image, out, NULL, err);
    mkb_put_be(out, serial + 1, 8);
    mkb_put_be(out, 0, 6);
    return mkb_buf_check(out, err);
}

/* Moves `*serial` to the first below `end` whose key has no NULL; that key is in `probe_key`. */
static bool probe(struct mkb_store *store, uint32_t key, uint64_t *serial, uint64_t end,
                  struct mkb_error *err)
{
    for (; *serial < end; ++*serial) {
        bool has_null = false;

        store->probe_key.size = 0;
        if (!render(store, *serial, &store->schema->keys[key], &store->image, err) ||
            !mkb_image_key(store, key, mkb_buf_slice(&store->image), &store->probe_key, &has_null,
                           err))
            return false;
        if (!has_null)
            break;
    }
    return true;
}

bool mkb_generated_search(struct mkb_store *store, uint32_t key, struct mkb_slice low,
                          uint64_t *serial, struct mkb_error *err)
{
    uint64_t first = store->generated.floor, end = store->generated.serials.count;
    uint64_t guess = store->generated.guess;
    /* New keys mostly come after all the others, so with no guess look at the end first. */
    uint64_t middle = guess > first && guess <= end ? guess - 1 : end - 1;

    store->generated.guess = 0;
    while (low.size && first < end) {
        uint64_t probed = middle;

        if (!probe(store, key, &probed, end, err))
            return false;
        if (probed < end && mkb_slice_compare(mkb_buf_slice(&store->probe_key), low) < 0)
            first = probed + 1;
        else
            end = middle;
        middle = end + 1 == guess ? end - 1 : first + (end - first) / 2;
    }
    *serial = first;
    return true;
}

bool mkb_generated_find(struct mkb_store *store, uint32_t key, struct mkb_slice value,
                        struct mkb_found *row, struct mkb_error *err)
{
    const struct mkb_serials *serials = &store->generated.serials;
    uint64_t serial = 0;

    if (!mkb_serials_live(serials))
        return true;
    if (!mkb_generated_search(store, key, value, &serial, err) ||
        !probe(store, key, &serial, serials->count, err))
        return false;
    if (serial == serials->count || !mkb_slice_equal(mkb_buf_slice(&store->probe_key), value) ||
        !mkb_serials_is_live(serials, serial))
        return true;
    if (!mkb_generated_image(store, serial, &store->image, err))
        return false;
    *row = (struct mkb_found){.image = mkb_buf_slice(&store->image), .serial = serial};
    return true;
}

/* Leaves the row in `store->image`, and its key as a record in `store->probe_key`. */
static bool render_record(struct mkb_store *store, uint64_t serial, struct mkb_error *err)
{
    store->probe_key.size = 0;
    return mkb_generated_image(store, serial, &store->image, err) &&
           mkb_generated_record_key(store, serial, mkb_buf_slice(&store->image), &store->probe_key,
                                    err);
}

static struct mkb_record *add_as_record(struct mkb_store *store, uint64_t serial,
                                        struct mkb_store *to, struct mkb_error *err)
{
    if (!render_record(store, serial, err))
        return NULL;
    return mkb_record_add(to, mkb_buf_slice(&store->probe_key), mkb_buf_slice(&store->image), err);
}

static struct mkb_record *adopt(struct mkb_store *store, uint64_t serial, struct mkb_error *err)
{
    struct mkb_record *record = add_as_record(store, serial, store, err);

    if (record && !mkb_serials_remove(&store->generated.serials, serial, err)) {
        mkb_record_remove(store, record);
        return NULL;
    }
    return record;
}

struct mkb_record *mkb_generated_adopt(struct mkb_store *store, uint64_t serial,
                                       struct mkb_error *err)
{
    if (mkb_serials_is_live(&store->generated.serials, serial))
        return adopt(store, serial, err);
    /* It was adopted after it was found. */
    if (!render_record(store, serial, err))
        return NULL;

    struct mkb_tree_key *found = mkb_tree_find(&store->records, mkb_buf_slice(&store->probe_key));

    if (!found)
        mkb_fail(err, MKB_INVALID, "a generated row is gone before it is locked");
    return found ? mkb_record_of(found) : NULL;
}

bool mkb_store_adopt_all(struct mkb_store *store, struct mkb_error *err)
{
    struct mkb_serials *serials = &store->generated.serials;

    while (mkb_serials_live(serials)) {
        if (!adopt(store, mkb_serials_select(serials, 0), err))
            return false;
    }
    return true;
}

bool mkb_store_copy_committed(struct mkb_store *store, struct mkb_store *copy,
                              struct mkb_error *err)
{
    const struct mkb_serials *serials = &store->generated.serials;

    for (uint64_t rank = 0; rank < store->records.count; rank++) {
        struct mkb_tree_key *key = mkb_tree_at(&store->records, rank);
        struct mkb_slice image;

        if (mkb_record_committed_image(mkb_record_of(key), &image) &&
            !mkb_record_add(copy, mkb_tree_key_slice(key), image, err))
            return false;
    }
    for (uint64_t rank = 0; rank < mkb_serials_live(serials); rank++) {
        if (!add_as_record(store, mkb_serials_select(serials, rank), copy, err))
            return false;
    }
    return true;
}
