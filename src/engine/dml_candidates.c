/* The rows that a finder takes ahead of their turn, and their order. */
#include "engine/dml_finder.h"
#include "store/entries.h"

/* Notes where the row stands in the order in which the server comes to it. */
static bool place_candidate(struct mkb_finder *finder, struct mkb_candidate *candidate)
{
    const struct mkb_schema *schema = finder->table->schema;
    const struct mkb_key_plan *plan = &finder->plan;
    const struct mkb_range *range = &plan->ranges[finder->walk.next_range - 1];
    bool secondary = mkb_key_is_secondary(schema, range->key), has_null;
    struct mkb_error *err = finder->dml.err;

    candidate->pass = plan->merges ? plan->clustered_last && !secondary : finder->walk.next_range;
    finder->key.size = 0;
    if (plan->by_partition)
        mkb_put_be(&finder->key, candidate->row.partition, MKB_PARTITION_SIZE);
    if (secondary && !plan->merges &&
        !mkb_row_sort_key(&finder->key, schema, range->key, finder->fields, &has_null, err))
        return false;
    mkb_put_slice(&finder->key, candidate->row.id);
    mkb_put_be(&finder->key, candidate->row.partition, MKB_PARTITION_SIZE);
    for (size_t i = 0; range->backwards && i < finder->key.size; i++)
        finder->key.data[i] ^= 0xff;
    return mkb_buf_check(&finder->key, err) &&
           mkb_arena_copy(&finder->kept, mkb_buf_slice(&finder->key), &candidate->place, err);
}

bool mkb_finder_keep(struct mkb_finder *finder, const struct mkb_found *row)
{
    const struct mkb_schema *schema = finder->table->schema;
    struct mkb_error *err = finder->dml.err;
    struct mkb_candidate *candidate = mkb_list_add(&finder->candidates, err);
    bool kept = true;

    if (!candidate)
        return false;
    candidate->row = *row;
    if (!mkb_arena_copy(&finder->kept, row->image, &candidate->row.image, err) ||
        (finder->order_count && !mkb_arena_copy(&finder->kept, row->id, &candidate->row.id, err)))
        return false;
    if (!finder->in_table_order && !place_candidate(finder, candidate))
        return false;
    if (!finder->order_count)
        return true;
    candidate->values = mkb_arena_new(&finder->kept, struct mkb_value, finder->order_count, err);
    mkb_row_split(schema, candidate->row.image, finder->fields);
    finder->values.arena = &finder->kept;
    for (size_t i = 0; candidate->values && kept && i < finder->order_count; i++) {
        const struct mkb_bound *value = finder->order[i].value;
        bool used_zone = finder->values.used_zone;

        /* A server sorts by what its buffer holds, which is then the same for every row. */
        if (value->kind == MKB_BOUND_COLUMN && value->source == finder->source &&
            finder->computed && schema->columns[value->column].is_virtual &&
            !mkb_bit(finder->computed, value->column)) {
            if (finder->table->partitioning.method != MKB_PARTITION_NONE &&
                mkb_finder_order_shows(finder))
                return mkb_refuse(err, "with a partial row image the server does not compute this "
                                       "virtual column for ORDER BY, and sorts partitions by stale "
                                       "values; order by the column's expression");
            continue;
        }
        kept = mkb_expr_eval(&finder->eval, value, &candidate->values[i]);
        /* A server sorts a column by its stored bytes. */
        if (value->kind == MKB_BOUND_COLUMN)
            finder->values.used_zone = used_zone;
    }
    finder->values.arena = &finder->scratch;
    return candidate->values && kept;
}

static int compare_places(const void *left, const void *right)
{
    const struct mkb_candidate *a = left, *b = right;
    int order = mkb_slice_compare(a->place, b->place);

    return order ? order : MKB_COMPARE(b->pass, a->pass);
}

/* A row that several keys of a merge have found is kept for its last pass. */
static void drop_repeats(struct mkb_finder *finder)
{
    struct mkb_candidate *items = finder->candidates.items;
    size_t kept = 1;

    qsort(items, finder->candidates.count, sizeof *items, compare_places);
    for (size_t i = 1; i < finder->candidates.count; i++) {
        if (!mkb_slice_equal(items[i].place, items[kept - 1].place))
            items[kept++] = items[i];
    }
    finder->candidates.count = kept;
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct mkb_candidate *a = left, *b = right;

    return a->pass != b->pass ? MKB_COMPARE(a->pass, b->pass)
                              : mkb_slice_compare(a->place, b->place);
}

bool mkb_finder_sort(struct mkb_finder *finder)
{
    if (finder->candidates.count < 2)
        return true;
    if (finder->plan.merges)
        drop_repeats(finder);
    if (!finder->in_table_order)
        qsort(finder->candidates.items, finder->candidates.count, sizeof(struct mkb_candidate),
              compare_arrivals);
    return !finder->order_count || mkb_finder_order_by(finder);
}
