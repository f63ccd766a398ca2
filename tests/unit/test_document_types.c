/*
 * Properties of dates, JSON, geometry, vectors and addresses, over seeded values and their limits.
 */
#include <stdlib.h>
#include <time.h>

#include "base/random.h"
#include "base/text.h"
#include "changes/stencils.h"
#include "dialect/charset.h"
#include "types/geometry.h"
#include "types/json_diff.h"
#include "types/json_edit.h"
#include "types/real.h"
#include "types/temporal.h"
#include "types/vector.h"
#include "unit.h"

struct bench {
    struct mkb_random random;
    struct mkb_dialect dialect;
    struct mkb_arena arena;
    struct mkb_error err;
    struct mkb_value_context context;
    struct mkb_type type;
    struct mkb_buf text, field, scratch;
};

static int set_up(void **state)
{
    struct bench *b = calloc(1, sizeof *b);

    assert_non_null(b);
    b->context = (struct mkb_value_context){.dialect = &b->dialect,
                                            .connection = mkb_collation_by_id(MKB_UTF8MB4_BIN),
                                            .strict = true,
                                            .arena = &b->arena,
                                            .err = &b->err};
    *state = b;
    return 0;
}

static int tear_down(void **state)
{
    struct bench *b = *state;

    mkb_arena_free(&b->arena);
    mkb_buf_free(&b->text);
    mkb_buf_free(&b->field);
    mkb_buf_free(&b->scratch);
    free(b);
    return 0;
}

static void use_type(struct bench *b, const char *version, struct mkb_type type)
{
    b->type = type;
    b->text.size = 0;
    mkb_arena_reset(&b->arena);
    assert_ok(mkb_dialect_parse(&b->dialect, mkb_slice_text(version), &b->err) &&
                  mkb_type_finish(&b->type, &b->dialect, &b->err),
              &b->err);
}

/* One of the limits in half of all draws. */
static unsigned between(struct bench *b, unsigned low, unsigned high)
{
    if (mkb_random_below(&b->random, 2))
        return mkb_random_below(&b->random, 2) ? low : high;
    return low + (unsigned)mkb_random_below(&b->random, (uint64_t)high - low + 1);
}

static struct mkb_value string(struct bench *b, struct mkb_slice text)
{
    return (struct mkb_value){MKB_VALUE_STRING, .collation = b->context.connection, .bytes = text};
}

static struct mkb_slice print(struct bench *b, struct mkb_slice field)
{
    struct mkb_slice text = {0};
    enum mkb_text_form form;

    b->scratch.size = 0;
    assert_ok(mkb_field_print(&b->scratch, &b->type, field, &form, &b->err) &&
                  mkb_arena_copy(&b->arena, mkb_buf_slice(&b->scratch), &text, &b->err),
              &b->err);
    return text;
}

/* Packs into `field`, and checks that what is read from it packs the same. Gives its text. */
static struct mkb_slice round_trip(struct bench *b, struct mkb_value value)
{
    b->field.size = b->scratch.size = 0;
    assert_ok(mkb_value_pack(&b->context, &b->type, &value, &b->field) &&
                  mkb_field_check(&b->type, mkb_buf_slice(&b->field), &b->err) &&
                  mkb_value_unpack(&b->context, &b->type, mkb_buf_slice(&b->field), &value) &&
                  mkb_value_pack(&b->context, &b->type, &value, &b->scratch),
              &b->err);
    assert_slice_equal(mkb_buf_slice(&b->scratch), mkb_buf_slice(&b->field));
    return print(b, mkb_buf_slice(&b->field));
}

static void assert_text_survives(struct bench *b)
{
    assert_slice_equal(round_trip(b, string(b, mkb_buf_slice(&b->text))), mkb_buf_slice(&b->text));
}

/* Checking and printing agree on a damaged field, and stay inside it. */
static void damage(struct bench *b)
{
    size_t body = b->field.size - b->type.prefix_size;
    uint8_t *copy = calloc(b->field.size, 1);
    struct mkb_slice field = mkb_slice_of(copy, b->field.size);
    enum mkb_text_form form;

    assert_non_null(copy);
    memcpy(copy, b->field.data, field.size);
    for (int i = 0; body && i < 4; i++) {
        copy[b->type.prefix_size + mkb_random_below(&b->random, body)] =
            (uint8_t)between(b, 0, 255);
        assert_int_equal(mkb_field_check(&b->type, field, &b->err),
                         mkb_field_print(&b->scratch, &b->type, field, &form, &b->err));
    }
    free(copy);
}

