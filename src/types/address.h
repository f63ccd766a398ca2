/*
 * MariaDB's UUID, INET6 and INET4. A field is BINARY(16) or BINARY(4) without its trailing zeros. A
 * value is the text that a SELECT shows, with the column as its `origin`.
 */
#ifndef MKB_TYPES_ADDRESS_H
#define MKB_TYPES_ADDRESS_H

#include "types/value.h"

static inline bool mkb_value_is_address(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_STRING && value->origin && value->origin->kind >= MKB_TYPE_UUID;
}

/* Compares two values that are not NULL, of which at least one is an address. */
bool mkb_address_compare(struct mkb_value_context *context, const struct mkb_value *a,
                         const struct mkb_value *b, int *order);

#endif
