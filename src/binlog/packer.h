/* Compresses a transaction's events into the very zstd frame that a server makes of them. */
#ifndef MKB_BINLOG_PACKER_H
#define MKB_BINLOG_PACKER_H

#include "base/buf.h"

/* A zeroed struct is ready, and serves for one frame after another. */
struct mkb_packer {
    struct ZSTD_CCtx_s *context;
    uint64_t left; /* plain bytes that the frame still lacks */
    bool states_size;
};

/* `states_size` is the dialect's MKB_PAYLOAD_SIZE_IS_PLEDGED. */
bool mkb_packer_start(struct mkb_packer *packer, int level, uint64_t plain_size, bool states_size,
                      struct mkb_error *err);

/* Takes the next plain bytes, and appends what is ready. The last of them end the frame. */
bool mkb_packer_add(struct mkb_packer *packer, struct mkb_slice plain, struct mkb_buf *out,
                    struct mkb_error *err);

void mkb_packer_free(struct mkb_packer *packer);

#endif