static void put_instant(struct mkb_buf *out, time_t seconds, bool with_time)
{
    struct tm t;

    gmtime_r(&seconds, &t);
    mkb_put_format(out, "%04d-%02d-%02d", t.tm_year + 1900, t.tm_mon + 1, t.tm_mday);
    if (with_time)
        mkb_put_format(out, " %02d:%02d:%02d", t.tm_hour, t.tm_min, t.tm_sec);
}

/* Spells a value of the type, and gives a number that orders it. */
static int64_t spell_temporal(struct bench *b)
{
    unsigned unit = mkb_fraction_unit(b->type.scale), fraction = between(b, 0, 1000000 / unit - 1);
    int64_t seconds, sign = 1;

    if (b->type.kind == MKB_TYPE_TIME) {
        seconds = between(b, 0, MKB_TIME_MAX_SECONDS);
        sign = (seconds || fraction) && between(b, 0, 1) ? -1 : 1;
        mkb_put_format(&b->text, "%s%02d:%02d:%02d", sign < 0 ? "-" : "", (int)seconds / 3600,
                       (int)seconds / 60 % 60, (int)seconds % 60);
    } else {
        seconds = b->type.kind == MKB_TYPE_TIMESTAMP
                      ? between(b, 1, INT32_MAX)
                      : ((int64_t)between(b, 0, 3652058) - 719162) * 86400 +
                            (b->type.kind == MKB_TYPE_DATE ? 0 : between(b, 0, 86399));
        put_instant(&b->text, seconds, b->type.kind != MKB_TYPE_DATE);
    }
    if (b->type.scale)
        mkb_put_format(&b->text, ".%0*u", b->type.scale, fraction);
    return sign * (seconds * 1000000 + (int64_t)fraction * unit);
}

static void temporal_values_keep_their_text_and_order(void **state)
{
    struct bench *b = *state;

    for (unsigned trial = 0; trial < 4000; trial++) {
        struct mkb_buf keys[2] = {{0}, {0}};
        int64_t numbers[2];
        int order;

        use_type(b, "10.11.19-MariaDB",
                 (struct mkb_type){.kind = MKB_TYPE_DATE + trial % 4,
                                   .scale = trial % 7,
                                   .old_temporal = trial % 3 == 0});
        for (int i = 0; i < 2; i++) {
            b->text.size = 0;
            numbers[i] = spell_temporal(b);
            assert_text_survives(b);
            assert_ok(mkb_field_sort_key(&keys[i], &b->type, mkb_buf_slice(&b->field), 0, &b->err),
                      &b->err);
        }
        order = mkb_slice_compare(mkb_buf_slice(&keys[0]), mkb_buf_slice(&keys[1]));
        assert_int_equal(MKB_COMPARE(order, 0),
                         (numbers[0] > numbers[1]) - (numbers[0] < numbers[1]));
        mkb_buf_free(&keys[0]);
        mkb_buf_free(&keys[1]);
        damage(b);
    }
}

/* As the server prints it. */
static void spell_json(struct bench *b, unsigned depth)
{
    static const char *const scalars[] = {"null",
                                          "true",
                                          "false",
                                          "0",
                                          "32767",
                                          "-32768",
                                          "32768",
                                          "-2147483649",
                                          "4294967296",
                                          "18446744073709551615",
                                          "-9223372036854775808",
                                          "0.5",
                                          "-0.0",
                                          "1e100",
                                          "\"\"",
                                          "\"q\\\"\\n\\u0001\x7f\xc3\xa9\""};
    static const unsigned lengths[] = {1, 9, 30, 127, 128, 16383, 16384, 65535};
    unsigned kind = (unsigned)mkb_random_below(&b->random, depth ? 5 : 3), count = between(b, 0, 5);

    if (kind < 2) {
        mkb_put_text(&b->text, scalars[mkb_random_below(&b->random, MKB_COUNT(scalars))]);
    } else if (kind == 2) {
        mkb_put_byte(&b->text, '"');
        mkb_put_repeat(&b->text, 'x',
                       lengths[mkb_random_below(&b->random, count == 1 ? MKB_COUNT(lengths) : 3)]);
        mkb_put_byte(&b->text, '"');
    } else {
        mkb_put_byte(&b->text, kind == 3 ? '[' : '{');
        for (unsigned i = 0; i < count; i++) {
            mkb_put_text(&b->text, i ? ", " : "");
            if (kind == 4)
                mkb_put_format(&b->text, "\"%c\": ", 'a' + i);
            spell_json(b, depth - 1);
        }
        mkb_put_byte(&b->text, kind == 3 ? ']' : '}');
    }
}

