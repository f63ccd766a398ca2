/*
 * An ordered set of byte strings that the caller keeps: a B+tree that also finds the nth. Removal
 * frees only nodes that are empty, so it cannot fail. A zeroed struct is an empty tree.
 */
#ifndef MKB_STORE_TREE_H
#define MKB_STORE_TREE_H

#include "base/error.h"

/* Stands at the end of whatever the tree orders. */
struct mkb_tree_key {
    uint16_t size;
    uint8_t bytes[];
};

static inline struct mkb_slice mkb_tree_key_slice(const struct mkb_tree_key *key)
{
    return mkb_slice_of(key->bytes, key->size);
}

struct mkb_tree_leaf;

struct mkb_tree {
    struct mkb_tree_leaf *root;
    uint32_t height; /* 0 if the root is a leaf */
    uint64_t count;
};

/* Valid until the tree changes. */
struct mkb_tree_cursor {
    const struct mkb_tree_leaf *leaf;
    uint32_t slot;
};

/* `key` must not be in the tree. */
bool mkb_tree_insert(struct mkb_tree *tree, struct mkb_tree_key *key, struct mkb_error *err);
void mkb_tree_remove(struct mkb_tree *tree, const struct mkb_tree_key *key);

/* The first key that is not below `probe`, or with `after` is above it; or NULL. */
struct mkb_tree_key *mkb_tree_seek(const struct mkb_tree *tree, struct mkb_slice probe, bool after,
                                   struct mkb_tree_cursor *cursor);
/* The key after the one that the cursor is at, or NULL. */
struct mkb_tree_key *mkb_tree_next(const struct mkb_tree *tree, struct mkb_tree_cursor *cursor);
/* The last key that is below `probe`, or NULL. */
struct mkb_tree_key *mkb_tree_seek_back(const struct mkb_tree *tree, struct mkb_slice probe);
struct mkb_tree_key *mkb_tree_find(const struct mkb_tree *tree, struct mkb_slice probe);
/* How many keys are below `probe`. */
uint64_t mkb_tree_rank(const struct mkb_tree *tree, struct mkb_slice probe);
struct mkb_tree_key *mkb_tree_at(const struct mkb_tree *tree, uint64_t rank);

/* Empties the tree, and passes each key to `release`, which may be NULL. */
typedef void mkb_key_releaser(void *context, struct mkb_tree_key *key);
void mkb_tree_free(struct mkb_tree *tree, mkb_key_releaser *release, void *context);

#endif
