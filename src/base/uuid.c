#include "base/uuid.h"

#include "base/cursor.h"
#include "base/text.h"

static const uint8_t group_sizes[] = {4, 2, 2, 2, 6};

bool mkb_parse_uuid(struct mkb_slice text, uint8_t uuid[MKB_UUID_SIZE])
{
    uint8_t bytes[32];
    struct mkb_buf out = mkb_buf_fixed(bytes, sizeof bytes);
    struct mkb_cursor in = mkb_cursor_of(text);
    bool dashed = text.size == 36;

    if (!dashed && text.size != 32)
        return false;
    for (size_t i = 0; i < MKB_COUNT(group_sizes); i++) {
        if ((i && dashed && mkb_take_byte(&in) != '-') ||
            !mkb_parse_hex(mkb_take(&in, 2 * (size_t)group_sizes[i]), &out))
            return false;
    }
    memcpy(uuid, bytes, MKB_UUID_SIZE);
    return true;
}

void mkb_put_uuid(struct mkb_buf *out, const uint8_t uuid[MKB_UUID_SIZE])
{
    for (size_t i = 0; i < MKB_COUNT(group_sizes); uuid += group_sizes[i++]) {
        if (i)
            mkb_put_byte(out, '-');
        mkb_put_hex(out, mkb_slice_of(uuid, group_sizes[i]));
    }
}
