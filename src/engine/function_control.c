/* Functions that choose among their arguments, and those that ask the session. */
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/temporal.h"

static bool is_date(enum mkb_value_kind kind)
{
    return kind == MKB_VALUE_DATE || kind == MKB_VALUE_DATETIME;
}

/* The kind that holds the values of both. */
static enum mkb_value_kind common_kind(enum mkb_value_kind a, enum mkb_value_kind b)
{
    if (a == b || a == MKB_VALUE_NULL || b == MKB_VALUE_NULL)
        return MKB_MAX(a, b);
    if (a <= MKB_VALUE_DECIMAL && b <= MKB_VALUE_DECIMAL)
        return a == MKB_VALUE_DOUBLE || b == MKB_VALUE_DOUBLE ? MKB_VALUE_DOUBLE
                                                              : MKB_VALUE_DECIMAL;
    return is_date(a) && is_date(b) ? MKB_VALUE_DATETIME : MKB_VALUE_STRING;
}

static bool add_outcome(const struct mkb_scope *scope, struct mkb_bound *bound, size_t index,
                        size_t outcomes)
{
    const struct mkb_bound *outcome = bound->args[index];

    bool is_bits = outcome->type && outcome->type->kind == MKB_TYPE_BIT;

    bound->result = common_kind(bound->result, is_bits ? MKB_VALUE_UINT : outcome->result);
    bound->has_scale &= outcome->result != MKB_VALUE_DOUBLE || outcome->has_scale;
    bound->scale = MKB_MAX(bound->scale, outcome->scale);
    return mkb_collation_merge(scope, bound, outcome, outcomes);
}

/* IF and CASE, unlike COALESCE and its like, print the argument that they chose. */
static bool shows_chosen_scale(const struct mkb_call *call)
{
    return call->values->dialect->has[MKB_IF_SHOWS_THE_CHOSEN_SCALE] &&
           (call->bound->function == &mkb_case_operator ||
            mkb_slice_is(call->bound->expr->text, "IF"));
}

/* The result has one type, whichever argument gives it. */
static bool give_outcome(const struct mkb_call *call, const struct mkb_value *value)
{
    const struct mkb_bound *bound = call->bound;
    struct mkb_value *result = call->result;
    const struct mkb_decimal *exact;

    struct mkb_value number = {MKB_VALUE_UINT, .text_varies = true, .natural = value->ordinal};
    bool keeps_scale = shows_chosen_scale(call);

    if (mkb_is_bits(value) && bound->result != MKB_VALUE_STRING)
        value = &number;
    *result = *value;
    if (value->kind == MKB_VALUE_NULL)
        return true;
    /* Only a plain copy keeps a JSON column's empty value. */
    if (value->kind == MKB_VALUE_JSON && !value->bytes.size)
        result->origin = NULL;
    switch (bound->result) {
    case MKB_VALUE_INT:
    case MKB_VALUE_UINT:
        result->origin = NULL;
        return true;
    case MKB_VALUE_DOUBLE:
        *result = mkb_double_value(0);
        result->text_varies =
            value->text_varies ||
            (value->origin && value->origin->kind == MKB_TYPE_FLOAT && !value->has_scale) ||
            (keeps_scale && mkb_number_scale(value) != (bound->has_scale ? bound->scale : -1) &&
             (bound->has_scale || mkb_number_scale(value) > 0));
        result->has_scale = bound->has_scale;
        result->scale = bound->has_scale ? bound->scale : 0;
        return mkb_value_to_double(call->values, value, &result->real);
    case MKB_VALUE_DECIMAL:
        if (!mkb_value_to_decimal(call->values, value, &exact))
            return false;

        struct mkb_decimal widened = *exact;

        if (!keeps_scale)
            widened.shown_scale = MKB_MAX(widened.shown_scale, bound->scale);
        if (call->values->dialect->has[MKB_EXTREMES_TAKE_THE_WIDEST_SCALE] &&
            (mkb_slice_is(bound->expr->text, "GREATEST") ||
             mkb_slice_is(bound->expr->text, "LEAST")))
            widened.scale = MKB_MAX(widened.scale, bound->scale);
        if (!mkb_decimal_result(call->values, &widened, result))
            return false;
        result->text_varies = value->text_varies;
        return true;
    case MKB_VALUE_TIME:
    case MKB_VALUE_DATETIME:
        return mkb_temporal_operand(call->values, value, bound->result,
                                    MKB_MAX(bound->scale, value->scale), MKB_DATE_MAY_HAVE_ZEROS,
                                    result);
    case MKB_VALUE_STRING:
        if (value->origin && value->origin->kind >= MKB_TYPE_GEOMETRY)
            return true;
        *result = mkb_string_value((struct mkb_slice){0}, bound->collation);
        return mkb_operand_string(call->values, value, bound->collation, &result->bytes);
    default:
        return true;
    }
}

