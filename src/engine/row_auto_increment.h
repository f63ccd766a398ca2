/*
 * AUTO_INCREMENT values. InnoDB hands a statement a run of them at a time, and what the statement
 * leaves unused is lost; the gaps in a real table come from the exact sizes of those runs.
 */
#ifndef MKB_ENGINE_ROW_AUTO_INCREMENT_H
#define MKB_ENGINE_ROW_AUTO_INCREMENT_H

#include "engine/row_builder.h"

/* One statement's state for one table. Start it zeroed, but for `expected_rows`. */
struct mkb_auto_increment {
    uint64_t expected_rows;      /* 0 if not known, as in INSERT ... SELECT */
    uint64_t first, next, limit; /* the run in hand */
    uint64_t rows_left;          /* of those for which it was taken */
    uint64_t reserved_to;        /* where taking it put the table's counter */
    unsigned runs;
    uint64_t before_row; /* `next`, as the present row found it */
    uint64_t generated;  /* for the present row; 0 if it gave its own value */
    uint64_t clashed;    /* `generated`, as the handling of duplicates remembers it */
};

/* Gives the row a value unless it has one. */
bool mkb_auto_increment_assign(struct mkb_auto_increment *ids, struct mkb_row_builder *row,
                               struct mkb_table *table);

/* After each try to insert the row. With `counts`, the table's counter passes the row's value. */
void mkb_auto_increment_tried(struct mkb_auto_increment *ids, const struct mkb_row_builder *row,
                              struct mkb_table *table, bool counts);

/* The row was ignored, so its value goes to the next. */
void mkb_auto_increment_give_back(struct mkb_auto_increment *ids);

/* The row is a duplicate. Returns whether the server takes it to have a generated value. */
bool mkb_auto_increment_clashed(struct mkb_auto_increment *ids, const struct mkb_session *session);

/* The row has become an update, whose result is in `row` and may have `assigned` the column. */
bool mkb_auto_increment_upsert(struct mkb_auto_increment *ids, const struct mkb_row_builder *row,
                               bool assigned, bool changed);

/* A row did not go in, but InnoDB has seen its value. */
void mkb_auto_increment_missed(const struct mkb_row_builder *row, struct mkb_table *table);

/* A row was updated, by an upsert or not, with an assignment to the column. */
void mkb_auto_increment_updated(const struct mkb_row_builder *row, struct mkb_table *table,
                                bool by_upsert);

void mkb_auto_increment_end(const struct mkb_auto_increment *ids, struct mkb_table *table);

/* Gives the table and each of its partitions this counter. */
void mkb_auto_increment_set(struct mkb_table *table, uint64_t counter);

/* The counter becomes the highest that a partition has kept; or, by the second, that rows need. */
void mkb_auto_increment_gather(struct mkb_table *table);
bool mkb_auto_increment_recount(struct mkb_table *table, struct mkb_error *err);

/* InnoDB loads the table again. A counter that is not on disk starts after the largest value. */
bool mkb_auto_increment_reload(const struct mkb_dialect *dialect, struct mkb_table *table,
                               struct mkb_error *err);

#endif
