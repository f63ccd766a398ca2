/* Every cut and every flipped bit of real logs, and the public reader. */
#include "unit.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "inspect/verify.h"
#include "mkbinlog/read.h"

#define RECORDING(folder) "tests/recordings/" folder "/mysql-bin.000001"

static const char *const small_logs[] = {
    RECORDING("core-rows-query/5.7.20"),
    RECORDING("core-rows-query/8.4.2"),
    RECORDING("opt-compression/8.4.2"),
    RECORDING("trx-xa/10.11.19-MariaDB"),
};

static struct mkb_buf load(const char *path)
{
    enum {
        MOST_BYTES = 1 << 16
    };
    struct mkb_buf log = {0};
    FILE *file = fopen(path, "rb");

    assert_non_null(file);
    assert_non_null(mkb_buf_reserve(&log, MOST_BYTES));
    log.size = fread(log.data, 1, MOST_BYTES, file);
    assert_true(feof(file));
    fclose(file);
    return log;
}

/* On a copy of the exact size, so that a sanitizer sees any read past the end. */
static bool verifies(const uint8_t *bytes, size_t size, struct mkb_error *err)
{
    uint8_t *copy = memcpy(malloc(size + !size), bytes, size);
    struct mkb_reader *reader = mkb_reader_open_memory("log", mkb_slice_of(copy, size), NULL, err);
    struct mkb_verifier verifier = {0};
    bool ok = reader && mkb_verifier_run(&verifier, reader, err);

    mkb_verifier_free(&verifier);
    mkb_reader_close(reader);
    free(copy);
    return ok;
}

/* Marks the sizes at which the log ends between transactions, after its list of earlier GTIDs. */
static void mark_clean_ends(const struct mkb_buf *log, bool *is_clean)
{
    for (size_t at = MKB_MAGIC_SIZE, index = 0; at < log->size; index++) {
        struct mkb_header header = mkb_header_load(log->data + at);
        const char *name = mkb_event_type_name(header.type);

        is_clean[at] =
            index > 1 && (strcmp(name, "Gtid") == 0 || strcmp(name, "Stop") == 0 ||
                          strcmp(name, "Rotate") == 0 || strcmp(name, "Binlog_checkpoint") == 0);
        at += header.size;
    }
    is_clean[log->size] = true;
}

