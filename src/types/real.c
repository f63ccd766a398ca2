#include "types/real.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/text_store.h"
#include "types/numeral.h"

enum {
    DECISIVE_DIGITS = 768, /* later ones cannot change which double is nearest */
    PLAIN_ZEROS = 15,      /* with more around its digits, a number gets an exponent */
    ANY_WIDTH = 400,
};

static double nearest_by_strtod(const struct mkb_numeral *numeral)
{
    /* Digits and an exponent only: how strtod wants a point spelled depends on the locale. */
    char text[DECISIVE_DIGITS + 32];
    size_t count = numeral->whole.size + numeral->fraction.size, size = 0;
    int64_t exponent = numeral->exponent - (int64_t)numeral->fraction.size;

    for (size_t i = 0; i < count; i++) {
        char digit = (char)('0' + mkb_numeral_digit(numeral, i));

        if (size > DECISIVE_DIGITS) {
            text[size - 1] = MKB_MAX(text[size - 1], digit);
            exponent++;
        } else if (size || digit != '0') {
            text[size++] = digit;
        }
    }
    struct mkb_buf tail = mkb_buf_fixed(text + size, sizeof text - size);

    mkb_put_byte(&tail, 'e');
    mkb_put_int(&tail, exponent);
    mkb_put_byte(&tail, 0);
    return size ? strtod(text, NULL) : 0;
}

size_t mkb_parse_double(struct mkb_slice text, double *value)
{
    struct mkb_numeral numeral;
    size_t used = mkb_numeral_scan(&numeral, text);
    size_t count = numeral.whole.size + numeral.fraction.size;
    int64_t exponent = numeral.exponent - (int64_t)numeral.fraction.size;

    if (count <= DBL_DIG && llabs(exponent) < (int64_t)MKB_COUNT(mkb_powers_of_ten)) {
        /* Both operands are exact, so the one operation rounds correctly. */
        double power = (double)mkb_powers_of_ten[llabs(exponent)];
        int64_t digits = 0;

        for (size_t i = 0; i < count; i++)
            digits = digits * 10 + mkb_numeral_digit(&numeral, i);
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
    } else {
        *value = nearest_by_strtod(&numeral);
    }
    if (numeral.negative && used)
        *value = -*value;
    return used;
}

double mkb_power_of_ten(unsigned exponent)
{
    if (exponent < MKB_COUNT(mkb_powers_of_ten))
        return (double)mkb_powers_of_ten[exponent];
    return nearest_by_strtod(
        &(struct mkb_numeral){.whole = MKB_LITERAL("1"), .exponent = exponent});
}

/* The magnitude is 0.TEXT times ten to the `point`. The text ends in no zero, unless it is "0". */
struct digits {
    char text[24];
    int count, point;
};

static struct digits digits_of(uint64_t number, int exponent)
{
    struct digits digits = {0};
    struct mkb_buf text = mkb_buf_fixed(digits.text, sizeof digits.text);

    mkb_put_uint(&text, number);
    digits.count = (int)text.size;
    digits.point = number ? digits.count + exponent : 1;
    while (digits.count > 1 && digits.text[digits.count - 1] == '0')
        digits.count--;
    return digits;
}

/* Correctly rounded to `count` digits, from 1 to 17. */
static struct digits rounded_digits(double magnitude, int count)
{
    char text[48], *at = text;
    uint64_t number = 0;

    snprintf(text, sizeof text, "%.*e", count - 1, magnitude);
    for (; *at != 'e'; at++) {
        if (mkb_is_digit((uint8_t)*at))
            number = number * 10 + (uint64_t)(*at - '0');
    }
    return digits_of(number, (int)strtol(at + 1, NULL, 10) - count + 1);
}

static struct digits shortest_by_trial(double magnitude, bool single)
{
    int count = !isnormal(magnitude) || single ? 1 : DBL_DIG;

    for (;; count++) {
        struct digits digits = rounded_digits(magnitude, count);
        struct mkb_numeral numeral = {.fraction = mkb_slice_of(digits.text, (size_t)digits.count),
                                      .exponent = digits.point};
        double back = nearest_by_strtod(&numeral);

        if ((single ? (float)back : back) == magnitude || count == DBL_DECIMAL_DIG)
            return digits;
    }
}

