/*
 * What the files of the parser share. The first error sticks: from then on the parser stands at the
 * end of the input and accepts nothing, so a rule goes on without testing each step.
 */
#ifndef MKB_SQL_GRAMMAR_H
#define MKB_SQL_GRAMMAR_H

#include "sql/lexer.h"
#include "sql/parser.h"

struct mkb_parser {
    struct mkb_lexer lexer;
    uint32_t last_end; /* of the token before the current one */
    unsigned depth;
    bool failed;
};

static inline const struct mkb_token *mkb_token(const struct mkb_parser *p)
{
    return &p->lexer.token;
}

static inline uint32_t mkb_here(const struct mkb_parser *p)
{
    return p->lexer.token.span.start;
}

static inline bool mkb_parser_has(const struct mkb_parser *p, enum mkb_trait trait)
{
    return p->lexer.options->dialect->has[trait];
}

/* Makes the error that was just filled stick, at `offset` unless it has a place. Returns false. */
bool mkb_parser_stop(struct mkb_parser *p, uint32_t offset);

/* Allocations that stop the parser when they fail. */
void *mkb_parser_checked(struct mkb_parser *p, void *allocated);
#define mkb_parser_new(p, type)                                                                    \
    ((type *)mkb_parser_checked(p, mkb_arena_new((p)->lexer.arena, type, 1, (p)->lexer.err)))
#define mkb_parser_push(p, list, value)                                                            \
    ((void)((p)->failed || mkb_list_push_in((p)->lexer.arena, list, value, (p)->lexer.err) ||      \
            mkb_parser_stop(p, mkb_here(p))))

/* Each returns false. `what` names the thing: "a table name", "JOIN". */
bool mkb_expected(struct mkb_parser *p, const char *what);
bool mkb_unsupported(struct mkb_parser *p, const char *what);

/* A syntax error unless the server's version has the trait. */
bool mkb_needs(struct mkb_parser *p, enum mkb_trait trait, const char *what);

/* Counts a level of nesting, which the caller takes off `depth` again. False past the limit. */
bool mkb_descend(struct mkb_parser *p);

void mkb_advance(struct mkb_parser *p);

static inline bool mkb_at_symbol(const struct mkb_parser *p, char symbol)
{
    const struct mkb_token *token = mkb_token(p);

    return token->kind == MKB_TOKEN_SYMBOL && token->text.size == 1 &&
           token->text.data[0] == (uint8_t)symbol;
}

static inline bool mkb_accept_symbol(struct mkb_parser *p, char symbol)
{
    bool found = mkb_at_symbol(p, symbol);

    if (found)
        mkb_advance(p);
    return found;
}

static inline bool mkb_at_statement_end(const struct mkb_parser *p)
{
    return mkb_token(p)->kind == MKB_TOKEN_END || mkb_at_symbol(p, ';');
}

/*
 * A phrase is upper-case words and symbols with spaces between, or several such with `|` between:
 * "IF NOT EXISTS", "KEY|INDEX". The first that matches is taken.
 */
bool mkb_at(const struct mkb_parser *p, const char *phrase);
bool mkb_accept(struct mkb_parser *p, const char *phrase);
bool mkb_expect(struct mkb_parser *p, const char *phrase);

/* Takes the phrase in a NULL-terminated list that matches, and returns it; or NULL. */
const char *mkb_accept_one(struct mkb_parser *p, const char *const *phrases);

/* Refuses the phrase as unsupported if it comes next. */
void mkb_reject(struct mkb_parser *p, const char *phrase, const char *what);

/* Moves past the next token, or past a whole group in parentheses. */
void mkb_skip_term(struct mkb_parser *p);

bool mkb_at_name(const struct mkb_parser *p);
struct mkb_name mkb_parse_name(struct mkb_parser *p, const char *what);

/* Any word, reserved or not, a quoted name, a string or a number, in UTF-8. */
struct mkb_name mkb_parse_any_name(struct mkb_parser *p, const char *what);
struct mkb_name mkb_parse_quoted_text(struct mkb_parser *p, const char *what);

/* What follows a `@`, of a user variable or a host: it may hold dots. */
struct mkb_name mkb_parse_dotted_name(struct mkb_parser *p, const char *what);
void mkb_parse_names(struct mkb_parser *p, mkb_names *names, const char *what);
void mkb_parse_names_in_parentheses(struct mkb_parser *p, mkb_names *names, const char *what);
struct mkb_object_name mkb_parse_object_name(struct mkb_parser *p, const char *what);
void mkb_parse_object_names(struct mkb_parser *p, mkb_object_names *names, const char *what);
struct mkb_column_name mkb_parse_column_name(struct mkb_parser *p);
struct mkb_variable_name mkb_parse_variable_name(struct mkb_parser *p);
uint64_t mkb_parse_number(struct mkb_parser *p, uint64_t most);

