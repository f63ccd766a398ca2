/* changes.jsonl: each block of the log becomes lines on the worker that made it. */
#include "base/text.h"
#include "base/uuid.h"
#include "binlog/row_walk.h"
#include "build/expect.h"
#include "types/row.h"
#include "types/temporal.h"

/* A block can go back and forth between tables, so each of the last few keeps its writer. */
enum {
    WRITER_COUNT = 16
};

struct block_writer {
    struct mkb_change_writer writers[WRITER_COUNT];
    size_t next_writer;
    struct mkb_slice *fields; /* for two images */
    size_t field_count;
    struct mkb_buf gtid;
    bool notes_rows;
    struct mkb_printed_block printed;
    uint8_t partial[MKB_MAX_COLUMNS / 8];
};

static void print_gtid(struct mkb_buf *out, const struct mkb_log_gtid *gtid)
{
    if (gtid->kind == MKB_LOG_GTID_ANONYMOUS)
        return;
    if (gtid->kind == MKB_LOG_GTID_DOMAIN) {
        mkb_put_uint(out, gtid->domain);
        mkb_put_byte(out, '-');
        mkb_put_uint(out, gtid->server_id);
        mkb_put_byte(out, '-');
    } else {
        mkb_put_uuid(out, gtid->uuid);
        mkb_put_text(out, gtid->tag[0] ? ":" : "");
        mkb_put_text(out, gtid->tag);
        mkb_put_byte(out, ':');
    }
    mkb_put_uint(out, gtid->number);
}

static struct mkb_change_writer *writer_for(struct block_writer *block,
                                            const struct mkb_schema *schema, struct mkb_error *err)
{
    struct mkb_change_writer *writer;

    for (writer = block->writers; writer < block->writers + WRITER_COUNT; writer++) {
        if (writer->schema == schema)
            return writer;
    }
    if (block->field_count < 2 * (size_t)schema->column_count) {
        free(block->fields);
        block->field_count = 2 * (size_t)schema->column_count;
        block->fields = calloc(block->field_count, sizeof *block->fields);
        if (!block->fields) {
            mkb_fail_memory(err);
            return NULL;
        }
    }
    writer = &block->writers[block->next_writer++ % WRITER_COUNT];
    return mkb_changes_set_table(writer, schema, err) ? writer : NULL;
}

/* Takes the next of the images in `in`. */
static struct mkb_change_image take_image(const struct mkb_schema *schema, struct mkb_cursor *in,
                                          const uint8_t *columns, struct mkb_slice *fields)
{
    const uint8_t *nulls;
    size_t held = 0;

    if (!columns) {
        mkb_take(in, mkb_row_split(schema, mkb_slice_of(in->at, in->left), fields));
        return (struct mkb_change_image){.fields = fields};
    }
    for (uint32_t i = 0; i < schema->column_count; i++)
        held += mkb_bit(columns, i);
    nulls = mkb_take(in, mkb_bitmap_size(held)).data;
    held = 0;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        bool has_value = mkb_bit(columns, i) && !mkb_bit(nulls, held++);

        fields[i] = has_value ? mkb_type_take(&schema->columns[i].type, in) : (struct mkb_slice){0};
    }
    return (struct mkb_change_image){.fields = fields, .present = columns};
}

/* Takes an after image's options, whose bitmap counts only JSON columns. */
static const uint8_t *take_partial_columns(struct block_writer *block,
                                           const struct mkb_schema *schema, struct mkb_cursor *in)
{
    size_t json_count = 0;

    if (!(mkb_take_packed(in) & MKB_ROW_OPTION_PARTIAL_JSON))
        return NULL;
    memset(block->partial, 0, mkb_bitmap_size(schema->column_count));
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (schema->columns[i].type.kind == MKB_TYPE_JSON && mkb_bit(in->at, json_count++))
            mkb_set_bit(block->partial, i);
    }
    mkb_take(in, mkb_bitmap_size(json_count));
    return block->partial;
}

/* `commit` is the source of the last row, if that needs one of its own. */
static bool put_rows(struct block_writer *block, struct mkb_change_writer *writer,
                     const struct mkb_log_entry *entry, const struct mkb_change_source *commit,
                     struct mkb_buf *out, struct mkb_error *err)
{
    const struct mkb_schema *schema = entry->schema;
    struct mkb_cursor befores = mkb_cursor_of(entry->before), afters = mkb_cursor_of(entry->after);
    struct mkb_printed_row row = {schema, entry->source_id, entry->key};
    bool notes = block->notes_rows && entry->operation == MKB_LOG_INSERT && entry->source_id &&
                 !entry->after_columns;
    struct mkb_change_image before, after;

