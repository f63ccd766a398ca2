/* A transaction's write set. log/session.h declares the rest of keys.c. */
#ifndef MKB_LOG_KEYS_H
#define MKB_LOG_KEYS_H

#include "log/state.h"

bool mkb_keys_find_spaces(struct mkb_log *log, struct mkb_log_table *table, struct mkb_error *err);

/* Keeps the first `count` keys. */
void mkb_keys_truncate(struct mkb_log_session *session, uint64_t count);

#endif
