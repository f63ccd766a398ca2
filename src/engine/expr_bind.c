/* Resolves an expression's names and functions, and works out what is known of its result. */
#include "base/sql_error.h"
#include "base/suggest.h"
#include "dialect/charset.h"
#include "engine/catalog.h"
#include "engine/expr_operand.h"

static const struct mkb_function *const function_tables[] = {
    mkb_control_functions,  mkb_number_functions, mkb_string_functions,   mkb_search_functions,
    mkb_encoding_functions, mkb_json_functions,   mkb_temporal_functions, mkb_spatial_functions,
};

static bool source_answers(const struct mkb_source *source, const struct mkb_column_name *name)
{
    if (!source->schema)
        return false;
    if (!name->table.text.data)
        return !source->needs_qualifier;
    if (name->database.text.data && !mkb_slice_equal(name->database.text, source->schema->database))
        return false;
    if (source->alias_ignores_case)
        return mkb_slice_equal_fold(name->table.text, source->alias);
    return mkb_slice_equal(name->table.text,
                           source->alias.data ? source->alias : source->schema->name);
}

static bool fail_unknown_column(const struct mkb_scope *scope, const struct mkb_column_name *name)
{
    struct mkb_suggestion suggestion = {.typed = name->name.text};
    bool is_qualified = name->table.text.data;

    mkb_fail_sql(scope->values->err, ER_BAD_FIELD_ERROR, "unknown column '%.*s%s%.*s'",
                 MKB_SHOW(name->table.text), is_qualified ? "." : "", MKB_SHOW(name->name.text));
    for (const struct mkb_source *source = scope->sources;
         source < scope->sources + MKB_MOST_SOURCES; source++) {
        for (uint32_t i = 0; source_answers(source, name) && i < source->schema->column_count; i++)
            mkb_suggestion_offer(&suggestion, source->schema->columns[i].name);
    }
    mkb_error_suggest(scope->values->err, &suggestion);
    return mkb_error_at_offset(scope->values->err,
                               (is_qualified ? name->table : name->name).offset);
}

bool mkb_scope_find_column(const struct mkb_scope *scope, const struct mkb_column_name *name,
                           uint32_t *source, uint32_t *column)
{
    bool found = false;

    for (uint32_t s = 0; s < MKB_MOST_SOURCES; s++) {
        const struct mkb_schema *schema = scope->sources[s].schema;

        if (!source_answers(&scope->sources[s], name))
            continue;
        for (uint32_t c = 0; c < schema->column_count; c++) {
            if (!mkb_same_name(name->name.text, schema->columns[c].name))
                continue;
            if (found) {
                mkb_fail_sql(scope->values->err, ER_NON_UNIQ_ERROR,
                             "column '%.*s' is ambiguous; name its table",
                             MKB_SHOW(name->name.text));
                return mkb_error_at_offset(scope->values->err, name->name.offset);
            }
            found = true;
            *source = s;
            *column = c;
            break;
        }
    }
    return found || fail_unknown_column(scope, name);
}

enum mkb_value_kind mkb_type_value_kind(const struct mkb_type *type)
{
    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        return type->is_unsigned ? MKB_VALUE_UINT : MKB_VALUE_INT;
    case MKB_TYPE_YEAR:
        return MKB_VALUE_UINT;
    case MKB_TYPE_DECIMAL:
        return MKB_VALUE_DECIMAL;
    case MKB_TYPE_FLOAT:
    case MKB_TYPE_DOUBLE:
        return MKB_VALUE_DOUBLE;
    case MKB_TYPE_DATE:
        return MKB_VALUE_DATE;
    case MKB_TYPE_TIME:
        return MKB_VALUE_TIME;
    case MKB_TYPE_DATETIME:
    case MKB_TYPE_TIMESTAMP:
        return MKB_VALUE_DATETIME;
    case MKB_TYPE_JSON:
        return MKB_VALUE_JSON;
    default:
        return MKB_VALUE_STRING;
    }
}

