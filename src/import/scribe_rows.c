/* The rows of a `rows` step, and their values. */
#include "base/text.h"
#include "binlog/event_rows.h"
#include "dialect/charset.h"
#include "import/scribe.h"
#include "import/yaml_out.h"
#include "types/json_diff.h"

static void put_integer(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field)
{
    uint64_t number = mkb_load_le(field.data, field.size);

    if (type->is_unsigned)
        mkb_put_uint(out, number);
    else
        mkb_put_int(out, mkb_sign_extend(number, field.size));
}

bool mkb_scribe_value(struct mkb_scribe *scribe, const struct mkb_type *type,
                      struct mkb_slice field)
{
    struct mkb_slice stored = mkb_field_body(type, field);
    struct mkb_buf *out = &scribe->text;

    if (type->kind == MKB_TYPE_INTEGER) {
        put_integer(out, type, field);
        return true;
    }
    if (mkb_type_is_string(type) &&
        (!type->collation || mkb_collation_is_binary(type->collation))) {
        (mkb_reads_as_text(stored) ? mkb_put_yaml_string : mkb_put_yaml_hex)(out, stored);
        return true;
    }

    struct mkb_error err;
    struct mkb_value_context values =
        mkb_given_values(&scribe->state.dialect, &scribe->passing, &err);
    enum mkb_text_form form;

    err.status = MKB_OK;
    err.file[0] = err.message[0] = '\0';
    scribe->value.size = scribe->packed.size = 0;
    if (!mkb_field_print(&scribe->value, type, field, &form, &err) || form == MKB_TEXT_HEX ||
        !mkb_field_of_text(&values, type, mkb_buf_slice(&scribe->value), form == MKB_TEXT_NUMBER,
                           &scribe->packed) ||
        !mkb_slice_equal(mkb_buf_slice(&scribe->packed), field) ||
        !mkb_is_utf8(mkb_buf_slice(&scribe->value)))
        mkb_put_yaml_hex(out, stored);
    else
        (form == MKB_TEXT_NUMBER ? mkb_put_slice
                                 : mkb_put_yaml_string)(out, mkb_buf_slice(&scribe->value));
    return err.status != MKB_NO_MEMORY || mkb_fail_memory(scribe->err);
}

static enum mkb_scribed put_changes(struct mkb_scribe *scribe, const struct mkb_type *type,
                                    struct mkb_slice field)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_field_body(type, field));
    struct mkb_buf *out = &scribe->text, *scratch = &scribe->scratch;

    mkb_put_byte(out, '[');
    while (in.left) {
        const uint8_t *start = in.at;
        struct mkb_json_diff diff;

        if (!mkb_json_diff_decode(&in, &diff, &(struct mkb_error){0}) || !mkb_is_utf8(diff.path))
            return MKB_NEEDS_RAW;
        scratch->size = 0;
        mkb_json_diff_encode(scratch, &diff);
        if (scratch->size != (size_t)(in.at - start))
            return MKB_NEEDS_RAW;
        mkb_put_format(out, "[%s, ", mkb_json_change_names[diff.operation]);
        mkb_put_yaml_string(out, diff.path);
        if (diff.operation != MKB_JSON_DIFF_REMOVE) {
            scratch->size = 0;
            mkb_put_field(scratch, type, diff.document);
            mkb_put_text(out, ", ");
            if (!mkb_buf_check(scratch, scribe->err) ||
                !mkb_scribe_value(scribe, type, mkb_buf_slice(scratch)))
                return MKB_SCRIBE_FAILED;
        }
        mkb_put_text(out, in.left ? "], " : "]");
    }
    mkb_put_byte(out, ']');
    return MKB_SCRIBED;
}

struct padding {
    uint8_t ones, known; /* enum mkb_padding */
};

/* False unless the spare bits are all zeros or all ones, and as in the earlier bitmaps. */
static bool note_padding(struct padding *padding, enum mkb_padding which, const uint8_t *bitmap,
                         uint32_t count)
{
    if (!bitmap || count % 8 == 0)
        return true;

    unsigned spare = bitmap[count / 8] >> count % 8;

    if (!(padding->known & which))
        padding->ones = (uint8_t)(spare ? padding->ones | which : padding->ones & ~which);
    padding->known |= which;
    return spare == (padding->ones & which ? 0xffU >> count % 8 : 0);
}

