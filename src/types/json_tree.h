/*
 * A JSON value as a tree in an arena, which is how documents are made and rewritten.
 *
 * Where JSON is text, as in MariaDB, trees are verbatim: each scalar is a STRING item that holds
 * its token as it was written, and members keep their order and their duplicates.
 */
#ifndef MKB_TYPES_JSON_TREE_H
#define MKB_TYPES_JSON_TREE_H

#include "base/list.h"
#include "types/json_binary.h"

struct mkb_json_member;

struct mkb_json_node {
    /* A container has a `type`, and `bytes` while it is as a stored document has it. */
    struct mkb_json_item item;
    MKB_LIST(struct mkb_json_member) members; /* an object's are in mkb_json_key_order */
    uint64_t size;                            /* scratch, for sorting and writing */
};

struct mkb_json_member {
    struct mkb_slice key;   /* empty in an array */
    struct mkb_slice token; /* in a verbatim tree, the key as written, if it was */
    struct mkb_json_node value;
};

/* A context with no dialect, as when a log is read, works on binary documents. */
static inline bool mkb_json_is_verbatim(const struct mkb_value_context *context)
{
    return context->dialect && !context->dialect->has[MKB_JSON_IS_BINARY];
}

/* Fails with `error_code` on bad syntax. The tree may borrow from `text`, which is UTF-8. */
bool mkb_json_tree_parse(struct mkb_value_context *context, struct mkb_slice text, int error_code,
                         struct mkb_json_node *tree);

/* Takes a string in quotes, and gives what it spells. Fails with `error_code`. */
bool mkb_json_take_string(struct mkb_value_context *context, struct mkb_cursor *in, int error_code,
                          struct mkb_slice *string);

/* The tree of any bytes; MKB_CORRUPT if they are no document. */
bool mkb_json_tree_load(struct mkb_value_context *context, struct mkb_slice document,
                        struct mkb_json_node *tree);

/* An SQL value as JSON_ARRAY takes it: NULL is null, text is a string and is not parsed. */
bool mkb_json_tree_of(struct mkb_value_context *context, const struct mkb_value *value,
                      struct mkb_json_node *tree);

/*
 * A value that is not NULL as a function's document: JSON, or text, which is parsed. Anything else
 * is an error in MySQL, but clears `*valid` where trees are verbatim.
 */
bool mkb_json_tree_of_document(struct mkb_value_context *context, const struct mkb_value *value,
                               struct mkb_json_node *tree, bool *valid);

/* Sorts the members that were added to an object, and drops those whose key is repeated. */
bool mkb_json_tree_sort(struct mkb_value_context *context, struct mkb_json_node *object);

/* Whether the object has the key. `*index` is where it is or would go. */
bool mkb_json_tree_find(const struct mkb_value_context *context, const struct mkb_json_node *object,
                        struct mkb_slice key, size_t *index);

/* Appends the tree as a document with no gaps. */
bool mkb_json_tree_write(struct mkb_buf *out, struct mkb_json_node *tree, struct mkb_error *err);

/* A JSON value in the context's arena; of a verbatim tree, text that is marked as JSON. */
bool mkb_json_tree_value(struct mkb_value_context *context, struct mkb_json_node *tree,
                         struct mkb_value *json);

/* Whether a value is text that is marked as JSON. */
bool mkb_json_is_text(const struct mkb_value *value);

/* A value's text in UTF-8. */
bool mkb_json_utf8(struct mkb_value_context *context, const struct mkb_value *value,
                   struct mkb_slice *text);

/* Error 3157. */
bool mkb_json_too_deep(struct mkb_error *err);

#endif
