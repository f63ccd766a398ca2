#include "scenario/hazards.h"

#include "scenario/source.h"
#include "scenario/sql_pieces.h"
#include "scenario/yaml_text.h"
#include "sql/parser.h"

#define USE_A_BLOCK "write | and then the SQL on lines of its own"

static bool fail_at(const struct mkb_yaml *sql, const uint8_t *place, const char *message,
                    struct mkb_error *err)
{
    mkb_fail(err, MKB_INVALID, "%s", message);
    return mkb_source_blame(sql->source, (size_t)(place - sql->source->text.data), err);
}

/* Whether YAML made a space of a line break before `end`, and not where a library wraps lines. */
static bool folds_by_hand(struct mkb_yaml_walk *walk, size_t end)
{
    const struct mkb_yaml *sql = walk->scalar;
    bool by_hand = false;

    while (!by_hand && walk->in_value < end && walk->in_source < sql->end) {
        size_t from = walk->in_source, at = walk->in_value;

        walk->passed_break = false;
        mkb_yaml_walk_to(walk, at + 1);
        by_hand = walk->passed_break && !mkb_yaml_library_breaks_at(sql, from);
    }
    return by_hand;
}

static bool check_folds(const struct mkb_yaml *sql, const struct mkb_sql_options *options,
                        struct mkb_error *err)
{
    struct mkb_yaml_walk walk = mkb_yaml_walk_start(sql);

    for (size_t at = 0; at < sql->text.size;) {
        struct mkb_piece piece = mkb_sql_piece(sql->text, at, 0, options);
        bool is_string = piece.kind == MKB_PIECE_QUOTED && !piece.open;

        if (is_string || piece.kind == MKB_PIECE_LINE_COMMENT) {
            const uint8_t *place = sql->source->text.data + mkb_yaml_walk_to(&walk, at);
            size_t end =
                at + mkb_slice_trim(mkb_slice_of(sql->text.data + at, piece.end - at)).size;

            mkb_yaml_walk_to(&walk, at + 1);
            if (is_string && folds_by_hand(&walk, end))
                return fail_at(sql, place,
                               "YAML turns the line break in this string into a space; keep the "
                               "string on one line, or " USE_A_BLOCK,
                               err);
            walk.passed_break = false;
            mkb_yaml_walk_to(&walk, end);
            if (walk.passed_break)
                return fail_at(sql, place,
                               "YAML joins these lines, so this comment would swallow the SQL "
                               "after it; " USE_A_BLOCK,
                               err);
        }
        at = piece.end;
    }
    return true;
}

/* Fails only for want of memory. */
static bool is_sql(struct mkb_slice text, const struct mkb_sql_options *options, bool *valid,
                   struct mkb_error *err)
{
    struct mkb_arena arena = {0};
    struct mkb_error why = {0};
    size_t used = 0;

    for (*valid = true; *valid && text.size; text = mkb_slice_after(text, used))
        *valid = mkb_sql_parse(text, options, &arena, &used, &why);
    mkb_arena_free(&arena);
    return why.status != MKB_NO_MEMORY || mkb_fail_memory(err);
}

/*
 * An escape that SQL lacks and that is spelt as libraries spell it. `\xe9` is not one: a person may
 * mean that byte by it, and would get the two of U+00E9.
 */
static bool is_meant_for_yaml(struct mkb_slice escape)
{
    if (escape.data[0] != 'x')
        return strchr("uU\r\n", escape.data[0]);
    return escape.size > 2 &&
           (escape.data[1] < '8' || (escape.data[1] < 'a' && escape.data[2] < 'a'));
}

/* YAML and SQL agree on \n, \t and the like. Others matter only if the text is SQL both ways. */
static bool check_escapes(const struct mkb_yaml *sql, struct mkb_slice typed,
                          const struct mkb_sql_options *options, struct mkb_error *err)
{
    const uint8_t *doubtful = NULL;
    bool ambiguous = false;

    for (size_t i = 0; i + 1 < typed.size; i++) {
        if (typed.data[i] != '\\')
            continue;
        if (is_meant_for_yaml(mkb_slice_after(typed, ++i)))
            return true;
        if (!doubtful && !strchr("\"nrtb0/\t ", typed.data[i]))
            doubtful = typed.data + i - 1;
    }
    if (doubtful && !is_sql(typed, options, &ambiguous, err))
        return false;
    return !ambiguous || fail_at(sql, doubtful,
                                 "in double quotes YAML takes this backslash before SQL sees it; "
                                 "leave the quotes out, or " USE_A_BLOCK,
                                 err);
}

