/* Where a log's bytes go: a directory, a stream, memory or a callback. */
#ifndef MKB_LOG_SINK_H
#define MKB_LOG_SINK_H

#include "base/error.h"

/*
 * `open` and `close` are called on the thread that drives the log, while no write is under way, and
 * one file is open at a time. `write` may be called on any thread. Each byte is written once.
 */
struct mkb_sink {
    void *context;
    /*
     * Writes come one at a time and in order, as a pipe needs. Otherwise several threads write at
     * once, to different offsets.
     */
    bool ordered;

    bool (*open)(void *context, const char *name, struct mkb_error *err);
    bool (*write)(void *context, uint64_t offset, struct mkb_slice bytes, struct mkb_error *err);
    bool (*close)(void *context, struct mkb_error *err);

    /*
     * Optional. A file is written with its in-use flag set, as on a server, and this changes that
     * one byte of the open or the last closed file afterwards. A sink without it, such as a pipe,
     * gets the flag clear from the start unless the log's options say `leaves_in_use`.
     */
    bool (*patch)(void *context, const char *name, uint64_t offset, uint8_t byte,
                  struct mkb_error *err);

    /* Optional. Takes the whole index file, once, after the last log file has been closed. */
    bool (*index)(void *context, const char *name, struct mkb_slice text, struct mkb_error *err);
};

#endif
