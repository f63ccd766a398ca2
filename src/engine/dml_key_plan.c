#include "engine/planner.h"
#include "engine/table_instances.h"

static bool is_visible(const struct mkb_table *table, const struct mkb_key *key)
{
    for (uint32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].invisible && mkb_slice_equal(table->indexes[i].key.name, key->name))
            return false;
    }
    return true;
}

/* In the store a partition's number stands between a key's own parts and the others. */
static bool extends_ranges(const struct mkb_planner *planner, const struct mkb_key *key)
{
    return !key->unique && !mkb_planner_is_partitioned(planner);
}

/* The entries of a secondary key go on with the clustered key. */
static bool extend(struct mkb_planner *planner, struct mkb_planned_key *planned)
{
    const struct mkb_key *key = planned->key, *clustered = planner->schema->keys;
    struct mkb_key_part *parts = mkb_arena_new(
        planner->arena, struct mkb_key_part, key->part_count + clustered->part_count, planner->err);

    if (!parts)
        return false;
    planned->parts = memcpy(parts, key->parts, key->part_count * sizeof *parts);
    for (uint32_t i = 0; i < clustered->part_count; i++) {
        if (mkb_find_key_part(key->parts, key->part_count, &clustered->parts[i]) == key->part_count)
            parts[planned->part_count++] = clustered->parts[i];
    }
    if (extends_ranges(planner, key))
        planned->range_parts = planned->part_count;
    return true;
}

static bool is_passed_over(const struct mkb_finder *finder, const struct mkb_key *key)
{
    return finder->selected && finder->values.dialect->has[MKB_SELECT_RANGES_NEED_FIRST_PART] &&
           finder->where && !mkb_bound_reads(finder->where, finder->source, key->parts->column);
}

static bool list_keys(struct mkb_planner *planner)
{
    const struct mkb_schema *schema = planner->schema;
    bool clustered = mkb_rows_are_clustered(schema);

    planner->keys =
        mkb_arena_new(planner->arena, struct mkb_planned_key, schema->key_count + 1, planner->err);
    for (uint32_t i = 0; planner->keys && i < schema->key_count; i++) {
        const struct mkb_key *key = &schema->keys[i];
        struct mkb_planned_key *planned = &planner->keys[planner->key_count];

        if (!is_visible(planner->table, key))
            continue;
        *planned = (struct mkb_planned_key){key, key->parts, key->part_count, key->part_count,
                                            clustered && !i};
        planner->key_count++;
        if (clustered && i &&
            (extends_ranges(planner, key) || planner->has[MKB_ALL_KEYS_ARE_EXTENDED]) &&
            !extend(planner, planned))
            return false;
        if (is_passed_over(planner->finder, key))
            planned->range_parts = 0;
    }
    return planner->keys;
}

static bool admit_whole_key(const struct mkb_planner *planner)
{
    const struct mkb_finder *finder = planner->finder;
    const struct mkb_range *range = finder->plan.ranges;

    return !planner->has[MKB_PRUNING_OUTLASTS_STATEMENT] || !mkb_planner_is_partitioned(planner) ||
           !mkb_instances_of(finder->dml.session, finder->table)->pruned_away || !range->key ||
           range->low.size || range->high.size || !mkb_store_count(finder->table->rows) ||
           mkb_refuse(planner->err, "after a statement that matched no partition, MariaDB wrongly "
                                    "finds no rows for this one; put FLUSH TABLES between them");
}

static bool has_moment(const struct mkb_schema *schema, const struct mkb_key *key)
{
    for (uint32_t i = 0; i < key->part_count; i++) {
        if (mkb_type_is_moment(&schema->columns[key->parts[i].column].type))
            return true;
    }
    return false;
}

/* Before it locks the table, a server prunes by the condition as it is written. */
static bool prune_before_locks(struct mkb_planner *planner)
{
    struct mkb_finder *finder = planner->finder;
    bool *none_left = &finder->plan.no_partition;

    *none_left = finder->where &&
                 (!finder->where->sources || mkb_condition_is_void(&finder->scope, finder->where));
    return *none_left || (mkb_planner_translate(planner) && mkb_planner_prune(planner, none_left));
}

static bool plan(struct mkb_planner *planner)
{
    struct mkb_finder *finder = planner->finder;
    bool *impossible = &finder->plan.impossible;
    const struct mkb_key_sets *sets;

    if (!mkb_planner_simplify(planner))
        return false;
    *impossible = planner->condition->kind == MKB_CONDITION_FALSE;
    planner->values.used_zone = false;
    if (!*impossible && !mkb_planner_prune(planner, impossible))
        return false;
    if (finder->selected || (*impossible && planner->condition->kind != MKB_CONDITION_FALSE))
        mkb_instances_of(finder->dml.session, finder->table)->pruned_away = *impossible;
    if (*impossible)
        return !mkb_planner_is_partitioned(planner) || prune_before_locks(planner);
    if (!list_keys(planner) ||
        !mkb_planner_analyze(planner, planner->keys, planner->key_count, &sets))
        return false;
    *impossible = sets && sets->impossible;
    if (!*impossible && !(mkb_planner_choose(planner, sets) && admit_whole_key(planner)))
        return false;
    /* A SELECT reads the only row of a MyISAM table without a thought for keys. */
    if (finder->selected && !planner->schema->transactional &&
        mkb_store_count(finder->table->rows) <= 1)
        return true;
    /* A server stores the values in the keys' columns too, or in one if that gives a SELECT its
     * row. */
    finder->values.used_zone |=
        planner->values.used_zone && (!finder->plan.by_ref || !finder->plan.points ||
                                      has_moment(planner->schema, finder->plan.ranges->key));
    return true;
}

bool mkb_key_plan_make(struct mkb_finder *finder)
{
    struct mkb_arena *arena = finder->scope.values->arena;
    struct mkb_planner planner = {.finder = finder,
                                  .table = finder->table,
                                  .schema = finder->table->schema,
                                  .has = finder->values.dialect->has,
                                  .arena = arena,
                                  .err = finder->dml.err,
                                  .partition_column = MKB_NO_COLUMN,
                                  .maker = {arena, finder->dml.err},
                                  .eval = finder->eval,
                                  .values = finder->values};
    bool planned;

    planner.eval.values = &planner.values;
    planner.values.arena = arena;
    planner.values.err = &planner.trial;
    planned = plan(&planner);
    mkb_buf_free(&planner.packed);
    mkb_buf_free(&planner.key);
    return planned;
}
