/* SQL text to syntax trees, one statement at a time: each can change how the next is read. */
#ifndef MKB_SQL_PARSER_H
#define MKB_SQL_PARSER_H

#include "sql/ast.h"

enum {
    MKB_SQL_MOST_BYTES = 64 << 20, /* in one statement */
    MKB_SQL_MOST_DEPTH = 1000,     /* of an expression */
};

/*
 * Parses the statement at the start of `text`, up to a `;` outside any BEGIN ... END or to the end,
 * and sets `*used` to the bytes that it took, with the `;`. Offsets in the tree and in errors count
 * from the start of `text`. Bad syntax is MKB_SQL_ERROR 1064; valid SQL that is not supported is
 * MKB_UNSUPPORTED where the two can be told apart.
 */
struct mkb_statement *mkb_sql_parse(struct mkb_slice text, const struct mkb_sql_options *options,
                                    struct mkb_arena *arena, size_t *used, struct mkb_error *err);

/*
 * A copy that borrows from `arena` alone, for trees that outlive their statement: defaults,
 * generated columns, triggers. Its offsets are those of the original.
 */
struct mkb_statement *mkb_statement_keep(const struct mkb_statement *statement,
                                         struct mkb_arena *arena, struct mkb_error *err);

#endif
