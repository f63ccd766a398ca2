/* Locks, inserts, updates and deletes, with their unique checks. */
#include <stdlib.h>

#include "store/record.h"

/* A row on its way in. Its key as a record is at the start of `store->key`. */
struct write {
    struct mkb_store *store;
    struct mkb_undo *undo;
    struct mkb_slice image;
    size_t key_size;
    struct mkb_record *self;     /* the row that it replaces, or NULL */
    struct mkb_record *previous; /* the record that has its key now, or NULL */
    struct mkb_written *written;
};

static struct mkb_slice record_key(const struct write *write)
{
    return mkb_slice_of(write->store->key.data, write->key_size);
}

bool mkb_store_adopt(struct mkb_store *store, struct mkb_found *row, struct mkb_error *err)
{
    struct mkb_record *record =
        row->record ? row->record : mkb_generated_adopt(store, row->serial, err);

    if (record)
        *row = mkb_record_read(record);
    return record;
}

bool mkb_store_lock(struct mkb_store *store, struct mkb_undo *undo, struct mkb_found *row,
                    struct mkb_error *err)
{
    if (!mkb_store_adopt(store, row, err))
        return false;
    if (!row->owner) {
        struct mkb_undo_entry *entry = mkb_undo_reserve(undo, err);

        if (!entry)
            return false;
        mkb_undo_note(entry, store, row->record, MKB_UNDO_LOCK);
        row->owner = undo;
    }
    return true;
}

static struct mkb_heap_access heap_of(struct mkb_store *store, struct mkb_error *err)
{
    return (struct mkb_heap_access){&store->heap, store->schema, store->generated.serials.count,
                                    err};
}

static bool make_record_key(struct write *write, uint32_t partition, struct mkb_error *err)
{
    struct mkb_store *store = write->store;
    struct mkb_buf *key = &store->key;
    bool has_null = false;

    key->size = 0;
    mkb_put_be(key, partition, MKB_PARTITION_SIZE);
    if (mkb_rows_are_clustered(store->schema)) {
        if (!mkb_row_sort_key(key, store->schema, store->schema->keys, store->fields, &has_null,
                              err))
            return false;
    } else if (write->self && mkb_record_read(write->self).partition == partition) {
        key->size = 0;
        mkb_put_slice(key, mkb_tree_key_slice(mkb_record_key(write->self)));
    } else if (!store->schema->transactional) {
        struct mkb_heap_access heap = heap_of(store, err);

        key->size = 0;
        mkb_heap_next_place(&heap, partition, key);
    } else {
        /* After the rows generated so far, and before the next. */
        mkb_put_be(key, store->generated.serials.count, 8);
        mkb_put_be(key, ++store->insertions, 6);
    }
    write->key_size = key->size;
    return mkb_buf_check(key, err);
}

/* What a transaction has itself deleted, or moved to another key, is not in its way. */
static void consider(struct write *write, uint32_t key, struct mkb_record *record, bool has_value)
{
    struct mkb_found row = mkb_record_read(record);

    row.deleted |= !has_value;
    if (record != write->self && (!row.deleted || row.owner != write->undo))
        *write->written = (struct mkb_written){&write->store->schema->keys[key], row};
}

static bool check_index(struct write *write, uint32_t key, struct mkb_slice value,
                        struct mkb_error *err)
{
    struct mkb_store *store = write->store;
    const struct mkb_tree *tree = &store->indexes[key].entries;
    struct mkb_tree_cursor cursor;

    if (!mkb_index_build(store, key, err))
        return false;
    for (struct mkb_tree_key *entry = mkb_tree_seek(tree, value, false, &cursor);
         entry && !write->written->clash && mkb_slice_starts_with(mkb_tree_key_slice(entry), value);
         entry = mkb_tree_next(tree, &cursor)) {
        struct mkb_record *record = mkb_index_record(entry);
        bool has_value = true;

        if (record->change && record != write->self &&
            !mkb_index_entry_is_of(store, key, entry, mkb_record_image(record), &has_value, err))
            return false;
        consider(write, key, record, has_value);
    }
    return true;
}

