/* What a SELECT gives for its rows, whoever finds them: a session, or `serve` for a client. */
#ifndef MKB_ENGINE_SELECT_LIST_H
#define MKB_ENGINE_SELECT_LIST_H

#include "engine/expr.h"
#include "sql/ast.h"

enum mkb_aggregate {
    MKB_AGGREGATE_NONE,
    MKB_AGGREGATE_COUNT,
    MKB_AGGREGATE_MIN,
    MKB_AGGREGATE_MAX,
};

struct mkb_output {
    const struct mkb_bound *value; /* NULL for COUNT(*) */
    struct mkb_slice name;         /* its alias or its column's; else it has no data */
    enum mkb_aggregate aggregate;
    bool copied;         /* the caller takes the column's field itself, and needs no value */
    struct mkb_buf best; /* MIN and MAX: the image of the row that leads */
};

/* Start it with the first five. It can be freed also when it is zeroed, or has failed to bind. */
struct mkb_select_list {
    struct mkb_scope *scope;
    uint32_t source;       /* the selected row's in `scope`; with no schema if there is no table */
    struct mkb_eval *eval; /* which reads that row from `fields` */
    struct mkb_slice *fields;
    struct mkb_error *err;

    MKB_LIST(struct mkb_output) outputs;
    struct mkb_value *values; /* one for each */
    bool aggregates;
};

bool mkb_select_list_bind(struct mkb_select_list *list, const struct mkb_select *select);
void mkb_select_list_free(struct mkb_select_list *list);

/* The output that an item of ORDER BY names by its position or its alias; else NULL. */
bool mkb_select_list_find(const struct mkb_select_list *list, const struct mkb_expr *expr,
                          const struct mkb_bound **value);

/* Sets `values` for the row that is in `fields`. */
bool mkb_select_list_evaluate(struct mkb_select_list *list);

/* In place of that, with `aggregates`: takes each row in, and at the end sets `values`. */
bool mkb_select_list_accumulate(struct mkb_select_list *list, struct mkb_slice image);
bool mkb_select_list_total(struct mkb_select_list *list);

#endif
