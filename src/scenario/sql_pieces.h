/* SQL as the mysql client sees it: code, quoted text and comments, but no grammar. */
#ifndef MKB_SCENARIO_SQL_PIECES_H
#define MKB_SCENARIO_SQL_PIECES_H

#include "sql/ast.h"

enum mkb_piece_kind {
    MKB_PIECE_CODE, /* version comments and hints too, which are for the server */
    MKB_PIECE_QUOTED,
    MKB_PIECE_LINE_COMMENT, /* without its line break */
    MKB_PIECE_BLOCK_COMMENT,
};

struct mkb_piece {
    enum mkb_piece_kind kind;
    size_t end;
    bool open; /* the text ends inside it */
};

/* The piece that starts at `at`, before the end of `text`. Code ends at a later `stop` byte too. */
struct mkb_piece mkb_sql_piece(struct mkb_slice text, size_t at, uint8_t stop,
                               const struct mkb_sql_options *options);

/* The offset of the first thing from `at` on that is no space or comment. */
size_t mkb_sql_skip_comments(struct mkb_slice text, size_t at,
                             const struct mkb_sql_options *options);

#endif
