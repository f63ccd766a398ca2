/*
 * A statement that is given by its rows, not by SQL. It joins its session's transaction like any
 * other, but has no effect beyond those rows: no trigger fires and no foreign key acts.
 *
 *     mkb_stated_open, mkb_stated_use for each table, mkb_stated_change for each row,
 *     and in any case mkb_stated_close
 */
#ifndef MKB_ENGINE_STATEMENT_STATED_H
#define MKB_ENGINE_STATEMENT_STATED_H

#include "engine/row_auto_increment.h"

/* Some of a row's columns, or all. */
struct mkb_stated_image {
    struct mkb_slice *fields; /* by column; no data for NULL */
    uint8_t *given;           /* a bit for each column */
    struct mkb_slice joined;  /* optional: the fields as mkb_row_join would put them */
};

struct mkb_stated_row {
    struct mkb_stated_image before, after;
};

/* Start it zeroed. It serves one statement after another. */
struct mkb_stated {
    struct mkb_session *session;
    struct mkb_error *err;
    struct mkb_table *table; /* for which `row` is open, or NULL */
    struct mkb_row_builder row;
    struct mkb_auto_increment ids;
    struct mkb_buf before, after, key;
};

/* `pins` may be NULL. */
bool mkb_stated_open(struct mkb_stated *stated, struct mkb_session *session, int64_t time,
                     const struct mkb_pins *pins, struct mkb_error *err);

/* A table that has a schema and nothing else keeps no rows, so its images are logged as given. */
bool mkb_stated_use(struct mkb_stated *stated, struct mkb_table *table,
                    enum mkb_log_operation operation);

/*
 * `before` picks the first row that has its values. What `after` leaves out stays as it was, or in
 * an insert takes its default. The images may be changed.
 */
bool mkb_stated_change(struct mkb_stated *stated, struct mkb_table *table,
                       enum mkb_log_operation operation, struct mkb_stated_row *row);

/*
 * Inserts or deletes in a table that keeps no rows: full images of these sizes, back to back or as
 * a recipe, with no NULL where none is allowed.
 */
bool mkb_stated_change_run(struct mkb_stated *stated, struct mkb_table *table,
                           enum mkb_log_operation operation, struct mkb_log_image images,
                           const uint32_t *sizes, size_t count);

bool mkb_stated_close(struct mkb_stated *stated, bool succeeded);
void mkb_stated_free(struct mkb_stated *stated);

/* An image with no column given, in `arena`. */
bool mkb_stated_image_new(struct mkb_stated_image *image, const struct mkb_schema *schema,
                          struct mkb_arena *arena, struct mkb_error *err);

#endif
