/* The arithmetic and bit operators. */
#include <math.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "dialect/sql_mode.h"
#include "engine/expr_operand.h"

static bool fail_out_of_range(struct mkb_value_context *values, const char *type)
{
    return mkb_fail_sql(values->err, ER_DATA_OUT_OF_RANGE, "the result is out of the range of %s",
                        type);
}

static bool integer_result(const struct mkb_call *call, __int128_t result, bool is_unsigned)
{
    if (result != mkb_clamp_to_bigint(result, is_unsigned))
        return fail_out_of_range(call->values, is_unsigned ? "BIGINT UNSIGNED" : "BIGINT");
    *call->result = is_unsigned ? mkb_uint_value((uint64_t)result) : mkb_int_value((int64_t)result);
    return true;
}

static bool on_integers(const struct mkb_call *call, enum mkb_operator op,
                        const struct mkb_value *a, const struct mkb_value *b)
{
    __int128_t x = mkb_wide_integer(a), y = mkb_wide_integer(b), product;
    bool is_unsigned = a->kind == MKB_VALUE_UINT || b->kind == MKB_VALUE_UINT;

    switch (op) {
    case MKB_OP_ADD:
        return integer_result(call, x + y, is_unsigned);
    case MKB_OP_SUBTRACT:
        return integer_result(call, x - y,
                              is_unsigned &&
                                  !(call->values->sql_mode & MKB_MODE_NO_UNSIGNED_SUBTRACTION));
    case MKB_OP_MULTIPLY:
        product = (__int128_t)((__uint128_t)x * (__uint128_t)y);
        /* Only two huge unsigned numbers overflow 128 bits, and that turns the sign. */
        return integer_result(call, product, is_unsigned);
    case MKB_OP_DIV:
        if (x / y == INT64_MIN && call->values->dialect->has[MKB_DIV_CANNOT_GIVE_LEAST_BIGINT])
            return fail_out_of_range(call->values, "BIGINT");
        return integer_result(call, x / y, is_unsigned);
    default:
        return integer_result(call, x % y, a->kind == MKB_VALUE_UINT);
    }
}

static bool on_doubles(const struct mkb_call *call, enum mkb_operator op, const struct mkb_value *a,
                       const struct mkb_value *b)
{
    double x, y;

    if (!mkb_value_to_double(call->values, a, &x) || !mkb_value_to_double(call->values, b, &y))
        return false;
    *call->result = mkb_double_value(op == MKB_OP_ADD        ? x + y
                                     : op == MKB_OP_SUBTRACT ? x - y
                                     : op == MKB_OP_MULTIPLY ? x * y
                                     : op == MKB_OP_DIVIDE   ? x / y
                                                             : fmod(x, y));
    int scale = MKB_MAX(mkb_number_scale(a), mkb_number_scale(b)) +
                (op == MKB_OP_DIVIDE ? call->eval->div_precision_increment : 0);

    call->result->has_scale =
        mkb_number_scale(a) >= 0 && mkb_number_scale(b) >= 0 && scale <= MKB_DECIMAL_MAX_SCALE;
    call->result->scale = call->result->has_scale ? (uint8_t)scale : 0;
    return isfinite(call->result->real) || fail_out_of_range(call->values, "DOUBLE");
}

/* The scale that a result carries, where that is not the one that its digits need. */
static void settle_scale(const struct mkb_dialect *dialect, enum mkb_operator op,
                         const struct mkb_decimal *x, const struct mkb_decimal *y,
                         struct mkb_decimal *result)
{
    unsigned most =
        dialect->has[MKB_SCALE_UP_TO_38] ? MKB_DECIMAL_WIDER_MAX_SCALE : MKB_DECIMAL_MAX_SCALE;
    bool signs_differ = x->negative != y->negative;
    bool rounds_to_zero = op == MKB_OP_DIVIDE && dialect->has[MKB_QUOTIENTS_ARE_ROUNDED] &&
                          !signs_differ && !mkb_decimal_is_zero(x);
    bool subtracts = op == (signs_differ ? MKB_OP_ADD : MKB_OP_SUBTRACT);
    bool drops_zeros = subtracts || (op == MKB_OP_MULTIPLY && signs_differ) ||
                       (op >= MKB_OP_MULTIPLY && dialect->has[MKB_ZERO_PRODUCTS_HAVE_NO_SCALE]);

    result->shown_scale = (uint8_t)MKB_MIN(result->shown_scale, most);
    /* Besides quotients, only products beyond the largest scale carry more than they show. */
    if (result->scale > result->shown_scale && dialect->has[MKB_QUOTIENTS_ARE_ROUNDED])
        mkb_decimal_round(result, result->shown_scale, MKB_ROUND_HALF_UP);
    if (op == MKB_OP_MULTIPLY && result->scale > most && !dialect->has[MKB_SCALE_UP_TO_38])
        mkb_decimal_limit_scale(result, most + 1);
    if (drops_zeros && !rounds_to_zero && mkb_decimal_is_zero(result))
        result->scale = 0;
}

