#include "import/mask_value.h"

#include "base/text.h"
#include "binlog/table_map.h"
#include "dialect/charset.h"
#include "import/mask_text.h"
#include "types/decimal.h"
#include "types/family.h"
#include "types/geometry.h"
#include "types/json_diff.h"
#include "types/json_tree.h"
#include "types/temporal.h"

static bool cannot(struct mkb_value_mask *mask)
{
    return mkb_refuse(mask->context.err, "this value cannot be masked");
}

static uint64_t mask_signed(struct mkb_cipher *cipher, int64_t number)
{
    return number < 0 ? -mkb_cipher_magnitude(cipher, -(uint64_t)number)
                      : mkb_cipher_magnitude(cipher, (uint64_t)number);
}

static void mask_integer(struct mkb_cipher *cipher, bool is_unsigned, uint8_t *at, size_t size)
{
    uint64_t number = mkb_load_le(at, size);

    mkb_store_le(at,
                 is_unsigned ? mkb_cipher_magnitude(cipher, number)
                             : mask_signed(cipher, mkb_sign_extend(number, size)),
                 size);
}

/* The sign and the exponent stay, and so does zero. */
static void mask_real(struct mkb_cipher *cipher, uint8_t *at, size_t size)
{
    uint64_t bits = mkb_load_le(at, size), fraction = (UINT64_C(1) << (size == 4 ? 23 : 52)) - 1;

    if (bits << (65 - 8 * size))
        mkb_store_le(at,
                     (bits & ~fraction) |
                         mkb_cipher_range(cipher, bits & fraction, fraction, bits & ~fraction),
                     size);
}

static void mask_shape(struct mkb_cipher *cipher, struct mkb_cursor *in, unsigned depth)
{
    in->overrun |= mkb_take_byte(in) != MKB_WKB_LITTLE_ENDIAN || depth > MKB_GEOMETRY_MAX_DEPTH;

    uint64_t shape = mkb_take_le(in, 4);
    uint64_t parts = shape >= MKB_SHAPE_POLYGON ? mkb_take_le(in, 4) : 1;

    for (; parts && !in->overrun; parts--) {
        if (shape > MKB_SHAPE_POLYGON) {
            mask_shape(cipher, in, depth + 1);
            continue;
        }

        struct mkb_slice points =
            mkb_take(in, 16 * (shape == MKB_SHAPE_POINT ? 1 : mkb_take_le(in, 4)));

        for (size_t at = 0; at < points.size; at += sizeof(double))
            mask_real(cipher, (uint8_t *)points.data + at, sizeof(double));
    }
}

bool mkb_mask_characters(struct mkb_value_mask *mask, const struct mkb_collation *collation,
                         uint8_t *text, size_t size)
{
    const struct mkb_charset *charset = collation ? collation->charset : NULL;
    struct mkb_slice bytes = mkb_slice_of(text, size);
    struct mkb_buf *utf8 = &mask->text, back = {0};
    bool lossy = false;

    if (!charset || mkb_charset_same_bytes(mkb_charset_utf8(), charset, bytes)) {
        (mkb_is_utf8(bytes) ? mkb_mask_string : mkb_cipher_bytes)(mask->cipher, text, size);
        return true;
    }
    utf8->size = 0;
    if (!mkb_charset_convert(utf8, mkb_charset_utf8(), charset, bytes, &lossy, mask->context.err))
        return false;
    mkb_mask_string(mask->cipher, utf8->data, utf8->size);

    bool ok = mkb_charset_convert(&back, charset, mkb_charset_utf8(), mkb_buf_slice(utf8), &lossy,
                                  mask->context.err);

    if (ok && (lossy || back.size != size)) {
        /* The set lacks some of the new characters, so letters stand for the masked bytes. */
        mkb_cipher_bytes(mask->cipher, text, size);
        back.size = 0;
        for (size_t at = 0; at + charset->min_bytes <= size; at += charset->min_bytes)
            mkb_charset_repeat(&back, charset, (char)('a' + text[at + charset->min_bytes - 1] % 26),
                               1);
        ok = mkb_buf_check(&back, mask->context.err);
    }
    if (ok && back.size)
        memcpy(text, back.data, back.size);
    mkb_buf_free(&back);
    return ok;
}

