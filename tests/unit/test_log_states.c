/* States of a log that no recording can hold. */
#include "log_fixture.h"

static struct mkb_header header_at(const struct memory_file *file, size_t offset)
{
    assert_in_range(offset, 0, file->bytes.size - MKB_HEADER_SIZE);
    return mkb_header_load(file->bytes.data + offset);
}

/* The offset of the first event of this type. */
static size_t find_event(const struct memory_file *file, uint8_t type)
{
    size_t offset = MKB_MAGIC_SIZE;

    while (header_at(file, offset).type != type)
        offset += header_at(file, offset).size;
    return offset;
}

static void measure_megabytes(const struct mkb_row_source *source, uint64_t first_key,
                              uint64_t version, uint32_t *sizes, size_t count)
{
    (void)source, (void)first_key, (void)version;
    for (size_t i = 0; i < count; i++)
        sizes[i] = 1 << 20;
}

static void render_nothing(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                           size_t count)
{
    (void)source, (void)runs, (void)count;
}

static bool check_positions(void *context, uint64_t offset, struct mkb_slice bytes,
                            struct mkb_error *err)
{
    (void)context, (void)err;
    for (size_t at = offset ? 0 : MKB_MAGIC_SIZE; at < bytes.size;) {
        struct mkb_header header = mkb_header_load(bytes.data + at);

        at += header.size;
        assert_int_equal(header.end_position, (offset + at) % (UINT64_C(1) << 32));
    }
    return true;
}

TEST(positions_wrap_at_4_gib_and_the_file_rotates_after_the_transaction)
{
    static const struct mkb_row_source megabytes = {measure_megabytes, render_nothing};
    struct fixture *f = fixture_new("8.4.2");

    f->settings.binlog_checksum = false;
    f->options.sink.write = check_positions;
    f->options.sink.patch = NULL;
    assert_ok(start(f), &f->err);

    struct mkb_log_change change = {f->table, MKB_LOG_INSERT, .after.source = &megabytes};

    assert_ok(
        mkb_log_begin_rows(f->session, &f->query, &(struct mkb_log_map){f->table, 1}, 1, &f->err) &&
            mkb_log_row_range(f->session, &change, 4200, &f->err) && commit(f) &&
            stop(f, MKB_LOG_SHUTDOWN),
        &f->err);
    assert_in_range(mkb_log_status(f->log).bytes, UINT64_C(4200) << 20, UINT64_C(4201) << 20);
    assert_int_equal(f->file_count, 2);
    fixture_free(f);
}

TEST(file_numbers_grow_a_digit_and_have_an_end)
{
    struct fixture *f = fixture_new("8.4.2"), *last = fixture_new("8.4.2");

    f->options.first_file = 999999;
    assert_ok(start(f) && mkb_log_rotate(f->log, 0, &f->err) && stop(f, MKB_LOG_SHUTDOWN), &f->err);
    assert_slice_text(mkb_buf_slice(&f->index), "./mysql-bin.999999\n./mysql-bin.1000000\n");
    last->options.first_file = INT32_MAX;
    assert_ok(start(last), &last->err);
    assert_false(mkb_log_rotate(last->log, 0, &last->err));
    fixture_free(f);
    fixture_free(last);
}

TEST(newer_mariadb_gives_cached_events_no_position)
{
    struct fixture *f = fixture_new("11.4.2-MariaDB");
    const struct memory_file *file = &f->files[0];

    assert_ok(start(f) && insert(f, 1, 1) && stop(f, MKB_LOG_SHUTDOWN), &f->err);
    for (size_t at = MKB_MAGIC_SIZE; at < file->bytes.size; at += header_at(file, at).size) {
        struct mkb_header header = header_at(file, at);
        bool cached = header.type == MKB_EVENT_ANNOTATE_ROWS ||
                      header.type == MKB_EVENT_TABLE_MAP || header.type == MKB_EVENT_WRITE_ROWS_V1;

        assert_int_equal(header.end_position, cached ? 0 : at + header.size);
    }
    fixture_free(f);
}

