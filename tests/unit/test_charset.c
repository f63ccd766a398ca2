/* Character sets and collations. tests/real/test_values.py checks many more against servers. */
#include "base/random.h"
#include "dialect/charset.h"
#include "unit.h"

static struct mkb_dialect dialect_of(const char *version)
{
    struct mkb_dialect dialect;
    struct mkb_error err = {0};

    assert_ok(mkb_dialect_parse(&dialect, mkb_slice_text(version), &err), &err);
    return dialect;
}

static const struct mkb_collation *collation_named(const char *name)
{
    struct mkb_dialect dialect = dialect_of(strstr(name, "uca1400") ? "10.11" : "8.4");
    struct mkb_error err = {0};
    const struct mkb_collation *collation =
        mkb_collation_find(&dialect, mkb_slice_text(name), &err);

    assert_ok(collation, &err);
    return collation;
}

TEST(names_and_defaults_follow_the_version)
{
    struct mkb_dialect old = dialect_of("5.7"), modern = dialect_of("8.4");
    struct mkb_dialect mariadb = dialect_of("11.8");
    const struct mkb_charset *utf8 = mkb_charset_utf8();
    struct mkb_error err = {0};

    assert_int_equal(mkb_charset_default(&old, utf8)->id, 45);
    assert_int_equal(mkb_charset_default(&modern, utf8)->id, 255);
    assert_int_equal(mkb_charset_default(&mariadb, utf8)->id, 2304);
    assert_int_equal(collation_named("UTF8_Bin")->id, 83);
    assert_string_equal(mkb_charset_name(&old, mkb_collation_by_id(83)->charset), "utf8");
    assert_null(mkb_collation_find(&old, MKB_LITERAL("utf8mb4_0900_ai_ci"), &err));
    assert_int_equal(err.sql_code, 1273);
    assert_null(mkb_collation_find_in(&old, utf8, MKB_LITERAL("latin1_bin"), &err));
    assert_int_equal(err.sql_code, 1253);
    assert_null(mkb_charset_find(&mariadb, MKB_LITERAL("gb18030"), &err));
    assert_null(mkb_collation_by_id(UINT64_MAX));
}

TEST(text_converts_there_and_back)
{
    static const char *const cases[][3] = {
        {"latin1_bin", "€é\xc2\x81", "\x80\xe9\x81"},
        {"gbk_bin", "a山", "a\xc9\xbd"},
        {"sjis_bin", "表\\", "\x95\x5c\x81\x5f"},
        {"utf16_bin", "🐟", "\xd8\x3d\xdc\x1f"},
        {"keybcs2_bin", "Č", "\x80"},
        {"gb18030_bin", "🐟", "\x94\x39\xcc\x35"},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        const struct mkb_charset *charset = collation_named(cases[i][0])->charset;
        struct mkb_buf there = {0}, back = {0};
        struct mkb_error err = {0};
        bool lossy = false;

        assert_true(mkb_charset_convert(&there, charset, mkb_charset_utf8(),
                                        mkb_slice_text(cases[i][1]), &lossy, &err));
        assert_slice_text(mkb_buf_slice(&there), cases[i][2]);
        assert_true(mkb_charset_convert(&back, mkb_charset_utf8(), charset, mkb_buf_slice(&there),
                                        &lossy, &err));
        assert_slice_text(mkb_buf_slice(&back), cases[i][1]);
        assert_false(lossy);
        mkb_buf_free(&there);
        mkb_buf_free(&back);
    }
}

static int sign_of(int number)
{
    return MKB_COMPARE(number, 0);
}

TEST(collations_order_as_on_the_server)
{
    static const char *const cases[][4] = {
        {"utf8mb4_0900_ai_ci", "Straße", "=", "STRASSE"},
        {"utf8mb4_0900_ai_ci", "a", "<", "a "},
        {"utf8mb4_0900_ai_ci", "_", "<", "-"},
        {"utf8mb4_0900_ai_ci", "🍣", "<", "🍺"},
        {"utf8mb4_0900_as_cs", "a", "<", "A"},
        {"utf8mb4_0900_as_cs", "É", "<", "f"},
        {"utf8mb4_general_ci", "🍣", "=", "🍺"},
        {"utf8mb4_general_ci", "ß", "=", "s "},
        {"utf8mb4_unicode_ci", "Ёж", "=", "еж"},
        {"utf8mb4_bin", "a\t", "<", "a"},
        {"latin1_swedish_ci", "z", "<", "\xe5"},
        {"utf8mb4_uca1400_ai_ci", "é ", "=", "E"},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        struct mkb_error err = {0};
        int order;

        assert_ok(mkb_collation_compare(collation_named(cases[i][0]), mkb_slice_text(cases[i][1]),
                                        mkb_slice_text(cases[i][3]), &order, &err),
                  &err);
        assert_int_equal(sign_of(order), *cases[i][2] - '=');
    }
}

