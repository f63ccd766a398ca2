/* JSON_SET and its relatives on MySQL's documents. */
#ifndef MKB_TYPES_JSON_EDIT_H
#define MKB_TYPES_JSON_EDIT_H

#include "types/json.h"

enum mkb_json_edit_kind {
    MKB_JSON_SET,
    MKB_JSON_INSERT,
    MKB_JSON_REPLACE,
    MKB_JSON_REMOVE,
    MKB_JSON_ARRAY_APPEND,
    MKB_JSON_ARRAY_INSERT,
};

/*
 * One row's column that is assigned JSON_SET, JSON_REPLACE and JSON_REMOVE of itself, for which
 * servers with JSON_EDITS_IN_PLACE keep track of what changes. Set the flags before the first edit;
 * an edit that ends the use of one clears it.
 */
struct mkb_json_update {
    bool in_place;        /* values go into the bytes that are there, and leave gaps */
    bool partial;         /* `diffs` lists all changes so far, for PARTIAL_JSON */
    struct mkb_buf diffs; /* see json_diff.h; the caller empties and frees it */
};

/*
 * `args` are the SQL function's: the document, then paths, each with its value unless this is a
 * removal. `update` is NULL except in such an assignment.
 */
bool mkb_json_edit(struct mkb_value_context *context, enum mkb_json_edit_kind kind,
                   const struct mkb_value *args, size_t count, struct mkb_json_update *update,
                   struct mkb_value *result);

#endif
