/* Function calls and casts, among them those with a grammar of their own. */
#include "sql/grammar.h"

static const char keyword_functions[] =
    "CURRENT_TIMESTAMP|CURRENT_DATE|CURRENT_TIME|CURRENT_USER|LOCALTIME|LOCALTIMESTAMP|UTC_DATE|"
    "UTC_TIME|UTC_TIMESTAMP";

static struct mkb_expr *new_cast(struct mkb_parser *p, uint32_t start, struct mkb_expr *operand,
                                 const struct mkb_type_def *target)
{
    struct mkb_expr *cast = mkb_new_expr(p, MKB_EXPR_CAST, start);
    struct mkb_type_def *kept = mkb_parser_new(p, struct mkb_type_def);

    if (kept) {
        *kept = *target;
        cast->cast = kept;
    }
    return mkb_add_operand(p, cast, operand);
}

/* After "CAST (" or "CONVERT (". */
static struct mkb_expr *parse_cast(struct mkb_parser *p, uint32_t start, bool is_convert)
{
    struct mkb_expr *operand = mkb_parse_expr(p);
    struct mkb_type_def target = {.type.kind = MKB_TYPE_VARCHAR, .offset = mkb_here(p)};

    if (is_convert && mkb_accept(p, "USING")) {
        target.charset = mkb_parse_any_name(p, "a character set");
    } else {
        mkb_expect(p, is_convert ? "," : "AS");
        mkb_parse_cast_type(p, &target);
    }

    /* Only a multi-valued index has this, and its keys are never worked out. */
    bool to_array = !is_convert && mkb_accept(p, "ARRAY");

    mkb_expect(p, ")");
    operand = new_cast(p, start, operand, &target);
    return to_array ? mkb_end_expr(p, mkb_add_operand(p, mkb_new_call(p, "ARRAY", start), operand))
                    : operand;
}

/* After BINARY. */
static struct mkb_expr *parse_binary_prefix(struct mkb_parser *p, uint32_t start)
{
    struct mkb_type_def target = {
        .type.kind = MKB_TYPE_VARCHAR, .offset = start, .charset = {MKB_LITERAL("binary"), start}};
    struct mkb_expr *operand = mkb_descend(p) ? mkb_parse_unary(p) : NULL;

    p->depth--;
    return new_cast(p, start, operand, &target);
}

static struct mkb_expr *parse_temporal_literal(struct mkb_parser *p)
{
    uint32_t start = mkb_here(p);
    enum mkb_type_kind kind = mkb_at(p, "DATE")   ? MKB_TYPE_DATE
                              : mkb_at(p, "TIME") ? MKB_TYPE_TIME
                                                  : MKB_TYPE_DATETIME;

    mkb_advance(p);

    struct mkb_expr *literal = mkb_parse_string(p);

    if (literal) {
        literal->kind = MKB_EXPR_TEMPORAL;
        literal->number = kind;
        literal->span.start = start;
    }
    return literal;
}

struct mkb_expr *mkb_parse_interval(struct mkb_parser *p)
{
    struct mkb_expr *interval = mkb_new_expr(p, MKB_EXPR_INTERVAL, mkb_here(p));

    mkb_expect(p, "INTERVAL");
    mkb_add_operand(p, interval, mkb_parse_expr(p));
    if (mkb_token(p)->kind != MKB_TOKEN_WORD)
        mkb_expected(p, "a unit such as DAY");
    if (!p->failed)
        interval->text = mkb_parse_any_name(p, "a unit").text;
    return mkb_end_expr(p, interval);
}

/* TRIM([LEADING] [x] FROM s) is a call of TRIM, LTRIM or RTRIM on s and x. */
static void parse_trim_arguments(struct mkb_parser *p, struct mkb_expr *call)
{
    bool has_side = mkb_at(p, "LEADING|TRAILING|BOTH");

    if (mkb_at(p, "LEADING|TRAILING"))
        call->text = mkb_slice_text(mkb_at(p, "LEADING") ? "LTRIM" : "RTRIM");
    if (has_side)
        mkb_advance(p);

    struct mkb_expr *first = has_side && mkb_at(p, "FROM") ? NULL : mkb_parse_expr(p);

    if (has_side ? mkb_expect(p, "FROM") : mkb_accept(p, "FROM"))
        mkb_add_operand(p, call, mkb_parse_expr(p));
    if (first)
        mkb_add_operand(p, call, first);
}

static void parse_arguments(struct mkb_parser *p, struct mkb_expr *call)
{
    bool is_substring = mkb_slice_is(call->text, "SUBSTRING") || mkb_slice_is(call->text, "SUBSTR");

    mkb_reject(p, "DISTINCT", "an aggregate of DISTINCT values");
    if (mkb_at_symbol(p, ')') || (mkb_slice_is(call->text, "COUNT") && mkb_accept_symbol(p, '*')))
        return;
    if (mkb_slice_is(call->text, "TRIM")) {
        parse_trim_arguments(p, call);
        return;
    }
    do
        mkb_add_operand(p, call, mkb_at(p, "INTERVAL") ? mkb_parse_interval(p) : mkb_parse_expr(p));
    while (mkb_accept(p, is_substring ? ",|FROM|FOR" : ","));
    mkb_reject(p, "FROM|IN|USING|ORDER|SEPARATOR|RETURNING", "this form of call");
}

struct mkb_expr *mkb_parse_call(struct mkb_parser *p)
{
    struct mkb_slice name = mkb_token(p)->text;
    uint32_t start = mkb_here(p);
    struct mkb_parser ahead = *p;

    mkb_advance(&ahead);
    if (mkb_token(&ahead)->kind == MKB_TOKEN_STRING && mkb_at(p, "DATE|TIME|TIMESTAMP"))
        return parse_temporal_literal(p);
    if (mkb_accept(p, "BINARY"))
        return parse_binary_prefix(p, start);
    if (mkb_accept(p, "CAST (|CONVERT ("))
        return parse_cast(p, start, mkb_slice_is(name, "CONVERT"));
    mkb_reject(p, "INTERVAL", "an INTERVAL before the date that it is added to");
    if (!mkb_at_symbol(&ahead, '(') && !mkb_at(p, keyword_functions))
        return NULL;
    mkb_advance(p);

    struct mkb_expr *call = mkb_new_expr(p, MKB_EXPR_CALL, start);

    if (call)
        call->text = name;
    if (mkb_accept_symbol(p, '(')) {
        parse_arguments(p, call);
        mkb_expect(p, ")");
        mkb_reject(p, "OVER", "a window function");
    }
    return mkb_end_expr(p, call);
}
