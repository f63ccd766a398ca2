/* SQL values as JSON trees, and trees as values. */
#include "base/sql_error.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "types/decimal.h"
#include "types/json_tree.h"
#include "types/temporal.h"

/* The origin of text that a function made as JSON. */
static const struct mkb_type json_text_type = {
    .kind = MKB_TYPE_BLOB, .width = 4, .holds_json = true};

/* MySQL 8.0 changed how binary strings, years and stored decimals go into JSON. */
static bool has_modern_opaque_values(const struct mkb_value_context *context)
{
    return context->dialect->has[MKB_JSON_OPAQUE_STRINGS_ARE_VARCHAR];
}

static bool comes_from(const struct mkb_value *value, enum mkb_type_kind kind)
{
    return value->origin && value->origin->kind == kind;
}

bool mkb_json_is_text(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_STRING && value->origin && value->origin->holds_json;
}

static bool is_binary(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_STRING && mkb_collation_is_binary(value->collation);
}

bool mkb_json_utf8(struct mkb_value_context *context, const struct mkb_value *value,
                   struct mkb_slice *text)
{
    struct mkb_value string;

    if (is_binary(value) && !mkb_json_is_verbatim(context))
        return mkb_fail_sql(
            context->err, ER_INVALID_JSON_CHARSET,
            "cannot make JSON from a binary string; use CONVERT(... USING utf8mb4)");
    if (!mkb_value_to_string(context, value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &string))
        return false;
    *text = string.bytes;
    return !is_binary(value) || mkb_is_utf8(*text) ||
           mkb_refuse(context->err, "a binary string in JSON text must be UTF-8");
}

/* Moves what `scratch` holds to the arena, and frees it. */
static bool keep(struct mkb_value_context *context, struct mkb_buf *scratch, struct mkb_slice *kept)
{
    bool ok = mkb_buf_check(scratch, context->err) &&
              mkb_arena_copy(context->arena, mkb_buf_slice(scratch), kept, context->err);

    mkb_buf_free(scratch);
    return ok;
}

static uint8_t opaque_code(const struct mkb_value_context *context, const struct mkb_value *value)
{
    static const uint8_t blob_codes[] = {MKB_FIELD_BLOB, MKB_FIELD_TINY_BLOB, MKB_FIELD_BLOB,
                                         MKB_FIELD_MEDIUM_BLOB, MKB_FIELD_LONG_BLOB};

    if (value->kind == MKB_VALUE_DECIMAL)
        return MKB_FIELD_DECIMAL;
    if (value->kind == MKB_VALUE_DATETIME)
        return comes_from(value, MKB_TYPE_TIMESTAMP) ? MKB_FIELD_TIMESTAMP : MKB_FIELD_DATETIME;
    if (value->kind != MKB_VALUE_STRING)
        return value->kind == MKB_VALUE_DATE ? MKB_FIELD_DATE : MKB_FIELD_TIME;
    if (comes_from(value, MKB_TYPE_BLOB))
        return blob_codes[value->origin->width];
    if (value->origin && value->origin->code)
        return value->origin->code;
    if (has_modern_opaque_values(context))
        return MKB_FIELD_VARCHAR;
    return value->is_hex_literal ? MKB_FIELD_BIT : MKB_FIELD_VAR_STRING;
}

static void put_decimal(struct mkb_buf *out, const struct mkb_value *value,
                        const struct mkb_dialect *dialect)
{
    struct mkb_decimal decimal = *value->decimal;
    unsigned whole = decimal.integer_digits, precision;

    if (dialect->has[MKB_JSON_DECIMALS_HAVE_SHOWN_SCALE] && decimal.shown_scale < decimal.scale)
        mkb_decimal_round(&decimal, decimal.shown_scale, MKB_ROUND_HALF_UP);
    /* The server reads a stored decimal without its leading groups of nine zeros. */
    while (value->origin && whole && mkb_decimal_whole_digits(&decimal) <= (whole - 1) / 9 * 9)
        whole = (whole - 1) / 9 * 9;
    whole = MKB_MAX(whole, mkb_decimal_whole_digits(&decimal));
    precision = MKB_MAX(whole + decimal.scale, 1);
    mkb_put_byte(out, (uint8_t)precision);
    mkb_put_byte(out, decimal.scale);
    mkb_decimal_pack(out, &decimal, precision, decimal.scale);
}

