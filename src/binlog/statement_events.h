/* The small events that go with a statement or end a transaction. */
#ifndef MKB_BINLOG_STATEMENT_EVENTS_H
#define MKB_BINLOG_STATEMENT_EVENTS_H

#include "binlog/decoder.h"

struct mkb_xid {
    uint64_t xid;
};

enum {
    MKB_XID_SIZE = 8
};

static inline uint8_t *mkb_xid_store(uint8_t *at, uint64_t xid)
{
    return mkb_store_le(at, xid, MKB_XID_SIZE);
}

void mkb_xid_encode(struct mkb_buf *out, const struct mkb_xid *xid);
bool mkb_xid_decode(struct mkb_decoder *decoder, struct mkb_xid *xid);

/* The name of an XA transaction. */
struct mkb_xa_id {
    uint32_t format;
    struct mkb_slice global, branch; /* at most 64 bytes each */
};

/* As statements in a log spell it: X'61',X'',1 */
void mkb_xa_id_print(struct mkb_buf *out, const struct mkb_xa_id *id);

/* `width` is that of the two lengths: 4 in XA_prepare, 1 in MariaDB's GTID event. */
void mkb_xa_id_encode(struct mkb_buf *out, const struct mkb_xa_id *id, size_t width);
void mkb_xa_id_decode(struct mkb_decoder *decoder, struct mkb_xa_id *id, size_t width);

struct mkb_xa_prepare {
    uint8_t one_phase;
    struct mkb_xa_id id;
};

void mkb_xa_prepare_encode(struct mkb_buf *out, const struct mkb_xa_prepare *prepare);
bool mkb_xa_prepare_decode(struct mkb_decoder *decoder, struct mkb_xa_prepare *prepare);

/* The statement behind rows events: MySQL's Rows_query, or MariaDB's Annotate_rows. */
struct mkb_rows_query {
    bool has_length; /* Rows_query */
    uint8_t length;  /* readers ignore it */
    struct mkb_slice text;
};

void mkb_rows_query_encode(struct mkb_buf *out, const struct mkb_rows_query *query);
bool mkb_rows_query_decode(struct mkb_decoder *decoder, struct mkb_rows_query *query);

enum {
    MKB_INTVAR_LAST_INSERT_ID = 1,
    MKB_INTVAR_INSERT_ID = 2
};

struct mkb_intvar {
    uint8_t variable;
    uint64_t value;
};

void mkb_intvar_encode(struct mkb_buf *out, const struct mkb_intvar *intvar);
bool mkb_intvar_decode(struct mkb_decoder *decoder, struct mkb_intvar *intvar);

struct mkb_rand {
    uint64_t seed1, seed2;
};

void mkb_rand_encode(struct mkb_buf *out, const struct mkb_rand *rand);
bool mkb_rand_decode(struct mkb_decoder *decoder, struct mkb_rand *rand);

enum mkb_user_var_type {
    MKB_USER_VAR_STRING = 0,
    MKB_USER_VAR_REAL = 1,    /* 8 bytes */
    MKB_USER_VAR_INTEGER = 2, /* 8 bytes */
    MKB_USER_VAR_DECIMAL = 4, /* precision, scale, then the packed digits */
};

struct mkb_user_var {
    struct mkb_slice name;
    uint8_t is_null; /* if so, nothing below is stored */
    uint8_t type;
    uint32_t collation;
    struct mkb_slice value;
    struct mkb_slice flags; /* none before MySQL 5.5; else a byte, 1 for an unsigned integer */
};

void mkb_user_var_encode(struct mkb_buf *out, const struct mkb_user_var *variable);
bool mkb_user_var_decode(struct mkb_decoder *decoder, struct mkb_user_var *variable);

/* A piece of the file of a LOAD DATA statement, or with no data the order to drop that file. */
struct mkb_file_block {
    uint32_t file_id;
    struct mkb_slice data;
};

void mkb_file_block_encode(struct mkb_buf *out, const struct mkb_file_block *block);
bool mkb_file_block_decode(struct mkb_decoder *decoder, struct mkb_file_block *block);

#endif
