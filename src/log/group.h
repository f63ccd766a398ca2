/*
 * Landing a group of events in the file: its GTID, its place on the logical clock, its positions.
 */
#ifndef MKB_LOG_GROUP_H
#define MKB_LOG_GROUP_H

#include "log/state.h"

struct mkb_group {
    struct mkb_log_session *session; /* NULL if it lands late and has an automatic, plain GTID */
    void *owner;
    int64_t time, now; /* the start of the statement that ends it, and the commit timestamp */
    uint64_t xid;      /* 0 if it does not end in an Xid event */
    uint64_t rows;
    const struct mkb_dependency *dependency;
    uint32_t server_id;
    bool may_have_statements, changed_plain, is_payload;
    bool has_sequel; /* the same commit lands another, and the file is not rotated between them */

    /* For MariaDB's GTID event. */
    uint8_t flags;
    bool lacks_engine;
    const struct mkb_log_xa *xa;
};

/* Writes the GTID event and the cache, then rotates if the file is full. */
bool mkb_group_land(struct mkb_log *log, const struct mkb_group *group, struct mkb_cache *cache,
                    struct mkb_error *err);

static inline struct mkb_xa_id mkb_log_xa_id(const struct mkb_log_xa *xa)
{
    return (struct mkb_xa_id){(uint32_t)xa->format, mkb_slice_of(xa->data, xa->gtrid_size),
                              mkb_slice_of(xa->data + xa->gtrid_size, xa->bqual_size)};
}

#endif
