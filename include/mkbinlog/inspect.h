/*
 * Checking, showing, summing up and comparing binary logs. Each `log` is the path of a binlog or a
 * relay log, of an index or of a directory; or "-" for stdin.
 */
#ifndef MKBINLOG_INSPECT_H
#define MKBINLOG_INSPECT_H

#include <stdio.h>

#include "mkbinlog/core.h"

/* Which events to take. A zeroed one takes all. */
struct mkb_filter {
    uint64_t start_position; /* in the first file */
    uint64_t stop_position;  /* in the last file; 0 for none */
    /*
     * From the first event of this time or later, to before the first such. UTC, unless they say.
     */
    const char *start_datetime, *stop_datetime;
    const char *include_gtids, *exclude_gtids; /* a set of MySQL's, or a list of MariaDB's */
    const char *database;
    const char *const *tables; /* each TABLE or DATABASE.TABLE */
    size_t table_count;
};

struct mkb_log_totals {
    uint64_t files, bytes;
    uint64_t events; /* a compressed transaction's payload counts as one */
    uint64_t transactions;
    uint64_t inserts, updates, deletes; /* rows */
    /* MariaDB's rows events in which the log leaves out a value's size. */
    uint64_t unchecked_events;
};

/*
 * Checks checksums, positions, the order of events, each row, GTIDs and that no file is missing.
 * The first fault is MKB_CORRUPT, with its place and the last good position. `totals` may be NULL.
 */
MKB_API bool mkb_verify(const char *log, struct mkb_log_totals *totals, struct mkb_error *err);

enum mkb_dump_format {
    MKB_DUMP_TREE,
    MKB_DUMP_MYSQLBINLOG, /* the text of mysqlbinlog -vv --base64-output=decode-rows */
    MKB_DUMP_HEX,
    MKB_DUMP_JSONL,   /* a line for each event */
    MKB_DUMP_CHANGES, /* a line for each changed row */
};

struct mkb_dump_options {
    enum mkb_dump_format format;
    struct mkb_filter filter;
    const char *client;  /* the version of mysqlbinlog to follow; NULL for the log's own */
    uint64_t tree_rows;  /* how many of each event's rows the tree shows */
    bool skip_checksums; /* to look into a damaged log */
    bool colour;
    bool terminal; /* escape the control characters that mysqlbinlog would print as they are */
};

/* If the log is damaged, what comes before the damage is written and then the call fails. */
MKB_API bool mkb_dump(const char *log, const struct mkb_dump_options *options, FILE *out,
                      struct mkb_error *err);

struct mkb_stats_options {
    struct mkb_filter filter;
    size_t top; /* how many of the largest and of the longest transactions to list */
    bool json;
};

MKB_API bool mkb_stats(const char *log, const struct mkb_stats_options *options, FILE *out,
                       struct mkb_error *err);

struct mkb_diff_options {
    bool ignore_volatile; /* set aside what differs between two runs of a real server */
    size_t limit;         /* how many differences to write; 0 is taken as 1 */
};

/* Fails with MKB_DIFFERENT, naming the first difference. `options` and `out` may be NULL. */
MKB_API bool mkb_diff(const char *first_log, const char *second_log,
                      const struct mkb_diff_options *options, FILE *out, struct mkb_error *err);

#endif
