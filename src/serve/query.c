/* Tells statements apart, and answers those that have no rows. */
#include "serve/query.h"

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "serve/selection.h"

static bool is_system_database(struct mkb_slice name)
{
    return mkb_slice_is(name, "information_schema") || mkb_slice_is(name, "mysql");
}

bool mkb_query_check_database(const struct mkb_connection *connection, struct mkb_slice name,
                              struct mkb_error *err)
{
    const struct mkb_catalog *catalog = connection->service->catalog;

    return !catalog || is_system_database(name) || mkb_catalog_database(catalog, name) ||
           mkb_fail_sql(err, ER_BAD_DB_ERROR, "Unknown database '%.*s'", MKB_SHOW(name));
}

bool mkb_query_use(struct mkb_connection *connection, struct mkb_slice database,
                   struct mkb_error *err)
{
    if (!mkb_query_check_database(connection, database, err))
        return false;
    connection->database.size = 0;
    mkb_put_slice(&connection->database, database);
    mkb_packet_ok(&connection->out, 0);
    return true;
}

bool mkb_query_kill(struct mkb_connection *connection, uint64_t id, bool only_query,
                    struct mkb_error *err)
{
    struct mkb_service *service = connection->service;

    for (size_t i = 0; i < service->connections.count; i++) {
        struct mkb_connection *victim = service->connections.items[i];

        if (victim->id != id)
            continue;
        if (!only_query || victim->state == MKB_SENDS_EVENTS)
            victim->state = MKB_CLOSED;
        service->stirred = true;
        mkb_packet_ok(&connection->out, 0);
        return true;
    }
    return mkb_fail_sql(err, ER_NO_SUCH_THREAD, "Unknown thread id: %" PRIu64, id);
}

void mkb_query_report(struct mkb_connection *connection, const struct mkb_error *err)
{
    int code = err->status == MKB_SQL_ERROR     ? err->sql_code
               : err->status == MKB_UNSUPPORTED ? ER_NOT_SUPPORTED_YET
                                                : ER_UNKNOWN_ERROR;

    mkb_packet_error(&connection->out, code, err->message);
}

bool mkb_inquiry_database(struct mkb_inquiry *inquiry, struct mkb_name given,
                          struct mkb_slice *database)
{
    *database = given.text.data ? given.text : mkb_buf_slice(&inquiry->connection->database);
    return database->size || mkb_fail_sql(&inquiry->err, ER_NO_DB_ERROR, "No database selected");
}

const struct mkb_table *mkb_inquiry_table(struct mkb_inquiry *inquiry,
                                          const struct mkb_object_name *name)
{
    const struct mkb_catalog *catalog = inquiry->connection->service->catalog;
    struct mkb_slice database;

    if (!mkb_inquiry_database(inquiry, name->database, &database))
        return NULL;

    const struct mkb_table *table =
        catalog ? mkb_catalog_table(catalog, NULL, database, name->name.text) : NULL;

    if (!table)
        mkb_fail_sql(&inquiry->err, ER_NO_SUCH_TABLE, "Table '%.*s.%.*s' doesn't exist%s",
                     MKB_SHOW(database), MKB_SHOW(name->name.text),
                     catalog ? "" : " (only a scenario has tables)");
    return table;
}

struct mkb_statement *mkb_inquiry_parse(struct mkb_inquiry *inquiry, struct mkb_slice text)
{
    size_t used;
    struct mkb_statement *statement =
        mkb_sql_parse(text, &inquiry->sql, &inquiry->arena, &used, &inquiry->err);

    if (statement && mkb_slice_trim(mkb_slice_after(text, used)).size) {
        mkb_fail_sql(&inquiry->err, ER_PARSE_ERROR, "send one statement at a time");
        return NULL;
    }
    return statement;
}

bool mkb_inquiry_ok(struct mkb_inquiry *inquiry, uint64_t affected_rows)
{
    mkb_packet_ok(&inquiry->connection->out, affected_rows);
    return true;
}

static void hold(struct mkb_connection *connection, bool lock, bool snapshot)
{
    connection->holds_lock = lock;
    connection->holds_snapshot = snapshot;
}

static bool in_transaction(const struct mkb_connection *connection)
{
    return (connection->out.status & MKB_SERVER_IN_TRANSACTION) ||
           !(connection->out.status & MKB_SERVER_AUTOCOMMIT);
}

