/*
 * Choosing rows. A table's rows have ranks, oldest first: its records in key order and its
 * generated rows by serial, with whichever kind the workload inserts coming last.
 */
#include "engine/locks.h"
#include "workload/run.h"

enum {
    MOST_MISSES = 32
};

static uint64_t row_count(const struct mkb_table_plan *table)
{
    return mkb_store_record_count(table->table->rows) +
           mkb_serials_live(&table->generated->serials);
}

static struct mkb_picked row_at(const struct mkb_table_plan *table, uint64_t rank, uint64_t count)
{
    const struct mkb_serials *serials = &table->generated->serials;
    uint64_t generated = mkb_serials_live(serials);
    uint64_t among_generated = table->stored ? rank : rank - (count - generated);
    struct mkb_picked picked = {.rank = rank};

    if (among_generated < generated)
        picked.serial = mkb_serials_select(serials, among_generated);
    else
        picked.record =
            mkb_store_record_at(table->table->rows, table->stored ? rank - generated : rank).record;
    return picked;
}

static const struct mkb_pending_rows *pending_with(const struct mkb_table_plan *table,
                                                   uint64_t serial)
{
    size_t count = table->pending.count - table->pending_start;

    if (!count || serial < table->pending.items[table->pending_start].first)
        return NULL;

    const struct mkb_pending_rows *found = &table->pending.items[table->pending_start];

    for (; count > 1; count -= count / 2)
        found += found[count / 2].first <= serial ? count / 2 : 0;
    return serial < found->end ? found : NULL;
}

enum need {
    TO_CHANGE,
    TO_REFER_TO, /* another transaction may be updating it */
};

/* 0 if the row can be had; or how many rows, going up or `down` from it, cannot. */
static uint64_t rows_in_the_way(struct mkb_turn *turn, const struct mkb_table_plan *table,
                                const struct mkb_picked *picked, enum need need, bool down)
{
    const struct mkb_serials *serials = &table->generated->serials;

    if (picked->record) {
        struct mkb_found row = mkb_record_read(picked->record);
        bool bars = mkb_row_is_anothers(turn->session, &row) &&
                    (need == TO_CHANGE || row.deleted || !mkb_record_is_committed(row.record));

        turn->barred |= bars;
        return bars || row.deleted;
    }
    if (turn->run->actor_count == 1)
        return 0;

    const struct mkb_pending_rows *pending = pending_with(table, picked->serial);

    if (pending && mkb_stamp_bars(turn, pending->stamp)) {
        uint64_t rank = mkb_serials_rank(serials, picked->serial);

        turn->barred = true;
        return down ? rank + 1 - mkb_serials_rank(serials, pending->first)
                    : mkb_serials_rank(serials, pending->end) - rank;
    }

    struct mkb_slice state =
        need == TO_CHANGE ? mkb_serials_state(serials, picked->serial) : (struct mkb_slice){0};

    if (!state.size || !mkb_stamp_bars(turn, (uint32_t)mkb_load_le(state.data, MKB_STAMP_SIZE)))
        return 0;
    turn->barred = true;
    return 1;
}

/* Position n comes with a chance in proportion to 1 / (n + 1). */
static uint64_t draw_zipf(struct mkb_random *random, uint64_t count)
{
    uint64_t bits = 64 - (uint64_t)__builtin_clzll(count);

    /* Every power of two starts an equally likely span, within which later values are thinned. */
    for (;;) {
        uint64_t least = UINT64_C(1) << mkb_random_below(random, bits);
        uint64_t value = least + mkb_random_below(random, least);

        if (value <= count && mkb_random_below(random, value) < least)
            return value - 1;
    }
}

static uint64_t draw_uniform(const struct mkb_turn *turn, uint64_t count)
{
    const struct mkb_serials *serials = &turn->table->generated->serials;
    struct mkb_random *random = &turn->statement->uniform;
    uint64_t position = mkb_random_below(random, count);

    /* Otherwise each pick in a large table waits for memory. */
    mkb_serials_prefetch(
        serials, mkb_below(mkb_draw_at(random->seed, random->drawn), mkb_serials_live(serials)));
    return position;
}

static int compare_ranks(const void *left, const void *right)
{
    uint64_t a = ((const struct mkb_picked *)left)->rank;
    uint64_t b = ((const struct mkb_picked *)right)->rank;

    return MKB_COMPARE(a, b);
}

