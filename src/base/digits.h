/* Numbers as decimal digits, written straight to memory. */
#ifndef MKB_BASE_DIGITS_H
#define MKB_BASE_DIGITS_H

#include "base/bytes.h"
#include "base/slice.h"

/* What storing a number may write over; it is also the most digits that can be asked for. */
enum {
    MKB_NUMBER_ROOM = 24
};

#define MKB_EIGHT_ZEROS UINT64_C(0x3030303030303030)

extern const uint64_t mkb_powers_of_ten[20] __attribute__((visibility("hidden")));
extern const uint8_t mkb_digits_of[10000][4] __attribute__((visibility("hidden")));

/* The values of the eight digits of a number under 10^8, with the first in the lowest byte. */
static inline uint64_t mkb_eight_digits(uint64_t value)
{
    uint32_t number = (uint32_t)value;

    return mkb_load_le(mkb_digits_of[number / 10000], 4) |
           mkb_load_le(mkb_digits_of[number % 10000], 4) << 32;
}

/* A number under 10^digits, in just so many digits: 1 to 8. It writes over eight bytes. */
static inline uint8_t *mkb_store_digits(uint8_t *at, uint32_t value, size_t digits)
{
    mkb_store_le(at, (mkb_eight_digits(value) | MKB_EIGHT_ZEROS) >> 8 * (8 - digits), 8);
    return at + digits;
}

/* The same for up to nine digits, and quicker for few if their count is easy to foresee. */
static inline uint8_t *mkb_store_exactly(uint8_t *at, uint32_t value, size_t digits)
{
    if (digits <= 4) {
        uint64_t text = mkb_load_le(mkb_digits_of[value], 4) | MKB_EIGHT_ZEROS;

        mkb_store_le(at, text >> 8 * (4 - digits), 4);
        return at + digits;
    }
    if (digits <= 8)
        return mkb_store_digits(at, value, digits);
    *at = (uint8_t)('0' + value / 100000000);
    return mkb_store_digits(at + 1, value % 100000000, 8);
}

static inline size_t mkb_digit_count(uint64_t value)
{
    size_t least = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* log10(2) */

    return least + ((value | 1) >= mkb_powers_of_ten[least]);
}

/* Any number, with zeros in front up to `digits`. */
static inline uint8_t *mkb_store_padded(uint8_t *at, uint64_t value, size_t digits)
{
    const uint64_t group = 100000000;

    digits = MKB_MAX(digits, mkb_digit_count(value));
    if (digits <= 8)
        return mkb_store_digits(at, (uint32_t)value, digits);
    if (digits > 16) {
        at = mkb_store_digits(at, (uint32_t)(value / (group * group)), digits - 16);
        value %= group * group;
        digits = 16;
    }
    at = mkb_store_exactly(at, (uint32_t)(value / group), digits - 8);
    return mkb_store_digits(at, (uint32_t)(value % group), 8);
}

#endif
