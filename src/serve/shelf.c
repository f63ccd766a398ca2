#include "serve/shelf.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

enum {
    WINDOW_SIZE = 128 << 10,
    LARGEST_EVENT = 1 << 30,
};

static const char temporary_name[] = "the temporary file of served logs";

bool mkb_shelf_add_existing(struct mkb_shelf *shelf, const char *path, struct mkb_error *err)
{
    struct mkb_shelf_file file = {.path = mkb_arena_text(&shelf->arena, mkb_slice_text(path), err)};
    struct stat status;

    if (!file.path)
        return false;
    if (stat(path, &status) != 0)
        return mkb_fail_errno(err, path, "open");
    file.name = basename(file.path);
    file.size = (uint64_t)status.st_size;
    return mkb_list_push(&shelf->files, file, err);
}

bool mkb_shelf_add_new(struct mkb_shelf *shelf, const char *name, struct mkb_error *err)
{
    struct mkb_shelf_file file = {.name = mkb_arena_text(&shelf->arena, mkb_slice_text(name), err)};

    if (!file.name || (shelf->temporary < 0 &&
                       (shelf->temporary = mkb_open_temporary(mkb_temporary_folder(), err)) < 0))
        return false;
    if (shelf->files.count) {
        if (!mkb_shelf_settle(shelf, err))
            return false;
        file.base = mkb_shelf_last(shelf)->base + mkb_shelf_last(shelf)->size;
    }
    return mkb_list_push(&shelf->files, file, err);
}

bool mkb_shelf_write(struct mkb_shelf *shelf, uint64_t offset, struct mkb_slice bytes,
                     struct mkb_error *err)
{
    return mkb_write_at(shelf->temporary, mkb_shelf_last(shelf)->base + offset, bytes) ||
           mkb_fail_errno(err, temporary_name, "write");
}

bool mkb_shelf_settle(struct mkb_shelf *shelf, struct mkb_error *err)
{
    struct mkb_shelf_file *last = &shelf->files.items[shelf->files.count - 1];
    struct stat status;

    if (fstat(shelf->temporary, &status) != 0)
        return mkb_fail_errno(err, temporary_name, "measure");
    last->size = (uint64_t)status.st_size - last->base;
    return true;
}

bool mkb_shelf_find(const struct mkb_shelf *shelf, struct mkb_slice name, size_t *index)
{
    for (*index = shelf->first; *index < shelf->files.count; ++*index) {
        if (mkb_slice_equal(name, mkb_slice_text(shelf->files.items[*index].name)))
            return true;
    }
    return false;
}

void mkb_shelf_free(struct mkb_shelf *shelf)
{
    if (shelf->temporary >= 0)
        close(shelf->temporary);
    mkb_list_free(&shelf->files);
    mkb_arena_free(&shelf->arena);
}

void mkb_shelf_cursor_close(struct mkb_shelf_cursor *cursor)
{
    if (cursor->shelf && cursor->descriptor >= 0)
        close(cursor->descriptor);
    cursor->descriptor = -1;
}

bool mkb_shelf_seek(struct mkb_shelf_cursor *cursor, size_t file, uint64_t offset,
                    struct mkb_error *err)
{
    const char *path = cursor->shelf->files.items[file].path;

    mkb_shelf_cursor_close(cursor);
    cursor->file = file;
    cursor->offset = offset;
    return !path || (cursor->descriptor = open(path, O_RDONLY | O_CLOEXEC)) >= 0 ||
           mkb_fail_errno(err, path, "open");
}

static bool fail_truncated(struct mkb_error *err)
{
    return mkb_fail(err, MKB_CORRUPT, "binlog truncated in the middle of event");
}

static bool fill_window(struct mkb_shelf_cursor *cursor, size_t least, struct mkb_error *err)
{
    const struct mkb_shelf_file *file = &cursor->shelf->files.items[cursor->file];
    struct mkb_shelf_window *window = cursor->window;
    size_t size = MKB_MIN(MKB_MAX(least, WINDOW_SIZE), mkb_shelf_left(cursor));

    window->bytes.size = 0;
    if (size < least)
        return fail_truncated(err);
    if (!mkb_buf_reserve(&window->bytes, size)) {
        mkb_buf_free(&window->bytes);
        return mkb_fail_memory(err);
    }

    ssize_t got = pread(file->path ? cursor->descriptor : cursor->shelf->temporary,
                        window->bytes.data, size, (off_t)(file->base + cursor->offset));

    if (got < 0)
        return mkb_fail_errno(err, file->name, "read");
    window->shelf = cursor->shelf;
    window->file = cursor->file;
    window->offset = cursor->offset;
    window->bytes.size = (size_t)got;
    return (size_t)got >= least || fail_truncated(err);
}