static void sort_picks(struct mkb_workload_run *run)
{
    if (run->picks.count > 1)
        qsort(run->picks.items, run->picks.count, sizeof *run->picks.items, compare_ranks);
}

/* Leaves in each pick's `rank` a position at which to start looking, in rising order. */
static bool draw_positions(struct mkb_turn *turn, uint64_t wanted, uint64_t count)
{
    struct mkb_workload_run *run = turn->run;
    enum mkb_pick pick = turn->statement->given->pick;

    run->picks.count = 0;
    for (uint64_t i = 0; i < wanted; i++) {
        struct mkb_picked *added = mkb_list_add(&run->picks, turn->err);

        if (!added)
            return false;
        added->rank = pick == MKB_PICK_SEQUENTIAL ? turn->statement->position % count
                      : pick == MKB_PICK_UNIFORM  ? draw_uniform(turn, count)
                                                  : draw_zipf(&run->random, count);
    }
    if (pick != MKB_PICK_SEQUENTIAL)
        sort_picks(run);
    return true;
}

/* A row that is taken or cannot be had gives way to the next, going round at most once. */
bool mkb_pick_rows(struct mkb_turn *turn, uint64_t count)
{
    struct mkb_workload_run *run = turn->run;
    uint64_t rows = row_count(turn->table);
    enum mkb_pick pick = turn->statement->given->pick;
    bool down = pick == MKB_PICK_LATEST;
    size_t found = 0, misses = 0;

    if (!draw_positions(turn, MKB_MIN(count, rows), rows))
        return false;

    struct mkb_picked *picks = run->picks.items;
    uint64_t position = run->picks.count ? picks[0].rank : 0, end = position + rows;

    while (found < run->picks.count && (position = MKB_MAX(position, picks[found].rank)) < end) {
        uint64_t wrapped = position < rows ? position : position - rows;
        struct mkb_picked picked = row_at(turn->table, down ? rows - 1 - wrapped : wrapped, rows);
        uint64_t in_the_way = rows_in_the_way(turn, turn->table, &picked, TO_CHANGE, down);

        if (!in_the_way)
            picks[found++] = picked;
        position += MKB_MAX(in_the_way, 1);
        /* With many sessions the favoured rows are all locked; start again, once, anywhere. */
        if (!found && ++misses == MOST_MISSES && pick != MKB_PICK_SEQUENTIAL) {
            position = picks[0].rank = mkb_random_below(&run->random, rows);
            end = position + rows;
        }
    }
    /* Deletes close up the ranks, so those go on from where they are. */
    if (turn->statement->given->operation == MKB_LOG_UPDATE && found)
        turn->statement->position = position < rows ? position : position - rows;
    run->picks.count = found;
    if (down || position > rows)
        sort_picks(run);
    return true;
}

/* One of the parents that the transaction last inserted, if it has and that is still there. */
static bool pick_own_parent(struct mkb_turn *turn, const struct mkb_table_plan *parent,
                            struct mkb_picked *picked)
{
    const struct mkb_actor *actor = turn->actor;

    for (size_t i = parent == turn->table ? 0 : actor->inserted.count; i--;) {
        const struct mkb_inserted_rows *rows = &actor->inserted.items[i];

        if (rows->table != parent)
            continue;

        uint64_t number = rows->first + mkb_random_below(&turn->run->random, rows->count);

        if (!parent->stored) {
            *picked = (struct mkb_picked){.serial = number};
            return mkb_serials_is_live(&parent->generated->serials, number);
        }
        *picked = (struct mkb_picked){.record = actor->records.items[number]};
        return !mkb_record_read(picked->record).deleted;
    }
    return false;
}

/* No child can refer to a row that has NULL in the key. */
static bool has_whole_key(struct mkb_turn *turn, const struct mkb_parent_plan *parent,
                          const struct mkb_picked *picked, bool *whole)
{
    *whole = true;
    for (uint32_t i = 0; *whole && i < parent->key->column_count; i++) {
        uint32_t column = parent->key->parent_columns[i];
        struct mkb_slice field;

        if (!parent->key->parent->schema->columns[column].nullable)
            continue;
        if (!mkb_picked_field(turn, parent->parent, picked, column, &field))
            return false;
        *whole = field.data;
    }
    return true;
}

