/* Transactions, table locks and SET. */
#include "base/sql_error.h"
#include "sql/grammar.h"

void mkb_rule_begin(struct mkb_parser *p, struct mkb_statement *statement)
{
    (void)statement;
    mkb_reject(p, "NOT ATOMIC", "a compound statement outside a stored program");
    mkb_accept(p, "WORK");
}

void mkb_rule_start_transaction(struct mkb_parser *p, struct mkb_statement *statement)
{
    if (mkb_at_statement_end(p))
        return;
    do {
        statement->transaction.read_only |= mkb_at(p, "READ ONLY");
        statement->transaction.consistent_snapshot |= mkb_at(p, "WITH");
        mkb_expect(p, "READ ONLY|READ WRITE|WITH CONSISTENT SNAPSHOT");
    } while (mkb_accept_symbol(p, ','));
}

void mkb_rule_savepoint(struct mkb_parser *p, struct mkb_statement *statement)
{
    statement->transaction.savepoint = mkb_parse_name(p, "a savepoint's name");
}

void mkb_rule_end_transaction(struct mkb_parser *p, struct mkb_statement *statement)
{
    mkb_accept(p, "WORK");
    if (statement->kind == MKB_STATEMENT_ROLLBACK && mkb_accept(p, "TO SAVEPOINT|TO")) {
        statement->kind = MKB_STATEMENT_ROLLBACK_TO;
        mkb_rule_savepoint(p, statement);
        return;
    }
    statement->transaction.chain = !mkb_accept(p, "AND NO CHAIN") && mkb_accept(p, "AND CHAIN");
    statement->transaction.release = !mkb_accept(p, "NO RELEASE") && mkb_accept(p, "RELEASE");
}

static struct mkb_slice parse_xid_part(struct mkb_parser *p)
{
    enum {
        MOST_BYTES = 64
    };
    const struct mkb_expr *part = mkb_parse_string(p);

    if (part && part->text.size > MOST_BYTES) {
        mkb_fail_sql(p->lexer.err, ER_PARSE_ERROR, "a part of an XA id has at most %d bytes",
                     MOST_BYTES);
        mkb_parser_stop(p, part->span.start);
    }
    return part ? part->text : (struct mkb_slice){0};
}

void mkb_rule_xa(struct mkb_parser *p, struct mkb_statement *statement)
{
    static const char *const verbs[] = {
        [MKB_XA_START] = "START|BEGIN", [MKB_XA_END] = "END",
        [MKB_XA_PREPARE] = "PREPARE",   [MKB_XA_COMMIT] = "COMMIT",
        [MKB_XA_ROLLBACK] = "ROLLBACK",
    };
    struct mkb_xa_statement *xa = &statement->xa;

    mkb_reject(p, "RECOVER", "XA RECOVER");
    while (xa->verb < MKB_XA_ROLLBACK && !mkb_at(p, verbs[xa->verb]))
        xa->verb++;
    mkb_expect(p, "START|BEGIN|END|PREPARE|COMMIT|ROLLBACK");
    xa->gtrid = parse_xid_part(p);
    xa->format = 1;
    if (mkb_accept_symbol(p, ',')) {
        xa->bqual = parse_xid_part(p);
        if (mkb_accept_symbol(p, ','))
            xa->format = mkb_parse_number(p, INT32_MAX);
    }
    xa->one_phase = xa->verb == MKB_XA_COMMIT && mkb_accept(p, "ONE PHASE");
    mkb_reject(p, "JOIN|RESUME|SUSPEND", "this XA option");
}

void mkb_rule_lock_tables(struct mkb_parser *p, struct mkb_statement *statement)
{
    do {
        struct mkb_table_lock lock = {.table = mkb_parse_table_ref(p)};

        lock.write = !mkb_at(p, "READ");
        mkb_expect(p, "READ LOCAL|READ|WRITE|LOW_PRIORITY WRITE");
        mkb_parser_push(p, &statement->lock_tables.locks, lock);
    } while (mkb_accept_symbol(p, ','));
}

static struct mkb_expr *new_string(struct mkb_parser *p, uint32_t start, struct mkb_slice text)
{
    struct mkb_expr *string = mkb_new_expr(p, MKB_EXPR_STRING, start);

    if (string)
        string->text = text;
    return string;
}

static struct mkb_expr *parse_setting_value(struct mkb_parser *p)
{
    struct mkb_parser ahead = *p;
    enum mkb_token_kind kind = mkb_token(p)->kind;

