/* A window on bytes that come from a file, from memory or out of a zstd frame. */
#ifndef MKB_BINLOG_INPUT_H
#define MKB_BINLOG_INPUT_H

#include <zstd.h>

#include "base/buf.h"

/* A zeroed one is at its end. Its memory is reused from one source to the next. */
struct mkb_input {
    const uint8_t *at; /* the bytes that are at hand */
    size_t left;
    uint64_t offset; /* of `at` */
    uint64_t size;   /* of the whole source; UINT64_MAX if that is not known */

    enum {
        MKB_INPUT_MEMORY,
        MKB_INPUT_FILE,
        MKB_INPUT_STDIN,
        MKB_INPUT_ZSTD
    } source;
    int fd;
    const char *path;
    ZSTD_DStream *zstd;
    ZSTD_inBuffer compressed;
    bool frame_is_whole;
    struct mkb_buf window;
};

/* "-" is stdin. `path` must outlive the reading. */
bool mkb_input_open(struct mkb_input *input, const char *path, struct mkb_error *err);
void mkb_input_of_memory(struct mkb_input *input, struct mkb_slice bytes, uint64_t offset);
bool mkb_input_of_zstd(struct mkb_input *input, struct mkb_slice frames, struct mkb_error *err);

bool mkb_input_refill(struct mkb_input *input, size_t wanted, struct mkb_error *err);

/* Brings `wanted` bytes to hand, or all that are left. It may move those that were at hand. */
static inline bool mkb_input_want(struct mkb_input *input, size_t wanted, struct mkb_error *err)
{
    return input->left >= wanted || mkb_input_refill(input, wanted, err);
}

static inline void mkb_input_skip(struct mkb_input *input, size_t size)
{
    input->at += size;
    input->left -= size;
    input->offset += size;
}

void mkb_input_free(struct mkb_input *input);

#endif
