/* UPPER and LOWER. Collations follow different Unicode versions; this covers where they agree. */
#include <unicase.h>

#include "dialect/charset_codes.h"

static bool is_settled_letter(uint32_t c)
{
    return c < 0x180 || (c >= 0x386 && c <= 0x3ce) || (c >= 0x400 && c <= 0x45f) ||
           (c >= 0x490 && c <= 0x4bf) || (c >= 0x1ea0 && c <= 0x1ef9) || c == 0x1a0 || c == 0x1a1 ||
           c == 0x1af || c == 0x1b0;
}

static uint32_t change_cp1251(uint32_t code, bool upper)
{
    /* The letters outside the two main rows, upper case before lower. */
    static const char pairs[] = "\x80\x90\x81\x83\x8a\x9a\x8c\x9c\x8d\x9d\x8e\x9e\x8f\x9f\xa1\xa2"
                                "\xa3\xbc\xa5\xb4\xa8\xb8\xaa\xba\xaf\xbf\xb2\xb3\xbd\xbe";
    const char *found = strchr(pairs, (int)code);

    if (code >= 0xc0)
        return upper ? code & ~0x20U : code | 0x20;
    return found ? (uint8_t)pairs[(found - pairs) / 2 * 2 + !upper] : code;
}

static bool change_code(const struct mkb_collation *collation, bool upper, uint32_t *code)
{
    const struct mkb_charset *charset = collation->charset;
    uint32_t changed = upper ? uc_toupper(*code) : uc_tolower(*code);

    if (*code < 0x80 && charset != &mkb_charsets[MKB_CHARSET_swe7]) {
        if ((*code == 'i' || *code == 'I') && strstr(collation->name, "turkish"))
            return false;
    } else if (charset->encoding == MKB_ENCODING_LATIN1) {
        if (changed > 0xff)
            changed = *code;
    } else if (strcmp(collation->name, "cp1251_general_ci") == 0) {
        changed = change_cp1251(*code, upper);
    } else if (!mkb_charset_is_unicode(charset) ||
               (changed != *code && !is_settled_letter(*code))) {
        return false;
    }
    *code = changed;
    return true;
}

bool mkb_collation_change_case(struct mkb_buf *out, const struct mkb_collation *collation,
                               struct mkb_slice text, bool upper, struct mkb_error *err)
{
    while (text.size) {
        uint32_t code = 0;
        size_t size = mkb_char_read(collation->charset, text, &code);

        if (!size || (!mkb_collation_is_binary(collation) && !change_code(collation, upper, &code)))
            return mkb_refuse(err,
                              "the %s case of character 0x%X in %s is not implemented; write the "
                              "text out in that case",
                              upper ? "upper" : "lower", code, collation->name);
        mkb_char_write(out, collation->charset, code);
        text = mkb_slice_after(text, size);
    }
    return mkb_buf_check(out, err);
}
