/*
 * Properties of the number and string types, over random declarations and values at their limits.
 */
#include <math.h>

#include "base/random.h"
#include "base/sql_error.h"
#include "base/text.h"
#include "types/decimal.h"
#include "types/real.h"
#include "types/scalar.h"
#include "unit.h"

struct trial {
    struct mkb_random random;
    struct mkb_dialect dialect;
    struct mkb_arena arena;
    struct mkb_error err;
    struct mkb_value_context context;
    struct mkb_type type;
    struct mkb_buf text, field, again, printed;
};

static void trial_start(struct trial *t, uint64_t seed)
{
    *t = (struct trial){.random.seed = seed};
    assert_true(mkb_dialect_parse(&t->dialect, MKB_LITERAL("8.4"), &t->err));
    t->context = (struct mkb_value_context){.dialect = &t->dialect,
                                            .connection = mkb_collation_by_id(MKB_UTF8MB4_BIN),
                                            .strict = true,
                                            .arena = &t->arena,
                                            .err = &t->err};
}

static void trial_end(struct trial *t)
{
    mkb_arena_free(&t->arena);
    mkb_buf_free(&t->text);
    mkb_buf_free(&t->field);
    mkb_buf_free(&t->again);
    mkb_buf_free(&t->printed);
}

/* From `low` to `high`, and half the time one of those two. */
static uint64_t draw(struct trial *t, uint64_t low, uint64_t high)
{
    uint64_t style = mkb_random_below(&t->random, 4);

    return style == 0 ? low : style == 1 ? high : low + mkb_random_below(&t->random, high - low);
}

static void declare(struct trial *t, struct mkb_type type)
{
    t->type = type;
    t->text.size = 0;
    assert_ok(mkb_type_finish(&t->type, &t->dialect, &t->err), &t->err);
}

static struct mkb_value text_value(const struct trial *t)
{
    return (struct mkb_value){MKB_VALUE_STRING, .collation = t->context.connection,
                              .bytes = mkb_buf_slice(&t->text)};
}

/* `value` must pack, print as `text`, and pack to the same once unpacked or seen through a log. */
static void round_trip(struct trial *t, struct mkb_value value)
{
    struct mkb_cursor meta = mkb_cursor_of(mkb_slice_of(t->type.meta, t->type.meta_size));
    struct mkb_type logged;
    enum mkb_text_form form;

    t->field.size = t->again.size = t->printed.size = 0;
    assert_ok(mkb_value_pack(&t->context, &t->type, &value, &t->field), &t->err);

    struct mkb_slice field = mkb_buf_slice(&t->field);
    struct mkb_cursor in = mkb_cursor_of(field);

    assert_ok(mkb_type_decode(&logged, t->type.code, &meta, &t->err) &&
                  mkb_field_check(&logged, mkb_type_take(&logged, &in), &t->err) &&
                  mkb_field_print(&t->printed, &t->type, field, &form, &t->err) &&
                  mkb_value_unpack(&t->context, &t->type, field, &value) &&
                  mkb_value_pack(&t->context, &t->type, &value, &t->again),
              &t->err);
    assert_true(logged.kind == t->type.kind && !in.left && !in.overrun);
    assert_slice_equal(mkb_buf_slice(&t->printed), mkb_buf_slice(&t->text));
    assert_slice_equal(mkb_buf_slice(&t->again), field);
}

static void assert_fails(struct trial *t, struct mkb_value value, int code)
{
    assert_false(mkb_value_pack(&t->context, &t->type, &value, &t->again));
    assert_int_equal(t->err.sql_code, code);
}

static void integer_case(struct trial *t)
{
    static const uint8_t widths[] = {1, 2, 3, 4, 8, 8};

    declare(t, (struct mkb_type){MKB_TYPE_INTEGER, .width = widths[draw(t, 0, 5)],
                                 .is_unsigned = draw(t, 0, 1)});

    bool negative = !t->type.is_unsigned && draw(t, 0, 1);
    uint64_t most = (UINT64_MAX >> (64 - 8 * t->type.width + !t->type.is_unsigned)) + negative;
    uint64_t magnitude = draw(t, negative, most);

    mkb_put_format(&t->text, "%s%" PRIu64, negative ? "-" : "", magnitude);
    round_trip(t, text_value(t));
    mkb_put_text(&t->text, ".5");
    if (magnitude == most)
        assert_fails(t, text_value(t), ER_WARN_DATA_OUT_OF_RANGE);
}

