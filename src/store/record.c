/* Records, and the life of a store. */
#include "store/record.h"

#include <stdlib.h>

struct mkb_store *mkb_store_new(const struct mkb_schema *schema, struct mkb_error *err)
{
    struct mkb_store *store = calloc(1, sizeof *store);

    if (store) {
        store->schema = schema;
        store->indexes = calloc(schema->key_count + 1, sizeof *store->indexes);
        store->generated.ordered = calloc(schema->key_count + 1, sizeof(bool));
        store->fields = calloc(2 * (size_t)schema->column_count + 1, sizeof *store->fields);
    }
    if (!store || !store->indexes || !store->generated.ordered || !store->fields) {
        mkb_store_free(store);
        mkb_fail_memory(err);
        return NULL;
    }
    store->probe_fields = store->fields + schema->column_count;
    for (uint32_t key = 0; key < schema->key_count; key++)
        store->indexes[key].built =
            schema->keys[key].unique && !mkb_store_is_clustered_by(store, key);
    return store;
}

static uint8_t *first_image(struct mkb_record *record)
{
    struct mkb_tree_key *key = mkb_record_key(record);

    return key->bytes + key->size;
}

void mkb_store_free(struct mkb_store *store)
{
    if (!store)
        return;
    store->dropped = true;
    if (store->locks)
        return;
    for (uint32_t key = 0; store->indexes && key < store->schema->key_count; key++) {
        mkb_tree_free(&store->indexes[key].entries, NULL, NULL);
        mkb_buf_free(&store->indexes[key].ghosts);
    }
    mkb_tree_free(&store->records, NULL, NULL);
    mkb_cells_free(&store->cells);
    if (store->generated.maker)
        store->generated.maker->free(store->generated.maker);
    mkb_serials_free(&store->generated.serials);
    free(store->generated.ordered);
    free(store->indexes);
    free(store->fields);
    mkb_heap_free(&store->heap);
    mkb_buf_free(&store->key);
    mkb_buf_free(&store->entry_key);
    mkb_buf_free(&store->probe_key);
    mkb_buf_free(&store->image);
    free(store);
}

uint64_t mkb_store_count(const struct mkb_store *store)
{
    return store->live_records + mkb_serials_live(&store->generated.serials);
}

uint64_t mkb_store_record_count(const struct mkb_store *store)
{
    return store->records.count;
}

struct mkb_found mkb_store_record_at(const struct mkb_store *store, uint64_t rank)
{
    return mkb_record_read(mkb_record_of(mkb_tree_at(&store->records, rank)));
}

struct mkb_found mkb_record_read(struct mkb_record *record)
{
    return (struct mkb_found){
        .image = mkb_record_image(record),
        .id = mkb_slice_after(mkb_tree_key_slice(mkb_record_key(record)), MKB_PARTITION_SIZE),
        .partition = (uint32_t)mkb_load_be(mkb_record_key(record)->bytes, MKB_PARTITION_SIZE),
        .owner = record->change ? record->change->undo : NULL,
        .deleted = record->deleted,
        .record = record,
    };
}

bool mkb_record_committed_image(const struct mkb_record *record, struct mkb_slice *image)
{
    const struct mkb_undo_entry *first = record->change;

    while (first && first->earlier)
        first = first->earlier;
    *image = first ? mkb_slice_of(first->image, first->image_size) : mkb_record_image(record);
    return !first || first->kind != MKB_UNDO_INSERT;
}

bool mkb_record_is_committed(const struct mkb_record *record)
{
    struct mkb_slice image;

    return mkb_record_committed_image(record, &image);
}

bool mkb_image_key(struct mkb_store *store, uint32_t key, struct mkb_slice image,
                   struct mkb_buf *out, bool *has_null, struct mkb_error *err)
{
    const struct mkb_schema *schema = store->schema;
    bool ignored = false;

    mkb_row_split(schema, image, store->probe_fields);
    return mkb_row_sort_key(out, schema, &schema->keys[key], store->probe_fields,
                            has_null ? has_null : &ignored, err) &&
           mkb_buf_check(out, err);
}

bool mkb_key_fits(struct mkb_slice key, struct mkb_error *err)
{
    return key.size <= UINT16_MAX ||
           mkb_refuse(err, "a key whose sort form is over %d bytes is not supported", UINT16_MAX);
}

void mkb_dead_run_admit(struct mkb_store *store, const struct mkb_tree *tree, struct mkb_slice key)
{
    struct mkb_dead_run *run = &store->dead_run;

    if (run->tree == tree &&
        mkb_slice_compare(key, mkb_tree_key_slice(run->backwards ? run->last : run->first)) >= 0 &&
        mkb_slice_compare(key, mkb_tree_key_slice(run->backwards ? run->first : run->last)) <= 0)
        run->tree = NULL;
}

struct mkb_record *mkb_record_add(struct mkb_store *store, struct mkb_slice key,
                                  struct mkb_slice image, struct mkb_error *err)
{
    if (!mkb_key_fits(key, err))
        return NULL;

    size_t size = MKB_RECORD_KEY_OFFSET + sizeof(struct mkb_tree_key) + key.size + image.size;
    struct mkb_record *record = mkb_cell_new(&store->cells, size, err);

    if (!record)
        return NULL;
    *record =
        (struct mkb_record){.image_size = (uint32_t)image.size, .size_class = mkb_cell_class(size)};
    mkb_record_key(record)->size = (uint16_t)key.size;
    memcpy(mkb_record_key(record)->bytes, key.data, key.size);
    record->image = memcpy(first_image(record), image.data, image.size);
    if (!mkb_tree_insert(&store->records, mkb_record_key(record), err)) {
        mkb_cell_free(&store->cells, record, record->size_class);
        return NULL;
    }
    store->shape++;
    mkb_dead_run_admit(store, &store->records, key);
    if (!mkb_indexes_add(store, record, image, 0, err)) {
        mkb_tree_remove(&store->records, mkb_record_key(record));
        mkb_cell_free(&store->cells, record, record->size_class);
        return NULL;
    }
    store->live_records++;
    return record;
}

void mkb_record_drop_image(struct mkb_store *store, struct mkb_record *record, uint8_t *image,
                           uint32_t size, mkb_key_set shared)
{
    mkb_indexes_remove(store, record, mkb_slice_of(image, size), shared);
    if (image != first_image(record))
        mkb_cell_free(&store->cells, image, mkb_cell_class(size));
}

void mkb_record_remove(struct mkb_store *store, struct mkb_record *record)
{
    mkb_record_drop_image(store, record, record->image, record->image_size, 0);
    mkb_tree_remove(&store->records, mkb_record_key(record));
    store->live_records -= !record->deleted;
    store->shape++;
    mkb_cell_free(&store->cells, record, record->size_class);
}

uint64_t mkb_store_file_size(const struct mkb_store *store)
{
    return store->heap.size;
}
