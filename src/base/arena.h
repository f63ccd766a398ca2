/* Memory that is freed all at once. A zeroed struct is an empty arena. */
#ifndef MKB_BASE_ARENA_H
#define MKB_BASE_ARENA_H

#include "base/error.h"

struct mkb_arena_block;
struct mkb_buf;

struct mkb_arena {
    struct mkb_arena_block *blocks;
    uint8_t *next;
    size_t left;
};

/* Zeroed and aligned to 8 bytes. On failure these fill `err` and return NULL. */
void *mkb_arena_alloc(struct mkb_arena *arena, size_t size, struct mkb_error *err);

#define mkb_arena_new(arena, type, count, err)                                                     \
    ((type *)mkb_arena_alloc(arena, sizeof(type) * (size_t)(count), err))

/* A NUL follows the copy, so it serves as a C string too. */
char *mkb_arena_text(struct mkb_arena *arena, struct mkb_slice text, struct mkb_error *err);
bool mkb_arena_copy(struct mkb_arena *arena, struct mkb_slice bytes, struct mkb_slice *copy,
                    struct mkb_error *err);

/* Like a copy of the buffer's bytes, but leaves it empty, and takes over a large one's memory. */
bool mkb_arena_move(struct mkb_arena *arena, struct mkb_buf *buf, struct mkb_slice *moved,
                    struct mkb_error *err);

/* Ends the life of all that was allocated, but keeps the newest block for reuse. */
void mkb_arena_reset(struct mkb_arena *arena);
void mkb_arena_free(struct mkb_arena *arena);

#endif