/* Expressions are NULL once the parser has failed. */
struct mkb_expr *mkb_parse_expr(struct mkb_parser *p);
struct mkb_expr *mkb_parse_expr_or_default(struct mkb_parser *p);
struct mkb_expr *mkb_parse_expr_in_parentheses(struct mkb_parser *p);
void mkb_parse_exprs(struct mkb_parser *p, mkb_exprs *list);
struct mkb_expr *mkb_parse_arithmetic(struct mkb_parser *p); /* stops before a comparison or IN */
struct mkb_expr *mkb_parse_unary(struct mkb_parser *p);
struct mkb_expr *mkb_parse_primary(struct mkb_parser *p);
struct mkb_expr *mkb_parse_string(struct mkb_parser *p); /* also a hex or bit literal */
struct mkb_expr *mkb_parse_interval(struct mkb_parser *p);
struct mkb_expr *mkb_parse_call(struct mkb_parser *p); /* NULL too if no call comes next */

/* A node that starts at `start` and, for now, ends with the last token. */
struct mkb_expr *mkb_new_expr(struct mkb_parser *p, enum mkb_expr_kind kind, uint32_t start);
struct mkb_expr *mkb_new_call(struct mkb_parser *p, const char *name, uint32_t start);

/* These take NULL too, and return `expr` or NULL. mkb_end_expr ends it with the last token. */
struct mkb_expr *mkb_add_operand(struct mkb_parser *p, struct mkb_expr *expr,
                                 struct mkb_expr *operand);
struct mkb_expr *mkb_end_expr(struct mkb_parser *p, struct mkb_expr *expr);

void mkb_parse_type(struct mkb_parser *p, struct mkb_type_def *def);
void mkb_parse_cast_type(struct mkb_parser *p, struct mkb_type_def *def);

/* Parts of table definitions, which ALTER TABLE shares. */
bool mkb_at_constraint(const struct mkb_parser *p);
void mkb_parse_constraint(struct mkb_parser *p, struct mkb_table_def *table, bool *conditional);
enum mkb_key_kind mkb_parse_index_kind(struct mkb_parser *p);
void mkb_parse_key_parts(struct mkb_parser *p, struct mkb_key_def *key);
void mkb_parse_key_options(struct mkb_parser *p, struct mkb_key_def *key);
void mkb_parse_column(struct mkb_parser *p, struct mkb_table_def *table);
void mkb_parse_default(struct mkb_parser *p, struct mkb_column_def *column);
void mkb_parse_table_elements(struct mkb_parser *p, struct mkb_table_def *table);
bool mkb_accept_option(struct mkb_parser *p, mkb_ddl_options *options);
void mkb_parse_partitioning(struct mkb_parser *p, struct mkb_partitioning_def *def);
void mkb_parse_partitions(struct mkb_parser *p, mkb_partition_defs *partitions);

/* MariaDB's IF EXISTS or IF NOT EXISTS, where MySQL has none. */
bool mkb_accept_condition(struct mkb_parser *p, const char *phrase);

struct mkb_select *mkb_parse_query(struct mkb_parser *p);
struct mkb_table_ref mkb_parse_table_ref(struct mkb_parser *p);
struct mkb_account_name mkb_parse_account_name(struct mkb_parser *p);

/* Moves past one statement of a stored program, simple or compound, without making a tree. */
void mkb_skip_program(struct mkb_parser *p);

/* Reads a statement up to, but not with, its `;`. */
void mkb_parse_statement(struct mkb_parser *p, struct mkb_statement *statement);

/* The rules for statements. Each starts after the words that chose it, with `kind` set. */
typedef void mkb_statement_rule(struct mkb_parser *p, struct mkb_statement *statement);
mkb_statement_rule mkb_rule_select, mkb_rule_insert, mkb_rule_replace, mkb_rule_update,
    mkb_rule_delete;
mkb_statement_rule mkb_rule_begin, mkb_rule_start_transaction, mkb_rule_end_transaction,
    mkb_rule_savepoint, mkb_rule_xa, mkb_rule_lock_tables, mkb_rule_set;
mkb_statement_rule mkb_rule_database, mkb_rule_create_table, mkb_rule_alter_table,
    mkb_rule_create_index, mkb_rule_drop_index, mkb_rule_drop_table, mkb_rule_rename_table,
    mkb_rule_truncate, mkb_rule_repair_tables, mkb_rule_maintain_tables;
mkb_statement_rule mkb_rule_define_object, mkb_rule_drop_object;
mkb_statement_rule mkb_rule_default_roles, mkb_rule_account, mkb_rule_grant, mkb_rule_flush;

#endif
