/* MariaDB's GTIDs: the event that opens a transaction, and lists. */
#ifndef MKB_BINLOG_MARIA_GTID_H
#define MKB_BINLOG_MARIA_GTID_H

#include "base/list.h"
#include "binlog/statement_events.h"

struct mkb_maria_gtid {
    uint32_t domain, server_id;
    uint64_t sequence;
};

/* A zeroed one is empty; end it with mkb_list_free(&gtids.list). */
struct mkb_maria_gtids {
    MKB_LIST(struct mkb_maria_gtid) list;
};

/* DOMAIN-SERVER-SEQUENCE */
void mkb_maria_gtid_print(struct mkb_buf *out, const struct mkb_maria_gtid *gtid);

/* These fail with MKB_INVALID. The second appends what the text names: "0-1-5,1-2-7", or nothing.
 */
bool mkb_maria_gtid_parse(struct mkb_maria_gtid *gtid, struct mkb_slice text,
                          struct mkb_error *err);
bool mkb_maria_gtids_parse(struct mkb_maria_gtids *gtids, struct mkb_slice text,
                           struct mkb_error *err);
void mkb_maria_gtids_print(struct mkb_buf *out, const struct mkb_maria_gtids *gtids);

/*
 * A state is a list with the last GTID of each server in each domain, and a domain's latest after
 * its others. That is what a Gtid_list event holds, and what a reader keeps as it goes on.
 */
bool mkb_maria_advance(struct mkb_maria_gtids *state, struct mkb_maria_gtid gtid,
                       struct mkb_error *err);

/* NULL if the state lacks the domain. */
const struct mkb_maria_gtid *mkb_maria_latest(const struct mkb_maria_gtids *state, uint32_t domain);

/* The latest of each domain, as in gtid_binlog_pos. */
void mkb_maria_position_print(struct mkb_buf *out, const struct mkb_maria_gtids *state);

/* The body of a Gtid_list event. */
void mkb_maria_gtids_encode(struct mkb_buf *out, const struct mkb_maria_gtids *gtids);

/* That event as it is read. */
struct mkb_gtid_list {
    uint32_t count;
    uint8_t flags;
    struct mkb_slice entries, padding;
};

struct mkb_maria_gtid mkb_gtid_list_at(const struct mkb_gtid_list *list, uint32_t index);

/* Makes the event's entries all of `state`. */
bool mkb_gtid_list_read(const struct mkb_gtid_list *list, struct mkb_maria_gtids *state,
                        struct mkb_error *err);
void mkb_gtid_list_print(struct mkb_buf *out, const struct mkb_gtid_list *list,
                         const char *separator);
void mkb_gtid_list_encode(struct mkb_buf *out, const struct mkb_gtid_list *list);
bool mkb_gtid_list_decode(struct mkb_decoder *decoder, struct mkb_gtid_list *list);

enum mkb_maria_gtid_flag {
    MKB_MARIA_STANDALONE = 0x1, /* one statement, with no COMMIT after it */
    MKB_MARIA_GROUP_COMMIT = 0x2,
    MKB_MARIA_TRANSACTIONAL = 0x4,
    MKB_MARIA_ALLOW_PARALLEL = 0x8,
    MKB_MARIA_WAITED = 0x10,
    MKB_MARIA_DDL = 0x20,
    MKB_MARIA_PREPARED_XA = 0x40,
    MKB_MARIA_COMPLETED_XA = 0x80,
};

/* The server id is the header's. */
struct mkb_maria_gtid_event {
    uint64_t sequence;
    uint32_t domain;
    uint8_t flags;
    uint64_t commit_id;     /* with MKB_MARIA_GROUP_COMMIT */
    struct mkb_xa_id xa;    /* with either XA flag */
    struct mkb_slice extra; /* more flags, then what they call for */
};

static inline struct mkb_maria_gtid mkb_maria_gtid_of(const struct mkb_maria_gtid_event *event,
                                                      uint32_t server_id)
{
    return (struct mkb_maria_gtid){event->domain, server_id, event->sequence};
}

/* The size of the commonest body: one with no commit id, XA id or extra. */
enum {
    MKB_MARIA_GTID_SIZE = 19
};

void mkb_maria_gtid_event_encode(struct mkb_buf *out, const struct mkb_maria_gtid_event *event);
bool mkb_maria_gtid_event_decode(struct mkb_decoder *decoder, struct mkb_maria_gtid_event *event);

#endif
