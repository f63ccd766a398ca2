#include "fuzz/edited_copy.h"

#include <unistd.h>

#include "binlog/input.h"
#include "binlog/log_files.h"

enum {
    CHUNK_SIZE = 128 << 10
};

static bool want_all(struct mkb_input *input, size_t size, struct mkb_error *err)
{
    return mkb_input_want(input, size, err) &&
           (input->left >= size ||
            mkb_fail(err, MKB_IO_ERROR, "%s has changed while it was read", input->path));
}

static bool seek(struct mkb_input *input, uint64_t offset, struct mkb_error *err)
{
    input->offset = MKB_MIN(offset, input->size);
    input->left = 0;
    return lseek(input->fd, (off_t)input->offset, SEEK_SET) >= 0 ||
           mkb_fail_errno(err, input->path, "read");
}

static bool load_source(struct mkb_edit *edit, const char *path, struct mkb_error *err)
{
    struct mkb_input input = {0};
    size_t size = edit->to - edit->from;
    bool ok = mkb_input_open(&input, path, err) && seek(&input, edit->from, err) &&
              want_all(&input, size, err);

    if (ok)
        mkb_put_bytes(&edit->bytes, input.at, size);
    mkb_input_free(&input);
    return ok && mkb_buf_check(&edit->bytes, err) &&
           mkb_loose_load(&edit->log, mkb_buf_slice(&edit->bytes));
}

static bool find_event(struct mkb_edit *edit, size_t index, struct mkb_error *err)
{
    edit->event = index < edit->log.events.count ? &edit->log.events.items[index] : NULL;
    return (edit->event && mkb_loose_decode(edit->event, &edit->body)) ||
           mkb_fail(err, MKB_UNSUPPORTED, "the transaction at %" PRIu64 " cannot be taken apart",
                    edit->site->first);
}

static bool make_in_events(struct mkb_edit *edit, const struct mkb_fault *fault, const char *path,
                           struct mkb_error *err)
{
    const struct mkb_site *site = edit->site;
    struct mkb_buf written = {0};

    edit->from = site->first;
    edit->to = site->last;
    edit->log.most_inflated = site->is_compressed ? SIZE_MAX : 0;
    if (!load_source(edit, path, err) || !find_event(edit, site->index, err))
        return false;

    /* A relay log has its source's positions. */
    const struct mkb_header *first = &edit->log.events.items[0].header;
    uint64_t position = site->is_relay_log ? first->end_position - first->size : site->first;
    bool ok = fault->make(edit) && mkb_loose_write(&edit->log, position, false, &written);

    mkb_buf_free(&edit->bytes);
    edit->bytes = written;
    edit->moves_the_rest = !site->is_relay_log && written.size != site->last - site->first;
    return ok;
}

bool mkb_edit_make(struct mkb_edit *edit, const struct mkb_fault *fault, const char *path,
                   struct mkb_error *err)
{
    edit->log = (struct mkb_loose_log){.checksums = edit->site->has_checksums, .err = err};
    edit->from = edit->to = edit->site->start;
    if (fault->edits == MKB_EDITS_EVENTS)
        return make_in_events(edit, fault, path, err);
    if (fault->edits == MKB_EDITS_BYTES) {
        edit->to = edit->site->end;
        if (!load_source(edit, path, err) || !find_event(edit, 0, err))
            return false;
    }
    return fault->make(edit) && mkb_buf_check(&edit->bytes, err);
}

void mkb_edit_free(struct mkb_edit *edit)
{
    mkb_buf_free(&edit->bytes);
    mkb_loose_free(&edit->log);
}

struct copy {
    const struct mkb_edit *edit;
    struct mkb_input input;
    struct mkb_buf chunk, recoded;
    uint64_t written; /* before `chunk` */
    int fd;
    struct mkb_path name;
    mkb_cancel_flag cancel;
    struct mkb_error *err;
};

static bool flush(struct copy *copy)
{

    struct mkb_buf *out = &copy->chunk;

    if (!mkb_check_cancel(copy->cancel, copy->err) || !mkb_buf_check(out, copy->err))
        return false;
    if (copy->edit->sets_in_use && !copy->written && out->size > MKB_IN_USE_AT)
        out->data[MKB_IN_USE_AT] |= MKB_FLAG_IN_USE;
    copy->written += out->size;
    if (copy->edit->recode) {
        copy->edit->recode(&copy->recoded, mkb_buf_slice(out));
        out = &copy->recoded;
    }

    bool ok = mkb_buf_check(out, copy->err) &&
              mkb_write(copy->fd, mkb_buf_slice(out), copy->name.text, copy->err);

    copy->chunk.size = copy->recoded.size = 0;
    return ok;
}

static bool take(struct copy *copy, size_t size)
{
    if ((copy->chunk.size >= CHUNK_SIZE && !flush(copy)) ||
        !want_all(&copy->input, size, copy->err))
        return false;
    mkb_put_bytes(&copy->chunk, copy->input.at, size);
    mkb_input_skip(&copy->input, size);
    return mkb_buf_check(&copy->chunk, copy->err);
}

static bool copy_range(struct copy *copy, uint64_t from, uint64_t to)
{
    struct mkb_input *input = &copy->input;
    bool ok = seek(input, from, copy->err);

    for (to = MKB_MIN(to, input->size); ok && input->offset < to;)
        ok = take(copy, MKB_MIN(to - input->offset, CHUNK_SIZE));
    return ok;
}

static bool move_events(struct copy *copy, uint64_t from)
{
    struct mkb_input *input = &copy->input;
    bool ok = seek(input, from, copy->err);

    while (ok && input->offset < input->size &&
           (ok = want_all(input, MKB_HEADER_SIZE, copy->err))) {
        size_t size = MKB_MAX(mkb_header_load(input->at).size, MKB_HEADER_SIZE);

        if ((ok = take(copy, size)))
            mkb_event_move(copy->chunk.data + copy->chunk.size - size,
                           copy->written + copy->chunk.size, copy->edit->site->has_checksums);
    }
    return ok;
}

static bool copy_edited(struct copy *copy)
{
    const struct mkb_edit *edit = copy->edit;

    if (!copy_range(copy, 0, edit->from))
        return false;
    mkb_put_slice(&copy->chunk, mkb_buf_slice(&edit->bytes));
    return (edit->moves_the_rest ? move_events(copy, edit->to)
                                 : copy_range(copy, edit->to, UINT64_MAX)) &&
           (!edit->is_doubled || copy_range(copy, 0, UINT64_MAX)) && flush(copy);
}

bool mkb_edit_copy(const struct mkb_edit *edit, const char *path, struct mkb_staging *staging,
                   mkb_cancel_flag cancel, struct mkb_error *err)
{
    const char *name = (const char *)mkb_file_name_of(mkb_slice_text(path)).data;
    struct copy copy = {.edit = edit,
                        .fd = mkb_staging_create(staging, name, err),
                        .name = mkb_staging_final_path(staging, name),
                        .cancel = cancel,
                        .err = err};
    bool ok = copy.fd >= 0 && mkb_input_open(&copy.input, path, err) && copy_edited(&copy) &&
              mkb_close(&copy.fd, copy.name.text, err);

    if (copy.fd >= 0)
        close(copy.fd);
    mkb_input_free(&copy.input);
    mkb_buf_free(&copy.chunk);
    mkb_buf_free(&copy.recoded);
    return ok;
}
