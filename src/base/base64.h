/* Bytes as base64 text. */
#ifndef MKB_BASE_BASE64_H
#define MKB_BASE_BASE64_H

#include "base/buf.h"

/* `line_break` goes between lines of 76 characters; with "" there is one line. */
void mkb_put_base64(struct mkb_buf *out, struct mkb_slice bytes, const char *line_break);

#endif
