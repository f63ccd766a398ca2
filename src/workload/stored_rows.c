/*
 * Changes that go the way of SQL's, with generated columns, CHECKs, partitions, triggers and
 * foreign keys. A row that the engine turns away is made again with other values.
 */
#include "base/sql_error.h"
#include "engine/locks.h"
#include "engine/row_writer.h"
#include "workload/run.h"

enum {
    MOST_REFUSALS = 1000, /* of one row's values, duplicates aside */
    MOST_REDRAWS = 64,    /* in search of values that differ from the old */
};

struct stored {
    struct mkb_turn *turn;
    struct mkb_writer writer;
    uint64_t attempts, refusals; /* for the present row */
    uint64_t logged_rows;        /* before the present attempt */
};

enum outcome {
    FAILED,
    WRITTEN,
    REFUSED,  /* these values will not do */
    LEFT_OUT, /* no values will */
};

static bool copy_field(struct stored *stored, uint32_t column, struct mkb_slice field)
{
    struct mkb_row_builder *row = &stored->writer.row;

    row->fields[column] = (struct mkb_slice){0};
    return !field.size ||
           mkb_arena_copy(&row->scratch, field, &row->fields[column], stored->turn->err);
}

static bool set_parent_field(struct stored *stored, const struct mkb_parent_plan *parent,
                             const struct mkb_picked *picked, uint32_t part)
{
    const struct mkb_foreign_key *key = parent->key;
    const struct mkb_type *type = &key->parent->schema->columns[key->parent_columns[part]].type;
    struct mkb_slice field;
    struct mkb_value value;

    /* The engine is about to look for it. */
    parent->parent->generated->guess = picked->record ? 0 : picked->serial + 1;
    if (!mkb_picked_field(stored->turn, parent->parent, picked, key->parent_columns[part], &field))
        return false;
    if (mkb_fields_are_alike(type, &key->child->schema->columns[key->columns[part]].type))
        return copy_field(stored, key->columns[part], field);
    return mkb_value_unpack(&stored->writer.row.values, type, field, &value) &&
           mkb_row_builder_set(&stored->writer.row, key->columns[part], &value);
}

static enum outcome set_parents(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    struct mkb_table_plan *table = turn->table;
    uint64_t combination = stored->attempts > 1 ? table->combination++ : 0;

    for (size_t i = 0; i < table->parents.count; i++) {
        const struct mkb_parent_plan *parent = &table->parents.items[i];
        struct mkb_picked picked;
        bool found = false;

        if (!mkb_bit(turn->statement->assigned, parent->key->columns[0]))
            continue;
        if (!mkb_pick_parent(turn, parent, stored->attempts, &combination, &picked, &found))
            return FAILED;
        if (!found && !parent->optional)
            return LEFT_OUT;
        for (uint32_t part = 0; part < parent->key->column_count; part++) {
            if (!found)
                stored->writer.row.fields[parent->key->columns[part]] = (struct mkb_slice){0};
            else if (!set_parent_field(stored, parent, &picked, part))
                return FAILED;
        }
    }
    return WRITTEN;
}

/* Gives the new row the values that the statement assigns. */
static enum outcome draw_row(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    struct mkb_table_plan *table = turn->table;
    struct mkb_buf *field = &turn->run->scratch;
    bool inserts = turn->statement->given->operation == MKB_LOG_INSERT;
    uint64_t serial = table->next_serial++;

    stored->logged_rows = turn->session->running.logged_rows;
    stored->writer.row.values.strict = true;
    for (size_t i = 0; i < turn->statement->drawn.count; i++) {
        uint32_t column = turn->statement->drawn.items[i];

        field->size = 0;
        if (!inserts || !table->columns[column].takes_next_id)
            mkb_put_field(field, &table->values[column], serial, table->first_version);
        if (!mkb_buf_check(field, turn->err) || !copy_field(stored, column, mkb_buf_slice(field)))
            return FAILED;
    }
    return turn->statement->sets_parent ? set_parents(stored) : WRITTEN;
}

/* What to make of a failure in the engine. */
static enum outcome judge(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    int code = turn->err->sql_code;

    if (turn->err->status != MKB_SQL_ERROR ||
        turn->session->running.logged_rows != stored->logged_rows)
        return FAILED;
    mkb_turn_note_obstacle(turn);
    stored->refusals += code != ER_DUP_ENTRY;
    return code == ER_ROW_IS_REFERENCED_2 ? LEFT_OUT : REFUSED;
}

