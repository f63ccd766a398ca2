/* The final rows of each table: one thread scans, and the workers turn batches into lines. */
#include <unistd.h>
#include <xxhash.h>

#include "build/expect.h"
#include "log/pool.h"
#include "store/generated.h"

enum {
    BATCH_BYTES = 128 * 1024,
    MOST_LINE_BYTES = 2 << 20, /* that a batch holds at once */
    BATCH_COUNT = MKB_MAX_WORKERS + MKB_SPARE_SLOTS,
    LONGEST_STEM = 200, /* of a file's name, which most systems limit to 255 bytes */
};

/* What a worker needs for a batch. */
struct workspace {
    struct mkb_buf image, lines;
    struct mkb_change_writer writer;
    struct mkb_printed_reader printed;
    struct mkb_cache_gap gap;
};

/* Rows as the scan gave them, and then a span of generated ones, which the worker makes. */
struct batch {
    struct mkb_job job;
    struct mkb_expect *expect;
    const struct mkb_table *table;
    struct mkb_buf images;
    uint64_t rank, end_rank;      /* among the live serials */
    struct workspace *workspaces; /* one for each slot of the pool */
    struct mkb_cache_gap gap;
};

struct table_writer {
    struct mkb_expect *expect;
    struct mkb_pool *pool;
    mkb_cancel_flag cancel;
    struct batch batches[BATCH_COUNT];
    struct workspace workspaces[BATCH_COUNT];
    struct mkb_buf name;
};

static const struct mkb_printed_run *find_printed(const struct batch *batch, uint64_t serial)
{
    uint64_t maker_id = mkb_store_generated(batch->table->rows)->maker->id;

    return mkb_printed_find(&batch->expect->printed,
                            (struct mkb_printed_row){batch->table->schema, maker_id, serial});
}

/* Turns `images` into lines, and empties it. */
static bool put_images(struct workspace *space, struct mkb_buf *images, struct mkb_slice *fields,
                       struct mkb_error *err)
{
    struct mkb_slice left = mkb_buf_slice(images);

    images->size = 0;
    while (left.size) {
        left = mkb_slice_after(left, mkb_row_split(space->writer.schema, left, fields));
        if (!mkb_changes_put_row(&space->writer, &space->lines, fields, err))
            return false;
    }
    return true;
}

/* Stops early if the rows are much larger than the one by which the span was measured. */
static bool put_generated(struct batch *batch, struct workspace *space, struct mkb_slice *fields,
                          struct mkb_error *err)
{
    const struct mkb_serials *serials = &mkb_store_generated(batch->table->rows)->serials;
    const struct mkb_printed_run *run = NULL;
    bool ok = true;

    while (ok && batch->rank < batch->end_rank && space->lines.size < MOST_LINE_BYTES) {
        uint64_t serial = mkb_serials_select(serials, batch->rank++);

        if (!run || serial - run->first.serial >= run->count)
            run = find_printed(batch, serial);
        if (run && !mkb_serials_state(serials, serial).size)
            ok = mkb_printed_copy(&space->printed, run, serial, &space->lines, err);
        else
            ok = mkb_generated_image(batch->table->rows, serial, &space->image, err) &&
                 put_images(space, &space->image, fields, err);
    }
    return ok;
}

static bool format_batch(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct batch *batch = (struct batch *)job;
    struct workspace *space = &batch->workspaces[job->slot];
    const struct mkb_schema *schema = batch->table->schema;
    struct mkb_slice *fields = calloc(schema->column_count, sizeof *fields);
    bool ok = fields ? mkb_changes_set_table(&space->writer, schema, err) : mkb_fail_memory(err);

    (void)worker;
    space->lines.size = 0;
    ok = ok && put_images(space, &batch->images, fields, err) &&
         put_generated(batch, space, fields, err);
    free(fields);
    return ok;
}

static bool write_batch(struct mkb_job *job, struct mkb_error *err)
{
    struct batch *batch = (struct batch *)job;

    while (
        mkb_expect_write(batch->expect, mkb_buf_slice(&batch->workspaces[job->slot].lines), err)) {
        if (batch->rank == batch->end_rank)
            return true;
        if (!format_batch(job, 0, err))
            break;
    }
    return false;
}

