/* The rows of values that a SELECT gives. */
#ifndef MKB_ENGINE_DML_SELECT_H
#define MKB_ENGINE_DML_SELECT_H

#include "engine/dml_finder.h"
#include "engine/select_list.h"

struct mkb_selection {
    struct mkb_finder finder;
    struct mkb_select_list list;
    bool ended;
};

/*
 * A zeroed selection, or one that failed to open, can be closed. Once it is open, set the finder's
 * lock and start that.
 */
bool mkb_selection_open(struct mkb_selection *selection, const struct mkb_dml *dml,
                        const struct mkb_select *select);
void mkb_selection_close(struct mkb_selection *selection);

/* The next row is in `list.values`, until the next call. */
bool mkb_selection_next(struct mkb_selection *selection, bool *found);

#endif
