#include "scenario/fields.h"

#include <math.h>

#include "base/text.h"
#include "binlog/event.h"
#include "dialect/charset.h"
#include "types/family.h"
#include "types/geometry.h"
#include "types/row.h"
#include "types/vector.h"

bool mkb_field_of_stored(const struct mkb_type *type, struct mkb_slice stored, struct mkb_buf *out,
                         struct mkb_error *err)
{
    if (type->prefix_size ? stored.size > type->max_bytes : stored.size != type->fixed_size)
        return mkb_fail(err, MKB_INVALID, "the value has %zu bytes, but its type takes %s%" PRIu32,
                        stored.size, type->prefix_size ? "at most " : "",
                        type->prefix_size ? type->max_bytes : type->fixed_size);
    mkb_put_field(out, type, stored);
    return mkb_buf_check(out, err);
}

static inline bool fits(const struct mkb_type *type, uint64_t magnitude, bool negative)
{
    bool is_signed = type->kind == MKB_TYPE_INTEGER && !type->is_unsigned;
    uint64_t most = mkb_low_bits(8 * type->fixed_size - is_signed);

    return negative && magnitude ? is_signed && magnitude - 1 <= most : magnitude <= most;
}

static bool field_of_integer(struct mkb_value_context *context, const struct mkb_type *type,
                             uint64_t magnitude, bool negative, struct mkb_buf *out)
{
    uint64_t number = negative ? -magnitude : magnitude;

    if (type->kind == MKB_TYPE_INTEGER ||
        (mkb_type_has_members(type) && (!type->member_count || !magnitude))) {
        if (!fits(type, magnitude, negative))
            return mkb_fail(context->err, MKB_INVALID, "%s%" PRIu64 " is out of range",
                            negative ? "-" : "", magnitude);
        mkb_put_le(out, number, type->fixed_size);
        return mkb_buf_check(out, context->err);
    }
    return mkb_value_pack(
        context, type,
        &(struct mkb_value){negative ? MKB_VALUE_INT : MKB_VALUE_UINT, .natural = number}, out);
}

/* Whether a string column stores the text as it is, which is so for nearly all. */
static inline bool is_stored_as_is(const struct mkb_type *type, struct mkb_slice text)
{
    if (!type->collation || mkb_collation_is_binary(type->collation))
        return true;
    return type->collation->charset->keeps_ascii &&
           text.size <= (type->kind == MKB_TYPE_BLOB ? type->max_bytes : type->length) &&
           (!text.size || text.data[text.size - 1] != ' ') && mkb_is_ascii(text);
}

static bool coerce_text(struct mkb_value_context *context, const struct mkb_type *type,
                        struct mkb_slice text, struct mkb_buf *out)
{
    struct mkb_value value = {MKB_VALUE_STRING, .collation = mkb_collation_by_id(MKB_UTF8MB4_BIN),
                              .bytes = text};

    if (type->kind == MKB_TYPE_BIT || (mkb_type_has_members(type) && !type->member_count))
        return mkb_fail(context->err, MKB_INVALID, "'%.*s' must be a number", MKB_SHOW(text));
    if (type->kind == MKB_TYPE_GEOMETRY &&
        !mkb_geometry_from_text(context, text, 0, MKB_SHAPE_ANY, &value))
        return false;
    if (type->kind == MKB_TYPE_VECTOR && !mkb_vector_from_text(context, text, &value))
        return false;
    return value.kind == MKB_VALUE_NULL ? mkb_fail(context->err, MKB_INVALID,
                                                   "'%.*s' is not well-known text", MKB_SHOW(text))
                                        : mkb_value_pack(context, type, &value, out);
}

bool mkb_field_of_text(struct mkb_value_context *context, const struct mkb_type *type,
                       struct mkb_slice text, bool is_bare, struct mkb_buf *out)
{
    bool is_number = type->kind == MKB_TYPE_INTEGER || type->kind == MKB_TYPE_BIT;
    bool negative = text.size && text.data[0] == '-';
    uint64_t magnitude;

    if (mkb_type_is_string(type) && is_stored_as_is(type, text))
        return mkb_field_of_stored(type, text, out, context->err);
    if ((is_number || (is_bare && (mkb_type_has_members(type) || type->kind == MKB_TYPE_YEAR))) &&
        text.size && mkb_parse_uint(mkb_slice_after(text, negative), &magnitude))
        return field_of_integer(context, type, magnitude, negative, out);
    if (is_number && (mkb_slice_is(text, "true") || mkb_slice_is(text, "false")))
        return field_of_integer(context, type, mkb_slice_is(text, "true"), false, out);
    return coerce_text(context, type, text, out);
}

static inline bool is_negative(const struct mkb_datum *datum)
{
    return datum->kind == MKB_DATUM_INT && datum->integer < 0;
}

