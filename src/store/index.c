/* Secondary indexes. */
#include "store/record.h"

/* A tree key follows it. */
struct entry {
    struct mkb_record *record;
    uint32_t images; /* of the record that have this key */
};

#define KEY_OFFSET (offsetof(struct entry, images) + sizeof(uint32_t))

static struct entry *entry_of(struct mkb_tree_key *key)
{
    return (struct entry *)((uint8_t *)key - KEY_OFFSET);
}

struct mkb_record *mkb_index_record(struct mkb_tree_key *entry)
{
    return entry_of(entry)->record;
}

static void release_entry(void *cells, struct mkb_tree_key *key)
{
    mkb_cell_free(cells, entry_of(key), mkb_cell_class(sizeof(struct entry) + key->size));
}

void mkb_index_free(struct mkb_store *store, struct mkb_secondary *index)
{
    mkb_tree_free(&index->entries, release_entry, &store->cells);
    index->built = false;
    store->dead_run.tree = NULL;
}

static bool make_entry_key(struct mkb_store *store, uint32_t key, struct mkb_record *record,
                           struct mkb_slice image, struct mkb_error *err)
{
    struct mkb_buf *out = &store->entry_key;

    out->size = 0;
    out->failed = false;
    if (!mkb_image_key(store, key, image, out, NULL, err))
        return false;
    mkb_put_slice(out, mkb_tree_key_slice(mkb_record_key(record)));
    return mkb_buf_check(out, err) && mkb_key_fits(mkb_buf_slice(out), err);
}

static bool add_entry(struct mkb_store *store, uint32_t key, struct mkb_record *record,
                      struct mkb_slice image, struct mkb_error *err)
{
    struct mkb_tree *tree = &store->indexes[key].entries;

    if (!make_entry_key(store, key, record, image, err))
        return false;

    struct mkb_slice bytes = mkb_buf_slice(&store->entry_key);
    struct mkb_tree_key *known = record->change ? mkb_tree_find(tree, bytes) : NULL;

    mkb_dead_run_admit(store, tree, bytes);
    if (known) {
        entry_of(known)->images++;
        return true;
    }

    struct entry *entry = mkb_cell_new(&store->cells, sizeof *entry + bytes.size, err);

    if (!entry)
        return false;
    *entry = (struct entry){record, 1};

    struct mkb_tree_key *added = (struct mkb_tree_key *)((uint8_t *)entry + KEY_OFFSET);

    added->size = (uint16_t)bytes.size;
    memcpy(added->bytes, bytes.data, bytes.size);
    if (!mkb_tree_insert(tree, added, err)) {
        release_entry(&store->cells, added);
        return false;
    }
    store->shape++;
    return true;
}

/* Removes the image from the indexes before number `end`. */
static void remove_entries(struct mkb_store *store, uint32_t end, struct mkb_record *record,
                           struct mkb_slice image, mkb_key_set shared)
{
    for (uint32_t key = 0; key < end; key++) {
        struct mkb_secondary *index = &store->indexes[key];
        struct mkb_error ignored;

        if (!index->built || mkb_key_is_in(shared, key))
            continue;
        /* Commit and rollback cannot fail, and an index can be built again when it is needed. */
        if (!make_entry_key(store, key, record, image, &ignored)) {
            mkb_index_free(store, index);
            store->shape++;
            continue;
        }

        struct mkb_tree_key *found =
            mkb_tree_find(&index->entries, mkb_buf_slice(&store->entry_key));

        if (!--entry_of(found)->images) {
            mkb_tree_remove(&index->entries, found);
            release_entry(&store->cells, found);
            store->shape++;
        }
    }
}

bool mkb_indexes_add(struct mkb_store *store, struct mkb_record *record, struct mkb_slice image,
                     mkb_key_set shared, struct mkb_error *err)
{
    for (uint32_t key = 0; key < store->schema->key_count; key++) {
        if (store->indexes[key].built && !mkb_key_is_in(shared, key) &&
            !add_entry(store, key, record, image, err)) {
            remove_entries(store, key, record, image, shared);
            return false;
        }
    }
    return true;
}

void mkb_indexes_remove(struct mkb_store *store, struct mkb_record *record, struct mkb_slice image,
                        mkb_key_set shared)
{
    remove_entries(store, store->schema->key_count, record, image, shared);
}

static bool add_all_images(struct mkb_store *store, uint32_t key, struct mkb_record *record,
                           struct mkb_error *err)
{
    for (const struct mkb_undo_entry *change = record->change; change; change = change->earlier) {
        if (change->kind == MKB_UNDO_REPLACE && !mkb_key_is_in(change->shared, key) &&
            !add_entry(store, key, record, mkb_slice_of(change->image, change->image_size), err))
            return false;
    }
    return add_entry(store, key, record, mkb_record_image(record), err);
}

bool mkb_index_build(struct mkb_store *store, uint32_t key, struct mkb_error *err)
{
    struct mkb_secondary *index = &store->indexes[key];
    struct mkb_tree_cursor cursor;

    if (index->built)
        return true;
    for (struct mkb_tree_key *at =
             mkb_tree_seek(&store->records, (struct mkb_slice){0}, false, &cursor);
         at; at = mkb_tree_next(&store->records, &cursor)) {
        if (!add_all_images(store, key, mkb_record_of(at), err)) {
            mkb_index_free(store, index);
            return false;
        }
    }
    index->built = true;
    return true;
}

bool mkb_index_entry_is_of(struct mkb_store *store, uint32_t key, const struct mkb_tree_key *entry,
                           struct mkb_slice image, bool *matches, struct mkb_error *err)
{
    store->probe_key.size = 0;
    if (!mkb_image_key(store, key, image, &store->probe_key, NULL, err))
        return false;
    *matches = mkb_slice_starts_with(mkb_tree_key_slice(entry), mkb_buf_slice(&store->probe_key));
    return true;
}
