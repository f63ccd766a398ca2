/*
 * What all events share. A file is the magic number and then events, each of them
 *    0  4  time, in seconds since 1970
 *    4  1  type
 *    5  4  server id
 *    9  4  size, header and checksum included
 *   13  4  offset of the next event, modulo 2^32
 *   17  2  flags
 *   19  *  body
 *       4  CRC32 of all that, if the file's format description asks for it
 * Numbers are little-endian. Encoders and decoders deal in bodies, which know nothing of positions.
 */
#ifndef MKB_BINLOG_EVENT_H
#define MKB_BINLOG_EVENT_H

#include <libdeflate.h>

#include "base/buf.h"

#define MKB_MAGIC "\xfe\x62\x69\x6e"

enum {
    MKB_MAGIC_SIZE = 4,
    MKB_HEADER_SIZE = 19,
    MKB_CHECKSUM_SIZE = 4,
    MKB_HEADER_TYPE_AT = 4,
    MKB_HEADER_SIZE_AT = 9,
    MKB_HEADER_END_AT = 13,
    MKB_HEADER_FLAGS_AT = 17,
    MKB_IN_USE_AT = MKB_MAGIC_SIZE + MKB_HEADER_FLAGS_AT, /* in a file: the byte with that flag */
};

enum mkb_event_type {
#define EVENT(NAME, number, name, body) MKB_EVENT_##NAME = (number),
#include "binlog/events.def"
#undef EVENT
};

enum mkb_event_flag {
    MKB_FLAG_IN_USE = 0x1, /* format description: the server has not closed the file */
    MKB_FLAG_THREAD_SPECIFIC = 0x4,
    MKB_FLAG_SUPPRESS_USE = 0x8,
    MKB_FLAG_ARTIFICIAL = 0x20,
    MKB_FLAG_RELAY_LOG = 0x40,
    MKB_FLAG_IGNORABLE = 0x80,
    MKB_FLAG_SKIP_REPLICATION = 0x8000,
};

struct mkb_header {
    uint32_t time;
    uint8_t type;
    uint32_t server_id, size, end_position;
    uint16_t flags;
};

bool mkb_event_type_is_known(uint8_t type);

/* "Table_map"; or "Unknown". */
const char *mkb_event_type_name(uint8_t type);

static inline uint8_t *mkb_store_slice(uint8_t *at, struct mkb_slice bytes)
{
    if (bytes.size)
        memcpy(at, bytes.data, bytes.size);
    return at + bytes.size;
}

static inline uint8_t *mkb_header_store(uint8_t *at, const struct mkb_header *header)
{
    const struct mkb_header h = *header; /* byte stores could alias *header */

    at = mkb_store_le(at, h.time, 4);
    at = mkb_store_le(at, h.type, 1);
    at = mkb_store_le(at, h.server_id, 4);
    at = mkb_store_le(at, h.size, 4);
    at = mkb_store_le(at, h.end_position, 4);
    return mkb_store_le(at, h.flags, 2);
}

static inline struct mkb_header mkb_header_load(const uint8_t *at)
{
    return (struct mkb_header){
        .time = (uint32_t)mkb_load_le(at, 4),
        .type = at[MKB_HEADER_TYPE_AT],
        .server_id = (uint32_t)mkb_load_le(at + 5, 4),
        .size = (uint32_t)mkb_load_le(at + MKB_HEADER_SIZE_AT, 4),
        .end_position = (uint32_t)mkb_load_le(at + MKB_HEADER_END_AT, 4),
        .flags = (uint16_t)mkb_load_le(at + MKB_HEADER_FLAGS_AT, 2),
    };
}

/* Goes on from `crc`, which starts at 0. */
static inline uint32_t mkb_crc32(uint32_t crc, const uint8_t *data, size_t size)
{
    return libdeflate_crc32(crc, data, size);
}

/* A format description's checksum is taken as if its in-use flag were clear. */
uint32_t mkb_format_checksum(const uint8_t *event, size_t size);

/* The checksum that belongs in the last four of an event's `size` bytes. */
static inline uint32_t mkb_event_checksum(const uint8_t *event, size_t size)
{
    if (__builtin_expect(event[MKB_HEADER_TYPE_AT] == MKB_EVENT_FORMAT_DESCRIPTION, 0))
        return mkb_format_checksum(event, size);
    return mkb_crc32(0, event, size - MKB_CHECKSUM_SIZE);
}

static inline void mkb_event_seal(uint8_t *event, size_t size)
{
    mkb_store_le(event + size - MKB_CHECKSUM_SIZE, mkb_event_checksum(event, size), 4);
}

/* Appends a whole event, with its true size and the end position that `header` gives. */
void mkb_event_put(struct mkb_buf *out, const struct mkb_header *header, struct mkb_slice body,
                   bool checksum);

#endif
