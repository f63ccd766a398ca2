/* The rows of values that a SELECT gives. */
#ifndef MKB_ENGINE_DML_SELECT_H
#define MKB_ENGINE_DML_SELECT_H

#include "engine/dml_finder.h"

enum mkb_aggregate {
    MKB_AGGREGATE_NONE,
    MKB_AGGREGATE_COUNT,
    MKB_AGGREGATE_MIN,
    MKB_AGGREGATE_MAX,
};

struct mkb_output {
    const struct mkb_bound *value; /* NULL for COUNT(*) */
    struct mkb_slice name;
    enum mkb_aggregate aggregate;
    bool copied;         /* the caller takes the column's field itself, and needs no value */
    struct mkb_buf best; /* MIN and MAX: the image of the row that leads */
};

struct mkb_selection {
    struct mkb_finder finder;
    MKB_LIST(struct mkb_output) outputs;
    struct mkb_value *values;
    bool aggregates, ended;
};

/*
 * A zeroed selection, or one that failed to open, can be closed. Once it is open, set the finder's
 * lock and start that.
 */
bool mkb_selection_open(struct mkb_selection *selection, const struct mkb_dml *dml,
                        const struct mkb_select *select);
void mkb_selection_close(struct mkb_selection *selection);

/* The next row is in `values`, until the next call. */
bool mkb_selection_next(struct mkb_selection *selection, bool *found);

#endif
