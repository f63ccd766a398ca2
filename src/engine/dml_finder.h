/* The rows that WHERE, ORDER BY and LIMIT choose, one after another, with their locks. */
#ifndef MKB_ENGINE_DML_FINDER_H
#define MKB_ENGINE_DML_FINDER_H

#include "engine/dml_walk.h"
#include "engine/row_writer.h"

struct mkb_ordering {
    const struct mkb_bound *value;
    bool descending;
};

/* A row that has been found ahead of its turn. */
struct mkb_candidate {
    struct mkb_found row;
    struct mkb_value *values; /* of the orderings */
    struct mkb_slice place;   /* its sort key, if the scan is not in the order wanted */
    size_t pass;              /* all rows of one pass come before those of the next */
    size_t slot;              /* of the sort buffer */
};

struct mkb_finder {
    struct mkb_dml dml;
    struct mkb_table *table;
    const struct mkb_row_choice *choice;
    struct mkb_scope scope; /* with the table as `source` */
    uint32_t source;
    struct mkb_slice *fields; /* of the row that was given last */

    /* The caller may set these between mkb_finder_open and mkb_finder_start. */
    enum mkb_select_lock lock;
    bool ahead;     /* the caller changes what the scan goes by, so all rows are found first */
    bool reads_all; /* with `ahead`: even those past the LIMIT */
    const uint8_t *written; /* a bit for each column that an UPDATE may change */
    uint8_t *selected; /* a bit for each column that a SELECT's values read; NULL for whole rows */
    const uint8_t *computed;    /* a bit for each virtual column that has its value; NULL for all */
    struct mkb_ordering *order; /* one for each of the choice's; those left NULL are bound */
    /* If set, it is called with `owner` for each row that is read, once that is in `fields`. */
    bool (*on_read)(void *owner, bool matches);
    void *owner;

    struct mkb_value_context values;
    struct mkb_eval eval;
    const struct mkb_bound *where;
    uint8_t *partitions; /* a bit for each that is named; NULL for all */
    struct mkb_key_plan plan;
    size_t order_count;
    bool in_table_order;
    struct mkb_walk walk;
    struct mkb_found row;
    uint64_t to_skip, left, found;
    MKB_LIST(struct mkb_candidate) candidates;
    size_t next_candidate;
    struct mkb_arena scratch, kept;
    struct mkb_buf key;
};

/* A zeroed finder, or one that failed to open, can be closed. It must not move while open. */
bool mkb_finder_open(struct mkb_finder *finder, const struct mkb_dml *dml, struct mkb_table *table,
                     const struct mkb_row_choice *choice, enum mkb_dml_source source);
void mkb_finder_close(struct mkb_finder *finder);

bool mkb_finder_bind(struct mkb_finder *finder, bool strict);

/* Binds the clauses, if that is still to do, and plans the scan. */
bool mkb_finder_start(struct mkb_finder *finder, bool strict);

/* Whether it finds rows for an UPDATE that may change the key, which may be NULL. */
bool mkb_finder_writes_key(const struct mkb_finder *finder, const struct mkb_key *key);

/* Adds the row that was tested last to the candidates; puts those in the server's order. */
bool mkb_finder_keep(struct mkb_finder *finder, const struct mkb_found *row);
bool mkb_finder_sort(struct mkb_finder *finder);
/* The last step of that, for candidates that are in the order in which they were read. */
bool mkb_finder_order_by(struct mkb_finder *finder);

static inline uint64_t mkb_finder_rows_wanted(const struct mkb_finder *finder)
{
    return finder->left + MKB_MIN(finder->to_skip, UINT64_MAX - finder->left);
}

/* Whether another order of the rows could give another log. */
bool mkb_finder_order_shows(const struct mkb_finder *finder);
/* Refuses if it shows, and the plan's rival has another. */
bool mkb_finder_check_rival(const struct mkb_finder *finder);

/* Makes a finder that works `ahead` give its rows once more. */
void mkb_finder_rewind(struct mkb_finder *finder);

/* Sets `*row` to NULL at the end. */
bool mkb_finder_next(struct mkb_finder *finder, struct mkb_found **row);

#endif
