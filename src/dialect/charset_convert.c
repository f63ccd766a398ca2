/*
 * Conversion, a character at a time through its code point. The Unicode sets, ascii and latin1 need
 * no table. The others go through iconv, but for the codes on which the server disagrees with it.
 */
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "dialect/charset_codes.h"

#define NO_CODE UINT32_MAX

/* `first` and the `more` codes after it give `result` and those after that, or all give NO_CODE. */
struct override {
    uint32_t first, more, result;
};

struct overrides {
    const struct override *runs;
    size_t count;
};

static const struct {
    struct overrides decode, encode;
} server_overrides[MKB_CHARSET_COUNT] = {
#define OVERRIDES(charset, direction, ...)                                                         \
    [MKB_CHARSET_##charset].direction = {(const struct override[])__VA_ARGS__,                     \
                                         MKB_COUNT(((const struct override[])__VA_ARGS__))},
#include "dialect/tables/conversions.def"
#undef OVERRIDES
};

/* The server's latin1 is Windows-1252, with the five gaps there standing for themselves. */
static const uint16_t latin1_from_0x80[32] = {
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
};

/* One half of a conversion: a set's codes to code points, or back if `encodes`. */
struct mapping {
    const struct mkb_charset *charset;
    bool encodes;
    iconv_t iconv; /* NULL where none is needed */
};

static bool mapping_open(struct mapping *mapping, struct mkb_error *err)
{
    const char *name = mapping->charset->iconv_name;

    if (!*name)
        return true;
    iconv_t opened = mapping->encodes ? iconv_open(name, "UCS-4") : iconv_open("UCS-4", name);

    if ((intptr_t)opened != -1) {
        mapping->iconv = opened;
        return true;
    }
    if (errno == ENOMEM)
        return mkb_fail_memory(err);
    return mkb_refuse(err, "this system's iconv lacks %s, which character set %s needs", name,
                      mapping->charset->name);
}

static void mapping_close(const struct mapping *mapping)
{
    if (mapping->iconv)
        iconv_close(mapping->iconv);
}

static int compare_override(const void *code, const void *element)
{
    const struct override *run = element;
    uint32_t wanted = *(const uint32_t *)code;

    return wanted < run->first ? -1 : wanted > run->first + run->more;
}

static uint32_t map_by_iconv(const struct mapping *mapping, uint32_t code)
{
    size_t index = (size_t)(mapping->charset - mkb_charsets);
    const struct overrides *table =
        mapping->encodes ? &server_overrides[index].encode : &server_overrides[index].decode;
    const struct override *run =
        table->count ? bsearch(&code, table->runs, table->count, sizeof *run, compare_override)
                     : NULL;

    if (run)
        return run->result == NO_CODE ? NO_CODE : run->result + (code - run->first);

    uint8_t in[4], out[4];
    size_t in_size = sizeof in, room = sizeof out;
    char *in_at = (char *)in, *out_at = (char *)out;

    mkb_store_be(in, code, sizeof in);
    for (; !mapping->encodes && in_size > 1 && !*in_at; in_size--)
        in_at++;
    if (iconv(mapping->iconv, &in_at, &in_size, &out_at, &room) || room == sizeof out)
        return NO_CODE;
    return (uint32_t)mkb_load_be(out, sizeof out - room);
}

static uint32_t map_latin1(uint32_t code, bool encodes)
{
    if (code < 0x80 || (code >= 0xa0 && code <= 0xff))
        return code;
    if (!encodes)
        return latin1_from_0x80[code - 0x80];
    for (uint32_t i = 0; i < MKB_COUNT(latin1_from_0x80); i++) {
        if (latin1_from_0x80[i] == code)
            return 0x80 + i;
    }
    return NO_CODE;
}

static uint32_t map(const struct mapping *mapping, uint32_t code)
{
    if (code == NO_CODE || mkb_charset_is_unicode(mapping->charset))
        return code;
    if (mapping->iconv)
        return map_by_iconv(mapping, code);
    if (mapping->charset->encoding == MKB_ENCODING_LATIN1)
        return map_latin1(code, mapping->encodes);
    return code < 0x80 ? code : NO_CODE;
}

bool mkb_charset_same_bytes(const struct mkb_charset *to, const struct mkb_charset *from,
                            struct mkb_slice text)
{
    return to == from || to->encoding == MKB_ENCODING_BINARY ||
           from->encoding == MKB_ENCODING_BINARY ||
           (to->keeps_ascii && from->keeps_ascii && mkb_is_ascii(text));
}

/* False if anything became '?'. */
static bool transcode(struct mkb_buf *out, const struct mapping *encoder,
                      const struct mapping *decoder, struct mkb_slice text)
{
    const struct mkb_charset *to = encoder->charset, *from = decoder->charset;
    bool exact = true, copies_ascii = to->keeps_ascii && from->keeps_ascii;

    while (text.size && !out->failed) {
        uint32_t code = text.data[0];
        size_t size = 1;

        if (code < 0x80 && copies_ascii) {
            mkb_put_byte(out, (uint8_t)code);
        } else {
            size = mkb_char_read(from, text, &code);
            code = size ? map(encoder, map(decoder, code)) : NO_CODE;
            if (code == NO_CODE || !mkb_char_write(out, to, code)) {
                mkb_char_write(out, to, '?');
                exact = false;
            }
        }
        text = mkb_slice_after(text, MKB_MAX(size, 1));
    }
    return exact;
}

bool mkb_charset_convert(struct mkb_buf *out, const struct mkb_charset *to,
                         const struct mkb_charset *from, struct mkb_slice text, bool *lossy,
                         struct mkb_error *err)
{
    struct mapping decoder = {.charset = from}, encoder = {.charset = to, .encodes = true};

    if (mkb_charset_same_bytes(to, from, text)) {
        if (from->encoding == MKB_ENCODING_BINARY && text.size % to->min_bytes)
            mkb_put_repeat(out, 0, to->min_bytes - text.size % to->min_bytes);
        mkb_put_slice(out, text);
        return mkb_buf_check(out, err);
    }
    bool ok = mapping_open(&decoder, err) && mapping_open(&encoder, err);

    if (ok && !transcode(out, &encoder, &decoder, text) && lossy)
        *lossy = true;
    mapping_close(&decoder);
    mapping_close(&encoder);
    return ok && mkb_buf_check(out, err);
}
