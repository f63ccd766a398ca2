/* The public face of the reader. */
#include "mkbinlog/read.h"

#include "base/text.h"
#include "binlog/event_rows.h"

struct mkb_binlog {
    struct mkb_reader *reader;
    const struct mkb_event *event;
    struct mkb_binlog_event shown;
    struct mkb_buf gtid;

    enum {
        ROWS_NONE,
        ROWS_AHEAD,
        ROWS_STARTED
    } rows;
    struct mkb_row_walk walk;
    struct mkb_binlog_row row;
    MKB_LIST(struct mkb_cell) cells;
    struct mkb_buf text;
};

static struct mkb_binlog *binlog_of(struct mkb_reader *reader, struct mkb_error *err)
{
    struct mkb_binlog *binlog = reader ? calloc(1, sizeof *binlog) : NULL;

    if (binlog) {
        binlog->reader = reader;
    } else if (reader) {
        mkb_reader_close(reader);
        mkb_fail_memory(err);
    }
    return binlog;
}

struct mkb_binlog *mkb_binlog_open(const char *log, struct mkb_error *err)
{
    return binlog_of(mkb_reader_open(log, NULL, err), err);
}

struct mkb_binlog *mkb_binlog_open_memory(const char *name, const void *bytes, size_t size,
                                          struct mkb_error *err)
{
    return binlog_of(mkb_reader_open_memory(name, mkb_slice_of(bytes, size), NULL, err), err);
}

void mkb_binlog_close(struct mkb_binlog *binlog)
{
    if (!binlog)
        return;
    mkb_reader_close(binlog->reader);
    mkb_buf_free(&binlog->gtid);
    mkb_list_free(&binlog->cells);
    mkb_buf_free(&binlog->text);
    free(binlog);
}

static void describe(struct mkb_binlog_event *shown, const struct mkb_event *event)
{
    *shown = (struct mkb_binlog_event){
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

bool mkb_binlog_next_event(struct mkb_binlog *binlog, const struct mkb_binlog_event **event,
                           struct mkb_error *err)
{
    *event = NULL;
    binlog->rows = ROWS_NONE;
    if (!mkb_reader_next(binlog->reader, &binlog->event, err))
        return false;
    if (!binlog->event)
        return true;
    describe(&binlog->shown, binlog->event);
    if (binlog->event->opens_group) {
        binlog->gtid.size = 0;
        mkb_event_group_print(&binlog->gtid, binlog->event->group);
    }
    if (binlog->event->group)
        binlog->shown.gtid = mkb_buf_slice(&binlog->gtid);
    if (binlog->event->body.kind == MKB_BODY_ROWS)
        binlog->rows = ROWS_AHEAD;
    if (!mkb_buf_check(&binlog->gtid, err))
        return false;
    *event = &binlog->shown;
    return true;
}

/* The cell's text is appended to the binlog's, which may yet move, so only its size is set. */
static bool add_cell(struct mkb_binlog *binlog, const struct mkb_image *image, uint32_t index,
                     struct mkb_error *err)
{
    static const enum mkb_cell_form forms[] = {[MKB_TEXT_NUMBER] = MKB_CELL_NUMBER,
                                               [MKB_TEXT_STRING] = MKB_CELL_STRING,
                                               [MKB_TEXT_HEX] = MKB_CELL_HEX,
                                               [MKB_TEXT_JSON] = MKB_CELL_JSON};
    const struct mkb_column *column = &binlog->walk.table->schema.columns[index];
    struct mkb_cell *cell = mkb_list_add(&binlog->cells, err);
    size_t start = binlog->text.size;
    enum mkb_text_form form;

    if (!cell)
        return false;
    cell->name = column->name;
    cell->stored = image->fields[index];
    if (!cell->stored.data) {
        cell->form = mkb_bit(image->columns, index) ? MKB_CELL_NULL : MKB_CELL_ABSENT;
    } else if (mkb_image_is_partial(image, index)) {
        cell->form = MKB_CELL_JSON_DIFF;
        mkb_put_hex(&binlog->text, mkb_field_body(&column->type, cell->stored));
    } else if (mkb_field_print(&binlog->text, &column->type, cell->stored, &form, err)) {
        cell->form = forms[form];
    } else {
        return false;
    }
    cell->text.size = binlog->text.size - start;
    return true;
}

static bool take_row(struct mkb_binlog *binlog, struct mkb_error *err)
{
    const struct mkb_image *images[] = {&binlog->walk.before, &binlog->walk.after};
    uint32_t count = binlog->walk.table->schema.column_count;
    const uint8_t *text;

    binlog->cells.count = binlog->text.size = 0;
    if (!mkb_row_walk_next(&binlog->walk, err))
        return false;
    for (size_t side = 0; side < MKB_COUNT(images); side++) {
        for (uint32_t i = 0; images[side]->columns && i < count; i++) {
            if (!add_cell(binlog, images[side], i, err))
                return false;
        }
    }
    text = (const uint8_t *)mkb_buf_text(&binlog->text);
    if (!mkb_buf_check(&binlog->text, err))
        return false;
    for (size_t i = 0; i < binlog->cells.count; text += binlog->cells.items[i++].text.size)
        binlog->cells.items[i].text.data = text;
    binlog->row = (struct mkb_binlog_row){
        .column_count = count,
        .before = binlog->walk.before.columns ? binlog->cells.items : NULL,
        .after =
            binlog->walk.after.columns ? binlog->cells.items + binlog->cells.count - count : NULL,
    };
    return true;
}

bool mkb_binlog_next_row(struct mkb_binlog *binlog, const struct mkb_binlog_row **row,
                         struct mkb_error *err)
{
    *row = NULL;
    if (binlog->rows == ROWS_NONE)
        return true;
    if (binlog->rows == ROWS_AHEAD && !mkb_rows_start_certain(binlog->event, &binlog->walk, err))
        return mkb_error_at_event(err, binlog->event);
    binlog->rows = ROWS_STARTED;
    if (!mkb_row_walk_more(&binlog->walk))
        return true;
    if (!take_row(binlog, err))
        return mkb_error_at_event(err, binlog->event);
    *row = &binlog->row;
    return true;
}
