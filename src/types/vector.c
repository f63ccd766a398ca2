#include "types/vector.h"

#include <math.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "types/blob_layout.h"
#include "types/family.h"
#include "types/real.h"

enum {
    DEFAULT_DIMENSIONS = 2048,
    ENTRY_SIZE = sizeof(float),
};

static const struct mkb_type any_vector = {.kind = MKB_TYPE_VECTOR};

static bool entries_are_finite(struct mkb_slice vector)
{
    for (size_t at = 0; at < vector.size; at += ENTRY_SIZE) {
        if (!isfinite(mkb_load_float(vector.data + at)))
            return false;
    }
    return true;
}

/* `text` is what follows the opening bracket, without spaces at its end. */
static bool parse_entries(struct mkb_slice text, struct mkb_buf *out)
{
    for (;;) {
        double number;
        size_t size = mkb_parse_double(text, &number);
        float entry = size ? (float)number : NAN;

        if (!isnormal(entry) && (!size || number != 0))
            return false;
        mkb_put_le(out, mkb_float_bits(entry), ENTRY_SIZE);
        text = mkb_slice_trim(mkb_slice_after(text, size));
        if (!text.size || text.data[0] != ',')
            return mkb_slice_is(text, "]");
        text = mkb_slice_after(text, 1);
    }
}

bool mkb_vector_from_text(struct mkb_value_context *context, struct mkb_slice text,
                          struct mkb_value *vector)
{
    size_t most = MKB_MIN(text.size / 2, MKB_VECTOR_MAX_DIMENSIONS) * ENTRY_SIZE;
    struct mkb_buf out =
        mkb_buf_fixed(mkb_arena_alloc(context->arena, most + 1, context->err), most + 1);

    if (!out.data)
        return false;
    text = mkb_slice_trim(text);
    if (!text.size || text.data[0] != '[' || !parse_entries(mkb_slice_after(text, 1), &out) ||
        out.failed)
        return mkb_fail_sql(context->err, ER_TO_VECTOR_CONVERSION,
                            "'%.*s' is not a vector such as '[1, 2.5]', of up to %d entries",
                            MKB_SHOW(text), MKB_VECTOR_MAX_DIMENSIONS);
    *vector = (struct mkb_value){.kind = MKB_VALUE_STRING,
                                 .collation = mkb_collation_by_id(MKB_BINARY),
                                 .origin = &any_vector,
                                 .bytes = mkb_buf_slice(&out)};
    return true;
}

static bool vector_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                          struct mkb_error *err)
{
    if (!dialect->has[MKB_HAS_VECTOR_TYPE])
        return mkb_refuse(err, "VECTOR needs MySQL 9.0 or later, not %s", dialect->name);
    if (!type->has_length)
        type->length = DEFAULT_DIMENSIONS;
    type->has_length = true;
    if (!type->length)
        return mkb_refuse(err, "a VECTOR needs at least one dimension");
    if (type->length > MKB_VECTOR_MAX_DIMENSIONS)
        return mkb_fail_sql(err, ER_EXCEEDS_VECTOR_MAX_DIMENSIONS,
                            "a VECTOR has at most %d dimensions", MKB_VECTOR_MAX_DIMENSIONS);
    mkb_type_set_blob_layout(type, MKB_FIELD_VECTOR, 4);
    type->max_bytes = type->length * ENTRY_SIZE;
    type->collation = mkb_collation_by_id(MKB_BINARY);
    return true;
}

static void vector_print_type(struct mkb_buf *out, const struct mkb_type *type,
                              const struct mkb_dialect *dialect)
{
    (void)dialect;
    mkb_put_format(out, type->length ? "vector(%" PRIu32 ")" : "vector", type->length);
}

static bool vector_pack(struct mkb_value_context *context, const struct mkb_type *type,
                        const struct mkb_value *value, struct mkb_buf *out)
{
    if (value->kind != MKB_VALUE_STRING || !mkb_collation_is_binary(value->collation) ||
        !value->bytes.size || value->bytes.size % ENTRY_SIZE)
        return mkb_fail_sql(context->err, ER_DATA_INCOMPATIBLE_WITH_VECTOR,
                            "the value is not a vector; use STRING_TO_VECTOR('[1, 2.5]')");
    if (value->bytes.size > type->max_bytes)
        return mkb_adjust(context, ER_DATA_TOO_LONG, "the vector has more than %" PRIu32 " entries",
                          type->length);
    if (!entries_are_finite(value->bytes))
        return mkb_fail_sql(context->err, ER_DATA_INCOMPATIBLE_WITH_VECTOR,
                            "a vector's entries must be finite");
    mkb_put_field(out, type, value->bytes);
    return true;
}

static bool vector_check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    struct mkb_slice vector = mkb_field_body(type, field);

    return (vector.size % ENTRY_SIZE == 0 && entries_are_finite(vector)) ||
           mkb_fail(err, MKB_CORRUPT, "a vector of %zu bytes is not a list of finite floats",
                    vector.size);
}

static bool vector_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                         enum mkb_text_form *form, struct mkb_error *err)
{
    struct mkb_slice vector = mkb_field_body(type, field);

    if (!vector_check(type, field, err))
        return false;
    *form = MKB_TEXT_STRING;
    mkb_put_byte(out, '[');
    for (size_t at = 0; at < vector.size; at += ENTRY_SIZE) {
        mkb_put_text(out, at ? "," : "");
        mkb_put_float(out, mkb_load_float(vector.data + at));
    }
    mkb_put_byte(out, ']');
    return true;
}

const struct mkb_family mkb_vector_family = {
    .finish = vector_finish,
    .decode = mkb_type_decode_blob_layout,
    .print_type = vector_print_type,
    .pack = vector_pack,
    .unpack = mkb_blob_layout_unpack,
    .check = vector_check,
    .print = vector_print,
    .sort_key = mkb_blob_layout_sort_key,
};