void mkb_bound_describe(struct mkb_bound *bound, const struct mkb_value *value,
                        enum mkb_coercibility of_string)
{
    bound->result = value->kind;
    bound->scale = value->kind == MKB_VALUE_DECIMAL ? value->decimal->shown_scale : value->scale;
    bound->collation = value->collation;
    bound->coercibility = value->kind == MKB_VALUE_STRING ? of_string
                          : value->kind == MKB_VALUE_NULL ? MKB_COLLATION_OF_NULL
                                                          : MKB_COLLATION_OF_NUMBER;
}

static bool bind_column(const struct mkb_scope *scope, const struct mkb_column_name *name,
                        struct mkb_bound *bound)
{
    if (!mkb_scope_find_column(scope, name, &bound->source, &bound->column))
        return false;

    const struct mkb_type *type =
        &scope->sources[bound->source].schema->columns[bound->column].type;

    bound->kind = MKB_BOUND_COLUMN;
    bound->sources = 1U << bound->source;
    bound->type = type;
    bound->result = mkb_type_value_kind(type);
    bound->scale = type->scale;
    bound->has_scale = type->has_scale;
    bound->collation = mkb_type_is_address(type) ? NULL : type->collation;
    if (!type->collation && !mkb_type_is_address(type) &&
        (bound->result == MKB_VALUE_STRING || bound->result == MKB_VALUE_JSON))
        bound->collation =
            mkb_collation_by_id(bound->result == MKB_VALUE_JSON ? MKB_UTF8MB4_BIN : MKB_BINARY);
    bound->coercibility = bound->collation ? MKB_COLLATION_OF_COLUMN : MKB_COLLATION_OF_NUMBER;
    return true;
}

static const struct mkb_column_name *column_argument(const struct mkb_scope *scope,
                                                     const struct mkb_expr *call)
{
    if (call->args.count == 1 && call->args.items[0]->kind == MKB_EXPR_COLUMN)
        return call->args.items[0]->column;
    mkb_fail_sql(scope->values->err, ER_PARSE_ERROR, "%.*s takes one column's name",
                 MKB_SHOW(call->text));
    return NULL;
}

static bool bind_offered_value(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_column_name *name = column_argument(scope, bound->expr);
    struct mkb_scope offered = {.values = scope->values};

    for (size_t i = 0; name && i < MKB_MOST_SOURCES; i++) {
        if (scope->sources[i].schema && scope->sources[i].is_offered_row) {
            offered.sources[i].schema = scope->sources[i].schema;
            return bind_column(&offered, name, bound);
        }
    }
    return name &&
           mkb_refuse(scope->values->err, "VALUES(column) belongs in ON DUPLICATE KEY UPDATE");
}

static bool bind_default(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_column_name *name = column_argument(scope, bound->expr);

    if (!name || !bind_column(scope, name, bound))
        return false;
    bound->kind = MKB_BOUND_CALL;
    bound->function = &mkb_default_function;
    bound->schema = scope->sources[bound->source].schema;
    bound->sources = 0;
    return true;
}

static const struct mkb_function *find_function(struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = name};

    for (size_t i = 0; i < MKB_COUNT(function_tables); i++) {
        for (const struct mkb_function *function = function_tables[i]; function->name; function++) {
            if (mkb_slice_is(name, function->name))
                return function;
        }
    }
    for (size_t i = 0; i < MKB_COUNT(function_tables); i++) {
        for (const struct mkb_function *function = function_tables[i]; function->name; function++)
            mkb_suggestion_offer(&suggestion, mkb_slice_text(function->name));
    }
    mkb_refuse(err, "the function %.*s is not supported; write its value instead", MKB_SHOW(name));
    /* Most such names are real functions, and short ones are all near each other. */
    if (suggestion.distance <= name.size / 5)
        mkb_error_suggest(err, &suggestion);
    return NULL;
}

