/* Which transaction each event belongs to. This follows a log, and does not judge it. */
#ifndef MKB_BINLOG_GROUPING_H
#define MKB_BINLOG_GROUPING_H

#include "binlog/reader.h"

/* A zeroed one stands between transactions. */
struct mkb_grouping {
    struct mkb_event_group group;
    bool is_open;
};

/* Sets the event's `role`, `group`, `opens_group` and `closes_group`. */
void mkb_grouping_place(struct mkb_grouping *grouping, struct mkb_event *event);

#endif
