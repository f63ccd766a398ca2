/* A line of JSON for each changed row, as in a build's changes.jsonl. */
#include "binlog/event_rows.h"
#include "changes/changes.h"
#include "inspect/printer.h"

struct changes {
    struct mkb_printing printing;
    /* A writer for each of the latest tables, since statements take turns among a few. */
    struct {
        struct mkb_change_writer writer;
        uint64_t table_serial;
    } tables[16];
    struct mkb_buf gtid;
    uint64_t gtid_ordinal;
};

static struct mkb_change_writer *writer_for(struct changes *changes, const struct mkb_event *event)
{
    static const enum mkb_change_op ops[] = {[MKB_ROWS_WRITE] = MKB_CHANGE_INSERT,
                                             [MKB_ROWS_UPDATE] = MKB_CHANGE_UPDATE,
                                             [MKB_ROWS_DELETE] = MKB_CHANGE_DELETE};
    struct mkb_error *err = changes->printing.err;
    size_t slot = event->table->serial % MKB_COUNT(changes->tables);
    struct mkb_change_writer *writer = &changes->tables[slot].writer;
    struct mkb_change_source source = {
        .op = ops[event->body.rows.kind],
        .file = mkb_slice_text(event->file->name),
        .position = event->offset,
        .resume = event->group->offset,
        .timestamp = event->header.time,
    };

    if (changes->tables[slot].table_serial != event->table->serial &&
        !mkb_changes_set_table(writer, &event->table->schema, err))
        return NULL;
    changes->tables[slot].table_serial = event->table->serial;
    if (changes->gtid_ordinal != event->group->ordinal) {
        changes->gtid_ordinal = event->group->ordinal;
        changes->gtid.size = 0;
        mkb_event_group_print(&changes->gtid, event->group);
    }
    source.gtid = mkb_buf_slice(&changes->gtid);
    return mkb_buf_check(&changes->gtid, err) && mkb_changes_set_source(writer, &source, err)
               ? writer
               : NULL;
}

static const struct mkb_change_image *as_change(struct mkb_change_image *change,
                                                const struct mkb_image *image, uint32_t count)
{
    *change = (struct mkb_change_image){image->fields, image->held == count ? NULL : image->columns,
                                        image->partial};
    return image->columns ? change : NULL;
}

static bool print(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct mkb_change_image before, after;
    struct mkb_change_writer *writer;
    struct mkb_row_walk walk;

    if (event->body.kind != MKB_BODY_ROWS || !event->plain.size)
        return true;
    if (!mkb_rows_start_certain(event, &walk, printing->err) ||
        !(writer = writer_for((struct changes *)printing, event)))
        return false;
    for (uint32_t count = event->table->schema.column_count; mkb_row_walk_more(&walk);) {
        if (!mkb_row_walk_next(&walk, printing->err) ||
            !mkb_changes_put(writer, &printing->out, as_change(&before, &walk.before, count),
                             as_change(&after, &walk.after, count), printing->err))
            return false;
    }
    return true;
}

static bool finish(struct mkb_printing *printing)
{
    struct changes *changes = (struct changes *)printing;

    for (size_t i = 0; i < MKB_COUNT(changes->tables); i++)
        mkb_changes_free(&changes->tables[i].writer);
    mkb_buf_free(&changes->gtid);
    return true;
}

const struct mkb_printer mkb_changes_printer = {sizeof(struct changes), false, print, finish};
