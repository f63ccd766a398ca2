/* All the rows of one event. */
#ifndef MKB_BINLOG_EVENT_ROWS_H
#define MKB_BINLOG_EVENT_ROWS_H

#include "binlog/reader.h"
#include "types/family.h"

/* Counts them, checking only sizes; or checking each value too. */
bool mkb_rows_count(const struct mkb_event *event, uint64_t *count, struct mkb_error *err);
bool mkb_rows_check(const struct mkb_event *event, uint64_t *count, struct mkb_error *err);

/*
 * Whether the log does not tell where the values end. MariaDB's old TIME, DATETIME and TIMESTAMP
 * have the same table map with fractions of a second as without, but more bytes.
 */
bool mkb_rows_are_opaque(const struct mkb_event *event);

/* mkb_event_rows, which refuses such rows. */
bool mkb_rows_start_certain(const struct mkb_event *event, struct mkb_row_walk *walk,
                            struct mkb_error *err);

#endif
