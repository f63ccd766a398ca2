/* JSON text to a tree. No library reads numbers with the same rounding errors as MySQL before 9. */
#include <float.h>

#include "base/text.h"
#include "types/json_tree.h"
#include "types/real.h"

enum {
    VERBATIM_MAX_DEPTH = 31
};

struct parser {
    struct mkb_value_context *context;
    const uint8_t *start, *at, *end;
    int error_code;
    bool verbatim;
};

static bool fail(const struct parser *p, const char *expected)
{
    return mkb_fail_sql(p->context->err, p->error_code,
                        "invalid JSON text: expected %s at position %td", expected,
                        p->at - p->start);
}

static uint8_t peek(const struct parser *p)
{
    return p->at < p->end ? *p->at : 0;
}

static bool accept(struct parser *p, uint8_t c)
{
    if (peek(p) != c)
        return false;
    p->at++;
    return true;
}

static void skip_spaces(struct parser *p)
{
    for (uint8_t c; (c = peek(p)) <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');)
        p->at++;
}

static bool take_code_unit(struct parser *p, uint32_t *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++, p->at++) {
        if (mkb_hex_digit(peek(p)) < 0)
            return fail(p, "four hex digits");
        *unit = *unit << 4 | (uint32_t)mkb_hex_digit(peek(p));
    }
    return true;
}

/* What follows a backslash. */
static bool take_escape(struct parser *p, struct mkb_buf *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, peek(p), sizeof letters - 1);
    uint32_t code, low;

    if (letter || (p->verbatim && peek(p) >= ' ' && peek(p) != 'u')) {
        mkb_put_byte(out, letter ? (uint8_t)meanings[letter - letters] : peek(p));
        p->at++;
        return true;
    }
    if (!accept(p, 'u'))
        return fail(p, "an escape sequence");
    if (!take_code_unit(p, &code))
        return false;
    if (code >= 0xd800 && code < 0xe000) {
        if (code >= 0xdc00 || !accept(p, '\\') || !accept(p, 'u') || !take_code_unit(p, &low) ||
            low < 0xdc00 || low >= 0xe000)
            return fail(p, "a whole surrogate pair");
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    mkb_put_utf8(out, code);
    return true;
}

/* Replaces `string`, which has escapes, by what it spells. That is never longer. */
static bool unescape(struct parser p, struct mkb_slice *string)
{
    void *room = mkb_arena_alloc(p.context->arena, string->size + 8, p.context->err);
    struct mkb_buf out = mkb_buf_fixed(room, string->size + 8);

    if (!room)
        return false;
    p.at = string->data;
    p.end = p.at + string->size;
    while (p.at < p.end) {
        if (!accept(&p, '\\'))
            mkb_put_byte(&out, *p.at++);
        else if (!take_escape(&p, &out))
            return false;
    }
    *string = mkb_buf_slice(&out);
    return true;
}

static bool take_string(struct parser *p, struct mkb_slice *string)
{
    const uint8_t *at;
    bool has_escapes = false;

    if (!accept(p, '"'))
        return fail(p, "a string");
    for (at = p->at; at < p->end && *at != '"' && *at >= ' '; at++) {
        if (*at == '\\' && at + 1 < p->end) {
            has_escapes = true;
            at++;
        }
    }
    *string = mkb_slice_of(p->at, (size_t)(at - p->at));
    p->at = at;
    if (!accept(p, '"'))
        return fail(p, "a closing quote, or an escape for a control character,");
    return !has_escapes || unescape(*p, string);
}

bool mkb_json_take_string(struct mkb_value_context *context, struct mkb_cursor *in, int error_code,
                          struct mkb_slice *string)
{
    struct parser p = {context,           in->at,     in->at,
                       in->at + in->left, error_code, mkb_json_is_verbatim(context)};

    if (!take_string(&p, string))
        return false;
    mkb_take(in, (uint64_t)(p.at - p.start));
    return true;
}

/* The digits of a number: an integer while they fit, and then a double that gathers errors. */
struct significand {
    uint64_t integer;
    double real;
    bool is_real;
    int digits; /* after the first */
    int64_t exponent;
};

static void make_real(struct significand *s)
{
    if (!s->is_real)
        s->real = (double)s->integer;
    s->is_real = true;
}

static void take_whole_part(struct parser *p, struct significand *s, uint64_t most)
{
    s->integer = *p->at++ - (uint64_t)'0';
    for (; s->integer && mkb_is_digit(peek(p)); p->at++) {
        unsigned digit = *p->at - (unsigned)'0';

        if (s->is_real || s->integer > (most - digit) / 10) {
            make_real(s);
            s->real = s->real * 10 + digit;
        } else {
            s->integer = s->integer * 10 + digit;
            s->digits++;
        }
    }
}

static void take_fraction(struct parser *p, struct significand *s)
{
    for (; !s->is_real && mkb_is_digit(peek(p)) && s->integer < UINT64_C(1) << DBL_MANT_DIG;
         p->at++) {
        s->integer = s->integer * 10 + (*p->at - '0');
        s->exponent--;
        s->digits += s->integer != 0;
    }
    make_real(s);
    for (; mkb_is_digit(peek(p)); p->at++) {
        if (s->digits < DBL_DECIMAL_DIG) {
            s->real = s->real * 10 + (*p->at - '0');
            s->exponent--;
            s->digits++;
        }
    }
}

static bool take_exponent(struct parser *p, struct significand *s)
{
    bool negative = accept(p, '-');
    int64_t exponent = 0;

    if (!negative)
        accept(p, '+');
    if (!mkb_is_digit(peek(p)))
        return fail(p, "an exponent");
    for (; mkb_is_digit(peek(p)); p->at++)
        exponent = MKB_MIN(exponent * 10 + (*p->at - '0'), INT32_MAX);
    make_real(s);
    s->exponent += negative ? -exponent : exponent;
    return true;
}

