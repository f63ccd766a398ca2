/* JSON paths, such as $.a."two words"[last - 1][*]. */
#ifndef MKB_TYPES_JSON_PATH_H
#define MKB_TYPES_JSON_PATH_H

#include "types/json_tree.h"

struct mkb_json_leg {
    bool is_cell, is_wildcard;
    bool from_end; /* [last - index] */
    uint32_t index;
    struct mkb_slice key;
};

struct mkb_json_path {
    MKB_LIST(struct mkb_json_leg) legs;
    bool has_wildcard;
};

typedef MKB_LIST(struct mkb_json_node *) mkb_json_matches;

/*
 * Error 3143 on bad syntax. `**` and ranges are refused. The path is made in the context's arena.
 */
bool mkb_json_path_parse(struct mkb_value_context *context, struct mkb_slice text,
                         struct mkb_json_path *path);

/* In the server's own spelling. */
void mkb_json_path_print(struct mkb_buf *out, const struct mkb_json_path *path);

/*
 * Whether a leg that is no wildcard names a member of `node`. `*index` is where it is or would go.
 */
bool mkb_json_leg_find(const struct mkb_value_context *context, const struct mkb_json_leg *leg,
                       const struct mkb_json_node *node, size_t *index);

/* [0] and [last] of what is not an array name that value itself. */
static inline bool mkb_json_leg_stays(const struct mkb_json_leg *leg,
                                      const struct mkb_json_node *node)
{
    return leg->is_cell && !leg->is_wildcard && !leg->index && !mkb_json_is_array(node->item.type);
}

/* Adds all that the path names, in the document's order. */
bool mkb_json_path_match(struct mkb_value_context *context, const struct mkb_json_path *path,
                         struct mkb_json_node *root, mkb_json_matches *matches);

#endif
