#include "binlog/file_events.h"

#include <stdio.h>

/*
 * Format description
 *    0   2  binlog version: 4
 *    2  50  server version, padded with NULs
 *   52   4  created
 *   56   1  header size
 *   57   *  for each event type from 1, the size of its body's fixed part
 *        1  checksum algorithm, from MySQL 5.6.1 and MariaDB 5.3
 */
enum {
    BINLOG_VERSION = 4,
    FIXED_SIZES_AT = 57
};

/* The fixed sizes of runs of types, and the trait of the servers that list them. */
static const struct {
    enum mkb_trait trait;
    uint8_t first_type, count, sizes[10];
} listed_types[] = {
    {MKB_FORMAT_HAS_CHECKSUM, MKB_EVENT_QUERY, 10, {13, 0, 8, 0, 0, 0, 0, 4, 0, 4}},
    {MKB_FORMAT_HAS_CHECKSUM, MKB_EVENT_BEGIN_LOAD_QUERY, 10, {4, 26, 8, 0, 0, 0, 0, 0, 0, 2}},
    {MKB_FORMAT_HAS_CHECKSUM, MKB_EVENT_WRITE_ROWS, 3, {10, 10, 10}},
    {MKB_FORMAT_LISTS_OLD_LOADS, MKB_EVENT_START_V3, 1, {56}},
    {MKB_FORMAT_LISTS_OLD_LOADS, MKB_EVENT_LOAD, 7, {18, 0, 4, 4, 4, 4, 18}},
    {MKB_FORMAT_LISTS_V1_ROWS, MKB_EVENT_WRITE_ROWS_V1, 3, {8, 8, 8}},
    {MKB_FORMAT_LISTS_GTIDS, MKB_EVENT_GTID, 3, {25, 25, 0}},
    {MKB_GTID_HAS_CLOCK, MKB_EVENT_GTID, 2, {42, 42}},
    {MKB_FORMAT_LISTS_GROUP_EVENTS, MKB_EVENT_TRANSACTION_CONTEXT, 3, {18, 52, 0}},
    {MKB_FORMAT_LISTS_PARTIAL_UPDATE, MKB_EVENT_PARTIAL_UPDATE_ROWS, 1, {10}},
    {MKB_FORMAT_LISTS_PAYLOAD, MKB_EVENT_PAYLOAD, 1, {40}},
    {MKB_FORMAT_LISTS_HEARTBEAT_V2, MKB_EVENT_HEARTBEAT_V2, 1, {0}},
    {MKB_FORMAT_LISTS_TAGGED_GTID, MKB_EVENT_TAGGED_GTID, 1, {0}},
    {MKB_FORMAT_LISTS_MYSQL_8_EVENTS, MKB_EVENT_PARTIAL_UPDATE_ROWS, 3, {10, 10, 10}},
    {MKB_FORMAT_LISTS_MARIA_EVENTS, MKB_EVENT_ANNOTATE_ROWS, 4, {0, 4, 19, 4}},
    {MKB_FORMAT_LISTS_ENCRYPTION, MKB_EVENT_START_ENCRYPTION, 1, {0}},
    {MKB_FORMAT_LISTS_DEFLATED_EVENTS, MKB_EVENT_QUERY_COMPRESSED, 7, {13, 8, 8, 8, 10, 10, 10}},
};

void mkb_format_init(struct mkb_format *format, const struct mkb_dialect *dialect, bool checksum,
                     uint32_t created)
{
    bool adds_log = dialect->has[MKB_FORMAT_VERSION_ENDS_IN_LOG] && !strstr(dialect->name, "-log");

    *format = (struct mkb_format){
        .binlog_version = BINLOG_VERSION,
        .created = created,
        .header_size = MKB_HEADER_SIZE,
        .has_checksum_field = true,
        .checksum = checksum ? MKB_CHECKSUM_CRC32 : MKB_CHECKSUM_OFF,
    };
    snprintf(format->server_version, sizeof format->server_version, "%.45s%s", dialect->name,
             adds_log ? "-log" : "");
    for (size_t i = 0; i < MKB_COUNT(listed_types); i++) {
        size_t first = listed_types[i].first_type - 1;

        if (!dialect->has[listed_types[i].trait])
            continue;
        memcpy(format->fixed_sizes + first, listed_types[i].sizes, listed_types[i].count);
        format->type_count = (uint8_t)MKB_MAX(format->type_count, first + listed_types[i].count);
    }
    format->fixed_sizes[MKB_EVENT_FORMAT_DESCRIPTION - 1] = FIXED_SIZES_AT + format->type_count;
}

void mkb_format_encode(struct mkb_buf *out, const struct mkb_format *format)
{
    mkb_put_le(out, format->binlog_version, 2);
    mkb_put_bytes(out, format->server_version, MKB_SERVER_VERSION_SIZE);
    mkb_put_le(out, format->created, 4);
    mkb_put_byte(out, format->header_size);
    mkb_put_bytes(out, format->fixed_sizes, format->type_count);
    if (format->has_checksum_field)
        mkb_put_byte(out, format->checksum);
}

static struct mkb_slice before_nul(struct mkb_slice padded)
{
    return mkb_slice_of(padded.data, strnlen((const char *)padded.data, padded.size));
}

/* The version tells, and so does the event's own fixed size: damage to one cannot hide it. */
static bool has_checksum_field(struct mkb_slice body, size_t size_after_field)
{
    const size_t own_size_at = FIXED_SIZES_AT + MKB_EVENT_FORMAT_DESCRIPTION - 1;
    struct mkb_dialect dialect;

    if (body.size <= own_size_at + 1 + size_after_field)
        return false;
    mkb_dialect_of_log(&dialect, before_nul(mkb_slice_of(body.data + 2, MKB_SERVER_VERSION_SIZE)));
    return dialect.has[MKB_FORMAT_HAS_CHECKSUM] ||
           body.data[own_size_at] + 1 + size_after_field == body.size;
}

