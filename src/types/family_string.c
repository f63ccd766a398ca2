/*
 * CHAR, VARCHAR, TEXT and their binary twins: a little-endian length, then the bytes. CHAR is
 * logged without its trailing spaces, and BINARY without its trailing zeros.
 *
 * Metadata, with n the most bytes:
 *   CHAR     STRING's code with bits 8 and 9 of n XORed into bits 4 and 5; the low byte of n
 *   VARCHAR  n, little-endian
 *   TEXT     the size of the length
 */
#include <float.h>

#include "base/sql_error.h"
#include "dialect/sql_mode.h"
#include "types/decimal.h"
#include "types/real.h"
#include "types/scalar.h"

enum {
    MOST_CHAR_LENGTH = 255,
    CHAR_HIGH_BITS = 0x30,
    NUMBER_TEXT_SIZE = 400,
};

static bool is_binary(const struct mkb_type *type)
{
    return type->collation && mkb_collation_is_binary(type->collation);
}

/* A log may not say, and then the bytes are taken as they are. */
static const struct mkb_collation *collation_of(const struct mkb_type *type)
{
    return type->collation ? type->collation : mkb_collation_by_id(MKB_BINARY);
}

static bool derive_sizes(struct mkb_type *type)
{
    if (type->kind == MKB_TYPE_BLOB) {
        type->prefix_size = type->width = type->meta[0];
        if (type->width < 1 || type->width > 4)
            return false;
        type->max_bytes = UINT32_MAX >> (32 - 8 * type->width);
        return true;
    }
    if (type->kind == MKB_TYPE_VARCHAR)
        type->max_bytes = (uint32_t)mkb_load_le(type->meta, 2);
    else
        type->max_bytes = (~type->meta[0] & CHAR_HIGH_BITS) << 4 | type->meta[1];
    type->prefix_size = type->max_bytes > UINT8_MAX ? 2 : 1;
    return type->kind == MKB_TYPE_VARCHAR || (type->meta[0] | CHAR_HIGH_BITS) == MKB_FIELD_STRING;
}

static bool decode(struct mkb_type *type)
{
    bool valid = derive_sizes(type);

    type->has_length = type->kind != MKB_TYPE_BLOB;
    type->length = type->has_length ? type->max_bytes : 0;
    return valid;
}