static bool search_parent(struct mkb_turn *turn, const struct mkb_parent_plan *parent,
                          uint64_t start, struct mkb_picked *picked, bool *found)
{
    uint64_t rows = row_count(parent->parent);
    /* The engine takes a shared lock, and so would wait for any writer. */
    enum need need = turn->table->stored ? TO_CHANGE : TO_REFER_TO;

    for (uint64_t position = start; position < start + rows && !*found;) {
        *picked = row_at(parent->parent, position < rows ? position : position - rows, rows);

        uint64_t in_the_way = rows_in_the_way(turn, parent->parent, picked,
                                              picked->record ? need : TO_REFER_TO, false);

        if (!in_the_way && !has_whole_key(turn, parent, picked, found))
            return false;
        position += MKB_MAX(in_the_way, 1);
    }
    return true;
}

bool mkb_pick_parent(struct mkb_turn *turn, const struct mkb_parent_plan *parent, uint64_t attempt,
                     uint64_t *combination, struct mkb_picked *picked, bool *found)
{
    uint64_t draw = mkb_random_next(&turn->run->random), rows = row_count(parent->parent);
    uint64_t start = mkb_below(draw, rows);

    *found = false;
    if (parent->optional && draw % MKB_NULL_DRAWS < parent->nulls)
        return true;
    if (!attempt && pick_own_parent(turn, parent->parent, picked) &&
        !has_whole_key(turn, parent, picked, found))
        return false;
    if (attempt > 1 && parent->in_unique_key && rows) {
        start = *combination % rows;
        *combination /= rows;
    }
    if (!*found && !search_parent(turn, parent, start, picked, found))
        return false;
    turn->barred &= !*found && !parent->optional;
    if (*found || parent->optional || turn->barred)
        return true;
    if (parent->parent != turn->table && mkb_table_plan_has(parent->parent, MKB_LOG_INSERT)) {
        mkb_fail(turn->err, MKB_INVALID, "'%.*s' has no row for '%.*s' to refer to",
                 MKB_SHOW_TABLE(parent->parent), MKB_SHOW_TABLE(turn->table));
        mkb_turn_note_obstacle(turn);
        return true;
    }
    return mkb_fail(turn->err, MKB_INVALID,
                    "'%.*s' has no row for '%.*s' to refer to; insert some first",
                    MKB_SHOW_TABLE(parent->parent), MKB_SHOW_TABLE(turn->table));
}

bool mkb_picked_field(struct mkb_turn *turn, const struct mkb_table_plan *table,
                      const struct mkb_picked *picked, uint32_t column, struct mkb_slice *field)
{
    struct mkb_workload_run *run = turn->run;

    if (picked->record) {
        mkb_row_split(table->table->schema, mkb_record_read(picked->record).image, run->fields);
        *field = run->fields[column];
        return true;
    }

    const struct mkb_history *history = (const struct mkb_history *)table->generated->maker;
    struct mkb_slice state = history->columns[column].slot
                                 ? mkb_serials_state(&table->generated->serials, picked->serial)
                                 : (struct mkb_slice){0};

    run->scratch.size = 0;
    mkb_history_put_field(history, picked->serial, state, column, &run->scratch);
    *field = run->scratch.size ? mkb_buf_slice(&run->scratch) : (struct mkb_slice){0};
    return mkb_buf_check(&run->scratch, turn->err);
}

static bool note_pending(struct mkb_turn *turn, uint64_t first, uint64_t count)
{
    struct mkb_table_plan *table = turn->table;
    struct mkb_pending_rows rows = {first, first + count, turn->actor->stamp};

    while (table->pending_start < table->pending.count) {
        uint32_t stamp = table->pending.items[table->pending_start].stamp;

        if (stamp == rows.stamp || mkb_stamp_bars(turn, stamp))
            break;
        table->pending_start++;
    }
    if (table->pending_start > table->pending.capacity / 2) {
        table->pending.count -= table->pending_start;
        memmove(table->pending.items, table->pending.items + table->pending_start,
                table->pending.count * sizeof rows);
        table->pending_start = 0;
    }
    return mkb_list_push_in(&turn->run->plan.arena, &table->pending, rows, turn->err);
}

bool mkb_note_inserted(struct mkb_turn *turn, uint64_t first, uint64_t count)
{
    const struct mkb_table_plan *table = turn->table;
    struct mkb_inserted_rows rows = {table, first, count};
    bool is_parent = table->table->references.count;

    if (!count)
        return true;
    if (is_parent && !mkb_list_push(&turn->actor->inserted, rows, turn->err))
        return false;
    return table->stored || turn->run->actor_count == 1 || !table->table->schema->transactional ||
           (!is_parent && table->operations == 1U << MKB_LOG_INSERT) ||
           note_pending(turn, first, count);
}
