#include "store/serials.h"

#include <stdlib.h>

enum {
    LEAF_BITS = 6,
    LEAF_SPAN = 1 << LEAF_BITS,
    BRANCH_BITS = 4,
    FANOUT = 1 << BRANCH_BITS,
    CACHE_LINE = 64,
};

struct leaf {
    uint64_t gone, touched;
    uint32_t stride, capacity;
    uint8_t states[]; /* one for each bit of `touched`, in order */
};

/* A missing child is untouched or all gone, as its counts say. */
struct branch {
    uint64_t live_before[FANOUT + 1];
    void *children[FANOUT];
};

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* The baseline x86-64 has no instruction that counts bits. */
static uint64_t bits_in_each_byte(uint64_t bits)
{
    bits -= bits >> 1 & EACH_BYTE(0x55);
    bits = (bits & EACH_BYTE(0x33)) + (bits >> 2 & EACH_BYTE(0x33));
    return (bits + (bits >> 4)) & EACH_BYTE(0x0f);
}

static uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)(bits_in_each_byte(bits) * EACH_BYTE(1) >> 56);
}

/* How many bytes of `sums`, which are below 128, are at most `limit`. */
static unsigned bytes_at_most(uint64_t sums, uint64_t limit)
{
    uint64_t flags = ((EACH_BYTE(limit) | EACH_BYTE(0x80)) - sums) >> 7 & EACH_BYTE(1);

    return (unsigned)(flags * EACH_BYTE(1) >> 56);
}

static unsigned nth_bit(uint64_t bits, uint64_t rank)
{
    uint64_t sums = bits_in_each_byte(bits) * EACH_BYTE(1);
    unsigned shift = 8 * bytes_at_most(sums, rank);
    uint64_t spread = EACH_BYTE(bits >> shift & 0xff) & UINT64_C(0x8040201008040201);
    uint64_t ones = (spread + EACH_BYTE(0x7f)) >> 7 & EACH_BYTE(1);

    return shift + bytes_at_most(ones * EACH_BYTE(1), rank - (sums << 8 >> shift & 0xff));
}

static uint64_t bit_of(uint64_t serial)
{
    return UINT64_C(1) << serial % LEAF_SPAN;
}

/* Of the span of a node. */
static unsigned bits_at(uint32_t height)
{
    return LEAF_BITS + BRANCH_BITS * height;
}

static unsigned slot_at(uint64_t serial, uint32_t height)
{
    return (unsigned)(serial >> bits_at(height - 1)) % FANOUT;
}

static uint64_t live_in(const struct branch *branch, unsigned slot)
{
    return branch->live_before[slot + 1] - branch->live_before[slot];
}

static inline void prefetch(const void *node, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
}

/*
 * The leaf of the live serial of a rank, which becomes its rank there; or NULL, in a span that is
 * untouched. `*base` is where the leaf or the span starts.
 */
static inline const struct leaf *descend(const struct mkb_serials *serials, uint64_t *rank,
                                         uint64_t *base)
{
    const void *node = serials->root;

    *base = 0;
    if (*rank >= serials->root_span - serials->gone) {
        *base = serials->gone;
        return NULL;
    }
    for (uint32_t height = serials->height; node && height; height--) {
        const uint64_t *before = ((const struct branch *)node)->live_before;
        /* Two rounds of independent comparisons: no guesses, and few loads in a chain. */
        unsigned slot = 4 * ((before[4] <= *rank) + (before[8] <= *rank) + (before[12] <= *rank));

        slot +=
            (before[slot + 1] <= *rank) + (before[slot + 2] <= *rank) + (before[slot + 3] <= *rank);
        *rank -= before[slot];
        *base += (uint64_t)slot << bits_at(height - 1);
        node = ((const struct branch *)node)->children[slot];
        /* The lowest branches are too many to stay in the cache; wait for their lines at once. */
        if (height == 2 && node)
            prefetch(node, sizeof(struct branch));
    }
    return node;
}

