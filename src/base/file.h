/* File descriptors. */
#ifndef MKB_BASE_FILE_H
#define MKB_BASE_FILE_H

#include "base/error.h"

/* A file with no name in $TMPDIR, which goes when it is closed; or -1. */
int mkb_open_temporary(struct mkb_error *err);

/* Writes all of `bytes`; false, with errno set, if it cannot. */
bool mkb_write_at(int descriptor, uint64_t offset, struct mkb_slice bytes);

#endif
