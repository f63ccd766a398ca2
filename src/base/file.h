/* File descriptors. */
#ifndef MKB_BASE_FILE_H
#define MKB_BASE_FILE_H

#include "base/error.h"

/* $TMPDIR, or /tmp. */
const char *mkb_temporary_folder(void);

/* A file with no name in `folder`, which goes when it is closed; or -1. */
int mkb_open_temporary(const char *folder, struct mkb_error *err);

/* Writes all of `bytes`; false, with errno set, if it cannot. */
bool mkb_write_at(int fd, uint64_t offset, struct mkb_slice bytes);

/* Reads `size` bytes; false, with errno set, if it cannot. */
bool mkb_read_at(int fd, uint64_t offset, void *to, size_t size);

/* Writes all of `bytes` at the descriptor's position. `name` is for messages. */
bool mkb_write(int fd, struct mkb_slice bytes, const char *name, struct mkb_error *err);

/* Closes `*fd` unless it is -1, and makes it -1. A write can still fail here. */
bool mkb_close(int *fd, const char *name, struct mkb_error *err);

#endif
