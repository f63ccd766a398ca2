/*
 * The ranges may take in rows that do not match, since the condition is tested on each row anyway.
 * So a value may be rounded to the column's type, and all bounds are inclusive.
 */
#include "engine/dml_key_plan.h"

enum {
    MOST_COMBINATIONS = 4096 /* of the lists for several columns; one list may be any length */
};

typedef MKB_LIST(struct mkb_slice) sort_keys;

struct planner {
    const struct mkb_schema *schema;
    const struct mkb_bound *where;
    uint32_t source;
    struct mkb_eval eval;
    struct mkb_value_context values;
    struct mkb_error trial; /* a value that does not suit a key is no error */
    struct mkb_arena *arena;
    struct mkb_slice *fields;
    struct mkb_buf packed, key;
    bool impossible;
    struct mkb_error *err;
};

/* What the condition says of one part of a key. A bound that is missing has no data. */
struct constraint {
    const struct mkb_key_part *part;
    bool listed;
    sort_keys values;
    struct mkb_slice low, high;
};

static bool is_column(const struct planner *planner, const struct mkb_bound *bound, uint32_t column)
{
    return bound->kind == MKB_BOUND_COLUMN && bound->source == planner->source &&
           bound->column == column;
}

/* Whether the server compares the two in the column's own order. */
static bool orders_alike(const struct mkb_type *type, const struct mkb_bound *bound,
                         const struct mkb_value *value, bool exact)
{
    bool text = value->kind == MKB_VALUE_STRING && !value->is_hex_literal && !value->origin;

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        return text || mkb_value_is_integer(value) || value->kind == MKB_VALUE_DECIMAL;
    case MKB_TYPE_DECIMAL:
    case MKB_TYPE_BIT:
        return mkb_value_is_integer(value) || value->kind == MKB_VALUE_DECIMAL;
    case MKB_TYPE_CHAR:
    case MKB_TYPE_VARCHAR:
    case MKB_TYPE_BLOB:
        return value->kind == MKB_VALUE_STRING && (bound->coercibility > MKB_COLLATION_OF_COLUMN ||
                                                   value->collation == type->collation);
    case MKB_TYPE_DATE:
    case MKB_TYPE_DATETIME:
    case MKB_TYPE_TIMESTAMP:
        return text || mkb_value_has_date(value);
    case MKB_TYPE_UUID:
    case MKB_TYPE_INET6:
    case MKB_TYPE_INET4:
        return text && exact;
    default:
        return false;
    }
}

/* The sort key of an operand as a value of the part, or no data if it cannot serve. */
static bool key_of(struct planner *planner, const struct mkb_key_part *part,
                   const struct mkb_bound *bound, bool exact, struct mkb_slice *key)
{
    const struct mkb_type *type = &planner->schema->columns[part->column].type;
    struct mkb_key single = {.parts = part, .part_count = 1};
    struct mkb_value value;
    bool has_null, usable;

    *key = (struct mkb_slice){0};
    planner->packed.size = planner->key.size = 0;
    usable =
        !(bound->sources >> planner->source & 1) && (exact || !part->prefix) &&
        mkb_expr_eval(&planner->eval, bound, &value) && orders_alike(type, bound, &value, exact) &&
        mkb_value_pack(&planner->values, type, &value, &planner->packed) && !planner->packed.failed;
    planner->fields[part->column] = mkb_buf_slice(&planner->packed);
    usable = usable && mkb_row_sort_key(&planner->key, planner->schema, &single, planner->fields,
                                        &has_null, &planner->trial);
    if (planner->trial.status == MKB_NO_MEMORY || planner->packed.failed || planner->key.failed)
        return mkb_fail_memory(planner->err);
    return !usable ||
           mkb_arena_copy(planner->arena, mkb_buf_slice(&planner->key), key, planner->err);
}

/* Adds the values that `bound` allows; clears `*listed` if it allows others too. */
static bool list_values(struct planner *planner, const struct mkb_key_part *part,
                        const struct mkb_bound *bound, sort_keys *values, bool *listed)
{
    bool equals = mkb_bound_is(bound, MKB_OP_EQUAL) || mkb_bound_is(bound, MKB_OP_NULL_SAFE_EQUAL);
    size_t own = equals && is_column(planner, bound->args[1], part->column);

    if (mkb_bound_is(bound, MKB_OP_OR)) {
        for (size_t i = 0; *listed && i < bound->arg_count; i++) {
            if (!list_values(planner, part, bound->args[i], values, listed))
                return false;
        }
        return true;
    }
    *listed = (equals || mkb_bound_is(bound, MKB_OP_IN)) &&
              is_column(planner, bound->args[own], part->column);
    for (size_t i = 0; *listed && i < bound->arg_count; i++) {
        struct mkb_slice key;

        if (i == own)
            continue;
        if (!key_of(planner, part, bound->args[i], true, &key) ||
            !mkb_list_push_in(planner->arena, values, key, planner->err))
            return false;
        *listed = key.data;
    }
    return true;
}

