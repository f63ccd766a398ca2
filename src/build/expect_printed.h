/*
 * Where changes.jsonl has the generated rows as they were inserted. Most rows of a large table are
 * never touched again, and copying their text to the table's file costs far less than making it.
 * Memory holds only runs of rows; each row's place waits in a temporary file.
 */
#ifndef MKB_BUILD_EXPECT_PRINTED_H
#define MKB_BUILD_EXPECT_PRINTED_H

#include "base/list.h"
#include "base/spill.h"
#include "types/schema.h"

#define MKB_CHANGES_FILE "changes.jsonl"

/* Names a generated row as it was inserted. */
struct mkb_printed_row {
    const struct mkb_schema *schema;
    uint64_t maker_id, serial;
};

/* Rows with consecutive serials, which lie near each other in any order. */
struct mkb_printed_run {
    struct mkb_printed_row first;
    uint64_t count;
    uint64_t start, end; /* of the text that has them all */
    uint64_t places;     /* where theirs start, counted in places */
};

/* A row's text, from the start of its run's. */
struct mkb_printed_place {
    uint32_t offset, size;
};

/* The rows of one block of the log, as a worker prints them. A zeroed struct has none. */
struct mkb_printed_block {
    MKB_LIST(struct mkb_printed_run) runs;
    MKB_LIST(struct mkb_printed_place) places;
};

/* Notes that the row's text is from `start` to `end` in the block's lines. */
bool mkb_printed_note(struct mkb_printed_block *block, struct mkb_printed_row row, size_t start,
                      size_t end, struct mkb_error *err);

/* Appends what is worth keeping of the notes to the block's `lines`. */
void mkb_printed_attach(struct mkb_printed_block *block, struct mkb_buf *lines);
void mkb_printed_block_free(struct mkb_printed_block *block);

/* The rows of the whole file, up to a limit. A zeroed struct has none. */
struct mkb_printed {
    MKB_LIST(struct mkb_printed_run) runs;
    struct mkb_spill places;
    uint64_t place_count;
};

/* Takes the notes off the end of a block's `lines`, which will stand at `offset` in the file. */
bool mkb_printed_detach(struct mkb_printed *printed, struct mkb_slice *lines, uint64_t offset,
                        struct mkb_error *err);

/* After the last block, and before the first search. */
void mkb_printed_sort(struct mkb_printed *printed);

/* The run that has the row, or NULL. */
const struct mkb_printed_run *mkb_printed_find(const struct mkb_printed *printed,
                                               struct mkb_printed_row row);
void mkb_printed_free(struct mkb_printed *printed);

/* Set `printed` and the `fd` of changes.jsonl in a zeroed struct. Free `bytes` at the end. */
struct mkb_printed_reader {
    const struct mkb_printed *printed;
    int fd;
    const struct mkb_printed_run *run;
    struct mkb_buf bytes; /* that run's places, and then its text */
};

/* Appends a row of `run` as a line. */
bool mkb_printed_copy(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                      uint64_t serial, struct mkb_buf *out, struct mkb_error *err);

#endif