static bool has_usual_options(struct mkb_scribe *scribe, const struct mkb_schema *schema,
                              const struct mkb_image *image)
{
    for (uint32_t i = 0; image->partial && i < schema->column_count; i++) {
        if (mkb_image_is_partial(image, i) && !image->fields[i].data)
            return false;
    }
    scribe->scratch.size = 0;
    mkb_given_put_row_options(&scribe->scratch, schema, image->partial);
    return mkb_slice_equal(mkb_buf_slice(&scribe->scratch), image->options);
}

static enum mkb_scribed put_image(struct mkb_scribe *scribe, const struct mkb_scribed_table *table,
                                  const struct mkb_image *image, struct padding *padding)
{
    const struct mkb_schema *schema = &table->given.schema;
    bool is_full = image->held == schema->column_count;
    struct mkb_buf *out = &scribe->text;
    enum mkb_scribed result = MKB_SCRIBED;

    if (scribe->is_exact &&
        (!note_padding(padding, MKB_PADS_NULLS, image->bytes.data, image->held) ||
         (image->options.size && !has_usual_options(scribe, schema, image))))
        return MKB_NEEDS_RAW;
    mkb_put_byte(out, is_full ? '[' : '{');
    for (uint32_t i = 0, held = 0; result == MKB_SCRIBED && i < schema->column_count; i++) {
        const struct mkb_column *column = &schema->columns[i];

        if (!is_full && !mkb_bit(image->columns, i))
            continue;
        mkb_put_bytes(out, ", ", held++ ? 2 : 0);
        if (!is_full && table->has_names)
            mkb_put_yaml_name(out, column->name);
        else if (!is_full)
            mkb_put_uint(out, i + 1);
        mkb_put_bytes(out, ": ", is_full ? 0 : 2);
        if (!image->fields[i].data)
            mkb_put_text(out, "null");
        else if (mkb_image_is_partial(image, i))
            result = put_changes(scribe, &column->type, image->fields[i]);
        else if (!mkb_scribe_value(scribe, &column->type, image->fields[i]))
            result = MKB_SCRIBE_FAILED;
    }
    mkb_put_byte(out, is_full ? ']' : '}');
    return result;
}

static enum mkb_scribed put_row(struct mkb_scribe *scribe, const struct mkb_scribed_table *table,
                                const struct mkb_row_walk *walk, struct padding *padding)
{
    enum mkb_scribed result;

    if (!walk->before.columns || !walk->after.columns)
        return put_image(scribe, table, walk->before.columns ? &walk->before : &walk->after,
                         padding);
    mkb_put_text(&scribe->text, "{before: ");
    result = put_image(scribe, table, &walk->before, padding);
    mkb_put_text(&scribe->text, ", after: ");
    if (result == MKB_SCRIBED)
        result = put_image(scribe, table, &walk->after, padding);
    mkb_put_byte(&scribe->text, '}');
    return result;
}

enum mkb_scribed mkb_scribe_rows(struct mkb_scribe *scribe, const struct mkb_scribed_table *table,
                                 struct mkb_given_event *given)
{
    const struct mkb_event *event = &given->event;
    const struct mkb_rows *rows = &event->body.rows;
    struct padding padding = {table->given.padding[rows->kind]};
    struct mkb_buf *out = &scribe->text;
    struct mkb_error ignored = {0};
    struct mkb_row_walk walk;
    bool has_several = false;
    bool is_regular =
        note_padding(&padding, MKB_PADS_COLUMNS, rows->columns, rows->column_count) &&
        note_padding(&padding, MKB_PADS_AFTER_COLUMNS, rows->after_columns, rows->column_count);

    if (!event->plain.size || !mkb_rows_start_certain(event, &walk, &ignored) ||
        (scribe->is_exact && !is_regular))
        return MKB_NEEDS_RAW;
    mkb_put_byte(out, '{');
    mkb_put_text(out, mkb_rows_keys[rows->kind]);
    mkb_put_text(out, ": ");
    mkb_put_yaml_name(out, table->name);
    mkb_put_text(out, ", values: [");
    while (mkb_row_walk_more(&walk)) {
        if (!mkb_row_walk_next(&walk, &ignored))
            return MKB_NEEDS_RAW;
        has_several |= mkb_row_walk_more(&walk);
        mkb_put_text(out, has_several ? "\n      " : "");

        enum mkb_scribed result = put_row(scribe, table, &walk, &padding);

        if (result != MKB_SCRIBED)
            return result;
        mkb_put_text(out, has_several ? "," : "");
        mkb_arena_reset(&scribe->passing);
    }
    mkb_put_text(out, has_several ? "\n    ]}" : "]}");
    given->padding = padding.ones;
    return MKB_SCRIBED;
}
