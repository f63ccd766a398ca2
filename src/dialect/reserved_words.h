/* The words that need quotes to be names. */
#ifndef MKB_DIALECT_RESERVED_WORDS_H
#define MKB_DIALECT_RESERVED_WORDS_H

#include "dialect/dialect.h"

bool mkb_dialect_reserves(const struct mkb_dialect *dialect, struct mkb_slice word);

#endif
