/*
 * Each job runs once for each of its allocations or file operations, with that one failing. It must
 * fail cleanly and leave the earlier output whole, or succeed with the usual bytes; and not leak.
 */
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/staging.h"
#include "faults.h"
#include "mkbinlog.h"
#include "unit.h"

/* For the jobs that write one file. The earlier output has it. */
#define ONE_FILE "out/changes.jsonl"

static char scenario[4096], sample[4096], scratch[4096];

/*
 * A job writes below out/ or to `text`. It may read logs/ and golden/, which hold the scenario's.
 */
typedef bool job(FILE *text, struct mkb_error *err);

static struct mkb_build_options usual(void)
{
    return (struct mkb_build_options){.scenario.path = scenario, .threads = 1};
}

static bool build_checked(FILE *text, struct mkb_error *err)
{
    struct mkb_build_options options = usual();

    (void)text;
    options.verify = true;
    options.expect = MKB_EXPECT_CHANGES;
    options.golden = "golden";
    return mkb_build_directory(&options, "out", NULL, err);
}

static bool build_replica(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.path = scenario, .replica.wanted = true};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

static bool update_golden(FILE *text, struct mkb_error *err)
{
    struct mkb_build_options options = usual();

    (void)text;
    options.golden = "out";
    options.update_golden = true;
    return mkb_build_directory(&options, NULL, NULL, err);
}

static bool build_in_memory(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {
        .scenario.path = sample, .threads = 1, .verify = true};
    struct mkb_built_files built;

    if (!mkb_build_memory(&options, &built, NULL, err))
        return false;
    for (size_t i = 0; i < built.count; i++)
        fwrite(built.files[i].bytes, 1, built.files[i].size, text);
    mkb_built_files_free(&built);
    return true;
}

static bool build_catalog(FILE *text, struct mkb_error *err)
{
    const struct mkb_catalog_options options = {.names = (const char *[]){"incident", "rotation"},
                                                .name_count = 2};

    (void)text;
    return mkb_catalog_build(&options, "out", NULL, err);
}

static bool verify(FILE *text, struct mkb_error *err)
{
    struct mkb_log_totals totals;

    return mkb_verify("logs", &totals, err) && fwrite(&totals, sizeof totals, 1, text);
}

static bool dump(FILE *text, struct mkb_error *err)
{
    struct mkb_dump_options options = {.tree_rows = 5};

    for (; options.format <= MKB_DUMP_CHANGES; options.format++) {
        if (!mkb_dump("logs", &options, text, err))
            return false;
    }
    return true;
}

static bool sum_up_and_compare(FILE *text, struct mkb_error *err)
{
    return mkb_stats("logs", &(struct mkb_stats_options){.top = 3}, text, err) &&
           mkb_diff("logs", "golden", NULL, text, err);
}

static bool read_rows(FILE *text, struct mkb_error *err)
{
    struct mkb_binlog *binlog = mkb_binlog_open("logs", err);
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;
    bool ok = binlog;

    while (ok && (ok = mkb_binlog_next_event(binlog, &event, err)) && event) {
        fprintf(text, "%.*s", MKB_SHOW(event->gtid));
        while ((ok = mkb_binlog_next_row(binlog, &row, err)) && row) {
            for (size_t i = 0; row->after && i < row->column_count; i++)
                fprintf(text, "%.*s", MKB_SHOW(row->after[i].text));
        }
    }
    mkb_binlog_close(binlog);
    return ok;
}

static bool draw_timeline(FILE *text, struct mkb_error *err)
{
    const struct mkb_timeline_options options = {.scenario.path = sample,
                                                 .format = MKB_TIMELINE_HTML};

    (void)text;
    return mkb_timeline_write(&options, ONE_FILE, err);
}

static bool damage(FILE *text, struct mkb_error *err)
{
    const struct mkb_damage_options options = {.fault = mkb_fault_kind_at(0)->name};

    (void)text;
    return mkb_damage("logs", &options, "out", NULL, err);
}