TEST(a_torn_file_is_the_whole_one_less_its_tail)
{
    static const uint64_t losses[] = {0, 1, 400000};
    struct fixture *logs[MKB_COUNT(losses)];

    for (size_t i = 0; i < MKB_COUNT(losses); i++) {
        struct fixture *f = logs[i] = fixture_new("8.4.2");
        const struct mkb_buf *whole = &logs[0]->files[0].bytes;

        assert_ok(start(f) && insert(f, 1, 1), &f->err);
        mkb_log_tear_next(f->log, losses[i]);
        assert_ok(insert(f, 2, 5000) && stop(f, MKB_LOG_CRASH), &f->err);
        assert_int_equal(f->files[0].bytes.size, whole->size - losses[i]);
        assert_memory_equal(f->files[0].bytes.data, whole->data, whole->size - losses[i]);
        assert_false(losses[i] && mkb_log_start(f->log, 0, &f->err));
    }
    for (size_t i = 0; i < MKB_COUNT(losses); i++)
        fixture_free(logs[i]);
}

TEST(a_raw_event_gets_its_position_and_checksum)
{
    struct fixture *f = fixture_new("8.4.2");
    struct mkb_log_raw_event raw = {5LL * SECOND, 100, 0x80, 9, MKB_LITERAL("body")};

    assert_ok(start(f) && mkb_log_raw(f->log, &raw, &f->err) && stop(f, MKB_LOG_SHUTDOWN), &f->err);

    size_t at = find_event(&f->files[0], 100);
    const uint8_t *event = f->files[0].bytes.data + at;

    assert_memory_equal(event, "\5\0\0\0\x64\x09\0\0\0\x1b\0\0\0\xb9\0\0\0\x80\0body", 23);
    assert_int_equal(at + 27, 0xb9);
    assert_int_equal(mkb_load_le(event + 23, 4), mkb_crc32(0, event, 23));
    fixture_free(f);
}

TEST(after_a_restart_an_id_names_another_table)
{
    struct fixture *f = fixture_new("8.4.2");
    struct mkb_schema other = f->schema;
    uint64_t ids[2];

    other.name = MKB_LITERAL("u");
    assert_ok(start(f) && insert(f, 1, 1) && mkb_log_stop(f->log, MKB_LOG_CRASH, 0, &f->err) &&
                  mkb_log_start(f->log, 0, &f->err),
              &f->err);
    f->table = mkb_log_open_table(f->log, &(struct mkb_log_table_definition){&other}, &f->err);
    assert_ok(insert(f, 1, 1) && stop(f, MKB_LOG_SHUTDOWN), &f->err);
    for (size_t i = 0; i < 2; i++) {
        const struct memory_file *file = &f->files[i];

        ids[i] = mkb_load_le(file->bytes.data + find_event(file, MKB_EVENT_TABLE_MAP) + 19, 6);
    }
    assert_int_equal(ids[0], ids[1]);
    fixture_free(f);
}

/* As real servers log a statement that overflows max_binlog_stmt_cache_size. */
TEST(an_incident_has_a_gtid_and_rotates_only_in_mysql)
{
    struct fixture *mysql = fixture_new("8.4.2"), *maria = fixture_new("10.11.19-MariaDB");
    struct fixture *logs[] = {mysql, maria};

    for (size_t i = 0; i < 2; i++) {
        struct fixture *f = logs[i];

        assert_ok(start(f) && mkb_log_incident(f->session, 1, MKB_LITERAL("lost"), 0, &f->err) &&
                      stop(f, MKB_LOG_SHUTDOWN),
                  &f->err);
        assert_int_equal(header_at(f->files, find_event(f->files, MKB_EVENT_INCIDENT)).flags,
                         f == mysql ? 0x100 : 0);
        assert_int_equal(mkb_log_status(f->log).transactions, f == mysql);
        assert_int_equal(f->file_count, f == mysql ? 2 : 1);
        fixture_free(f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_wrap_at_4_gib_and_the_file_rotates_after_the_transaction),
        cmocka_unit_test(file_numbers_grow_a_digit_and_have_an_end),
        cmocka_unit_test(newer_mariadb_gives_cached_events_no_position),
        cmocka_unit_test(a_torn_file_is_the_whole_one_less_its_tail),
        cmocka_unit_test(a_raw_event_gets_its_position_and_checksum),
        cmocka_unit_test(after_a_restart_an_id_names_another_table),
        cmocka_unit_test(an_incident_has_a_gtid_and_rotates_only_in_mysql),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
