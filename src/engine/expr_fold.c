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

/* Whether tests for NULL of NOT NULL columns make it `truth` in every row. */
static bool is_always(const struct mkb_scope *scope, const struct mkb_bound *test, bool truth)
{
    const struct mkb_bound *column = test->arg_count ? test->args[0] : NULL;

    if (mkb_expr_is(test->expr, MKB_OP_NOT))
        return is_always(scope, test->args[0], !truth);
    for (size_t i = 0;
         mkb_expr_is(test->expr, truth ? MKB_OP_OR : MKB_OP_AND) && i < test->arg_count; i++) {
        if (is_always(scope, test->args[i], truth))
            return true;
    }
    return !truth && mkb_expr_is(test->expr, MKB_OP_IS_NULL) && column &&
           column->kind == MKB_BOUND_COLUMN && !mkb_type_has_date(column->type) &&
           !scope->sources[column->source].schema->columns[column->column].nullable;
}

/* Such a BETWEEN becomes an equality. */
static bool has_equal_bounds(const struct mkb_bound *between)
{
    const struct mkb_bound *low = between->args[1], *high = between->args[2];

    return is_literal(low) && is_literal(high) && low->constant.kind == MKB_VALUE_STRING &&
           high->constant.kind == MKB_VALUE_STRING &&
           mkb_slice_equal(low->constant.bytes, high->constant.bytes);
}

static bool equates_column_with_text(const struct mkb_bound *test)
{
    return mkb_expr_is(test->expr, MKB_OP_EQUAL) && test->args[0]->kind == MKB_BOUND_COLUMN &&
           is_literal(test->args[1]) && test->args[1]->constant.kind == MKB_VALUE_STRING;
}

/* Whether an AND gives one moment two values, which is seen before any of it is folded. */
static bool contradicts_itself(const struct mkb_bound *junction)
{
    for (size_t i = 0; i < junction->arg_count; i++) {
        const struct mkb_bound *a = junction->args[i];

        if (!equates_column_with_text(a) || !mkb_type_is_moment(a->args[0]->type))
            continue;
        for (size_t k = 0; k < i; k++) {
            const struct mkb_bound *b = junction->args[k];

            if (equates_column_with_text(b) && b->args[0]->column == a->args[0]->column &&
                !mkb_slice_equal(a->args[1]->constant.bytes, b->args[1]->constant.bytes))
                return true;
        }
    }
    return false;
}

static bool fold(const struct mkb_scope *scope, const struct mkb_bound *condition)
{
    enum mkb_operator op = condition->expr->op;

    if (condition->kind != MKB_BOUND_CALL || condition->expr->kind != MKB_EXPR_OPERATOR)
        return true;
    if ((op == MKB_OP_NOT && mkb_expr_is(condition->args[0]->expr, MKB_OP_BETWEEN)) ||
        (op == MKB_OP_AND && contradicts_itself(condition)))
        return true;
    if (op == MKB_OP_AND || op == MKB_OP_OR || op == MKB_OP_NOT) {
        bool is_dead = op == MKB_OP_AND && is_always(scope, condition, false);

        for (size_t i = 0; i < condition->arg_count; i++) {
            /* Equalities are moved to the end of an AND. */
            if (is_dead && mkb_expr_is(condition->args[i]->expr, MKB_OP_EQUAL))
                continue;
            if (!fold(scope, condition->args[i]))
                return false;
            if (is_always(scope, condition->args[i], op == MKB_OP_OR))
                break;
        }
        return true;
    }
    if (op == MKB_OP_BETWEEN && has_equal_bounds(condition))
        return fold_operand(scope, condition->args[0], &condition->args[1]) &&
               fold_operand(scope, condition->args[0], &condition->args[2]);
    return !condition->compare_collation || condition->arg_count != 2 || op == MKB_OP_LIKE ||
           (fold_operand(scope, condition->args[0], &condition->args[1]) &&
            fold_operand(scope, condition->args[1], &condition->args[0]));
}

/*
 * MySQL drops an AND that is always false. Here its false part goes first, so that no other runs.
 */
static void spare_dead_parts(const struct mkb_scope *scope, const struct mkb_bound *condition)
{
    bool is_and = mkb_expr_is(condition->expr, MKB_OP_AND);

    if (!is_and && !mkb_expr_is(condition->expr, MKB_OP_OR))
        return;
    for (size_t i = 0; i < condition->arg_count; i++) {
        const struct mkb_bound *part = condition->args[i];

        spare_dead_parts(scope, part);
        if (is_and && is_always(scope, part, false)) {
            condition->args[i] = condition->args[0];
            condition->args[0] = part;
        }
    }
}

bool mkb_condition_is_void(const struct mkb_scope *scope, const struct mkb_bound *condition)
{
    return is_always(scope, condition, false);
}

const struct mkb_bound *mkb_condition_bind(const struct mkb_scope *scope,
                                           const struct mkb_expr *expr)
{
    const struct mkb_bound *bound = mkb_expr_bind(scope, expr);
    const bool *has = scope->values->dialect->has;

    if (!bound || (has[MKB_CONDITIONS_FOLD_LITERALS] && !fold(scope, bound)))
        return NULL;
    if (has[MKB_FOLDS_NULL_TESTS])
        spare_dead_parts(scope, bound);
    return bound;
}
