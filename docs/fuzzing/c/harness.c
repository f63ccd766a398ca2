/* A harness around a small consumer, which stands for yours: it counts the columns of table maps.
 */
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum {
    HEADER_SIZE = 19,
    CHECKSUM_SIZE = 4,
    TABLE_MAP = 19
};

static uint32_t load32(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static size_t count_columns(const uint8_t *body, size_t size)
{
    size_t at = 8; /* after the table id and the flags */

    for (int names = 0; names < 2 && at < size; names++)
        at += body[at] + 2;
    return at < size && body[at] < 251 ? body[at] : 0;
}

/* It stops at a wrong size, position or checksum, which is where blind mutation ends. */
static size_t consume(const uint8_t *log, size_t size)
{
    size_t columns = 0;

    for (size_t at = 4, length; size - at >= HEADER_SIZE; at += length) {
        const uint8_t *event = log + at;

        length = load32(event + 9);
        if (length < HEADER_SIZE + CHECKSUM_SIZE || length > size - at ||
            load32(event + 13) != at + length ||
            load32(event + length - CHECKSUM_SIZE) != crc32_z(0, event, length - CHECKSUM_SIZE))
            break;
        if (event[4] == TABLE_MAP)
            columns += count_columns(event + HEADER_SIZE, length - HEADER_SIZE - CHECKSUM_SIZE);
    }
    return columns;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    volatile size_t result = size >= 4 && memcmp(data, "\376bin", 4) == 0 ? consume(data, size) : 0;

    (void)result;
    return 0;
}
