/* MySQL's Transaction_payload event, and the deflated parts of MariaDB's events. */
#ifndef MKB_BINLOG_COMPRESSED_H
#define MKB_BINLOG_COMPRESSED_H

#include "binlog/decoder.h"

enum {
    MKB_PAYLOAD_ZSTD = 0,
    MKB_PAYLOAD_STORED = 255
};

/* It holds a transaction's events after the GTID, with no checksums and with end positions 0. */
struct mkb_payload {
    uint64_t compression;
    uint64_t plain_size; /* not stored with MKB_PAYLOAD_STORED */
    struct mkb_slice data;
};

/* The head is all of the body before the data, of which it needs only the size. */
void mkb_payload_head_encode(struct mkb_buf *out, const struct mkb_payload *payload);
void mkb_payload_encode(struct mkb_buf *out, const struct mkb_payload *payload);
bool mkb_payload_decode(struct mkb_decoder *decoder, struct mkb_payload *payload);

/* Appends a query's text or an event's rows as log_bin_compress stores them. */
void mkb_put_deflated(struct mkb_buf *out, struct mkb_slice plain);
bool mkb_put_inflated(struct mkb_buf *out, struct mkb_slice deflated, struct mkb_error *err);

#endif
