/* UPDATE and DELETE. */
#include "base/sql_error.h"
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

static bool mark_read(struct modification *work, const struct mkb_expr *expr, uint8_t *written)
{
    const struct mkb_bound *bound = mkb_expr_bind(&work->finder.scope, expr);

    if (bound)
        mkb_writer_mark_read(&work->writer, bound, written);
    return bound;
}

/* NULL for all virtual columns. Without a key even a minimal image has every column. */
static const uint8_t *computed_on_read(const struct modification *work)
{
    const struct mkb_writer *writer = &work->writer;

    return writer->table->schema->clustered || writer->dml.session->running.by_text
               ? writer->row.needed
               : NULL;
}

static bool read_virtual_columns(struct modification *work, bool in_update)
{
    struct mkb_writer *writer = &work->writer;

    return mkb_writer_next(writer) &&
           mkb_row_builder_read(&writer->row, writer->old, computed_on_read(work), in_update);
}

static bool on_read(void *owner, bool matches)
{
    struct modification *work = owner;

    (void)matches;
    return read_virtual_columns(work, work->finder.written && !work->finder.ahead);
}

/* To the columns that count as written, adds the generated ones that choosing the rows brings. */
static bool plan_generated(struct modification *work, uint8_t *written)
{
    const struct mkb_row_choice *rows = work->finder.choice;
    const struct mkb_session *session = work->writer.dml.session;

    if (rows->where && !mark_read(work, rows->where, written))
        return false;
    for (size_t i = 0; !session->overlooks_orderings && i < rows->order.count; i++) {
        if (!mark_read(work, rows->order.items[i].expr, written))
            return false;
    }
    mkb_writer_mark_generated(&work->writer, written);
    mkb_writer_spare_generated(&work->writer, written);
    work->finder.on_read =
        session->dialect->has[MKB_READS_OF_VIRTUAL_COLUMNS_ARE_STRICT] ? on_read : NULL;
    work->finder.owner = work;
    if (session->overlooks_orderings && work->set.count)
        work->finder.computed = computed_on_read(work);
    return true;
}

static bool start_finder(struct modification *work, bool strict)
{
    const struct mkb_dml *dml = &work->writer.dml;
    struct mkb_finder *finder = &work->finder;

    if (!mkb_finder_bind(finder, strict))
        return false;
    /* A statement that has no partition left locks nothing, and so escapes the lock's errors. */
    if (dml->session->running.fails_at_lock && finder->table->partitioning.method &&
        !mkb_key_plan_make(finder))
        return false;
    if ((!finder->plan.no_partition && !mkb_writer_lock(&work->writer)) ||
        !mkb_finder_start(finder, strict))
        return false;
    if (!dml->trigger) {
        dml->session->running.is_impossible = !finder->left;
        dml->session->running.locked = !finder->plan.no_partition;
    }
    return true;
}

static bool any_reads(const struct mkb_bound *const *bounds, size_t count, uint32_t column)
{
    for (size_t i = 0; i < count; i++) {
        if (bounds[i] && mkb_bound_reads(bounds[i], MKB_SOURCE_TARGET, column))
            return true;
    }
    return false;
}

static bool statement_reads(const struct modification *work, uint32_t column)
{
    const struct mkb_session *session = work->writer.dml.session;
    bool reads =
        work->finder.where && mkb_bound_reads(work->finder.where, MKB_SOURCE_TARGET, column);

    for (size_t i = 0; i < work->set.count; i++)
        reads |= any_reads(&work->set.items[i].value, 1, column);
    for (size_t i = 0; !session->overlooks_orderings && i < work->finder.choice->order.count; i++)
        reads |= any_reads(&work->finder.order[i].value, 1, column);
    return reads;
}

static bool table_reads(const struct modification *work, uint32_t column)
{
    const struct mkb_writer *writer = &work->writer;
    const struct mkb_table *table = writer->table;
    const struct mkb_schema *schema = table->schema;
    const struct mkb_row_formulas *formulas = &writer->row.formulas;
    bool reads = table->rules[column].generated ||
                 mkb_triggers_use(table, MKB_TRIGGER_UPDATE, column) ||
                 (formulas->checks && any_reads(formulas->checks, table->check_count, column)) ||
                 (writer->dml.session->dialect->has[MKB_UPDATE_READS_WRITTEN_KEYS] &&
                  mkb_table_indexes(table, column));

    for (uint32_t i = 0; i < schema->column_count; i++) {
        reads |= table->rules[i].generated && mkb_bit(work->set.written, i) &&
                 any_reads(&formulas->columns[i], 1, column);
        /* A row that may move to another partition is read whole. */
        reads |= mkb_bit(work->set.written, i) && any_reads(&formulas->partition, 1, i);
    }
    for (uint32_t i = 0; schema->clustered && i < schema->keys[0].part_count; i++)
        reads |= schema->keys[0].parts[i].column == column;
    return reads;
}

