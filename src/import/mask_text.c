#include "import/mask_text.h"

#include "base/text.h"
#include "sql/lexer.h"
#include "types/temporal.h"

static int64_t day_of(unsigned year)
{
    return mkb_temporal_to_epoch(&(struct mkb_temporal){.year = year, .month = 1, .day = 1}) /
           MKB_MICROS_PER_DAY;
}

static int64_t mask_between(struct mkb_cipher *cipher, int64_t value, int64_t first, int64_t end,
                            uint64_t tweak)
{
    return first + (int64_t)mkb_cipher_range(cipher, (uint64_t)(value - first),
                                             (uint64_t)(end - 1 - first), tweak);
}

bool mkb_mask_temporal(struct mkb_cipher *cipher, struct mkb_value *value)
{
    static const unsigned eras[] = {1, 1000, 1971, 2038, 10000};
    struct mkb_temporal *temporal = &value->temporal;
    int64_t unit = mkb_fraction_unit(value->scale), time = mkb_time_to_micros(temporal) / unit;
    int64_t units_a_day = MKB_MICROS_PER_DAY / unit;
    size_t era = 0;

    if (value->kind == MKB_VALUE_TIME) {
        int64_t size = llabs(time), end = MKB_TIME_MAX_SECONDS * MKB_MICROS_PER_SECOND / unit + 1;

        if (size >= end)
            return false;
        if (size)
            size = size < units_a_day ? mask_between(cipher, size, 1, units_a_day, 0)
                                      : mask_between(cipher, size, units_a_day, end, 0);
        *temporal = mkb_time_from_micros((time < 0 ? -size : size) * unit);
        return true;
    }
    if (!temporal->year || !temporal->month || !temporal->day ||
        !mkb_temporal_in_range(temporal, value->kind) ||
        temporal->day > mkb_days_in_month(temporal->year, temporal->month))
        return !temporal->year && !temporal->month && !temporal->day && !time;
    while (eras[era + 1] <= temporal->year)
        era++;

    int64_t day =
        (mkb_temporal_to_epoch(temporal) - mkb_time_to_micros(temporal)) / MKB_MICROS_PER_DAY;

    if (value->kind == MKB_VALUE_DATETIME)
        time = mask_between(cipher, time, 0, units_a_day, (uint64_t)day);
    day = mask_between(cipher, day, day_of(eras[era]), day_of(eras[era + 1]), 0);
    *temporal = mkb_temporal_from_epoch(day * MKB_MICROS_PER_DAY + time * unit);
    return true;
}

static unsigned number_at(const uint8_t *text, size_t size, size_t at, size_t digits)
{
    uint64_t number = 0;

    return at + digits <= size && mkb_parse_uint(mkb_slice_of(text + at, digits), &number)
               ? (unsigned)number
               : 0;
}

static bool mask_date(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    static const char shape[] = "0000-00-00 00:00:00.000000";
    enum {
        DATE = 10,
        DATETIME = 19
    };
    uint8_t room[sizeof shape + 8];
    struct mkb_buf printed = mkb_buf_fixed(room, sizeof room);

    if (size != DATE && size != DATETIME && (size < DATETIME + 2 || size >= sizeof shape))
        return false;
    for (size_t i = 0; i < size; i++) {
        if (shape[i] == '0' ? !mkb_is_digit(text[i]) : text[i] != (uint8_t)shape[i])
            return false;
    }

    uint8_t scale = size > DATETIME ? (uint8_t)(size - DATETIME - 1) : 0;
    struct mkb_value value = {
        size == DATE ? MKB_VALUE_DATE : MKB_VALUE_DATETIME, scale,
        .temporal = {.year = number_at(text, size, 0, 4),
                     .month = number_at(text, size, 5, 2),
                     .day = number_at(text, size, 8, 2),
                     .hour = number_at(text, size, 11, 2),
                     .minute = number_at(text, size, 14, 2),
                     .second = number_at(text, size, 17, 2),
                     .microsecond = number_at(text, size, 20, scale) * mkb_fraction_unit(scale)}};

    if (!mkb_mask_temporal(cipher, &value))
        return false;
    mkb_temporal_print(&printed, &value);
    memcpy(text, room, MKB_MIN(size, printed.size));
    return printed.size == size;
}

static void mask_number(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    uint64_t number;

    if (!mkb_parse_uint(mkb_slice_of(text, size), &number)) {
        mkb_cipher_numeral(cipher, text, size);
        return;
    }
    for (number = mkb_cipher_magnitude(cipher, number); size--; number /= 10)
        text[size] = (uint8_t)('0' + number % 10);
}

static size_t run_without(const uint8_t *text, size_t size, const char *stops)
{
    size_t run = 0;

    while (run < size && (!text[run] || !strchr(stops, text[run])))
        run++;
    return run;
}

/* From after the opening quote. Gives the size with the closing one. */
static size_t mask_json_string(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    size_t at = 0;

    for (;;) {
        size_t run = run_without(text + at, size - at, "\"\\");

        if (!mask_date(cipher, text + at, run))
            mkb_cipher_text(cipher, text + at, run);
        at += run;
        if (at == size || text[at++] == '"')
            return at;
        if (size - at >= 5 && text[at] == 'u') {
            memcpy(text + at + 1, "0078", 4); /* NOLINT(bugprone-not-null-terminated-result) */
            at += 5;
        } else if (at < size && text[at] && strchr("\"\\/bfnrt", text[at])) {
            at++;
        }
    }
}

