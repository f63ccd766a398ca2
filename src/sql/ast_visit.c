#include "sql/ast_visit.h"

struct walk {
    mkb_expr_visitor *visit;
    void *context;
};

bool mkb_expr_visit(const struct mkb_expr *expr, mkb_expr_visitor *visit, void *context)
{
    if (!expr)
        return true;
    for (size_t i = 0; i < expr->args.count; i++) {
        if (!mkb_expr_visit(expr->args.items[i], visit, context))
            return false;
    }
    return visit(context, expr);
}

static bool enter(struct walk walk, const struct mkb_expr *expr)
{
    return mkb_expr_visit(expr, walk.visit, walk.context);
}

static const struct mkb_select *select_of(const struct mkb_statement *statement)
{
    switch (statement->kind) {
    case MKB_STATEMENT_SELECT:
        return &statement->select;
    case MKB_STATEMENT_INSERT:
        return statement->insert.select;
    case MKB_STATEMENT_CREATE_TABLE:
        return statement->create_table.select;
    default:
        return NULL;
    }
}

static bool modifies(const struct mkb_statement *statement)
{
    return statement->kind == MKB_STATEMENT_UPDATE || statement->kind == MKB_STATEMENT_DELETE;
}

const struct mkb_row_choice *mkb_statement_rows(const struct mkb_statement *statement)
{
    const struct mkb_select *select = select_of(statement);

    if (modifies(statement))
        return &statement->modify.rows;
    return select ? &select->rows : NULL;
}

static bool enter_assignments(struct walk walk, const mkb_assignments *assignments)
{
    bool goes_on = true;

    for (size_t i = 0; goes_on && i < assignments->count; i++)
        goes_on = enter(walk, assignments->items[i].value);
    return goes_on;
}

static bool enter_insert(struct walk walk, const struct mkb_insert *insert, bool upsert_last)
{
    bool goes_on = true;

    for (size_t i = 0; goes_on && i < insert->rows.count; i++) {
        for (size_t k = 0; goes_on && k < insert->rows.items[i].count; k++)
            goes_on = enter(walk, insert->rows.items[i].items[k]);
        if (!i && !upsert_last)
            goes_on = goes_on && enter_assignments(walk, &insert->on_duplicate);
    }
    return goes_on &&
           ((insert->rows.count && !upsert_last) || enter_assignments(walk, &insert->on_duplicate));
}

bool mkb_statement_visit(const struct mkb_statement *statement, bool upsert_last,
                         mkb_expr_visitor *visit, void *context)
{
    const struct mkb_row_choice *rows = mkb_statement_rows(statement);
    const struct mkb_select *select = select_of(statement);
    struct walk walk = {visit, context};
    bool goes_on = statement->kind != MKB_STATEMENT_INSERT ||
                   enter_insert(walk, &statement->insert, upsert_last);

    for (size_t i = 0;
         goes_on && statement->kind == MKB_STATEMENT_SET && i < statement->set.items.count; i++)
        goes_on = enter(walk, statement->set.items.items[i].value);
    for (size_t i = 0; goes_on && select && i < select->items.count; i++)
        goes_on = enter(walk, select->items.items[i].expr);
    goes_on = goes_on && (!rows || enter(walk, rows->where));
    for (size_t i = 0; goes_on && rows && i < rows->order.count; i++)
        goes_on = enter(walk, rows->order.items[i].expr);
    return goes_on &&
           (!modifies(statement) || enter_assignments(walk, &statement->modify.assignments));
}
