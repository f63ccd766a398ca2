/* Writing rows through the library gives the log of the same scenario in YAML. */
#include "mkbinlog/write.h"

#include "unit.h"

static const char scenario[] =
    "steps:\n"
    "- {at: 1000, sql: 'CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) DEFAULT \"d\")'}\n"
    "- table: {name: x.u, columns: [id: bigint unsigned not null, double, blob], primary_key: id}\n"
    "- {at: 2000, sql: BEGIN}\n"
    "- {at: 2000, rows: {insert: t, values: [[-1, ''], {id: 2}]}}\n"
    "- {at: 2000, rows: {insert: x.u, values: [[18446744073709551615, 0.1, x'00ff']]}}\n"
    "- {at: 2000, rows: {update: x.u, values: [{before: [7, null, b], after: [8, 0.5, null]}]}}\n"
    "- {at: 2000, rows: {delete: x.u, values: [[8, 0.5, null]]}}\n"
    "- {at: 2000, rows: {update: t, values: [{before: {id: 2}, after: {v: null}}]}}\n"
    "- {at: 2000, sql: COMMIT}\n"
    "- {at: 2000, rows: {delete: t, values: [[-1, '']]}}\n";

static bool fill(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
{
    static const char *const columns[] = {"id: bigint unsigned", "double", "blob"};
    static const struct mkb_datum rows[] = {{MKB_DATUM_INT, -1},
                                            {MKB_DATUM_TEXT, .text = ""},
                                            {MKB_DATUM_INT, 2},
                                            {MKB_DATUM_LEFT_OUT}};
    static const struct mkb_datum nulled[] = {{MKB_DATUM_LEFT_OUT}, {MKB_DATUM_NULL}};
    static const struct mkb_datum other[] = {{MKB_DATUM_UINT, -1},
                                             {MKB_DATUM_DOUBLE, .real = 0.1},
                                             {MKB_DATUM_STORED, .text = "\0\xff", .size = 2}};
    static const struct mkb_datum before[] = {
        {MKB_DATUM_INT, 7}, {MKB_DATUM_NULL}, {MKB_DATUM_TEXT, .text = "b"}};
    static const struct mkb_datum after[] = {
        {MKB_DATUM_INT, 8}, {MKB_DATUM_DOUBLE, .real = 0.5}, {MKB_DATUM_NULL}};
    struct mkb_table *t, *u;

    (void)context;
    return mkb_write_set_time(writer, 1000000000, err) &&
           mkb_write_sql(writer, "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) DEFAULT \"d\")",
                         err) &&
           (t = mkb_write_find_table(writer, "t", err)) &&
           (u = mkb_write_describe_table(writer, "x.u", columns, 3, 1, err)) &&
           mkb_write_set_time(writer, 2000000000, err) && mkb_write_begin(writer, err) &&
           mkb_write_rows(writer, t, NULL, rows, 2, err) &&
           mkb_write_rows(writer, u, NULL, other, 1, err) &&
           mkb_write_rows(writer, u, before, after, 1, err) &&
           mkb_write_rows(writer, u, after, NULL, 1, err) &&
           mkb_write_rows(writer, t, rows + 2, nulled, 1, err) && mkb_write_commit(writer, err) &&
           mkb_write_rows(writer, t, rows, NULL, 1, err);
}

TEST(the_log_is_that_of_the_scenario)
{
    const struct mkb_build_options by_yaml = {.scenario.text = MKB_LITERAL(scenario)};
    const struct mkb_build_options by_calls = {.scenario.write = fill, .verify = true};
    struct mkb_built_files expected, built;
    struct mkb_build_summary summary;
    struct mkb_error err = {0};

    assert_ok(mkb_build_memory(&by_yaml, &expected, NULL, &err), &err);
    assert_ok(mkb_build_memory(&by_calls, &built, &summary, &err), &err);
    assert_int_equal(summary.rows, 7);
    assert_int_equal(built.files[0].size, expected.files[0].size);
    assert_memory_equal(built.files[0].bytes, expected.files[0].bytes, built.files[0].size);
    mkb_built_files_free(&expected);
    mkb_built_files_free(&built);
}

static bool overflow(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
{
    struct mkb_table *table = mkb_write_find_table(writer, "t", err);

    (void)context;
    return table &&
           mkb_write_rows(writer, table, NULL, &(struct mkb_datum){MKB_DATUM_INT, 128}, 1, err);
}

TEST(a_wrong_value_fails_the_build)
{
    const struct mkb_build_options options = {
        .scenario = {
            .text = MKB_LITERAL("CREATE TABLE t (a TINYINT)"), .is_sql = true, .write = overflow}};
    struct mkb_built_files built;
    struct mkb_error err = {0};

    assert_false(mkb_build_memory(&options, &built, NULL, &err));
    assert_string_equal(err.message, "128 is out of range (column 'a')");
    assert_int_equal(built.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_is_that_of_the_scenario),
        cmocka_unit_test(a_wrong_value_fails_the_build),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
