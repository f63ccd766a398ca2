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

#include "base/file.h"
#include "base/staging.h"
#include "fault_jobs.h"
#include "faults.h"
#include "unit.h"

static char scratch[PATH_MAX];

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
    options.update_golden = run == job_update_golden;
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
                         uint64_t earlier_hash)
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
    if (err->status != fault_status() || !err->message[0])
        return "names another cause";
    return NULL;
}

struct sweep {
    job *run;
    enum fault_kind kind;
    size_t samples; /* for a long job: how many of its faults to try, evenly spread; else 0 */
};

static void survives_each_fault(void **state)
{
    const struct sweep *sweep = *state;
    size_t failures = 0, wrong = 0;

    write_earlier_output(sweep->run);

    uint64_t earlier_hash = hash_output();
    struct attempt right = attempt(sweep->run, sweep->kind, 0, earlier_hash), found;

    assert_ok(right.ok, &right.err);

    const char *factor = getenv("MORE_FAULTS");
    size_t samples = sweep->samples * (factor ? strtoul(factor, NULL, 10) : 1);
    size_t step = samples ? right.fault.calls / samples + 1 : 1;

    for (size_t nth = 1; nth == 1 || found.fault.fired; nth += step) {
        found = attempt(sweep->run, sweep->kind, nth, earlier_hash);

        /* The C library keeps some of what it makes on first use. A leak comes again. */
        if (found.fault.leaks)
            found = attempt(sweep->run, sweep->kind, nth, earlier_hash);

        const char *verdict = judge(&found, &right, earlier_hash);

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
    struct mkb_build_options options = job_options();
    struct mkb_error err = {0};

    (void)state;
    snprintf(scratch, sizeof scratch, "%s/faults-XXXXXX", mkb_temporary_folder());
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
#define SAMPLE(run, kind, samples) \
    {#run " " #kind, survives_each_fault, NULL, NULL, &(struct sweep){job_##run, kind, samples}}
/* clang-format on */
#define SWEEP(run, kind) SAMPLE(run, kind, 0)

/*
 * Arguments: a pattern that picks sweeps, and another scenario to take for `job_sample`.
 * MORE_FAULTS=N takes N times as many samples.
 */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        SWEEP(build_checked, FAULT_APPEND),  SWEEP(build_checked, FAULT_FILE),
        SWEEP(build_replica, FAULT_MEMORY),  SWEEP(build_replica, FAULT_FILE),
        SWEEP(update_golden, FAULT_FILE),    SWEEP(build_in_memory, FAULT_MEMORY),
        SWEEP(build_paths, FAULT_APPEND),    SWEEP(build_catalog, FAULT_FILE),
        SWEEP(verify, FAULT_MEMORY),         SWEEP(verify, FAULT_FILE),
        SWEEP(dump, FAULT_MEMORY),           SWEEP(sum_up_and_compare, FAULT_MEMORY),
        SWEEP(read_rows, FAULT_APPEND),      SWEEP(draw_timeline, FAULT_MEMORY),
        SWEEP(draw_timeline, FAULT_FILE),    SWEEP(damage, FAULT_MEMORY),
        SWEEP(damage, FAULT_FILE),           SWEEP(import, FAULT_MEMORY),
        SWEEP(import, FAULT_FILE),           SWEEP(import_masked, FAULT_APPEND),
        SWEEP(build_imported, FAULT_MEMORY), SWEEP(build_answers, FAULT_APPEND),
        SWEEP(build_answers, FAULT_FILE),    SAMPLE(build_in_threads, FAULT_MEMORY, 40),
        SWEEP(build_in_threads, FAULT_FILE), SAMPLE(corpus, FAULT_MEMORY, 8),
        SAMPLE(corpus, FAULT_FILE, 4),       SWEEP(serve_scenario, FAULT_MEMORY),
        SWEEP(serve_scenario, FAULT_FILE),   SWEEP(serve_logs, FAULT_APPEND),
        SWEEP(serve_logs, FAULT_FILE),       SWEEP(write_rows, FAULT_APPEND),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (!realpath("tests/faults/shop.yaml", job_scenario) ||
        !realpath("tests/faults/paths.yaml", job_paths) ||
        !realpath(argc > 2 ? argv[2] : "scenarios/mariadb.yaml", job_sample))
        return EXIT_FAILURE;
    return cmocka_run_group_tests(tests, enter_scratch, remove_scratch);
}
