#include "engine/function_json.h"

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/json_path.h"

static const struct mkb_collation *json_collation(void)
{
    return mkb_collation_by_id(MKB_UTF8MB4_BIN);
}

static bool resolve_text(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    (void)scope;
    bound->result = MKB_VALUE_STRING;
    bound->collation = json_collation();
    return true;
}

/* Whether the type that this server would give the operand inside a document is not modelled. */
static bool has_odd_type(const struct mkb_value_context *values, const struct mkb_bound *operand)
{
    const bool *has = values->dialect->has;
    const struct mkb_value *literal = &operand->constant;

    if (operand->function && operand->function->name)
        return has[MKB_YEAR_FUNCTION_GIVES_YEAR] && strcmp(operand->function->name, "YEAR") == 0;
    return literal->kind == MKB_VALUE_STRING && !literal->is_hex_literal &&
           mkb_collation_is_binary(literal->collation) && has[MKB_JSON_IS_BINARY] &&
           !has[MKB_JSON_OPAQUE_STRINGS_ARE_VARCHAR];
}

static bool resolve_json(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    for (size_t i = 0; i < bound->arg_count; i++) {
        if (has_odd_type(scope->values, bound->args[i]))
            return mkb_refuse(scope->values->err,
                              "argument %zu of %s has another type in this version; add a CAST",
                              i + 1, bound->function->name);
    }
    return !mkb_json_is_verbatim(scope->values) || resolve_text(scope, bound);
}

/* The arguments after the first `least_args` come in pairs. */
static bool resolve_pairs(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    if ((bound->arg_count - bound->function->least_args) % 2)
        return mkb_fail_sql(scope->values->err, ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT,
                            "%s takes a value after each key or path", bound->function->name);
    return resolve_json(scope, bound);
}

static bool json_array(const struct mkb_call *call)
{
    struct mkb_json_node array = {.item.type = MKB_JSON_ARRAY};

    for (size_t i = 0; i < call->arg_count; i++) {
        struct mkb_json_member *member =
            mkb_list_add_in(call->values->arena, &array.members, call->values->err);

        if (!member || !mkb_json_tree_of(call->values, &call->args[i], &member->value))
            return false;
    }
    return mkb_json_tree_value(call->values, &array, call->result);
}

static bool json_object(const struct mkb_call *call)
{
    struct mkb_value_context *values = call->values;
    struct mkb_json_node object = {.item.type = MKB_JSON_OBJECT};

    for (const struct mkb_value *key = call->args; key < call->args + call->arg_count; key += 2) {
        struct mkb_json_member *member =
            mkb_list_add_in(values->arena, &object.members, values->err);

        if (!member)
            return false;
        if (key->kind == MKB_VALUE_NULL && !mkb_json_is_verbatim(values))
            return mkb_fail_sql(values->err, ER_JSON_DOCUMENT_NULL_KEY,
                                "a JSON key cannot be NULL");
        if ((key->kind != MKB_VALUE_NULL && !mkb_json_utf8(values, key, &member->key)) ||
            !mkb_json_tree_of(values, key + 1, &member->value))
            return false;
    }
    return mkb_json_tree_sort(values, &object) &&
           mkb_json_tree_value(values, &object, call->result);
}

static enum mkb_json_edit_kind edit_kind(const struct mkb_function *function)
{
    return (enum mkb_json_edit_kind)(function - mkb_json_functions);
}

static bool json_edit(const struct mkb_call *call)
{
    return mkb_json_edit(call->values, edit_kind(call->bound->function), call->args,
                         call->arg_count, NULL, call->result);
}

static bool is_tracked_edit(const struct mkb_bound *bound)
{
    return bound->kind == MKB_BOUND_CALL &&
           (bound->function == &mkb_json_functions[MKB_JSON_SET] ||
            bound->function == &mkb_json_functions[MKB_JSON_REPLACE] ||
            bound->function == &mkb_json_functions[MKB_JSON_REMOVE]);
}

