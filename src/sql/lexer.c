#include "sql/lexer.h"

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "dialect/sql_mode.h"

/* The byte `ahead` of the lexer's place, or 0 past the end. */
static uint8_t peek(const struct mkb_lexer *lexer, size_t ahead)
{
    size_t at = lexer->at + ahead;

    return at < lexer->input.size ? lexer->input.data[at] : 0;
}

static struct mkb_slice rest(const struct mkb_lexer *lexer, size_t at)
{
    return mkb_slice_after(lexer->input, at);
}

static bool is_word_byte(uint8_t c)
{
    return mkb_is_letter(c) || mkb_is_digit(c) || c == '_' || c == '$' || c >= 0x80;
}

/* In GBK and its like, a character's second byte may be a quote or a backslash. */
static size_t char_step(const struct mkb_charset *charset, struct mkb_slice text)
{
    size_t size = charset->hides_ascii && text.data[0] >= 0x80 ? mkb_char_size(charset, text) : 1;

    return MKB_MAX(size, 1);
}

static bool fail_at(const struct mkb_lexer *lexer, uint32_t offset, const char *cause)
{
    mkb_fail_sql(lexer->err, ER_PARSE_ERROR, "%s", cause);
    return mkb_error_at_offset(lexer->err, offset);
}

static bool hide_since(struct mkb_lexer *lexer, uint32_t start)
{
    struct mkb_statement *statement = lexer->statement;
    struct mkb_span span = {start, lexer->at};

    /* After the parser has gone back, the lexer passes the same comments again. */
    if (statement->hidden.count && statement->hidden.items[statement->hidden.count - 1].end > start)
        return true;
    return mkb_list_push_in(lexer->arena, &statement->hidden, span, lexer->err);
}

/* Moves past the end of a comment. One that is skipped for its version may hold another. */
static bool skip_to_comment_end(struct mkb_lexer *lexer, uint32_t start, bool may_nest)
{
    for (int depth = 1; lexer->at < lexer->input.size; lexer->at++) {
        if (may_nest && depth == 1 && peek(lexer, 0) == '/' && peek(lexer, 1) == '*') {
            depth++;
            lexer->at++;
        } else if (peek(lexer, 0) == '*' && peek(lexer, 1) == '/') {
            lexer->at++;
            if (--depth == 0) {
                lexer->at++;
                return true;
            }
        }
    }
    return fail_at(lexer, start, "this comment is never closed with */");
}

static bool skip_block_comment(struct mkb_lexer *lexer)
{
    const struct mkb_dialect *dialect = lexer->options->dialect;
    bool mariadb_only =
        dialect->has[MKB_READS_MARIADB_COMMENTS] && peek(lexer, 2) == 'M' && peek(lexer, 3) == '!';
    uint32_t start = lexer->at, version = 0, digits = 0;

    lexer->at += 2;
    if (!mariadb_only && peek(lexer, 0) != '!') {
        if (!skip_to_comment_end(lexer, start, false))
            return false;
        if (!lexer->comment.end)
            lexer->comment = (struct mkb_span){start, lexer->at};
        return true;
    }
    lexer->at += mariadb_only ? 2 : 1;
    for (; digits < 6 && mkb_is_digit(peek(lexer, digits)); digits++)
        version = version * 10 + (uint32_t)(peek(lexer, digits) - '0');
    if (digits >= 5) {
        lexer->at += digits;
        if (!mkb_dialect_runs_comment(dialect, version, mariadb_only))
            return skip_to_comment_end(lexer, start, true) && hide_since(lexer, start);
    }
    lexer->in_version_comment = true;
    return hide_since(lexer, start);
}

static bool skip_space(struct mkb_lexer *lexer)
{
    lexer->comment.end = 0;
    for (;;) {
        uint8_t c = peek(lexer, 0);

        if (mkb_is_space(c)) {
            lexer->at++;
        } else if (c == '#' || (c == '-' && peek(lexer, 1) == '-' && peek(lexer, 2) <= ' ')) {
            while (lexer->at < lexer->input.size && peek(lexer, 0) != '\n')
                lexer->at++;
        } else if (c == '/' && peek(lexer, 1) == '*') {
            if (!skip_block_comment(lexer))
                return false;
        } else if (c == '*' && lexer->in_version_comment && peek(lexer, 1) == '/') {
            lexer->at += 2;
            lexer->in_version_comment = false;
            if (!hide_since(lexer, lexer->at - 2))
                return false;
        } else {
            return true;
        }
    }
}