static bool check_doubled_quotes(const struct mkb_yaml *sql, struct mkb_slice typed,
                                 const struct mkb_sql_options *options, struct mkb_error *err)
{
    const uint8_t *quotes = memchr(typed.data, '\'', typed.size);
    bool ambiguous = false;

    if (quotes && !is_sql(typed, options, &ambiguous, err))
        return false;
    return !ambiguous ||
           fail_at(
               sql, quotes,
               "in single quotes YAML turns '' into ', but this is SQL with the '' as it stands "
               "too; leave the outer quotes out, or " USE_A_BLOCK,
               err);
}

/* The YAML comment after a plain scalar, from its # on; or nothing. */
static struct mkb_slice comment_after(const struct mkb_yaml *sql)
{
    struct mkb_slice file = sql->source->text;
    size_t start = sql->end, end;

    while (start < file.size && (file.data[start] == ' ' || file.data[start] == '\t'))
        start++;
    if (sql->style != MKB_YAML_PLAIN || start == file.size || file.data[start] != '#')
        return (struct mkb_slice){0};
    for (end = start; end < file.size && file.data[end] != '\n' && file.data[end] != '\r';)
        end++;
    return mkb_slice_of(file.data + start, end - start);
}

static bool check_comment(const struct mkb_yaml *sql, const struct mkb_sql_options *options,
                          struct mkb_error *err)
{
    struct mkb_slice comment = comment_after(sql);
    struct mkb_buf whole = {0};
    size_t at = 0;
    bool cut = false;

    while (at + 6 < comment.size && !mkb_slice_is(mkb_slice_of(comment.data + at, 6), "where "))
        at++;
    if (at + 6 >= comment.size)
        return true;
    mkb_put_slice(&whole, sql->text);
    mkb_put_byte(&whole, ' ');
    mkb_put_bytes(&whole, comment.data + at, comment.size - at);

    bool ok = mkb_buf_check(&whole, err) && is_sql(mkb_buf_slice(&whole), options, &cut, err);

    mkb_buf_free(&whole);
    return ok && (!cut || fail_at(sql, comment.data,
                                  "this # starts a comment, so the statement has lost its WHERE; "
                                  "remove the #, or put the comment on a line of its own",
                                  err));
}

bool mkb_check_spelling(const struct mkb_yaml *sql, const struct mkb_sql_options *options,
                        struct mkb_error *err)
{
    struct mkb_slice typed = mkb_yaml_typed(sql);

    if (sql->binary || sql->style == MKB_YAML_LITERAL)
        return true;
    if ((typed.size != sql->text.size || !mkb_slice_equal(typed, sql->text)) &&
        !check_folds(sql, options, err))
        return false;
    if (sql->style == MKB_YAML_DOUBLE_QUOTED)
        return check_escapes(sql, typed, options, err);
    if (sql->style == MKB_YAML_SINGLE_QUOTED)
        return check_doubled_quotes(sql, typed, options, err);
    return check_comment(sql, options, err);
}

void mkb_hint_at_spelling(const struct mkb_yaml *sql, struct mkb_error *err)
{
    struct mkb_slice file = sql->source->text, text = mkb_slice_trim(sql->text);
    size_t word = strlen("DELIMITER");

    if (comment_after(sql).size)
        mkb_error_append(err, "; YAML reads ' #' as the start of a comment, so if that is part "
                              "of the SQL, " USE_A_BLOCK);
    else if (sql->style == MKB_YAML_PLAIN && sql->end < file.size && file.data[sql->end] == ',')
        mkb_error_append(err,
                         "; inside { } or [ ] a comma ends a value, so put SQL in double quotes");
    else if (text.size > word && mkb_slice_is(mkb_slice_of(text.data, word), "DELIMITER"))
        mkb_error_append(err, "; a step needs no DELIMITER, even for BEGIN ... END");
    else if (sql->style == MKB_YAML_PLAIN &&
             memchr(file.data + sql->start, '\n', sql->end - sql->start))
        mkb_error_append(err,
                         "; YAML has joined these lines, so check that each step has its '- '");
}
