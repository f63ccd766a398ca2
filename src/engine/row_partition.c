/* Which partition a row belongs to. */
#include "base/sql_error.h"
#include "engine/catalog.h"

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
    if (partitioning->method == MKB_PARTITION_HASH)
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
