/* UPDATE and DELETE. */
#include "engine/dml_assignments.h"
#include "engine/dml_finder.h"
#include "engine/transaction.h"

struct modification {
    struct mkb_writer writer;
    struct mkb_finder finder;
    struct mkb_set_list set;
};

static bool open_modification(struct modification *work, const struct mkb_dml *dml,
                              const struct mkb_modify *modify)
{
    struct mkb_table *table = mkb_dml_table(dml, &modify->rows.from, true);

    if (!table || !mkb_writer_open(&work->writer, dml, table, modify->ignore) ||
        !mkb_finder_open(&work->finder, dml, table, &modify->rows, MKB_SOURCE_TARGET))
        return false;
    work->finder.lock = MKB_SELECT_FOR_UPDATE;
    work->writer.old = work->finder.fields;
    work->writer.partitions = work->finder.partitions;
    return true;
}

static bool close_modification(struct modification *work, bool done)
{
    mkb_set_list_close(&work->set);
    mkb_finder_close(&work->finder);
    mkb_writer_close(&work->writer);
    return done;
}

static bool start_finder(struct modification *work, bool strict)
{
    const struct mkb_dml *dml = &work->writer.dml;
    struct mkb_finder *finder = &work->finder;

    if (!mkb_finder_start(finder, strict))
        return false;
    if (!dml->trigger)
        dml->session->running.is_impossible = !finder->left;
    return true;
}

/*
 * In statement format a server reads only the columns that it needs, and unless those include all
 * that it assigns it cannot tell that a row is unchanged, so it hands it to InnoDB all the same.
 */
static bool writes_blindly(const struct modification *work)
{
    const struct mkb_table *table = work->writer.table;
    const struct mkb_schema *schema = table->schema;
    bool blind = false;

    for (uint32_t column = 0; column < schema->column_count; column++) {
        bool read =
            !mkb_bit(work->set.named, column) ||
            (work->finder.where && mkb_bound_reads(work->finder.where, MKB_SOURCE_TARGET, column));

        if (table->rules[column].now_on_update && !mkb_bit(work->set.named, column))
            return false;
        for (size_t i = 0; i < work->set.count; i++)
            read |= work->set.items[i].value &&
                    mkb_bound_reads(work->set.items[i].value, MKB_SOURCE_TARGET, column);
        for (size_t i = 0; i < work->finder.choice->order.count; i++)
            read |= mkb_bound_reads(work->finder.order[i].value, MKB_SOURCE_TARGET, column);
        for (uint32_t i = 0; schema->clustered && i < schema->keys[0].part_count; i++)
            read |= schema->keys[0].parts[i].column == column;
        blind |= !read;
    }
    return blind && schema->transactional;
}

/* To the columns that count as written, adds the generated ones that its WHERE brings. */
static bool mark_generated(struct modification *work)
{
    const struct mkb_expr *where = work->finder.choice->where;
    const struct mkb_bound *bound = where ? mkb_expr_bind(&work->finder.scope, where) : NULL;

    if (where && !bound)
        return false;
    if (where)
        mkb_writer_mark_read(&work->writer, bound, work->set.written);
    mkb_writer_mark_written(&work->writer, work->set.written);
    mkb_writer_spare_generated(&work->writer, work->set.written);
    return true;
}

static bool update_rows(struct modification *work, const struct mkb_modify *update)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_session *session = writer->dml.session;
    struct mkb_found *row;
    bool done;

    if (!mkb_set_list_open(&work->set, writer, &update->assignments, &work->finder.scope, false) ||
        (writer->row.formulas.has_generated && !mark_generated(work)))
        return false;
    writer->detail.assigned = work->set.written;
    session->running.shows_update = true;
    work->finder.written = work->set.written;
    if (!start_finder(work, mkb_session_is_strict(session, update->ignore)))
        return false;
    /* With partitions a server reads every column, in case the row must move. */
    writer->detail.reads_all_columns = writer->detail.partitioned;
    while ((done = mkb_finder_next(&work->finder, &row)) && row) {
        if (!mkb_writer_next(writer) || !mkb_set_list_apply(&work->set, row))
            return false;
    }
    if (session->running.by_text && work->finder.found && writes_blindly(work))
        mkb_statement_note_write(session, writer->table);
    return done;
}

bool mkb_dml_update(const struct mkb_dml *dml, const struct mkb_modify *update)
{
    struct modification work = {0};

    return close_modification(&work,
                              open_modification(&work, dml, update) && update_rows(&work, update));
}

static bool delete_rows(struct modification *work)
{
    struct mkb_writer *writer = &work->writer;
    const struct mkb_row_choice *rows = work->finder.choice;
    struct mkb_session *session = writer->dml.session;
    struct mkb_found *row;
    bool done;

    if (!start_finder(work, session->dialect->has[MKB_DELETE_IS_STRICT] &&
                                mkb_session_is_strict(session, writer->ignore)))
        return false;
    /* A server first asks InnoDB to empty the table in one go. */
    if (session->running.by_text && !rows->where && !rows->has_limit &&
        !mkb_writer_has_delete_trigger(writer))
        mkb_statement_note_write(session, writer->table);
    while ((done = mkb_finder_next(&work->finder, &row)) && row) {
        if (!mkb_writer_next(writer) || !mkb_writer_fire(writer, MKB_TRIGGER_DELETE, true))
            return false;
        if (mkb_writer_delete(writer, row) ? !mkb_writer_fire(writer, MKB_TRIGGER_DELETE, false)
                                           : !mkb_writer_skips(writer))
            return false;
    }
    return done;
}

bool mkb_dml_delete(const struct mkb_dml *dml, const struct mkb_modify *deletion)
{
    struct modification work = {0};

    return close_modification(&work, open_modification(&work, dml, deletion) && delete_rows(&work));
}
