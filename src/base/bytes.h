/* Integers of 1 to 8 bytes at unaligned addresses. With a constant width each is a move or two. */
#ifndef MKB_BASE_BYTES_H
#define MKB_BASE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Any other width would be copied by way of the stack, and wait there. */
#define MKB_IS_ONE_MOVE(width) (__builtin_constant_p(width) && !((width) & ((width)-1)))

static inline uint64_t mkb_load_le(const uint8_t *at, size_t width)
{
    uint64_t value = 0;

    if (MKB_IS_ONE_MOVE(width)) {
        memcpy(&value, at, width);
        return le64toh(value);
    }
    /* Two loads that may overlap. */
    if (width >= 4 && width <= 8) {
        uint32_t low, high;

        memcpy(&low, at, 4);
        memcpy(&high, at + width - 4, 4);
        return le32toh(low) | (uint64_t)le32toh(high) << 8 * (width - 4);
    }
    while (width--)
        value = value << 8 | at[width];
    return value;
}

static inline uint64_t mkb_load_be(const uint8_t *at, size_t width)
{
    return width ? __builtin_bswap64(mkb_load_le(at, width)) >> (64 - 8 * width) : 0;
}

/* The stores return the address after what they wrote. */
static inline uint8_t *mkb_store_le(uint8_t *at, uint64_t value, size_t width)
{
    if (MKB_IS_ONE_MOVE(width)) {
        value = htole64(value);
        memcpy(at, &value, width);
        return at + width;
    }
    if (width >= 4 && width <= 8) {
        uint32_t low = htole32((uint32_t)value),
                 high = htole32((uint32_t)(value >> 8 * (width - 4)));

        memcpy(at, &low, 4);
        memcpy(at + width - 4, &high, 4);
        return at + width;
    }
    for (; width; width--, value >>= 8)
        *at++ = (uint8_t)value;
    return at;
}

static inline uint8_t *mkb_store_be(uint8_t *at, uint64_t value, size_t width)
{
    return width ? mkb_store_le(at, __builtin_bswap64(value << (64 - 8 * width)), width) : at;
}

/* The largest number of that many bits. */
static inline uint64_t mkb_low_bits(size_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline int64_t mkb_sign_extend(uint64_t value, size_t width)
{
    return (int64_t)(value << (64 - 8 * width)) >> (64 - 8 * width);
}

/* IEEE 754 numbers to and from their bits. */
union mkb_real_bits {
    float single;
    double full;
    uint32_t of_single;
    uint64_t of_full;
};

static inline uint32_t mkb_float_bits(float value)
{
    return (union mkb_real_bits){.single = value}.of_single;
}

static inline uint64_t mkb_double_bits(double value)
{
    return (union mkb_real_bits){.full = value}.of_full;
}

static inline float mkb_load_float(const uint8_t *at)
{
    return (union mkb_real_bits){.of_single = (uint32_t)mkb_load_le(at, 4)}.single;
}

static inline double mkb_load_double(const uint8_t *at)
{
    return (union mkb_real_bits){.of_full = mkb_load_le(at, 8)}.full;
}

/* A "packed" integer is MySQL's length-encoded one: a byte under 251, or a marker and 2, 3 or 8. */
static inline size_t mkb_packed_size(uint64_t value)
{
    return value < 251 ? 1 : value < (1U << 16) ? 3 : value < (1U << 24) ? 4 : 9;
}

static inline uint8_t *mkb_store_packed(uint8_t *at, uint64_t value)
{
    size_t size = mkb_packed_size(value);

    if (size == 1)
        return mkb_store_le(at, value, 1);
    if (size == 3)
        return mkb_store_le(mkb_store_le(at, 252, 1), value, 2);
    return mkb_store_le(mkb_store_le(at, size == 4 ? 253 : 254, 1), value, size - 1);
}

/* Bitmaps count from the lowest bit of the first byte. */
static inline size_t mkb_bitmap_size(size_t bits)
{
    return (bits + 7) / 8;
}

static inline bool mkb_bit(const uint8_t *bitmap, size_t index)
{
    return bitmap[index / 8] >> (index % 8) & 1;
}

static inline void mkb_set_bit(uint8_t *bitmap, size_t index)
{
    bitmap[index / 8] |= (uint8_t)(1U << (index % 8));
}

#endif
