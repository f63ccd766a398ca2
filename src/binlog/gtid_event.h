/*
 * The event that opens each of MySQL's transactions. Gtid and Anonymous_Gtid:
 *    0   1  flags
 *    1  16  UUID
 *   17   8  number
 *   25   1  2, for a logical clock                                    MKB_GTID_WITH_CLOCK
 *   26   8  last_committed
 *   34   8  sequence_number
 *   42   7  commit time here; if its top bit is set, the original's   MKB_GTID_WITH_TIMES
 *        *  transaction length, packed                                MKB_GTID_WITH_LENGTH
 *        4  server version; if its top bit is set, the original's     MKB_GTID_WITH_VERSIONS
 * A GTID with a tag has a layout of its own, in gtid_event.c.
 */
#ifndef MKB_BINLOG_GTID_EVENT_H
#define MKB_BINLOG_GTID_EVENT_H

#include "binlog/gtid_set.h"
#include "dialect/dialect.h"

/* How far the event goes: versions only ever added to its end. */
enum mkb_gtid_extent {
    MKB_GTID_BARE,
    MKB_GTID_WITH_CLOCK,
    MKB_GTID_WITH_TIMES,
    MKB_GTID_WITH_LENGTH,
    MKB_GTID_WITH_VERSIONS,
};

enum {
    MKB_GTID_MAY_HAVE_STATEMENTS = 1,
    MKB_GTID_LOGICAL_CLOCK = 2
};

struct mkb_gtid_event {
    enum mkb_gtid_extent extent;
    bool tagged_layout; /* implied by a tag */
    uint8_t flags;
    struct mkb_gtid gtid;
    uint64_t last_committed, sequence_number;
    /* On the server where a transaction began, each original equals its immediate value. */
    uint64_t immediate_time, original_time; /* microseconds since 1970 */
    uint32_t immediate_version, original_version;
    uint64_t transaction_length; /* from this event's first byte to the last of the transaction */
    struct mkb_slice trailer;    /* Group Replication's ticket, and whatever comes later */
};

enum mkb_gtid_extent mkb_gtid_extent_of(const struct mkb_dialect *dialect);

static inline bool mkb_gtid_event_is_tagged(const struct mkb_gtid_event *event)
{
    return __builtin_expect(event->tagged_layout || event->gtid.source.tag[0], 0);
}

static inline uint8_t mkb_gtid_event_type(const struct mkb_gtid_event *event)
{
    if (mkb_gtid_event_is_tagged(event))
        return MKB_EVENT_TAGGED_GTID;
    return event->gtid.number ? MKB_EVENT_GTID : MKB_EVENT_ANONYMOUS_GTID;
}

size_t mkb_tagged_gtid_size(const struct mkb_gtid_event *event);
uint8_t *mkb_tagged_gtid_store(uint8_t *at, const struct mkb_gtid_event *event);

static inline size_t mkb_gtid_event_size(const struct mkb_gtid_event *event)
{
    size_t size = 25 + event->trailer.size;

    if (mkb_gtid_event_is_tagged(event))
        return mkb_tagged_gtid_size(event);
    if (event->extent >= MKB_GTID_WITH_CLOCK)
        size += 17;
    if (event->extent >= MKB_GTID_WITH_TIMES)
        size += event->original_time == event->immediate_time ? 7 : 14;
    if (event->extent >= MKB_GTID_WITH_LENGTH)
        size += mkb_packed_size(event->transaction_length);
    if (event->extent >= MKB_GTID_WITH_VERSIONS)
        size += event->original_version == event->immediate_version ? 4 : 8;
    return size;
}

/*
 * Sets the transaction length, which counts its own bytes, and returns the size of the body.
 * `others` is the size of all else in the transaction, this event's header and checksum too.
 */
static inline size_t mkb_gtid_event_fit(struct mkb_gtid_event *event, uint64_t others)
{
    for (event->transaction_length = others;;) {
        uint64_t guess = event->transaction_length;
        size_t size = mkb_gtid_event_size(event);

        event->transaction_length = others + size;
        /* Where the length takes as many bytes as its guess did, measuring again is no use. */
        if (mkb_gtid_event_is_tagged(event)
                ? guess == others + size
                : mkb_packed_size(guess) == mkb_packed_size(others + size))
            return size;
    }
}

MKB_INLINE uint8_t *mkb_store_with_original(uint8_t *at, uint64_t immediate, uint64_t original,
                                            size_t width)
{
    if (original == immediate)
        return mkb_store_le(at, immediate, width);
    at = mkb_store_le(at, immediate | UINT64_C(1) << (8 * width - 1), width);
    return mkb_store_le(at, original, width);
}

static inline uint8_t *mkb_gtid_event_store(uint8_t *restrict at,
                                            const struct mkb_gtid_event *restrict event)
{
    if (mkb_gtid_event_is_tagged(event))
        return mkb_tagged_gtid_store(at, event);
    *at++ = event->flags;
    memcpy(at, event->gtid.source.uuid, MKB_UUID_SIZE);
    at = mkb_store_le(at + MKB_UUID_SIZE, event->gtid.number, 8);
    if (event->extent >= MKB_GTID_WITH_CLOCK) {
        *at++ = MKB_GTID_LOGICAL_CLOCK;
        at = mkb_store_le(at, event->last_committed, 8);
        at = mkb_store_le(at, event->sequence_number, 8);
    }
    if (event->extent >= MKB_GTID_WITH_TIMES)
        at = mkb_store_with_original(at, event->immediate_time, event->original_time, 7);
    if (event->extent >= MKB_GTID_WITH_LENGTH)
        at = mkb_store_packed(at, event->transaction_length);
    if (event->extent >= MKB_GTID_WITH_VERSIONS)
        at = mkb_store_with_original(at, event->immediate_version, event->original_version, 4);
    return mkb_store_slice(at, event->trailer);
}

void mkb_gtid_event_encode(struct mkb_buf *out, const struct mkb_gtid_event *event);
bool mkb_gtid_event_decode(struct mkb_decoder *decoder, struct mkb_gtid_event *event);

#endif
