/*
 * A row is stored as its full binlog image, so that a before-image is a copy:
 *   NULL bitmap, a bit for each column; then the packed field of each column that is not NULL.
 * Apart, a row is an array of fields, in which NULL is a slice with no data.
 */
#ifndef MKB_TYPES_ROW_H
#define MKB_TYPES_ROW_H

#include "types/schema.h"

/* `row` starts with a whole image of this schema, from which the fields borrow. Gives its size. */
size_t mkb_row_split(const struct mkb_schema *schema, struct mkb_slice row,
                     struct mkb_slice *fields);
size_t mkb_row_size(const struct mkb_schema *schema, const uint8_t *row);

/* Stores a bitmap of `count` columns, none NULL, and returns its end. */
static inline uint8_t *mkb_row_store_nulls(uint8_t *at, const struct mkb_schema *schema,
                                           size_t count)
{
    for (; count >= 8; count -= 8)
        *at++ = 0;
    if (count)
        *at++ = schema->pads_with_ones ? (uint8_t)(0xff << count) : 0;
    return at;
}

/* Appends such a bitmap and `room` bytes. Returns the bitmap, or NULL. */
uint8_t *mkb_row_start(struct mkb_buf *out, const struct mkb_schema *schema, size_t count,
                       size_t room);

/* Appends the image of the columns whose bit is set in `present`, or of all if that is NULL. */
void mkb_row_join(struct mkb_buf *out, const struct mkb_schema *schema,
                  const struct mkb_slice *fields, const uint8_t *present);

/* The bytes that a server sets aside for such a field, and for a row, in its own memory. */
uint32_t mkb_server_field_size(const struct mkb_type *type);
uint32_t mkb_server_row_size(const struct mkb_schema *schema);

/* Appends the sort key of a row under `key`. NULL sorts first, and sets `*has_null`. */
bool mkb_row_sort_key(struct mkb_buf *out, const struct mkb_schema *schema,
                      const struct mkb_key *key, const struct mkb_slice *fields, bool *has_null,
                      struct mkb_error *err);

#endif
