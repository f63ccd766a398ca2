#include "import/mask_sql.h"

#include "base/text.h"
#include "dialect/charset.h"
#include "import/mask_text.h"
#include "sql/lexer.h"

/* What lies between tokens: its words go, but not the marks and numbers that make it a comment. */
static void blank(uint8_t *text, size_t size)
{
    enum {
        VERSION_DIGITS = 6
    };

    for (size_t at = 0; at < size; at++) {
        size_t mark = size - at > 3 && !memcmp(text + at, "/*!", 3)    ? 3
                      : size - at > 4 && !memcmp(text + at, "/*M!", 4) ? 4
                                                                       : 0;

        if (mark) {
            at += mark - 1;
            for (size_t i = 0; i < VERSION_DIGITS && at + 1 < size && mkb_is_digit(text[at + 1]);
                 i++)
                at++;
        } else if (!mkb_is_space(text[at]) && !(text[at] && strchr("/*#-", text[at]))) {
            text[at] = 'x';
        }
    }
}

static bool is_one_of(const struct mkb_token *token, const char *words)
{
    for (struct mkb_cursor in = mkb_cursor_of(mkb_slice_text(words));
         token->kind == MKB_TOKEN_WORD && in.left;) {
        if (mkb_slice_equal_fold(mkb_take_item(&in, ' '), token->text))
            return true;
    }
    return false;
}

static bool is_symbol(const struct mkb_token *token, uint8_t symbol)
{
    return token->kind == MKB_TOKEN_SYMBOL && token->text.size == 1 &&
           token->text.data[0] == symbol;
}

/* Tells the literals that are part of a definition, and the names that are data. */
struct sql_walk {
    struct mkb_token before[3]; /* the latest first */
    unsigned depth;
    unsigned key_depth;  /* 1 + the depth of the word that began a key; 0 outside one */
    bool in_size;        /* in the parentheses of a type, or of a key's prefix */
    bool has_scale;      /* that type takes a second number */
    bool defines;        /* it is a CREATE or an ALTER */
    bool grants;         /* it is a GRANT or a REVOKE */
    bool grants_roles;   /* that has no ON, so it lists no privileges */
    bool sets_variables; /* it is MariaDB's SET STATEMENT */
    bool in_accounts;    /* in a list of accounts or roles */
    bool in_variable;    /* after an @, in a name that dots may continue */
};

static bool is_key_part(const struct sql_walk *walk)
{
    return walk->key_depth && walk->depth == walk->key_depth &&
           walk->before[0].kind != MKB_TOKEN_SYMBOL;
}

/* Whether CHAR( after this token is a function, whose numbers are data, and not a type. */
static bool precedes_value(const struct mkb_token *token)
{
    return token->kind == MKB_TOKEN_SYMBOL ||
           is_one_of(token, "select distinct all default return where having on by case when then "
                            "else if elseif while until and or xor not like regexp rlike escape "
                            "between div mod interval binary from in for leading trailing both do");
}

static bool opens_size(const struct sql_walk *walk)
{
    static const char types[] =
        "char varchar binary varbinary nchar nvarchar character varying text blob bit tinyint "
        "smallint mediumint int integer bigint decimal dec numeric fixed float double real "
        "precision year time datetime timestamp vector now current_timestamp localtimestamp";

    if (!walk->defines)
        return false;
    if (is_one_of(&walk->before[0], "char binary year time timestamp"))
        return !precedes_value(&walk->before[1]) || is_key_part(walk);
    return is_one_of(&walk->before[0], types) || is_key_part(walk);
}

static void follow_accounts(struct sql_walk *walk, const struct mkb_token *token)
{
    bool is_second = walk->before[0].kind && !walk->before[1].kind;
    bool follows_verb = is_second ? is_one_of(&walk->before[0], "create alter drop rename")
                                  : walk->defines && is_one_of(&walk->before[0], "replace");

    walk->grants |= !walk->before[0].kind && is_one_of(token, "grant revoke");
    walk->in_accounts |=
        (walk->grants && is_one_of(token, "to from proxy")) ||
        (is_second && is_one_of(&walk->before[0], "set") && is_one_of(token, "password default")) ||
        (follows_verb && is_one_of(token, "user role"));
}

static bool touches(const struct sql_walk *walk, const struct mkb_token *token)
{
    return walk->before[0].span.end == token->span.start;
}

