/* How values of different types and collations compare. */
#include <math.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/json.h"
#include "types/real.h"
#include "types/temporal.h"

/* A character set gives way to one that ranks higher. */
enum rank {
    ASCII_RANK,
    NATIONAL_RANK,
    UNICODE_RANK,
    UTF8MB4_RANK,
    BINARY_RANK,
};

static enum rank charset_rank(const struct mkb_charset *charset)
{
    switch (charset->encoding) {
    case MKB_ENCODING_BINARY:
        return BINARY_RANK;
    case MKB_ENCODING_UTF8:
        return charset->max_bytes == 4 ? UTF8MB4_RANK : UNICODE_RANK;
    case MKB_ENCODING_UCS2:
    case MKB_ENCODING_UTF16:
    case MKB_ENCODING_UTF16LE:
    case MKB_ENCODING_UTF32:
        return UNICODE_RANK;
    case MKB_ENCODING_ASCII:
        return ASCII_RANK;
    default:
        return NATIONAL_RANK;
    }
}

/* Above zero if `a` wins a tie of coercibility, zero if neither does. */
static int collation_precedence(const struct mkb_dialect *dialect, const struct mkb_collation *a,
                                const struct mkb_collation *b)
{
    int a_rank = (int)charset_rank(a->charset), b_rank = (int)charset_rank(b->charset);

    if (a->charset == b->charset)
        return a->is_bin - b->is_bin;
    if (MKB_MIN(a_rank, b_rank) == UNICODE_RANK && MKB_MAX(a_rank, b_rank) == UTF8MB4_RANK &&
        a->charset->min_bytes != b->charset->min_bytes &&
        !dialect->has[MKB_UTF8MB4_OUTRANKS_WIDE_SETS])
        return 0;
    return a_rank - b_rank;
}

static int clash_code(size_t operands)
{
    return operands == 2   ? ER_CANT_AGGREGATE_2COLLATIONS
           : operands == 3 ? ER_CANT_AGGREGATE_3COLLATIONS
                           : ER_CANT_AGGREGATE_NCOLLATIONS;
}

void mkb_collation_merge_start(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    bound->collation = scope->values->connection;
    bound->coercibility = MKB_COLLATION_OF_NULL;
}

bool mkb_collation_merge(const struct mkb_scope *scope, struct mkb_bound *bound,
                         const struct mkb_bound *operand, size_t operands)
{
    const struct mkb_collation *offered =
        operand->collation ? operand->collation : scope->values->connection;
    int precedence = (int)bound->coercibility - (int)operand->coercibility;

    if (!precedence && offered != bound->collation) {
        precedence = collation_precedence(scope->values->dialect, offered, bound->collation);
        if (bound->coercibility == MKB_COLLATION_EXPLICIT ||
            (!precedence && (offered->charset != bound->collation->charset || offered->is_bin)))
            return mkb_fail_sql(scope->values->err, clash_code(operands),
                                "the collations %s and %s do not mix; add COLLATE",
                                bound->collation->name, offered->name);
        if (!precedence) {
            bound->collation = mkb_charset_bin(offered->charset);
            bound->coercibility = MKB_COLLATION_UNDECIDED;
        }
    }
    if (precedence > 0) {
        bound->collation = offered;
        bound->coercibility = operand->coercibility;
    }
    return true;
}

bool mkb_text_would_lose(const struct mkb_value *text, const struct mkb_charset *charset,
                         bool *loses, struct mkb_error *err)
{
    const struct mkb_charset *own = text->collation->charset;
    struct mkb_buf converted = {0};
    bool ok = mkb_collation_is_binary(text->collation) ||
              mkb_charset_same_bytes(charset, own, text->bytes) ||
              mkb_charset_convert(&converted, charset, own, text->bytes, loses, err);

    mkb_buf_free(&converted);
    return ok;
}

/*
 * A server converts a literal to the winning character set at once, and fails if that loses text.
 */
