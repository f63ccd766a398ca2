/*
 * Write, Update and Delete rows events:
 *   0  6  table id
 *   6  2  flags
 *   8  2  the size of this and the extra data; only in version 2
 *      *  extra data, such as the partition
 *      *  column count, packed
 *      *  a bit for each column that the images hold; for an update, again for the after images
 *      *  rows, to the end
 * An image is a NULL bitmap, with a bit for each column that it holds, then the other values.
 */
#ifndef MKB_BINLOG_ROWS_H
#define MKB_BINLOG_ROWS_H

#include "binlog/table_map.h"

enum mkb_rows_kind {
    MKB_ROWS_WRITE,
    MKB_ROWS_UPDATE,
    MKB_ROWS_DELETE,
};

enum mkb_rows_flag {
    MKB_ROWS_STATEMENT_END = 0x1,
    MKB_ROWS_NO_FOREIGN_KEY_CHECKS = 0x2,
    MKB_ROWS_NO_UNIQUE_CHECKS = 0x4,
    MKB_ROWS_COMPLETE = 0x8,
    MKB_ROWS_SQL_FOREIGN_KEYS = 0x10,     /* MySQL 9.6 */
    MKB_ROWS_NO_CHECK_CONSTRAINTS = 0x80, /* MariaDB */
};

/* Tags in the extra data. A partition's is followed by 2 bytes, and by 2 more in an update. */
enum {
    MKB_ROWS_EXTRA_NDB = 0,
    MKB_ROWS_EXTRA_PARTITION = 1
};

struct mkb_rows {
    enum mkb_rows_kind kind;
    bool first_version;
    bool partial;    /* an update whose after images start with options: see binlog/row_walk.h */
    bool compressed; /* MariaDB: `rows` is as mkb_put_deflated made it */
    uint64_t table_id;
    uint16_t flags;
    struct mkb_slice extra;
    uint32_t column_count;
    const uint8_t *columns;       /* of a write's after images, else of the before images */
    const uint8_t *after_columns; /* only of an update */
    struct mkb_slice rows;
};

static inline uint8_t mkb_rows_type(const struct mkb_rows *rows)
{
    if (rows->partial)
        return MKB_EVENT_PARTIAL_UPDATE_ROWS;
    if (rows->compressed)
        return rows->kind + (rows->first_version ? MKB_EVENT_WRITE_ROWS_COMPRESSED_V1
                                                 : MKB_EVENT_WRITE_ROWS_COMPRESSED);
    return rows->kind + (rows->first_version ? MKB_EVENT_WRITE_ROWS_V1 : MKB_EVENT_WRITE_ROWS);
}

/* The head is all of the body before the rows. */
static inline size_t mkb_rows_head_size(const struct mkb_rows *rows)
{
    return 8 + (rows->first_version ? 0 : 2 + rows->extra.size) +
           mkb_packed_size(rows->column_count) +
           mkb_bitmap_size(rows->column_count) * (rows->kind == MKB_ROWS_UPDATE ? 2 : 1);
}

static inline uint8_t *mkb_rows_head_store(uint8_t *restrict at,
                                           const struct mkb_rows *restrict rows)
{
    size_t bitmap_size = mkb_bitmap_size(rows->column_count);

    at = mkb_store_le(at, rows->table_id | (uint64_t)rows->flags << 8 * MKB_TABLE_ID_SIZE, 8);
    if (!rows->first_version)
        at = mkb_store_slice(mkb_store_le(at, 2 + rows->extra.size, 2), rows->extra);
    at = mkb_store_packed(at, rows->column_count);
    at = mkb_store_slice(at, mkb_slice_of(rows->columns, bitmap_size));
    if (rows->kind == MKB_ROWS_UPDATE)
        at = mkb_store_slice(at, mkb_slice_of(rows->after_columns, bitmap_size));
    return at;
}

void mkb_rows_encode(struct mkb_buf *out, const struct mkb_rows *rows);

/* Leaves the rows themselves to binlog/row_walk.h, and shows a visitor only compressed ones. */
bool mkb_rows_decode(struct mkb_decoder *decoder, struct mkb_rows *rows);

#endif
