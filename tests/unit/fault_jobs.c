#include "fault_jobs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "faults.h"
#include "serve/service.h"
#include "unit.h"

/* For the jobs that write one file. The earlier output has it. */
#define ONE_FILE "out/changes.jsonl"

char job_scenario[PATH_MAX], job_sample[PATH_MAX], job_paths[PATH_MAX];

struct mkb_build_options job_options(void)
{
    return (struct mkb_build_options){.scenario.path = job_scenario, .threads = 1};
}

bool job_build_checked(FILE *text, struct mkb_error *err)
{
    struct mkb_build_options options = job_options();

    (void)text;
    options.verify = true;
    options.expect = MKB_EXPECT_CHANGES;
    options.golden = "golden";
    return mkb_build_directory(&options, "out", NULL, err);
}

/* With enough generated rows for the final ones to be copied from the changes. */
bool job_build_answers(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {
        .scenario.text = MKB_LITERAL(
            "setup: ['CREATE TABLE t (id INT PRIMARY KEY, s TEXT, j JSON)']\n"
            "steps:\n"
            "  - generate: {transactions: 2, each: [{insert: t, rows: 30}, {update: t}]}\n"),
        .threads = 1,
        .expect = MKB_EXPECT_CHANGES};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

/* Which thread meets the Nth fault differs from run to run. */
bool job_build_in_threads(FILE *text, struct mkb_error *err)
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

bool job_build_replica(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.path = job_scenario,
                                              .replica.wanted = true};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

bool job_update_golden(FILE *text, struct mkb_error *err)
{
    struct mkb_build_options options = job_options();

    (void)text;
    options.golden = "out";
    options.update_golden = true;
    return mkb_build_directory(&options, NULL, NULL, err);
}

static bool build_in_memory(const char *path, FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.path = path, .threads = 1, .verify = true};
    struct mkb_built_files built;

    if (!mkb_build_memory(&options, &built, NULL, err))
        return false;
    for (size_t i = 0; i < built.count; i++)
        fwrite(built.files[i].bytes, 1, built.files[i].size, text);
    mkb_built_files_free(&built);
    return true;
}

bool job_build_in_memory(FILE *text, struct mkb_error *err)
{
    return build_in_memory(job_sample, text, err);
}

bool job_build_paths(FILE *text, struct mkb_error *err)
{
    return build_in_memory(job_paths, text, err);
}

bool job_build_catalog(FILE *text, struct mkb_error *err)
{
    const struct mkb_catalog_options options = {.names = (const char *[]){"incident", "rotation"},
                                                .name_count = 2};

    (void)text;
    return mkb_catalog_build(&options, "out", NULL, err);
}

bool job_verify(FILE *text, struct mkb_error *err)
{
    struct mkb_log_totals totals;

    return mkb_verify("logs", &totals, err) && fwrite(&totals, sizeof totals, 1, text);
}

bool job_dump(FILE *text, struct mkb_error *err)
{
    struct mkb_dump_options options = {.tree_rows = 5};

    for (; options.format <= MKB_DUMP_CHANGES; options.format++) {
        if (!mkb_dump("logs", &options, text, err))
            return false;
    }
    return true;
}

bool job_sum_up_and_compare(FILE *text, struct mkb_error *err)
{
    return mkb_stats("logs", &(struct mkb_stats_options){.top = 3}, text, err) &&
           mkb_diff("logs", "golden", NULL, text, err);
}

bool job_read_rows(FILE *text, struct mkb_error *err)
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

bool job_draw_timeline(FILE *text, struct mkb_error *err)
{
    const struct mkb_timeline_options options = {.scenario.path = job_sample,
                                                 .format = MKB_TIMELINE_HTML};

    (void)text;
    return mkb_timeline_write(&options, ONE_FILE, err);
}

bool job_damage(FILE *text, struct mkb_error *err)
{
    const struct mkb_damage_options options = {.fault = mkb_fault_kind_at(0)->name};

    (void)text;
    return mkb_damage("logs", &options, "out", NULL, err);
}

bool job_import(FILE *text, struct mkb_error *err)
{
    (void)text;
    return mkb_import("logs", &(struct mkb_import_options){0}, ONE_FILE, NULL, err);
}

/* No two maskings are alike, so this gives what must not differ: the events, and what leaks. */
bool job_import_masked(FILE *text, struct mkb_error *err)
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

bool job_corpus(FILE *text, struct mkb_error *err)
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

bool job_serve_scenario(FILE *text, struct mkb_error *err)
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

bool job_serve_logs(FILE *text, struct mkb_error *err)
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

bool job_build_imported(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.path = "imported.yaml", .threads = 1};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}

bool job_write_rows(FILE *text, struct mkb_error *err)
{
    const struct mkb_build_options options = {.scenario.write = write_a_row, .threads = 1};

    (void)text;
    return mkb_build_directory(&options, "out", NULL, err);
}