static bool answer_statement(struct mkb_inquiry *inquiry, const struct mkb_statement *statement)
{
    struct mkb_connection *connection = inquiry->connection;

    switch (statement->kind) {
    case MKB_STATEMENT_SET:
        return mkb_answer_set(inquiry, &statement->set);
    case MKB_STATEMENT_USE:
        return mkb_query_use(connection, statement->database.name.text, &inquiry->err);
    case MKB_STATEMENT_BEGIN:
        connection->out.status |= MKB_SERVER_IN_TRANSACTION;
        hold(connection, connection->holds_lock, statement->transaction.consistent_snapshot);
        break;
    case MKB_STATEMENT_COMMIT:
    case MKB_STATEMENT_ROLLBACK:
        connection->out.status &= (uint16_t)~MKB_SERVER_IN_TRANSACTION;
        hold(connection, connection->holds_lock, false);
        break;
    case MKB_STATEMENT_FLUSH:
        if (statement->flush.targets != MKB_FLUSH_TABLES)
            return mkb_refuse(&inquiry->err, "only the scenario's steps change the log");
        if (!statement->flush.with_read_lock)
            break;
        /* fall through */
    case MKB_STATEMENT_LOCK_TABLES:
        hold(connection, true, in_transaction(connection));
        break;
    case MKB_STATEMENT_UNLOCK_TABLES:
        hold(connection, false, connection->holds_snapshot);
        break;
    case MKB_STATEMENT_EMPTY:
    case MKB_STATEMENT_SAVEPOINT:
    case MKB_STATEMENT_ROLLBACK_TO:
    case MKB_STATEMENT_RELEASE_SAVEPOINT:
        break;
    default:
        return mkb_fail_sql(&inquiry->err, ER_OPTION_PREVENTS_STATEMENT,
                            "mkbinlog serves a scenario and is read-only, so it "
                            "cannot execute this statement");
    }
    return mkb_inquiry_ok(inquiry, 0);
}

static bool expect_end(struct mkb_parser *p)
{
    return (mkb_at_statement_end(p) || mkb_expected(p, "the end of the statement")) && !p->failed;
}

static bool answer_kill(struct mkb_inquiry *inquiry)
{
    struct mkb_parser *p = &inquiry->parser;
    bool only_query = !mkb_accept(p, "CONNECTION") && mkb_accept(p, "QUERY");
    uint64_t id = mkb_parse_number(p, UINT64_MAX);

    return expect_end(p) && mkb_query_kill(inquiry->connection, id, only_query, &inquiry->err);
}

/* MKBINLOG RELEASE [count | TO mark] */
static bool answer_release(struct mkb_inquiry *inquiry)
{
    struct mkb_parser *p = &inquiry->parser;
    uint64_t transactions = UINT64_MAX, released;
    struct mkb_slice mark = {0};

    mkb_expect(p, "RELEASE");
    if (mkb_accept(p, "TO"))
        mark = mkb_parse_any_name(p, "the name of a mark").text;
    else if (!mkb_at_statement_end(p))
        transactions = mkb_parse_number(p, UINT64_MAX);
    return expect_end(p) &&
           mkb_service_release(inquiry->connection->service, transactions, mark, &released,
                               &inquiry->err) &&
           mkb_inquiry_ok(inquiry, released);
}

/* Word for word, whatever the spaces, comments, letter case and final `;`. */
static bool same_tokens(struct mkb_parser a, struct mkb_slice text)
{
    struct mkb_statement scratch = {0};
    struct mkb_parser b = {.lexer = {.input = text,
                                     .options = a.lexer.options,
                                     .statement = &scratch,
                                     .arena = a.lexer.arena,
                                     .err = a.lexer.err}};

    if (!mkb_lexer_next(&b.lexer))
        return false;
    while (!mkb_at_statement_end(&a) && !mkb_at_statement_end(&b) &&
           mkb_token(&a)->kind == mkb_token(&b)->kind &&
           mkb_slice_equal_fold(mkb_token(&a)->text, mkb_token(&b)->text)) {
        mkb_advance(&a);
        mkb_advance(&b);
    }
    return mkb_at_statement_end(&a) && mkb_at_statement_end(&b) && !a.failed && !b.failed;
}

static bool answer_canned(struct mkb_inquiry *inquiry, const struct mkb_canned_answer *answer)
{
    if (answer->error)
        return mkb_fail_sql(&inquiry->err, (int)answer->error, "%s", answer->message);
    if (!answer->columns.count && inquiry->form == MKB_PREPARED_COLUMNS)
        mkb_prepared_describe(inquiry->connection, 0);
    if (!answer->columns.count)
        return inquiry->form == MKB_PREPARED_COLUMNS || mkb_inquiry_ok(inquiry, 0);
    for (size_t i = 0; i < answer->columns.count; i++)
        mkb_listing_add_column(&inquiry->listing, answer->columns.items[i], MKB_LISTS_TEXT);
    for (size_t i = 0; i < answer->cells.count; i++)
        mkb_listing_slice(&inquiry->listing, answer->cells.items[i]);
    return mkb_answer_listing(inquiry, "*", (struct mkb_slice){0});
}

/*
 * mysqldump asks for tablespaces and histograms, of which there are none, in more SQL than we have.
 */