static void bit_case(struct trial *t)
{
    declare(t, (struct mkb_type){MKB_TYPE_BIT, .length = draw(t, 1, 64), .has_length = true});

    uint64_t most = UINT64_MAX >> (64 - t->type.length), bits = draw(t, 0, most);

    mkb_put_uint(&t->text, bits);
    round_trip(t, (struct mkb_value){MKB_VALUE_UINT, .natural = bits});
    if (most + 1)
        assert_fails(t, (struct mkb_value){MKB_VALUE_UINT, .natural = most + 1}, ER_DATA_TOO_LONG);
}

static void year_case(struct trial *t)
{
    declare(t, (struct mkb_type){MKB_TYPE_YEAR});
    mkb_put_uint(&t->text, draw(t, 1901, 2155));
    round_trip(t, text_value(t));
    assert_fails(t, (struct mkb_value){MKB_VALUE_INT, .natural = draw(t, 0, 1) ? 1900 : 2156},
                 ER_WARN_DATA_OUT_OF_RANGE);
}

static void real_case(struct trial *t)
{
    bool single = draw(t, 0, 1);
    int bits = single ? 24 : 53, lowest = single ? -149 : -1074, highest = single ? 104 : 971;
    double real = ldexp((double)draw(t, 1, (UINT64_C(1) << bits) - 1),
                        lowest + (int)draw(t, 0, highest - lowest)) *
                  (draw(t, 0, 1) ? 1 : -1);

    declare(t, (struct mkb_type){single ? MKB_TYPE_FLOAT : MKB_TYPE_DOUBLE});
    if (single)
        mkb_put_float(&t->text, (float)real);
    else
        mkb_put_double(&t->text, real);
    round_trip(t, single ? (struct mkb_value){MKB_VALUE_DOUBLE, .real = real} : text_value(t));
}

static void decimal_case(struct trial *t)
{
    uint32_t precision = draw(t, 1, 65), scale = draw(t, 0, MKB_MIN(precision, 30));
    uint64_t whole = draw(t, 0, precision - scale), low = draw(t, 0, 1) ? 1 : 9;

    declare(t, (struct mkb_type){MKB_TYPE_DECIMAL, .length = precision, .scale = scale});
    mkb_put_text(&t->text, whole + scale && draw(t, 0, 1) ? "-" : "");
    mkb_put_text(&t->text, whole ? "" : "0");
    for (uint64_t i = 0; i < whole + scale; i++)
        mkb_put_format(&t->text, "%s%d", i == whole ? "." : "", (int)draw(t, low, 9));
    round_trip(t, text_value(t));
    mkb_put_text(&t->text, scale ? "5" : ".5");
    if (low == 9 && whole + scale == precision)
        assert_fails(t, text_value(t), ER_WARN_DATA_OUT_OF_RANGE);
}

static void string_case(struct trial *t)
{
    static const struct {
        uint16_t collation;
        char widest[5];
    } sets[] = {{8, "€"}, {28, "山"}, {33, "木"}, {54, "🐟"}, {60, "🐟"}, {255, "🐟"}, {255, "é"}};
    size_t set = draw(t, 0, MKB_COUNT(sets) - 1);

    declare(t, (struct mkb_type){MKB_TYPE_CHAR + draw(t, 0, 2), .length = draw(t, 0, 255),
                                 .has_length = true,
                                 .collation = mkb_collation_by_id(sets[set].collation)});

    uint64_t length = draw(t, 0, t->type.kind == MKB_TYPE_BLOB ? 63 : t->type.length);

    for (uint64_t i = 0; i < length; i++)
        mkb_put_text(&t->text, draw(t, 0, 1) ? sets[set].widest : "x");
    round_trip(t, text_value(t));
    mkb_put_text(&t->text, " x");
    if (t->type.kind != MKB_TYPE_BLOB && length == t->type.length)
        assert_fails(t, text_value(t), ER_DATA_TOO_LONG);
}

static void binary_case(struct trial *t)
{
    uint8_t bytes[255];
    const struct mkb_collation *binary = mkb_collation_by_id(MKB_BINARY);
    size_t size = draw(t, 0, sizeof bytes);

    declare(t, (struct mkb_type){MKB_TYPE_CHAR + draw(t, 0, 2), .length = size, .has_length = true,
                                 .collation = binary});
    for (size_t i = 0; i < size; i++)
        bytes[i] = draw(t, 0, 255);
    mkb_put_hex(&t->text, mkb_slice_of(bytes, size));
    round_trip(t,
               (struct mkb_value){MKB_VALUE_STRING, .collation = binary, .bytes = {bytes, size}});
}

