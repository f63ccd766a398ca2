/*
 * Filling a struct mkb_error. The code that finds a fault states the cause and the way out; callers
 * add the place on the way up. The mkb_fail macros are false, for `return mkb_fail(...)`.
 */
#ifndef MKB_BASE_ERROR_H
#define MKB_BASE_ERROR_H

#include <inttypes.h>

#include "base/slice.h"

#define MKB_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void mkb_error_set(struct mkb_error *err, enum mkb_status status, int sql_code, const char *format,
                   ...) MKB_PRINTF(4);
void mkb_error_set_errno(struct mkb_error *err, const char *path, const char *action);

/* A call and not a constant, so that a statement that ignores the result draws no warning. */
static inline bool mkb_failed(void)
{
    return false;
}

#define mkb_fail(err, status, ...) (mkb_error_set(err, status, 0, __VA_ARGS__), mkb_failed())
#define mkb_fail_memory(err) mkb_fail(err, MKB_NO_MEMORY, "out of memory")

/* A statement ends as it would on a real server, with that server's error number. */
#define mkb_fail_sql(err, code, ...)                                                               \
    (mkb_error_set(err, MKB_SQL_ERROR, code, __VA_ARGS__), mkb_failed())

/* A real server would go on, but what it would log is not known here. */
#define mkb_refuse(err, ...) mkb_fail(err, MKB_UNSUPPORTED, __VA_ARGS__)

/* "PATH: cannot ACTION: <errno's text>" */
#define mkb_fail_errno(err, path, action) (mkb_error_set_errno(err, path, action), mkb_failed())

/* Fails once the caller's flag, if there is one, is set. */
static inline bool mkb_check_cancel(mkb_cancel_flag cancel, struct mkb_error *err)
{
    return !cancel || !*cancel || mkb_fail(err, MKB_INTERRUPTED, "interrupted");
}

/* Appends to the message, such as a hint. */
void mkb_error_append(struct mkb_error *err, const char *format, ...) MKB_PRINTF(2);

/*
 * These give an error its place unless it has one, so the innermost caller wins, and return false.
 * An offset with no file counts from the start of the SQL text being run; mkb_error_at_line
 * replaces it once the scenario has worked out where that text stands.
 */
bool mkb_error_at_offset(struct mkb_error *err, uint64_t offset);
bool mkb_error_in_file(struct mkb_error *err, const char *file);
bool mkb_error_at_line(struct mkb_error *err, const char *file, uint32_t line, uint32_t column);

#endif
