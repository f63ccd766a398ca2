/* SELECT, INSERT, REPLACE, UPDATE and DELETE. */
#include "sql/grammar.h"

static const char joins[] = ",|JOIN|INNER|LEFT|RIGHT|CROSS|NATURAL|STRAIGHT_JOIN|USING";

static struct mkb_name parse_alias(struct mkb_parser *p)
{
    bool said_as = mkb_accept(p, "AS");

    if (!said_as && !mkb_at_name(p))
        return (struct mkb_name){0};

    /* A server would take it for an alias, and silently not run the statement that it starts. */
    if (!said_as && mkb_at(p, "BEGIN|COMMIT|ROLLBACK|START|SAVEPOINT|FLUSH|TRUNCATE|XA")) {
        mkb_fail(p->lexer.err, MKB_INVALID,
                 "'%.*s' would be read as an alias; put a ';' or a new step before it, or write AS",
                 MKB_SHOW(mkb_token(p)->text));
        mkb_parser_stop(p, mkb_here(p));
    }
    return mkb_parse_name(p, "an alias");
}

static struct mkb_table_ref parse_table(struct mkb_parser *p)
{
    struct mkb_table_ref ref = {.table = mkb_parse_object_name(p, "a table name")};

    if (mkb_accept(p, "PARTITION"))
        mkb_parse_names_in_parentheses(p, &ref.partitions, "a partition name");
    return ref;
}

struct mkb_table_ref mkb_parse_table_ref(struct mkb_parser *p)
{
    mkb_reject(p, "(", "a derived table");

    struct mkb_table_ref ref = parse_table(p);

    ref.alias = parse_alias(p);
    mkb_reject(p, "USE|FORCE|IGNORE INDEX|IGNORE KEY", "an index hint");
    return ref;
}

static void parse_limit(struct mkb_parser *p, struct mkb_row_choice *rows, bool may_skip)
{
    rows->has_limit = true;
    rows->limit = mkb_parse_number(p, UINT64_MAX);
    if (may_skip && mkb_accept_symbol(p, ',')) {
        rows->skip = rows->limit;
        rows->limit = mkb_parse_number(p, UINT64_MAX);
    } else if (may_skip && mkb_accept(p, "OFFSET")) {
        rows->skip = mkb_parse_number(p, UINT64_MAX);
    }
}

static void parse_row_choice(struct mkb_parser *p, struct mkb_row_choice *rows, bool is_select)
{
    if (mkb_accept(p, "WHERE"))
        rows->where = mkb_parse_expr(p);
    mkb_reject(p, "GROUP|HAVING|WINDOW", "grouping");
    if (mkb_accept(p, "ORDER BY")) {
        do {
            struct mkb_order_by order = {.expr = mkb_parse_expr(p)};

            order.descending = !mkb_accept(p, "ASC") && mkb_accept(p, "DESC");
            mkb_parser_push(p, &rows->order, order);
        } while (mkb_accept_symbol(p, ','));
    }
    if (mkb_accept(p, "LIMIT"))
        parse_limit(p, rows, is_select);
    mkb_reject(p, "RETURNING", "RETURNING");
}

static struct mkb_select_item parse_select_item(struct mkb_parser *p)
{
    struct mkb_select_item item = {0};
    struct mkb_parser ahead = *p;

    if (mkb_accept_symbol(p, '*'))
        return item;
    mkb_advance(&ahead);
    if (mkb_at(&ahead, ". *")) {
        item.alias = mkb_parse_name(p, "a table name");
        mkb_expect(p, ". *");
        return item;
    }
    item.expr = mkb_parse_expr(p);
    ahead = *p;
    mkb_accept(&ahead, "AS");
    if (mkb_token(&ahead)->kind == MKB_TOKEN_STRING) {
        *p = ahead;
        item.alias = mkb_parse_any_name(p, "an alias");
    } else {
        item.alias = parse_alias(p);
    }
    return item;
}

