/* Pruning, where a table is partitioned by a plain integer column. */
#include "engine/expr_operand.h"
#include "engine/planner.h"

enum {
    MOST_VALUES_WALKED = 32 /* or twice the partitions, if that is more */
};

struct pruning {
    struct mkb_planner *planner;
    const struct mkb_partitioning *partitioning;
    const struct mkb_type *type;
    uint8_t *left;
};

static __int128_t value_at(const struct pruning *pruning, const struct mkb_edge *edge)
{
    unsigned bits = 8 * pruning->type->fixed_size;
    __int128_t value = mkb_load_le(edge->field, pruning->type->fixed_size);

    return !pruning->type->is_unsigned && value >> (bits - 1) ? value - ((__int128_t)1 << bits)
                                                              : value;
}

/* The count of partitions if there is none for it. */
static uint32_t partition_of(const struct pruning *pruning, const __int128_t *value)
{
    int64_t narrow = value ? (int64_t)*value : 0;
    uint32_t position;

    mkb_partition_of(pruning->partitioning, value ? &narrow : NULL, &position,
                     &pruning->planner->trial);
    return position;
}

uint32_t mkb_planner_partition_at(struct mkb_planner *planner, const struct mkb_edge *edge)
{
    struct pruning pruning = {planner, &planner->table->partitioning,
                              &planner->schema->columns[planner->partition_column].type};
    __int128_t value = edge->field ? value_at(&pruning, edge) : 0;

    return partition_of(&pruning, edge->field ? &value : NULL);
}

static void keep_listed(const struct pruning *pruning, __int128_t low, __int128_t high)
{
    const struct mkb_partitioning *partitioning = pruning->partitioning;

    for (uint32_t position = 0; position < partitioning->count; position++) {
        for (uint32_t i = 0; i < partitioning->partitions[position].value_count; i++) {
            int64_t listed = partitioning->partitions[position].values[i];
            __int128_t value = partitioning->is_unsigned ? (__int128_t)(uint64_t)listed : listed;

            if (low <= value && value <= high)
                mkb_set_bit(pruning->left, position);
        }
    }
}

static void keep_interval(const struct pruning *pruning, const struct mkb_interval *interval)
{
    const struct mkb_partitioning *partitioning = pruning->partitioning;
    const struct mkb_edge *from = &interval->low, *to = &interval->high;
    __int128_t low = from->field ? value_at(pruning, from) + from->after : INT64_MIN;
    __int128_t high = to->field ? value_at(pruning, to) - !to->after : UINT64_MAX;
    uint32_t first = 0, last = partitioning->count - 1;

    if (!from->field && from->key.size && !from->after)
        mkb_set_bit(pruning->left, partition_of(pruning, NULL));
    if (!to->field && to->key.size)
        return;
    if (partitioning->method == MKB_PARTITION_LIST) {
        keep_listed(pruning, low, high);
        return;
    }
    if (partitioning->method == MKB_PARTITION_RANGE) {
        first = from->field ? partition_of(pruning, &low) : first;
        last = to->field ? MKB_MIN(partition_of(pruning, &high), last) : last;
    } else if (from->field && to->field &&
               high - low < MKB_MAX(MOST_VALUES_WALKED, 2 * partitioning->count)) {
        for (; low <= high; low++)
            mkb_set_bit(pruning->left, partition_of(pruning, &low));
        return;
    }
    for (; first <= last; first++)
        mkb_set_bit(pruning->left, first);
}

bool mkb_planner_prune(struct mkb_planner *planner, bool *none_left)
{
    const struct mkb_partitioning *partitioning = &planner->table->partitioning;
    const struct mkb_expr *expression = partitioning->expression;
    struct pruning pruning = {planner, partitioning};
    struct mkb_key_part part = {0};
    const struct mkb_key_sets *sets;
    uint8_t *named = planner->finder->partitions;

    *none_left = false;
    if (!mkb_planner_is_partitioned(planner) || !expression ||
        expression->kind != MKB_EXPR_COLUMN ||
        !mkb_schema_find_column(planner->schema, expression->column->name.text, &part.column) ||
        (pruning.type = &planner->schema->columns[part.column].type)->kind != MKB_TYPE_INTEGER)
        return true;
    planner->partition_column = part.column;
    if (!mkb_planner_analyze(planner, &(struct mkb_planned_key){.parts = &part, .range_parts = 1},
                             1, &sets))
        return false;
    if (!sets || (*none_left = sets->impossible) || !sets->of_key[0])
        return true;
    pruning.left =
        mkb_arena_new(planner->arena, uint8_t, partitioning->count / 8 + 1, planner->err);
    if (!pruning.left)
        return false;
    for (size_t i = 0; i < sets->of_key[0]->list.count; i++)
        keep_interval(&pruning, &sets->of_key[0]->list.items[i]);
    for (uint32_t i = 0; named && i <= partitioning->count / 8; i++)
        pruning.left[i] &= named[i];
    *none_left = true;
    for (uint32_t position = 0; position < partitioning->count; position++)
        *none_left &= !mkb_bit(pruning.left, position);
    planner->finder->partitions = pruning.left;
    return true;
}
