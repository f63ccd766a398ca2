/* Masking packed values. */
#ifndef MKB_IMPORT_MASK_VALUE_H
#define MKB_IMPORT_MASK_VALUE_H

#include "import/cipher.h"
#include "types/value.h"

struct mkb_value_mask {
    struct mkb_cipher *cipher;
    struct mkb_value_context context;
    struct mkb_buf text;
};

/*
 * These append the masked field, or list of JSON changes with its length. They fail with
 * MKB_NO_MEMORY, or else for a value that cannot be masked.
 */
bool mkb_mask_field(struct mkb_value_mask *mask, const struct mkb_type *type,
                    struct mkb_slice field, struct mkb_buf *out);
bool mkb_mask_json_changes(struct mkb_value_mask *mask, const struct mkb_type *type,
                           struct mkb_slice field, struct mkb_buf *out);

/* In place. `collation` may be NULL. */
bool mkb_mask_characters(struct mkb_value_mask *mask, const struct mkb_collation *collation,
                         uint8_t *text, size_t size);

#endif
