/* Constants that a server converts to the type of the column that they are compared with. */
#include <float.h>
#include <math.h>

#include "engine/expr_operand.h"
#include "types/temporal.h"

static bool is_literal(const struct mkb_bound *bound)
{
    return bound->kind == MKB_BOUND_CONSTANT && bound->result != MKB_VALUE_NULL;
}

static bool replace_literal(const struct mkb_scope *scope, const struct mkb_bound **literal,
                            const struct mkb_value *value)
{
    struct mkb_bound *bound =
        mkb_arena_new(scope->values->arena, struct mkb_bound, 1, scope->values->err);

    if (!bound)
        return false;
    *bound = **literal;
    bound->constant = *value;
    mkb_bound_describe(bound, value, MKB_COLLATION_OF_LITERAL);
    *literal = bound;
    return true;
}

/* Gives a literal the digits of the TIME column that it meets, unless it is no time at all. */
static bool round_time(const struct mkb_scope *scope, const struct mkb_bound *column,
                       const struct mkb_bound **other)
{
    struct mkb_value_context trial = *scope->values;
    struct mkb_error err = {0};
    struct mkb_value time;

    if (column->kind != MKB_BOUND_COLUMN || column->type->kind != MKB_TYPE_TIME ||
        !is_literal(*other))
        return true;
    trial.strict = true;
    trial.err = &err;
    if (mkb_temporal_cast(&trial, &(*other)->constant, MKB_VALUE_TIME, column->scale, &time))
        return replace_literal(scope, other, &time);
    return err.status != MKB_NO_MEMORY || mkb_fail_memory(scope->values->err);
}

bool mkb_round_times(const struct mkb_scope *scope, struct mkb_bound *bound, size_t count)
{
    if (!scope->values->dialect->has[MKB_COMPARED_TIMES_TAKE_COLUMN_SCALE] ||
        mkb_expr_is(bound->expr, MKB_OP_LIKE))
        return true;
    for (size_t i = 1; i < count; i++) {
        if (!round_time(scope, bound->args[0], &bound->args[i]))
            return false;
    }
    return count > 2 || round_time(scope, bound->args[1], &bound->args[0]);
}

static bool fold_operand(const struct mkb_scope *scope, const struct mkb_bound *column,
                         const struct mkb_bound **other)
{
    enum mkb_value_kind kind = (*other)->result;
    struct mkb_value number = mkb_double_value(0);

    if (column->kind != MKB_BOUND_COLUMN || (*other)->sources || kind == MKB_VALUE_NULL)
        return true;
    /* What is not a date yet is stored in the column, which asks for the zone. */
    scope->values->used_zone |=
        mkb_type_is_moment(column->type) && (kind < MKB_VALUE_DATE || kind > MKB_VALUE_DATETIME);
    if (!mkb_type_is_real(column->type) || !column->has_scale || !is_literal(*other) ||
        !mkb_value_is_number(&(*other)->constant))
        return true;
    if (!mkb_value_to_double(scope->values, &(*other)->constant, &number.real))
        return false;
    if (column->type->kind == MKB_TYPE_FLOAT && fabs(number.real) <= FLT_MAX)
        number.real = (float)number.real;
    return replace_literal(scope, other, &number);
}

static bool fold(const struct mkb_scope *scope, const struct mkb_bound *condition)
{
    enum mkb_operator op = condition->expr->op;

    if (condition->kind != MKB_BOUND_CALL || condition->expr->kind != MKB_EXPR_OPERATOR)
        return true;
    if (op == MKB_OP_AND || op == MKB_OP_OR || op == MKB_OP_NOT) {
        for (size_t i = 0; i < condition->arg_count; i++) {
            if (!fold(scope, condition->args[i]))
                return false;
        }
        return true;
    }
    return !condition->compare_collation || condition->arg_count != 2 || op == MKB_OP_LIKE ||
           (fold_operand(scope, condition->args[0], &condition->args[1]) &&
            fold_operand(scope, condition->args[1], &condition->args[0]));
}

const struct mkb_bound *mkb_condition_bind(const struct mkb_scope *scope,
                                           const struct mkb_expr *expr)
{
    const struct mkb_bound *bound = mkb_expr_bind(scope, expr);

    return bound && (!scope->values->dialect->has[MKB_CONDITIONS_FOLD_LITERALS] ||
                     fold(scope, bound))
               ? bound
               : NULL;
}
