/* TINYINT to BIGINT: 1, 2, 3, 4 or 8 little-endian bytes, with no metadata. */
#include "base/sql_error.h"
#include "base/text.h"
#include "types/scalar.h"

enum {
    MOST_DISPLAY_WIDTH = 255,
};

static const struct {
    char name[10];
    uint8_t code, signed_width, unsigned_width; /* the display widths that go without saying */
} by_width[] = {
    [1] = {"tinyint", MKB_FIELD_TINY, 4, 3},      [2] = {"smallint", MKB_FIELD_SHORT, 6, 5},
    [3] = {"mediumint", MKB_FIELD_INT24, 9, 8},   [4] = {"int", MKB_FIELD_LONG, 11, 10},
    [8] = {"bigint", MKB_FIELD_LONGLONG, 20, 20},
};

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    (void)dialect;
    if (type->length > MOST_DISPLAY_WIDTH)
        return mkb_fail_sql(err, ER_TOO_BIG_DISPLAYWIDTH, "a display width can be at most %d",
                            MOST_DISPLAY_WIDTH);
    if (!type->length)
        type->length = type->is_unsigned ? by_width[type->width].unsigned_width
                                         : by_width[type->width].signed_width;
    type->code = by_width[type->width].code;
    type->max_bytes = type->fixed_size = type->width;
    return true;
}

static bool decode(struct mkb_type *type)
{
    while (by_width[type->width].code != type->code)
        type->width++;
    type->max_bytes = type->fixed_size = type->width;
    return true;
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    bool is_boolean = type->width == 1 && type->length == 1 && !type->is_unsigned;

    mkb_put_text(out, by_width[type->width].name);
    if (type->length && (dialect->has[MKB_SHOWS_DISPLAY_WIDTHS] || type->zerofill || is_boolean))
        mkb_put_length(out, type, false);
    mkb_put_sign_attributes(out, type);
}

static uint64_t largest_magnitude(const struct mkb_type *type, bool negative)
{
    uint64_t all_ones = mkb_low_bits(8 * type->width);

    if (type->is_unsigned)
        return negative ? 0 : all_ones;
    return all_ones / 2 + negative;
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value number;

    if (value->kind == MKB_VALUE_INT && value->integer >= 0 &&
        value->natural <= largest_magnitude(type, false)) {
        mkb_put_le(out, value->natural, type->width);
        return true;
    }
    if (!mkb_number_to_store(context, type, value, &number))
        return false;
    mkb_drop_time_fraction(context, value, &number);
    if (mkb_is_short_cut(context, value, MKB_TYPE_DATE))
        number.integer *= 1000000; /* it goes by way of a DATETIME */

    struct mkb_whole whole = mkb_number_round(&number);
    uint64_t magnitude = MKB_MIN(whole.magnitude, largest_magnitude(type, whole.negative));

    if (mkb_is_short_cut(context, value, MKB_TYPE_INTEGER) && value->origin->width == type->width &&
        !type->is_unsigned && context->dialect->has[MKB_INTEGER_COPIES_IGNORE_SIGN]) {
        mkb_put_le(out, value->natural, type->width);
        return true;
    }
    mkb_put_le(out, whole.negative ? -magnitude : magnitude, type->width);
    if (whole.overflow || magnitude != whole.magnitude || (whole.negative && type->is_unsigned))
        return mkb_adjust_range(context, type);
    return mkb_adjust_integer_text(context, &number, &whole);
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    (void)context;
    value->kind = type->is_unsigned ? MKB_VALUE_UINT : MKB_VALUE_INT;
    value->natural = mkb_load_le(field.data, type->width);
    if (!type->is_unsigned)
        value->integer = mkb_sign_extend(value->natural, type->width);
    return true;
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    uint64_t bits = mkb_load_le(field.data, type->width);

    (void)err;
    *form = MKB_TEXT_NUMBER;
    if (type->is_unsigned)
        mkb_put_uint(out, bits);
    else
        mkb_put_int(out, mkb_sign_extend(bits, type->width));
    return true;
}

static bool sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     uint32_t prefix, struct mkb_error *err)
{
    uint64_t sign = (uint64_t)!type->is_unsigned << (8 * type->width - 1);

    (void)prefix, (void)err;
    mkb_put_be(out, mkb_load_le(field.data, type->width) ^ sign, type->width);
    return true;
}

const struct mkb_family mkb_integer_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .unpack = unpack,
    .print = print,
    .sort_key = sort_key,
};