static bool check_literal(const struct mkb_scope *scope, const struct mkb_charset *charset,
                          const struct mkb_value *literal, size_t operands)
{
    struct mkb_error *err = scope->values->err;
    int code = clash_code(operands);
    bool loses = false;

    if (literal->kind == MKB_VALUE_STRING && !mkb_text_would_lose(literal, charset, &loses, err))
        return false;
    if (scope->values->dialect->has[MKB_UNCONVERTIBLE_LITERAL_IS_NAMED])
        code = ER_CANNOT_CONVERT_STRING;
    return !loses || mkb_fail_sql(err, code,
                                  "%s cannot hold all of a literal's text; convert the other "
                                  "operand with CONVERT(... USING utf8mb4)",
                                  charset->name);
}

bool mkb_merge_collations(const struct mkb_scope *scope, struct mkb_bound *bound, size_t first,
                          size_t end)
{
    mkb_collation_merge_start(scope, bound);
    for (size_t i = first; i < end; i++) {
        if (!mkb_collation_merge(scope, bound, bound->args[i], end - first))
            return false;
    }
    for (size_t i = first; i < end; i++) {
        if (!check_literal(scope, bound->collation->charset, &bound->args[i]->constant,
                           end - first))
            return false;
    }
    return true;
}

bool mkb_resolve_collation(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_merge_collations(scope, bound, 0, bound->arg_count);
}

bool mkb_resolve_comparison(const struct mkb_scope *scope, struct mkb_bound *bound, size_t count)
{
    struct mkb_bound merged = *bound;

    for (size_t i = 0; i < count && !scope->values->dialect->has[MKB_JSON_IS_BINARY]; i++) {
        const struct mkb_function *function = bound->args[i]->function;

        if (function && function->name && strcmp(function->name, "JSON_EXTRACT") == 0)
            return mkb_refuse(scope->values->err, "this server unquotes JSON_EXTRACT in some "
                                                  "comparisons only; wrap it in JSON_UNQUOTE");
    }

    if (!mkb_merge_collations(scope, &merged, 0, count) || !mkb_round_times(scope, bound, count))
        return false;
    bound->compare_collation = merged.collation;
    return merged.coercibility != MKB_COLLATION_UNDECIDED ||
           mkb_fail_sql(scope->values->err, clash_code(count),
                        "these strings have two collations of %s; choose one with COLLATE",
                        merged.collation->charset->name);
}

/* Both as values of a column of `type`. */
static bool compare_as(struct mkb_value_context *values, const struct mkb_type *type,
                       const struct mkb_value *a, const struct mkb_value *b, int *order)
{
    struct mkb_buf field = {0}, keys[2] = {0};
    struct mkb_value_context strict = *values;
    bool ok = true;

    strict.strict = true;
    for (size_t i = 0; ok && i < 2; i++) {
        field.size = 0;
        ok = mkb_value_pack(&strict, type, i ? b : a, &field) &&
             mkb_field_sort_key(&keys[i], type, mkb_buf_slice(&field), 0, values->err);
    }
    if (!ok && values->err->status == MKB_SQL_ERROR)
        mkb_refuse(values->err, "cannot compare these: %s", values->err->message);
    *order = mkb_slice_compare(mkb_buf_slice(&keys[0]), mkb_buf_slice(&keys[1]));
    mkb_buf_free(&field);
    mkb_buf_free(&keys[0]);
    mkb_buf_free(&keys[1]);
    return ok;
}

/* A string that meets an exact column is read exactly too; otherwise both become doubles. */
static bool comparison_number(struct mkb_value_context *values, const struct mkb_value *value,
                              const struct mkb_value *other, struct mkb_value *number)
{
    bool meets_exact_column = other->origin && mkb_type_is_exact(other->origin);

    if (value->kind != MKB_VALUE_STRING || value->origin || value->is_hex_literal ||
        !meets_exact_column)
        return mkb_operand_number(values, value, number);
    *number = (struct mkb_value){.kind = MKB_VALUE_DECIMAL};
    return mkb_value_to_decimal(values, value, &number->decimal);
}