/* Keys are tried in turn, so more duplicates than there are rows means that none is free. */
static bool may_try_again(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    const struct mkb_store *rows = turn->table->table->rows;

    if (++stored->attempts > MOST_REFUSALS + mkb_store_record_count(rows) + mkb_store_count(rows) &&
        stored->refusals < MOST_REFUSALS)
        return mkb_fail(turn->err, MKB_INVALID,
                        "'%.*s' has run out of unique values; give its key a wider type or range, "
                        "or more parents, or insert fewer rows. The last try gave: %.300s",
                        MKB_SHOW_TABLE(turn->table), turn->run->obstacle);
    return stored->refusals < MOST_REFUSALS ||
           mkb_fail(turn->err, MKB_INVALID,
                    "none of %d rows made for '%.*s' was accepted; give its columns 'values' that "
                    "fit. The last try gave: %.300s",
                    MOST_REFUSALS, MKB_SHOW_TABLE(turn->table), turn->run->obstacle);
}

static bool fire_before(struct stored *stored, enum mkb_trigger_event event)
{
    bool ok = mkb_writer_fire(&stored->writer, event, true);

    stored->logged_rows = stored->turn->session->running.logged_rows;
    return ok;
}

/* Before MySQL 8, an UPDATE can move a row to an id that the counter has yet to reach. */
static bool takes_the_id(const struct mkb_table *table, const struct mkb_key *clash)
{
    return clash && clash->parts[0].column == table->auto_increment_column;
}

static enum outcome try_insert(struct stored *stored, struct mkb_written *written)
{
    struct mkb_writer *writer = &stored->writer;
    struct mkb_table *table = writer->table;
    enum outcome drawn = mkb_writer_next(writer) ? draw_row(stored) : FAILED;

    written->clash = NULL;
    if (drawn != WRITTEN)
        return drawn == FAILED ? judge(stored) : drawn;
    if (writer->triggers) {
        if (table->has_auto_increment && !writer->row.fields[table->auto_increment_column].data &&
            !mkb_row_builder_set_implicit(&writer->row, table->auto_increment_column))
            return FAILED;
        if (!mkb_row_builder_generate(&writer->row))
            return judge(stored);
        if (!fire_before(stored, MKB_TRIGGER_INSERT))
            return FAILED;
    }
    if (table->has_auto_increment && !mkb_auto_increment_assign(&writer->ids, &writer->row, table))
        return FAILED;

    bool inserted = mkb_writer_settle_nulls(writer, true, true) &&
                    mkb_row_builder_generate(&writer->row) && mkb_row_builder_check(&writer->row) &&
                    mkb_writer_insert(writer, written) &&
                    (!written->clash || mkb_writer_fail_duplicate(writer, written->clash));

    if (table->has_auto_increment && (inserted || takes_the_id(table, written->clash)))
        mkb_auto_increment_tried(&writer->ids, &writer->row, table, true);
    else if (table->has_auto_increment)
        mkb_auto_increment_give_back(&writer->ids);
    return inserted ? WRITTEN : judge(stored);
}

static bool insert_rows(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    struct mkb_actor *actor = turn->actor;
    size_t first = actor->records.count;

    stored->writer.ids.expected_rows = turn->wanted;
    for (; turn->changed < turn->wanted; turn->changed++) {
        struct mkb_written written;
        enum outcome outcome;

        stored->attempts = stored->refusals = 0;
        do
            outcome = try_insert(stored, &written);
        while (outcome == REFUSED && may_try_again(stored));
        if (outcome == LEFT_OUT)
            break;
        if (outcome != WRITTEN || !mkb_writer_fire(&stored->writer, MKB_TRIGGER_INSERT, false))
            return false;
        if (turn->table->table->references.count &&
            !mkb_list_push(&actor->records, written.row.record, turn->err))
            return false;
    }
    return mkb_note_inserted(turn, first, actor->records.count - first);
}

static enum outcome try_update(struct stored *stored, const struct mkb_found *row)
{
    const struct mkb_statement_plan *statement = stored->turn->statement;
    struct mkb_writer *writer = &stored->writer;
    enum outcome drawn = mkb_writer_next(writer) ? WRITTEN : FAILED;

