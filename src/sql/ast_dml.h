/* Syntax trees of queries, changes to rows, transactions and SET. */
#ifndef MKB_SQL_AST_DML_H
#define MKB_SQL_AST_DML_H

#include "sql/ast_expr.h"

struct mkb_table_ref {
    struct mkb_object_name table;
    struct mkb_name alias;
    mkb_names partitions; /* PARTITION (p0, p1) */
};

struct mkb_order_by {
    struct mkb_expr *expr;
    bool descending;
};

/* The rows that SELECT, UPDATE or DELETE works on. */
struct mkb_row_choice {
    struct mkb_table_ref from; /* no name in a SELECT with no table */
    struct mkb_expr *where;
    MKB_LIST(struct mkb_order_by) order;
    bool has_limit;
    uint64_t limit, skip;
};

struct mkb_select_item {
    struct mkb_expr *expr; /* NULL for a star */
    struct mkb_name alias; /* for a star, the table before it */
};

enum mkb_select_lock {
    MKB_SELECT_NO_LOCK,
    MKB_SELECT_FOR_SHARE,
    MKB_SELECT_FOR_UPDATE,
};

struct mkb_select {
    MKB_LIST(struct mkb_select_item) items;
    bool distinct;
    mkb_names into; /* user variables */
    struct mkb_row_choice rows;
    enum mkb_select_lock lock;
};

struct mkb_assignment {
    struct mkb_column_name column;
    struct mkb_expr *value;
};
typedef MKB_LIST(struct mkb_assignment) mkb_assignments;

/* INSERT ... SET is given as a column list and one row. */
struct mkb_insert {
    bool replace, ignore;
    struct mkb_table_ref into;
    bool has_columns; /* true for an empty list too */
    mkb_names columns;
    MKB_LIST(mkb_exprs) rows;
    struct mkb_select *select;
    struct mkb_name row_alias; /* VALUES (...) AS new (a, b) */
    mkb_names row_alias_columns;
    mkb_assignments on_duplicate;
};

/* UPDATE, and with no assignments DELETE. */
struct mkb_modify {
    bool ignore;
    struct mkb_row_choice rows;
    mkb_assignments assignments;
};

struct mkb_transaction_control {
    bool read_only, consistent_snapshot; /* BEGIN */
    bool chain, release;                 /* COMMIT, ROLLBACK */
    struct mkb_name savepoint;
};

enum mkb_xa_verb {
    MKB_XA_START,
    MKB_XA_END,
    MKB_XA_PREPARE,
    MKB_XA_COMMIT,
    MKB_XA_ROLLBACK,
};

struct mkb_xa_statement {
    enum mkb_xa_verb verb;
    struct mkb_slice gtrid, bqual;
    uint64_t format;
    bool one_phase;
};

enum mkb_set_kind {
    /*
     * Also SET TRANSACTION, as transaction_isolation = 'READ-COMMITTED' or transaction_read_only.
     */
    MKB_SET_VARIABLE,
    MKB_SET_NAMES,   /* `charset` and perhaps `collation`; no charset for DEFAULT */
    MKB_SET_CHARSET, /* SET CHARACTER SET */
    MKB_SET_COLUMN,  /* NEW.col, in a trigger */
};

struct mkb_set_item {
    enum mkb_set_kind kind;
    uint32_t offset;
    struct mkb_variable_name variable;
    bool next_transaction_only; /* SET TRANSACTION with no scope */
    struct mkb_column_name column;
    struct mkb_name charset, collation;
    struct mkb_expr *value; /* for a system variable, a bare word such as ON or ROW is a string */
};

struct mkb_set {
    MKB_LIST(struct mkb_set_item) items;
};

struct mkb_table_lock {
    struct mkb_table_ref table;
    bool write;
};

struct mkb_lock_tables {
    MKB_LIST(struct mkb_table_lock) locks;
};

#endif
