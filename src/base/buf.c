#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    FIRST_CAPACITY = 256,
    HUGE_CAPACITY = 32 << 20,
};

void mkb_buf_free(struct mkb_buf *buf)
{
    if (!buf->fixed)
        free(buf->data);
    *buf = (struct mkb_buf){0};
}

void mkb_ask_for_huge_pages(void *data, size_t size)
{
    size_t into_page = (uintptr_t)data % (size_t)getpagesize();

    (void)madvise((uint8_t *)data - into_page, size + into_page, MADV_HUGEPAGE);
}

uint8_t *mkb_buf_grow(struct mkb_buf *buf, size_t extra)
{
    if (buf->data && buf->capacity - buf->size >= extra)
        return buf->data + buf->size;
    if (!buf->failed && !buf->fixed && extra < SIZE_MAX / 4) {
        size_t capacity = MKB_MAX(buf->size + extra + FIRST_CAPACITY, buf->capacity * 2);
        uint8_t *data = realloc(buf->data, capacity);

        if (data) {
            if (capacity >= HUGE_CAPACITY)
                mkb_ask_for_huge_pages(data, capacity);
            buf->data = data;
            buf->capacity = capacity;
            return data + buf->size;
        }
    }
    /* With no room left, a later and shorter write cannot land after the gap. */
    buf->capacity = buf->size;
    buf->failed = true;
    return NULL;
}

void mkb_put_format(struct mkb_buf *buf, const char *format, ...)
{
    size_t room = buf->capacity - buf->size;
    va_list args;

    va_start(args, format);
    size_t size =
        (size_t)vsnprintf(room ? (char *)buf->data + buf->size : NULL, room, format, args);
    va_end(args);
    if (size >= room) {
        char *at = (char *)mkb_buf_reserve(buf, size + 1);

        if (!at)
            return;
        va_start(args, format);
        vsnprintf(at, size + 1, format, args);
        va_end(args);
    }
    buf->size += size;
}

const char *mkb_buf_text(struct mkb_buf *buf)
{
    uint8_t *end = mkb_buf_reserve(buf, 1);

    if (!end)
        return "";
    *end = '\0';
    return (const char *)buf->data;
}
