/*
 * ORDER BY where no key gives the order. A server's sort is not stable, so ties come out as its
 * algorithm leaves them. The simple cases are followed, and the others refused.
 */
#include <math.h>

#include "engine/dml_finder.h"
#include "store/entries.h"

enum {
    LONGEST_OWN_STABLE = 9,       /* of MariaDB's sorts */
    LONGEST_BY_INSERTION = 16,    /* of the library's, which is stable that far */
    LONGEST_BY_QUICKSORT = 100,   /* after that MySQL takes a stable one, */
    LONGEST_IN_ONE_BUFFER = 4096, /* until it merges files */
    LARGEST_SURE_HEAP = 50,
};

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

/*
 * A server's id of a row has the clustered key as it is stored, so an integer's low byte is first.
 */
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

static struct mkb_candidate *median(struct mkb_finder *finder, struct mkb_candidate *a,
                                    struct mkb_candidate *b, struct mkb_candidate *c)
{
    bool a_before_b = compare_values(finder, a, b) < 0,
         a_before_c = compare_values(finder, a, c) < 0;

    if (a_before_b == (compare_values(finder, b, c) < 0))
        return b;
    return a_before_b == a_before_c ? c : a;
}

/* The moves of the library's quicksort, before its last, stable pass. False if it would give up. */
static bool partition(struct mkb_finder *finder, struct mkb_candidate *items, size_t count,
                      unsigned depth)
{
    size_t low = 1, high = count;

    if (count <= LONGEST_BY_INSERTION || !depth)
        return count <= LONGEST_BY_INSERTION;
    swap(items, median(finder, &items[1], &items[count / 2], &items[count - 1]));
    for (;; low++) {
        while (low < count - 1 && compare_values(finder, &items[low], items) < 0)
            low++;
        while (--high && compare_values(finder, items, &items[high]) < 0)
            continue;
        if (low >= high)
            break;
        swap(&items[low], &items[high]);
    }
    return partition(finder, items + low, count - low, depth - 1) &&
           partition(finder, items, low, depth - 1);
}

static int compare_slots(const void *left, const void *right)
{
    return MKB_COMPARE(((const struct mkb_candidate *)left)->slot,
                       ((const struct mkb_candidate *)right)->slot);
}

static bool sorts_text(const struct mkb_finder *finder)
{
    for (size_t i = 0; i < finder->order_count; i++) {
        if (finder->order[i].value->result == MKB_VALUE_STRING ||
            finder->order[i].value->result == MKB_VALUE_JSON)
            return true;
    }
    return false;
}

/* Gives the rows slots in which a stable sort leaves ties as the server's does, if it is known. */
static bool arrange_ties(struct mkb_finder *finder)
{
    const bool *has = finder->values.dialect->has;
    /* The sort of a DELETE does not know of its LIMIT. */
    uint64_t kept =
        finder->selected || finder->written ? mkb_finder_rows_wanted(finder) : UINT64_MAX;
    size_t count;
    bool known;

    if (kept < finder->candidates.count - 1) {
        if (kept >= LARGEST_SURE_HEAP || sorts_text(finder) ||
            !finder->table->schema->transactional ||
            !has[finder->selected ? MKB_SELECT_SORTS_IN_HEAP : MKB_UPDATE_SORTS_IN_HEAP])
            return false;
        keep_best(finder, kept + 1);
        qsort(finder->candidates.items, kept + 1, sizeof(struct mkb_candidate), compare_slots);
    }
    count = finder->candidates.count;
    if (!has[MKB_SORTS_WITH_LIBRARY])
        return count <= LONGEST_OWN_STABLE;
    if (finder->table->partitioning.method != MKB_PARTITION_NONE)
        return count <= LONGEST_BY_INSERTION;
    if (count > LONGEST_BY_QUICKSORT)
        return count <= LONGEST_IN_ONE_BUFFER && !sorts_text(finder);
    known = partition(finder, finder->candidates.items, count, 2 * (unsigned)ilogb((double)count));
    for (size_t i = 0; i < count; i++)
        finder->candidates.items[i].slot = i;
    return known;
}

bool mkb_finder_order_by(struct mkb_finder *finder)
{
    bool by_id = !finder->selected && finder->values.dialect->has[MKB_CHANGES_SORT_BY_ROW_ID];
    bool known;

    for (size_t i = 0; i < finder->candidates.count; i++) {
        finder->candidates.items[i].slot = i;
        finder->candidates.items[i].place.size = 0;
        if (!finder->selected && !place_by_id(finder, &finder->candidates.items[i]))
            return false;
    }
    finder->dml.err->status = MKB_OK; /* the sort has only this to report with */
    known = by_id || (!finder->plan.may_skip_sort && arrange_ties(finder)) ||
            !mkb_finder_order_shows(finder);
    qsort_r(finder->candidates.items, finder->candidates.count, sizeof(struct mkb_candidate),
            by_id ? compare_with_ids : compare_with_slots, finder);
    if (!known && has_ties(finder, mkb_finder_rows_wanted(finder)) && !finder->dml.err->status)
        return mkb_refuse(finder->dml.err,
                          "some of these rows tie in ORDER BY, and the server's "
                          "sort puts ties in any order; add a column that differs");
    return !finder->dml.err->status;
}
