/* One field as a JSON value, for changes.c. */
#ifndef MKB_CHANGES_VALUES_H
#define MKB_CHANGES_VALUES_H

#include "changes/changes.h"

/* `field` is not NULL. Both use the writer's `text`. */
bool mkb_changes_put_value(struct mkb_change_writer *writer, struct mkb_buf *out,
                           const struct mkb_type *type, struct mkb_slice field,
                           struct mkb_error *err);

/* The document that a field's differences make of `before`; or, with no `before`, their list. */
bool mkb_changes_put_partial(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_type *type, struct mkb_slice before,
                             struct mkb_slice field, struct mkb_error *err);

#endif
