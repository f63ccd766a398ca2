/*
 * The one reader of logs. It streams, and holds only the current event and the statement's tables.
 *
 *     while (mkb_reader_next(reader, &event, err) && event)
 *         ...
 *
 * It checks what it needs to go on: sizes, checksums and each body's layout. Whether the events
 * make sense together is for inspect/verify.c to say.
 */
#ifndef MKB_BINLOG_READER_H
#define MKB_BINLOG_READER_H

#include "binlog/body.h"
#include "binlog/row_walk.h"

struct mkb_reader;

struct mkb_log_file {
    const char *path; /* for messages */
    const char *name; /* without the folder */
    size_t index;     /* among the log's files */
    bool is_last, is_indexed;
    bool in_use, is_relay_log;
    struct mkb_format format; /* the latest: a relay log has its source's too */
    struct mkb_dialect dialect;
};

/* What a transaction's events share. Without GTIDs, it runs from BEGIN or is one statement. */
struct mkb_event_group {
    uint64_t ordinal; /* from 1, through all files */
    uint64_t offset;
    uint8_t gtid_type; /* of the event that opened it, or 0 if that is no GTID event */
    struct mkb_gtid gtid;
    struct mkb_maria_gtid maria_gtid;
    bool begun; /* more than one statement: it needs a commit */
};

enum mkb_event_role {
    MKB_ROLE_FILE, /* belongs to the file, and to no transaction */
    MKB_ROLE_GTID,
    MKB_ROLE_BEGIN,     /* also XA START */
    MKB_ROLE_PART,      /* of a statement that goes on */
    MKB_ROLE_STATEMENT, /* a whole one, or the end of one */
    MKB_ROLE_COMMIT,    /* also ROLLBACK and XA_prepare */
    MKB_ROLE_OTHER,
};

/* It and all that it points to live until the next call on its reader. */
struct mkb_event {
    const struct mkb_log_file *file;
    uint64_t offset, end;   /* in the file; for an event in a payload, the payload's */
    bool in_payload;        /* these follow the Transaction_payload event that holds them */
    struct mkb_slice bytes; /* all of it */
    struct mkb_slice stored_body;
    bool has_checksum;
    struct mkb_header header;
    struct mkb_body body;
    struct mkb_slice plain; /* a Query's text or an event's rows, inflated if need be */

    /* Of a table map or a rows event; NULL if the statement has no map for those rows. */
    const struct mkb_mapped_table *table;
    struct mkb_slice *fields; /* with `table`: room for mkb_row_walk_start */

    enum mkb_event_role role;
    const struct mkb_event_group *group; /* NULL between transactions */
    bool opens_group, closes_group;
};

struct mkb_reader_options {
    bool skip_checksums;
    mkb_cancel_flag cancel; /* may be NULL */
};

/* `path` is a log file, an index, a directory, or "-" for stdin. `options` may be NULL. */
struct mkb_reader *mkb_reader_open(const char *path, const struct mkb_reader_options *options,
                                   struct mkb_error *err);

/* One file, whose bytes outlive the reader. */
struct mkb_reader *mkb_reader_open_memory(const char *name, struct mkb_slice bytes,
                                          const struct mkb_reader_options *options,
                                          struct mkb_error *err);

/*
 * Bytes as they are made. Each block is of whole events, and mkb_reader_next gives those and then
 * NULL. A block at offset 0 starts a file, with the magic number. It is borrowed until the next.
 */
struct mkb_reader *mkb_reader_open_fed(const struct mkb_reader_options *options,
                                       struct mkb_error *err);
bool mkb_reader_feed(struct mkb_reader *reader, const char *name, uint64_t offset,
                     struct mkb_slice block, struct mkb_error *err);

/* `*next` is NULL at the end. A failure has its file and offset, and ends the reading. */
bool mkb_reader_next(struct mkb_reader *reader, const struct mkb_event **next,
                     struct mkb_error *err);

void mkb_reader_close(struct mkb_reader *reader);

/* Starts on the rows of a rows event; fails if they have no table map. */
bool mkb_event_rows(const struct mkb_event *event, struct mkb_row_walk *walk,
                    struct mkb_error *err);

/* Gives `err` the event's file and offset, and its type if it is damaged, and returns false. */
bool mkb_error_at_event(struct mkb_error *err, const struct mkb_event *event);

/* Appends the group's GTID; false, with nothing appended, if it has none or an anonymous one. */
bool mkb_event_group_print(struct mkb_buf *out, const struct mkb_event_group *group);

#endif
