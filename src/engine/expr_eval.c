#include "engine/expr_operand.h"

enum {
    ARGS_ON_STACK = 3
};

static bool eval_call(struct mkb_eval *eval, const struct mkb_bound *bound, struct mkb_value *value)
{
    const struct mkb_function *function = bound->function;
    struct mkb_value few[ARGS_ON_STACK], result = {0}, *args = few;
    size_t eager = function->flags & MKB_LAZY ? 0 : bound->arg_count;
    bool gives_null = false;

    if (eager > ARGS_ON_STACK) {
        args = mkb_arena_new(eval->values->arena, struct mkb_value, eager, eval->values->err);
        if (!args)
            return false;
    }
    for (size_t i = 0; i < eager; i++) {
        if (!mkb_expr_eval(eval, bound->args[i], &args[i]))
            return false;
        gives_null |= args[i].kind == MKB_VALUE_NULL && !(function->flags & MKB_TAKES_NULL);
        if (gives_null && function->flags & MKB_STOPS_AT_NULL)
            break;
    }

    struct mkb_call call = {eval, eval->values, bound, args, bound->arg_count, &result};

    if (!gives_null && !function->call(&call))
        return false;
    *value = result;
    return true;
}

static bool eval_column(struct mkb_eval *eval, const struct mkb_bound *bound,
                        struct mkb_value *value)
{
    struct mkb_slice field = eval->rows[bound->source][bound->column];

    *value = (struct mkb_value){0};
    return !field.data || mkb_value_unpack(eval->values, bound->type, field, value);
}

bool mkb_expr_eval(struct mkb_eval *eval, const struct mkb_bound *bound, struct mkb_value *value)
{
    if (bound->kind == MKB_BOUND_CONSTANT) {
        *value = bound->constant;
        return true;
    }
    return (bound->kind == MKB_BOUND_COLUMN ? eval_column : eval_call)(eval, bound, value) ||
           mkb_error_at_offset(eval->values->err, bound->expr->span.start);
}

bool mkb_expr_test(struct mkb_eval *eval, const struct mkb_bound *bound, bool *is_true)
{
    struct mkb_value value;

    *is_true = false;
    return mkb_expr_eval(eval, bound, &value) &&
           (value.kind == MKB_VALUE_NULL || mkb_operand_truth(eval->values, &value, is_true));
}

bool mkb_expr_value(const struct mkb_scope *scope, struct mkb_eval *eval,
                    const struct mkb_expr *expr, struct mkb_value *value)
{
    bool ok;

    if (mkb_literal_value(scope, expr, value, &ok))
        return ok;

    const struct mkb_bound *bound = mkb_expr_bind(scope, expr);

    return bound && mkb_expr_eval(eval, bound, value);
}
