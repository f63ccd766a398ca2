/* SET. Any session variable is taken and reads back; those that shape answers also act. */
#include "base/sql_error.h"
#include "base/units.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "serve/query.h"
#include "serve/variables.h"

static bool set_charsets(struct mkb_inquiry *inquiry, const struct mkb_set_item *item)
{
    struct mkb_connection *connection = inquiry->connection;
    const struct mkb_dialect *dialect = &connection->service->dialect;
    const struct mkb_charset *charset =
        item->charset.text.data ? mkb_charset_find(dialect, item->charset.text, &inquiry->err)
                                : mkb_charset_utf8();

    if (!charset)
        return false;
    if (charset->min_bytes > 1)
        return mkb_fail_sql(&inquiry->err, ER_WRONG_VALUE_FOR_VAR, "a client cannot use %s",
                            charset->name);
    connection->client = connection->results = mkb_charset_default(dialect, charset);
    return true;
}

static bool set_results_charset(struct mkb_inquiry *inquiry, const struct mkb_variable *variable)
{
    const struct mkb_dialect *dialect = inquiry->values.dialect;
    const struct mkb_charset *charset = NULL;

    if (variable->kind != MKB_VARIABLE_NULL &&
        !(charset = mkb_charset_find(dialect, mkb_buf_slice(&variable->text), &inquiry->err)))
        return false;
    inquiry->connection->results = charset && charset->encoding != MKB_ENCODING_BINARY
                                       ? mkb_charset_default(dialect, charset)
                                       : NULL;
    return true;
}

static bool set_autocommit(struct mkb_inquiry *inquiry, struct mkb_variable *variable)
{
    struct mkb_connection *connection = inquiry->connection;
    bool on;

    if (!mkb_parse_bool(mkb_buf_slice(&variable->text), &on))
        return mkb_fail_sql(&inquiry->err, ER_WRONG_VALUE_FOR_VAR, "autocommit is 0 or 1");
    variable->kind = MKB_VARIABLE_SWITCH;
    variable->text.size = 0;
    mkb_put_byte(&variable->text, on ? '1' : '0');
    if (on && !(connection->out.status & MKB_SERVER_AUTOCOMMIT)) {
        connection->out.status = MKB_SERVER_AUTOCOMMIT;
        connection->holds_snapshot = false;
    } else if (!on) {
        connection->out.status &= (uint16_t)~MKB_SERVER_AUTOCOMMIT;
    }
    return true;
}

static bool act_on(struct mkb_inquiry *inquiry, struct mkb_slice name,
                   struct mkb_variable *variable)
{
    if (mkb_slice_is(name, "time_zone"))
        return mkb_time_zone_parse(&inquiry->connection->zone, mkb_buf_slice(&variable->text),
                                   inquiry->values.dialect, &inquiry->err);
    if (mkb_slice_is(name, "character_set_results"))
        return set_results_charset(inquiry, variable);
    return !mkb_slice_is(name, "autocommit") || set_autocommit(inquiry, variable);
}

static bool evaluate(struct mkb_inquiry *inquiry, const struct mkb_set_item *item,
                     struct mkb_variable *variable)
{
    struct mkb_value value;
    struct mkb_slice text;

    if (item->value->kind == MKB_EXPR_DEFAULT)
        return mkb_variables_read(inquiry->connection, item->variable.name.text, true, variable,
                                  &inquiry->err);

    const struct mkb_bound *bound = mkb_inquiry_bind(inquiry, item->value);

    if (!bound || !mkb_expr_eval(&inquiry->eval, bound, &value))
        return false;
    if (value.kind == MKB_VALUE_NULL)
        return true;
    if (!mkb_operand_string(&inquiry->values, &value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &text))
        return false;
    variable->kind = mkb_value_is_integer(&value) ? MKB_VARIABLE_NUMBER : MKB_VARIABLE_TEXT;
    mkb_put_slice(&variable->text, text);
    return true;
}

static bool set_variable(struct mkb_inquiry *inquiry, const struct mkb_set_item *item)
{
    bool is_user = item->variable.scope == MKB_VARIABLE_USER;
    struct mkb_slice name = item->variable.name.text;
    struct mkb_variable variable = {0};

    if (item->kind == MKB_SET_COLUMN || item->variable.scope == MKB_VARIABLE_GLOBAL)
        return mkb_fail_sql(&inquiry->err, ER_OPTION_PREVENTS_STATEMENT,
                            "only the scenario changes the server's settings");
    if (evaluate(inquiry, item, &variable) && (is_user || act_on(inquiry, name, &variable)))
        return mkb_variables_write(inquiry->connection, is_user, name, &variable, &inquiry->err);
    mkb_buf_free(&variable.text);
    return false;
}

bool mkb_answer_set(struct mkb_inquiry *inquiry, const struct mkb_set *set)
{
    for (size_t i = 0; i < set->items.count; i++) {
        const struct mkb_set_item *item = &set->items.items[i];
        bool names_charset = item->kind == MKB_SET_NAMES || item->kind == MKB_SET_CHARSET;

        if (!(names_charset ? set_charsets : set_variable)(inquiry, item))
            return false;
    }
    return mkb_inquiry_ok(inquiry, 0);
}
