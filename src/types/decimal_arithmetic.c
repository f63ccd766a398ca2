/* Schoolbook arithmetic on the limbs of decimals. */
#include "types/decimal_limbs.h"

enum {
    WIDE_LIMBS = 2 * MKB_DECIMAL_LIMBS,
};

static int compare_limbs(const uint32_t *a, const uint32_t *b, size_t count)
{
    while (count--) {
        if (a[count] != b[count])
            return a[count] < b[count] ? -1 : 1;
    }
    return 0;
}

/* Adds `factor` times `b` to `a`, and returns the carry, which is negative for a borrow. */
static int64_t add_multiple(uint32_t *a, const uint32_t *b, size_t count, int64_t factor)
{
    int64_t carry = 0;

    for (size_t i = 0; i < count; i++) {
        int64_t sum = a[i] + b[i] * factor + carry, limb = sum % LIMB_BASE;

        carry = sum / LIMB_BASE - (limb < 0);
        a[i] = (uint32_t)(limb < 0 ? limb + LIMB_BASE : limb);
    }
    return carry;
}

int mkb_decimal_compare(const struct mkb_decimal *a, const struct mkb_decimal *b)
{
    int order =
        a->negative == b->negative ? compare_limbs(a->limbs, b->limbs, MKB_DECIMAL_LIMBS) : 1;

    return a->negative ? -order : order;
}

void mkb_decimal_limit_scale(struct mkb_decimal *decimal, unsigned scale)
{
    decimal->scale = (uint8_t)scale;
    memset(decimal->limbs, 0, (MKB_DECIMAL_POINT - limbs_for(scale)) * sizeof *decimal->limbs);
    decimal->negative = decimal->negative && !mkb_decimal_is_zero(decimal);
}

/* Makes `limbs` the result, with as much of `scale` as the server has room for. */
static bool finish(struct mkb_decimal *result, const uint32_t *limbs, bool negative, unsigned scale,
                   unsigned shown_scale)
{
    *result = (struct mkb_decimal){.shown_scale = (uint8_t)MKB_MIN(shown_scale, UINT8_MAX)};
    memcpy(result->limbs, limbs, sizeof result->limbs);

    unsigned whole = mkb_decimal_whole_digits(result);

    result->integer_digits = (uint8_t)(limbs_for(whole) * LIMB_DIGITS);
    mkb_decimal_limit_scale(result, MKB_MIN(scale, room_for_fraction(whole)));
    result->negative = negative && !mkb_decimal_is_zero(result);
    return true;
}

static bool add(struct mkb_decimal *result, const struct mkb_decimal *a,
                const struct mkb_decimal *b, bool b_negative)
{
    bool a_larger = compare_limbs(a->limbs, b->limbs, MKB_DECIMAL_LIMBS) >= 0;
    uint32_t sum[MKB_DECIMAL_LIMBS];

    memcpy(sum, (a_larger ? a : b)->limbs, sizeof sum);
    return !add_multiple(sum, (a_larger ? b : a)->limbs, MKB_DECIMAL_LIMBS,
                         a->negative == b_negative ? 1 : -1) &&
           finish(result, sum, a_larger ? a->negative : b_negative, MKB_MAX(a->scale, b->scale),
                  MKB_MAX(a->shown_scale, b->shown_scale));
}

bool mkb_decimal_add(struct mkb_decimal *result, const struct mkb_decimal *a,
                     const struct mkb_decimal *b)
{
    return add(result, a, b, b->negative);
}

bool mkb_decimal_subtract(struct mkb_decimal *result, const struct mkb_decimal *a,
                          const struct mkb_decimal *b)
{
    return add(result, a, b, !b->negative);
}

/* Whether a wide number, whose point is twice as far up, is too large for a decimal. */
static bool overflows(const uint32_t wide[WIDE_LIMBS])
{
    static const uint32_t zeros[MKB_DECIMAL_POINT];

    return compare_limbs(wide + WIDE_LIMBS - MKB_DECIMAL_POINT, zeros, MKB_DECIMAL_POINT) != 0;
}

static void drop_last_limbs(struct mkb_decimal *decimal, unsigned limbs)
{
    size_t last = MKB_DECIMAL_POINT - limbs_for(decimal->scale);

    for (size_t i = last; i < MKB_MIN(last + limbs, MKB_DECIMAL_POINT); i++)
        decimal->limbs[i] = 0;
}

/* Takes zeros first, then from the longer factor, then the smaller of the two limbs. */
static void drop_least_limbs(struct mkb_decimal *a, struct mkb_decimal *b, unsigned limbs)
{
    size_t i = MKB_DECIMAL_POINT - limbs_for(a->scale), j = MKB_DECIMAL_POINT - limbs_for(b->scale);

    for (; limbs && MKB_MIN(i, j) < MKB_DECIMAL_POINT; limbs--) {
        bool from_a = i == j ? a->limbs[i] < b->limbs[j] : i < j;

        if (MKB_MAX(i, j) < MKB_DECIMAL_POINT && !(a->limbs[i] && b->limbs[j]))
            from_a = !a->limbs[i];
        if (from_a)
            a->limbs[i++] = 0;
        else
            b->limbs[j++] = 0;
    }
}