/* Doubles that both have a scale are equal within half a unit of the larger. */
static bool are_close(const struct mkb_value *x, const struct mkb_value *y, double difference)
{
    int x_scale = mkb_number_scale(x), y_scale = mkb_number_scale(y);

    return x_scale >= 0 && y_scale >= 0 &&
           fabs(difference) < 5 / mkb_power_of_ten((unsigned)MKB_MAX(x_scale, y_scale) + 1);
}

/* The server reads a short number as a year only if it is a constant, which a value cannot tell. */
static bool check_year(struct mkb_value_context *values, const struct mkb_value *year,
                       const struct mkb_value *other, const struct mkb_value *number)
{
    double real;

    if (!year->origin || year->origin->kind != MKB_TYPE_YEAR || other->origin)
        return true;
    return mkb_value_to_double(values, number, &real) &&
           (real < 0 || real >= 100 ||
            (real == 0 && (other->kind != MKB_VALUE_STRING || other->bytes.size == 4)) ||
            mkb_refuse(values->err, "compare a YEAR with a year of four digits"));
}

static bool compare_numbers(struct mkb_value_context *values, const struct mkb_value *a,
                            const struct mkb_value *b, int *order)
{
    struct mkb_value x, y;

    if (!comparison_number(values, a, b, &x) || !comparison_number(values, b, a, &y))
        return false;
    if (!check_year(values, a, b, &y) || !check_year(values, b, a, &x))
        return false;
    if (values->dialect->has[MKB_BITS_COMPARE_SIGNED] && mkb_is_bits(a) && b->is_hex_literal)
        x = mkb_double_value((double)x.integer);
    if (mkb_value_is_integer(&x) && mkb_value_is_integer(&y)) {
        *order = MKB_COMPARE(mkb_wide_integer(&x), mkb_wide_integer(&y));
    } else if (x.kind == MKB_VALUE_DOUBLE || y.kind == MKB_VALUE_DOUBLE) {
        double left, right;

        if (!mkb_value_to_double(values, &x, &left) || !mkb_value_to_double(values, &y, &right))
            return false;
        *order = are_close(&x, &y, left - right) ? 0 : MKB_COMPARE(left, right);
    } else {
        const struct mkb_decimal *left, *right;

        if (!mkb_value_to_decimal(values, &x, &left) || !mkb_value_to_decimal(values, &y, &right))
            return false;
        *order = mkb_decimal_compare(left, right);
    }
    return true;
}

bool mkb_operand_compare(struct mkb_value_context *values, const struct mkb_collation *collation,
                         const struct mkb_value *a, const struct mkb_value *b, int *order)
{
    struct mkb_slice left, right;

    if (a->kind == MKB_VALUE_JSON || b->kind == MKB_VALUE_JSON)
        return mkb_json_compare(values, a, b, order);
    if (mkb_value_is_temporal(a) || mkb_value_is_temporal(b))
        return mkb_temporal_compare(values, a, b, order);
    if (mkb_value_is_address(a) || mkb_value_is_address(b))
        return compare_as(values, mkb_value_is_address(a) ? a->origin : b->origin, a, b, order);
    if (a->kind != MKB_VALUE_STRING || b->kind != MKB_VALUE_STRING || mkb_is_bits(a) ||
        mkb_is_bits(b))
        return compare_numbers(values, a, b, order);
    return mkb_operand_string(values, a, collation, &left) &&
           mkb_operand_string(values, b, collation, &right) &&
           mkb_collation_compare(collation, left, right, order, values->err);
}

bool mkb_value_order(struct mkb_value_context *values, const struct mkb_value *a,
                     const struct mkb_value *b, int *order)
{
    if (a->kind == MKB_VALUE_NULL || b->kind == MKB_VALUE_NULL) {
        *order = MKB_COMPARE(a->kind != MKB_VALUE_NULL, b->kind != MKB_VALUE_NULL);
        return true;
    }
    if (a->origin && mkb_type_has_members(a->origin)) {
        *order = MKB_COMPARE(a->ordinal, b->ordinal);
        return true;
    }
    return mkb_operand_compare(values, a->collation, a, b, order);
}
