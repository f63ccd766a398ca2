#include "engine/locks_write.h"

#include "engine/locks_scan.h"

/* Stands for the number that InnoDB gives a new row of a table with no clustered key. */
#define LAST_ID MKB_LITERAL("\xff")

/* The entries of one row, an index at a time. */
struct entries {
    struct mkb_session *session;
    struct mkb_error *err;
    struct mkb_index_id index;
    const struct mkb_slice *fields;
    struct mkb_slice id;

    struct mkb_buf entry, low, high;
    size_t value_size; /* of the key's own sort key, with which the entry starts */
    bool has_null;
};

struct write {
    struct mkb_writer *writer;
    const struct mkb_found *old;
    struct entries before, after;
    struct mkb_buf id;
    bool moves;   /* it is a new record of the clustered index */
    bool clashes; /* with a duplicate, on the index that was passed last */
};

static void free_entries(struct entries *entries)
{
    mkb_buf_free(&entries->entry);
    mkb_buf_free(&entries->low);
    mkb_buf_free(&entries->high);
}

static struct entries entries_of(const struct mkb_writer *writer, const struct mkb_slice *fields,
                                 uint32_t partition, struct mkb_slice id)
{
    return (struct entries){
        writer->dml.session, writer->dml.err, {writer->table, NULL, partition}, fields, id};
}

static uint32_t index_count(const struct mkb_schema *schema)
{
    return schema->key_count + !schema->clustered;
}

/* The clustered index is first. It has no key in a table that InnoDB numbers the rows of. */
static const struct mkb_key *key_of_index(const struct mkb_schema *schema, uint32_t index)
{
    return schema->clustered ? &schema->keys[index] : index ? &schema->keys[index - 1] : NULL;
}

static bool make_entry(struct entries *entries, uint32_t index)
{
    const struct mkb_schema *schema = entries->index.table->schema;
    struct mkb_buf *entry = &entries->entry;

    entries->index.key = key_of_index(schema, index);
    entries->has_null = false;
    entries->value_size = entries->id.size;
    entry->size = 0;
    if (index) {
        if (!mkb_row_sort_key(entry, schema, entries->index.key, entries->fields,
                              &entries->has_null, entries->err))
            return false;
        entries->value_size = entry->size;
        mkb_put_be(entry, entries->index.partition, MKB_PARTITION_SIZE);
    }
    mkb_put_slice(entry, entries->id);
    return mkb_buf_check(entry, entries->err);
}

static void place_entry(struct entries *entries, struct mkb_buf *place, enum mkb_side side)
{
    mkb_place(place, &entries->index, mkb_buf_slice(&entries->entry), side);
}

static struct mkb_lock span_of(const struct entries *entries)
{
    return (struct mkb_lock){entries->index, &entries->low, &entries->high, .exclusive = true,
                             .on_gap = true};
}

static struct mkb_lock span_around_entry(struct entries *entries)
{
    place_entry(entries, &entries->low, MKB_BEFORE);
    place_entry(entries, &entries->high, MKB_AFTER);
    return span_of(entries);
}

/* Where no entry is, or will be once it is taken back, the lock is on the gap. */
static bool lock_gap(struct entries *entries, enum mkb_side side)
{
    struct mkb_lock lock = span_of(entries);

    place_entry(entries, &entries->low, side);
    place_entry(entries, &entries->high, side);
    return mkb_take_lock(entries->session, &lock, entries->err);
}

/* Others may have locked an entry of a secondary key without its row. */
static bool pass_old_entry(struct entries *entries, uint32_t index)
{
    struct mkb_lock lock;

    if (!index || !mkb_has_rivals(entries->session))
        return true;
    if (!make_entry(entries, index))
        return false;
    lock = span_of(entries);
    lock.high = lock.low;
    place_entry(entries, &entries->low, MKB_AT);
    return mkb_pass_holder(entries->session, &lock, mkb_span_holder(entries->session, &lock),
                           entries->err);
}