static bool narrow(struct planner *planner, struct constraint *constraint,
                   const struct mkb_bound *bound, bool from_below)
{
    bool is_low = from_below != constraint->part->descending;
    struct mkb_slice *side = is_low ? &constraint->low : &constraint->high;
    struct mkb_slice key;

    if (!key_of(planner, constraint->part, bound, false, &key))
        return false;
    if (key.data && (!side->data || (mkb_slice_compare(key, *side) > 0) == is_low))
        *side = key;
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    return mkb_slice_compare(*(const struct mkb_slice *)a, *(const struct mkb_slice *)b);
}

static void sort_distinct(sort_keys *keys)
{
    size_t kept = 1;

    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    for (size_t i = 1; i < keys->count; i++) {
        if (!mkb_slice_equal(keys->items[i], keys->items[kept - 1]))
            keys->items[kept++] = keys->items[i];
    }
    keys->count = kept;
}

static bool list_or_intersect(struct planner *planner, struct constraint *constraint,
                              const struct mkb_bound *bound)
{
    sort_keys values = {0};
    bool listed = true, shared = !constraint->listed;

    if (!list_values(planner, constraint->part, bound, &values, &listed))
        return false;
    if (!listed)
        return true;
    sort_distinct(&values);
    for (size_t i = 0; !shared && i < values.count; i++)
        shared = bsearch(&values.items[i], constraint->values.items, constraint->values.count,
                         sizeof *values.items, compare_keys);
    planner->impossible |= !shared;
    if (!constraint->listed || values.count < constraint->values.count)
        constraint->values = values;
    constraint->listed = true;
    return true;
}

static bool constrain(struct planner *planner, struct constraint *constraint,
                      const struct mkb_bound *bound)
{
    uint32_t column = constraint->part->column;
    bool less = mkb_bound_is(bound, MKB_OP_LESS) || mkb_bound_is(bound, MKB_OP_LESS_EQUAL);

    if (mkb_bound_is(bound, MKB_OP_AND)) {
        for (size_t i = 0; i < bound->arg_count; i++) {
            if (!constrain(planner, constraint, bound->args[i]))
                return false;
        }
        return true;
    }
    if (mkb_bound_is(bound, MKB_OP_BETWEEN) && is_column(planner, bound->args[0], column))
        return narrow(planner, constraint, bound->args[1], true) &&
               narrow(planner, constraint, bound->args[2], false);
    if (less || mkb_bound_is(bound, MKB_OP_GREATER) || mkb_bound_is(bound, MKB_OP_GREATER_EQUAL)) {
        if (is_column(planner, bound->args[0], column))
            return narrow(planner, constraint, bound->args[1], !less);
        return !is_column(planner, bound->args[1], column) ||
               narrow(planner, constraint, bound->args[0], less);
    }
    return list_or_intersect(planner, constraint, bound);
}

/* Whether no value is left. A bound that was rounded may make it say no where a server says yes. */
static bool is_contradictory(const struct constraint *constraint)
{
    struct mkb_slice low = constraint->low, high = constraint->high;

    for (size_t i = 0; i < constraint->values.count; i++) {
        struct mkb_slice value = constraint->values.items[i];

        if ((!low.data || mkb_slice_compare(low, value) <= 0) &&
            (!high.data || mkb_slice_compare(value, high) <= 0))
            return false;
    }
    return constraint->listed || (low.data && high.data && mkb_slice_compare(low, high) > 0);
}

static bool join(struct planner *planner, struct mkb_slice head, struct mkb_slice tail,
                 struct mkb_slice *joined)
{
    if (!head.size || !tail.size) {
        *joined = head.size ? head : tail;
        return true;
    }
    planner->key.size = 0;
    mkb_put_slice(&planner->key, head);
    mkb_put_slice(&planner->key, tail);
    return mkb_buf_check(&planner->key, planner->err) &&
           mkb_arena_copy(planner->arena, mkb_buf_slice(&planner->key), joined, planner->err);
}

