/*
 * JSON values. A "document" is MySQL's binary form (json_binary.h), without a field's length
 * prefix. MariaDB has no such values: its JSON is text, which json_tree.h reads.
 */
#ifndef MKB_TYPES_JSON_H
#define MKB_TYPES_JSON_H

#include "types/value.h"

#define MKB_JSON_MAX_DEPTH 100

/* These two take any bytes, in time linear in their size; MKB_CORRUPT if they are no document. */
bool mkb_json_check(struct mkb_slice document, struct mkb_error *err);
bool mkb_json_print(struct mkb_buf *out, struct mkb_slice document, struct mkb_error *err);

/* A JSON value where a string is wanted, as this server spells it. */
bool mkb_json_to_text(struct mkb_value_context *context, const struct mkb_value *document,
                      struct mkb_buf *out);

/* That text as one JSON string, and so escaped twice. `scratch` is overwritten. */
bool mkb_json_print_quoted(struct mkb_buf *out, struct mkb_slice document, struct mkb_buf *scratch,
                           struct mkb_error *err);

/* A string in quotes, with the escapes that the server writes. */
void mkb_json_put_string(struct mkb_buf *out, struct mkb_slice utf8);

/* CAST(value AS JSON): text is parsed.  `json` may be `value`. */
bool mkb_json_cast(struct mkb_value_context *context, const struct mkb_value *value,
                   struct mkb_value *json);

/*
 * The SQL value in a JSON scalar, for a context that wants a number or a date: true is 1, a string
 * loses its quotes. Null, arrays and objects fail if `strict` and else give 0.
 */
bool mkb_json_to_scalar(struct mkb_value_context *context, const struct mkb_value *json,
                        struct mkb_value *scalar);

/* Compares two values that are not NULL, of which at least one is JSON. */
bool mkb_json_compare(struct mkb_value_context *context, const struct mkb_value *a,
                      const struct mkb_value *b, int *order);

#endif
