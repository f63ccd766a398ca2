#include "store/tree.h"

#include <stdlib.h>

#include "base/bytes.h"

enum {
    FANOUT = 64,
    HEADS_IN_LINE = 8, /* of the processor's cache */
};

/* `heads` settle most comparisons without a visit to the key. */
struct mkb_tree_leaf {
    uint32_t count;
    uint8_t common_size, common[27]; /* how each of its keys starts */
    uint64_t heads[FANOUT];          /* the 8 bytes after that */
    struct mkb_tree_key *keys[FANOUT];
};

/* Its keys are the least of each child. */
struct branch {
    struct mkb_tree_leaf node;
    struct mkb_tree_leaf *children[FANOUT];
    uint64_t sizes[FANOUT];
};

static inline uint64_t head_of(const struct mkb_tree_leaf *node, struct mkb_slice key)
{
    size_t rest = key.size - node->common_size;

    if (rest >= 8)
        return mkb_load_be(key.data + node->common_size, 8);
    return rest ? mkb_load_be(key.data + node->common_size, rest) << (64 - 8 * rest) : 0;
}

/* How many bytes of the node's common start the key has too. */
static inline size_t shared_size(const struct mkb_tree_leaf *node, struct mkb_slice key)
{
    size_t most = MKB_MIN(key.size, node->common_size), size = 0;

    while (size + 8 <= most &&
           mkb_load_le(key.data + size, 8) == mkb_load_le(node->common + size, 8))
        size += 8;
    while (size < most && key.data[size] == node->common[size])
        size++;
    return size;
}

static void renew_heads(struct mkb_tree_leaf *node)
{
    const struct mkb_tree_key *first = node->keys[0], *last = node->keys[node->count - 1];

    node->common_size = (uint8_t)MKB_MIN(first->size, sizeof node->common);
    memcpy(node->common, first->bytes, node->common_size);
    node->common_size = (uint8_t)shared_size(node, mkb_tree_key_slice(last));
    for (uint32_t i = 0; i < node->count; i++)
        node->heads[i] = head_of(node, mkb_tree_key_slice(node->keys[i]));
}

/* Between splits the common start only shrinks, so the heads are renewed a few times at most. */
static void set_key(struct mkb_tree_leaf *node, uint32_t slot, struct mkb_tree_key *key)
{
    node->keys[slot] = key;
    if (node->count == 1 || shared_size(node, mkb_tree_key_slice(key)) < node->common_size)
        renew_heads(node);
    else
        node->heads[slot] = head_of(node, mkb_tree_key_slice(key));
}

/* Two rounds of independent loads, where halving would guess and wait for memory at each step. */
static uint32_t count_heads_below(const struct mkb_tree_leaf *node, uint64_t head)
{
    uint32_t first = 0, below = 0;

    for (uint32_t last = HEADS_IN_LINE - 1; last < node->count; last += HEADS_IN_LINE)
        first += HEADS_IN_LINE * (node->heads[last] < head);
    for (uint32_t slot = first; slot < MKB_MIN(first + HEADS_IN_LINE, node->count); slot++)
        below += node->heads[slot] < head;
    return first + below;
}

