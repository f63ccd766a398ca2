/* A client's stream of events, from its request to its end. */
#ifndef MKB_SERVE_DUMP_H
#define MKB_SERVE_DUMP_H

#include "serve/service.h"

enum mkb_dump_mode {
    MKB_DUMP_BY_POSITION,
    MKB_DUMP_BY_GTID_SET,
    MKB_DUMP_BY_MARIA_GTIDS,
};

/* Where a dump stands, in the terms that faults are set in. */
struct mkb_dump_place {
    uint64_t offset, events, transactions, events_in_transaction;
    struct mkb_buf gtid;
};

struct mkb_dump {
    /* The request. */
    enum mkb_dump_mode mode;
    uint32_t server_id;
    bool blocks, heartbeat_v2, wants_annotations, knows_maria_gtids, knows_checksums;
    uint64_t heartbeat_period; /* microseconds; 0 for none */
    struct mkb_gtid_set has;
    struct mkb_maria_gtids maria_has;

    struct mkb_shelf_cursor cursor;
    bool file_announced;
    bool has_checksums; /* the file's; before the first, what the client asked for */
    bool skipping;      /* the client has this transaction */
    bool skipped;       /* and is still to be told where the stream now stands */
    struct mkb_maria_gtids maria_skipped;
    uint64_t event_left, packet_left; /* of an event that goes out in pieces */
    bool packet_was_full;
    uint64_t last_sent;

    struct mkb_dump_place place;
    bool counted;                  /* the next event is in `place` already */
    struct mkb_serve_fault *fault; /* fires when `fault_after` more bytes are out */
    uint64_t fault_after;
    struct mkb_buf withheld; /* the rest of the packet in which a fault fired */
    uint64_t stalled_until;
};

/* Reads COM_BINLOG_DUMP or COM_BINLOG_DUMP_GTID, and finds where to start. */
void mkb_dump_start(struct mkb_connection *connection, struct mkb_cursor *in, bool by_gtid_set);

/* Adds events to the connection's output until that is full or the log ends. */
void mkb_dump_send(struct mkb_connection *connection);

/* Ends the stream with error 1236. */
void mkb_dump_fail(struct mkb_connection *connection, const struct mkb_error *err);

bool mkb_dump_fail_unknown_gtid(const struct mkb_maria_gtid *gtid, struct mkb_error *err);
void mkb_dump_free(struct mkb_dump *dump);

/* Counts the next event, which `body` describes if it is a GTID, and arms a fault that is due. */
void mkb_faults_check(struct mkb_connection *connection, const struct mkb_header *header,
                      const struct mkb_body *body);

/* Acts on the armed fault. */
void mkb_faults_fire(struct mkb_connection *connection);

#endif