TEST(each_recording_passes)
{
    struct mkb_error err = {0};
    glob_t found;

    assert_int_equal(glob("tests/recordings/*/*/*.index", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (!mkb_verify(found.gl_pathv[i], NULL, &err))
            fail_msg("%s:%" PRIu64 ": %s", err.file, err.offset, err.message);
    }
    globfree(&found);
}

TEST(each_cut_in_an_event_or_a_transaction_is_reported)
{
    for (size_t i = 0; i < MKB_COUNT(small_logs); i++) {
        struct mkb_buf log = load(small_logs[i]);
        bool *is_clean = calloc(log.size + 1, sizeof *is_clean);

        mark_clean_ends(&log, is_clean);
        for (size_t size = 0; size <= log.size; size++) {
            struct mkb_error err = {0};

            if (verifies(log.data, size, &err) != is_clean[size])
                fail_msg("%s cut to %zu bytes: '%s'", small_logs[i], size, err.message);
            assert_true(is_clean[size] || (err.status == MKB_CORRUPT && err.offset <= size));
        }
        free(is_clean);
        mkb_buf_free(&log);
    }
}

TEST(each_flipped_bit_is_reported)
{
    const size_t in_use_bit = 8 * (MKB_MAGIC_SIZE + MKB_HEADER_FLAGS_AT);

    for (size_t i = 0; i < MKB_COUNT(small_logs); i++) {
        struct mkb_buf log = load(small_logs[i]);

        for (size_t bit = 0; bit < 8 * log.size; bit++) {
            struct mkb_error err = {0};

            log.data[bit / 8] ^= 1 << bit % 8;
            if (verifies(log.data, log.size, &err) != (bit == in_use_bit))
                fail_msg("%s with bit %zu flipped: '%s'", small_logs[i], bit, err.message);
            assert_true(err.offset <= bit / 8);
            log.data[bit / 8] ^= 1 << bit % 8;
        }
        mkb_buf_free(&log);
    }
}

static bool feed(struct mkb_reader *reader, struct mkb_verifier *verifier, uint64_t offset,
                 struct mkb_slice block, struct mkb_error *err)
{
    return mkb_reader_feed(reader, "log", offset, block, err) &&
           mkb_verifier_run(verifier, reader, err);
}

TEST(positions_wrap_at_4_gib)
{
    enum {
        FIRST_GTID_AT = 158
    };
    struct mkb_buf log = load(RECORDING("core-rows-query/8.4.2"));
    struct mkb_slice rest = mkb_slice_after(mkb_buf_slice(&log), FIRST_GTID_AT);

    for (uint64_t shift = UINT32_MAX; shift <= UINT64_C(1) << 32; shift++) {
        struct mkb_error err = {0};
        struct mkb_reader *reader = mkb_reader_open_fed(NULL, &err);
        struct mkb_verifier verifier = {0};

        assert_ok(feed(reader, &verifier, 0, mkb_slice_of(log.data, FIRST_GTID_AT), &err), &err);
        assert_int_equal(feed(reader, &verifier, shift + FIRST_GTID_AT, rest, &err), shift >> 32);
        mkb_verifier_free(&verifier);
        mkb_reader_close(reader);
    }
    mkb_buf_free(&log);
}

/* Spoils a few bytes of one event's body or its type, and gives it a checksum that hides that. */
static void spoil(struct mkb_buf *log, struct mkb_random *random)
{
    size_t target = MKB_MAGIC_SIZE + mkb_random_below(random, log->size - MKB_MAGIC_SIZE);
    size_t at = MKB_MAGIC_SIZE, size;

    while (at + (size = mkb_header_load(log->data + at).size) <= target)
        at += size;
    for (uint64_t count = 1 + mkb_random_below(random, 3); count; count--) {
        size_t byte = MKB_HEADER_SIZE - 1 + mkb_random_below(random, size - MKB_HEADER_SIZE);

        log->data[at + (byte < MKB_HEADER_SIZE ? MKB_HEADER_TYPE_AT : byte)] =
            (uint8_t)(mkb_random_next(random) >> mkb_random_below(random, 64));
    }
    mkb_event_seal(log->data + at, size);
}

static void assert_sane(bool ok, const struct mkb_error *err)
{
    if (!ok && err->status != MKB_CORRUPT && err->status != MKB_UNSUPPORTED &&
        err->status != MKB_DIFFERENT)
        fail_msg("status %d: %s", err->status, err->message);
}

TEST(each_command_survives_damage_behind_a_good_checksum)
{
    static const char *const logs[] = {
        RECORDING("type-metadata-full/9.6.0"),
        RECORDING("type-json-partial/8.4.2"),
        RECORDING("type-temporal/5.7.20"),
        RECORDING("opt-compression/8.4.2"),
        RECORDING("type-float-decimal/8.0.33"),
        RECORDING("opt-statement-format/8.4.2"),
        RECORDING("trx-xa/10.11.19-MariaDB"),
        RECORDING("opt-mariadb-compress-domains/10.11.19-MariaDB"),
        "tests/recordings/opt-tagged-gtids/9.6.0/mysql-bin.000003",
    };
    char path[] = "/tmp/mkbinlog-damaged-XXXXXX";
    int fd = mkstemp(path);
    FILE *out = fopen("/dev/null", "w");
    struct mkb_random random = {.seed = 6};

    assert_true(fd >= 0 && out);
    for (size_t round = 0; round < 450; round++) {
        const char *original = logs[round % MKB_COUNT(logs)];
        struct mkb_buf log = load(original);
        struct mkb_error err = {0};

        spoil(&log, &random);
        assert_int_equal(pwrite(fd, log.data, log.size, 0), log.size);
        assert_int_equal(ftruncate(fd, (off_t)log.size), 0);
        assert_sane(mkb_verify(path, NULL, &err), &err);
        assert_sane(mkb_stats(path, &(struct mkb_stats_options){.top = 2}, out, &err), &err);
        assert_sane(mkb_diff(original, path, &(struct mkb_diff_options){.limit = 3}, out, &err),
                    &err);
        for (int format = MKB_DUMP_TREE; format <= MKB_DUMP_CHANGES; format++) {
            struct mkb_dump_options options = {format, .tree_rows = 9};

            assert_sane(mkb_dump(path, &options, out, &err), &err);
        }
        mkb_buf_free(&log);
    }
    fclose(out);
    close(fd);
    unlink(path);
}

TEST(the_public_reader_gives_rows_as_text)
{
    struct mkb_error err = {0};
    struct mkb_binlog *binlog = mkb_binlog_open(RECORDING("core-rows-query/8.4.2"), &err);
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;

    assert_ok(binlog, &err);
    do {
        assert_ok(mkb_binlog_next_event(binlog, &event, &err), &err);
        assert_ok(mkb_binlog_next_row(binlog, &row, &err), &err);
    } while (!row || !row->before);
    assert_string_equal(event->type_name, "Update_rows");
    assert_int_equal(event->position, 1038);
    assert_slice_text(event->gtid, "3e11fa47-71ca-11e1-9e33-c80aa9429562:3");
    assert_slice_text(event->table, "t1");
    assert_int_equal(row->column_count, 2);
    assert_int_equal(row->before[0].form, MKB_CELL_NUMBER);
    assert_slice_text(row->before[1].text, "bb");
    assert_slice_text(row->after[0].text, "2");
    assert_slice_text(row->after[1].text, "cc");
    assert_ok(mkb_binlog_next_row(binlog, &row, &err), &err);
    assert_null(row);
    mkb_binlog_close(binlog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_recording_passes),
        cmocka_unit_test(each_cut_in_an_event_or_a_transaction_is_reported),
        cmocka_unit_test(each_flipped_bit_is_reported),
        cmocka_unit_test(positions_wrap_at_4_gib),
        cmocka_unit_test(each_command_survives_damage_behind_a_good_checksum),
        cmocka_unit_test(the_public_reader_gives_rows_as_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