static bool multiply(const struct mkb_dialect *dialect, struct mkb_decimal *product,
                     struct mkb_decimal x, struct mkb_decimal y)
{
    mkb_decimal_trim_factors(&x, &y,
                             dialect->has[MKB_FACTORS_LOSE_LEAST]           ? MKB_TRIM_LEAST
                             : dialect->has[MKB_FACTORS_LOSE_LEADING_ZEROS] ? MKB_TRIM_BY_DIGITS
                                                                            : MKB_TRIM_BY_LIMBS);
    return mkb_decimal_multiply(product, &x, &y);
}

static bool whole_quotient(const struct mkb_call *call, const struct mkb_decimal *quotient,
                           bool is_unsigned)
{
    uint64_t magnitude;
    __int128_t whole =
        mkb_decimal_magnitude(quotient, &magnitude) ? magnitude : (__int128_t)1 << 64;

    if (quotient->negative)
        whole = -whole;
    /* The warning comes first, and in a strict mode it is the error. */
    return (whole == mkb_clamp_to_bigint(whole, is_unsigned) ||
            mkb_warn_of_overflow(call->values)) &&
           integer_result(call, whole, is_unsigned);
}

static bool on_decimals(const struct mkb_call *call, enum mkb_operator op,
                        const struct mkb_value *a, const struct mkb_value *b)
{
    const struct mkb_decimal *x, *y;
    struct mkb_decimal result;

    if (!mkb_value_to_decimal(call->values, a, &x) || !mkb_value_to_decimal(call->values, b, &y))
        return false;

    bool fits = op == MKB_OP_ADD        ? mkb_decimal_add(&result, x, y)
                : op == MKB_OP_SUBTRACT ? mkb_decimal_subtract(&result, x, y)
                : op == MKB_OP_MULTIPLY ? multiply(call->values->dialect, &result, *x, *y)
                : op == MKB_OP_MOD
                    ? mkb_decimal_modulo(&result, x, y)
                    : !mkb_decimal_is_zero(y) &&
                          mkb_decimal_divide(&result, x, y, call->eval->div_precision_increment);

    if (fits)
        settle_scale(call->values->dialect, op, x, y, &result);
    if (!fits)
        return fail_out_of_range(call->values, op == MKB_OP_DIV ? "BIGINT" : "DECIMAL");
    if (op == MKB_OP_DIV)
        return whole_quotient(call, &result,
                              a->kind == MKB_VALUE_UINT || b->kind == MKB_VALUE_UINT);
    return mkb_decimal_result(call->values, &result, call->result);
}

static bool calculate(const struct mkb_call *call, enum mkb_operator op)
{
    struct mkb_value_context *values = call->values;
    struct mkb_value a, b;
    bool can_divide = true;

    if (!mkb_operand_number(values, &call->args[0], &a) ||
        !mkb_operand_number(values, &call->args[1], &b))
        return false;
    if (a.kind == MKB_VALUE_NULL || b.kind == MKB_VALUE_NULL)
        return true;
    if (op >= MKB_OP_DIVIDE && !mkb_operand_truth(values, &b, &can_divide))
        return false;
    if (!can_divide)
        return !values->strict || !(values->sql_mode & MKB_MODE_ERROR_FOR_DIVISION_BY_ZERO) ||
               mkb_fail_sql(values->err, ER_DIVISION_BY_ZERO, "division by 0");
    if (mkb_value_is_integer(&a) && mkb_value_is_integer(&b) && op != MKB_OP_DIVIDE)
        return on_integers(call, op, &a, &b);
    if ((a.kind == MKB_VALUE_DOUBLE || b.kind == MKB_VALUE_DOUBLE) && op != MKB_OP_DIV)
        return on_doubles(call, op, &a, &b);
    return on_decimals(call, op, &a, &b);
}

static bool arithmetic(const struct mkb_call *call)
{
    return calculate(call, call->bound->expr->op);
}

bool mkb_modulo(const struct mkb_call *call)
{
    return calculate(call, MKB_OP_MOD);
}

bool mkb_negate(struct mkb_value_context *values, bool is_constant, struct mkb_value *number)
{
    const struct mkb_decimal *positive;

    if (number->kind == MKB_VALUE_DOUBLE) {
        if (number->real != 0 || values->dialect->has[MKB_HAS_MINUS_ZERO])
            number->real = -number->real;
        return true;
    }
    if (mkb_value_is_integer(number)) {
        __int128_t negated = -mkb_wide_integer(number);

        if (negated >= INT64_MIN && negated <= INT64_MAX) {
            *number = mkb_int_value((int64_t)negated);
            return true;
        }
        if (!is_constant)
            return fail_out_of_range(values, "BIGINT");
    }
    if (!mkb_value_to_decimal(values, number, &positive))
        return false;

    struct mkb_decimal negated = *positive;

    mkb_decimal_negate(&negated);
    return mkb_decimal_result(values, &negated, number);
}

