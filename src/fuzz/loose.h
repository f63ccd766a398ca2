/*
 * Events that are out of their frames and their compression, so that they can be edited freely.
 * Writing them gives each a true size, position and checksum again.
 */
#ifndef MKB_FUZZ_LOOSE_H
#define MKB_FUZZ_LOOSE_H

#include "binlog/body.h"

struct mkb_loose_event {
    struct mkb_header header; /* its size and end position do not count */
    struct mkb_slice body;
    bool in_payload;   /* each run of such events is written as one Transaction_payload */
    bool deflated;     /* it is written as its compressed twin, if MariaDB has one */
    bool unpositioned; /* its end position is 0, and stays so */
    bool keeps_length; /* a GTID event whose transaction_length is not to be mended */
};

/* Start it zeroed, but for `err`. Bodies borrow from what was loaded, or are in `arena`. */
struct mkb_loose_log {
    MKB_LIST(struct mkb_loose_event) events;
    bool checksums;         /* for the events before any format description */
    size_t most_inflated;   /* what would be larger stays compressed; 0 leaves all so */
    struct mkb_buf scratch; /* where a new body is made */
    struct mkb_arena arena;
    struct mkb_error *err;
};

/* Appends the events in `frames`, as far as they are whole. Checksums are not checked. */
bool mkb_loose_load(struct mkb_loose_log *log, struct mkb_slice frames);
void mkb_loose_free(struct mkb_loose_log *log);

/* False if the body is malformed. */
bool mkb_loose_decode(const struct mkb_loose_event *event, struct mkb_body *body);

/* Gives the event a new body: `body`, or what is in `scratch`, which is then emptied. */
bool mkb_loose_encode(struct mkb_loose_log *log, size_t index, const struct mkb_body *body);
bool mkb_loose_take_scratch(struct mkb_loose_log *log, size_t index);

/* Puts copies of `count` events, which may be the log's own, before the event at `index`. */
bool mkb_loose_insert(struct mkb_loose_log *log, size_t index, const struct mkb_loose_event *events,
                      size_t count);
void mkb_loose_remove(struct mkb_loose_log *log, size_t index, size_t count);

/* The index after the last event of the transaction that goes on at `index`. */
size_t mkb_loose_transaction_end(const struct mkb_loose_log *log, size_t index);

/* Appends the events, the first as if at `position`; with `plain`, without any compression. */
bool mkb_loose_write(const struct mkb_loose_log *log, uint64_t position, bool plain,
                     struct mkb_buf *out);

/* Gives a framed event its end position, unless it has none, and its checksum. */
void mkb_event_move(uint8_t *event, uint64_t end, bool checksum);

#endif