/* Places one end of the gap around the entry. Sets `*is_there` if it is, though deleted. */
static bool find_gap_end(struct entries *entries, bool backwards, bool *is_there)
{
    struct mkb_slice entry = mkb_buf_slice(&entries->entry), neighbor = {0};
    struct mkb_range range =
        mkb_range_beyond(entries->index.key, entries->index.partition, entry, true, backwards);
    struct mkb_scan *scan = mkb_scan_open(entries->index.table->rows, &range, entries->err);
    struct mkb_found *row = NULL;
    bool read = scan && mkb_scan_next(scan, &row, entries->err);

    if (row)
        neighbor = mkb_scan_entry(scan);
    *is_there |= mkb_slice_equal(neighbor, entry);
    mkb_place(backwards ? &entries->low : &entries->high, &entries->index, neighbor,
              backwards == !row ? MKB_BEFORE : MKB_AFTER);
    mkb_scan_close(scan);
    return read;
}

static bool pass_gap(struct entries *entries)
{
    struct mkb_lock gap = span_around_entry(entries);
    bool is_there = false;

    if (!mkb_gap_may_matter(entries->session, &gap))
        return true;
    /* A row that InnoDB numbers goes last. */
    if (entries->index.key &&
        (!find_gap_end(entries, false, &is_there) || !find_gap_end(entries, true, &is_there)))
        return false;
    return is_there || mkb_pass_gap(entries->session, &gap, entries->err);
}

static bool is_not_own_row(void *context, const struct mkb_found *row, bool on_trial, bool *match)
{
    const struct write *write = context;

    (void)on_trial;
    *match = !write->old || row->record != write->old->record;
    return true;
}

static bool seek_duplicate(struct write *write)
{
    const struct mkb_writer *writer = write->writer;
    const struct entries *after = &write->after;
    struct mkb_slice value = mkb_slice_of(after->entry.data, after->value_size);
    bool takes_row = writer->overwrites && !write->old;
    struct mkb_locking_scan scan = {after->session,
                                    writer->table,
                                    {MKB_SCAN_FOR_DUPLICATE, .exclusive = writer->overwrites,
                                     .owns = takes_row, .fetches = takes_row,
                                     .matches = is_not_own_row, .context = write},
                                    after->err};
    struct mkb_range range = {after->index.key,
                              value,
                              value,
                              .unique = true,
                              .one_partition = true,
                              .partition = after->index.partition};
    struct mkb_found *row = NULL;
    bool read = mkb_locking_scan_open(&scan, &range) && mkb_locking_scan_next(&scan, &row);

    write->clashes = row;
    mkb_locking_scan_free(&scan);
    return read;
}

bool mkb_upsert_locks_gaps(const struct mkb_writer *writer)
{
    const struct mkb_session *session = writer->dml.session;

    /* InnoDB is not told of a REPLACE that has to fire DELETE triggers. */
    return writer->overwrites && !(writer->replacing && mkb_writer_has_delete_trigger(writer)) &&
           session->dialect->has[MKB_DUPLICATES_LOCK_GAPS] &&
           session->transaction->isolation >= MKB_REPEATABLE_READ;
}

static bool pass_unique(struct write *write, uint32_t index)
{
    const struct mkb_key *key = write->after.index.key;

    write->clashes = false;
    if (!key || !key->unique)
        return true;
    return (write->after.has_null || seek_duplicate(write)) &&
           (write->clashes || !index || !mkb_upsert_locks_gaps(write->writer) ||
            lock_gap(&write->after, MKB_BEFORE));
}

static bool check_parents(struct write *write, const struct mkb_key *key)
{
    struct mkb_writer *writer = write->writer;

    if (writer->dml.session->dialect->has[MKB_CASCADES_ARE_LOGGED])
        return key != key_of_index(writer->table->schema, 0) ||
               mkb_check_parents(writer, UINT32_MAX);
    return !key || mkb_check_parents(writer, (uint32_t)(key - writer->table->schema->keys));
}

