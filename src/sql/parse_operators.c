/* Expressions from OR down to the prefix operators, by the server's precedence. */
#include "dialect/sql_mode.h"
#include "sql/grammar.h"

enum precedence {
    OR_LEVEL = 1,
    XOR_LEVEL,
    AND_LEVEL,
    NOT_LEVEL,
    COMPARISON_LEVEL,
    PREDICATE_LEVEL,
    BIT_OR_LEVEL,
    BIT_AND_LEVEL,
    SHIFT_LEVEL,
    SUM_LEVEL,
    PRODUCT_LEVEL,
    BIT_XOR_LEVEL,
    CONCAT_LEVEL,
    UNARY_LEVEL,
};

static const struct infix {
    const char *word;
    enum precedence level;
    enum mkb_operator op;
} infixes[] = {
    {"=", COMPARISON_LEVEL, MKB_OP_EQUAL},
    {"AND", AND_LEVEL, MKB_OP_AND},
    {"&&", AND_LEVEL, MKB_OP_AND},
    {"OR", OR_LEVEL, MKB_OP_OR},
    {"||", OR_LEVEL, MKB_OP_OR},
    {"XOR", XOR_LEVEL, MKB_OP_XOR},
    {"<>", COMPARISON_LEVEL, MKB_OP_NOT_EQUAL},
    {"!=", COMPARISON_LEVEL, MKB_OP_NOT_EQUAL},
    {"<", COMPARISON_LEVEL, MKB_OP_LESS},
    {"<=", COMPARISON_LEVEL, MKB_OP_LESS_EQUAL},
    {">", COMPARISON_LEVEL, MKB_OP_GREATER},
    {">=", COMPARISON_LEVEL, MKB_OP_GREATER_EQUAL},
    {"<=>", COMPARISON_LEVEL, MKB_OP_NULL_SAFE_EQUAL},
    {"IS", COMPARISON_LEVEL, MKB_OP_IS_NULL},
    {"NOT", PREDICATE_LEVEL, MKB_OP_NOT},
    {"IN", PREDICATE_LEVEL, MKB_OP_IN},
    {"BETWEEN", PREDICATE_LEVEL, MKB_OP_BETWEEN},
    {"LIKE", PREDICATE_LEVEL, MKB_OP_LIKE},
    {"REGEXP", PREDICATE_LEVEL, MKB_OP_LIKE},
    {"RLIKE", PREDICATE_LEVEL, MKB_OP_LIKE},
    {"|", BIT_OR_LEVEL, MKB_OP_BIT_OR},
    {"&", BIT_AND_LEVEL, MKB_OP_BIT_AND},
    {"<<", SHIFT_LEVEL, MKB_OP_SHIFT_LEFT},
    {">>", SHIFT_LEVEL, MKB_OP_SHIFT_RIGHT},
    {"+", SUM_LEVEL, MKB_OP_ADD},
    {"-", SUM_LEVEL, MKB_OP_SUBTRACT},
    {"*", PRODUCT_LEVEL, MKB_OP_MULTIPLY},
    {"/", PRODUCT_LEVEL, MKB_OP_DIVIDE},
    {"DIV", PRODUCT_LEVEL, MKB_OP_DIV},
    {"%", PRODUCT_LEVEL, MKB_OP_MOD},
    {"MOD", PRODUCT_LEVEL, MKB_OP_MOD},
    {"^", BIT_XOR_LEVEL, MKB_OP_BIT_XOR},
};

static const struct infix pipes_as_concat = {"||", CONCAT_LEVEL, MKB_OP_OR};

static struct mkb_expr *parse_from(struct mkb_parser *p, enum precedence lowest);

struct mkb_expr *mkb_new_expr(struct mkb_parser *p, enum mkb_expr_kind kind, uint32_t start)
{
    struct mkb_expr *expr = p->failed ? NULL : mkb_parser_new(p, struct mkb_expr);

    if (expr) {
        expr->kind = kind;
        expr->span = (struct mkb_span){start, p->last_end};
    }
    return expr;
}

struct mkb_expr *mkb_new_call(struct mkb_parser *p, const char *name, uint32_t start)
{
    struct mkb_expr *call = mkb_new_expr(p, MKB_EXPR_CALL, start);

