/* MySQL's GTIDs and sets of them, as text and as bytes. */
#ifndef MKB_BINLOG_GTID_SET_H
#define MKB_BINLOG_GTID_SET_H

#include "base/list.h"
#include "base/uuid.h"
#include "binlog/decoder.h"

enum {
    MKB_MAX_TAG_SIZE = 32
};

#define MKB_MAX_GTID_NUMBER (UINT64_C(0x7fffffffffffffff) - 1)

/* What counts transactions: a server, or one tag of it. memcmp gives the order of a set. */
struct mkb_gtid_source {
    uint8_t uuid[MKB_UUID_SIZE];
    char tag[MKB_MAX_TAG_SIZE + 1]; /* lower case and padded with NULs; empty if there is none */
};

/* All zeros is the anonymous GTID. */
struct mkb_gtid {
    struct mkb_gtid_source source;
    uint64_t number;
};

void mkb_visit_uuid(struct mkb_decoder *decoder, const uint8_t *from,
                    const uint8_t uuid[MKB_UUID_SIZE]);

static inline void mkb_uuid_decode(struct mkb_decoder *decoder, uint8_t uuid[MKB_UUID_SIZE])
{
    struct mkb_slice bytes = mkb_take(&decoder->in, MKB_UUID_SIZE);

    if (bytes.size)
        memcpy(uuid, bytes.data, MKB_UUID_SIZE);
    if (decoder->visitor)
        mkb_visit_uuid(decoder, bytes.data, uuid);
}

/* Gives `source` this tag, which may be empty; false if it is not a tag. */
bool mkb_gtid_source_tag(struct mkb_gtid_source *source, struct mkb_slice tag);

/* UUID:NUMBER or UUID:TAG:NUMBER */
bool mkb_gtid_parse(struct mkb_gtid *gtid, struct mkb_slice text, struct mkb_error *err);
void mkb_gtid_print(struct mkb_buf *out, const struct mkb_gtid *gtid);

struct mkb_gtid_interval {
    uint64_t first, end; /* `end` is not in it */
};

struct mkb_gtid_member {
    struct mkb_gtid_source source;
    MKB_LIST(struct mkb_gtid_interval) intervals; /* ascending, and with gaps between them */
};

/* A zeroed set is empty. */
struct mkb_gtid_set {
    MKB_LIST(struct mkb_gtid_member) members; /* ascending */
};

void mkb_gtid_set_free(struct mkb_gtid_set *set);

/* Adds the numbers from `first` to before `end`. */
bool mkb_gtid_set_add(struct mkb_gtid_set *set, const struct mkb_gtid_source *source,
                      uint64_t first, uint64_t end, struct mkb_error *err);
bool mkb_gtid_set_add_all(struct mkb_gtid_set *set, const struct mkb_gtid_set *other,
                          struct mkb_error *err);
bool mkb_gtid_set_has(const struct mkb_gtid_set *set, const struct mkb_gtid *gtid);
bool mkb_gtid_set_has_all(const struct mkb_gtid_set *set, const struct mkb_gtid_set *other);
bool mkb_gtid_set_is_tagged(const struct mkb_gtid_set *set);

/* Adds to `difference` what `set` has and `other` has not. */
bool mkb_gtid_set_subtract(struct mkb_gtid_set *difference, const struct mkb_gtid_set *set,
                           const struct mkb_gtid_set *other, struct mkb_error *err);

/* The first run of numbers, at `from` or later, that the set lacks. The last has no end. */
struct mkb_gtid_interval mkb_gtid_set_gap(const struct mkb_gtid_set *set,
                                          const struct mkb_gtid_source *source, uint64_t from);

/* Adds what the text names: "UUID:1-5:7:TAG:1-2, UUID:3", or nothing. Fails with MKB_INVALID. */
bool mkb_gtid_set_parse(struct mkb_gtid_set *set, struct mkb_slice text, struct mkb_error *err);

/* Servers put ",\n" between UUIDs. */
void mkb_gtid_set_print(struct mkb_buf *out, const struct mkb_gtid_set *set, const char *separator);

/* The body of Previous_gtids, and the set in a dump request. Decoding adds to `set`. */
void mkb_gtid_set_encode(struct mkb_buf *out, const struct mkb_gtid_set *set);
bool mkb_gtid_set_decode(struct mkb_decoder *decoder, struct mkb_gtid_set *set);

/* The event as it is read: its bytes are checked, and left for mkb_previous_gtids_read. */
struct mkb_previous_gtids {
    struct mkb_slice encoded;
};

void mkb_previous_gtids_encode(struct mkb_buf *out, const struct mkb_previous_gtids *previous);
bool mkb_previous_gtids_decode(struct mkb_decoder *decoder, struct mkb_previous_gtids *previous);
bool mkb_previous_gtids_read(const struct mkb_previous_gtids *previous, struct mkb_gtid_set *set,
                             struct mkb_error *err);
/* Appends the set as mkb_gtid_set_print does, or `if_empty`. */
bool mkb_previous_gtids_print(struct mkb_buf *out, const struct mkb_previous_gtids *previous,
                              const char *separator, const char *if_empty, struct mkb_error *err);

#endif
