/* Moving through tokens, matching phrases, and the parser's errors. */
#include "base/sql_error.h"
#include "sql/grammar.h"

bool mkb_parser_stop(struct mkb_parser *p, uint32_t offset)
{
    p->failed = true;
    p->lexer.token.kind = MKB_TOKEN_END;
    return mkb_error_at_offset(p->lexer.err, offset);
}

void *mkb_parser_checked(struct mkb_parser *p, void *allocated)
{
    if (!allocated)
        mkb_parser_stop(p, mkb_here(p));
    return p->failed ? NULL : allocated;
}

bool mkb_expected(struct mkb_parser *p, const char *what)
{
    const struct mkb_token *token = mkb_token(p);
    struct mkb_slice found = mkb_slice_of(p->lexer.input.data + token->span.start,
                                          MKB_MIN(token->span.end - token->span.start, 40U));

    if (p->failed)
        return false;
    if (token->kind == MKB_TOKEN_END)
        mkb_fail_sql(p->lexer.err, ER_PARSE_ERROR, "expected %s, but the statement ends", what);
    else
        mkb_fail_sql(p->lexer.err, ER_PARSE_ERROR, "expected %s, found '%.*s'", what,
                     MKB_SHOW(found));
    return mkb_parser_stop(p, token->kind == MKB_TOKEN_END ? p->last_end : mkb_here(p));
}

static const char *way_out(const struct mkb_statement *statement)
{
    switch (statement->kind) {
    case MKB_STATEMENT_INSERT:
    case MKB_STATEMENT_UPDATE:
    case MKB_STATEMENT_DELETE:
        return "a row-level step can state its effect, as in "
               "'rows: {insert: t, values: [[1, abc]]}' (see docs/scenarios.md)";
    default:
        return "docs/sql.md and docs/ddl.md list what is";
    }
}

bool mkb_unsupported(struct mkb_parser *p, const char *what)
{
    if (!p->failed)
        mkb_refuse(p->lexer.err, "%s is not supported; %s", what, way_out(p->lexer.statement));
    return mkb_parser_stop(p, mkb_here(p));
}

bool mkb_needs(struct mkb_parser *p, enum mkb_trait trait, const char *what)
{
    if (p->failed || mkb_parser_has(p, trait))
        return !p->failed;
    mkb_fail_sql(p->lexer.err, ER_PARSE_ERROR, "server version %s does not have %s",
                 p->lexer.options->dialect->name, what);
    return mkb_parser_stop(p, mkb_here(p));
}

bool mkb_descend(struct mkb_parser *p)
{
    if (++p->depth > MKB_SQL_MOST_DEPTH && !p->failed) {
        mkb_fail(p->lexer.err, MKB_INVALID, "this nests more than %d levels deep; split it up",
                 MKB_SQL_MOST_DEPTH);
        mkb_parser_stop(p, mkb_here(p));
    }
    return !p->failed;
}

void mkb_advance(struct mkb_parser *p)
{
    if (mkb_token(p)->kind == MKB_TOKEN_END)
        return;
    p->last_end = mkb_token(p)->span.end;
    if (!mkb_lexer_next(&p->lexer))
        mkb_parser_stop(p, mkb_here(p));
}

/* The size of the word that starts `phrase` if the current token is that word, else 0. */
static size_t match_word(const struct mkb_parser *p, const char *phrase)
{
    const struct mkb_token *token = mkb_token(p);
    size_t size = token->text.size;

    if (token->kind != MKB_TOKEN_WORD && token->kind != MKB_TOKEN_SYMBOL)
        return 0;
    for (size_t i = 0; i < size; i++) {
        if (!phrase[i] || mkb_lower((uint8_t)phrase[i]) != mkb_lower(token->text.data[i]))
            return 0;
    }
    return !phrase[size] || phrase[size] == ' ' || phrase[size] == '|' ? size : 0;
}

static bool accept_alternative(struct mkb_parser *p, const char *phrase)
{
    size_t size = match_word(p, phrase);

    if (!size)
        return false;

    struct mkb_parser before = *p;

    for (; size; size = match_word(p, phrase)) {
        mkb_advance(p);
        if (phrase[size] != ' ')
            return true;
        phrase += size + 1;
    }
    if (!p->failed)
        *p = before;
    return false;
}

bool mkb_accept(struct mkb_parser *p, const char *phrase)
{
    while (!accept_alternative(p, phrase)) {
        phrase = strchr(phrase, '|');
        if (!phrase)
            return false;
        phrase++;
    }
    return true;
}

bool mkb_at(const struct mkb_parser *p, const char *phrase)
{
    struct mkb_parser ahead = *p;

    return mkb_accept(&ahead, phrase);
}

bool mkb_expect(struct mkb_parser *p, const char *phrase)
{
    char words[200];
    struct mkb_buf what = mkb_buf_fixed(words, sizeof words);

    if (mkb_accept(p, phrase))
        return true;
    mkb_put_byte(&what, '\'');
    for (; *phrase; phrase++) {
        if (*phrase == '|')
            mkb_put_text(&what, "' or '");
        else
            mkb_put_byte(&what, (uint8_t)*phrase);
    }
    mkb_put_byte(&what, '\'');
    return mkb_expected(p, mkb_buf_text(&what));
}

const char *mkb_accept_one(struct mkb_parser *p, const char *const *phrases)
{
    while (*phrases && !mkb_accept(p, *phrases))
        phrases++;
    return *phrases;
}

void mkb_reject(struct mkb_parser *p, const char *phrase, const char *what)
{
    if (mkb_at(p, phrase))
        mkb_unsupported(p, what);
}

void mkb_skip_term(struct mkb_parser *p)
{
    size_t open = 0;

    do {
        if (mkb_at_statement_end(p) || (!open && mkb_at_symbol(p, ')'))) {
            mkb_expected(p, open ? "')'" : "more");
            return;
        }
        open += mkb_at_symbol(p, '(');
        open -= mkb_at_symbol(p, ')');
        mkb_advance(p);
    } while (open);
}