static bool log_reads(const struct modification *work, uint32_t column)
{
    const struct mkb_session *session = work->writer.dml.session;
    const struct mkb_schema *schema = work->writer.table->schema;
    enum mkb_row_image image = session->settings.binlog_row_image;

    return !session->running.by_text &&
           (image == MKB_ROW_IMAGE_FULL || !schema->clustered ||
            (image == MKB_ROW_IMAGE_NOBLOB && schema->columns[column].type.kind != MKB_TYPE_BLOB));
}

/*
 * A server reads only the columns that it needs, and unless those include all that it assigns it
 * cannot tell that a row is unchanged, so it hands it to InnoDB all the same.
 */
static bool writes_blindly(const struct modification *work)
{
    const struct mkb_table *table = work->writer.table;
    bool named_stamps_count = work->writer.dml.session->dialect->has[MKB_STAMPS_ARE_TENTATIVE];
    bool blind = false;

    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        if (table->rules[column].now_on_update && (work->set.stamps || named_stamps_count))
            return false;
        blind |= mkb_bit(work->set.written, column) && !log_reads(work, column) &&
                 !statement_reads(work, column) && !table_reads(work, column);
    }
    return blind;
}

static bool reads_whole_rows(const struct modification *work)
{
    const struct mkb_finder *finder = &work->finder;
    const struct mkb_key_plan *plan = &finder->plan;

    return mkb_writer_reads_whole_rows(&work->writer) || !plan->count || !plan->ranges->key ||
           mkb_finder_writes_key(finder, plan->ranges->key) ||
           (finder->choice->order.count && !(plan->points && plan->count == 1));
}

static bool update_rows(struct modification *work, const struct mkb_modify *update)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_session *session = writer->dml.session;
    struct mkb_found *row;
    bool done;

    if (!mkb_set_list_open(&work->set, writer, &update->assignments, &work->finder.scope, false) ||
        (writer->row.formulas.has_generated && !plan_generated(work, work->set.written)))
        return false;
    writer->detail.assigned = work->set.written;
    session->running.shows_update = true;
    work->finder.written = work->set.written;
    /* A server finds all rows first even if a key gives them in the order that is asked for. */
    work->finder.ahead = update->rows.order.count || mkb_writer_may_change_partition(writer);
    if (!start_finder(work, mkb_session_is_strict(session, update->ignore)))
        return false;
    writer->detail.reads_all_columns = writer->detail.partitioned && reads_whole_rows(work);
    while ((done = mkb_finder_next(&work->finder, &row)) && row) {
        if ((work->finder.on_read && work->finder.ahead && !read_virtual_columns(work, true)) ||
            !mkb_writer_next(writer) || !mkb_set_list_apply(&work->set, row))
            return false;
    }
    if (!session->running.engine_wrote && work->finder.found && writes_blindly(work))
        mkb_statement_note_write(session, writer->table);
    return done;
}

bool mkb_dml_update(const struct mkb_dml *dml, const struct mkb_modify *update)
{
    struct modification work = {0};

    return close_modification(&work,
                              open_modification(&work, dml, update) && update_rows(&work, update));
}

/* Where no row has to be seen, a server first asks the engine to empty the table in one go. */
static bool empties_at_once(const struct modification *work)
{
    const struct mkb_row_choice *rows = work->finder.choice;
    const struct mkb_session *session = work->writer.dml.session;

    return !rows->where && !rows->has_limit && !mkb_writer_has_delete_trigger(&work->writer) &&
           (mkb_session_logs(session) ? session->running.by_text
                                      : session->settings.binlog_format != MKB_FORMAT_ROW);
}

static bool delete_rows(struct modification *work)
{
    struct mkb_writer *writer = &work->writer;
    struct mkb_session *session = writer->dml.session;
    struct mkb_table *table = writer->table;
    struct mkb_found *row;
    bool done;

    if (writer->row.formulas.has_generated) {
        uint8_t *read =
            mkb_arena_new(session->values.arena, uint8_t,
                          mkb_bitmap_size(table->schema->column_count), writer->dml.err);

        if (!read || !plan_generated(work, read))
            return false;
    }
    if (!start_finder(work, session->dialect->has[MKB_DELETE_IS_STRICT] &&
                                mkb_session_is_strict(session, writer->ignore)))
        return false;
    if (session->running.by_text && empties_at_once(work))
        mkb_statement_note_write(session, table);
    while ((done = mkb_finder_next(&work->finder, &row)) && row) {
        if (!mkb_writer_next(writer) || !mkb_writer_fire(writer, MKB_TRIGGER_DELETE, true))
            return false;
        if (mkb_writer_delete(writer, row) ? !mkb_writer_fire(writer, MKB_TRIGGER_DELETE, false)
                                           : !mkb_writer_skips(writer))
            return false;
    }
    /* MyISAM does so by cutting its file short, which leaves no holes. */
    if (done && !table->schema->transactional && empties_at_once(work) &&
        !mkb_store_count(table->rows))
        return mkb_store_compact(table->rows, writer->dml.err);
    return done;
}

bool mkb_dml_delete(const struct mkb_dml *dml, const struct mkb_modify *deletion)
{
    struct modification work = {0};

    return close_modification(&work, open_modification(&work, dml, deletion) && delete_rows(&work));
}
