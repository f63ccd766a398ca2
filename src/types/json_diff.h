/*
 * The list of changes that stands for a JSON value in a partial update. It has the same 4-byte
 * length prefix as a document; the functions here take and give it without. Each change is
 *   1  operation
 *   *  path, after its packed length
 *   *  unless it is a removal, a document, after its packed length
 */
#ifndef MKB_TYPES_JSON_DIFF_H
#define MKB_TYPES_JSON_DIFF_H

#include "types/json.h"

enum mkb_json_operation {
    MKB_JSON_DIFF_REPLACE,
    MKB_JSON_DIFF_INSERT,
    MKB_JSON_DIFF_REMOVE,
};

struct mkb_json_diff {
    enum mkb_json_operation operation;
    struct mkb_slice path, document;
};

void mkb_json_diff_encode(struct mkb_buf *out, const struct mkb_json_diff *diff);

/* Takes the next change and checks its path and document; MKB_CORRUPT if it is malformed. */
bool mkb_json_diff_decode(struct mkb_cursor *in, struct mkb_json_diff *diff, struct mkb_error *err);

bool mkb_json_diffs_check(struct mkb_slice diffs, struct mkb_error *err);

/*
 * Appends the document that `diffs` make of `document`, as a replica does, with no gaps. Both may
 * be any bytes: MKB_CORRUPT if one is malformed or a path does not fit the document.
 */
bool mkb_json_diffs_apply(struct mkb_buf *out, struct mkb_slice document, struct mkb_slice diffs,
                          struct mkb_error *err);

#endif