static void assert_quoted_as_its_text(const struct bench *b)
{
    struct mkb_buf quoted = {0}, expected = {0}, scratch = {0};
    struct mkb_error err = {0};

    mkb_put_json_string(&expected, mkb_buf_slice(&b->text));
    assert_ok(mkb_json_print_quoted(&quoted, mkb_slice_after(mkb_buf_slice(&b->field), 4), &scratch,
                                    &err),
              &err);
    assert_slice_equal(mkb_buf_slice(&quoted), mkb_buf_slice(&expected));
    mkb_buf_free(&quoted);
    mkb_buf_free(&expected);
    mkb_buf_free(&scratch);
}

static void json_keeps_its_text(void **state)
{
    struct bench *b = *state;

    for (unsigned trial = 0; trial < 1500; trial++) {
        use_type(b, trial % 2 ? "8.4" : "9.6", (struct mkb_type){.kind = MKB_TYPE_JSON});
        spell_json(b, 4);
        assert_text_survives(b);
        assert_quoted_as_its_text(b);
        damage(b);
    }
}

static void assert_stencils_change_nothing(struct mkb_stencils *stencils, struct mkb_slice document,
                                           bool quoted)
{
    struct mkb_buf filled = {0}, printed = {0}, scratch = {0};
    struct mkb_error err = {0};
    bool valid = quoted ? mkb_json_print_quoted(&printed, document, &scratch, &err)
                        : mkb_json_print(&printed, document, &err);

    assert_int_equal(mkb_stencils_print(stencils, &filled, document, quoted, &err), valid);
    if (valid)
        assert_slice_equal(mkb_buf_slice(&filled), mkb_buf_slice(&printed));
    mkb_buf_free(&filled);
    mkb_buf_free(&printed);
    mkb_buf_free(&scratch);
}

static void documents_of_one_size_print_the_same_through_stencils(void **state)
{
    static const uint8_t bytes[] = {'a', 'b', 'x', '"', '\\', 0, 1, 2, 12, 0x7f, 0xc3};
    struct bench *b = *state;
    size_t learned = 0;

    for (unsigned trial = 0; trial < 600; trial++) {
        struct mkb_stencils stencils = {0};

        use_type(b, "8.4", (struct mkb_type){.kind = MKB_TYPE_JSON});
        spell_json(b, 3);
        assert_text_survives(b);

        struct mkb_slice document = mkb_slice_after(mkb_buf_slice(&b->field), 4);

        for (unsigned round = 0; round < 60 && document.size < 1000; round++) {
            uint8_t *changed = b->field.data + 4 + mkb_random_below(&b->random, document.size);
            uint8_t was = *changed;

            assert_stencils_change_nothing(&stencils, document, trial % 2);
            *changed = bytes[mkb_random_below(&b->random, MKB_COUNT(bytes))];
            assert_stencils_change_nothing(&stencils, document, trial % 2);
            *changed = was;
        }
        learned += stencils.all.count;
        mkb_stencils_free(&stencils);
    }
    assert_true(learned > 500);
}

TEST(a_string_that_overlaps_a_key_gets_no_stencil)
{
    /* {"\2ab": "ab"}, whose value is its key's own bytes, with unused ones after it. */
    uint8_t document[] = {0, 1, 0, 20, 0, 11, 0, 3, 0, 12, 11, 0, 2, 'a', 'b', 0, 0, 0, 0, 0, 0};
    struct mkb_stencils stencils = {0};

    assert_true(mkb_json_check(mkb_slice_of(document, sizeof document), &(struct mkb_error){0}));
    for (; document[14] < 'e'; document[14]++)
        assert_stencils_change_nothing(&stencils, mkb_slice_of(document, sizeof document), false);
    mkb_stencils_free(&stencils);
}

