/* The rows that match, along a plan's ranges, and with the locks that a server takes on the way. */
#ifndef MKB_ENGINE_DML_WALK_H
#define MKB_ENGINE_DML_WALK_H

#include "engine/dml_key_plan.h"
#include "engine/locks_scan.h"

/* A scan, of one partition or of all, and the row that it has read ahead. */
struct mkb_lane {
    struct mkb_locking_scan scan;
    struct mkb_found *row;
    size_t next_range;
};

struct mkb_walk {
    size_t next_range;
    bool in_range;
    struct mkb_scan *scan; /* if it takes no locks */
    struct mkb_lane *lanes;
    size_t lane_count;
    bool lanes_are_partitions;
    bool lanes_run_on;    /* each goes through all the ranges without waiting for the others */
    const uint8_t *split; /* the image that the finder's fields are of */
};

/* After the plan is made. Sets `in_table_order`, and may set `ahead`. */
bool mkb_walk_start(struct mkb_finder *finder);

/* Sets `*row` to NULL at the end. Otherwise the finder's fields are the row's. */
bool mkb_walk_next(struct mkb_finder *finder, struct mkb_found **row);

void mkb_walk_end(struct mkb_walk *walk);

#endif