bool mkb_format_is_sealed(struct mkb_slice after_header)
{
    return has_checksum_field(after_header, MKB_CHECKSUM_SIZE);
}

bool mkb_format_decode(struct mkb_decoder *decoder, struct mkb_format *format)
{
    struct mkb_slice body = mkb_slice_of(decoder->in.at, decoder->in.left), version, sizes;

    *format = (struct mkb_format){.has_checksum_field = has_checksum_field(body, 0)};
    if (body.size <= FIXED_SIZES_AT ||
        body.size - FIXED_SIZES_AT - format->has_checksum_field > sizeof format->fixed_sizes)
        return mkb_fail(decoder->err, MKB_CORRUPT, "a body of %zu bytes is impossible", body.size);
    format->binlog_version = mkb_decode_number(decoder, "binlog_version", 2);
    version = mkb_take(&decoder->in, MKB_SERVER_VERSION_SIZE);
    mkb_store_slice((uint8_t *)format->server_version, version);
    if (decoder->visitor)
        mkb_visit_text(decoder, "server_version", version.data, before_nul(version));
    format->created = mkb_decode_number(decoder, "created", 4);
    format->header_size = mkb_decode_number(decoder, "header_size", 1);
    format->type_count = decoder->in.left - format->has_checksum_field;
    sizes = mkb_decode_bytes(decoder, "fixed_sizes", MKB_AS_BYTES, format->type_count);
    mkb_store_slice(format->fixed_sizes, sizes);
    if (format->has_checksum_field)
        format->checksum = mkb_decode_number(decoder, "checksum_algorithm", 1);
    return true;
}

/*
 * Rotate
 *   0  8  offset of the first event in the next file
 *   8  *  that file's name, to the end
 */
void mkb_rotate_encode(struct mkb_buf *out, const struct mkb_rotate *rotate)
{
    mkb_put_le(out, rotate->position, 8);
    mkb_put_slice(out, rotate->next_file);
}

bool mkb_rotate_decode(struct mkb_decoder *decoder, struct mkb_rotate *rotate)
{
    rotate->position = mkb_decode_number(decoder, "next_position", 8);
    rotate->next_file = mkb_decode_rest(decoder, "next_file", MKB_AS_TEXT);
    return true;
}

/* Binlog_checkpoint: 4 bytes of length, then the file's name. */
void mkb_checkpoint_encode(struct mkb_buf *out, const struct mkb_checkpoint *checkpoint)
{
    mkb_put_counted(out, checkpoint->file, 4);
}

bool mkb_checkpoint_decode(struct mkb_decoder *decoder, struct mkb_checkpoint *checkpoint)
{
    checkpoint->file = mkb_decode_counted(decoder, "checkpoint_file", 4);
    return true;
}

/* Incident: its number in 2 bytes, a byte of length, then the message. */
void mkb_incident_encode(struct mkb_buf *out, const struct mkb_incident *incident)
{
    mkb_put_le(out, incident->number, 2);
    mkb_put_counted(out, incident->message, 1);
}

bool mkb_incident_decode(struct mkb_decoder *decoder, struct mkb_incident *incident)
{
    incident->number = mkb_decode_number(decoder, "incident", 2);
    incident->message = mkb_decode_counted(decoder, "message", 1);
    return true;
}

/* Heartbeat: the file's name. Its second version: tagged fields, then a zero tag. */
enum {
    HEARTBEAT_FILE = 1,
    HEARTBEAT_POSITION = 2
};

void mkb_heartbeat_encode(struct mkb_buf *out, const struct mkb_heartbeat *heartbeat)
{
    if (!heartbeat->second_version) {
        mkb_put_slice(out, heartbeat->file);
        return;
    }
    mkb_put_tagged(out, HEARTBEAT_FILE, heartbeat->file);
    mkb_put_tagged_number(out, HEARTBEAT_POSITION, heartbeat->position);
    mkb_put_byte(out, 0);
}

bool mkb_heartbeat_decode(struct mkb_decoder *decoder, struct mkb_heartbeat *heartbeat)
{
    struct mkb_decoder value;
    uint8_t tag;

    *heartbeat = (struct mkb_heartbeat){.second_version = decoder->type == MKB_EVENT_HEARTBEAT_V2};
    if (!heartbeat->second_version)
        heartbeat->file = mkb_decode_rest(decoder, "source_file", MKB_AS_TEXT);
    while (decoder->in.left && (tag = mkb_decode_tagged(decoder, &value))) {
        if (tag == HEARTBEAT_FILE)
            heartbeat->file = mkb_decode_rest(&value, "source_file", MKB_AS_TEXT);
        else if (tag == HEARTBEAT_POSITION)
            heartbeat->position = mkb_decode_packed(&value, "source_position", MKB_AS_NUMBER);
        mkb_decode_trailer(&value);
        decoder->in.overrun |= value.in.overrun;
    }
    return true;
}

void mkb_opaque_encode(struct mkb_buf *out, const struct mkb_opaque *opaque)
{
    mkb_put_slice(out, opaque->bytes);
}

bool mkb_opaque_decode(struct mkb_decoder *decoder, struct mkb_opaque *opaque)
{
    opaque->bytes = mkb_slice_of(decoder->in.at, 0);
    if (decoder->in.left)
        opaque->bytes = mkb_decode_rest(decoder, "body", MKB_AS_BYTES);
    return true;
}