static bool reads_backslashes(const struct mkb_lexer *lexer, enum mkb_token_kind kind)
{
    return kind == MKB_TOKEN_STRING && !(lexer->options->sql_mode & MKB_MODE_NO_BACKSLASH_ESCAPES);
}

/* Where the next quote or backslash is, from `at`; the input's size if there is no quote. */
static size_t find_quote_or_backslash(const struct mkb_lexer *lexer, size_t at, uint8_t quote,
                                      size_t *next_quote)
{
    const uint8_t *data = lexer->input.data, *found;

    if (lexer->options->charset->hides_ascii) {
        while (at < lexer->input.size && data[at] != quote && data[at] != '\\')
            at += char_step(lexer->options->charset, rest(lexer, at));
        return at;
    }
    if (*next_quote < at) {
        found = memchr(data + at, quote, lexer->input.size - at);
        *next_quote = found ? (size_t)(found - data) : lexer->input.size;
    }
    found = memchr(data + at, '\\', *next_quote - at);
    return found ? (size_t)(found - data) : *next_quote;
}

static bool read_quoted(struct mkb_lexer *lexer, enum mkb_token_kind kind)
{
    struct mkb_token *token = &lexer->token;
    const uint8_t *data = lexer->input.data;
    size_t first = lexer->at + 1, size = lexer->input.size, next_quote = 0;

    token->kind = kind;
    token->quote = peek(lexer, 0);
    for (size_t at = first; at < size;) {
        at = find_quote_or_backslash(lexer, at, token->quote, &next_quote);
        if (at == size)
            break;
        if (data[at] == '\\' && !reads_backslashes(lexer, kind)) {
            at++;
        } else if (data[at] == '\\' || (at + 1 < size && data[at + 1] == token->quote)) {
            token->has_escapes = true;
            at += 2;
        } else {
            token->text = mkb_slice_of(data + first, at - first);
            lexer->at = (uint32_t)at + 1;
            return true;
        }
    }
    return fail_at(lexer, token->span.start, "this quote is never closed");
}

static bool is_digit_of(uint8_t c, enum mkb_token_kind kind)
{
    if (kind == MKB_TOKEN_BITS)
        return (uint8_t)(c - '0') < 2;
    /* No branch, which random digits would defeat. */
    return ((uint8_t)(c - '0') < 10) + ((uint8_t)((c | 0x20) - 'a') < 6);
}

static size_t count_digits(struct mkb_slice text, enum mkb_token_kind kind)
{
    size_t count = 0;

    while (count < text.size && is_digit_of(text.data[count], kind))
        count++;
    return count;
}

static bool all_digits(struct mkb_slice text, enum mkb_token_kind kind)
{
    return count_digits(text, kind) == text.size;
}

/* x'41' or b'01' */
static bool read_quoted_digits(struct mkb_lexer *lexer, enum mkb_token_kind kind)
{
    struct mkb_token *token = &lexer->token;

    lexer->at++;
    if (!read_quoted(lexer, kind))
        return false;
    if (kind == MKB_TOKEN_HEX && (!all_digits(token->text, kind) || token->text.size % 2))
        return fail_at(lexer, token->span.start, "x'...' takes pairs of hexadecimal digits");
    return all_digits(token->text, kind) ||
           fail_at(lexer, token->span.start, "b'...' takes the digits 0 and 1");
}

static void finish(struct mkb_lexer *lexer, enum mkb_token_kind kind, size_t size)
{
    lexer->token.kind = kind;
    lexer->token.text = mkb_slice_of(lexer->input.data + lexer->at, size);
    lexer->at += (uint32_t)size;
}

static void read_word(struct mkb_lexer *lexer)
{
    size_t size = 0;

    while (is_word_byte(peek(lexer, size)))
        size += char_step(lexer->options->charset, rest(lexer, lexer->at + size));
    finish(lexer, MKB_TOKEN_WORD, size);
}