static bool give_argument(const struct mkb_call *call, size_t index)
{
    struct mkb_value value;

    return mkb_expr_eval(call->eval, call->bound->args[index], &value) &&
           give_outcome(call, &value);
}

static bool resolve_outcomes(const struct mkb_scope *scope, struct mkb_bound *bound, size_t first,
                             size_t end)
{
    mkb_collation_merge_start(scope, bound);
    bound->has_scale = true;
    for (size_t i = first; i < end; i++) {
        if (!add_outcome(scope, bound, i, end - first))
            return false;
    }
    return bound->result != MKB_VALUE_STRING || mkb_merge_collations(scope, bound, first, end);
}

static bool resolve_any(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return resolve_outcomes(scope, bound, 0, bound->arg_count);
}

static bool resolve_if(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return resolve_outcomes(scope, bound, 1, bound->arg_count);
}

static bool resolve_null_if(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_resolve_comparison(scope, bound, 2) && resolve_outcomes(scope, bound, 0, 1);
}

static bool resolve_case(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    size_t first = bound->expr->op == MKB_OP_CASE_OF, last = bound->arg_count - 1;
    size_t branches = (last - first) / 2 + 1;
    struct mkb_bound compared = {0};
    bool ok = resolve_outcomes(scope, bound, last, last + 1);

    if (first && bound->args[0]->result == MKB_VALUE_TIME)
        return mkb_refuse(scope->values->err,
                          "CASE of a TIME is not supported; write CASE WHEN x = y");
    mkb_collation_merge_start(scope, &compared);
    ok = ok && (!first || mkb_collation_merge(scope, &compared, bound->args[0], branches));
    for (size_t i = first; ok && i < last; i += 2)
        ok = add_outcome(scope, bound, i + 1, branches) &&
             (!first || mkb_collation_merge(scope, &compared, bound->args[i], branches));
    bound->compare_collation = compared.collation;
    return ok;
}

static bool equal_and_not_null(const struct mkb_call *call, const struct mkb_value *a,
                               const struct mkb_value *b, bool *equal)
{
    int order = 1;
    bool ok = a->kind == MKB_VALUE_NULL || b->kind == MKB_VALUE_NULL ||
              mkb_operand_compare(call->values, call->bound->compare_collation, a, b, &order);

    *equal = order == 0;
    return ok;
}

static bool case_when(const struct mkb_call *call)
{
    const struct mkb_bound **args = call->bound->args;
    size_t first = call->bound->expr->op == MKB_OP_CASE_OF, last = call->arg_count - 1;
    struct mkb_value subject = {0}, candidate;
    bool chosen;

    if (first && !mkb_expr_eval(call->eval, args[0], &subject))
        return false;
    for (size_t i = first; i < last; i += 2) {
        if (first ? !mkb_expr_eval(call->eval, args[i], &candidate) ||
                        !equal_and_not_null(call, &subject, &candidate, &chosen)
                  : !mkb_expr_test(call->eval, args[i], &chosen))
            return false;
        if (chosen)
            return give_argument(call, i + 1);
    }
    return give_argument(call, last);
}

static bool if_then_else(const struct mkb_call *call)
{
    bool truth;

    return mkb_expr_test(call->eval, call->bound->args[0], &truth) &&
           give_argument(call, truth ? 1 : 2);
}

static bool coalesce(const struct mkb_call *call)
{
    for (size_t i = 0; i < call->arg_count && call->result->kind == MKB_VALUE_NULL; i++) {
        if (!give_argument(call, i))
            return false;
    }
    return true;
}

static bool is_null(const struct mkb_call *call)
{
    *call->result = mkb_boolean_value(call->args[0].kind == MKB_VALUE_NULL);
    return true;
}

static bool null_if(const struct mkb_call *call)
{
    bool equal;

    return equal_and_not_null(call, &call->args[0], &call->args[1], &equal) &&
           (equal || give_outcome(call, &call->args[0]));
}

static bool resolve_extreme(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    if (!resolve_any(scope, bound))
        return false;
    for (size_t i = 0; i < bound->arg_count; i++) {
        enum mkb_value_kind kind = bound->args[i]->result;

        if (kind == MKB_VALUE_JSON ||
            (bound->args[i]->type && bound->args[i]->type->kind == MKB_TYPE_BIT) ||
            (bound->result == MKB_VALUE_STRING && kind != MKB_VALUE_STRING &&
             kind != MKB_VALUE_NULL))
            return mkb_refuse(scope->values->err, "CAST the arguments of %s to one type",
                              bound->function->name);
    }
    return true;
}

