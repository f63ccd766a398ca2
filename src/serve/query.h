/* The statements that clients send. They read the source and never change what it logs. */
#ifndef MKB_SERVE_QUERY_H
#define MKB_SERVE_QUERY_H

#include "engine/catalog.h"
#include "engine/expr.h"
#include "serve/listing.h"
#include "serve/service.h"
#include "sql/grammar.h"

enum mkb_answer_form {
    MKB_TEXT_ROWS,
    MKB_BINARY_ROWS,      /* of a prepared statement */
    MKB_PREPARED_COLUMNS, /* no rows and no effect: the answer to COM_STMT_PREPARE */
};

/* One statement being answered. It outlives its command while rows are still to be sent. */
struct mkb_inquiry {
    struct mkb_connection *connection;
    enum mkb_answer_form form;
    struct mkb_slice text;
    struct mkb_sql_options sql;
    struct mkb_parser parser; /* for the statements that only `serve` reads */
    struct mkb_value_context values;
    struct mkb_scope scope;
    struct mkb_eval eval;
    struct mkb_listing listing;
    struct mkb_arena arena;
    struct mkb_error err;
};

/* These answer the client, unless they fail: then the caller does, with mkb_query_report. */
bool mkb_query_run(struct mkb_connection *connection, struct mkb_slice text,
                   enum mkb_answer_form form, struct mkb_error *err);
bool mkb_query_use(struct mkb_connection *connection, struct mkb_slice database,
                   struct mkb_error *err);
bool mkb_query_kill(struct mkb_connection *connection, uint64_t id, bool only_query,
                    struct mkb_error *err);
bool mkb_prepared_add(struct mkb_connection *connection, struct mkb_slice text,
                      struct mkb_error *err);
bool mkb_prepared_execute(struct mkb_connection *connection, struct mkb_cursor *in,
                          struct mkb_error *err);

void mkb_query_report(struct mkb_connection *connection, const struct mkb_error *err);
bool mkb_query_check_database(const struct mkb_connection *connection, struct mkb_slice name,
                              struct mkb_error *err);
void mkb_prepared_remove(struct mkb_connection *connection, uint32_t id);
void mkb_prepared_free_all(struct mkb_connection *connection);

/* The head of the answer to COM_STMT_PREPARE, for the newest statement, and its parameters. */
void mkb_prepared_describe(struct mkb_connection *connection, size_t column_count);

/* What the files that answer statements share. They fail through `inquiry->err`. */

void mkb_inquiry_free(struct mkb_inquiry *inquiry);
struct mkb_statement *mkb_inquiry_parse(struct mkb_inquiry *inquiry, struct mkb_slice text);
bool mkb_inquiry_ok(struct mkb_inquiry *inquiry, uint64_t affected_rows);

/* The database that a name is in: the one given, or the connection's (error 1046 if none). */
bool mkb_inquiry_database(struct mkb_inquiry *inquiry, struct mkb_name given,
                          struct mkb_slice *database);
const struct mkb_table *mkb_inquiry_table(struct mkb_inquiry *inquiry,
                                          const struct mkb_object_name *name);

/* Makes a literal of each call that only a source knows, such as VERSION() or GTID_SUBTRACT(). */
bool mkb_inquiry_fold(struct mkb_inquiry *inquiry, struct mkb_expr *expr);

/* Folds an expression, and binds it. */
const struct mkb_bound *mkb_inquiry_bind(struct mkb_inquiry *inquiry, struct mkb_expr *expr);

/* The expression host's `variable`; `session` is the inquiry. */
bool mkb_inquiry_variable(void *session, const struct mkb_variable_name *name,
                          struct mkb_value *value);

bool mkb_answer_set(struct mkb_inquiry *inquiry, const struct mkb_set *set);

/* After SHOW. */
bool mkb_answer_show(struct mkb_inquiry *inquiry);

/* Fills the listing with the table of information_schema that has this name. */
bool mkb_list_information_schema(struct mkb_inquiry *inquiry, struct mkb_slice name);

/*
 * Each adds one table's rows to a table of information_schema; with no table, it adds the columns.
 */
void mkb_list_table(struct mkb_inquiry *inquiry, const struct mkb_table *table);
void mkb_list_columns(struct mkb_inquiry *inquiry, const struct mkb_table *table);
void mkb_list_statistics(struct mkb_inquiry *inquiry, const struct mkb_table *table);

#endif
