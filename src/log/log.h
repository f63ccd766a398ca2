/*
 * What a server's binlog layer does. This header has its files; log/session.h has what sessions
 * write. One thread drives a log: it plans and sizes, and the log's workers fill, checksum,
 * compress and write. Times are microseconds since 1970. After a failure other than MKB_SQL_ERROR
 * the log can only be freed.
 */
#ifndef MKB_LOG_LOG_H
#define MKB_LOG_LOG_H

#include "dialect/settings.h"
#include "log/session.h"
#include "log/sink.h"

struct mkb_group;

/* Hears of each commit before any of it reaches a tap, as a replica needs for its logical clock. */
struct mkb_log_follower {
    void *context;
    bool (*commits)(void *context, const struct mkb_group *group, struct mkb_error *err);
    bool wants_keys; /* even if this log does not use WRITESET */
};

/* What it points to must outlive the log, unless it is said to be copied. */
struct mkb_log_options {
    const struct mkb_dialect *dialect;
    const struct mkb_settings *settings; /* the server's; copied */
    struct mkb_sink sink;
    uint64_t first_file;            /* 0 for 1 */
    struct mkb_slice gtid_executed; /* before the first file, as the server prints it; copied */
    /* The most threads at work, the caller's included; 0 for one a core. None starts early. */
    unsigned threads;
    /* Writes only the files with these numbers, and the whole index. 0 for no bound. */
    uint64_t only_from, only_to;
    bool leaves_in_use; /* for a sink that cannot patch: the log will end as MKB_LOG_LEAVE_OPEN */
    const struct mkb_log_tap *taps;
    size_t tap_count;
    struct mkb_log_observer observer;
    struct mkb_log_follower follower; /* may be zeroed */
    mkb_cancel_flag cancel;           /* may be NULL */
};

/* No file is open until mkb_log_start. */
struct mkb_log *mkb_log_new(const struct mkb_log_options *options, struct mkb_error *err);

/* Stops the workers, so call it before freeing what queued rows refer to: sources and schemas. */
void mkb_log_free(struct mkb_log *log);

/* For other work of the same build, so that it keeps to `threads`. */
struct mkb_pool *mkb_log_pool(const struct mkb_log *log);

/* Ends the workers and drops what is queued, but frees no session or table: for error paths. */
void mkb_log_abandon(struct mkb_log *log);

/* The server starts, at first or after mkb_log_stop, and opens its next file. */
bool mkb_log_start(struct mkb_log *log, int64_t time, struct mkb_error *err);

enum mkb_log_ending {
    MKB_LOG_SHUTDOWN,   /* a Stop event, and the in-use flag is cleared */
    MKB_LOG_CRASH,      /* nothing; MySQL clears the flag when it starts again */
    MKB_LOG_LEAVE_OPEN, /* nothing: the server is still running */
};

/* Closes the file. Table ids start again afterwards. */
bool mkb_log_stop(struct mkb_log *log, enum mkb_log_ending ending, int64_t time,
                  struct mkb_error *err);

/*
 * The server will crash while it writes the next transaction that commits, whose last `lost` bytes
 * never reach the file. Nothing but mkb_log_stop may follow that commit.
 */
void mkb_log_tear_next(struct mkb_log *log, uint64_t lost);
bool mkb_log_is_torn(const struct mkb_log *log);

/* After the last mkb_log_stop: writes the index. */
bool mkb_log_finish(struct mkb_log *log, struct mkb_error *err);

/* FLUSH LOGS. */
bool mkb_log_rotate(struct mkb_log *log, int64_t time, struct mkb_error *err);

/* After SET GLOBAL, or a restart with other options. A change of binlog_checksum rotates. */
bool mkb_log_configure(struct mkb_log *log, const struct mkb_settings *settings, int64_t time,
                       struct mkb_error *err);

/* SET GLOBAL gtid_purged, or MariaDB's gtid_binlog_state: adds to the executed set. */
bool mkb_log_add_executed(struct mkb_log *log, struct mkb_slice gtids, struct mkb_error *err);

/* An event of any kind, which gets its size, position and checksum. It never causes a rotation. */
struct mkb_log_raw_event {
    int64_t time;
    uint8_t type;
    uint16_t flags;
    uint32_t server_id; /* 0 for the server's */
    struct mkb_slice body;
};
bool mkb_log_raw(struct mkb_log *log, const struct mkb_log_raw_event *event, struct mkb_error *err);

/* Returns once all that has been committed is in the sink and has passed the taps. */
bool mkb_log_drain(struct mkb_log *log, struct mkb_error *err);

/* Exact after a drain, and at all times unless transactions are being compressed. */
struct mkb_log_status {
    const char *file; /* holds until the next rotation */
    uint64_t file_number, position;
    uint64_t files, bytes, transactions; /* of the whole log */
    uint64_t rows;                       /* that have been committed */
};
struct mkb_log_status mkb_log_status(const struct mkb_log *log);

/*
 * Whether the whole log has at least `bytes` bytes. The answer never depends on the thread count,
 * and is cheap enough to ask after each commit.
 */
bool mkb_log_reached(struct mkb_log *log, uint64_t bytes, bool *reached, struct mkb_error *err);

/* Appends @@gtid_executed, or MariaDB's @@gtid_binlog_state. */
void mkb_log_print_executed(struct mkb_log *log, struct mkb_buf *out);

#endif
