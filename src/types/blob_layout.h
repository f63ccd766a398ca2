/* What JSON, geometry and VECTOR columns share: a table map gives only the size of their prefix. */
#ifndef MKB_TYPES_BLOB_LAYOUT_H
#define MKB_TYPES_BLOB_LAYOUT_H

#include "types/value.h"

void mkb_type_set_blob_layout(struct mkb_type *type, uint8_t code, uint8_t prefix_size);

/* Members of struct mkb_family. The key is the bytes, which is no order that SQL can ask for. */
bool mkb_type_decode_blob_layout(struct mkb_type *type);
bool mkb_blob_layout_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                            struct mkb_slice field,
                            struct mkb_value *value); /* as a binary string */
bool mkb_blob_layout_sort_key(struct mkb_buf *out, const struct mkb_type *type,
                              struct mkb_slice field, uint32_t prefix, struct mkb_error *err);

#endif
