/* Places in a session's cache to go back to. The fields are the log's own. */
#ifndef MKB_LOG_MARK_H
#define MKB_LOG_MARK_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is the start. */
struct mkb_cache_place {
    uint64_t stored, stored_size, stored_events; /* of the chunks before the one that it is in */
    uint64_t bytes, holes, notes, size, events;  /* of that chunk */
};

/* What the events of a group amount to. */
struct mkb_group_content {
    uint64_t rows;
    bool has_rows, has_statements, has_savepoint; /* table maps count as rows */
};

struct mkb_log_mark {
    struct mkb_cache_place place;
    struct mkb_group_content content;
    uint64_t keys;
    bool joined;
};

#endif
