/*
 * A table's rows as full images (types/row.h), in the order of a scan on the server: by partition,
 * then by clustered key, or by insertion if there is none. There are no older versions: a reader
 * sees the latest image, or the committed one. To change a row, find it, lock it, then update or
 * delete it. Rows that a workload generated look like any others, though they are not stored.
 */
#ifndef MKB_STORE_STORE_H
#define MKB_STORE_STORE_H

#include "base/arena.h"
#include "types/row.h"

struct mkb_store;
struct mkb_record;
struct mkb_undo_entry;

/*
 * The changes and row locks of one transaction, over any number of stores. A zeroed struct is
 * empty; it must not move while it is not. For a table without transactions, use a second one and
 * commit it as the statement ends.
 */
struct mkb_undo {
    void *holder; /* the caller's: who to name when a row is locked */
    struct mkb_undo_entry *last;
    size_t count; /* a mark, for a statement or a savepoint, is a value that this had */
    struct mkb_arena entries;
};

/* None of these can fail. Commit and a rollback to 0 release every lock. */
void mkb_undo_commit(struct mkb_undo *undo);
/* As in InnoDB, rows that were there before keep their locks if `keep_locks`. Marks stay valid. */
void mkb_undo_rollback(struct mkb_undo *undo, size_t mark, bool keep_locks);
/* The same for one row's change that failed, which InnoDB has not yet counted. Locks stay. */
void mkb_undo_take_back(struct mkb_undo *undo, size_t mark);
/* Rolls back what is left. */
void mkb_undo_free(struct mkb_undo *undo);

/* A row as it was found. `image` holds until the scan's next row or the row's next change. */
struct mkb_found {
    struct mkb_slice image;
    struct mkb_slice id; /* orders the rows of a partition, and holds as long as `image` */
    uint32_t partition;
    struct mkb_undo *owner; /* of its lock, or NULL */
    /* `owner` deleted it, or moved it from this key, and has not committed. It still blocks. */
    bool deleted;
    struct mkb_record *record; /* NULL for a generated row, until it is locked */
    uint64_t serial;           /* which generated row */
};

/* `schema` must outlive the store. Freeing waits for the undo logs that still refer to it. */
struct mkb_store *mkb_store_new(const struct mkb_schema *schema, struct mkb_error *err);
void mkb_store_free(struct mkb_store *store);

/*
 * Whether rows lie in the order of `schema->keys[0]`. For MyISAM's, see heap.h.
 */
static inline bool mkb_rows_are_clustered(const struct mkb_schema *schema)
{
    return schema->clustered && schema->transactional;
}

/* The latest rows, committed or not. */
uint64_t mkb_store_count(const struct mkb_store *store);

/* Gives a generated row its `record`. */
bool mkb_store_adopt(struct mkb_store *store, struct mkb_found *row, struct mkb_error *err);

/*
 * Locks a row that no other transaction owns, and sets `row->record`, which stays valid for as long
 * as the lock is held. Locking twice is harmless.
 */
bool mkb_store_lock(struct mkb_store *store, struct mkb_undo *undo, struct mkb_found *row,
                    struct mkb_error *err);

/* The present state of a locked row. */
struct mkb_found mkb_record_read(struct mkb_record *record);

/*
 * What came of a write. If `clash` is not NULL nothing changed: it is the first unique key, in the
 * schema's order, on which `row` is in the way. That is a duplicate, unless another transaction
 * owns the row (which may then be `deleted`). Its image holds until the store's next write.
 * Otherwise `row` is what was written, and is locked.
 */
struct mkb_written {
    const struct mkb_key *clash;
    struct mkb_found row;
};

/* `partition` is 0 without partitions. With a NULL `undo` the row is committed at once. */
bool mkb_store_insert(struct mkb_store *store, struct mkb_undo *undo, struct mkb_slice image,
                      uint32_t partition, struct mkb_written *written, struct mkb_error *err);

/*
 * These take a row that `undo` has locked. Its old image stays readable until the transaction ends
 * or rolls back. A new clustered key or partition makes a new record and deletes the old one.
 */
bool mkb_store_update(struct mkb_store *store, struct mkb_undo *undo, struct mkb_record *record,
                      struct mkb_slice image, uint32_t partition, struct mkb_written *written,
                      struct mkb_error *err);
bool mkb_store_delete(struct mkb_store *store, struct mkb_undo *undo, struct mkb_record *record,
                      struct mkb_error *err);

/* Which rows a scan gives. A zeroed struct is all the latest rows, in the table's order. */
struct mkb_range {
    /*
     * One of the schema's keys, whose order the rows then follow. The index of a key that is not
     * unique is built at its first use.
     */
    const struct mkb_key *key;
    /*
     * Sort keys (mkb_row_sort_key) of the key's first parts, inclusive unless open; empty for no
     * bound. Equal bounds make a point or prefix lookup. They must outlive the scan.
     */
    struct mkb_slice low, high;
    bool low_open, high_open;
    bool backwards; /* from the last row to the first */
    bool unique;    /* the caller's: it is one value, with no NULL, of all of a unique key */
    bool one_partition;
    uint32_t partition;
    bool committed; /* each row as it was last committed, and none that is `deleted` */
    const struct mkb_undo *reader; /* with `committed`: its own changes show. May be NULL */
    /* Of several entries in a row that it has deleted, only the first and the last need be given.
     */
    const struct mkb_undo *deleter;
};

static inline bool mkb_range_is_point(const struct mkb_range *range)
{
    return range->low.size && mkb_slice_equal(range->low, range->high);
}

/* All of a partition's index from `bound` on, in one direction. */
static inline struct mkb_range mkb_range_beyond(const struct mkb_key *key, uint32_t partition,
                                                struct mkb_slice bound, bool inclusive,
                                                bool backwards)
{
    struct mkb_range range = {key, .backwards = backwards, .one_partition = true,
                              .partition = partition};

    *(backwards ? &range.high : &range.low) = bound;
    *(backwards ? &range.high_open : &range.low_open) = !inclusive;
    return range;
}

/* Rows may be changed while a scan is open: it goes on after the key that it gave last. */
struct mkb_scan;
struct mkb_scan *mkb_scan_open(struct mkb_store *store, const struct mkb_range *range,
                               struct mkb_error *err);
/* Sets `*row` to NULL at the end. */
bool mkb_scan_next(struct mkb_scan *scan, struct mkb_found **row, struct mkb_error *err);
void mkb_scan_close(struct mkb_scan *scan);

/* How many rows a scan would give, `deleted` ones too, without visiting them. */
bool mkb_store_estimate(struct mkb_store *store, const struct mkb_range *range, double *rows,
                        struct mkb_error *err);

/* Of a MyISAM table's data. */
uint64_t mkb_store_file_size(const struct mkb_store *store);
/* Writes its rows anew, in their order and with no holes between them. */
bool mkb_store_compact(struct mkb_store *store, struct mkb_error *err);

/* Where a column of an altered table gets its values: an old column's bytes, or one field. */
struct mkb_column_origin {
    bool kept;
    uint32_t column;       /* if kept */
    struct mkb_slice fill; /* if not; no data for NULL */
};

/*
 * The ALTER that converts no value and leaves rows in their partitions: gives the store a new
 * schema, with an origin for each of its columns, and generated rows stay unstored. No row may be
 * locked. On a duplicate `written->clash` is set; then, and on failure, the store is as it was.
 * Any other ALTER scans the old store into a new one.
 */
bool mkb_store_reshape(struct mkb_store *store, const struct mkb_schema *schema,
                       const struct mkb_column_origin *origins, struct mkb_written *written,
                       struct mkb_error *err);

#endif
