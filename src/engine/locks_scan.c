#include "engine/locks_scan.h"

/* An entry that the scan has come to. */
struct visit {
    struct mkb_found *row;
    struct mkb_slice entry;
    bool past_end; /* of the range, which is how InnoDB's caller learns that it has ended */
    bool skipped;  /* another transaction has it, and it is of no use */
    bool chosen;
};

static bool has(const struct mkb_locking_scan *scan, enum mkb_trait trait)
{
    return scan->session->dialect->has[trait];
}

bool mkb_locking_scan_open(struct mkb_locking_scan *scan, const struct mkb_range *range)
{
    const struct mkb_session *session = scan->session;

    scan->range = *range;
    scan->range.backwards &= !range->unique;
    if (scan->rules.purpose == MKB_SCAN_TO_READ)
        scan->range.deleter = &session->transaction->undo;
    scan->secondary = mkb_key_is_secondary(scan->table->schema, range->key);
    scan->lasting = mkb_locks_last(session, scan->table);
    scan->locks_gaps = session->running.statement && scan->table->schema->transactional &&
                       (session->transaction->isolation >= MKB_REPEATABLE_READ ||
                        (scan->rules.purpose == MKB_SCAN_FOR_DUPLICATE && scan->secondary));
    if (scan->rules.unsure && scan->lasting &&
        !mkb_doubt_locks(scan->session, scan->table, scan->err))
        return false;
    scan->met_entry = scan->met_row = scan->met_high = scan->has_start = false;
    scan->partitions_left = mkb_partition_count(scan->table);
    scan->index = (struct mkb_index_id){scan->table, range->key};
    mkb_scan_close(scan->scan);
    scan->scan = mkb_scan_open(scan->table->rows, &scan->range, scan->err);
    return scan->scan;
}

void mkb_locking_scan_free(struct mkb_locking_scan *scan)
{
    mkb_scan_close(scan->scan);
    scan->scan = NULL;
    mkb_buf_free(&scan->start);
    mkb_buf_free(&scan->place);
    mkb_buf_free(&scan->row_place);
    mkb_buf_free(&scan->image);
}

static void enter_partition(struct mkb_locking_scan *scan, uint32_t partition)
{
    scan->has_start &= scan->index.partition == partition;
    scan->index.partition = partition;
}

static void place_bound(const struct mkb_locking_scan *scan, struct mkb_buf *place, bool high)
{
    const struct mkb_range *range = &scan->range;
    bool open = high ? range->high_open : range->low_open;

    mkb_place(place, &scan->index, high ? range->high : range->low,
              high != open ? MKB_AFTER : MKB_BEFORE);
}

static struct mkb_lock lock_on(const struct mkb_locking_scan *scan, const struct mkb_buf *place)
{
    return (struct mkb_lock){scan->index, place, place, scan->rules.exclusive, scan->rules.unsure};
}

/* Locks all from the start of the range to `scan->place`. */
static bool take_range(struct mkb_locking_scan *scan)
{
    struct mkb_lock lock = lock_on(scan, &scan->place);

    if (!scan->has_start)
        place_bound(scan, &scan->start, scan->range.backwards);
    scan->has_start = true;
    lock.on_gap = true;
    *(scan->range.backwards ? &lock.high : &lock.low) = &scan->start;
    return mkb_take_lock(scan->session, &lock, scan->err);
}

/* Whether the entry is locked without the gap before it. */
static bool is_locked_alone(const struct mkb_locking_scan *scan, const struct visit *visit)
{
    const struct mkb_range *range = &scan->range;

    if (!scan->locks_gaps || visit->past_end)
        return !scan->locks_gaps;
    switch (scan->rules.purpose) {
    case MKB_SCAN_FOR_RELATIVES:
        return !visit->row->deleted;
    case MKB_SCAN_FOR_DUPLICATE:
        return !scan->secondary && !has(scan, MKB_DUPLICATES_LOCK_GAPS);
    default:
        if (scan->secondary)
            return range->unique && !visit->row->deleted && !has(scan, MKB_UNIQUE_LOOKUP_LOCKS_GAP);
        return !range->backwards && mkb_slice_equal(visit->entry, range->low);
    }
}

