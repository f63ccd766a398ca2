/* Making one row of a table after another: coercion, defaults, generated columns and checks. */
#ifndef MKB_ENGINE_ROW_BUILDER_H
#define MKB_ENGINE_ROW_BUILDER_H

#include "engine/session.h"

/* Bound once, over the row as source 0. Each array is NULL if the table has none. */
struct mkb_row_formulas {
    const struct mkb_bound **columns; /* by column: its generation or its default expression */
    const struct mkb_bound **checks;
    const struct mkb_bound *partition;
    bool has_generated;
};

/* It lives in the arena of session->values, and needs mkb_row_builder_close as well. */
struct mkb_row_builder {
    struct mkb_session *session;
    const struct mkb_table *table; /* need not be in the catalog */
    struct mkb_slice *fields;      /* the row; the caller may set fields directly */
    struct mkb_value_context values;
    struct mkb_eval eval; /* with `values` */
    struct mkb_row_formulas formulas;
    const uint8_t *needed;    /* the generated columns whose errors count; NULL for all */
    struct mkb_arena *home;   /* where it lives */
    struct mkb_arena scratch; /* what one row needs */
    struct mkb_buf packed, image;
    size_t size;            /* of the fields that were packed for this row */
    uint64_t *kept_counter; /* that of its partition, once the row is finished */
};

/* A zeroed builder, or one that failed to open, can be closed. It must not move while open. */
bool mkb_row_builder_open(struct mkb_row_builder *builder, struct mkb_session *session,
                          const struct mkb_table *table, struct mkb_error *err);
void mkb_row_builder_close(struct mkb_row_builder *builder);

/* Ends the life of the last row's fields. Set `values.strict` as the statement requires. */
void mkb_row_builder_next(struct mkb_row_builder *builder);

/* Coerces a value into a column. A NULL is taken even if the column is NOT NULL. */
bool mkb_row_builder_set(struct mkb_row_builder *builder, uint32_t column,
                         const struct mkb_value *value);

/* The column's default, or with none its implicit value. An expression sees the other fields. */
bool mkb_row_builder_set_default(struct mkb_row_builder *builder, uint32_t column);
bool mkb_row_builder_set_now(struct mkb_row_builder *builder, uint32_t column);
bool mkb_row_builder_set_implicit(struct mkb_row_builder *builder, uint32_t column);

/* Computes the generated columns, or one of them. */
bool mkb_row_builder_compute(struct mkb_row_builder *builder, uint32_t column);
bool mkb_row_builder_generate(struct mkb_row_builder *builder);

/*
 * Takes a stored row and computes those of its virtual columns that are `read` (NULL: all). A value
 * that does not fit is an error only `in_update`, and one that does not convert at any time.
 */
bool mkb_row_builder_read(struct mkb_row_builder *builder, const struct mkb_slice *fields,
                          const uint8_t *read, bool in_update);

/* Fails as the server does if the row violates a CHECK constraint. */
bool mkb_row_builder_check(struct mkb_row_builder *builder);

/* The row's image, which holds until the next call, and its partition (or error 1526). */
bool mkb_row_builder_finish(struct mkb_row_builder *builder, struct mkb_slice *image,
                            uint32_t *partition);

/* Error 1364, for a column that has no default. */
bool mkb_fail_no_default(const struct mkb_schema *schema, uint32_t column, struct mkb_error *err);

/* Hands `used_zone` and `used_microseconds` on to the session. */
void mkb_row_builder_report(const struct mkb_row_builder *builder);

#endif
