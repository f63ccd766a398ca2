/*
 * IN. A long list of constants is hashed when it is bound, so a row costs the same for any length.
 */
#include <xxhash.h>

#include "base/text.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"

enum {
    SHORTEST_HASHED_LIST = 8,
};

/* Open addressing. A slot holds a hash and the index of an argument, which is 0 if it is empty. */
struct mkb_constant_set {
    size_t mask;
    struct constant_slot {
        uint64_t hash;
        size_t index;
    } slots[];
};

static bool compares_integers(const struct mkb_bound *bound)
{
    return bound->args[0]->result == MKB_VALUE_INT || bound->args[0]->result == MKB_VALUE_UINT;
}

/* Equal values get equal hashes. `*hashed` is false for one that only a comparison can place. */
static bool hash_value(struct mkb_value_context *values, const struct mkb_bound *bound,
                       const struct mkb_value *value, uint64_t *hash, bool *hashed)
{
    struct mkb_value_context quiet = *values;
    struct mkb_error err = {0};
    struct mkb_buf key = {0};
    struct mkb_slice text;
    uint64_t number = value->natural;

    *hashed = value->kind == MKB_VALUE_STRING && !value->is_hex_literal && !mkb_is_bits(value) &&
              !mkb_value_is_address(value);
    if (compares_integers(bound)) {
        *hashed = mkb_value_is_integer(value) ||
                  (*hashed && mkb_parse_uint(value->bytes, &number) && number < UINT64_C(1) << 53);
        *hash = XXH3_64bits(&number, sizeof number);
        return true;
    }
    quiet.err = &err;
    *hashed = *hashed && mkb_operand_string(&quiet, value, bound->compare_collation, &text) &&
              mkb_collation_sort_key(&key, bound->compare_collation, text, &err);
    *hash = XXH3_64bits(key.data, key.size);
    mkb_buf_free(&key);
    return err.status != MKB_NO_MEMORY || mkb_fail_memory(values->err);
}

static bool same_spelling(const struct mkb_value *a, const struct mkb_value *b)
{
    if (a->kind != b->kind || a->collation != b->collation)
        return false;
    return mkb_value_is_integer(a) ? a->natural == b->natural : mkb_slice_equal(a->bytes, b->bytes);
}

static bool check_temporal_list(const struct mkb_scope *scope, const struct mkb_bound *bound)
{
    enum mkb_value_kind subject = bound->args[0]->result;
    bool has_number = false, has_other = false;

    if (subject < MKB_VALUE_DATE || subject > MKB_VALUE_DATETIME)
        return true;
    for (size_t i = 1; i < bound->arg_count; i++) {
        enum mkb_value_kind kind = bound->args[i]->result;

        has_number |= kind != MKB_VALUE_NULL && kind <= MKB_VALUE_DECIMAL;
        has_other |= kind > MKB_VALUE_DECIMAL;
    }
    return !has_number || !has_other ||
           mkb_refuse(scope->values->err, "write the dates or times of an IN list all as strings");
}

static bool resolve_in_list(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    size_t size = SHORTEST_HASHED_LIST;

    if (!check_temporal_list(scope, bound) ||
        !mkb_resolve_comparison(scope, bound, bound->arg_count))
        return false;
    if (bound->arg_count <= SHORTEST_HASHED_LIST || !bound->args[0]->sources ||
        (bound->args[0]->type && bound->args[0]->type->kind == MKB_TYPE_YEAR))
        return true;
    while (size < 2 * bound->arg_count)
        size *= 2;

    struct mkb_constant_set *set = mkb_arena_alloc(
        scope->values->arena, sizeof *set + size * sizeof *set->slots, scope->values->err);

    if (!set)
        return false;
    set->mask = size - 1;
    for (size_t i = 1; i < bound->arg_count; i++) {
        const struct mkb_bound *item = bound->args[i];
        uint64_t hash, at;
        bool hashed = false;

        if (item->kind == MKB_BOUND_CONSTANT &&
            !hash_value(scope->values, bound, &item->constant, &hash, &hashed))
            return false;
        if (!hashed)
            return true;
        at = hash & set->mask;
        while (set->slots[at].index &&
               (set->slots[at].hash != hash ||
                !same_spelling(&bound->args[set->slots[at].index]->constant, &item->constant)))
            at = (at + 1) & set->mask;
        set->slots[at] = (struct constant_slot){hash, i};
    }
    bound->constants = set;
    return true;
}

enum outcome {
    ABSENT,
    UNKNOWN,
    PRESENT,
};

static bool try_item(const struct mkb_call *call, const struct mkb_value *value, size_t index,
                     enum outcome *outcome)
{
    struct mkb_value item;
    int order;

    if (!mkb_expr_eval(call->eval, call->bound->args[index], &item))
        return false;
    if (item.kind == MKB_VALUE_NULL)
        *outcome = UNKNOWN;
    else if (!mkb_operand_compare(call->values, call->bound->compare_collation, value, &item,
                                  &order))
        return false;
    else if (order == 0)
        *outcome = PRESENT;
    return true;
}

static bool in_list(const struct mkb_call *call)
{
    const struct mkb_constant_set *set = call->bound->constants;
    enum outcome outcome = ABSENT;
    struct mkb_value value;
    bool hashed = false;
    uint64_t hash = 0;

    if (!mkb_expr_eval(call->eval, call->bound->args[0], &value) ||
        (set && !hash_value(call->values, call->bound, &value, &hash, &hashed)))
        return false;
    if (value.kind == MKB_VALUE_NULL)
        return true;
    value.has_scale &= call->arg_count == 2; /* a list of one is `=`, which compares by digits */
    for (size_t at = hash; hashed && outcome != PRESENT && set->slots[at & set->mask].index; at++) {
        const struct constant_slot *slot = &set->slots[at & set->mask];

        if (slot->hash == hash && !try_item(call, &value, slot->index, &outcome))
            return false;
    }
    for (size_t i = 1; !hashed && outcome != PRESENT && i < call->arg_count; i++) {
        if (!try_item(call, &value, i, &outcome))
            return false;
    }
    if (outcome != UNKNOWN)
        *call->result = mkb_boolean_value(outcome == PRESENT);
    return true;
}

const struct mkb_function mkb_in_operator = {
    .result = MKB_VALUE_INT, .flags = MKB_LAZY, .call = in_list, .resolve = resolve_in_list};