static inline uint64_t magnitude_of(const struct mkb_datum *datum)
{
    return is_negative(datum) ? -(uint64_t)datum->integer : (uint64_t)datum->integer;
}

static inline struct mkb_slice text_of(const struct mkb_datum *datum)
{
    if (datum->text && !datum->size && datum->kind == MKB_DATUM_TEXT)
        return mkb_slice_text(datum->text);
    return mkb_slice_of(datum->text, datum->text ? datum->size : 0);
}

static bool pack_datum(struct mkb_value_context *context, const struct mkb_type *type,
                       const struct mkb_datum *datum, struct mkb_buf *out)
{
    size_t start = out->size;

    switch (datum->kind) {
    case MKB_DATUM_INT:
    case MKB_DATUM_UINT:
        return field_of_integer(context, type, magnitude_of(datum), is_negative(datum), out);
    case MKB_DATUM_DOUBLE:
        return isfinite(datum->real)
                   ? mkb_value_pack(context, type,
                                    &(struct mkb_value){MKB_VALUE_DOUBLE, .real = datum->real}, out)
                   : mkb_fail(context->err, MKB_INVALID,
                              "no column holds a number that is not finite");
    case MKB_DATUM_TEXT:
        return mkb_field_of_text(context, type, text_of(datum), false, out);
    case MKB_DATUM_STORED:
        return mkb_field_of_stored(type, text_of(datum), out, context->err) &&
               mkb_field_check(type, mkb_slice_of(out->data + start, out->size - start),
                               context->err);
    default:
        return true;
    }
}

/* The bytes of a field that needs no converting, or SIZE_MAX. */
static inline size_t plain_size(const struct mkb_column *column, const struct mkb_datum *datum)
{
    const struct mkb_type *type = &column->type;
    struct mkb_slice text;

    switch (datum->kind) {
    case MKB_DATUM_NULL:
        return column->nullable ? 0 : SIZE_MAX;
    case MKB_DATUM_INT:
    case MKB_DATUM_UINT:
        return type->kind == MKB_TYPE_INTEGER && fits(type, magnitude_of(datum), is_negative(datum))
                   ? type->fixed_size
                   : SIZE_MAX;
    case MKB_DATUM_TEXT:
    case MKB_DATUM_STORED:
        text = text_of(datum);
        return mkb_type_is_string(type) && text.size <= type->max_bytes &&
                       (datum->kind == MKB_DATUM_STORED || is_stored_as_is(type, text))
                   ? type->prefix_size + text.size
                   : SIZE_MAX;
    default:
        return SIZE_MAX;
    }
}

uint32_t mkb_plain_row_size(const struct mkb_schema *schema, const struct mkb_datum *data)
{
    size_t size = mkb_bitmap_size(schema->column_count);

    for (uint32_t i = 0; i < schema->column_count; i++) {
        size_t field = plain_size(&schema->columns[i], &data[i]);

        if (field > UINT32_MAX - size)
            return 0;
        size += field;
    }
    return (uint32_t)size;
}

uint8_t *mkb_plain_row_store(uint8_t *nulls, const struct mkb_schema *schema,
                             const struct mkb_datum *data)
{
    const struct mkb_column *columns = schema->columns;
    const uint32_t count = schema->column_count;
    uint8_t *at = mkb_row_store_nulls(nulls, schema, count);

    for (uint32_t i = 0; i < count; i++) {
        const struct mkb_type *type = &columns[i].type;

        if (data[i].kind == MKB_DATUM_NULL) {
            mkb_set_bit(nulls, i);
        } else if (type->prefix_size) {
            struct mkb_slice text = text_of(&data[i]);

            at = mkb_store_slice(mkb_store_le(at, text.size, type->prefix_size), text);
        } else {
            at = mkb_store_le(at, (uint64_t)data[i].integer, type->fixed_size);
        }
    }
    return at;
}

bool mkb_row_of_data(struct mkb_value_context *context, const struct mkb_schema *schema,
                     const struct mkb_datum *data, struct mkb_buf *out, bool *is_whole)
{
    const size_t nulls = out->size, plain = mkb_plain_row_size(schema, data);

    *is_whole = true;
    if (!(plain ? mkb_buf_extend(out, plain) : mkb_row_start(out, schema, schema->column_count, 0)))
        return mkb_fail_memory(context->err);
    if (plain)
        return mkb_plain_row_store(out->data + nulls, schema, data);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_column *column = &schema->columns[i];
        size_t start = out->size;

        if (!pack_datum(context, &column->type, &data[i], out)) {
            mkb_error_append(context->err, " (column '%.*s')", MKB_SHOW(column->name));
            return false;
        }
        if (out->size == start) {
            mkb_set_bit(out->data + nulls, i);
            *is_whole &= column->nullable && data[i].kind != MKB_DATUM_LEFT_OUT;
        }
    }
    return mkb_buf_check(out, context->err);
}
