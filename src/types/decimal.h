/* Exact decimal numbers, with the server's limits and result scales. */
#ifndef MKB_TYPES_DECIMAL_H
#define MKB_TYPES_DECIMAL_H

#include "base/buf.h"

enum {
    MKB_DECIMAL_MAX_PRECISION = 65, /* of a column; a result on its way can have 81 digits */
    MKB_DECIMAL_MAX_SCALE = 30,
    MKB_DECIMAL_WIDER_MAX_SCALE = 38, /* with SCALE_UP_TO_38 */
    MKB_DECIMAL_POINT = 9,            /* limbs on each side of the point */
    MKB_DECIMAL_LIMBS = 2 * MKB_DECIMAL_POINT,
};

/* A zeroed one is 0. Zero is never negative. */
struct mkb_decimal {
    uint32_t limbs[MKB_DECIMAL_LIMBS]; /* nine digits each, least significant first */
    bool negative;
    uint8_t scale;          /* digits after the point that it carries: 1/3 has 9 */
    uint8_t shown_scale;    /* and that its expression shows as a string: 1/3 has 4 */
    uint8_t integer_digits; /* as written or declared, leading zeros too; JSON records it */
};

enum mkb_rounding {
    MKB_ROUND_HALF_UP, /* halves away from zero */
    MKB_ROUND_TRUNCATE,
    MKB_ROUND_FLOOR,
    MKB_ROUND_CEILING,
};

/*
 * Reads the number that starts `text`: spaces, a sign, digits with a point, an exponent. Returns
 * the bytes used, 0 if there is none. One that is too large sets `*overflow` and gives 65 nines.
 */
size_t mkb_decimal_parse(struct mkb_decimal *decimal, struct mkb_slice text, bool *overflow);

/* With `scale` digits after the point. */
void mkb_decimal_print(struct mkb_buf *out, const struct mkb_decimal *decimal);

void mkb_decimal_from_int(struct mkb_decimal *decimal, int64_t value);
void mkb_decimal_from_uint(struct mkb_decimal *decimal, uint64_t value);

/* By its shortest digits. False if it is too large, which gives 65 nines. */
bool mkb_decimal_from_double(struct mkb_decimal *decimal, double value);

double mkb_decimal_to_double(const struct mkb_decimal *decimal);

/* The whole part, without the sign; false, with UINT64_MAX, if it is larger than that. */
bool mkb_decimal_magnitude(const struct mkb_decimal *decimal, uint64_t *magnitude);

bool mkb_decimal_is_zero(const struct mkb_decimal *decimal);
int mkb_decimal_compare(const struct mkb_decimal *a, const struct mkb_decimal *b);
void mkb_decimal_negate(struct mkb_decimal *decimal);

/* Digits before the point, not counting leading zeros. */
unsigned mkb_decimal_whole_digits(const struct mkb_decimal *decimal);

/* To `scale` digits after the point, or before it if negative. False on overflow. */
bool mkb_decimal_round(struct mkb_decimal *decimal, int scale, enum mkb_rounding rounding);

/* Rounds to DECIMAL(precision, scale). False if it is out of range, which gives the limit. */
bool mkb_decimal_fit(struct mkb_decimal *decimal, unsigned precision, unsigned scale);

/*
 * `result` may be an operand. False on overflow, the server's error 1690. A divisor must not be
 * zero. `increment` is div_precision_increment, by default 4.
 */
bool mkb_decimal_add(struct mkb_decimal *result, const struct mkb_decimal *a,
                     const struct mkb_decimal *b);
bool mkb_decimal_subtract(struct mkb_decimal *result, const struct mkb_decimal *a,
                          const struct mkb_decimal *b);
bool mkb_decimal_multiply(struct mkb_decimal *result, const struct mkb_decimal *a,
                          const struct mkb_decimal *b);
bool mkb_decimal_divide(struct mkb_decimal *result, const struct mkb_decimal *a,
                        const struct mkb_decimal *b, unsigned increment);
bool mkb_decimal_modulo(struct mkb_decimal *result, const struct mkb_decimal *a,
                        const struct mkb_decimal *b);

enum mkb_factor_trim {
    MKB_TRIM_BY_LIMBS,  /* leading zeros take room too; both factors lose alike */
    MKB_TRIM_BY_DIGITS, /* they do not */
    MKB_TRIM_LEAST,     /* they do, and the digits that matter least are lost */
};

/* Drops the last digits of the factors, as the server does to make room for their product. */
void mkb_decimal_trim_factors(struct mkb_decimal *a, struct mkb_decimal *b,
                              enum mkb_factor_trim trim);

/* Sets the scale as the server caps it: further digits go, but for those in the last limb. */
void mkb_decimal_limit_scale(struct mkb_decimal *decimal, unsigned scale);

/* The binary form, in rows and in JSON. `precision` is 1 to 81, and `scale` at most that. */
size_t mkb_decimal_packed_size(unsigned precision, unsigned scale);

/* `decimal` must fit: see mkb_decimal_fit. */
void mkb_decimal_pack(struct mkb_buf *out, const struct mkb_decimal *decimal, unsigned precision,
                      unsigned scale);

/* False if the precision, the scale, the size or a group of digits is impossible. */
bool mkb_decimal_unpack(struct mkb_decimal *decimal, struct mkb_slice bytes, unsigned precision,
                        unsigned scale);

enum {
    MKB_DECIMAL_TEXT_ROOM = 96
};

/*
 * Writes what unpacking and printing would, without the detour, and gives its end; or NULL if a
 * group of digits is impossible. The precision and scale are a column's.
 */
uint8_t *mkb_decimal_store_text(uint8_t *start, const uint8_t *packed, unsigned precision,
                                unsigned scale);

#endif
