#include "engine/dml_select.h"

#include "base/sql_error.h"
#include "engine/transaction.h"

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

static bool add_expression(struct mkb_selection *selection, const struct mkb_expr *expr,
                           struct mkb_slice name)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_output *output = mkb_list_add(&selection->outputs, finder->dml.err);

    if (!output)
        return false;
    output->name = name;
    output->aggregate = aggregate_of(expr);
    selection->aggregates |= output->aggregate != MKB_AGGREGATE_NONE;
    if (output->aggregate && !expr->args.count)
        return true;
    output->value = mkb_expr_bind(&finder->scope, output->aggregate ? expr->args.items[0] : expr);
    return output->value;
}

static bool add_star(struct mkb_selection *selection, struct mkb_name qualifier)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_arena *arena = finder->scope.values->arena;
    struct mkb_error *err = finder->dml.err;

    if (!finder->table)
        return mkb_fail_sql(err, ER_NO_TABLES_USED, "No tables used");
    for (uint32_t i = 0; i < finder->table->schema->column_count; i++) {
        const struct mkb_column *column = &finder->table->schema->columns[i];
        struct mkb_expr *expr = mkb_arena_new(arena, struct mkb_expr, 1, err);
        struct mkb_column_name *name = mkb_arena_new(arena, struct mkb_column_name, 1, err);

        if (!expr || !name)
            return false;
        *name =
            (struct mkb_column_name){.table = qualifier, .name = {column->name, qualifier.offset}};
        *expr = (struct mkb_expr){.kind = MKB_EXPR_COLUMN, .column = name};
        if (!column->invisible && !add_expression(selection, expr, column->name))
            return false;
    }
    return true;
}

static struct mkb_slice name_of(const struct mkb_dml *dml, const struct mkb_select_item *item)
{
    const struct mkb_statement *statement = dml->session->running.statement;

    if (item->alias.text.data)
        return item->alias.text;
    if (item->expr->kind == MKB_EXPR_COLUMN)
        return item->expr->column->name.text;
    return dml->session->running.results && !dml->trigger
               ? mkb_statement_part(statement, item->expr->span)
               : (struct mkb_slice){0};
}

/* ORDER BY can name an output by its position or its alias. */
static bool order_by_output(struct mkb_selection *selection, const struct mkb_expr *expr,
                            struct mkb_ordering *ordering)
{
    struct mkb_error *err = selection->finder.dml.err;

    if (expr->kind == MKB_EXPR_INTEGER) {
        if (!expr->number || expr->number > selection->outputs.count) {
            mkb_fail_sql(err, ER_BAD_FIELD_ERROR, "Unknown column '%" PRIu64 "' in ORDER BY",
                         expr->number);
            return mkb_error_at_offset(err, expr->span.start);
        }
        ordering->value = selection->outputs.items[expr->number - 1].value;
    }
    for (size_t i = 0; expr->kind == MKB_EXPR_COLUMN && i < selection->outputs.count; i++) {
        const struct mkb_output *output = &selection->outputs.items[i];

        if (!ordering->value && !expr->column->table.text.data &&
            mkb_same_name(output->name, expr->column->name.text))
            ordering->value = output->value;
    }
    return true;
}

static bool check_aggregates(struct mkb_selection *selection, const struct mkb_select *select)
{
    for (size_t i = 0; i < selection->outputs.count; i++) {
        const struct mkb_output *output = &selection->outputs.items[i];

        if (!selection->finder.table ||
            (!output->aggregate && output->value->sources >> MKB_SOURCE_SELECTED & 1))
            return mkb_refuse(selection->finder.dml.err,
                              "COUNT, MIN and MAX are supported on a table, beside constants only");
    }
    selection->ended = select->rows.skip || (select->rows.has_limit && !select->rows.limit);
    selection->finder.order_count = selection->finder.to_skip = 0;
    selection->finder.left = UINT64_MAX;
    return true;
}

