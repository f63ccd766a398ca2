/* BIT(n): big-endian in as few bytes as hold n bits. The metadata is n % 8, then n / 8. */
#include <math.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "types/scalar.h"

enum {
    MOST_BITS = 64,
};

static bool decode(struct mkb_type *type)
{
    type->length = type->meta[1] * 8U + type->meta[0];
    type->has_length = true;
    type->max_bytes = type->fixed_size = (uint8_t)mkb_bitmap_size(type->length);
    return type->meta[0] < 8 && type->length && type->length <= MOST_BITS;
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    uint32_t bits = MKB_MAX(type->length, 1);

    if (type->has_length && !type->length && !dialect->has[MKB_BIT_OF_ZERO_IS_ONE])
        return mkb_fail_sql(err, ER_INVALID_FIELD_SIZE, "BIT needs at least one bit");
    if (bits > MOST_BITS)
        return mkb_fail_sql(err, ER_TOO_BIG_DISPLAYWIDTH, "BIT can have at most %d bits",
                            MOST_BITS);
    type->code = MKB_FIELD_BIT;
    type->meta_size = 2;
    type->meta[0] = bits % 8;
    type->meta[1] = (uint8_t)(bits / 8);
    return decode(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    (void)dialect;
    mkb_put_text(out, "bit");
    mkb_put_length(out, type, false);
}

static bool put_bits(struct mkb_value_context *context, const struct mkb_type *type, uint64_t bits,
                     bool overflow, struct mkb_buf *out)
{
    bool fits = !overflow && bits <= mkb_low_bits(type->length);

    mkb_put_be(out, fits ? bits : mkb_low_bits(type->length), type->fixed_size);
    return fits ||
           mkb_adjust(context, ER_DATA_TOO_LONG, "the value is too long for bit(%u)", type->length);
}

/* A string gives its bytes, not the number that it spells. */
static bool pack_string(struct mkb_value_context *context, const struct mkb_type *type,
                        const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value string;

    if (!mkb_value_to_string(context, value, NULL, &string))
        return false;

    struct mkb_cursor in = mkb_cursor_of(string.bytes);

    while (in.left && !*in.at)
        mkb_take_byte(&in);

    uint64_t bits = mkb_take_be(&in, MKB_MIN(in.left, sizeof bits));

    return put_bits(context, type, bits, in.left > 0, out);
}

/* MySQL copies a date or a time as a number, and a date by way of a DATETIME. */
static bool pack_moment(struct mkb_value_context *context, const struct mkb_type *type,
                        const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value number;
    struct mkb_whole whole;

    if (!mkb_value_to_number(context, value, &number))
        return false;
    whole = mkb_number_round(&number);
    if (value->kind == MKB_VALUE_DATE)
        whole.magnitude *= 1000000;
    return put_bits(context, type, whole.negative ? -whole.magnitude : whole.magnitude, false, out);
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    if (value->is_hex_literal && value->bytes.size > sizeof value->natural)
        return mkb_refuse(context->err, "a BIT takes a literal of at most 64 bits");
    if (value->origin && mkb_type_has_members(value->origin))
        return put_bits(context, type, value->ordinal, false, out);
    if (value->origin && value->kind == MKB_VALUE_JSON)
        return mkb_refuse(context->err,
                          "a JSON column cannot be copied to a BIT; write column + 0");
    if (value->origin && mkb_value_is_temporal(value) &&
        context->dialect->has[MKB_COLUMN_COPIES_TAKE_SHORT_CUTS])
        return pack_moment(context, type, value, out);
    if (value->kind >= MKB_VALUE_STRING)
        return pack_string(context, type, value, out);
    if (value->kind == MKB_VALUE_DOUBLE) {
        if (!(fabs(value->real) < 0x1p63))
            return mkb_refuse(context->err, "what a server makes of so large a DOUBLE as a BIT "
                                            "depends on its processor; write an integer");
        return put_bits(context, type, (uint64_t)(int64_t)value->real, false, out);
    }
    if (value->kind != MKB_VALUE_DECIMAL)
        return put_bits(context, type, value->natural, false, out);

    struct mkb_whole whole = mkb_number_round(value);

    return ((!whole.negative && !whole.overflow) || mkb_adjust_range(context, type)) &&
           put_bits(context, type, whole.negative ? 0 : whole.magnitude, false, out);
}

static bool check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    return mkb_load_be(field.data, type->fixed_size) <= mkb_low_bits(type->length) ||
           mkb_fail(err, MKB_CORRUPT, "a BIT(%u) value has more bits than that", type->length);
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    value->kind = MKB_VALUE_STRING;
    value->collation = mkb_collation_by_id(MKB_BINARY);
    value->bytes = field;
    value->ordinal = mkb_load_be(field.data, type->fixed_size);
    return check(type, field, context->err);
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    *form = MKB_TEXT_NUMBER;
    mkb_put_uint(out, mkb_load_be(field.data, type->fixed_size));
    return check(type, field, err);
}

const struct mkb_family mkb_bit_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .unpack = unpack,
    .check = check,
    .print = print,
    .to_number = mkb_ordinal_to_number,
};
