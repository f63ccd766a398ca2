#include "serve/packet.h"

#include "base/sql_error.h"

/* The first byte of a packet. */
enum {
    EOF_MARK = 0xfe,
    ERROR_MARK = 0xff,
};

struct mkb_buf *mkb_packet_begin(struct mkb_packets *packets)
{
    packets->start = packets->bytes.size;
    mkb_put_le(&packets->bytes, 0, MKB_PACKET_HEADER_SIZE);
    return &packets->bytes;
}

void mkb_packet_end(struct mkb_packets *packets)
{
    struct mkb_buf *bytes = &packets->bytes;

    for (size_t at = packets->start; !bytes->failed;) {
        size_t left = bytes->size - at - MKB_PACKET_HEADER_SIZE;

        mkb_packet_store_header(packets, bytes->data + at, MKB_MIN(left, MKB_LARGEST_PAYLOAD));
        if (left < MKB_LARGEST_PAYLOAD || !mkb_buf_extend(bytes, MKB_PACKET_HEADER_SIZE))
            return;
        at += MKB_PACKET_HEADER_SIZE + MKB_LARGEST_PAYLOAD;
        memmove(bytes->data + at + MKB_PACKET_HEADER_SIZE, bytes->data + at,
                left - MKB_LARGEST_PAYLOAD);
    }
}

void mkb_packet_abandon(struct mkb_packets *packets)
{
    packets->bytes.size = packets->start;
}

void mkb_packet_ok(struct mkb_packets *packets, uint64_t affected_rows)
{
    struct mkb_buf *out = mkb_packet_begin(packets);

    mkb_put_byte(out, 0);
    mkb_put_packed(out, affected_rows);
    mkb_put_packed(out, 0); /* last insert id */
    mkb_put_le(out, packets->status, 2);
    mkb_put_le(out, 0, 2); /* warnings */
    mkb_packet_end(packets);
}

void mkb_packet_eof(struct mkb_packets *packets)
{
    struct mkb_buf *out = mkb_packet_begin(packets);

    mkb_put_byte(out, EOF_MARK);
    mkb_put_le(out, 0, 2); /* warnings */
    mkb_put_le(out, packets->status, 2);
    mkb_packet_end(packets);
}

static const char *sql_state(int code)
{
    static const struct {
        int code;
        char state[6];
    } states[] = {
        {ER_CON_COUNT_ERROR, "08004"},
        {ER_HANDSHAKE_ERROR, "08S01"},
        {ER_ACCESS_DENIED_ERROR, "28000"},
        {ER_NO_DB_ERROR, "3D000"},
        {ER_UNKNOWN_COM_ERROR, "08S01"},
        {ER_BAD_DB_ERROR, "42000"},
        {ER_SERVER_SHUTDOWN, "08S01"},
        {ER_BAD_FIELD_ERROR, "42S22"},
        {ER_PARSE_ERROR, "42000"},
        {ER_EMPTY_QUERY, "42000"},
        {ER_UNKNOWN_TABLE, "42S02"},
        {ER_NO_SUCH_TABLE, "42S02"},
        {ER_NET_PACKET_TOO_LARGE, "08S01"},
        {ER_NET_PACKETS_OUT_OF_ORDER, "08S01"},
        {ER_NOT_SUPPORTED_YET, "42000"},
        {ER_QUERY_INTERRUPTED, "70100"},
        {ER_MAX_PREPARED_STMT_COUNT_REACHED, "42000"},
    };

    for (size_t i = 0; i < MKB_COUNT(states); i++) {
        if (states[i].code == code)
            return states[i].state;
    }
    return "HY000";
}

void mkb_packet_error(struct mkb_packets *packets, int code, const char *message)
{
    enum {
        LONGEST_MESSAGE = 511
    };
    struct mkb_buf *out = mkb_packet_begin(packets);

    mkb_put_byte(out, ERROR_MARK);
    mkb_put_le(out, (uint64_t)code, 2);
    mkb_put_format(out, "#%s%.*s", sql_state(code), LONGEST_MESSAGE, message);
    mkb_packet_end(packets);
}
