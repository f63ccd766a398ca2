/*
 * What InnoDB may tell the optimizer of a small table, where that is not the truth. It keeps count
 * of rows as they come and go, saves the count in the background, and purges in the background too.
 */
#ifndef MKB_STORE_BELIEFS_H
#define MKB_STORE_BELIEFS_H

#include "store/store.h"

/*
 * Up to so many rows, a table is taken to fit in a page, which a server counts and does not sample.
 */
#define MKB_MOST_ROWS_COUNTED 256
#define MKB_INNODB_PAGE 16384

struct mkb_beliefs {
    int64_t undone;   /* inserts less deletes that were rolled back */
    int64_t rejected; /* inserts that failed once the clustered key had the row */
    bool has_layout_page;
    uint64_t long_value_pages; /* of rows that were too long for half a page */

    /* The first count is saved while the first rows go in, so it is known only within bounds. */
    bool is_saved;
    uint64_t least_saved, most_saved;
    int64_t least_error,
        most_error; /* those, less the rows that there were when it was read back */
};

struct mkb_beliefs *mkb_store_beliefs(struct mkb_store *store);

/* A table that is closed reads its count back when it is opened. */
void mkb_store_note_close(struct mkb_store *store);
/* ANALYZE counts the rows and saves that. A rebuild also leaves nothing to purge. */
void mkb_store_note_analysis(struct mkb_store *store, bool rebuilds);
/* The count of a table that is copied into is saved before its first row. */
void mkb_store_note_copy(struct mkb_store *store);

/*
 * How many entries of a range the table's last so many commits have deleted, for a purge to take.
 */
bool mkb_store_count_ghosts(const struct mkb_store *store, const struct mkb_range *range,
                            uint32_t commits, double *count, struct mkb_error *err);

#endif
