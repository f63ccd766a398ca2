/* Decimals to and from text, other numbers and the binary form; rounding. */
#include "types/decimal.h"

#include "base/text.h"
#include "base/text_store.h"
#include "types/decimal_limbs.h"
#include "types/numeral.h"
#include "types/real.h"

enum {
    LONGEST_TEXT = 2 * SIDE_DIGITS + 8,
};

static uint32_t power_of_ten(unsigned digits)
{
    return (uint32_t)mkb_powers_of_ten[digits];
}

/* A digit's place counts from the last that the limbs can hold, so units are at SIDE_DIGITS. */
static void set_nines(struct mkb_decimal *decimal, unsigned whole_digits, unsigned scale)
{
    *decimal = (struct mkb_decimal){.negative = decimal->negative,
                                    .scale = (uint8_t)scale,
                                    .shown_scale = (uint8_t)scale,
                                    .integer_digits = (uint8_t)whole_digits};
    for (unsigned place = SIDE_DIGITS - scale; place < SIDE_DIGITS + whole_digits; place++)
        decimal->limbs[place / LIMB_DIGITS] += 9 * power_of_ten(place % LIMB_DIGITS);
}

size_t mkb_decimal_parse(struct mkb_decimal *decimal, struct mkb_slice text, bool *overflow)
{
    struct mkb_numeral numeral;
    size_t used = mkb_numeral_scan(&numeral, text);
    size_t count = numeral.whole.size + numeral.fraction.size, first = 0;

    while (first < count && !mkb_numeral_digit(&numeral, first))
        first++;

    int64_t point = (int64_t)numeral.whole.size + numeral.exponent;
    int64_t whole = first < count ? MKB_MAX(point - (int64_t)first, 0) : 0;

    *decimal = (struct mkb_decimal){.negative = numeral.negative};
    *overflow = whole > SIDE_DIGITS;
    if (*overflow) {
        set_nines(decimal, MKB_DECIMAL_MAX_PRECISION, 0);
        return used;
    }
    /* The server shifts a number by its exponent, which drops the zeros at both ends. */
    while (numeral.exponent && count > first && !mkb_numeral_digit(&numeral, count - 1))
        count--;
    if (!numeral.exponent)
        whole = MKB_MIN(point, whole + 1);
    decimal->integer_digits = (uint8_t)MKB_MIN(whole, SIDE_DIGITS);

    int64_t scale = numeral.exponent && first == count ? 0 : MKB_MAX((int64_t)count - point, 0);

    decimal->scale = (uint8_t)MKB_MIN(scale, (int64_t)room_for_fraction(decimal->integer_digits));
    decimal->shown_scale = decimal->scale;
    for (size_t i = first; i < count && (int64_t)i < point + decimal->scale; i++) {
        unsigned place = (unsigned)(SIDE_DIGITS + point - 1 - (int64_t)i);

        decimal->limbs[place / LIMB_DIGITS] +=
            mkb_numeral_digit(&numeral, i) * power_of_ten(place % LIMB_DIGITS);
    }
    decimal->negative = numeral.negative && !mkb_decimal_is_zero(decimal);
    return used;
}

void mkb_decimal_print(struct mkb_buf *out, const struct mkb_decimal *decimal)
{
    size_t limb = MKB_MAX(used_limbs(decimal), MKB_DECIMAL_POINT + 1) - 1;

    if (decimal->negative)
        mkb_put_byte(out, '-');
    mkb_put_uint(out, decimal->limbs[limb]);
    while (limb > MKB_DECIMAL_POINT)
        mkb_put_padded(out, decimal->limbs[--limb], LIMB_DIGITS);
    if (decimal->scale)
        mkb_put_byte(out, '.');
    for (unsigned left = decimal->scale, digits; left; left -= digits) {
        digits = MKB_MIN(left, LIMB_DIGITS);
        mkb_put_padded(out, decimal->limbs[--limb] / power_of_ten(LIMB_DIGITS - digits), digits);
    }
}

void mkb_decimal_from_uint(struct mkb_decimal *decimal, uint64_t value)
{
    *decimal = (struct mkb_decimal){0};
    do {
        decimal->limbs[MKB_DECIMAL_POINT + decimal->integer_digits / LIMB_DIGITS] =
            (uint32_t)(value % LIMB_BASE);
        decimal->integer_digits += LIMB_DIGITS;
    } while (value /= LIMB_BASE);
}

void mkb_decimal_from_int(struct mkb_decimal *decimal, int64_t value)
{
    mkb_decimal_from_uint(decimal, value < 0 ? -(uint64_t)value : (uint64_t)value);
    decimal->negative = value < 0;
}

bool mkb_decimal_from_double(struct mkb_decimal *decimal, double value)
{
    char memory[64];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);
    bool overflow;

    mkb_put_double(&text, value);
    mkb_decimal_parse(decimal, mkb_buf_slice(&text), &overflow);
    return !overflow;
}

