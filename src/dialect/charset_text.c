/* Where the characters of a text begin and end. */
#include "base/text.h"
#include "dialect/charset_codes.h"

enum {
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    AFTER_SURROGATES = 0xe000,
    LAST_OF_BMP = 0xffff,
    LAST_CODE_POINT = 0x10ffff,
};

#define HIGH_BITS UINT64_C(0x8080808080808080)

size_t mkb_ascii_run(struct mkb_slice text)
{
    size_t run = 0;

    while (run + 8 <= text.size && !(mkb_load_le(text.data + run, 8) & HIGH_BITS))
        run += 8;
    if (run + 8 > text.size && text.size >= 8 &&
        !(mkb_load_le(text.data + text.size - 8, 8) & HIGH_BITS))
        return text.size;
    while (run < text.size && text.data[run] < 0x80)
        run++;
    return run;
}

static bool in(uint32_t value, uint32_t first, uint32_t last)
{
    return value >= first && value <= last;
}

/* For a first byte above 0x7f. Bytes past the end read as zero, which continues no character. */
static size_t east_asian_size(enum mkb_encoding encoding, struct mkb_slice text)
{
    uint8_t b[4] = {0};

    memcpy(b, text.data, MKB_MIN(text.size, sizeof b));
    bool low_tail = in(b[1], 0x40, 0x7e), high_tail = in(b[1], 0xa1, 0xfe), pair = false;

    switch (encoding) {
    case MKB_ENCODING_BIG5:
        pair = in(b[0], 0xa1, 0xf9) && (low_tail || high_tail);
        break;
    case MKB_ENCODING_SJIS:
        if (in(b[0], 0xa1, 0xdf))
            return 1;
        pair = (in(b[0], 0x81, 0x9f) || in(b[0], 0xe0, 0xfc)) && (low_tail || in(b[1], 0x80, 0xfc));
        break;
    case MKB_ENCODING_EUCJP:
        if (b[0] == 0x8f)
            return high_tail && in(b[2], 0xa1, 0xfe) ? 3 : 0;
        pair = b[0] == 0x8e ? in(b[1], 0xa1, 0xdf) : in(b[0], 0xa1, 0xfe) && high_tail;
        break;
    case MKB_ENCODING_EUCKR:
        pair = in(b[0], 0x81, 0xfe) && (mkb_is_letter(b[1]) || in(b[1], 0x81, 0xfe));
        break;
    case MKB_ENCODING_GB2312:
        pair = in(b[0], 0xa1, 0xf7) && high_tail;
        break;
    default:
        if (!in(b[0], 0x81, 0xfe))
            return 0;
        if (encoding == MKB_ENCODING_GB18030 && mkb_is_digit(b[1]))
            return in(b[2], 0x81, 0xfe) && mkb_is_digit(b[3]) ? 4 : 0;
        pair = low_tail || in(b[1], 0x80, 0xfe);
    }
    return pair ? 2 : 0;
}

static uint32_t load_unit(const struct mkb_charset *charset, const uint8_t *at)
{
    return (uint32_t)(charset->encoding == MKB_ENCODING_UTF16LE
                          ? mkb_load_le(at, 2)
                          : mkb_load_be(at, charset->min_bytes));
}

