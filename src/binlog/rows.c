#include "binlog/rows.h"

void mkb_rows_encode(struct mkb_buf *out, const struct mkb_rows *rows)
{
    uint8_t *at = mkb_buf_extend(out, mkb_rows_head_size(rows) + rows->rows.size);

    if (at)
        mkb_store_slice(mkb_rows_head_store(at, rows), rows->rows);
}

static void classify(struct mkb_rows *rows, uint8_t type)
{
    uint8_t write_type = type >= MKB_EVENT_WRITE_ROWS_COMPRESSED ? MKB_EVENT_WRITE_ROWS_COMPRESSED
                         : type >= MKB_EVENT_WRITE_ROWS_COMPRESSED_V1
                             ? MKB_EVENT_WRITE_ROWS_COMPRESSED_V1
                         : type >= MKB_EVENT_WRITE_ROWS ? MKB_EVENT_WRITE_ROWS
                                                        : MKB_EVENT_WRITE_ROWS_V1;

    rows->partial = type == MKB_EVENT_PARTIAL_UPDATE_ROWS;
    rows->kind = rows->partial ? MKB_ROWS_UPDATE : type - write_type;
    rows->compressed = write_type >= MKB_EVENT_WRITE_ROWS_COMPRESSED_V1;
    rows->first_version =
        write_type == MKB_EVENT_WRITE_ROWS_V1 || write_type == MKB_EVENT_WRITE_ROWS_COMPRESSED_V1;
}

bool mkb_rows_decode(struct mkb_decoder *decoder, struct mkb_rows *rows)
{
    uint64_t count;

    classify(rows, decoder->type);
    rows->table_id = mkb_decode_number(decoder, "table_id", MKB_TABLE_ID_SIZE);
    rows->flags = mkb_decode_as(decoder, "rows_flags", MKB_AS_FLAGS, 2);
    rows->extra = mkb_slice_of(NULL, 0);
    if (!rows->first_version && (count = mkb_decode_length(decoder, "extra_size", 2)) != 2)
        rows->extra = mkb_decode_bytes(decoder, "extra", MKB_AS_BYTES, count - 2);
    count = mkb_decode_packed(decoder, "column_count", MKB_AS_NUMBER);
    if (count > MKB_MAX_COLUMNS)
        return mkb_fail(decoder->err, MKB_CORRUPT, "%" PRIu64 " columns are more than a table has",
                        count);
    rows->column_count = (uint32_t)count;
    rows->columns =
        mkb_decode_bytes(decoder, "columns_present", MKB_AS_FILLER, mkb_bitmap_size(count)).data;
    rows->after_columns = NULL;
    if (rows->kind == MKB_ROWS_UPDATE)
        rows->after_columns =
            mkb_decode_bytes(decoder, "columns_after", MKB_AS_FILLER, mkb_bitmap_size(count)).data;
    rows->rows = rows->compressed ? mkb_decode_rest(decoder, "deflated", MKB_AS_FILLER)
                                  : mkb_take_rest(&decoder->in);
    return true;
}