static bool check_key(struct write *write, uint32_t key, struct mkb_error *err)
{
    struct mkb_store *store = write->store;
    const struct mkb_schema *schema = store->schema;
    bool clustered = mkb_store_is_clustered_by(store, key), has_null = false;
    size_t start = clustered ? MKB_PARTITION_SIZE : write->key_size;

    store->key.size = write->key_size;
    if (!clustered && (!mkb_row_sort_key(&store->key, schema, &schema->keys[key], store->fields,
                                         &has_null, err) ||
                       !mkb_buf_check(&store->key, err)))
        return false;
    if (has_null)
        return true;

    struct mkb_slice value = mkb_slice_after(mkb_buf_slice(&store->key), start);

    if (clustered && write->previous)
        consider(write, key, write->previous, true);
    else if (!clustered && !check_index(write, key, value, err))
        return false;
    if (write->written->clash || (clustered && write->previous))
        return true;
    if (!mkb_generated_find(store, key, value, &write->written->row, err))
        return false;
    if (write->written->row.image.data)
        write->written->clash = &schema->keys[key];
    return true;
}

/* Whether `fields` and `probe_fields` have the same bytes in a key. */
static bool keeps_key(const struct mkb_store *store, const struct mkb_key *key)
{
    for (uint32_t i = 0; i < key->part_count; i++) {
        uint32_t column = key->parts[i].column;

        if (!mkb_slice_equal(store->fields[column], store->probe_fields[column]))
            return false;
    }
    return true;
}

static mkb_key_set keys_kept(struct mkb_store *store, const struct mkb_record *replaced)
{
    const struct mkb_schema *schema = store->schema;
    mkb_key_set kept = 0;

    mkb_row_split(schema, mkb_record_image(replaced), store->probe_fields);
    for (uint32_t key = 0; key < MKB_MIN(schema->key_count, MKB_KEYS_IN_SET); key++)
        kept |= (mkb_key_set)(keeps_key(store, &schema->keys[key]) << key);
    return kept;
}

/* Whether the write brings a value of this key that the row did not have. */
static bool needs_check(const struct write *write, const struct mkb_key *key)
{
    const struct mkb_store *store = write->store;

    if (!key->unique || !write->self)
        return key->unique;
    mkb_row_split(store->schema, mkb_record_image(write->self), store->probe_fields);
    return !keeps_key(store, key);
}

static struct mkb_record *record_with_key(const struct write *write)
{
    if (write->self &&
        mkb_slice_equal(mkb_tree_key_slice(mkb_record_key(write->self)), record_key(write)))
        return write->self;

    struct mkb_tree_key *same = mkb_tree_find(&write->store->records, record_key(write));

    return same ? mkb_record_of(same) : NULL;
}

static bool check_keys(struct write *write, struct mkb_error *err)
{
    struct mkb_store *store = write->store;
    const struct mkb_schema *schema = store->schema;

    for (uint32_t key = 0; key < schema->key_count && mkb_serials_live(&store->generated.serials);
         key++) {
        if (!store->generated.ordered[key] && needs_check(write, &schema->keys[key]) &&
            !mkb_store_adopt_all(store, err))
            return false;
    }
    write->previous = record_with_key(write);
    *write->written = (struct mkb_written){0};
    for (uint32_t key = 0; key < schema->key_count && !write->written->clash; key++) {
        if (needs_check(write, &schema->keys[key]) && !check_key(write, key, err))
            return false;
    }
    return true;
}

static bool replace_image(struct write *write, struct mkb_undo_entry *entry, struct mkb_error *err)
{
    struct mkb_record *record = write->previous;
    uint8_t *copy = mkb_cell_new(&write->store->cells, write->image.size, err);

    if (!copy)
        return false;
    memcpy(copy, write->image.data, write->image.size);
    entry->shared = keys_kept(write->store, record);
    if (!mkb_indexes_add(write->store, record, write->image, entry->shared, err)) {
        mkb_cell_free(&write->store->cells, copy, mkb_cell_class(write->image.size));
        return false;
    }
    mkb_undo_note(entry, write->store, record, MKB_UNDO_REPLACE);
    if (record->deleted)
        write->store->dead_run.tree = NULL;
    write->store->live_records += record->deleted;
    record->deleted = false;
    record->image = copy;
    record->image_size = (uint32_t)write->image.size;
    return true;
}