/* A DECIMAL, a date or a time. `room` takes the first. */
static bool mask_value(struct mkb_value_mask *mask, struct mkb_value *value,
                       struct mkb_decimal *room)
{
    if (value->kind != MKB_VALUE_DECIMAL)
        return mkb_mask_temporal(mask->cipher, value) || cannot(mask);
    mask->text.size = 0;
    mkb_decimal_print(&mask->text, value->decimal);
    if (!mkb_buf_check(&mask->text, mask->context.err))
        return false;
    mkb_cipher_numeral(mask->cipher, mask->text.data, mask->text.size);
    mkb_decimal_parse(room, mkb_buf_slice(&mask->text), &(bool){false});
    value->decimal = room;
    return true;
}

static bool mask_copy(struct mkb_value_mask *mask, struct mkb_slice *bytes)
{
    return mkb_arena_copy(mask->context.arena, *bytes, bytes, mask->context.err) &&
           mkb_mask_characters(mask, NULL, (uint8_t *)bytes->data, bytes->size);
}

static bool mask_opaque(struct mkb_value_mask *mask, struct mkb_json_node *node)
{
    uint8_t field_code = node->item.field_code;
    struct mkb_decimal stored, masked;
    struct mkb_value value;

    if (!mkb_json_opaque_value(&node->item, &stored, &value))
        return cannot(mask);
    if (value.kind == MKB_VALUE_STRING)
        return mask_copy(mask, &node->item.bytes);
    if (!mask_value(mask, &value, &masked) || !mkb_json_tree_of(&mask->context, &value, node))
        return false;
    node->item.field_code = field_code;
    return true;
}

static bool mask_node(struct mkb_value_mask *mask, struct mkb_json_node *node)
{
    struct mkb_json_item *item = &node->item;
    bool is_object = mkb_json_is_object(item->type);

    switch (item->type) {
    case MKB_JSON_LITERAL:
        return true;
    case MKB_JSON_INT16:
    case MKB_JSON_INT32:
    case MKB_JSON_INT64:
        item->natural = mask_signed(mask->cipher, item->integer);
        return true;
    case MKB_JSON_UINT16:
    case MKB_JSON_UINT32:
    case MKB_JSON_UINT64:
        item->natural = mkb_cipher_magnitude(mask->cipher, item->natural);
        return true;
    case MKB_JSON_DOUBLE:
        mask_real(mask->cipher, (uint8_t *)&item->real, sizeof item->real);
        return true;
    case MKB_JSON_STRING:
        return mask_copy(mask, &item->bytes);
    case MKB_JSON_OPAQUE:
        return mask_opaque(mask, node);
    default:
        item->bytes = (struct mkb_slice){0};
    }
    for (size_t i = 0; i < node->members.count; i++) {
        struct mkb_json_member *member = &node->members.items[i];

        if ((is_object && !mask_copy(mask, &member->key)) || !mask_node(mask, &member->value))
            return false;
    }
    return !is_object || mkb_json_tree_sort(&mask->context, node);
}

/* It is written anew, so whatever lay in its gaps is gone. */
static bool mask_document(struct mkb_value_mask *mask, struct mkb_slice document,
                          struct mkb_buf *out)
{
    struct mkb_json_node tree;

    return !document.size ||
           (mkb_json_tree_load(&mask->context, document, &tree) && mask_node(mask, &tree) &&
            mkb_json_tree_write(out, &tree, mask->context.err));
}

static bool mask_change(struct mkb_value_mask *mask, struct mkb_cursor *in, struct mkb_buf *out)
{
    struct mkb_error *err = mask->context.err;
    struct mkb_buf document = {0};
    struct mkb_json_diff diff;
    bool ok =
        mkb_json_diff_decode(in, &diff, err) &&
        mkb_arena_copy(mask->context.arena, diff.path, &diff.path, err) &&
        (diff.operation == MKB_JSON_DIFF_REMOVE || mask_document(mask, diff.document, &document));

    if (ok) {
        mkb_mask_json_path(mask->cipher, (uint8_t *)diff.path.data, diff.path.size);
        diff.document = mkb_buf_slice(&document);
        mkb_json_diff_encode(out, &diff);
    }
    mkb_buf_free(&document);
    return ok;
}

static bool mask_json(struct mkb_value_mask *mask, const struct mkb_type *type,
                      struct mkb_slice field, bool has_changes, struct mkb_buf *out)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_field_body(type, field));
    size_t start = out->size + type->prefix_size;

    mkb_put_le(out, 0, type->prefix_size);
    if (!has_changes && !mask_document(mask, mkb_take_rest(&in), out))
        return false;
    while (in.left) {
        if (!mask_change(mask, &in, out))
            return false;
    }
    if (!mkb_buf_check(out, mask->context.err))
        return false;
    mkb_store_le(out->data + start - type->prefix_size, out->size - start, type->prefix_size);
    return true;
}