double mkb_decimal_to_double(const struct mkb_decimal *decimal)
{
    char memory[LONGEST_TEXT];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);
    double value;

    mkb_decimal_print(&text, decimal);
    mkb_parse_double(mkb_buf_slice(&text), &value);
    return value;
}

bool mkb_decimal_magnitude(const struct mkb_decimal *decimal, uint64_t *magnitude)
{
    *magnitude = 0;
    for (size_t limb = used_limbs(decimal); limb-- > MKB_DECIMAL_POINT;) {
        if (__builtin_mul_overflow(*magnitude, LIMB_BASE, magnitude) ||
            __builtin_add_overflow(*magnitude, decimal->limbs[limb], magnitude)) {
            *magnitude = UINT64_MAX;
            return false;
        }
    }
    return true;
}

bool mkb_decimal_is_zero(const struct mkb_decimal *decimal)
{
    return used_limbs(decimal) == 0;
}

void mkb_decimal_negate(struct mkb_decimal *decimal)
{
    decimal->negative = !decimal->negative && !mkb_decimal_is_zero(decimal);
}

unsigned mkb_decimal_whole_digits(const struct mkb_decimal *decimal)
{
    size_t used = used_limbs(decimal);
    unsigned digits = 1;

    if (used <= MKB_DECIMAL_POINT)
        return 0;
    while (decimal->limbs[used - 1] >= mkb_powers_of_ten[digits])
        digits++;
    return (unsigned)(used - 1 - MKB_DECIMAL_POINT) * LIMB_DIGITS + digits;
}

/* Clears the digits below `place`, and tells whether the rest must grow by one. */
static bool drop_digits(struct mkb_decimal *decimal, unsigned place, enum mkb_rounding rounding)
{
    size_t limb = (place - 1) / LIMB_DIGITS;
    uint32_t unit = power_of_ten((place - 1) % LIMB_DIGITS + 1);
    uint32_t dropped = decimal->limbs[limb] % unit, any = dropped;

    decimal->limbs[limb] -= dropped;
    while (limb--) {
        any |= decimal->limbs[limb];
        decimal->limbs[limb] = 0;
    }
    if (rounding == MKB_ROUND_HALF_UP)
        return dropped >= unit / 2;
    return any && rounding == (decimal->negative ? MKB_ROUND_FLOOR : MKB_ROUND_CEILING);
}

bool mkb_decimal_round(struct mkb_decimal *decimal, int scale, enum mkb_rounding rounding)
{
    bool drops = scale < decimal->scale;

    scale = MKB_MAX(MKB_MIN(scale, SIDE_DIGITS), -SIDE_DIGITS);
    decimal->scale = decimal->shown_scale = (uint8_t)MKB_MAX(scale, 0);
    decimal->integer_digits = (uint8_t)(limbs_for(decimal->integer_digits) * LIMB_DIGITS);
    if (!drops)
        return true;

    unsigned place = (unsigned)(SIDE_DIGITS - scale);
    uint32_t carry = drop_digits(decimal, place, rounding) ? power_of_ten(place % LIMB_DIGITS) : 0;

    for (size_t limb = place / LIMB_DIGITS; carry && limb < MKB_DECIMAL_LIMBS; limb++) {
        decimal->limbs[limb] += carry;
        carry = decimal->limbs[limb] / LIMB_BASE;
        decimal->limbs[limb] %= LIMB_BASE;
    }
    decimal->negative = decimal->negative && !mkb_decimal_is_zero(decimal);
    decimal->integer_digits =
        (uint8_t)MKB_MAX(decimal->integer_digits, mkb_decimal_whole_digits(decimal));
    return !carry;
}

bool mkb_decimal_fit(struct mkb_decimal *decimal, unsigned precision, unsigned scale)
{
    bool negative = decimal->negative;

    if (mkb_decimal_round(decimal, (int)scale, MKB_ROUND_HALF_UP) &&
        mkb_decimal_whole_digits(decimal) <= precision - scale)
        return true;
    decimal->negative = negative;
    set_nines(decimal, precision - scale, scale);
    return false;
}

/*
 * The binary form has groups of nine digits outwards from the point, each big-endian in as few
 * bytes as its digits need. A negative number has every bit inverted; then the first is flipped.
 */
static const uint8_t group_sizes[2 * LIMB_DIGITS + 1] = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4,
                                                         5, 5, 6, 6, 7, 7, 8, 8, 8};

static size_t side_size(unsigned digits)
{
    return digits / LIMB_DIGITS * 4 + group_sizes[digits % LIMB_DIGITS];
}

size_t mkb_decimal_packed_size(unsigned precision, unsigned scale)
{
    return side_size(precision - scale) + side_size(scale);
}

