/*
 * The rows of a store that are not stored: a maker renders each from its serial and its state.
 * SQL finds them through the store; one that it locks is adopted, and is an ordinary record from
 * then on. A workload changes them through `serials`, and keeps its own locks and undo for them, so
 * no SQL may adopt rows of a table while a workload has uncommitted changes among them.
 */
#ifndef MKB_STORE_GENERATED_H
#define MKB_STORE_GENERATED_H

#include "store/serials.h"
#include "store/store.h"

struct mkb_row_maker {
    /*
     * Appends a full image, in which with `only` the columns outside that key may be NULL. The
     * columns of ordered keys depend on the serial alone.
     */
    void (*render)(const struct mkb_row_maker *maker, uint64_t serial, struct mkb_slice state,
                   const struct mkb_key *only, struct mkb_buf *out);
    /* From now on it renders rows of `schema`. A failure changes nothing. */
    bool (*reshape)(struct mkb_row_maker *maker, const struct mkb_schema *schema,
                    const struct mkb_column_origin *origins, struct mkb_error *err);
    void (*free)(struct mkb_row_maker *maker);
    uint64_t id; /* that of the source through which its rows reach the log */
};

struct mkb_generated {
    struct mkb_row_maker *maker; /* the store frees it; NULL until a workload needs one */
    struct mkb_serials serials;
    uint64_t floor; /* all serials below it are gone, and are never rendered */
    /*
     * For each key: its values, where they are not NULL, rise with the serial from `floor` on, so
     * a binary search finds them. A lookup by any other key first adopts all generated rows.
     */
    bool *ordered;
    uint64_t guess; /* 1 + the serial at which the next search will probably end; or 0 */
    bool pinned;    /* a paused workload owns them: such a lookup makes a copy instead */
};

struct mkb_generated *mkb_store_generated(struct mkb_store *store);

/* Replaces `out` with a live row. Several threads may do so while the store is only scanned. */
bool mkb_generated_image(const struct mkb_store *store, uint64_t serial, struct mkb_buf *out,
                         struct mkb_error *err);

/*
 * For a scan of a whole table that has just given a generated row: passes all those below the
 * serial `end` without making them, unless a record lies among them.
 */
bool mkb_scan_skip_generated(struct mkb_scan *scan, uint64_t end, bool *skipped,
                             struct mkb_error *err);

/* Turns every generated row into a record. */
bool mkb_store_adopt_all(struct mkb_store *store, struct mkb_error *err);

/* The records alone, `deleted` ones too, by their rank in the table's order. */
uint64_t mkb_store_record_count(const struct mkb_store *store);
struct mkb_found mkb_store_record_at(const struct mkb_store *store, uint64_t rank);

/* Whether a record was there before its owner's transaction. */
bool mkb_record_is_committed(const struct mkb_record *record);

#endif
