/* Comparisons and three-valued logic. */
#include "dialect/charset.h"
#include "dialect/sql_mode.h"
#include "engine/expr_operand.h"
#include "types/temporal.h"

static bool answer(const struct mkb_call *call, bool truth)
{
    *call->result = mkb_boolean_value(truth);
    return true;
}

static bool is_null(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_NULL;
}

static bool compare(const struct mkb_call *call, const struct mkb_value *a,
                    const struct mkb_value *b, int *order)
{
    return mkb_operand_compare(call->values, call->bound->compare_collation, a, b, order);
}

static bool comparison(const struct mkb_call *call)
{
    enum mkb_operator op = call->bound->expr->op;
    int order = is_null(&call->args[0]) - is_null(&call->args[1]);

    if (!is_null(&call->args[0]) && !order &&
        !compare(call, &call->args[0], &call->args[1], &order))
        return false;
    return answer(call, op == MKB_OP_NOT_EQUAL       ? order != 0
                        : op == MKB_OP_LESS          ? order < 0
                        : op == MKB_OP_LESS_EQUAL    ? order <= 0
                        : op == MKB_OP_GREATER       ? order > 0
                        : op == MKB_OP_GREATER_EQUAL ? order >= 0
                                                     : order == 0);
}

static bool between(const struct mkb_call *call)
{
    const struct mkb_value *low = &call->args[1], *high = &call->args[2];
    struct mkb_value value = call->args[0];
    int to_low = 0, to_high = 0;

    if (is_null(&value))
        return true;
    value.has_scale = false; /* only `=` and its like compare a FLOAT(M,D) by its digits */
    if (mkb_is_bits(&value) && low->is_hex_literal && high->is_hex_literal &&
        call->values->dialect->has[MKB_BITS_BETWEEN_BITS_ARE_SIGNED])
        value = mkb_double_value((double)(int64_t)value.ordinal);
    /* One bound that is a number makes both comparisons numeric. */
    if (value.kind == MKB_VALUE_STRING && (mkb_value_is_number(low) || mkb_value_is_number(high)) &&
        !mkb_operand_number(call->values, &call->args[0], &value))
        return false;
    if ((!is_null(low) && !compare(call, &value, low, &to_low)) ||
        (!is_null(high) && !compare(call, &value, high, &to_high)))
        return false;
    if (to_low < 0 || to_high > 0)
        return answer(call, false);
    return is_null(low) || is_null(high) || answer(call, true);
}

static bool like(const struct mkb_call *call)
{
    const struct mkb_collation *collation = call->bound->compare_collation;
    bool has_backslash = !(call->values->sql_mode & MKB_MODE_NO_BACKSLASH_ESCAPES), matches;
    struct mkb_value usual_escape = mkb_string_value(mkb_slice_of("\\", has_backslash),
                                                     mkb_collation_by_id(MKB_ASCII_GENERAL_CI));
    struct mkb_slice text, pattern, escape;

    if (!mkb_operand_string(call->values, &call->args[0], collation, &text) ||
        !mkb_operand_string(call->values, &call->args[1], collation, &pattern) ||
        !mkb_operand_string(call->values, call->arg_count > 2 ? &call->args[2] : &usual_escape,
                            collation, &escape))
        return false;
    if (call->arg_count > 2 && mkb_charset_length(collation->charset, escape) != 1)
        return mkb_refuse(call->values->err, "ESCAPE takes exactly one character");
    return mkb_collation_like(collation, text, pattern, escape, &matches, call->values->err) &&
           answer(call, matches);
}

static bool resolve_comparison(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_resolve_comparison(scope, bound, bound->arg_count);
}

/* AND stops at the first false operand, and OR at the first true one. */
static bool junction(const struct mkb_call *call)
{
    bool decisive = call->bound->expr->op == MKB_OP_OR, unknown = false, truth;
    struct mkb_value value;

    for (size_t i = 0; i < call->arg_count; i++) {
        if (!mkb_expr_eval(call->eval, call->bound->args[i], &value))
            return false;
        unknown |= is_null(&value);
        if (is_null(&value))
            continue;
        if (!mkb_operand_truth(call->values, &value, &truth))
            return false;
        if (truth == decisive)
            return answer(call, decisive);
    }
    return unknown || answer(call, !decisive);
}

static bool exclusive_or(const struct mkb_call *call)
{
    bool a, b;

    return mkb_operand_truth(call->values, &call->args[0], &a) &&
           mkb_operand_truth(call->values, &call->args[1], &b) && answer(call, a != b);
}

/* NOT, IS TRUE and IS FALSE. */
static bool truth_test(const struct mkb_call *call)
{
    bool truth;

    if (is_null(&call->args[0]))
        return answer(call, false);
    return mkb_operand_truth(call->values, &call->args[0], &truth) &&
           answer(call, truth == (call->bound->expr->op == MKB_OP_IS_TRUE));
}

/* A column is not unpacked, which for a TIMESTAMP would count as using the time zone. */
static bool null_test(const struct mkb_call *call)
{
    const struct mkb_bound *operand = call->bound->args[0];
    struct mkb_value value;

    if (call->bound->takes_zero_date)
        return mkb_expr_eval(call->eval, operand, &value) &&
               answer(call, !mkb_temporal_to_ordinal(&value.temporal));
    if (operand->kind == MKB_BOUND_COLUMN)
        return answer(call, !call->eval->rows[operand->source][operand->column].data);
    return mkb_expr_eval(call->eval, operand, &value) && answer(call, is_null(&value));
}

#define TEST(function, how)                                                                        \
    {                                                                                              \
        .result = MKB_VALUE_INT, .flags = (how), .call = (function)                                \
    }
#define COMPARISON(function, how)                                                                  \
    {                                                                                              \
        .result = MKB_VALUE_INT, .flags = (how), .call = (function), .resolve = resolve_comparison \
    }

const struct mkb_function mkb_logic_operators[MKB_OP_COUNT] = {
    [MKB_OP_EQUAL] = COMPARISON(comparison, 0),
    [MKB_OP_NOT_EQUAL] = COMPARISON(comparison, 0),
    [MKB_OP_LESS] = COMPARISON(comparison, 0),
    [MKB_OP_LESS_EQUAL] = COMPARISON(comparison, 0),
    [MKB_OP_GREATER] = COMPARISON(comparison, 0),
    [MKB_OP_GREATER_EQUAL] = COMPARISON(comparison, 0),
    [MKB_OP_NULL_SAFE_EQUAL] = COMPARISON(comparison, MKB_TAKES_NULL),
    [MKB_OP_BETWEEN] = COMPARISON(between, MKB_TAKES_NULL),
    [MKB_OP_LIKE] = COMPARISON(like, 0),
    [MKB_OP_NOT] = TEST(truth_test, 0),
    [MKB_OP_AND] = TEST(junction, MKB_LAZY),
    [MKB_OP_OR] = TEST(junction, MKB_LAZY),
    [MKB_OP_XOR] = TEST(exclusive_or, 0),
    [MKB_OP_IS_NULL] = TEST(null_test, MKB_LAZY),
    [MKB_OP_IS_TRUE] = TEST(truth_test, MKB_TAKES_NULL),
    [MKB_OP_IS_FALSE] = TEST(truth_test, MKB_TAKES_NULL),
};