static bool negate(const struct mkb_call *call)
{
    return mkb_operand_number(call->values, &call->args[0], call->result) &&
           mkb_negate(call->values, !call->bound->sources, call->result);
}

bool mkb_resolve_arithmetic(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    enum {
        USUAL_DIVISION_DIGITS = 4
    };
    bool is_operator = bound->expr->kind == MKB_EXPR_OPERATOR;
    enum mkb_operator op = is_operator ? bound->expr->op : MKB_OP_MOD;
    bool has_double = false, has_decimal = op == MKB_OP_DIVIDE, has_unsigned = false;
    unsigned scale = 0;

    (void)scope;
    for (size_t i = 0; i < bound->arg_count; i++) {
        enum mkb_value_kind kind = mkb_bound_number_kind(bound->args[i]);

        has_double |= kind == MKB_VALUE_DOUBLE;
        has_decimal |= kind == MKB_VALUE_DECIMAL;
        has_unsigned |= kind == MKB_VALUE_UINT && op != MKB_OP_NEGATE;
        scale = op == MKB_OP_MULTIPLY ? scale + bound->args[i]->scale
                                      : MKB_MAX(scale, bound->args[i]->scale);
    }
    if (op == MKB_OP_DIVIDE)
        scale = bound->args[0]->scale + USUAL_DIVISION_DIGITS;
    bound->scale = (uint8_t)MKB_MIN(scale, MKB_DECIMAL_MAX_SCALE);
    bound->result = has_double     ? MKB_VALUE_DOUBLE
                    : has_decimal  ? MKB_VALUE_DECIMAL
                    : has_unsigned ? MKB_VALUE_UINT
                                   : MKB_VALUE_INT;
    return true;
}

static bool on_bits(const struct mkb_call *call)
{
    struct mkb_value a, b;
    enum mkb_operator op = call->bound->expr->op;

    if (!mkb_operand_integer(call->values, &call->args[0], &a) ||
        !mkb_operand_integer(call->values, &call->args[call->arg_count - 1], &b))
        return false;

    uint64_t x = a.natural, y = b.natural;

    *call->result = mkb_uint_value(op == MKB_OP_BIT_NOT      ? ~x
                                   : op == MKB_OP_BIT_AND    ? x & y
                                   : op == MKB_OP_BIT_OR     ? x | y
                                   : op == MKB_OP_BIT_XOR    ? x ^ y
                                   : y >= 64                 ? 0
                                   : op == MKB_OP_SHIFT_LEFT ? x << y
                                                             : x >> y);
    return true;
}

static bool resolve_bits(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    for (size_t i = 0; i < bound->arg_count; i++) {
        const struct mkb_bound *arg = bound->args[i];

        if (scope->values->dialect->has[MKB_BIT_OPERATORS_TAKE_BINARY_STRINGS] && arg->collation &&
            mkb_collation_is_binary(arg->collation) && mkb_bound_number_kind(arg) != MKB_VALUE_UINT)
            return mkb_refuse(scope->values->err,
                              "bit operators on binary strings are not supported");
    }
    return true;
}

#define ARITHMETIC(function)                                                                       \
    {                                                                                              \
        .flags = MKB_TAKES_NULL, .call = (function), .resolve = mkb_resolve_arithmetic             \
    }
#define BITS                                                                                       \
    {                                                                                              \
        .result = MKB_VALUE_UINT, .call = on_bits, .resolve = resolve_bits                         \
    }

const struct mkb_function mkb_arithmetic_operators[MKB_OP_COUNT] = {
    [MKB_OP_NEGATE] = {.call = negate, .resolve = mkb_resolve_arithmetic},
    [MKB_OP_ADD] = ARITHMETIC(arithmetic),
    [MKB_OP_SUBTRACT] = ARITHMETIC(arithmetic),
    [MKB_OP_MULTIPLY] = ARITHMETIC(arithmetic),
    [MKB_OP_DIVIDE] = ARITHMETIC(arithmetic),
    [MKB_OP_MOD] = ARITHMETIC(arithmetic),
    [MKB_OP_DIV] = {.result = MKB_VALUE_INT, .call = arithmetic},
    [MKB_OP_BIT_NOT] = BITS,
    [MKB_OP_BIT_AND] = BITS,
    [MKB_OP_BIT_OR] = BITS,
    [MKB_OP_BIT_XOR] = BITS,
    [MKB_OP_SHIFT_LEFT] = BITS,
    [MKB_OP_SHIFT_RIGHT] = BITS,
};
