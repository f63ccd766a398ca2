/* Conversions from one kind of value to another. */
#include <float.h>
#include <math.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "types/decimal.h"
#include "types/numeral.h"
#include "types/real.h"
#include "types/scalar.h"

/* The family that may have its own way to give the value as a number or as text, or NULL. */
static const struct mkb_family *family_of(const struct mkb_value *value)
{
    if (value->kind == MKB_VALUE_STRING)
        return value->origin ? mkb_families[value->origin->kind] : NULL;
    if (value->kind == MKB_VALUE_JSON)
        return &mkb_json_family;
    return mkb_value_is_temporal(value) ? &mkb_temporal_family : NULL;
}

static bool convert_string(struct mkb_value_context *context, struct mkb_value *string,
                           const struct mkb_collation *collation)
{
    const struct mkb_charset *from = string->collation->charset, *to = collation->charset;
    struct mkb_buf scratch = {0};

    string->collation = collation;
    if (mkb_charset_same_bytes(to, from, string->bytes) && string->bytes.size % to->min_bytes == 0)
        return true;
    if (mkb_charset_convert(&scratch, to, from, string->bytes, NULL, context->err))
        return mkb_keep_scratch(context, &scratch, &string->bytes);
    mkb_buf_free(&scratch);
    return false;
}

bool mkb_value_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                         struct mkb_value *number)
{
    const struct mkb_family *family = family_of(value);
    struct mkb_value result = *value;

    if (family && family->to_number) {
        result = (struct mkb_value){0};
        if (!family->to_number(context, value, &result))
            return false;
    } else if (value->is_hex_literal) {
        size_t size = MKB_MIN(value->bytes.size, sizeof result.natural);

        result = (struct mkb_value){.kind = MKB_VALUE_UINT};
        if (size)
            result.natural = mkb_load_be(value->bytes.data + value->bytes.size - size, size);
    }
    *number = result;
    if (result.kind == MKB_VALUE_STRING && result.collation &&
        result.collation->charset->min_bytes > 1)
        return convert_string(context, number, mkb_collation_by_id(MKB_UTF8MB4_BIN));
    return true;
}

/* An operand is read as far as it is a number; anything after that draws a warning. */
static bool check_operand(struct mkb_value_context *context, struct mkb_slice text, bool sound)
{
    return sound || mkb_adjust_text(context, ER_TRUNCATED_WRONG_VALUE, "a number", text);
}

static bool text_to_integer(struct mkb_value_context *context, struct mkb_slice text,
                            struct mkb_whole *whole)
{
    struct mkb_numeral numeral;

    mkb_numeral_scan(&numeral, text);
    *whole = (struct mkb_whole){.negative = numeral.negative};
    if (!numeral.whole.size)
        return check_operand(context, text, false);
    if (!mkb_parse_uint(numeral.whole, &whole->magnitude))
        *whole = (struct mkb_whole){UINT64_MAX, numeral.negative, .overflow = true};

    size_t used = (size_t)(numeral.whole.data - text.data) + numeral.whole.size;
    return check_operand(context, text, !mkb_has_more_than_number(text, used));
}

bool mkb_value_to_integer(struct mkb_value_context *context, const struct mkb_value *value,
                          struct mkb_value *int_or_uint)
{
    struct mkb_value number;
    struct mkb_whole whole;

    if (!mkb_value_to_number(context, value, &number))
        return false;
    mkb_drop_time_fraction(context, value, &number);
    if (number.kind != MKB_VALUE_STRING)
        whole = mkb_number_round(&number);
    else if (!text_to_integer(context, number.bytes, &whole))
        return false;
    if (whole.overflow || (whole.magnitude > (uint64_t)INT64_MAX + whole.negative &&
                           (whole.negative || number.kind == MKB_VALUE_DOUBLE)))
        return mkb_refuse(context->err, "servers differ on making an integer of so large a number");
    if (whole.negative)
        *int_or_uint = (struct mkb_value){MKB_VALUE_INT, .natural = -whole.magnitude};
    else if (number.kind == MKB_VALUE_UINT || whole.magnitude > INT64_MAX)
        *int_or_uint = (struct mkb_value){MKB_VALUE_UINT, .natural = whole.magnitude};
    else
        *int_or_uint = (struct mkb_value){MKB_VALUE_INT, .natural = whole.magnitude};
    return true;
}

