/* Points in time as people write them, outside SQL. */
#ifndef MKB_TYPES_MOMENT_H
#define MKB_TYPES_MOMENT_H

#include "base/buf.h"

/*
 * Microseconds since 1970, from a date with the year first: 2024-01-31, 2024/1/31 9:05,
 * 2024-01-31T09:05:00.25Z, 20240131090500, with an offset or else in UTC.
 */
bool mkb_moment_parse(struct mkb_slice text, int64_t *moment);

/* "2024-01-31 09:05:00" */
void mkb_put_utc(struct mkb_buf *out, int64_t seconds);

#endif