static bool mark_selected(struct mkb_selection *selection)
{
    struct mkb_finder *finder = &selection->finder;
    uint32_t count = finder->table->schema->column_count;

    finder->selected =
        mkb_arena_new(finder->scope.values->arena, uint8_t, count / 8 + 1, finder->dml.err);
    for (size_t i = 0; finder->selected && i < selection->outputs.count; i++) {
        const struct mkb_bound *value = selection->outputs.items[i].value;

        for (uint32_t column = 0; value && column < count; column++) {
            if (mkb_bound_reads(value, finder->source, column))
                mkb_set_bit(finder->selected, column);
        }
    }
    return finder->selected;
}

bool mkb_selection_open(struct mkb_selection *selection, const struct mkb_dml *dml,
                        const struct mkb_select *select)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_table *table = NULL;

    *selection = (struct mkb_selection){0};
    if (select->rows.from.table.name.text.data &&
        !(table = mkb_dml_table(dml, &select->rows.from, false)))
        return false;
    if (!mkb_finder_open(finder, dml, table, &select->rows, MKB_SOURCE_SELECTED))
        return false;
    finder->lock = select->lock;
    for (size_t i = 0; i < select->items.count; i++) {
        const struct mkb_select_item *item = &select->items.items[i];

        if (item->expr ? !add_expression(selection, item->expr, name_of(dml, item))
                       : !add_star(selection, item->alias))
            return false;
    }
    for (size_t i = 0; i < select->rows.order.count; i++) {
        if (!order_by_output(selection, select->rows.order.items[i].expr, &finder->order[i]))
            return false;
    }
    if (table && !mark_selected(selection))
        return false;
    selection->values = mkb_arena_new(finder->scope.values->arena, struct mkb_value,
                                      selection->outputs.count + 1, dml->err);
    return selection->values && (!selection->aggregates || check_aggregates(selection, select));
}

void mkb_selection_close(struct mkb_selection *selection)
{
    for (size_t i = 0; i < selection->outputs.count; i++)
        mkb_buf_free(&selection->outputs.items[i].best);
    mkb_list_free(&selection->outputs);
    mkb_finder_close(&selection->finder);
}

static bool value_in(struct mkb_finder *finder, const struct mkb_output *output,
                     struct mkb_slice image, struct mkb_value *value)
{
    mkb_row_split(finder->table->schema, image, finder->fields);
    return mkb_expr_eval(&finder->eval, output->value, value);
}

static bool accumulate(struct mkb_finder *finder, struct mkb_output *output, struct mkb_slice image,
                       struct mkb_value *total)
{
    struct mkb_value value = {.kind = MKB_VALUE_INT}, best;
    int order = 0;

    mkb_arena_reset(&finder->scratch);
    if (output->value && !value_in(finder, output, image, &value))
        return false;
    if (value.kind == MKB_VALUE_NULL || output->aggregate == MKB_AGGREGATE_COUNT) {
        total->integer += value.kind != MKB_VALUE_NULL;
        return true;
    }
    if (output->best.size && !(value_in(finder, output, mkb_buf_slice(&output->best), &best) &&
                               mkb_value_order(&finder->values, &value, &best, &order)))
        return false;
    if (!output->best.size || (output->aggregate == MKB_AGGREGATE_MIN ? order < 0 : order > 0)) {
        output->best.size = 0;
        mkb_put_slice(&output->best, image);
    }
    return mkb_buf_check(&output->best, finder->dml.err);
}

static bool aggregate(struct mkb_selection *selection)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_found *row;
    bool done;

    while ((done = mkb_finder_next(finder, &row)) && row) {
        for (size_t i = 0; i < selection->outputs.count; i++) {
            if (selection->outputs.items[i].aggregate &&
                !accumulate(finder, &selection->outputs.items[i], row->image,
                            &selection->values[i]))
                return false;
        }
    }
    for (size_t i = 0; done && i < selection->outputs.count; i++) {
        const struct mkb_output *output = &selection->outputs.items[i];

        if (output->aggregate == MKB_AGGREGATE_COUNT)
            selection->values[i].kind = MKB_VALUE_INT;
        else if (!output->aggregate)
            done = mkb_expr_eval(&finder->eval, output->value, &selection->values[i]);
        else if (output->best.size)
            done = value_in(finder, output, mkb_buf_slice(&output->best), &selection->values[i]);
    }
    return done;
}

