/*
 * What happened when a scenario ran, cut down to what a timeline shows. Its size depends on the
 * limit, and not on the scenario. All its text is UTF-8 on one line, with no control characters.
 */
#ifndef MKB_TIMELINE_STORY_H
#define MKB_TIMELINE_STORY_H

#include "base/buf.h"
#include "base/list.h"
#include "mkbinlog/timeline.h"

#define MKB_NOWHERE SIZE_MAX

enum mkb_lane_state {
    MKB_LANE_IDLE,
    MKB_LANE_OPEN, /* in a transaction */
    MKB_LANE_RUNNING,
    MKB_LANE_WAITING,
};

/* A row of the timeline. */
struct mkb_story_moment {
    int64_t time;
    size_t lane;               /* MKB_NOWHERE for the server's own doing, and for a fold */
    const char *text, *note;   /* the statement, and how it went; the latter may be empty */
    enum mkb_lane_state state; /* of the lane afterwards */
    bool is_fold;              /* it stands for all that is left out here */
    bool clears;               /* every lane is idle afterwards, with an empty cache */
    uint64_t cached;           /* bytes in the session's cache after the statement's writes, */
    bool empties;              /* which a commit then takes */
    size_t first_entry, entry_count;
};

struct mkb_story_event {
    const char *type, *summary; /* `type` is NULL for a run of events that are left out */
    uint64_t offset, size;
    uint64_t cached;     /* bytes of the cache up to its end; 0 if it was never there */
    uint32_t time, back; /* `back`: seconds by which the event before it is later */
    const char *anatomy; /* JSON members for its bytes and fields; may be NULL */
};

/* A place in the log: a transaction, or a file's own events. */
struct mkb_story_entry {
    const char *file;
    uint64_t start, end;
    const char *title; /* a short GTID, or what a file's own events do */
    bool is_transaction, has_xid, has_clock;
    size_t ordinal; /* among the log's transactions, from 1 */
    uint64_t xid, last_committed, sequence_number;
    uint64_t waits_for;             /* the highest last_committed in the file so far */
    uint32_t stamp, earliest_stamp; /* of its first event, and the least of all */
    uint32_t back;                  /* the longest step back in time among its events */
    size_t since;                   /* the moment when its cache began to fill, or MKB_NOWHERE */
    size_t first_event, event_count;
};

struct mkb_story {
    const char *name, *version;
    const char *preface; /* the comment at the scenario's top */
    MKB_LIST(const char *) lanes;
    MKB_LIST(struct mkb_story_moment) moments;
    MKB_LIST(struct mkb_story_entry) entries;
    MKB_LIST(struct mkb_story_event) events;
    struct mkb_arena arena; /* holds all of the above */
};

bool mkb_story_record(struct mkb_story *story, const struct mkb_timeline_options *options,
                      struct mkb_error *err);

void mkb_story_put_text(struct mkb_buf *out, const struct mkb_story *story);
void mkb_story_put_svg(struct mkb_buf *out, const struct mkb_story *story);
void mkb_story_put_page(struct mkb_buf *out, const struct mkb_story *story);

#endif
