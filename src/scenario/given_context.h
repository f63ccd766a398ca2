/* A `context` step: the default database and the status variables that queries share. */
#ifndef MKB_SCENARIO_GIVEN_CONTEXT_H
#define MKB_SCENARIO_GIVEN_CONTEXT_H

#include "scenario/given.h"

struct mkb_given_context {
    uint64_t id;
    struct mkb_slice database;
    struct mkb_query_status status;
};

enum mkb_status_form {
    MKB_STATUS_AS_NUMBER,
    MKB_STATUS_AS_FLAGS,
    MKB_STATUS_AS_TEXT,
    MKB_STATUS_AS_PARTS, /* a list of numbers of two bytes */
    MKB_STATUS_AS_NAMES, /* a list, or "many" */
    MKB_STATUS_AS_QUADS, /* bytes, four for each that is counted */
};

struct mkb_status_key {
    const char *name;
    enum mkb_status_form form;
    uint8_t width;
};

extern const struct mkb_status_key mkb_status_keys[MKB_STATUS_VARIABLE_COUNT];

/* These two differ from one query to the next, so they are the query's keys. */
enum mkb_status_variable mkb_given_xid_variable(const struct mkb_dialect *dialect);
enum mkb_status_variable mkb_given_microseconds_variable(const struct mkb_dialect *dialect);

bool mkb_yaml_context(const struct mkb_yaml *node, struct mkb_given_context *context,
                      struct mkb_arena *arena, struct mkb_error *err);

/* Appends the status variables of a query in that context. */
void mkb_given_put_status(struct mkb_buf *out, const struct mkb_query_status *shared,
                          const struct mkb_given_event *query, const struct mkb_dialect *dialect);

#endif
