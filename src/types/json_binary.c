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
