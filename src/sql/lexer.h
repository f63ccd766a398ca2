/* Cuts SQL text into tokens, as the server does under a given sql_mode and character set. */
#ifndef MKB_SQL_LEXER_H
#define MKB_SQL_LEXER_H

#include "sql/ast.h"

enum mkb_token_kind {
    MKB_TOKEN_END,
    MKB_TOKEN_WORD,
    MKB_TOKEN_QUOTED_NAME,
    MKB_TOKEN_STRING,
    MKB_TOKEN_INTEGER,
    MKB_TOKEN_DECIMAL,
    MKB_TOKEN_REAL,
    MKB_TOKEN_HEX,
    MKB_TOKEN_BITS,
    MKB_TOKEN_SYMBOL,
};

struct mkb_token {
    enum mkb_token_kind kind;
    uint8_t quote;    /* of a string or a quoted name */
    bool has_escapes; /* a backslash or a doubled quote */
    struct mkb_span span;
    struct mkb_slice text; /* without quotes, and without the 0x or b of a literal */
};

/* Copy the struct to come back to a place. */
struct mkb_lexer {
    struct mkb_slice input;
    uint32_t at;
    const struct mkb_sql_options *options;
    bool in_version_comment;
    struct mkb_token token;
    struct mkb_span comment;         /* the first ordinary one between `token` and the one before */
    struct mkb_statement *statement; /* its `hidden` list is filled */
    struct mkb_arena *arena;
    struct mkb_error *err;
};

/* Replaces `token` by the next. */
bool mkb_lexer_next(struct mkb_lexer *lexer);

/* The bytes that a string, quoted name, hex or bit literal stands for. */
bool mkb_lexer_token_bytes(const struct mkb_lexer *lexer, struct mkb_slice *bytes);

#endif
