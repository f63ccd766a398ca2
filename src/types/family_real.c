/* FLOAT and DOUBLE: IEEE 754, little-endian. The metadata is the size in bytes. */
#include <float.h>
#include <math.h>

#include "base/sql_error.h"
#include "types/decimal.h"
#include "types/real.h"
#include "types/scalar.h"

enum {
    MOST_PRECISION = 255,
    FLOAT_DISPLAY_WIDTH = 12,
    DOUBLE_DISPLAY_WIDTH = 22,
};

static bool decode(struct mkb_type *type)
{
    type->max_bytes = type->fixed_size =
        type->kind == MKB_TYPE_FLOAT ? sizeof(float) : sizeof(double);
    return type->meta[0] == type->fixed_size;
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    (void)dialect;
    if (type->has_length && !type->has_scale) {
        /* FLOAT(p) counts bits, and only chooses between the two types. */
        if (type->length > DBL_MANT_DIG)
            return mkb_fail_sql(err, ER_WRONG_FIELD_SPEC, "FLOAT(p) can have at most %d bits",
                                DBL_MANT_DIG);
        if (type->length > FLT_MANT_DIG)
            type->kind = MKB_TYPE_DOUBLE;
        type->has_length = false;
    }
    if (type->length > MOST_PRECISION)
        return mkb_fail_sql(err, ER_TOO_BIG_DISPLAYWIDTH, "the precision can be at most %d",
                            MOST_PRECISION);

    bool single = type->kind == MKB_TYPE_FLOAT;

    if (!type->has_scale)
        type->length = single ? FLOAT_DISPLAY_WIDTH : DOUBLE_DISPLAY_WIDTH;
    if (!type->length)
        return mkb_refuse(err, "a precision of 0 is not supported; leave it out");
    type->code = single ? MKB_FIELD_FLOAT : MKB_FIELD_DOUBLE;
    type->meta_size = 1;
    type->meta[0] = single ? sizeof(float) : sizeof(double);
    return mkb_check_scale(type, MKB_DECIMAL_MAX_SCALE, err) && decode(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    (void)dialect;
    mkb_put_text(out, type->kind == MKB_TYPE_FLOAT ? "float" : "double");
    if (type->has_scale)
        mkb_put_length(out, type, true);
    mkb_put_sign_attributes(out, type);
}

static bool read_text(struct mkb_value_context *context, const struct mkb_type *type,
                      struct mkb_slice text, double *real)
{
    size_t used = mkb_parse_double(text, real);
    bool incorrect = context->dialect->has[MKB_ANY_BAD_DOUBLE_IS_INCORRECT] ||
                     (!used && context->dialect->has[MKB_NO_DIGITS_IS_INCORRECT_DOUBLE]);

    if (!isfinite(*real)) {
        *real = copysign(DBL_MAX, *real);
        return mkb_adjust_range(context, type);
    }
    bool has_more = context->dialect->has[MKB_SPACE_AFTER_DOUBLE_IS_TRUNCATION]
                        ? used < text.size
                        : mkb_has_more_than_number(text, used);

    return (used && !has_more) ||
           mkb_adjust_text(context,
                           incorrect ? ER_TRUNCATED_WRONG_VALUE_FOR_FIELD : ER_WARN_DATA_TRUNCATED,
                           "a number", text);
}

/* Rounds and clamps by the server's steps, since each rounds too. False if it clamped. */
static bool fit(const struct mkb_type *type, double *real)
{
    double most = type->kind == MKB_TYPE_FLOAT ? FLT_MAX : DBL_MAX;

    if (type->is_unsigned && *real < 0) {
        *real = 0;
        return false;
    }
    if (type->has_scale) {
        double unit = mkb_power_of_ten(type->scale), whole = floor(*real);

        most = fmin(most, mkb_power_of_ten(type->length - type->scale) - 1 / unit);
        *real = whole + rint((*real - whole) * unit) / unit;
    }
    if (fabs(*real) <= most)
        return true;
    *real = copysign(most, *real);
    return false;
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value number;
    double real;

    if (!mkb_number_to_store(context, type, value, &number) ||
        !(number.kind == MKB_VALUE_STRING ? read_text(context, type, number.bytes, &real)
                                          : mkb_value_to_double(context, &number, &real)))
        return false;

    /* A column of the same type gives its bytes, whatever digits this one is declared with. */
    bool copied = mkb_is_short_cut(context, value, type->kind) &&
                  type->is_unsigned == value->origin->is_unsigned;
    bool fits = copied || fit(type, &real);

    if (real == 0 && !context->dialect->has[MKB_HAS_MINUS_ZERO])
        real = 0;
    if (type->kind == MKB_TYPE_FLOAT)
        mkb_put_le(out, mkb_float_bits((float)real), sizeof(float));
    else
        mkb_put_le(out, mkb_double_bits(real), sizeof(double));
    return fits || mkb_adjust_range(context, type);
}

static double load(const struct mkb_type *type, struct mkb_slice field)
{
    return type->kind == MKB_TYPE_FLOAT ? mkb_load_float(field.data) : mkb_load_double(field.data);
}

static bool check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    return isfinite(load(type, field)) ||
           mkb_fail(err, MKB_CORRUPT, "a floating-point value is infinite or not a number");
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    value->kind = MKB_VALUE_DOUBLE;
    value->real = load(type, field);
    value->has_scale = type->has_scale;
    value->scale = type->scale;
    return check(type, field, context->err);
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    if (!check(type, field, err))
        return false;
    *form = MKB_TEXT_NUMBER;
    if (type->kind == MKB_TYPE_FLOAT)
        mkb_put_float(out, (float)load(type, field));
    else
        mkb_put_double(out, load(type, field));
    return true;
}

static bool sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     uint32_t prefix, struct mkb_error *err)
{
    double real = load(type, field);
    uint64_t bits = mkb_double_bits(fabs(real)) | UINT64_C(1) << 63;

    (void)prefix, (void)err;
    mkb_put_be(out, real < 0 ? ~bits : bits, sizeof bits);
    return true;
}

const struct mkb_family mkb_real_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .unpack = unpack,
    .check = check,
    .print = print,
    .sort_key = sort_key,
};
