/*
 * The way from planned events to the sink. Events gather in a block; a full block goes to a worker,
 * which renders it, shows it to the taps and writes it.
 */
#ifndef MKB_LOG_OUTPUT_H
#define MKB_LOG_OUTPUT_H

#include "log/cache.h"
#include "log/log.h"
#include "log/notes.h"
#include "log/pool.h"

enum {
    MKB_BLOCK_SIZE = 512 << 10
};

struct mkb_block;
struct mkb_workspace;

/* Set `options` and `pool` in a zeroed struct, then call mkb_output_init. */
struct mkb_output {
    const struct mkb_log_options *options;
    struct mkb_pool *pool;
    struct mkb_block *blocks; /* a ring */
    size_t block_count, current;
    struct mkb_workspace *workspaces; /* one for each worker, or if `in_order` for each slot */
    bool in_order;

    struct mkb_chunk *chunk; /* the current block's: add events here */
    uint64_t offset;         /* of that chunk in the file */
    const char *file;
    bool wanted;      /* the file is written, and not only planned */
    bool checksum;    /* may change after a flush */
    bool raw;         /* the current block is a raw event */
    uint64_t torn_at; /* where the file ends if a crash tears it; else 0 */

    uint64_t closed_bytes, transactions; /* for the observer */
};

bool mkb_output_init(struct mkb_output *output, struct mkb_error *err);
/* After the pool has stopped. */
void mkb_output_free(struct mkb_output *output);

/* `file` must last until it is closed. The magic number is supplied. */
bool mkb_output_open(struct mkb_output *output, const char *file, bool wanted,
                     struct mkb_error *err);
bool mkb_output_close(struct mkb_output *output, struct mkb_error *err);

static inline uint64_t mkb_output_position(const struct mkb_output *output)
{
    return output->offset +
           mkb_rendered_size(output->chunk->size, output->chunk->events, output->checksum);
}

/* Ends the current block. */
bool mkb_output_flush(struct mkb_output *output, struct mkb_error *err);
bool mkb_output_drain(struct mkb_output *output, struct mkb_error *err);

/* Adds the events of a cache, which follow the GTID event of `transaction`, if taps need that. */
bool mkb_output_add(struct mkb_output *output, struct mkb_cache *cache, bool is_payload,
                    const struct mkb_log_transaction *transaction, struct mkb_error *err);

#endif