static void parse_into(struct mkb_parser *p, struct mkb_select *select)
{
    if (select->into.count || !mkb_accept(p, "INTO"))
        return;
    do {
        if (!mkb_accept_symbol(p, '@'))
            mkb_unsupported(p, "SELECT INTO anything but user variables");

        struct mkb_name name = mkb_parse_dotted_name(p, "a variable's name");

        mkb_parser_push(p, &select->into, name);
    } while (mkb_accept_symbol(p, ','));
}

static void parse_select_lock(struct mkb_parser *p, struct mkb_select *select)
{
    if (mkb_at(p, "FOR SHARE"))
        mkb_needs(p, MKB_SYNTAX_FOR_SHARE, "FOR SHARE; write LOCK IN SHARE MODE");
    if (mkb_accept(p, "FOR UPDATE"))
        select->lock = MKB_SELECT_FOR_UPDATE;
    else if (mkb_accept(p, "FOR SHARE|LOCK IN SHARE MODE"))
        select->lock = MKB_SELECT_FOR_SHARE;
    mkb_reject(p, "NOWAIT|SKIP LOCKED|OF|WAIT", "this option of a locking read");
}

/* After SELECT. */
static void parse_select(struct mkb_parser *p, struct mkb_select *select)
{
    do
        select->distinct |= mkb_at(p, "DISTINCT|DISTINCTROW");
    while (mkb_accept(p, "ALL|DISTINCT|DISTINCTROW|HIGH_PRIORITY|SQL_NO_CACHE|SQL_SMALL_RESULT|"
                         "SQL_BIG_RESULT|SQL_BUFFER_RESULT|SQL_CALC_FOUND_ROWS"));
    do {
        struct mkb_select_item item = parse_select_item(p);

        mkb_parser_push(p, &select->items, item);
    } while (mkb_accept_symbol(p, ','));
    parse_into(p, select);
    if (mkb_accept(p, "FROM") && !mkb_accept(p, "DUAL")) {
        select->rows.from = mkb_parse_table_ref(p);
        mkb_reject(p, joins, "a join");
    }
    parse_row_choice(p, &select->rows, true);
    parse_into(p, select);
    parse_select_lock(p, select);
    parse_into(p, select);
    mkb_reject(p, "UNION|EXCEPT|INTERSECT", "combining queries");
}

struct mkb_select *mkb_parse_query(struct mkb_parser *p)
{
    struct mkb_select *select = mkb_parser_new(p, struct mkb_select);
    bool enclosed = mkb_accept_symbol(p, '(');

    mkb_reject(p, "WITH|TABLE", "this form of query");
    if (mkb_expect(p, "SELECT"))
        parse_select(p, select);
    if (enclosed)
        mkb_expect(p, ")");
    return select;
}

void mkb_rule_select(struct mkb_parser *p, struct mkb_statement *statement)
{
    parse_select(p, &statement->select);
}

static void parse_assignments(struct mkb_parser *p, mkb_assignments *assignments)
{
    do {
        struct mkb_assignment assignment = {.column = mkb_parse_column_name(p)};

        mkb_expect(p, "=|:=");
        assignment.value = mkb_parse_expr_or_default(p);
        mkb_parser_push(p, assignments, assignment);
    } while (mkb_accept_symbol(p, ','));
}

/* After the opening parenthesis. */
static void parse_insert_columns(struct mkb_parser *p, struct mkb_insert *insert)
{
    insert->has_columns = true;
    if (mkb_accept_symbol(p, ')'))
        return;
    do {
        struct mkb_name name = mkb_parse_column_name(p).name;

        mkb_parser_push(p, &insert->columns, name);
    } while (mkb_accept_symbol(p, ','));
    mkb_expect(p, ")");
}

static void parse_values(struct mkb_parser *p, struct mkb_insert *insert)
{
    size_t width = 0;

    do {
        /* Rows are as wide as the one before, so that their lists need not grow. */
        mkb_exprs row = {.capacity = width};

        row.items = mkb_parser_checked(
            p, mkb_arena_new(p->lexer.arena, struct mkb_expr *, width, p->lexer.err));
        if (!mkb_accept_symbol(p, '('))
            mkb_expect(p,
                       mkb_parser_has(p, MKB_SYNTAX_ROW_ALIAS) && mkb_at(p, "ROW") ? "ROW (" : "(");
        if (!mkb_at_symbol(p, ')')) {
            do {
                struct mkb_expr *value = mkb_parse_expr_or_default(p);

                mkb_parser_push(p, &row, value);
            } while (mkb_accept_symbol(p, ','));
        }
        if (!mkb_accept_symbol(p, ')'))
            mkb_expected(p, "',' or ')'");
        width = row.count;
        mkb_parser_push(p, &insert->rows, row);
    } while (mkb_accept_symbol(p, ','));
}