static const char dump_probes[] =
    "SELECT LOGFILE_GROUP_NAME , FILE_NAME , TOTAL_EXTENTS|"
    "SELECT DISTINCT TABLESPACE_NAME , FILE_NAME , LOGFILE_GROUP_NAME|"
    "SELECT COLUMN_NAME , JSON_EXTRACT ( HISTOGRAM";

/* The mysql client sends this to learn whether the server has dollar-quoted strings. */
static bool is_quoting_probe(struct mkb_slice text)
{
    return mkb_slice_is(text, "select $$");
}

static bool answer(struct mkb_inquiry *inquiry)
{
    const struct mkb_serve_script *script = &inquiry->connection->service->script;
    struct mkb_parser *p = &inquiry->parser;
    struct mkb_statement *statement = NULL;

    if (!mkb_lexer_next(&p->lexer))
        return false;
    for (size_t i = 0; i < script->answers.count; i++) {
        if (same_tokens(*p, script->answers.items[i].query))
            return answer_canned(inquiry, &script->answers.items[i]);
    }
    if (mkb_at(p, dump_probes)) {
        mkb_listing_add_columns(&inquiry->listing, "NAME");
        return mkb_answer_listing(inquiry, "*", (struct mkb_slice){0});
    }
    if (mkb_accept(p, "SHOW") || mkb_at(p, "DESC|DESCRIBE"))
        return mkb_answer_show(inquiry);
    if (!mkb_at(p, "KILL|MKBINLOG") && !(statement = mkb_inquiry_parse(inquiry, inquiry->text)))
        return false;
    if (statement && statement->kind == MKB_STATEMENT_SELECT)
        return mkb_answer_select(inquiry, statement);
    if (inquiry->form == MKB_PREPARED_COLUMNS) {
        mkb_prepared_describe(inquiry->connection, 0);
        return true;
    }
    if (statement)
        return answer_statement(inquiry, statement);
    return mkb_accept(p, "KILL") ? answer_kill(inquiry)
                                 : mkb_expect(p, "MKBINLOG") && answer_release(inquiry);
}

static struct mkb_slice current_database(void *session)
{
    return mkb_buf_slice(&((struct mkb_inquiry *)session)->connection->database);
}

static bool prepare(struct mkb_inquiry *inquiry, struct mkb_slice text)
{
    const struct mkb_connection *connection = inquiry->connection;
    const struct mkb_service *service = connection->service;
    struct mkb_expr_host host = {
        .session = inquiry, .variable = mkb_inquiry_variable, .database = current_database};
    struct mkb_statement *scratch =
        mkb_arena_new(&inquiry->arena, struct mkb_statement, 1, &inquiry->err);

    if (!scratch || !mkb_arena_copy(&inquiry->arena, text, &inquiry->text, &inquiry->err))
        return false;
    inquiry->sql = (struct mkb_sql_options){&service->dialect, 0, connection->client->charset};
    inquiry->parser.lexer = (struct mkb_lexer){.input = inquiry->text,
                                               .options = &inquiry->sql,
                                               .statement = scratch,
                                               .arena = &inquiry->arena,
                                               .err = &inquiry->err};
    inquiry->values = (struct mkb_value_context){.dialect = &service->dialect,
                                                 .zone = &connection->zone,
                                                 .connection = connection->client,
                                                 .now = service->wall_time,
                                                 .arena = &inquiry->arena,
                                                 .err = &inquiry->err};
    inquiry->scope =
        (struct mkb_scope){.values = &inquiry->values, .client = connection->client, .host = host};
    inquiry->eval = (struct mkb_eval){.values = &inquiry->values,
                                      .host = host,
                                      .div_precision_increment =
                                          (uint8_t)service->settings.div_precision_increment,
                                      .max_allowed_packet = service->settings.max_allowed_packet};
    inquiry->listing = (struct mkb_listing){
        .dialect = &service->dialect, .arena = &inquiry->arena, .err = &inquiry->err};
    return true;
}

void mkb_inquiry_free(struct mkb_inquiry *inquiry)
{
    mkb_listing_finish(&inquiry->listing);
    mkb_arena_free(&inquiry->arena);
    free(inquiry);
}

bool mkb_query_run(struct mkb_connection *connection, struct mkb_slice text,
                   enum mkb_answer_form form, struct mkb_error *err)
{
    if (is_quoting_probe(text))
        return mkb_fail_sql(err, ER_PARSE_ERROR, "You have an error in your SQL syntax near '$$'");

    struct mkb_inquiry *inquiry = calloc(1, sizeof *inquiry);

    if (!inquiry)
        return mkb_fail_memory(err);
    inquiry->connection = connection;
    inquiry->form = form;

    bool ok = prepare(inquiry, text) && answer(inquiry);

    if (!ok) {
        *err = inquiry->err;
        mkb_service_note(connection, "%.*s: %s", MKB_SHOW(text), err->message);
    }
    if (!connection->selection)
        mkb_inquiry_free(inquiry);
    return ok;
}
