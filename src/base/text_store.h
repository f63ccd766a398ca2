/* Text written straight to memory, for the printers that run for every value of every row. */
#ifndef MKB_BASE_TEXT_STORE_H
#define MKB_BASE_TEXT_STORE_H

#include "base/buf.h"
#include "base/digits.h"

/*
 * Where to draft a text in `room` bytes: at the buffer's end if it has so many, or else in `spare`.
 * A fixed buffer may have room for the text, though not for its draft.
 */
static inline uint8_t *mkb_draft_start(const struct mkb_buf *out, uint8_t *spare, size_t room)
{
    return out->capacity - out->size > room ? out->data + out->size : spare;
}

static inline void mkb_draft_keep(struct mkb_buf *out, const uint8_t *spare, const uint8_t *start,
                                  const uint8_t *end)
{
    if (start == spare)
        mkb_put_bytes(out, spare, (size_t)(end - start));
    else
        out->size += (size_t)(end - start);
}

typedef uint8_t mkb_byte_block __attribute__((vector_size(16)));
typedef int8_t mkb_signed_block __attribute__((vector_size(16)));
typedef uint64_t mkb_word_pair __attribute__((vector_size(16)));

/* Plain bytes are printable ASCII other than `"` and `\`. This sets each of the others to 0xff. */
static inline mkb_word_pair mkb_flag_unplain(mkb_byte_block block)
{
    return (mkb_word_pair)(((mkb_signed_block)(block + 1) <= ' ') | (block == '"') |
                           (block == '\\'));
}

static inline mkb_word_pair mkb_copy_and_flag(uint8_t *to, const uint8_t *from)
{
    mkb_byte_block block;

    memcpy(&block, from, sizeof block);
    memcpy(to, &block, sizeof block);
    return mkb_flag_unplain(block);
}

/* Copies the first and the last `width` bytes, which may overlap, and gives them side by side. */
static inline __attribute__((always_inline)) mkb_word_pair
mkb_copy_ends(uint8_t *to, struct mkb_slice text, size_t width)
{
    uint64_t first = mkb_load_le(text.data, width);
    uint64_t last = mkb_load_le(text.data + text.size - width, width);
    uint64_t spaces = UINT64_C(0x2020202020202020) & ~mkb_low_bits(8 * width);

    mkb_store_le(to, first, width);
    mkb_store_le(to + text.size - width, last, width);
    return mkb_flag_unplain((mkb_byte_block)(mkb_word_pair){first | spaces, last | spaces});
}

/* Copies all of `text`, and tells whether it is plain, and so needs no escapes in JSON. */
static inline __attribute__((always_inline)) bool mkb_copy_plain(uint8_t *to, struct mkb_slice text)
{
    const size_t block = sizeof(mkb_byte_block);
    mkb_word_pair flags = {0};

    if (text.size >= block) {
        for (size_t done = 0; done + 2 * block < text.size; done += 2 * block)
            flags |= mkb_copy_and_flag(to + done, text.data + done) |
                     mkb_copy_and_flag(to + done + block, text.data + done + block);

        size_t last = text.size - block, before = MKB_MAX(last, block) - block;

        flags |= mkb_copy_and_flag(to + before, text.data + before) |
                 mkb_copy_and_flag(to + last, text.data + last);
    } else if (text.size >= 8) {
        flags = mkb_copy_ends(to, text, 8);
    } else if (text.size >= 4) {
        flags = mkb_copy_ends(to, text, 4);
    } else if (text.size >= 2) {
        flags = mkb_copy_ends(to, text, 2);
    } else if (text.size) {
        flags = mkb_copy_ends(to, text, 1);
    }
    return !(flags[0] | flags[1]);
}

#endif
