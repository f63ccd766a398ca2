#include "store/heap.h"

#include <stddef.h>

#include "store/entries.h"
#include "types/row.h"

enum {
    OFFSET_SIZE = 6,
    LEAST_FIXED_ROW = 7, /* a deleted one holds a mark and a link */
    LEAST_BLOCK = 20,
    LARGEST_BLOCK = (1 << 24) - 4,
    FIRST_OFFSET = 1 << 25, /* those below are for the blocks of a generated row */
    LONG_BLOCK = 65520,     /* from here on, a length takes a third byte */
    WHOLE_ROW_HEADER = 3,
    LINK_SIZE = 8,
    SPARE_WHEN_SPLIT = 20,
    MOST_SPARE = 48,
};

/* A tree key follows it. */
struct mkb_block {
    struct mkb_block *next;  /* of its row, or the one that was freed before it */
    struct mkb_block *newer; /* freed after it */
    uint32_t size;
    bool is_free;
};

static struct mkb_tree_key *key_of(struct mkb_block *block)
{
    return (struct mkb_tree_key *)(block + 1);
}

static struct mkb_block *block_of(struct mkb_tree_key *key)
{
    return key ? (struct mkb_block *)key - 1 : NULL;
}

static uint64_t offset_of(const uint8_t *place)
{
    return mkb_load_be(place + MKB_PLACE_SIZE - OFFSET_SIZE, OFFSET_SIZE);
}

static uint64_t align(uint64_t size)
{
    return (size + 3) & ~UINT64_C(3);
}

static struct mkb_heap_file *file_of(const struct mkb_heap_access *access, struct mkb_block *block)
{
    return &access->heap->files.items[mkb_load_be(key_of(block)->bytes, MKB_PARTITION_SIZE)];
}

static bool open_file(const struct mkb_heap_access *access, uint32_t partition)
{
    while (access->heap->files.count <= partition) {
        if (!mkb_list_add(&access->heap->files, access->err))
            return false;
    }
    return true;
}

static void place_at_end(const struct mkb_heap_access *access, uint32_t partition, uint8_t *place)
{
    const struct mkb_heap *heap = access->heap;

    mkb_store_be(place, partition, MKB_PARTITION_SIZE);
    mkb_store_be(place + MKB_PARTITION_SIZE, access->generated, sizeof access->generated);
    mkb_store_be(place + MKB_PLACE_SIZE - OFFSET_SIZE,
                 FIRST_OFFSET +
                     (partition < heap->files.count ? heap->files.items[partition].size : 0),
                 OFFSET_SIZE);
}

static void place_after(struct mkb_block *block, uint8_t *place)
{
    memcpy(place, key_of(block)->bytes, MKB_PLACE_SIZE);
    mkb_store_be(place + MKB_PLACE_SIZE - OFFSET_SIZE, offset_of(place) + block->size, OFFSET_SIZE);
}

static struct mkb_block *add_block(const struct mkb_heap_access *access, const uint8_t *place,
                                   uint64_t size)
{
    struct mkb_block *block = malloc(sizeof *block + sizeof(struct mkb_tree_key) + MKB_PLACE_SIZE);

    if (!block) {
        mkb_fail_memory(access->err);
        return NULL;
    }
    *block = (struct mkb_block){.size = (uint32_t)size};
    key_of(block)->size = MKB_PLACE_SIZE;
    memcpy(key_of(block)->bytes, place, MKB_PLACE_SIZE);
    if (mkb_tree_insert(&access->heap->blocks, key_of(block), access->err))
        return block;
    free(block);
    return NULL;
}

static void grow_file(const struct mkb_heap_access *access, struct mkb_block *block, uint64_t size)
{
    file_of(access, block)->size += size;
    access->heap->size += size;
}

static void take(const struct mkb_heap_access *access, struct mkb_block *block)
{
    *(block->newer ? &block->newer->next : &file_of(access, block)->last_freed) = block->next;
    if (block->next)
        block->next->newer = block->newer;
    *block = (struct mkb_block){.size = block->size};
}

static void absorb_free_neighbour(const struct mkb_heap_access *access, struct mkb_block *block)
{
    uint8_t place[MKB_PLACE_SIZE];
    struct mkb_block *after;

    place_after(block, place);
    after = block_of(mkb_tree_find(&access->heap->blocks, mkb_slice_of(place, sizeof place)));
    if (!after || !after->is_free || block->size + after->size >= LARGEST_BLOCK)
        return;
    take(access, after);
    block->size += after->size;
    mkb_tree_remove(&access->heap->blocks, key_of(after));
    free(after);
}

/* Also those that it is chained to. */
static void release(const struct mkb_heap_access *access, struct mkb_block *block)
{
    for (struct mkb_block *next; block; block = next) {
        struct mkb_heap_file *file = file_of(access, block);

        next = block->next;
        if (access->schema->packs_rows)
            absorb_free_neighbour(access, block);
        block->is_free = true;
        block->next = file->last_freed;
        if (block->next)
            block->next->newer = block;
        file->last_freed = block;
    }
}

static uint64_t size_of_row(const struct mkb_schema *schema, const struct mkb_slice *fields)
{
    return schema->packs_rows ? mkb_packed_row_size(schema, fields)
                              : MKB_MAX(mkb_server_row_size(schema), LEAST_FIXED_ROW);
}