bool mkb_shelf_peek(struct mkb_shelf_cursor *cursor, size_t least, struct mkb_slice *bytes,
                    struct mkb_error *err)
{
    const struct mkb_shelf_window *window = cursor->window;
    bool cached = window->shelf == cursor->shelf && window->file == cursor->file &&
                  cursor->offset >= window->offset &&
                  cursor->offset + least <= window->offset + window->bytes.size;

    if (!cached && !fill_window(cursor, least, err))
        return false;

    size_t skipped = cursor->offset - window->offset;

    *bytes = mkb_slice_after(mkb_buf_slice(&window->bytes), skipped);
    return true;
}

bool mkb_shelf_peek_header(struct mkb_shelf_cursor *cursor, struct mkb_header *header,
                           struct mkb_error *err)
{
    struct mkb_slice bytes;

    if (!mkb_shelf_peek(cursor, MKB_HEADER_SIZE, &bytes, err))
        return false;
    *header = mkb_header_load(bytes.data);
    if (header->size < MKB_HEADER_SIZE)
        return mkb_fail(err, MKB_CORRUPT, "bogus data in log event");
    if (header->size > LARGEST_EVENT)
        return mkb_fail(err, MKB_CORRUPT, "log event entry exceeded max_allowed_packet");
    return header->size <= mkb_shelf_left(cursor) || fail_truncated(err);
}

bool mkb_shelf_peek_body(struct mkb_shelf_cursor *cursor, const struct mkb_header *header,
                         bool has_checksum, struct mkb_body *body, struct mkb_error *err)
{
    struct mkb_slice bytes;

    if (!mkb_shelf_peek(cursor, header->size, &bytes, err))
        return false;
    bytes = mkb_slice_of(bytes.data + MKB_HEADER_SIZE, header->size - MKB_HEADER_SIZE);
    if (header->type == MKB_EVENT_FORMAT_DESCRIPTION ? mkb_format_is_sealed(bytes) : has_checksum)
        bytes.size -= MKB_MIN(bytes.size, MKB_CHECKSUM_SIZE);

    struct mkb_decoder decoder = {.in = mkb_cursor_of(bytes), .type = header->type, .err = err};

    return mkb_body_decode(&decoder, body);
}

static bool note_opening_event(struct mkb_shelf_head *head, const struct mkb_body *body,
                               struct mkb_error *err)
{
    if (body->kind == MKB_BODY_PREVIOUS_GTIDS)
        return mkb_previous_gtids_read(&body->previous_gtids, &head->previous, err);
    if (body->kind == MKB_BODY_GTID)
        head->first_gtid = body->gtid_event.gtid;
    return body->kind != MKB_BODY_GTID_LIST ||
           mkb_gtid_list_read(&body->gtid_list, &head->maria_previous, err);
}

bool mkb_shelf_read_head(struct mkb_shelf_cursor *cursor, size_t file, struct mkb_shelf_head *head,
                         struct mkb_error *err)
{
    struct mkb_header header;
    struct mkb_body body;

    *head = (struct mkb_shelf_head){0};
    if (!mkb_shelf_seek(cursor, file, MKB_MAGIC_SIZE, err) ||
        !mkb_shelf_peek_header(cursor, &header, err) ||
        !mkb_shelf_peek_body(cursor, &header, false, &body, err))
        return false;
    if (body.kind != MKB_BODY_FORMAT)
        return mkb_fail(err, MKB_CORRUPT, "Could not find format_description_event in binlog file");
    head->format_header = header;
    head->format = body.format;
    head->has_checksums = body.format.checksum == MKB_CHECKSUM_CRC32;
    do {
        struct mkb_error later; /* damage here is reported when the stream reaches it */

        cursor->offset += header.size;
        if (!mkb_shelf_peek_header(cursor, &header, &later) || header.size > WINDOW_SIZE * 128 ||
            !mkb_shelf_peek_body(cursor, &header, head->has_checksums, &body, &later))
            return true;
        if (!note_opening_event(head, &body, err))
            return false;
    } while (body.kind == MKB_BODY_PREVIOUS_GTIDS);
    return true;
}

void mkb_shelf_head_free(struct mkb_shelf_head *head)
{
    mkb_gtid_set_free(&head->previous);
    mkb_list_free(&head->maria_previous.list);
}
