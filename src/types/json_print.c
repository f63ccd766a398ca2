/* Checking a binary document, and printing it as the server does, in one walk. */
#include "base/base64.h"
#include "base/text.h"
#include "base/text_store.h"
#include "types/decimal.h"
#include "types/json.h"
#include "types/json_binary.h"
#include "types/real.h"
#include "types/temporal.h"

struct walk {
    struct mkb_buf *out;     /* NULL to check only */
    struct mkb_buf *quoting; /* if all goes inside a JSON string: room for what needs escaping */
    /* Bytes not yet visited. Values that overlap use them up, which bounds the work. */
    size_t unvisited;
    bool plain_doubles; /* a whole one is printed as an integer */
};

/* The server leaves U+007F to U+009F as they are. */
static void unescape_high_controls(struct mkb_buf *out, size_t start)
{
    const uint8_t *from = out->data + start, *end = out->data + out->size;
    uint8_t *to = out->data + start;

    while (from < end) {
        if (*from == '\\' && memcmp(from, "\\u00", MKB_MIN(4, (size_t)(end - from))) == 0 &&
            from[4] >= '7') {
            if (from[4] > '7')
                *to++ = 0xc2;
            *to++ = (uint8_t)(mkb_hex_digit(from[4]) << 4 | mkb_hex_digit(from[5]));
            from += 6;
            continue;
        }
        if (*from == '\\')
            *to++ = *from++;
        *to++ = *from++;
    }
    out->size = (size_t)(to - out->data);
}

void mkb_json_put_string(struct mkb_buf *out, struct mkb_slice utf8)
{
    size_t start = out->size;

    mkb_put_json_string(out, utf8);
    if (out->size - start != utf8.size + 2 && !out->failed)
        unescape_high_controls(out, start);
}

bool mkb_json_opaque_value(const struct mkb_json_item *item, struct mkb_decimal *room,
                           struct mkb_value *value)
{
    struct mkb_slice bytes = item->bytes;

    *value = (struct mkb_value){.kind = MKB_VALUE_DATETIME, .scale = MKB_MAX_FRACTION_DIGITS};
    switch (item->field_code) {
    case MKB_FIELD_DECIMAL:
        *value = (struct mkb_value){.kind = MKB_VALUE_DECIMAL, .decimal = room};
        return bytes.size > 2 &&
               mkb_decimal_unpack(room, mkb_slice_after(bytes, 2), bytes.data[0], bytes.data[1]);
    case MKB_FIELD_DATE:
        *value = (struct mkb_value){.kind = MKB_VALUE_DATE};
        break;
    case MKB_FIELD_TIME:
        value->kind = MKB_VALUE_TIME;
        break;
    case MKB_FIELD_DATETIME:
    case MKB_FIELD_TIMESTAMP:
        break;
    default:
        *value = (struct mkb_value){.kind = MKB_VALUE_STRING, .bytes = bytes};
        return true;
    }
    if (bytes.size != 8)
        return false;
    value->temporal = mkb_temporal_from_ordinal((int64_t)mkb_load_le(bytes.data, 8), value->kind);
    return mkb_temporal_in_range(&value->temporal, value->kind);
}

/* Where to print what may need escapes. End with `finish_piece`. */
static struct mkb_buf *start_piece(const struct walk *walk)
{
    if (!walk->quoting)
        return walk->out;
    walk->quoting->size = 0;
    return walk->quoting;
}

static void finish_piece(const struct walk *walk)
{
    if (walk->quoting)
        mkb_put_json_escaped(walk->out, mkb_buf_slice(walk->quoting));
}

static bool walk_opaque(const struct walk *walk, const struct mkb_json_item *item)
{
    struct mkb_decimal room;
    struct mkb_value value;

    if (!mkb_json_opaque_value(item, &room, &value))
        return false;
    if (!walk->out)
        return true;
    if (value.kind == MKB_VALUE_DECIMAL) {
        mkb_decimal_print(walk->out, value.decimal);
        return true;
    }

    struct mkb_buf *out = start_piece(walk);

    mkb_put_byte(out, '"');
    if (value.kind == MKB_VALUE_STRING) {
        mkb_put_format(out, "base64:type%u:", item->field_code);
        mkb_put_base64(out, value.bytes, "\\n");
    } else {
        mkb_temporal_print(out, &value);
    }
    mkb_put_byte(out, '"');
    finish_piece(walk);
    return true;
}

/* A whole number gets ".0", so that it reads back as a double. */
static void print_double(struct mkb_buf *out, double value)
{
    size_t at = out->size;

    mkb_put_double(out, value);
    while (at < out->size && out->data[at] != '.' && out->data[at] != 'e')
        at++;
    if (at == out->size)
        mkb_put_text(out, ".0");
}

