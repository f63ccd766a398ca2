/*
 * A session's time zone. Only fixed offsets exist: the rules of a named zone come from tables that
 * each server loads for itself, so a log that used them could not be the same on every machine.
 */
#ifndef MKB_TYPES_TIME_ZONE_H
#define MKB_TYPES_TIME_ZONE_H

#include "dialect/dialect.h"

struct mkb_time_zone {
    int32_t offset; /* seconds east of UTC */
    char name[16];  /* as a Query event and @@time_zone spell it: "+05:30", "SYSTEM", "UTC" */
};

/* Takes "+5:30", "SYSTEM" (which is UTC) and the names of UTC. Other names are refused. */
bool mkb_time_zone_parse(struct mkb_time_zone *zone, struct mkb_slice text,
                         const struct mkb_dialect *dialect, struct mkb_error *err);

#endif