    for (uint32_t left = entry->count; left; left--, row.serial++) {
        if (entry->operation != MKB_LOG_INSERT)
            before = take_image(schema, &befores, entry->before_columns, block->fields);
        if (entry->operation != MKB_LOG_DELETE) {
            const uint8_t *partial =
                entry->partial_json ? take_partial_columns(block, schema, &afters) : NULL;

            after = take_image(schema, &afters, entry->after_columns,
                               block->fields + schema->column_count);
            after.partial = partial;
        }
        if ((commit && left == 1 && !mkb_changes_set_source(writer, commit, err)) ||
            !mkb_changes_put(writer, out, &before, &after, err) ||
            (notes && !mkb_printed_note(&block->printed, row, writer->object_start,
                                        writer->object_end, err)))
            return false;
    }
    return true;
}

static bool put_part(struct block_writer *block, const char *file, const struct mkb_log_part *part,
                     struct mkb_buf *out, struct mkb_error *err)
{
    static const enum mkb_change_op ops[] = {[MKB_LOG_INSERT] = MKB_CHANGE_INSERT,
                                             [MKB_LOG_UPDATE] = MKB_CHANGE_UPDATE,
                                             [MKB_LOG_DELETE] = MKB_CHANGE_DELETE};
    struct mkb_change_source source = {.file = mkb_slice_text(file),
                                       .resume = part->transaction.start,
                                       .has_xid = part->transaction.has_xid,
                                       .xid = part->transaction.xid};
    const struct mkb_log_entry *end = part->entries + part->entry_count, *previous = NULL;
    struct mkb_change_writer *writer = NULL;

    block->gtid.size = 0;
    print_gtid(&block->gtid, &part->transaction.gtid);
    source.gtid = mkb_buf_slice(&block->gtid);
    while (end > part->entries && !end[-1].schema)
        end--;
    for (const struct mkb_log_entry *entry = part->entries; entry < end; entry++) {
        if (!entry->schema)
            continue;
        if (!previous || entry->position != previous->position || entry->time != previous->time ||
            entry->schema != previous->schema || entry->operation != previous->operation) {
            source.op = ops[entry->operation];
            source.position = entry->position;
            source.timestamp = (uint32_t)(entry->time / MKB_MICROS_PER_SECOND);
            writer = writer_for(block, entry->schema, err);
            if (!writer || !mkb_changes_set_source(writer, &source, err))
                return false;
        }
        source.commits =
            writer->format == MKB_CHANGES_MAXWELL && part->has_last_row && entry + 1 == end;
        if (!put_rows(block, writer, entry, source.commits ? &source : NULL, out, err))
            return false;
        previous = entry;
    }
    return mkb_buf_check(&block->gtid, err);
}

static bool prepare(void *context, const struct mkb_log_block *block, struct mkb_buf *out,
                    struct mkb_error *err)
{
    const struct mkb_expect *expect = context;
    struct block_writer writer = {.notes_rows = expect->staging};
    bool ok = true;

    for (size_t i = 0; i < WRITER_COUNT; i++)
        writer.writers[i].format = expect->format;
    for (size_t i = 0; ok && i < block->part_count; i++)
        ok = !block->parts[i].entry_count ||
             put_part(&writer, block->file, &block->parts[i], out, err);
    if (ok)
        mkb_printed_attach(&writer.printed, out);
    mkb_printed_block_free(&writer.printed);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        mkb_changes_free(&writer.writers[i]);
    free(writer.fields);
    mkb_buf_free(&writer.gtid);
    return ok;
}

bool mkb_expect_write(struct mkb_expect *expect, struct mkb_slice lines, struct mkb_error *err)
{
    uint64_t offset = expect->written;

    expect->written += lines.size;
    return !lines.size || expect->sink->write(expect->sink->context, offset, lines, err);
}

static bool deliver(void *context, const struct mkb_log_block *block, struct mkb_slice prepared,
                    struct mkb_error *err)
{
    struct mkb_expect *expect = context;

    (void)block;
    return mkb_printed_detach(&expect->printed, &prepared, expect->written, err) &&
           mkb_expect_write(expect, prepared, err);
}

bool mkb_expect_start(struct mkb_expect *expect, struct mkb_log_tap *tap, struct mkb_error *err)
{
    if (expect->staging)
        expect->folder = mkb_staging_final_path(expect->staging, "");
    expect->printed.places.folder = expect->folder.text;
    *tap = (struct mkb_log_tap){expect, prepare, deliver};
    return expect->sink->open(expect->sink->context, MKB_CHANGES_FILE, err);
}

void mkb_expect_free(struct mkb_expect *expect)
{
    mkb_printed_free(&expect->printed);
}
