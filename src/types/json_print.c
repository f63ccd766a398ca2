/* Checking a binary document, and printing it as the server does, in one walk. */
#include "base/base64.h"
#include "base/text.h"
#include "base/text_store.h"
#include "types/decimal.h"
#include "types/json.h"
#include "types/json_binary.h"
#include "types/real.h"
#include "types/temporal.h"

/*
 * Text is drafted (base/text_store.h), and the place at which it goes on is handed from call to
 * call. Past FULL_DRAFT there is room for a member with two short strings, and all closing
 * brackets.
 */
enum {
    SHORT_STRING = 128,
    FULL_DRAFT = 512,
    DRAFT_ROOM = 1024,
};

struct walk {
    struct mkb_buf *out;     /* NULL to check only */
    struct mkb_buf *quoting; /* if all goes inside a JSON string: room for what needs escaping */
    /* Bytes not yet visited. Values that overlap use them up, which bounds the work. */
    size_t unvisited;
    bool plain_doubles; /* a whole one is printed as an integer */
    uint8_t *draft;
    uint8_t spare[DRAFT_ROOM];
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

static void print_opaque(struct mkb_buf *out, uint8_t field_code, const struct mkb_value *value)
{
    if (value->kind == MKB_VALUE_DECIMAL) {
        mkb_decimal_print(out, value->decimal);
        return;
    }
    mkb_put_byte(out, '"');
    if (value->kind == MKB_VALUE_STRING) {
        mkb_put_format(out, "base64:type%u:", field_code);
        mkb_put_base64(out, value->bytes, "\\n");
    } else {
        mkb_temporal_print(out, value);
    }
    mkb_put_byte(out, '"');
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

static inline uint8_t *start_draft(struct walk *walk)
{
    return walk->draft =
               walk->out ? mkb_draft_start(walk->out, walk->spare, DRAFT_ROOM) : walk->spare;
}

static inline void keep_draft(const struct walk *walk, const uint8_t *end)
{
    if (walk->out)
        mkb_draft_keep(walk->out, walk->spare, walk->draft, end);
}

/* Ends the draft until `finish_piece`, and gives the buffer for what may need escapes. */
static struct mkb_buf *start_piece(const struct walk *walk, const uint8_t *at)
{
    keep_draft(walk, at);
    if (!walk->quoting)
        return walk->out;
    walk->quoting->size = 0;
    return walk->quoting;
}

static uint8_t *finish_piece(struct walk *walk)
{
    if (walk->quoting)
        mkb_put_json_escaped(walk->out, mkb_buf_slice(walk->quoting));
    return start_draft(walk);
}

/* The functions from here on give the place after what they wrote, or NULL if it is malformed. */

static uint8_t *walk_opaque(struct walk *walk, uint8_t *at, uint8_t field_code,
                            struct mkb_slice bytes)
{
    struct mkb_json_item item = {MKB_JSON_OPAQUE, field_code, .bytes = bytes};
    struct mkb_decimal room;
    struct mkb_value value;

    if (!mkb_json_opaque_value(&item, &room, &value))
        return NULL;
    if (!walk->out)
        return at;
    print_opaque(start_piece(walk, at), field_code, &value);
    return finish_piece(walk);
}

static inline __attribute__((always_inline)) uint8_t *draft_string(struct walk *walk, uint8_t *at,
                                                                   struct mkb_slice utf8)
{
    size_t quote_size = walk->quoting ? 2 : 1, size = utf8.size + 2 * quote_size;

    if (utf8.size > SHORT_STRING || !mkb_copy_plain(at + quote_size, utf8)) {
        mkb_json_put_string(start_piece(walk, at), utf8);
        return finish_piece(walk);
    }
    at[0] = at[size - quote_size] = '\\';
    at[quote_size - 1] = at[size - 1] = '"';
    return at + size;
}

/* A literal or a number, of which `bits` is the item's `natural`. */
static uint8_t *draft_fixed(struct walk *walk, uint8_t *at, uint8_t type, uint64_t bits)
{
    static const char literals[][8] = {"null", "true", "false"};
    bool negative = type != MKB_JSON_UINT64 && (int64_t)bits < 0;

    if (type == MKB_JSON_LITERAL) {
        memcpy(at, literals[bits], sizeof *literals);
        return at + (bits == MKB_JSON_FALSE ? strlen("false") : strlen("true"));
    }
    if (type == MKB_JSON_DOUBLE) {
        keep_draft(walk, at);
        (walk->plain_doubles ? mkb_put_double : print_double)(
            walk->out, (union mkb_real_bits){.of_full = bits}.full);
        return start_draft(walk);
    }
    *at = '-';
    return mkb_store_padded(at + negative, negative ? -bits : bits, 1);
}

static bool visit(struct walk *walk, size_t size)
{
    return !__builtin_sub_overflow(walk->unvisited, size, &walk->unvisited);
}

/* It takes the container's parts, which come in registers. */
static uint8_t *walk_container(struct walk *walk, uint8_t *at, uint8_t type, uint32_t count,
                               struct mkb_slice bytes, unsigned depth);

static inline __attribute__((always_inline)) uint8_t *
walk_item(struct walk *walk, uint8_t *at, const struct mkb_json_item *item, unsigned depth)
{
    if (mkb_json_is_container(item->type))
        return walk_container(walk, at, item->type, item->count, item->bytes, depth + 1);
    if (item->type < MKB_JSON_STRING)
        return walk->out ? draft_fixed(walk, at, item->type, item->natural) : at;
    if (!visit(walk, item->bytes.size))
        return NULL;
    if (item->type == MKB_JSON_OPAQUE)
        return walk_opaque(walk, at, item->field_code, item->bytes);
    return walk->out ? draft_string(walk, at, item->bytes) : at;
}

static inline __attribute__((always_inline)) uint8_t *
walk_members(struct walk *walk, uint8_t *at, const struct mkb_json_item *container, unsigned depth)
{
    bool is_object = mkb_json_is_object(container->type);

    if (!visit(walk, mkb_json_value_entry(container, container->count)))
        return NULL;
    *at++ = is_object ? '{' : '[';
    for (size_t i = 0; i < container->count; i++) {
        struct mkb_json_item element;
        struct mkb_slice key;

        if (at - walk->draft > FULL_DRAFT) {
            keep_draft(walk, at);
            at = start_draft(walk);
        }
        at[0] = ',';
        at[1] = ' ';
        at += i ? 2 : 0;
        if (is_object && (!mkb_json_key(container, i, &key) || !visit(walk, key.size)))
            return NULL;
        if (is_object && walk->out)
            at = mempcpy(draft_string(walk, at, key), ": ", 2);
        if (!mkb_json_element(container, i, &element) ||
            !(at = walk_item(walk, at, &element, depth)))
            return NULL;
    }
    *at = is_object ? '}' : ']';
    return at + 1;
}

static uint8_t *walk_container(struct walk *walk, uint8_t *at, uint8_t type, uint32_t count,
                               struct mkb_slice bytes, unsigned depth)
{
    if (depth > MKB_JSON_MAX_DEPTH)
        return NULL;
    /* The commonest type gets a copy of the loop in which all widths are constants. */
    if (type == MKB_JSON_OBJECT)
        return walk_members(
            walk, at, &(struct mkb_json_item){MKB_JSON_OBJECT, .count = count, .bytes = bytes},
            depth);
    return walk_members(walk, at, &(struct mkb_json_item){type, .count = count, .bytes = bytes},
                        depth);
}

static bool walk_document(struct mkb_buf *out, struct mkb_buf *quoting, bool plain_doubles,
                          struct mkb_slice document, struct mkb_error *err)
{
    struct walk walk;
    struct mkb_json_item root;

    walk.out = out;
    walk.quoting = quoting;
    walk.plain_doubles = plain_doubles;
    walk.unvisited = document.size;

    uint8_t *at = start_draft(&walk);

    *at = '"';
    at = mkb_json_root(document, &root) ? walk_item(&walk, at + !!quoting, &root, 0) : NULL;
    if (at) {
        *at = '"';
        keep_draft(&walk, at + !!quoting);
    }
    return at ||
           mkb_fail(err, MKB_CORRUPT,
                    "a JSON value is malformed: a type, length or offset is impossible, or it is "
                    "nested more than %d deep",
                    MKB_JSON_MAX_DEPTH);
}

bool mkb_json_print(struct mkb_buf *out, struct mkb_slice document, struct mkb_error *err)
{
    return walk_document(out, NULL, false, document, err);
}

bool mkb_json_to_text(struct mkb_value_context *context, const struct mkb_value *document,
                      struct mkb_buf *out)
{
    return walk_document(out, NULL, !context->dialect->has[MKB_JSON_DOUBLES_SHOW_A_POINT],
                         document->bytes, context->err);
}

bool mkb_json_print_quoted(struct mkb_buf *out, struct mkb_slice document, struct mkb_buf *scratch,
                           struct mkb_error *err)
{
    return walk_document(out, scratch, false, document, err) && mkb_buf_check(scratch, err);
}

bool mkb_json_check(struct mkb_slice document, struct mkb_error *err)
{
    return walk_document(NULL, NULL, false, document, err);
}