/* 0x41 or 0b01, unless it goes on as a name. */
static bool read_prefixed_digits(struct mkb_lexer *lexer)
{
    enum mkb_token_kind kind = peek(lexer, 1) == 'x' ? MKB_TOKEN_HEX : MKB_TOKEN_BITS;

    if (peek(lexer, 0) != '0' || (peek(lexer, 1) != 'x' && peek(lexer, 1) != 'b'))
        return false;

    size_t count = count_digits(rest(lexer, lexer->at + 2), kind);

    if (!count || is_word_byte(peek(lexer, 2 + count)))
        return false;
    lexer->at += 2;
    finish(lexer, kind, count);
    return true;
}

static size_t skip_digits(const struct mkb_lexer *lexer, size_t ahead)
{
    while (mkb_is_digit(peek(lexer, ahead)))
        ahead++;
    return ahead;
}

/* A name may start with digits too: 1st. */
static void read_number(struct mkb_lexer *lexer)
{
    enum mkb_token_kind kind = MKB_TOKEN_INTEGER;
    size_t size = skip_digits(lexer, 0);

    if (peek(lexer, size) == '.') {
        kind = MKB_TOKEN_DECIMAL;
        size = skip_digits(lexer, size + 1);
    }
    if (mkb_lower(peek(lexer, size)) == 'e') {
        size_t digits = size + 1 + (peek(lexer, size + 1) == '+' || peek(lexer, size + 1) == '-');

        if (mkb_is_digit(peek(lexer, digits))) {
            kind = MKB_TOKEN_REAL;
            size = skip_digits(lexer, digits);
        }
    }
    if (kind == MKB_TOKEN_INTEGER && is_word_byte(peek(lexer, size)))
        read_word(lexer);
    else
        finish(lexer, kind, size);
}

static void read_symbol(struct mkb_lexer *lexer)
{
    static const uint8_t longer[][4] = {"<=>", "->>", "<=", ">=", "<>", "!=", "<<",
                                        ">>",  "&&",  "||", ":=", "->", "@@"};
    uint8_t first = peek(lexer, 0);
    size_t size = 1;

    for (size_t i = 0; first > ',' || first == '!' || first == '&'; i++) {
        if (i == MKB_COUNT(longer))
            break;
        if (longer[i][0] == first && longer[i][1] == peek(lexer, 1) &&
            (!longer[i][2] || longer[i][2] == peek(lexer, 2))) {
            size = longer[i][2] ? 3 : 2;
            break;
        }
    }
    finish(lexer, MKB_TOKEN_SYMBOL, size);
}

/* `touched` is the kind of the token that ends right here, or MKB_TOKEN_END. */
static bool read_token(struct mkb_lexer *lexer, enum mkb_token_kind touched)
{
    uint8_t c = peek(lexer, 0);
    bool after_name = touched == MKB_TOKEN_WORD || touched == MKB_TOKEN_QUOTED_NAME;
    bool after_dot = touched == MKB_TOKEN_SYMBOL && lexer->input.data[lexer->at - 1] == '.';

    if (c == ',' || c == '(' || c == ')') {
        finish(lexer, MKB_TOKEN_SYMBOL, 1);
        return true;
    }
    if (lexer->at == lexer->input.size)
        return !lexer->in_version_comment ||
               fail_at(lexer, lexer->at, "a version comment is never closed with */");
    if (c == '`' || (c == '"' && (lexer->options->sql_mode & MKB_MODE_ANSI_QUOTES)))
        return read_quoted(lexer, MKB_TOKEN_QUOTED_NAME);
    if (c == '\'' || c == '"')
        return read_quoted(lexer, MKB_TOKEN_STRING);
    if ((mkb_lower(c) == 'x' || mkb_lower(c) == 'b') && peek(lexer, 1) == '\'')
        return read_quoted_digits(lexer, mkb_lower(c) == 'x' ? MKB_TOKEN_HEX : MKB_TOKEN_BITS);
    if (!after_dot && read_prefixed_digits(lexer))
        return true;
    if (mkb_is_digit(c) ? !after_dot : c == '.' && !after_name && mkb_is_digit(peek(lexer, 1)))
        read_number(lexer);
    else if (is_word_byte(c))
        read_word(lexer);
    else
        read_symbol(lexer);
    return true;
}