    memcpy(writer->row.fields, writer->old,
           writer->table->schema->column_count * sizeof *writer->old);
    for (unsigned draws = 0; drawn == WRITTEN && !mkb_writer_differs(writer); draws++)
        drawn = draws < MOST_REDRAWS ? draw_row(stored) : LEFT_OUT;
    if (drawn != WRITTEN)
        return drawn == FAILED ? judge(stored) : drawn;
    for (size_t i = 0; i < statement->stamped.count; i++) {
        if (!mkb_row_builder_set_now(&writer->row, statement->stamped.items[i]))
            return FAILED;
    }
    if (writer->triggers) {
        if (!mkb_row_builder_generate(&writer->row))
            return judge(stored);
        if (!fire_before(stored, MKB_TRIGGER_UPDATE))
            return FAILED;
    }
    if (!mkb_writer_settle_nulls(writer, false, true) || !mkb_row_builder_generate(&writer->row) ||
        !mkb_row_builder_check(&writer->row))
        return judge(stored);
    if (!mkb_writer_differs(writer))
        return LEFT_OUT;
    if (!mkb_writer_update(writer, row))
        return judge(stored);
    if (writer->table->has_auto_increment &&
        mkb_bit(statement->assigned, writer->table->auto_increment_column))
        mkb_auto_increment_updated(&writer->row, writer->table, false);
    return WRITTEN;
}

static enum outcome update_row(struct stored *stored, const struct mkb_found *row)
{
    enum outcome outcome;

    stored->attempts = stored->refusals = 0;
    do
        outcome = try_update(stored, row);
    while (outcome == REFUSED && may_try_again(stored));
    return outcome == REFUSED ? FAILED : outcome;
}

static enum outcome delete_row(struct stored *stored, const struct mkb_found *row)
{
    if (!mkb_writer_next(&stored->writer) || !fire_before(stored, MKB_TRIGGER_DELETE))
        return FAILED;
    if (mkb_writer_delete(&stored->writer, row))
        return WRITTEN;
    /* A sequential pick would stay at this row for ever. */
    stored->turn->statement->position++;
    return judge(stored);
}

static bool change_row(struct stored *stored, const struct mkb_picked *picked)
{
    struct mkb_turn *turn = stored->turn;
    struct mkb_table *table = turn->table->table;
    bool updates = turn->statement->given->operation == MKB_LOG_UPDATE;
    struct mkb_found row = picked->record ? mkb_record_read(picked->record)
                                          : (struct mkb_found){.serial = picked->serial};

    if (!mkb_lock_row(turn->session, table, &row, turn->err))
        return mkb_turn_met_lock(turn);
    /* A cascade from an earlier row may have taken it. */
    if (row.deleted)
        return true;
    mkb_row_split(table->schema, row.image, stored->writer.old);

    enum outcome outcome = updates ? update_row(stored, &row) : delete_row(stored, &row);

    if (outcome != WRITTEN)
        return outcome != FAILED;
    turn->changed++;
    return mkb_writer_fire(&stored->writer, updates ? MKB_TRIGGER_UPDATE : MKB_TRIGGER_DELETE,
                           false);
}

static bool open_writer(struct stored *stored)
{
    struct mkb_turn *turn = stored->turn;
    struct mkb_dml dml = {turn->session, turn->err};

    if (!mkb_writer_open(&stored->writer, &dml, turn->table->table, false))
        return false;
    if (turn->statement->given->operation != MKB_LOG_UPDATE)
        return true;

    size_t size = mkb_bitmap_size(turn->table->table->schema->column_count);
    uint8_t *written = mkb_arena_alloc(&turn->session->arena, size, turn->err);
    struct mkb_log_row_detail *detail = &stored->writer.detail;

    if (!written)
        return false;
    mkb_writer_mark_written(&stored->writer, memcpy(written, turn->statement->assigned, size));
    detail->assigned = written;
    detail->reads_all_columns = detail->partitioned && mkb_writer_reads_whole_rows(&stored->writer);
    return true;
}

bool mkb_stored_insert(struct mkb_turn *turn)
{
    struct stored stored = {turn};
    bool ok = open_writer(&stored) && insert_rows(&stored);

    mkb_writer_close(&stored.writer);
    return ok;
}

bool mkb_stored_change(struct mkb_turn *turn, const struct mkb_picked *picks, size_t count)
{
    struct stored stored = {turn};
    bool ok = open_writer(&stored);

    for (size_t i = 0; ok && i < count; i++)
        ok = change_row(&stored, &picks[i]);
    mkb_writer_close(&stored.writer);
    return ok;
}
