/*
 * A table made for one query: the answer to a SHOW, or one of information_schema's. Its rows are
 * packed like any table's, so one SELECT serves both. The first failure sticks.
 */
#ifndef MKB_SERVE_LISTING_H
#define MKB_SERVE_LISTING_H

#include "base/list.h"
#include "dialect/dialect.h"
#include "types/schema.h"

struct mkb_listing {
    struct mkb_schema schema;
    MKB_LIST(struct mkb_column) columns;
    MKB_LIST(struct mkb_slice) rows;
    struct mkb_buf row;  /* the one being made */
    struct mkb_buf cell; /* for a caller to write a text in, and then add with mkb_listing_cell */
    size_t column;       /* the next of `row` */
    const struct mkb_dialect *dialect;
    struct mkb_arena *arena;
    struct mkb_error *err;
    bool failed;
};

/* A column of text, which compares without letter case unless `exact`, or of unsigned numbers. */
enum mkb_listing_kind {
    MKB_LISTS_TEXT,
    MKB_LISTS_EXACT_TEXT,
    MKB_LISTS_NUMBERS,
};
void mkb_listing_add_column(struct mkb_listing *listing, struct mkb_slice name,
                            enum mkb_listing_kind kind);

/* Names with spaces between; one that starts with `=` holds exact text, and with `#` numbers. */
void mkb_listing_add_columns(struct mkb_listing *listing, const char *names);

/* Each adds the next cell, and after a row's last starts the next row. No data is NULL. */
void mkb_listing_slice(struct mkb_listing *listing, struct mkb_slice text);
void mkb_listing_text(struct mkb_listing *listing, const char *text);
void mkb_listing_cell(struct mkb_listing *listing);
void mkb_listing_number(struct mkb_listing *listing, uint64_t number);
void mkb_listing_number_if(struct mkb_listing *listing, bool known, uint64_t number);

/* Notes a failure whose error has been filled, unless `ok`. */
void mkb_listing_require(struct mkb_listing *listing, bool ok);

/* Frees the buffers; the schema and the rows stay in the arena. False if anything failed. */
bool mkb_listing_finish(struct mkb_listing *listing);

#endif
