#include "binlog/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd_errors.h>

/* Small enough to stay in the processor's cache between the read and its use. */
enum {
    READ_SIZE = 128 << 10
};

void mkb_input_of_memory(struct mkb_input *input, struct mkb_slice bytes, uint64_t offset)
{
    if (input->source == MKB_INPUT_FILE)
        close(input->fd);
    input->source = MKB_INPUT_MEMORY;
    input->at = bytes.data;
    input->left = bytes.size;
    input->offset = offset;
    input->size = UINT64_MAX;
}

bool mkb_input_open(struct mkb_input *input, const char *path, struct mkb_error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct stat status;

    mkb_input_of_memory(input, mkb_slice_of(NULL, 0), 0);
    input->path = is_stdin ? "stdin" : path;
    input->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0)
        return mkb_fail_errno(err, path, "open");
    input->source = is_stdin ? MKB_INPUT_STDIN : MKB_INPUT_FILE;
    if (!is_stdin && fstat(input->fd, &status) == 0 && S_ISREG(status.st_mode))
        input->size = (uint64_t)status.st_size;
    return true;
}

bool mkb_input_of_zstd(struct mkb_input *input, struct mkb_slice frames, struct mkb_error *err)
{
    mkb_input_of_memory(input, mkb_slice_of(NULL, 0), 0);
    if (!input->zstd && !(input->zstd = ZSTD_createDStream()))
        return mkb_fail_memory(err);
    ZSTD_DCtx_reset(input->zstd, ZSTD_reset_session_only);
    input->source = MKB_INPUT_ZSTD;
    input->compressed = (ZSTD_inBuffer){frames.data, frames.size, 0};
    input->frame_is_whole = false;
    return true;
}

static bool decompress(struct mkb_input *input, uint8_t *to, size_t *size, struct mkb_error *err)
{
    ZSTD_inBuffer *in = &input->compressed;
    ZSTD_outBuffer out = {to, *size, 0};

    while (!out.pos && !(input->frame_is_whole && in->pos == in->size)) {
        size_t result = ZSTD_decompressStream(input->zstd, &out, in);

        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return mkb_fail_memory(err);
        if (ZSTD_isError(result))
            return mkb_fail(err, MKB_CORRUPT, "the payload does not decompress: %s",
                            ZSTD_getErrorName(result));
        input->frame_is_whole = result == 0;
        if (result && !out.pos && in->pos == in->size)
            return mkb_fail(err, MKB_CORRUPT, "the payload's compressed data is cut short");
    }
    *size = out.pos;
    return true;
}

static bool read_some(struct mkb_input *input, uint8_t *to, size_t *size, struct mkb_error *err)
{
    ssize_t got;

    if (input->source == MKB_INPUT_ZSTD)
        return decompress(input, to, size, err);
    got = read(input->fd, to, *size);
    *size = (size_t)MKB_MAX(got, 0);
    return got >= 0 || mkb_fail_errno(err, input->path, "read");
}

/* The window grows only as bytes arrive, so a false size in a header costs no memory. */
bool mkb_input_refill(struct mkb_input *input, size_t wanted, struct mkb_error *err)
{
    struct mkb_buf *window = &input->window;
    size_t size = READ_SIZE;

    if (input->source == MKB_INPUT_MEMORY)
        return true;
    if (input->offset + input->left >= input->size)
        return true;
    if (input->left)
        memmove(window->data, input->at, input->left);
    window->size = input->left;
    while (window->size < wanted && size) {
        uint8_t *to;

        size = MKB_MIN(READ_SIZE, input->size - input->offset - window->size);
        to = mkb_buf_reserve(window, size);
        if (!to)
            return mkb_fail_memory(err);
        if (!read_some(input, to, &size, err))
            return false;
        window->size += size;
    }
    input->at = window->data;
    input->left = window->size;
    return true;
}

void mkb_input_free(struct mkb_input *input)
{
    mkb_input_of_memory(input, mkb_slice_of(NULL, 0), 0);
    ZSTD_freeDStream(input->zstd);
    mkb_buf_free(&input->window);
}
