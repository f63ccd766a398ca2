#include "log/output.h"

enum {
    CACHE_LINE = 64,
    CLAIM_DISTANCE = 2048,
    GTID_EVENT_SIZE = 80, /* about */
};

/* A rendered block. */
struct mkb_workspace {
    struct mkb_buf bytes;
    struct mkb_note_reader notes;
    struct mkb_log_block view;
    struct mkb_buf *prepared; /* by each tap */
    struct mkb_cache_gap gap;
};

struct mkb_block {
    struct mkb_job job;
    const struct mkb_output *output;
    struct mkb_chunk chunk;
    MKB_LIST(struct mkb_noted_part) parts;
    uint64_t offset, torn_at;
    bool checksum, raw;
};

static bool render_block(struct mkb_block *block, struct mkb_workspace *space,
                         struct mkb_error *err)
{
    uint64_t start = block->offset == MKB_MAGIC_SIZE ? 0 : block->offset;
    bool has_notes = block->parts.count && !block->torn_at;
    struct mkb_buf *rows = &space->notes.hole_rows;

    space->bytes.size = 0;
    mkb_put_bytes(&space->bytes, MKB_MAGIC, block->offset - start);
    if (!mkb_buf_check(&space->bytes, err) ||
        (has_notes && !mkb_chunk_render_rows(&block->chunk, rows, err)) ||
        !mkb_chunk_render(&block->chunk, has_notes ? rows->data : NULL, block->offset,
                          block->checksum, &space->bytes, err))
        return false;
    if (block->torn_at)
        space->bytes.size = MKB_MIN(space->bytes.size, block->torn_at - start);
    space->view = (struct mkb_log_block){
        .file = block->output->file,
        .offset = start,
        .bytes = mkb_buf_slice(&space->bytes),
        .torn = block->torn_at != 0,
        .raw = block->raw,
    };
    return !has_notes || mkb_notes_read(&space->notes, &block->chunk, block->parts.items,
                                        block->parts.count, &space->view, err);
}

static bool write_block(const struct mkb_sink *sink, const struct mkb_log_block *view,
                        struct mkb_error *err)
{
    return sink->write(sink->context, view->offset, view->bytes, err);
}

static bool run_block(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct mkb_block *block = (struct mkb_block *)job;
    const struct mkb_output *output = block->output;
    const struct mkb_log_options *options = output->options;
    struct mkb_workspace *space = &output->workspaces[output->in_order ? job->slot : worker];

    if (!render_block(block, space, err))
        return false;
    for (size_t i = 0; i < options->tap_count; i++) {
        const struct mkb_log_tap *tap = &options->taps[i];
        /* A copy, since the buffers of all workspaces may share cache lines. */
        struct mkb_buf prepared = space->prepared[i];

        prepared.size = 0;

        bool ok = !tap->prepare || tap->prepare(tap->context, &space->view, &prepared, err);

        space->prepared[i] = prepared;
        if (!ok || !mkb_buf_check(&prepared, err))
            return false;
    }
    return options->sink.ordered || write_block(&options->sink, &space->view, err);
}

static bool finish_block(struct mkb_job *job, struct mkb_error *err)
{
    struct mkb_block *block = (struct mkb_block *)job;
    const struct mkb_output *output = block->output;
    const struct mkb_log_options *options = output->options;
    const struct mkb_workspace *space = &output->workspaces[job->slot];

    for (size_t i = 0; i < options->tap_count; i++) {
        const struct mkb_log_tap *tap = &options->taps[i];

        if (tap->deliver &&
            !tap->deliver(tap->context, &space->view, mkb_buf_slice(&space->prepared[i]), err))
            return false;
    }
    return !options->sink.ordered || write_block(&options->sink, &space->view, err);
}

bool mkb_output_init(struct mkb_output *output, struct mkb_error *err)
{
    size_t count = mkb_pool_slots(output->pool);
    size_t tap_count = output->options->tap_count;

    output->in_order = output->options->sink.ordered || tap_count;
    output->blocks = calloc(count, sizeof *output->blocks);
    output->workspaces = calloc(count, sizeof *output->workspaces);
    if (!output->blocks || !output->workspaces)
        return mkb_fail_memory(err);
    output->block_count = count;
    output->chunk = &output->blocks[0].chunk;
    for (size_t i = 0; i < count; i++) {
        output->blocks[i].job.run = run_block;
        output->blocks[i].job.finish = output->in_order ? finish_block : NULL;
        output->blocks[i].output = output;
        if (tap_count) {
            output->workspaces[i].prepared = calloc(tap_count, sizeof(struct mkb_buf));
            if (!output->workspaces[i].prepared)
                return mkb_fail_memory(err);
        }
    }
    return true;
}

void mkb_output_free(struct mkb_output *output)
{
    for (size_t i = 0; i < output->block_count; i++) {
        struct mkb_workspace *space = &output->workspaces[i];

        mkb_chunk_free(&output->blocks[i].chunk);
        mkb_list_free(&output->blocks[i].parts);
        mkb_buf_free(&space->bytes);
        mkb_note_reader_free(&space->notes);
        for (size_t tap = 0; space->prepared && tap < output->options->tap_count; tap++)
            mkb_buf_free(&space->prepared[tap]);
        free(space->prepared);
    }
    free(output->blocks);
    free(output->workspaces);
}

