#include "binlog/gtid_event.h"

enum mkb_gtid_extent mkb_gtid_extent_of(const struct mkb_dialect *dialect)
{
    return dialect->has[MKB_GTID_HAS_VERSIONS]       ? MKB_GTID_WITH_VERSIONS
           : dialect->has[MKB_GTID_HAS_LENGTH]       ? MKB_GTID_WITH_LENGTH
           : dialect->has[MKB_GTID_HAS_COMMIT_TIMES] ? MKB_GTID_WITH_TIMES
           : dialect->has[MKB_GTID_HAS_CLOCK]        ? MKB_GTID_WITH_CLOCK
                                                     : MKB_GTID_BARE;
}

void mkb_gtid_event_encode(struct mkb_buf *out, const struct mkb_gtid_event *event)
{
    uint8_t *at = mkb_buf_extend(out, mkb_gtid_event_size(event));

    if (at)
        mkb_gtid_event_store(at, event);
}

/*
 * Gtid_tagged is all varints: the format's version, the body's size, the last field that a reader
 * must know, then each field's id and value. A varint has as many more bytes as its first has
 * trailing one bits. Signed numbers are doubled. An original that equals its immediate is left out.
 */
enum tagged_field {
    TAGGED_FLAGS,
    TAGGED_UUID, /* a varint for each byte */
    TAGGED_NUMBER,
    TAGGED_TAG, /* its length, then plain bytes */
    TAGGED_LAST_COMMITTED,
    TAGGED_SEQUENCE_NUMBER,
    TAGGED_IMMEDIATE_TIME,
    TAGGED_ORIGINAL_TIME,
    TAGGED_LENGTH,
    TAGGED_IMMEDIATE_VERSION,
    TAGGED_ORIGINAL_VERSION,
};

enum {
    TAGGED_FORMAT_VERSION = 1,
    MAX_VARINT_SIZE = 9,
    MAX_TAGGED_FIELDS_SIZE = 192
};

static size_t varint_size(uint64_t value)
{
    return value >> 56 ? MAX_VARINT_SIZE : (size_t)(63 - __builtin_clzll(value | 1)) / 7 + 1;
}

static uint8_t *store_varint(uint8_t *at, uint64_t value)
{
    size_t size = varint_size(value);

    if (size == MAX_VARINT_SIZE)
        return mkb_store_le(mkb_store_le(at, 0xff, 1), value, 8);
    return mkb_store_le(at, value << size | ((1U << (size - 1)) - 1), size);
}

static uint64_t take_varint(struct mkb_cursor *in)
{
    size_t size = in->left ? (size_t)__builtin_ctz(~(unsigned)*in->at) + 1 : 1;

    if (size < MAX_VARINT_SIZE)
        return mkb_take_le(in, size) >> size;
    mkb_take(in, 1);
    return mkb_take_le(in, 8);
}

static uint8_t *store_field(uint8_t *at, enum tagged_field field, uint64_t value)
{
    return store_varint(store_varint(at, field), value);
}

static uint8_t *store_tagged_fields(uint8_t *at, const struct mkb_gtid_event *event)
{
    struct mkb_slice tag = mkb_slice_text(event->gtid.source.tag);

    at = store_varint(store_field(at, TAGGED_FLAGS, event->flags), TAGGED_UUID);
    for (size_t i = 0; i < MKB_UUID_SIZE; i++)
        at = store_varint(at, event->gtid.source.uuid[i]);
    at = store_field(at, TAGGED_NUMBER, 2 * event->gtid.number);
    at = mkb_store_slice(store_field(at, TAGGED_TAG, tag.size), tag);
    at = store_field(at, TAGGED_LAST_COMMITTED, 2 * event->last_committed);
    at = store_field(at, TAGGED_SEQUENCE_NUMBER, 2 * event->sequence_number);
    at = store_field(at, TAGGED_IMMEDIATE_TIME, event->immediate_time);
    if (event->original_time != event->immediate_time)
        at = store_field(at, TAGGED_ORIGINAL_TIME, event->original_time);
    at = store_field(at, TAGGED_LENGTH, event->transaction_length);
    at = store_field(at, TAGGED_IMMEDIATE_VERSION, event->immediate_version);
    if (event->original_version != event->immediate_version)
        at = store_field(at, TAGGED_ORIGINAL_VERSION, event->original_version);
    return at;
}