static bool place(struct write *write, struct mkb_error *err)
{
    if (write->image.size > UINT32_MAX)
        return mkb_refuse(err, "a row of over 4 GiB is not supported");
    if (!check_keys(write, err))
        return false;
    if (write->written->clash)
        return true;

    struct mkb_undo_entry *entry = write->undo ? mkb_undo_reserve(write->undo, err) : NULL;
    struct mkb_record *record = write->previous;

    if (write->undo && !entry)
        return false;
    if (record) {
        if (!replace_image(write, entry, err))
            return false;
    } else {
        record = mkb_record_add(write->store, record_key(write), write->image, err);
        if (!record)
            return false;
        if (entry)
            mkb_undo_note(entry, write->store, record, MKB_UNDO_INSERT);
    }
    write->store->beliefs.long_value_pages +=
        (write->image.size + MKB_INNODB_PAGE / 2) / MKB_INNODB_PAGE;
    write->written->row = mkb_record_read(record);
    return true;
}

static bool write_to_heap(const struct write *write, struct mkb_slice old, struct mkb_error *err)
{
    struct mkb_store *store = write->store;
    struct mkb_heap_access heap = heap_of(store, err);

    if (write->written->row.record != write->self)
        return mkb_heap_insert(&heap, write->written->row.partition, store->fields);
    mkb_row_split(store->schema, old, store->probe_fields);
    return mkb_heap_update(&heap, mkb_tree_key_slice(mkb_record_key(write->self)),
                           store->probe_fields, store->fields);
}

static bool delete_from_heap(struct mkb_store *store, struct mkb_record *record,
                             struct mkb_error *err)
{
    struct mkb_heap_access heap = heap_of(store, err);

    mkb_row_split(store->schema, mkb_record_image(record), store->probe_fields);
    return mkb_heap_delete(&heap, mkb_tree_key_slice(mkb_record_key(record)), store->probe_fields);
}

bool mkb_store_insert(struct mkb_store *store, struct mkb_undo *undo, struct mkb_slice image,
                      uint32_t partition, struct mkb_written *written, struct mkb_error *err)
{
    return mkb_store_update(store, undo, NULL, image, partition, written, err);
}

bool mkb_store_insert_at(struct mkb_store *store, struct mkb_slice key, struct mkb_slice image,
                         struct mkb_written *written, struct mkb_error *err)
{
    struct write write = {.store = store, .image = image, .key_size = key.size, .written = written};

    mkb_row_split(store->schema, image, store->fields);
    store->key.size = 0;
    mkb_put_slice(&store->key, key);
    return mkb_buf_check(&store->key, err) && place(&write, err);
}

bool mkb_store_update(struct mkb_store *store, struct mkb_undo *undo, struct mkb_record *record,
                      struct mkb_slice image, uint32_t partition, struct mkb_written *written,
                      struct mkb_error *err)
{
    struct write write = {
        .store = store, .undo = undo, .image = image, .self = record, .written = written};
    struct mkb_slice old = record ? mkb_record_image(record) : (struct mkb_slice){0};

    mkb_row_split(store->schema, image, store->fields);
    if (!make_record_key(&write, partition, err) || !place(&write, err) ||
        (!store->schema->transactional && !written->clash && !write_to_heap(&write, old, err)))
        return false;
    return !record || written->clash || written->row.record == record ||
           mkb_store_delete(store, undo, record, err);
}

bool mkb_store_delete(struct mkb_store *store, struct mkb_undo *undo, struct mkb_record *record,
                      struct mkb_error *err)
{
    struct mkb_undo_entry *entry = mkb_undo_reserve(undo, err);

    if (!entry || (!store->schema->transactional && !record->deleted &&
                   !delete_from_heap(store, record, err)))
        return false;
    mkb_undo_note(entry, store, record, MKB_UNDO_DELETE);
    store->live_records -= !record->deleted;
    record->deleted = true;
    return true;
}
