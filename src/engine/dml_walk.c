#include "engine/dml_finder.h"

enum {
    /* Each row is picked from among all partitions' next, so past this they are sorted instead. */
    MOST_ROWS_TIMES_PARTITIONS = 1 << 20
};

static void split(struct mkb_finder *finder, const struct mkb_found *row)
{
    mkb_row_split(finder->table->schema, row->image, finder->fields);
    finder->walk.split = row->image.data;
}

static bool test(struct mkb_finder *finder, const struct mkb_found *row, bool *match)
{
    split(finder, row);
    *match = true;
    if (!finder->where)
        return true;
    mkb_arena_reset(&finder->scratch);
    return mkb_expr_test(&finder->eval, finder->where, match);
}

static bool matches(void *context, const struct mkb_found *row, bool on_trial, bool *match)
{
    struct mkb_finder *finder = context;
    struct mkb_value_context values;
    bool tested;

    if (!on_trial)
        return test(finder, row, match) &&
               (!finder->on_read || finder->on_read(finder->owner, *match));
    values = finder->values;
    finder->values.strict = false;
    tested = test(finder, row, match);
    finder->values = values;
    return tested;
}

/* Whether the store's scans give the rows in the order in which the server comes to them. */
static bool scans_in_order(const struct mkb_finder *finder)
{
    const struct mkb_key_plan *plan = &finder->plan;

    return !plan->merges &&
           (finder->table->partitioning.method == MKB_PARTITION_NONE || plan->points ||
            (plan->by_partition &&
             !mkb_key_is_secondary(finder->table->schema, plan->ranges->key)));
}

static void start_unlocked(struct mkb_finder *finder)
{
    struct mkb_session *session = finder->dml.session;
    bool committed = finder->table->schema->transactional && !finder->table->temporary &&
                     session->transaction->isolation != MKB_READ_UNCOMMITTED;

    for (size_t i = 0; i < finder->plan.count; i++) {
        finder->plan.ranges[i].committed = committed;
        finder->plan.ranges[i].reader = &session->transaction->undo;
    }
    if (committed)
        mkb_take_snapshot(session);
    /* It must not see what others commit while its statement waits. */
    finder->ahead |= session->running.may_wait;
}

/* Whether InnoDB is given the part of a SELECT's condition that the key's entries can settle. */
static bool pushes_condition(const struct mkb_finder *finder)
{
    const struct mkb_range *range = finder->plan.ranges;

    return finder->selected && !finder->plan.covers && !range->backwards &&
           (range->low.size || range->high.size) &&
           mkb_key_is_secondary(finder->table->schema, range->key) && !range->key->parts->prefix &&
           (finder->table->partitioning.method == MKB_PARTITION_NONE ||
            finder->dml.session->dialect->has[MKB_PARTITIONS_TAKE_CONDITIONS]);
}

static struct mkb_scan_rules rules_of(struct mkb_finder *finder)
{
    const struct mkb_session *session = finder->dml.session;
    const struct mkb_key_plan *plan = &finder->plan;
    bool exclusive = finder->lock == MKB_SELECT_FOR_UPDATE;
    bool may_drop_rows =
        finder->choice->has_limit && (finder->order_count || !finder->in_table_order);

    return (struct mkb_scan_rules){
        .exclusive = exclusive,
        /* To own a generated row is to store it, so that is put off if nobody can come between. */
        .owns = exclusive && (!may_drop_rows || session->running.may_wait),
        .fetches = exclusive || !plan->covers,
        .pushes_condition = pushes_condition(finder),
        .semi_consistent = finder->written && !plan->sorts &&
                           session->transaction->isolation < MKB_REPEATABLE_READ,
        .overruns_points = finder->table->partitioning.method != MKB_PARTITION_NONE &&
                           !plan->by_ref && session->dialect->has[MKB_PARTITIONS_READ_PAST_POINTS],
        .unsure = !plan->sure || !finder->in_table_order || !finder->table->schema->transactional,
        .partitions = finder->partitions,
        .matches = matches,
        .context = finder};
}

static uint64_t rows_to_merge(const struct mkb_finder *finder)
{
    uint64_t count = mkb_store_count(finder->table->rows);

    return finder->order_count || finder->reads_all
               ? count
               : MKB_MIN(count, mkb_finder_rows_wanted(finder));
}

bool mkb_walk_start(struct mkb_finder *finder)
{
    struct mkb_walk *walk = &finder->walk;
    struct mkb_table *table = finder->table;
    struct mkb_scan_rules rules;

    finder->in_table_order = scans_in_order(finder);
    if (!finder->lock) {
        start_unlocked(finder);
        return true;
    }
    walk->lanes_run_on = table->partitioning.method != MKB_PARTITION_NONE &&
                         finder->plan.count > 1 &&
                         finder->dml.session->dialect->has[MKB_PARTITIONS_READ_RANGES_APART];
    walk->lanes_are_partitions =
        (!finder->in_table_order || walk->lanes_run_on) && !finder->plan.merges &&
        rows_to_merge(finder) <= MOST_ROWS_TIMES_PARTITIONS / table->partitioning.count;
    walk->lanes_run_on &= walk->lanes_are_partitions;
    finder->in_table_order |= walk->lanes_are_partitions;

    size_t count = walk->lanes_are_partitions ? table->partitioning.count : 1;

    walk->lanes =
        mkb_arena_new(finder->scope.values->arena, struct mkb_lane, count, finder->dml.err);
    if (!walk->lanes)
        return false;
    rules = rules_of(finder);
    for (; walk->lane_count < count; walk->lane_count++) {
        struct mkb_locking_scan *scan = &walk->lanes[walk->lane_count].scan;

        scan->session = finder->dml.session;
        scan->table = table;
        scan->rules = rules;
        scan->err = finder->dml.err;
    }
    return true;
}

