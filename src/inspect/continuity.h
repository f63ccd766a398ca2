/* Whether each file follows from the one before, and no GTID comes twice. A part of verify. */
#ifndef MKB_INSPECT_CONTINUITY_H
#define MKB_INSPECT_CONTINUITY_H

#include "base/map.h"
#include "binlog/reader.h"

/* Start it zeroed. */
struct mkb_continuity {
    const char *file_name;
    bool is_relay_log, awaits_gtid_list, file_has_gtids, knows_gtids;
    uint8_t closed_by; /* the type of the file's Rotate or Stop event, once that has come */
    struct mkb_gtid_set executed;
    struct mkb_map maria_latest; /* the last sequence number of each domain and server */

    /* Free numbers of one source. Those below `next` are executed, but not yet in the set. */
    struct mkb_gtid_source run_source;
    struct mkb_gtid_interval run;
    uint64_t next;
    bool run_is_maria;
};

bool mkb_continuity_check_file_event(struct mkb_continuity *continuity,
                                     const struct mkb_event *event, struct mkb_error *err);

/* Takes each event. */
static inline bool mkb_continuity_check(struct mkb_continuity *continuity,
                                        const struct mkb_event *event, struct mkb_error *err)
{
    return !(event->role == MKB_ROLE_FILE || continuity->closed_by ||
             continuity->awaits_gtid_list) ||
           mkb_continuity_check_file_event(continuity, event, err);
}

bool mkb_continuity_check_gtid(struct mkb_continuity *continuity, const struct mkb_event *event,
                               struct mkb_error *err);
void mkb_continuity_commit(struct mkb_continuity *continuity, const struct mkb_event_group *group);
bool mkb_continuity_end_file(const struct mkb_continuity *continuity, struct mkb_error *err);
void mkb_continuity_free(struct mkb_continuity *continuity);

#endif
