/*
 * ORDER BY where no key gives the order. A server's sort is not stable, so ties come out as its
 * algorithm leaves them. The simple cases are followed, and the others refused.
 */
#include "engine/dml_finder.h"
#include "store/entries.h"

/* A comparison that fails leaves its error, and from then on all rows are equal. */
static int compare_values(struct mkb_finder *finder, const struct mkb_candidate *a,
                          const struct mkb_candidate *b)
{
    int order = 0;

    for (size_t i = 0; !order && !finder->dml.err->status && i < finder->order_count; i++) {
        mkb_arena_reset(&finder->scratch);
        if (mkb_value_order(&finder->values, &a->values[i], &b->values[i], &order) &&
            finder->order[i].descending)
            order = -order;
    }
    return order;
}

static int compare_with_ids(const void *left, const void *right, void *finder)
{
    const struct mkb_candidate *a = left, *b = right;
    int order = compare_values(finder, a, b);

    return order ? order : mkb_slice_compare(a->place, b->place);
}

static int compare_with_slots(const void *left, const void *right, void *finder)
{
    const struct mkb_candidate *a = left, *b = right;
    int order = compare_values(finder, a, b);

    return order ? order : MKB_COMPARE(a->slot, b->slot);
}

/* A server's id of a row has the clustered key as it is stored, so an integer's low byte is first. */
static bool place_by_id(struct mkb_finder *finder, struct mkb_candidate *candidate)
{
    const struct mkb_schema *schema = finder->table->schema;
    bool clustered = mkb_rows_are_clustered(schema);
    struct mkb_buf *id = &finder->key;

    id->size = 0;
    mkb_put_le(id, candidate->row.partition, MKB_PARTITION_SIZE);
    mkb_row_split(schema, candidate->row.image, finder->fields);
    for (uint32_t i = 0; clustered && i < schema->keys->part_count; i++) {
        uint32_t column = schema->keys->parts[i].column;
        const struct mkb_type *type = &schema->columns[column].type;

        mkb_put_slice(id, mkb_slice_after(finder->fields[column],
                                          type->kind == MKB_TYPE_CHAR ? type->prefix_size : 0));
    }
    if (!clustered)
        mkb_put_slice(id, candidate->row.id);
    return mkb_buf_check(id, finder->dml.err) &&
           mkb_arena_copy(&finder->kept, mkb_buf_slice(id), &candidate->place, finder->dml.err);
}

static void swap(struct mkb_candidate *a, struct mkb_candidate *b)
{
    struct mkb_candidate former = *a;

    *a = *b;
    *b = former;
}

static void sink(struct mkb_finder *finder, struct mkb_candidate *heap, size_t size)
{
    for (size_t at = 0, worst = 0;; at = worst) {
        for (size_t child = 2 * at + 1; child < MKB_MIN(2 * at + 3, size); child++) {
            if (compare_with_ids(&heap[worst], &heap[child], finder) < 0)
                worst = child;
        }
        if (worst == at)
            return;
        swap(&heap[at], &heap[worst]);
    }
}

/* Once the heap is full each row takes the slot of the worst, even if it is worse still. */
static void keep_best(struct mkb_finder *finder, size_t size)
{
    struct mkb_candidate *items = finder->candidates.items;

    for (size_t i = 1; i < size; i++) {
        for (size_t at = i; at && compare_with_ids(&items[at], &items[(at - 1) / 2], finder) >= 0;
             at = (at - 1) / 2)
            swap(&items[at], &items[(at - 1) / 2]);
    }
    for (size_t i = size; i < finder->candidates.count; i++) {
        items[i].slot = items->slot;
        *items = items[i];
        sink(finder, items, size);
    }
    finder->candidates.count = size;
}

static bool has_ties(struct mkb_finder *finder, uint64_t wanted)
{
    const struct mkb_candidate *items = finder->candidates.items;

    for (size_t first = 0, i = 1; i < finder->candidates.count && first < wanted; i++) {
        if (compare_values(finder, &items[first], &items[i]))
            first = i;
        else if (!mkb_slice_equal(items[first].row.image, items[i].row.image))
            return true;
    }
    return false;
}

bool mkb_finder_order_by(struct mkb_finder *finder)
{
    const bool *has = finder->values.dialect->has;
    bool by_id = !finder->selected && has[MKB_CHANGES_SORT_BY_ROW_ID];
    size_t longest_stable = has[MKB_SORTS_BY_INSERTION_LONGER] ? 16 : 9;
    uint64_t wanted = mkb_finder_rows_wanted(finder);
    bool known;

    for (size_t i = 0; i < finder->candidates.count; i++) {
        struct mkb_candidate *candidate = &finder->candidates.items[i];

        candidate->slot = i;
        candidate->place.size = 0;
        if (!finder->selected && !place_by_id(finder, candidate))
            return false;
    }
    finder->dml.err->status = MKB_OK; /* the sort has only this to report with */
    if (wanted < longest_stable && wanted + 1 < finder->candidates.count &&
        finder->table->schema->transactional &&
        has[finder->selected ? MKB_SELECT_SORTS_IN_HEAP : MKB_CHANGES_SORT_IN_HEAP])
        keep_best(finder, wanted + 1);
    known = by_id || !mkb_finder_order_shows(finder) ||
            (finder->candidates.count <= longest_stable && finder->candidates.count - 1 <= wanted);
    qsort_r(finder->candidates.items, finder->candidates.count, sizeof(struct mkb_candidate),
            by_id ? compare_with_ids : compare_with_slots, finder);
    if (!known && has_ties(finder, wanted) && !finder->dml.err->status)
        return mkb_refuse(finder->dml.err, "some of these rows tie in ORDER BY, and the server's "
                                           "sort puts ties in any order; add a column that differs");
    return !finder->dml.err->status;
}
