/* How long MyISAM makes a row of varying length. A flag marks each field that it has shortened. */
#include "dialect/charset.h"
#include "store/heap.h"
#include "types/row.h"

enum {
    LEAST_TRIMMED = 4
};

enum packing {
    AS_IT_IS,
    NONE_IF_ZERO,
    NEVER_SHORTER, /* but it has a flag */
    WITHOUT_END_SPACES,
    AS_VARCHAR,
    AS_BLOB,
};

/* The odd bits of a BIT column lie among the NULL bits. */
static uint32_t size_in_row(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_BIT ? type->length / 8 : mkb_server_field_size(type);
}

static enum packing packing_of(const struct mkb_type *type)
{
    if (type->prefix_size && !mkb_type_is_short_string(type) && !mkb_type_is_address(type))
        return AS_BLOB;
    switch (type->kind) {
    case MKB_TYPE_VARCHAR:
        return AS_VARCHAR;
    case MKB_TYPE_CHAR:
        return type->max_bytes < LEAST_TRIMMED ? AS_IT_IS : WITHOUT_END_SPACES;
    case MKB_TYPE_ENUM:
        return AS_IT_IS;
    case MKB_TYPE_DECIMAL:
    case MKB_TYPE_TIMESTAMP:
        return type->fixed_size < LEAST_TRIMMED ? AS_IT_IS : NEVER_SHORTER;
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
        return NEVER_SHORTER;
    default:
        return NONE_IF_ZERO;
    }
}

static bool is_zero(struct mkb_slice field, const struct mkb_type *type)
{
    for (size_t i = type->kind == MKB_TYPE_BIT && type->length % 8; i < field.size; i++) {
        if (field.data[i])
            return false;
    }
    return true;
}

/* Only single-byte spaces are trimmed, so other padding stays. */
static uint64_t trimmed_size(const struct mkb_type *type, uint64_t text)
{
    uint64_t size = text + 1 + (type->max_bytes > UINT8_MAX && text > INT8_MAX);

    return mkb_collation_is_binary(type->collation) || type->collation->charset->min_bytes > 1
               ? type->max_bytes
               : MKB_MIN(size, type->max_bytes);
}

/* A NULL holds the type's empty value. */
static uint64_t packed_size(const struct mkb_type *type, struct mkb_slice field)
{
    uint64_t text = field.data ? field.size - type->prefix_size : 0;

    switch (packing_of(type)) {
    case NONE_IF_ZERO:
        return is_zero(field, type) ? 0 : size_in_row(type);
    case WITHOUT_END_SPACES:
        return trimmed_size(type, text);
    case AS_VARCHAR:
        return text + (type->prefix_size > 1 && text >= UINT8_MAX ? 3 : 1);
    case AS_BLOB:
        return text ? field.size : 0;
    default:
        return size_in_row(type);
    }
}

uint64_t mkb_packed_row_size(const struct mkb_schema *schema, const struct mkb_slice *fields)
{
    uint64_t size = 0, null_bits = 0, flags = 0;
    uint32_t last_byte = schema->column_count;

    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_type *type = &schema->columns[i].type;
        enum packing packing = packing_of(type);

        null_bits +=
            schema->columns[i].nullable + (type->kind == MKB_TYPE_BIT ? type->length % 8 : 0);
        if (schema->columns[i].is_virtual || !size_in_row(type))
            continue;
        size += packed_size(type, fields[i]);
        flags += packing != AS_IT_IS && packing != AS_VARCHAR;
        if (packing == NONE_IF_ZERO && size_in_row(type) == 1)
            last_byte = i;
    }
    /* Rather than start a byte for one more flag, it keeps a one-byte field as it is. */
    if (flags % 8 == 1 && last_byte < schema->column_count) {
        flags--;
        size += is_zero(fields[last_byte], &schema->columns[last_byte].type);
    }
    return size + mkb_bitmap_size(null_bits) + mkb_bitmap_size(flags);
}