bool mkb_expr_edits_json(const struct mkb_bound *bound, uint32_t source, uint32_t column)
{
    if (!is_tracked_edit(bound))
        return false;
    while (is_tracked_edit(bound))
        bound = bound->args[0];
    return bound->kind == MKB_BOUND_COLUMN && bound->source == source && bound->column == column &&
           bound->result == MKB_VALUE_JSON;
}

bool mkb_expr_eval_json_update(struct mkb_eval *eval, const struct mkb_bound *bound,
                               struct mkb_json_update *update, struct mkb_value *value)
{
    struct mkb_value *args;

    if (!is_tracked_edit(bound))
        return mkb_expr_eval(eval, bound, value);
    args =
        mkb_arena_new(eval->values->arena, struct mkb_value, bound->arg_count, eval->values->err);
    if (!args || !mkb_expr_eval_json_update(eval, bound->args[0], update, &args[0]))
        return false;
    for (size_t i = 1; i < bound->arg_count; i++) {
        if (!mkb_expr_eval(eval, bound->args[i], &args[i]))
            return false;
    }
    return mkb_json_edit(eval->values, edit_kind(bound->function), args, bound->arg_count, update,
                         value) ||
           mkb_error_at_offset(eval->values->err, bound->expr->span.start);
}

/* What a call's paths name in its document; with no paths, the document. */
struct selection {
    struct mkb_json_node root;
    mkb_json_matches matches;
    bool can_be_many;
};

static bool select_nodes(const struct mkb_call *call, struct selection *selection)
{
    struct mkb_value_context *values = call->values;
    bool valid;

    *selection = (struct selection){.can_be_many = call->arg_count > 2};
    if (!mkb_json_tree_of_document(values, &call->args[0], &selection->root, &valid))
        return false;
    if (valid && call->arg_count == 1)
        return mkb_list_push_in(values->arena, &selection->matches, &selection->root, values->err);
    for (size_t i = 1; valid && i < call->arg_count; i++) {
        struct mkb_json_path path;
        struct mkb_slice text;

        if (!mkb_json_utf8(values, &call->args[i], &text) ||
            !mkb_json_path_parse(values, text, &path) ||
            !mkb_json_path_match(values, &path, &selection->root, &selection->matches))
            return false;
        selection->can_be_many |= path.has_wildcard;
    }
    return true;
}

/* A container of a stored document is copied as it is, gaps and all. */
static bool copy_stored(const struct mkb_call *call, const struct mkb_json_item *container)
{
    struct mkb_buf copy = {0};

    mkb_put_byte(&copy, container->type);
    mkb_put_slice(&copy, container->bytes);
    if (!mkb_string_result(call->values, &copy, json_collation(), call->result))
        return false;
    call->result->kind = MKB_VALUE_JSON;
    call->result->origin = call->args[0].origin;
    return true;
}

static bool json_extract(const struct mkb_call *call)
{
    struct mkb_json_node array = {.item.type = MKB_JSON_ARRAY}, *first;
    struct selection selection;

    if (!select_nodes(call, &selection))
        return false;
    if (!selection.matches.count)
        return true;
    first = selection.matches.items[0];
    if (!selection.can_be_many)
        return mkb_json_is_container(first->item.type) && first->item.bytes.size
                   ? copy_stored(call, &first->item)
                   : mkb_json_tree_value(call->values, first, call->result);
    for (size_t i = 0; i < selection.matches.count; i++) {
        struct mkb_json_member member = {.value = *selection.matches.items[i]};

        if (!mkb_list_push_in(call->values->arena, &array.members, member, call->values->err))
            return false;
    }
    return mkb_json_tree_value(call->values, &array, call->result);
}

static bool json_length(const struct mkb_call *call)
{
    struct selection selection;

    if (!select_nodes(call, &selection))
        return false;
    if (selection.can_be_many)
        return mkb_refuse(call->values->err, "a wildcard in JSON_LENGTH is not supported");
    if (selection.matches.count) {
        const struct mkb_json_node *node = selection.matches.items[0];

        *call->result = mkb_int_value(
            mkb_json_is_container(node->item.type) ? (int64_t)node->members.count : 1);
    }
    return true;
}

