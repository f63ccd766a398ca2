#include "binlog/compressed.h"

#include <zlib.h>

/* Transaction_payload: tagged numbers, a zero tag, then the data. */
enum {
    PAYLOAD_SIZE = 1,
    PAYLOAD_COMPRESSION = 2,
    PAYLOAD_PLAIN_SIZE = 3
};

void mkb_payload_head_encode(struct mkb_buf *out, const struct mkb_payload *payload)
{
    mkb_put_tagged_number(out, PAYLOAD_COMPRESSION, payload->compression);
    if (payload->compression != MKB_PAYLOAD_STORED)
        mkb_put_tagged_number(out, PAYLOAD_PLAIN_SIZE, payload->plain_size);
    mkb_put_tagged_number(out, PAYLOAD_SIZE, payload->data.size);
    mkb_put_byte(out, 0);
}

void mkb_payload_encode(struct mkb_buf *out, const struct mkb_payload *payload)
{
    mkb_payload_head_encode(out, payload);
    mkb_put_slice(out, payload->data);
}

bool mkb_payload_decode(struct mkb_decoder *decoder, struct mkb_payload *payload)
{
    struct mkb_decoder value;
    uint64_t size = 0;
    uint8_t tag;

    *payload = (struct mkb_payload){0};
    while ((tag = mkb_decode_tagged(decoder, &value))) {
        if (tag == PAYLOAD_SIZE)
            size = mkb_decode_packed(&value, "payload_size", MKB_AS_NUMBER);
        else if (tag == PAYLOAD_COMPRESSION)
            payload->compression = mkb_decode_packed(&value, "compression", MKB_AS_NUMBER);
        else if (tag == PAYLOAD_PLAIN_SIZE)
            payload->plain_size = mkb_decode_packed(&value, "uncompressed_size", MKB_AS_NUMBER);
        mkb_decode_trailer(&value);
        decoder->in.overrun |= value.in.overrun;
    }
    payload->data = mkb_decode_bytes(decoder, "payload", MKB_AS_FILLER, size);
    return true;
}

/* Deflated bytes: 0x80 plus the width of what follows, the plain size big-endian, a zlib stream. */
enum {
    DEFLATED = 0x80,
    MAX_DEFLATE_RATIO = 1032
};

void mkb_put_deflated(struct mkb_buf *out, struct mkb_slice plain)
{
    size_t width = plain.size >> 24 ? 4 : plain.size >> 16 ? 3 : plain.size >> 8 ? 2 : 1;
    uLongf size = compressBound(plain.size);
    uint8_t *at;

    mkb_put_byte(out, (uint8_t)(DEFLATED | width));
    mkb_put_be(out, plain.size, width);
    at = mkb_buf_reserve(out, size);
    if (at && compress(at, &size, plain.data, plain.size) == Z_OK)
        out->size += size;
    else
        out->failed = true;
}

bool mkb_put_inflated(struct mkb_buf *out, struct mkb_slice deflated, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(deflated);
    size_t width = mkb_take_byte(&in) ^ DEFLATED;
    uint64_t stated = width <= 4 ? mkb_take_be(&in, width) : 0;
    uLongf size = stated;
    uint8_t *at;
    int result;

    if (in.overrun || !stated || stated / MAX_DEFLATE_RATIO > in.left)
        return mkb_fail(err, MKB_CORRUPT, "the size of its compressed part is malformed");
    at = mkb_buf_extend(out, stated);
    result = at ? uncompress(at, &size, in.at, in.left) : Z_MEM_ERROR;
    if (result == Z_MEM_ERROR)
        return mkb_fail_memory(err);
    return (result == Z_OK && size == stated) ||
           mkb_fail(err, MKB_CORRUPT,
                    "its compressed part does not inflate to the %" PRIu64 " bytes that it states",
                    stated);
}
