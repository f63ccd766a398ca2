#include "base/cursor.h"
#include "base/map.h"
#include "base/random.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/text_store.h"
#include "unit.h"

TEST(integers_round_trip)
{
    struct mkb_random random = {.seed = 1};
    struct mkb_buf buf = {0};

    for (int i = 0; i < 2000; i++) {
        size_t width = 1 + mkb_random_below(&random, 8);
        uint64_t value = mkb_random_next(&random) >> (64 - 8 * width);

        buf.size = 0;
        mkb_put_le(&buf, value, width);
        mkb_put_be(&buf, value, width);
        mkb_put_packed(&buf, value);

        struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&buf));

        assert_int_equal(buf.data[0], buf.data[2 * width - 1]);
        assert_int_equal(mkb_take_le(&in, width), value);
        assert_int_equal(mkb_take_be(&in, width), value);
        assert_int_equal(mkb_take_packed(&in), value);
        assert_false(in.overrun || in.left);
        assert_int_equal(mkb_take_byte(&in), 0);
        assert_true(in.overrun);
    }
    mkb_buf_free(&buf);
}

TEST(numbers_print_as_printf_prints_them)
{
    struct mkb_random random = {.seed = 2};
    struct mkb_buf ours = {0}, theirs = {0};

    for (int i = 0; i < 20000; i++) {
        uint64_t value = mkb_random_next(&random) >> mkb_random_below(&random, 64);
        size_t digits = mkb_random_below(&random, 22);

        mkb_put_padded(&ours, value, digits);
        mkb_put_format(&theirs, "%0*" PRIu64, (int)digits, value);
    }
    assert_slice_equal(mkb_buf_slice(&ours), mkb_buf_slice(&theirs));
    mkb_buf_free(&ours);
    mkb_buf_free(&theirs);
}

TEST(bytes_print_as_printf_prints_them_in_hex)
{
    uint8_t bytes[70];
    struct mkb_buf ours = {0}, theirs = {0};

    for (size_t size = 0; size <= sizeof bytes; size++) {
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)mkb_draw_at(size, i);
            mkb_put_format(&theirs, "%02x", bytes[i]);
        }
        mkb_put_hex(&ours, mkb_slice_of(bytes, size));
    }
    assert_slice_equal(mkb_buf_slice(&ours), mkb_buf_slice(&theirs));
    mkb_buf_free(&ours);
    mkb_buf_free(&theirs);
}

TEST(a_byte_that_is_not_plain_is_seen_wherever_it_stands)
{
    uint8_t text[70], copy[sizeof text];

    for (size_t size = 1; size <= sizeof text; size++) {
        for (size_t place = 0; place < size; place++) {
            for (unsigned c = 0; c < 256; c++) {
                memset(text, 'a', size);
                text[place] = (uint8_t)c;
                assert_int_equal(mkb_copy_plain(copy, mkb_slice_of(text, size)),
                                 c >= ' ' && c <= '~' && c != '"' && c != '\\');
                assert_int_equal(copy[place], c);
            }
        }
    }
}

TEST(a_full_buffer_takes_nothing_more)
{
    char memory[4];
    struct mkb_buf buf = mkb_buf_fixed(memory, sizeof memory);

    mkb_put_text(&buf, "ab");
    mkb_put_text(&buf, "cde");
    mkb_put_text(&buf, "f");
    assert_true(buf.failed);
    assert_slice_text(mkb_buf_slice(&buf), "ab");
}

TEST(a_map_keeps_insertion_order)
{
    struct mkb_map map = {0};
    struct mkb_error err = {0};

    for (uint64_t i = 0; i < 1000; i++)
        mkb_map_insert(&map, mkb_slice_of(&i, sizeof i), &err)->number = i;
    for (uint64_t i = 0; i < 1000; i++)
        assert_ptr_equal(mkb_map_find(&map, mkb_slice_of(&i, sizeof i)), &map.entries.items[i]);
    assert_null(mkb_map_find(&map, MKB_LITERAL("absent")));
    mkb_map_free(&map);
}

TEST(untrusted_text_is_escaped)
{
    struct mkb_slice text = MKB_LITERAL("sixteen and more \"é\"\n\x1b\xc2\x9b\xff\\");
    struct mkb_buf buf = {0};

    mkb_put_json_string(&buf, text);
    assert_string_equal(mkb_buf_text(&buf),
                        "\"sixteen and more \\\"é\\\"\\n\\u001b\\u009b\\ufffd\\\\\"");
    buf.size = 0;
    mkb_put_printable(&buf, text, "\n");
    assert_string_equal(mkb_buf_text(&buf), "sixteen and more \"é\"\n\\x1b\\xc2\\x9b\\xff\\");
    mkb_buf_free(&buf);
}

TEST(quotes_are_escaped_wherever_they_stand)
{
    uint8_t text[300], wanted[2 * sizeof text + 2];
    struct mkb_buf buf = {0};

    for (size_t size = 1; size <= sizeof text; size++) {
        for (size_t spacing = 1; spacing <= size; spacing++) {
            size_t end = 0;

            wanted[end++] = '"';
            for (size_t i = 0; i < size; i++) {
                text[i] = (i + 1) % spacing ? 'a' : '"';
                if (text[i] == '"')
                    wanted[end++] = '\\';
                wanted[end++] = text[i];
            }
            wanted[end++] = '"';
            buf.size = 0;
            mkb_put_json_string(&buf, mkb_slice_of(text, size));
            assert_true(mkb_slice_equal(mkb_buf_slice(&buf), mkb_slice_of(wanted, end)));
        }
    }
    mkb_buf_free(&buf);
}

TEST(an_error_keeps_its_innermost_place_and_suggests)
{
    struct mkb_suggestion suggestion = {.typed = MKB_LITERAL("sesion")};
    struct mkb_error err = {0};
    char text[100];

    mkb_fail(&err, MKB_INVALID, "unknown key");
    mkb_suggestion_offer(&suggestion, MKB_LITERAL("seed"));
    mkb_suggestion_offer(&suggestion, MKB_LITERAL("session"));
    mkb_error_suggest(&err, &suggestion);
    mkb_error_at_line(&err, "inner.sql", 2, 3);
    mkb_error_at_line(&err, "outer.yaml", 7, 1);
    assert_string_equal(mkb_error_format(&err, text, sizeof text),
                        "inner.sql:2:3: unknown key; did you mean 'session'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_round_trip),
        cmocka_unit_test(numbers_print_as_printf_prints_them),
        cmocka_unit_test(bytes_print_as_printf_prints_them_in_hex),
        cmocka_unit_test(a_byte_that_is_not_plain_is_seen_wherever_it_stands),
        cmocka_unit_test(a_full_buffer_takes_nothing_more),
        cmocka_unit_test(a_map_keeps_insertion_order),
        cmocka_unit_test(untrusted_text_is_escaped),
        cmocka_unit_test(quotes_are_escaped_wherever_they_stand),
        cmocka_unit_test(an_error_keeps_its_innermost_place_and_suggests),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
