/* Changed rows and table rows as lines of JSON. docs/expected-answers.md describes the formats. */
#ifndef MKB_CHANGES_CHANGES_H
#define MKB_CHANGES_CHANGES_H

#include "changes/stencils.h"
#include "types/schema.h"

enum mkb_change_format {
    MKB_CHANGES_NATIVE,
    MKB_CHANGES_MAXWELL,
};

enum mkb_change_op {
    MKB_CHANGE_INSERT,
    MKB_CHANGE_UPDATE,
    MKB_CHANGE_DELETE,
};

/* What all rows of one rows event share. */
struct mkb_change_source {
    enum mkb_change_op op;
    struct mkb_slice gtid; /* as text; empty if the transaction has none */
    struct mkb_slice file; /* with no folder */
    uint64_t position;     /* of the rows event, or of the payload event that holds it */
    uint64_t resume;       /* of the transaction's first event */
    uint32_t timestamp;    /* of the rows event */
    /* For Maxwell's format only. */
    bool has_xid, commits; /* `commits`: the next row is the transaction's last */
    uint64_t xid;
};

struct mkb_change_image {
    const struct mkb_slice *fields; /* packed, for each column of the table; see types/row.h */
    const uint8_t *present;         /* a bit for each column; NULL if all are in the image */
    const uint8_t *partial; /* a bit for each column whose field lists JSON diffs; NULL if none */
};

/* How one column of the current table is printed. */
struct mkb_change_column {
    const struct mkb_type *type;
    size_t key_start, key_size; /* of `,"name":` in the writer's `names` */
    uint8_t style;              /* private to values.c */
    bool quoted;
    size_t text_start, text_end; /* in the output, of the member that was printed last */
};

/* A zeroed struct with its `format` set is ready. One thread uses it at a time. */
struct mkb_change_writer {
    enum mkb_change_format format;
    const struct mkb_schema *schema;
    enum mkb_change_op op;
    struct mkb_buf names; /* the database, the table and each column, ready to be copied */
    size_t table_size;    /* of the first two */
    MKB_LIST(struct mkb_change_column) columns;
    struct mkb_buf head; /* the start of each line of the current event */
    struct mkb_buf text, document;
    struct mkb_stencils stencils;
    size_t object_start, object_end; /* in the output, of the image that was printed last */
};

/*
 * Sets the table of the rows that follow. The schema must live until the next call. A column with
 * no name is called "@1", "@2" ... This takes time for each column, so skip it if nothing changed.
 */
bool mkb_changes_set_table(struct mkb_change_writer *writer, const struct mkb_schema *schema,
                           struct mkb_error *err);

/* Sets the event of the changes that follow, after the table is set. */
bool mkb_changes_set_source(struct mkb_change_writer *writer,
                            const struct mkb_change_source *source, struct mkb_error *err);

/* Appends one changed row as a line. An insert has no `before` and a delete no `after`. */
bool mkb_changes_put(struct mkb_change_writer *writer, struct mkb_buf *out,
                     const struct mkb_change_image *before, const struct mkb_change_image *after,
                     struct mkb_error *err);

/* Appends one whole row of the table as a line. */
bool mkb_changes_put_row(struct mkb_change_writer *writer, struct mkb_buf *out,
                         const struct mkb_slice *fields, struct mkb_error *err);

void mkb_changes_free(struct mkb_change_writer *writer);

#endif