static const struct mkb_function *function_of(const struct mkb_expr *expr, struct mkb_error *err)
{
    switch (expr->kind) {
    case MKB_EXPR_CALL:
        return find_function(expr->text, err);
    case MKB_EXPR_CAST:
        return &mkb_cast_function;
    case MKB_EXPR_COLLATE:
        return &mkb_collate_function;
    case MKB_EXPR_INTERVAL:
        return &mkb_interval_count;
    case MKB_EXPR_VARIABLE:
        return &mkb_variable_function;
    case MKB_EXPR_OPERATOR:
        if (expr->op == MKB_OP_CASE || expr->op == MKB_OP_CASE_OF)
            return &mkb_case_operator;
        if (expr->op == MKB_OP_IN)
            return &mkb_in_operator;
        if (expr->op != MKB_OP_ROW)
            return mkb_logic_operators[expr->op].call ? &mkb_logic_operators[expr->op]
                                                      : &mkb_arithmetic_operators[expr->op];
        mkb_refuse(err, "a row such as (a, b) can only be compared with rows as long");
        return NULL;
    default:
        mkb_fail_sql(err, ER_PARSE_ERROR, "DEFAULT cannot stand here");
        return NULL;
    }
}

static bool bind_arguments(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const mkb_exprs *args = &bound->expr->args;

    bound->args = mkb_arena_new(scope->values->arena, const struct mkb_bound *, args->count,
                                scope->values->err);
    for (size_t i = 0; bound->args && i < args->count; i++) {
        const struct mkb_expr *arg = args->items[i];

        if (arg->kind == MKB_EXPR_INTERVAL && !(bound->function->flags & MKB_TAKES_INTERVAL))
            return mkb_fail_sql(scope->values->err, ER_PARSE_ERROR,
                                "an INTERVAL cannot stand here");

        const struct mkb_bound *bound_arg = mkb_expr_bind(scope, arg);

        if (!bound_arg)
            return false;
        bound->args[bound->arg_count++] = bound_arg;
        bound->sources |= bound_arg->sources;
    }
    return bound->args != NULL;
}

static bool bind_call(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_expr *expr = bound->expr;
    const struct mkb_function *function = function_of(expr, scope->values->err);

    if (!function)
        return false;
    if (expr->kind == MKB_EXPR_CALL &&
        (expr->args.count < function->least_args || expr->args.count > function->most_args))
        return mkb_fail_sql(scope->values->err, ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT,
                            "wrong number of arguments to %s", function->name);
    bound->kind = MKB_BOUND_CALL;
    bound->function = function;
    bound->result = function->result;
    bound->coercibility = MKB_COLLATION_OF_NUMBER;
    if (function->result == MKB_VALUE_STRING) {
        bound->collation = scope->values->connection;
        bound->coercibility = MKB_COLLATION_OF_LITERAL;
    } else if (function->result == MKB_VALUE_JSON) {
        bound->collation = mkb_collation_by_id(MKB_UTF8MB4_BIN);
        bound->coercibility = MKB_COLLATION_OF_COLUMN;
    }
    return bind_arguments(scope, bound) && (!function->resolve || function->resolve(scope, bound));
}

static bool bind(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_expr *expr = bound->expr;
    bool ok;

    if (mkb_literal_value(scope, expr, &bound->constant, &ok)) {
        if (ok)
            mkb_bound_describe(bound, &bound->constant, MKB_COLLATION_OF_LITERAL);
        return ok;
    }
    if (expr->kind == MKB_EXPR_COLUMN)
        return bind_column(scope, expr->column, bound);
    if (expr->kind == MKB_EXPR_CALL &&
        (mkb_slice_is(expr->text, "VALUES") || mkb_slice_is(expr->text, "VALUE")))
        return bind_offered_value(scope, bound);
    if (expr->kind == MKB_EXPR_CALL && mkb_slice_is(expr->text, "DEFAULT"))
        return bind_default(scope, bound);
    return bind_call(scope, bound);
}

struct mkb_bound *mkb_expr_bind(const struct mkb_scope *scope, const struct mkb_expr *expr)
{
    struct mkb_bound *bound =
        mkb_arena_new(scope->values->arena, struct mkb_bound, 1, scope->values->err);

    if (!bound)
        return NULL;
    bound->expr = expr;
    if (bind(scope, bound))
        return bound;
    mkb_error_at_offset(scope->values->err, expr->span.start);
    return NULL;
}

bool mkb_bound_reads(const struct mkb_bound *bound, uint32_t source, uint32_t column)
{
    for (size_t i = 0; i < bound->arg_count; i++) {
        if (mkb_bound_reads(bound->args[i], source, column))
            return true;
    }
    return bound->kind == MKB_BOUND_COLUMN && bound->source == source && bound->column == column;
}
