#include "scenario/sql_pieces.h"

#include "dialect/charset.h"
#include "dialect/sql_mode.h"

static uint8_t byte_at(struct mkb_slice text, size_t at)
{
    return at < text.size ? text.data[at] : 0;
}

static size_t character_size(struct mkb_slice text, size_t at, const struct mkb_charset *charset)
{
    size_t size = text.data[at] < 0x80 ? 1 : mkb_char_size(charset, mkb_slice_after(text, at));

    return size ? size : 1;
}

static struct mkb_piece quoted(struct mkb_slice text, size_t at,
                               const struct mkb_sql_options *options)
{
    uint8_t quote = text.data[at++];
    bool escapes = quote != '`' && !(options->sql_mode & MKB_MODE_NO_BACKSLASH_ESCAPES);

    while (at < text.size && options->charset->hides_ascii) {
        if (text.data[at] == quote)
            return (struct mkb_piece){MKB_PIECE_QUOTED, at + 1};
        at += escapes && text.data[at] == '\\' ? 2 : character_size(text, at, options->charset);
    }
    for (const uint8_t *end;
         at < text.size && (end = memchr(text.data + at, quote, text.size - at));) {
        size_t backslashes = 0;

        while (escapes && *(end - 1 - backslashes) == '\\')
            backslashes++;
        at = (size_t)(end - text.data) + 1;
        if (backslashes % 2 == 0)
            return (struct mkb_piece){MKB_PIECE_QUOTED, at};
    }
    return (struct mkb_piece){MKB_PIECE_QUOTED, text.size, true};
}

static struct mkb_piece up_to(enum mkb_piece_kind kind, struct mkb_slice text, size_t at,
                              const char *mark, size_t kept)
{
    const uint8_t *end = memmem(text.data + at, text.size - at, mark, strlen(mark));

    return (struct mkb_piece){kind, end ? (size_t)(end - text.data) + kept : text.size, !end};
}

struct mkb_piece mkb_sql_piece(struct mkb_slice text, size_t at, uint8_t stop,
                               const struct mkb_sql_options *options)
{
    static const bool ends_code[256] = {
        ['\''] = true, ['"'] = true, ['`'] = true, ['#'] = true, ['-'] = true, ['/'] = true};
    uint8_t first = text.data[at], second = byte_at(text, at + 1), third = byte_at(text, at + 2);

    if (first == '\'' || first == '"' || first == '`')
        return quoted(text, at, options);
    if (first == '#' || (first == '-' && second == '-' && (!third || mkb_is_space(third))))
        return up_to(MKB_PIECE_LINE_COMMENT, text, at, "\n", 0);
    if (first == '/' && second == '*' && third != '!' &&
        !(third == 'M' && byte_at(text, at + 3) == '!' &&
          mkb_dialect_runs_comment(options->dialect, 0, true)))
        return up_to(third == '+' ? MKB_PIECE_CODE : MKB_PIECE_BLOCK_COMMENT, text, at + 2, "*/",
                     2);

    bool wide = options->charset->hides_ascii;

    do
        at += wide ? character_size(text, at, options->charset) : 1;
    while (at < text.size && !ends_code[text.data[at]] && text.data[at] != stop);
    return (struct mkb_piece){MKB_PIECE_CODE, at};
}

size_t mkb_sql_skip_comments(struct mkb_slice text, size_t at,
                             const struct mkb_sql_options *options)
{
    while (at < text.size) {
        uint8_t first = text.data[at];

        if (mkb_is_space(first)) {
            at++;
            continue;
        }
        if (first != '#' && first != '-' && first != '/')
            break;

        struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);

        if (piece.kind != MKB_PIECE_LINE_COMMENT &&
            (piece.kind != MKB_PIECE_BLOCK_COMMENT || piece.open))
            break;
        at = piece.end;
    }
    return at;
}
