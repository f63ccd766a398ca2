/* What every part of libmkbinlog shares: byte ranges, errors and the version. */
#ifndef MKBINLOG_CORE_H
#define MKBINLOG_CORE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MKB_VERSION "0.2.1"

#ifdef __cplusplus
#define MKB_API extern "C" __attribute__((visibility("default")))
#else
#define MKB_API extern __attribute__((visibility("default")))
#endif

/* Borrowed bytes, not NUL-terminated. */
struct mkb_slice {
    const uint8_t *data;
    size_t size;
};

enum mkb_status {
    MKB_OK,
    MKB_INVALID,     /* a scenario or an argument's value is wrong */
    MKB_UNSUPPORTED, /* a real server would go on, but mkbinlog cannot tell what it would log */
    MKB_SQL_ERROR,   /* a real server would fail the statement, with `sql_code` */
    MKB_CORRUPT,     /* a log is damaged */
    MKB_DIFFERENT,   /* a comparison found a difference */
    MKB_USAGE,       /* the call or the command line is wrong */
    MKB_IO_ERROR,
    MKB_NO_MEMORY,
    MKB_INTERRUPTED,
};

/* A function that can fail returns false or NULL and fills one of these. Start it zeroed. */
struct mkb_error {
    enum mkb_status status;
    int sql_code;
    uint32_t line, column; /* from 1, in characters; 0 if the place is not in a text file */
    bool has_offset;
    uint64_t offset; /* bytes into `file`, where there is no line */
    char file[1024]; /* empty if no file is at fault */
    char message[1024];
};

/* Long calls poll such a flag, which a signal handler or another thread sets to stop them. */
typedef const volatile sig_atomic_t *mkb_cancel_flag;

/* The version of the library that is linked. */
MKB_API const char *mkb_version(void);

/*
 * Writes "file:line:column: message" to `out`, cut to `size` bytes with the NUL, and returns `out`.
 * Control characters other than newline are escaped, so the text is safe for a terminal.
 */
MKB_API const char *mkb_error_format(const struct mkb_error *err, char *out, size_t size);

#endif