static bool pass_index(struct write *write, uint32_t index)
{
    const struct mkb_key *key = key_of_index(write->writer->table->schema, index);
    bool changes = write->moves || (key && mkb_writer_changes_key(write->writer, key));

    if ((changes && write->old && !pass_old_entry(&write->before, index)) ||
        !check_parents(write, key))
        return false;
    return !changes || (make_entry(&write->after, index) && pass_unique(write, index) &&
                        (write->clashes || pass_gap(&write->after)));
}

static bool undone_rows_lock_gaps(const struct mkb_session *session)
{
    return session->dialect->has[MKB_UNDONE_ROWS_LOCK_GAPS] &&
           session->transaction->isolation >= MKB_REPEATABLE_READ;
}

/* Those of the first indexes that the row did not have as `former`, or all if that is NULL. */
static bool lock_undone_entries(struct entries *entries, const struct mkb_slice *former,
                                uint32_t count)
{
    const struct mkb_schema *schema = entries->index.table->schema;

    for (uint32_t index = former != NULL; index < count; index++) {
        if ((!former || mkb_key_differs(key_of_index(schema, index), former, entries->fields)) &&
            (!make_entry(entries, index) || !lock_gap(entries, MKB_AT)))
            return false;
    }
    return true;
}

static bool lock_later_gaps(struct write *write, uint32_t first)
{
    for (uint32_t index = first; index < index_count(write->writer->table->schema); index++) {
        if (!make_entry(&write->after, index) || !pass_unique(write, index))
            return false;
    }
    return true;
}

static bool pass_indexes(struct write *write)
{
    const struct mkb_writer *writer = write->writer;
    uint32_t index = 0, count = index_count(writer->table->schema);
    bool passed = true;

    while (index < count && (passed = pass_index(write, index)) && !write->clashes)
        index++;
    if (index == count || (!passed && writer->dml.err->status != MKB_SQL_ERROR))
        return passed;
    if (undone_rows_lock_gaps(writer->dml.session) &&
        !lock_undone_entries(&write->after, write->moves ? NULL : writer->old, index))
        return false;
    return passed &&
           (write->old || !mkb_upsert_locks_gaps(writer) || lock_later_gaps(write, index + 1));
}

static bool make_id(struct write *write, uint32_t partition)
{
    const struct mkb_writer *writer = write->writer;
    const struct mkb_schema *schema = writer->table->schema;
    bool stays = write->old && write->old->partition == partition, has_null;

    if (schema->clustered) {
        write->moves = !stays || mkb_writer_changes_key(writer, schema->keys);
        return mkb_row_sort_key(&write->id, schema, schema->keys, writer->row.fields, &has_null,
                                writer->dml.err);
    }
    write->moves = !stays;
    mkb_put_slice(&write->id, stays ? write->old->id : LAST_ID);
    return mkb_buf_check(&write->id, writer->dml.err);
}

bool mkb_lock_for_write(struct mkb_writer *writer, const struct mkb_found *old, uint32_t partition)
{
    struct write write = {writer, old};
    bool passed = make_id(&write, partition);

    write.after = entries_of(writer, writer->row.fields, partition, mkb_buf_slice(&write.id));
    if (old)
        write.before = entries_of(writer, writer->old, old->partition, old->id);
    passed = passed && pass_indexes(&write);
    free_entries(&write.before);
    free_entries(&write.after);
    mkb_buf_free(&write.id);
    return passed;
}

static bool has_unique_secondary(const struct mkb_schema *schema)
{
    return index_count(schema) > 1 && key_of_index(schema, 1)->unique;
}

/* The first key that the new row changes; unique ones come first. NULL if there is none. */
static const struct mkb_key *first_changed_key(const struct mkb_writer *writer)
{
    const struct mkb_schema *schema = writer->table->schema;

    for (uint32_t i = 0; i < schema->key_count; i++) {
        if (mkb_writer_changes_key(writer, &schema->keys[i]))
            return &schema->keys[i];
    }
    return NULL;
}

