/* Tables and their expressions in the server's own words. */
#ifndef MKB_ENGINE_SHOW_CREATE_H
#define MKB_ENGINE_SHOW_CREATE_H

#include "dialect/settings.h"
#include "engine/catalog.h"
#include "types/value.h"

struct mkb_show_create {
    const struct mkb_settings *settings;
    struct mkb_value_context *values; /* for its dialect, its time zone and its arena */
    struct mkb_slice database;        /* the default one, which `typed` leaves out of the name */
    /* For the log: this statement made the table, and only the options that it gave are shown. */
    const struct mkb_create_table *typed;
    bool names_engine; /* even if `typed` does not */
    bool starts_transaction;
};

/*
 * What SHOW CREATE TABLE gives, in UTF-8. Refuses a table with a part whose wording is not known.
 */
bool mkb_show_create_table(struct mkb_buf *out, const struct mkb_table *table,
                           const struct mkb_show_create *show, struct mkb_error *err);

/* An expression of a table's definition. The same holds. */
bool mkb_show_expression(struct mkb_buf *out, const struct mkb_show_create *show,
                         const struct mkb_expr *expr, const struct mkb_collation *literals,
                         struct mkb_error *err);

#endif