static void walk_past(struct sql_walk *walk, const struct mkb_token *token)
{
    follow_accounts(walk, token);
    walk->sets_variables |= is_one_of(token, "statement") && is_one_of(&walk->before[0], "set");
    walk->in_variable =
        is_symbol(token, '@') || (walk->in_variable && touches(walk, token) &&
                                  (token->kind != MKB_TOKEN_SYMBOL || is_symbol(token, '.')));
    walk->defines |= !walk->before[0].kind && is_one_of(token, "create alter");
    if (is_symbol(token, '(')) {
        walk->in_size = opens_size(walk);
        walk->has_scale =
            is_one_of(&walk->before[0], "decimal dec numeric fixed float double real precision");
        walk->depth++;
    } else if (token->kind != MKB_TOKEN_INTEGER && !(walk->has_scale && is_symbol(token, ','))) {
        walk->in_size = false;
    }
    walk->depth -= walk->depth && is_symbol(token, ')');
    if (walk->key_depth > walk->depth && (is_symbol(token, ')') || is_symbol(token, ',')))
        walk->key_depth = 0;
    if (is_one_of(token, "key index unique"))
        walk->key_depth = walk->depth + 1;
    else if (is_one_of(token, "check default as update"))
        walk->key_depth = 0;
    memmove(walk->before + 1, walk->before, sizeof walk->before - sizeof *walk->before);
    walk->before[0] = *token;
}

static bool is_definition(const struct sql_walk *walk, const struct mkb_token *token)
{
    enum {
        MOST_SIZE_DIGITS = 5
    };
    const struct mkb_token *word = &walk->before[is_symbol(&walk->before[0], '=')];

    if (token->kind == MKB_TOKEN_INTEGER)
        return token->text.size <= MOST_SIZE_DIGITS &&
               (walk->in_size ||
                (walk->defines && is_one_of(word, "partitions subpartitions srid key_block_size")));
    return token->kind == MKB_TOKEN_STRING && walk->defines &&
           ((is_one_of(&walk->before[0], "with") && is_one_of(&walk->before[1], "identified")) ||
            (token->text.size == 1 && is_one_of(word, "encryption")));
}

static void mask_hex(struct mkb_cipher *cipher, uint8_t *digits, size_t size, const char *hex)
{
    size_t count = size / 2;

    if (size % 2)
        *digits++ = '0';
    for (size_t i = 0; i < count; i++)
        digits[i] = (uint8_t)((unsigned)mkb_hex_digit(digits[2 * i]) << 4 |
                              (unsigned)mkb_hex_digit(digits[2 * i + 1]));
    mkb_cipher_bytes(cipher, digits, count);
    while (count--) {
        uint8_t byte = digits[count];

        digits[2 * count] = (uint8_t)hex[byte >> 4];
        digits[2 * count + 1] = (uint8_t)hex[byte & 0xf];
    }
}

/* That of mysql_native_password, which a server takes only in this form. */
static bool is_password_hash(struct mkb_slice text)
{
    enum {
        DIGITS = 40
    };
    bool is_hash = text.size == 1 + DIGITS && text.data[0] == '*';

    for (size_t i = 1; is_hash && i < text.size; i++)
        is_hash = mkb_hex_digit(text.data[i]) >= 0;
    return is_hash;
}

static bool names_savepoint(const struct sql_walk *walk, const struct mkb_token *token)
{
    const struct mkb_token *opener = &walk->before[1];

    return (is_one_of(&walk->before[0], "savepoint") &&
            (!opener->kind || is_symbol(opener, ';') ||
             is_one_of(opener, "release to begin then else"))) ||
           (is_one_of(&walk->before[0], "to") && is_one_of(opener, "rollback work") &&
            !is_one_of(token, "savepoint"));
}

/* One without a host, or a bare password: only its place tells it from other words. */
static bool names_account(const struct sql_walk *walk, const struct mkb_token *token)
{
    const struct mkb_token *last = &walk->before[0];

    if (is_one_of(token, "if all none current_user default role grant"))
        return false;
    if (walk->defines && is_symbol(last, '=') && is_one_of(&walk->before[1], "definer password"))
        return true;
    if (walk->in_accounts)
        return is_symbol(last, ',') || is_one_of(last, "user role exists to from for on");
    return walk->grants_roles && (is_symbol(last, ',') || !walk->before[1].kind);
}

/* Whether a word or a quoted name is that of an account, a savepoint or a user variable. */
static bool is_personal(const struct sql_walk *walk, const struct mkb_token *token,
                        struct mkb_slice text)
{
    size_t end = token->span.end;

    return (end < text.size && text.data[end] == '@' && !is_one_of(token, "set select into")) ||
           (walk->in_variable && touches(walk, token)) || names_savepoint(walk, token) ||
           names_account(walk, token);
}

/*
 * Whether the lexer may take literals for SQL from here on: a dollar quote holds another language,
 * and a statement that sets its own sql_mode is logged with one that it was not read in.
 */
static bool changes_quoting(const struct sql_walk *walk, const struct mkb_token *token)
{
    return (token->kind == MKB_TOKEN_WORD && token->text.data[0] == '$' &&
            memchr(token->text.data + 1, '$', token->text.size - 1)) ||
           (walk->sets_variables && is_one_of(token, "sql_mode"));
}

