/*
 * A run of whole events as they are planned: with their true sizes, but with no positions and no
 * checksums, and with holes where recipes will put their rows.
 */
#ifndef MKB_LOG_CHUNK_H
#define MKB_LOG_CHUNK_H

#include "binlog/event.h"
#include "log/recipe.h"

/* A planned header with this as its end position gets 0 there, and not the true one. */
enum {
    MKB_END_AT_ZERO = 1
};

struct mkb_hole {
    const struct mkb_row_source *source;
    uint64_t key, version;
    uint32_t count, size;
    size_t at; /* among the chunk's `bytes` */
};

/* A zeroed chunk is empty. */
struct mkb_chunk {
    struct mkb_buf bytes; /* all but the holes */
    struct mkb_buf holes; /* struct mkb_hole, in order */
    struct mkb_buf notes; /* for taps: see log/notes.h */
    uint64_t size;        /* of the events, holes included */
    uint64_t events;
};

void mkb_chunk_free(struct mkb_chunk *chunk);

static inline void mkb_chunk_clear(struct mkb_chunk *chunk)
{
    chunk->bytes.size = chunk->holes.size = chunk->notes.size = 0;
    chunk->size = chunk->events = 0;
}

/* Starts an event, whose `size` is ignored, and returns room for its body; or fails with NULL. */
static inline uint8_t *mkb_chunk_add_event(struct mkb_chunk *chunk, struct mkb_header header,
                                           size_t body_size, struct mkb_error *err)
{
    uint8_t *at = mkb_buf_extend(&chunk->bytes, MKB_HEADER_SIZE + body_size);

    if (!at) {
        mkb_fail_memory(err);
        return NULL;
    }
    header.size = (uint32_t)(MKB_HEADER_SIZE + body_size);
    chunk->size += header.size;
    chunk->events++;
    return mkb_header_store(at, &header);
}

/* The same with a body that an encoder has left in `body`, which is emptied. */
bool mkb_chunk_add_encoded(struct mkb_chunk *chunk, struct mkb_header header, struct mkb_buf *body,
                           struct mkb_error *err);

/* Adds `count` rows to the last event; the caller corrects the size in its header. */
static inline bool mkb_chunk_add_rows(struct mkb_chunk *chunk, const struct mkb_log_image *image,
                                      uint32_t count, struct mkb_error *err)
{
    chunk->size += image->bytes.size;
    if (!image->source) {
        mkb_put_slice(&chunk->bytes, image->bytes);
        return mkb_buf_check(&chunk->bytes, err);
    }

    struct mkb_hole *hole = (struct mkb_hole *)mkb_buf_extend(&chunk->holes, sizeof *hole);

    if (!hole)
        return mkb_fail_memory(err);
    *hole = (struct mkb_hole){
        image->source,    image->key, image->version, count, (uint32_t)image->bytes.size,
        chunk->bytes.size};
    return true;
}

bool mkb_chunk_append(struct mkb_chunk *chunk, const struct mkb_chunk *more, struct mkb_error *err);

static inline uint64_t mkb_rendered_size(uint64_t size, uint64_t events, bool checksum)
{
    return size + (checksum ? events * MKB_CHECKSUM_SIZE : 0);
}

/* Replaces `rows` with the contents of all the holes, back to back. */
bool mkb_chunk_render_rows(const struct mkb_chunk *chunk, struct mkb_buf *rows,
                           struct mkb_error *err);

/*
 * Appends the finished events to `out`, as they stand at `offset` of a file. At offset 0 they are
 * the inside of a payload, and get no positions. `rows` are from the call above, or NULL.
 */
bool mkb_chunk_render(struct mkb_chunk *chunk, const uint8_t *rows, uint64_t offset, bool checksum,
                      struct mkb_buf *out, struct mkb_error *err);

#endif
