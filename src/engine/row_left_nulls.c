/*
 * While a BEFORE trigger may still mend it, a NULL in a NOT NULL column is a mark on the open
 * table. Some servers leave the last row's marks there, and statements that fire no such trigger
 * then take those columns for NULL.
 */
#include "base/sql_error.h"
#include "binlog/table_map.h"
#include "engine/row_writer.h"
#include "engine/table_instances.h"

static struct mkb_left_nulls *marks_of(const struct mkb_writer *writer)
{
    return &mkb_instances_of(writer->dml.session, writer->table)->left_nulls;
}

static uint64_t mark_of(uint32_t column)
{
    return column < 64 ? UINT64_C(1) << column : 0;
}

void mkb_writer_clear_left_nulls(const struct mkb_writer *writer)
{
    *marks_of(writer) = (struct mkb_left_nulls){.insisting = writer->single_row ? UINT64_MAX : 0};
}

void mkb_writer_leave_null(const struct mkb_writer *writer, uint32_t column)
{
    if (writer->defers_nulls && !writer->table->schema->columns[column].nullable &&
        writer->dml.session->dialect->has[MKB_DEFERRED_NULLS_LINGER])
        marks_of(writer)->columns |= mark_of(column);
}

void mkb_writer_leave_nulls(const struct mkb_writer *writer, enum mkb_trigger_event event)
{
    if (!writer->defers_nulls)
        return;

    uint8_t by_trigger[MKB_MAX_COLUMNS / 8] = {0};

    mkb_triggers_mark_assigned(writer->table, event, by_trigger);
    mkb_writer_clear_left_nulls(writer);
    for (uint32_t i = 0; i < writer->table->schema->column_count; i++) {
        if (!writer->row.fields[i].data)
            mkb_writer_leave_null(writer, i);
        if (mkb_bit(by_trigger, i))
            marks_of(writer)->insisting |= mark_of(i);
    }
}

bool mkb_writer_meet_left_nulls(const struct mkb_writer *writer, const uint8_t *named)
{
    const struct mkb_left_nulls *marks = marks_of(writer);
    const struct mkb_schema *schema = writer->table->schema;

    for (uint32_t i = 0; marks->columns && i < schema->column_count; i++) {
        if (!(marks->columns & mark_of(i)) || !mkb_bit(named, i) ||
            !((marks->insisting & mark_of(i)) || writer->row.values.strict))
            continue;
        return mkb_fail_sql(writer->dml.err, writer->ignore ? ER_UNKNOWN_ERROR : ER_BAD_NULL_ERROR,
                            "Column '%.*s' cannot be null: a bug of this server keeps the NULL "
                            "that an earlier statement showed to a trigger",
                            MKB_SHOW(schema->columns[i].name));
    }
    return true;
}
