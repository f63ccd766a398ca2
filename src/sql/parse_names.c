/* Names of all kinds, and plain numbers. */
#include "base/sql_error.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "dialect/reserved_words.h"
#include "sql/grammar.h"

static bool convert_to_utf8(struct mkb_parser *p, struct mkb_slice *text)
{
    const struct mkb_charset *client = p->lexer.options->charset;
    struct mkb_buf converted = {0};
    bool lossy = false, ok = true;

    if (!mkb_charset_same_bytes(mkb_charset_utf8(), client, *text)) {
        ok = mkb_charset_convert(&converted, mkb_charset_utf8(), client, *text, &lossy,
                                 p->lexer.err) &&
             mkb_buf_check(&converted, p->lexer.err) &&
             mkb_arena_copy(p->lexer.arena, mkb_buf_slice(&converted), text, p->lexer.err);
        mkb_buf_free(&converted);
    }
    if (ok && (lossy || !mkb_is_utf8(*text)))
        return mkb_fail_sql(p->lexer.err, ER_INVALID_CHARACTER_STRING,
                            "this is not valid %s; SET NAMES names the text's character set",
                            client->name);
    return ok;
}

static struct mkb_name take_name(struct mkb_parser *p)
{
    struct mkb_name name = {.offset = mkb_here(p)};

    if (!mkb_lexer_token_bytes(&p->lexer, &name.text) || !convert_to_utf8(p, &name.text))
        mkb_parser_stop(p, name.offset);
    mkb_advance(p);
    return name;
}

/* The server keeps names in utf8mb3, and ends them at a NUL. */
static struct mkb_name take_identifier(struct mkb_parser *p)
{
    struct mkb_name name = take_name(p);

    for (size_t i = 0; i < name.text.size && !p->failed; i++) {
        if (name.text.data[i] >= 0xf0 || !name.text.data[i]) {
            mkb_refuse(p->lexer.err, "a name cannot hold NUL or a character above U+FFFF");
            mkb_parser_stop(p, name.offset);
        }
    }
    return name;
}

bool mkb_at_name(const struct mkb_parser *p)
{
    const struct mkb_token *token = mkb_token(p);

    return token->kind == MKB_TOKEN_QUOTED_NAME ||
           (token->kind == MKB_TOKEN_WORD &&
            !mkb_dialect_reserves(p->lexer.options->dialect, token->text));
}

struct mkb_name mkb_parse_name(struct mkb_parser *p, const char *what)
{
    bool is_word = mkb_token(p)->kind == MKB_TOKEN_WORD;

    if (mkb_at_name(p))
        return take_identifier(p);
    mkb_expected(p, what);
    if (is_word)
        mkb_error_append(p->lexer.err, ", a reserved word; as a name it needs `backticks`");
    return (struct mkb_name){0};
}

struct mkb_name mkb_parse_any_name(struct mkb_parser *p, const char *what)
{
    enum mkb_token_kind kind = mkb_token(p)->kind;

    if (kind != MKB_TOKEN_END && kind != MKB_TOKEN_SYMBOL)
        return take_name(p);
    mkb_expected(p, what);
    return (struct mkb_name){0};
}

struct mkb_name mkb_parse_quoted_text(struct mkb_parser *p, const char *what)
{
    if (mkb_token(p)->kind != MKB_TOKEN_STRING)
        mkb_expected(p, what);
    return mkb_parse_any_name(p, what);
}

struct mkb_name mkb_parse_dotted_name(struct mkb_parser *p, const char *what)
{
    bool quoted = mkb_token(p)->quote;
    struct mkb_name name = mkb_parse_any_name(p, what);

    if (quoted || p->failed)
        return name;
    while (mkb_here(p) == p->last_end && !mkb_token(p)->quote &&
           (mkb_at_symbol(p, '.') ||
            (mkb_token(p)->kind != MKB_TOKEN_SYMBOL && mkb_token(p)->kind != MKB_TOKEN_END)))
        mkb_advance(p);
    name.text = mkb_slice_of(p->lexer.input.data + name.offset, p->last_end - name.offset);
    if (!p->failed && !convert_to_utf8(p, &name.text))
        mkb_parser_stop(p, name.offset);
    return name;
}

/* After a dot even a reserved word is a name. */
static struct mkb_name parse_qualified_name(struct mkb_parser *p, const char *what)
{
    return mkb_token(p)->kind == MKB_TOKEN_WORD ? take_identifier(p) : mkb_parse_name(p, what);
}

void mkb_parse_names(struct mkb_parser *p, mkb_names *names, const char *what)
{
    do {
        struct mkb_name name = mkb_parse_name(p, what);

        mkb_parser_push(p, names, name);
    } while (mkb_accept_symbol(p, ','));
}

void mkb_parse_names_in_parentheses(struct mkb_parser *p, mkb_names *names, const char *what)
{
    mkb_expect(p, "(");
    mkb_parse_names(p, names, what);
    mkb_expect(p, ")");
}

struct mkb_object_name mkb_parse_object_name(struct mkb_parser *p, const char *what)
{
    struct mkb_object_name object = {.name = mkb_parse_name(p, what)};

    if (mkb_accept_symbol(p, '.')) {
        object.database = object.name;
        object.name = parse_qualified_name(p, what);
    }
    return object;
}

void mkb_parse_object_names(struct mkb_parser *p, mkb_object_names *names, const char *what)
{
    do {
        struct mkb_object_name name = mkb_parse_object_name(p, what);

        mkb_parser_push(p, names, name);
    } while (mkb_accept_symbol(p, ','));
}

struct mkb_column_name mkb_parse_column_name(struct mkb_parser *p)
{
    struct mkb_column_name column = {.name = mkb_parse_name(p, "a column name")};

    while (!column.database.text.data && mkb_accept_symbol(p, '.')) {
        column.database = column.table;
        column.table = column.name;
        column.name = parse_qualified_name(p, "a column name");
    }
    return column;
}

struct mkb_variable_name mkb_parse_variable_name(struct mkb_parser *p)
{
    struct mkb_variable_name variable = {.scope = MKB_VARIABLE_DEFAULT};

    if (mkb_accept(p, "@@ SESSION .|@@ LOCAL ."))
        variable.scope = MKB_VARIABLE_SESSION;
    else if (mkb_accept(p, "@@ GLOBAL .|@@ PERSIST ."))
        variable.scope = MKB_VARIABLE_GLOBAL;
    else if (!mkb_accept(p, "@@") && mkb_expect(p, "@"))
        variable.scope = MKB_VARIABLE_USER;
    variable.name = mkb_parse_dotted_name(p, "a variable's name");
    return variable;
}

uint64_t mkb_parse_number(struct mkb_parser *p, uint64_t most)
{
    uint64_t number = 0;

    if (mkb_token(p)->kind != MKB_TOKEN_INTEGER)
        mkb_expected(p, "a whole number");
    else if (!mkb_parse_uint(mkb_token(p)->text, &number) || number > most)
        mkb_expected(p, "a smaller number");
    mkb_advance(p);
    return p->failed ? 0 : number;
}
