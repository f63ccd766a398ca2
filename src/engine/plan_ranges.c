/* Range analysis: the intervals of each key that hold the rows that a condition can be true of. */
#include "engine/planner.h"

struct analysis {
    struct mkb_planner *planner;
    const struct mkb_planned_key *keys;
    uint32_t key_count;
    bool prunes; /* the one key stands for the partitioning */
};

static const struct mkb_key_sets impossible = {.impossible = true};

static struct mkb_key_sets *new_sets(const struct analysis *analysis)
{
    struct mkb_planner *planner = analysis->planner;
    struct mkb_key_sets *sets = mkb_arena_new(planner->arena, struct mkb_key_sets, 1, planner->err);

    return sets && (sets->of_key = mkb_arena_new(planner->arena, const struct mkb_intervals *,
                                                 analysis->key_count, planner->err))
               ? sets
               : NULL;
}

/* A few values of a unique key are not worth leaving out. */
static bool excludes_in_vain(const struct analysis *analysis, const struct mkb_condition *test)
{
    if (!test->excludes || (test->op != MKB_OP_EQUAL && test->op != MKB_OP_IN) ||
        !analysis->planner->has[MKB_EXCLUSIONS_SKIP_UNIQUE_KEYS])
        return false;
    for (uint32_t i = 0; i < analysis->key_count; i++) {
        const struct mkb_key *key = analysis->keys[i].key;

        if (key && key->unique && key->part_count == 1 && key->parts->column == test->column)
            return true;
    }
    return false;
}

static bool analyze_test(const struct analysis *analysis, const struct mkb_condition *test,
                         const struct mkb_key_sets **result)
{
    struct mkb_key_sets *sets = NULL;

    if (test->column == MKB_NO_COLUMN || excludes_in_vain(analysis, test))
        return true;
    if (analysis->prunes && test->test->takes_zero_date &&
        analysis->planner->has[MKB_PRUNING_FOLDS_ZERO_DATE_TEST]) {
        *result = &impossible;
        return true;
    }
    for (uint32_t i = 0; i < analysis->key_count; i++) {
        const struct mkb_planned_key *key = &analysis->keys[i];
        const struct mkb_intervals *set = NULL;

        for (uint32_t part = 0; !set && part < key->range_parts; part++) {
            if (key->parts[part].column == test->column &&
                !mkb_planner_values_allowed(analysis->planner, test, key, part, &set))
                return false;
        }
        if (!set)
            continue;
        if (!sets && !(*result = sets = new_sets(analysis)))
            return false;
        sets->of_key[i] = set;
        sets->impossible |= mkb_intervals_are_empty(set);
    }
    return true;
}

static bool intersect(const struct analysis *analysis, const struct mkb_key_sets *a,
                      const struct mkb_key_sets *b, const struct mkb_key_sets **result)
{
    struct mkb_planner *planner = analysis->planner;
    struct mkb_key_sets *sets;

    *result = !a || (b && b->impossible) ? b : a;
    if (!a || !b || (*result)->impossible)
        return true;
    if (!(*result = sets = new_sets(analysis)))
        return false;
    for (uint32_t i = 0; i < analysis->key_count; i++) {
        if (!mkb_intervals_and(&planner->maker, a->of_key[i], b->of_key[i], &sets->of_key[i]))
            return false;
        sets->impossible |= mkb_intervals_are_empty(sets->of_key[i]);
    }
    sets->unions = a->unions;
    sets->unions.capacity = a->unions.count;
    for (size_t i = 0; i < b->unions.count; i++) {
        if (!mkb_list_push_in(planner->arena, &sets->unions, b->unions.items[i], planner->err))
            return false;
    }
    return true;
}

static bool shares_key(const struct analysis *analysis, const struct mkb_key_sets *a,
                       const struct mkb_key_sets *b)
{
    for (uint32_t i = 0; i < analysis->key_count; i++) {
        if (a->of_key[i] && b->of_key[i] && a->of_key[i]->part == b->of_key[i]->part)
            return true;
    }
    return false;
}

