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

/* These stay inside the bytes that they are given, and are false if those are malformed. */
bool mkb_json_root(struct mkb_slice document, struct mkb_json_item *item);
bool mkb_json_element(const struct mkb_json_item *container, size_t index,
                      struct mkb_json_item *item);
bool mkb_json_key(const struct mkb_json_item *object, size_t index, struct mkb_slice *key);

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