    mkb_advance(&ahead);
    if ((kind != MKB_TOKEN_WORD && kind != MKB_TOKEN_QUOTED_NAME) ||
        !(mkb_at_statement_end(&ahead) || mkb_at_symbol(&ahead, ',')) ||
        mkb_at(p, "DEFAULT|NULL|TRUE|FALSE"))
        return mkb_parse_expr_or_default(p);

    struct mkb_name word = mkb_parse_any_name(p, "a value");

    return new_string(p, word.offset, word.text);
}

static void parse_set_transaction(struct mkb_parser *p, struct mkb_set *set,
                                  enum mkb_variable_scope scope)
{
    static const struct {
        const char *phrase, *variable, *value;
    } characteristics[] = {
        {"ISOLATION LEVEL READ UNCOMMITTED", "transaction_isolation", "READ-UNCOMMITTED"},
        {"ISOLATION LEVEL READ COMMITTED", "transaction_isolation", "READ-COMMITTED"},
        {"ISOLATION LEVEL REPEATABLE READ", "transaction_isolation", "REPEATABLE-READ"},
        {"ISOLATION LEVEL SERIALIZABLE", "transaction_isolation", "SERIALIZABLE"},
        {"READ ONLY", "transaction_read_only", "ON"},
        {"READ WRITE", "transaction_read_only", "OFF"},
    };

    do {
        struct mkb_set_item item = {.offset = mkb_here(p),
                                    .next_transaction_only = scope == MKB_VARIABLE_DEFAULT};
        size_t i = 0;

        while (i < MKB_COUNT(characteristics) && !mkb_accept(p, characteristics[i].phrase))
            i++;
        if (i == MKB_COUNT(characteristics)) {
            mkb_expected(p, "an isolation level, READ ONLY or READ WRITE");
            return;
        }
        item.variable = (struct mkb_variable_name){
            scope, {mkb_slice_text(characteristics[i].variable), item.offset}};
        item.value = new_string(p, item.offset, mkb_slice_text(characteristics[i].value));
        mkb_parser_push(p, &set->items, item);
    } while (mkb_accept_symbol(p, ','));
}

static void parse_set_charset(struct mkb_parser *p, struct mkb_set_item *item)
{
    item->kind = mkb_at(p, "NAMES") ? MKB_SET_NAMES : MKB_SET_CHARSET;
    mkb_expect(p, "NAMES|CHARACTER SET|CHARSET|CHAR SET");
    if (!mkb_accept(p, "DEFAULT"))
        item->charset = mkb_parse_any_name(p, "a character set");
    if (item->kind == MKB_SET_NAMES && mkb_accept(p, "COLLATE") && !mkb_accept(p, "DEFAULT"))
        item->collation = mkb_parse_any_name(p, "a collation");
}

static struct mkb_set_item parse_set_item(struct mkb_parser *p, enum mkb_variable_scope scope)
{
    struct mkb_set_item item = {.offset = mkb_here(p)};

    if (mkb_at(p, "NAMES|CHARACTER SET|CHARSET|CHAR SET")) {
        parse_set_charset(p, &item);
        return item;
    }
    if (mkb_at(p, "NEW .|OLD .")) {
        item.kind = MKB_SET_COLUMN;
        item.column = mkb_parse_column_name(p);
    } else if (mkb_at(p, "@|@@")) {
        item.variable = mkb_parse_variable_name(p);
    } else {
        item.variable.scope = scope;
        item.variable.name = mkb_parse_dotted_name(p, "a variable's name");
    }
    mkb_expect(p, "=|:=");
    item.value = item.kind == MKB_SET_VARIABLE && item.variable.scope != MKB_VARIABLE_USER
                     ? parse_setting_value(p)
                     : mkb_parse_expr(p);
    return item;
}

void mkb_rule_set(struct mkb_parser *p, struct mkb_statement *statement)
{
    /* A scope's keyword holds for the later items too, until the next one. */
    enum mkb_variable_scope scope = MKB_VARIABLE_DEFAULT;

    mkb_reject(p, "PASSWORD|ROLE|DEFAULT ROLE|STATEMENT|RESOURCE GROUP|PERSIST_ONLY",
               "this form of SET");
    do {
        if (mkb_accept(p, "SESSION|LOCAL"))
            scope = MKB_VARIABLE_SESSION;
        else if (mkb_accept(p, "GLOBAL|PERSIST"))
            scope = MKB_VARIABLE_GLOBAL;
        if (!statement->set.items.count && mkb_accept(p, "TRANSACTION")) {
            parse_set_transaction(p, &statement->set, scope);
            return;
        }

        struct mkb_set_item item = parse_set_item(p, scope);

        mkb_parser_push(p, &statement->set.items, item);
    } while (mkb_accept_symbol(p, ','));
}
