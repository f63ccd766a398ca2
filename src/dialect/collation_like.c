/* LIKE, which compares one character with one, and pads nothing. */
#include "dialect/charset_codes.h"

struct character {
    struct mkb_slice bytes;
    uint32_t code;
};

static struct character take_character(const struct mkb_charset *charset, struct mkb_slice *text)
{
    struct character taken = {*text, 0};

    taken.bytes.size = mkb_char_read(charset, *text, &taken.code);
    if (!taken.bytes.size)
        taken = (struct character){{text->data, 1}, UINT32_MAX};
    *text = mkb_slice_after(*text, taken.bytes.size);
    return taken;
}

static bool same_character(const struct mkb_collation *collation, struct character a,
                           struct character b, bool *same, struct mkb_error *err)
{
    const struct mkb_charset *charset = collation->charset;
    struct mkb_collation unpadded = *collation;
    bool ascii = a.code < 0x80 && b.code < 0x80;
    int order;

    *same = mkb_slice_equal(a.bytes, b.bytes);
    if (*same || collation->is_bin ||
        (!ascii && charset->max_bytes > 1 && !mkb_charset_is_unicode(charset)))
        return true;
    if (!ascii && collation->order == MKB_ORDER_latin1_german2_ci)
        return mkb_refuse(
            err, "LIKE on accented letters is not implemented for %s; use =", collation->name);
    unpadded.pads = false;
    if (!mkb_collation_compare(&unpadded, a.bytes, b.bytes, &order, err))
        return false;
    *same = order == 0;
    return true;
}

bool mkb_collation_like(const struct mkb_collation *collation, struct mkb_slice text,
                        struct mkb_slice pattern, struct mkb_slice escape, bool *matches,
                        struct mkb_error *err)
{
    const struct mkb_charset *charset = collation->charset;
    /* Only the last % ever needs to take more, so there is one place to go back to. */
    struct mkb_slice retry_text = {0}, retry_pattern = {0};

    while (text.size || pattern.size) {
        bool same = false;

        if (pattern.size) {
            struct character wanted = take_character(charset, &pattern);
            bool escaped = pattern.size && mkb_slice_equal(wanted.bytes, escape);

            if (wanted.code == '%') {
                retry_text = text;
                retry_pattern = pattern;
                continue;
            }
            if (escaped)
                wanted = take_character(charset, &pattern);
            if (text.size) {
                struct character found = take_character(charset, &text);

                same = !escaped && wanted.code == '_';
                if (!same && !same_character(collation, found, wanted, &same, err))
                    return false;
            }
        }
        if (same)
            continue;
        if (!retry_text.size) {
            *matches = false;
            return true;
        }
        take_character(charset, &retry_text);
        text = retry_text;
        pattern = retry_pattern;
    }
    *matches = true;
    return true;
}
