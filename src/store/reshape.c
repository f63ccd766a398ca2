/* Giving a store another schema. */
#include <stdlib.h>

#include "store/record.h"

struct reshape {
    struct mkb_store *old, *fresh;
    const struct mkb_column_origin *origins;
    struct mkb_written *written;
    struct mkb_slice *old_fields, *new_fields;
    struct mkb_buf image;
};

/* Whether two keys have the same values in every row. */
static bool is_same_key(const struct reshape *reshape, const struct mkb_key *before,
                        const struct mkb_key *after)
{
    if (before->part_count != after->part_count || before->unique != after->unique)
        return false;
    for (uint32_t i = 0; i < after->part_count; i++) {
        const struct mkb_key_part *was = &before->parts[i], *is = &after->parts[i];
        const struct mkb_column_origin *origin = &reshape->origins[is->column];
        const struct mkb_column *old = &reshape->old->schema->columns[was->column];
        const struct mkb_column *fresh = &reshape->fresh->schema->columns[is->column];

        if (!origin->kept || origin->column != was->column || is->prefix != was->prefix ||
            is->descending != was->descending || old->nullable != fresh->nullable ||
            old->type.collation != fresh->type.collation ||
            old->type.is_unsigned != fresh->type.is_unsigned ||
            (fresh->type.kind == MKB_TYPE_CHAR && old->type.length != fresh->type.length))
            return false;
    }
    return true;
}

/* The old key that a new one repeats, or the count of old keys. */
static uint32_t old_key_of(const struct reshape *reshape, uint32_t key)
{
    const struct mkb_schema *old = reshape->old->schema;
    uint32_t found = 0;

    while (found < old->key_count &&
           !is_same_key(reshape, &old->keys[found], &reshape->fresh->schema->keys[key]))
        found++;
    return found;
}

static bool keeps_order(const struct reshape *reshape)
{
    bool clustered = mkb_rows_are_clustered(reshape->fresh->schema);

    return clustered == mkb_rows_are_clustered(reshape->old->schema) &&
           (!clustered || old_key_of(reshape, 0) == 0);
}

static bool adds_unique_key(const struct reshape *reshape)
{
    const struct mkb_schema *schema = reshape->fresh->schema;

    for (uint32_t key = 0; key < schema->key_count; key++) {
        if (schema->keys[key].unique && old_key_of(reshape, key) == reshape->old->schema->key_count)
            return true;
    }
    return false;
}

static bool keeps_images(const struct reshape *reshape)
{
    const struct mkb_schema *old = reshape->old->schema, *fresh = reshape->fresh->schema;

    if (old->column_count != fresh->column_count || old->pads_with_ones != fresh->pads_with_ones)
        return false;
    for (uint32_t i = 0; i < fresh->column_count; i++) {
        if (!reshape->origins[i].kept || reshape->origins[i].column != i)
            return false;
    }
    return true;
}

static bool copy_record(struct reshape *reshape, struct mkb_record *record, bool keep_key,
                        struct mkb_error *err)
{
    const struct mkb_schema *schema = reshape->fresh->schema;

    mkb_row_split(reshape->old->schema, mkb_record_image(record), reshape->old_fields);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_column_origin *origin = &reshape->origins[i];

        reshape->new_fields[i] = origin->kept ? reshape->old_fields[origin->column] : origin->fill;
    }
    reshape->image.size = 0;
    mkb_row_join(&reshape->image, schema, reshape->new_fields, NULL);
    if (!mkb_buf_check(&reshape->image, err))
        return false;
    if (keep_key)
        return mkb_store_insert_at(reshape->fresh, mkb_tree_key_slice(mkb_record_key(record)),
                                   mkb_buf_slice(&reshape->image), reshape->written, err);
    return mkb_store_insert(reshape->fresh, NULL, mkb_buf_slice(&reshape->image),
                            mkb_record_read(record).partition, reshape->written, err);
}

/* The row in the way is in a store that is about to go. */
static bool keep_clash(struct reshape *reshape, struct mkb_error *err)
{
    struct mkb_buf *image = &reshape->old->image;

    image->size = 0;
    mkb_put_slice(image, reshape->written->row.image);
    reshape->written->row = (struct mkb_found){.image = mkb_buf_slice(image)};
    return mkb_buf_check(image, err);
}

static bool copy_records(struct reshape *reshape, bool keep_keys, struct mkb_error *err)
{
    const struct mkb_tree *records = &reshape->old->records;
    struct mkb_tree_cursor cursor;

    for (struct mkb_tree_key *at = mkb_tree_seek(records, (struct mkb_slice){0}, false, &cursor);
         at; at = mkb_tree_next(records, &cursor)) {
        if (!copy_record(reshape, mkb_record_of(at), keep_keys, err))
            return false;
        if (reshape->written->clash)
            return keep_clash(reshape, err);
    }
    return true;
}

