/*
 * Where changes.jsonl has the generated rows as they were inserted. Most rows of a large table are
 * never touched again, and copying their text to the table's file costs far less than making it.
 */
#ifndef MKB_BUILD_EXPECT_PRINTED_H
#define MKB_BUILD_EXPECT_PRINTED_H

#include "changes/changes.h"

#define MKB_CHANGES_FILE "changes.jsonl"

/* Names a generated row as it was inserted. */
struct mkb_printed_row {
    const struct mkb_schema *schema;
    uint64_t maker_id, serial;
};

/* Lines that follow each other, and insert rows whose serials do. */
struct mkb_printed_run {
    struct mkb_printed_row first;
    uint64_t count;
    uint64_t offset, size;
};

/* A zeroed struct has no runs. It leaves out short ones, and all beyond a limit. */
struct mkb_printed {
    MKB_LIST(struct mkb_printed_run) runs;
};

/* Notes lines that come after all the earlier ones. */
bool mkb_printed_add(struct mkb_printed *printed, const struct mkb_printed_run *run,
                     struct mkb_error *err);

/* After the last addition, and before the first search. */
void mkb_printed_sort(struct mkb_printed *printed);

/* The run that has the row, or NULL. */
const struct mkb_printed_run *mkb_printed_find(const struct mkb_printed *printed,
                                               struct mkb_printed_row row);

/* Set `fd`, of changes.jsonl, and `format` in a zeroed struct. Free `lines` at the end. */
struct mkb_printed_reader {
    int fd;
    enum mkb_change_format format;
    const struct mkb_printed_run *run;
    struct mkb_buf lines; /* of that run */
    struct mkb_cursor in;
    uint64_t serial;       /* of the next line there */
    struct mkb_slice head; /* what came before the row in the last line that was copied */
};

/* Appends a row of `run` as a line of its table's file. Within a run, serials must rise. */
bool mkb_printed_copy(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                      uint64_t serial, struct mkb_buf *out, struct mkb_error *err);

#endif
