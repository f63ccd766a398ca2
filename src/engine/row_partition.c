/* Which partition a row belongs to. */
#include "base/bytes.h"
#include "base/sql_error.h"
#include "engine/catalog.h"

static uint8_t latin1_swedish_weight(uint8_t c)
{
    static const uint8_t accented[] = "AAAA\\[\\CEEEEIIIIDNOOOO]\xd7\xd8UUUYY\xde\xdf";

    if (c >= 'a' && c <= 'z')
        return c - 'a' + 'A';
    return c < 0xc0 || c == 0xf7 || c == 0xff ? c : accented[c % 32];
}

/* The server hashes an integer's bytes as if they were text in latin1_swedish_ci. */
static uint32_t key_hash(const int64_t *value, size_t size)
{
    uint8_t bytes[sizeof *value];
    uint64_t hash = 1;

    if (!value)
        return (uint32_t)(hash ^ (hash << 1 | 1));
    mkb_store_le(bytes, (uint64_t)*value, sizeof bytes);
    while (size && bytes[size - 1] == ' ')
        size--;
    for (size_t i = 0; i < size; i++)
        hash ^= ((hash & 63) + 4 + 3 * i) * latin1_swedish_weight(bytes[i]) + (hash << 8);
    return (uint32_t)hash;
}

static uint32_t hash_position(const struct mkb_partitioning *partitioning, int64_t value)
{
    uint32_t mask = 1;

    if (!partitioning->linear)
        return (uint32_t)llabs(value % partitioning->count);
    while (mask < partitioning->count)
        mask <<= 1;
    mask--;
    return (value & mask) < partitioning->count ? value & mask : value & (mask >> 1);
}

static uint32_t range_position(const struct mkb_partitioning *partitioning, int64_t value)
{
    uint32_t low = 0, high = partitioning->count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const struct mkb_partition *partition = &partitioning->partitions[middle];

        if (!partition->value_count ||
            mkb_partition_value_less(partitioning, value, partition->values[0]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static uint32_t list_position(const struct mkb_partitioning *partitioning, const int64_t *value)
{
    for (uint32_t position = 0; position < partitioning->count; position++) {
        const struct mkb_partition *partition = &partitioning->partitions[position];

        if (!value && partition->takes_null)
            return position;
        for (uint32_t i = 0; value && i < partition->value_count; i++) {
            if (partition->values[i] == *value)
                return position;
        }
    }
    return partitioning->count;
}

bool mkb_partition_of(const struct mkb_partitioning *partitioning, const int64_t *value,
                      uint32_t *position, struct mkb_error *err)
{
    if (partitioning->key_size)
        *position = hash_position(partitioning, key_hash(value, partitioning->key_size));
    else if (partitioning->method == MKB_PARTITION_HASH)
        *position = hash_position(partitioning, value ? *value : INT64_MIN);
    else if (partitioning->method == MKB_PARTITION_RANGE)
        *position = value ? range_position(partitioning, *value) : 0;
    else
        *position = list_position(partitioning, value);
    if (*position < partitioning->count)
        return true;
    if (!value)
        return mkb_fail_sql(err, ER_NO_PARTITION_FOR_GIVEN_VALUE,
                            "table has no partition for value NULL");
    return mkb_fail_sql(err, ER_NO_PARTITION_FOR_GIVEN_VALUE,
                        "table has no partition for value %" PRId64, *value);
}
