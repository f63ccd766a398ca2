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
    uint64_t heads[FANOUT];
    struct mkb_tree_key *keys[FANOUT];
};

/* Its keys are the least of each child. */
struct branch {
    struct mkb_tree_leaf node;
    struct mkb_tree_leaf *children[FANOUT];
    uint64_t sizes[FANOUT];
};

struct probe {
    struct mkb_slice bytes;
    uint64_t head;
};

static struct probe probe_of(const struct mkb_tree *tree, struct mkb_slice bytes)
{
    size_t shared = MKB_MIN(bytes.size, tree->common_size);
    int order = shared ? memcmp(bytes.data, tree->common, shared) : 0;
    size_t rest = bytes.size - shared;
    struct probe probe = {bytes, order > 0 ? UINT64_MAX : 0};

    if (order == 0 && rest >= 8)
        probe.head = mkb_load_be(bytes.data + shared, 8);
    else if (order == 0 && rest)
        probe.head = mkb_load_be(bytes.data + shared, rest) << (64 - 8 * rest);
    return probe;
}

static int compare_slot(const struct mkb_tree_leaf *node, uint32_t slot, const struct probe *probe)
{
    if (node->heads[slot] != probe->head)
        return node->heads[slot] < probe->head ? -1 : 1;
    return mkb_slice_compare(mkb_tree_key_slice(node->keys[slot]), probe->bytes);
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
static uint32_t count_before(const struct mkb_tree_leaf *node, const struct probe *probe,
                             bool after)
{
    /* Tables mostly grow at their end. */
    if (!node->count || compare_slot(node, node->count - 1, probe) < (int)after)
        return node->count;

    uint32_t low = count_heads_below(node, probe->head), high = low;

    for (; high < node->count && node->heads[high] == probe->head; high++)
        continue;
    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (compare_slot(node, middle, probe) < (int)after)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t child_for(const struct mkb_tree_leaf *node, const struct probe *probe)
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
    parent->node.heads[slot] = parent->children[slot]->heads[0];
    parent->node.keys[slot] = parent->children[slot]->keys[0];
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
                        const struct probe *probe, struct mkb_error *err)
{
    struct mkb_tree_leaf *left = parent->children[slot], *right = new_node(height, err);
    uint32_t kept = count_before(left, probe, true) == FANOUT ? FANOUT - 4 : FANOUT / 2;
    uint64_t moved = 0;

    if (!right)
        return false;
    move_slots(right, 0, left, kept, height);
    left->count = kept;
    for (uint32_t i = 0; i < right->count; i++)
        moved += height ? ((struct branch *)right)->sizes[i] : 1;
    move_slots(&parent->node, slot + 2, &parent->node, slot + 1, height + 1);
    parent->children[slot + 1] = right;
    parent->sizes[slot + 1] = moved;
    parent->sizes[slot] -= moved;
    note_least(parent, slot + 1);
    return true;
}

static bool insert_below(struct mkb_tree_leaf *node, uint32_t height, struct mkb_tree_key *key,
                         const struct probe *probe, struct mkb_error *err)
{
    struct branch *parent = (struct branch *)node;
    uint32_t slot = height ? child_for(node, probe) : count_before(node, probe, true);

    if (!height) {
        move_slots(node, slot + 1, node, slot, 0);
        node->heads[slot] = probe->head;
        node->keys[slot] = key;
        return true;
    }
    if (parent->children[slot]->count == FANOUT) {
        if (!split_child(parent, slot, height - 1, probe, err))
            return false;
        slot += compare_slot(node, slot + 1, probe) < 0;
    }
    if (!insert_below(parent->children[slot], height - 1, key, probe, err))
        return false;
    parent->sizes[slot]++;
    note_least(parent, slot);
    return true;
}

static void renew_heads(const struct mkb_tree *tree, struct mkb_tree_leaf *node, uint32_t height)
{
    for (uint32_t i = 0; i < node->count; i++) {
        node->heads[i] = probe_of(tree, mkb_tree_key_slice(node->keys[i])).head;
        if (height)
            renew_heads(tree, ((struct branch *)node)->children[i], height - 1);
    }
}

/* The common start only ever shrinks, so the heads are renewed a few times at most. */
static void admit_start(struct mkb_tree *tree, const struct mkb_tree_key *key)
{
    size_t shared = 0;

    if (!tree->count) {
        tree->common_size = MKB_MIN(key->size, sizeof tree->common);
        memcpy(tree->common, key->bytes, tree->common_size);
        return;
    }
    while (shared < MKB_MIN(tree->common_size, key->size) &&
           key->bytes[shared] == tree->common[shared])
        shared++;
    if (shared < tree->common_size) {
        tree->common_size = shared;
        renew_heads(tree, tree->root, tree->height);
    }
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
    admit_start(tree, key);

    struct probe probe = probe_of(tree, mkb_tree_key_slice(key));

    if (!insert_below(tree->root, tree->height, key, &probe, err))
        return false;
    tree->count++;
    return true;
}

static void remove_below(struct mkb_tree_leaf *node, uint32_t height, const struct probe *probe)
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
    struct probe probe = probe_of(tree, mkb_tree_key_slice(key));

    remove_below(tree->root, tree->height, &probe);
    if (!--tree->count) {
        free(tree->root);
        *tree = (struct mkb_tree){0};
    }
}

static struct mkb_tree_key *seek_below(const struct mkb_tree_leaf *node, uint32_t height,
                                       const struct probe *probe, bool after,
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
    struct probe prepared = probe_of(tree, probe);

    return tree->root ? seek_below(tree->root, tree->height, &prepared, after, cursor) : NULL;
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
    struct probe prepared = probe_of(tree, probe);
    const struct mkb_tree_leaf *node = tree->root;
    uint64_t rank = 0;

    for (uint32_t height = tree->height; node && height; height--) {
        const struct branch *parent = (const struct branch *)node;
        uint32_t child = child_for(node, &prepared);

        for (uint32_t slot = 0; slot < child; slot++)
            rank += parent->sizes[slot];
        node = parent->children[child];
    }
    return node ? rank + count_before(node, &prepared, false) : 0;
}

struct mkb_tree_key *mkb_tree_seek_back(const struct mkb_tree *tree, struct mkb_slice probe)
{
    uint64_t rank = mkb_tree_rank(tree, probe);

    return rank ? mkb_tree_at(tree, rank - 1) : NULL;
}

struct mkb_tree_key *mkb_tree_find(const struct mkb_tree *tree, struct mkb_slice probe)
{
    struct mkb_tree_cursor cursor;
    struct mkb_tree_key *key = mkb_tree_seek(tree, probe, false, &cursor);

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
