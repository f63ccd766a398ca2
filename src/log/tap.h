/* Watching a log as it is made: taps get its contents on the workers, an observer its progress. */
#ifndef MKB_LOG_TAP_H
#define MKB_LOG_TAP_H

#include "types/schema.h"

enum mkb_log_operation {
    MKB_LOG_INSERT,
    MKB_LOG_UPDATE,
    MKB_LOG_DELETE,
};

/* A GTID of either flavor, with no memory of its own. */
struct mkb_log_gtid {
    enum {
        MKB_LOG_GTID_ANONYMOUS,
        MKB_LOG_GTID_UUID,   /* uuid[:tag]:number */
        MKB_LOG_GTID_DOMAIN, /* domain-server_id-number */
    } kind;
    uint8_t uuid[16];
    char tag[33];
    uint32_t domain, server_id;
    uint64_t number;
};

/* A group of events that has taken its place in a file. */
struct mkb_log_transaction {
    struct mkb_log_gtid gtid;
    uint64_t start, end; /* of its GTID event, and after its last event */
    int64_t commit_time; /* microseconds since 1970 */
    uint32_t server_id;
    bool has_xid; /* it ends in an Xid event */
    uint64_t xid;
    uint64_t rows;
    uint64_t last_committed, sequence_number; /* 0 where the dialect has no logical clock */
};

/* One thing that the engine gave the log: changed rows, or else the text of a Query event. */
struct mkb_log_entry {
    uint64_t position;               /* of its event, or of the compressed payload that holds it */
    int64_t time;                    /* of its statement, in microseconds */
    const struct mkb_schema *schema; /* NULL for a query */
    enum mkb_log_operation operation;
    /* The images as they are logged: only the columns in the bitmaps, which are NULL for all. */
    struct mkb_slice before, after;
    const uint8_t *before_columns, *after_columns;
    bool partial_json; /* `after` starts with value options, and may hold differences */
    uint32_t count;    /* of rows; only inserts and deletes have more than one, back to back */
    /* If `after` is of recipes with version 0: their source's id, else 0; and their first key. */
    uint64_t source_id, key;
    struct mkb_slice text;
};

/* A transaction's entries in one block. A large transaction has a part in each of several. */
struct mkb_log_part {
    struct mkb_log_transaction transaction;
    const struct mkb_log_entry *entries;
    size_t entry_count;
    bool first, last;
    bool has_last_row; /* if it has any: no later part does */
};

/* Whole events of one file (but for a torn tail), and what the engine meant them to say. */
struct mkb_log_block {
    const char *file;
    uint64_t offset; /* a block at 0 starts with the magic number */
    struct mkb_slice bytes;
    const struct mkb_log_part *parts;
    size_t part_count;
    bool torn; /* a crash cut its last event or transaction short; it then has no parts */
    bool raw;  /* the scenario gave its one event byte by byte; it then has no parts */
};

/*
 * Gets each block that is written. `prepare` runs on several workers at once and leaves its result
 * in `out`, which starts empty; `deliver` then gets that, one block at a time and in the log's
 * order. Either may be NULL.
 */
struct mkb_log_tap {
    void *context;
    bool (*prepare)(void *context, const struct mkb_log_block *block, struct mkb_buf *out,
                    struct mkb_error *err);
    bool (*deliver)(void *context, const struct mkb_log_block *block, struct mkb_slice prepared,
                    struct mkb_error *err);
};

/*
 * Called on the thread that drives the log. `owner` is what mkb_log_connect got. Any may be NULL.
 */
struct mkb_log_observer {
    void *context;
    /* A statement, or a rollback, has left this many bytes in a session's transaction cache. */
    void (*cached)(void *context, void *owner, uint64_t bytes);
    void (*committed)(void *context, void *owner, const char *file,
                      const struct mkb_log_transaction *transaction);
    /* About once a block: the totals so far. */
    void (*progress)(void *context, uint64_t bytes, uint64_t transactions);
};

#endif
