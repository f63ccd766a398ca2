/*
 * What the engine gave the log, kept for taps beside the events that were made of it. Notes have
 * their own copy of each row, so a tap's answers do not come from the bytes that are written.
 */
#ifndef MKB_LOG_NOTES_H
#define MKB_LOG_NOTES_H

#include "base/list.h"
#include "log/chunk.h"
#include "log/tap.h"

/* Rows on their way into an event. */
struct mkb_logged_rows {
    enum mkb_log_operation operation;
    struct mkb_log_image before, after;            /* an image that the operation lacks is zeroed */
    uint32_t count;                                /* over 1 only for the recipes of a range */
    const uint8_t *before_columns, *after_columns; /* NULL for all */
    bool partial_json;
};

/* Both are about the chunk's last event. */
bool mkb_note_rows(struct mkb_chunk *chunk, int64_t time, const struct mkb_schema *schema,
                   const struct mkb_logged_rows *rows, struct mkb_error *err);
bool mkb_note_query(struct mkb_chunk *chunk, int64_t time, struct mkb_slice text,
                    struct mkb_error *err);

uint64_t mkb_noted_rows(const struct mkb_chunk *chunk);

/* Where the notes of one of a transaction's chunks lie in a block. */
struct mkb_noted_part {
    struct mkb_log_transaction transaction;
    uint64_t offset;  /* in the file, of the chunk's first event */
    size_t notes_end; /* among the block's notes, which run on from the part before */
    bool first, last, has_last_row;
    bool in_payload; /* all of them are about that first event */
};

/* The memory of a block's parts and entries. It starts zeroed and is reused. */
struct mkb_note_reader {
    MKB_LIST(struct mkb_log_part) parts;
    MKB_LIST(struct mkb_log_entry) entries;
    /* Generated rows are made once, here, and copied into the events. */
    struct mkb_buf hole_rows;
    struct mkb_cursor holes_left, hole_rows_left;
    struct mkb_arena other_rows; /* those of a compressed payload, which has no holes */
};

/* Gives `block`, whose bytes have been rendered from `chunk` and `hole_rows`, its parts. */
bool mkb_notes_read(struct mkb_note_reader *reader, const struct mkb_chunk *chunk,
                    const struct mkb_noted_part *parts, size_t part_count,
                    struct mkb_log_block *block, struct mkb_error *err);
void mkb_note_reader_free(struct mkb_note_reader *reader);

#endif
