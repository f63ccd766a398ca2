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
#include "serve/service.h"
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

/* Which thread meets the Nth fault differs from run to run. */
static bool build_in_threads(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {
        .scenario.text = MKB_LITERAL(
            "setup: ['CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(600))']\n"
            "steps:\n"
            "  - generate: {transactions: 4, each: [{insert: t, rows: 500}]}\n"
            "  - SET GLOBAL binlog_transaction_compression = ON\n"
            "  - {session: b, generate: {transactions: 3, each: [{update: t, rows: 20}]}}\n"),
        .threads = 3,
        .verify = true};

    (void)text;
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

/* No two maskings are alike, so this gives what must not differ: the events, and what leaks. */
static bool import_masked(FILE *text, struct mkb_error *err)
{
    static char masked[1 << 16];
    struct mkb_import_summary summary;

    if (!mkb_import("logs", &(struct mkb_import_options){.mask = true}, "masked.yaml", &summary,
                    err))
        return false;
    fault_pause();

    int fd = open("masked.yaml", O_RDONLY);

    masked[MKB_MAX(read(fd, masked, sizeof masked - 1), 0)] = '\0';
    close(fd);
    return fwrite(&summary, sizeof summary, 1, text) &&
           fprintf(text, "%d %d", !strstr(masked, "POINT(1 2)"), !strstr(masked, "Dropped"));
}

static bool corpus(FILE *text, struct mkb_error *err)
{
    const struct mkb_corpus_options options = {.count = 2,
                                               .versions = "8.4",
                                               .types = "char",
                                               .forms = MKB_CORPUS_EVENTS | MKB_CORPUS_PACKETS |
                                                        MKB_CORPUS_GO | MKB_CORPUS_DICTIONARY};

    return mkb_corpus(&options, "out", text, err);
}

/* A client learns of a fault by an error packet, or by losing its connection. */
static bool check_reply(const struct mkb_connection *connection, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&connection->out.bytes));

    if (connection->state == MKB_CLOSED)
        return mkb_fail(err, fault_status(), "the connection is closed");
    while (in.left) {
        struct mkb_slice packet = mkb_take(&in, mkb_take_le(&in, 4) & MKB_LARGEST_PAYLOAD);

        if (!packet.size || packet.data[0] != 0xff)
            continue;
        packet = mkb_slice_after(packet, strlen("\xff..#HY000"));
        return mkb_fail(err,
                        mkb_slice_starts_with(packet, MKB_LITERAL("out of memory")) ? MKB_NO_MEMORY
                        : mkb_slice_starts_with(packet, MKB_LITERAL("cannot "))     ? MKB_IO_ERROR
                                                                                    : MKB_INVALID,
                        "%.*s", MKB_SHOW(packet));
    }
    return true;
}

static bool ask(struct mkb_connection *connection, struct mkb_slice payload, FILE *text,
                struct mkb_error *err)
{
    connection->out.bytes.size = 0;
    mkb_put_le(&connection->in, payload.size, 3);
    mkb_put_byte(&connection->in, connection->state == MKB_AWAITS_LOGIN);
    mkb_put_slice(&connection->in, payload);
    mkb_connection_step(connection);
    if (!check_reply(connection, err))
        return false;
    return fwrite(connection->out.bytes.data, connection->out.bytes.size, 1, text);
}

/* The server without its sockets, whose allocations are libuv's. */
static bool converse(const struct mkb_serve_options *options, const struct mkb_slice *commands,
                     size_t count, FILE *text, struct mkb_error *err)
{
    static const uint8_t random[MKB_SCRAMBLE_SIZE], login[34] = {0, 0x82};
    struct mkb_connection *connection = NULL;
    struct mkb_service service;
    bool ok = mkb_service_init(&service, options, err) &&
              ((connection = mkb_connection_open(&service, random)) || mkb_fail_memory(err)) &&
              ask(connection, mkb_slice_of(login, sizeof login), text, err);

    for (size_t i = 0; ok && i < count; i++)
        ok = ask(connection, commands[i], text, err);
    if (service.failure.status) {
        *err = service.failure;
        ok = false;
    }
    mkb_service_free(&service);
    return ok;
}