static bool take_entry(struct mkb_locking_scan *scan, const struct visit *visit)
{
    struct mkb_lock lock = lock_on(scan, &scan->start);
    bool is_own = visit->row->owner && !mkb_row_is_anothers(scan->session, visit->row);

    if (!is_locked_alone(scan, visit)) {
        mkb_place(&scan->place, &scan->index, visit->entry,
                  scan->range.backwards ? MKB_BEFORE : MKB_AT);
        return take_range(scan);
    }
    /* To own a row is enough, but that ends if the transaction inserted it and takes it back. */
    is_own &= !scan->secondary && (scan->rules.purpose != MKB_SCAN_FOR_DUPLICATE ||
                                   has(scan, MKB_OWN_ROWS_TAKE_NO_LOCK));
    if (is_own && scan->range.unique)
        return true;
    mkb_place(&scan->start, &scan->index, visit->entry, MKB_AT);
    scan->has_start = true;
    return is_own || mkb_take_lock(scan->session, &lock, scan->err);
}

static bool test(const struct mkb_locking_scan *scan, const struct mkb_found *row, bool on_trial,
                 bool *match)
{
    *match = true;
    return !scan->rules.matches || scan->rules.matches(scan->rules.context, row, on_trial, match);
}

static bool test_committed(const struct mkb_locking_scan *scan, const struct visit *visit,
                           bool on_trial, bool *match)
{
    struct mkb_found committed = *visit->row;

    *match = false;
    return visit->past_end ||
           (committed.record && !mkb_record_committed_image(committed.record, &committed.image)) ||
           test(scan, &committed, on_trial, match);
}

/* Any path leads to a row that matches, or did before its owner changed it. */
static bool wait_for_lock(struct mkb_locking_scan *scan, struct visit *visit, struct mkb_lock *lock,
                          struct mkb_transaction *holder)
{
    bool match = false;

    if (lock->unsure && !visit->past_end &&
        (!test_committed(scan, visit, true, &match) ||
         (!match && !visit->row->deleted && !test(scan, visit->row, true, &match))))
        return false;
    lock->unsure &= !match;
    scan->awaited = *lock;
    visit->skipped = mkb_pass_holder(scan->session, lock, holder, scan->err);
    return visit->skipped;
}

static bool pass_entry(struct mkb_locking_scan *scan, struct visit *visit)
{
    struct mkb_lock lock = lock_on(scan, &scan->place);
    struct mkb_transaction *holder;
    bool match;

    mkb_place(&scan->place, &scan->index, visit->entry, MKB_AT);
    holder = mkb_entry_holder(scan->session, &lock, visit->row);
    if (!holder)
        return mkb_buf_check(&scan->place, scan->err);
    if (scan->rules.semi_consistent && !scan->secondary && !scan->range.unique) {
        if (!test_committed(scan, visit, false, &match))
            return false;
        visit->skipped = !match;
    }
    if (visit->skipped)
        return true;
    /* A request that waits already keeps new entries out of its gap. */
    if (!is_locked_alone(scan, visit)) {
        mkb_place(&scan->place, &scan->index, visit->entry,
                  scan->range.backwards ? MKB_AFTER : MKB_BEFORE);
        if (!take_range(scan))
            return false;
        mkb_place(&scan->place, &scan->index, visit->entry, MKB_AT);
    }
    return wait_for_lock(scan, visit, &lock, holder);
}

/* Whether the row in the clustered index is locked apart from the entry. */
static bool locks_row(const struct mkb_locking_scan *scan, const struct visit *visit)
{
    const struct mkb_scan_rules *rules = &scan->rules;

    if (visit->row->deleted || (visit->past_end && rules->pushes_condition))
        return false;
    if (visit->past_end && rules->purpose != MKB_SCAN_TO_READ)
        return false;
    return scan->secondary ? rules->fetches : rules->owns && !rules->exclusive;
}

static struct mkb_lock lock_on_row(struct mkb_locking_scan *scan, const struct visit *visit)
{
    struct mkb_lock lock = lock_on(scan, &scan->row_place);

    lock.index.key = NULL;
    lock.exclusive |= scan->rules.owns;
    lock.unsure |= scan->rules.pushes_condition && !visit->chosen;
    mkb_place(&scan->row_place, &lock.index, visit->row->id, MKB_AT);
    return lock;
}

static bool pass_row(struct mkb_locking_scan *scan, struct visit *visit)
{
    struct mkb_lock lock = lock_on_row(scan, visit);
    struct mkb_transaction *holder = mkb_entry_holder(scan->session, &lock, visit->row);

    if (!holder)
        return mkb_buf_check(&scan->row_place, scan->err);
    return take_entry(scan, visit) && wait_for_lock(scan, visit, &lock, holder);
}

