/*
 * Reading the events and rows of a binary log, in constant memory.
 *
 *     struct mkb_binlog *binlog = mkb_binlog_open("mysql-bin.index", &err);
 *
 *     while (binlog && mkb_binlog_next_event(binlog, &event, &err) && event) {
 *         while (mkb_binlog_next_row(binlog, &row, &err) && row)
 *             ...
 *     }
 *     mkb_binlog_close(binlog);
 */
#ifndef MKBINLOG_READ_H
#define MKBINLOG_READ_H

#include "mkbinlog/core.h"

struct mkb_binlog;

/* It lives until the next event is asked for. Slices that do not apply to it are empty. */
struct mkb_binlog_event {
    const char *file;
    uint64_t position, next_position; /* for an event in a compressed payload, the payload's */
    bool in_payload;                  /* such events follow their Transaction_payload event */
    uint8_t type;
    const char *type_name; /* "Write_rows"; "Unknown" */
    uint32_t timestamp, server_id;
    uint16_t flags;
    struct mkb_slice bytes; /* all of it, as stored */

    bool starts_transaction, ends_transaction;
    struct mkb_slice gtid;     /* of its transaction, as text */
    struct mkb_slice database; /* a statement's default one, or that of `table` */
    struct mkb_slice table;    /* of a table map or of rows */
    struct mkb_slice query;    /* of a Query, Rows_query or Annotate_rows event */
};

enum mkb_cell_form {
    MKB_CELL_ABSENT, /* the row image leaves the column out */
    MKB_CELL_NULL,
    MKB_CELL_NUMBER,    /* exact, in decimal */
    MKB_CELL_STRING,    /* UTF-8; also dates and times, a TIMESTAMP in UTC */
    MKB_CELL_HEX,       /* binary strings, geometry, and text that does not convert */
    MKB_CELL_JSON,      /* a document, as the server prints it */
    MKB_CELL_JSON_DIFF, /* the changes of a partial update, in hex */
};

struct mkb_cell {
    struct mkb_slice name; /* empty unless the log has binlog_row_metadata=FULL */
    enum mkb_cell_form form;
    struct mkb_slice text;
    struct mkb_slice stored; /* its bytes in the log */
};

/* It lives until the next row or event is asked for. */
struct mkb_binlog_row {
    size_t column_count;
    const struct mkb_cell *before; /* NULL in an insert */
    const struct mkb_cell *after;  /* NULL in a delete */
};

/* `log` is the path of a log file, of an index or of a directory; or "-" for stdin. */
MKB_API struct mkb_binlog *mkb_binlog_open(const char *log, struct mkb_error *err);

/* One file's bytes, which must outlive the binlog. `name` is for messages. */
MKB_API struct mkb_binlog *mkb_binlog_open_memory(const char *name, const void *bytes, size_t size,
                                                  struct mkb_error *err);

/* `*event` is NULL at the end of the log. After a failure, only close the binlog. */
MKB_API bool mkb_binlog_next_event(struct mkb_binlog *binlog, const struct mkb_binlog_event **event,
                                   struct mkb_error *err);

/* The current event's next row. `*row` is NULL after the last, and if the event has no rows. */
MKB_API bool mkb_binlog_next_row(struct mkb_binlog *binlog, const struct mkb_binlog_row **row,
                                 struct mkb_error *err);

/* `binlog` may be NULL. */
MKB_API void mkb_binlog_close(struct mkb_binlog *binlog);

#endif
