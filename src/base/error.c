#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void mkb_error_set(struct mkb_error *err, enum mkb_status status, int sql_code, const char *format,
                   ...)
{
    struct mkb_error fresh = {.status = status, .sql_code = sql_code};
    va_list args;

    /* Built aside, because an argument may be the old message. */
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

void mkb_error_set_errno(struct mkb_error *err, const char *path, const char *action)
{
    int cause = errno;
    enum mkb_status status = cause == ENOMEM  ? MKB_NO_MEMORY
                             : cause == EINTR ? MKB_INTERRUPTED
                                              : MKB_IO_ERROR;

    mkb_error_set(err, status, 0, "cannot %s: %s", action, strerror(cause));
    mkb_error_in_file(err, path);
}

void mkb_error_append(struct mkb_error *err, const char *format, ...)
{
    size_t used = strlen(err->message);
    va_list args;

    va_start(args, format);
    vsnprintf(err->message + used, sizeof err->message - used, format, args);
    va_end(args);
}

bool mkb_error_at_offset(struct mkb_error *err, uint64_t offset)
{
    if (!err->has_offset && !err->line) {
        err->has_offset = true;
        err->offset = offset;
    }
    return false;
}

bool mkb_error_in_file(struct mkb_error *err, const char *file)
{
    if (!err->file[0])
        snprintf(err->file, sizeof err->file, "%s", file);
    return false;
}

bool mkb_error_at_line(struct mkb_error *err, const char *file, uint32_t line, uint32_t column)
{
    if (err->file[0])
        return false;
    err->has_offset = false;
    err->line = line;
    err->column = column;
    return mkb_error_in_file(err, file);
}

const char *mkb_error_format(const struct mkb_error *err, char *out, size_t size)
{
    char place[48] = "";
    char raw[sizeof err->file + sizeof place + sizeof err->message + 2];
    struct mkb_buf safe = mkb_buf_fixed(out, size ? size - 1 : 0);

    if (err->line)
        snprintf(place, sizeof place, ":%" PRIu32 ":%" PRIu32, err->line, err->column);
    else if (err->has_offset)
        snprintf(place, sizeof place, ": offset %" PRIu64, err->offset);
    if (err->file[0])
        snprintf(raw, sizeof raw, "%s%s: %s", err->file, place, err->message);
    else
        snprintf(raw, sizeof raw, "%s", err->message);
    mkb_put_printable(&safe, mkb_slice_text(raw), "\n");
    if (size)
        out[safe.size] = '\0';
    return out;
}
