/* What expressions can ask of the source: its variables, and the functions that only it has. */
#include "base/sql_error.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "serve/query.h"
#include "serve/variables.h"

static bool value_of(struct mkb_inquiry *inquiry, const struct mkb_variable *variable,
                     struct mkb_value *value)
{
    struct mkb_slice text = mkb_buf_slice(&variable->text);
    uint64_t number;

    if (variable->kind == MKB_VARIABLE_NULL)
        return true;
    if (variable->kind != MKB_VARIABLE_TEXT && mkb_parse_uint(text, &number)) {
        *value = mkb_uint_value(number);
        return true;
    }
    *value = mkb_string_value(text, mkb_collation_by_id(MKB_UTF8MB4_GENERAL_CI));
    return mkb_arena_copy(inquiry->values.arena, text, &value->bytes, &inquiry->err);
}

bool mkb_inquiry_variable(void *session, const struct mkb_variable_name *name,
                          struct mkb_value *value)
{
    struct mkb_inquiry *inquiry = session;
    struct mkb_variable variable;

    *value = (struct mkb_value){0};
    if (name->scope == MKB_VARIABLE_USER) {
        const struct mkb_variable *set =
            mkb_variables_find(inquiry->connection, true, name->name.text);

        return !set || value_of(inquiry, set, value);
    }

    bool ok = mkb_variables_read(inquiry->connection, name->name.text,
                                 name->scope == MKB_VARIABLE_GLOBAL, &variable, &inquiry->err) &&
              value_of(inquiry, &variable, value);

    mkb_buf_free(&variable.text);
    return ok;
}

/* A function writes its result as text, or sets `is_null`. */
struct source_call {
    struct mkb_inquiry *inquiry;
    struct mkb_slice args[2];
    struct mkb_buf result;
    bool is_null;
};

static bool version(struct source_call *call)
{
    mkb_put_text(&call->result, call->inquiry->connection->service->version);
    return true;
}

static bool connection_id(struct source_call *call)
{
    mkb_put_uint(&call->result, call->inquiry->connection->id);
    return true;
}

static bool gtid_subtract(struct source_call *call)
{
    struct mkb_gtid_set sets[3] = {0};
    struct mkb_error *err = &call->inquiry->err;
    bool ok = mkb_gtid_set_parse(&sets[0], call->args[0], err) &&
              mkb_gtid_set_parse(&sets[1], call->args[1], err) &&
              mkb_gtid_set_subtract(&sets[2], &sets[0], &sets[1], err);

    mkb_gtid_set_print(&call->result, &sets[2], ",\n");
    for (size_t i = 0; i < MKB_COUNT(sets); i++)
        mkb_gtid_set_free(&sets[i]);
    return ok || (err->status == MKB_INVALID &&
                  mkb_fail_sql(err, ER_MALFORMED_GTID_SET_SPECIFICATION, "%s", err->message));
}

static bool gtid_subset(struct source_call *call)
{
    bool ok = gtid_subtract(call), is_subset = !call->result.size;

    call->result.size = 0;
    mkb_put_uint(&call->result, is_subset);
    return ok;
}

/* Moves the head's list on over the file's GTIDs. */
static bool read_gtids_until(struct mkb_shelf_cursor *cursor, struct mkb_shelf_head *head,
                             uint64_t end, struct mkb_error *err)
{
    struct mkb_header header;
    struct mkb_body body;

    for (cursor->offset = MKB_MAGIC_SIZE; cursor->offset < end && mkb_shelf_left(cursor);
         cursor->offset += header.size) {
        if (!mkb_shelf_peek_header(cursor, &header, err))
            return false;
        if (header.type == MKB_EVENT_MARIA_GTID &&
            !(mkb_shelf_peek_body(cursor, &header, head->has_checksums, &body, err) &&
              mkb_maria_advance(&head->maria_previous,
                                mkb_maria_gtid_of(&body.maria_gtid_event, header.server_id), err)))
            return false;
    }
    return true;
}

