#include "dialect/charset.h"
#include "dialect/sql_mode.h"
#include "sql/parser.h"
#include "unit.h"

struct fixture {
    struct mkb_dialect dialect;
    struct mkb_sql_options options;
    struct mkb_arena arena;
    struct mkb_error err;
    size_t used;
};

static int set_up(void **state)
{
    struct fixture *f = *state = test_calloc(1, sizeof *f);

    f->options = (struct mkb_sql_options){&f->dialect, 0, mkb_charset_utf8()};
    return !mkb_dialect_parse(&f->dialect, MKB_LITERAL("8.4.2"), &f->err);
}

static int tear_down(void **state)
{
    mkb_arena_free(&((struct fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

static const struct mkb_statement *try_parse(struct fixture *f, const char *sql)
{
    f->err = (struct mkb_error){0};
    return mkb_sql_parse(mkb_slice_text(sql), &f->options, &f->arena, &f->used, &f->err);
}

static const struct mkb_statement *parse(struct fixture *f, const char *sql)
{
    const struct mkb_statement *statement = try_parse(f, sql);

    assert_ok(statement, &f->err);
    return statement;
}

static const struct mkb_expr *parse_selected(struct fixture *f, const char *sql)
{
    return parse(f, sql)->select.items.items[0].expr;
}

TEST(text_is_kept_as_the_server_logs_it)
{
    const struct mkb_statement *statement = parse(
        *state, " /* a */ CREATE TABLE t (/*!99999 x INT, */ /*!40000 y INT */) /* b */ ; USE d");
    struct mkb_buf visible = {0};

    assert_slice_text(statement->text,
                      "/* a */ CREATE TABLE t (/* 99999 x INT, */ /*!40000 y INT */) /* b */");
    assert_int_equal(((struct fixture *)*state)->used, 72);
    assert_int_equal(statement->create_table.def.columns.count, 1);
    mkb_statement_put_visible(&visible, statement, (struct mkb_span){9, 62});
    assert_string_equal(mkb_buf_text(&visible), "CREATE TABLE t (  y INT )");
    mkb_buf_free(&visible);
}

TEST(strings_follow_the_mode_and_the_character_set)
{
    struct fixture *f = *state;

    assert_slice_text(parse_selected(f, "SELECT 'a''b\\n\\%' \"\\\"c\"")->text, "a'b\n\\%\"c");
    assert_slice_text(parse_selected(f, "SELECT 0x141")->text, "\001A");
    f->options.charset = mkb_charset_find(&f->dialect, MKB_LITERAL("gbk"), &f->err);
    assert_slice_text(parse_selected(f, "SELECT '\x95\\'")->text, "\x95\\");
    f->options.sql_mode = MKB_MODE_NO_BACKSLASH_ESCAPES | MKB_MODE_ANSI_QUOTES;
    assert_slice_text(parse_selected(f, "SELECT 'a\\'")->text, "a\\");
    assert_slice_text(parse_selected(f, "SELECT \"a\"\"b\"")->column->name.text, "a\"b");
}

TEST(operators_bind_as_on_the_server)
{
    const struct mkb_expr *any =
        parse_selected(*state, "SELECT NOT a = 1 OR b BETWEEN 1 AND 2 AND c OR 1 + 2 * 3");

    assert_int_equal(any->op, MKB_OP_OR);
    assert_int_equal(any->args.count, 3);
    assert_int_equal(any->args.items[0]->op, MKB_OP_NOT);
    assert_int_equal(any->args.items[1]->op, MKB_OP_AND);
    assert_int_equal(any->args.items[2]->op, MKB_OP_ADD);
}

TEST(a_body_holds_semicolons)
{
    const char *routine =
        "CREATE PROCEDURE p() l: BEGIN DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END; "
        "IF CASE a WHEN 1 THEN 2 END THEN SET a = IF(1, 2, 3); "
        "ELSE REPEAT DO 1; UNTIL a END REPEAT; END IF; END l; COMMIT";

    assert_int_equal(parse(*state, routine)->text.size, strlen(routine) - strlen("; COMMIT"));
}

TEST(errors_have_a_kind_and_a_place)
{
    static const struct {
        const char *sql;
        enum mkb_status status;
        uint64_t offset;
    } cases[] = {
        {"INSRT INTO t VALUES (1)", MKB_SQL_ERROR, 0},
        {"INSERT INTO t VALUES ('a)", MKB_SQL_ERROR, 22},
        {"DELETE FROM t WHERE", MKB_SQL_ERROR, 19},
        {"DELETE FROM t WHERE a IN (SELECT 1)", MKB_UNSUPPORTED, 26},
        {"UPDATE a JOIN b SET x = 1", MKB_UNSUPPORTED, 9},
        {"DELETE FROM t COMMIT", MKB_INVALID, 14},
    };
    struct fixture *f = *state;

    for (size_t i = 0; i < MKB_COUNT(cases); i++) {
        assert_null(try_parse(f, cases[i].sql));
        assert_int_equal(f->err.status, cases[i].status);
        assert_int_equal(f->err.offset, cases[i].offset);
    }
}

TEST(nesting_is_limited)
{
    static const char *const repeated[] = {"(", "1 + ", "-", "NOT ", "BINARY ", "ABS("};
    struct fixture *f = *state;

    for (size_t i = 0; i < MKB_COUNT(repeated); i++) {
        struct mkb_buf sql = {0};

        mkb_put_text(&sql, "SELECT ");
        for (int n = 0; n < 100000; n++)
            mkb_put_text(&sql, repeated[i]);
        assert_null(try_parse(f, mkb_buf_text(&sql)));
        assert_non_null(strstr(f->err.message, "more than 1000 levels"));
        mkb_buf_free(&sql);
    }
}

#define WITH_PARSER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_PARSER(text_is_kept_as_the_server_logs_it),
        WITH_PARSER(strings_follow_the_mode_and_the_character_set),
        WITH_PARSER(operators_bind_as_on_the_server),
        WITH_PARSER(a_body_holds_semicolons),
        WITH_PARSER(errors_have_a_kind_and_a_place),
        WITH_PARSER(nesting_is_limited),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