bool mkb_value_to_double(struct mkb_value_context *context, const struct mkb_value *value,
                         double *real)
{
    struct mkb_value number;

    if (!mkb_value_to_number(context, value, &number))
        return false;
    if (number.kind != MKB_VALUE_STRING) {
        *real = number.kind == MKB_VALUE_INT       ? (double)number.integer
                : number.kind == MKB_VALUE_UINT    ? (double)number.natural
                : number.kind == MKB_VALUE_DECIMAL ? mkb_decimal_to_double(number.decimal)
                                                   : number.real;
        return true;
    }
    size_t used = mkb_parse_double(number.bytes, real);
    bool finite = isfinite(*real);

    if (!finite)
        *real = copysign(DBL_MAX, *real);
    return check_operand(context, number.bytes,
                         finite && !mkb_has_more_than_number(number.bytes, used) &&
                             (used || !context->dialect->has[MKB_EMPTY_STRING_IS_NO_NUMBER]));
}

bool mkb_value_to_decimal(struct mkb_value_context *context, const struct mkb_value *value,
                          const struct mkb_decimal **decimal)
{
    struct mkb_value number;
    bool overflow;

    if (!mkb_value_to_number(context, value, &number))
        return false;
    if (number.kind == MKB_VALUE_DECIMAL) {
        *decimal = number.decimal;
        return true;
    }
    struct mkb_decimal *made = mkb_arena_new(context->arena, struct mkb_decimal, 1, context->err);

    *decimal = made;
    if (!made)
        return false;
    if (number.kind != MKB_VALUE_STRING)
        return mkb_number_to_decimal(&number, made) ||
               mkb_adjust(context, ER_TRUNCATED_WRONG_VALUE, "the value is too large for DECIMAL");

    size_t used = mkb_decimal_parse(made, number.bytes, &overflow);

    return check_operand(context, number.bytes,
                         used && !overflow && !mkb_has_more_than_number(number.bytes, used));
}

static void put_real(struct mkb_buf *out, const struct mkb_dialect *dialect,
                     const struct mkb_value *value)
{
    bool single = value->origin && value->origin->kind == MKB_TYPE_FLOAT;
    int width = dialect->has[MKB_DOUBLE_TEXT_HAS_22_CHARACTERS] ? 22 : 70;
    double real = value->real == 0 && !dialect->has[MKB_HAS_MINUS_ZERO] ? 0 : value->real;

    if (value->has_scale)
        mkb_put_double_fixed(out, real, value->scale);
    else
        mkb_put_double_within(out, real, single ? FLT_DIG : DBL_DECIMAL_DIG, width);
}

/* How many characters a ZEROFILL or YEAR column pads its values to. */
static size_t filled_width(const struct mkb_type *type)
{
    if (!type || (!type->zerofill && type->kind != MKB_TYPE_YEAR))
        return 0;
    return type->length + (type->kind == MKB_TYPE_DECIMAL && type->scale);
}

static void put_number(struct mkb_buf *out, const struct mkb_dialect *dialect,
                       const struct mkb_value *value)
{
    size_t width = filled_width(value->origin);

    if (value->kind == MKB_VALUE_INT) {
        mkb_put_int(out, value->integer);
    } else if (value->kind == MKB_VALUE_UINT) {
        mkb_put_uint(out, value->natural);
    } else if (value->kind == MKB_VALUE_DOUBLE) {
        put_real(out, dialect, value);
    } else {
        struct mkb_decimal shown = *value->decimal;

        mkb_decimal_round(&shown, shown.shown_scale, MKB_ROUND_HALF_UP);
        mkb_decimal_print(out, &shown);
    }
    size_t size = out->size;

    if (size < width && mkb_buf_extend(out, width - size)) {
        memmove(out->data + width - size, out->data, size);
        memset(out->data, '0', width - size);
    }
}

bool mkb_value_to_string(struct mkb_value_context *context, const struct mkb_value *value,
                         const struct mkb_collation *collation, struct mkb_value *string)
{
    const struct mkb_family *family = family_of(value);
    struct mkb_value result = {MKB_VALUE_STRING, .collation = mkb_collation_by_id(MKB_UTF8MB4_BIN)};
    struct mkb_buf scratch = {0};

    if (value->kind == MKB_VALUE_STRING && !(family && family->to_text)) {
        result.bytes = value->bytes;
        result.collation = value->collation;
        *string = result;
        return !collation || convert_string(context, string, collation);
    }
    if (value->text_varies)
        return mkb_refuse(context->err, "servers differ on the text of this number; add + 0 to it");
    if (!collation)
        collation = value->kind == MKB_VALUE_JSON ? result.collation : context->connection;
    if (!family) {
        put_number(&scratch, context->dialect, value);
    } else if (!family->to_text(context, value, &scratch)) {
        mkb_buf_free(&scratch);
        return false;
    }
    *string = result;
    return mkb_keep_scratch(context, &scratch, &string->bytes) &&
           (!collation || convert_string(context, string, collation));
}