static void parse_insert_set(struct mkb_parser *p, struct mkb_insert *insert)
{
    mkb_assignments assignments = {0};
    mkb_exprs row = {0};

    parse_assignments(p, &assignments);
    for (size_t i = 0; i < assignments.count; i++) {
        mkb_parser_push(p, &insert->columns, assignments.items[i].column.name);
        mkb_parser_push(p, &row, assignments.items[i].value);
    }
    insert->has_columns = true;
    mkb_parser_push(p, &insert->rows, row);
}

static void parse_insert_source(struct mkb_parser *p, struct mkb_insert *insert)
{
    mkb_accept(p, "INTO");
    insert->into = parse_table(p);
    if (!mkb_at(p, "( SELECT") && mkb_accept_symbol(p, '('))
        parse_insert_columns(p, insert);
    if (mkb_accept(p, "VALUES|VALUE"))
        parse_values(p, insert);
    else if (!insert->has_columns && mkb_accept(p, "SET"))
        parse_insert_set(p, insert);
    else if (mkb_at(p, "SELECT|WITH|TABLE|("))
        insert->select = mkb_parse_query(p);
    else
        mkb_expected(p, "VALUES, SET or SELECT");
}

void mkb_rule_insert(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_insert *insert = &statement->insert;

    mkb_reject(p, "DELAYED", "INSERT DELAYED");
    mkb_accept(p, "LOW_PRIORITY|HIGH_PRIORITY");
    insert->ignore = mkb_accept(p, "IGNORE");
    parse_insert_source(p, insert);
    if (mkb_at(p, "AS") &&
        mkb_needs(p, MKB_SYNTAX_ROW_ALIAS, "row aliases; write VALUES(column)")) {
        insert->row_alias = parse_alias(p);
        if (mkb_at_symbol(p, '('))
            mkb_parse_names_in_parentheses(p, &insert->row_alias_columns, "a column alias");
    }
    if (mkb_accept(p, "ON DUPLICATE KEY UPDATE"))
        parse_assignments(p, &insert->on_duplicate);
    mkb_reject(p, "RETURNING", "RETURNING");
}

void mkb_rule_replace(struct mkb_parser *p, struct mkb_statement *statement)
{
    mkb_reject(p, "DELAYED", "REPLACE DELAYED");
    mkb_accept(p, "LOW_PRIORITY");
    statement->insert.replace = true;
    parse_insert_source(p, &statement->insert);
}

void mkb_rule_update(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_modify *update = &statement->modify;

    mkb_accept(p, "LOW_PRIORITY");
    update->ignore = mkb_accept(p, "IGNORE");
    update->rows.from = mkb_parse_table_ref(p);
    mkb_reject(p, joins, "an UPDATE of several tables");
    mkb_expect(p, "SET");
    parse_assignments(p, &update->assignments);
    parse_row_choice(p, &update->rows, false);
}

void mkb_rule_delete(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_modify *delete = &statement->modify;

    do
        delete->ignore |= mkb_at(p, "IGNORE");
    while (mkb_accept(p, "LOW_PRIORITY|QUICK|IGNORE"));
    if (mkb_at_name(p))
        mkb_unsupported(p, "the several-table form of DELETE");
    mkb_expect(p, "FROM");
    delete->rows.from = mkb_parse_table_ref(p);
    if (delete->rows.from.alias.text.data)
        mkb_needs(p, MKB_SYNTAX_DELETE_ALIAS, "an alias in DELETE");
    mkb_reject(p, joins, "a DELETE from several tables");
    parse_row_choice(p, &delete->rows, false);
}
