#include "log/images.h"

#include "binlog/row_walk.h"

enum {
    JSON_LENGTH_SIZE = 4
};

struct shaping {
    struct mkb_log *log;
    const struct mkb_schema *schema;
    enum mkb_row_image mode;
    const struct mkb_log_row_detail *detail;
    const uint8_t *after_columns;
    struct mkb_slice *before, *after; /* fields */
};

struct mkb_slice *mkb_images_fields(struct mkb_log *log, size_t count, struct mkb_error *err)
{
    while (log->fields.capacity < count) {
        if (!mkb_list_grow(&log->fields.items, &log->fields.capacity, sizeof *log->fields.items,
                           NULL, err))
            return NULL;
    }
    return log->fields.items;
}

void mkb_images_render(struct mkb_log_image *image, uint8_t *at)
{
    struct mkb_row_run run = {at, image->key, image->version, 1, (uint32_t)image->bytes.size};

    if (!image->source)
        return;
    image->source->render(image->source, &run, 1);
    *image = (struct mkb_log_image){.bytes = {at, run.size}};
}

static void add_all_but_blobs(const struct mkb_schema *schema, uint8_t *bitmap)
{
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (schema->columns[i].type.kind != MKB_TYPE_BLOB)
            mkb_set_bit(bitmap, i);
    }
}

/* These two are given an empty bitmap, and return it or NULL for all columns. */

static const uint8_t *choose_before_columns(const struct shaping *shaping, uint8_t *bitmap)
{
    const struct mkb_schema *schema = shaping->schema;

    if (shaping->mode == MKB_ROW_IMAGE_FULL || !schema->clustered)
        return NULL;
    for (uint32_t i = 0; i < schema->keys[0].part_count; i++)
        mkb_set_bit(bitmap, schema->keys[0].parts[i].column);
    if (shaping->mode != MKB_ROW_IMAGE_NOBLOB)
        return bitmap;
    add_all_but_blobs(schema, bitmap);
    if (shaping->detail && shaping->detail->reads_all_columns &&
        shaping->log->has[MKB_ALL_COLUMNS_PAD_WITH_ONES]) {
        for (uint32_t spare = schema->column_count; spare % 8; spare++)
            mkb_set_bit(bitmap, spare);
    }
    return bitmap;
}

static const uint8_t *choose_after_columns(const struct shaping *shaping, uint8_t *bitmap)
{
    const struct mkb_schema *schema = shaping->schema;

    if (shaping->detail && shaping->detail->only_assigned)
        return shaping->detail->assigned;
    if (shaping->mode == MKB_ROW_IMAGE_FULL || !shaping->detail || !shaping->detail->assigned ||
        (!schema->clustered && shaping->log->has[MKB_KEYLESS_TABLES_LOG_FULL_IMAGES]))
        return NULL;
    memcpy(bitmap, shaping->detail->assigned, mkb_bitmap_size(schema->column_count));
    if (shaping->mode == MKB_ROW_IMAGE_NOBLOB)
        add_all_but_blobs(schema, bitmap);
    return bitmap;
}

static bool holds(const uint8_t *columns, uint32_t column)
{
    return !columns || mkb_bit(columns, column);
}

/* The differences that stand for a column's new value, or a slice with no data if none do. */
static struct mkb_slice differences_of(const struct shaping *shaping, uint32_t column)
{
    const struct mkb_log_row_detail *detail = shaping->detail;
    struct mkb_slice value = shaping->after[column], none = {0}, list = {0};

    if (shaping->schema->columns[column].type.kind != MKB_TYPE_JSON || !value.data ||
        !holds(shaping->after_columns, column))
        return none;
    /* The empty document that IGNORE stores is equal to a null. */
    if (mkb_slice_equal(shaping->before[column], value) ||
        (shaping->before[column].size == JSON_LENGTH_SIZE &&
         mkb_slice_equal(value, MKB_LITERAL("\2\0\0\0\4\0"))))
        return MKB_LITERAL("");
    if (detail && detail->json_differences)
        list = detail->json_differences[column];
    return JSON_LENGTH_SIZE + list.size < value.size - JSON_LENGTH_SIZE ? list : none;
}