bool mkb_lexer_next(struct mkb_lexer *lexer)
{
    if (!skip_space(lexer))
        return false;

    enum mkb_token_kind touched =
        lexer->token.span.end == lexer->at ? lexer->token.kind : MKB_TOKEN_END;

    lexer->token = (struct mkb_token){.span.start = lexer->at};
    if (!read_token(lexer, touched))
        return false;
    lexer->token.span.end = lexer->at;
    return true;
}

/* Some of the bytes before the next quote or backslash; not so many that either is sought often. */
static size_t plain_run(struct mkb_slice text, uint8_t quote)
{
    size_t size = MKB_MIN(text.size, 256);
    const uint8_t *found = memchr(text.data, '\\', size);

    size = found ? (size_t)(found - text.data) : size;
    found = memchr(text.data, quote, size);
    return found ? (size_t)(found - text.data) : size;
}

static size_t unescape(const struct mkb_lexer *lexer, uint8_t *out)
{
    static const char letters[] = "0bnrtZ", meanings[] = "\0\b\n\r\t\032";
    const struct mkb_token *token = &lexer->token;
    const struct mkb_charset *charset = lexer->options->charset;
    const uint8_t *in = token->text.data, *end = in + token->text.size;
    bool backslashes = reads_backslashes(lexer, token->kind);
    uint8_t *at = out, quote = token->quote;

    while (in < end) {
        if (*in != '\\' && *in != quote && !charset->hides_ascii) {
            size_t size = plain_run(mkb_slice_of(in, (size_t)(end - in)), quote);

            memcpy(at, in, size);
            at += size;
            in += size;
        } else if (*in == '\\' && backslashes) {
            const char *letter = memchr(letters, in[1], sizeof letters - 1);

            /* These keep their backslash, for LIKE to read. */
            if (in[1] == '%' || in[1] == '_')
                *at++ = '\\';
            *at++ = letter ? (uint8_t)meanings[letter - letters] : in[1];
            in += 2;
        } else if (*in == quote) {
            *at++ = *in;
            in += 2;
        } else {
            for (size_t left = char_step(charset, mkb_slice_of(in, (size_t)(end - in))); left;
                 left--)
                *at++ = *in++;
        }
    }
    return (size_t)(at - out);
}

/* Of a valid digit: letters have bit 6, and their low bits count from 1. */
static uint8_t digit_value(uint8_t c)
{
    return (uint8_t)((c & 15) + 9 * (c >> 6));
}

/* Digits fill the bytes from the right, so 0xabc is 0a bc. */
static size_t pack_digits(struct mkb_slice digits, size_t bits_each, uint8_t *out)
{
    size_t size = mkb_bitmap_size(digits.size * bits_each);

    if (digits.size == 2 * size && bits_each == 4) {
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(digit_value(digits.data[2 * i]) << 4 |
                               digit_value(digits.data[2 * i + 1]));
        return size;
    }
    for (size_t i = 0, bit = 0; i < digits.size; i++, bit += bits_each)
        out[size - 1 - bit / 8] |=
            (uint8_t)(digit_value(digits.data[digits.size - 1 - i]) << bit % 8);
    return size;
}

bool mkb_lexer_token_bytes(const struct mkb_lexer *lexer, struct mkb_slice *bytes)
{
    const struct mkb_token *token = &lexer->token;
    size_t bits_each = token->kind == MKB_TOKEN_HEX ? 4 : token->kind == MKB_TOKEN_BITS ? 1 : 0;

    if (!bits_each && !token->has_escapes) {
        *bytes = token->text;
        return true;
    }

    uint8_t *out = mkb_arena_alloc(lexer->arena, token->text.size, lexer->err);

    if (out)
        *bytes = mkb_slice_of(out, bits_each ? pack_digits(token->text, bits_each, out)
                                             : unescape(lexer, out));
    return out != NULL;
}
