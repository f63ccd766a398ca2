/* Masking text in place. A literal in a statement becomes what the same value in a row does. */
#ifndef MKB_IMPORT_MASK_TEXT_H
#define MKB_IMPORT_MASK_TEXT_H

#include "import/cipher.h"
#include "types/value.h"

/* A DATE, TIME or DATETIME. False for a date that the calendar lacks, unless it is all zeros. */
bool mkb_mask_temporal(struct mkb_cipher *cipher, struct mkb_value *value);

/* A string. A date stays a date, and JSON stays JSON. */
void mkb_mask_string(struct mkb_cipher *cipher, uint8_t *text, size_t size);

/* The keys in a JSON path. */
void mkb_mask_json_path(struct mkb_cipher *cipher, uint8_t *text, size_t size);

/* A number without its sign. */
void mkb_mask_number(struct mkb_cipher *cipher, uint8_t *text, size_t size);

#endif
