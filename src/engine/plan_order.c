/* Whether a key gives the order of ORDER BY, and whether to read by it for that reason. */
#include <math.h>

#include "engine/planner.h"
#include "store/beliefs.h"

static bool is_fixed(const struct mkb_choice *choice, uint32_t column)
{
    const struct mkb_condition *test = mkb_condition_fixing(choice->planner->condition, column);

    /* Many texts equal one number. */
    return test && test->value_count &&
           (test->values[0]->result == MKB_VALUE_STRING
                ? test->values[0]->coercibility > MKB_COLLATION_OF_COLUMN
                : !mkb_type_has_collation(&choice->planner->schema->columns[column].type));
}

/* Whether the key, or with none any order at all, gives that of ORDER BY. */
static bool gives_order(const struct mkb_choice *choice, const struct mkb_planned_key *key,
                        bool *backwards)
{
    const struct mkb_finder *finder = choice->finder;
    uint32_t part = 0, matched = 0, count = key ? key->part_count : 0;

    for (size_t i = 0; i < finder->order_count; i++) {
        const struct mkb_bound *value = finder->order[i].value;
        bool reversed;

        if (value->kind != MKB_BOUND_COLUMN || value->source != finder->source)
            return false;
        if (is_fixed(choice, value->column))
            continue;
        while (part < count && is_fixed(choice, key->parts[part].column))
            part++;
        if (part == count || key->parts[part].column != value->column || key->parts[part].prefix)
            return false;
        reversed = finder->order[i].descending != key->parts[part++].descending;
        if (matched++ && reversed != *backwards)
            return false;
        *backwards = reversed;
    }
    return true;
}

/* Whether reading a key until LIMIT has its rows beats reading all that was taken. */
static bool limit_pays(const struct mkb_choice *choice, double rows_per_value)
{
    const struct mkb_statistics *statistics = &choice->statistics;
    double wanted = (double)mkb_finder_rows_wanted(choice->finder);
    double scan = statistics->pages * statistics->page, read = choice->taken ? choice->cost : scan;

    wanted = fmin(floor(wanted * statistics->rows / fmax(choice->rows, 1)), statistics->rows);
    return wanted / rows_per_value * fmin(rows_per_value * statistics->page, scan) <
           read + (choice->planner->has[MKB_COSTS_ARE_MARIADBS] ? 0.001 : 0);
}

/*
 * InnoDB divides today's rows by the values that it once counted. That is a guess here, so it is
 * made only where ORDER BY leaves no ties, and nothing but locks depend on it.
 */
static double rows_per_value(const struct mkb_choice *choice, const struct mkb_planned_key *key)
{
    const struct mkb_table *table = choice->planner->table;
    double counted = (double)mkb_store_beliefs(table->rows)->most_saved;

    if (!choice->statistics.exact || !mkb_rows_are_clustered(table->schema) ||
        choice->finder->order_count < key->part_count)
        return 1;
    return fmax(choice->statistics.rows / fmax(counted, 1), 1);
}

static bool order_pays(const struct mkb_choice *choice, const struct mkb_planned_key *key)
{
    const struct mkb_finder *finder = choice->finder;

    if (!finder->selected && (choice->taken || !finder->choice->has_limit ||
                              (choice->planner->has[MKB_CHANGED_KEY_GIVES_NO_ORDER] &&
                               mkb_finder_writes_key(finder, key->key))))
        return false;
    if (key->clustered || mkb_key_covers(finder, key))
        return choice->taken_count != 1 || limit_pays(choice, 1);
    return finder->choice->has_limit && !mkb_key_is_dear(choice, key) &&
           limit_pays(choice, rows_per_value(choice, key)) &&
           (finder->table->schema->transactional ||
            (double)mkb_finder_rows_wanted(finder) < choice->statistics.rows);
}

/* With no ORDER BY any key seems to give the order, and the first one alone is then tried again. */
static void reconsider_merge(struct mkb_choice *choice)
{
    const struct mkb_finder *finder = choice->finder;

    if (choice->taken_count > 1 && finder->selected && !finder->order_count &&
        choice->planner->has[MKB_LOW_LIMIT_DROPS_MERGE] &&
        (double)mkb_finder_rows_wanted(finder) < choice->rows && limit_pays(choice, 1))
        mkb_choice_take(choice, choice->paths, choice->paths->ranges.count != 0, 0, 0);
}

/* The key that is asked for the order before any other, or NULL. */
static const struct mkb_planned_key *key_chosen(const struct mkb_choice *choice)
{
    if (choice->taken_count)
        return choice->taken_count == 1 ? choice->taken->key : NULL;
    return choice->planner->has[MKB_SHORTEST_COVER_GIVES_ORDER] ? choice->scanned : NULL;
}

void mkb_choose_order(struct mkb_choice *choice)
{
    struct mkb_planner *planner = choice->planner;

    reconsider_merge(choice);

    const struct mkb_planned_key *key = key_chosen(choice);

    if (gives_order(choice, NULL, &choice->backwards) ||
        (choice->taken_count == 1 && mkb_path_is_one_row(choice->taken)))
        return;
    if (key && gives_order(choice, key, &choice->backwards)) {
        choice->ordered = true;
        return;
    }
    for (uint32_t i = 0; !choice->ordered && i < planner->key_count; i++) {
        struct mkb_path *path = &choice->paths[i];

        if (!gives_order(choice, &planner->keys[i], &choice->backwards))
            continue;
        choice->plan->may_skip_sort =
            choice->finder->choice->has_limit && (choice->finder->selected || !choice->taken);
        choice->ordered = order_pays(choice, &planner->keys[i]);
        if (choice->ordered) {
            choice->scanned = &planner->keys[i];
            choice->plan->by_ref = false;
            mkb_choice_take(choice, path, path->ranges.count && choice->finder->selected, 0, 0);
        }
    }
    choice->plan->sorts = !choice->ordered;
    choice->backwards &= choice->ordered;
}
