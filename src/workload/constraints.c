/*
 * Default values that satisfy the simple terms of CHECK constraints: a column compared with a
 * constant, BETWEEN two, IN a list, or NOT NULL. The term itself judges each candidate.
 */
#include "workload/field.h"
#include "workload/plan.h"

struct term {
    struct mkb_plan *plan;
    struct mkb_table_plan *table;
    struct mkb_values_maker *maker;
    struct mkb_scope scope;
    struct mkb_eval eval;
    struct mkb_slice *fields;
    const struct mkb_bound *bound;
    uint32_t column;
};

static bool names_column(const struct mkb_table *table, const struct mkb_expr *expr,
                         uint32_t *column)
{
    return expr->kind == MKB_EXPR_COLUMN &&
           mkb_schema_find_column(table->schema, expr->column->name.text, column);
}

static bool is_json_check(const struct mkb_table *table, const struct mkb_expr *expr,
                          uint32_t *column)
{
    return expr->kind == MKB_EXPR_CALL && mkb_slice_is(expr->text, "json_valid") &&
           expr->args.count == 1 && names_column(table, expr->args.items[0], column);
}

static bool holds_json(const struct mkb_table *table, uint32_t column)
{
    for (uint32_t i = 0; i < table->check_count; i++) {
        uint32_t checked = 0;

        if (is_json_check(table, table->checks[i].condition, &checked) && checked == column)
            return true;
    }
    return false;
}

void mkb_values_maker_aim(struct mkb_values_maker *maker, struct mkb_table_plan *table,
                          uint32_t column)
{
    maker->column = &table->table->schema->columns[column];
    maker->rules = &table->table->rules[column];
    maker->holds_json = holds_json(table->table, column);
    maker->values = &table->values[column];
    memset(&maker->templates, 0, sizeof maker->templates);
}

/* Whether the column's values are this file's to change. */
static bool aim_at(struct term *term, const struct mkb_expr *expr)
{
    if (!names_column(term->table->table, expr, &term->column))
        return false;

    const struct mkb_column_plan *role = &term->table->columns[term->column];

    mkb_values_maker_aim(term->maker, term->table, term->column);
    return !role->in_foreign_key && !term->maker->rules->generated &&
           !term->maker->rules->now_on_update;
}

/* From here on, false means only that the term is left for the engine to test. */

static bool field_passes(struct term *term, struct mkb_slice field)
{
    bool passes = false;

    term->fields[term->column] = field;
    return mkb_expr_test(&term->eval, term->bound, &passes) && passes;
}

static bool number_passes(struct term *term, uint64_t number)
{
    uint8_t field[32];
    const struct mkb_values *values = term->maker->values;

    return !mkb_values_less(values, number, values->least) &&
           !mkb_values_less(values, values->most, number) &&
           field_passes(
               term, mkb_slice_of(field,
                                  (size_t)(mkb_field_write_number(values, field, number) - field)));
}

static bool pack_constant(struct term *term, const struct mkb_bound *constant)
{
    struct mkb_value value;

    return !constant->sources && mkb_expr_eval(&term->eval, constant, &value) &&
           value.kind != MKB_VALUE_NULL && mkb_values_pack(term->maker, &value);
}

static void bound_below(struct mkb_values *values, uint64_t number)
{
    if (mkb_values_less(values, values->least, number))
        values->least = number;
    if (mkb_values_less(values, values->first, number))
        values->first = number;
    if (mkb_values_less(values, values->last, number))
        values->last = values->most;
}

static void bound_above(struct mkb_values *values, uint64_t number)
{
    if (mkb_values_less(values, number, values->most))
        values->most = number;
    if (mkb_values_less(values, number, values->last))
        values->last = number;
    if (mkb_values_less(values, number, values->first))
        values->first = values->least;
}

static bool apply_bound(struct term *term, const struct mkb_bound *constant, bool is_lower)
{
    struct mkb_values *values = term->maker->values;
    uint64_t number = 0;

    if (!pack_constant(term, constant) || !mkb_values_number(term->maker, &number))
        return false;
    if (!number_passes(term, number))
        number += is_lower ? values->step : -values->step;
    if (!number_passes(term, number))
        return false;
    (is_lower ? bound_below : bound_above)(values, number);
    return true;
}

static bool apply_range(struct term *term, enum mkb_operator op)
{
    const struct mkb_bound *const *args = term->bound->args;
    struct mkb_values *values = term->maker->values;
    enum mkb_type_kind kind = values->type->kind;
    bool is_lower = op == MKB_OP_GREATER || op == MKB_OP_GREATER_EQUAL || op == MKB_OP_BETWEEN;

    if (!mkb_values_are_numbers(values) || kind == MKB_TYPE_ENUM || kind == MKB_TYPE_SET)
        return false;
    mkb_values_settle(values);
    /* What was asked for stays as it is, and is good if its ends are. */
    if (!term->table->columns[term->column].request &&
        (!apply_bound(term, args[1], is_lower) ||
         (op == MKB_OP_BETWEEN && !apply_bound(term, args[2], false))))
        return false;
    return !args[1]->sources && !args[term->bound->arg_count - 1]->sources &&
           number_passes(term, values->first) && number_passes(term, values->most);
}