/* Whether text must be converted to be masked: in SJIS, say, half a character may be a quote. */
static bool needs_converting(const struct mkb_charset *charset, struct mkb_slice text)
{
    return charset->encoding != MKB_ENCODING_UTF8 && charset->encoding != MKB_ENCODING_BINARY &&
           !mkb_is_ascii(text);
}

static bool mask_token(struct mkb_value_mask *mask, const struct sql_walk *walk,
                       const struct mkb_lexer *lexer, uint8_t *copy)
{
    const struct mkb_token *token = &lexer->token;
    const struct mkb_charset *charset = lexer->options->charset;
    struct mkb_cipher *cipher = mask->cipher;
    size_t size = token->text.size;
    uint8_t *own = size ? copy + (token->text.data - lexer->input.data) : copy;
    bool is_string = token->kind == MKB_TOKEN_STRING;

    if (is_string && is_password_hash(token->text))
        mask_hex(cipher, own + 1, size - 1, "0123456789ABCDEF");
    else if (token->kind >= MKB_TOKEN_INTEGER && token->kind <= MKB_TOKEN_REAL)
        mkb_mask_number(cipher, own, size);
    else if (token->kind == MKB_TOKEN_HEX)
        mask_hex(cipher, own, size, "0123456789abcdef");
    else if (token->kind == MKB_TOKEN_BITS)
        memset(own, '0', size);
    else if (!is_string &&
             (token->kind == MKB_TOKEN_SYMBOL || !is_personal(walk, token, lexer->input)))
        return true;
    else if (needs_converting(charset, token->text))
        return mkb_mask_characters(mask, mkb_charset_bin(charset), own, size);
    else
        (is_string ? mkb_mask_string : mkb_cipher_text)(cipher, own, size);
    return true;
}

static bool has_word_ahead(struct mkb_lexer lexer, const char *words)
{
    while (mkb_lexer_next(&lexer) && lexer.token.kind) {
        if (is_one_of(&lexer.token, words))
            return true;
    }
    return false;
}

/* Whether a character of the text, in this set, ends in a byte that UTF-8 would take for quoting.
 */
static bool hides_quoting(const struct mkb_charset *charset, struct mkb_slice text)
{
    for (size_t size; charset->hides_ascii && text.size; text = mkb_slice_after(text, size)) {
        size = MKB_MAX(mkb_char_size(charset, text), 1);
        if (size > 1 && (text.data[size - 1] == '\\' || text.data[size - 1] == '`'))
            return true;
    }
    return false;
}

/* Whether the text has the same tokens in whatever way the server may have read or written it. */
static bool reads_one_way(struct mkb_slice text, const struct mkb_sql_options *options)
{
    enum {
        BIG5_CHINESE_CI = 1,
        SJIS_JAPANESE_CI = 13,
        GBK_CHINESE_CI = 28
    };

    /* What a server words itself is in UTF-8, though it is logged under the client's set. */
    if (options)
        return !hides_quoting(options->charset, text) || !mkb_is_utf8(text);
    return !text.size || (!memchr(text.data, '\\', text.size) && mkb_is_utf8(text) &&
                          !hides_quoting(mkb_collation_by_id(BIG5_CHINESE_CI)->charset, text) &&
                          !hides_quoting(mkb_collation_by_id(SJIS_JAPANESE_CI)->charset, text) &&
                          !hides_quoting(mkb_collation_by_id(GBK_CHINESE_CI)->charset, text));
}

/* `*done` follows the end of what is safe. */
static bool mask_tokens(struct mkb_value_mask *mask, struct mkb_lexer *lexer, uint8_t *copy,
                        size_t *done)
{
    const struct mkb_token *token = &lexer->token;
    struct sql_walk walk = {0};

    while (mkb_lexer_next(lexer) && !changes_quoting(&walk, token)) {
        if (token->kind == MKB_TOKEN_END)
            return true;
        blank(copy + *done, token->span.start - *done);
        if (!is_definition(&walk, token) && !mask_token(mask, &walk, lexer, copy))
            return false;
        walk_past(&walk, token);
        if (walk.grants && !walk.before[1].kind)
            walk.grants_roles = !has_word_ahead(*lexer, "on privileges");
        *done = token->span.end;
    }
    return false;
}

bool mkb_mask_sql(struct mkb_value_mask *mask, struct mkb_slice text, uint8_t *copy,
                  const struct mkb_sql_options *options)
{
    const struct mkb_sql_options plain = {mask->context.dialect, 0, mkb_charset_utf8()};
    struct mkb_statement statement = {0};
    struct mkb_lexer lexer = {text, .options = options ? options : &plain, .statement = &statement,
                              .arena = mask->context.arena, .err = mask->context.err};
    size_t done = 0;
    bool is_understood = reads_one_way(text, options) && mask_tokens(mask, &lexer, copy, &done);

    blank(copy + done, text.size - done);
    return is_understood && mask->context.err->status != MKB_NO_MEMORY;
}
