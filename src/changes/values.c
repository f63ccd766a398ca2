#include "changes/values.h"

#include "base/base64.h"
#include "base/text.h"
#include "base/text_store.h"
#include "dialect/charset.h"
#include "types/decimal.h"
#include "types/family.h"
#include "types/json_diff.h"
#include "types/temporal.h"

/* Holds a number, a date and time, or a step of a key. */
enum {
    SHORT_TEXT = MKB_DECIMAL_TEXT_ROOM
};

/* Those before STYLE_PLAIN are for store_scalar. */
enum style {
    STYLE_INTEGER,
    STYLE_DECIMAL,
    STYLE_TEMPORAL,
    STYLE_PLAIN,  /* its family's text never has anything to escape */
    STYLE_TEXT,   /* its bytes are its text, if they are ASCII */
    STYLE_MEMBER, /* the same for those of an ENUM's member */
    STYLE_DOCUMENT,
    STYLE_OTHER,
};

/* Whether a parser that reads numbers as doubles could change one of this type's. */
static bool needs_quotes(const struct mkb_type *type)
{
    if (type->kind == MKB_TYPE_BIT || type->kind == MKB_TYPE_SET)
        return type->fixed_size > 6;
    return type->kind == MKB_TYPE_DECIMAL || (type->kind == MKB_TYPE_INTEGER && type->width == 8);
}

static enum style style_of(const struct mkb_type *type, enum mkb_change_format format)
{
    if (type->kind == MKB_TYPE_INTEGER)
        return STYLE_INTEGER;
    if (type->kind == MKB_TYPE_DECIMAL)
        return STYLE_DECIMAL;
    if (mkb_type_is_temporal(type))
        return STYLE_TEMPORAL;
    if (mkb_type_is_number(type))
        return STYLE_PLAIN;
    if (type->kind == MKB_TYPE_JSON)
        return STYLE_DOCUMENT;
    if (!mkb_type_has_collation(type) || type->kind == MKB_TYPE_SET)
        return STYLE_OTHER;
    if (type->collation && mkb_collation_is_binary(type->collation))
        return format == MKB_CHANGES_NATIVE && mkb_type_is_string(type) ? STYLE_PLAIN : STYLE_OTHER;
    if (type->collation && !type->collation->charset->keeps_ascii)
        return STYLE_OTHER;
    return type->kind == MKB_TYPE_ENUM ? STYLE_MEMBER : STYLE_TEXT;
}

void mkb_changes_choose_style(struct mkb_change_column *column, const struct mkb_type *type,
                              enum mkb_change_format format)
{
    column->type = type;
    column->style = (uint8_t)style_of(type, format);
    column->quoted =
        !mkb_type_is_number(type) || (format == MKB_CHANGES_NATIVE && needs_quotes(type));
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

/* Text in UTF-8 goes straight from its field. False, with nothing written, if it is other bytes. */
static bool put_utf8(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field)
{
    struct mkb_slice text = mkb_field_body(type, field);
    size_t start = out->size;

    if (!mkb_type_is_string(type) || !type->collation ||
        type->collation->charset->encoding != MKB_ENCODING_UTF8)
        return false;
    mkb_put_byte(out, '"');
    if (mkb_put_json_escaped(out, text)) {
        mkb_put_byte(out, '"');
        return true;
    }
    out->size = start;
    return false;
}

/* Takes a field of any type. */
static bool put_value(struct mkb_change_writer *writer, struct mkb_buf *out,
                      const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    enum mkb_text_form form;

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
    return mkb_stencils_print(&writer->stencils, out, document,
                              writer->format != MKB_CHANGES_MAXWELL, err);
}

static inline uint8_t *store_integer(uint8_t *at, const struct mkb_type *type, const uint8_t *field)
{
    size_t width = type->width;
    uint64_t bits = mkb_load_le(field, width);
    bool negative = !type->is_unsigned && mkb_sign_extend(bits, width) < 0;

    *at = '-';
    return mkb_store_padded(at + negative,
                            negative ? -(uint64_t)mkb_sign_extend(bits, width) : bits, 1);
}

static inline uint8_t *store_scalar(uint8_t *at, const struct mkb_change_column *column,
                                    const uint8_t *field)
{
    const struct mkb_type *type = column->type;

    *at = '"';
    at += column->quoted;
    if (column->style == STYLE_INTEGER)
        at = store_integer(at, type, field);
    else if (column->style == STYLE_DECIMAL)
        at = mkb_decimal_store_text(at, field, type->length, type->scale);
    else
        at = mkb_temporal_store_text(at, type, field);
    if (!at)
        return NULL;
    *at = '"';
    return at + column->quoted;
}

/* NULL unless the text is plain. */
static inline __attribute__((always_inline)) uint8_t *store_if_plain(uint8_t *at,
                                                                     struct mkb_slice text)
{
    if (!mkb_copy_plain(at + 1, text))
        return NULL;
    at[0] = at[text.size + 1] = '"';
    return at + text.size + 2;
}

/* The values that need no more room than their field and a short text; else NULL. */
static inline uint8_t *store_simple(uint8_t *at, const struct mkb_change_column *column,
                                    struct mkb_slice field)
{
    const struct mkb_type *type = column->type;
    struct mkb_slice text;

