/*
 * The text of `mysqlbinlog -vv --base64-output=decode-rows`, quirks included. What differs between
 * clients is a CLIENT_ trait. For the mysqlbinlog*.c files only.
 */
#ifndef MKB_INSPECT_MYSQLBINLOG_H
#define MKB_INSPECT_MYSQLBINLOG_H

#include "base/spill.h"
#include "base/text.h"
#include "inspect/printer.h"

#define MKB_SQL_END "/*!*/;\n"

/* What the text so far has set in the session that would run it. */
struct mkb_printed_session {
    struct mkb_buf database, time_zone;
    uint64_t values[MKB_STATUS_VARIABLE_COUNT];
    uint32_t known; /* a bit for each of `values` */
    bool has_thread, has_gtid, allows_parallel;
    uint32_t thread_id, domain, server_id;
};

/* The text around each of a table's values. */
struct mkb_printed_table {
    uint64_t serial;
    struct mkb_buf text;
    MKB_LIST(uint32_t) ends; /* in `text`: of the name, then of each column's label and comment */
};

struct mkb_mysqlbinlog {
    struct mkb_printing printing;
    struct mkb_dialect client;
    bool has_started, has_format, in_transaction, has_seen_gtid, in_payload;
    struct mkb_printed_session session;
    struct mkb_printed_table tables[16];

    /* A statement's rows come after the headings of all its events. Many wait in a file. */
    struct mkb_buf rows;
    struct mkb_spill spill;
    uint64_t spilled_size, row_count;
    struct mkb_buf held_back;

    uint32_t end_position; /* the events of a payload are shown with its own */
    uint32_t time;
    char time_text[sizeof "240101  0:00:00"];
};

/* These go on from the heading that all events share. */
bool mkb_mysqlbinlog_query(struct mkb_mysqlbinlog *printer, const struct mkb_event *event);
void mkb_mysqlbinlog_user_var(struct mkb_mysqlbinlog *printer, const struct mkb_user_var *variable);
void mkb_mysqlbinlog_gtid(struct mkb_mysqlbinlog *printer, const struct mkb_event *event);
void mkb_mysqlbinlog_maria_gtid(struct mkb_mysqlbinlog *printer, const struct mkb_event *event);
bool mkb_mysqlbinlog_gtid_list(struct mkb_printing *printing, const struct mkb_gtid_list *list);
void mkb_mysqlbinlog_table_map(struct mkb_mysqlbinlog *printer, const struct mkb_event *event);
bool mkb_mysqlbinlog_rows_event(struct mkb_mysqlbinlog *printer, const struct mkb_event *event);

/* Prints the rows that are waiting. */
bool mkb_mysqlbinlog_release_rows(struct mkb_mysqlbinlog *printer);

/* Appends the event's rows to `dump->rows`. */
bool mkb_mysqlbinlog_rows(struct mkb_mysqlbinlog *dump, const struct mkb_event *event);

struct mkb_value_printer {
    struct mkb_buf *out, *scratch;
    const struct mkb_dialect *client;
};

/* These are false if no server writes such bytes. */
bool mkb_mysqlbinlog_value(struct mkb_value_printer *printer, const struct mkb_type *type,
                           struct mkb_slice field);
bool mkb_mysqlbinlog_json_changes(struct mkb_value_printer *printer, uint32_t column,
                                  struct mkb_slice diffs);

/* printf of one number, as in the C locale. */
void mkb_put_c_double(struct mkb_buf *out, const char *format, double value);

#endif
