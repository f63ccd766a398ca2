#include "log_fixture.h"

#include "build/verify.h"

struct history {
    const char *version;
    const char *option, *value;
};

static const struct history histories[] = {
    {"8.4.2", "binlog_checksum", "CRC32"},
    {"8.4.2", "binlog_transaction_compression", "ON"},
    {"8.0.33", "binlog_transaction_compression", "ON"},
    {"9.6.0", "binlog_row_image", "MINIMAL"},
    {"5.7.20", "binlog_checksum", "NONE"},
    {"10.11.19-MariaDB", "log_bin_compress", "ON"},
    {"11.4.2-MariaDB", "binlog_row_image", "FULL"},
};

static struct fixture *fixture_of(const struct history *history)
{
    struct fixture *f = fixture_new(history->version);
    bool bad_name;

    assert_ok(mkb_settings_configure(&f->settings, &f->dialect, mkb_slice_text(history->option),
                                     mkb_slice_text(history->value), &bad_name, &f->err),
              &f->err);
    f->settings.max_binlog_size = f->settings.binlog_transaction_compression ? 1 << 16 : 1 << 20;
    return f;
}

/* Mostly small transactions and a few of several blocks, some of whose statements fail. */
static bool play(struct fixture *f, enum row_form form)
{
    struct mkb_random random = {7};
    bool ok = start(f);

    for (int i = 0; ok && i < 900; i++) {
        uint64_t draw = mkb_random_next(&random);
        uint64_t count = i % 300 == 99 ? 3000 : 1 + mkb_below(draw, 3);

        ok = change_rows(f, (draw & 0xff) % 3, (draw >> 8) % 5000, count, form, draw >> 32 & 7) &&
             (draw >> 40 & 1 || commit(f));
    }
    return ok && commit(f) && stop(f, MKB_LOG_SHUTDOWN);
}

static void assert_same_file(const struct memory_file *a, const struct memory_file *b)
{
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->bytes.size, b->bytes.size);
    assert_true(mkb_slice_equal(mkb_buf_slice(&a->bytes), mkb_buf_slice(&b->bytes)));
}

static void assert_same_log(const struct fixture *a, const struct fixture *b)
{
    assert_int_equal(a->file_count, b->file_count);
    for (size_t i = 0; i < a->file_count; i++)
        assert_same_file(&a->files[i], &b->files[i]);
}

TEST(neither_recipes_nor_threads_nor_taps_change_a_byte)
{
    for (size_t i = 0; i < MKB_COUNT(histories); i++) {
        struct fixture *plain = fixture_of(&histories[i]);

        assert_ok(play(plain, AS_BYTES), &plain->err);
        for (enum row_form form = AS_BYTES; form <= AS_RANGE; form++) {
            struct fixture *f = fixture_of(&histories[i]);
            struct mkb_build_verifier *verifier = mkb_build_verifier_new(&f->err);
            struct mkb_log_tap tap = mkb_build_verifier_tap(verifier);

            f->options.threads = form == AS_BYTES ? 2 : 5;
            f->options.sink.ordered = form == AS_BYTES;
            f->options.taps = &tap;
            f->options.tap_count = form != AS_RECIPES;
            assert_ok(play(f, form) && mkb_build_verifier_finish(verifier, &f->err), &f->err);
            assert_same_log(plain, f);
            fixture_free(f);
            mkb_build_verifier_free(verifier);
        }
        fixture_free(plain);
    }
}

TEST(some_files_alone_are_those_of_the_whole_log)
{
    for (size_t i = 0; i < 2; i++) {
        struct fixture *whole = fixture_of(&histories[i]), *part = fixture_of(&histories[i]);

        whole->settings.max_binlog_size = part->settings.max_binlog_size = 1 << 15;
        part->options.only_from = 2;
        part->options.only_to = 3;
        assert_ok(play(whole, AS_RANGE), &whole->err);
        assert_ok(play(part, AS_RANGE), &part->err);
        assert_in_range(whole->file_count, 4, MOST_FILES);
        assert_int_equal(part->file_count, 2);
        assert_same_file(&whole->files[1], &part->files[0]);
        assert_same_file(&whole->files[2], &part->files[1]);
        assert_slice_equal(mkb_buf_slice(&whole->index), mkb_buf_slice(&part->index));
        fixture_free(whole);
        fixture_free(part);
    }
}

