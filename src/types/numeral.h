/* The parts of a number written as text, for the readers of integers, decimals and doubles. */
#ifndef MKB_TYPES_NUMERAL_H
#define MKB_TYPES_NUMERAL_H

#include "base/digits.h"
#include "base/slice.h"

struct mkb_numeral {
    bool negative;
    struct mkb_slice whole, fraction; /* digits */
    int64_t exponent;
};

/*
 * Spaces, a sign, digits with a point, an exponent. Returns the bytes used, 0 if it has no digit.
 */
size_t mkb_numeral_scan(struct mkb_numeral *numeral, struct mkb_slice text);

/* The value of the digit at `index`, counting through `whole` and then `fraction`. */
static inline unsigned mkb_numeral_digit(const struct mkb_numeral *numeral, size_t index)
{
    size_t whole = numeral->whole.size;

    return (index < whole ? numeral->whole.data[index] : numeral->fraction.data[index - whole]) -
           '0';
}

#endif
