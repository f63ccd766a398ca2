/* Building to a descriptor, which cannot take a second file or go back to clear the in-use flag. */
#include <stdio.h>
#include <unistd.h>

#include "binlog/event.h"
#include "build/build.h"

enum {
    /* A log is held back up to this size, so a small scenario that fails writes nothing at all. */
    MOST_HELD = 1 << 20,
};

struct stream {
    int fd;
    const char *name;
    bool keeps_flag; /* the log stays open, or its events are given as they are */
    char file[256];
    bool past_file, flowing;
    struct mkb_buf held;
};

static bool open_stream(void *context, const char *name, struct mkb_error *err)
{
    struct stream *stream = context;

    (void)err;
    stream->past_file = stream->file[0];
    if (!stream->past_file)
        snprintf(stream->file, sizeof stream->file, "%s", name);
    return true;
}

/* A last transaction that fills its file leaves a file with nothing in it, which is no loss. */
static bool check_empty(uint64_t offset, struct mkb_slice events, struct mkb_error *err)
{
    static const uint8_t frame[] = {
        MKB_EVENT_FORMAT_DESCRIPTION, MKB_EVENT_PREVIOUS_GTIDS, MKB_EVENT_GTID_LIST,
        MKB_EVENT_CHECKPOINT,         MKB_EVENT_ROTATE,         MKB_EVENT_STOP};

    for (size_t at = offset ? 0 : MKB_MAGIC_SIZE; at < events.size;
         at += mkb_header_load(events.data + at).size) {
        if (events.size - at < MKB_HEADER_SIZE ||
            !memchr(frame, events.data[at + MKB_HEADER_TYPE_AT], sizeof frame))
            return mkb_fail(err, MKB_INVALID,
                            "the log goes on in a second file, but a stream takes one; write to a "
                            "directory, or choose a file with --files");
    }
    return true;
}

static bool release(struct stream *stream, struct mkb_error *err)
{
    bool ok = mkb_write(stream->fd, mkb_buf_slice(&stream->held), stream->name, err);

    stream->flowing = true;
    stream->held.size = 0;
    return ok;
}

static bool write_stream(void *context, uint64_t offset, struct mkb_slice bytes,
                         struct mkb_error *err)
{
    struct stream *stream = context;

    if (stream->past_file)
        return check_empty(offset, bytes, err);
    if (stream->flowing)
        return mkb_write(stream->fd, bytes, stream->name, err);
    mkb_put_slice(&stream->held, bytes);
    if (stream->held.failed || stream->held.size <= MOST_HELD)
        return mkb_buf_check(&stream->held, err);
    if (!stream->keeps_flag)
        stream->held.data[MKB_IN_USE_AT] &= (uint8_t)~MKB_FLAG_IN_USE;
    return release(stream, err);
}

static bool patch_stream(void *context, const char *name, uint64_t offset, uint8_t byte,
                         struct mkb_error *err)
{
    struct stream *stream = context;

    if (strcmp(name, stream->file) != 0)
        return true;
    if (!stream->flowing)
        stream->held.data[offset] = byte;
    return !stream->flowing || !stream->keeps_flag ||
           mkb_fail(err, MKB_INVALID,
                    "%s was streamed as in use, but has since been closed; remove 'end: open'",
                    name);
}

bool mkb_build_stream(const struct mkb_build_options *options, int fd,
                      struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct mkb_scenario *scenario = mkb_build_compile_for_sink(options, err);
    struct stream stream = {fd, fd == STDOUT_FILENO ? "standard output" : "the stream",
                            scenario && (scenario->ends_open || scenario->given)};
    const struct mkb_sink sink = {.context = &stream,
                                  .ordered = true,
                                  .open = open_stream,
                                  .write = write_stream,
                                  .close = mkb_sink_close_nothing,
                                  .patch = patch_stream};
    bool ok = scenario && mkb_build_into(scenario, options, sink, NULL, summary, err) &&
              release(&stream, err);

    mkb_scenario_free(scenario);
    mkb_buf_free(&stream.held);
    return ok;
}