static bool extreme(const struct mkb_call *call, int wanted)
{
    const struct mkb_value *best = &call->args[0];
    int order;

    for (size_t i = 1; i < call->arg_count; i++) {
        if (!mkb_operand_compare(call->values, call->bound->collation, &call->args[i], best,
                                 &order))
            return false;
        if (order && (order > 0) == (wanted > 0))
            best = &call->args[i];
    }
    return give_outcome(call, best);
}

static bool greatest(const struct mkb_call *call)
{
    return extreme(call, 1);
}

static bool least(const struct mkb_call *call)
{
    return extreme(call, -1);
}

static bool refuse_without_session(struct mkb_value_context *values)
{
    return mkb_refuse(values->err, "this depends on the session, and cannot stand here");
}

static bool last_insert_id(const struct mkb_call *call)
{
    const struct mkb_expr_host *host = &call->eval->host;
    struct mkb_value given;

    if (!host->last_insert_id)
        return refuse_without_session(call->values);
    if (call->arg_count && !mkb_value_to_integer(call->values, &call->args[0], &given))
        return false;
    *call->result = mkb_uint_value(
        host->last_insert_id(host->session, call->arg_count ? &given.natural : NULL));
    return true;
}

static bool database(const struct mkb_call *call)
{
    const struct mkb_expr_host *host = &call->eval->host;

    if (!host->database)
        return refuse_without_session(call->values);

    struct mkb_slice name = host->database(host->session);

    if (name.size)
        *call->result = mkb_string_value(name, mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI));
    return true;
}

static bool current_user(const struct mkb_call *call)
{
    *call->result = mkb_string_value(MKB_LITERAL("root@localhost"),
                                     mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI));
    return true;
}

static bool read_variable(const struct mkb_expr_host *host, struct mkb_value_context *values,
                          const struct mkb_bound *bound, struct mkb_value *value)
{
    return host->variable ? host->variable(host->session, bound->expr->variable, value)
                          : refuse_without_session(values);
}

static bool variable(const struct mkb_call *call)
{
    const struct mkb_expr_host *host = &call->eval->host;

    return (!host->uses_variable ||
            host->uses_variable(host->session, call->bound->expr->variable)) &&
           read_variable(host, call->values, call->bound, call->result);
}

/* As on the server, a variable has the type that it holds when the statement starts. */
static bool resolve_variable(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    struct mkb_value value = {0};

    if (!read_variable(&scope->host, scope->values, bound, &value))
        return false;
    mkb_bound_describe(bound, &value,
                       bound->expr->variable->scope == MKB_VARIABLE_USER
                           ? MKB_COLLATION_OF_COLUMN
                           : MKB_COLLATION_OF_LITERAL);
    return true;
}

static bool column_default(const struct mkb_call *call)
{
    const struct mkb_expr_host *host = &call->eval->host;

    if (!host->column_default)
        return refuse_without_session(call->values);
    return host->column_default(host->session, call->bound->schema, call->bound->column,
                                call->result);
}

static bool first_argument(const struct mkb_call *call)
{
    *call->result = call->args[0];
    return true;
}

const struct mkb_function mkb_interval_count = {.call = first_argument, .resolve = resolve_any};
const struct mkb_function mkb_case_operator = {
    .flags = MKB_LAZY, .call = case_when, .resolve = resolve_case};
const struct mkb_function mkb_variable_function = {.call = variable, .resolve = resolve_variable};
const struct mkb_function mkb_default_function = {.call = column_default};

const struct mkb_function mkb_control_functions[] = {
    {"IF", 3, 3, MKB_VALUE_NULL, MKB_LAZY, if_then_else, resolve_if},
    {"IFNULL", 2, 2, MKB_VALUE_NULL, MKB_LAZY, coalesce, resolve_any},
    {"COALESCE", 1, MKB_ANY_COUNT, MKB_VALUE_NULL, MKB_LAZY, coalesce, resolve_any},
    {"ISNULL", 1, 1, MKB_VALUE_INT, MKB_TAKES_NULL, is_null},
    {"NULLIF", 2, 2, MKB_VALUE_NULL, MKB_TAKES_NULL, null_if, resolve_null_if},
    {"GREATEST", 2, MKB_ANY_COUNT, MKB_VALUE_NULL, 0, greatest, resolve_extreme},
    {"LEAST", 2, MKB_ANY_COUNT, MKB_VALUE_NULL, 0, least, resolve_extreme},
    {"LAST_INSERT_ID", 0, 1, MKB_VALUE_UINT, 0, last_insert_id},
    {"DATABASE", 0, 0, MKB_VALUE_STRING, 0, database},
    {"SCHEMA", 0, 0, MKB_VALUE_STRING, 0, database},
    {"CURRENT_USER", 0, 0, MKB_VALUE_STRING, 0, current_user},
    {"USER", 0, 0, MKB_VALUE_STRING, 0, current_user},
    {0},
};