bool mkb_write_meets_locks(struct mkb_writer *writer, const struct mkb_found *old,
                           uint32_t partition)
{
    struct mkb_session *session = writer->dml.session;
    const struct mkb_key *changed;

    if (!mkb_has_index_locks(writer))
        return false;
    changed = old ? first_changed_key(writer) : NULL;
    if (old && !changed && old->partition == partition)
        return false;
    /* The search for a duplicate takes locks when it comes upon a deleted entry. */
    if (has_unique_secondary(writer->table->schema) && mkb_locks_last(session, writer->table)) {
        session->transaction->deleted_entries |= changed && changed->unique;
        if (session->transaction->deleted_entries || mkb_upsert_locks_gaps(writer))
            return true;
    }
    return (old && mkb_has_rivals(session)) || mkb_gaps_are_locked(session->engine, writer->table);
}

bool mkb_failed_write_meets_locks(const struct mkb_writer *writer,
                                  const struct mkb_written *written)
{
    const struct mkb_session *session = writer->dml.session;

    if (!mkb_has_index_locks(writer))
        return false;
    if (written && (mkb_has_rivals(session) || mkb_row_is_anothers(session, &written->row)))
        return true;
    /* An upsert on the clustered key is about to own the row, and needs no more. */
    return mkb_locks_last(session, writer->table) &&
           (!written || !writer->overwrites || writer->updating || mkb_upsert_locks_gaps(writer) ||
            mkb_key_is_secondary(writer->table->schema, written->clash));
}

bool mkb_lock_for_delete(struct mkb_writer *writer, const struct mkb_found *old)
{
    struct mkb_session *session = writer->dml.session;
    const struct mkb_schema *schema = writer->table->schema;
    struct entries entries;
    bool passed = true;

    session->transaction->deleted_entries |= has_unique_secondary(schema);
    if (!mkb_has_rivals(session) || !mkb_has_index_locks(writer))
        return true;
    entries = entries_of(writer, writer->old, old->partition, old->id);
    for (uint32_t index = 1; passed && index < index_count(schema); index++) {
        while (!(passed = pass_old_entry(&entries, index)) &&
               mkb_sit_out_wait(session, writer->dml.err))
            continue;
    }
    free_entries(&entries);
    return passed;
}

struct undoing {
    struct entries entries;
    MKB_LIST(struct mkb_slice) fields;
};

static bool lock_undone_row(void *context, const struct mkb_undone *undone)
{
    struct undoing *undoing = context;
    struct entries *entries = &undoing->entries;
    const mkb_table_holds *holds = &entries->session->transaction->tables;
    struct mkb_slice *former = NULL;
    struct mkb_table *table = NULL;

    for (size_t i = 0; !table && i < holds->count; i++) {
        if (holds->items[i].table->rows == undone->store)
            table = holds->items[i].table;
    }
    if (!table)
        return true;
    while (undoing->fields.count < 2 * (size_t)table->schema->column_count) {
        if (!mkb_list_add(&undoing->fields, entries->err))
            return false;
    }
    mkb_row_split(table->schema, undone->row.image, undoing->fields.items);
    if (undone->former.size) {
        former = undoing->fields.items + table->schema->column_count;
        mkb_row_split(table->schema, undone->former, former);
    }
    entries->index = (struct mkb_index_id){table, NULL, undone->row.partition};
    entries->fields = undoing->fields.items;
    entries->id = table->schema->clustered || former ? undone->row.id : LAST_ID;
    return lock_undone_entries(entries, former, index_count(table->schema));
}

bool mkb_undo_in_part(struct mkb_session *session, size_t mark, struct mkb_error *err)
{
    struct undoing undoing = {{session, err}};
    bool locks = undone_rows_lock_gaps(session) && mkb_session_holds_changes(session);
    bool locked = mkb_undo_watch_rollback(&session->transaction->undo, mark,
                                          locks ? lock_undone_row : NULL, &undoing);

    free_entries(&undoing.entries);
    mkb_list_free(&undoing.fields);
    return locked;
}
