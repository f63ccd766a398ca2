/* The operands of expressions: literals, names, parentheses and CASE. */
#include "base/text.h"
#include "sql/grammar.h"

static struct mkb_expr *take_literal(struct mkb_parser *p, enum mkb_expr_kind kind)
{
    struct mkb_expr *expr = mkb_new_expr(p, kind, mkb_here(p));

    if (expr)
        expr->is_quoted = mkb_token(p)->quote;
    if (expr && !mkb_lexer_token_bytes(&p->lexer, &expr->text))
        mkb_parser_stop(p, mkb_here(p));
    mkb_advance(p);
    return mkb_end_expr(p, expr);
}

static struct mkb_expr *parse_integer(struct mkb_parser *p)
{
    struct mkb_expr *expr = take_literal(p, MKB_EXPR_INTEGER);

    if (expr && !mkb_parse_uint(expr->text, &expr->number))
        expr->kind = MKB_EXPR_DECIMAL;
    return expr;
}

/* Strings that stand side by side are one. */
static void join_strings(struct mkb_parser *p, struct mkb_expr *expr)
{
    struct mkb_buf joined = {0};
    struct mkb_slice more;
    bool ok = true;

    mkb_put_slice(&joined, expr->text);
    while (mkb_token(p)->kind == MKB_TOKEN_STRING &&
           (ok = mkb_lexer_token_bytes(&p->lexer, &more))) {
        mkb_put_slice(&joined, more);
        mkb_advance(p);
    }
    if (!ok || !mkb_buf_check(&joined, p->lexer.err) ||
        !mkb_arena_copy(p->lexer.arena, mkb_buf_slice(&joined), &expr->text, p->lexer.err))
        mkb_parser_stop(p, mkb_here(p));
    mkb_buf_free(&joined);
}

static bool is_string_token(enum mkb_token_kind kind)
{
    return kind == MKB_TOKEN_STRING || kind == MKB_TOKEN_HEX || kind == MKB_TOKEN_BITS;
}

struct mkb_expr *mkb_parse_string(struct mkb_parser *p)
{
    enum mkb_token_kind kind = mkb_token(p)->kind;

    if (!is_string_token(kind)) {
        mkb_expected(p, "a quoted string");
        return NULL;
    }
    if (kind != MKB_TOKEN_STRING)
        return take_literal(p, kind == MKB_TOKEN_HEX ? MKB_EXPR_HEX : MKB_EXPR_BITS);

    struct mkb_expr *expr = take_literal(p, MKB_EXPR_STRING);

    if (mkb_token(p)->kind == MKB_TOKEN_STRING)
        join_strings(p, expr);
    return mkb_end_expr(p, expr);
}

/* The character set that _latin1'..' or N'..' names, if such a literal comes next. */
static struct mkb_slice introduced_charset(const struct mkb_parser *p)
{
    struct mkb_slice word = mkb_token(p)->text, name = mkb_slice_after(word, 1);
    struct mkb_parser ahead = *p;

    if (word.data[0] != '_' && !mkb_slice_is(word, "N"))
        return (struct mkb_slice){0};
    mkb_advance(&ahead);
    if (word.data[0] == '_' && is_string_token(mkb_token(&ahead)->kind))
        return name;
    if (!name.size && mkb_token(&ahead)->quote == '\'' && mkb_here(&ahead) == ahead.last_end)
        return MKB_LITERAL("utf8mb3");
    return (struct mkb_slice){0};
}

static struct mkb_expr *parse_introduced(struct mkb_parser *p, struct mkb_slice charset)
{
    struct mkb_name *name = mkb_parser_new(p, struct mkb_name);
    uint32_t start = mkb_here(p);

    mkb_advance(p);

    struct mkb_expr *expr = mkb_parse_string(p);

    if (expr) {
        *name = (struct mkb_name){charset, start};
        expr->charset = name;
        expr->span.start = start;
    }
    return expr;
}

static struct mkb_expr *parse_column(struct mkb_parser *p)
{
    uint32_t start = mkb_here(p);
    struct mkb_column_name *column = mkb_parser_new(p, struct mkb_column_name);

    if (column)
        *column = mkb_parse_column_name(p);

    struct mkb_expr *expr = mkb_new_expr(p, MKB_EXPR_COLUMN, start);
    bool unquotes = mkb_at(p, "->>");

    if (expr)
        expr->column = column;
    mkb_reject(p, "(", "calling a stored function");
    if (!mkb_at(p, "->|->>") ||
        !mkb_needs(p, MKB_SYNTAX_JSON_ARROWS, "the JSON operators -> and ->>"))
        return expr;
    mkb_advance(p);
    expr = mkb_add_operand(p, mkb_new_call(p, "JSON_EXTRACT", start), expr);
    expr = mkb_add_operand(p, expr, mkb_parse_string(p));
    return unquotes ? mkb_add_operand(p, mkb_new_call(p, "JSON_UNQUOTE", start), expr) : expr;
}