static bool take_locks(struct mkb_locking_scan *scan, const struct visit *visit)
{
    struct mkb_session *session = scan->session;
    bool owns = visit->chosen && scan->rules.owns;
    struct mkb_lock lock;

    if (owns && !mkb_store_lock(scan->table->rows, mkb_statement_undo(session, scan->table),
                                visit->row, scan->err))
        return false;
    if (!scan->lasting)
        return true;
    if (!take_entry(scan, visit))
        return false;
    if (owns || !locks_row(scan, visit))
        return true;
    lock = lock_on_row(scan, visit);
    return mkb_take_lock(session, &lock, scan->err);
}

/* Below REPEATABLE READ the locks on a row that does not match are given back at once. */
static bool keeps_locks(const struct mkb_locking_scan *scan, const struct visit *visit)
{
    return visit->chosen || scan->locks_gaps || scan->rules.purpose != MKB_SCAN_TO_READ ||
           (visit->past_end && scan->rules.pushes_condition && scan->secondary);
}

static bool come_to(struct mkb_locking_scan *scan, struct visit *visit)
{
    struct mkb_session *session = scan->session;

    visit->skipped = false;
    enter_partition(scan, visit->row->partition);
    if ((mkb_has_rivals(session) || mkb_row_is_anothers(session, visit->row)) &&
        (!pass_entry(scan, visit) ||
         (!visit->skipped && locks_row(scan, visit) && !pass_row(scan, visit))))
        return false;
    if (visit->skipped)
        return true;
    if (!visit->row->deleted && !visit->past_end &&
        !test(scan, visit->row, false, &visit->chosen)) {
        visit->chosen = false;
        if (scan->err->status == MKB_SQL_ERROR)
            (void)take_locks(scan, visit);
        return false;
    }
    return !keeps_locks(scan, visit) || take_locks(scan, visit);
}

static bool stops_at_end(const struct mkb_locking_scan *scan)
{
    return !scan->secondary && !scan->range.backwards && scan->locks_gaps &&
           has(scan, MKB_CLUSTERED_RANGE_STOPS_AT_END) &&
           (scan->table->partitioning.method == MKB_PARTITION_NONE ||
            has(scan, MKB_PARTITION_RANGE_STOPS_AT_END));
}

static bool reads_past_end(const struct mkb_locking_scan *scan)
{
    const struct mkb_range *range = &scan->range;

    if (scan->rules.purpose == MKB_SCAN_FOR_DUPLICATE)
        return scan->rules.exclusive || !has(scan, MKB_DUPLICATE_SEARCH_SPARES_NEXT);
    if (mkb_range_is_point(range))
        return (range->backwards || scan->rules.overruns_points) && scan->met_entry;
    return (range->backwards ? range->low : range->high).size &&
           (!stops_at_end(scan) || scan->met_high);
}

/* Locks the gap in which the range ends, or with `of_index` the one in which the index does. */
static bool take_last_gap(struct mkb_locking_scan *scan, bool of_index)
{
    bool backwards = scan->range.backwards;

    if (!scan->locks_gaps || !scan->lasting)
        return true;
    if (of_index)
        mkb_place(&scan->place, &scan->index, (struct mkb_slice){0},
                  backwards ? MKB_BEFORE : MKB_AFTER);
    else
        place_bound(scan, &scan->place, !backwards);
    return take_range(scan);
}

static bool read_past_end(struct mkb_locking_scan *scan)
{
    const struct mkb_range *range = &scan->range;
    struct mkb_range rest = mkb_range_beyond(
        range->key, scan->index.partition, range->backwards ? range->low : range->high,
        range->backwards ? range->low_open : range->high_open, range->backwards);
    struct mkb_scan *beyond = mkb_scan_open(scan->table->rows, &rest, scan->err);
    struct visit visit = {.past_end = true};
    bool read;

    while ((read = beyond && mkb_scan_next(beyond, &visit.row, scan->err)) && visit.row) {
        visit.entry = mkb_scan_entry(beyond);
        /* After the range's very last value only the end of the index is locked. */
        if (stops_at_end(scan) || !(read = come_to(scan, &visit)) || !visit.row->deleted ||
            scan->rules.purpose == MKB_SCAN_FOR_DUPLICATE)
            break;
    }
    mkb_scan_close(beyond);
    return read && (visit.row || take_last_gap(scan, true));
}

static bool needs_end(const struct mkb_locking_scan *scan)
{
    if (!scan->table->schema->transactional ||
        (!scan->lasting && mkb_transaction_count(scan->session->engine) == 1))
        return false;
    if (scan->rules.purpose == MKB_SCAN_FOR_DUPLICATE)
        return scan->secondary && scan->met_entry;
    return !scan->range.unique || !(scan->secondary ? scan->met_row : scan->met_entry);
}

