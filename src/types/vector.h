/* A VECTOR is little-endian floats. As a value, it is a binary string. */
#ifndef MKB_TYPES_VECTOR_H
#define MKB_TYPES_VECTOR_H

#include "types/value.h"

#define MKB_VECTOR_MAX_DIMENSIONS 16383

/* STRING_TO_VECTOR('[1, 2.5]') */
bool mkb_vector_from_text(struct mkb_value_context *context, struct mkb_slice text,
                          struct mkb_value *vector);

#endif