/* It need not be valid. */
static void mask_json_text(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t run = run_without(text + at, size - at, "\"{}[]:, \t\r\n");
        size_t sign = run && text[at] == '-';
        struct mkb_slice word = mkb_slice_of(text + at, run);
        bool is_number = run > sign && mkb_is_digit(text[at + sign]);

        for (size_t i = 0, exponent = run; is_number && i < run; i++) {
            exponent = mkb_lower(word.data[i]) == 'e' ? MKB_MIN(exponent, i) : exponent;
            is_number =
                word.data[i] && strchr("0123456789.eE+-", word.data[i]) && i <= exponent + 4;
        }
        if (is_number)
            mask_number(cipher, text + at + sign, run - sign);
        else if (!mkb_slice_is(word, "true") && !mkb_slice_is(word, "false") &&
                 !mkb_slice_is(word, "null"))
            mkb_cipher_text(cipher, text + at, run);
        at += run;
        if (at < size && text[at++] == '"')
            at += mask_json_string(cipher, text + at, size - at);
    }
}

void mkb_mask_string(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    if (size >= 2 && (text[0] == '{' || text[0] == '[') && text[size - 1] == text[0] + 2)
        mask_json_text(cipher, text, size);
    else if (!mask_date(cipher, text, size))
        mkb_cipher_text(cipher, text, size);
}

void mkb_mask_json_path(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (text[at++] != '.')
            continue;
        if (at < size && text[at] == '"') {
            at++;
            at += mask_json_string(cipher, text + at, size - at);
            continue;
        }

        size_t run = run_without(text + at, size - at, ".[");

        mkb_cipher_text(cipher, text + at, run);
        at += run;
    }
}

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

/* The numbers and strings that are part of a definition, and no data. */
struct sql_walk {
    struct mkb_token before[3]; /* the latest first */
    unsigned depth;
    unsigned key_depth; /* 1 + the depth of the word that began a key; 0 outside one */
    bool in_size;       /* in the parentheses of a type, or of a key's prefix */
    bool defines;       /* it is a CREATE or an ALTER */
};

static void walk_past(struct sql_walk *walk, const struct mkb_token *token)
{
    static const char types[] =
        "char varchar binary varbinary nchar nvarchar character varying text blob bit tinyint "
        "smallint mediumint int integer bigint decimal dec numeric fixed float double real "
        "precision year time datetime timestamp vector now current_timestamp localtimestamp";

    walk->defines |= !walk->before[0].kind && is_one_of(token, "create alter");
    if (is_symbol(token, '(')) {
        walk->in_size = walk->defines && (is_one_of(&walk->before[0], types) ||
                                          (walk->key_depth && walk->depth == walk->key_depth &&
                                           walk->before[0].kind != MKB_TOKEN_SYMBOL));
        walk->depth++;
    } else if (token->kind != MKB_TOKEN_INTEGER && !is_symbol(token, ',')) {
        walk->in_size = false;
    }
    walk->depth -= walk->depth && is_symbol(token, ')');
    if (walk->key_depth > walk->depth && (is_symbol(token, ')') || is_symbol(token, ',')))
        walk->key_depth = 0;
    if (is_one_of(token, "key index unique"))
        walk->key_depth = walk->depth + 1;
    else if (is_one_of(token, "check default as"))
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

/* A word beside one @ names an account or a user variable. */
static bool is_personal(const struct mkb_token *token, struct mkb_slice text)
{
    size_t start = token->span.start, end = token->span.end;

    return (end < text.size && text.data[end] == '@') ||
           (start && text.data[start - 1] == '@' && (start < 2 || text.data[start - 2] != '@'));
}

static void mask_token(struct mkb_cipher *cipher, const struct mkb_token *token,
                       struct mkb_slice text, uint8_t *copy)
{
    size_t size = token->text.size;
    uint8_t *own = size ? copy + (token->text.data - text.data) : copy;

    if (token->kind == MKB_TOKEN_STRING && is_password_hash(token->text))
        mask_hex(cipher, own + 1, size - 1, "0123456789ABCDEF");
    else if (token->kind == MKB_TOKEN_STRING)
        mkb_mask_string(cipher, own, size);
    else if (token->kind >= MKB_TOKEN_INTEGER && token->kind <= MKB_TOKEN_REAL)
        mask_number(cipher, own, size);
    else if (token->kind == MKB_TOKEN_HEX)
        mask_hex(cipher, own, size, "0123456789abcdef");
    else if (token->kind == MKB_TOKEN_BITS)
        memset(own, '0', size);
    else if (token->kind != MKB_TOKEN_SYMBOL && is_personal(token, text) &&
             !(token->kind == MKB_TOKEN_WORD && is_one_of(token, "set select into")))
        mkb_cipher_text(cipher, own, size);
}

bool mkb_mask_sql(struct mkb_cipher *cipher, struct mkb_slice text, uint8_t *copy,
                  const struct mkb_sql_options *options, bool *is_understood, struct mkb_error *err)
{
    struct mkb_statement statement = {0};
    struct mkb_arena arena = {0};
    struct mkb_error fault = {0};
    struct mkb_lexer lexer = {text, .options = options, .statement = &statement, .arena = &arena,
                              .err = &fault};
    struct sql_walk walk = {0};
    size_t done = 0;

    while (*is_understood && (*is_understood = mkb_lexer_next(&lexer)) && lexer.token.kind) {
        blank(copy + done, lexer.token.span.start - done);
        if (!is_definition(&walk, &lexer.token))
            mask_token(cipher, &lexer.token, text, copy);
        walk_past(&walk, &lexer.token);
        done = lexer.token.span.end;
    }
    blank(copy + done, text.size - done);
    mkb_arena_free(&arena);
    return fault.status != MKB_NO_MEMORY || mkb_fail_memory(err);
}
