/*
 * The packets of the client protocol.
 *   0  3  size of the payload
 *   3  1  sequence number, from 0 at each command
 *   4  *  payload; one of the largest size goes on in the next packet
 */
#ifndef MKB_SERVE_PACKET_H
#define MKB_SERVE_PACKET_H

#include "base/buf.h"

enum {
    MKB_PACKET_HEADER_SIZE = 4,
    MKB_LARGEST_PAYLOAD = 0xffffff,
    MKB_SERVER_IN_TRANSACTION = 0x1,
    MKB_SERVER_AUTOCOMMIT = 0x2,
};

/* Packets on their way to a client. */
struct mkb_packets {
    struct mkb_buf bytes;
    uint8_t sequence;
    uint16_t status; /* MKB_SERVER_* */
    size_t start;    /* of the packet being written */
};

static inline uint8_t *mkb_packet_store_header(struct mkb_packets *packets, uint8_t *at,
                                               size_t size)
{
    return mkb_store_le(at, size | (uint32_t)packets->sequence++ << 24, MKB_PACKET_HEADER_SIZE);
}

/* Append the payload, of any size, to the buffer that this returns; then end the packet. */
struct mkb_buf *mkb_packet_begin(struct mkb_packets *packets);
void mkb_packet_end(struct mkb_packets *packets);

/* Takes back the packet that was begun. */
void mkb_packet_abandon(struct mkb_packets *packets);

void mkb_packet_ok(struct mkb_packets *packets, uint64_t affected_rows);
void mkb_packet_eof(struct mkb_packets *packets);
void mkb_packet_error(struct mkb_packets *packets, int code, const char *message);

#endif
