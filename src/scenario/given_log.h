/*
 * The files of a scenario of events. They are made as it is read, so compiling it is building it.
 */
#ifndef MKB_SCENARIO_GIVEN_LOG_H
#define MKB_SCENARIO_GIVEN_LOG_H

#include "base/map.h"
#include "scenario/given.h"

struct mkb_given_file {
    const char *name;
    struct mkb_buf bytes;
};

/* What the header of an event says of its position. */
struct mkb_given_position {
    enum {
        MKB_POSITION_USUAL,
        MKB_POSITION_NONE,
        MKB_POSITION_OWN,    /* the true one, from here on */
        MKB_POSITION_STATED, /* it starts at `start`, and later events go on from there */
    } kind;
    uint32_t start;
};

/* An event that waits for its place. */
struct mkb_given_header {
    struct mkb_header header;
    struct mkb_given_position position;
    bool has_checksum;
};

struct mkb_given_log {
    MKB_LIST(struct mkb_given_file) files;
    struct mkb_buf index_name, index;
    uint64_t transactions, rows;

    struct mkb_given_state state;
    struct mkb_map names, tables, contexts;
    struct mkb_arena lasting, passing; /* the second is for one step */
    struct mkb_buf body, part, scratch;

    /* A GTID event holds the length of its transaction, whose other events therefore wait. */
    bool has_gtid, has_length;
    struct mkb_given_header gtid_header;
    struct mkb_gtid_event gtid;
    struct mkb_buf waiting; /* for each, a struct mkb_given_header and the body */
    uint64_t waiting_size;

    bool has_payload;
    struct mkb_given_header payload_header;
    struct mkb_buf payload, stored_payload;
};

/* Whether this step makes a scenario one of events. */
bool mkb_given_log_starts(const struct mkb_yaml *step);

struct mkb_given_log *mkb_given_log_new(struct mkb_error *err);
void mkb_given_log_free(struct mkb_given_log *log);

/* The step's nodes need not outlive the call, but their text must last as long as the log. */
bool mkb_given_log_step(struct mkb_given_log *log, const struct mkb_yaml *step,
                        struct mkb_error *err);
bool mkb_given_log_finish(struct mkb_given_log *log, struct mkb_error *err);

/* Takes a step that is an event of this kind. `value` is that of the key that names it. */
struct mkb_given_kind;
bool mkb_given_log_event(struct mkb_given_log *log, const struct mkb_given_kind *kind,
                         const struct mkb_yaml *node, const struct mkb_yaml *value,
                         struct mkb_error *err);

/* For the steps. With no `body.data`, the event's body is encoded. */
bool mkb_given_log_open(struct mkb_given_log *log, struct mkb_slice name, struct mkb_error *err);
bool mkb_given_log_add(struct mkb_given_log *log, struct mkb_given_event *given,
                       struct mkb_given_position position, struct mkb_slice body,
                       struct mkb_error *err);

#endif
