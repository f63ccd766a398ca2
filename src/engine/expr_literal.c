/* The values of literals. */
#include <math.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/real.h"
#include "types/temporal.h"

static bool decimal_literal(struct mkb_value_context *values, struct mkb_slice text,
                            struct mkb_value *value)
{
    struct mkb_decimal decimal;
    bool overflow = false;

    mkb_decimal_parse(&decimal, text, &overflow);
    if (overflow)
        return mkb_refuse(values->err,
                          "this number has too many digits; write it with an exponent");
    return mkb_decimal_result(values, &decimal, value);
}

static bool real_literal(struct mkb_value_context *values, struct mkb_slice text,
                         struct mkb_value *value)
{
    *value = mkb_double_value(0);
    mkb_parse_double(text, &value->real);
    return isfinite(value->real) || mkb_fail_sql(values->err, ER_ILLEGAL_VALUE_FOR_TYPE,
                                                 "%.*s is too large for a DOUBLE", MKB_SHOW(text));
}

static bool introduced_literal(struct mkb_value_context *values, const struct mkb_expr *expr,
                               struct mkb_value *value)
{
    const struct mkb_charset *charset =
        mkb_charset_find(values->dialect, expr->charset->text, values->err);

    if (!charset)
        return false;
    if (!mkb_charset_valid(charset, expr->text))
        return mkb_refuse(values->err, "these bytes are not valid %s", charset->name);
    *value = mkb_string_value(expr->text, mkb_charset_default(values->dialect, charset));
    return true;
}

static bool string_literal(const struct mkb_scope *scope, const struct mkb_expr *expr,
                           struct mkb_value *value)
{
    struct mkb_value_context *values = scope->values;

    if (expr->charset)
        return introduced_literal(values, expr, value);
    if (expr->kind != MKB_EXPR_STRING) {
        *value = mkb_string_value(expr->text, mkb_collation_by_id(MKB_BINARY));
        value->is_hex_literal = expr->kind == MKB_EXPR_BITS || !expr->is_quoted ||
                                values->dialect->has[MKB_QUOTED_HEX_CAN_BE_NUMBER];
        return true;
    }
    if (scope->client->charset == values->connection->charset) {
        /* In place: a copy of a value that was just written stalls the processor. */
        memset(value, 0, sizeof *value);
        value->kind = MKB_VALUE_STRING;
        value->collation = values->connection;
        value->bytes = expr->text;
        return true;
    }

    struct mkb_value typed = mkb_string_value(expr->text, scope->client);

    return mkb_value_to_string(values, &typed, values->connection, value);
}

static bool temporal_literal(struct mkb_value_context *values, const struct mkb_expr *expr,
                             struct mkb_value *value)
{
    enum mkb_value_kind kind = expr->number == MKB_TYPE_DATE   ? MKB_VALUE_DATE
                               : expr->number == MKB_TYPE_TIME ? MKB_VALUE_TIME
                                                               : MKB_VALUE_DATETIME;

    return mkb_temporal_literal(values, expr->text, kind, value);
}

static bool is_signed_number(const struct mkb_expr *expr)
{
    if (expr->op != MKB_OP_NEGATE)
        return false;

    enum mkb_expr_kind kind = expr->args.items[0]->kind;

    return kind == MKB_EXPR_INTEGER || kind == MKB_EXPR_DECIMAL || kind == MKB_EXPR_REAL;
}

bool mkb_literal_value(const struct mkb_scope *scope, const struct mkb_expr *expr,
                       struct mkb_value *value, bool *ok)
{
    *ok = true;
    switch (expr->kind) {
    case MKB_EXPR_NULL:
        *value = (struct mkb_value){0};
        break;
    case MKB_EXPR_INTEGER:
    case MKB_EXPR_BOOLEAN:
        *value = expr->number > INT64_MAX ? mkb_uint_value(expr->number)
                                          : mkb_int_value((int64_t)expr->number);
        value->is_boolean = expr->kind == MKB_EXPR_BOOLEAN;
        break;
    case MKB_EXPR_DECIMAL:
        *ok = decimal_literal(scope->values, expr->text, value);
        break;
    case MKB_EXPR_REAL:
        *ok = real_literal(scope->values, expr->text, value);
        break;
    case MKB_EXPR_STRING:
    case MKB_EXPR_HEX:
    case MKB_EXPR_BITS:
        *ok = string_literal(scope, expr, value);
        break;
    case MKB_EXPR_TEMPORAL:
        *ok = temporal_literal(scope->values, expr, value);
        break;
    case MKB_EXPR_OPERATOR:
        if (!is_signed_number(expr))
            return false;
        mkb_literal_value(scope, expr->args.items[0], value, ok);
        *ok = *ok && mkb_negate(scope->values, true, value);
        break;
    default:
        return false;
    }
    *ok = *ok || mkb_error_at_offset(scope->values->err, expr->span.start);
    return true;
}
