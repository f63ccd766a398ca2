#include "engine/dml_select.h"

#include "base/sql_error.h"
#include "engine/transaction.h"

/* ORDER BY and LIMIT are then for the one row of totals, and not for those that are found. */
static void find_all_rows(struct mkb_selection *selection, const struct mkb_select *select)
{
    selection->ended = select->rows.skip || (select->rows.has_limit && !select->rows.limit);
    selection->finder.order_count = selection->finder.to_skip = 0;
    selection->finder.left = UINT64_MAX;
}

static bool mark_selected(struct mkb_selection *selection)
{
    struct mkb_finder *finder = &selection->finder;
    uint32_t count = finder->table->schema->column_count;

    finder->selected =
        mkb_arena_new(finder->scope.values->arena, uint8_t, count / 8 + 1, finder->dml.err);
    for (size_t i = 0; finder->selected && i < selection->list.outputs.count; i++) {
        const struct mkb_bound *value = selection->list.outputs.items[i].value;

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
    dml->session->overlooks_orderings = false;
    if (select->rows.from.table.name.text.data &&
        !(table = mkb_dml_table(dml, &select->rows.from, false)))
        return false;
    if (!mkb_finder_open(finder, dml, table, &select->rows, MKB_SOURCE_SELECTED))
        return false;
    finder->lock = select->lock;
    selection->list = (struct mkb_select_list){&finder->scope, finder->source, &finder->eval,
                                               finder->fields, dml->err};
    if (!mkb_select_list_bind(&selection->list, select))
        return false;
    for (size_t i = 0; i < select->rows.order.count; i++) {
        if (!mkb_select_list_find(&selection->list, select->rows.order.items[i].expr,
                                  &finder->order[i].value))
            return false;
    }
    if (selection->list.aggregates)
        find_all_rows(selection, select);
    return !table || mark_selected(selection);
}

void mkb_selection_close(struct mkb_selection *selection)
{
    mkb_select_list_free(&selection->list);
    mkb_finder_close(&selection->finder);
}

static bool aggregate(struct mkb_selection *selection)
{
    struct mkb_found *row;
    bool done;

    while ((done = mkb_finder_next(&selection->finder, &row)) && row) {
        mkb_arena_reset(&selection->finder.scratch);
        if (!mkb_select_list_accumulate(&selection->list, row->image))
            return false;
    }
    return done && mkb_select_list_total(&selection->list);
}

bool mkb_selection_next(struct mkb_selection *selection, bool *found)
{
    struct mkb_finder *finder = &selection->finder;
    struct mkb_found *row;

    if (selection->list.aggregates) {
        *found = !selection->ended;
        selection->ended = true;
        return !*found || aggregate(selection);
    }
    if (!mkb_finder_next(finder, &row))
        return false;
    *found = row;
    mkb_arena_reset(&finder->scratch);
    return !row || mkb_select_list_evaluate(&selection->list);
}

static bool assign_variables(struct mkb_selection *selection, const mkb_names *into)
{
    const struct mkb_dml *dml = &selection->finder.dml;

    if (into->count && selection->finder.found > 1 && !selection->list.aggregates)
        return mkb_fail_sql(dml->err, ER_TOO_MANY_ROWS, "Result consisted of more than one row");
    for (size_t i = 0; i < into->count; i++) {
        if (!mkb_user_variable_write(dml->session, into->items[i].text, &selection->list.values[i],
                                     dml->err))
            return false;
    }
    return true;
}

static bool deliver(struct mkb_selection *selection, const struct mkb_select *select)
{
    const struct mkb_dml *dml = &selection->finder.dml;
    bool found, done;

    if (select->distinct && select->into.count)
        return mkb_refuse(dml->err, "DISTINCT is not supported where the result is used");
    if (select->into.count && select->into.count != selection->list.outputs.count)
        return mkb_fail_sql(dml->err, ER_WRONG_NUMBER_OF_COLUMNS_IN_SELECT,
                            "The used SELECT statements have a different number of columns");
    while ((done = mkb_selection_next(selection, &found)) && found) {
        if (!assign_variables(selection, &select->into))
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
