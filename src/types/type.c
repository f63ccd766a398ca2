/* Hands each operation on a type or a packed field to the type's family. */
#include "types/family.h"

const struct mkb_family *const mkb_families[MKB_TYPE_KIND_COUNT] = {
    [MKB_TYPE_INTEGER] = &mkb_integer_family,
    [MKB_TYPE_DECIMAL] = &mkb_decimal_family,
    [MKB_TYPE_FLOAT] = &mkb_real_family,
    [MKB_TYPE_DOUBLE] = &mkb_real_family,
    [MKB_TYPE_BIT] = &mkb_bit_family,
    [MKB_TYPE_YEAR] = &mkb_year_family,
    [MKB_TYPE_CHAR] = &mkb_string_family,
    [MKB_TYPE_VARCHAR] = &mkb_string_family,
    [MKB_TYPE_BLOB] = &mkb_string_family,
    [MKB_TYPE_ENUM] = &mkb_enum_family,
    [MKB_TYPE_SET] = &mkb_set_family,
    [MKB_TYPE_DATE] = &mkb_temporal_family,
    [MKB_TYPE_TIME] = &mkb_temporal_family,
    [MKB_TYPE_DATETIME] = &mkb_temporal_family,
    [MKB_TYPE_TIMESTAMP] = &mkb_temporal_family,
    [MKB_TYPE_JSON] = &mkb_json_family,
    [MKB_TYPE_GEOMETRY] = &mkb_geometry_family,
    [MKB_TYPE_VECTOR] = &mkb_vector_family,
    [MKB_TYPE_UUID] = &mkb_address_family,
    [MKB_TYPE_INET6] = &mkb_address_family,
    [MKB_TYPE_INET4] = &mkb_address_family,
};

/* The codes that table maps use. ENUM and SET go as STRING, with their own code as metadata. */
static const struct {
    bool known;
    uint8_t kind, meta_size;
} logged_codes[UINT8_MAX + 1] = {
    [MKB_FIELD_TINY] = {true, MKB_TYPE_INTEGER, 0},
    [MKB_FIELD_SHORT] = {true, MKB_TYPE_INTEGER, 0},
    [MKB_FIELD_INT24] = {true, MKB_TYPE_INTEGER, 0},
    [MKB_FIELD_LONG] = {true, MKB_TYPE_INTEGER, 0},
    [MKB_FIELD_LONGLONG] = {true, MKB_TYPE_INTEGER, 0},
    [MKB_FIELD_DECIMAL] = {true, MKB_TYPE_DECIMAL, 2},
    [MKB_FIELD_FLOAT] = {true, MKB_TYPE_FLOAT, 1},
    [MKB_FIELD_DOUBLE] = {true, MKB_TYPE_DOUBLE, 1},
    [MKB_FIELD_BIT] = {true, MKB_TYPE_BIT, 2},
    [MKB_FIELD_YEAR] = {true, MKB_TYPE_YEAR, 0},
    [MKB_FIELD_STRING] = {true, MKB_TYPE_CHAR, 2},
    [MKB_FIELD_VARCHAR] = {true, MKB_TYPE_VARCHAR, 2},
    [MKB_FIELD_BLOB] = {true, MKB_TYPE_BLOB, 1},
    [MKB_FIELD_DATE] = {true, MKB_TYPE_DATE, 0},
    [MKB_FIELD_NEWDATE] = {true, MKB_TYPE_DATE, 0},
    [MKB_FIELD_TIME] = {true, MKB_TYPE_TIME, 0},
    [MKB_FIELD_TIME2] = {true, MKB_TYPE_TIME, 1},
    [MKB_FIELD_DATETIME] = {true, MKB_TYPE_DATETIME, 0},
    [MKB_FIELD_DATETIME2] = {true, MKB_TYPE_DATETIME, 1},
    [MKB_FIELD_TIMESTAMP] = {true, MKB_TYPE_TIMESTAMP, 0},
    [MKB_FIELD_TIMESTAMP2] = {true, MKB_TYPE_TIMESTAMP, 1},
    [MKB_FIELD_JSON] = {true, MKB_TYPE_JSON, 1},
    [MKB_FIELD_GEOMETRY] = {true, MKB_TYPE_GEOMETRY, 1},
    [MKB_FIELD_VECTOR] = {true, MKB_TYPE_VECTOR, 1},
};

