/* The library's other outputs, and a run that is taken step by step. */
#include "mkbinlog/build.h"

#include <libgen.h>
#include <stdio.h>

#include "base/units.h"
#include "build/build.h"
#include "unit.h"

#define SCENARIO(yaml)                                                                             \
    {                                                                                              \
        .text = MKB_LITERAL(yaml)                                                                  \
    }

enum {
    IN_USE_OFFSET = 21
};

TEST(memory_gets_each_file_as_a_server_leaves_it)
{
    const struct mkb_build_options options = {
        .scenario = SCENARIO("steps: [CREATE TABLE t (a INT), restart: crash]\nend: open"),
        .verify = true};
    struct mkb_build_summary summary;
    struct mkb_built_files built;
    struct mkb_error err = {0};

    assert_true(mkb_build_memory(&options, &built, &summary, &err));
    assert_int_equal(built.count, 3);
    assert_string_equal(built.files[2].name, "mysql-bin.index");
    assert_int_equal(built.files[0].bytes[IN_USE_OFFSET], 0);
    assert_int_equal(built.files[1].bytes[IN_USE_OFFSET], 1);
    assert_int_equal(built.files[0].size + built.files[1].size, summary.bytes);
    mkb_built_files_free(&built);
}

TEST(a_failure_has_its_place_and_leaves_no_files)
{
    const struct mkb_build_options options = {.scenario = SCENARIO("steps:\n- DELETE FROM t")};
    struct mkb_built_files built;
    struct mkb_error err = {0};

    assert_false(mkb_build_memory(&options, &built, NULL, &err));
    assert_int_equal(built.count, 0);
    assert_int_equal(err.sql_code, 1146);
    assert_int_equal(err.line, 2);
    assert_int_equal(err.column, 15);
}

static bool refuse(void *context, const char *file, uint64_t offset, struct mkb_slice bytes)
{
    (void)context, (void)file, (void)offset, (void)bytes;
    return false;
}

TEST(a_writer_can_stop_the_build)
{
    const struct mkb_build_options options = {.scenario = SCENARIO("steps: []")};
    struct mkb_error err = {0};

    assert_false(mkb_build_callback(&options, refuse, NULL, NULL, &err));
    assert_int_equal(err.status, MKB_INTERRUPTED);
}

/* The session's name, a letter for the kind, and the second. */
static void note(void *context, const struct mkb_happening *happening)
{
    if (happening->kind != MKB_STEP_STARTS)
        mkb_put_format(context, "%.*s%c%d ", MKB_SHOW(mkb_session_name(happening->session)),
                       " <|>."[happening->kind], (int)(happening->time / 1000000 % 100));
}

TEST(an_observer_sees_statements_wait)
{
    const struct mkb_scenario_input input =
        SCENARIO("setup: [CREATE TABLE t (a INT KEY), INSERT INTO t VALUES (1)]\n"
                 "steps:\n"
                 "- {session: a, takes: 5s, sql: DELETE FROM t}\n"
                 "- {session: b, waits: true, sql: INSERT INTO t VALUES (1)}\n");
    struct mkb_error err = {0};
    struct mkb_buf seen = {0};
    struct mkb_directory_sink files;
    struct mkb_staging *staging = mkb_staging_open(NULL, &err);
    struct mkb_scenario *scenario = mkb_scenario_compile(&input, &err);
    const struct mkb_run_options options = {
        .log.sink = mkb_directory_sink(&files, staging), .context = &seen, .observe = note};
    struct mkb_runner *runner = mkb_runner_new(scenario, &options, &err);

    assert_true(mkb_runner_step(runner, &err));
    assert_string_equal(mkb_buf_text(&seen), "a<1 ");
    assert_true(mkb_runner_step(runner, &err));
    assert_true(mkb_runner_done(runner));
    assert_true(mkb_runner_end(runner, &err));
    assert_string_equal(mkb_buf_text(&seen), "a<1 b<2 b|2 a.6 b>6 b.6 ");
    mkb_runner_free(runner);
    mkb_directory_sink_free(&files);
    mkb_staging_free(staging);
    mkb_scenario_free(scenario);
    mkb_buf_free(&seen);
}

TEST(a_staged_file_appears_only_when_it_is_committed)
{
    struct mkb_error err = {0};
    struct mkb_staging *folder = mkb_staging_open(NULL, &err);
    struct mkb_path path = mkb_staging_final_path(folder, "file");

    for (int commits = 0; commits < 2; commits++) {
        struct mkb_staged_file file;

        assert_ok(mkb_staged_file_open(&file, path.text, &err), &err);
        assert_ok(mkb_write(file.fd, MKB_LITERAL("text"), file.name, &err), &err);
        assert_ok(!commits || mkb_staged_file_commit(&file, &err), &err);
        mkb_staged_file_close(&file);
        assert_int_equal(remove(path.text) == 0, commits);
    }
    mkb_staging_free(folder);
    assert_int_not_equal(remove(dirname(path.text)), 0);
}

TEST(units_are_exact_or_refused)
{
    static const struct {
        bool (*parse)(struct mkb_slice text, uint64_t *value);
        const char *text;
        uint64_t value; /* 0 if it is refused */
    } cases[] = {
        {mkb_parse_count, "1,000,000", 1000000},
        {mkb_parse_count, "2.5e3", 2500},
        {mkb_parse_count, "1,5", 0},
        {mkb_parse_count, "1.5", 0},
        {mkb_parse_count, "18446744073709551615", UINT64_MAX},
        {mkb_parse_count, "18446744073709551616", 0},
        {mkb_parse_size, "1.5k", 1536},
        {mkb_parse_size, "2 GB", 2000000000},
        {mkb_parse_size, "2GiB", UINT64_C(2) << 30},
        {mkb_parse_size, "99999P", 0},
        {mkb_parse_size, "G", 0},
        {mkb_parse_duration, "1h 30 min", 5400000000},
        {mkb_parse_duration, "0.25", 250000},
        {mkb_parse_duration, "1m30", 0},
        {mkb_parse_duration, "-1s", 0},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        uint64_t value = 0;

        assert_int_equal(cases[i].parse(mkb_slice_text(cases[i].text), &value),
                         cases[i].value != 0);
        assert_int_equal(value, cases[i].value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_gets_each_file_as_a_server_leaves_it),
        cmocka_unit_test(a_failure_has_its_place_and_leaves_no_files),
        cmocka_unit_test(a_writer_can_stop_the_build),
        cmocka_unit_test(an_observer_sees_statements_wait),
        cmocka_unit_test(a_staged_file_appears_only_when_it_is_committed),
        cmocka_unit_test(units_are_exact_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
