/* What decimal.c and decimal_arithmetic.c share. */
#ifndef MKB_TYPES_DECIMAL_LIMBS_H
#define MKB_TYPES_DECIMAL_LIMBS_H

#include "types/decimal.h"

enum {
    LIMB_DIGITS = 9,
    LIMB_BASE = 1000000000,
    SIDE_DIGITS = MKB_DECIMAL_POINT * LIMB_DIGITS,
};

static inline unsigned limbs_for(unsigned digits)
{
    return (digits + LIMB_DIGITS - 1) / LIMB_DIGITS;
}

/* The server has nine limbs for both sides together, and the whole part comes first. */
static inline unsigned room_for_fraction(unsigned whole_digits)
{
    return SIDE_DIGITS - limbs_for(whole_digits) * LIMB_DIGITS;
}

/* One past the highest limb that is not zero. */
static inline size_t used_limbs(const struct mkb_decimal *decimal)
{
    size_t used = MKB_DECIMAL_LIMBS;

    while (used && !decimal->limbs[used - 1])
        used--;
    return used;
}

#endif
