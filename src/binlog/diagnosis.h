/* Why bytes are not what a reader expects. Each of these fills `err` and returns false. */
#ifndef MKB_BINLOG_DIAGNOSIS_H
#define MKB_BINLOG_DIAGNOSIS_H

#include "binlog/reader.h"

/* `start` is the beginning of a file, and lacks the magic number. */
bool mkb_diagnose_magic(struct mkb_slice start, struct mkb_error *err);

/* `bytes` start with a header that is cut short, or whose size is impossible or too large. */
bool mkb_diagnose_frame(struct mkb_slice bytes, uint64_t bytes_left,
                        const struct mkb_log_file *file, struct mkb_error *err);

bool mkb_diagnose_checksum(struct mkb_slice event, struct mkb_error *err);

#endif
