#include "engine/select_list.h"

#include "base/sql_error.h"
#include "engine/catalog.h"
#include "engine/expr_operand.h"
#include "types/row.h"

static enum mkb_aggregate aggregate_of(const struct mkb_expr *expr)
{
    static const char *const names[] = {
        [MKB_AGGREGATE_COUNT] = "COUNT", [MKB_AGGREGATE_MIN] = "MIN", [MKB_AGGREGATE_MAX] = "MAX"};

    for (size_t i = MKB_AGGREGATE_COUNT; expr->kind == MKB_EXPR_CALL && i < MKB_COUNT(names); i++) {
        if (mkb_slice_is(expr->text, names[i]) &&
            (expr->args.count == 1 || (!expr->args.count && i == MKB_AGGREGATE_COUNT)))
            return (enum mkb_aggregate)i;
    }
    return MKB_AGGREGATE_NONE;
}

static const struct mkb_schema *schema_of(const struct mkb_select_list *list)
{
    return list->scope->sources[list->source].schema;
}

static bool add_expression(struct mkb_select_list *list, const struct mkb_expr *expr,
                           struct mkb_slice alias)
{
    struct mkb_output *output = mkb_list_add(&list->outputs, list->err);

    if (!output)
        return false;
    output->name = !alias.data && expr->kind == MKB_EXPR_COLUMN ? expr->column->name.text : alias;
    output->aggregate = aggregate_of(expr);
    list->aggregates |= output->aggregate != MKB_AGGREGATE_NONE;
    if (output->aggregate && !expr->args.count)
        return true;
    output->value = mkb_expr_bind(list->scope, output->aggregate ? expr->args.items[0] : expr);
    return output->value;
}

static bool add_star(struct mkb_select_list *list, struct mkb_name qualifier)
{
    const struct mkb_schema *schema = schema_of(list);
    struct mkb_arena *arena = list->scope->values->arena;

    if (!schema)
        return mkb_fail_sql(list->err, ER_NO_TABLES_USED, "No tables used");
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_column *column = &schema->columns[i];
        struct mkb_expr *expr = mkb_arena_new(arena, struct mkb_expr, 1, list->err);
        struct mkb_column_name *name = mkb_arena_new(arena, struct mkb_column_name, 1, list->err);

        if (!expr || !name)
            return false;
        *name =
            (struct mkb_column_name){.table = qualifier, .name = {column->name, qualifier.offset}};
        *expr = (struct mkb_expr){.kind = MKB_EXPR_COLUMN, .column = name};
        if (!column->invisible && !add_expression(list, expr, column->name))
            return false;
    }
    return true;
}

bool mkb_select_list_bind(struct mkb_select_list *list, const struct mkb_select *select)
{
    for (size_t i = 0; i < select->items.count; i++) {
        const struct mkb_select_item *item = &select->items.items[i];

        if (item->expr ? !add_expression(list, item->expr, item->alias.text)
                       : !add_star(list, item->alias))
            return false;
    }
    for (size_t i = 0; list->aggregates && i < list->outputs.count; i++) {
        const struct mkb_output *output = &list->outputs.items[i];

        if (!schema_of(list) || (!output->aggregate && output->value->sources >> list->source & 1))
            return mkb_refuse(list->err,
                              "COUNT, MIN and MAX are supported on a table, beside constants only");
    }
    list->values =
        mkb_arena_new(list->scope->values->arena, struct mkb_value, list->outputs.count, list->err);
    return list->values;
}

void mkb_select_list_free(struct mkb_select_list *list)
{
    for (size_t i = 0; i < list->outputs.count; i++)
        mkb_buf_free(&list->outputs.items[i].best);
    mkb_list_free(&list->outputs);
}

bool mkb_select_list_find(const struct mkb_select_list *list, const struct mkb_expr *expr,
                          const struct mkb_bound **value)
{
    *value = NULL;
    if (expr->kind == MKB_EXPR_INTEGER) {
        if (!expr->number || expr->number > list->outputs.count) {
            mkb_fail_sql(list->err, ER_BAD_FIELD_ERROR, "Unknown column '%" PRIu64 "' in ORDER BY",
                         expr->number);
            return mkb_error_at_offset(list->err, expr->span.start);
        }
        *value = list->outputs.items[expr->number - 1].value;
    }
    for (size_t i = 0; expr->kind == MKB_EXPR_COLUMN && i < list->outputs.count; i++) {
        const struct mkb_output *output = &list->outputs.items[i];

        if (!*value && !expr->column->table.text.data &&
            mkb_same_name(output->name, expr->column->name.text))
            *value = output->value;
    }
    return true;
}

bool mkb_select_list_evaluate(struct mkb_select_list *list)
{
    for (size_t i = 0; i < list->outputs.count; i++) {
        const struct mkb_output *output = &list->outputs.items[i];

        if (!output->copied && !mkb_expr_eval(list->eval, output->value, &list->values[i]))
            return false;
    }
    return true;
}

static bool value_in(struct mkb_select_list *list, const struct mkb_output *output,
                     struct mkb_slice image, struct mkb_value *value)
{
    mkb_row_split(schema_of(list), image, list->fields);
    return mkb_expr_eval(list->eval, output->value, value);
}

static bool accumulate(struct mkb_select_list *list, struct mkb_output *output,
                       struct mkb_slice image, struct mkb_value *total)
{
    struct mkb_value value = {.kind = MKB_VALUE_INT}, best;
    int order = 0;

    if (output->value && !value_in(list, output, image, &value))
        return false;
    if (value.kind == MKB_VALUE_NULL || output->aggregate == MKB_AGGREGATE_COUNT) {
        total->integer += value.kind != MKB_VALUE_NULL;
        return true;
    }
    if (output->best.size && !(value_in(list, output, mkb_buf_slice(&output->best), &best) &&
                               mkb_value_order(list->eval->values, &value, &best, &order)))
        return false;
    if (!output->best.size || (output->aggregate == MKB_AGGREGATE_MIN ? order < 0 : order > 0)) {
        output->best.size = 0;
        mkb_put_slice(&output->best, image);
    }
    return mkb_buf_check(&output->best, list->err);
}

bool mkb_select_list_accumulate(struct mkb_select_list *list, struct mkb_slice image)
{
    for (size_t i = 0; i < list->outputs.count; i++) {
        if (list->outputs.items[i].aggregate &&
            !accumulate(list, &list->outputs.items[i], image, &list->values[i]))
            return false;
    }
    return true;
}

bool mkb_select_list_total(struct mkb_select_list *list)
{
    bool done = true;

    for (size_t i = 0; done && i < list->outputs.count; i++) {
        const struct mkb_output *output = &list->outputs.items[i];

        if (output->aggregate == MKB_AGGREGATE_COUNT)
            list->values[i].kind = MKB_VALUE_INT;
        else if (!output->aggregate)
            done = mkb_expr_eval(list->eval, output->value, &list->values[i]);
        else if (output->best.size)
            done = value_in(list, output, mkb_buf_slice(&output->best), &list->values[i]);
    }
    return done;
}
