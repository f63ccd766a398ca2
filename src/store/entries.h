/*
 * A table as InnoDB's locks see it: indexes, each an ordered set of entries. The entry of a row in
 * the clustered index is its id: the sort key of the clustered key, or a number in place of one. In
 * another it is that key's sort key, the partition, and the id. No entry starts with another.
 */
#ifndef MKB_STORE_ENTRIES_H
#define MKB_STORE_ENTRIES_H

#include "store/store.h"

#define MKB_PARTITION_SIZE 2

/* `key` may be NULL, as in a range. */
static inline bool mkb_key_is_secondary(const struct mkb_schema *schema, const struct mkb_key *key)
{
    return key && !(key == schema->keys && mkb_rows_are_clustered(schema));
}

/* The record as it was last committed; false if it was not there. */
bool mkb_record_committed_image(const struct mkb_record *record, struct mkb_slice *image);

/* Whether the record's owner has made or deleted an entry of it in a secondary key. */
bool mkb_record_changed_key(const struct mkb_record *record, const struct mkb_key *key);

/*
 * Whether a commit has deleted entries of the index. InnoDB keeps them, and they bound gaps and
 * take locks, until it purges them at a time of its own.
 */
bool mkb_store_has_ghosts(const struct mkb_store *store, const struct mkb_key *key);

/* For an ALTER that InnoDB makes itself. */
void mkb_store_inherit_ghosts(struct mkb_store *store, const struct mkb_store *old);

/* The entry of the row that the scan gave last. */
struct mkb_slice mkb_scan_entry(const struct mkb_scan *scan);

/* Makes the scan give that row again, as it is by then, or the next if it is gone. */
void mkb_scan_step_back(struct mkb_scan *scan);

/* A row that a rollback is about to remove, or to give its former image. */
struct mkb_undone {
    const struct mkb_store *store;
    struct mkb_found row;
    struct mkb_slice former; /* empty if it is removed */
};

typedef bool mkb_undo_watcher(void *context, const struct mkb_undone *undone);

/* mkb_undo_rollback, keeping locks. It shows each such row to `see`, if any, until that fails. */
bool mkb_undo_watch_rollback(struct mkb_undo *undo, size_t mark, mkb_undo_watcher *see,
                             void *context);

#endif