static double scale_by_ten(double value, int64_t power)
{
    if (power < -DBL_MAX_10_EXP)
        return value / 1e308 / mkb_power_of_ten((unsigned)-power - DBL_MAX_10_EXP);
    return power < 0 ? value / mkb_power_of_ten((unsigned)-power)
                     : value * mkb_power_of_ten((unsigned)power);
}

static bool take_number(struct parser *p, struct mkb_json_item *item)
{
    const uint8_t *start = p->at;
    bool negative = accept(p, '-');
    struct significand s = {0};

    if (!mkb_is_digit(peek(p)))
        return fail(p, "a value");
    take_whole_part(p, &s, negative ? UINT64_C(1) << 63 : UINT64_MAX);
    if (accept(p, '.')) {
        if (!mkb_is_digit(peek(p)) && !p->verbatim)
            return fail(p, "a digit");
        take_fraction(p, &s);
    }
    if ((accept(p, 'e') || accept(p, 'E')) && !take_exponent(p, &s))
        return false;
    if (!s.is_real) {
        *item = negative || s.integer <= UINT32_MAX
                    ? mkb_json_int((int64_t)(negative ? -s.integer : s.integer))
                    : mkb_json_uint(s.integer);
        return true;
    }
    if (p->context->dialect->has[MKB_JSON_DOUBLES_ARE_EXACT])
        mkb_parse_double(mkb_slice_of(start + negative, (size_t)(p->at - start) - negative),
                         &s.real);
    else
        s.real = scale_by_ten(s.real, s.exponent);
    *item = (struct mkb_json_item){.type = MKB_JSON_DOUBLE, .real = negative ? -s.real : s.real};
    return s.real <= DBL_MAX || p->verbatim || fail(p, "a number that a double can hold");
}

static bool take_literal(struct parser *p, struct mkb_slice word, enum mkb_json_literal literal,
                         struct mkb_json_item *item)
{
    if ((size_t)(p->end - p->at) < word.size || memcmp(p->at, word.data, word.size) != 0)
        return fail(p, "a value");
    p->at += word.size;
    *item = (struct mkb_json_item){.type = MKB_JSON_LITERAL, .natural = literal};
    return true;
}

static bool take_scalar(struct parser *p, struct mkb_json_item *item)
{
    switch (peek(p)) {
    case '"':
        item->type = MKB_JSON_STRING;
        return take_string(p, &item->bytes);
    case 'n':
        return take_literal(p, MKB_LITERAL("null"), MKB_JSON_NULL, item);
    case 't':
        return take_literal(p, MKB_LITERAL("true"), MKB_JSON_TRUE, item);
    case 'f':
        return take_literal(p, MKB_LITERAL("false"), MKB_JSON_FALSE, item);
    default:
        return take_number(p, item);
    }
}

static bool take_key(struct parser *p, struct mkb_json_member *member)
{
    skip_spaces(p);
    member->token.data = p->at;
    if (!take_string(p, &member->key))
        return false;
    member->token.size = (size_t)(p->at - member->token.data);
    skip_spaces(p);
    return accept(p, ':') || fail(p, "a colon");
}

static bool take_value(struct parser *p, struct mkb_json_node *node, unsigned depth);

static bool take_container(struct parser *p, struct mkb_json_node *node, unsigned depth)
{
    bool is_object = *p->at++ == '{';
    uint8_t closer = is_object ? '}' : ']';

    if (p->verbatim && depth > VERBATIM_MAX_DEPTH)
        return fail(p, "less nesting");
    if (depth > MKB_JSON_MAX_DEPTH)
        return mkb_json_too_deep(p->context->err);
    node->item.type = is_object ? MKB_JSON_OBJECT : MKB_JSON_ARRAY;
    skip_spaces(p);
    if (accept(p, closer))
        return true;
    do {
        struct mkb_json_member *member =
            mkb_list_add_in(p->context->arena, &node->members, p->context->err);

        if (!member || (is_object && !take_key(p, member)) || !take_value(p, &member->value, depth))
            return false;
    } while (accept(p, ','));
    if (!accept(p, closer))
        return fail(p, is_object ? "a comma or '}'" : "a comma or ']'");
    return !is_object || mkb_json_tree_sort(p->context, node);
}

/* With the spaces around it. `node` is zeroed, and inside `depth` containers. */
static bool take_value(struct parser *p, struct mkb_json_node *node, unsigned depth)
{
    const uint8_t *token;

    skip_spaces(p);
    token = p->at;
    if (peek(p) == '{' || peek(p) == '[') {
        if (!take_container(p, node, depth + 1))
            return false;
    } else if (!take_scalar(p, &node->item)) {
        return false;
    } else if (p->verbatim) {
        node->item = (struct mkb_json_item){.type = MKB_JSON_STRING,
                                            .bytes = {token, (size_t)(p->at - token)}};
    }
    skip_spaces(p);
    return true;
}

bool mkb_json_tree_parse(struct mkb_value_context *context, struct mkb_slice text, int error_code,
                         struct mkb_json_node *tree)
{
    const uint8_t *start = text.size ? text.data : (const uint8_t *)"";
    struct parser p = {context,           start,      start,
                       start + text.size, error_code, mkb_json_is_verbatim(context)};

    *tree = (struct mkb_json_node){0};
    return take_value(&p, tree, 0) && (p.at == p.end || fail(&p, "the end of the text"));
}
