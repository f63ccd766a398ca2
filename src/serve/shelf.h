/* The files that a source serves, and reading them event by event without decoding. */
#ifndef MKB_SERVE_SHELF_H
#define MKB_SERVE_SHELF_H

#include "base/list.h"
#include "binlog/body.h"

struct mkb_shelf_file {
    const char *name;
    const char *path; /* NULL if it is in the shelf's own temporary file, from `base` on */
    uint64_t base, size;
};

/* Start it as {.temporary = -1}. Files keep their index; those before `first` are purged. */
struct mkb_shelf {
    MKB_LIST(struct mkb_shelf_file) files;
    size_t first;
    int temporary;
    struct mkb_arena arena;
};

bool mkb_shelf_add_existing(struct mkb_shelf *shelf, const char *path, struct mkb_error *err);

/* Starts a file after the last one. Writes go to it, from any thread, and show once settled. */
bool mkb_shelf_add_new(struct mkb_shelf *shelf, const char *name, struct mkb_error *err);
bool mkb_shelf_write(struct mkb_shelf *shelf, uint64_t offset, struct mkb_slice bytes,
                     struct mkb_error *err);
bool mkb_shelf_settle(struct mkb_shelf *shelf, struct mkb_error *err);

static inline const struct mkb_shelf_file *mkb_shelf_last(const struct mkb_shelf *shelf)
{
    return &shelf->files.items[shelf->files.count - 1];
}

/* The only way from a client's name to a file. False for one that is purged. */
bool mkb_shelf_find(const struct mkb_shelf *shelf, struct mkb_slice name, size_t *index);

void mkb_shelf_free(struct mkb_shelf *shelf);

/* A place in a file. `window` caches bytes; cursors may share one and take it from each other. */
struct mkb_shelf_cursor {
    const struct mkb_shelf *shelf;
    size_t file;
    uint64_t offset;
    int descriptor; /* of a file with a path; else -1 */
    struct mkb_shelf_window *window;
};

struct mkb_shelf_window {
    const struct mkb_shelf *shelf;
    size_t file;
    uint64_t offset;
    struct mkb_buf bytes;
};

static inline struct mkb_shelf_cursor mkb_shelf_cursor_of(const struct mkb_shelf *shelf,
                                                          struct mkb_shelf_window *window)
{
    return (struct mkb_shelf_cursor){.shelf = shelf, .descriptor = -1, .window = window};
}

/* Moves to another file, and closes the one before. */
bool mkb_shelf_seek(struct mkb_shelf_cursor *cursor, size_t file, uint64_t offset,
                    struct mkb_error *err);
void mkb_shelf_cursor_close(struct mkb_shelf_cursor *cursor);

static inline uint64_t mkb_shelf_left(const struct mkb_shelf_cursor *cursor)
{
    uint64_t size = cursor->shelf->files.items[cursor->file].size;

    return size - MKB_MIN(size, cursor->offset);
}

/* At least `least` bytes from the cursor on, until the next peek; MKB_CORRUPT past the end. */
bool mkb_shelf_peek(struct mkb_shelf_cursor *cursor, size_t least, struct mkb_slice *bytes,
                    struct mkb_error *err);

/* The next event's header; MKB_CORRUPT if no whole event of that size can stand there. */
bool mkb_shelf_peek_header(struct mkb_shelf_cursor *cursor, struct mkb_header *header,
                           struct mkb_error *err);

/* Decodes the event of that header. `body` borrows until the next peek. */
bool mkb_shelf_peek_body(struct mkb_shelf_cursor *cursor, const struct mkb_header *header,
                         bool has_checksum, struct mkb_body *body, struct mkb_error *err);

/* Whether events of this type are the serving server's own, and part of no transaction. */
static inline bool mkb_event_stands_alone(uint8_t type)
{
    return type == MKB_EVENT_ROTATE || type == MKB_EVENT_STOP || type == MKB_EVENT_PREVIOUS_GTIDS ||
           type == MKB_EVENT_GTID_LIST || type == MKB_EVENT_CHECKPOINT;
}

/* What a file's opening events say. End it with mkb_shelf_head_free. */
struct mkb_shelf_head {
    struct mkb_header format_header;
    struct mkb_format format;
    bool has_checksums;
    struct mkb_gtid_set previous;
    struct mkb_maria_gtids maria_previous;
    struct mkb_gtid first_gtid; /* all zeros if there is none */
};

/* Leaves the cursor in that file. */
bool mkb_shelf_read_head(struct mkb_shelf_cursor *cursor, size_t file, struct mkb_shelf_head *head,
                         struct mkb_error *err);
void mkb_shelf_head_free(struct mkb_shelf_head *head);

#endif
