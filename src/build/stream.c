/* Building to a descriptor. */
#include <unistd.h>

#include "build/build.h"

/* A log is held back up to this size, so a small scenario that fails writes nothing at all. */
enum {
    MOST_HELD = 1 << 20
};

struct stream {
    int fd;
    const char *name;
    bool opened, flowing;
    struct mkb_buf held;
};

static bool open_stream(void *context, const char *name, struct mkb_error *err)
{
    struct stream *stream = context;

    if (stream->opened)
        return mkb_fail(err, MKB_INVALID,
                        "the log goes on in a second file, %s, but a stream takes one; write to a "
                        "directory, or choose a file with --files",
                        name);
    stream->opened = true;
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

    if (stream->flowing || offset + bytes.size > MOST_HELD)
        return release(stream, err) && mkb_write(stream->fd, bytes, stream->name, err);
    mkb_put_slice(&stream->held, bytes);
    return mkb_buf_check(&stream->held, err);
}

bool mkb_build_stream(const struct mkb_build_options *options, int fd,
                      struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct stream stream = {fd, fd == STDOUT_FILENO ? "standard output" : "the stream"};
    const struct mkb_sink sink = {.context = &stream,
                                  .ordered = true,
                                  .open = open_stream,
                                  .write = write_stream,
                                  .close = mkb_sink_close_nothing};
    bool ok = mkb_build_sink(options, sink, summary, err) && release(&stream, err);

    mkb_buf_free(&stream.held);
    return ok;
}
