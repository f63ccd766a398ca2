/*
 * A program's inserts or deletes in a table that keeps no rows, which go to the log many at a time.
 * A large statement that commits at once is not even packed: its plain rows are only checked, and
 * the log's workers read the program's own values.
 */
#ifndef MKB_SCENARIO_WRITE_RUNS_H
#define MKB_SCENARIO_WRITE_RUNS_H

#include "engine/statement_stated.h"
#include "mkbinlog/write.h"

/* For one statement. Set the fields from `stated` to `packed` in a zeroed one. */
struct mkb_run_writer {
    struct mkb_row_source source; /* a key is a row's index */
    struct mkb_stated *stated;
    struct mkb_table *table;
    enum mkb_log_operation operation;
    const struct mkb_datum *data;
    size_t count;
    struct mkb_buf *packed;

    size_t done;
    bool lends;
};

/* Stops short of the first row that is not whole; `done` is its index. */
bool mkb_run_writer_write(struct mkb_run_writer *writer);

/* After mkb_stated_close, whose result it passes on. The log is then done with the values. */
bool mkb_run_writer_end(const struct mkb_run_writer *writer, bool succeeded);

#endif
