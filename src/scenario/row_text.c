#include "scenario/row_text.h"

#include "base/text.h"
#include "scenario/table_text.h"
#include "types/family.h"
#include "types/json_diff.h"

const char *const mkb_rows_keys[] = {"insert", "update", "delete", "values", NULL};
const char *const mkb_json_change_names[] = {"replace", "insert", "remove", NULL};

static bool is_hex(const struct mkb_yaml *node)
{
    struct mkb_slice text = node->text;

    return node->style == MKB_YAML_PLAIN && !node->binary && text.size >= 3 &&
           mkb_lower(text.data[0]) == 'x' && text.data[1] == '\'' &&
           text.data[text.size - 1] == '\'';
}

bool mkb_yaml_bytes(const struct mkb_yaml *node, const char *what, uint64_t most,
                    struct mkb_slice *bytes, struct mkb_arena *arena, struct mkb_error *err)
{
    if (!node || !mkb_yaml_text(node, what, bytes, err))
        return !node;
    if (is_hex(node)) {
        size_t room = node->text.size / 2 + 1;
        struct mkb_buf out = mkb_buf_fixed(mkb_arena_alloc(arena, room, err), room);

        if (!out.data)
            return false;
        if (!mkb_parse_hex(mkb_slice_of(node->text.data + 2, node->text.size - 3), &out))
            return mkb_yaml_fail(node, err, "x'...' takes pairs of hex digits");
        *bytes = mkb_buf_slice(&out);
    }
    return bytes->size <= most ||
           mkb_yaml_fail(node, err, "%s has at most %" PRIu64 " bytes", what, most);
}

bool mkb_yaml_field(struct mkb_value_context *context, const struct mkb_type *type,
                    const struct mkb_yaml *node, struct mkb_buf *out)
{
    struct mkb_slice stored;

    if (node->kind != MKB_YAML_SCALAR)
        return mkb_yaml_fail(node, context->err, "give one value here; JSON goes in quotes");
    if (!node->binary && !is_hex(node))
        return mkb_field_of_text(context, type, node->text, node->style == MKB_YAML_PLAIN, out);
    return mkb_yaml_bytes(node, "a value", UINT32_MAX, &stored, context->arena, context->err) &&
           mkb_field_of_stored(type, stored, out, context->err);
}

bool mkb_yaml_rows(const struct mkb_yaml *node, struct mkb_rows_text *rows, struct mkb_error *err)
{
    const struct mkb_yaml *values[MKB_COUNT(mkb_rows_keys)];
    size_t named = 0;

    if (!mkb_yaml_fields(node, "'rows'", mkb_rows_keys, values, err))
        return false;
    *rows = (struct mkb_rows_text){.values = values[MKB_LOG_DELETE + 1]};
    for (enum mkb_log_operation each = MKB_LOG_INSERT; each <= MKB_LOG_DELETE; each++) {
        if (values[each]) {
            rows->operation = each;
            rows->table = values[each];
            named++;
        }
    }
    if (named != 1 || !rows->values || rows->values->kind != MKB_YAML_LIST || !rows->values->count)
        return mkb_yaml_fail(node, err,
                             "'rows' takes one of 'insert', 'update' and 'delete' with a table's "
                             "name, and 'values' with a list of one or more rows");
    return mkb_yaml_expect(rows->table, MKB_YAML_SCALAR, "a table's name", err);
}

/* [replace, PATH, JSON], [insert, PATH, JSON] or [remove, PATH] */
static bool put_change(const struct mkb_row_reader *reader, const struct mkb_type *type,
                       const struct mkb_yaml *node)
{
    struct mkb_error *err = reader->context->err;
    struct mkb_buf document = {0};
    struct mkb_json_diff diff = {0};
    size_t operation = 0;

    if (node->kind == MKB_YAML_LIST && node->count &&
        !mkb_yaml_choice(node->items[0], "a change", mkb_json_change_names, &operation, err))
        return false;
    diff.operation = operation;
    if (node->kind != MKB_YAML_LIST || node->count != (operation == MKB_JSON_DIFF_REMOVE ? 2 : 3))
        return mkb_yaml_fail(node, err,
                             "a change is [replace, PATH, JSON], [insert, PATH, JSON] or "
                             "[remove, PATH]");

    bool ok =
        mkb_yaml_text(node->items[1], "a path", &diff.path, err) &&
        (node->count == 2 || mkb_yaml_field(reader->context, type, node->items[2], &document));

    if (ok && document.size)
        diff.document = mkb_field_body(type, mkb_buf_slice(&document));
    mkb_json_diff_encode(reader->scratch, &diff);
    mkb_buf_free(&document);
    return ok;
}

