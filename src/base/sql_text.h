/* Names and literals as SQL spells them. */
#ifndef MKB_BASE_SQL_TEXT_H
#define MKB_BASE_SQL_TEXT_H

#include "base/buf.h"

/* Between two `quote`s, which is doubled inside: a backtick, or '"' under ANSI_QUOTES. */
void mkb_put_sql_name(struct mkb_buf *out, struct mkb_slice name, uint8_t quote);

/* A string literal. A quote in it becomes `quote`: the server writes '' or \' by turns. */
void mkb_put_sql_string(struct mkb_buf *out, struct mkb_slice text, const char *quote);

/* b'101', with no zeros in front. */
void mkb_put_sql_bits(struct mkb_buf *out, uint64_t bits);

#endif
