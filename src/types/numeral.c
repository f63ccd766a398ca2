#include "types/numeral.h"

#include "base/cursor.h"

/* Beyond the length of any text, so a larger exponent means the same. */
#define EXPONENT_LIMIT INT64_C(100000000000)

static inline struct mkb_slice take_digits(struct mkb_cursor *in)
{
    return mkb_take(in, mkb_digits_ahead(in));
}

static inline bool take_if(struct mkb_cursor *in, uint8_t lower)
{
    return in->left && mkb_lower(*in->at) == lower && mkb_take_byte(in);
}

static inline bool take_minus(struct mkb_cursor *in)
{
    return !take_if(in, '+') && take_if(in, '-');
}

size_t mkb_numeral_scan(struct mkb_numeral *numeral, struct mkb_slice text)
{
    struct mkb_cursor in = mkb_cursor_of(text);

    while (in.left && mkb_is_space(*in.at))
        mkb_take_byte(&in);
    *numeral = (struct mkb_numeral){.negative = take_minus(&in)};
    numeral->whole = take_digits(&in);
    if (take_if(&in, '.'))
        numeral->fraction = take_digits(&in);
    if (!numeral->whole.size && !numeral->fraction.size)
        return 0;

    size_t mantissa_size = text.size - in.left;

    if (!take_if(&in, 'e'))
        return mantissa_size;

    bool negative = take_minus(&in);
    struct mkb_slice digits = take_digits(&in);

    for (size_t i = 0; i < digits.size && numeral->exponent < EXPONENT_LIMIT; i++)
        numeral->exponent = numeral->exponent * 10 + (digits.data[i] - '0');
    if (negative)
        numeral->exponent = -numeral->exponent;
    return digits.size ? text.size - in.left : mantissa_size;
}