    if (call)
        call->text = mkb_slice_text(name);
    return call;
}

struct mkb_expr *mkb_end_expr(struct mkb_parser *p, struct mkb_expr *expr)
{
    if (p->failed)
        return NULL;
    expr->span.end = p->last_end;
    return expr;
}

struct mkb_expr *mkb_add_operand(struct mkb_parser *p, struct mkb_expr *expr,
                                 struct mkb_expr *operand)
{
    unsigned depth = p->depth;

    if (p->failed)
        return NULL;
    /* A chain such as 1 + 1 + ... deepens the tree without deepening the parser. */
    p->depth = operand->depth;
    if (mkb_descend(p))
        expr->depth = (uint16_t)MKB_MAX(expr->depth, p->depth);
    p->depth = depth;
    mkb_parser_push(p, &expr->args, operand);
    return mkb_end_expr(p, expr);
}

static struct mkb_expr *apply(struct mkb_parser *p, enum mkb_operator op, uint32_t start,
                              struct mkb_expr *operand)
{
    struct mkb_expr *expr = mkb_new_expr(p, MKB_EXPR_OPERATOR, start);

    if (expr)
        expr->op = op;
    return mkb_add_operand(p, expr, operand);
}

/* Rewriting repeats the members, so only shallow ones qualify: nesting would multiply them. */
static bool are_like_rows(const struct mkb_expr *a, const struct mkb_expr *b)
{
    enum {
        MOST_ROW_DEPTH = 3
    };

    return mkb_expr_is(a, MKB_OP_ROW) && mkb_expr_is(b, MKB_OP_ROW) &&
           a->args.count == b->args.count && MKB_MAX(a->depth, b->depth) <= MOST_ROW_DEPTH;
}

static struct mkb_expr *apply_to_two(struct mkb_parser *p, enum mkb_operator op, uint32_t start,
                                     struct mkb_expr *a, struct mkb_expr *b)
{
    return mkb_add_operand(p, apply(p, op, start, a), b);
}

/* (a, b) = (x, y) becomes a = x AND b = y, and (a, b) < (x, y) a < x OR (a = x AND b < y). */
static struct mkb_expr *compare_rows(struct mkb_parser *p, enum mkb_operator op, uint32_t start,
                                     const mkb_exprs *a, const mkb_exprs *b)
{
    enum mkb_operator strictly =
        op == MKB_OP_LESS || op == MKB_OP_LESS_EQUAL ? MKB_OP_LESS : MKB_OP_GREATER;
    size_t i = a->count - 1;
    struct mkb_expr *rest = apply_to_two(p, op, start, a->items[i], b->items[i]);

    if (op == MKB_OP_EQUAL || op == MKB_OP_NULL_SAFE_EQUAL || op == MKB_OP_NOT_EQUAL) {
        rest = apply(p, op == MKB_OP_NOT_EQUAL ? MKB_OP_OR : MKB_OP_AND, start, rest);
        while (i--)
            rest = mkb_add_operand(p, rest, apply_to_two(p, op, start, a->items[i], b->items[i]));
        return rest;
    }
    while (i--) {
        struct mkb_expr *tie = apply_to_two(p, MKB_OP_EQUAL, start, a->items[i], b->items[i]);

        rest = apply_to_two(p, MKB_OP_AND, start, tie, rest);
        rest = apply_to_two(p, MKB_OP_OR, start,
                            apply_to_two(p, strictly, start, a->items[i], b->items[i]), rest);
    }
    return rest;
}

/* A comparison or an IN of rows, in terms of their members; anything else as it is. */
static struct mkb_expr *without_rows(struct mkb_parser *p, struct mkb_expr *expr)
{
    if (!expr)
        return NULL;

    struct mkb_expr **args = expr->args.items, *any = NULL;

    for (size_t i = 1; i < expr->args.count; i++) {
        if (!are_like_rows(args[0], args[i]))
            return expr;
    }
    for (size_t i = 1; i < expr->args.count && !p->failed; i++) {
        struct mkb_expr *one = compare_rows(p, expr->op == MKB_OP_IN ? MKB_OP_EQUAL : expr->op,
                                            expr->span.start, &args[0]->args, &args[i]->args);

        if (expr->args.count == 2)
            return one;
        any = any ? mkb_add_operand(p, any, one) : apply(p, MKB_OP_OR, expr->span.start, one);
    }
    return any;
}

