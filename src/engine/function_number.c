/* Functions of numbers. Those whose last bit depends on the server's math library are left out. */
#include <math.h>

#include "base/sql_error.h"
#include "engine/expr_operand.h"
#include "types/real.h"

static bool sign_of(const struct mkb_call *call, struct mkb_value *number, int *sign)
{
    struct mkb_value zero = mkb_int_value(0);

    return mkb_operand_number(call->values, &call->args[0], number) &&
           mkb_operand_compare(call->values, NULL, number, &zero, sign);
}

static bool absolute(const struct mkb_call *call)
{
    int sign;

    if (!sign_of(call, call->result, &sign))
        return false;
    if (call->result->kind == MKB_VALUE_DOUBLE) {
        call->result->real = fabs(call->result->real);
        return true;
    }
    return sign >= 0 || mkb_negate(call->values, false, call->result);
}

static bool signum(const struct mkb_call *call)
{
    struct mkb_value number;
    int sign;

    if (!sign_of(call, &number, &sign))
        return false;
    *call->result = mkb_int_value(MKB_COMPARE(sign, 0));
    return true;
}

static double round_double(double real, int digits, enum mkb_rounding rounding)
{
    double (*to_whole)(double) = rounding == MKB_ROUND_HALF_UP    ? rint
                                 : rounding == MKB_ROUND_TRUNCATE ? trunc
                                 : rounding == MKB_ROUND_FLOOR    ? floor
                                                                  : ceil;
    double unit = mkb_power_of_ten((unsigned)abs(digits));

    if (digits < 0)
        return to_whole(real / unit) * unit;
    return isfinite(real * unit) ? to_whole(real * unit) / unit : real;
}

static bool round_number(const struct mkb_call *call, enum mkb_rounding rounding)
{
    struct mkb_value number;
    const struct mkb_decimal *exact;
    int64_t digits = 0;
    const bool *has = call->values->dialect->has;

    if (mkb_value_is_temporal(&call->args[0]))
        return mkb_refuse(call->values->err,
                          "servers differ on rounding a date or a time; add + 0");
    if (!mkb_operand_number(call->values, &call->args[0], &number) ||
        (call->arg_count > 1 && !mkb_operand_count(call->values, &call->args[1], &digits)))
        return false;
    if (digits < -MKB_DECIMAL_MAX_SCALE || digits > MKB_DECIMAL_MAX_SCALE)
        return mkb_refuse(call->values->err, "round to at most %d digits", MKB_DECIMAL_MAX_SCALE);
    if (number.kind == MKB_VALUE_DOUBLE) {
        *call->result = mkb_double_value(round_double(number.real, (int)digits, rounding));
        call->result->has_scale = has[MKB_ROUNDED_DOUBLES_HAVE_A_SCALE];
        call->result->scale = call->result->has_scale ? (uint8_t)MKB_MAX(digits, 0) : 0;
        return true;
    }
    if (digits && call->args[0].kind == MKB_VALUE_STRING)
        return mkb_refuse(call->values->err, "servers differ on rounding bits or members; add + 0");
    *call->result = number;
    if (mkb_value_is_integer(&number) && digits >= 0)
        return true;
    if (!mkb_value_to_decimal(call->values, &number, &exact))
        return false;

    struct mkb_decimal rounded = *exact;
    uint64_t magnitude;

    if (has[MKB_ROUND_ADDS_NO_DIGITS] && rounding == MKB_ROUND_HALF_UP)
        digits = MKB_MIN(digits, rounded.shown_scale);

    if (!mkb_decimal_round(&rounded, (int)digits, rounding))
        return mkb_fail_sql(call->values->err, ER_DATA_OUT_OF_RANGE,
                            "the result is out of the range of DECIMAL");
    if (!mkb_value_is_integer(&number))
        return mkb_decimal_result(call->values, &rounded, call->result);
    if (!mkb_decimal_magnitude(&rounded, &magnitude) ||
        (number.kind == MKB_VALUE_INT && magnitude > INT64_MAX))
        return mkb_refuse(call->values->err, "servers differ on rounding beyond BIGINT");
    call->result->natural = rounded.negative ? -magnitude : magnitude;
    return true;
}

static bool round_half(const struct mkb_call *call)
{
    return round_number(call, MKB_ROUND_HALF_UP);
}

static bool round_towards_zero(const struct mkb_call *call)
{
    return round_number(call, MKB_ROUND_TRUNCATE);
}

static bool round_down(const struct mkb_call *call)
{
    return round_number(call, MKB_ROUND_FLOOR);
}

static bool round_up(const struct mkb_call *call)
{
    return round_number(call, MKB_ROUND_CEILING);
}

static bool resolve_rounding(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_bound *digits = bound->arg_count > 1 ? bound->args[1] : NULL;

    bound->result = mkb_bound_number_kind(bound->args[0]);
    if (digits && digits->constant.kind != MKB_VALUE_INT)
        return mkb_refuse(scope->values->err, "write the count of digits as a number");
    if (digits && bound->result == MKB_VALUE_DECIMAL)
        bound->scale = (uint8_t)MKB_MIN(MKB_MAX(digits->constant.integer, 0),
                                        scope->values->dialect->has[MKB_ROUND_ADDS_NO_DIGITS]
                                            ? bound->args[0]->scale
                                            : MKB_DECIMAL_MAX_SCALE);
    return true;
}

static bool square_root(const struct mkb_call *call)
{
    double real;

    if (!mkb_value_to_double(call->values, &call->args[0], &real))
        return false;
    if (real >= 0)
        *call->result = mkb_double_value(sqrt(real));
    return true;
}

const struct mkb_function mkb_number_functions[] = {
    {"ABS", 1, 1, MKB_VALUE_NULL, 0, absolute, mkb_resolve_arithmetic},
    {"MOD", 2, 2, MKB_VALUE_NULL, 0, mkb_modulo, mkb_resolve_arithmetic},
    {"SIGN", 1, 1, MKB_VALUE_INT, 0, signum},
    {"ROUND", 1, 2, MKB_VALUE_NULL, 0, round_half, resolve_rounding},
    {"TRUNCATE", 2, 2, MKB_VALUE_NULL, 0, round_towards_zero, resolve_rounding},
    {"FLOOR", 1, 1, MKB_VALUE_NULL, 0, round_down, resolve_rounding},
    {"CEIL", 1, 1, MKB_VALUE_NULL, 0, round_up, resolve_rounding},
    {"CEILING", 1, 1, MKB_VALUE_NULL, 0, round_up, resolve_rounding},
    {"SQRT", 1, 1, MKB_VALUE_DOUBLE, 0, square_root},
    {0},
};
