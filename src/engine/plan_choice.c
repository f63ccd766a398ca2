/* The choice among a scan, the ranges of one key, a merge of several keys' ranges, and a lookup. */
#include <float.h>
#include <math.h>

#include "engine/planner.h"
#include "store/generated.h"

enum {
    WIDE_MARGIN = 8 /* times the rows that a key finds, in the whole table */
};

static bool holds_column(const struct mkb_key *key, uint32_t column)
{
    return mkb_find_key_part(key->parts, key->part_count, &(struct mkb_key_part){column}) <
           key->part_count;
}

static bool is_read(const struct mkb_finder *finder, uint32_t column)
{
    for (size_t i = 0; i < finder->order_count; i++) {
        if (mkb_bound_reads(finder->order[i].value, finder->source, column))
            return true;
    }
    return mkb_bit(finder->selected, column) ||
           (finder->where && mkb_bound_reads(finder->where, finder->source, column));
}

bool mkb_key_covers(const struct mkb_finder *finder, const struct mkb_planned_key *key)
{
    const struct mkb_schema *schema = finder->table->schema;
    const bool *has = finder->values.dialect->has;
    bool extended = has[MKB_ALL_KEYS_ARE_EXTENDED] && !key->key->unique;
    bool has_whole_part = has[MKB_PREFIX_KEYS_COVER];

    for (uint32_t i = 0; i < (extended ? key->part_count : key->key->part_count); i++)
        has_whole_part |= !key->parts[i].prefix;
    for (uint32_t i = 0; finder->selected && i < schema->column_count; i++) {
        if (!holds_column(key->key, i) &&
            !(mkb_rows_are_clustered(schema) && holds_column(schema->keys, i)) &&
            is_read(finder, i))
            return false;
    }
    return finder->selected && has_whole_part;
}

/* A SELECT scans the shortest key that has all its columns, rather than the table. */
static const struct mkb_planned_key *shortest_cover(const struct mkb_choice *choice)
{
    const struct mkb_planner *planner = choice->planner;
    bool weighs_clustered = planner->has[MKB_COSTS_ARE_MARIADBS];
    const struct mkb_planned_key *best = NULL;

    for (uint32_t i = 0; i < planner->key_count; i++) {
        const struct mkb_planned_key *key = &planner->keys[i];

        if (mkb_key_covers(choice->finder, key) &&
            (!best || (best->clustered && !weighs_clustered) ||
             mkb_entry_size(&choice->statistics, key) < mkb_entry_size(&choice->statistics, best)))
            best = key;
    }
    return best && !weighs_clustered && planner->keys->clustered &&
                   best->key->part_count >= planner->schema->column_count &&
                   mkb_key_covers(choice->finder, planner->keys)
               ? planner->keys
               : best;
}

bool mkb_key_is_dear(const struct mkb_choice *choice, const struct mkb_planned_key *key)
{
    const struct mkb_generated *generated = mkb_store_generated(choice->planner->table->rows);

    return !choice->statistics.exact && mkb_serials_live(&generated->serials) &&
           !generated->ordered[key->key - choice->planner->schema->keys];
}

static bool weigh_keys(struct mkb_choice *choice)
{
    for (uint32_t i = 0; i < choice->planner->key_count; i++) {
        struct mkb_path *path = &choice->paths[i];

        if (choice->taken && path->ranges.count && mkb_key_is_dear(choice, path->key))
            path->ranges.count = 0;
        if (!path->ranges.count)
            continue;
        if (!mkb_path_weigh(&choice->statistics, path, mkb_key_covers(choice->finder, path->key)))
            return false;
        if (path->cost < choice->cost)
            mkb_choice_take(choice, path, 1, path->rows, path->cost);
    }
    return true;
}

/* Leaves `best` without ranges if no key is cheaper than what has been taken. */
static bool weigh_member(struct mkb_choice *choice, const struct mkb_key_sets *member,
                         struct mkb_path *best)
{
    struct mkb_planner *planner = choice->planner;

