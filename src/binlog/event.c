#include "binlog/event.h"

static const char *const names[256] = {
#define EVENT(NAME, number, name, body) [number] = (name),
#include "binlog/events.def"
#undef EVENT
};

bool mkb_event_type_is_known(uint8_t type)
{
    return names[type];
}

const char *mkb_event_type_name(uint8_t type)
{
    return names[type] ? names[type] : "Unknown";
}

uint32_t mkb_format_checksum(const uint8_t *event, size_t size)
{
    uint8_t header[MKB_HEADER_SIZE];

    memcpy(header, event, sizeof header);
    header[MKB_HEADER_FLAGS_AT] &= (uint8_t)~MKB_FLAG_IN_USE;
    return mkb_crc32(mkb_crc32(0, header, sizeof header), event + sizeof header,
                     size - sizeof header - MKB_CHECKSUM_SIZE);
}

void mkb_event_put(struct mkb_buf *out, const struct mkb_header *header, struct mkb_slice body,
                   bool checksum)
{
    size_t size = MKB_HEADER_SIZE + body.size + (checksum ? MKB_CHECKSUM_SIZE : 0);
    uint8_t *event = mkb_buf_extend(out, size);
    struct mkb_header sized = *header;

    if (!event)
        return;
    sized.size = (uint32_t)size;
    mkb_store_slice(mkb_header_store(event, &sized), body);
    if (checksum)
        mkb_event_seal(event, size);
}
