/*
 * Replacing the data in events by random data of the same shape. Names of tables and columns stay.
 */
#ifndef MKB_IMPORT_MASK_H
#define MKB_IMPORT_MASK_H

#include "base/map.h"
#include "binlog/reader.h"

struct mkb_mask;

struct mkb_mask *mkb_mask_new(struct mkb_error *err); /* which keeps `err` for later calls */
void mkb_mask_free(struct mkb_mask *mask);

/*
 * Makes a copy with a masked `body`, `plain` and `table`, which holds until the next call. Its
 * stored bytes are the original's, but for a table map. `*is_masked` is false if it cannot be.
 */
bool mkb_mask_event(struct mkb_mask *mask, const struct mkb_event *event, struct mkb_event *masked,
                    bool *is_masked);

/* Notes that an event was left out. */
bool mkb_mask_drop_event(struct mkb_mask *mask, const struct mkb_event *event);

/* From what was dropped, in printable words, to how often. */
const struct mkb_map *mkb_mask_dropped(const struct mkb_mask *mask);

#endif