void mkb_walk_end(struct mkb_walk *walk)
{
    mkb_scan_close(walk->scan);
    walk->scan = NULL;
    for (; walk->lane_count; walk->lane_count--)
        mkb_locking_scan_free(&walk->lanes[walk->lane_count - 1].scan);
}

static bool open_range(struct mkb_finder *finder, size_t index)
{
    struct mkb_walk *walk = &finder->walk;

    walk->next_range = walk->lanes_run_on ? finder->plan.count : index + 1;
    if (finder->lock)
        return true;
    mkb_scan_close(walk->scan);
    walk->scan = mkb_scan_open(finder->table->rows, &finder->plan.ranges[index], finder->dml.err);
    return walk->scan;
}

static bool open_lane(struct mkb_finder *finder, struct mkb_lane *lane)
{
    struct mkb_range range = finder->plan.ranges[lane->next_range++];
    uint32_t partition = (uint32_t)(lane - finder->walk.lanes);

    if (finder->walk.lanes_are_partitions) {
        if ((range.one_partition && range.partition != partition) ||
            !mkb_partition_is_in(finder->partitions, partition))
            return true;
        range.one_partition = true;
        range.partition = partition;
    }
    return mkb_locking_scan_open(&lane->scan, &range);
}

static bool read_ahead(struct mkb_finder *finder, struct mkb_lane *lane)
{
    while (!lane->row && (lane->scan.scan || lane->next_range < finder->walk.next_range)) {
        if (lane->scan.scan ? !mkb_locking_scan_step(&lane->scan, &lane->row)
                            : !open_lane(finder, lane))
            return false;
    }
    return true;
}

static bool next_unlocked(struct mkb_finder *finder, struct mkb_found **row)
{
    for (bool chosen = false; !chosen;) {
        if (!mkb_scan_next(finder->walk.scan, row, finder->dml.err) ||
            !mkb_engine_goes_on(finder->dml.session->engine, finder->dml.err))
            return false;
        if (!*row)
            break;
        if (!(*row)->deleted && mkb_partition_is_in(finder->partitions, (*row)->partition) &&
            !matches(finder, *row, false, &chosen))
            return false;
    }
    return true;
}

/* Entries are compared without their partitions. */
static bool comes_first(const struct mkb_lane *a, const struct mkb_lane *b)
{
    struct mkb_slice entries[] = {mkb_scan_entry(a->scan.scan), mkb_scan_entry(b->scan.scan)};
    size_t ids[] = {entries[0].size - a->row->id.size, entries[1].size - b->row->id.size};
    int order = 0;

    if (a->scan.secondary)
        order = mkb_slice_compare(mkb_slice_of(entries[0].data, ids[0] - MKB_PARTITION_SIZE),
                                  mkb_slice_of(entries[1].data, ids[1] - MKB_PARTITION_SIZE));
    if (!order)
        order = mkb_slice_compare(mkb_slice_after(entries[0], ids[0]),
                                  mkb_slice_after(entries[1], ids[1]));
    return a->scan.range.backwards ? order > 0 : order < 0;
}

/* To merge partitions a server reads, and so locks, a row ahead in each. */
static bool next_locked(struct mkb_finder *finder, struct mkb_found **row)
{
    struct mkb_walk *walk = &finder->walk;
    struct mkb_lane *first;

    do {
        first = NULL;
        for (size_t i = 0; i < walk->lane_count && !(first && finder->plan.by_partition); i++) {
            struct mkb_lane *lane = &walk->lanes[i];

            if (!read_ahead(finder, lane))
                return false;
            if (lane->row && (!first || comes_first(lane, first)))
                first = lane;
        }
        *row = first ? first->row : NULL;
        if (first)
            first->row = NULL;
    } while (first && !first->scan.matched);
    if (*row && (*row)->image.data != walk->split)
        split(finder, *row);
    return true;
}

bool mkb_walk_next(struct mkb_finder *finder, struct mkb_found **row)
{
    struct mkb_walk *walk = &finder->walk;

    for (*row = NULL; !*row; walk->in_range = *row) {
        if (!walk->in_range && walk->next_range == finder->plan.count)
            break;
        if (!walk->in_range && !open_range(finder, walk->next_range))
            return false;
        if (!(finder->lock ? next_locked : next_unlocked)(finder, row))
            return false;
    }
    return true;
}
