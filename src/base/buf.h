/*
 * A growing byte buffer that remembers its first failure: write freely, then test once with
 * mkb_buf_check. A zeroed struct is an empty buffer.
 */
#ifndef MKB_BASE_BUF_H
#define MKB_BASE_BUF_H

#include "base/bytes.h"
#include "base/error.h"

struct mkb_buf {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
    bool fixed; /* `data` is the caller's, and running out of it is the failure */
};

static inline struct mkb_buf mkb_buf_fixed(void *memory, size_t capacity)
{
    return (struct mkb_buf){.data = memory, .capacity = capacity, .fixed = true};
}

void mkb_buf_free(struct mkb_buf *buf);

/* Touching small pages for the first time costs several times as much as filling them. */
void mkb_ask_for_huge_pages(void *data, size_t size);

/* The slow half of mkb_buf_reserve. */
uint8_t *mkb_buf_grow(struct mkb_buf *buf, size_t extra);

/* Room for `extra` more bytes, or NULL. The caller writes there and adds to `size`. */
static inline uint8_t *mkb_buf_reserve(struct mkb_buf *buf, size_t extra)
{
    if (__builtin_expect(buf->capacity - buf->size > extra, 1))
        return buf->data + buf->size;
    return mkb_buf_grow(buf, extra);
}

/* Appends `size` bytes for the caller to fill, or returns NULL. */
static inline uint8_t *mkb_buf_extend(struct mkb_buf *buf, size_t size)
{
    uint8_t *at = mkb_buf_reserve(buf, size);

    if (at)
        buf->size += size;
    return at;
}

static inline bool mkb_buf_check(const struct mkb_buf *buf, struct mkb_error *err)
{
    return !buf->failed || mkb_fail_memory(err);
}

static inline struct mkb_slice mkb_buf_slice(const struct mkb_buf *buf)
{
    return mkb_slice_of(buf->data, buf->size);
}

static inline void mkb_put_bytes(struct mkb_buf *buf, const void *data, size_t size)
{
    uint8_t *at = mkb_buf_extend(buf, size);

    if (at && size)
        memcpy(at, data, size);
}

static inline void mkb_put_slice(struct mkb_buf *buf, struct mkb_slice bytes)
{
    mkb_put_bytes(buf, bytes.data, bytes.size);
}

static inline void mkb_put_text(struct mkb_buf *buf, const char *text)
{
    mkb_put_bytes(buf, text, strlen(text));
}

static inline void mkb_put_repeat(struct mkb_buf *buf, uint8_t byte, size_t count)
{
    uint8_t *at = mkb_buf_extend(buf, count);

    if (at)
        memset(at, byte, count);
}

static inline __attribute__((always_inline)) void mkb_put_le(struct mkb_buf *buf, uint64_t value,
                                                             size_t width)
{
    uint8_t *at = mkb_buf_extend(buf, width);

    if (at)
        mkb_store_le(at, value, width);
}

static inline void mkb_put_be(struct mkb_buf *buf, uint64_t value, size_t width)
{
    uint8_t *at = mkb_buf_extend(buf, width);

    if (at)
        mkb_store_be(at, value, width);
}

static inline void mkb_put_byte(struct mkb_buf *buf, uint8_t value)
{
    mkb_put_le(buf, value, 1);
}

static inline void mkb_put_packed(struct mkb_buf *buf, uint64_t value)
{
    uint8_t *at = mkb_buf_extend(buf, mkb_packed_size(value));

    if (at)
        mkb_store_packed(at, value);
}

/* Its size as a packed integer, then the bytes. */
static inline void mkb_put_packed_text(struct mkb_buf *out, struct mkb_slice text)
{
    mkb_put_packed(out, text.size);
    mkb_put_slice(out, text);
}

void mkb_put_format(struct mkb_buf *buf, const char *format, ...) MKB_PRINTF(2);

/* The contents as a C string, valid until the next write; "" after a failure. */
const char *mkb_buf_text(struct mkb_buf *buf);

#endif