size_t mkb_tagged_gtid_size(const struct mkb_gtid_event *event)
{
    uint8_t fields[MAX_TAGGED_FIELDS_SIZE];
    size_t rest = 2 + (size_t)(store_tagged_fields(fields, event) - fields) + event->trailer.size;

    return rest + varint_size(rest + varint_size(rest));
}

uint8_t *mkb_tagged_gtid_store(uint8_t *at, const struct mkb_gtid_event *event)
{
    at = store_varint(at, TAGGED_FORMAT_VERSION);
    at = store_varint(at, mkb_tagged_gtid_size(event));
    at = store_varint(at, 0);
    return mkb_store_slice(store_tagged_fields(at, event), event->trailer);
}

static uint64_t decode_varint(struct mkb_decoder *decoder, const char *name,
                              enum mkb_shown_as shown_as)
{
    const uint8_t *from = decoder->in.at;

    return mkb_note(decoder, name, shown_as, from, take_varint(&decoder->in));
}

static bool next_field_is(const struct mkb_decoder *decoder, enum tagged_field field)
{
    return decoder->in.left && *decoder->in.at == 2 * field;
}

/* A field that is not there is `absent`. Its id is shown as part of it. */
static uint64_t decode_field(struct mkb_decoder *decoder, enum tagged_field field, const char *name,
                             uint64_t absent)
{
    bool is_signed =
        field == TAGGED_NUMBER || field == TAGGED_LAST_COMMITTED || field == TAGGED_SEQUENCE_NUMBER;
    const uint8_t *from = decoder->in.at;

    if (!next_field_is(decoder, field))
        return absent;
    mkb_take(&decoder->in, 1);
    return mkb_note(decoder, name, MKB_AS_NUMBER, from, take_varint(&decoder->in) >> is_signed);
}

static bool decode_tagged_gtid(struct mkb_decoder *decoder, struct mkb_gtid *gtid)
{
    const uint8_t *from = decoder->in.at;
    struct mkb_slice tag;

    if (take_varint(&decoder->in) != TAGGED_UUID)
        return mkb_fail(decoder->err, MKB_CORRUPT, "the UUID is missing");
    for (size_t i = 0; i < MKB_UUID_SIZE; i++)
        gtid->source.uuid[i] = (uint8_t)take_varint(&decoder->in);
    if (decoder->visitor)
        mkb_visit_uuid(decoder, from, gtid->source.uuid);
    gtid->number = decode_field(decoder, TAGGED_NUMBER, "number", 0);
    from = decoder->in.at;
    if (take_varint(&decoder->in) != TAGGED_TAG)
        return mkb_fail(decoder->err, MKB_CORRUPT, "the tag is missing");
    tag = mkb_take(&decoder->in, take_varint(&decoder->in));
    if (decoder->visitor)
        mkb_visit_text(decoder, "tag", from, tag);
    return mkb_gtid_source_tag(&gtid->source, tag) ||
           mkb_fail(decoder->err, MKB_CORRUPT, "'%.*s' is not a GTID tag", MKB_SHOW(tag));
}

