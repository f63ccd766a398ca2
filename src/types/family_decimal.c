/* DECIMAL(M,D) columns, in the binary form of decimal.c. The metadata is M, then D. */
#include "base/sql_error.h"
#include "base/text_store.h"
#include "types/decimal.h"
#include "types/scalar.h"

enum {
    DEFAULT_PRECISION = 10,
};

static bool decode(struct mkb_type *type)
{
    type->length = type->meta[0];
    type->scale = type->meta[1];
    type->has_length = type->has_scale = true;
    if (!type->length || type->length > MKB_DECIMAL_MAX_PRECISION ||
        type->scale > MKB_MIN(type->length, MKB_DECIMAL_WIDER_MAX_SCALE))
        return false;
    type->max_bytes = type->fixed_size =
        (uint8_t)mkb_decimal_packed_size(type->length, type->scale);
    return true;
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    if (!type->length && !type->scale)
        type->length = DEFAULT_PRECISION;
    if (!mkb_check_scale(type,
                         dialect->has[MKB_SCALE_UP_TO_38] ? MKB_DECIMAL_WIDER_MAX_SCALE
                                                          : MKB_DECIMAL_MAX_SCALE,
                         err))
        return false;
    if (type->length > MKB_DECIMAL_MAX_PRECISION)
        return mkb_fail_sql(err, ER_TOO_BIG_PRECISION, "DECIMAL can have at most %d digits",
                            MKB_DECIMAL_MAX_PRECISION);
    type->code = MKB_FIELD_DECIMAL;
    type->meta_size = 2;
    type->meta[0] = (uint8_t)type->length;
    type->meta[1] = type->scale;
    return decode(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    (void)dialect;
    mkb_put_text(out, "decimal");
    mkb_put_length(out, type, true);
    mkb_put_sign_attributes(out, type);
}

static bool read_text(struct mkb_value_context *context, struct mkb_slice text,
                      struct mkb_decimal *decimal, bool *overflow)
{
    size_t used = mkb_decimal_parse(decimal, text, overflow);
    bool truncated = used && context->dialect->has[MKB_TEXT_AFTER_DECIMAL_IS_TRUNCATION];

    return (used && !mkb_has_more_than_number(text, used)) ||
           mkb_adjust_text(context,
                           truncated ? ER_WARN_DATA_TRUNCATED : ER_TRUNCATED_WRONG_VALUE_FOR_FIELD,
                           "a decimal", text);
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value number;
    struct mkb_decimal decimal;
    bool overflow;

    if (!mkb_number_to_store(context, type, value, &number))
        return false;
    if (number.kind != MKB_VALUE_STRING)
        overflow = !mkb_number_to_decimal(&number, &decimal);
    else if (!read_text(context, number.bytes, &decimal, &overflow))
        return false;
    if (type->is_unsigned && decimal.negative) {
        decimal = (struct mkb_decimal){0};
        overflow = true;
    }
    bool fits = mkb_decimal_fit(&decimal, type->length, type->scale) && !overflow;

    mkb_decimal_pack(out, &decimal, type->length, type->scale);
    return fits || mkb_adjust_range(context, type);
}

static void pack_implicit(const struct mkb_type *type, struct mkb_buf *out)
{
    mkb_decimal_pack(out, &(struct mkb_decimal){0}, type->length, type->scale);
}

static bool fail_too_large(const struct mkb_type *type, struct mkb_error *err)
{
    return mkb_fail(err, MKB_CORRUPT, "a DECIMAL(%u,%u) value has more digits than that",
                    type->length, type->scale);
}

static bool load(const struct mkb_type *type, struct mkb_slice field, struct mkb_decimal *decimal,
                 struct mkb_error *err)
{
    return mkb_decimal_unpack(decimal, field, type->length, type->scale) ||
           fail_too_large(type, err);
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    struct mkb_decimal *decimal =
        mkb_arena_new(context->arena, struct mkb_decimal, 1, context->err);

    value->kind = MKB_VALUE_DECIMAL;
    value->decimal = decimal;
    return decimal && load(type, field, decimal, context->err);
}

static bool check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    struct mkb_decimal decimal;

    return load(type, field, &decimal, err);
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    uint8_t spare[MKB_DECIMAL_TEXT_ROOM], *start = mkb_draft_start(out, spare, sizeof spare);
    uint8_t *end = mkb_decimal_store_text(start, field.data, type->length, type->scale);

    if (!end)
        return fail_too_large(type, err);
    *form = MKB_TEXT_NUMBER;
    mkb_draft_keep(out, spare, start, end);
    return true;
}

const struct mkb_family mkb_decimal_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .pack_implicit = pack_implicit,
    .unpack = unpack,
    .check = check,
    .print = print,
};
