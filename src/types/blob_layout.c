#include "types/blob_layout.h"

#include "dialect/charset.h"
#include "types/family.h"

void mkb_type_set_blob_layout(struct mkb_type *type, uint8_t code, uint8_t prefix_size)
{
    type->code = code;
    type->meta[0] = type->prefix_size = prefix_size;
    type->meta_size = 1;
    type->fixed_size = 0;
    type->max_bytes = UINT32_MAX >> (32 - 8 * prefix_size);
}

bool mkb_type_decode_blob_layout(struct mkb_type *type)
{
    if (type->meta[0] < 1 || type->meta[0] > 4)
        return false;
    mkb_type_set_blob_layout(type, type->code, type->meta[0]);
    return true;
}

bool mkb_blob_layout_sort_key(struct mkb_buf *out, const struct mkb_type *type,
                              struct mkb_slice field, uint32_t prefix, struct mkb_error *err)
{
    struct mkb_slice body = mkb_field_body(type, field);

    if (prefix)
        body.size = MKB_MIN(body.size, prefix);
    return mkb_collation_sort_key(out, mkb_collation_by_id(MKB_BINARY), body, err);
}

bool mkb_blob_layout_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                            struct mkb_slice field, struct mkb_value *value)
{
    (void)context;
    value->kind = MKB_VALUE_STRING;
    value->collation = mkb_collation_by_id(MKB_BINARY);
    value->bytes = mkb_field_body(type, field);
    return true;
}