/* MariaDB: the GTID state at a position, or NULL if no event starts there. */
static bool binlog_gtid_pos(struct source_call *call)
{
    struct mkb_service *service = call->inquiry->connection->service;
    struct mkb_shelf_cursor cursor = mkb_shelf_cursor_of(service->shelf, &service->window);
    struct mkb_shelf_head head;
    size_t file = service->shelf->first;
    uint64_t position;

    call->is_null = (call->args[0].size && !mkb_shelf_find(service->shelf, call->args[0], &file)) ||
                    !mkb_parse_uint(call->args[1], &position);
    if (call->is_null)
        return true;

    bool ok = mkb_shelf_read_head(&cursor, file, &head, &call->inquiry->err) &&
              read_gtids_until(&cursor, &head, position, &call->inquiry->err);

    call->is_null = cursor.offset != MKB_MAX(position, MKB_MAGIC_SIZE);
    mkb_maria_position_print(&call->result, &head.maria_previous);
    mkb_shelf_head_free(&head);
    mkb_shelf_cursor_close(&cursor);
    return ok;
}

static const struct source_function {
    const char *name;
    size_t arg_count;
    bool gives_number;
    bool (*call)(struct source_call *call);
} source_functions[] = {
    {"VERSION", 0, false, version},
    {"CONNECTION_ID", 0, true, connection_id},
    {"GTID_SUBTRACT", 2, false, gtid_subtract},
    {"GTID_SUBSET", 2, true, gtid_subset},
    {"BINLOG_GTID_POS", 2, false, binlog_gtid_pos},
};

static bool replace_by_result(struct mkb_inquiry *inquiry, const struct source_function *function,
                              struct mkb_expr *expr)
{
    struct mkb_scope no_rows = {
        .values = &inquiry->values, .client = inquiry->scope.client, .host = inquiry->scope.host};
    struct source_call call = {.inquiry = inquiry};
    bool ok = true;

    for (size_t i = 0; ok && i < function->arg_count; i++) {
        struct mkb_value value;

        ok = mkb_expr_value(&no_rows, &inquiry->eval, expr->args.items[i], &value);
        call.is_null |= ok && value.kind == MKB_VALUE_NULL;
        ok = ok && (call.is_null || mkb_operand_string(&inquiry->values, &value,
                                                       inquiry->scope.client, &call.args[i]));
    }
    *expr = (struct mkb_expr){.kind = MKB_EXPR_STRING, .span = expr->span};
    ok = ok && (call.is_null || function->call(&call)) &&
         mkb_buf_check(&call.result, &inquiry->err) &&
         mkb_arena_copy(&inquiry->arena, mkb_buf_slice(&call.result), &expr->text, &inquiry->err);
    if (call.is_null)
        expr->kind = MKB_EXPR_NULL;
    else if (function->gives_number && mkb_parse_uint(expr->text, &expr->number))
        expr->kind = MKB_EXPR_INTEGER;
    mkb_buf_free(&call.result);
    return ok;
}

bool mkb_inquiry_fold(struct mkb_inquiry *inquiry, struct mkb_expr *expr)
{
    for (size_t i = 0; i < expr->args.count; i++) {
        if (!mkb_inquiry_fold(inquiry, expr->args.items[i]))
            return false;
    }
    for (size_t i = 0; expr->kind == MKB_EXPR_CALL && i < MKB_COUNT(source_functions); i++) {
        if (mkb_slice_is(expr->text, source_functions[i].name) &&
            expr->args.count == source_functions[i].arg_count)
            return replace_by_result(inquiry, &source_functions[i], expr);
    }
    return true;
}

const struct mkb_bound *mkb_inquiry_bind(struct mkb_inquiry *inquiry, struct mkb_expr *expr)
{
    return mkb_inquiry_fold(inquiry, expr) ? mkb_expr_bind(&inquiry->scope, expr) : NULL;
}
