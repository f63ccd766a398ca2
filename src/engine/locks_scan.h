/* A scan that locks what InnoDB's would, and waits where that would. */
#ifndef MKB_ENGINE_LOCKS_SCAN_H
#define MKB_ENGINE_LOCKS_SCAN_H

#include "engine/locks_index.h"

enum mkb_scan_purpose {
    MKB_SCAN_TO_READ,
    MKB_SCAN_FOR_RELATIVES, /* of a foreign key */
    MKB_SCAN_FOR_DUPLICATE,
};

struct mkb_scan_rules {
    enum mkb_scan_purpose purpose;
    bool exclusive;
    bool owns;             /* the transaction becomes the owner of each row that matches */
    bool fetches;          /* an entry of a secondary key leads to its row, which is locked too */
    bool pushes_condition; /* but not one that the entry alone rules out */
    bool semi_consistent;  /* a locked row is passed by unless it matched when it was committed */
    bool overruns_points;  /* a range of one value ends like any other, once it has had a row */
    bool unsure;           /* a server may take another path to the same rows */
    const uint8_t *partitions; /* a bit for each that is read; NULL for all */

    /* NULL if all rows match. `on_trial`: a server would not test it, so it leaves no trace. */
    bool (*matches)(void *context, const struct mkb_found *row, bool on_trial, bool *match);
    void *context;
};

/* The caller fills the first four of a zeroed struct. */
struct mkb_locking_scan {
    struct mkb_session *session;
    struct mkb_table *table;
    struct mkb_scan_rules rules;
    struct mkb_error *err;

    struct mkb_range range;
    struct mkb_scan *scan; /* NULL between ranges */
    bool secondary, lasting, locks_gaps;
    bool met_entry, met_row, met_high; /* any, one that is not deleted, the range's last */
    uint32_t partitions_left;          /* whose end of the range is yet to be locked */

    struct mkb_index_id index;
    bool has_start;
    struct mkb_buf start, place, row_place; /* `start` is where the lock on the range begins */
    struct mkb_lock awaited;

    bool matched;         /* the row that was given last */
    struct mkb_buf image; /* a copy of it, if the statement may wait and does not own it */
};

/* Begins a range, after any other. Its bounds must last until it ends. */
bool mkb_locking_scan_open(struct mkb_locking_scan *scan, const struct mkb_range *range);

/* The next row that matches, or NULL at the end of the range. */
bool mkb_locking_scan_next(struct mkb_locking_scan *scan, struct mkb_found **row);

/* The same, but it also stops at a row that does not match, of which only `id.size` may be used. */
bool mkb_locking_scan_step(struct mkb_locking_scan *scan, struct mkb_found **row);

void mkb_locking_scan_free(struct mkb_locking_scan *scan);

#endif