static uint8_t blob_width(const struct mkb_type *type, uint64_t bytes)
{
    if (type->width)
        return type->width;
    return !bytes ? 2 : 1 + (bytes > 0xff) + (bytes > 0xffff) + (bytes > 0xffffff);
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    uint32_t per_character = collation_of(type)->charset->max_bytes;
    uint32_t most = type->kind == MKB_TYPE_CHAR ? MOST_CHAR_LENGTH : UINT16_MAX / per_character;

    (void)dialect;
    if (type->kind == MKB_TYPE_CHAR && !type->has_length && !type->length)
        type->length = 1;

    uint64_t bytes = (uint64_t)type->length * per_character;

    type->meta_size = type->kind == MKB_TYPE_BLOB ? 1 : 2;
    if (type->kind == MKB_TYPE_BLOB) {
        type->code = MKB_FIELD_BLOB;
        type->meta[0] = blob_width(type, bytes);
        type->length = 0;
        type->has_length = false;
    } else if (type->length > most) {
        return mkb_fail_sql(err, ER_TOO_BIG_FIELDLENGTH,
                            "the length can be at most %u; use BLOB or TEXT instead", most);
    } else if (type->kind == MKB_TYPE_VARCHAR) {
        type->code = MKB_FIELD_VARCHAR;
        mkb_store_le(type->meta, bytes, 2);
    } else {
        type->code = MKB_FIELD_STRING;
        type->meta[0] = MKB_FIELD_STRING ^ (bytes >> 4 & CHAR_HIGH_BITS);
        type->meta[1] = (uint8_t)bytes;
    }
    return derive_sizes(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    static const char sizes[][7] = {[1] = "tiny", [2] = "", [3] = "medium", [4] = "long"};

    (void)dialect;
    if (type->kind == MKB_TYPE_BLOB)
        mkb_put_format(out, "%s%s", sizes[type->width],
                       mkb_collation_is_binary(collation_of(type)) ? "blob" : "text");
    else
        mkb_put_format(out, "%s%s(%u)", type->kind == MKB_TYPE_VARCHAR ? "var" : "",
                       is_binary(type) ? "binary" : "char",
                       type->max_bytes / collation_of(type)->charset->max_bytes);
}

static inline struct mkb_slice without_padding(const struct mkb_type *type, struct mkb_slice text)
{
    if (type->kind != MKB_TYPE_CHAR || !type->collation)
        return text;
    if (!is_binary(type))
        return mkb_charset_trim(type->collation->charset, text);
    while (text.size && !text.data[text.size - 1])
        text.size--;
    return text;
}

static size_t most_characters(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_BLOB ? type->max_bytes : type->length;
}

static bool adjust_length(struct mkb_value_context *context, const struct mkb_type *type)
{
    return mkb_adjust(context, ER_DATA_TOO_LONG, "the value is longer than the column's %zu %s",
                      most_characters(type),
                      type->kind == MKB_TYPE_BLOB || is_binary(type) ? "bytes" : "characters");
}

static bool adjust_characters(struct mkb_value_context *context, const struct mkb_charset *charset)
{
    return mkb_adjust(context, ER_TRUNCATED_WRONG_VALUE_FOR_FIELD,
                      "the text has bytes or characters that the column's character set, %s, lacks",
                      charset->name);
}

/* Whether a column loses `rest` without a warning. The server reads it in the column's set. */
static bool is_blank(const struct mkb_charset *column, struct mkb_slice rest)
{
    if (column->encoding == MKB_ENCODING_BINARY)
        return !rest.size;
    return !(column->min_bytes > 1 ? mkb_charset_trim(column, rest) : mkb_slice_trim(rest)).size;
}

static size_t storable_size(const struct mkb_value_context *context, const struct mkb_type *type,
                            struct mkb_slice text)
{
    const struct mkb_charset *charset = collation_of(type)->charset;
    size_t size =
        mkb_charset_span(charset, mkb_slice_of(text.data, MKB_MIN(text.size, type->max_bytes)),
                         most_characters(type));

    if (charset->encoding != MKB_ENCODING_ASCII ||
        !context->dialect->has[MKB_ASCII_COLUMNS_REJECT_HIGH_BYTES])
        return size;
    return mkb_ascii_run(mkb_slice_of(text.data, size));
}

/* Stores as much as fits of `text`, which is in the column's character set. */
static bool put_text(struct mkb_value_context *context, const struct mkb_type *type,
                     struct mkb_slice text, bool converted, struct mkb_buf *out)
{
    const struct mkb_charset *charset = collation_of(type)->charset;
    struct mkb_slice kept = mkb_slice_of(text.data, storable_size(context, type, text));

    mkb_put_field(out, type, without_padding(type, kept));
    if (kept.size == text.size)
        return true;

    struct mkb_slice rest = mkb_slice_after(text, kept.size);

    bool has_room =
        kept.size < type->max_bytes && mkb_charset_length(charset, kept) < most_characters(type);
    bool is_split = mkb_char_size(charset, rest) > type->max_bytes - kept.size;

    if (has_room &&
        (!is_split || (!converted && context->dialect->has[MKB_SPLIT_CHARACTER_IS_INCORRECT])))
        return adjust_characters(context, charset);
    return is_blank(charset, rest) || adjust_length(context, type);
}

static void mend(struct mkb_buf *out, const struct mkb_charset *charset, struct mkb_slice text)
{
    struct mkb_cursor in = mkb_cursor_of(text);

    while (in.left) {
        size_t sound = mkb_charset_span(charset, mkb_slice_of(in.at, in.left), SIZE_MAX);

        mkb_put_slice(out, mkb_take(&in, sound));
        if (in.left) {
            mkb_charset_repeat(out, charset, '?', 1);
            mkb_take_byte(&in);
        }
    }
}

/* Bytes for a set of wide characters get leading zeros, to make the first one whole. */
static bool align(struct mkb_value_context *context, const struct mkb_charset *charset,
                  struct mkb_slice *bytes)
{
    struct mkb_buf aligned = {0};

    mkb_put_repeat(&aligned, 0, charset->min_bytes - bytes->size % charset->min_bytes);
    mkb_put_slice(&aligned, *bytes);
    return mkb_keep_scratch(context, &aligned, bytes);
}

static bool pack_string(struct mkb_value_context *context, const struct mkb_type *type,
                        const struct mkb_charset *from, struct mkb_slice text, struct mkb_buf *out)
{
    const struct mkb_charset *to = collation_of(type)->charset;

    if (from->encoding == MKB_ENCODING_BINARY && text.size % to->min_bytes &&
        !align(context, to, &text))
        return false;

    bool copies = mkb_charset_same_bytes(to, from, text) &&
                  (to->min_bytes == 1 || text.size % to->min_bytes == 0);
    bool lossy = copies && context->dialect->has[MKB_MENDS_ILL_FORMED_TEXT] &&
                 !mkb_charset_valid(to, mkb_charset_left(to, text, most_characters(type)));

    if (copies && !lossy)
        return put_text(context, type, text, from != to && from->encoding != MKB_ENCODING_BINARY,
                        out);

    /* A character that is cut off anyway need not convert. */
    struct mkb_slice head = from->encoding == MKB_ENCODING_BINARY
                                ? text
                                : mkb_charset_left(from, text, most_characters(type));
    struct mkb_buf converted = {0};

    if (copies)
        mend(&converted, to, head);

    bool ok = (copies ? mkb_buf_check(&converted, context->err)
                      : mkb_charset_convert(&converted, to, from, head, &lossy, context->err)) &&
              (!lossy || adjust_characters(context, to)) &&
              put_text(context, type, mkb_buf_slice(&converted), !copies, out) &&
              (is_blank(to, mkb_slice_after(text, head.size)) || adjust_length(context, type));

    mkb_buf_free(&converted);
    return ok;
}

/* Unlike an expression, a column takes all of a decimal's digits, and rounds a double to fit. */
static bool pack_fraction(struct mkb_value_context *context, const struct mkb_type *type,
                          const struct mkb_value *value, struct mkb_buf *out)
{
    char memory[NUMBER_TEXT_SIZE];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);
    int width = (int)MKB_MIN(most_characters(type), sizeof memory - 1);

    if (value->kind == MKB_VALUE_DECIMAL)
        mkb_decimal_print(&text, value->decimal);
    else if (!mkb_put_double_within(&text, value->real, DBL_DECIMAL_DIG, width) &&
             !adjust_length(context, type))
        return false;
    return pack_string(context, type, mkb_charset_utf8(), mkb_buf_slice(&text), out);
}