uint64_t mkb_serials_select(const struct mkb_serials *serials, uint64_t rank)
{
    uint64_t base = 0;
    const struct leaf *leaf = serials->gone ? descend(serials, &rank, &base) : NULL;

    return base + (leaf ? nth_bit(~leaf->gone, rank) : rank);
}

void mkb_serials_prefetch(const struct mkb_serials *serials, uint64_t rank)
{
    uint64_t base = 0;
    const struct leaf *leaf = descend(serials, &rank, &base);

    if (leaf)
        prefetch(leaf, 5 * (size_t)CACHE_LINE);
}

uint64_t mkb_serials_rank(const struct mkb_serials *serials, uint64_t serial)
{
    const void *node = serials->root;
    uint64_t rank = 0;

    if (serial >= serials->root_span)
        return serial - serials->gone;
    for (uint32_t height = serials->height; height; height--) {
        const struct branch *branch = node;
        unsigned slot = slot_at(serial, height);

        rank += branch->live_before[slot];
        node = branch->children[slot];
        if (!node)
            return rank + (live_in(branch, slot) ? serial % live_in(branch, slot) : 0);
    }
    return rank + count_bits(~((const struct leaf *)node)->gone & (bit_of(serial) - 1));
}

bool mkb_serials_is_live(const struct mkb_serials *serials, uint64_t serial)
{
    return mkb_serials_rank(serials, serial + 1) > mkb_serials_rank(serials, serial);
}

static uint8_t *state_in(struct leaf *leaf, uint64_t serial)
{
    return leaf->states + (size_t)count_bits(leaf->touched & (bit_of(serial) - 1)) * leaf->stride;
}

static uint8_t *states_end(struct leaf *leaf)
{
    return leaf->states + (size_t)count_bits(leaf->touched) * leaf->stride;
}

struct mkb_slice mkb_serials_state(const struct mkb_serials *serials, uint64_t serial)
{
    void *node = serial < serials->root_span ? serials->root : NULL;

    for (uint32_t height = serials->height; node && height; height--)
        node = ((struct branch *)node)->children[slot_at(serial, height)];

    struct leaf *leaf = node;

    if (!leaf || !(leaf->touched & bit_of(serial)))
        return (struct mkb_slice){0};
    return mkb_slice_of(state_in(leaf, serial), leaf->stride);
}

static void *new_node(uint32_t height, bool all_gone)
{
    if (!height) {
        struct leaf *leaf = calloc(1, sizeof *leaf);

        if (leaf && all_gone)
            leaf->gone = UINT64_MAX;
        return leaf;
    }

    struct branch *branch = calloc(1, sizeof *branch);

    for (uint64_t slot = 1; branch && !all_gone && slot <= FANOUT; slot++)
        branch->live_before[slot] = slot << bits_at(height - 1);
    return branch;
}

static bool cover(struct mkb_serials *serials, uint64_t serial)
{
    while (serial >= serials->root_span) {
        void *top = new_node(serials->root ? serials->height + 1 : 0, false);

        if (!top)
            return false;
        if (serials->root) {
            struct branch *branch = top;

            branch->children[0] = serials->root;
            for (unsigned slot = 1; slot <= FANOUT; slot++)
                branch->live_before[slot] -= serials->gone;
            serials->height++;
        }
        serials->root = top;
        serials->root_span = UINT64_C(1) << bits_at(serials->height);
    }
    return true;
}

/* Where the serial's leaf hangs. Makes the nodes that are missing; NULL on failure. */
static void **reach_leaf(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err)
{
    void **link = cover(serials, serial) ? &serials->root : NULL;

    for (uint32_t height = serials->height; link && height; height--) {
        struct branch *branch = *link;
        unsigned slot = slot_at(serial, height);

        if (!branch->children[slot])
            branch->children[slot] = new_node(height - 1, !live_in(branch, slot));
        link = branch->children[slot] ? &branch->children[slot] : NULL;
    }
    if (!link)
        mkb_fail_memory(err);
    return link;
}

