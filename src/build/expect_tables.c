/* The final rows of each table: one thread scans, and the workers turn batches into lines. */
#include <xxhash.h>

#include "build/expect.h"
#include "log/pool.h"
#include "store/store.h"

enum {
    BATCH_BYTES = 128 * 1024,
    BATCH_COUNT = 2 * MKB_MAX_WORKERS,
    LONGEST_STEM = 200, /* of a file's name, which most systems limit to 255 bytes */
};

struct batch {
    struct mkb_job job;
    struct mkb_expect *expect;
    const struct mkb_schema *schema;
    struct mkb_buf images; /* each after 4 bytes of length */
    struct mkb_buf lines;
    struct mkb_change_writer writer;
};

struct table_writer {
    struct mkb_expect *expect;
    struct mkb_pool *pool;
    mkb_cancel_flag cancel;
    struct batch batches[BATCH_COUNT];
    struct mkb_buf name;
};

static bool format_batch(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct batch *batch = (struct batch *)job;
    struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&batch->images));
    struct mkb_slice *fields = calloc(batch->schema->column_count, sizeof *fields);
    bool ok =
        fields ? mkb_changes_set_table(&batch->writer, batch->schema, err) : mkb_fail_memory(err);

    (void)worker;
    batch->lines.size = 0;
    while (ok && in.left) {
        mkb_row_split(batch->schema, mkb_take(&in, mkb_take_le(&in, 4)), fields);
        ok = mkb_changes_put_row(&batch->writer, &batch->lines, fields, err);
    }
    free(fields);
    return ok;
}

static bool write_batch(struct mkb_job *job, struct mkb_error *err)
{
    struct batch *batch = (struct batch *)job;

    return mkb_expect_write(batch->expect, mkb_buf_slice(&batch->lines), err);
}

static bool fill_batch(struct batch *batch, struct mkb_scan *scan, bool *more,
                       struct mkb_error *err)
{
    batch->images.size = 0;
    while (*more && batch->images.size < BATCH_BYTES && !batch->images.failed) {
        struct mkb_found *row;

        if (!mkb_scan_next(scan, &row, err))
            return false;
        *more = row;
        if (row) {
            mkb_put_le(&batch->images, row->image.size, 4);
            mkb_put_slice(&batch->images, row->image);
        }
    }
    return mkb_buf_check(&batch->images, err);
}

static bool write_rows(struct table_writer *writer, const struct mkb_schema *schema,
                       struct mkb_scan *scan, struct mkb_error *err)
{
    size_t in_use = 2 * (size_t)mkb_pool_size(writer->pool);
    struct batch *batch = NULL;
    bool more = true;

    for (size_t i = 0; more; i++) {
        if (!mkb_check_cancel(writer->cancel, err))
            return false;
        batch = &writer->batches[i % in_use];
        if (!mkb_pool_wait(writer->pool, &batch->job, err) || !fill_batch(batch, scan, &more, err))
            return false;
        batch->job = (struct mkb_job){.run = format_batch, .finish = write_batch};
        batch->expect = writer->expect;
        batch->schema = schema;
        batch->writer.format = writer->expect->format;
        mkb_pool_submit(writer->pool, &batch->job, more);
    }
    return mkb_pool_wait(writer->pool, &batch->job, err);
}

/*
 * What could leave the folder, be taken for the dot between the names, or upset a shell's output.
 */
static void put_escaped(struct mkb_buf *out, struct mkb_slice name)
{
    for (size_t i = 0; i < name.size; i++) {
        uint8_t c = name.data[i];

        if (c < ' ' || c == 0x7f || strchr("%./\\:*?\"<>|", c))
            mkb_put_format(out, "%%%02X", c);
        else
            mkb_put_byte(out, c);
    }
}

static void put_file_name(struct mkb_buf *out, const struct mkb_schema *schema)
{
    size_t end;

    mkb_put_text(out, "tables/");
    end = out->size + LONGEST_STEM;
    put_escaped(out, schema->database);
    mkb_put_byte(out, '.');
    put_escaped(out, schema->name);
    if (out->size > end) {
        uint64_t hash = XXH3_64bits(out->data, out->size);

        while ((out->data[end] & 0xc0) == 0x80)
            end--;
        out->size = end;
        mkb_put_format(out, "%%%%%016" PRIx64, hash);
    }
    mkb_put_text(out, ".jsonl");
}

static bool write_table(struct table_writer *writer, const struct mkb_table *table,
                        struct mkb_error *err)
{
    const struct mkb_sink *sink = writer->expect->sink;
    struct mkb_scan *scan;
    const char *name;
    bool ok;

    writer->name.size = 0;
    writer->expect->written = 0;
    put_file_name(&writer->name, table->schema);
    name = mkb_buf_text(&writer->name);
    if (!mkb_buf_check(&writer->name, err) || !sink->open(sink->context, name, err))
        return false;
    scan = mkb_scan_open(table->rows, &(struct mkb_range){.committed = true}, err);
    if (!scan)
        return false;
    ok = write_rows(writer, table->schema, scan, err);
    mkb_scan_close(scan);
    return ok && sink->close(sink->context, err);
}

bool mkb_expect_finish(struct mkb_expect *expect, const struct mkb_catalog *catalog,
                       unsigned threads, mkb_cancel_flag cancel, struct mkb_error *err)
{
    struct table_writer writer = {.expect = expect, .cancel = cancel};
    struct mkb_catalog_position position = {0};
    const struct mkb_table *table;
    bool ok = true;

    if (!expect->sink->close(expect->sink->context, err))
        return false;
    writer.pool = mkb_pool_new(threads, err);
    if (!writer.pool)
        return false;
    while (ok && (table = mkb_catalog_next_table(catalog, &position)))
        ok = write_table(&writer, table, err);
    mkb_pool_stop(writer.pool);
    mkb_pool_free(writer.pool);
    for (struct batch *batch = writer.batches; batch < writer.batches + BATCH_COUNT; batch++) {
        mkb_buf_free(&batch->images);
        mkb_buf_free(&batch->lines);
        mkb_changes_free(&batch->writer);
    }
    mkb_buf_free(&writer.name);
    return ok;
}