static bool opaque_item(struct mkb_value_context *context, const struct mkb_value *value,
                        struct mkb_json_item *item)
{
    uint8_t room[64];
    struct mkb_buf body = mkb_buf_fixed(room, sizeof room);

    *item =
        (struct mkb_json_item){.type = MKB_JSON_OPAQUE, .field_code = opaque_code(context, value)};
    if (value->kind == MKB_VALUE_STRING) {
        item->bytes = value->bytes;
        return true;
    }
    if (value->kind == MKB_VALUE_DECIMAL) {
        put_decimal(&body, value, context->dialect);
    } else {
        mkb_put_le(&body, (uint64_t)mkb_temporal_to_ordinal(&value->temporal), 8);
    }
    return mkb_buf_check(&body, context->err) &&
           mkb_arena_copy(context->arena, mkb_buf_slice(&body), &item->bytes, context->err);
}

static bool verbatim_tree_of(struct mkb_value_context *context, const struct mkb_value *value,
                             struct mkb_json_node *tree)
{
    struct mkb_slice *token = &tree->item.bytes;
    struct mkb_buf quoted = {0};

    tree->item.type = MKB_JSON_STRING;
    if (value->kind == MKB_VALUE_NULL || value->is_boolean) {
        *token = mkb_slice_text(!value->kind ? "null" : value->integer ? "true" : "false");
        return true;
    }
    if (!mkb_json_utf8(context, value, token))
        return false;
    if (value->kind < MKB_VALUE_STRING || mkb_json_is_text(value))
        return true;
    mkb_json_put_string(&quoted, *token);
    return keep(context, &quoted, token);
}

/* Writes each decimal as one from a column is, which can take fewer digits. */
static bool reread_decimals(struct mkb_value_context *context, struct mkb_json_node *node)
{
    static const struct mkb_type column = {.kind = MKB_TYPE_DECIMAL};
    struct mkb_json_item *item = &node->item;
    struct mkb_decimal room;
    struct mkb_value value;

    for (size_t i = 0; i < node->members.count; i++) {
        if (!reread_decimals(context, &node->members.items[i].value))
            return false;
    }
    if (item->type != MKB_JSON_OPAQUE || item->field_code != MKB_FIELD_DECIMAL)
        return true;
    mkb_json_opaque_value(item, &room, &value);
    room.integer_digits = item->bytes.data[0] - item->bytes.data[1];
    value.origin = &column;
    return opaque_item(context, &value, item);
}

static bool tree_of_json(struct mkb_value_context *context, const struct mkb_value *json,
                         struct mkb_json_node *tree)
{
    return mkb_json_tree_load(context, json->bytes, tree) &&
           (!json->origin || has_modern_opaque_values(context) || reread_decimals(context, tree));
}

bool mkb_json_tree_of(struct mkb_value_context *context, const struct mkb_value *value,
                      struct mkb_json_node *tree)
{
    struct mkb_json_item *item = &tree->item;

    *tree = (struct mkb_json_node){0};
    if (comes_from(value, MKB_TYPE_GEOMETRY) || comes_from(value, MKB_TYPE_VECTOR))
        return mkb_refuse(context->err, "a geometry or a vector inside JSON is not supported");
    if (mkb_json_is_verbatim(context))
        return verbatim_tree_of(context, value, tree);
    if (value->kind == MKB_VALUE_JSON)
        return tree_of_json(context, value, tree);
    if (comes_from(value, MKB_TYPE_YEAR) && !has_modern_opaque_values(context)) {
        *item = (struct mkb_json_item){.type = MKB_JSON_OPAQUE, .field_code = MKB_FIELD_YEAR};
        return mkb_json_utf8(context, value, &item->bytes);
    }
    if (value->kind == MKB_VALUE_NULL || value->is_boolean) {
        item->type = MKB_JSON_LITERAL;
        item->natural = !value->kind     ? MKB_JSON_NULL
                        : value->integer ? MKB_JSON_TRUE
                                         : MKB_JSON_FALSE;
    } else if (value->kind == MKB_VALUE_INT) {
        *item = mkb_json_int(value->integer);
    } else if (value->kind == MKB_VALUE_UINT) {
        *item = mkb_json_uint(value->natural);
    } else if (value->kind == MKB_VALUE_DOUBLE) {
        *item = (struct mkb_json_item){.type = MKB_JSON_DOUBLE, .real = value->real};
    } else if (value->kind == MKB_VALUE_STRING && !is_binary(value)) {
        item->type = MKB_JSON_STRING;
        return mkb_json_utf8(context, value, &item->bytes);
    } else {
        return opaque_item(context, value, item);
    }
    return true;
}

