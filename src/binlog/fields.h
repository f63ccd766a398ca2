/* An event as a tree of named fields, each with its bytes. */
#ifndef MKB_BINLOG_FIELDS_H
#define MKB_BINLOG_FIELDS_H

#include "binlog/reader.h"

/*
 * Visits the header, the body, each row's values and the checksum, in the order of their bytes.
 * What MariaDB has compressed is visited both as stored and inflated; the bytes of the latter are
 * not among the event's. Rows that cannot be taken apart are one field, "rows_data".
 */
bool mkb_event_walk(const struct mkb_event *event, struct mkb_visitor *visitor,
                    struct mkb_error *err);

/* Whether the field's bytes lie in the event's. */
static inline bool mkb_field_is_stored(const struct mkb_event_field *field,
                                       const struct mkb_event *event)
{
    return field->bytes.size &&
           (uintptr_t)field->bytes.data - (uintptr_t)event->bytes.data < event->bytes.size;
}

/*
 * Appends a field's value for people, in one line with no control characters: text in quotes and
 * bytes in hex. What is longer than about `limit` bytes is cut, and ends in "...".
 */
void mkb_event_field_print(struct mkb_buf *out, const struct mkb_event_field *field, size_t limit,
                           struct mkb_buf *scratch);

#endif
