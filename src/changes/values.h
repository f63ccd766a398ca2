/* Fields as members of a JSON object, for changes.c. */
#ifndef MKB_CHANGES_VALUES_H
#define MKB_CHANGES_VALUES_H

#include "changes/changes.h"

/* Keys are copied in steps of this size, so `names` has as many bytes to spare. */
enum {
    MKB_KEY_STEP = 32
};

void mkb_changes_choose_style(struct mkb_change_column *column, const struct mkb_type *type,
                              enum mkb_change_format format);

/* The columns from `first` up to `end`, each after a comma. */
bool mkb_changes_put_members(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_slice *fields, uint32_t first, uint32_t end,
                             struct mkb_error *err);

/* One with the document that differences make of `before`; or, with no `before`, their list. */
bool mkb_changes_put_partial(struct mkb_change_writer *writer, struct mkb_buf *out, uint32_t index,
                             struct mkb_slice before, struct mkb_slice field,
                             struct mkb_error *err);

#endif