/*
 * Scales the interval of numbers that read back as this one to integers of 18 or 19 digits, then
 * drops digits while an integer is left in it. From 1e-10 to 2^52 that is exact in 128 bits.
 */
static struct digits shortest_digits(double magnitude, bool single)
{
    int bits = single ? FLT_MANT_DIG : DBL_MANT_DIG, binary_point;
    double fraction = frexp(magnitude, &binary_point);
    int tens = 18 - (int)ceil(binary_point * (M_LN2 / M_LN10));
    int shift = bits + 2 - binary_point - tens;

    if (magnitude == 0)
        return digits_of(0, 0);
    if (tens < 0 || tens > 27)
        return shortest_by_trial(magnitude, single);

    uint64_t mantissa = (uint64_t)(fraction * (double)(UINT64_C(1) << bits)), dropped = 1;
    __uint128_t scale = (mkb_powers_of_ten[tens / 2] >> tens / 2) *
                        (mkb_powers_of_ten[tens - tens / 2] >> (tens - tens / 2));

    if (shift < 1) {
        scale <<= 1 - shift;
        shift = 1;
    }
    /* The interval's ends belong to an even mantissa. */
    __uint128_t exact = 4 * mantissa * scale, odd = mantissa & 1;
    uint64_t below = (exact - (fraction == 0.5 ? 1 : 2) * scale - 1 + odd) >> shift;
    uint64_t last = (exact + 2 * scale - odd) >> shift;

    for (; below / 10000 < last / 10000; below /= 10000, last /= 10000, tens -= 4)
        dropped *= 10000;
    for (; below / 10 < last / 10; below /= 10, last /= 10, tens--)
        dropped *= 10;

    uint64_t number = (uint64_t)(exact >> shift) / dropped;
    __uint128_t unit = (__uint128_t)dropped << shift, rest = exact - number * unit;

    number += 2 * rest + (number & 1) > unit;
    return digits_of(MKB_MIN(MKB_MAX(number, below + 1), last), -tens);
}

static struct digits digits_to_scale(double magnitude, struct digits shortest, int scale)
{
    int count = shortest.point + scale;

    if (count >= shortest.count)
        return shortest;
    if (count > 0)
        return rounded_digits(magnitude, count);
    return digits_of(count == 0 && memcmp(shortest.text, "50", 2) > 0, -scale);
}

static void put_plain(struct mkb_buf *out, const struct digits *digits, int scale)
{
    int whole = MKB_MAX(0, MKB_MIN(digits->point, digits->count));
    int zeros = MKB_MAX(0, -digits->point);

    mkb_put_bytes(out, digits->text, (size_t)whole);
    mkb_put_repeat(out, '0', (size_t)(whole ? digits->point - whole : 1));
    if (scale <= 0)
        return;
    mkb_put_byte(out, '.');
    mkb_put_repeat(out, '0', (size_t)zeros);
    mkb_put_bytes(out, digits->text + whole, (size_t)(digits->count - whole));
    mkb_put_repeat(out, '0', (size_t)(scale - zeros - (digits->count - whole)));
}

static void put_scientific(struct mkb_buf *out, struct digits digits)
{
    int exponent = digits.point - 1;

    digits.point = 1;
    put_plain(out, &digits, digits.count - 1);
    mkb_put_byte(out, 'e');
    mkb_put_int(out, exponent);
}

static int exponent_digits(int point)
{
    return 1 + (abs(point - 1) >= 10) + (abs(point - 1) >= 100);
}

/* The server picks the notation that keeps the most digits in `width`, plain if both keep all. */
static bool prefers_plain(const struct digits *digits, int width)
{
    int point = digits->point, count = digits->count;
    int plain_size = point <= 0 ? count - point + 2 : point < count ? count + 1 : point;

    if (plain_size <= width)
        return point > -PLAIN_ZEROS && (point <= PLAIN_ZEROS || count > point);
    if (point <= 0 && width <= 2 - point && width >= 3 + exponent_digits(point))
        return false;
    return point <= width && point >= -2;
}

