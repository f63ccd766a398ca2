/* Chooses a statement's rule by its first words, and cuts out the statement's text. */
#include "base/suggest.h"
#include "sql/grammar.h"

/* The first row that matches wins. `ahead` must follow `phrase`, and is left for the rule. */
static const struct opening {
    const char *phrase, *ahead;
    enum mkb_statement_kind kind;
    mkb_statement_rule *rule;
} openings[] = {
    {"INSERT", NULL, MKB_STATEMENT_INSERT, mkb_rule_insert},
    {"UPDATE", NULL, MKB_STATEMENT_UPDATE, mkb_rule_update},
    {"DELETE", NULL, MKB_STATEMENT_DELETE, mkb_rule_delete},
    {"BEGIN", NULL, MKB_STATEMENT_BEGIN, mkb_rule_begin},
    {"COMMIT", NULL, MKB_STATEMENT_COMMIT, mkb_rule_end_transaction},
    {"SET DEFAULT ROLE", NULL, MKB_STATEMENT_ALTER_ACCOUNT, mkb_rule_default_roles},
    {"SET", NULL, MKB_STATEMENT_SET, mkb_rule_set},
    {"SELECT", NULL, MKB_STATEMENT_SELECT, mkb_rule_select},
    {"REPLACE", NULL, MKB_STATEMENT_INSERT, mkb_rule_replace},
    {"START TRANSACTION", NULL, MKB_STATEMENT_BEGIN, mkb_rule_start_transaction},
    {"ROLLBACK", NULL, MKB_STATEMENT_ROLLBACK, mkb_rule_end_transaction},
    {"SAVEPOINT", NULL, MKB_STATEMENT_SAVEPOINT, mkb_rule_savepoint},
    {"RELEASE SAVEPOINT", NULL, MKB_STATEMENT_RELEASE_SAVEPOINT, mkb_rule_savepoint},
    {"XA", NULL, MKB_STATEMENT_XA, mkb_rule_xa},
    {"LOCK TABLES|LOCK TABLE", NULL, MKB_STATEMENT_LOCK_TABLES, mkb_rule_lock_tables},
    {"UNLOCK TABLES|UNLOCK TABLE", NULL, MKB_STATEMENT_UNLOCK_TABLES, NULL},
    {"USE", NULL, MKB_STATEMENT_USE, mkb_rule_database},
    {"CREATE", "TABLE|TEMPORARY|OR REPLACE TABLE|OR REPLACE TEMPORARY", MKB_STATEMENT_CREATE_TABLE,
     mkb_rule_create_table},
    {"CREATE DATABASE|CREATE SCHEMA", NULL, MKB_STATEMENT_CREATE_DATABASE, mkb_rule_database},
    {"CREATE", "INDEX|UNIQUE|FULLTEXT|SPATIAL|OR REPLACE INDEX|OR REPLACE UNIQUE",
     MKB_STATEMENT_CREATE_INDEX, mkb_rule_create_index},
    {"CREATE", "USER|ROLE", MKB_STATEMENT_CREATE_ACCOUNT, mkb_rule_account},
    {"CREATE", NULL, MKB_STATEMENT_CREATE_OBJECT, mkb_rule_define_object},
    {"ALTER", "TABLE|ONLINE", MKB_STATEMENT_ALTER_TABLE, mkb_rule_alter_table},
    {"ALTER DATABASE|ALTER SCHEMA", NULL, MKB_STATEMENT_ALTER_DATABASE, mkb_rule_database},
    {"ALTER", "USER", MKB_STATEMENT_ALTER_ACCOUNT, mkb_rule_account},
    {"ALTER", NULL, MKB_STATEMENT_ALTER_OBJECT, mkb_rule_define_object},
    {"DROP", "TABLE|TABLES|TEMPORARY", MKB_STATEMENT_DROP_TABLE, mkb_rule_drop_table},
    {"DROP DATABASE|DROP SCHEMA", NULL, MKB_STATEMENT_DROP_DATABASE, mkb_rule_database},
    {"DROP INDEX", NULL, MKB_STATEMENT_DROP_INDEX, mkb_rule_drop_index},
    {"DROP", "USER|ROLE", MKB_STATEMENT_DROP_ACCOUNT, mkb_rule_account},
    {"DROP", NULL, MKB_STATEMENT_DROP_OBJECT, mkb_rule_drop_object},
    {"RENAME TABLE|RENAME TABLES", NULL, MKB_STATEMENT_RENAME_TABLE, mkb_rule_rename_table},
    {"RENAME", "USER", MKB_STATEMENT_RENAME_ACCOUNT, mkb_rule_account},
    {"TRUNCATE", NULL, MKB_STATEMENT_TRUNCATE, mkb_rule_truncate},
    {"ANALYZE", NULL, MKB_STATEMENT_ANALYZE, mkb_rule_maintain_tables},
    {"REPAIR", NULL, MKB_STATEMENT_ANALYZE, mkb_rule_repair_tables},
    {"OPTIMIZE", NULL, MKB_STATEMENT_OPTIMIZE, mkb_rule_maintain_tables},
    {"GRANT", NULL, MKB_STATEMENT_GRANT, mkb_rule_grant},
    {"REVOKE", NULL, MKB_STATEMENT_REVOKE, mkb_rule_grant},
    {"FLUSH", NULL, MKB_STATEMENT_FLUSH, mkb_rule_flush},
};

