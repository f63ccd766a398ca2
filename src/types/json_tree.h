/* A JSON value as a tree in an arena, which is how documents are made and rewritten. */
#ifndef MKB_TYPES_JSON_TREE_H
#define MKB_TYPES_JSON_TREE_H

#include "base/list.h"
#include "types/json_binary.h"

struct mkb_json_member;

struct mkb_json_node {
    struct mkb_json_item item; /* a scalar; or, of a container, only a small `type` */
    MKB_LIST(struct mkb_json_member) members; /* an object's are in mkb_json_key_order */
    uint64_t size;                            /* a container's, worked out while it is written */
};

struct mkb_json_member {
    struct mkb_slice key; /* empty in an array */
    struct mkb_json_node value;
};

/* Fails with `error_code` on bad syntax. The tree may borrow from `text`, which is UTF-8. */
bool mkb_json_tree_parse(struct mkb_value_context *context, struct mkb_slice text, int error_code,
                         struct mkb_json_node *tree);

/* An SQL value as JSON_ARRAY takes it: NULL is null, text is a string and is not parsed. */
bool mkb_json_tree_of(struct mkb_value_context *context, const struct mkb_value *value,
                      struct mkb_json_node *tree);

/* Sorts the members that were added to an object, and drops those whose key is repeated. */
bool mkb_json_tree_sort(struct mkb_value_context *context, struct mkb_json_node *object);

/* Appends the tree as a document with no gaps. */
bool mkb_json_tree_write(struct mkb_buf *out, struct mkb_json_node *tree, struct mkb_error *err);

/* The same, as a value in the context's arena. */
bool mkb_json_tree_value(struct mkb_value_context *context, struct mkb_json_node *tree,
                         struct mkb_value *json);

#endif
