/*
 * Expressions: bound once to the rows that they may name, then evaluated for each row. A row is an
 * array of packed fields, as mkb_row_split gives.
 */
#ifndef MKB_ENGINE_EXPR_H
#define MKB_ENGINE_EXPR_H

#include "sql/ast.h"
#include "types/schema.h"
#include "types/value.h"

struct mkb_constant_set;
struct mkb_function;

enum {
    MKB_MOST_SOURCES = 6
};

/* A row that names can refer to: a table, a trigger's NEW or OLD, the row that an upsert offers. */
struct mkb_source {
    const struct mkb_schema *schema; /* NULL for a slot that is not in use */
    struct mkb_slice alias;          /* the qualifier, if it is not the table's name */
    bool alias_ignores_case;         /* NEW and OLD */
    bool needs_qualifier;            /* a bare name never means this row */
    bool is_offered_row;             /* VALUES(col) reads it */
};

/* What an expression can ask of the session that runs it. Each may be NULL, and is then refused. */
struct mkb_expr_host {
    void *session;
    bool (*variable)(void *session, const struct mkb_variable_name *name, struct mkb_value *value);
    /* DEFAULT(col) */
    bool (*column_default)(void *session, const struct mkb_schema *schema, uint32_t column,
                           struct mkb_value *value);
    /* LAST_INSERT_ID(), or with `set` LAST_INSERT_ID(x) */
    uint64_t (*last_insert_id)(void *session, const uint64_t *set);
    struct mkb_slice (*database)(void *session);
    /* Hears that a variable is evaluated, not just resolved. Without it nobody is told. */
    bool (*uses_variable)(void *session, const struct mkb_variable_name *name);
};

/* Bound trees, and the values of their literals, are made in `values->arena`. */
struct mkb_scope {
    struct mkb_value_context *values;
    const struct mkb_collation *client; /* the character set in which the literals were written */
    struct mkb_expr_host host;
    struct mkb_source sources[MKB_MOST_SOURCES];
};

enum mkb_bound_kind {
    MKB_BOUND_CONSTANT, /* `constant`: a literal */
    MKB_BOUND_COLUMN,   /* `column` of the row `source` */
    MKB_BOUND_CALL,     /* `function` of `args`: operators, casts and variables too */
};

/* Which of two strings' collations a comparison or a concatenation takes: the lower. */
enum mkb_coercibility {
    MKB_COLLATION_EXPLICIT,
    MKB_COLLATION_UNDECIDED, /* between two of one character set: no use for comparing */
    MKB_COLLATION_OF_COLUMN,
    MKB_COLLATION_OF_LITERAL = 4,
    MKB_COLLATION_OF_NUMBER,
    MKB_COLLATION_OF_NULL,
};

struct mkb_bound {
    enum mkb_bound_kind kind;
    const struct mkb_expr *expr; /* for its place, and an operator's `op` */
    unsigned sources;            /* a bit for each source that it reads; 0 if it reads no row */

    /* What is known of the result beforehand. `result` is MKB_VALUE_NULL if nothing is. */
    enum mkb_value_kind result;
    uint8_t scale;
    bool has_scale; /* as a DOUBLE value's */
    const struct mkb_collation *collation;
    enum mkb_coercibility coercibility;
    const struct mkb_collation *compare_collation; /* under which it compares its operands */

    struct mkb_value constant;
    uint32_t source, column;
    const struct mkb_schema *schema; /* of DEFAULT(column) */
    const struct mkb_type *type;     /* a column's, or a cast's target */
    const struct mkb_function *function;
    const struct mkb_constant_set *constants; /* of a long IN list */
    bool takes_zero_date;                     /* an IS NULL that is also true of '0000-00-00' */
    const struct mkb_bound **args;
    size_t arg_count;
};

/* Results are made in `values->arena`, which the caller may reset between rows. */
struct mkb_eval {
    struct mkb_value_context *values;
    struct mkb_expr_host host;
    const struct mkb_slice *rows[MKB_MOST_SOURCES];
    uint8_t div_precision_increment;
    uint64_t max_allowed_packet;
};

/*
 * Errors go to `values->err`, with the offset of the part at fault. A bare DEFAULT is the caller's.
 */
struct mkb_bound *mkb_expr_bind(const struct mkb_scope *scope, const struct mkb_expr *expr);
bool mkb_expr_eval(struct mkb_eval *eval, const struct mkb_bound *bound, struct mkb_value *value);

static inline bool mkb_bound_is(const struct mkb_bound *bound, enum mkb_operator op)
{
    return bound->kind == MKB_BOUND_CALL && mkb_expr_is(bound->expr, op);
}

bool mkb_bound_reads(const struct mkb_bound *bound, uint32_t source, uint32_t column);

/* mkb_expr_bind for a WHERE, whose literals some servers fit to the columns that they meet. */
const struct mkb_bound *mkb_condition_bind(const struct mkb_scope *scope,
                                           const struct mkb_expr *expr);

/* Whether it needs a NOT NULL column to be NULL. */
bool mkb_condition_is_void(const struct mkb_scope *scope, const struct mkb_bound *condition);

/* Whether it is true; NULL is not. */
bool mkb_expr_test(struct mkb_eval *eval, const struct mkb_bound *bound, bool *is_true);

/* Binds and evaluates at once. A literal, also a negative one, takes a short cut. */
bool mkb_expr_value(const struct mkb_scope *scope, struct mkb_eval *eval,
                    const struct mkb_expr *expr, struct mkb_value *value);

/* Error 1054, with the nearest name, if no source has the column. */
bool mkb_scope_find_column(const struct mkb_scope *scope, const struct mkb_column_name *name,
                           uint32_t *source, uint32_t *column);

/* The order of two results of one expression, as ORDER BY has it: NULL first, ENUM by number. */
bool mkb_value_order(struct mkb_value_context *values, const struct mkb_value *a,
                     const struct mkb_value *b, int *order);

#endif