    if (!field.data)
        return mempcpy(at, "null", 4);
    if (column->style < STYLE_PLAIN)
        return store_scalar(at, column, field.data);
    if (column->style == STYLE_TEXT) {
        text = mkb_field_body(type, field);
        return text.size <= type->max_bytes ? store_if_plain(at, text) : NULL;
    }
    if (column->style != STYLE_MEMBER)
        return NULL;

    uint64_t member = mkb_load_le(field.data, type->fixed_size) - 1;

    return member < type->member_count && type->members[member].size <= SHORT_TEXT
               ? store_if_plain(at, type->members[member])
               : NULL;
}

/* `out` ends with the key, and has room for a quote. */
static inline bool put_styled(struct mkb_change_writer *writer, struct mkb_buf *out,
                              const struct mkb_change_column *column, struct mkb_slice field,
                              struct mkb_error *err)
{
    const struct mkb_type *type = column->type;
    enum mkb_text_form form;

    if (column->style == STYLE_DOCUMENT)
        return put_document(writer, out, mkb_field_body(type, field), err);
    if (column->style != STYLE_PLAIN)
        return put_value(writer, out, type, field, err);
    if (column->quoted)
        out->data[out->size++] = '"';
    if (!mkb_families[type->kind]->print(out, type, field, &form, err))
        return false;
    if (column->quoted)
        mkb_put_byte(out, '"');
    return true;
}

bool mkb_changes_put_members(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_slice *fields, uint32_t first, uint32_t end,
                             struct mkb_error *err)
{
    struct mkb_change_column *column = writer->columns.items + first;
    const uint8_t *names = writer->names.data;
    size_t size = out->size; /* kept in a register, since each store's address waits for it */

    for (const struct mkb_slice *field = fields + first; field < fields + end; field++, column++) {
        size_t key_size = column->key_size, room = key_size + field->size + SHORT_TEXT + 2;

        if (out->capacity - size < room && !mkb_buf_grow(out, room))
            return mkb_fail_memory(err);

        uint8_t *data = out->data;

        column->text_start = size;
        memcpy(data + size, names + column->key_start, MKB_KEY_STEP);
        if (key_size > MKB_KEY_STEP)
            memcpy(data + size, names + column->key_start, key_size);
        size += key_size;

        uint8_t *value_end = store_simple(data + size, column, *field);

        if (value_end) {
            out->size = size = (size_t)(value_end - data);
        } else {
            out->size = size;
            if (!put_styled(writer, out, column, *field, err))
                return false;
            size = out->size;
        }
        column->text_end = size;
    }
    return true;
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

bool mkb_changes_put_partial(struct mkb_change_writer *writer, struct mkb_buf *out, uint32_t index,
                             struct mkb_slice before, struct mkb_slice field, struct mkb_error *err)
{
    const struct mkb_change_column *column = &writer->columns.items[index];
    const struct mkb_type *type = column->type;
    struct mkb_slice diffs = mkb_field_body(type, field);

    mkb_put_bytes(out, writer->names.data + column->key_start, column->key_size);
    if (!before.data)
        return put_diffs(writer, out, diffs, err);
    writer->document.size = 0;
    return mkb_json_diffs_apply(&writer->document, mkb_field_body(type, before), diffs, err) &&
           put_document(writer, out, mkb_buf_slice(&writer->document), err);
}