/* Replaces each range, which is a point so far, by one for each value, or narrows it. */
static bool extend(struct planner *planner, struct mkb_key_plan *plan,
                   const struct constraint *constraint)
{
    size_t each = constraint->listed ? constraint->values.count : 1;
    struct mkb_range *ranges =
        mkb_arena_new(planner->arena, struct mkb_range, plan->count * each, planner->err);

    for (size_t i = 0; ranges && i < plan->count * each; i++) {
        const struct mkb_range *head = &plan->ranges[i / each];
        struct mkb_slice low =
            constraint->listed ? constraint->values.items[i % each] : constraint->low;

        ranges[i].key = head->key;
        if (!join(planner, head->low, low, &ranges[i].low))
            return false;
        ranges[i].high = ranges[i].low;
        if (!constraint->listed && !join(planner, head->low, constraint->high, &ranges[i].high))
            return false;
    }
    plan->ranges = ranges;
    plan->count *= each;
    return ranges;
}

/* `*merit` is 0 if the key is of no use, and higher the fewer rows it is likely to give. */
static bool plan_key(struct planner *planner, const struct mkb_key *key, struct mkb_key_plan *plan,
                     unsigned *merit)
{
    bool clustered = mkb_rows_are_clustered(planner->schema) && key == planner->schema->keys;
    struct mkb_range whole = {.key = key};
    uint32_t part = 0;

    *plan = (struct mkb_key_plan){.ranges = &whole, .count = 1};
    for (*merit = 0; part < key->part_count; part++) {
        struct constraint constraint = {.part = &key->parts[part]};

        if (!constrain(planner, &constraint, planner->where))
            return false;
        planner->impossible |= !part && is_contradictory(&constraint);
        if (constraint.listed ? part && plan->count * constraint.values.count > MOST_COMBINATIONS
                              : !constraint.low.data && !constraint.high.data)
            break;
        if (!extend(planner, plan, &constraint))
            return false;
        *merit += constraint.listed ? 4 : 1;
        if (!constraint.listed)
            break;
    }
    plan->points = key->unique && part == key->part_count;
    for (size_t i = 0; plan->points && i < plan->count; i++)
        plan->ranges[i].unique = true;
    if (*merit)
        *merit += clustered + (plan->points ? 1000 : 0);
    return true;
}

static bool names_key_start(const struct mkb_table *table, const struct mkb_bound *bound,
                            uint32_t source)
{
    for (size_t i = 0; i < bound->arg_count; i++) {
        if (names_key_start(table, bound->args[i], source))
            return true;
    }
    for (uint32_t i = 0; bound->kind == MKB_BOUND_COLUMN && i < table->index_count; i++) {
        const struct mkb_index *index = &table->indexes[i];

        if (bound->source == source &&
            (index->functional || index->key.parts[0].column == bound->column))
            return true;
    }
    return false;
}

static bool choose_key(struct planner *planner, struct mkb_key_plan *plan)
{
    unsigned best = 0;

    for (uint32_t i = 0; !plan->points && i < planner->schema->key_count; i++) {
        struct mkb_key_plan candidate;
        unsigned merit;

        if (!plan_key(planner, &planner->schema->keys[i], &candidate, &merit))
            return false;
        if (merit > best) {
            best = merit;
            *plan = candidate;
        }
    }
    return true;
}

bool mkb_key_plan_make(struct mkb_key_plan *plan, const struct mkb_table *table,
                       const struct mkb_bound *where, uint32_t source, const struct mkb_eval *eval,
                       struct mkb_arena *arena, struct mkb_error *err)
{
    struct planner planner;
    bool planned;

    *plan = (struct mkb_key_plan){.ranges = mkb_arena_new(arena, struct mkb_range, 1, err),
                                  .count = 1,
                                  .no_key_can = !where || (where->sources >> source & 1)};
    if (!plan->ranges || !where || !names_key_start(table, where, source))
        return plan->ranges;
    plan->no_key_can = false;
    planner = (struct planner){
        .schema = table->schema,
        .where = where,
        .source = source,
        .eval = *eval,
        .values = *eval->values,
        .arena = arena,
        .fields = mkb_arena_new(arena, struct mkb_slice, table->schema->column_count, err),
        .err = err};
    planner.eval.values = &planner.values;
    planner.values.arena = arena;
    planner.values.err = &planner.trial;
    planner.values.strict = true;
    planned = planner.fields && choose_key(&planner, plan);
    plan->impossible = planner.impossible;
    /* A server stores the values in the key's columns too. */
    eval->values->used_zone |= planner.values.used_zone;
    mkb_buf_free(&planner.packed);
    mkb_buf_free(&planner.key);
    return planned;
}