TEST(unknown_weights_are_refused)
{
    struct mkb_buf key = {0};
    struct mkb_error err = {0};

    assert_false(
        mkb_collation_sort_key(&key, collation_named("utf8mb4_czech_ci"), MKB_LITERAL("ch"), &err));
    assert_int_equal(err.status, MKB_UNSUPPORTED);
    assert_false(mkb_collation_sort_key(&key, collation_named("utf8mb4_0900_ai_ci"),
                                        MKB_LITERAL("𓀀"), &err));
    assert_non_null(strstr(err.message, "U+13000"));
    mkb_buf_free(&key);
}

static bool random_key(struct mkb_random *random, const struct mkb_collation *collation,
                       struct mkb_buf *text, struct mkb_buf *key)
{
    static const char pieces[][5] = {"", " ", " ", "\t", "a", "A", "é", "ß", "s", "한", "🐟"};
    struct mkb_error err = {0};

    text->size = key->size = 0;
    for (uint64_t count = mkb_random_below(random, 4); count; count--) {
        const char *piece = pieces[mkb_random_below(random, MKB_COUNT(pieces))];

        assert_true(mkb_charset_convert(text, collation->charset, mkb_charset_utf8(),
                                        mkb_slice_of(piece, MKB_MAX(strlen(piece), 1)), NULL,
                                        &err));
    }
    return mkb_collation_sort_key(key, collation, mkb_buf_slice(text), &err);
}

TEST(sort_keys_agree_with_comparison_and_none_starts_another)
{
    struct mkb_random random = {.seed = 3};
    struct mkb_buf a = {0}, b = {0}, a_key = {0}, b_key = {0};
    size_t compared = 0;

    for (int i = 0; i < 100000; i++) {
        const struct mkb_collation *collation =
            mkb_collation_by_id(mkb_random_below(&random, i % 2 ? 320 : 2400));
        struct mkb_error err = {0};
        int order;

        if (!collation || *collation->charset->iconv_name ||
            !random_key(&random, collation, &a, &a_key) ||
            !random_key(&random, collation, &b, &b_key))
            continue;
        assert_true(
            mkb_collation_compare(collation, mkb_buf_slice(&a), mkb_buf_slice(&b), &order, &err));
        assert_int_equal(sign_of(memcmp(a_key.data, b_key.data, MKB_MIN(a_key.size, b_key.size))),
                         sign_of(order));
        assert_true(order || a_key.size == b_key.size);
        compared++;
    }
    assert_true(compared > 10000);
    mkb_buf_free(&a);
    mkb_buf_free(&b);
    mkb_buf_free(&a_key);
    mkb_buf_free(&b_key);
}

TEST(like_takes_one_character_at_a_time)
{
    static const struct {
        const char *text, *pattern;
        bool matches;
    } cases[] = {
        {"Élan", "e%", true}, {"木", "_", true},      {"ß", "ss", false},   {"a ", "a", false},
        {"", "%%", true},     {"aab", "%ab", true},   {"a%", "a\\%", true}, {"ab", "a\\_", false},
        {"a\\", "a\\", true}, {"abc", "%b%d", false}, {"", "_", false},
    };

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        struct mkb_error err = {0};
        bool matches;

        assert_true(mkb_collation_like(mkb_collation_by_id(255), mkb_slice_text(cases[i].text),
                                       mkb_slice_text(cases[i].pattern), MKB_LITERAL("\\"),
                                       &matches, &err));
        assert_int_equal(matches, cases[i].matches);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_defaults_follow_the_version),
        cmocka_unit_test(text_converts_there_and_back),
        cmocka_unit_test(collations_order_as_on_the_server),
        cmocka_unit_test(unknown_weights_are_refused),
        cmocka_unit_test(sort_keys_agree_with_comparison_and_none_starts_another),
        cmocka_unit_test(like_takes_one_character_at_a_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