static void move_records(struct reshape *reshape)
{
    struct mkb_store *old = reshape->old, *fresh = reshape->fresh;

    fresh->records = old->records;
    fresh->live_records = old->live_records;
    old->records = (struct mkb_tree){0};
    for (uint32_t key = 0; key < fresh->schema->key_count; key++) {
        struct mkb_secondary *index = &old->indexes[old_key_of(reshape, key)];

        fresh->indexes[key] = *index;
        *index = (struct mkb_secondary){0};
    }
    for (uint32_t key = 0; key < old->schema->key_count; key++)
        mkb_index_free(old, &old->indexes[key]);
    fresh->cells = old->cells;
    old->cells = (struct mkb_cells){0};
}

static void move_ghosts(struct reshape *reshape)
{
    for (uint32_t key = 0; key < reshape->fresh->schema->key_count; key++) {
        struct mkb_buf *ghosts = &reshape->old->indexes[old_key_of(reshape, key)].ghosts;

        reshape->fresh->indexes[key].ghosts = *ghosts;
        *ghosts = (struct mkb_buf){0};
    }
}

static void move_generated(struct reshape *reshape)
{
    struct mkb_generated *old = &reshape->old->generated, *fresh = &reshape->fresh->generated;

    for (uint32_t key = 0; key < reshape->fresh->schema->key_count; key++)
        fresh->ordered[key] = old->ordered[old_key_of(reshape, key)];
    fresh->maker = old->maker;
    fresh->serials = old->serials;
    fresh->floor = old->floor;
    *old = (struct mkb_generated){.ordered = old->ordered};
}

static bool fill(struct reshape *reshape, struct mkb_error *err)
{
    bool same_order = keeps_order(reshape), same_keys = same_order && !adds_unique_key(reshape);
    bool same_records = same_keys && keeps_images(reshape);
    struct mkb_row_maker *maker = reshape->old->generated.maker;

    reshape->fresh->insertions = reshape->old->insertions;
    if (!same_keys && !mkb_store_adopt_all(reshape->old, err))
        return false;
    if (!same_records && !copy_records(reshape, same_order, err))
        return false;
    if (reshape->written->clash)
        return true;
    if (maker && !maker->reshape(maker, reshape->fresh->schema, reshape->origins, err))
        return false;
    if (same_records)
        move_records(reshape);
    else
        move_ghosts(reshape);
    move_generated(reshape);
    reshape->fresh->commits = reshape->old->commits;
    reshape->fresh->beliefs = reshape->old->beliefs;
    reshape->fresh->heap = reshape->old->heap;
    reshape->old->heap = (struct mkb_heap){0};
    return true;
}

static void swap(struct mkb_store *a, struct mkb_store *b)
{
    struct mkb_store former = *a;

    *a = *b;
    *b = former;
}

bool mkb_store_compact(struct mkb_store *store, struct mkb_error *err)
{
    struct mkb_written written;
    struct mkb_store *fresh;
    bool ok;

    if (!mkb_store_count(store))
        mkb_heap_free(&store->heap);
    /* Records must keep their places among generated rows. */
    if (!mkb_store_count(store) || store->generated.maker || store->locks) {
        mkb_heap_forget_holes(&store->heap);
        return true;
    }
    ok = (fresh = mkb_store_new(store->schema, err));
    for (uint64_t rank = 0; ok && rank < store->records.count; rank++) {
        struct mkb_found row = mkb_store_record_at(store, rank);

        ok = mkb_store_insert(fresh, NULL, row.image, row.partition, &written, err);
    }
    if (ok)
        swap(store, fresh);
    mkb_store_free(fresh);
    return ok;
}

bool mkb_store_reshape(struct mkb_store *store, const struct mkb_schema *schema,
                       const struct mkb_column_origin *origins, struct mkb_written *written,
                       struct mkb_error *err)
{
    struct reshape reshape = {
        .old = store,
        .fresh = mkb_store_new(schema, err),
        .origins = origins,
        .written = written,
        .old_fields = store->fields,
        .new_fields = calloc(schema->column_count + 1, sizeof(struct mkb_slice)),
    };

    *written = (struct mkb_written){0};

    bool ok = reshape.fresh && (reshape.new_fields || mkb_fail_memory(err)) && fill(&reshape, err);

    if (ok && !written->clash) {
        mkb_store_inherit_ghosts(reshape.fresh, store);
        swap(store, reshape.fresh);
    }
    mkb_store_free(reshape.fresh);
    free(reshape.new_fields);
    mkb_buf_free(&reshape.image);
    return ok;
}
