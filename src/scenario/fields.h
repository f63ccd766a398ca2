/* Packing the values that a scenario or a program states. */
#ifndef MKB_SCENARIO_FIELDS_H
#define MKB_SCENARIO_FIELDS_H

#include "mkbinlog/write.h"
#include "types/schema.h"
#include "types/value.h"

/*
 * These append a packed field. `text` is UTF-8, as mkb_field_print gives it. If it `is_bare`,
 * digits are a number where a string would name a member. `stored` is a field without its length.
 */
bool mkb_field_of_text(struct mkb_value_context *context, const struct mkb_type *type,
                       struct mkb_slice text, bool is_bare, struct mkb_buf *out);

bool mkb_field_of_stored(const struct mkb_type *type, struct mkb_slice stored, struct mkb_buf *out,
                         struct mkb_error *err);

/*
 * Appends the full image of a datum for each column. It is whole unless a column is left out, which
 * is NULL there, or is NULL and may not be.
 */
bool mkb_row_of_data(struct mkb_value_context *context, const struct mkb_schema *schema,
                     const struct mkb_datum *data, struct mkb_buf *out, bool *is_whole);

/*
 * A plain row is whole, and has only NULLs, and integers and strings that their columns hold as
 * they are. Storing it cannot fail. The size of any other is given as 0.
 */
uint32_t mkb_plain_row_size(const struct mkb_schema *schema, const struct mkb_datum *data);
uint8_t *mkb_plain_row_store(uint8_t *nulls, const struct mkb_schema *schema,
                             const struct mkb_datum *data);

#endif