bool mkb_selection_next(struct mkb_selection *selection, bool *found)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_found *row;

    if (selection->aggregates) {
        *found = !selection->ended;
        selection->ended = true;
        return !*found || aggregate(selection);
    }
    if (!mkb_finder_next(finder, &row))
        return false;
    *found = row;
    mkb_arena_reset(&finder->scratch);
    for (size_t i = 0; row && i < selection->outputs.count; i++) {
        if (!selection->outputs.items[i].copied &&
            !mkb_expr_eval(&finder->eval, selection->outputs.items[i].value, &selection->values[i]))
            return false;
    }
    return true;
}

static bool send_columns(const struct mkb_selection *selection, const struct mkb_result_sink *sink)
{
    struct mkb_arena *arena = selection->finder.scope.values->arena;
    struct mkb_error *err = selection->finder.dml.err;
    size_t count = selection->outputs.count;
    struct mkb_slice *names = mkb_arena_new(arena, struct mkb_slice, count + 1, err);
    const struct mkb_type **types = mkb_arena_new(arena, const struct mkb_type *, count + 1, err);

    if (!names || !types)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct mkb_output *output = &selection->outputs.items[i];

        names[i] = output->name;
        if (output->aggregate != MKB_AGGREGATE_COUNT && output->value->kind == MKB_BOUND_COLUMN)
            types[i] = output->value->type;
    }
    return sink->columns(sink->context, names, types, count, err);
}

static bool assign_variables(struct mkb_selection *selection, const mkb_names *into)
{
    const struct mkb_dml *dml = &selection->finder.dml;

    if (into->count && selection->finder.found > 1 && !selection->aggregates)
        return mkb_fail_sql(dml->err, ER_TOO_MANY_ROWS, "Result consisted of more than one row");
    for (size_t i = 0; i < into->count; i++) {
        if (!mkb_user_variable_write(dml->session, into->items[i].text, &selection->values[i],
                                     dml->err))
            return false;
    }
    return true;
}

static bool deliver(struct mkb_selection *selection, const struct mkb_select *select)
{
    const struct mkb_dml *dml = &selection->finder.dml;
    const struct mkb_result_sink *sink = select->into.count ? NULL : dml->session->running.results;
    bool found, done;

    if (select->distinct && (sink || select->into.count))
        return mkb_refuse(dml->err, "DISTINCT is not supported where the result is used");
    if (select->into.count && select->into.count != selection->outputs.count)
        return mkb_fail_sql(dml->err, ER_WRONG_NUMBER_OF_COLUMNS_IN_SELECT,
                            "The used SELECT statements have a different number of columns");
    if (sink && !send_columns(selection, sink))
        return false;
    while ((done = mkb_selection_next(selection, &found)) && found) {
        if (sink ? !sink->row(sink->context, selection->values, selection->outputs.count, dml->err)
                 : !assign_variables(selection, &select->into))
            return false;
    }
    return done;
}

bool mkb_dml_select(const struct mkb_dml *dml, const struct mkb_select *select)
{
    struct mkb_session *session = dml->session;
    struct mkb_selection selection;
    bool done = mkb_selection_open(&selection, dml, select);

    if (!select->lock && session->transaction->isolation == MKB_SERIALIZABLE &&
        mkb_session_holds_changes(session))
        selection.finder.lock = MKB_SELECT_FOR_SHARE;
    done = done && mkb_finder_start(&selection.finder, false) && deliver(&selection, select);
    mkb_selection_close(&selection);
    return done;
}
