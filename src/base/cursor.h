/* A bounded reader that remembers an overrun: past the end it gives zeros, so test once. */
#ifndef MKB_BASE_CURSOR_H
#define MKB_BASE_CURSOR_H

#include "base/bytes.h"
#include "base/slice.h"

struct mkb_cursor {
    const uint8_t *at;
    size_t left;
    bool overrun;
};

static inline struct mkb_cursor mkb_cursor_of(struct mkb_slice bytes)
{
    return (struct mkb_cursor){bytes.data, bytes.size, false};
}

/* Borrows the next `size` bytes; an empty slice if there are fewer. */
static inline struct mkb_slice mkb_take(struct mkb_cursor *in, uint64_t size)
{
    struct mkb_slice taken = {in->at, 0};

    if (__builtin_expect(size > in->left, 0)) {
        in->overrun = true;
        in->left = 0;
    } else if (size) {
        taken.size = size;
        in->at += size;
        in->left -= size;
    }
    return taken;
}

static inline struct mkb_slice mkb_take_rest(struct mkb_cursor *in)
{
    return mkb_take(in, in->left);
}

static inline __attribute__((always_inline)) uint64_t mkb_take_le(struct mkb_cursor *in,
                                                                  size_t width)
{
    struct mkb_slice bytes = mkb_take(in, width);

    return bytes.size ? mkb_load_le(bytes.data, width) : 0;
}

static inline uint64_t mkb_take_be(struct mkb_cursor *in, size_t width)
{
    struct mkb_slice bytes = mkb_take(in, width);

    return mkb_load_be(bytes.data, bytes.size);
}

static inline uint8_t mkb_take_byte(struct mkb_cursor *in)
{
    return (uint8_t)mkb_take_le(in, 1);
}

/* 251 (NULL) and 255 start no number, and count as an overrun. */
static inline uint64_t mkb_take_packed(struct mkb_cursor *in)
{
    uint8_t first = mkb_take_byte(in);

    if (first < 251)
        return first;
    if (first == 251 || first == 255)
        return mkb_take(in, UINT64_MAX).size;
    return mkb_take_le(in, first == 252 ? 2 : first == 253 ? 3 : 8);
}

/* Bytes up to a NUL, which is taken too but is not part of the result. */
static inline struct mkb_slice mkb_take_terminated(struct mkb_cursor *in)
{
    const uint8_t *end = in->left ? memchr(in->at, 0, in->left) : NULL;
    struct mkb_slice text = mkb_take(in, end ? (uint64_t)(end - in->at) : UINT64_MAX);

    mkb_take(in, 1);
    return text;
}

/* Trimmed text up to a separator, which is taken too. Taking the last item is an overrun. */
static inline struct mkb_slice mkb_take_item(struct mkb_cursor *in, char separator)
{
    const uint8_t *end = in->left ? memchr(in->at, separator, in->left) : NULL;
    struct mkb_slice item = mkb_take(in, end ? (size_t)(end - in->at) : in->left);

    mkb_take(in, 1);
    return mkb_slice_trim(item);
}

static inline size_t mkb_digits_ahead(const struct mkb_cursor *in)
{
    size_t count = 0;

    while (count < in->left && mkb_is_digit(in->at[count]))
        count++;
    return count;
}

/* Whether there were any. */
static inline bool mkb_skip_spaces(struct mkb_cursor *in)
{
    size_t count = 0;

    while (count < in->left && mkb_is_space(in->at[count]))
        count++;
    return mkb_take(in, count).size;
}

#endif
