/* Characters as numbers, and the names of the tables' rows. Not for use outside this folder. */
#ifndef MKB_DIALECT_CHARSET_CODES_H
#define MKB_DIALECT_CHARSET_CODES_H

#include "dialect/charset.h"

enum mkb_charset_index {
#define CHARSET(name, ...) MKB_CHARSET_##name,
#include "dialect/charsets.def"
#undef CHARSET
    MKB_CHARSET_COUNT
};

enum mkb_order {
    MKB_ORDER_unknown,
    MKB_ORDER_bytes,
#define ORDER(name, ...) MKB_ORDER_##name,
#include "dialect/tables/orders.def"
#undef ORDER
    MKB_ORDER_COUNT
};

extern const struct mkb_charset mkb_charsets[MKB_CHARSET_COUNT];

static inline bool mkb_charset_is_unicode(const struct mkb_charset *charset)
{
    return charset->encoding >= MKB_ENCODING_UTF8 && charset->encoding <= MKB_ENCODING_UTF32;
}

/*
 * A character's code is its code point in a Unicode set, and its bytes as a big-endian number in
 * any other. Reading gives what mkb_char_size does; writing is false if the set has no such code.
 */
size_t mkb_char_read(const struct mkb_charset *charset, struct mkb_slice text, uint32_t *code);
bool mkb_char_write(struct mkb_buf *out, const struct mkb_charset *charset, uint32_t code);

#endif