bool mkb_output_open(struct mkb_output *output, const char *file, bool wanted,
                     struct mkb_error *err)
{
    const struct mkb_sink *sink = &output->options->sink;

    output->closed_bytes += output->offset;
    output->file = file;
    output->wanted = wanted;
    output->offset = MKB_MAGIC_SIZE;
    return !wanted || sink->open(sink->context, file, err);
}

bool mkb_output_close(struct mkb_output *output, struct mkb_error *err)
{
    const struct mkb_sink *sink = &output->options->sink;

    if (!mkb_output_drain(output, err))
        return false;
    if (output->torn_at)
        output->offset = output->torn_at;
    return !output->wanted || sink->close(sink->context, err);
}

static bool report_progress(const struct mkb_output *output, struct mkb_error *err)
{
    const struct mkb_log_observer *observer = &output->options->observer;

    if (observer->progress)
        observer->progress(observer->context, output->closed_bytes + output->offset,
                           output->transactions);
    return mkb_check_cancel(output->options->cancel, err);
}

bool mkb_output_flush(struct mkb_output *output, struct mkb_error *err)
{
    struct mkb_block *block = &output->blocks[output->current];
    uint64_t end = mkb_output_position(output);

    if (end == output->offset)
        return true;
    if (output->wanted && (!output->torn_at || output->offset < output->torn_at)) {
        block->offset = output->offset;
        block->torn_at = output->torn_at;
        block->checksum = output->checksum;
        block->raw = output->raw;
        mkb_pool_submit(output->pool, &block->job, block->chunk.size >= MKB_BLOCK_SIZE);
        output->current = (output->current + 1) % output->block_count;
        block = &output->blocks[output->current];
        if (!mkb_pool_wait(output->pool, &block->job, err))
            return false;
    }
    mkb_chunk_clear(&block->chunk);
    block->parts.count = 0;
    output->chunk = &block->chunk;
    output->offset = end;
    output->raw = false;
    return report_progress(output, err);
}

bool mkb_output_drain(struct mkb_output *output, struct mkb_error *err)
{
    if (!mkb_output_flush(output, err))
        return false;
    for (size_t i = 0; i < output->block_count; i++) {
        if (!mkb_pool_wait(output->pool, &output->blocks[i].job, err))
            return false;
    }
    return true;
}

/*
 * A block's memory was last read by a worker, so each store to it would wait for the other core to
 * give the line up. This asks for the lines early, as many as have just been used.
 */
static inline void claim_ahead(const struct mkb_buf *buf, size_t used)
{
    size_t end = MKB_MIN(buf->size + CLAIM_DISTANCE + MKB_MIN(used, CLAIM_DISTANCE), buf->capacity);

    for (size_t at = buf->size + CLAIM_DISTANCE; at < end; at += CACHE_LINE)
        __builtin_prefetch(buf->data + at, 1);
}

static bool add_chunk(struct mkb_output *output, const struct mkb_chunk *chunk,
                      struct mkb_error *err)
{
    claim_ahead(&output->chunk->bytes, chunk->bytes.size + GTID_EVENT_SIZE);
    claim_ahead(&output->chunk->holes, chunk->holes.size);
    claim_ahead(&output->chunk->notes, chunk->notes.size);
    return mkb_chunk_append(output->chunk, chunk, err) &&
           (output->chunk->size < MKB_BLOCK_SIZE || mkb_output_flush(output, err));
}

struct addition {
    struct mkb_output *output;
    const struct mkb_log_transaction *transaction;
    bool is_payload, started;
    uint64_t rows; /* so far */
};

static bool add_noted_chunk(void *context, struct mkb_chunk *chunk, bool last,
                            struct mkb_error *err)
{
    struct addition *addition = context;
    struct mkb_output *output = addition->output;

    if (addition->transaction) {
        addition->rows =
            last ? addition->transaction->rows : addition->rows + mkb_noted_rows(chunk);

        struct mkb_noted_part part = {
            .transaction = *addition->transaction,
            .offset = mkb_output_position(output),
            .notes_end = output->chunk->notes.size + chunk->notes.size,
            .first = !addition->started,
            .last = last,
            .has_last_row = addition->rows == addition->transaction->rows,
            .in_payload = addition->is_payload,
        };

        addition->started = true;
        if (!mkb_list_push(&output->blocks[output->current].parts, part, err))
            return false;
    }
    return add_chunk(output, chunk, err);
}

bool mkb_output_add(struct mkb_output *output, struct mkb_cache *cache, bool is_payload,
                    const struct mkb_log_transaction *transaction, struct mkb_error *err)
{
    if (!output->options->tap_count)
        transaction = NULL;
    if (!transaction && !cache->stored_size)
        return add_chunk(output, &cache->open, err);
    return mkb_cache_visit(cache, add_noted_chunk,
                           &(struct addition){output, transaction, is_payload, false}, err);
}