static void assert_same_json(struct bench *b, struct mkb_slice document,
                             const struct mkb_value *expected)
{
    int order;

    assert_ok(mkb_json_compare(&b->context, &(struct mkb_value){MKB_VALUE_JSON, .bytes = document},
                               expected, &order),
              &b->err);
    assert_int_equal(order, 0);
}

static void edits_in_place_and_as_differences_agree_with_rewriting(void **state)
{
    static const char *const paths[] = {"$.a",     "$.b",  "$.z",    "$[0]",   "$[1]",
                                        "$[last]", "$[7]", "$.a[1]", "$[0].b", "$[1][0]"};
    static const enum mkb_json_edit_kind kinds[] = {MKB_JSON_SET, MKB_JSON_REPLACE,
                                                    MKB_JSON_REMOVE};
    struct bench *b = *state;
    unsigned made_in_place = 0;

    for (unsigned trial = 0; trial < 600; trial++) {
        struct mkb_value args[3], rewritten, edited;

        use_type(b, "8.4", (struct mkb_type){.kind = MKB_TYPE_JSON});
        for (unsigned step = 0; step < 8; step++) {
            enum mkb_json_edit_kind kind = kinds[mkb_random_below(&b->random, MKB_COUNT(kinds))];
            struct mkb_json_update update = {.in_place = true, .partial = true};
            size_t count = kind == MKB_JSON_REMOVE ? 2 : 3;

            b->text.size = b->field.size = 0;
            spell_json(b, step ? 1 : 3);
            args[2] = string(b, mkb_buf_slice(&b->text));
            assert_ok(mkb_json_cast(&b->context, &args[2], &args[2]), &b->err);
            args[0] = step ? edited : args[2];
            args[1] =
                string(b, mkb_slice_text(paths[mkb_random_below(&b->random, MKB_COUNT(paths))]));
            assert_ok(mkb_json_edit(&b->context, kind, args, count, NULL, &rewritten) &&
                          mkb_json_edit(&b->context, kind, args, count, &update, &edited),
                      &b->err);
            assert_same_json(b, edited.bytes, &rewritten);
            if (update.partial) {
                assert_ok(mkb_json_diffs_apply(&b->field, args[0].bytes,
                                               mkb_buf_slice(&update.diffs), &b->err),
                          &b->err);
                assert_same_json(b, mkb_buf_slice(&b->field), &rewritten);
            }
            made_in_place += update.in_place && update.diffs.size;
            mkb_buf_free(&update.diffs);
        }
    }
    assert_true(made_in_place > 100);
}

/* Both elements of each array are the next array, which would take 2^60 steps to walk. */
TEST(json_whose_values_overlap_is_corrupt)
{
    struct mkb_buf document = {0};
    struct mkb_error err = {0};

    mkb_put_byte(&document, 2);
    for (unsigned left = 60; left; left--) {
        mkb_put_le(&document, 2, 2);
        mkb_put_le(&document, 10 * left + 4, 2);
        mkb_put_bytes(&document, "\2\12\0\2\12\0", 6);
    }
    mkb_put_bytes(&document, "\0\0\4\0", 4);
    assert_false(mkb_json_check(mkb_buf_slice(&document), &err));
    assert_int_equal(err.status, MKB_CORRUPT);
    mkb_buf_free(&document);
}

static void json_nests_a_hundred_deep(void **state)
{
    struct bench *b = *state;
    struct mkb_value value;

    use_type(b, "8.4", (struct mkb_type){.kind = MKB_TYPE_JSON});
    mkb_put_repeat(&b->text, '[', 100);
    mkb_put_repeat(&b->text, ']', 100);
    assert_text_survives(b);
    b->text.size = 0;
    mkb_put_repeat(&b->text, '[', 1000000);
    value = string(b, mkb_buf_slice(&b->text));
    assert_false(mkb_value_pack(&b->context, &b->type, &value, &b->field));
    assert_int_equal(b->err.sql_code, 3157);
}