bool mkb_type_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                     struct mkb_error *err)
{
    type->is_unsigned |= type->zerofill;
    type->meta[0] = type->meta[1] = type->meta_size = type->prefix_size = type->fixed_size = 0;
    type->max_bytes = 0;
    return mkb_families[type->kind]->finish(type, dialect, err);
}

bool mkb_type_decode(struct mkb_type *type, uint8_t code, struct mkb_cursor *meta,
                     struct mkb_error *err)
{
    if (!logged_codes[code].known)
        return mkb_fail(err, MKB_CORRUPT, "unknown column type %u", code);
    *type = (struct mkb_type){
        .kind = logged_codes[code].kind, .code = code, .meta_size = logged_codes[code].meta_size};
    for (size_t i = 0; i < type->meta_size; i++)
        type->meta[i] = mkb_take_byte(meta);
    if (meta->overrun)
        return mkb_fail(err, MKB_CORRUPT, "the metadata ends before that of column type %u", code);
    if (code == MKB_FIELD_STRING && type->meta[0] == MKB_FIELD_ENUM)
        type->kind = MKB_TYPE_ENUM;
    if (code == MKB_FIELD_STRING && type->meta[0] == MKB_FIELD_SET)
        type->kind = MKB_TYPE_SET;
    return mkb_families[type->kind]->decode(type) ||
           mkb_fail(err, MKB_CORRUPT, "column type %u cannot have the metadata %u, %u", code,
                    type->meta[0], type->meta[1]);
}

void mkb_type_print(struct mkb_buf *out, const struct mkb_type *type,
                    const struct mkb_dialect *dialect)
{
    mkb_families[type->kind]->print_type(out, type, dialect);
}

bool mkb_value_pack(struct mkb_value_context *context, const struct mkb_type *type,
                    const struct mkb_value *value, struct mkb_buf *out)
{
    return mkb_families[type->kind]->pack(context, type, value, out) &&
           mkb_buf_check(out, context->err);
}

void mkb_type_pack_implicit(const struct mkb_type *type, struct mkb_buf *out)
{
    const struct mkb_family *family = mkb_families[type->kind];

    if (family->pack_implicit)
        family->pack_implicit(type, out);
    else
        mkb_put_repeat(out, 0, type->prefix_size ? type->prefix_size : type->fixed_size);
}

/* mkb_type_take gives an empty slice for a field that the input is too short for. */
static inline bool check_whole(const struct mkb_type *type, struct mkb_slice field,
                               struct mkb_error *err)
{
    return field.size >= (type->prefix_size ? type->prefix_size : type->fixed_size) ||
           mkb_fail(err, MKB_CORRUPT, "a value is cut short");
}

bool mkb_value_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                      struct mkb_slice field, struct mkb_value *value)
{
    *value = (struct mkb_value){.origin = type};
    return check_whole(type, field, context->err) &&
           mkb_families[type->kind]->unpack(context, type, field, value);
}

bool mkb_field_check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    const struct mkb_family *family = mkb_families[type->kind];

    return check_whole(type, field, err) && (!family->check || family->check(type, field, err));
}

bool mkb_field_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     enum mkb_text_form *form, struct mkb_error *err)
{
    return check_whole(type, field, err) &&
           mkb_families[type->kind]->print(out, type, field, form, err) && mkb_buf_check(out, err);
}

bool mkb_field_sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                        uint32_t prefix, struct mkb_error *err)
{
    const struct mkb_family *family = mkb_families[type->kind];

    if (!family->sort_key)
        mkb_put_slice(out, field);
    else if (!family->sort_key(out, type, field, prefix, err))
        return false;
    return mkb_buf_check(out, err);
}
