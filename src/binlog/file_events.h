/* Events that open, close and punctuate a file or a stream. A Stop event has no body. */
#ifndef MKB_BINLOG_FILE_EVENTS_H
#define MKB_BINLOG_FILE_EVENTS_H

#include "binlog/decoder.h"
#include "dialect/dialect.h"

enum mkb_checksum_algorithm {
    MKB_CHECKSUM_OFF = 0,
    MKB_CHECKSUM_CRC32 = 1,
    MKB_CHECKSUM_UNDEFINED = 255, /* a relay log's, before the replica has heard from its source */
};

enum {
    MKB_SERVER_VERSION_SIZE = 50
};

/* A format description. It borrows nothing. */
struct mkb_format {
    uint16_t binlog_version;
    char server_version[MKB_SERVER_VERSION_SIZE + 1];
    uint32_t created; /* when the server started, in its first file; else 0 */
    uint8_t header_size;
    uint8_t type_count;
    uint8_t fixed_sizes[255]; /* of the fixed part of each type's body, from type 1 */
    /* Whether `checksum` is stored. If so the event itself has a CRC32, whatever that says. */
    bool has_checksum_field;
    uint8_t checksum; /* MKB_CHECKSUM_OFF if it is not stored */
};

/* What a server of this dialect writes. It adds "-log" to `dialect->name` where the server does. */
void mkb_format_init(struct mkb_format *format, const struct mkb_dialect *dialect, bool checksum,
                     uint32_t created);
void mkb_format_encode(struct mkb_buf *out, const struct mkb_format *format);
bool mkb_format_decode(struct mkb_decoder *decoder, struct mkb_format *format);

/* Whether this event, given from its body to its very end, ends in an algorithm and a CRC32. */
bool mkb_format_is_sealed(struct mkb_slice after_header);

struct mkb_rotate {
    uint64_t position;
    struct mkb_slice next_file;
};

void mkb_rotate_encode(struct mkb_buf *out, const struct mkb_rotate *rotate);
bool mkb_rotate_decode(struct mkb_decoder *decoder, struct mkb_rotate *rotate);

/* MariaDB: the oldest file that crash recovery still needs. */
struct mkb_checkpoint {
    struct mkb_slice file;
};

void mkb_checkpoint_encode(struct mkb_buf *out, const struct mkb_checkpoint *checkpoint);
bool mkb_checkpoint_decode(struct mkb_decoder *decoder, struct mkb_checkpoint *checkpoint);

enum {
    MKB_INCIDENT_LOST_EVENTS = 1
};

struct mkb_incident {
    uint16_t number;
    struct mkb_slice message; /* at most 255 bytes */
};

void mkb_incident_encode(struct mkb_buf *out, const struct mkb_incident *incident);
bool mkb_incident_decode(struct mkb_decoder *decoder, struct mkb_incident *incident);

struct mkb_heartbeat {
    bool second_version; /* only it has `position`; the first uses the header's */
    struct mkb_slice file;
    uint64_t position;
};

void mkb_heartbeat_encode(struct mkb_buf *out, const struct mkb_heartbeat *heartbeat);
bool mkb_heartbeat_decode(struct mkb_decoder *decoder, struct mkb_heartbeat *heartbeat);

/* The body of a type that is not taken apart. */
struct mkb_opaque {
    struct mkb_slice bytes;
};

void mkb_opaque_encode(struct mkb_buf *out, const struct mkb_opaque *opaque);
bool mkb_opaque_decode(struct mkb_decoder *decoder, struct mkb_opaque *opaque);

#endif