static struct mkb_expr *parse_variable(struct mkb_parser *p)
{
    struct mkb_expr *expr = mkb_new_expr(p, MKB_EXPR_VARIABLE, mkb_here(p));
    struct mkb_variable_name *variable = mkb_parser_new(p, struct mkb_variable_name);

    if (variable) {
        *variable = mkb_parse_variable_name(p);
        expr->variable = variable;
    }
    mkb_reject(p, ":=", "assignment inside an expression");
    return mkb_end_expr(p, expr);
}

/* After the opening parenthesis. */
static struct mkb_expr *parse_parenthesized(struct mkb_parser *p, uint32_t start)
{
    struct mkb_expr *expr = mkb_parse_expr(p);

    if (mkb_at_symbol(p, ',')) {
        expr = mkb_add_operand(p, mkb_new_expr(p, MKB_EXPR_OPERATOR, start), expr);
        while (mkb_accept_symbol(p, ','))
            mkb_add_operand(p, expr, mkb_parse_expr(p));
        if (expr)
            expr->op = MKB_OP_ROW;
    }
    mkb_expect(p, ")");
    if (p->failed)
        return NULL;
    expr->span.start = start;
    return mkb_end_expr(p, expr);
}

/* After CASE. */
static struct mkb_expr *parse_case(struct mkb_parser *p, uint32_t start)
{
    struct mkb_expr *expr = mkb_new_expr(p, MKB_EXPR_OPERATOR, start);

    if (!expr)
        return NULL;
    expr->op = mkb_at(p, "WHEN") ? MKB_OP_CASE : MKB_OP_CASE_OF;
    if (expr->op == MKB_OP_CASE_OF)
        mkb_add_operand(p, expr, mkb_parse_expr(p));
    mkb_expect(p, "WHEN");
    do {
        mkb_add_operand(p, expr, mkb_parse_expr(p));
        mkb_expect(p, "THEN");
        mkb_add_operand(p, expr, mkb_parse_expr(p));
    } while (mkb_accept(p, "WHEN"));
    mkb_add_operand(p, expr,
                    mkb_accept(p, "ELSE") ? mkb_parse_expr(p)
                                          : mkb_new_expr(p, MKB_EXPR_NULL, p->last_end));
    mkb_expect(p, "END");
    return mkb_end_expr(p, expr);
}

static struct mkb_expr *parse_word(struct mkb_parser *p)
{
    struct mkb_slice word = mkb_token(p)->text;
    uint32_t start = mkb_here(p);

    if (mkb_slice_is(word, "NULL"))
        return take_literal(p, MKB_EXPR_NULL);
    if (mkb_slice_is(word, "TRUE") || mkb_slice_is(word, "FALSE")) {
        struct mkb_expr *expr = take_literal(p, MKB_EXPR_BOOLEAN);

        if (expr)
            expr->number = mkb_slice_is(word, "TRUE");
        return expr;
    }

    struct mkb_slice charset = introduced_charset(p);

    if (charset.data)
        return parse_introduced(p, charset);
    if (mkb_accept(p, "CASE"))
        return parse_case(p, start);
    if (mkb_accept(p, "ROW ("))
        return parse_parenthesized(p, start);
    mkb_reject(p, "SELECT|WITH|EXISTS|ALL (|ANY (|SOME (", "a subquery");

    struct mkb_expr *call = p->failed ? NULL : mkb_parse_call(p);

    return call || p->failed ? call : parse_column(p);
}

struct mkb_expr *mkb_parse_primary(struct mkb_parser *p)
{
    uint32_t start = mkb_here(p);

    switch (mkb_token(p)->kind) {
    case MKB_TOKEN_INTEGER:
        return parse_integer(p);
    case MKB_TOKEN_DECIMAL:
        return take_literal(p, MKB_EXPR_DECIMAL);
    case MKB_TOKEN_REAL:
        return take_literal(p, MKB_EXPR_REAL);
    case MKB_TOKEN_STRING:
    case MKB_TOKEN_HEX:
    case MKB_TOKEN_BITS:
        return mkb_parse_string(p);
    case MKB_TOKEN_WORD:
        return parse_word(p);
    case MKB_TOKEN_QUOTED_NAME:
        return parse_column(p);
    default:
        break;
    }
    if (mkb_accept_symbol(p, '('))
        return parse_parenthesized(p, start);
    if (mkb_at(p, "@|@@"))
        return parse_variable(p);
    mkb_expected(p, "a value");
    return NULL;
}
