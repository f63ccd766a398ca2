/* Where bytes wait that would take too much memory: a temporary file that is made by the first
 * write. */
#ifndef MKB_BASE_SPILL_H
#define MKB_BASE_SPILL_H

#include "base/error.h"

/* A zeroed struct has no file. */
struct mkb_spill {
    int fd;
    bool is_open;
    const char *folder; /* NULL for $TMPDIR */
};

bool mkb_spill_write(struct mkb_spill *spill, uint64_t offset, struct mkb_slice bytes,
                     struct mkb_error *err);

/* Reads back `size` bytes that have been written. */
bool mkb_spill_read(const struct mkb_spill *spill, uint64_t offset, void *to, size_t size,
                    struct mkb_error *err);

/* Drops the file. A later write makes another. */
void mkb_spill_close(struct mkb_spill *spill);

#endif
