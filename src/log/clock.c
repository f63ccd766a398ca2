/*
 * The history holds keys in two ways. Keys above all others of their space, as an auto-increment
 * column gives them, are appended to runs, which take neither a lookup nor memory for each key.
 * Any other key is in a hash table, which overrides the runs.
 */
#include "log/clock.h"

#include "base/random.h"

enum {
    FIRST_SLOT_COUNT = 64
};

/* Transactions in a row, from `sequence` on, each wrote the next `stride` keys. */
struct key_run {
    uint64_t first, last, stride;
    uint32_t sequence, last_sequence;
};

struct mkb_key_space {
    uint64_t salt;
    uint32_t era;
    MKB_LIST(struct key_run) runs; /* ascending */
};

/* A sequence number fits: a file is at most a gigabyte and one transaction long. */
struct mkb_key_slot {
    uint64_t hash;
    uint32_t sequence, era;
};

void mkb_clock_free(struct mkb_clock *clock)
{
    for (size_t i = 0; i < clock->spaces.entries.count; i++) {
        struct mkb_key_space *space = clock->spaces.entries.items[i].pointer;

        if (space)
            mkb_list_free(&space->runs);
        free(space);
    }
    mkb_map_free(&clock->spaces);
    free(clock->slots);
}

static void forget_history(struct mkb_clock *clock, uint64_t floor)
{
    clock->floor = floor;
    clock->era += clock->key_count || !clock->era;
    clock->key_count = clock->used_slots = 0;
}

void mkb_clock_next_file(struct mkb_clock *clock)
{
    clock->file_start = clock->count;
    forget_history(clock, 1);
}

void mkb_clock_change_tracking(struct mkb_clock *clock)
{
    forget_history(clock, clock->count - clock->file_start);
}

void mkb_clock_restart(struct mkb_clock *clock)
{
    clock->count = clock->blocker = 0;
    mkb_clock_next_file(clock);
}

struct mkb_key_space *mkb_clock_space(struct mkb_clock *clock, struct mkb_slice name,
                                      struct mkb_error *err)
{
    struct mkb_map_entry *entry = mkb_map_insert(&clock->spaces, name, err);

    if (!entry || entry->pointer)
        return entry ? entry->pointer : NULL;

    struct mkb_key_space *space = calloc(1, sizeof *space);

    if (space)
        space->salt = mkb_mix64(clock->spaces.entries.count);
    else
        mkb_fail_memory(err);
    entry->pointer = space;
    return space;
}

/* The slot that has `hash`, or the empty one where it belongs. */
static struct mkb_key_slot *find_slot(const struct mkb_clock *clock, uint64_t hash)
{
    size_t mask = clock->slot_count - 1, at = hash & mask;

    while (clock->slots[at].era == clock->era && clock->slots[at].hash != hash)
        at = (at + 1) & mask;
    return &clock->slots[at];
}

void mkb_clock_expect(const struct mkb_clock *clock, const struct mkb_key_space *space,
                      uint64_t key)
{
    if (clock->used_slots)
        __builtin_prefetch(&clock->slots[mkb_mix64(key ^ space->salt) & (clock->slot_count - 1)]);
}

static bool grow_slots(struct mkb_clock *clock, struct mkb_error *err)
{
    struct mkb_key_slot *old = clock->slots;
    size_t old_count = clock->slot_count, count = old_count ? 2 * old_count : FIRST_SLOT_COUNT;
    struct mkb_key_slot *slots = calloc(count, sizeof *slots);

    if (!slots)
        return mkb_fail_memory(err);
    clock->slots = slots;
    clock->slot_count = count;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].era == clock->era)
            *find_slot(clock, old[i].hash) = old[i];
    }
    free(old);
    return true;
}

/* 0 if no run has the key. There is at least one run. */
static uint32_t writer_in_runs(const struct mkb_key_space *space, uint64_t key)
{
    const struct key_run *run = space->runs.items;

    if (key < run->first)
        return 0;
    for (size_t count = space->runs.count; count > 1; count -= count / 2)
        run += run[count / 2].first <= key ? count / 2 : 0;
    return key <= run->last ? run->sequence + (uint32_t)((key - run->first) / run->stride) : 0;
}

