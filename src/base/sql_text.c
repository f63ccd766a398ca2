#include "base/sql_text.h"

void mkb_put_sql_name(struct mkb_buf *out, struct mkb_slice name, uint8_t quote)
{
    mkb_put_byte(out, quote);
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == quote)
            mkb_put_byte(out, quote);
        mkb_put_byte(out, name.data[i]);
    }
    mkb_put_byte(out, quote);
}

void mkb_put_sql_string(struct mkb_buf *out, struct mkb_slice text, const char *quote)
{
    mkb_put_byte(out, '\'');
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = text.data[i];
        const char *escape = c == '\''   ? quote
                             : c == '\\' ? "\\\\"
                             : c == '\n' ? "\\n"
                             : c == '\r' ? "\\r"
                             : c == 0    ? "\\0"
                                         : NULL;

        if (escape)
            mkb_put_text(out, escape);
        else
            mkb_put_byte(out, c);
    }
    mkb_put_byte(out, '\'');
}

void mkb_put_sql_bits(struct mkb_buf *out, uint64_t bits)
{
    mkb_put_text(out, "b'");
    for (int bit = 63 - __builtin_clzll(bits | 1); bit >= 0; bit--)
        mkb_put_byte(out, '0' + (bits >> bit & 1));
    mkb_put_byte(out, '\'');
}
