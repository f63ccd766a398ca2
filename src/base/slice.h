/* Making and comparing borrowed byte ranges. */
#ifndef MKB_BASE_SLICE_H
#define MKB_BASE_SLICE_H

#include <string.h>

#include "mkbinlog/core.h"

#define MKB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MKB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MKB_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, as qsort wants. */
#define MKB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define MKB_LITERAL(text) ((struct mkb_slice){(const uint8_t *)(text), sizeof(text) - 1})

/* The arguments of a "%.*s" in a message, which has no room for more than a slice's start. */
#define MKB_SHOW(slice)                                                                            \
    (int)MKB_MIN((slice).size, 200), (slice).data ? (const char *)(slice).data : ""

static inline struct mkb_slice mkb_slice_of(const void *data, size_t size)
{
    return (struct mkb_slice){data, size};
}

static inline struct mkb_slice mkb_slice_text(const char *text)
{
    return mkb_slice_of(text, strlen(text));
}

/* All but the first `size` bytes, which it must have. */
static inline struct mkb_slice mkb_slice_after(struct mkb_slice text, size_t size)
{
    return size ? mkb_slice_of(text.data + size, text.size - size) : text;
}

static inline bool mkb_slice_equal(struct mkb_slice a, struct mkb_slice b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool mkb_slice_starts_with(struct mkb_slice text, struct mkb_slice start)
{
    return text.size >= start.size && mkb_slice_equal(mkb_slice_of(text.data, start.size), start);
}

/* Byte order; a prefix sorts first. */
static inline int mkb_slice_compare(struct mkb_slice a, struct mkb_slice b)
{
    size_t common = MKB_MIN(a.size, b.size);
    int order = common ? memcmp(a.data, b.data, common) : 0;

    return order ? order : MKB_COMPARE(a.size, b.size);
}

/* <ctype.h> follows the host program's locale; these do not. */
static inline uint8_t mkb_lower(uint8_t c)
{
    return c >= 'A' && c <= 'Z' ? (uint8_t)(c + 'a' - 'A') : c;
}

static inline uint8_t mkb_upper(uint8_t c)
{
    return c >= 'a' && c <= 'z' ? (uint8_t)(c + 'A' - 'a') : c;
}

static inline bool mkb_is_letter(uint8_t c)
{
    return mkb_lower(c) >= 'a' && mkb_lower(c) <= 'z';
}

static inline bool mkb_is_digit(uint8_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool mkb_is_space(uint8_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Equal but for ASCII letter case. */
static inline bool mkb_slice_equal_fold(struct mkb_slice a, struct mkb_slice b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++) {
        if (mkb_lower(a.data[i]) != mkb_lower(b.data[i]))
            return false;
    }
    return true;
}

/* Whether `text` spells `word`, in any letter case. */
static inline bool mkb_slice_is(struct mkb_slice text, const char *word)
{
    return mkb_slice_equal_fold(text, mkb_slice_text(word));
}

static inline struct mkb_slice mkb_slice_trim(struct mkb_slice text)
{
    while (text.size && mkb_is_space(text.data[text.size - 1]))
        text.size--;
    while (text.size && mkb_is_space(text.data[0]))
        text = mkb_slice_after(text, 1);
    return text;
}

#endif