/* Gives the batch the generated rows that follow `first`, unless a stored one lies among them. */
static bool take_span(struct batch *batch, struct mkb_scan *scan, const struct mkb_found *first,
                      bool *taken, struct mkb_error *err)
{
    const struct mkb_serials *serials = &mkb_store_generated(batch->table->rows)->serials;
    uint64_t rank = mkb_serials_rank(serials, first->serial);
    uint64_t last = mkb_serials_select(
        serials, MKB_MIN(rank + BATCH_BYTES / first->image.size, mkb_serials_live(serials) - 1));
    /* So that no two batches read the same run. */
    const struct mkb_printed_run *run = find_printed(batch, last);
    uint64_t end = run ? run->first.serial + run->count : last + 1;

    if (!mkb_scan_skip_generated(scan, end, taken, err))
        return false;
    if (*taken) {
        batch->rank = rank + 1;
        batch->end_rank = mkb_serials_rank(serials, end);
    }
    return true;
}

static bool fill_batch(struct batch *batch, struct mkb_scan *scan, bool *more,
                       struct mkb_error *err)
{
    bool is_span = false;

    while (!is_span && batch->images.size < BATCH_BYTES && !batch->images.failed) {
        struct mkb_found *row;

        if (!mkb_scan_next(scan, &row, err))
            return false;
        *more = row;
        if (!row)
            break;

        bool may_start_span = !batch->images.size && !row->record;

        mkb_put_slice(&batch->images, row->image);
        if (may_start_span && !take_span(batch, scan, row, &is_span, err))
            return false;
    }
    return mkb_buf_check(&batch->images, err);
}

static bool write_rows(struct table_writer *writer, const struct mkb_table *table,
                       struct mkb_scan *scan, struct mkb_error *err)
{
    size_t in_use = mkb_pool_slots(writer->pool);
    struct batch *batch = NULL;
    bool more = true;

    for (size_t i = 0; more; i++) {
        if (!mkb_check_cancel(writer->cancel, err))
            return false;
        batch = &writer->batches[i % in_use];
        if (!mkb_pool_wait(writer->pool, &batch->job, err))
            return false;
        batch->job = (struct mkb_job){.run = format_batch, .finish = write_batch};
        batch->expect = writer->expect;
        batch->table = table;
        batch->workspaces = writer->workspaces;
        if (!fill_batch(batch, scan, &more, err))
            return false;
        mkb_pool_submit(writer->pool, &batch->job, more && i > 0);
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
    ok = write_rows(writer, table, scan, err);
    mkb_scan_close(scan);
    return ok && sink->close(sink->context, err);
}

static bool write_tables(struct table_writer *writer, const struct mkb_catalog *catalog,
                         int changes_fd, struct mkb_error *err)
{
    struct mkb_catalog_position position = {0};
    const struct mkb_table *table;

    for (struct workspace *space = writer->workspaces; space < writer->workspaces + BATCH_COUNT;
         space++) {
        space->writer.format = writer->expect->format;
        space->printed = (struct mkb_printed_reader){&writer->expect->printed, changes_fd};
    }
    while ((table = mkb_catalog_next_table(catalog, &position))) {
        if (!write_table(writer, table, err))
            return false;
    }
    return true;
}

static void free_table_writer(struct table_writer *writer)
{
    mkb_pool_free(writer->pool);
    for (size_t i = 0; i < BATCH_COUNT; i++) {
        struct workspace *space = &writer->workspaces[i];

        mkb_buf_free(&writer->batches[i].images);
        mkb_buf_free(&space->image);
        mkb_buf_free(&space->lines);
        mkb_buf_free(&space->printed.bytes);
        mkb_changes_free(&space->writer);
    }
    mkb_buf_free(&writer->name);
}

bool mkb_expect_finish(struct mkb_expect *expect, const struct mkb_catalog *catalog,
                       unsigned threads, mkb_cancel_flag cancel, struct mkb_error *err)
{
    struct table_writer writer = {.expect = expect, .cancel = cancel};
    int changes_fd = -1;

    if (!expect->sink->close(expect->sink->context, err))
        return false;
    if (expect->printed.runs.count) {
        changes_fd = mkb_staging_reopen(expect->staging, MKB_CHANGES_FILE, err);
        if (changes_fd < 0)
            return false;
        mkb_printed_sort(&expect->printed);
    }
    writer.pool = mkb_pool_new(threads, err);

    bool ok = writer.pool && write_tables(&writer, catalog, changes_fd, err);

    free_table_writer(&writer);
    if (changes_fd >= 0)
        close(changes_fd);
    return ok;
}