    best->cost = choice->cost;
    for (uint32_t i = 0; i < planner->key_count; i++) {
        struct mkb_path path;

        if (!mkb_intervals_start_key(member->of_key[i]) ||
            mkb_key_is_dear(choice, &planner->keys[i]))
            continue;
        if (!mkb_path_make(planner, &planner->keys[i], member->of_key[i], &path) ||
            !mkb_path_weigh(&choice->statistics, &path, true))
            return false;
        if (path.cost < best->cost)
            *best = path;
    }
    return true;
}

/* Stirling's estimate of the comparisons that put so many row ids in a tree. */
static double comparisons_to_sort(double rows)
{
    return 2 * (log(2 * M_PI * (rows + 1)) / 2 + (rows + 1) * (log(rows + 1) - 1)) / M_LN2;
}

static bool weigh_union(struct mkb_choice *choice, const struct mkb_key_union *either)
{
    const struct mkb_statistics *statistics = &choice->statistics;
    size_t count = either->members.count;
    struct mkb_path *paths =
        mkb_arena_new(choice->planner->arena, struct mkb_path, count, choice->planner->err);
    double cost = 0, rows = 0, fetched = 0;
    bool in_table_order = true;

    for (size_t i = 0; paths && i < count; i++) {
        if (!weigh_member(choice, either->members.items[i], &paths[i]))
            return false;
        if (!paths[i].ranges.count)
            return true;
        cost += paths[i].cost;
        rows += paths[i].rows;
        fetched += paths[i].key->clustered ? 0 : paths[i].rows;
        in_table_order &= paths[i].in_table_order;
    }
    if (!paths || rows >= statistics->rows)
        return paths;
    if (in_table_order)
        cost += rows * log2((double)count) * statistics->comparison +
                mkb_cost_of_sweep(statistics, rows);
    else
        cost += ((fetched < rows ? fetched : 0) + comparisons_to_sort(fetched)) *
                    statistics->comparison +
                mkb_cost_of_sweep(statistics, fetched);
    if (cost < choice->cost) {
        mkb_choice_take(choice, paths, count, rows, cost);
        choice->plan->clustered_last = !in_table_order;
    }
    return true;
}

static bool can_look_up(const struct mkb_choice *choice, const struct mkb_path *path)
{
    return path->ranges.count &&
           mkb_condition_fixing(choice->planner->condition, path->key->parts->column);
}

/* A SELECT also prices the lookup of a value by other rules, and prefers it where that is close. */
static void weigh_lookups(struct mkb_choice *choice)
{
    const struct mkb_statistics *statistics = &choice->statistics;
    double read = choice->taken ? choice->cost : statistics->pages * statistics->page;
    double least = DBL_MAX, best_read = 0;
    struct mkb_path *best = NULL;

    for (uint32_t i = 0; i < choice->planner->key_count; i++) {
        struct mkb_path *path = &choice->paths[i];
        double cost;

        if (!can_look_up(choice, path))
            continue;
        cost = mkb_cost_of_lookup(statistics, path, mkb_key_covers(choice->finder, path->key),
                                  statistics->rows);
        if (cost + path->rows * statistics->row < least) {
            least = cost + path->rows * statistics->row;
            best_read = cost;
            best = path;
        }
    }
    if (best && (best == choice->taken || (best->rows < choice->rows && best_read <= read) ||
                 (choice->scanned && !choice->taken && choice->planner->schema->transactional) ||
                 least <= read + choice->rows * statistics->row)) {
        mkb_choice_take(choice, best, 1, best->rows, best_read);
        choice->plan->by_ref = best->ranges.count == 1 && mkb_range_is_point(best->ranges.items);
    }
}

/* MySQL reads a key partition by partition, but for the ranges of a statement that writes. */
static bool merges_partitions(const struct mkb_choice *choice)
{
    const struct mkb_finder *finder = choice->finder;
    const struct mkb_statement *statement = finder->dml.session->running.statement;

    return choice->ordered || choice->taken_count > 1 ||
           choice->planner->has[MKB_KEYS_ARE_READ_ACROSS_PARTITIONS] ||
           (choice->taken_count && !choice->plan->by_ref &&
            (!statement || statement->kind != MKB_STATEMENT_SELECT));
}