/* Writes the value options, and turns each field that they call partial into its differences. */
static bool put_value_options(const struct shaping *shaping, struct mkb_buf *out,
                              struct mkb_error *err)
{
    const struct mkb_schema *schema = shaping->schema;
    struct mkb_buf *lists = &shaping->log->text;
    uint8_t partial[MKB_MAX_COLUMNS / 8] = {0};
    size_t json_count = 0, room = 0;

    for (uint32_t i = 0; i < schema->column_count; i++)
        room += JSON_LENGTH_SIZE + differences_of(shaping, i).size;
    lists->size = 0;
    if (!mkb_buf_reserve(lists, room))
        return mkb_fail_memory(err);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        struct mkb_slice list = differences_of(shaping, i);

        if (list.data) {
            shaping->after[i] =
                mkb_slice_of(lists->data + lists->size, JSON_LENGTH_SIZE + list.size);
            mkb_put_le(lists, list.size, JSON_LENGTH_SIZE);
            mkb_put_slice(lists, list);
            mkb_set_bit(partial, json_count);
        }
        json_count += schema->columns[i].type.kind == MKB_TYPE_JSON;
    }
    mkb_put_packed(out, lists->size ? MKB_ROW_OPTION_PARTIAL_JSON : 0);
    if (lists->size)
        mkb_put_bytes(out, partial, mkb_bitmap_size(json_count));
    return true;
}

static bool join_images(const struct shaping *shaping, struct mkb_logged_rows *rows,
                        struct mkb_error *err)
{
    struct mkb_buf *out = &shaping->log->images;

    out->size = 0;
    if (rows->operation != MKB_LOG_INSERT) {
        mkb_row_split(shaping->schema, rows->before.bytes, shaping->before);
        mkb_row_join(out, shaping->schema, shaping->before, rows->before_columns);
    }

    size_t before_size = out->size;

    if (rows->operation != MKB_LOG_DELETE) {
        mkb_row_split(shaping->schema, rows->after.bytes, shaping->after);
        if (rows->partial_json && !put_value_options(shaping, out, err))
            return false;
        mkb_row_join(out, shaping->schema, shaping->after, rows->after_columns);
    }
    if (!mkb_buf_reserve(out, 0) || out->failed)
        return mkb_fail_memory(err);
    rows->before.bytes = mkb_slice_of(out->data, before_size);
    rows->after.bytes = mkb_slice_after(mkb_buf_slice(out), before_size);
    return true;
}

bool mkb_images_shape(struct mkb_log_session *session, const struct mkb_log_change *change,
                      struct mkb_logged_rows *rows, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    const struct mkb_schema *schema = change->table->definition.schema;
    size_t bitmap_size = mkb_bitmap_size(schema->column_count);
    uint8_t *rendered =
        mkb_buf_reserve(&log->rendered, rows->before.bytes.size + rows->after.bytes.size);
    uint8_t *bitmaps = mkb_buf_reserve(&log->bitmaps, 2 * bitmap_size);
    struct mkb_slice *fields = mkb_images_fields(log, 2 * (size_t)schema->column_count, err);

    if (!rendered || !bitmaps || !fields)
        return mkb_fail_memory(err);

    struct shaping shaping = {
        .log = log,
        .schema = schema,
        .mode = session->settings->binlog_row_image,
        .detail = change->detail,
        .before = fields,
        .after = fields + schema->column_count,
    };

    mkb_images_render(&rows->before, rendered);
    mkb_images_render(&rows->after, rendered + rows->before.bytes.size);
    memset(bitmaps, 0, 2 * bitmap_size);
    if (rows->operation != MKB_LOG_INSERT)
        rows->before_columns = choose_before_columns(&shaping, bitmaps);
    if (rows->operation != MKB_LOG_DELETE)
        rows->after_columns = shaping.after_columns =
            choose_after_columns(&shaping, bitmaps + bitmap_size);
    rows->partial_json =
        rows->operation == MKB_LOG_UPDATE && session->settings->binlog_row_value_options;
    if (rows->partial_json && log->settings.log_bin_use_v1_row_events)
        return mkb_refuse(err, "with log_bin_use_v1_row_events and PARTIAL_JSON a server damages "
                               "its own log; turn one of them off");
    if (!rows->before_columns && !rows->after_columns && !rows->partial_json)
        return true;
    return join_images(&shaping, rows, err);
}
