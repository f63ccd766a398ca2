/*
 * MariaDB's UUID, INET6 and INET4. A field is BINARY(16) or BINARY(4) without its trailing zeros. A
 * value is the text that a SELECT shows.
 */
#include <arpa/inet.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "base/uuid.h"
#include "dialect/charset.h"
#include "types/family.h"

enum {
    MOST_BYTES = 16,
    MOST_TEXT = 48,
};

static const struct address_type {
    const char *name;
    enum mkb_trait trait;
    uint8_t size;
} address_types[] = {
    {"uuid", MKB_HAS_UUID_TYPE, 16},
    {"inet6", MKB_HAS_INET6_TYPE, 16},
    {"inet4", MKB_HAS_INET4_TYPE, 4},
};

static const struct address_type *describe(const struct mkb_type *type)
{
    return &address_types[type->kind - MKB_TYPE_UUID];
}

/* Dashes may stand between any digits. */
static bool parse_uuid(struct mkb_slice text, uint8_t *bytes)
{
    uint8_t digits[2 * MOST_BYTES];
    size_t count = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (count == sizeof digits)
            return false;
        if (text.data[i] != '-' || i == 0)
            digits[count++] = text.data[i];
    }
    return mkb_parse_uuid(mkb_slice_of(digits, count), bytes);
}

/* Unlike inet_pton, the server allows zeros in front of a number. */
static bool parse_inet4(struct mkb_slice text, uint8_t *bytes)
{
    size_t at = 0;

    for (size_t i = 0; i < 4; i++, at++) {
        size_t start = at;
        uint64_t number;

        while (at < text.size && text.data[at] != '.')
            at++;
        if (at == start || at - start > 3 ||
            !mkb_parse_uint(mkb_slice_of(text.data + start, at - start), &number) ||
            number > UINT8_MAX)
            return false;
        bytes[i] = (uint8_t)number;
    }
    return at == text.size + 1;
}

static bool parse_inet6(struct mkb_slice text, uint8_t *bytes)
{
    char terminated[MOST_TEXT] = {0};

    if (!text.size || text.size >= sizeof terminated)
        return false;
    memcpy(terminated, text.data, text.size);
    return strlen(terminated) == text.size && inet_pton(AF_INET6, terminated, bytes) == 1;
}

static bool read_string(const struct mkb_type *type, const struct mkb_value *string, uint8_t *bytes)
{
    if (mkb_collation_is_binary(string->collation)) {
        if (string->bytes.size != describe(type)->size)
            return false;
        memcpy(bytes, string->bytes.data, string->bytes.size);
    } else if (!(type->kind == MKB_TYPE_UUID    ? parse_uuid
                 : type->kind == MKB_TYPE_INET6 ? parse_inet6
                                                : parse_inet4)(string->bytes, bytes)) {
        return false;
    }
    /* A UUID that looks like one that is stored with its parts swapped is not allowed. */
    return type->kind != MKB_TYPE_UUID || bytes[6] < 0x80 || !bytes[8] || bytes[8] > 0x80;
}

/*
 * An index has the parts of a UUID of versions 1 to 5 last first, so that time-based ones cluster.
 */
static void put_key(struct mkb_buf *out, const struct mkb_type *type, const uint8_t *bytes)
{
    static const uint8_t part_starts[] = {16, 10, 8, 6, 4, 0};

    if (type->kind != MKB_TYPE_UUID || !bytes[6] || bytes[6] >= 0x60 || bytes[8] < 0x80) {
        mkb_put_bytes(out, bytes, describe(type)->size);
        return;
    }
    for (size_t i = 1; i < sizeof part_starts; i++)
        mkb_put_bytes(out, bytes + part_starts[i], part_starts[i - 1] - part_starts[i]);
}

