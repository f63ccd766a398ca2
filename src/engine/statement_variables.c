#include "engine/statement_variables.h"

#include "base/bytes.h"
#include "dialect/charset.h"
#include "engine/catalog_edit.h"
#include "sql/ast_visit.h"

enum {
    LATIN1_SWEDISH_CI = 8
};

bool mkb_is_logged_variable(const struct mkb_variable_name *name)
{
    static const char *const logged[] = {"auto_increment_increment",
                                         "auto_increment_offset",
                                         "character_set_client",
                                         "character_set_connection",
                                         "character_set_database",
                                         "character_set_server",
                                         "collation_connection",
                                         "collation_database",
                                         "collation_server",
                                         "foreign_key_checks",
                                         "identity",
                                         "last_insert_id",
                                         "lc_time_names",
                                         "pseudo_thread_id",
                                         "sql_auto_is_null",
                                         "time_zone",
                                         "timestamp",
                                         "unique_checks"};

    for (size_t i = 0; name->scope != MKB_VARIABLE_GLOBAL && i < MKB_COUNT(logged); i++) {
        if (mkb_slice_is(name->name.text, logged[i]))
            return true;
    }
    return false;
}

static bool describe(struct mkb_session *session, const struct mkb_user_variable *variable,
                     struct mkb_user_var *event, struct mkb_error *err)
{
    static const uint8_t signs[] = {0, 1};
    const struct mkb_value *value = &variable->value;
    uint8_t number[sizeof value->natural];
    struct mkb_slice bytes = {number, sizeof number};

    if (value->kind == MKB_VALUE_DECIMAL)
        return mkb_refuse(err,
                          "a variable that holds a DECIMAL is not supported in a statement that "
                          "is logged as text; write its value, or use binlog_format ROW");
    event->is_null = value->kind == MKB_VALUE_NULL;
    event->collation = session->dialect->has[MKB_NUMBER_VARIABLES_ARE_LATIN1]
                           ? LATIN1_SWEDISH_CI
                           : variable->connection->id;
    mkb_store_le(number, value->natural, sizeof number);
    if (value->kind == MKB_VALUE_STRING) {
        event->collation = value->collation->id;
        bytes = value->bytes;
    } else if (mkb_value_is_integer(value)) {
        event->type = MKB_USER_VAR_INTEGER;
        event->flags = mkb_slice_of(&signs[value->kind == MKB_VALUE_UINT], 1);
    } else {
        event->type = MKB_USER_VAR_REAL;
    }
    return mkb_arena_copy(&session->arena, variable->name, &event->name, err) &&
           mkb_arena_copy(&session->arena, bytes, &event->value, err);
}

static bool is_noted(const struct mkb_session *session, struct mkb_slice name)
{
    const struct mkb_user_variable *variable = mkb_user_variable_find(&session->variables, name);

    return variable && variable->event < session->text_log.variables.count &&
           mkb_slice_equal(session->text_log.variables.items[variable->event].name, variable->name);
}

/* One that was never set comes into being, as NULL. */
static bool add_variable(struct mkb_session *session, struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_user_variable *variable;
    struct mkb_user_var event = {0};

    if (is_noted(session, name))
        return true;
    if (!mkb_user_variable_find(&session->variables, name) &&
        !mkb_user_variable_write(session, name, &(struct mkb_value){0}, err))
        return false;
    variable = mkb_user_variable_find(&session->variables, name);
    variable->event = session->text_log.variables.count;
    return describe(session, variable, &event, err) &&
           mkb_list_push(&session->text_log.variables, event, err);
}

void mkb_note_last_insert_id(struct mkb_session *session)
{
    if (!session->text_log.has_last_insert_id)
        session->text_log.last_insert_id = session->last_insert_id;
    session->text_log.has_last_insert_id = true;
}

bool mkb_note_variable(struct mkb_session *session, const struct mkb_variable_name *name,
                       struct mkb_error *err)
{
    struct mkb_slice text = name->name.text;

    if (name->scope != MKB_VARIABLE_USER) {
        session->values.used_zone |=
            name->scope != MKB_VARIABLE_GLOBAL && mkb_slice_is(text, "time_zone");
        if (mkb_slice_is(text, "last_insert_id") || mkb_slice_is(text, "identity"))
            mkb_note_last_insert_id(session);
        return true;
    }
    if (session->dialect->has[MKB_VARIABLES_ARE_LOGGED_WHEN_READ] || is_noted(session, text))
        return add_variable(session, text, err);
    return mkb_refuse(err, "a trigger that reads a user variable is not supported in a statement "
                           "that is logged as text; use binlog_format ROW");
}

struct search {
    struct mkb_session *session;
    struct mkb_error *err;
};

static bool is_user_variable(const struct mkb_expr *expr)
{
    return expr->kind == MKB_EXPR_VARIABLE && expr->variable->scope == MKB_VARIABLE_USER;
}

static bool add_if_variable(void *context, const struct mkb_expr *expr)
{
    const struct search *search = context;

    return !is_user_variable(expr) ||
           add_variable(search->session, expr->variable->name.text, search->err);
}

static bool is_no_variable(void *context, const struct mkb_expr *expr)
{
    (void)context;
    return !is_user_variable(expr);
}

/* Which parts of a longer condition are ever evaluated is the optimizer's affair. */
static bool note_condition(struct search *search, const struct mkb_row_choice *rows)
{
    const struct mkb_expr *where = rows->where;
    const struct mkb_session *session = search->session;
    bool selects = rows != &session->running.statement->modify.rows;
    const struct mkb_table *table = session->targets.items[selects].table;

    if (mkb_expr_visit(where, is_no_variable, NULL))
        return true;
    if (where->kind == MKB_EXPR_OPERATOR && where->args.count == 2 &&
        where->args.items[0]->kind == MKB_EXPR_COLUMN && where->op != MKB_OP_AND &&
        where->op != MKB_OP_OR && is_user_variable(where->args.items[1]) &&
        mkb_store_count(table->rows))
        return add_if_variable(search, where->args.items[1]);
    mkb_refuse(search->err,
               "in a statement that is logged as text, a WHERE with a variable must be "
               "one comparison, on a table with rows; or use binlog_format ROW");
    return mkb_error_at_offset(search->err, where->span.start);
}

bool mkb_note_early_variables(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_statement *statement = session->running.statement;
    const struct mkb_row_choice *rows = mkb_statement_rows(statement);
    struct search search = {session, err};

    session->text_log.variables.count = 0;
    if (session->dialect->has[MKB_VARIABLES_ARE_LOGGED_WHEN_READ])
        return !rows || !rows->from.table.name.text.data || note_condition(&search, rows);
    return mkb_statement_visit(statement, session->dialect->has[MKB_UPSERT_IS_RESOLVED_LAST],
                               add_if_variable, &search);
}