static bool apply_list(struct term *term)
{
    /* An earlier term has had its say, or the scenario. */
    if (term->table->columns[term->column].request || term->table->columns[term->column].narrowed)
        return false;
    for (size_t i = 1; i < term->bound->arg_count; i++) {
        if (pack_constant(term, term->bound->args[i]) &&
            field_passes(term, mkb_buf_slice(&term->maker->field)) &&
            !mkb_template_add(term->maker, 1))
            return false;
    }
    return term->maker->templates.count;
}

static bool apply_comparison(struct term *term, const struct mkb_expr *expr)
{
    if (expr->kind != MKB_EXPR_OPERATOR || !aim_at(term, expr->args.items[0]))
        return false;
    term->bound = mkb_expr_bind(&term->scope, expr);
    if (!term->bound || term->bound->arg_count != expr->args.count)
        return false;
    switch (expr->op) {
    case MKB_OP_LESS:
    case MKB_OP_LESS_EQUAL:
    case MKB_OP_GREATER:
    case MKB_OP_GREATER_EQUAL:
    case MKB_OP_BETWEEN:
        return apply_range(term, expr->op);
    case MKB_OP_EQUAL:
    case MKB_OP_IN:
        return apply_list(term);
    default:
        return false;
    }
}

static bool apply_term(struct term *term, const struct mkb_expr *expr)
{
    bool applied = true;

    if (mkb_expr_is(expr, MKB_OP_AND)) {
        for (size_t i = 0; i < expr->args.count; i++)
            applied &= apply_term(term, expr->args.items[i]);
        return applied;
    }
    if (is_json_check(term->table->table, expr, &term->column)) {
        const struct mkb_workload_request *request = term->table->columns[term->column].request;

        return !request || request->kind == MKB_REQUEST_DEFAULT ||
               request->kind == MKB_REQUEST_EDGE;
    }
    if (mkb_expr_is(expr, MKB_OP_NOT) && mkb_expr_is(expr->args.items[0], MKB_OP_IS_NULL)) {
        if (!aim_at(term, expr->args.items[0]->args.items[0]) ||
            term->table->columns[term->column].request)
            return false;
        term->maker->values->nulls = 0;
        return true;
    }
    if (term->plan->err->status == MKB_NO_MEMORY || !apply_comparison(term, expr))
        return false;
    term->table->columns[term->column].narrowed = true;
    return true;
}

static bool apply_list_partitions(struct term *term, const struct mkb_partitioning *partitioning)
{
    term->maker->values->nulls = 0;
    for (uint32_t i = 0; i < partitioning->count; i++) {
        for (uint32_t member = 0; member < partitioning->partitions[i].value_count; member++) {
            struct mkb_value value = {.kind = partitioning->is_unsigned ? MKB_VALUE_UINT
                                                                        : MKB_VALUE_INT,
                                      .integer = partitioning->partitions[i].values[member]};

            if (!mkb_values_pack(term->maker, &value) || !mkb_template_add(term->maker, 1))
                return false;
        }
    }
    return true;
}

static void apply_partitions(struct term *term, const struct mkb_partitioning *partitioning)
{
    const struct mkb_partition *last = &partitioning->partitions[partitioning->count - 1];

    if (!partitioning->expression || !aim_at(term, partitioning->expression) ||
        term->table->columns[term->column].request ||
        term->maker->column->type.kind != MKB_TYPE_INTEGER ||
        !mkb_values_are_numbers(term->maker->values))
        return;

    struct mkb_values *values = term->maker->values;

    if (partitioning->method == MKB_PARTITION_LIST)
        apply_list_partitions(term, partitioning);
    else if (partitioning->method == MKB_PARTITION_RANGE && last->value_count &&
             mkb_values_less(values, values->least, (uint64_t)last->values[0]))
        bound_above(values, (uint64_t)last->values[0] - 1);
}

bool mkb_plan_constraints(struct mkb_plan *plan, struct mkb_table_plan *table,
                          struct mkb_values_maker *maker)
{
    const struct mkb_table *definition = table->table;
    struct term term = {plan, table, maker, mkb_session_scope(plan->session),
                        mkb_session_eval(plan->session)};

    term.scope.values = term.eval.values = &maker->context;
    term.scope.sources[0].schema = definition->schema;
    term.fields =
        mkb_arena_new(&plan->arena, struct mkb_slice, definition->schema->column_count, plan->err);
    term.eval.rows[0] = term.fields;
    if (!term.fields)
        return false;
    plan->err->status = MKB_OK; /* only a lack of memory from here on counts */
    for (uint32_t i = 0; i < definition->check_count; i++) {
        const struct mkb_check *check = &definition->checks[i];

        term.scope.client = check->literals;
        if (check->enforced && !apply_term(&term, check->condition))
            table->stored = true;
        if (plan->err->status == MKB_NO_MEMORY)
            return false;
    }
    if (definition->partitioning.method != MKB_PARTITION_NONE) {
        table->stored = true;
        apply_partitions(&term, &definition->partitioning);
    }
    if (plan->err->status == MKB_NO_MEMORY)
        return false;
    *plan->err = (struct mkb_error){0};
    return true;
}