static void lines_keep_their_coordinates(void **state)
{
    static const double limits[] = {0, -0.0, 5e-324, 1.7976931348623157e308, -180, 0.1};
    struct bench *b = *state;

    for (unsigned trial = 0; trial < 300; trial++) {
        unsigned count = between(b, 2, 40), srid = between(b, 0, UINT32_MAX);
        struct mkb_buf expected = {0};
        struct mkb_value line;

        use_type(b, "5.7",
                 (struct mkb_type){.kind = MKB_TYPE_GEOMETRY, .geometry = MKB_SHAPE_LINESTRING});
        mkb_put_le(&expected, srid, 4);
        mkb_put_bytes(&expected, "\1\2\0\0\0", 5);
        mkb_put_le(&expected, count, 4);
        for (unsigned i = 0; i < 2 * count; i++) {
            double coordinate = limits[between(b, 0, MKB_COUNT(limits) - 1)] / between(b, 1, 999);

            mkb_put_format(&b->text, "%s%.17g",
                           !i      ? "LineString ("
                           : i % 2 ? " "
                                   : ",",
                           coordinate);
            mkb_put_coordinate(&expected, coordinate);
        }
        mkb_put_byte(&b->text, ')');
        assert_ok(mkb_geometry_from_text(&b->context, mkb_buf_slice(&b->text), srid, MKB_SHAPE_ANY,
                                         &line),
                  &b->err);
        b->text.size = 0;
        mkb_put_hex(&b->text, mkb_buf_slice(&expected));
        assert_slice_equal(round_trip(b, line), mkb_buf_slice(&b->text));
        line.bytes.size = mkb_random_below(&b->random, line.bytes.size);
        assert_false(mkb_value_pack(&b->context, &b->type, &line, &b->field));
        mkb_buf_free(&expected);
    }
}

static void vectors_keep_their_text(void **state)
{
    struct bench *b = *state;

    for (unsigned trial = 0; trial < 100; trial++) {
        unsigned count = trial ? between(b, 1, 50) : MKB_VECTOR_MAX_DIMENSIONS;
        struct mkb_value vector;

        use_type(b, "9.6",
                 (struct mkb_type){.kind = MKB_TYPE_VECTOR, .length = count, .has_length = true});
        for (unsigned i = 0; i < count; i++) {
            uint32_t bits = between(b, 0x00800000, 0x7f7fffff) | between(b, 0, 1) << 31;
            float entry;

            memcpy(&entry, &bits, sizeof entry);
            mkb_put_byte(&b->text, i ? ',' : '[');
            mkb_put_float(&b->text, entry);
        }
        mkb_put_byte(&b->text, ']');
        assert_ok(mkb_vector_from_text(&b->context, mkb_buf_slice(&b->text), &vector), &b->err);
        assert_slice_equal(round_trip(b, vector), mkb_buf_slice(&b->text));
        damage(b);
    }
}

/* A value that is read from the field is its text, so the round trip parses that. */
static void addresses_keep_their_bytes(void **state)
{
    struct bench *b = *state;

    for (unsigned trial = 0; trial < 3000; trial++) {
        struct mkb_value bytes = {MKB_VALUE_STRING, .collation = mkb_collation_by_id(MKB_BINARY)};

        use_type(b, "10.11.19-MariaDB", (struct mkb_type){.kind = MKB_TYPE_UUID + trial % 3});
        while (b->text.size < b->type.max_bytes)
            mkb_put_le(&b->text, between(b, 0, 1) ? between(b, 0, UINT16_MAX) : 0, 2);
        if (b->type.kind == MKB_TYPE_UUID)
            b->text.data[6] &= 0x7f;
        bytes.bytes = mkb_buf_slice(&b->text);
        round_trip(b, bytes);
        mkb_put_repeat(&b->field, 0, b->text.size + 1 - b->field.size);
        assert_memory_equal(b->field.data + 1, b->text.data, b->text.size);
    }
}

#define WITH_BENCH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BENCH(temporal_values_keep_their_text_and_order),
        WITH_BENCH(json_keeps_its_text),
        WITH_BENCH(documents_of_one_size_print_the_same_through_stencils),
        cmocka_unit_test(a_string_that_overlaps_a_key_gets_no_stencil),
        WITH_BENCH(edits_in_place_and_as_differences_agree_with_rewriting),
        cmocka_unit_test(json_whose_values_overlap_is_corrupt),
        WITH_BENCH(json_nests_a_hundred_deep),
        WITH_BENCH(lines_keep_their_coordinates),
        WITH_BENCH(vectors_keep_their_text),
        WITH_BENCH(addresses_keep_their_bytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