bool mkb_mask_json_changes(struct mkb_value_mask *mask, const struct mkb_type *type,
                           struct mkb_slice field, struct mkb_buf *out)
{
    return mask_json(mask, type, field, true, out);
}

static void mask_timestamp(struct mkb_cipher *cipher, const struct mkb_type *type, uint8_t *at)
{
    uint64_t micros = (uint64_t)mkb_timestamp_load(at, type), unit = mkb_fraction_unit(type->scale);
    uint64_t seconds = micros / MKB_MICROS_PER_SECOND,
             first = seconds > INT32_MAX ? INT32_MAX + 1U : 1;
    uint64_t fraction = mkb_cipher_range(cipher, micros % MKB_MICROS_PER_SECOND / unit,
                                         MKB_MICROS_PER_SECOND / unit - 1, seconds);

    if (seconds)
        seconds = first + mkb_cipher_range(cipher, seconds - first, INT32_MAX - (first == 1), 0);
    mkb_timestamp_store(at, type,
                        seconds ? (int64_t)(seconds * MKB_MICROS_PER_SECOND + fraction * unit) : 0);
}

static bool mask_members(struct mkb_value_mask *mask, const struct mkb_type *type, uint8_t *at)
{
    uint64_t number = mkb_load_le(at, type->fixed_size), count = type->member_count;

    if (!count || (type->kind == MKB_TYPE_SET && count > 64))
        return cannot(mask);
    if (type->kind == MKB_TYPE_SET)
        count = mkb_low_bits(count);
    if (number)
        mkb_store_le(at, 1 + mkb_cipher_range(mask->cipher, number - 1, count - 1, 0),
                     type->fixed_size);
    return true;
}

static bool mask_in_place(struct mkb_value_mask *mask, const struct mkb_type *type, uint8_t *at,
                          size_t size)
{
    struct mkb_cipher *cipher = mask->cipher;
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(at, size));

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        mask_integer(cipher, type->is_unsigned, at, size);
        return true;
    case MKB_TYPE_FLOAT:
    case MKB_TYPE_DOUBLE:
    case MKB_TYPE_VECTOR:
        for (size_t width = type->prefix_size ? sizeof(float) : size; in.left >= width;)
            mask_real(cipher, (uint8_t *)mkb_take(&in, width).data, width);
        return !in.left || cannot(mask);
    case MKB_TYPE_BIT:
        mkb_store_be(at,
                     mkb_cipher_range(cipher, mkb_load_be(at, size), mkb_low_bits(type->length), 0),
                     size);
        return true;
    case MKB_TYPE_YEAR:
        *at = *at ? (uint8_t)(1 + mkb_cipher_range(cipher, *at - 1U, UINT8_MAX - 1, 0)) : 0;
        return true;
    case MKB_TYPE_TIMESTAMP:
        mask_timestamp(cipher, type, at);
        return true;
    case MKB_TYPE_ENUM:
    case MKB_TYPE_SET:
        return mask_members(mask, type, at);
    case MKB_TYPE_GEOMETRY:
        mkb_take(&in, MKB_SRID_SIZE);
        mask_shape(cipher, &in, 0);
        return !size || (!in.overrun && !in.left) || cannot(mask);
    default:
        return (!mkb_type_is_compressed(type) || cannot(mask)) &&
               mkb_mask_characters(mask, type->collation, at, size);
    }
}

bool mkb_mask_field(struct mkb_value_mask *mask, const struct mkb_type *type,
                    struct mkb_slice field, struct mkb_buf *out)
{
    struct mkb_decimal room;
    struct mkb_value value;
    uint8_t *at;

    if (!mkb_field_check(type, field, mask->context.err))
        return false;
    switch (type->kind) {
    case MKB_TYPE_JSON:
        return mask_json(mask, type, field, false, out);
    case MKB_TYPE_DECIMAL:
    case MKB_TYPE_DATE:
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
        return mkb_value_unpack(&mask->context, type, field, &value) &&
               mask_value(mask, &value, &room) && mkb_value_pack(&mask->context, type, &value, out);
    default:
        at = mkb_buf_extend(out, field.size);
        if (!at)
            return mkb_fail_memory(mask->context.err);
        memcpy(at, field.data, field.size);
        return mask_in_place(mask, type, at + type->prefix_size, field.size - type->prefix_size);
    }
}
