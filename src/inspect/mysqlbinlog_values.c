/* How mysqlbinlog spells the value of each type. */
#include "inspect/mysqlbinlog.h"

#include <locale.h>

#include "binlog/event_rows.h"
#include "types/json_binary.h"
#include "types/json_diff.h"
#include "types/temporal.h"

void mkb_put_c_double(struct mkb_buf *out, const char *format, double value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(plain);

    mkb_put_format(out, format, value);
    out->failed |= !plain;
    uselocale(before);
    if (plain)
        freelocale(plain);
}

typedef uint8_t byte_block __attribute__((vector_size(16)));

static inline uint8_t *store_escape(uint8_t *at, uint8_t c, bool has_letters)
{
    static const char letters[128] = {['\b'] = 'b', ['\f'] = 'f',  ['\t'] = 't', ['\n'] = 'n',
                                      ['\r'] = 'r', ['\''] = '\'', ['\\'] = '\\'};

    *at++ = '\\';
    if (has_letters && letters[c])
        return mkb_store_le(at, letters[c], 1);
    *at++ = 'x';
    *at++ = "0123456789abcdef"[c >> 4];
    return mkb_store_le(at, "0123456789abcdef"[c & 15], 1);
}

/* MariaDB's client leaves quotes and backslashes as they are. */
static void put_quoted(struct mkb_value_printer *printer, struct mkb_slice text)
{
    const bool escapes = !printer->client->has[MKB_CLIENT_IS_MARIADB];
    const bool has_letters = printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8];
    const uint8_t quote = escapes ? '\'' : 0, backslash = escapes ? '\\' : 0;
    uint8_t *start = mkb_buf_reserve(printer->out, 4 * text.size + 2), *at = start;

    if (!at)
        return;
    *at++ = '\'';
    for (size_t i = 0; i < text.size;) {
        size_t end = MKB_MIN(i + sizeof(byte_block), text.size);
        uint64_t found[2] = {1, 1};
        byte_block block;

        if (end - i == sizeof block) {
            memcpy(&block, text.data + i, sizeof block);
            memcpy(at, &block, sizeof block);
            block = (byte_block)((block < 0x20) | (block == quote) | (block == backslash));
            memcpy(found, &block, sizeof found);
        }
        if (!(found[0] | found[1])) {
            at += sizeof block;
            i = end;
        }
        for (; i < end; i++) {
            uint8_t c = text.data[i];

            if (c >= 0x20 && c != quote && c != backslash)
                *at++ = c;
            else
                at = store_escape(at, c, has_letters);
        }
    }
    *at++ = '\'';
    printer->out->size += (size_t)(at - start);
}

static void put_bits(struct mkb_buf *out, struct mkb_slice bytes, size_t count)
{
    mkb_put_text(out, "b'");
    for (size_t bit = 8 * bytes.size - count; bit < 8 * bytes.size; bit++)
        mkb_put_byte(out, '0' + (bytes.data[bit / 8] >> (7 - bit % 8) & 1));
    mkb_put_byte(out, '\'');
}

/* The client cannot tell whether a column is unsigned, so it gives a negative value both ways. */
static void put_integer(struct mkb_buf *out, struct mkb_slice field)
{
    uint64_t stored = mkb_load_le(field.data, field.size);
    int64_t value = mkb_sign_extend(stored, field.size);

    mkb_put_int(out, value);
    if (value < 0) {
        mkb_put_labelled(out, " (", stored);
        mkb_put_byte(out, ')');
    }
}

static void put_timestamp(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field)
{
    int64_t micros = mkb_timestamp_load(field.data, type);

    mkb_put_int(out, micros / MKB_MICROS_PER_SECOND);
    if (type->scale) {
        mkb_put_byte(out, '.');
        mkb_put_padded(out, micros % MKB_MICROS_PER_SECOND / mkb_fraction_unit(type->scale),
                       type->scale);
    }
}

static void put_date(struct mkb_buf *out, uint64_t stored)
{
    mkb_put_byte(out, '\'');
    mkb_put_padded(out, stored >> 9, 4);
    mkb_put_byte(out, ':');
    mkb_put_padded(out, stored >> 5 & 15, 2);
    mkb_put_byte(out, ':');
    mkb_put_padded(out, stored & 31, 2);
    mkb_put_byte(out, '\'');
}

static void put_vector(struct mkb_buf *out, struct mkb_slice floats)
{
    mkb_put_byte(out, '[');
    for (size_t i = 0; i + sizeof(float) <= floats.size; i += sizeof(float))
        mkb_put_c_double(out, i ? ",%.5e" : "%.5e", mkb_load_float(floats.data + i));
    mkb_put_byte(out, ']');
}

/* A document that is one string or date is shown without its double quotes. */
static bool put_document(struct mkb_value_printer *printer, struct mkb_slice document)
{
    struct mkb_error malformed;
    struct mkb_json_item item;
    struct mkb_slice text;

    printer->scratch->size = 0;
    if (!mkb_json_print(printer->scratch, document, &malformed) || printer->scratch->failed)
        return false;
    text = mkb_buf_slice(printer->scratch);
    if (text.data[0] == '"' && mkb_json_root(document, &item))
        text =
            item.type == MKB_JSON_STRING ? item.bytes : mkb_slice_of(text.data + 1, text.size - 2);
    put_quoted(printer, text);
    return true;
}