/* 100 rows are in the open chunk, 3000 reach stored ones, and 20000 the temporary file. */
TEST(a_savepoint_is_found_wherever_the_cache_has_put_it)
{
    static const uint64_t counts[] = {100, 3000, 20000};

    for (size_t i = 0; i < 9; i++) {
        struct fixture *logs[] = {fixture_new("8.4.2"), fixture_new("8.4.2")};

        for (size_t undoes = 0; undoes < 2; undoes++) {
            struct fixture *f = logs[undoes];
            struct mkb_log_mark mark;

            f->settings.binlog_transaction_dependency_tracking = MKB_COMMIT_ORDER;
            assert_ok(start(f) &&
                          change_rows(f, MKB_LOG_INSERT, 0, counts[i / 3], AS_BYTES, true) &&
                          mkb_log_savepoint(f->session, &f->query, &mark, &f->err),
                      &f->err);
            for (size_t again = 0; undoes && again < 2; again++)
                assert_ok(change_rows(f, MKB_LOG_DELETE, 9, counts[i % 3], AS_BYTES, true) &&
                              mkb_log_rollback_to(f->session, &f->commit, &mark, &f->err),
                          &f->err);
            assert_ok(insert(f, 1, 2000) && stop(f, MKB_LOG_SHUTDOWN), &f->err);
        }
        assert_same_log(logs[0], logs[1]);
        fixture_free(logs[0]);
        fixture_free(logs[1]);
    }
}

TEST(any_failed_write_fails_the_log)
{
    bool ok = false;

    for (size_t writes = 1; !ok; writes++) {
        struct fixture *f = fixture_of(&histories[0]);

        f->options.threads = 3;
        f->writes_until_failure = writes;
        ok = play(f, AS_RANGE);
        mkb_log_abandon(f->log);
        assert_int_equal(ok, f->writes_until_failure > 0);
        assert_int_equal(f->err.status, ok ? MKB_OK : MKB_IO_ERROR);
        fixture_free(f);
    }
}

TEST(cancelling_ends_an_endless_range)
{
    struct fixture *f = fixture_new("8.4.2");
    volatile sig_atomic_t cancelled = 0;

    f->options.cancel = &cancelled;
    assert_ok(start(f), &f->err);
    cancelled = 1;
    assert_false(insert(f, 0, UINT64_C(1) << 50));
    assert_int_equal(f->err.status, MKB_INTERRUPTED);
    fixture_free(f);
}

TEST(a_size_is_reached_at_the_same_commit_whatever_is_still_being_compressed)
{
    uint64_t commits[2] = {0};

    for (size_t drains = 0; drains < 2; drains++) {
        struct fixture *f = fixture_of(&histories[1]);

        assert_ok(start(f), &f->err);
        for (bool reached = false; !reached; commits[drains]++)
            assert_ok(insert(f, commits[drains], 1) &&
                          (!drains || mkb_log_drain(f->log, &f->err)) &&
                          mkb_log_reached(f->log, 300000, &reached, &f->err),
                      &f->err);
        assert_in_range(mkb_log_status(f->log).bytes, 300000, 300600);
        fixture_free(f);
    }
    assert_int_equal(commits[0], commits[1]);
}

TEST(a_drain_leaves_all_commits_in_the_sink)
{
    struct fixture *f = fixture_of(&histories[1]);
    struct mkb_buf executed = {0};

    f->options.gtid_executed = MKB_LITERAL("3e11fa47-71ca-11e1-9e33-c80aa9429562:2:9");
    assert_ok(start(f) && insert(f, 1, 1) && insert(f, 2, 1) && mkb_log_drain(f->log, &f->err),
              &f->err);
    assert_int_equal(mkb_log_status(f->log).position, f->files[0].bytes.size);
    assert_int_equal(mkb_log_status(f->log).transactions, 2);
    mkb_log_print_executed(f->log, &executed);
    assert_slice_text(mkb_buf_slice(&executed), "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-3:9");
    mkb_buf_free(&executed);
    fixture_free(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_recipes_nor_threads_nor_taps_change_a_byte),
        cmocka_unit_test(some_files_alone_are_those_of_the_whole_log),
        cmocka_unit_test(a_savepoint_is_found_wherever_the_cache_has_put_it),
        cmocka_unit_test(any_failed_write_fails_the_log),
        cmocka_unit_test(cancelling_ends_an_endless_range),
        cmocka_unit_test(a_size_is_reached_at_the_same_commit_whatever_is_still_being_compressed),
        cmocka_unit_test(a_drain_leaves_all_commits_in_the_sink),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
