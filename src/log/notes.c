#include "log/notes.h"

#include "base/cursor.h"

struct noted_image {
    const struct mkb_row_source *source;
    uint64_t key, version;
    uint32_t size;
    uint32_t columns_size;
};

/* Each image's column bitmap follows, then its bytes unless it is a recipe. A text is `after`. */
struct note {
    const struct mkb_schema *schema;
    int64_t time;
    struct noted_image before, after;
    uint32_t event; /* counted from the chunk's first */
    uint32_t count;
    uint8_t operation;
    bool partial_json;
};

static struct noted_image describe_image(const struct mkb_log_image *image, const uint8_t *columns,
                                         const struct mkb_schema *schema)
{
    return (struct noted_image){image->source, image->key, image->version,
                                (uint32_t)image->bytes.size,
                                columns ? (uint32_t)mkb_bitmap_size(schema->column_count) : 0};
}

static void put_image(struct mkb_buf *notes, const struct noted_image *noted,
                      const struct mkb_log_image *image, const uint8_t *columns)
{
    if (columns)
        mkb_put_bytes(notes, columns, noted->columns_size);
    if (!image->source)
        mkb_put_slice(notes, image->bytes);
}

bool mkb_note_rows(struct mkb_chunk *chunk, int64_t time, const struct mkb_schema *schema,
                   const struct mkb_logged_rows *rows, struct mkb_error *err)
{
    struct note note = {
        .schema = schema,
        .time = time,
        .before = describe_image(&rows->before, rows->before_columns, schema),
        .after = describe_image(&rows->after, rows->after_columns, schema),
        .event = (uint32_t)chunk->events - 1,
        .count = rows->count,
        .operation = (uint8_t)rows->operation,
        .partial_json = rows->partial_json,
    };

    mkb_put_bytes(&chunk->notes, &note, sizeof note);
    put_image(&chunk->notes, &note.before, &rows->before, rows->before_columns);
    put_image(&chunk->notes, &note.after, &rows->after, rows->after_columns);
    return mkb_buf_check(&chunk->notes, err);
}

bool mkb_note_query(struct mkb_chunk *chunk, int64_t time, struct mkb_slice text,
                    struct mkb_error *err)
{
    return mkb_note_rows(chunk, time, NULL,
                         &(struct mkb_logged_rows){.after.bytes = text, .count = 1}, err);
}

static size_t following_bytes(const struct noted_image *image)
{
    return image->columns_size + (image->source ? 0 : image->size);
}

uint64_t mkb_noted_rows(const struct mkb_chunk *chunk)
{
    uint64_t rows = 0;

    for (struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&chunk->notes)); in.left;) {
        struct note note;

        memcpy(&note, mkb_take(&in, sizeof note).data, sizeof note);
        mkb_take(&in, following_bytes(&note.before) + following_bytes(&note.after));
        rows += note.schema ? note.count : 0;
    }
    return rows;
}

/* Whether the next hole has been filled from the same recipe. */
static bool is_next_hole(const struct mkb_note_reader *reader, const struct noted_image *image,
                         uint32_t count)
{
    const struct mkb_hole *hole = (const struct mkb_hole *)reader->holes_left.at;

    return reader->holes_left.left && hole->source == image->source && hole->key == image->key &&
           hole->version == image->version && hole->count == count && hole->size == image->size;
}

/* Gives the bytes of all the note's rows, back to back. */
static bool take_image(struct mkb_note_reader *reader, struct mkb_cursor *in,
                       const struct noted_image *image, uint32_t count, const uint8_t **columns,
                       struct mkb_slice *bytes, struct mkb_error *err)
{
    if (image->columns_size)
        *columns = mkb_take(in, image->columns_size).data;
    if (!image->source) {
        if (image->size)
            *bytes = mkb_take(in, image->size);
        return true;
    }
    if (is_next_hole(reader, image, count)) {
        mkb_take(&reader->holes_left, sizeof(struct mkb_hole));
        *bytes = mkb_take(&reader->hole_rows_left, image->size);
        return true;
    }

