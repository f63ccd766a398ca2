#include "engine/expr_operand.h"

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "types/family.h"

bool mkb_warn_of_overflow(struct mkb_value_context *values)
{
    return mkb_adjust(values,
                      values->dialect->has[MKB_ERRORS_ARE_MARIADBS] ? ER_MARIA_DATA_OVERFLOW
                                                                    : ER_TRUNCATED_WRONG_VALUE,
                      "the number is too large for an integer");
}

bool mkb_decimal_result(struct mkb_value_context *values, const struct mkb_decimal *decimal,
                        struct mkb_value *result)
{
    struct mkb_decimal *copy = mkb_arena_new(values->arena, struct mkb_decimal, 1, values->err);

    if (!copy)
        return false;
    *copy = *decimal;
    *result = (struct mkb_value){.kind = MKB_VALUE_DECIMAL, .decimal = copy};
    return true;
}

bool mkb_string_result(struct mkb_value_context *values, struct mkb_buf *bytes,
                       const struct mkb_collation *collation, struct mkb_value *result)
{
    struct mkb_slice copy;
    bool ok = mkb_arena_move(values->arena, bytes, &copy, values->err);

    if (ok)
        *result = mkb_string_value(copy, collation);
    mkb_buf_free(bytes);
    return ok;
}

static bool is_integer_enum(const struct mkb_value_context *values, const struct mkb_type *type)
{
    return mkb_type_has_members(type) && values->dialect->has[MKB_ENUM_OPERANDS_ARE_INTEGERS];
}

bool mkb_operand_number(struct mkb_value_context *values, const struct mkb_value *value,
                        struct mkb_value *number)
{
    double real;

    if (value->kind <= MKB_VALUE_DECIMAL) {
        *number = *value;
        number->origin = NULL;
        number->is_boolean = number->text_varies = false;
        return true;
    }
    if (value->is_hex_literal || mkb_is_bits(value) || mkb_value_is_temporal(value))
        return mkb_value_to_number(values, value, number);
    if (value->origin && is_integer_enum(values, value->origin)) {
        *number = value->ordinal > INT64_MAX ? mkb_uint_value(value->ordinal)
                                             : mkb_int_value((int64_t)value->ordinal);
        return true;
    }
    if (!mkb_value_to_double(values, value, &real))
        return false;
    *number = mkb_double_value(real);
    return true;
}

enum mkb_value_kind mkb_bound_number_kind(const struct mkb_bound *bound)
{
    if (bound->result <= MKB_VALUE_DECIMAL)
        return bound->result;
    if (bound->constant.is_hex_literal || (bound->type && bound->type->kind == MKB_TYPE_BIT))
        return MKB_VALUE_UINT;
    if (bound->result >= MKB_VALUE_DATE && bound->result <= MKB_VALUE_DATETIME)
        return bound->scale ? MKB_VALUE_DECIMAL : MKB_VALUE_INT;
    return MKB_VALUE_DOUBLE;
}

bool mkb_operand_integer(struct mkb_value_context *values, const struct mkb_value *value,
                         struct mkb_value *whole)
{
    struct mkb_value_context lax = *values;
    struct mkb_value number;
    int order = 0;

    lax.strict &= value->kind == MKB_VALUE_STRING && !value->bytes.size;
    if (!mkb_operand_number(values, value, &number) || !mkb_value_to_integer(&lax, value, whole) ||
        (number.kind == MKB_VALUE_DOUBLE &&
         !mkb_operand_compare(values, NULL, &number, whole, &order)))
        return false;
    return !order || mkb_refuse(values->err, "servers differ on rounding this operand; use ROUND");
}

bool mkb_operand_count(struct mkb_value_context *values, const struct mkb_value *value,
                       int64_t *count)
{
    struct mkb_value whole;

    if (!mkb_operand_integer(values, value, &whole))
        return false;
    *count = (int64_t)MKB_MIN(mkb_wide_integer(&whole), INT64_MAX);
    return true;
}

bool mkb_operand_string(struct mkb_value_context *values, const struct mkb_value *value,
                        const struct mkb_collation *collation, struct mkb_slice *bytes)
{
    struct mkb_buf converted = {0};
    struct mkb_value text;
    bool lossy = false;

    if (!mkb_value_to_string(values, value, NULL, &text))
        return false;
    if (!mkb_charset_same_bytes(collation->charset, text.collation->charset, text.bytes)) {
        bool ok = mkb_charset_convert(&converted, collation->charset, text.collation->charset,
                                      text.bytes, &lossy, values->err);

        if (!mkb_string_result(values, &converted, collation, &text) || !ok)
            return false;
    }
    *bytes = text.bytes;
    return !lossy || mkb_refuse(values->err,
                                "%s cannot hold all of this text; convert the other "
                                "operand with CONVERT(... USING utf8mb4)",
                                collation->charset->name);
}

bool mkb_operand_truth(struct mkb_value_context *values, const struct mkb_value *value, bool *truth)
{
    struct mkb_value number;

    /* The server compares the column with 0, which it first stores as a DATETIME. */
    if (value->origin && value->origin->kind == MKB_TYPE_DATETIME)
        values->used_zone |= values->dialect->has[MKB_DATETIME_STORE_USES_ZONE];
    if (!mkb_operand_number(values, value, &number))
        return false;
    *truth = number.kind == MKB_VALUE_DOUBLE    ? number.real != 0
             : number.kind == MKB_VALUE_DECIMAL ? !mkb_decimal_is_zero(number.decimal)
                                                : number.natural != 0;
    return true;
}
