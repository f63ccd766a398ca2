/*
 * What the mysql client of a version sends for the text of a script: DELIMITER acts, CRLF becomes
 * LF, and comments stay or go.
 */
#ifndef MKB_SCENARIO_CLIENT_H
#define MKB_SCENARIO_CLIENT_H

#include "base/list.h"
#include "scenario/source.h"
#include "sql/ast.h"

/* Where the statement at the start of a text ends, and where what follows it starts. */
struct mkb_client_cut {
    size_t end, next;
    bool has_comments;
    size_t trailer; /* the start of a comment after the delimiter that is sent along, or 0 */
};

/* From `edited` on, the text that is sent is the file's from `typed` on. */
struct mkb_client_shift {
    size_t edited, typed;
};

/* Start it as {.delimiter = ";"}. */
struct mkb_client {
    char delimiter[16];
    struct mkb_buf edited;
    MKB_LIST(struct mkb_client_shift) shifts;
};

/* The size of the blank lines at the start, and of comments that are dropped or sent alone. */
size_t mkb_client_lead(const struct mkb_source_text *typed, const struct mkb_sql_options *options);

struct mkb_client_cut mkb_client_find_end(struct mkb_slice text, const char *delimiter,
                                          const struct mkb_sql_options *options);

/* What is sent for that statement, until the next call; nothing for a comment or a DELIMITER. */
bool mkb_client_send(struct mkb_client *client, const struct mkb_source_text *typed,
                     const struct mkb_client_cut *cut, const struct mkb_sql_options *options,
                     struct mkb_slice *sent, struct mkb_error *err);

/* Where a byte of what was sent last was typed. */
size_t mkb_client_typed_offset(const struct mkb_client *client, size_t offset);

void mkb_client_free(struct mkb_client *client);

#endif