static const struct infix *infix_at(const struct mkb_parser *p)
{
    const struct mkb_token *token = mkb_token(p);

    if (mkb_at_symbol(p, ',') || mkb_at_symbol(p, ')') ||
        (token->kind != MKB_TOKEN_SYMBOL && token->kind != MKB_TOKEN_WORD))
        return NULL;
    if ((p->lexer.options->sql_mode & MKB_MODE_PIPES_AS_CONCAT) && mkb_slice_is(token->text, "||"))
        return &pipes_as_concat;
    for (size_t i = 0; i < MKB_COUNT(infixes); i++) {
        if (mkb_slice_is(token->text, infixes[i].word))
            return &infixes[i];
    }
    return NULL;
}

static struct mkb_expr *parse_is(struct mkb_parser *p, uint32_t start, struct mkb_expr *left)
{
    bool negated = mkb_accept(p, "NOT");
    enum mkb_operator op = mkb_at(p, "TRUE")    ? MKB_OP_IS_TRUE
                           : mkb_at(p, "FALSE") ? MKB_OP_IS_FALSE
                                                : MKB_OP_IS_NULL;

    mkb_expect(p, "NULL|TRUE|FALSE|UNKNOWN");
    left = apply(p, op, start, left);
    return negated ? apply(p, MKB_OP_NOT, start, left) : left;
}

static struct mkb_expr *parse_predicate(struct mkb_parser *p, uint32_t start, struct mkb_expr *left)
{
    bool negated = mkb_accept(p, "NOT");
    struct mkb_expr *expr;

    if (mkb_accept(p, "REGEXP|RLIKE")) {
        expr = mkb_add_operand(p, mkb_new_call(p, "REGEXP_LIKE", start), left);
        mkb_add_operand(p, expr, parse_from(p, CONCAT_LEVEL));
    } else if (mkb_accept(p, "IN")) {
        expr = apply(p, MKB_OP_IN, start, left);
        mkb_expect(p, "(");
        do
            mkb_add_operand(p, expr, mkb_parse_expr(p));
        while (mkb_accept_symbol(p, ','));
        mkb_expect(p, ")");
        expr = without_rows(p, mkb_end_expr(p, expr));
    } else if (mkb_accept(p, "BETWEEN")) {
        expr = apply(p, MKB_OP_BETWEEN, start, left);
        mkb_add_operand(p, expr, mkb_parse_arithmetic(p));
        mkb_expect(p, "AND");
        mkb_add_operand(p, expr, parse_from(p, PREDICATE_LEVEL));
    } else {
        mkb_expect(p, "LIKE|IN|BETWEEN");
        expr = apply(p, MKB_OP_LIKE, start, left);
        mkb_add_operand(p, expr, parse_from(p, CONCAT_LEVEL));
        if (mkb_accept(p, "ESCAPE"))
            mkb_add_operand(p, expr, mkb_parse_unary(p));
    }
    expr = mkb_end_expr(p, expr);
    return negated ? apply(p, MKB_OP_NOT, start, expr) : expr;
}

static struct mkb_expr *parse_infix(struct mkb_parser *p, const struct infix *infix, uint32_t start,
                                    struct mkb_expr *left)
{
    if (infix->level == PREDICATE_LEVEL)
        return parse_predicate(p, start, left);
    mkb_advance(p);
    if (infix->op == MKB_OP_IS_NULL)
        return parse_is(p, start, left);
    if (infix->level == SUM_LEVEL && mkb_at(p, "INTERVAL")) {
        const char *name = infix->op == MKB_OP_ADD ? "DATE_ADD" : "DATE_SUB";

        left = mkb_add_operand(p, mkb_new_call(p, name, start), left);
        return mkb_add_operand(p, left, mkb_parse_interval(p));
    }

    bool extends =
        (infix->op == MKB_OP_AND || infix->op == MKB_OP_OR) && mkb_expr_is(left, infix->op);

