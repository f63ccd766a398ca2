/*
 * A scenario of events: one whose first step is `file`. Each later step is an event, or defines
 * something for events, and no engine runs. `import` writes these. A key that a step leaves out has
 * its usual value, which this header gives to both the reader and the writer of such scenarios.
 */
#ifndef MKB_SCENARIO_GIVEN_H
#define MKB_SCENARIO_GIVEN_H

#include "binlog/grouping.h"
#include "scenario/yaml.h"

#define MKB_NOT_GIVEN UINT64_MAX

/* An event, and beside it the values that a step gives in another form than its body has. */
struct mkb_given_event {
    struct mkb_event event;              /* its header and body; a query's text is `plain` */
    uint64_t context, xid, microseconds; /* of a query */
    uint64_t overlaps;                   /* how many transactions before it may run beside it */
    struct mkb_slice fixed_sizes;        /* of a format, unless they are its version's */
    struct mkb_slice stored;             /* a payload's body, if compressing gives other bytes */
    bool compressed, more;
    uint8_t padding; /* enum mkb_padding */
};

/* Which bitmaps of a rows event have ones in their spare bits. */
enum mkb_padding {
    MKB_PADS_COLUMNS = 1,
    MKB_PADS_AFTER_COLUMNS = 2,
    MKB_PADS_NULLS = 4,
};

/* What an event takes from those before it in its transaction. */
struct mkb_given_place {
    struct mkb_grouping grouping;
    uint32_t time, server_id, thread_id;
    uint64_t context;
    uint64_t statement; /* grows when table maps lapse */
    uint32_t shift;     /* from offsets in the file to the positions that headers state */
    bool in_payload;
};

/* Start it with mkb_given_state_init. */
struct mkb_given_state {
    struct mkb_given_place place;
    struct mkb_dialect dialect;
    uint32_t server_id; /* of the latest format description */
    bool checksums;
    uint64_t sequence_number;
    struct mkb_gtid_set executed;
    struct mkb_maria_gtids domains;
};

void mkb_given_state_init(struct mkb_given_state *state);
void mkb_given_state_free(struct mkb_given_state *state);

/* Moves the place past an event, and sets the event's role in its transaction. */
void mkb_given_pass(struct mkb_given_place *place, struct mkb_given_event *given);

/* Follows what lasts beyond a transaction: the format, the logical clock, the executed GTIDs. */
bool mkb_given_follow(struct mkb_given_state *state, const struct mkb_event *event,
                      struct mkb_error *err);

/*
 * Puts the executed GTIDs of MariaDB in the order in which `order` has their domains and servers.
 */
void mkb_given_reorder(struct mkb_given_state *state, const struct mkb_maria_gtids *order);

/* Appends the body of the Previous_gtids or Gtid_list event that is due. */
void mkb_given_put_executed(struct mkb_buf *out, const struct mkb_given_state *state,
                            enum mkb_body_kind kind);

/* Whether a header usually says 0 for the event's end. */
bool mkb_given_ends_at_zero(const struct mkb_given_state *state, enum mkb_body_kind kind);

/* Appends the body of the Transaction_payload event that a server makes of these events. */
bool mkb_given_compress(struct mkb_buf *out, struct mkb_slice events,
                        const struct mkb_dialect *dialect, struct mkb_error *err);

/* Appends the events in a payload. */
bool mkb_given_decompress(struct mkb_buf *out, const struct mkb_payload *payload,
                          struct mkb_error *err);

/* Appends the name of the index of a log that starts with this file. */
void mkb_given_put_index_name(struct mkb_buf *out, const char *first_file);

/* Whether a scenario may call a file so: it is one name, and not a hidden one. */
bool mkb_given_allows_name(struct mkb_slice name);

#endif
