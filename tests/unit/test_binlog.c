/* The codecs, against every event that the real servers wrote. */
#include "unit.h"

#include <glob.h>

#include "base/random.h"
#include "binlog/reader.h"

typedef bool event_test(const struct mkb_event *event, struct mkb_buf *scratch);

/* Gives how many events the test applied to. */
static size_t each_recorded_event(event_test *test)
{
    struct mkb_buf scratch = {0};
    struct mkb_error err = {0};
    size_t tested = 0;
    glob_t found;

    assert_int_equal(glob("tests/recordings/*/*/*.index", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct mkb_reader *reader = mkb_reader_open(found.gl_pathv[i], NULL, &err);
        const struct mkb_event *event;

        assert_ok(reader, &err);
        do {
            assert_ok(mkb_reader_next(reader, &event, &err), &err);
            scratch.size = 0;
            tested += event && test(event, &scratch);
        } while (event);
        mkb_reader_close(reader);
    }
    globfree(&found);
    mkb_buf_free(&scratch);
    return tested;
}

static bool assert_is_body(const struct mkb_buf *encoded, const struct mkb_event *event)
{
    if (!mkb_slice_equal(mkb_buf_slice(encoded), event->stored_body))
        fail_msg("%s:%" PRIu64 " encodes to other bytes", event->file->path, event->offset);
    return true;
}

static bool reencode(const struct mkb_event *event, struct mkb_buf *out)
{
    mkb_body_encode(out, &event->body);
    return assert_is_body(out, event);
}

TEST(every_body_encodes_to_its_own_bytes)
{
    assert_true(each_recorded_event(reencode) > 10000);
}

static bool remake_status(const struct mkb_event *event, struct mkb_buf *out)
{
    struct mkb_error err = {0};
    struct mkb_decoder decoder = {.err = &err};
    struct mkb_query_status status;

    if (event->body.kind != MKB_BODY_QUERY)
        return false;
    decoder.in = mkb_cursor_of(event->body.query.status);
    assert_ok(mkb_query_status_decode(&decoder, &status), &err);
    assert_int_equal(status.unknown.size, 0);
    mkb_query_status_encode(out, &status);
    assert_slice_equal(mkb_buf_slice(out), event->body.query.status);
    return true;
}

TEST(status_variables_encode_in_the_servers_order)
{
    assert_true(each_recorded_event(remake_status) > 1000);
}

static bool remake_format(const struct mkb_event *event, struct mkb_buf *out)
{
    const struct mkb_format *real = &event->body.format;
    struct mkb_format made;

    if (event->body.kind != MKB_BODY_FORMAT)
        return false;
    mkb_format_init(&made, &event->file->dialect, real->checksum, real->created);
    mkb_format_encode(out, &made);
    return assert_is_body(out, event);
}

TEST(a_dialect_gives_its_servers_format_description)
{
    assert_true(each_recorded_event(remake_format) > 100);
}

static bool remake_table_map(const struct mkb_event *event, struct mkb_buf *out)
{
    const struct mkb_table_map *map = &event->body.table_map;

    if (event->body.kind != MKB_BODY_TABLE_MAP)
        return false;
    mkb_table_map_put(out, map->table_id, map->flags, &event->table->schema,
                      event->table->has_names       ? MKB_ROW_METADATA_FULL
                      : map->optional_metadata.size ? MKB_ROW_METADATA_MINIMAL
                                                    : MKB_ROW_METADATA_NONE,
                      &event->file->dialect);
    return assert_is_body(out, event);
}

TEST(the_schema_of_a_table_map_gives_that_map)
{
    assert_true(each_recorded_event(remake_table_map) > 1000);
}

static bool remake_gtid_set(const struct mkb_event *event, struct mkb_buf *out)
{
    struct mkb_gtid_set decoded = {0}, parsed = {0};
    struct mkb_error err = {0};

    if (event->body.kind != MKB_BODY_PREVIOUS_GTIDS)
        return false;
    assert_ok(mkb_previous_gtids_read(&event->body.previous_gtids, &decoded, &err), &err);
    mkb_gtid_set_print(out, &decoded, ",\n");
    assert_ok(mkb_gtid_set_parse(&parsed, mkb_buf_slice(out), &err), &err);
    out->size = 0;
    mkb_gtid_set_encode(out, &parsed);
    mkb_gtid_set_free(&decoded);
    mkb_gtid_set_free(&parsed);
    return assert_is_body(out, event);
}

TEST(gtid_sets_survive_the_way_through_text)
{
    assert_true(each_recorded_event(remake_gtid_set) > 100);
}

static uint64_t fill_at_random(struct mkb_gtid_set *set, const struct mkb_gtid_source *source,
                               struct mkb_random *random)
{
    struct mkb_error err = {0};
    uint64_t bits = 0;

    for (uint64_t count = mkb_random_below(random, 12); count; count--) {
        uint64_t first = 1 + mkb_random_below(random, 55), size = 1 + mkb_random_below(random, 7);

        assert_ok(mkb_gtid_set_add(set, source, first, first + size, &err), &err);
        bits |= ((UINT64_C(1) << size) - 1) << first;
    }
    return bits;
}

TEST(a_gtid_set_acts_as_a_bitmap_does)
{
    struct mkb_random random = {.seed = 1};
    struct mkb_gtid gtid = {.source = {{7}, "tag"}};
    struct mkb_error err = {0};

    for (int round = 0; round < 2000; round++) {
        struct mkb_gtid_set a = {0}, b = {0}, difference = {0};
        uint64_t in_a = fill_at_random(&a, &gtid.source, &random);
        uint64_t in_b = fill_at_random(&b, &gtid.source, &random);

        assert_ok(mkb_gtid_set_subtract(&difference, &a, &b, &err), &err);
        assert_int_equal(mkb_gtid_set_has_all(&b, &a), !(in_a & ~in_b));
        assert_int_equal(in_a ? a.members.items[0].intervals.count : 0,
                         __builtin_popcountll(in_a & ~(in_a << 1)));
        for (gtid.number = 1; gtid.number < 64; gtid.number++) {
            assert_int_equal(mkb_gtid_set_has(&a, &gtid), in_a >> gtid.number & 1);
            assert_int_equal(mkb_gtid_set_has(&difference, &gtid),
                             (in_a & ~in_b) >> gtid.number & 1);
        }
        mkb_gtid_set_free(&a);
        mkb_gtid_set_free(&b);
        mkb_gtid_set_free(&difference);
    }
}

TEST(a_transaction_length_counts_its_own_bytes)
{
    static const uint64_t boundaries[] = {128, 251, 1 << 14, 1 << 16, 1 << 24, UINT64_C(1) << 56};

    for (size_t i = 0; i < 2 * MKB_COUNT(boundaries); i++) {
        for (uint64_t others = boundaries[i / 2] - 100; others < boundaries[i / 2]; others++) {
            struct mkb_gtid_event event = {MKB_GTID_WITH_VERSIONS, i % 2, .gtid.number = 1}, again;
            size_t size = mkb_gtid_event_fit(&event, others);
            struct mkb_error err = {0};
            uint8_t body[256];
            struct mkb_decoder decoder = {{body, size}, mkb_gtid_event_type(&event), NULL, &err};

            assert_ptr_equal(mkb_gtid_event_store(body, &event), body + size);
            assert_ok(mkb_gtid_event_decode(&decoder, &again) && mkb_decode_end(&decoder), &err);
            assert_int_equal(again.transaction_length, others + size);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_body_encodes_to_its_own_bytes),
        cmocka_unit_test(status_variables_encode_in_the_servers_order),
        cmocka_unit_test(a_dialect_gives_its_servers_format_description),
        cmocka_unit_test(the_schema_of_a_table_map_gives_that_map),
        cmocka_unit_test(gtid_sets_survive_the_way_through_text),
        cmocka_unit_test(a_gtid_set_acts_as_a_bitmap_does),
        cmocka_unit_test(a_transaction_length_counts_its_own_bytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
