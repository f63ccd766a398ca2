/* A transaction's write set. log/session.h declares the rest of keys.c. */
#ifndef MKB_LOG_KEYS_H
#define MKB_LOG_KEYS_H

#include "log/state.h"

bool mkb_keys_find_spaces(struct mkb_log *log, struct mkb_log_table *table, struct mkb_error *err);

/* Whether the session's format is one in which a server looks at keys. */
static inline bool mkb_keys_apply(const struct mkb_log_session *session)
{
    return session->settings->binlog_format == MKB_FORMAT_ROW ||
           session->log->has[MKB_MIXED_ROWS_HAVE_WRITESETS];
}

/* Keeps the first `count` keys. */
void mkb_keys_truncate(struct mkb_log_session *session, uint64_t count);

#endif
