/* The public face of the reader. */
#include "mkbinlog/read.h"

#include "base/text.h"
#include "binlog/event_rows.h"

struct mkb_scan {
    struct mkb_reader *reader;
    const struct mkb_event *event;
    struct mkb_scanned_event shown;
    struct mkb_buf gtid;

    enum {
        ROWS_NONE,
        ROWS_AHEAD,
        ROWS_STARTED
    } rows;
    struct mkb_row_walk walk;
    struct mkb_scanned_row row;
    MKB_LIST(struct mkb_cell) cells;
    struct mkb_buf text;
};

static struct mkb_scan *scan_of(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_scan *scan = reader ? calloc(1, sizeof *scan) : NULL;

    if (scan) {
        scan->reader = reader;
    } else if (reader) {
        mkb_reader_close(reader);
        mkb_fail_memory(err);
    }
    return scan;
}

struct mkb_scan *mkb_scan_open(const char *log, struct mkb_error *err)
{
    return scan_of(mkb_reader_open(log, NULL, err), err);
}

struct mkb_scan *mkb_scan_open_memory(const char *name, const void *bytes, size_t size,
                                      struct mkb_error *err)
{
    return scan_of(mkb_reader_open_memory(name, mkb_slice_of(bytes, size), NULL, err), err);
}

void mkb_scan_close(struct mkb_scan *scan)
{
    if (!scan)
        return;
    mkb_reader_close(scan->reader);
    mkb_buf_free(&scan->gtid);
    mkb_list_free(&scan->cells);
    mkb_buf_free(&scan->text);
    free(scan);
}

static void describe(struct mkb_scanned_event *shown, const struct mkb_event *event)
{
    *shown = (struct mkb_scanned_event){
        .file = event->file->path,
        .position = event->offset,
        .next_position = event->end,
        .in_payload = event->in_payload,
        .type = event->header.type,
        .type_name = mkb_event_type_name(event->header.type),
        .timestamp = event->header.time,
        .server_id = event->header.server_id,
        .flags = event->header.flags,
        .bytes = event->bytes,
        .starts_transaction = event->opens_group,
        .ends_transaction = event->closes_group,
    };
    if (event->table) {
        shown->database = event->table->schema.database;
        shown->table = event->table->schema.name;
    } else if (event->body.kind == MKB_BODY_QUERY) {
        shown->database = event->body.query.database;
        shown->query = event->plain;
    } else if (event->body.kind == MKB_BODY_ROWS_QUERY) {
        shown->query = event->body.rows_query.text;
    }
}

bool mkb_scan_event(struct mkb_scan *scan, const struct mkb_scanned_event **event,
                    struct mkb_error *err)
{
    *event = NULL;
    scan->rows = ROWS_NONE;
    if (!mkb_reader_next(scan->reader, &scan->event, err))
        return false;
    if (!scan->event)
        return true;
    describe(&scan->shown, scan->event);
    if (scan->event->opens_group) {
        scan->gtid.size = 0;
        mkb_event_group_print(&scan->gtid, scan->event->group);
    }
    if (scan->event->group)
        scan->shown.gtid = mkb_buf_slice(&scan->gtid);
    if (scan->event->body.kind == MKB_BODY_ROWS)
        scan->rows = ROWS_AHEAD;
    if (!mkb_buf_check(&scan->gtid, err))
        return false;
    *event = &scan->shown;
    return true;
}

/* The cell's text is appended to the scan's, which may yet move, so only its size is set. */
static bool add_cell(struct mkb_scan *scan, const struct mkb_image *image, uint32_t index,
                     struct mkb_error *err)
{
    static const enum mkb_cell_form forms[] = {[MKB_TEXT_NUMBER] = MKB_CELL_NUMBER,
                                               [MKB_TEXT_STRING] = MKB_CELL_STRING,
                                               [MKB_TEXT_HEX] = MKB_CELL_HEX,
                                               [MKB_TEXT_JSON] = MKB_CELL_JSON};
    const struct mkb_column *column = &scan->walk.table->schema.columns[index];
    struct mkb_cell *cell = mkb_list_add(&scan->cells, err);
    size_t start = scan->text.size;
    enum mkb_text_form form;

    if (!cell)
        return false;
    cell->name = column->name;
    cell->stored = image->fields[index];
    if (!cell->stored.data) {
        cell->form = mkb_bit(image->columns, index) ? MKB_CELL_NULL : MKB_CELL_ABSENT;
    } else if (mkb_image_is_partial(image, index)) {
        cell->form = MKB_CELL_JSON_DIFF;
        mkb_put_hex(&scan->text, mkb_field_body(&column->type, cell->stored));
    } else if (mkb_field_print(&scan->text, &column->type, cell->stored, &form, err)) {
        cell->form = forms[form];
    } else {
        return false;
    }
    cell->text.size = scan->text.size - start;
    return true;
}

static bool take_row(struct mkb_scan *scan, struct mkb_error *err)
{
    const struct mkb_image *images[] = {&scan->walk.before, &scan->walk.after};
    uint32_t count = scan->walk.table->schema.column_count;
    const uint8_t *text;

    scan->cells.count = scan->text.size = 0;
    if (!mkb_row_walk_next(&scan->walk, err))
        return false;
    for (size_t side = 0; side < MKB_COUNT(images); side++) {
        for (uint32_t i = 0; images[side]->columns && i < count; i++) {
            if (!add_cell(scan, images[side], i, err))
                return false;
        }
    }
    text = (const uint8_t *)mkb_buf_text(&scan->text);
    if (!mkb_buf_check(&scan->text, err))
        return false;
    for (size_t i = 0; i < scan->cells.count; text += scan->cells.items[i++].text.size)
        scan->cells.items[i].text.data = text;
    scan->row = (struct mkb_scanned_row){
        .column_count = count,
        .before = scan->walk.before.columns ? scan->cells.items : NULL,
        .after = scan->walk.after.columns ? scan->cells.items + scan->cells.count - count : NULL,
    };
    return true;
}

bool mkb_scan_row(struct mkb_scan *scan, const struct mkb_scanned_row **row, struct mkb_error *err)
{
    *row = NULL;
    if (scan->rows == ROWS_NONE)
        return true;
    if (scan->rows == ROWS_AHEAD && !mkb_rows_start_certain(scan->event, &scan->walk, err))
        return mkb_error_at_event(err, scan->event);
    scan->rows = ROWS_STARTED;
    if (!mkb_row_walk_more(&scan->walk))
        return true;
    if (!take_row(scan, err))
        return mkb_error_at_event(err, scan->event);
    *row = &scan->row;
    return true;
}
