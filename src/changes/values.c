#include "changes/values.h"

#include "base/base64.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "types/family.h"
#include "types/json_diff.h"

/* Whether a parser that reads numbers as doubles could change one of this type's. */
static bool needs_quotes(const struct mkb_type *type)
{
    if (type->kind == MKB_TYPE_BIT || type->kind == MKB_TYPE_SET)
        return type->fixed_size > 6;
    return type->kind == MKB_TYPE_DECIMAL || (type->kind == MKB_TYPE_INTEGER && type->width == 8);
}

static void put_quoted(struct mkb_buf *out, struct mkb_slice plain)
{
    uint8_t *at = mkb_buf_extend(out, plain.size + 2);

    if (!at)
        return;
    at[0] = at[plain.size + 1] = '"';
    if (plain.size)
        memcpy(at + 1, plain.data, plain.size);
}

static void put_native(struct mkb_buf *out, const struct mkb_type *type, enum mkb_text_form form,
                       struct mkb_slice text)
{
    bool could_be_text =
        mkb_type_is_string(type) && !(type->collation && mkb_collation_is_binary(type->collation));

    if (form == MKB_TEXT_NUMBER && !needs_quotes(type)) {
        mkb_put_slice(out, text);
    } else if (form == MKB_TEXT_HEX && could_be_text) {
        mkb_put_text(out, "{\"hex\":");
        put_quoted(out, text);
        mkb_put_byte(out, '}');
    } else if (form == MKB_TEXT_NUMBER || form == MKB_TEXT_HEX) {
        put_quoted(out, text);
    } else {
        mkb_put_json_string(out, text);
    }
}

static void put_members(struct mkb_buf *out, struct mkb_slice names)
{
    mkb_put_byte(out, '[');
    for (size_t start = 0, end; start < names.size; start = end + 1) {
        const uint8_t *comma = memchr(names.data + start, ',', names.size - start);

        end = comma ? (size_t)(comma - names.data) : names.size;
        mkb_put_text(out, start ? "," : "");
        mkb_put_json_string(out, mkb_slice_of(names.data + start, end - start));
    }
    mkb_put_byte(out, ']');
}

static void put_maxwell(struct mkb_buf *out, const struct mkb_type *type, struct mkb_buf *scratch,
                        enum mkb_text_form form, struct mkb_slice text)
{
    if (form == MKB_TEXT_HEX) {
        /* Not the field's bytes, which lack the padding of a BINARY. */
        scratch->size = 0;
        mkb_parse_hex(text, scratch);
        mkb_put_byte(out, '"');
        mkb_put_base64(out, mkb_buf_slice(scratch), "");
        mkb_put_byte(out, '"');
    } else if (form != MKB_TEXT_STRING) {
        mkb_put_slice(out, text);
    } else if (type->kind == MKB_TYPE_SET) {
        put_members(out, text);
    } else {
        mkb_put_json_string(out, text);
    }
}

/* Numbers, dates and times have nothing to escape, so they are printed where they belong. */
static bool put_plain(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                      bool quoted, struct mkb_error *err)
{
    enum mkb_text_form form;

    if (quoted)
        mkb_put_byte(out, '"');
    if (!mkb_families[type->kind]->print(out, type, field, &form, err))
        return false;
    if (quoted)
        mkb_put_byte(out, '"');
    return true;
}

/* Text in UTF-8 goes straight from its field. False, with nothing written, if it is other bytes. */
static bool put_utf8(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field)
{
    struct mkb_slice text = mkb_field_body(type, field);
    size_t start = out->size;

    if (!mkb_type_is_string(type) || !type->collation ||
        type->collation->charset->encoding != MKB_ENCODING_UTF8)
        return false;
    mkb_put_json_string(out, text);
    if (out->size - start == text.size + 2 || mkb_is_utf8(text))
        return true;
    out->size = start;
    return false;
}

bool mkb_changes_put_value(struct mkb_change_writer *writer, struct mkb_buf *out,
                           const struct mkb_type *type, struct mkb_slice field,
                           struct mkb_error *err)
{
    enum mkb_text_form form;

    if (mkb_type_is_number(type))
        return put_plain(out, type, field,
                         writer->format == MKB_CHANGES_NATIVE && needs_quotes(type), err);
    if (mkb_type_is_temporal(type))
        return put_plain(out, type, field, true, err);
    if (put_utf8(out, type, field))
        return true;
    writer->text.size = 0;
    if (!mkb_field_print(&writer->text, type, field, &form, err))
        return false;
    if (writer->format == MKB_CHANGES_MAXWELL)
        put_maxwell(out, type, &writer->document, form, mkb_buf_slice(&writer->text));
    else
        put_native(out, type, form, mkb_buf_slice(&writer->text));
    return mkb_buf_check(&writer->document, err);
}

static bool put_document(struct mkb_change_writer *writer, struct mkb_buf *out,
                         struct mkb_slice document, struct mkb_error *err)
{
    if (writer->format == MKB_CHANGES_MAXWELL)
        return mkb_json_print(out, document, err);
    writer->text.size = 0;
    if (!mkb_json_print(&writer->text, document, err))
        return false;
    mkb_put_json_string(out, mkb_buf_slice(&writer->text));
    return mkb_buf_check(&writer->text, err);
}

static bool put_diffs(struct mkb_change_writer *writer, struct mkb_buf *out, struct mkb_slice diffs,
                      struct mkb_error *err)
{
    static const char *const operations[] = {"replace", "insert", "remove"};
    struct mkb_cursor in = mkb_cursor_of(diffs);

    mkb_put_text(out, "{\"diffs\":[");
    while (in.left) {
        struct mkb_json_diff diff;

        if (!mkb_json_diff_decode(&in, &diff, err))
            return false;
        mkb_put_format(out, "{\"op\":\"%s\",\"path\":", operations[diff.operation]);
        mkb_put_json_string(out, diff.path);
        if (diff.operation != MKB_JSON_DIFF_REMOVE) {
            mkb_put_text(out, ",\"value\":");
            if (!put_document(writer, out, diff.document, err))
                return false;
        }
        mkb_put_text(out, in.left ? "}," : "}");
    }
    mkb_put_text(out, "]}");
    return true;
}

bool mkb_changes_put_partial(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_type *type, struct mkb_slice before,
                             struct mkb_slice field, struct mkb_error *err)
{
    struct mkb_slice diffs = mkb_field_body(type, field);

    if (!before.data)
        return put_diffs(writer, out, diffs, err);
    writer->document.size = 0;
    return mkb_json_diffs_apply(&writer->document, mkb_field_body(type, before), diffs, err) &&
           put_document(writer, out, mkb_buf_slice(&writer->document), err);
}
