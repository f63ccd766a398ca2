/* MySQL's JSON columns: 4 bytes of length and a document. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "types/blob_layout.h"
#include "types/family.h"
#include "types/json_tree.h"

enum {
    PREFIX_SIZE = 4,
};

static bool json_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                        struct mkb_error *err)
{
    if (!dialect->has[MKB_JSON_IS_BINARY])
        return mkb_refuse(err, "%s has no binary JSON type", dialect->name);
    mkb_type_set_blob_layout(type, MKB_FIELD_JSON, PREFIX_SIZE);
    return true;
}

static void json_print_type(struct mkb_buf *out, const struct mkb_type *type,
                            const struct mkb_dialect *dialect)
{
    (void)type;
    (void)dialect;
    mkb_put_text(out, "json");
}

static bool json_pack(struct mkb_value_context *context, const struct mkb_type *type,
                      const struct mkb_value *value, struct mkb_buf *out)
{
    size_t start = out->size;
    struct mkb_json_node tree;
    struct mkb_slice text;

    if (value->kind == MKB_VALUE_JSON) {
        /* A column's empty value reads as null, but a plain copy of it stays empty. */
        mkb_put_field(out, type,
                      value->bytes.size || value->origin ? value->bytes : MKB_LITERAL("\4\0"));
        return true;
    }
    if (value->kind != MKB_VALUE_STRING)
        return mkb_fail_sql(
            context->err, ER_INVALID_JSON_TEXT,
            "a JSON column takes JSON text; use CAST(... AS JSON) for other values");
    mkb_put_le(out, 0, type->prefix_size);
    if (!mkb_buf_check(out, context->err) || !mkb_json_utf8(context, value, &text) ||
        !mkb_json_tree_parse(context, text, ER_INVALID_JSON_TEXT, &tree) ||
        !mkb_json_tree_write(out, &tree, context->err))
        return false;
    mkb_store_le(out->data + start, out->size - start - type->prefix_size, type->prefix_size);
    return true;
}

static bool json_check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    return mkb_json_check(mkb_field_body(type, field), err);
}

static bool json_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                        struct mkb_slice field, struct mkb_value *value)
{
    value->kind = MKB_VALUE_JSON;
    value->collation = mkb_collation_by_id(MKB_UTF8MB4_BIN);
    value->bytes = mkb_field_body(type, field);
    return json_check(type, field, context->err);
}

static bool json_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                       enum mkb_text_form *form, struct mkb_error *err)
{
    *form = MKB_TEXT_JSON;
    return mkb_json_print(out, mkb_field_body(type, field), err);
}

const struct mkb_family mkb_json_family = {
    .finish = json_finish,
    .decode = mkb_type_decode_blob_layout,
    .print_type = json_print_type,
    .pack = json_pack,
    .unpack = json_unpack,
    .check = json_check,
    .print = json_print,
    .sort_key = mkb_blob_layout_sort_key,
    .to_text = mkb_json_to_text,
    .to_number = mkb_json_to_scalar,
};
