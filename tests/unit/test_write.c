/* Writing rows through the library gives the log of the same scenario in YAML. */
#include "mkbinlog/write.h"

#include <stdio.h>

#include "base/buf.h"
#include "base/random.h"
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

enum {
    MANY = 40000
};

struct bulk {
    struct mkb_datum rows[MANY][3];
};

static bool fill_bulk(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
{
    const struct bulk *bulk = context;
    struct mkb_table *t = mkb_write_find_table(writer, "t", err);

    return t && mkb_write_set_time(writer, 1000000000, err) &&
           mkb_write_rows(writer, t, NULL, bulk->rows[0], MANY / 2, err) &&
           mkb_write_rows(writer, t, NULL, bulk->rows[MANY / 2], MANY / 2, err) &&
           mkb_write_rows(writer, t, bulk->rows[0], NULL, MANY / 2, err) &&
           mkb_write_rows(writer, t, bulk->rows[0], NULL, MANY, err);
}

/* Some rows need converting, and a late one leaves a column out. */
static void make_rows(struct bulk *bulk)
{
    for (int i = 0; i < MANY; i++) {
        struct mkb_datum *row = bulk->rows[i];

        row[0] = (struct mkb_datum){MKB_DATUM_INT, i - 9};
        row[1] = (struct mkb_datum){i % 7 ? MKB_DATUM_TEXT : MKB_DATUM_NULL,
                                    .text = i % 9000 == 8999 ? "\xc3\xa9" : &"abcdefghi"[i % 10]};
        row[2] = (struct mkb_datum){MKB_DATUM_INT, i % 256 - 128};
    }
    bulk->rows[MANY - 5000][1].kind = MKB_DATUM_LEFT_OUT;
}

static void put_step(struct mkb_buf *out, const char *verb, const struct bulk *bulk, int first,
                     int count)
{
    mkb_put_format(out, "- {at: 1000, rows: {%s: t, values: [", verb);
    for (int i = first; i < first + count; i++) {
        const struct mkb_datum *row = bulk->rows[i];

        mkb_put_format(out, "{a: %d, c: %d", (int)row[0].integer, (int)row[2].integer);
        if (row[1].kind != MKB_DATUM_LEFT_OUT)
            mkb_put_format(out, row[1].kind == MKB_DATUM_TEXT ? ", b: '%s'" : ", b: null",
                           row[1].text);
        mkb_put_text(out, "},");
    }
    mkb_put_text(out, "]}}\n");
}

/* The third transaction's logical clock shows whether the keys of the others were taken. */
TEST(large_statements_are_those_of_the_scenario)
{
    static const char *const servers[] = {"{}", "{binlog_row_image: MINIMAL}",
                                          "{binlog_transaction_compression: ON}"};
    static struct bulk bulk;

    make_rows(&bulk);
    for (size_t i = 0; i < MKB_COUNT(servers); i++) {
        struct mkb_buf text = {0};
        struct mkb_built_files expected, built;
        struct mkb_error err = {0};

        mkb_put_format(&text,
                       "server: %s\nsteps:\n- {table: {name: t, primary_key: a, "
                       "columns: [a: int not null, b: varchar(9), c: tinyint not null]}}\n",
                       servers[i]);

        struct mkb_build_options by_calls = {
            .scenario = {.write = fill_bulk, .write_context = &bulk},
            .threads = 3,
            .verify = i == 0};
        size_t start = text.size;

        put_step(&text, "insert", &bulk, 0, MANY / 2);
        put_step(&text, "insert", &bulk, MANY / 2, MANY / 2);
        put_step(&text, "delete", &bulk, 0, MANY / 2);
        put_step(&text, "delete", &bulk, 0, MANY);
        by_calls.scenario.text = mkb_slice_of(text.data, start);
        assert_ok(mkb_build_memory(&by_calls, &built, NULL, &err), &err);
        assert_ok(
            mkb_build_memory(&(struct mkb_build_options){.scenario.text = mkb_buf_slice(&text)},
                             &expected, NULL, &err),
            &err);
        assert_int_equal(built.files[0].size, expected.files[0].size);
        assert_memory_equal(built.files[0].bytes, expected.files[0].bytes, built.files[0].size);
        mkb_built_files_free(&expected);
        mkb_built_files_free(&built);
        mkb_buf_free(&text);
    }
}

TEST(a_wrong_value_in_a_large_statement_fails_the_build)
{
    static struct bulk bulk;
    const struct mkb_build_options options = {
        .scenario =
            {.text = MKB_LITERAL(
                 "steps:\n- table: {name: t, columns: [int, varchar(9), c: tinyint not null]}"),
             .write = fill_bulk,
             .write_context = &bulk},
        .threads = 3};
    struct mkb_built_files built;
    struct mkb_error err = {0};

    make_rows(&bulk);
    bulk.rows[5000][2].integer = -129;
    assert_false(mkb_build_memory(&options, &built, NULL, &err));
    assert_string_equal(err.message, "-129 is out of range (column 'c')");
    bulk.rows[5000][2].kind = MKB_DATUM_NULL;
    assert_false(mkb_build_memory(&options, &built, NULL, &err));
    assert_string_equal(err.message, "column 'c' is NOT NULL; give it a value");
}

/* Calls of the library, each beside the step that says the same. */
struct mirror {
    struct mkb_random random;
    struct mkb_buf steps;
    bool in_transaction;
};

static bool mirror_sql(struct mirror *mirror, struct mkb_row_writer *writer, struct mkb_error *err)
{
    static const char *const statements[] = {"INSERT INTO real_table VALUES (1)",
                                             "SET pseudo_thread_id = 7",
                                             "SET pseudo_thread_id = 8",
                                             "SET sql_log_bin = 0",
                                             "SET sql_log_bin = 1",
                                             "SET sql_log_bin = 1"};
    const char *sql = mirror->in_transaction ? "COMMIT" : "BEGIN";

    if (mirror->in_transaction || mkb_random_below(&mirror->random, 4) == 0)
        mirror->in_transaction = !mirror->in_transaction;
    else
        sql = statements[mkb_random_below(&mirror->random, MKB_COUNT(statements))];
    mkb_put_format(&mirror->steps, "sql: '%s'}\n", sql);
    return mkb_write_sql(writer, sql, err);
}

static bool mirror_rows(struct mirror *mirror, struct mkb_row_writer *writer, int id,
                        struct mkb_error *err)
{
    static const char *const names[] = {"plain", "plain", "dated", "other"};
    static char text[200000];
    const char *name = names[id / 20 % MKB_COUNT(names)];
    bool deletes = id % 23 > 19, is_null = mkb_random_below(&mirror->random, 3) == 0;
    struct mkb_table *table = mkb_write_find_table(writer, name, err);
    struct mkb_datum rows[2][2] = {
        {{MKB_DATUM_INT, id}, {is_null ? MKB_DATUM_NULL : MKB_DATUM_TEXT, .text = "2020-02-02"}},
        {{MKB_DATUM_INT, -id}, {MKB_DATUM_NULL}}};

    /* It fills a chunk of the cache, and the next row starts another. */
    if (id % 80 == 5)
        rows[0][1].text = memset(text, 'x', sizeof text - 1);
    mkb_put_format(&mirror->steps, "rows: {%s: %s, values: [[%d, %s], [%d, null]]}}\n",
                   deletes ? "delete" : "insert", name, id, is_null ? "null" : rows[0][1].text,
                   -id);
    return table && mkb_write_rows(writer, table, deletes ? rows[0] : NULL,
                                   deletes ? NULL : rows[0], 2, err);
}

static bool fill_mirrored(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
{
    struct mirror *mirror = context;
    bool ok = true;

    for (int id = 1; ok && (id < 800 || mirror->in_transaction); id++) {
        mkb_put_format(&mirror->steps, "- {at: %d.%d, ", 1000 + id / 10, id % 10);
        ok = mkb_write_set_time(writer, (10000 + id) * INT64_C(100000), err) &&
             (mkb_random_below(&mirror->random, 8) ? mirror_rows(mirror, writer, id, err)
                                                   : mirror_sql(mirror, writer, err));
    }
    return ok;
}

TEST(repeated_statements_are_those_of_the_scenario)
{
    static const char *const versions[] = {"8.4.2", "5.7.20", "10.11.19-MariaDB"};

    for (size_t i = 0; i < MKB_COUNT(versions); i++) {
        struct mirror mirror = {.random.seed = i};
        struct mkb_built_files expected, built;
        struct mkb_error err = {0};
        char start[500];

        snprintf(start, sizeof start,
                 "server: {version: %s}\nsteps:\n- CREATE TABLE real_table (a INT)\n"
                 "- table: {name: plain, primary_key: a, columns: [a: int not null, longtext]}\n"
                 "- table: {name: other, columns: [int, text]}\n"
                 "- table: {name: dated, columns: [int, timestamp]}\n",
                 versions[i]);
        mkb_put_text(&mirror.steps, start);

        const struct mkb_build_options by_calls = {.scenario = {.text = mkb_slice_text(start),
                                                                .write = fill_mirrored,
                                                                .write_context = &mirror}};

        assert_ok(mkb_build_memory(&by_calls, &built, NULL, &err), &err);

        const struct mkb_build_options by_yaml = {.scenario.text = mkb_buf_slice(&mirror.steps)};

        assert_ok(mkb_build_memory(&by_yaml, &expected, NULL, &err), &err);
        assert_int_equal(built.files[0].size, expected.files[0].size);
        assert_memory_equal(built.files[0].bytes, expected.files[0].bytes, built.files[0].size);
        mkb_built_files_free(&expected);
        mkb_built_files_free(&built);
        mkb_buf_free(&mirror.steps);
    }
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
        cmocka_unit_test(large_statements_are_those_of_the_scenario),
        cmocka_unit_test(repeated_statements_are_those_of_the_scenario),
        cmocka_unit_test(a_wrong_value_in_a_large_statement_fails_the_build),
        cmocka_unit_test(a_wrong_value_fails_the_build),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
