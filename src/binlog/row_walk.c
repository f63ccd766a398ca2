#include "binlog/row_walk.h"

static void start_image(struct mkb_image *image, const uint8_t *columns, uint32_t count,
                        struct mkb_slice *fields)
{
    *image = (struct mkb_image){.columns = columns, .fields = fields};
    for (uint32_t i = 0; columns && i < count; i++) {
        image->held += mkb_bit(columns, i);
        fields[i] = mkb_slice_of(NULL, 0);
    }
}

void mkb_row_walk_start(struct mkb_row_walk *walk, const struct mkb_mapped_table *table,
                        const struct mkb_rows *event, struct mkb_slice plain,
                        struct mkb_slice *fields)
{
    bool writes = event->kind == MKB_ROWS_WRITE;
    uint32_t count = table->schema.column_count;

    walk->table = table;
    walk->event = event;
    walk->in = mkb_cursor_of(plain);
    start_image(&walk->before, writes ? NULL : event->columns, count, fields);
    start_image(&walk->after, writes ? event->columns : event->after_columns, count,
                count ? fields + count : NULL);
}

static bool take_image(struct mkb_row_walk *walk, struct mkb_image *image, struct mkb_error *err)
{
    const struct mkb_column *columns = walk->table->schema.columns;
    const uint32_t count = walk->table->schema.column_count;
    const bool is_full = image->held == count;
    struct mkb_slice *fields = image->fields;
    struct mkb_cursor in = walk->in;
    const uint8_t *nulls = mkb_take(&in, mkb_bitmap_size(image->held)).data;

    if (in.overrun)
        return mkb_fail(err, MKB_CORRUPT, "a row's NULL bitmap runs past the end of the event");
    for (uint32_t i = 0, held = 0; i < count; i++) {
        if (!is_full && !mkb_bit(image->columns, i))
            continue;
        if (mkb_bit(nulls, held++)) {
            fields[i] = mkb_slice_of(NULL, 0);
            continue;
        }
        fields[i] = mkb_type_take(&columns[i].type, &in);
        if (in.overrun)
            return mkb_fail(err, MKB_CORRUPT,
                            "the value of column %" PRIu32 " runs past the end of the event",
                            i + 1);
    }
    image->bytes = mkb_slice_of(nulls, walk->in.left - in.left);
    walk->in = in;
    return true;
}

static bool take_options(struct mkb_row_walk *walk, struct mkb_error *err)
{
    const struct mkb_schema *schema = &walk->table->schema;
    struct mkb_cursor start = walk->in;
    uint64_t options = mkb_take_packed(&walk->in);
    const uint8_t *by_json_column =
        mkb_take(&walk->in, options ? mkb_bitmap_size(walk->table->json_count) : 0).data;

    if (walk->in.overrun || options > MKB_ROW_OPTION_PARTIAL_JSON)
        return mkb_fail(err, MKB_CORRUPT, "the options of a partial update are malformed");
    walk->after.options = mkb_slice_of(start.at, start.left - walk->in.left);
    walk->after.partial = options ? walk->partial : NULL;
    memset(walk->partial, 0, mkb_bitmap_size(schema->column_count));
    for (uint32_t i = 0, json = 0; options && i < schema->column_count; i++) {
        if (schema->columns[i].type.code == MKB_FIELD_JSON && mkb_bit(by_json_column, json++))
            mkb_set_bit(walk->partial, i);
    }
    return true;
}

bool mkb_row_walk_next(struct mkb_row_walk *walk, struct mkb_error *err)
{
    size_t left = walk->in.left;

    if ((walk->before.columns && !take_image(walk, &walk->before, err)) ||
        (walk->event->partial && !take_options(walk, err)) ||
        (walk->after.columns && !take_image(walk, &walk->after, err)))
        return false;
    return walk->in.left < left || mkb_fail(err, MKB_CORRUPT, "it has rows, but of no column");
}