static bool decode_tagged(struct mkb_decoder *decoder, struct mkb_gtid_event *event)
{
    size_t size = decoder->in.left;

    event->extent = MKB_GTID_WITH_VERSIONS;
    event->tagged_layout = true;
    decode_varint(decoder, "format_version", MKB_AS_LAYOUT);
    if (decode_varint(decoder, "body_size", MKB_AS_LAYOUT) != size)
        return mkb_fail(decoder->err, MKB_CORRUPT,
                        "the body does not have the size that it states");
    decode_varint(decoder, "last_required_field", MKB_AS_LAYOUT);
    event->flags = decode_field(decoder, TAGGED_FLAGS, "gtid_flags", 0);
    if (!decode_tagged_gtid(decoder, &event->gtid))
        return false;
    event->last_committed = decode_field(decoder, TAGGED_LAST_COMMITTED, "last_committed", 0);
    event->sequence_number = decode_field(decoder, TAGGED_SEQUENCE_NUMBER, "sequence_number", 0);
    event->immediate_time =
        decode_field(decoder, TAGGED_IMMEDIATE_TIME, "immediate_commit_timestamp", 0);
    event->original_time = decode_field(decoder, TAGGED_ORIGINAL_TIME, "original_commit_timestamp",
                                        event->immediate_time);
    event->transaction_length = decode_field(decoder, TAGGED_LENGTH, "transaction_length", 0);
    event->immediate_version =
        decode_field(decoder, TAGGED_IMMEDIATE_VERSION, "immediate_server_version", 0);
    event->original_version = decode_field(decoder, TAGGED_ORIGINAL_VERSION,
                                           "original_server_version", event->immediate_version);
    event->trailer = mkb_decode_trailer(decoder);
    return true;
}

/* Gives the immediate value. */
MKB_INLINE uint64_t decode_with_original(struct mkb_decoder *decoder, const char *immediate_name,
                                         const char *original_name, size_t width,
                                         uint64_t *original)
{
    const uint64_t original_follows = UINT64_C(1) << (8 * width - 1);
    const uint8_t *from = decoder->in.at;
    uint64_t stored = mkb_take_le(&decoder->in, width);
    uint64_t immediate =
        mkb_note(decoder, immediate_name, MKB_AS_NUMBER, from, stored & ~original_follows);

    *original =
        stored & original_follows ? mkb_decode_number(decoder, original_name, width) : immediate;
    return immediate;
}

static void decode_extensions(struct mkb_decoder *decoder, struct mkb_gtid_event *event)
{
    uint64_t original_version;

    if (!decoder->in.left || *decoder->in.at != MKB_GTID_LOGICAL_CLOCK)
        return;
    event->extent = MKB_GTID_WITH_CLOCK;
    mkb_decode_length(decoder, "clock_type", 1);
    event->last_committed = mkb_decode_number(decoder, "last_committed", 8);
    event->sequence_number = mkb_decode_number(decoder, "sequence_number", 8);
    if (decoder->in.left < 7)
        return;
    event->extent = MKB_GTID_WITH_TIMES;
    event->immediate_time =
        decode_with_original(decoder, "immediate_commit_timestamp", "original_commit_timestamp", 7,
                             &event->original_time);
    if (!decoder->in.left)
        return;
    event->extent = MKB_GTID_WITH_LENGTH;
    event->transaction_length = mkb_decode_packed(decoder, "transaction_length", MKB_AS_NUMBER);
    if (decoder->in.left < 4)
        return;
    event->extent = MKB_GTID_WITH_VERSIONS;
    event->immediate_version = decode_with_original(
        decoder, "immediate_server_version", "original_server_version", 4, &original_version);
    event->original_version = original_version;
}

bool mkb_gtid_event_decode(struct mkb_decoder *decoder, struct mkb_gtid_event *event)
{
    static const struct mkb_gtid_event bare;

    *event = bare;
    if (decoder->type == MKB_EVENT_TAGGED_GTID)
        return decode_tagged(decoder, event);
    event->flags = mkb_decode_number(decoder, "gtid_flags", 1);
    mkb_uuid_decode(decoder, event->gtid.source.uuid);
    event->gtid.number = mkb_decode_number(decoder, "number", 8);
    decode_extensions(decoder, event);
    event->trailer = mkb_decode_trailer(decoder);
    return true;
}
