#include "types/json_binary.h"

struct mkb_json_item mkb_json_int(int64_t value)
{
    uint8_t type = value == (int16_t)value   ? MKB_JSON_INT16
                   : value == (int32_t)value ? MKB_JSON_INT32
                                             : MKB_JSON_INT64;

    return (struct mkb_json_item){.type = type, .integer = value};
}

struct mkb_json_item mkb_json_uint(uint64_t value)
{
    uint8_t type = value <= UINT16_MAX   ? MKB_JSON_UINT16
                   : value <= UINT32_MAX ? MKB_JSON_UINT32
                                         : MKB_JSON_UINT64;

    return (struct mkb_json_item){.type = type, .natural = value};
}

static bool take_counted(struct mkb_cursor *in, struct mkb_slice *bytes)
{
    uint64_t size = 0;

    for (unsigned shift = 0; shift < 35; shift += 7) {
        uint8_t byte = mkb_take_byte(in);

        size |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *bytes = mkb_take(in, size);
            return !in->overrun;
        }
    }
    return false;
}

static uint64_t load_offset(const uint8_t *at, size_t width)
{
    return width == 2 ? mkb_load_le(at, 2) : mkb_load_le(at, 4);
}

/* The value that starts `bytes`, which may go on after it. */
static bool decode(uint8_t type, struct mkb_slice bytes, struct mkb_json_item *item)
{
    struct mkb_cursor in = mkb_cursor_of(bytes);
    size_t size = mkb_json_fixed_size(type), width = mkb_json_width(type);

    *item = (struct mkb_json_item){.type = type};
    if (size) {
        item->natural = size == 8 ? mkb_take_le(&in, 8) : mkb_take_le(&in, size);
        if (type == MKB_JSON_INT16 || type == MKB_JSON_INT32)
            item->integer = mkb_sign_extend(item->natural, size);
        if (type == MKB_JSON_DOUBLE && !__builtin_isfinite(item->real))
            return false;
        return !in.overrun && (type != MKB_JSON_LITERAL || item->natural <= MKB_JSON_FALSE);
    }
    if (mkb_json_is_container(type)) {
        if (bytes.size < 2 * width)
            return false;
        item->count = (uint32_t)load_offset(bytes.data, width);
        item->bytes = mkb_take(&in, load_offset(bytes.data + width, width));
        return mkb_json_value_entry(item, item->count) <= item->bytes.size;
    }
    if (type == MKB_JSON_OPAQUE)
        item->field_code = mkb_take_byte(&in);
    return (type == MKB_JSON_STRING || type == MKB_JSON_OPAQUE) && take_counted(&in, &item->bytes);
}

bool mkb_json_root(struct mkb_slice document, struct mkb_json_item *item)
{
    if (document.size)
        return decode(document.data[0], mkb_slice_after(document, 1), item);
    *item = (struct mkb_json_item){.type = MKB_JSON_LITERAL};
    return true;
}

/* What follows `offset`, which must be past the container's entries. */
static bool bytes_from(const struct mkb_json_item *container, uint64_t offset,
                       struct mkb_slice *bytes)
{
    if (offset < mkb_json_value_entry(container, container->count) ||
        offset > container->bytes.size)
        return false;
    *bytes = mkb_slice_after(container->bytes, offset);
    return true;
}

bool mkb_json_element(const struct mkb_json_item *container, size_t index,
                      struct mkb_json_item *item)
{
    const uint8_t *entry = container->bytes.data + mkb_json_value_entry(container, index);
    size_t width = mkb_json_width(container->type);
    struct mkb_slice bytes = mkb_slice_of(entry + 1, width);

    return (mkb_json_is_inlined(entry[0], width) ||
            bytes_from(container, load_offset(entry + 1, width), &bytes)) &&
           decode(entry[0], bytes, item);
}

bool mkb_json_key(const struct mkb_json_item *object, size_t index, struct mkb_slice *key)
{
    const uint8_t *entry = object->bytes.data + mkb_json_key_entry(object, index);
    size_t width = mkb_json_width(object->type);
    size_t size = mkb_load_le(entry + width, 2);

    if (!bytes_from(object, load_offset(entry, width), key) || size > key->size)
        return false;
    key->size = size;
    return true;
}

size_t mkb_json_item_size(const struct mkb_json_item *item)
{
    size_t size = mkb_json_fixed_size(item->type);

    if (size)
        return size;
    if (mkb_json_is_container(item->type))
        return item->bytes.size;
    size = item->bytes.size + 1 + (item->type == MKB_JSON_OPAQUE);
    for (size_t rest = item->bytes.size >> 7; rest; rest >>= 7)
        size++;
    return size;
}

uint8_t *mkb_json_item_store(uint8_t *at, const struct mkb_json_item *item)
{
    size_t size = mkb_json_fixed_size(item->type);

    if (size)
        return size == 8 ? mkb_store_le(at, item->natural, 8)
                         : mkb_store_le(at, item->natural, size);
    if (item->type == MKB_JSON_OPAQUE)
        *at++ = item->field_code;
    if (!mkb_json_is_container(item->type)) {
        for (size = item->bytes.size; size >= 0x80; size >>= 7)
            *at++ = (uint8_t)(size | 0x80);
        *at++ = (uint8_t)size;
    }
    return item->bytes.size ? mempcpy(at, item->bytes.data, item->bytes.size) : at;
}
