/* The limits on the size of a row: the server's, and that of an InnoDB page. */
#include "base/sql_error.h"
#include "engine/draft.h"
#include "types/row.h"

enum {
    MOST_ROW_BYTES = 65535,

    TOO_MANY_RECORD_BYTES = 8126,    /* half of an empty page of 16 KiB */
    RECORD_HEADER_BYTES = 5 + 6 + 7, /* with the transaction id and the undo pointer */
    ROW_ID_BYTES = 6,
    OFF_PAGE_POINTER_BYTES = 20,
    COMPACT_PREFIX_BYTES = 768, /* of a value that is off the page */
};

bool mkb_draft_check_row_size(struct mkb_draft *draft)
{
    uint64_t bytes = 0, null_bits = 0;

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_column *column = &draft->columns.items[i].column;

        null_bits += column->nullable;
        bytes += mkb_server_field_size(&column->type);
    }
    if (bytes + mkb_bitmap_size(null_bits) > MOST_ROW_BYTES)
        return mkb_fail_sql(draft->ddl->err, ER_TOO_BIG_ROWSIZE,
                            "a row could take %" PRIu64 " bytes, and the limit is 65535; change "
                            "some columns to TEXT or BLOB",
                            bytes + mkb_bitmap_size(null_bits));
    return true;
}

/* The most that InnoDB reckons a field to take in a record, with its length. */
static uint64_t record_bytes(const struct mkb_ddl *ddl, const struct mkb_type *type, bool compact)
{
    const struct mkb_charset *charset = type->collation ? type->collation->charset : NULL;
    uint64_t most = type->max_bytes;
    bool is_big = mkb_type_is_stored_apart(type) || most > UINT8_MAX;

    if (!type->prefix_size)
        return type->fixed_size;
    if (type->kind == MKB_TYPE_CHAR && most <= COMPACT_PREFIX_BYTES &&
        (!charset || charset->min_bytes == charset->max_bytes))
        return most;
    if (compact && is_big && ddl->has[MKB_COMPACT_PREFIXES_COUNT])
        return MKB_MIN(most, COMPACT_PREFIX_BYTES + OFF_PAGE_POINTER_BYTES) + 2;
    if (!ddl->has[MKB_ONLY_BIG_COLUMNS_LEAVE_PAGE])
        return MKB_MIN(most, 2 * OFF_PAGE_POINTER_BYTES) + 1;
    return (is_big ? OFF_PAGE_POINTER_BYTES : most) + 1;
}

bool mkb_draft_check_record_size(struct mkb_draft *draft)
{
    bool compact = mkb_draft_is_compact(draft);
    uint64_t bytes = RECORD_HEADER_BYTES + (draft->schema->clustered ? 0 : ROW_ID_BYTES),
             null_bits = 0;

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (mkb_column_is_virtual(&column->rules))
            continue;
        null_bits += column->column.nullable;
        bytes += record_bytes(draft->ddl, &column->column.type, compact);
    }
    bytes += mkb_bitmap_size(null_bits);
    return bytes < TOO_MANY_RECORD_BYTES || !draft->schema->transactional ||
           !draft->ddl->settings->innodb_strict_mode ||
           mkb_fail_sql(draft->ddl->err, ER_TOO_BIG_ROWSIZE,
                        "a row could take %" PRIu64
                        " bytes of an InnoDB page, and the limit is %d; "
                        "change some columns to TEXT or BLOB",
                        bytes, TOO_MANY_RECORD_BYTES - 1);
}