static bool import(FILE *text, struct mkb_error *err)
{
    (void)text;
    return mkb_import("logs", &(struct mkb_import_options){0}, ONE_FILE, NULL, err);
}

static bool write_a_row(void *context, struct mkb_row_writer *writer, struct mkb_error *err)
{
    const char *columns[] = {"id: int not null", "doc: json"};
    const struct mkb_datum row[] = {{MKB_DATUM_INT, 1}, {MKB_DATUM_TEXT, .text = "[1]"}};
    struct mkb_table *table = mkb_write_describe_table(writer, "t", columns, 2, 1, err);

    (void)context;
    return table && mkb_write_rows(writer, table, NULL, row, 1, err);
}

static bool build_imported(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.path = "imported.yaml", .threads = 1};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

static bool write_rows(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.write = write_a_row, .threads = 1};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

static uint64_t tree_hash;

/* A sum, so that the order of the walk does not matter. */
static int hash_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    static uint8_t bytes[1 << 20];
    int fd = type == FTW_F ? open(path, O_RDONLY) : -1;
    ssize_t size = fd < 0 ? 0 : read(fd, bytes, sizeof bytes);

    (void)status, (void)walk;
    assert_in_range(size, 0, sizeof bytes - 1);
    tree_hash += XXH3_64bits_withSeed(bytes, (size_t)size, XXH3_64bits(path, strlen(path)));
    return fd < 0 ? 0 : close(fd);
}

