/*
 * A workload that pauses shows its committed rows, and writes the same bytes as one that does not.
 */
#include "unit.h"

#include "engine/session.h"
#include "scenario/runner.h"

enum {
    FIRST_ROWS = 300,
    TRANSACTIONS = 100,
};

/* Each commit adds a row to `grows`, and turns one more row of `marks` from 0 to 1. */
static const char scenario_text[] =
    "setup:\n"
    "  - CREATE TABLE grows (id INT PRIMARY KEY, v INT NOT NULL, KEY (v))\n"
    "  - CREATE TABLE marks LIKE grows\n"
    "  - generate: {transactions: 1, values: {marks.v: [0]},\n"
    "      each: [{insert: grows, rows: 300}, {insert: marks, rows: 300}]}\n"
    "  - UPDATE grows SET v = 1 WHERE id <= 50\n"
    "steps:\n"
    "  - generate: {transactions: 100, sessions: 6, rollbacks: 30%, values: {marks.v: [1]},\n"
    "      each: [{insert: grows, rows: 3}, {update: marks, pick: sequential},\n"
    "             {update: grows, pick: latest}, {delete: grows, rows: 2}]}\n";

static bool open_file(void *context, const char *name, struct mkb_error *err)
{
    mkb_put_text(context, name);
    return mkb_buf_check(context, err);
}

static bool write_file(void *context, uint64_t offset, struct mkb_slice bytes,
                       struct mkb_error *err)
{
    (void)offset;
    mkb_put_slice(context, bytes);
    return mkb_buf_check(context, err);
}

static bool close_file(void *context, struct mkb_error *err)
{
    return mkb_buf_check(context, err);
}

/* The committed rows whose `v` is not 0, by the key on it, which generated rows do not follow. */
static uint64_t count_rows(const struct mkb_runner *runner, const char *name)
{
    const struct mkb_table *table = mkb_catalog_table(&mkb_runner_engine(runner)->catalog, NULL,
                                                      MKB_LITERAL("test"), mkb_slice_text(name));
    struct mkb_range range = {.key = &table->schema->keys[1], .committed = true};
    struct mkb_error err = {0};
    struct mkb_scan *scan = mkb_scan_open(table->rows, &range, &err);
    struct mkb_found *row = NULL;
    uint64_t count = 0;

    assert_non_null(scan);
    while (mkb_scan_next(scan, &row, &err) && row)
        count += mkb_load_le(row->image.data + 5, 4) != 0;
    assert_int_equal(err.status, MKB_OK);
    mkb_scan_close(scan);
    return count;
}

static void run(uint64_t commits_per_step, struct mkb_buf *out)
{
    struct mkb_scenario_input input = {.path = "pause.yaml", .text = MKB_LITERAL(scenario_text)};
    struct mkb_run_options options = {.log = {.sink = {.context = out,
                                                       .ordered = true,
                                                       .open = open_file,
                                                       .write = write_file,
                                                       .close = close_file},
                                              .threads = 1},
                                      .commits_per_step = commits_per_step};
    struct mkb_error err = {0};
    struct mkb_scenario *scenario = mkb_scenario_compile(&input, &err);
    struct mkb_runner *runner = scenario ? mkb_runner_new(scenario, &options, &err) : NULL;
    uint64_t steps = 0;

    assert_ok(runner, &err);
    for (; !mkb_runner_done(runner); steps++) {
        assert_ok(mkb_runner_step(runner, &err), &err);

        uint64_t commits = mkb_log_status(mkb_runner_log(runner)).transactions;

        assert_int_equal(count_rows(runner, "grows"), FIRST_ROWS + commits);
        assert_int_equal(count_rows(runner, "marks"), commits);
    }
    assert_true(commits_per_step ? steps >= TRANSACTIONS / commits_per_step : steps == 1);
    assert_ok(mkb_runner_end(runner, &err), &err);
    mkb_runner_free(runner);
    mkb_scenario_free(scenario);
}

TEST(pauses_show_committed_rows_and_change_no_byte)
{
    struct mkb_buf straight = {0}, paused = {0};

    run(0, &straight);
    run(1, &paused);
    assert_slice_equal(mkb_buf_slice(&straight), mkb_buf_slice(&paused));
    mkb_buf_free(&straight);
    mkb_buf_free(&paused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_show_committed_rows_and_change_no_byte),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
