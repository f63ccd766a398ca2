#include "base/text.h"

#include <unistr.h>

enum {
    LONGEST_CHARACTER = 4,
};

static const char hex_digits[] = "0123456789abcdef";

/*
 * The eight digits of a number under 10^8, the first in the lowest byte: halved three times over.
 */
static uint64_t eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);

    return tens | (twos - 10 * tens) << 8;
}

void mkb_put_padded(struct mkb_buf *out, uint64_t value, size_t digits)
{
    enum {
        GROUP = 8,
        GROUP_LIMIT = 100000000
    };

    if (value >= GROUP_LIMIT || digits > GROUP) {
        mkb_put_padded(out, value / GROUP_LIMIT, digits > GROUP ? digits - GROUP : 1);
        value %= GROUP_LIMIT;
        digits = GROUP;
    }

    uint64_t text = eight_digits(value);
    size_t zeros = MKB_MIN((size_t)__builtin_ctzll(text | UINT64_C(1) << 56) / 8, GROUP - digits);
    uint8_t bytes[GROUP];

    mkb_store_le(bytes, (text | UINT64_C(0x3030303030303030)) >> 8 * zeros, GROUP);
    /* Copying a constant size is one move. */
    if (out->capacity - out->size > GROUP) {
        memcpy(out->data + out->size, bytes, GROUP);
        out->size += GROUP - zeros;
    } else {
        mkb_put_bytes(out, bytes, GROUP - zeros);
    }
}

void mkb_put_uint(struct mkb_buf *out, uint64_t value)
{
    mkb_put_padded(out, value, 1);
}

void mkb_put_int(struct mkb_buf *out, int64_t value)
{
    if (value < 0)
        mkb_put_byte(out, '-');
    mkb_put_uint(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void mkb_put_upper(struct mkb_buf *out, struct mkb_slice text)
{
    for (size_t i = 0; i < text.size; i++)
        mkb_put_byte(out, mkb_upper(text.data[i]));
}

void mkb_put_hex(struct mkb_buf *out, struct mkb_slice bytes)
{
    uint8_t *at = mkb_buf_extend(out, bytes.size * 2);

    for (size_t i = 0; at && i < bytes.size; i++) {
        *at++ = (uint8_t)hex_digits[bytes.data[i] >> 4];
        *at++ = (uint8_t)hex_digits[bytes.data[i] & 15];
    }
}

static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0);
}

typedef uint8_t byte_block __attribute__((vector_size(16)));

static inline bool is_plain(uint8_t c)
{
    return c >= 0x20 && c <= 0x7e && c != '"' && c != '\\';
}

