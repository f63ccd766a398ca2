/*
 * MySQL's binary JSON. A document is a type byte and a value; no bytes at all also mean null.
 *
 *   container  count, size in bytes, a key entry for each member of an object, a value entry for
 *              each element, the keys, the values. Counts, sizes and offsets take 2 bytes in the
 *              small format and 4 in the large. Offsets count from the container's start.
 *   key entry  offset, 2 bytes of length
 *   value entry  type byte, offset; or the value itself if it is a number or literal that fits
 *   string     length (7 bits a byte, lowest first), UTF-8
 *   opaque     enum mkb_field_code, length, bytes
 *
 * Edits in place leave gaps, so values are found only through their offsets.
 */
#ifndef MKB_TYPES_JSON_BINARY_H
#define MKB_TYPES_JSON_BINARY_H

#include "types/json.h"

enum mkb_json_type {
    MKB_JSON_OBJECT = 0,
    MKB_JSON_LARGE_OBJECT = 1,
    MKB_JSON_ARRAY = 2,
    MKB_JSON_LARGE_ARRAY = 3,
    MKB_JSON_LITERAL = 4,
    MKB_JSON_INT16 = 5,
    MKB_JSON_UINT16 = 6,
    MKB_JSON_INT32 = 7,
    MKB_JSON_UINT32 = 8,
    MKB_JSON_INT64 = 9,
    MKB_JSON_UINT64 = 10,
    MKB_JSON_DOUBLE = 11,
    MKB_JSON_STRING = 12,
    MKB_JSON_OPAQUE = 15,
};

enum mkb_json_literal {
    MKB_JSON_NULL,
    MKB_JSON_TRUE,
    MKB_JSON_FALSE,
};

/* One value of a document, from which it borrows. */
struct mkb_json_item {
    uint8_t type;       /* enum mkb_json_type */
    uint8_t field_code; /* of an opaque value */
    uint32_t count;     /* of a container's elements */
    union {
        int64_t integer;
        uint64_t natural; /* also enum mkb_json_literal */
        double real;
        struct mkb_slice bytes; /* a whole container; a string or opaque value after its length */
    };
};

static inline bool mkb_json_is_container(uint8_t type)
{
    return type <= MKB_JSON_LARGE_ARRAY;
}

static inline bool mkb_json_is_object(uint8_t type)
{
    return type <= MKB_JSON_LARGE_OBJECT;
}

static inline bool mkb_json_is_array(uint8_t type)
{
    return type == MKB_JSON_ARRAY || type == MKB_JSON_LARGE_ARRAY;
}

/* The bytes of a count or an offset in a container of this type. */
static inline size_t mkb_json_width(uint8_t type)
{
    return type & 1 ? 4 : 2;
}

/* The bytes of a literal or a number; 0 for other types. */
static inline size_t mkb_json_fixed_size(uint8_t type)
{
    static const uint8_t sizes[] = {[MKB_JSON_LITERAL] = 1, 2, 2, 4, 4, 8, 8, 8};

    return type < sizeof sizes ? sizes[type] : 0;
}

static inline bool mkb_json_is_inlined(uint8_t type, size_t width)
{
    return mkb_json_fixed_size(type) - 1 < width;
}

static inline size_t mkb_json_key_entry(const struct mkb_json_item *object, size_t index)
{
    size_t width = mkb_json_width(object->type);

    return 2 * width + index * (width + 2);
}

/* The offset of a value entry; with `index` equal to the count, the end of all entries. */
static inline size_t mkb_json_value_entry(const struct mkb_json_item *container, size_t index)
{
    size_t keys = mkb_json_is_object(container->type) ? container->count : 0;

    return mkb_json_key_entry(container, keys) + index * (mkb_json_width(container->type) + 1);
}

/* Shorter keys come first. */
static inline int mkb_json_key_order(struct mkb_slice a, struct mkb_slice b)
{
    return a.size != b.size ? MKB_COMPARE(a.size, b.size) : mkb_slice_compare(a, b);
}

/* Integers in the smallest type that holds them. */
struct mkb_json_item mkb_json_int(int64_t value);
struct mkb_json_item mkb_json_uint(uint64_t value);

/* The readers stay inside the bytes that they are given, and are false if those are malformed. */

static inline __attribute__((always_inline)) bool mkb_json_take_counted(struct mkb_cursor *in,
                                                                        struct mkb_slice *bytes)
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

static inline uint64_t mkb_json_load_offset(const uint8_t *at, size_t width)
{
    return width == 2 ? mkb_load_le(at, 2) : mkb_load_le(at, 4);
}

/* The value that starts `bytes`, which may go on after it. */
static inline __attribute__((always_inline)) bool
mkb_json_decode(uint8_t type, struct mkb_slice bytes, struct mkb_json_item *item)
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
        item->count = (uint32_t)mkb_json_load_offset(bytes.data, width);
        item->bytes = mkb_take(&in, mkb_json_load_offset(bytes.data + width, width));
        return mkb_json_value_entry(item, item->count) <= item->bytes.size;
    }
    if (type == MKB_JSON_OPAQUE)
        item->field_code = mkb_take_byte(&in);
    return (type == MKB_JSON_STRING || type == MKB_JSON_OPAQUE) &&
           mkb_json_take_counted(&in, &item->bytes);
}

static inline __attribute__((always_inline)) bool mkb_json_root(struct mkb_slice document,
                                                                struct mkb_json_item *item)
{
    if (document.size)
        return mkb_json_decode(document.data[0], mkb_slice_after(document, 1), item);
    *item = (struct mkb_json_item){.type = MKB_JSON_LITERAL};
    return true;
}

/* What follows `offset`, which must be past the container's entries. */
static inline bool mkb_json_bytes_from(const struct mkb_json_item *container, uint64_t offset,
                                       struct mkb_slice *bytes)
{
    if (offset < mkb_json_value_entry(container, container->count) ||
        offset > container->bytes.size)
        return false;
    *bytes = mkb_slice_after(container->bytes, offset);
    return true;
}

static inline __attribute__((always_inline)) bool
mkb_json_element(const struct mkb_json_item *container, size_t index, struct mkb_json_item *item)
{
    const uint8_t *entry = container->bytes.data + mkb_json_value_entry(container, index);
    size_t width = mkb_json_width(container->type);
    struct mkb_slice bytes = mkb_slice_of(entry + 1, width);

    return (mkb_json_is_inlined(entry[0], width) ||
            mkb_json_bytes_from(container, mkb_json_load_offset(entry + 1, width), &bytes)) &&
           mkb_json_decode(entry[0], bytes, item);
}

static inline __attribute__((always_inline)) bool mkb_json_key(const struct mkb_json_item *object,
                                                               size_t index, struct mkb_slice *key)
{
    const uint8_t *entry = object->bytes.data + mkb_json_key_entry(object, index);
    size_t width = mkb_json_width(object->type);
    size_t size = mkb_load_le(entry + width, 2);

    if (!mkb_json_bytes_from(object, mkb_json_load_offset(entry, width), key) || size > key->size)
        return false;
    key->size = size;
    return true;
}

/*
 * The DECIMAL, date or time in an opaque item, or else its bytes as a STRING with no collation.
 * False if it is malformed. A DECIMAL is put in `room`.
 */
bool mkb_json_opaque_value(const struct mkb_json_item *item, struct mkb_decimal *room,
                           struct mkb_value *value);

/* An item's bytes without its type byte, as they stand where it is not inlined. */
size_t mkb_json_item_size(const struct mkb_json_item *item);
uint8_t *mkb_json_item_store(uint8_t *at, const struct mkb_json_item *item);

#endif
