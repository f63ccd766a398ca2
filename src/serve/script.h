/* The `serve` key of a scenario: when steps are released, the faults, and extra answers. */
#ifndef MKB_SERVE_SCRIPT_H
#define MKB_SERVE_SCRIPT_H

#include "base/list.h"
#include "scenario/yaml.h"

enum mkb_release_rule {
    MKB_RELEASE_ON_ATTACH,
    MKB_RELEASE_ON_START,
    MKB_RELEASE_ON_COMMAND,
};

enum mkb_fault_action {
    MKB_FAULT_DROP,
    MKB_FAULT_STALL,
    MKB_FAULT_ERROR,
    MKB_FAULT_PURGE,
    MKB_FAULT_RESTART,
    MKB_FAULT_FAILOVER,
};

extern const char *const mkb_fault_action_names[];

/* It fires before the event that meets all the conditions that are given. */
struct mkb_serve_fault {
    enum mkb_fault_action action;
    uint64_t times; /* that it may still fire */

    struct mkb_slice gtid; /* as the source prints it */
    uint64_t transaction;  /* from 1, among those that this dump sends */
    uint64_t event;        /* from 1, in that transaction or else in the dump */
    int type;              /* of the event; -1 for any */
    struct mkb_slice file;
    uint64_t position;

    uint64_t bytes;        /* of the event's packet that go out first */
    uint64_t microseconds; /* of a stall or of a restart's downtime; UINT64_MAX for ever */
    uint64_t code;
    const char *message;
    struct mkb_slice purge_to;
    struct mkb_slice server_uuid, log_bin; /* of the source that takes over */
    uint64_t server_id;
};

struct mkb_canned_answer {
    struct mkb_slice query;
    MKB_LIST(struct mkb_slice) columns;
    MKB_LIST(struct mkb_slice) cells; /* row after row; NULL has no data */
    uint64_t error;
    const char *message;
};

/* A zeroed one has the defaults. */
struct mkb_serve_script {
    enum mkb_release_rule release;
    uint64_t interval; /* microseconds between released transactions; 0 for all at once */
    MKB_LIST(struct mkb_serve_fault) faults;
    MKB_LIST(struct mkb_canned_answer) answers;
    struct mkb_arena arena;
};

bool mkb_serve_script_read(struct mkb_serve_script *script, const struct mkb_yaml *node,
                           struct mkb_error *err);

#endif