static bool wraps(const struct mkb_value_context *context, const struct mkb_type *type,
                  const struct mkb_value *value)
{
    const struct mkb_charset *to = collation_of(type)->charset;

    if (type->kind != MKB_TYPE_BLOB || !value->origin || value->origin->kind != MKB_TYPE_BLOB ||
        value->bytes.size <= type->max_bytes || context->alters)
        return false;
    return context->dialect->has[MKB_BLOB_COPIES_WRAP] &&
           (is_binary(type) || to == value->collation->charset ||
            (is_binary(value->origin) && to->max_bytes == 1));
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value string;

    if (value->kind == MKB_VALUE_STRING && !value->origin) {
        const struct mkb_charset *from = value->collation->charset;

        if (value->bytes.size > most_characters(type) || !from->keeps_ascii ||
            !collation_of(type)->charset->keeps_ascii || !mkb_is_ascii(value->bytes))
            return pack_string(context, type, from, value->bytes, out);
        mkb_put_field(out, type, without_padding(type, value->bytes));
        return true;
    }

    if (wraps(context, type, value)) {
        mkb_put_field(out, type,
                      mkb_slice_of(value->bytes.data, value->bytes.size & type->max_bytes));
        return true;
    }

    /* Only ALTER TABLE and TEXT columns take a number as its column shows it. */
    struct mkb_value plain = *value;

    if (value->origin && value->origin->kind == MKB_TYPE_BIT &&
        (context->alters || type->kind != MKB_TYPE_BLOB))
        plain = (struct mkb_value){MKB_VALUE_UINT, .natural = value->ordinal};
    if (value->kind < MKB_VALUE_STRING && !context->alters && type->kind != MKB_TYPE_BLOB)
        plain.origin = NULL;
    if ((plain.kind == MKB_VALUE_DOUBLE || plain.kind == MKB_VALUE_DECIMAL) && !plain.origin)
        return pack_fraction(context, type, &plain, out);
    if (mkb_value_to_string(context, &plain, NULL, &string) &&
        pack_string(context, type, string.collation->charset, string.bytes, out))
        return true;
    if (context->err->sql_code == ER_DATA_TOO_LONG && type->kind == MKB_TYPE_VARCHAR &&
        mkb_is_short_cut(context, value, type->kind) &&
        value->origin->collation == type->collation &&
        value->origin->prefix_size == type->prefix_size)
        context->err->sql_code = ER_WARN_DATA_TRUNCATED;
    return false;
}

static bool check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    return field.size - type->prefix_size <= type->max_bytes ||
           mkb_fail(err, MKB_CORRUPT, "a string has %zu bytes, but its column holds only %u",
                    field.size - type->prefix_size, type->max_bytes);
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    value->kind = MKB_VALUE_STRING;
    value->collation = collation_of(type);
    value->bytes = mkb_field_body(type, field);
    if (!check(type, field, context->err))
        return false;
    if (type->kind != MKB_TYPE_CHAR || !type->collation ||
        !(is_binary(type) || context->sql_mode & MKB_MODE_PAD_CHAR_TO_FULL_LENGTH))
        return true;

    const struct mkb_charset *charset = type->collation->charset;
    size_t full = type->max_bytes / charset->max_bytes;
    size_t length = mkb_charset_length(charset, value->bytes);
    struct mkb_buf padded = {0};

    if (length >= full)
        return true;
    mkb_put_slice(&padded, value->bytes);
    mkb_charset_repeat(&padded, charset, is_binary(type) ? 0 : ' ', full - length);
    return mkb_keep_scratch(context, &padded, &value->bytes);
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    struct mkb_slice text = mkb_field_body(type, field);

    if (!check(type, field, err) || !mkb_print_text(out, type->collation, text, form, err))
        return false;
    if (type->kind == MKB_TYPE_CHAR && is_binary(type))
        mkb_put_repeat(out, '0', 2 * (type->max_bytes - text.size));
    return true;
}

static bool sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     uint32_t prefix, struct mkb_error *err)
{
    const struct mkb_collation *collation = collation_of(type);
    struct mkb_slice text = mkb_field_body(type, field);

    if (prefix)
        text = without_padding(type, mkb_charset_left(collation->charset, text, prefix));
    return mkb_collation_sort_key(out, collation, text, err);
}

const struct mkb_family mkb_string_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .unpack = unpack,
    .check = check,
    .print = print,
    .sort_key = sort_key,
};
