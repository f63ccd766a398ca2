/*
 * The allocator is replaced by name, which reaches into shared libraries. Arenas and file
 * operations are replaced by the linker's --wrap; tools/make/faults.mk lists them.
 */
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/buf.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-*) */

/* These run before a sanitizer has started, and must be seen from other libraries. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACES __attribute__((visibility("default"))) EARLY

enum {
    MOST_BLOCKS = 1 << 16,
    MOST_DESCRIPTORS = 64,
};

static struct {
    atomic_bool running;
    bool paused;
    enum fault_kind kind;
    bool tight_buffers;
    size_t nth, descriptors;
    atomic_size_t calls;

    pthread_mutex_t lock;
    void *blocks[MOST_BLOCKS];
    size_t block_count, blocks_at_start;
} fault = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_sanitizers_call;

static size_t count_descriptors(void)
{
    size_t count = 0;

    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

void fault_start(enum fault_kind kind, size_t nth)
{
    fault.tight_buffers = kind == FAULT_APPEND;
    fault.kind = fault.tight_buffers ? FAULT_MEMORY : kind;
    fault.nth = nth;
    fault.descriptors = count_descriptors();
    fault.calls = 0;
    fault.blocks_at_start = fault.block_count;
    fault.paused = false;
    fault.running = true;
}

/* Only growth counts: iconv and OpenSSL replace blocks that an earlier run left in their caches. */
struct fault_outcome fault_stop(void)
{
    size_t growth = fault.block_count - MKB_MIN(fault.blocks_at_start, fault.block_count);

    fault.running = false;
    return (struct fault_outcome){fault.calls, fault.nth && fault.calls >= fault.nth,
                                  growth + count_descriptors() - fault.descriptors};
}

void fault_pause(void)
{
    fault.paused = true;
}

enum mkb_status fault_status(void)
{
    return fault.kind == FAULT_FILE ? MKB_IO_ERROR : MKB_NO_MEMORY;
}

EARLY static bool fails(enum fault_kind kind)
{
    if (!fault.running || fault.paused || is_sanitizers_call || fault.kind != kind ||
        ++fault.calls != fault.nth)
        return false;
    errno = kind == FAULT_MEMORY ? ENOMEM : EIO;
    return true;
}

EARLY static void *remember(void *block)
{
    if (!fault.running || !block)
        return block;
    pthread_mutex_lock(&fault.lock);
    if (fault.block_count == MOST_BLOCKS)
        abort();
    fault.blocks[fault.block_count++] = block;
    pthread_mutex_unlock(&fault.lock);
    return block;
}

EARLY static void forget(const void *block)
{
    if (!fault.running || !block)
        return;
    pthread_mutex_lock(&fault.lock);
    for (size_t i = fault.block_count; i--;) {
        if (fault.blocks[i] == block) {
            fault.blocks[i] = fault.blocks[--fault.block_count];
            break;
        }
    }
    pthread_mutex_unlock(&fault.lock);
}

/* The real one is AddressSanitizer's if that is linked, and else the C library's. */
#define DECLARE_REAL(name)                                                                         \
    __attribute__((weak)) __typeof__(name) __interceptor_##name, __libc_##name
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

DECLARE_REAL(malloc);
DECLARE_REAL(calloc);
DECLARE_REAL(realloc);
DECLARE_REAL(free);
void *__interceptor_memalign(size_t alignment, size_t size) __attribute__((weak));
void *__libc_memalign(size_t alignment, size_t size);

REPLACES void *malloc(size_t size)
{
    return fails(FAULT_MEMORY) ? NULL : remember(REAL(malloc)(size));
}

REPLACES void *calloc(size_t count, size_t size)
{
    return fails(FAULT_MEMORY) ? NULL : remember(REAL(calloc)(count, size));
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return fails(FAULT_MEMORY) ? NULL : remember(REAL(memalign)(alignment, size));
}

REPLACES void *realloc(void *block, size_t size)
{
    if (fails(FAULT_MEMORY))
        return NULL;
    forget(block);
    return remember(REAL(realloc)(block, size));
}

REPLACES void *reallocarray(void *block, size_t count, size_t size)
{
    size_t total;

    return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(block, total);
}

REPLACES char *strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);

    return copy ? memcpy(copy, text, size) : NULL;
}

REPLACES void free(void *block)
{
    forget(block);
    REAL(free)(block);
}

/* AddressSanitizer calls this as a thread starts, and aborts if it cannot allocate. */
REPLACES int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    is_sanitizers_call = true;

    __typeof__(pthread_getattr_np) *real = dlsym(RTLD_NEXT, "pthread_getattr_np");
    int result = real(thread, attributes);

    is_sanitizers_call = false;
    return result;
}

#define WRAP(type, name, parameters, arguments)                                                    \
    type __real_##name parameters, __wrap_##name parameters;                                       \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails(FAULT_FILE) ? -1 : __real_##name arguments;                                   \
    }

/* clang-format off */
WRAP(int, open, (const char *path, int flags, mode_t mode), (path, flags, mode))
WRAP(int, openat, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode))
WRAP(ssize_t, read, (int fd, void *data, size_t size), (fd, data, size))
WRAP(ssize_t, pread, (int fd, void *data, size_t size, off_t at), (fd, data, size, at))
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size))
WRAP(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at))
WRAP(int, rename, (const char *from, const char *to), (from, to))
WRAP(int, renameat, (int at, const char *from, int to_at, const char *to), (at, from, to_at, to))
WRAP(int, mkdir, (const char *path, mode_t mode), (path, mode))
WRAP(int, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode))
/* clang-format on */

#define DECLARE_WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name

DECLARE_WRAPPED(close);
DECLARE_WRAPPED(mkb_arena_alloc);
DECLARE_WRAPPED(mkb_arena_text);
DECLARE_WRAPPED(mkb_arena_copy);
DECLARE_WRAPPED(mkb_buf_grow);

/* A close that fails has still released its descriptor. */
int __wrap_close(int fd)
{
    int result = __real_close(fd);

    return fails(FAULT_FILE) ? -1 : result;
}

/* Which request to an arena needs a new block depends on the input, so any of them may fail. */
static bool arena_serves(struct mkb_error *err)
{
    return !fails(FAULT_MEMORY) || mkb_fail_memory(err);
}

void *__wrap_mkb_arena_alloc(struct mkb_arena *arena, size_t size, struct mkb_error *err)
{
    return arena_serves(err) ? __real_mkb_arena_alloc(arena, size, err) : NULL;
}

char *__wrap_mkb_arena_text(struct mkb_arena *arena, struct mkb_slice text, struct mkb_error *err)
{
    return arena_serves(err) ? __real_mkb_arena_text(arena, text, err) : NULL;
}

bool __wrap_mkb_arena_copy(struct mkb_arena *arena, struct mkb_slice bytes, struct mkb_slice *copy,
                           struct mkb_error *err)
{
    return arena_serves(err) && __real_mkb_arena_copy(arena, bytes, copy, err);
}

uint8_t *__wrap_mkb_buf_grow(struct mkb_buf *buf, size_t extra)
{
    size_t capacity = buf->capacity;
    uint8_t *room = __real_mkb_buf_grow(buf, extra);

    if (fault.running && fault.tight_buffers && buf->capacity > capacity)
        buf->capacity = buf->size + extra;
    return room;
}

/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-*) */