bool mkb_json_tree_of_document(struct mkb_value_context *context, const struct mkb_value *value,
                               struct mkb_json_node *tree, bool *valid)
{
    bool verbatim = mkb_json_is_verbatim(context);
    struct mkb_slice text;

    *valid = true;
    if (value->kind == MKB_VALUE_JSON)
        return tree_of_json(context, value, tree);
    if (value->kind != MKB_VALUE_STRING && !verbatim)
        return mkb_fail_sql(context->err, ER_INVALID_TYPE_FOR_JSON,
                            "a JSON function needs JSON or text as its document");
    if (!mkb_json_utf8(context, value, &text))
        return false;
    if (mkb_json_tree_parse(context, text, ER_INVALID_JSON_TEXT_IN_PARAM, tree))
        return true;
    if (!verbatim || context->err->status != MKB_SQL_ERROR)
        return false;
    *context->err = (struct mkb_error){0};
    *valid = false;
    return !context->strict || mkb_refuse(context->err, "'%.*s' is not JSON", MKB_SHOW(text));
}

static void print_verbatim(struct mkb_buf *out, const struct mkb_json_node *node)
{
    bool is_object = mkb_json_is_object(node->item.type);

    if (!mkb_json_is_container(node->item.type)) {
        mkb_put_slice(out, node->item.bytes);
        return;
    }
    mkb_put_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < node->members.count; i++) {
        const struct mkb_json_member *member = &node->members.items[i];

        mkb_put_text(out, i ? ", " : "");
        if (member->token.size)
            mkb_put_slice(out, member->token);
        else if (is_object)
            mkb_json_put_string(out, member->key);
        mkb_put_text(out, is_object ? ": " : "");
        print_verbatim(out, &member->value);
    }
    mkb_put_byte(out, is_object ? '}' : ']');
}

bool mkb_json_tree_value(struct mkb_value_context *context, struct mkb_json_node *tree,
                         struct mkb_value *json)
{
    struct mkb_buf scratch = {0};

    *json = (struct mkb_value){.kind = MKB_VALUE_JSON,
                               .collation = mkb_collation_by_id(MKB_UTF8MB4_BIN)};
    if (mkb_json_is_verbatim(context)) {
        json->kind = MKB_VALUE_STRING;
        json->origin = &json_text_type;
        print_verbatim(&scratch, tree);
    } else if (!mkb_json_tree_write(&scratch, tree, context->err)) {
        mkb_buf_free(&scratch);
        return false;
    }
    return keep(context, &scratch, &json->bytes);
}

bool mkb_json_cast(struct mkb_value_context *context, const struct mkb_value *value,
                   struct mkb_value *json)
{
    struct mkb_json_node tree;
    bool valid;

    if (mkb_json_is_verbatim(context))
        return mkb_refuse(context->err, "MariaDB has no CAST(... AS JSON); its JSON is text");
    if (value->kind == MKB_VALUE_JSON) {
        *json = *value;
        return true;
    }
    return (value->kind == MKB_VALUE_STRING && !is_binary(value)
                ? mkb_json_tree_of_document(context, value, &tree, &valid)
                : mkb_json_tree_of(context, value, &tree)) &&
           mkb_json_tree_value(context, &tree, json);
}