/* Replaces a leaf with one that has room for one more state, of `stride` bytes. */
static struct leaf *widen(struct leaf *old, uint32_t stride)
{
    size_t count = count_bits(old->touched);
    size_t capacity = count < 4 ? 4 : MKB_MIN(2 * count, LEAF_SPAN);
    struct leaf *leaf = malloc(sizeof *leaf + capacity * stride);

    if (!leaf)
        return NULL;
    *leaf = (struct leaf){old->gone, old->touched, stride, (uint32_t)capacity};
    if (stride == old->stride) {
        memcpy(leaf->states, old->states, count * stride);
    } else {
        memset(leaf->states, 0, count * stride);
        for (size_t i = 0; i < count; i++)
            memcpy(leaf->states + i * stride, old->states + i * old->stride, old->stride);
    }
    free(old);
    return leaf;
}

uint8_t *mkb_serials_touch(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err)
{
    void **link = reach_leaf(serials, serial, err);

    if (!link)
        return NULL;

    struct leaf *leaf = *link;
    bool is_new = !(leaf->touched & bit_of(serial));

    if (leaf->stride != serials->stride ||
        (is_new && count_bits(leaf->touched) == leaf->capacity)) {
        leaf = widen(leaf, serials->stride);
        if (!leaf) {
            mkb_fail_memory(err);
            return NULL;
        }
        *link = leaf;
    }

    uint8_t *state = state_in(leaf, serial);

    if (is_new) {
        memmove(state + leaf->stride, state, (size_t)(states_end(leaf) - state));
        memset(state, 0, leaf->stride);
        leaf->touched |= bit_of(serial);
    }
    return state;
}

static void free_below(void *node, uint32_t height)
{
    for (unsigned slot = 0; node && height && slot < FANOUT; slot++)
        free_below(((struct branch *)node)->children[slot], height - 1);
    free(node);
}

/* Adds `change` to the counts on the way to a leaf, and frees the nodes that are all gone. */
static void recount(void *node, uint32_t height, uint64_t serial, uint64_t change)
{
    if (!height)
        return;

    struct branch *branch = node;
    unsigned slot = slot_at(serial, height);

    /* A window on it selects the later counts, in a loop that has no branch. */
    static const uint64_t later[2 * FANOUT] = {[FANOUT... 2 * FANOUT - 1] = UINT64_MAX};

    for (unsigned i = 0; i < FANOUT; i++)
        branch->live_before[i + 1] += later[FANOUT - (size_t)slot + i] & change;
    recount(branch->children[slot], height - 1, serial, change);
    if (!live_in(branch, slot)) {
        free_below(branch->children[slot], height - 1);
        branch->children[slot] = NULL;
    }
}

bool mkb_serials_remove(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err)
{
    void **link = reach_leaf(serials, serial, err);

    if (!link)
        return false;

    struct leaf *leaf = *link;

    if (leaf->touched & bit_of(serial)) {
        uint8_t *next = state_in(leaf, serial) + leaf->stride;

        memmove(next - leaf->stride, next, (size_t)(states_end(leaf) - next));
        leaf->touched &= ~bit_of(serial);
    }
    leaf->gone |= bit_of(serial);
    serials->gone++;
    recount(serials->root, serials->height, serial, UINT64_MAX);
    return true;
}

bool mkb_serials_restore(struct mkb_serials *serials, uint64_t serial, struct mkb_error *err)
{
    void **link = reach_leaf(serials, serial, err);

    if (!link)
        return false;
    ((struct leaf *)*link)->gone &= ~bit_of(serial);
    serials->gone--;
    recount(serials->root, serials->height, serial, 1);
    return true;
}

void mkb_serials_free(struct mkb_serials *serials)
{
    free_below(serials->root, serials->height);
    *serials = (struct mkb_serials){0};
}
