/* The text of a scenario or script, and places in it. */
#ifndef MKB_SCENARIO_SOURCE_H
#define MKB_SCENARIO_SOURCE_H

#include "base/buf.h"

struct mkb_source_text {
    const char *name;
    struct mkb_slice text;
    uint32_t lines_before, columns_before; /* if `text` is only a part of the file */
};

/* Gives an error the line and column of a byte unless it has a place, and returns false. */
bool mkb_source_blame(const struct mkb_source_text *source, size_t offset, struct mkb_error *err);

/* Moves the start of `text` on by `size` bytes, and counts their lines. */
void mkb_source_advance(struct mkb_source_text *source, size_t size);

/* A descriptor to close afterwards, or -1; and the name for messages. "-" is standard input. */
int mkb_source_open(const char *path, struct mkb_error *err);
const char *mkb_source_name(const char *path);

/* Appends up to `most` bytes, fewer only at the end of the file. */
bool mkb_source_read(int fd, const char *name, size_t most, struct mkb_buf *out,
                     struct mkb_error *err);

/* Opens a file, reads so much, and closes it. */
bool mkb_source_load(const char *path, size_t most, struct mkb_buf *out, struct mkb_error *err);

bool mkb_source_is_utf16(struct mkb_slice start);

/* Drops a byte order mark from the whole text of a file, and turns UTF-16 into UTF-8. */
bool mkb_source_decode(struct mkb_buf *text, const char *name, struct mkb_error *err);

#endif
