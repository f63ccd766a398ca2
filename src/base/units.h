/* Switches, counts, sizes and durations as people type them. Each is false for any other text. */
#ifndef MKB_BASE_UNITS_H
#define MKB_BASE_UNITS_H

#include "base/slice.h"

#define MKB_MICROS_PER_SECOND INT64_C(1000000)

/* true, yes, on, 1 and their opposites, in any letter case. */
bool mkb_parse_bool(struct mkb_slice text, bool *value);

/* 1000, 1_000, 1,000, 1e3, 1000.0 or 0x3e8. */
bool mkb_parse_count(struct mkb_slice text, uint64_t *count);

/* 4096, 1.5G, 2 GiB. K, M, G, T and KiB... are powers of 1024 as in MySQL; KB... of 1000. */
bool mkb_parse_size(struct mkb_slice text, uint64_t *bytes);

/* 90s, 28.5s, 250ms, 10us, 5m, 1h30m, 2d, 3 minutes; a bare number is seconds. */
bool mkb_parse_duration(struct mkb_slice text, uint64_t *microseconds);

#endif
