/*
 * binlog_transaction_compression. A payload's size decides positions and rotations, and so the
 * clock and Previous_gtids too. Transactions therefore queue here, in batches that the workers
 * compress, and land late but in order. Whatever else touches the file settles the queue first.
 */
#ifndef MKB_LOG_COMPRESSOR_H
#define MKB_LOG_COMPRESSOR_H

#include "log/group.h"

/* Takes a copy of a group to land. If the group has a session, it lands before this returns. */
bool mkb_compressor_add(struct mkb_log *log, const struct mkb_group *group, struct mkb_cache *cache,
                        int level, struct mkb_error *err);

bool mkb_compressor_land_all(struct mkb_log *log, struct mkb_error *err);

static inline bool mkb_compressor_settle(struct mkb_log *log, struct mkb_error *err)
{
    return !log->compressing || mkb_compressor_land_all(log, err);
}

/* No more bytes than this reach the log when all that is queued has landed. */
uint64_t mkb_compressor_bound(const struct mkb_compressor *compressor);

/* After the pool has stopped. */
void mkb_compressor_free(struct mkb_compressor *compressor);

#endif
