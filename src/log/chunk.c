#include "log/chunk.h"

enum {
    COPY_STEP = 32,
    QUEUED_SOURCES = 16,
    QUEUED_RUNS = 64,
};

/* Holes that wait until their source has enough of them to render together. */
struct run_queue {
    const struct mkb_row_source *source;
    size_t count;
    struct mkb_row_run runs[QUEUED_RUNS];
};

struct run_queues {
    size_t count;
    struct run_queue queues[QUEUED_SOURCES];
};

void mkb_chunk_free(struct mkb_chunk *chunk)
{
    mkb_buf_free(&chunk->bytes);
    mkb_buf_free(&chunk->holes);
    mkb_buf_free(&chunk->notes);
    mkb_chunk_clear(chunk);
}

bool mkb_chunk_add_encoded(struct mkb_chunk *chunk, struct mkb_header header, struct mkb_buf *body,
                           struct mkb_error *err)
{
    uint8_t *at =
        mkb_buf_check(body, err) ? mkb_chunk_add_event(chunk, header, body->size, err) : NULL;

    if (at)
        mkb_store_slice(at, mkb_buf_slice(body));
    body->size = 0;
    return at;
}

bool mkb_chunk_append(struct mkb_chunk *chunk, const struct mkb_chunk *more, struct mkb_error *err)
{
    size_t shift = chunk->bytes.size;
    const struct mkb_hole *from = (const struct mkb_hole *)more->holes.data;
    struct mkb_hole *to = (struct mkb_hole *)mkb_buf_extend(&chunk->holes, more->holes.size);
    uint8_t *bytes = mkb_buf_extend(&chunk->bytes, more->bytes.size);

    if (!to || !bytes)
        return mkb_fail_memory(err);
    mkb_store_slice(bytes, mkb_buf_slice(&more->bytes));
    for (size_t i = 0; i < more->holes.size / sizeof *to; i++) {
        struct mkb_hole hole = from[i];

        hole.at += shift;
        to[i] = hole;
    }
    chunk->size += more->size;
    chunk->events += more->events;
    if (more->notes.size)
        mkb_put_slice(&chunk->notes, mkb_buf_slice(&more->notes));
    return mkb_buf_check(&chunk->notes, err);
}

static void render_queue(struct run_queue *queue)
{
    if (queue->count)
        queue->source->render(queue->source, queue->runs, queue->count);
    queue->count = 0;
}

static void render_queues(struct run_queues *all)
{
    while (all->count)
        render_queue(&all->queues[--all->count]);
}

static struct run_queue *queue_of(struct run_queues *all, const struct mkb_row_source *source)
{
    for (size_t i = 0; i < all->count; i++) {
        if (all->queues[i].source == source)
            return &all->queues[i];
    }
    if (all->count == QUEUED_SOURCES)
        render_queues(all);

    struct run_queue *queue = &all->queues[all->count++];

    queue->source = source;
    queue->count = 0;
    return queue;
}

static void queue_hole(struct run_queues *all, const struct mkb_hole *hole, uint8_t *at)
{
    struct run_queue *queue = queue_of(all, hole->source);

    queue->runs[queue->count++] =
        (struct mkb_row_run){at, hole->key, hole->version, hole->count, hole->size};
    if (queue->count == QUEUED_RUNS)
        render_queue(queue);
}

bool mkb_chunk_render_rows(const struct mkb_chunk *chunk, struct mkb_buf *rows,
                           struct mkb_error *err)
{
    const struct mkb_hole *holes = (const struct mkb_hole *)chunk->holes.data;
    struct run_queues queues;

    queues.count = rows->size = 0;
    if (!mkb_buf_reserve(rows, chunk->size - chunk->bytes.size))
        return mkb_fail_memory(err);
    for (size_t i = 0; i < chunk->holes.size / sizeof *holes; i++) {
        queue_hole(&queues, &holes[i], rows->data + rows->size);
        rows->size += holes[i].size;
    }
    render_queues(&queues);
    return true;
}

/* Most pieces are short, so whole steps beat memcpy. It runs up to a step past both ends. */
static inline void copy_in_steps(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t done = 0; done < size; done += COPY_STEP)
        memcpy(to + done, from + done, COPY_STEP);
}

/* Writes all but the checksums. */
static void lay_out(const struct mkb_chunk *chunk, const uint8_t *rows, uint64_t offset,
                    size_t trailer, uint8_t *out)
{
    const uint8_t *bytes = chunk->bytes.data;
    const struct mkb_hole *holes = (const struct mkb_hole *)chunk->holes.data;
    size_t hole_count = chunk->holes.size / sizeof *holes, next_hole = 0, end = chunk->bytes.size;
    uint64_t position = offset;
    struct run_queues queues;

    queues.count = 0;
    for (size_t at = 0; at < end;) {
        uint8_t *event = out;
        size_t left = mkb_load_le(bytes + at + MKB_HEADER_SIZE_AT, 4), size = left + trailer;
        bool positioned = offset && bytes[at + MKB_HEADER_END_AT] != MKB_END_AT_ZERO;

        for (; next_hole < hole_count && holes[next_hole].at - at < left; next_hole++) {
            const struct mkb_hole *hole = &holes[next_hole];
            size_t before = hole->at - at;

            copy_in_steps(out, bytes + at, before);
            if (rows) {
                memcpy(out + before, rows, hole->size);
                rows += hole->size;
            } else {
                queue_hole(&queues, hole, out + before);
            }
            at += before;
            out += before + hole->size;
            left -= before + hole->size;
        }
        copy_in_steps(out, bytes + at, left);
        at += left;
        out = event + size;
        position += size;
        mkb_store_le(event + MKB_HEADER_SIZE_AT, size | (positioned ? position << 32 : 0), 8);
    }
    render_queues(&queues);
}

static void seal_events(uint8_t *event, const uint8_t *end)
{
    while (event < end) {
        size_t size = mkb_load_le(event + MKB_HEADER_SIZE_AT, 4);

        mkb_event_seal(event, size);
        event += size;
    }
}

bool mkb_chunk_render(struct mkb_chunk *chunk, const uint8_t *rows, uint64_t offset, bool checksum,
                      struct mkb_buf *out, struct mkb_error *err)
{
    size_t size = mkb_rendered_size(chunk->size, chunk->events, checksum);
    uint8_t *at = mkb_buf_reserve(out, size + COPY_STEP);

    if (!at || !mkb_buf_reserve(&chunk->bytes, COPY_STEP))
        return mkb_fail_memory(err);
    lay_out(chunk, rows, offset, checksum ? MKB_CHECKSUM_SIZE : 0, at);
    if (checksum)
        seal_events(at, at + size);
    out->size += size;
    return true;
}