    if (infix == &pipes_as_concat)
        left = mkb_add_operand(p, mkb_new_call(p, "CONCAT", start), left);
    else if (!extends)
        left = apply(p, infix->op, start, left);
    left = mkb_add_operand(p, left, parse_from(p, infix->level + 1));
    return infix->level == COMPARISON_LEVEL ? without_rows(p, left) : left;
}

static bool accept_not(struct mkb_parser *p, bool high_precedence)
{
    bool is_high = p->lexer.options->sql_mode & MKB_MODE_HIGH_NOT_PRECEDENCE;

    return mkb_token(p)->kind == MKB_TOKEN_WORD && is_high == high_precedence &&
           mkb_accept(p, "NOT");
}

static struct mkb_expr *parse_operand(struct mkb_parser *p, enum precedence lowest)
{
    uint32_t start = mkb_here(p);

    if (lowest <= NOT_LEVEL && accept_not(p, false))
        return apply(p, MKB_OP_NOT, start, parse_from(p, NOT_LEVEL));
    return mkb_parse_unary(p);
}

static struct mkb_expr *parse_from(struct mkb_parser *p, enum precedence lowest)
{
    uint32_t start = mkb_here(p);
    struct mkb_expr *left = mkb_descend(p) ? parse_operand(p, lowest) : NULL;

    for (const struct infix *infix; (infix = infix_at(p)) && infix->level >= lowest;)
        left = parse_infix(p, infix, start, left);
    p->depth--;
    return p->failed ? NULL : left;
}

struct mkb_expr *mkb_parse_unary(struct mkb_parser *p)
{
    uint32_t start = mkb_here(p);

    if (mkb_accept_symbol(p, '+'))
        return parse_from(p, UNARY_LEVEL);
    if (mkb_accept_symbol(p, '-'))
        return apply(p, MKB_OP_NEGATE, start, parse_from(p, UNARY_LEVEL));
    if (mkb_accept_symbol(p, '~'))
        return apply(p, MKB_OP_BIT_NOT, start, parse_from(p, UNARY_LEVEL));
    if (mkb_accept_symbol(p, '!') || accept_not(p, true))
        return apply(p, MKB_OP_NOT, start, parse_from(p, UNARY_LEVEL));

    struct mkb_expr *expr = mkb_parse_primary(p);

    while (mkb_token(p)->kind == MKB_TOKEN_WORD && mkb_accept(p, "COLLATE")) {
        struct mkb_name collation = mkb_parse_any_name(p, "a collation");

        expr = mkb_add_operand(p, mkb_new_expr(p, MKB_EXPR_COLLATE, start), expr);
        if (expr)
            expr->text = collation.text;
    }
    return expr;
}

struct mkb_expr *mkb_parse_expr(struct mkb_parser *p)
{
    return parse_from(p, OR_LEVEL);
}

struct mkb_expr *mkb_parse_arithmetic(struct mkb_parser *p)
{
    return parse_from(p, BIT_OR_LEVEL);
}

struct mkb_expr *mkb_parse_expr_or_default(struct mkb_parser *p)
{
    uint32_t start = mkb_here(p), end = mkb_token(p)->span.end;
    bool is_word = mkb_token(p)->kind == MKB_TOKEN_WORD;

    /* Nearly all of a dump is values of one token. */
    if (mkb_token(p)->kind != MKB_TOKEN_SYMBOL && end < p->lexer.input.size &&
        (p->lexer.input.data[end] == ',' || p->lexer.input.data[end] == ')') &&
        (!is_word || mkb_slice_is(mkb_token(p)->text, "NULL")))
        return mkb_parse_primary(p);
    if (is_word && !mkb_at(p, "DEFAULT (") && mkb_accept(p, "DEFAULT"))
        return mkb_new_expr(p, MKB_EXPR_DEFAULT, start);
    return mkb_parse_expr(p);
}

struct mkb_expr *mkb_parse_expr_in_parentheses(struct mkb_parser *p)
{
    mkb_expect(p, "(");

    struct mkb_expr *expr = mkb_parse_expr(p);

    mkb_expect(p, ")");
    return expr;
}

void mkb_parse_exprs(struct mkb_parser *p, mkb_exprs *list)
{
    do {
        struct mkb_expr *expr = mkb_parse_expr(p);

        mkb_parser_push(p, list, expr);
    } while (mkb_accept_symbol(p, ','));
}