static void put_inet4(struct mkb_buf *out, const uint8_t *bytes)
{
    mkb_put_format(out, "%u.%u.%u.%u", bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* Unlike inet_ntop, the server shortens even a single group of zeros. */
static void put_inet6(struct mkb_buf *out, const uint8_t *bytes)
{
    size_t gap = 8, gap_size = 0;

    for (size_t i = 0, run = 0; i < 8; i++) {
        run = mkb_load_be(bytes + 2 * i, 2) ? 0 : run + 1;
        if (run > gap_size) {
            gap_size = run;
            gap = i + 1 - run;
        }
    }
    for (size_t i = 0; i < 8; i++) {
        if (i == gap) {
            mkb_put_text(out, i ? ":" : "::");
            i += gap_size - 1;
        } else if (i == 6 && gap == 0 &&
                   (gap_size == 6 || (gap_size == 5 && mkb_load_be(bytes + 10, 2) == 0xffff))) {
            put_inet4(out, bytes + 12);
            return;
        } else {
            mkb_put_format(out, i < 7 ? "%x:" : "%x", (unsigned)mkb_load_be(bytes + 2 * i, 2));
        }
    }
}

static bool address_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                           struct mkb_error *err)
{
    if (!dialect->has[describe(type)->trait])
        return mkb_refuse(err, "%s has no %s type", dialect->name, describe(type)->name);
    type->code = type->meta[0] = MKB_FIELD_STRING;
    type->max_bytes = type->meta[1] = describe(type)->size;
    type->meta_size = 2;
    type->prefix_size = 1;
    type->fixed_size = 0;
    type->collation = mkb_collation_by_id(MKB_BINARY);
    return true;
}

static void address_print_type(struct mkb_buf *out, const struct mkb_type *type,
                               const struct mkb_dialect *dialect)
{
    (void)dialect;
    mkb_put_text(out, describe(type)->name);
}

static bool address_pack(struct mkb_value_context *context, const struct mkb_type *type,
                         const struct mkb_value *value, struct mkb_buf *out)
{
    const char *name = describe(type)->name;
    size_t size = describe(type)->size;
    uint8_t bytes[MOST_BYTES];

    if (value->kind != MKB_VALUE_STRING) {
        mkb_type_pack_implicit(type, out);
        return mkb_adjust(context, ER_MARIA_ILLEGAL_PARAMETER_DATA_TYPES,
                          "a %s must be given as a string", name);
    }
    if (!read_string(type, value, bytes))
        return mkb_adjust(context, ER_TRUNCATED_WRONG_VALUE, "incorrect %s value '%.*s'", name,
                          MKB_SHOW(value->bytes));
    while (size && !bytes[size - 1])
        size--;
    mkb_put_field(out, type, mkb_slice_of(bytes, size));
    return true;
}

static bool address_check(const struct mkb_type *type, struct mkb_slice field,
                          struct mkb_error *err)
{
    return mkb_field_body(type, field).size <= describe(type)->size ||
           mkb_fail(err, MKB_CORRUPT, "a %s value is too long", describe(type)->name);
}

static bool load(const struct mkb_type *type, struct mkb_slice field, uint8_t *bytes,
                 struct mkb_error *err)
{
    struct mkb_slice body = mkb_field_body(type, field);

    if (!address_check(type, field, err))
        return false;
    memset(bytes, 0, MOST_BYTES);
    memcpy(bytes, body.data, body.size);
    return true;
}

static bool address_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                          enum mkb_text_form *form, struct mkb_error *err)
{
    uint8_t bytes[MOST_BYTES];

    if (!load(type, field, bytes, err))
        return false;
    *form = MKB_TEXT_STRING;
    if (type->kind == MKB_TYPE_UUID)
        mkb_put_uuid(out, bytes);
    else
        (type->kind == MKB_TYPE_INET6 ? put_inet6 : put_inet4)(out, bytes);
    return true;
}

static bool address_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                           struct mkb_slice field, struct mkb_value *value)
{
    char room[MOST_TEXT];
    struct mkb_buf text = mkb_buf_fixed(room, sizeof room);
    enum mkb_text_form form;

    value->kind = MKB_VALUE_STRING;
    value->collation = mkb_collation_by_id(MKB_LATIN1_SWEDISH_CI);
    return address_print(&text, type, field, &form, context->err) &&
           mkb_arena_copy(context->arena, mkb_buf_slice(&text), &value->bytes, context->err);
}

static bool address_sort_key(struct mkb_buf *out, const struct mkb_type *type,
                             struct mkb_slice field, uint32_t prefix, struct mkb_error *err)
{
    uint8_t bytes[MOST_BYTES];

    (void)prefix;
    if (!load(type, field, bytes, err))
        return false;
    put_key(out, type, bytes);
    return true;
}

const struct mkb_family mkb_address_family = {
    .finish = address_finish,
    .print_type = address_print_type,
    .pack = address_pack,
    .unpack = address_unpack,
    .check = address_check,
    .print = address_print,
    .sort_key = address_sort_key,
};