static bool unite_by_key(const struct analysis *analysis, const struct mkb_key_sets *a,
                         const struct mkb_key_sets *b, const struct mkb_key_sets **result)
{
    struct mkb_key_sets *sets = new_sets(analysis);

    *result = NULL;
    for (uint32_t i = 0; sets && i < analysis->key_count; i++) {
        if (!mkb_intervals_or(&analysis->planner->maker, a->of_key[i], b->of_key[i],
                              &sets->of_key[i]))
            return false;
        if (sets->of_key[i])
            *result = sets;
    }
    return sets;
}

/* Clears `*usable` if the union then says nothing. */
static bool join_union(const struct analysis *analysis, struct mkb_key_union *to,
                       const struct mkb_key_sets *sets, bool *usable)
{
    bool has_key = false, starts_key = false;

    for (uint32_t i = 0; i < analysis->key_count; i++) {
        has_key |= sets->of_key[i] != NULL;
        starts_key |= mkb_intervals_start_key(sets->of_key[i]);
    }
    if (!has_key && sets->unions.count) {
        for (size_t i = 0; *usable && i < sets->unions.items->members.count; i++) {
            if (!join_union(analysis, to, sets->unions.items->members.items[i], usable))
                return false;
        }
        return true;
    }
    if (!(*usable = starts_key))
        return true;
    for (size_t i = 0; i < to->members.count; i++) {
        const struct mkb_key_sets **member = &to->members.items[i];

        if (!shares_key(analysis, *member, sets))
            continue;
        if (!unite_by_key(analysis, *member, sets, member))
            return false;
        *usable = *member;
        return true;
    }
    return mkb_list_push_in(analysis->planner->arena, &to->members, sets, analysis->planner->err);
}

static bool unite(const struct analysis *analysis, const struct mkb_key_sets *a,
                  const struct mkb_key_sets *b, const struct mkb_key_sets **result)
{
    struct mkb_key_union either = {0};
    struct mkb_key_sets *sets;
    bool usable = true;

    *result = !a || !b ? NULL : a->impossible ? b : a;
    if (!a || !b || a->impossible || b->impossible)
        return true;
    if (shares_key(analysis, a, b))
        return unite_by_key(analysis, a, b, result);
    *result = NULL;
    if (!join_union(analysis, &either, a, &usable) ||
        (usable && !join_union(analysis, &either, b, &usable)))
        return false;
    return !usable || ((*result = sets = new_sets(analysis)) &&
                       mkb_list_push_in(analysis->planner->arena, &sets->unions, either,
                                        analysis->planner->err));
}

static bool analyze(const struct analysis *analysis, const struct mkb_condition *condition,
                    const struct mkb_key_sets **result);

/* By halves, so that a long chain costs little more than its length. */
static bool analyze_parts(const struct analysis *analysis, bool is_and,
                          const struct mkb_condition *parts, size_t count,
                          const struct mkb_key_sets **result)
{
    size_t half = (count + 1) / 2;
    const struct mkb_key_sets *rest;

    if (count == 1)
        return analyze(analysis, parts, result);
    if (!analyze_parts(analysis, is_and, parts, half, result))
        return false;
    if (is_and ? *result && (*result)->impossible
               : !*result && (half > 1 || !analysis->planner->has[MKB_RANGES_READ_TWO_DISJUNCTS]))
        return true;
    return analyze_parts(analysis, is_and, parts + half, count - half, &rest) &&
           (is_and ? intersect : unite)(analysis, *result, rest, result);
}

static bool analyze(const struct analysis *analysis, const struct mkb_condition *condition,
                    const struct mkb_key_sets **result)
{
    *result = condition->kind == MKB_CONDITION_FALSE ? &impossible : NULL;
    if (condition->kind == MKB_CONDITION_TEST)
        return analyze_test(analysis, condition, result);
    return !condition->parts.count ||
           analyze_parts(analysis, condition->kind == MKB_CONDITION_AND, condition->parts.items,
                         condition->parts.count, result);
}

bool mkb_planner_analyze(struct mkb_planner *planner, const struct mkb_planned_key *keys,
                         uint32_t key_count, const struct mkb_key_sets **sets)
{
    return analyze(&(struct analysis){planner, keys, key_count, key_count && !keys->key},
                   planner->condition, sets);
}