static uint64_t hash_output(void)
{
    tree_hash = 0;
    assert_int_equal(nftw("out", hash_entry, 8, FTW_PHYS), 0);
    return tree_hash;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_tree(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Of its files, the jobs replace some and must remove another. */
static void write_earlier_output(job *run)
{
    const char *sql = "CREATE TABLE t (id INT); FLUSH LOGS; FLUSH LOGS";
    struct mkb_build_options options = {.scenario = {.text = mkb_slice_text(sql), .is_sql = true},
                                        .expect = MKB_EXPECT_CHANGES};
    struct mkb_error err = {0};

    remove_tree("out");
    options.update_golden = run == update_golden;
    options.golden = options.update_golden ? "out" : NULL;
    assert_ok(mkb_build_directory(&options, options.golden ? NULL : "out", NULL, &err), &err);
}

struct attempt {
    bool ok;
    struct mkb_error err;
    struct fault_outcome fault;
    uint64_t text_hash, output_hash;
};

static struct attempt attempt(job *run, enum fault_kind kind, size_t nth, uint64_t earlier_hash)
{
    static char bytes[1 << 20];
    FILE *text = fmemopen(bytes, sizeof bytes, "w");
    struct attempt result = {0};

    assert_int_equal(setvbuf(text, NULL, _IONBF, 0), 0);
    fault_start(kind, nth);
    result.ok = run(text, &result.err);
    result.fault = fault_stop();
    result.text_hash = XXH3_64bits(bytes, (size_t)ftell(text));
    assert_int_equal(fclose(text), 0);

    /* If it is the last tidying up that fails, the next build does it. */
    if (result.ok && result.fault.fired)
        mkb_staging_free(mkb_staging_open("out", &(struct mkb_error){0}));
    result.output_hash = hash_output();
    if (result.output_hash != earlier_hash)
        write_earlier_output(run);
    return result;
}

static const char *judge(const struct attempt *found, const struct attempt *right,
                         enum fault_kind kind, uint64_t earlier_hash)
{
    const struct mkb_error *err = &found->err;

    if (found->fault.leaks)
        return "leaks";
    if (found->ok)
        return found->text_hash != right->text_hash || found->output_hash != right->output_hash
                   ? "succeeds with other bytes"
                   : NULL;
    if (found->output_hash != earlier_hash)
        return "changes the earlier output";
    if (err->status != (kind == FAULT_FILE ? MKB_IO_ERROR : MKB_NO_MEMORY) || !err->message[0])
        return "names another cause";
    return NULL;
}

struct sweep {
    job *run;
    enum fault_kind kind;
};

static void survives_each_fault(void **state)
{
    const struct sweep *sweep = *state;
    size_t failures = 0, wrong = 0;

    write_earlier_output(sweep->run);

    uint64_t earlier_hash = hash_output();
    struct attempt right = attempt(sweep->run, sweep->kind, 0, earlier_hash), found;

    assert_ok(right.ok, &right.err);
    for (size_t nth = 1; nth == 1 || found.fault.fired; nth++) {
        found = attempt(sweep->run, sweep->kind, nth, earlier_hash);

        /* The C library keeps some of what it makes on first use. A leak comes again. */
        if (found.fault.leaks)
            found = attempt(sweep->run, sweep->kind, nth, earlier_hash);

        const char *verdict = judge(&found, &right, sweep->kind, earlier_hash);

        if (verdict)
            print_error("fault %zu %s: %s\n", nth, verdict, found.err.message);
        wrong += verdict != NULL;
        failures += !found.ok;
    }
    print_message("%zu faults ended in an error\n", failures);
    assert_int_equal(wrong, 0);
    assert_true(failures > 0);
}

static int enter_scratch(void **state)
{
    const char *temporary = getenv("TMPDIR");
    struct mkb_build_options options = usual();
    struct mkb_error err = {0};

    (void)state;
    snprintf(scratch, sizeof scratch, "%s/faults-XXXXXX", temporary ? temporary : "/tmp");
    assert_true(mkdtemp(scratch) != NULL);
    assert_int_equal(chdir(scratch), 0);
    options.expect = MKB_EXPECT_CHANGES;
    options.golden = "golden";
    options.update_golden = true;
    assert_ok(mkb_build_directory(&options, "logs", NULL, &err), &err);
    assert_ok(mkb_import("logs", &(struct mkb_import_options){0}, "imported.yaml", NULL, &err),
              &err);
    return 0;
}

static int remove_scratch(void **state)
{
    (void)state;
    return remove_tree(scratch);
}

/* clang-format off */
#define SWEEP(run, kind) {#run " " #kind, survives_each_fault, NULL, NULL, &(struct sweep){run, kind}}
/* clang-format on */

/* Arguments: a pattern that picks sweeps, and another scenario to take for `sample`. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        SWEEP(build_checked, FAULT_APPEND),
        SWEEP(build_checked, FAULT_FILE),
        SWEEP(build_replica, FAULT_MEMORY),
        SWEEP(build_replica, FAULT_FILE),
        SWEEP(update_golden, FAULT_FILE),
        SWEEP(build_in_memory, FAULT_MEMORY),
        SWEEP(build_catalog, FAULT_FILE),
        SWEEP(verify, FAULT_MEMORY),
        SWEEP(verify, FAULT_FILE),
        SWEEP(dump, FAULT_MEMORY),
        SWEEP(sum_up_and_compare, FAULT_MEMORY),
        SWEEP(read_rows, FAULT_APPEND),
        SWEEP(draw_timeline, FAULT_MEMORY),
        SWEEP(draw_timeline, FAULT_FILE),
        SWEEP(damage, FAULT_MEMORY),
        SWEEP(damage, FAULT_FILE),
        SWEEP(import, FAULT_MEMORY),
        SWEEP(import, FAULT_FILE),
        SWEEP(build_imported, FAULT_MEMORY),
        SWEEP(write_rows, FAULT_APPEND),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (!realpath("tests/faults/shop.yaml", scenario) ||
        !realpath(argc > 2 ? argv[2] : "scenarios/mariadb.yaml", sample))
        return EXIT_FAILURE;
    return cmocka_run_group_tests(tests, enter_scratch, remove_scratch);
}
