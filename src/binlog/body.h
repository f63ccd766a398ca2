/* The body of an event of any type. */
#ifndef MKB_BINLOG_BODY_H
#define MKB_BINLOG_BODY_H

#include "binlog/compressed.h"
#include "binlog/file_events.h"
#include "binlog/gtid_event.h"
#include "binlog/maria_gtid.h"
#include "binlog/query.h"
#include "binlog/rows.h"
#include "binlog/statement_events.h"

/* BODY(NAME, member): each has a struct mkb_member, mkb_member_encode and mkb_member_decode. */
/* clang-format off */
#define MKB_EACH_BODY(BODY)                  \
    BODY(OPAQUE, opaque)                     \
    BODY(FORMAT, format)                     \
    BODY(ROTATE, rotate)                     \
    BODY(CHECKPOINT, checkpoint)             \
    BODY(INCIDENT, incident)                 \
    BODY(HEARTBEAT, heartbeat)               \
    BODY(PREVIOUS_GTIDS, previous_gtids)     \
    BODY(GTID_LIST, gtid_list)               \
    BODY(GTID, gtid_event)                   \
    BODY(MARIA_GTID, maria_gtid_event)       \
    BODY(QUERY, query)                       \
    BODY(INTVAR, intvar)                     \
    BODY(RAND, rand)                         \
    BODY(USER_VAR, user_var)                 \
    BODY(FILE_BLOCK, file_block)             \
    BODY(ROWS_QUERY, rows_query)             \
    BODY(TABLE_MAP, table_map)               \
    BODY(ROWS, rows)                         \
    BODY(XID, xid)                           \
    BODY(XA_PREPARE, xa_prepare)             \
    BODY(PAYLOAD, payload)
/* clang-format on */

enum mkb_body_kind {
#define BODY(NAME, member) MKB_BODY_##NAME,
    MKB_EACH_BODY(BODY)
#undef BODY
};

/* What is decoded borrows from the event's bytes, and encodes to the same bytes again. */
struct mkb_body {
    enum mkb_body_kind kind;
    union {
#define BODY(NAME, member) struct mkb_##member member;
        MKB_EACH_BODY(BODY)
#undef BODY
    };
};

void mkb_body_encode(struct mkb_buf *out, const struct mkb_body *body);

/* Decodes by `decoder->type`; a type that is not known is opaque. Fails with MKB_CORRUPT. */
bool mkb_body_decode(struct mkb_decoder *decoder, struct mkb_body *body);

#endif
