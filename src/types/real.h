/* Floating-point numbers as text, as the server writes and reads them, in any locale. */
#ifndef MKB_TYPES_REAL_H
#define MKB_TYPES_REAL_H

#include "base/buf.h"

/* The shortest digits that read back the same: 0.1, 100, 1e15, 1.5e-16. `value` is finite. */
void mkb_put_double(struct mkb_buf *out, double value);
void mkb_put_float(struct mkb_buf *out, float value);

/*
 * With at most `digits` significant digits and `width` characters, as for a short column or a
 * FLOAT (6 digits). False if not even the whole part or the exponent fits.
 */
bool mkb_put_double_within(struct mkb_buf *out, double value, int digits, int width);

/* With `scale` digits after the point, as for DOUBLE(M,D). */
void mkb_put_double_fixed(struct mkb_buf *out, double value, int scale);

/*
 * Reads the number that starts `text`: spaces, a sign, digits with a point, an exponent. Returns
 * the bytes used, 0 if there is none. One that is too large gives an infinity.
 */
size_t mkb_parse_double(struct mkb_slice text, double *value);

/* Correctly rounded, which pow() does not promise. */
double mkb_power_of_ten(unsigned exponent);

#endif
