/* Decimals and doubles as text, and decimal arithmetic. Expected texts are what MySQL 8.4 gives. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "types/decimal.h"
#include "types/real.h"
#include "unit.h"

static struct mkb_decimal decimal_of(const char *text)
{
    struct mkb_decimal decimal;
    bool overflow;

    assert_int_equal(mkb_decimal_parse(&decimal, mkb_slice_text(text), &overflow), strlen(text));
    assert_false(overflow);
    return decimal;
}

static void assert_decimal(const struct mkb_decimal *decimal, const char *expected)
{
    char memory[200];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);

    mkb_decimal_print(&text, decimal);
    assert_string_equal(mkb_buf_text(&text), expected);
}

static bool operate(struct mkb_decimal *result, struct mkb_decimal a, char op, struct mkb_decimal b)
{
    return op == '+'   ? mkb_decimal_add(result, &a, &b)
           : op == '-' ? mkb_decimal_subtract(result, &a, &b)
           : op == '*' ? mkb_decimal_multiply(result, &a, &b)
           : op == '/' ? mkb_decimal_divide(result, &a, &b, 4)
                       : mkb_decimal_modulo(result, &a, &b);
}

TEST(arithmetic_has_the_servers_scales)
{
    static const struct {
        const char *a, *op, *b, *result;
    } cases[] = {
        {"999999999.999999999", "+", "0.000000001", "1000000000.000000000"},
        {"1.5", "-", "1.50", "0.00"},
        {"-1", "-", "1e-20", "-1.00000000000000000001"},
        {"-1.25", "*", "0.004", "-0.00500"},
        {"1", "/", "3", "0.333333333"},
        {"2.5", "/", "-0.3", "-8.333333333333333333"},
        {"-7.5", "%", "2", "-1.5"},
        {"1e40", "%", "7.01", "6.47"},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        struct mkb_decimal result;

        assert_true(operate(&result, decimal_of(cases[i].a), *cases[i].op, decimal_of(cases[i].b)));
        assert_decimal(&result, cases[i].result);
    }
}

TEST(arithmetic_reports_overflow)
{
    struct mkb_decimal result;

    assert_false(operate(&result, decimal_of("9e80"), '+', decimal_of("1e80")));
    assert_false(operate(&result, decimal_of("1e41"), '*', decimal_of("1e40")));
    assert_false(operate(&result, decimal_of("1e60"), '/', decimal_of("1e-30")));
}

static struct mkb_decimal random_decimal(struct mkb_random *random)
{
    char text[40] = "-";
    size_t size = 1 + mkb_random_below(random, 26), point = mkb_random_below(random, size);
    uint64_t style = mkb_random_below(random, 3);

    for (size_t i = 0; i < size; i++)
        text[1 + i] =
            (char)('0' + (style ? mkb_random_below(random, 10) : 9 * mkb_random_below(random, 2)));
    memmove(text + point + 2, text + point + 1, size - point);
    text[point + 1] = '.';
    return decimal_of(text + mkb_random_below(random, 2));
}

TEST(quotient_times_divisor_plus_remainder_is_the_dividend)
{
    struct mkb_random random = {.seed = 1};

    for (int i = 0; i < 5000; i++) {
        struct mkb_decimal a = random_decimal(&random), b = random_decimal(&random), sum, rest;

        if (mkb_decimal_is_zero(&b))
            continue;
        assert_true(operate(&sum, a, '/', b) && mkb_decimal_round(&sum, 0, MKB_ROUND_TRUNCATE) &&
                    operate(&sum, sum, '*', b) && operate(&rest, a, '%', b) &&
                    operate(&sum, sum, '+', rest));
        assert_int_equal(mkb_decimal_compare(&sum, &a), 0);
    }
}

TEST(rounding_goes_each_way)
{
    static const struct {
        const char *from;
        int scale;
        enum mkb_rounding rounding;
        const char *to;
    } cases[] = {
        {"-2.5", 0, MKB_ROUND_HALF_UP, "-3"},
        {"-0.004", 2, MKB_ROUND_HALF_UP, "0.00"},
        {"999999999.9999999995", 9, MKB_ROUND_HALF_UP, "1000000000.000000000"},
        {"1550", -2, MKB_ROUND_HALF_UP, "1600"},
        {"1550", -200, MKB_ROUND_HALF_UP, "0"},
        {"1.5", 3, MKB_ROUND_TRUNCATE, "1.500"},
        {"-1.0000000000001", 0, MKB_ROUND_FLOOR, "-2"},
        {"-1.9", 0, MKB_ROUND_CEILING, "-1"},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        struct mkb_decimal decimal = decimal_of(cases[i].from);

        assert_true(mkb_decimal_round(&decimal, cases[i].scale, cases[i].rounding));
        assert_decimal(&decimal, cases[i].to);
    }
}

TEST(doubles_take_the_servers_notation)
{
    static const struct {
        double value;
        int width;
        const char *text;
    } cases[] = {
        {0.1, 30, "0.1"},
        {-0.0, 30, "-0"},
        {1e14, 30, "100000000000000"},
        {1e15, 30, "1e15"},
        {1e-15, 30, "0.000000000000001"},
        {1.5e-16, 30, "1.5e-16"},
        {1234567890123456.8, 30, "1234567890123456.8"},
        {DBL_MAX, 30, "1.7976931348623157e308"},
        {5e-324, 30, "5e-324"},
        {123.456, 5, "123.5"},
        {-123456789, 6, "-1.2e8"},
        {0.000123456, 6, "1.2e-4"},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        char memory[64];
        struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);

        assert_true(mkb_put_double_within(&text, cases[i].value, 17, cases[i].width));
        assert_string_equal(mkb_buf_text(&text), cases[i].text);
    }
}

static long double shortest_by_libc(double value, bool single)
{
    char text[64];

    for (int digits = 0;; digits++) {
        snprintf(text, sizeof text, "%.*e", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return strtold(text, NULL);
    }
}

TEST(reals_print_their_shortest_digits_and_read_back)
{
    struct mkb_random random = {.seed = 2};

    for (int i = 0; i < 12000; i++) {
        char memory[64];
        struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);
        bool single = i % 2;
        int spread = i % 16 == 0 ? 960 : 80;
        double value = (double)(mkb_random_next(&random) >> mkb_random_below(&random, 50)), back;

        if (i % 3)
            value = ldexp(value, (int)mkb_random_below(&random, 2 * spread - 20) - spread);
        else
            value /= pow(10, (double)mkb_random_below(&random, 20));
        if (single)
            mkb_put_float(&text, (float)(value = (float)value));
        else
            mkb_put_double(&text, value);
        assert_int_equal(mkb_parse_double(mkb_buf_slice(&text), &back), text.size);
        if ((single ? (float)back : back) != value ||
            strtold(mkb_buf_text(&text), NULL) != shortest_by_libc(value, single))
            fail_msg("%a became %s", value, mkb_buf_text(&text));
    }
}

TEST(a_packed_decimal_prints_as_its_value_does)
{
    struct mkb_random random = {.seed = 3};
    struct mkb_buf unpacked = {0};

    for (int i = 0; i < 20000; i++) {
        unsigned precision = 1 + (unsigned)mkb_random_below(&random, i % 2 ? 65 : 12);
        unsigned scale = (unsigned)mkb_random_below(&random, precision + 1);
        size_t size = mkb_decimal_packed_size(precision, scale);
        uint8_t packed[40], invert = i % 3 ? 0 : 0xff;
        struct mkb_decimal decimal;

        /* Mostly zeros, so that many are valid, and some are a negative zero. */
        for (size_t at = 0; at < size; at++)
            packed[at] =
                (uint8_t)((mkb_random_below(&random, 3) ? 0 : mkb_random_below(&random, 12)) ^
                          invert);
        packed[0] ^= 0x80;
        unpacked.size = 0;

        bool valid = mkb_decimal_unpack(&decimal, mkb_slice_of(packed, size), precision, scale);
        uint8_t direct[MKB_DECIMAL_TEXT_ROOM];
        uint8_t *end = mkb_decimal_store_text(direct, packed, precision, scale);

        assert_int_equal(end != NULL, valid);
        if (valid) {
            mkb_decimal_print(&unpacked, &decimal);
            assert_slice_equal(mkb_slice_of(direct, (size_t)(end - direct)),
                               mkb_buf_slice(&unpacked));
        }
    }
    mkb_buf_free(&unpacked);
}

TEST(a_last_digit_far_out_breaks_a_tie)
{
    struct mkb_buf text = {0};
    double value;

    mkb_put_text(&text, "9007199254740993.");
    mkb_put_repeat(&text, '0', 2000);
    mkb_parse_double(mkb_buf_slice(&text), &value);
    assert_true(value == 9007199254740992.0);
    mkb_put_text(&text, "10");
    mkb_parse_double(mkb_buf_slice(&text), &value);
    assert_true(value == 9007199254740994.0);
    mkb_buf_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_has_the_servers_scales),
        cmocka_unit_test(arithmetic_reports_overflow),
        cmocka_unit_test(quotient_times_divisor_plus_remainder_is_the_dividend),
        cmocka_unit_test(rounding_goes_each_way),
        cmocka_unit_test(doubles_take_the_servers_notation),
        cmocka_unit_test(reals_print_their_shortest_digits_and_read_back),
        cmocka_unit_test(a_packed_decimal_prints_as_its_value_does),
        cmocka_unit_test(a_last_digit_far_out_breaks_a_tie),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