static bool put_changes(const struct mkb_row_reader *reader, const struct mkb_type *type,
                        const struct mkb_yaml *list)
{
    struct mkb_buf *out = reader->scratch;

    mkb_put_le(out, 0, type->prefix_size);
    for (size_t i = 0; i < list->count; i++) {
        if (!put_change(reader, type, list->items[i]))
            return false;
    }
    if (!mkb_buf_check(out, reader->context->err))
        return false;
    mkb_store_le(out->data, out->size - type->prefix_size, type->prefix_size);
    return true;
}

static bool read_field(const struct mkb_row_reader *reader, uint32_t column,
                       const struct mkb_yaml *node, uint8_t *changes, struct mkb_slice *field)
{
    const struct mkb_column *definition = &reader->schema->columns[column];
    const struct mkb_type *type = &definition->type;
    struct mkb_error *err = reader->context->err;
    bool ok;

    if (mkb_yaml_is_null(node))
        return true;
    reader->scratch->size = 0;
    if (changes && type->kind == MKB_TYPE_JSON && node->kind == MKB_YAML_LIST) {
        mkb_set_bit(changes, column);
        ok = put_changes(reader, type, node);
    } else {
        ok = mkb_yaml_field(reader->context, type, node, reader->scratch) &&
             (reader->allows_malformed ||
              mkb_field_check(type, mkb_buf_slice(reader->scratch), err));
    }
    if (ok)
        return mkb_arena_copy(reader->context->arena, mkb_buf_slice(reader->scratch), field, err);
    if (err->status == MKB_NO_MEMORY)
        return false;
    if (err->status != MKB_UNSUPPORTED)
        err->status = MKB_INVALID;
    mkb_error_append(err, " (column '%.*s')", MKB_SHOW(definition->name));
    return mkb_yaml_blame(node, err);
}

static bool read_image(const struct mkb_row_reader *reader, const struct mkb_yaml *node,
                       uint8_t *changes, struct mkb_stated_image *image)
{
    const struct mkb_schema *schema = reader->schema;
    struct mkb_error *err = reader->context->err;
    uint32_t column = 0;

    if (node->kind == MKB_YAML_SCALAR ||
        (node->kind == MKB_YAML_LIST && node->count != schema->column_count))
        return mkb_yaml_fail(node, err,
                             "a row of '%.*s' is a list of %" PRIu32
                             " values, or a mapping from columns to values",
                             MKB_SHOW(schema->name), schema->column_count);
    if (!mkb_stated_image_new(image, schema, reader->context->arena, err))
        return false;
    for (size_t i = 0; i < node->count; i++, column++) {
        if (node->keys && !mkb_yaml_column(node->keys[i], schema, &column, err))
            return false;
        if (mkb_bit(image->given, column))
            return mkb_yaml_fail(node->items[i], err, "this column has a value already");
        mkb_set_bit(image->given, column);
        if (!read_field(reader, column, node->items[i], changes, &image->fields[column]))
            return false;
    }
    return true;
}

bool mkb_yaml_row(const struct mkb_row_reader *reader, enum mkb_log_operation operation,
                  const struct mkb_yaml *node, struct mkb_stated_row *row)
{
    static const char *const keys[] = {"before", "after", NULL};
    const struct mkb_yaml *images[MKB_COUNT(keys)] = {0};
    struct mkb_error *err = reader->context->err;

    *row = (struct mkb_stated_row){0};
    if (operation != MKB_LOG_UPDATE)
        return read_image(reader, node, NULL,
                          operation == MKB_LOG_INSERT ? &row->after : &row->before);
    if (node->kind == MKB_YAML_MAP && !mkb_yaml_fields(node, "an update", keys, images, err))
        return false;
    if (!images[0] || !images[1])
        return mkb_yaml_fail(node, err, "an update's row is {before: ROW, after: ROW}");
    return read_image(reader, images[0], NULL, &row->before) &&
           read_image(reader, images[1], reader->changes, &row->after);
}
