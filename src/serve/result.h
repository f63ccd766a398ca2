/* The columns and rows of a result set, in the text and the binary protocol. */
#ifndef MKB_SERVE_RESULT_H
#define MKB_SERVE_RESULT_H

#include "serve/query.h"

struct mkb_result_column {
    struct mkb_slice name;
    const struct mkb_bound *value; /* NULL for a COUNT */
    const struct mkb_type *type;   /* if it is a column of a scenario's table, or its MIN or MAX */
    const struct mkb_table *table; /* if it is the column itself */
};

/* A column's description, as for a parameter if `column` is NULL. */
void mkb_result_describe(struct mkb_connection *connection, const struct mkb_result_column *column);

/* The bytes of an integer of this type in the binary protocol; 0 for any other type. */
static inline size_t mkb_binary_integer_width(uint8_t code)
{
    switch (code) {
    case MKB_FIELD_TINY:
        return 1;
    case MKB_FIELD_SHORT:
    case MKB_FIELD_YEAR:
        return 2;
    case MKB_FIELD_INT24:
    case MKB_FIELD_LONG:
        return 4;
    case MKB_FIELD_LONGLONG:
        return 8;
    default:
        return 0;
    }
}

/* Sends nothing if it fails. */
bool mkb_result_row(struct mkb_inquiry *inquiry, const struct mkb_result_column *columns,
                    const struct mkb_value *values, size_t count);

#endif