static inline __attribute__((always_inline)) void print_string(const struct walk *walk,
                                                               struct mkb_slice utf8)
{
    struct mkb_buf *out = walk->out;
    size_t quote_size = walk->quoting ? 2 : 1, size = utf8.size + 2 * quote_size;
    uint8_t *at = mkb_draft_start(out, NULL, size);

    if (at && mkb_copy_plain(at + quote_size, utf8)) {
        at[0] = at[size - quote_size] = '\\';
        at[quote_size - 1] = at[size - 1] = '"';
        out->size += size;
    } else {
        mkb_json_put_string(start_piece(walk), utf8);
        finish_piece(walk);
    }
}

/* A literal or a number. */
static void print_fixed(const struct walk *walk, const struct mkb_json_item *item)
{
    struct mkb_buf *out = walk->out;

    if (item->type == MKB_JSON_LITERAL && item->natural == MKB_JSON_FALSE)
        mkb_put_text(out, "false");
    else if (item->type == MKB_JSON_LITERAL)
        mkb_put_bytes(out, item->natural == MKB_JSON_TRUE ? "true" : "null", 4);
    else if (item->type == MKB_JSON_DOUBLE)
        (walk->plain_doubles ? mkb_put_double : print_double)(out, item->real);
    else if (item->type == MKB_JSON_UINT64)
        mkb_put_uint(out, item->natural);
    else
        mkb_put_int(out, item->integer);
}

static bool visit(struct walk *walk, size_t size)
{
    return !__builtin_sub_overflow(walk->unvisited, size, &walk->unvisited);
}

static bool walk_container(struct walk *walk, struct mkb_json_item container, unsigned depth);

static inline __attribute__((always_inline)) bool
walk_item(struct walk *walk, const struct mkb_json_item *item, unsigned depth)
{
    if (mkb_json_is_container(item->type))
        return walk_container(walk, *item, depth + 1);
    if (item->type >= MKB_JSON_STRING && !visit(walk, item->bytes.size))
        return false;
    if (item->type == MKB_JSON_OPAQUE)
        return walk_opaque(walk, item);
    if (walk->out && item->type == MKB_JSON_STRING)
        print_string(walk, item->bytes);
    else if (walk->out)
        print_fixed(walk, item);
    return true;
}

static bool walk_container(struct walk *walk, struct mkb_json_item container, unsigned depth)
{
    bool is_object = mkb_json_is_object(container.type);
    struct mkb_buf *out = walk->out;

    if (depth > MKB_JSON_MAX_DEPTH ||
        !visit(walk, mkb_json_value_entry(&container, container.count)))
        return false;
    if (out)
        mkb_put_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < container.count; i++) {
        struct mkb_json_item element;
        struct mkb_slice key;

        if (is_object && (!mkb_json_key(&container, i, &key) || !visit(walk, key.size)))
            return false;
        if (out && i)
            mkb_put_text(out, ", ");
        if (out && is_object) {
            print_string(walk, key);
            mkb_put_text(out, ": ");
        }
        if (!mkb_json_element(&container, i, &element) || !walk_item(walk, &element, depth))
            return false;
    }
    if (out)
        mkb_put_byte(out, is_object ? '}' : ']');
    return true;
}

static bool walk_document(struct walk walk, struct mkb_slice document, struct mkb_error *err)
{
    struct mkb_json_item root;

    walk.unvisited = document.size;
    return (mkb_json_root(document, &root) && walk_item(&walk, &root, 0)) ||
           mkb_fail(err, MKB_CORRUPT,
                    "a JSON value is malformed: a type, length or offset is impossible, or it is "
                    "nested more than %d deep",
                    MKB_JSON_MAX_DEPTH);
}

bool mkb_json_print(struct mkb_buf *out, struct mkb_slice document, struct mkb_error *err)
{
    return walk_document((struct walk){.out = out}, document, err);
}

bool mkb_json_to_text(struct mkb_value_context *context, const struct mkb_value *document,
                      struct mkb_buf *out)
{
    struct walk walk = {.out = out,
                        .plain_doubles = !context->dialect->has[MKB_JSON_DOUBLES_SHOW_A_POINT]};

    return walk_document(walk, document->bytes, context->err);
}

bool mkb_json_print_quoted(struct mkb_buf *out, struct mkb_slice document, struct mkb_buf *scratch,
                           struct mkb_error *err)
{
    mkb_put_byte(out, '"');
    if (!walk_document((struct walk){.out = out, .quoting = scratch}, document, err))
        return false;
    mkb_put_byte(out, '"');
    return mkb_buf_check(scratch, err);
}

bool mkb_json_check(struct mkb_slice document, struct mkb_error *err)
{
    return walk_document((struct walk){0}, document, err);
}
