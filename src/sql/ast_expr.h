/*
 * Names, types and expressions in a syntax tree. Offsets count bytes from the start of the text
 * that was parsed, and suit mkb_error_at_offset.
 */
#ifndef MKB_SQL_AST_EXPR_H
#define MKB_SQL_AST_EXPR_H

#include "base/list.h"
#include "types/type.h"

struct mkb_span {
    uint32_t start, end;
};

/* An identifier in UTF-8, without its quotes. One that was left out has no `text.data`. */
struct mkb_name {
    struct mkb_slice text;
    uint32_t offset;
};
typedef MKB_LIST(struct mkb_name) mkb_names;

/* Of a table, view, trigger, routine or event. */
struct mkb_object_name {
    struct mkb_name database, name;
};
typedef MKB_LIST(struct mkb_object_name) mkb_object_names;

struct mkb_column_name {
    struct mkb_name database, table, name;
};

enum mkb_variable_scope {
    MKB_VARIABLE_USER,    /* @name */
    MKB_VARIABLE_DEFAULT, /* @@name, or a bare name in SET */
    MKB_VARIABLE_SESSION,
    MKB_VARIABLE_GLOBAL, /* also PERSIST */
};

struct mkb_variable_name {
    enum mkb_variable_scope scope;
    struct mkb_name name;
};

struct mkb_expr;
typedef MKB_LIST(struct mkb_expr *) mkb_exprs;

/* A type as written. `type` lacks its collation and members, and is not finished. */
struct mkb_type_def {
    struct mkb_type type;
    uint32_t offset;
    struct mkb_name charset, collation; /* BINARY, VARBINARY and BLOB give the charset "binary" */
    bool binary_collation;              /* CHAR(3) BINARY */
    bool serial;                        /* SERIAL: also NOT NULL AUTO_INCREMENT UNIQUE */
    mkb_exprs members;                  /* string literals */
};

enum mkb_expr_kind {
    MKB_EXPR_NULL,
    MKB_EXPR_INTEGER, /* `number`; a minus sign is a NEGATE around it */
    MKB_EXPR_BOOLEAN, /* `number` */
    MKB_EXPR_DECIMAL, /* `text`: digits with a point, or too many for 64 bits */
    MKB_EXPR_REAL,    /* `text`: with an exponent */
    MKB_EXPR_STRING, /* `text`, unescaped, in the client's charset unless `charset` names another */
    MKB_EXPR_HEX,    /* `text`: the bytes of x'..' or 0x..; `charset` if it has an introducer */
    MKB_EXPR_BITS,   /* the same for b'..' or 0b.. */
    MKB_EXPR_TEMPORAL, /* DATE '..' and its like: `text`, and an mkb_type_kind in `number` */
    MKB_EXPR_COLUMN,   /* `column` */
    MKB_EXPR_VARIABLE, /* `variable` */
    MKB_EXPR_DEFAULT,  /* the bare keyword, as a whole value of INSERT, UPDATE or SET */
    MKB_EXPR_OPERATOR, /* `op` on `args` */
    /*
     * `text` is the function's name. Keywords such as CURRENT_TIMESTAMP, VALUES(col) and
     * DEFAULT(col) are calls too; COUNT(*) has no arguments; col->'p' is JSON_EXTRACT; and
     * x + INTERVAL n unit is DATE_ADD(x, INTERVAL), as x - INTERVAL is DATE_SUB.
     */
    MKB_EXPR_CALL,
    MKB_EXPR_INTERVAL, /* args[0] of the unit `text` */
    MKB_EXPR_CAST,     /* args[0] to `cast`; also CONVERT and BINARY x */
    MKB_EXPR_COLLATE,  /* args[0] under the collation `text` */
};

enum mkb_operator {
    MKB_OP_NEGATE,
    MKB_OP_ADD,
    MKB_OP_SUBTRACT,
    MKB_OP_MULTIPLY,
    MKB_OP_DIVIDE,
    MKB_OP_DIV,
    MKB_OP_MOD,
    MKB_OP_BIT_NOT,
    MKB_OP_BIT_AND,
    MKB_OP_BIT_OR,
    MKB_OP_BIT_XOR,
    MKB_OP_SHIFT_LEFT,
    MKB_OP_SHIFT_RIGHT,
    MKB_OP_EQUAL,
    MKB_OP_NOT_EQUAL,
    MKB_OP_LESS,
    MKB_OP_LESS_EQUAL,
    MKB_OP_GREATER,
    MKB_OP_GREATER_EQUAL,
    MKB_OP_NULL_SAFE_EQUAL,
    MKB_OP_NOT, /* NOT IN, NOT LIKE, NOT BETWEEN and IS NOT are this around the plain form */
    MKB_OP_AND, /* two or more operands, as OR has */
    MKB_OP_OR,
    MKB_OP_XOR,
    MKB_OP_IS_NULL,
    MKB_OP_IS_TRUE,
    MKB_OP_IS_FALSE,
    MKB_OP_IN,      /* the value, then the list */
    MKB_OP_BETWEEN, /* the value, low, high */
    MKB_OP_LIKE,    /* the value, the pattern, perhaps the escape */
    MKB_OP_CASE,    /* conditions and results in pairs, then the result of ELSE (NULL if none) */
    MKB_OP_CASE_OF, /* the same after a first operand, to which the "conditions" are compared */
    MKB_OP_ROW,     /* (a, b) */
    MKB_OP_COUNT
};

struct mkb_expr {
    enum mkb_expr_kind kind : 8;
    enum mkb_operator op : 8;
    uint16_t depth : 15;
    bool is_quoted : 1; /* x'41', not 0x41 */
    struct mkb_span span;
    struct mkb_slice text;
    union {
        uint64_t number;
        const struct mkb_name *charset;
        const struct mkb_column_name *column;
        const struct mkb_variable_name *variable;
        const struct mkb_type_def *cast;
    };
    mkb_exprs args;
};

static inline bool mkb_expr_is(const struct mkb_expr *expr, enum mkb_operator op)
{
    return expr->kind == MKB_EXPR_OPERATOR && expr->op == op;
}

#endif
