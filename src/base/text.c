#include "base/text.h"

#include <unistr.h>

#include "base/text_store.h"

enum {
    LONGEST_CHARACTER = 4,
};

static inline void put_padded(struct mkb_buf *out, uint64_t value, size_t digits)
{
    uint8_t spare[MKB_NUMBER_ROOM], *start = mkb_draft_start(out, spare, sizeof spare);

    mkb_draft_keep(out, spare, start, mkb_store_padded(start, value, digits));
}

void mkb_put_padded(struct mkb_buf *out, uint64_t value, size_t digits)
{
    if (digits > MKB_NUMBER_ROOM)
        mkb_put_repeat(out, '0', digits - MKB_NUMBER_ROOM);
    put_padded(out, value, MKB_MAX(MKB_MIN(digits, MKB_NUMBER_ROOM), 1));
}

void mkb_put_uint(struct mkb_buf *out, uint64_t value)
{
    put_padded(out, value, 1);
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

static inline uint8_t hex_digit_of(uint8_t nibble)
{
    return (uint8_t)(nibble + '0' + (nibble > 9 ? 'a' - '0' - 10 : 0));
}

/* With a constant `size`, compilers do this in vector registers. */
static inline void store_hex(uint8_t *restrict at, const uint8_t *restrict bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        at[2 * i] = hex_digit_of(bytes[i] >> 4);
        at[2 * i + 1] = hex_digit_of(bytes[i] & 15);
    }
}

void mkb_put_hex(struct mkb_buf *out, struct mkb_slice bytes)
{
    const size_t block = sizeof(mkb_byte_block);
    uint8_t *at = mkb_buf_extend(out, bytes.size * 2);

    if (at && bytes.size < block) {
        store_hex(at, bytes.data, bytes.size);
        return;
    }
    /* The last block overlaps the one before it. */
    for (size_t done = 0; at && done < bytes.size; done += block) {
        size_t start = MKB_MIN(done, bytes.size - block);

        store_hex(at + 2 * start, bytes.data + start, block);
    }
}

static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0);
}

static inline bool is_plain(uint8_t c)
{
    return c >= 0x20 && c <= 0x7e && c != '"' && c != '\\';
}

/* The place of the first byte of a block that is not plain, or the block's size. */
static inline size_t plain_in_block(const uint8_t *at)
{
    mkb_byte_block block;

    memcpy(&block, at, sizeof block);

    mkb_word_pair flags = mkb_flag_unplain(block);
    uint64_t low = le64toh(flags[0]), high = le64toh(flags[1]);

    if (!(low | high))
        return sizeof block;
    return (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8;
}

/* How many bytes at the start are printable ASCII other than `"` and `\`. */
static inline size_t plain_run(struct mkb_slice text)
{
    size_t run = 0;

    if (text.size < sizeof(mkb_byte_block)) {
        while (run < text.size && is_plain(text.data[run]))
            run++;
        return run;
    }
    /* The last block overlaps the one before it. */
    for (size_t last = text.size - sizeof(mkb_byte_block);; run += sizeof(mkb_byte_block)) {
        size_t start = MKB_MIN(run, last), plain = plain_in_block(text.data + start);

        if (plain < sizeof(mkb_byte_block) || start == last)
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

/* Takes ASCII without control characters, a word at a time: the quotes of a document are too close
 * for runs. */
static void put_with_backslashes(struct mkb_buf *out, struct mkb_slice *text)
{
    enum {
        STEP = 256
    };
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint8_t *from = text->data, *end = from + MKB_MIN(text->size, STEP);
    uint8_t spare[2 * STEP], *start = mkb_draft_start(out, spare, sizeof spare), *at = start;

    for (size_t taken = 8; taken == 8 && from < end; from += taken) {
        /* Zeros follow the text, and end it as any control character does. */
        uint64_t word =
            end - from >= 8 ? mkb_load_le(from, 8) : mkb_load_le(from, (size_t)(end - from));
        mkb_byte_block block = (mkb_byte_block)(mkb_word_pair){word};
        uint64_t escaped = ((mkb_word_pair)((block == '"') | (block == '\\')))[0];
        uint64_t others = mkb_flag_unplain(block)[0] ^ escaped;
        /* Each byte moves on by the backslashes up to its own. */
        uint64_t places = (escaped & ones) * ones + UINT64_C(0x0706050403020100);

        taken = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
        if (!taken)
            break;
        memset(at, '\\', 16);
#pragma GCC unroll 8
        for (unsigned shift = 0; shift < 64; shift += 8)
            at[(uint8_t)(places >> shift)] = (uint8_t)(word >> shift);
        at += (uint8_t)(places >> 8 * (taken - 1)) + 1;
    }
    mkb_draft_keep(out, spare, start, at);
    *text = mkb_slice_after(*text, (size_t)(from - text->data));
}

/* False if the bytes were not a character. */
static bool put_json_character(struct mkb_buf *out, struct mkb_slice *utf8)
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
    return size;
}

bool mkb_put_json_escaped(struct mkb_buf *out, struct mkb_slice utf8)
{
    bool well_formed = true;

    while (copy_plain(out, &utf8)) {
        if (utf8.data[0] == '"' || utf8.data[0] == '\\')
            put_with_backslashes(out, &utf8);
        else
            well_formed &= put_json_character(out, &utf8);
    }
    return well_formed;
}

void mkb_put_json_string(struct mkb_buf *out, struct mkb_slice utf8)
{
    uint8_t *at = mkb_draft_start(out, NULL, utf8.size + 2);

    if (at && mkb_copy_plain(at + 1, utf8)) {
        at[0] = at[utf8.size + 1] = '"';
        out->size += utf8.size + 2;
        return;
    }
    mkb_put_byte(out, '"');
    mkb_put_json_escaped(out, utf8);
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
