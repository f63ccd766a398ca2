/*
 * Separate handles and calls on separate threads share nothing. `make test-threads` runs this too.
 */
#include <pthread.h>
#include <xxhash.h>

#include "mkbinlog.h"
#include "unit.h"

enum {
    THREADS = 3
};

struct work {
    pthread_t thread;
    uint64_t hash, rows;
    bool ok;
    enum mkb_status stale; /* what `err` holds before each build */
    struct mkb_error err;
};

static void add_to_hash(struct work *work, struct mkb_slice bytes)
{
    work->hash = XXH3_64bits_withSeed(bytes.data, bytes.size, work->hash);
}

static bool read_back(struct work *work, const struct mkb_built_file *file)
{
    struct mkb_binlog *binlog =
        mkb_binlog_open_memory(file->name, file->bytes, file->size, &work->err);
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;
    bool ok = binlog;

    while (ok && (ok = mkb_binlog_next_event(binlog, &event, &work->err)) && event) {
        add_to_hash(work, event->bytes);
        for (; (ok = mkb_binlog_next_row(binlog, &row, &work->err)) && row; work->rows++) {
            for (size_t i = 0; row->after && i < row->column_count; i++)
                add_to_hash(work, row->after[i].text);
        }
    }
    mkb_binlog_close(binlog);
    return ok;
}

static void *build_and_read_the_catalog(void *context)
{
    struct work *work = context;
    const struct mkb_catalog_entry *entry;

    work->ok = true;
    for (size_t i = 0; work->ok && (entry = mkb_catalog_at(i)); i++) {
        struct mkb_build_options options = {.scenario.text = mkb_text(entry->scenario),
                                            .verify = true};
        struct mkb_built_files built;

        /* Without their schema, or their end, these two cannot be read. */
        if (entry->large || !strcmp(entry->name, "old-temporal") ||
            !strcmp(entry->name, "torn-tail"))
            continue;
        work->err.status = work->stale;
        work->ok = mkb_build_memory(&options, &built, NULL, &work->err) &&
                   read_back(work, &built.files[0]);
        mkb_built_files_free(&built);
    }
    return NULL;
}

/* The threads come first, so that they would race for anything that is set up on first use. */
TEST(threads_get_what_one_alone_gets)
{
    struct work works[THREADS] = {0}, alone = {0};

    for (struct work *work = works; work < works + THREADS; work++)
        assert_int_equal(pthread_create(&work->thread, NULL, build_and_read_the_catalog, work), 0);
    for (struct work *work = works; work < works + THREADS; work++)
        assert_int_equal(pthread_join(work->thread, NULL), 0);
    build_and_read_the_catalog(&alone);
    assert_ok(alone.ok, &alone.err);
    assert_true(alone.rows > 500);
    for (struct work *work = works; work < works + THREADS; work++) {
        assert_ok(work->ok, &work->err);
        assert_int_equal(work->hash, alone.hash);
    }
}

TEST(an_error_left_by_an_earlier_call_changes_nothing)
{
    struct work fresh = {0}, used = {.stale = MKB_NO_MEMORY};

    build_and_read_the_catalog(&fresh);
    build_and_read_the_catalog(&used);
    assert_ok(used.ok, &used.err);
    assert_int_equal(used.hash, fresh.hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_what_one_alone_gets),
        cmocka_unit_test(an_error_left_by_an_earlier_call_changes_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