/* The place of the first byte of a block that is not plain, or the block's size. */
static inline size_t plain_in_block(const uint8_t *at)
{
    byte_block block;
    uint8_t flags[sizeof block];

    memcpy(&block, at, sizeof block);
    block = (byte_block)((block < 0x20) | (block > 0x7e) | (block == '"') | (block == '\\'));
    memcpy(flags, &block, sizeof flags);

    uint64_t low = mkb_load_le(flags, 8), high = mkb_load_le(flags + 8, 8);

    if (!(low | high))
        return sizeof block;
    return (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8;
}

/* How many bytes at the start are printable ASCII other than `"` and `\`. */
static inline size_t plain_run(struct mkb_slice text)
{
    size_t run = 0;

    if (text.size < sizeof(byte_block)) {
        while (run < text.size && is_plain(text.data[run]))
            run++;
        return run;
    }
    /* The last block overlaps the one before it. */
    for (size_t last = text.size - sizeof(byte_block);; run += sizeof(byte_block)) {
        size_t start = MKB_MIN(run, last), plain = plain_in_block(text.data + start);

        if (plain < sizeof(byte_block) || start == last)
            return start + plain;
    }
}

/* Copies the plain start of `*text` and moves past it; false if nothing is left. */
static bool copy_plain(struct mkb_buf *out, struct mkb_slice *text)
{
    size_t run = plain_run(*text);

    mkb_put_bytes(out, text->data, run);
    if (run == text->size)
        return false;
    *text = mkb_slice_after(*text, run);
    return true;
}

/*
 * Takes ASCII without control characters, byte by byte: the quotes of a document are too close for
 * runs.
 */
static void put_with_backslashes(struct mkb_buf *out, struct mkb_slice *text)
{
    enum {
        STEP = 256
    };
    size_t most = MKB_MIN(text->size, STEP), taken = 0;
    uint8_t escaped[2 * STEP], *at = escaped;

    for (; taken < most && text->data[taken] >= 0x20 && text->data[taken] <= 0x7e; taken++) {
        uint8_t c = text->data[taken];

        *at = '\\';
        at += (c == '"') | (c == '\\');
        *at++ = c;
    }
    mkb_put_bytes(out, escaped, (size_t)(at - escaped));
    *text = mkb_slice_after(*text, taken);
}

static void put_json_character(struct mkb_buf *out, struct mkb_slice *utf8)
{
    static const char escaped[] = "\b\f\n\r\t", letters[] = "bfnrt";
    uint32_t c;
    size_t size = mkb_utf8_decode(*utf8, &c);
    const char *known = memchr(escaped, utf8->data[0], sizeof escaped - 1);

    if (known)
        mkb_put_bytes(out, (char[]){'\\', letters[known - escaped]}, 2);
    else if (!size || is_control(c))
        mkb_put_format(out, "\\u%04x", size ? c : 0xfffd);
    else
        mkb_put_bytes(out, utf8->data, size);
    *utf8 = mkb_slice_after(*utf8, MKB_MAX(size, 1));
}

void mkb_put_json_string(struct mkb_buf *out, struct mkb_slice utf8)
{
    mkb_put_byte(out, '"');
    while (copy_plain(out, &utf8)) {
        if (utf8.data[0] == '"' || utf8.data[0] == '\\')
            put_with_backslashes(out, &utf8);
        else
            put_json_character(out, &utf8);
    }
    mkb_put_byte(out, '"');
}

void mkb_put_printable(struct mkb_buf *out, struct mkb_slice text, const char *keep)
{
    if (out->fixed)
        text.size = MKB_MIN(text.size, out->capacity - out->size);
    while (copy_plain(out, &text)) {
        uint32_t c;
        size_t size = mkb_utf8_decode(text, &c);

        if (size && (!is_control(c) || (c && strchr(keep, (int)c)))) {
            mkb_put_bytes(out, text.data, size);
        } else {
            size = 1;
            mkb_put_text(out, "\\x");
            mkb_put_hex(out, mkb_slice_of(text.data, 1));
        }
        text = mkb_slice_after(text, size);
    }
}

bool mkb_parse_uint(struct mkb_slice digits, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (!mkb_is_digit(digits.data[i]) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, digits.data[i] - '0', value))
            return false;
    }
    return digits.size > 0;
}

int mkb_hex_digit(uint8_t c)
{
    c = mkb_lower(c);
    return mkb_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool mkb_parse_hex(struct mkb_slice digits, struct mkb_buf *out)
{
    for (size_t i = 0; i + 1 < digits.size; i += 2) {
        int high = mkb_hex_digit(digits.data[i]), low = mkb_hex_digit(digits.data[i + 1]);

        if (high < 0 || low < 0)
            return false;
        mkb_put_byte(out, (uint8_t)(high << 4 | low));
    }
    return digits.size % 2 == 0;
}

size_t mkb_utf8_decode(struct mkb_slice text, uint32_t *code_point)
{
    int size = text.size ? u8_mbtoucr(code_point, text.data, text.size) : 0;

    return (size_t)MKB_MAX(size, 0);
}

void mkb_put_utf8(struct mkb_buf *out, uint32_t code_point)
{
    uint8_t bytes[LONGEST_CHARACTER];
    int size = u8_uctomb(bytes, code_point, sizeof bytes);

    mkb_put_bytes(out, bytes, (size_t)MKB_MAX(size, 0));
}

bool mkb_is_utf8(struct mkb_slice text)
{
    size_t plain = plain_run(text);

    return plain == text.size || !u8_check(text.data + plain, text.size - plain);
}