static unsigned room_for_whole(const struct mkb_decimal *factor, enum mkb_factor_trim trim)
{
    unsigned digits = mkb_decimal_whole_digits(factor);

    if (trim == MKB_TRIM_BY_DIGITS)
        return digits;
    /* The zero of a literal such as 0.5 counts. */
    if (!digits)
        return factor->integer_digits == 1;
    return MKB_MIN(limbs_for(digits) * LIMB_DIGITS, MKB_MAX(factor->integer_digits, digits));
}

void mkb_decimal_trim_factors(struct mkb_decimal *a, struct mkb_decimal *b,
                              enum mkb_factor_trim trim)
{
    unsigned needed = limbs_for(room_for_whole(a, trim) + room_for_whole(b, trim)) +
                      limbs_for(a->scale) + limbs_for(b->scale);
    unsigned excess = needed - MKB_MIN(needed, MKB_DECIMAL_POINT);
    bool a_shorter = limbs_for(a->scale) <= limbs_for(b->scale);

    if (trim == MKB_TRIM_LEAST) {
        drop_least_limbs(a, b, excess);
        return;
    }
    drop_last_limbs(a_shorter ? a : b, excess / 2);
    drop_last_limbs(a_shorter ? b : a, excess - excess / 2);
}

bool mkb_decimal_multiply(struct mkb_decimal *result, const struct mkb_decimal *a,
                          const struct mkb_decimal *b)
{
    uint32_t product[WIDE_LIMBS] = {0};

    for (size_t i = 0; i < MKB_DECIMAL_LIMBS; i++) {
        if (b->limbs[i])
            product[i + MKB_DECIMAL_LIMBS] =
                (uint32_t)add_multiple(product + i, a->limbs, MKB_DECIMAL_LIMBS, b->limbs[i]);
    }
    return !overflows(product) &&
           finish(result, product + MKB_DECIMAL_POINT, a->negative != b->negative,
                  a->scale + b->scale, a->shown_scale + b->shown_scale);
}

/*
 * Divides `rest`, whose top limb is zero, by `divisor` as integers, and leaves the remainder there.
 * Each limb of the quotient is estimated from below and then counted up.
 */
static void long_divide(uint32_t quotient[WIDE_LIMBS], uint32_t rest[WIDE_LIMBS + 1],
                        const struct mkb_decimal *divisor, size_t lowest)
{
    size_t size = used_limbs(divisor);
    uint32_t limbs[MKB_DECIMAL_LIMBS + 1] = {0};
    double top =
        divisor->limbs[size - 1] + (size > 1 ? (divisor->limbs[size - 2] + 1.0) / LIMB_BASE : 0);

    memcpy(limbs, divisor->limbs, sizeof divisor->limbs);
    for (size_t i = WIDE_LIMBS - size + 1; i-- > lowest;) {
        uint32_t *window = rest + i;
        double estimate = ((double)window[size] * LIMB_BASE + window[size - 1]) / top;

        quotient[i] = estimate < 2 ? 0 : (uint32_t)estimate - 1;
        if (quotient[i])
            add_multiple(window, limbs, size + 1, -(int64_t)quotient[i]);
        for (; compare_limbs(window, limbs, size + 1) >= 0; quotient[i]++)
            add_multiple(window, limbs, size + 1, -1);
    }
}

bool mkb_decimal_divide(struct mkb_decimal *result, const struct mkb_decimal *a,
                        const struct mkb_decimal *b, unsigned increment)
{
    uint32_t rest[WIDE_LIMBS + 1] = {0}, quotient[WIDE_LIMBS] = {0};
    /* The server works in whole limbs, and counts the operands' padding towards the increment. */
    unsigned limbs = MKB_MAX(limbs_for(a->scale) + limbs_for(b->scale),
                             limbs_for(a->scale + b->scale + increment));

    limbs = MKB_MIN(limbs, MKB_DECIMAL_POINT);
    memcpy(rest + MKB_DECIMAL_LIMBS, a->limbs, sizeof a->limbs);
    long_divide(quotient, rest, b, MKB_DECIMAL_LIMBS - limbs);
    return !overflows(quotient) &&
           finish(result, quotient + MKB_DECIMAL_POINT, a->negative != b->negative,
                  mkb_decimal_is_zero(a) ? 0 : limbs * LIMB_DIGITS, a->shown_scale + increment);
}

bool mkb_decimal_modulo(struct mkb_decimal *result, const struct mkb_decimal *a,
                        const struct mkb_decimal *b)
{
    uint32_t rest[WIDE_LIMBS + 1] = {0}, quotient[WIDE_LIMBS];

    memcpy(rest, a->limbs, sizeof a->limbs);
    long_divide(quotient, rest, b, 0);
    return finish(result, rest, a->negative,
                  mkb_decimal_is_zero(a) ? 0 : MKB_MAX(a->scale, b->scale),
                  MKB_MAX(a->shown_scale, b->shown_scale));
}