static unsigned group_digits(size_t limb, unsigned whole, unsigned scale)
{
    size_t digits = limb >= MKB_DECIMAL_POINT
                        ? whole - (limb - MKB_DECIMAL_POINT) * LIMB_DIGITS
                        : scale - (MKB_DECIMAL_POINT - 1 - limb) * LIMB_DIGITS;

    return (unsigned)MKB_MIN(digits, LIMB_DIGITS);
}

void mkb_decimal_pack(struct mkb_buf *out, const struct mkb_decimal *decimal, unsigned precision,
                      unsigned scale)
{
    uint8_t *start = mkb_buf_extend(out, mkb_decimal_packed_size(precision, scale)), *at = start;
    uint32_t invert = decimal->negative ? UINT32_MAX : 0;
    size_t limb = MKB_DECIMAL_POINT + limbs_for(precision - scale);

    if (!start)
        return;
    while (limb-- > MKB_DECIMAL_POINT - limbs_for(scale)) {
        unsigned digits = group_digits(limb, precision - scale, scale);
        uint32_t group = decimal->limbs[limb];

        if (limb < MKB_DECIMAL_POINT)
            group /= power_of_ten(LIMB_DIGITS - digits);
        at = mkb_store_be(at, group ^ invert, group_sizes[digits]);
    }
    *start ^= 0x80;
}

struct group_reader {
    const uint8_t *at;
    uint64_t invert, flip;
    uint64_t any; /* not zero once a group has not been */
    bool too_large;
};

static struct group_reader read_groups(const uint8_t *at)
{
    return (struct group_reader){
        .at = at, .invert = *at & 0x80 ? 0 : UINT64_MAX, .flip = UINT64_C(1) << 63};
}

/* One group or, with over nine digits, a group and the full one after it. */
static inline __attribute__((always_inline)) uint64_t take_groups(struct group_reader *reader,
                                                                  unsigned digits)
{
    unsigned size = group_sizes[digits];
    uint64_t top = __builtin_bswap64(mkb_load_le(reader->at, size));
    uint64_t bits = (top ^ reader->invert ^ reader->flip) >> (64 - 8 * size);
    uint64_t number = (bits >> 32) * LIMB_BASE + (uint32_t)bits;

    reader->at += size;
    reader->flip = 0;
    reader->any |= bits;
    reader->too_large |= number >= mkb_powers_of_ten[digits] || (uint32_t)bits >= LIMB_BASE;
    return number;
}

bool mkb_decimal_unpack(struct mkb_decimal *decimal, struct mkb_slice bytes, unsigned precision,
                        unsigned scale)
{
    if (!precision || precision > SIDE_DIGITS || scale > precision ||
        bytes.size != mkb_decimal_packed_size(precision, scale))
        return false;

    struct group_reader reader = read_groups(bytes.data);
    size_t limb = MKB_DECIMAL_POINT + limbs_for(precision - scale);

    *decimal = (struct mkb_decimal){.scale = (uint8_t)scale,
                                    .shown_scale = (uint8_t)scale,
                                    .integer_digits = (uint8_t)(precision - scale)};
    while (limb-- > MKB_DECIMAL_POINT - limbs_for(scale)) {
        unsigned digits = group_digits(limb, precision - scale, scale);
        uint32_t group = (uint32_t)take_groups(&reader, digits);

        decimal->limbs[limb] =
            limb < MKB_DECIMAL_POINT ? group * power_of_ten(LIMB_DIGITS - digits) : group;
    }
    decimal->negative = reader.invert && reader.any;
    return !reader.too_large;
}

static inline __attribute__((always_inline)) uint8_t *
store_group(uint8_t *at, struct group_reader *reader, unsigned digits)
{
    uint32_t group = (uint32_t)take_groups(reader, digits);

    return reader->too_large ? at : mkb_store_exactly(at, group, digits);
}

uint8_t *mkb_decimal_store_text(uint8_t *start, const uint8_t *packed, unsigned precision,
                                unsigned scale)
{
    struct group_reader reader = read_groups(packed);
    uint8_t *at = start + !!reader.invert;
    unsigned left = precision - scale;
    unsigned digits = left > 2 * LIMB_DIGITS ? (left - 1) % LIMB_DIGITS + 1 : left;
    uint64_t leading = left ? take_groups(&reader, digits) : 0;

    for (left -= digits; left && !leading; left -= LIMB_DIGITS)
        leading = take_groups(&reader, LIMB_DIGITS);
    *start = '-';
    at = mkb_store_padded(at, leading, 1);
    for (; left; left -= LIMB_DIGITS)
        at = store_group(at, &reader, LIMB_DIGITS);
    *at = '.';
    at += scale > 0;
    for (; scale > LIMB_DIGITS; scale -= LIMB_DIGITS)
        at = store_group(at, &reader, LIMB_DIGITS);
    if (scale)
        at = store_group(at, &reader, scale);
    /* Zero has no sign. */
    if (reader.invert && !reader.any)
        memmove(start, start + 1, (size_t)(--at - start));
    return reader.too_large ? NULL : at;
}