/* Ends the range in the partitions that the scan has left, on its way to `row` or to its end. */
static bool leave_partitions(struct mkb_locking_scan *scan, const struct mkb_found *row)
{
    uint32_t count = mkb_partition_count(scan->table);

    for (; scan->partitions_left && !(row && scan->secondary); scan->partitions_left--) {
        uint32_t partition =
            scan->range.backwards ? scan->partitions_left - 1 : count - scan->partitions_left;

        if (row ? partition == row->partition : !needs_end(scan))
            break;
        if (!mkb_partition_is_in(scan->rules.partitions, partition) || !needs_end(scan) ||
            (scan->range.one_partition && partition != scan->range.partition))
            continue;
        enter_partition(scan, partition);
        if (!(reads_past_end(scan) ? read_past_end(scan) : take_last_gap(scan, false)))
            return false;
        scan->met_entry &= scan->secondary;
        scan->met_high = false;
    }
    return true;
}

static bool advance(struct mkb_locking_scan *scan, struct visit *visit)
{
    if (!leave_partitions(scan, visit->row))
        return false;
    if (!visit->row || !mkb_partition_is_in(scan->rules.partitions, visit->row->partition))
        return true;
    visit->entry = mkb_scan_entry(scan->scan);
    if (!come_to(scan, visit))
        return false;
    scan->met_entry = true;
    scan->met_row |= !visit->row->deleted;
    scan->met_high = mkb_slice_equal(visit->entry, scan->range.high);
    return true;
}

/*
 * A lock that has been waited for is kept, even if the row turns out not to match. If the entry has
 * gone the lock is on its gap, unless it was only meant for a change below REPEATABLE READ.
 */
static bool take_awaited(struct mkb_locking_scan *scan, struct mkb_lock *lock,
                         const struct mkb_buf *place)
{
    lock->low = lock->high = place;
    lock->on_gap =
        scan->locks_gaps || !lock->exclusive || scan->rules.purpose == MKB_SCAN_FOR_DUPLICATE;
    return mkb_take_lock(scan->session, lock, scan->err);
}

/* Waits until the scan gets past the entry at which it has been held up. */
static bool advance_again(struct mkb_locking_scan *scan, struct visit *visit)
{
    struct mkb_buf place = {0};
    struct mkb_lock lock;
    bool passed = false;

    while (!passed && mkb_session_is_blocked(scan->session)) {
        lock = scan->awaited;
        place.size = 0;
        mkb_put_slice(&place, mkb_buf_slice(lock.low));
        if (visit->row)
            mkb_scan_step_back(scan->scan);
        if (!mkb_sit_out_wait(scan->session, scan->err))
            break;
        *visit = (struct visit){0};
        passed = mkb_scan_next(scan->scan, &visit->row, scan->err) && advance(scan, visit);
    }
    passed = passed && take_awaited(scan, &lock, &place);
    mkb_buf_free(&place);
    return passed;
}

/* Not every lock is sure to keep others from the row while the statement waits elsewhere. */
static bool copy_image(struct mkb_locking_scan *scan, struct mkb_found *row)
{
    scan->image.size = 0;
    mkb_put_slice(&scan->image, row->image);
    row->image = mkb_buf_slice(&scan->image);
    return mkb_buf_check(&scan->image, scan->err);
}

bool mkb_locking_scan_step(struct mkb_locking_scan *scan, struct mkb_found **row)
{
    struct visit visit;

    do {
        visit = (struct visit){0};
        if (!mkb_engine_goes_on(scan->session->engine, scan->err) ||
            !mkb_scan_next(scan->scan, &visit.row, scan->err) ||
            (!advance(scan, &visit) && !advance_again(scan, &visit)))
            return false;
    } while (visit.row && visit.row->deleted);
    *row = visit.row;
    scan->matched = visit.chosen;
    if (!visit.row) {
        mkb_scan_close(scan->scan);
        scan->scan = NULL;
    }
    return !visit.chosen || scan->rules.owns || !scan->session->running.may_wait ||
           copy_image(scan, visit.row);
}

bool mkb_locking_scan_next(struct mkb_locking_scan *scan, struct mkb_found **row)
{
    do {
        if (!mkb_locking_scan_step(scan, row))
            return false;
    } while (*row && !scan->matched);
    return true;
}
