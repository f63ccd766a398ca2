/* Numbers and untrusted bytes as text, and back. None of it depends on the locale. */
#ifndef MKB_BASE_TEXT_H
#define MKB_BASE_TEXT_H

#include "base/buf.h"

void mkb_put_uint(struct mkb_buf *out, uint64_t value);
void mkb_put_int(struct mkb_buf *out, int64_t value);

/* With zeros in front, up to `digits`. */
void mkb_put_padded(struct mkb_buf *out, uint64_t value, size_t digits);

/* Two lower-case digits a byte. */
void mkb_put_hex(struct mkb_buf *out, struct mkb_slice bytes);

/* With its ASCII letters as capitals. */
void mkb_put_upper(struct mkb_buf *out, struct mkb_slice text);

/* A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void mkb_put_json_string(struct mkb_buf *out, struct mkb_slice utf8);
/* The same without the quotes. Tells whether it was all UTF-8. */
bool mkb_put_json_escaped(struct mkb_buf *out, struct mkb_slice utf8);

/* For a terminal: bytes that are not UTF-8, and control characters not in `keep`, become \xNN. */
void mkb_put_printable(struct mkb_buf *out, struct mkb_slice text, const char *keep);

/* Decimal digits and nothing else; false also on overflow. */
bool mkb_parse_uint(struct mkb_slice digits, uint64_t *value);

/* 0 to 15, or -1. */
int mkb_hex_digit(uint8_t c);

/* Appends the bytes that pairs of hex digits spell; false if `digits` is anything else. */
bool mkb_parse_hex(struct mkb_slice digits, struct mkb_buf *out);

/* The size of the character that starts `text`, or 0 if that is not well-formed UTF-8. */
size_t mkb_utf8_decode(struct mkb_slice text, uint32_t *code_point);
void mkb_put_utf8(struct mkb_buf *out, uint32_t code_point);
bool mkb_is_utf8(struct mkb_slice text);

#endif