static size_t read_wide(const struct mkb_charset *charset, struct mkb_slice text, uint32_t *code)
{
    *code = load_unit(charset, text.data);
    if (charset->min_bytes == charset->max_bytes)
        return *code <= LAST_CODE_POINT ? charset->min_bytes : 0;
    if (!in(*code, HIGH_SURROGATES, AFTER_SURROGATES - 1))
        return 2;

    uint32_t low = text.size < 4 ? 0 : load_unit(charset, text.data + 2);

    if (*code >= LOW_SURROGATES || !in(low, LOW_SURROGATES, AFTER_SURROGATES - 1))
        return 0;
    *code = LAST_OF_BMP + 1 + ((*code - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
    return 4;
}

size_t mkb_char_read(const struct mkb_charset *charset, struct mkb_slice text, uint32_t *code)
{
    size_t size;

    if (text.size < charset->min_bytes)
        return 0;
    if (charset->min_bytes > 1)
        return read_wide(charset, text, code);
    *code = text.data[0];
    if (*code < 0x80 || charset->max_bytes == 1)
        return 1;
    if (charset->encoding == MKB_ENCODING_UTF8) {
        size = mkb_utf8_decode(text, code);
        return size <= charset->max_bytes ? size : 0;
    }
    size = east_asian_size(charset->encoding, text);
    *code = (uint32_t)mkb_load_be(text.data, size);
    return size;
}

static void put_unit(struct mkb_buf *out, const struct mkb_charset *charset, uint32_t unit)
{
    if (charset->encoding == MKB_ENCODING_UTF16LE)
        mkb_put_le(out, unit, 2);
    else
        mkb_put_be(out, unit, charset->min_bytes);
}

bool mkb_char_write(struct mkb_buf *out, const struct mkb_charset *charset, uint32_t code)
{
    if (!mkb_charset_is_unicode(charset)) {
        mkb_put_be(out, code, 1 + (code > 0xff) + (code > 0xffff) + (code > 0xffffff));
    } else if (code > LAST_OF_BMP && charset->max_bytes < 4) {
        return false;
    } else if (charset->encoding == MKB_ENCODING_UTF8) {
        if (in(code, HIGH_SURROGATES, AFTER_SURROGATES - 1))
            return false;
        mkb_put_utf8(out, code);
    } else if (code > LAST_OF_BMP && charset->min_bytes == 2) {
        put_unit(out, charset, HIGH_SURROGATES + ((code - LAST_OF_BMP - 1) >> 10));
        put_unit(out, charset, LOW_SURROGATES + (code & 0x3ff));
    } else {
        put_unit(out, charset, code);
    }
    return true;
}

size_t mkb_char_size(const struct mkb_charset *charset, struct mkb_slice text)
{
    uint32_t code;

    return mkb_char_read(charset, text, &code);
}

/* Passes up to `*chars` characters and counts them off; stops at an ill-formed one if `strict`. */
static size_t walk(const struct mkb_charset *charset, struct mkb_slice text, size_t *chars,
                   bool strict)
{
    size_t done = 0;

    while (*chars && done < text.size) {
        struct mkb_slice rest = mkb_slice_after(text, done);

        if (charset->min_bytes == 1 && (rest.data[0] < 0x80 || charset->max_bytes == 1)) {
            rest.size = MKB_MIN(rest.size, *chars);
            size_t run = charset->max_bytes == 1 ? rest.size : mkb_ascii_run(rest);

            done += run;
            *chars -= run;
            continue;
        }
        size_t size = mkb_char_size(charset, rest);

        if (!size && strict)
            break;
        done += size ? size : MKB_MIN(charset->min_bytes, rest.size);
        --*chars;
    }
    return done;
}

size_t mkb_charset_span(const struct mkb_charset *charset, struct mkb_slice text, size_t max_chars)
{
    return walk(charset, text, &max_chars, true);
}

size_t mkb_charset_length(const struct mkb_charset *charset, struct mkb_slice text)
{
    size_t left = SIZE_MAX;

    walk(charset, text, &left, false);
    return SIZE_MAX - left;
}

struct mkb_slice mkb_charset_left(const struct mkb_charset *charset, struct mkb_slice text,
                                  size_t chars)
{
    return chars >= text.size ? text : mkb_slice_of(text.data, walk(charset, text, &chars, false));
}

struct mkb_slice mkb_charset_trim(const struct mkb_charset *charset, struct mkb_slice text)
{
    size_t unit = charset->min_bytes;

    while (text.size >= unit && load_unit(charset, text.data + text.size - unit) == ' ')
        text.size -= unit;
    return text;
}

void mkb_charset_repeat(struct mkb_buf *out, const struct mkb_charset *charset, char ascii,
                        size_t count)
{
    if (charset->min_bytes == 1) {
        mkb_put_repeat(out, (uint8_t)ascii, count);
        return;
    }
    while (count-- && !out->failed)
        put_unit(out, charset, (uint8_t)ascii);
}
