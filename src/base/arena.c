#include "base/arena.h"

#include <stdlib.h>

#include "base/buf.h"

enum {
    ALIGNMENT = 8,
    FETCH_AHEAD = 1024,
    FIRST_BLOCK = 4096,
    LARGEST_BLOCK = 1 << 20,
};

struct mkb_arena_block {
    struct mkb_arena_block *older;
    uint8_t *taken_over; /* by a block with no bytes of its own, which is never the newest */
    size_t size;
    uint8_t bytes[];
};

static bool add_block(struct mkb_arena *arena, size_t needed)
{
    size_t usual = arena->blocks ? MKB_MIN(arena->blocks->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
    size_t size = MKB_MAX(needed, usual);
    struct mkb_arena_block *block = malloc(sizeof *block + size);

    if (!block)
        return false;
    *block = (struct mkb_arena_block){.older = arena->blocks, .size = size};
    *arena = (struct mkb_arena){block, block->bytes, size};
    return true;
}

static void *take(struct mkb_arena *arena, size_t size, struct mkb_error *err)
{
    size_t rounded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);

    if (size > SIZE_MAX / 4 || (rounded >= arena->left && !add_block(arena, rounded))) {
        mkb_fail_memory(err);
        return NULL;
    }
    /* A reused block may be in the cache of another core. */
    if (arena->left > FETCH_AHEAD)
        __builtin_prefetch(arena->next + FETCH_AHEAD, 1);
    arena->left -= rounded;
    arena->next += rounded;
    return arena->next - rounded;
}

void *mkb_arena_alloc(struct mkb_arena *arena, size_t size, struct mkb_error *err)
{
    void *memory = take(arena, size, err);

    return memory ? memset(memory, 0, size) : NULL;
}

char *mkb_arena_text(struct mkb_arena *arena, struct mkb_slice text, struct mkb_error *err)
{
    char *copy = take(arena, text.size + 1, err);

    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

bool mkb_arena_copy(struct mkb_arena *arena, struct mkb_slice bytes, struct mkb_slice *copy,
                    struct mkb_error *err)
{
    const char *text = mkb_arena_text(arena, bytes, err);

    if (text)
        *copy = mkb_slice_of(text, bytes.size);
    return text != NULL;
}

bool mkb_arena_move(struct mkb_arena *arena, struct mkb_buf *buf, struct mkb_slice *moved,
                    struct mkb_error *err)
{
    struct mkb_slice bytes = mkb_buf_slice(buf);

    if (bytes.size < LARGEST_BLOCK || buf->fixed) {
        buf->size = 0;
        return mkb_buf_check(buf, err) && mkb_arena_copy(arena, bytes, moved, err);
    }
    mkb_buf_text(buf);

    struct mkb_arena_block *block =
        !buf->failed && (arena->blocks || add_block(arena, 0)) ? malloc(sizeof *block) : NULL;

    if (!block)
        return mkb_fail_memory(err);
    *block = (struct mkb_arena_block){.older = arena->blocks->older, .taken_over = buf->data};
    arena->blocks->older = block;
    *moved = mkb_buf_slice(buf);
    *buf = (struct mkb_buf){0};
    return true;
}

static void free_blocks(struct mkb_arena_block *block)
{
    while (block) {
        struct mkb_arena_block *older = block->older;

        free(block->taken_over);
        free(block);
        block = older;
    }
}

void mkb_arena_reset(struct mkb_arena *arena)
{
    struct mkb_arena_block *newest = arena->blocks;

    if (!newest)
        return;
    free_blocks(newest->older);
    newest->older = NULL;
    *arena = (struct mkb_arena){newest, newest->bytes, newest->size};
}

void mkb_arena_free(struct mkb_arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct mkb_arena){0};
}