static const char unsupported_verbs[] =
    "BINLOG|CACHE|CALL|CHANGE|CHECK|CHECKSUM|DEALLOCATE|DESC|DESCRIBE|DO|EXECUTE|EXPLAIN|HANDLER|"
    "IMPORT|INSTALL|KILL|LOAD|LOCK|PREPARE|PURGE|RESET|RESTART|SHOW|SHUTDOWN|SIGNAL|START|"
    "STOP|TABLE|UNINSTALL|UNLOCK|VALUES|WITH|(";

static void fail_unknown_statement(struct mkb_parser *p)
{
    struct mkb_suggestion suggestion = {.typed = mkb_token(p)->text};

    if (p->failed)
        return;
    if (mkb_at(p, unsupported_verbs)) {
        mkb_refuse(p->lexer.err,
                   "this %.*s statement is not supported; docs/sql.md and docs/ddl.md list what is",
                   MKB_SHOW(suggestion.typed));
        mkb_parser_stop(p, mkb_here(p));
        return;
    }
    mkb_expected(p, "a statement");
    for (size_t i = 0; i < MKB_COUNT(openings); i++) {
        const char *phrase = openings[i].phrase;

        mkb_suggestion_offer(&suggestion, mkb_slice_of(phrase, strcspn(phrase, " |")));
    }
    mkb_error_suggest(p->lexer.err, &suggestion);
}

static const struct opening *accept_opening(struct mkb_parser *p)
{
    struct mkb_parser start = *p;

    for (const struct opening *opening = openings; opening < openings + MKB_COUNT(openings);
         opening++) {
        if (!mkb_accept(p, opening->phrase))
            continue;
        if (!opening->ahead || p->failed || mkb_at(p, opening->ahead))
            return opening;
        *p = start;
    }
    fail_unknown_statement(p);
    return NULL;
}

void mkb_parse_statement(struct mkb_parser *p, struct mkb_statement *statement)
{
    statement->offset = statement->text_offset = mkb_here(p);
    statement->options = *p->lexer.options;
    if (mkb_at_statement_end(p))
        return;

    const struct opening *opening = accept_opening(p);

    if (!opening)
        return;
    statement->kind = opening->kind;
    if (opening->rule)
        opening->rule(p, statement);
    if (!mkb_at_statement_end(p))
        mkb_expected(p, "the end of the statement");
    if (!p->failed)
        statement->text =
            mkb_slice_of(p->lexer.input.data + statement->offset, p->last_end - statement->offset);
}

/* So that a replica of a newer version skips the same comments, the server takes out their `!`. */
static bool disarm_skipped_comments(struct mkb_statement *statement, struct mkb_arena *arena,
                                    struct mkb_error *err)
{
    char *copy = NULL;

    for (size_t i = 0; i < statement->hidden.count; i++) {
        struct mkb_span span = statement->hidden.items[i];
        struct mkb_slice comment = mkb_statement_part(statement, span);

        if (comment.data[0] != '/' || comment.data[comment.size - 1] != '/')
            continue;
        if (!copy && !(copy = mkb_arena_text(arena, statement->text, err)))
            return false;
        copy[span.start - statement->text_offset + (comment.data[2] == 'M' ? 3 : 2)] = ' ';
    }
    if (copy)
        statement->text.data = (const uint8_t *)copy;
    return true;
}

struct mkb_statement *mkb_sql_parse(struct mkb_slice text, const struct mkb_sql_options *options,
                                    struct mkb_arena *arena, size_t *used, struct mkb_error *err)
{
    struct mkb_statement *statement = mkb_arena_new(arena, struct mkb_statement, 1, err);
    struct mkb_slice input = mkb_slice_of(text.data, MKB_MIN(text.size, MKB_SQL_MOST_BYTES + 1));
    struct mkb_parser p = {.lexer = {.input = input,
                                     .options = options,
                                     .statement = statement,
                                     .arena = arena,
                                     .err = err}};

    if (!statement || !mkb_lexer_next(&p.lexer))
        return NULL;
    mkb_parse_statement(&p, statement);
    if (mkb_here(&p) > MKB_SQL_MOST_BYTES) {
        mkb_fail(err, MKB_INVALID, "a statement has at most %d MiB; split it up",
                 MKB_SQL_MOST_BYTES >> 20);
        mkb_parser_stop(&p, statement->offset);
    }
    if (p.failed)
        return NULL;
    *used = mkb_token(&p)->span.end;
    statement->source = mkb_slice_of(text.data, mkb_here(&p));
    statement->text = mkb_slice_trim(statement->source);
    statement->text_offset = (uint32_t)(statement->text.data - text.data);
    return disarm_skipped_comments(statement, arena, err) ? statement : NULL;
}

struct mkb_statement *mkb_statement_keep(const struct mkb_statement *statement,
                                         struct mkb_arena *arena, struct mkb_error *err)
{
    struct mkb_slice source;
    size_t used;

    if (!mkb_arena_copy(arena, statement->source, &source, err))
        return NULL;
    return mkb_sql_parse(source, &statement->options, arena, &used, err);
}
