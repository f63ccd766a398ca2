#include "unit.h"

#include "base/random.h"
#include "log/clock.h"

enum {
    SPACES = 2,
    KEYS = 4000,
    MOST_RANGES = 3,
};

/* WRITESET as the server states it: one entry for each key. */
struct model {
    uint64_t writers[SPACES][KEYS];
    uint64_t floor, size;
};

static uint64_t model_tick(struct model *model, struct mkb_key_space *const *spaces,
                           const struct mkb_dependency *dependency, uint64_t sequence,
                           uint64_t capacity)
{
    bool overfills = model->size + dependency->key_count > capacity;
    uint64_t parent = model->floor;

    for (size_t i = 0; i < dependency->range_count; i++) {
        const struct mkb_key_range *range = &dependency->keys[i];

        for (uint64_t key = range->first; key < range->first + range->count; key++) {
            uint64_t *writer = &model->writers[range->space == spaces[1]][key];

            model->size += !*writer;
            if (*writer < sequence)
                parent = MKB_MAX(parent, *writer);
            *writer = sequence;
        }
    }
    if (overfills || dependency->is_barrier)
        *model = (struct model){.floor = sequence};
    return dependency->is_barrier ? dependency->parent : MKB_MIN(parent, dependency->parent);
}

/* Keys that mostly count up, as runs hold them, among others anywhere near. */
static void draw_keys(struct mkb_random *random, struct mkb_key_space *const *spaces,
                      uint64_t *next, struct mkb_key_range *ranges,
                      struct mkb_dependency *dependency)
{
    dependency->range_count = mkb_random_next(random) % 4 ? 1 : MOST_RANGES;
    for (size_t i = 0; i < dependency->range_count; i++) {
        uint64_t draw = mkb_random_next(random), space = draw % 8 == 0;
        uint64_t count = draw >> 8 & 3 ? 2 : 1 + (draw >> 16) % 5;
        uint64_t first = draw >> 24 & 3 ? next[space] : mkb_below(draw, next[space] + 4);

        ranges[i] = (struct mkb_key_range){spaces[space], first, count};
        next[space] = MKB_MAX(next[space], first + count);
        dependency->key_count += count;
    }
}

TEST(runs_and_slots_agree_with_a_plain_table_of_writers)
{
    static struct model model;

    for (uint64_t seed = 0; seed < 60; seed++) {
        struct mkb_settings settings = {.binlog_transaction_dependency_tracking = MKB_WRITESET,
                                        .binlog_transaction_dependency_history_size = 9 + 9 * seed};
        struct mkb_error err = {0};
        struct mkb_clock clock = {0};
        struct mkb_random random = {seed};
        struct mkb_key_space *spaces[] = {mkb_clock_space(&clock, MKB_LITERAL("a"), &err),
                                          mkb_clock_space(&clock, MKB_LITERAL("b"), &err)};
        uint64_t next[SPACES] = {0}, session = 0;

        mkb_clock_restart(&clock);
        model = (struct model){.floor = 1};
        for (uint64_t sequence = 1; MKB_MAX(next[0], next[1]) < KEYS - 100; sequence++) {
            struct mkb_key_range ranges[MOST_RANGES];
            struct mkb_dependency dependency = {sequence - 1, ranges,
                                                .is_barrier = sequence % 500 == 0};
            struct mkb_tick tick;

            draw_keys(&random, spaces, next, ranges, &dependency);
            assert_ok(mkb_clock_tick(&clock, &settings, &dependency, &session, &tick, &err), &err);
            assert_int_equal(tick.sequence_number, sequence);
            assert_int_equal(tick.last_committed,
                             model_tick(&model, spaces, &dependency, sequence, 9 + 9 * seed));
        }
        mkb_clock_free(&clock);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_slots_agree_with_a_plain_table_of_writers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
