/* The mutator keeps the framing valid, reaches values, and takes any bytes. */
#include "unit.h"

#include "base/random.h"
#include "binlog/event.h"
#include "mkbinlog.h"

enum {
    MOST = 4096,
    ROUNDS = 400
};

struct log {
    uint8_t bytes[MOST];
    size_t size;
};

static struct log built_with(const char *version, const char *setting)
{
    const struct mkb_build_options options = {
        .scenario = {.text = MKB_LITERAL("setup:\n"
                                         "- CREATE TABLE t (id INT, s VARCHAR(300), n INT)\n"
                                         "steps:\n"
                                         "- INSERT INTO t VALUES (1, 'one', NULL), (2, 'two', 2)\n"
                                         "- UPDATE t SET s = REPEAT('x', 260) WHERE id = 2\n"),
                     .settings = (const char *[]){version, setting},
                     .setting_count = 2}};
    struct mkb_built_files built;
    struct mkb_error err = {0};
    struct log log;

    assert_ok(mkb_build_memory(&options, &built, NULL, &err), &err);
    memcpy(log.bytes, built.files[0].bytes, log.size = built.files[0].size);
    mkb_built_files_free(&built);
    return log;
}

static struct log sample(size_t index)
{
    static const char *const settings[][2] = {
        {"version=8.4", "binlog_row_metadata=FULL"},
        {"version=8.4", "binlog_transaction_compression=ON"},
        {"version=10.11", "log_bin_compress=ON"},
        {"version=5.7", "binlog_checksum=NONE"},
    };

    return built_with(settings[index][0], settings[index][1]);
}

static void assert_framed(const struct log *log)
{
    const uint8_t *format_end = log->bytes + 4 + mkb_header_load(log->bytes + 4).size;
    size_t at = MKB_MAGIC_SIZE;

    assert_memory_equal(log->bytes, MKB_MAGIC, MKB_MAGIC_SIZE);
    for (bool checks = format_end[-5] == 1; at < log->size;) {
        struct mkb_header header = mkb_header_load(log->bytes + at);

        assert_int_equal(header.end_position, at + header.size);
        checks &= (at == MKB_MAGIC_SIZE) == (header.type == MKB_EVENT_FORMAT_DESCRIPTION) &&
                  !strncmp((const char *)log->bytes + 25, "8.4.2", 5);
        if (checks)
            assert_int_equal(mkb_load_le(log->bytes + header.end_position - 4, 4),
                             mkb_event_checksum(log->bytes + at, header.size));
        at += header.size;
    }
    assert_int_equal(at, log->size);
}

/* A hash of each value that a reader finds; 0 if the log cannot be read to its end. */
static uint32_t values_of(const struct log *log)
{
    struct mkb_error err = {0};
    struct mkb_binlog *binlog = mkb_binlog_open_memory("log", log->bytes, log->size, &err);
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;
    uint32_t hash = 1;

    while (binlog && !err.status && mkb_binlog_next_event(binlog, &event, &err) && event) {
        while (mkb_binlog_next_row(binlog, &row, &err) && row) {
            for (size_t i = 0; row->after && i < row->column_count; i++)
                hash += mkb_crc32(hash, row->after[i].stored.data, row->after[i].stored.size);
        }
    }
    mkb_binlog_close(binlog);
    return err.status ? 0 : hash;
}

TEST(most_mutants_are_readable_and_many_have_other_values)
{
    for (size_t i = 0; i < 4; i++) {
        const struct log source = sample(i);
        unsigned readable = 0, other_values = 0;

        for (uint64_t seed = 0; seed < ROUNDS; seed++) {
            struct log log = source, again = source;

            log.size = mkb_mutate(log.bytes, log.size, MOST, seed, NULL);
            assert_int_equal(mkb_mutate(again.bytes, again.size, MOST, seed, NULL), log.size);
            assert_memory_equal(log.bytes, again.bytes, log.size);
            assert_true(log.size != source.size || memcmp(log.bytes, source.bytes, log.size) != 0);
            assert_framed(&log);
            readable += values_of(&log) != 0;
            other_values += values_of(&log) && values_of(&log) != values_of(&source);
        }
        assert_in_range(readable, ROUNDS / 2, ROUNDS);
        assert_in_range(other_values, ROUNDS / 20, ROUNDS);
    }
}

TEST(mutants_of_mutants_stay_within_their_room)
{
    struct log logs[] = {sample(0), sample(1), sample(2), sample(3), {.size = 0}};

    for (uint64_t seed = 0; seed < 10 * ROUNDS; seed++) {
        struct log *log = &logs[seed % 5], *other = &logs[(seed + 1) % 5];
        size_t most = seed % 97 ? 2000 : mkb_draw_at(seed, 0) % 2000;

        log->size = seed % 7 ? mkb_mutate(log->bytes, log->size, most, seed, NULL)
                             : mkb_cross_over(log->bytes, log->size, most, seed,
                                              mkb_slice_of(other->bytes, other->size));
        assert_in_range(log->size, 0, most);
    }
}

TEST(mending_leaves_a_sound_log_and_restores_positions_and_checksums)
{
    for (size_t i = 0; i < 4; i++) {
        const struct log source = sample(i);
        struct log log = source;

        assert_int_equal(mkb_mend(log.bytes, log.size, MOST), source.size);
        assert_memory_equal(log.bytes, source.bytes, source.size);
        for (size_t at = MKB_MAGIC_SIZE; at < log.size; at += mkb_header_load(log.bytes + at).size)
            log.bytes[at + MKB_HEADER_END_AT + 2] ^= 1;
        log.bytes[log.size - 1] ^= i < 3;
        assert_int_equal(mkb_mend(log.bytes, log.size + 5, MOST), source.size);
        assert_memory_equal(log.bytes, source.bytes, source.size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_mutants_are_readable_and_many_have_other_values),
        cmocka_unit_test(mutants_of_mutants_stay_within_their_room),
        cmocka_unit_test(mending_leaves_a_sound_log_and_restores_positions_and_checksums),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