static uint64_t size_of_new_block(const struct mkb_schema *schema, uint64_t left)
{
    uint64_t size = left + WHOLE_ROW_HEADER + (left >= LONG_BLOCK - WHOLE_ROW_HEADER);

    return schema->packs_rows ? MKB_MIN(MKB_MAX(align(size), LEAST_BLOCK), LARGEST_BLOCK) : left;
}

static struct mkb_block *allocate(const struct mkb_heap_access *access, uint32_t partition,
                                  uint64_t left)
{
    struct mkb_block *block = access->heap->files.items[partition].last_freed;
    uint8_t place[MKB_PLACE_SIZE];

    if (block) {
        take(access, block);
        return block;
    }
    place_at_end(access, partition, place);
    if ((block = add_block(access, place, size_of_new_block(access->schema, left))))
        grow_file(access, block, block->size);
    return block;
}

/* A block of a row that has grown spreads past the end of the file, or over a free neighbour. */
static void spread(const struct mkb_heap_access *access, struct mkb_block *block, uint64_t left)
{
    uint64_t size = align(left + WHOLE_ROW_HEADER + (left >= LONG_BLOCK));

    if (offset_of(key_of(block)->bytes) + block->size !=
        FIRST_OFFSET + file_of(access, block)->size) {
        absorb_free_neighbour(access, block);
        return;
    }
    size = MKB_MIN(size, LARGEST_BLOCK);
    grow_file(access, block, size - block->size);
    block->size = (uint32_t)size;
}

/* Takes what fits off `*left`, and frees the end of a block that is much too large. */
static bool fill(const struct mkb_heap_access *access, struct mkb_block *block, bool is_first,
                 uint64_t *left)
{
    uint64_t wide, header;

    if (block->size > *left + MOST_SPARE) {
        uint64_t rest = align(block->size - *left - SPARE_WHEN_SPLIT);
        uint8_t place[MKB_PLACE_SIZE];
        struct mkb_block *hole;

        block->size -= (uint32_t)rest;
        place_after(block, place);
        if (!(hole = add_block(access, place, rest)))
            return false;
        release(access, hole);
    }
    wide = block->size >= LONG_BLOCK || *left >= LONG_BLOCK;
    header = WHOLE_ROW_HEADER + wide;
    if (block->size >= *left + header) {
        *left = 0;
        return true;
    }
    /* The first of several blocks has the length of the whole row too. */
    header += LINK_SIZE + (is_first ? 2 + wide + (*left > LARGEST_BLOCK) : 0);
    *left -= block->size - header;
    return true;
}

/* Writes a row over the blocks that it has, which `*link` leads to, and then over new ones. */
static bool write_row(const struct mkb_heap_access *access, uint32_t partition,
                      struct mkb_block **link, const struct mkb_slice *fields)
{
    uint64_t left = size_of_row(access->schema, fields);

    if (!access->schema->packs_rows)
        return *link || allocate(access, partition, left);
    for (bool is_first = true; left; is_first = false, link = &(*link)->next) {
        if (*link && (*link)->size < left)
            spread(access, *link, left);
        if ((!*link && !(*link = allocate(access, partition, left))) ||
            !fill(access, *link, is_first, &left))
            return false;
    }
    release(access, *link);
    *link = NULL;
    return true;
}

void mkb_heap_next_place(const struct mkb_heap_access *access, uint32_t partition,
                         struct mkb_buf *out)
{
    const struct mkb_heap *heap = access->heap;
    struct mkb_block *hole =
        partition < heap->files.count ? heap->files.items[partition].last_freed : NULL;
    uint8_t place[MKB_PLACE_SIZE];

    place_at_end(access, partition, place);
    mkb_put_slice(out, mkb_slice_of(hole ? key_of(hole)->bytes : place, MKB_PLACE_SIZE));
}

bool mkb_heap_insert(const struct mkb_heap_access *access, uint32_t partition,
                     const struct mkb_slice *fields)
{
    struct mkb_block *first = NULL;

    return open_file(access, partition) && write_row(access, partition, &first, fields);
}

/* A generated row gets its block only now, with no neighbours. */
static struct mkb_block *first_block(const struct mkb_heap_access *access, struct mkb_slice place,
                                     const struct mkb_slice *fields)
{
    struct mkb_block *block = block_of(mkb_tree_find(&access->heap->blocks, place));

    if (block || !open_file(access, 0))
        return block;
    return add_block(access, place.data,
                     size_of_new_block(access->schema, size_of_row(access->schema, fields)));
}

bool mkb_heap_update(const struct mkb_heap_access *access, struct mkb_slice place,
                     const struct mkb_slice *old, const struct mkb_slice *fields)
{
    struct mkb_block *first = first_block(access, place, old);

    return first &&
           write_row(access, (uint32_t)mkb_load_be(place.data, MKB_PARTITION_SIZE), &first, fields);
}

bool mkb_heap_delete(const struct mkb_heap_access *access, struct mkb_slice place,
                     const struct mkb_slice *old)
{
    struct mkb_block *first = first_block(access, place, old);

    release(access, first);
    return first;
}

void mkb_heap_forget_holes(struct mkb_heap *heap)
{
    for (size_t i = 0; i < heap->files.count; i++) {
        while (heap->files.items[i].last_freed)
            take(&(struct mkb_heap_access){heap}, heap->files.items[i].last_freed);
    }
}

static void free_block(void *context, struct mkb_tree_key *key)
{
    (void)context;
    free(block_of(key));
}

void mkb_heap_free(struct mkb_heap *heap)
{
    mkb_tree_free(&heap->blocks, free_block, NULL);
    mkb_list_free(&heap->files);
    heap->size = 0;
}