static void enum_or_set_case(struct trial *t)
{
    bool is_set = draw(t, 0, 1);
    uint32_t count = draw(t, 1, is_set ? 64 : 256);
    struct mkb_slice *members = mkb_arena_new(&t->arena, struct mkb_slice, count, &t->err);

    for (uint32_t i = 0; i < count; i++) {
        t->text.size = 0;
        mkb_put_format(&t->text, "é%u", i);
        assert_true(mkb_arena_copy(&t->arena, mkb_buf_slice(&t->text), &members[i], &t->err));
    }
    declare(t, (struct mkb_type){is_set ? MKB_TYPE_SET : MKB_TYPE_ENUM, .members = members,
                                 .member_count = count, .collation = mkb_collation_by_id(255)});

    uint64_t chosen = draw(t, 0, is_set ? UINT64_MAX : count - 1);

    for (uint32_t i = 0; i < count; i++) {
        if (is_set ? chosen >> i & 1 : chosen == i)
            mkb_put_format(&t->text, "%sé%u", t->text.size ? "," : "", i);
    }
    round_trip(t, text_value(t));
    mkb_put_text(&t->text, "x");
    assert_fails(t, text_value(t), ER_WARN_DATA_TRUNCATED);
}

static void run_cases(void **state)
{
    void (*const *one_case)(struct trial *) = *state;
    struct trial t;

    trial_start(&t, 4);
    for (int i = 0; i < 1500; i++) {
        (*one_case)(&t);
        mkb_arena_reset(&t.arena);
    }
    trial_end(&t);
}

static int compare_by_key(struct trial *t, const char *a, const char *b)
{
    struct mkb_buf *keys[] = {&t->again, &t->printed};

    for (size_t i = 0; i < 2; i++) {
        t->text.size = t->field.size = keys[i]->size = 0;
        mkb_put_text(&t->text, i ? b : a);

        struct mkb_value value = text_value(t);

        assert_true(mkb_value_pack(&t->context, &t->type, &value, &t->field) &&
                    mkb_field_sort_key(keys[i], &t->type, mkb_buf_slice(&t->field), 0, &t->err));
    }
    return mkb_slice_compare(mkb_buf_slice(keys[0]), mkb_buf_slice(keys[1]));
}

TEST(keys_order_numbers)
{
    static const char *const rising[] = {"-8388608", "-256", "-1",  "0",
                                         "1",        "255",  "256", "8388607"};
    const struct mkb_type types[] = {
        {MKB_TYPE_INTEGER, .width = 3}, {MKB_TYPE_FLOAT}, {MKB_TYPE_DOUBLE}, {MKB_TYPE_DECIMAL}};
    struct trial t;

    trial_start(&t, 0);
    for (size_t type = 0; type < MKB_COUNT(types); type++) {
        declare(&t, types[type]);
        assert_int_equal(compare_by_key(&t, "-0", "0"), 0);
        for (size_t i = 1; i < MKB_COUNT(rising); i++)
            assert_true(compare_by_key(&t, rising[i - 1], rising[i]) < 0);
    }
    trial_end(&t);
}

TEST(any_bytes_print_and_unpack_exactly_when_they_pass_the_check)
{
    static const uint8_t codes[] = {1, 2, 3, 4, 5, 8, 9, 13, 15, 16, 246, 252, 254};
    struct trial t;
    size_t passed = 0, failed = 0;

    trial_start(&t, 5);
    for (int i = 0; i < 40000; i++) {
        uint8_t bytes[48];
        struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(bytes, draw(&t, 0, sizeof bytes)));
        struct mkb_value value;
        enum mkb_text_form form;

        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = draw(&t, 0, 1) ? draw(&t, 0, 9) : draw(&t, 200, 255);
        if (!mkb_type_decode(&t.type, codes[i % sizeof codes], &in, &t.err))
            continue;
        t.type.collation = mkb_collation_by_id(draw(&t, 1, 255));

        struct mkb_slice field = mkb_type_take(&t.type, &in);
        bool sound = mkb_field_check(&t.type, field, &t.err);

        t.printed.size = 0;
        assert_int_equal(mkb_field_print(&t.printed, &t.type, field, &form, &t.err), sound);
        assert_int_equal(mkb_value_unpack(&t.context, &t.type, field, &value), sound);
        assert_true(sound ? mkb_is_utf8(mkb_buf_slice(&t.printed)) : t.err.status == MKB_CORRUPT);
        ++*(sound ? &passed : &failed);
    }
    assert_true(passed > 1000 && failed > 1000);
    trial_end(&t);
}

#define CASES(one_case)                                                                            \
    {                                                                                              \
#one_case, run_cases, NULL, NULL, &(void (*)(struct trial *))                              \
        {                                                                                          \
            one_case                                                                               \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASES(integer_case),
        CASES(bit_case),
        CASES(year_case),
        CASES(real_case),
        CASES(decimal_case),
        CASES(string_case),
        CASES(binary_case),
        CASES(enum_or_set_case),
        cmocka_unit_test(keys_order_numbers),
        cmocka_unit_test(any_bytes_print_and_unpack_exactly_when_they_pass_the_check),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