/* Gives `*writer` the later of itself and the key's last writer, and makes `sequence` that. */
static bool write_key(struct mkb_clock *clock, const struct mkb_key_space *space, uint64_t key,
                      uint32_t sequence, uint64_t *writer, struct mkb_error *err)
{
    if (2 * clock->used_slots >= clock->slot_count && !grow_slots(clock, err))
        return false;

    uint64_t hash = mkb_mix64(key ^ space->salt);
    struct mkb_key_slot *slot = find_slot(clock, hash);
    uint32_t last = slot->sequence;

    if (slot->era != clock->era) {
        last = writer_in_runs(space, key);
        clock->used_slots++;
        clock->key_count += !last;
    }
    *slot = (struct mkb_key_slot){hash, sequence, clock->era};
    if (last < sequence && last > *writer)
        *writer = last;
    return true;
}

static bool write_range(struct mkb_clock *clock, const struct mkb_key_range *range,
                        uint32_t sequence, uint64_t *writer, struct mkb_error *err)
{
    struct mkb_key_space *space = range->space;
    uint64_t first = range->first, last = first + range->count - 1;

    if (space->era != clock->era) {
        space->era = clock->era;
        space->runs.count = 0;
    }

    struct key_run *top = space->runs.count ? &space->runs.items[space->runs.count - 1] : NULL;

    if (top && first <= top->last) {
        uint64_t known = MKB_MIN(last, top->last) - first + 1;

        for (uint64_t i = 0; i < known; i++) {
            if (!write_key(clock, space, first + i, sequence, writer, err))
                return false;
        }
        if (known == range->count)
            return true;
        first += known;
    }

    uint64_t count = last - first + 1;

    clock->key_count += count;
    if (top && first == top->last + 1 && count == top->stride &&
        sequence == top->last_sequence + 1) {
        top->last = last;
        top->last_sequence = sequence;
        return true;
    }
    return mkb_list_push(&space->runs, ((struct key_run){first, last, count, sequence, sequence}),
                         err);
}

static bool lower_by_writeset(struct mkb_clock *clock, uint64_t history_size,
                              const struct mkb_dependency *dependency, struct mkb_tick *tick,
                              struct mkb_error *err)
{
    bool overfills = clock->key_count + dependency->key_count > history_size;
    uint64_t writer = clock->floor;

    if (!dependency->is_barrier) {
        for (size_t i = 0; i < dependency->range_count; i++) {
            const struct mkb_key_range *range = &dependency->keys[i];
            bool repeats = i && memcmp(range, range - 1, sizeof *range) == 0; /* as in an update */

            if (!repeats &&
                !write_range(clock, range, (uint32_t)tick->sequence_number, &writer, err))
                return false;
        }
        if (!dependency->lacks_keys)
            tick->last_committed = MKB_MIN(tick->last_committed, writer);
    }
    if (overfills || dependency->is_barrier)
        forget_history(clock, tick->sequence_number);
    return true;
}

bool mkb_clock_tick(struct mkb_clock *clock, const struct mkb_settings *settings,
                    const struct mkb_dependency *dependency, uint64_t *session_last,
                    struct mkb_tick *tick, struct mkb_error *err)
{
    enum mkb_dependency_tracking tracking = settings->binlog_transaction_dependency_tracking;

    tick->sequence_number = ++clock->count - clock->file_start;
    tick->last_committed = dependency->parent <= clock->file_start
                               ? 0
                               : MKB_MAX(dependency->parent, clock->blocker) - clock->file_start;
    if (dependency->blocks_workers)
        clock->blocker = clock->count;
    if (tracking == MKB_COMMIT_ORDER)
        return true;
    if (!lower_by_writeset(clock, settings->binlog_transaction_dependency_history_size, dependency,
                           tick, err))
        return false;
    if (tracking == MKB_WRITESET_SESSION) {
        if (*session_last < tick->sequence_number)
            tick->last_committed = MKB_MAX(tick->last_committed, *session_last);
        *session_last = tick->sequence_number;
    }
    return true;
}
