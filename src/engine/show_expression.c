/* The plainer expressions, as the server prints them. */
#include "base/sql_text.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "engine/show_create.h"

struct printer {
    struct mkb_buf *out;
    const struct mkb_show_create *show;
    const struct mkb_collation *literals;
    bool sparing; /* MariaDB writes only the parentheses that are needed */
    struct mkb_error *err;
};

static const struct {
    const char *spelling;
    int precedence;
} infixes[MKB_OP_COUNT] = {
    [MKB_OP_OR] = {" or ", 1},      [MKB_OP_AND] = {" and ", 2},
    [MKB_OP_EQUAL] = {" = ", 3},    [MKB_OP_NOT_EQUAL] = {" <> ", 3},
    [MKB_OP_LESS] = {" < ", 3},     [MKB_OP_LESS_EQUAL] = {" <= ", 3},
    [MKB_OP_GREATER] = {" > ", 3},  [MKB_OP_GREATER_EQUAL] = {" >= ", 3},
    [MKB_OP_ADD] = {" + ", 4},      [MKB_OP_SUBTRACT] = {" - ", 4},
    [MKB_OP_MULTIPLY] = {" * ", 5}, [MKB_OP_DIVIDE] = {" / ", 5},
};

static bool print(const struct printer *p, const struct mkb_expr *expr, int least_precedence);

static bool refuse(const struct printer *p)
{
    return mkb_refuse(p->err, "how the server words one of this table's expressions is not known; "
                              "create the table in a statement of its own");
}

static bool print_list(const struct printer *p, const mkb_exprs *list, const char *separator,
                       int precedence)
{
    for (size_t i = 0; i < list->count; i++) {
        mkb_put_text(p->out, i ? separator : "");
        if (!print(p, list->items[i], precedence + (i > 0)))
            return false;
    }
    return true;
}

static bool print_infix(const struct printer *p, const struct mkb_expr *expr, int least_precedence)
{
    int precedence = infixes[expr->op].precedence;
    bool enclosed = !p->sparing || precedence < least_precedence;

    if (!precedence)
        return refuse(p);
    mkb_put_text(p->out, enclosed ? "(" : "");
    if (!print_list(p, &expr->args, infixes[expr->op].spelling, precedence))
        return false;
    mkb_put_text(p->out, enclosed ? ")" : "");
    return true;
}

/* These are printed under the name by which they are called, on every server. */
static bool print_call(const struct printer *p, const struct mkb_expr *expr)
{
    static const char *const names[] = {"abs",        "concat",       "coalesce",    "ifnull",
                                        "json_array", "json_extract", "json_object", "json_unquote",
                                        "json_valid", "uuid",         "year"};

    for (size_t i = 0; i < MKB_COUNT(names); i++) {
        if (!mkb_slice_is(expr->text, names[i]))
            continue;
        mkb_put_format(p->out, "%s(", names[i]);
        if (!print_list(p, &expr->args, ",", 0))
            return false;
        mkb_put_byte(p->out, ')');
        return true;
    }
    return refuse(p);
}

static bool print(const struct printer *p, const struct mkb_expr *expr, int least_precedence)
{
    switch (expr->kind) {
    case MKB_EXPR_INTEGER:
        mkb_put_uint(p->out, expr->number);
        return true;
    case MKB_EXPR_DECIMAL:
        mkb_put_slice(p->out, expr->text);
        return true;
    case MKB_EXPR_STRING:
        if (expr->charset || !mkb_is_ascii(expr->text))
            return refuse(p);
        if (p->show->values->dialect->has[MKB_DATA_DICTIONARY])
            mkb_put_format(p->out, "_%s",
                           mkb_charset_name(p->show->values->dialect, p->literals->charset));
        mkb_put_sql_string(p->out, expr->text, "\\'");
        return true;
    case MKB_EXPR_COLUMN:
        mkb_put_sql_name(p->out, expr->column->name.text,
                         mkb_name_quote(p->show->settings->sql_mode));
        return true;
    case MKB_EXPR_OPERATOR:
        return print_infix(p, expr, least_precedence);
    case MKB_EXPR_CALL:
        return print_call(p, expr);
    default:
        return refuse(p);
    }
}

bool mkb_show_expression(struct mkb_buf *out, const struct mkb_show_create *show,
                         const struct mkb_expr *expr, const struct mkb_collation *literals,
                         struct mkb_error *err)
{
    struct printer p = {out, show, literals, show->values->dialect->has[MKB_MARIADB_SHOW_CREATE],
                        err};

    return print(&p, expr, 0);
}