/* How many keys are below the probe, or with `after` not above it. */
static uint32_t count_before(const struct mkb_tree_leaf *node, struct mkb_slice probe, bool after)
{
    size_t shared = shared_size(node, probe);

    if (shared < node->common_size)
        return shared < probe.size && probe.data[shared] > node->common[shared] ? node->count : 0;

    uint64_t head = head_of(node, probe);

    if (!node->count || node->heads[node->count - 1] < head)
        return node->count;

    uint32_t low = count_heads_below(node, head), high = low;

    for (; high < node->count && node->heads[high] == head; high++)
        __builtin_prefetch(node->keys[high]);
    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (mkb_slice_compare(mkb_tree_key_slice(node->keys[middle]), probe) < (int)after)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t child_for(const struct mkb_tree_leaf *node, struct mkb_slice probe)
{
    uint32_t before = count_before(node, probe, true);

    return before ? before - 1 : 0;
}

static void move_slots(struct mkb_tree_leaf *to, uint32_t to_slot, struct mkb_tree_leaf *from,
                       uint32_t from_slot, uint32_t height)
{
    size_t count = from->count - from_slot;

    memmove(to->heads + to_slot, from->heads + from_slot, count * sizeof *to->heads);
    memmove(to->keys + to_slot, from->keys + from_slot, count * sizeof(void *));
    if (height) {
        struct branch *target = (struct branch *)to, *source = (struct branch *)from;

        memmove(target->children + to_slot, source->children + from_slot, count * sizeof(void *));
        memmove(target->sizes + to_slot, source->sizes + from_slot, count * sizeof *target->sizes);
    }
    to->count = to_slot + (uint32_t)count;
}

static void note_least(struct branch *parent, uint32_t slot)
{
    if (parent->node.keys[slot] != parent->children[slot]->keys[0])
        set_key(&parent->node, slot, parent->children[slot]->keys[0]);
}

static struct mkb_tree_leaf *new_node(uint32_t height, struct mkb_error *err)
{
    struct mkb_tree_leaf *node =
        calloc(1, height ? sizeof(struct branch) : sizeof(struct mkb_tree_leaf));

    if (!node)
        mkb_fail_memory(err);
    return node;
}

/* Splits a full child of `height`. One that is being appended to stays almost full. */
static bool split_child(struct branch *parent, uint32_t slot, uint32_t height,
                        struct mkb_slice probe, struct mkb_error *err)
{
    struct mkb_tree_leaf *left = parent->children[slot], *right = new_node(height, err);
    uint32_t kept = count_before(left, probe, true) == FANOUT ? FANOUT - 4 : FANOUT / 2;
    uint64_t moved = 0;

    if (!right)
        return false;
    move_slots(right, 0, left, kept, height);
    left->count = kept;
    renew_heads(left);
    renew_heads(right);
    for (uint32_t i = 0; i < right->count; i++)
        moved += height ? ((struct branch *)right)->sizes[i] : 1;
    move_slots(&parent->node, slot + 2, &parent->node, slot + 1, height + 1);
    parent->children[slot + 1] = right;
    parent->sizes[slot + 1] = moved;
    parent->sizes[slot] -= moved;
    set_key(&parent->node, slot + 1, right->keys[0]);
    return true;
}

/* Tables mostly grow at their end, which takes no search. */
static bool is_above_all(const struct mkb_tree *tree, struct mkb_slice probe)
{
    const struct mkb_tree_leaf *node = tree->root;

    if (!tree->count)
        return true;
    for (uint32_t height = tree->height; height; height--)
        node = ((const struct branch *)node)->children[node->count - 1];
    return mkb_slice_compare(mkb_tree_key_slice(node->keys[node->count - 1]), probe) < 0;
}

static bool insert_below(struct mkb_tree_leaf *node, uint32_t height, struct mkb_tree_key *key,
                         bool appends, struct mkb_error *err)
{
    struct branch *parent = (struct branch *)node;
    struct mkb_slice probe = mkb_tree_key_slice(key);
    uint32_t slot = appends ? node->count : count_before(node, probe, true);

    if (!height) {
        move_slots(node, slot + 1, node, slot, 0);
        set_key(node, slot, key);
        return true;
    }
    slot -= slot > 0;
    if (parent->children[slot]->count == FANOUT) {
        if (!split_child(parent, slot, height - 1, probe, err))
            return false;
        slot += mkb_slice_compare(mkb_tree_key_slice(node->keys[slot + 1]), probe) < 0;
    }
    if (!insert_below(parent->children[slot], height - 1, key, appends, err))
        return false;
    parent->sizes[slot]++;
    note_least(parent, slot);
    return true;
}

static bool add_level(struct mkb_tree *tree, struct mkb_error *err)
{
    struct branch *top = (struct branch *)new_node(1, err);

    if (!top)
        return false;
    top->node.count = 1;
    top->children[0] = tree->root;
    top->sizes[0] = tree->count;
    note_least(top, 0);
    tree->root = &top->node;
    tree->height++;
    return true;
}

bool mkb_tree_insert(struct mkb_tree *tree, struct mkb_tree_key *key, struct mkb_error *err)
{
    if (!tree->root)
        tree->root = new_node(0, err);
    if (!tree->root || (tree->root->count == FANOUT && !add_level(tree, err)))
        return false;
    if (!insert_below(tree->root, tree->height, key, is_above_all(tree, mkb_tree_key_slice(key)),
                      err))
        return false;
    tree->count++;
    return true;
}

static void remove_below(struct mkb_tree_leaf *node, uint32_t height, struct mkb_slice probe)
{
    struct branch *parent = (struct branch *)node;
    uint32_t slot = child_for(node, probe);

    if (height) {
        remove_below(parent->children[slot], height - 1, probe);
        if (--parent->sizes[slot]) {
            note_least(parent, slot);
            return;
        }
        free(parent->children[slot]);
    }
    move_slots(node, slot, node, slot + 1, height);
}

void mkb_tree_remove(struct mkb_tree *tree, const struct mkb_tree_key *key)
{
    remove_below(tree->root, tree->height, mkb_tree_key_slice(key));
    if (!--tree->count) {
        free(tree->root);
        *tree = (struct mkb_tree){0};
    }
}

static struct mkb_tree_key *seek_below(const struct mkb_tree_leaf *node, uint32_t height,
                                       struct mkb_slice probe, bool after,
                                       struct mkb_tree_cursor *cursor)
{
    if (!height) {
        *cursor = (struct mkb_tree_cursor){node, count_before(node, probe, after)};
        return cursor->slot < node->count ? node->keys[cursor->slot] : NULL;
    }

    struct mkb_tree_key *found = NULL;

    for (uint32_t slot = child_for(node, probe); !found && slot < node->count; slot++)
        found = seek_below(((const struct branch *)node)->children[slot], height - 1, probe, after,
                           cursor);
    return found;
}

struct mkb_tree_key *mkb_tree_seek(const struct mkb_tree *tree, struct mkb_slice probe, bool after,
                                   struct mkb_tree_cursor *cursor)
{
    return tree->root ? seek_below(tree->root, tree->height, probe, after, cursor) : NULL;
}

struct mkb_tree_key *mkb_tree_next(const struct mkb_tree *tree, struct mkb_tree_cursor *cursor)
{
    const struct mkb_tree_leaf *leaf = cursor->leaf;

    if (cursor->slot + 1 < leaf->count)
        return leaf->keys[++cursor->slot];
    return mkb_tree_seek(tree, mkb_tree_key_slice(leaf->keys[cursor->slot]), true, cursor);
}

uint64_t mkb_tree_rank(const struct mkb_tree *tree, struct mkb_slice probe)
{
    const struct mkb_tree_leaf *node = tree->root;
    uint64_t rank = 0;

    for (uint32_t height = tree->height; node && height; height--) {
        const struct branch *parent = (const struct branch *)node;
        uint32_t child = child_for(node, probe);

        for (uint32_t slot = 0; slot < child; slot++)
            rank += parent->sizes[slot];
        node = parent->children[child];
    }
    return node ? rank + count_before(node, probe, false) : 0;
}

struct mkb_tree_key *mkb_tree_seek_back(const struct mkb_tree *tree, struct mkb_slice probe)
{
    uint64_t rank = mkb_tree_rank(tree, probe);

    return rank ? mkb_tree_at(tree, rank - 1) : NULL;
}

struct mkb_tree_key *mkb_tree_find(const struct mkb_tree *tree, struct mkb_slice probe)
{
    struct mkb_tree_cursor cursor;
    struct mkb_tree_key *key =
        is_above_all(tree, probe) ? NULL : mkb_tree_seek(tree, probe, false, &cursor);

    return key && mkb_slice_equal(mkb_tree_key_slice(key), probe) ? key : NULL;
}

struct mkb_tree_key *mkb_tree_at(const struct mkb_tree *tree, uint64_t rank)
{
    const struct mkb_tree_leaf *node = tree->root;

    for (uint32_t height = tree->height; height; height--) {
        const struct branch *parent = (const struct branch *)node;
        uint32_t slot = 0;

        while (rank >= parent->sizes[slot])
            rank -= parent->sizes[slot++];
        node = parent->children[slot];
    }
    return node->keys[rank];
}

static void free_below(struct mkb_tree_leaf *node, uint32_t height, mkb_key_releaser *release,
                       void *context)
{
    for (uint32_t i = 0; i < node->count; i++) {
        if (height)
            free_below(((struct branch *)node)->children[i], height - 1, release, context);
        else if (release)
            release(context, node->keys[i]);
    }
    free(node);
}

void mkb_tree_free(struct mkb_tree *tree, mkb_key_releaser *release, void *context)
{
    if (tree->root)
        free_below(tree->root, tree->height, release, context);
    *tree = (struct mkb_tree){0};
}
