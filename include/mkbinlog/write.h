/*
 * Writing transactions row by row, with no YAML. Give a function as a scenario's `write`, and build
 * that with any call of build.h. It runs after the scenario's steps, if there are any.
 *
 *     static bool fill(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
 *     {
 *         struct mkb_datum row[] = {{MKB_DATUM_INT, 1}, {MKB_DATUM_TEXT, .text = "bolt"}};
 *         struct mkb_table *t = mkb_write_sql(writer, "CREATE TABLE t (id INT, name TEXT)", err)
 *                                   ? mkb_write_find_table(writer, "t", err) : NULL;
 *
 *         return t && mkb_write_rows(writer, t, NULL, row, 1, err);
 *     }
 *     ... mkb_build_directory(&(struct mkb_build_options){.scenario.write = fill}, "out", NULL,
 * &err)
 *
 * All calls work in one session, whose statements commit at once unless it has begun a transaction.
 * After a failure, return false.
 */
#ifndef MKBINLOG_WRITE_H
#define MKBINLOG_WRITE_H

#include "mkbinlog/build.h"

struct mkb_table;

enum mkb_datum_kind {
    MKB_DATUM_NULL,
    MKB_DATUM_INT,
    MKB_DATUM_UINT, /* `integer`, taken as unsigned */
    MKB_DATUM_DOUBLE,
    MKB_DATUM_TEXT,     /* UTF-8, also for a DECIMAL, a date or JSON */
    MKB_DATUM_STORED,   /* bytes as a log stores them, without their length: those of a BLOB, say */
    MKB_DATUM_LEFT_OUT, /* as a column that a `rows` step does not name */
};

/* One value of a row. */
struct mkb_datum {
    enum mkb_datum_kind kind;
    int64_t integer;
    double real;
    const char *text;
    size_t size; /* of `text`; for MKB_DATUM_TEXT, 0 means up to its NUL */
};

/*
 * The time of what is written from here on, in microseconds since 1970. It does not move by itself.
 */
MKB_API bool mkb_write_set_time(struct mkb_row_writer *writer, int64_t time, struct mkb_error *err);

/* Runs one statement. */
MKB_API bool mkb_write_sql(struct mkb_row_writer *writer, const char *sql, struct mkb_error *err);

/* The table "name" or "database.name". It is valid until the next SQL. NULL on failure. */
MKB_API struct mkb_table *mkb_write_find_table(struct mkb_row_writer *writer, const char *name,
                                               struct mkb_error *err);

/*
 * A table with no DDL, which keeps no rows and so is the fastest. Each column is a type such as
 * "varchar(20) not null", as in a `table` step, or "name: type". The first `key_count` of them are
 * the primary key.
 */
MKB_API struct mkb_table *mkb_write_describe_table(struct mkb_row_writer *writer, const char *name,
                                                   const char *const *columns, size_t column_count,
                                                   size_t key_count, struct mkb_error *err);

MKB_API bool mkb_write_begin(struct mkb_row_writer *writer, struct mkb_error *err);
MKB_API bool mkb_write_commit(struct mkb_row_writer *writer, struct mkb_error *err);

/*
 * One statement of `row_count` rows, each with a datum for each of the table's columns. It is an
 * insert if `before` is NULL, a delete if `after` is, and else an update. The data are read only
 * during the call, by any of the build's threads. A statement of many rows that commits at once is
 * the fastest, and takes no memory for them.
 */
MKB_API bool mkb_write_rows(struct mkb_row_writer *writer, struct mkb_table *table,
                            const struct mkb_datum *before, const struct mkb_datum *after,
                            size_t row_count, struct mkb_error *err);

#endif
