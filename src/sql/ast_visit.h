/* Walking the expressions of a statement. */
#ifndef MKB_SQL_AST_VISIT_H
#define MKB_SQL_AST_VISIT_H

#include "sql/ast.h"

/* Returning false ends the walk, which then returns false too. */
typedef bool mkb_expr_visitor(void *context, const struct mkb_expr *expr);

/* Visits `expr`, which may be NULL, and all that is in it, from left to right. */
bool mkb_expr_visit(const struct mkb_expr *expr, mkb_expr_visitor *visit, void *context);

/*
 * The same for the expressions of DML, CREATE TABLE ... SELECT or SET, in the order in which a
 * server resolves them. ON DUPLICATE KEY UPDATE follows the first row, or with `upsert_last` all
 * rows.
 */
bool mkb_statement_visit(const struct mkb_statement *statement, bool upsert_last,
                         mkb_expr_visitor *visit, void *context);

/* The rows that such a statement changes or selects, or NULL. */
const struct mkb_row_choice *mkb_statement_rows(const struct mkb_statement *statement);

#endif