/* One value of a whole key is read forwards, unless ORDER BY goes on to the clustered key. */
static bool ignores_direction(const struct mkb_choice *choice, const struct mkb_path *path,
                              const struct mkb_range *range)
{
    const struct mkb_finder *finder = choice->finder;

    if (range->unique)
        return true;
    for (size_t i = 0; i < finder->order_count; i++) {
        if (!holds_column(range->key, finder->order[i].value->column))
            return false;
    }
    return path->parts_used == range->key->part_count && range->low.size && !range->low_open &&
           !range->high_open && mkb_slice_equal(range->low, range->high);
}

static bool write_plan(const struct mkb_choice *choice)
{
    struct mkb_planner *planner = choice->planner;
    struct mkb_key_plan *plan = choice->plan;
    const struct mkb_planned_key *key = choice->taken_count ? choice->taken->key : choice->scanned;
    size_t count = !choice->taken_count;

    for (size_t i = 0; i < choice->taken_count; i++)
        count += choice->taken[i].ranges.count;
    if (!(plan->ranges = mkb_arena_new(planner->arena, struct mkb_range, count, planner->err)))
        return false;
    if (!choice->taken_count)
        plan->ranges[plan->count++] =
            (struct mkb_range){.key = key ? key->key : NULL, .backwards = choice->backwards};
    plan->points = choice->taken_count == 1;
    for (size_t i = 0; i < choice->taken_count; i++) {
        for (size_t j = 0; j < choice->taken[i].ranges.count; j++, plan->count++) {
            struct mkb_range *range =
                &plan->ranges[choice->backwards ? count - 1 - plan->count : plan->count];

            *range = choice->taken[i].ranges.items[j];
            range->backwards =
                choice->backwards && !ignores_direction(choice, &choice->taken[i], range);
            plan->points &= range->unique;
        }
    }
    plan->merges = choice->taken_count > 1;
    plan->covers = key && !plan->merges && !key->clustered && mkb_key_covers(choice->finder, key);
    plan->by_partition = !key || !merges_partitions(choice);
    return true;
}

/* An UPDATE that may move rows finds them all first, by the clustered key and not by a scan. */
static void avoid_moving_rows(struct mkb_choice *choice)
{
    const struct mkb_planned_key *first = choice->planner->keys;

    if (!choice->taken_count && !choice->scanned && !choice->plan->sorts && first->clustered &&
        mkb_finder_writes_key(choice->finder, first->key)) {
        choice->scanned = first;
        choice->ordered = true;
    }
}

/* A server's statistics are updated in the background, so only a wide margin settles a choice. */
static bool is_clear_choice(const struct mkb_choice *choice)
{
    const struct mkb_planner *planner = choice->planner;
    const struct mkb_finder *finder = choice->finder;
    bool may_order = finder->choice->order.count && (finder->choice->has_limit || finder->selected);
    uint32_t rivals = 0;

    for (uint32_t i = 0; i < planner->key_count; i++) {
        const struct mkb_planned_key *key = &planner->keys[i];

        if (!choice->taken_count || key != choice->taken->key)
            rivals += choice->paths[i].key ||
                      (!key->clustered && (may_order || mkb_key_covers(finder, key)));
    }
    if (rivals || !choice->taken_count)
        return !rivals && finder->plan.no_key_can;
    /* For its order a SELECT may read all of a key, and not just the ranges. */
    if (finder->selected && finder->choice->order.count)
        return false;
    return choice->taken->key->clustered || choice->rows * WIDE_MARGIN < choice->statistics.rows;
}

/* Two keys that both give rows in the table's order can be read side by side. That order stays. */
static bool may_intersect(const struct mkb_choice *choice)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < choice->planner->key_count; i++)
        count += choice->paths[i].ranges.count && choice->paths[i].in_table_order;
    return count > 1 && (choice->finder->written || choice->finder->selected);
}