bool mkb_mysqlbinlog_value(struct mkb_value_printer *printer, const struct mkb_type *type,
                           struct mkb_slice field)
{
    struct mkb_buf *out = printer->out;
    struct mkb_error malformed;
    enum mkb_text_form form;
    bool ok = true;

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        put_integer(out, field);
        break;
    case MKB_TYPE_FLOAT:
        mkb_put_c_double(out, "%-20g", mkb_load_float(field.data));
        break;
    case MKB_TYPE_DOUBLE:
        mkb_put_c_double(out, "%.20g", mkb_load_double(field.data));
        break;
    case MKB_TYPE_BIT:
    case MKB_TYPE_SET:
        put_bits(out, field, type->kind == MKB_TYPE_BIT ? type->length : 8 * field.size);
        break;
    case MKB_TYPE_YEAR:
        mkb_put_uint(out, 1900 + field.data[0]);
        break;
    case MKB_TYPE_ENUM:
        mkb_put_uint(out, mkb_load_le(field.data, field.size));
        break;
    case MKB_TYPE_DATE:
        put_date(out, mkb_load_le(field.data, 3));
        break;
    case MKB_TYPE_TIMESTAMP:
        put_timestamp(out, type, field);
        break;
    case MKB_TYPE_DECIMAL:
        return mkb_families[type->kind]->print(out, type, field, &form, &malformed);
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
        mkb_put_byte(out, '\'');
        ok = mkb_families[type->kind]->print(out, type, field, &form, &malformed);
        mkb_put_byte(out, '\'');
        break;
    case MKB_TYPE_VECTOR:
        put_vector(out, mkb_field_body(type, field));
        break;
    default:
        if (type->kind == MKB_TYPE_JSON && printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8])
            return put_document(printer, mkb_field_body(type, field));
        put_quoted(printer, mkb_field_body(type, field));
    }
    return ok;
}

static const char *function_of(const struct mkb_json_diff *diff)
{
    if (diff->operation != MKB_JSON_DIFF_INSERT)
        return diff->operation == MKB_JSON_DIFF_REMOVE ? "JSON_REMOVE(" : "JSON_REPLACE(";
    return diff->path.size && diff->path.data[diff->path.size - 1] == ']' ? "JSON_ARRAY_INSERT("
                                                                          : "JSON_INSERT(";
}

static bool put_json_argument(struct mkb_value_printer *printer, struct mkb_slice document)
{
    struct mkb_error malformed;
    struct mkb_json_item item;

    if (!mkb_json_root(document, &item))
        return false;
    if (item.type == MKB_JSON_STRING ||
        (item.type == MKB_JSON_OPAQUE && item.field_code != MKB_FIELD_DECIMAL))
        return put_document(printer, document);
    if (!mkb_json_is_container(item.type))
        return mkb_json_print(printer->out, document, &malformed);
    mkb_put_text(printer->out, "CAST(");
    if (!put_document(printer, document))
        return false;
    mkb_put_text(printer->out, " AS JSON)");
    return true;
}

/* The first change is the innermost call, so the functions are named from the last to the first. */
static bool put_json_functions(struct mkb_value_printer *printer, struct mkb_slice diffs)
{
    struct mkb_buf *calls = printer->scratch;
    const char *function = NULL;
    struct mkb_error malformed;
    struct mkb_json_diff diff;

    calls->size = 0;
    for (struct mkb_cursor in = mkb_cursor_of(diffs); in.left;) {
        if (!mkb_json_diff_decode(&in, &diff, &malformed))
            return false;
        if (function != function_of(&diff)) {
            function = function_of(&diff);
            mkb_put_bytes(calls, (const void *)&function, sizeof function);
        }
    }
    for (size_t end = calls->failed ? 0 : calls->size; end; end -= sizeof function) {
        memcpy((void *)&function, calls->data + end - sizeof function, sizeof function);
        mkb_put_text(printer->out, function);
        mkb_put_text(printer->out, end > sizeof function ? "\n###      " : "");
    }
    return true;
}

bool mkb_mysqlbinlog_json_changes(struct mkb_value_printer *printer, uint32_t column,
                                  struct mkb_slice diffs)
{
    struct mkb_buf *out = printer->out;
    const char *function = NULL;
    struct mkb_error malformed;
    struct mkb_json_diff diff;

    if (!put_json_functions(printer, diffs))
        return false;
    mkb_put_labelled(out, "@", column + 1);
    for (struct mkb_cursor in = mkb_cursor_of(diffs);
         in.left && mkb_json_diff_decode(&in, &diff, &malformed); function = function_of(&diff)) {
        mkb_put_text(out, function && function != function_of(&diff) ? ")" : "");
        mkb_put_text(out, function ? ",\n###      " : ", ");
        put_quoted(printer, diff.path);
        if (diff.operation == MKB_JSON_DIFF_REMOVE)
            continue;
        mkb_put_text(out, ", ");
        if (!put_json_argument(printer, diff.document))
            return false;
    }
    mkb_put_text(out, function ? ")" : "");
    return true;
}