static bool put_within(struct mkb_buf *out, double value, struct digits digits, int width)
{
    size_t limit = out->size + (size_t)width;
    int point = digits.point;
    bool fits;

    width -= value < 0;
    if (prefers_plain(&digits, width)) {
        width -= (point < digits.count) + (point <= 0 ? 1 - point : 0);
        fits = width >= point;
        if (width < digits.count)
            digits = digits_to_scale(fabs(value), digits, MKB_MAX(width - point, 0));
        if (signbit(value) && (value == 0 || digits.text[0] != '0'))
            mkb_put_byte(out, '-');
        put_plain(out, &digits, digits.count - digits.point);
    } else {
        width -= (point < 1) + 1 + exponent_digits(point) + (digits.count > 1);
        fits = width > 0;
        if (width < digits.count)
            digits = rounded_digits(fabs(value), MKB_MAX(width, 1));
        if (signbit(value))
            mkb_put_byte(out, '-');
        put_scientific(out, digits);
    }
    out->size = MKB_MIN(out->size, limit);
    return fits;
}

/* A point and sixteen digits, which are not all zeros, without the zeros at their end. */
static inline uint8_t *store_fraction(uint8_t *at, uint64_t digits)
{
    uint64_t first = mkb_eight_digits(digits / 100000000),
             last = mkb_eight_digits(digits % 100000000);

    *at = '.';
    mkb_store_le(mkb_store_le(at + 1, first | MKB_EIGHT_ZEROS, 8), last | MKB_EIGHT_ZEROS, 8);
    return at + (last ? 17 : 9) - __builtin_clzll(last ? last : first) / 8;
}

/*
 * Most values were once typed with few digits. No two numbers of up to FLT_DIG or DBL_DIG digits
 * read back as the same, so one that does is the shortest. False, with nothing written, if none.
 */
static inline bool put_few_digits(struct mkb_buf *out, double value, bool single)
{
    double magnitude = fabs(value);
    unsigned scale = single ? FLT_DIG : DBL_DIG;

    if (!(magnitude >= 1e-3 && magnitude < (double)mkb_powers_of_ten[scale]))
        return false;

    int64_t whole = (int64_t)magnitude;
    uint8_t spare[2 * MKB_NUMBER_ROOM], *start = mkb_draft_start(out, spare, sizeof spare);
    uint8_t *first_digit = start + (value < 0), *at;

    *start = '-';
    at = mkb_store_padded(first_digit, (uint64_t)whole, 1);
    scale -= whole ? (unsigned)(at - first_digit) : 0;

    /* Both operands are exact, so the division rounds as reading the digits would. */
    int64_t unit = (int64_t)mkb_powers_of_ten[scale];
    int64_t units = (int64_t)(magnitude * (double)unit + 0.5), fraction = units - whole * unit;

    if ((single ? (float)units / (float)unit : (double)units / (double)unit) != magnitude)
        return false;
    if (fraction)
        at = store_fraction(at, (uint64_t)fraction * mkb_powers_of_ten[16 - scale]);
    mkb_draft_keep(out, spare, start, at);
    return true;
}

void mkb_put_double(struct mkb_buf *out, double value)
{
    if (!put_few_digits(out, value, false))
        put_within(out, value, shortest_digits(fabs(value), false), ANY_WIDTH);
}

void mkb_put_float(struct mkb_buf *out, float value)
{
    if (!put_few_digits(out, value, true))
        put_within(out, value, shortest_digits(fabsf(value), true), ANY_WIDTH);
}

bool mkb_put_double_within(struct mkb_buf *out, double value, int digits, int width)
{
    struct digits shortest = shortest_digits(fabs(value), false);

    digits = MKB_MAX(1, MKB_MIN(digits, width - (value < 0)));
    return put_within(out, value,
                      shortest.count > digits ? rounded_digits(fabs(value), digits) : shortest,
                      width);
}

void mkb_put_double_fixed(struct mkb_buf *out, double value, int scale)
{
    struct digits digits = digits_to_scale(fabs(value), shortest_digits(fabs(value), false), scale);

    if (signbit(value))
        mkb_put_byte(out, '-');
    put_plain(out, &digits, scale);
}
