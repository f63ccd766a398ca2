/*
 * What InnoDB may tell the optimizer of a small table, where that is not the truth. It keeps count
 * of rows as they come and go, saves the count in the background, and purges in the background too.
 */
#ifndef MKB_STORE_BELIEFS_H
#define MKB_STORE_BELIEFS_H

#include "store/store.h"

/* Up to so many rows, a table is taken to fit in a page, which a server counts and does not sample. */
#define MKB_MOST_ROWS_COUNTED 256

struct mkb_beliefs {
    int64_t undone;    /* inserts less deletes that were rolled back */
    int64_t rejected;  /* inserts that failed once the clustered key had the row */

    /* The first count is saved while the first rows go in, so it is known only within bounds. */
    uint64_t least_saved, most_saved;
    /* How far below and above the truth it can have been when it was last read back. */
    uint64_t forgotten, imagined;
};

struct mkb_beliefs *mkb_store_beliefs(struct mkb_store *store);

/* A table that is closed reads its count back when it is opened. */
void mkb_store_note_close(struct mkb_store *store);
/* ANALYZE counts the rows and saves that. A rebuild also leaves nothing to purge. */
void mkb_store_note_analysis(struct mkb_store *store, bool rebuilds);

/* How many entries of a range of a key commits have deleted. They count until they are purged. */
bool mkb_store_count_ghosts(const struct mkb_store *store, const struct mkb_range *range,
                            double *count, struct mkb_error *err);

#endif