static bool json_unquote(const struct mkb_call *call)
{
    struct mkb_slice text;
    struct mkb_cursor in;

    if (!mkb_json_utf8(call->values, &call->args[0], &text))
        return false;
    in = mkb_cursor_of(text);
    if (text.size >= 2 && text.data[0] == '"' && text.data[text.size - 1] == '"') {
        if (!mkb_json_take_string(call->values, &in, ER_INVALID_JSON_TEXT_IN_PARAM, &text))
            return false;
        if (in.left && !mkb_json_is_verbatim(call->values))
            return mkb_fail_sql(call->values->err, ER_INVALID_JSON_TEXT_IN_PARAM,
                                "invalid JSON text: a quote inside a string");
    }
    *call->result = mkb_string_value(text, json_collation());
    return true;
}

static bool json_quote(const struct mkb_call *call)
{
    struct mkb_buf quoted = {0};
    struct mkb_slice text;

    if (call->args[0].kind != MKB_VALUE_STRING)
        return mkb_refuse(call->values->err, "JSON_QUOTE takes a string");
    if (!mkb_json_utf8(call->values, &call->args[0], &text))
        return false;
    mkb_json_put_string(&quoted, text);
    return mkb_string_result(call->values, &quoted, json_collation(), call->result);
}

static bool json_valid(const struct mkb_call *call)
{
    struct mkb_error *err = call->values->err;
    struct mkb_json_node tree;
    struct mkb_slice text;
    bool valid = call->args[0].kind == MKB_VALUE_JSON;

    if (call->args[0].kind == MKB_VALUE_STRING || mkb_json_is_verbatim(call->values)) {
        valid = mkb_json_utf8(call->values, &call->args[0], &text) &&
                mkb_json_tree_parse(call->values, text, ER_INVALID_JSON_TEXT_IN_PARAM, &tree);
        if (!valid && err->status != MKB_SQL_ERROR)
            return false;
        if (!valid)
            *err = (struct mkb_error){0};
    }
    *call->result = mkb_boolean_value(valid);
    return true;
}

/* An edit's row is at the index of its kind. */
const struct mkb_function mkb_json_functions[] = {
    [MKB_JSON_SET] = {"JSON_SET", 3, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL, json_edit,
                      resolve_pairs},
    [MKB_JSON_INSERT] = {"JSON_INSERT", 3, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL, json_edit,
                         resolve_pairs},
    [MKB_JSON_REPLACE] = {"JSON_REPLACE", 3, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL,
                          json_edit, resolve_pairs},
    [MKB_JSON_REMOVE] = {"JSON_REMOVE", 2, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL, json_edit,
                         resolve_json},
    [MKB_JSON_ARRAY_APPEND] = {"JSON_ARRAY_APPEND", 3, MKB_ANY_COUNT, MKB_VALUE_JSON,
                               MKB_TAKES_NULL, json_edit, resolve_pairs},
    [MKB_JSON_ARRAY_INSERT] = {"JSON_ARRAY_INSERT", 3, MKB_ANY_COUNT, MKB_VALUE_JSON,
                               MKB_TAKES_NULL, json_edit, resolve_pairs},
    {"JSON_ARRAY", 0, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL, json_array, resolve_json},
    {"JSON_OBJECT", 0, MKB_ANY_COUNT, MKB_VALUE_JSON, MKB_TAKES_NULL, json_object, resolve_pairs},
    {"JSON_EXTRACT", 2, MKB_ANY_COUNT, MKB_VALUE_JSON, 0, json_extract, resolve_json},
    {"JSON_LENGTH", 1, 2, MKB_VALUE_INT, 0, json_length},
    {"JSON_QUOTE", 1, 1, MKB_VALUE_STRING, 0, json_quote, resolve_text},
    {"JSON_UNQUOTE", 1, 1, MKB_VALUE_STRING, 0, json_unquote, resolve_text},
    {"JSON_VALID", 1, 1, MKB_VALUE_INT, 0, json_valid},
    {0},
};
