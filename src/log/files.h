/* The events that open and close a log's files. log/log.h declares the rest of files.c. */
#ifndef MKB_LOG_FILES_H
#define MKB_LOG_FILES_H

#include "log/state.h"

/* Does not wait for transactions that are being compressed: it is how they rotate. */
bool mkb_files_rotate(struct mkb_log *log, int64_t time, struct mkb_error *err);

static inline bool mkb_files_check_open(const struct mkb_log *log, struct mkb_error *err)
{
    if (log->output.torn_at)
        return mkb_fail(err, MKB_INVALID,
                        "nothing can be logged after a torn transaction, as a server that starts "
                        "again cuts it off; let the scenario end there");
    return log->is_open || mkb_fail(err, MKB_USAGE, "the log has no open file");
}

#endif