    struct mkb_row_run run = {mkb_arena_alloc(&reader->other_rows, image->size, err), image->key,
                              image->version, count, image->size};

    if (!run.at)
        return false;
    image->source->render(image->source, &run, 1);
    *bytes = mkb_slice_of(run.at, run.size);
    return true;
}

static bool add_entry(struct mkb_note_reader *reader, struct mkb_cursor *in,
                      const struct note *note, uint64_t position, struct mkb_error *err)
{
    bool is_new = note->after.source && !note->after.version;

    /* Zeroing it first would take longer than all the rest. */
    if (reader->entries.count == reader->entries.capacity &&
        !mkb_list_grow(&reader->entries.items, &reader->entries.capacity,
                       sizeof *reader->entries.items, NULL, err))
        return false;

    struct mkb_log_entry *entry = &reader->entries.items[reader->entries.count++];

    entry->position = position;
    entry->time = note->time;
    entry->schema = note->schema;
    entry->operation = note->operation;
    entry->partial_json = note->partial_json;
    entry->count = note->count;
    entry->source_id = is_new ? note->after.source->id : 0;
    entry->key = note->after.key;
    entry->before = entry->after = entry->text = (struct mkb_slice){0};
    entry->before_columns = entry->after_columns = NULL;
    return take_image(reader, in, &note->before, note->count, &entry->before_columns,
                      &entry->before, err) &&
           take_image(reader, in, &note->after, note->count, &entry->after_columns,
                      note->schema ? &entry->after : &entry->text, err);
}

static bool read_part(struct mkb_note_reader *reader, struct mkb_cursor in,
                      const struct mkb_noted_part *noted, const struct mkb_log_block *block,
                      struct mkb_error *err)
{
    uint64_t position = noted->offset;
    uint32_t event = 0;
    size_t earlier = reader->entries.count;

    while (in.left) {
        struct note note;

        memcpy(&note, mkb_take(&in, sizeof note).data, sizeof note);
        for (; !noted->in_payload && event < note.event; event++)
            position +=
                mkb_load_le(block->bytes.data + (position - block->offset) + MKB_HEADER_SIZE_AT, 4);
        if (!add_entry(reader, &in, &note, position, err))
            return false;
    }

    struct mkb_log_part part = {noted->transaction, NULL,        reader->entries.count - earlier,
                                noted->first,       noted->last, noted->has_last_row};

    return mkb_list_push(&reader->parts, part, err);
}

bool mkb_notes_read(struct mkb_note_reader *reader, const struct mkb_chunk *chunk,
                    const struct mkb_noted_part *parts, size_t part_count,
                    struct mkb_log_block *block, struct mkb_error *err)
{
    struct mkb_slice notes = mkb_buf_slice(&chunk->notes);
    struct mkb_cursor in = mkb_cursor_of(notes);
    size_t entry = 0;

    reader->parts.count = reader->entries.count = 0;
    reader->holes_left = mkb_cursor_of(mkb_buf_slice(&chunk->holes));
    reader->hole_rows_left = mkb_cursor_of(mkb_buf_slice(&reader->hole_rows));
    mkb_arena_reset(&reader->other_rows);
    for (size_t i = 0; i < part_count; i++) {
        struct mkb_slice own = mkb_take(&in, parts[i].notes_end - (notes.size - in.left));

        if (!read_part(reader, mkb_cursor_of(own), &parts[i], block, err))
            return false;
    }
    /* Only now have the entries stopped moving. */
    for (size_t i = 0; i < part_count; i++) {
        struct mkb_log_part *part = &reader->parts.items[i];

        if (part->entry_count)
            part->entries = &reader->entries.items[entry];
        entry += part->entry_count;
    }
    block->parts = reader->parts.items;
    block->part_count = part_count;
    return true;
}

void mkb_note_reader_free(struct mkb_note_reader *reader)
{
    mkb_list_free(&reader->parts);
    mkb_list_free(&reader->entries);
    mkb_buf_free(&reader->hole_rows);
    mkb_arena_free(&reader->other_rows);
}
