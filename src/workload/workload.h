/*
 * Seeded workloads: transactions of inserts, updates and deletes on the engine's tables, by
 * sessions that overlap. Errors have no place; `culprit` says which part of the description to
 * blame.
 */
#ifndef MKB_WORKLOAD_WORKLOAD_H
#define MKB_WORKLOAD_WORKLOAD_H

#include "base/error.h"
#include "log/tap.h"

#define MKB_WORKLOAD_MOST_SESSIONS 4096
#define MKB_WORKLOAD_MOST_ROWS UINT64_C(1000000000000)
#define MKB_SHARE_WHOLE 1000000 /* shares are in millionths */
#define MKB_TICKS 65536         /* in a microsecond */

struct mkb_session;

/* Text, with the caller's handle on where it stands. Left out, it has no `text.data`. */
struct mkb_workload_text {
    struct mkb_slice text;
    const void *origin;
};

enum mkb_pick {
    MKB_PICK_UNIFORM,
    MKB_PICK_ZIPF,
    MKB_PICK_LATEST,
    MKB_PICK_SEQUENTIAL,
};

struct mkb_workload_statement {
    enum mkb_log_operation operation;
    struct mkb_workload_text table; /* `table` or `database.table` */
    uint64_t least_rows, most_rows;
    const struct mkb_workload_text *set;
    size_t set_count; /* 0 for every column that is in no unique or foreign key */
    enum mkb_pick pick;
};

/* One kind of transaction. */
struct mkb_workload_shape {
    const struct mkb_workload_statement *statements;
    size_t statement_count;
    uint64_t weight;
};

enum mkb_request_kind {
    MKB_REQUEST_DEFAULT,
    MKB_REQUEST_SEQUENCE,
    MKB_REQUEST_RANGE,
    MKB_REQUEST_CHOICE,
    MKB_REQUEST_PATTERN,
    MKB_REQUEST_TEXT,
    MKB_REQUEST_EDGE,
};

struct mkb_workload_choice {
    struct mkb_workload_text value; /* no data for NULL */
    bool binary;
    uint64_t weight;
};

/* The values that are asked for in one column. */
struct mkb_workload_request {
    struct mkb_workload_text column; /* `table.column` or `database.table.column` */
    enum mkb_request_kind kind;
    struct mkb_workload_text low, high; /* of a range or a sequence, whose `high` is optional */
    struct mkb_workload_text pattern;
    const struct mkb_workload_choice *choices;
    size_t choice_count;
    bool has_length, has_nulls;
    uint64_t least_length, most_length; /* of strings */
    uint64_t nulls;                     /* a share */
};

struct mkb_workload {
    uint64_t transactions; /* to commit; 0 if `size` ends the workload */
    uint64_t size;         /* bytes that it adds to the log */
    uint64_t sessions;
    uint64_t interval;  /* between transactions on the scenario's clock, in ticks */
    uint64_t rollbacks; /* a share, below the whole */
    const struct mkb_workload_shape *shapes;
    size_t shape_count;
    const struct mkb_workload_request *requests;
    size_t request_count;
};

struct mkb_workload_context {
    struct mkb_session *session; /* idle; the first of the workload's, and the model of the rest */
    uint64_t seed;
    uint64_t step;    /* differs between the workloads of a scenario */
    int64_t time;     /* of the start, in microseconds since 1970; then, as far as it has come */
    int64_t pause_at; /* an advance returns once `time` has reached this; 0 for never */
    mkb_cancel_flag cancel;
    void (*progress)(void *context, uint64_t done, uint64_t total); /* may be NULL */
    void *progress_context;
    const void *culprit; /* after a failure: an `origin`, or NULL */
};

struct mkb_workload_run;

/* `workload` and `context` must outlive the run. */
struct mkb_workload_run *mkb_workload_start(const struct mkb_workload *workload,
                                            struct mkb_workload_context *context,
                                            struct mkb_error *err);

/*
 * Goes on for `commits` more transactions, or to the end. Until the next call the tables may be
 * read by scans of `committed` rows, and another session may commit, but nothing else; where it
 * pauses changes no byte.
 */
bool mkb_workload_advance(struct mkb_workload_run *run, uint64_t commits, bool *finished,
                          struct mkb_error *err);

/* One that has not finished abandons the log, so free it before the log and the engine. */
void mkb_workload_free(struct mkb_workload_run *run);

#endif