static bool weigh_all(struct mkb_choice *choice, const struct mkb_key_sets *sets,
                      enum mkb_outlook outlook)
{
    struct mkb_finder *finder = choice->finder;
    struct mkb_statistics *statistics = &choice->statistics;
    bool limited = finder->choice->has_limit && !(finder->selected && finder->order_count);

    if (!mkb_statistics_read(statistics, choice->planner, outlook))
        return false;
    choice->rows = statistics->rows;
    choice->cost = mkb_cost_of_table_scan(statistics, limited ? finder->left : UINT64_MAX);
    if ((choice->scanned = shortest_cover(choice)))
        choice->cost = fmin(choice->cost, fmax(choice->rows, 1) * statistics->row +
                                              mkb_cost_of_entries(statistics, choice->scanned,
                                                                  fmax(choice->rows, 1)));
    if (choice->scanned && mkb_key_is_dear(choice, choice->scanned) && !finder->lock)
        choice->scanned = NULL;
    if (!weigh_keys(choice))
        return false;
    for (size_t i = 0; sets && i < sets->unions.count; i++) {
        if (!weigh_union(choice, &sets->unions.items[i]))
            return false;
    }
    choice->plan->impossible = choice->taken && !choice->rows;
    if (finder->selected)
        weigh_lookups(choice);
    mkb_choose_order(choice);
    avoid_moving_rows(choice);
    choice->plan->sure = is_clear_choice(choice) && !may_intersect(choice);
    return true;
}

static bool find_rival(const struct mkb_choice *first, const struct mkb_key_sets *sets,
                       enum mkb_outlook outlook)
{
    struct mkb_planner *planner = first->planner;
    struct mkb_key_plan *plan = first->plan;
    struct mkb_choice choice = {planner, first->finder,
                                mkb_arena_new(planner->arena, struct mkb_key_plan, 1, planner->err),
                                .paths = first->paths};

    if (!choice.plan || !weigh_all(&choice, sets, outlook) || !write_plan(&choice))
        return false;
    if (choice.plan->ranges->key != plan->ranges->key || choice.plan->count != plan->count ||
        choice.plan->by_partition != plan->by_partition ||
        choice.plan->ranges->low.size != plan->ranges->low.size ||
        choice.plan->ranges->high.size != plan->ranges->high.size) {
        plan->rival = choice.plan;
        plan->sure = false;
    }
    return true;
}

bool mkb_planner_choose(struct mkb_planner *planner, const struct mkb_key_sets *sets)
{
    struct mkb_finder *finder = planner->finder;
    struct mkb_choice choice = {planner, finder, &finder->plan};
    struct mkb_path *one_row = NULL;
    uint32_t usable = 0;

    choice.paths =
        mkb_arena_new(planner->arena, struct mkb_path, planner->key_count + 1, planner->err);
    for (uint32_t i = 0; choice.paths && sets && i < planner->key_count; i++) {
        struct mkb_path *path = &choice.paths[i];

        if (!mkb_intervals_start_key(sets->of_key[i]))
            continue;
        if (!mkb_path_make(planner, &planner->keys[i], sets->of_key[i], path))
            return false;
        usable++;
        if (!one_row && mkb_path_is_one_row(path))
            one_row = path;
    }
    finder->plan.no_key_can = !usable && !(sets && sets->unions.count);
    /* Nothing is cheaper than the only key's one row, and a SELECT does not even look. */
    if (one_row && (usable == 1 || finder->selected) && mkb_store_count(planner->table->rows)) {
        mkb_choice_take(&choice, one_row, 1, 1, 0);
        finder->plan.by_ref = finder->selected;
        finder->plan.sure = true;
        return write_plan(&choice);
    }
    if (!choice.paths || !weigh_all(&choice, sets, MKB_OUTLOOK_LIKELY) || !write_plan(&choice))
        return false;
    for (enum mkb_outlook outlook = MKB_OUTLOOK_PURGED;
         outlook < MKB_OUTLOOK_COUNT && !finder->plan.no_key_can && !finder->plan.rival;
         outlook++) {
        if (mkb_statistics_vary(&choice.statistics, outlook) && !find_rival(&choice, sets, outlook))
            return false;
    }
    return true;
}