#define QUERY(sql) MKB_LITERAL("\x03" sql)
#define ASK_FOR_CHECKSUMS QUERY("SET @master_binlog_checksum = @@global.binlog_checksum")

static bool serve_scenario(FILE *text, struct mkb_error *err)
{
    const struct mkb_serve_options options = {
        .input.text = MKB_LITERAL(
            "serve:\n"
            "  answers: [{query: SHOW ENGINES, columns: [Engine], rows: [[InnoDB]]}]\n"
            "  faults: [{do: failover, transaction: 3, type: Xid, bytes: 9}]\n"
            "steps:\n"
            "  - CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9) DEFAULT 'x', n INT AS (id + 1))\n"
            "  - INSERT INTO t (id, s) VALUES (1, 'b'), (2, 'a')\n"
            "  - mark: now\n"
            "  - DELETE FROM t WHERE id = 2\n")};
    const struct mkb_slice commands[] = {
        QUERY("USE test"),
        QUERY("SHOW ENGINES"),
        QUERY("SHOW VARIABLES LIKE 'gtid%'"),
        QUERY("SHOW FULL COLUMNS FROM t"),
        QUERY("SHOW CREATE TABLE t"),
        QUERY("SHOW TABLES"),
        QUERY("SELECT * FROM t ORDER BY s"),
        QUERY("SELECT MAX(s), GTID_SUBTRACT(@@gtid_executed, '') FROM t"),
        MKB_LITERAL("\x16SELECT s FROM t WHERE id = ?"),
        MKB_LITERAL("\x17\1\0\0\0\0\1\0\0\0\0\1\1\0\2"), /* run it with 2 */
        QUERY("MKBINLOG RELEASE"),
        ASK_FOR_CHECKSUMS,
        MKB_LITERAL("\x1e\1\0\7\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0"), /* dump from no GTIDs */
    };

    return converse(&options, commands, MKB_COUNT(commands), text, err);
}

static bool serve_logs(FILE *text, struct mkb_error *err)
{
    const struct mkb_slice commands[] = {
        QUERY("SELECT @@gtid_purged, @@gtid_executed"), ASK_FOR_CHECKSUMS,
        MKB_LITERAL("\x12\4\0\0\0\1\0\7\0\0\0"), /* dump from the start */
    };

    return converse(&(struct mkb_serve_options){.input.path = "logs"}, commands,
                    MKB_COUNT(commands), text, err);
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
#define SAMPLE(run, kind, samples) \
    {#run " " #kind, survives_each_fault, NULL, NULL, &(struct sweep){run, kind, samples}}
/* clang-format on */
#define SWEEP(run, kind) SAMPLE(run, kind, 0)

/*
 * Arguments: a pattern that picks sweeps, and another scenario to take for `sample`. MORE_FAULTS=N
 * takes N times as many samples.
 */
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
        SWEEP(import_masked, FAULT_APPEND),
        SWEEP(build_imported, FAULT_MEMORY),
        SAMPLE(build_in_threads, FAULT_MEMORY, 40),
        SWEEP(build_in_threads, FAULT_FILE),
        SAMPLE(corpus, FAULT_MEMORY, 8),
        SAMPLE(corpus, FAULT_FILE, 4),
        SWEEP(serve_scenario, FAULT_MEMORY),
        SWEEP(serve_scenario, FAULT_FILE),
        SWEEP(serve_logs, FAULT_APPEND),
        SWEEP(serve_logs, FAULT_FILE),
        SWEEP(write_rows, FAULT_APPEND),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (!realpath("tests/faults/shop.yaml", scenario) ||
        !realpath(argc > 2 ? argv[2] : "scenarios/mariadb.yaml", sample))
        return EXIT_FAILURE;
    return cmocka_run_group_tests(tests, enter_scratch, remove_scratch);
}
