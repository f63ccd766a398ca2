/* SQL values, and the conversions between them and the packed fields of a row image. */
#ifndef MKB_TYPES_VALUE_H
#define MKB_TYPES_VALUE_H

#include "base/arena.h"
#include "types/type.h"

struct mkb_decimal;
struct mkb_time_zone;

/* The order counts: numbers are below MKB_VALUE_STRING, and times and JSON above it. */
enum mkb_value_kind {
    MKB_VALUE_NULL,
    MKB_VALUE_INT,
    MKB_VALUE_UINT,
    MKB_VALUE_DOUBLE,
    MKB_VALUE_DECIMAL,
    MKB_VALUE_STRING, /* also geometry, VECTOR, UUID and INET values, told apart by `origin` */
    MKB_VALUE_DATE,
    MKB_VALUE_TIME,
    MKB_VALUE_DATETIME, /* also a TIMESTAMP, in the context's time zone */
    MKB_VALUE_JSON,     /* `bytes` holds MySQL's binary form */
};

/*
 * Broken down, because zero and partly zero dates are values too. A TIME has only hours and less.
 */
struct mkb_temporal {
    uint16_t year, hour;
    uint8_t month, day, minute, second;
    uint32_t microsecond;
    bool negative;
};

/*
 * A zeroed value is NULL. What it points to lives in a row, a syntax tree or the context's arena.
 */
struct mkb_value {
    enum mkb_value_kind kind;
    uint8_t scale;    /* temporal values: digits of a second */
    bool has_scale;   /* a DOUBLE, as from FLOAT(M,D), that shows and compares by `scale` digits */
    bool text_varies; /* a number that each server and function would print its own way */
    bool is_boolean;  /* TRUE, or a comparison's result: JSON keeps it as a boolean */
    bool is_hex_literal; /* x'41' or b'1': a binary string that is a number where one is wanted */
    const struct mkb_collation *collation; /* strings */
    const struct mkb_type *origin;         /* the column or CAST that gave it, else NULL */
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        const struct mkb_decimal *decimal;
        struct mkb_temporal temporal;
        struct {
            struct mkb_slice bytes;
            uint64_t ordinal; /* from an ENUM, SET or BIT column: its value as a number */
        };
    };
};

static inline bool mkb_value_is_integer(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_INT || value->kind == MKB_VALUE_UINT;
}

static inline bool mkb_value_is_number(const struct mkb_value *value)
{
    return value->kind >= MKB_VALUE_INT && value->kind <= MKB_VALUE_DECIMAL;
}

static inline bool mkb_value_has_date(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_DATE || value->kind == MKB_VALUE_DATETIME;
}

static inline bool mkb_value_is_temporal(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_TIME || mkb_value_has_date(value);
}

static inline bool mkb_value_is_address(const struct mkb_value *value)
{
    return value->origin && mkb_type_is_address(value->origin);
}

/* What conversions need to know of the session, and what they report back to it. */
struct mkb_value_context {
    const struct mkb_dialect *dialect;
    uint64_t sql_mode;                      /* the bits of dialect/sql_mode.h */
    const struct mkb_time_zone *zone;       /* NULL for UTC */
    const struct mkb_collation *connection; /* of numbers and dates that become strings */
    int64_t now;                            /* microseconds since 1970; dates a bare TIME */
    bool strict;                            /* a value that must be adjusted is an error */
    bool alters; /* ALTER TABLE, which converts a column by other rules than UPDATE */
    bool used_zone, used_microseconds; /* set for the Query event's status variables */
    struct mkb_arena *arena;
    struct mkb_error *err;
};

/*
 * Coerces `value`, which is not NULL, as the server does when it stores into a column, and appends
 * the packed field. Where the server warns, this fails with its error number if `strict`.
 * It appends nothing where the server warns and makes no value: a vector, an address.
 */
bool mkb_value_pack(struct mkb_value_context *context, const struct mkb_type *type,
                    const struct mkb_value *value, struct mkb_buf *out);

/* The packed field that a NOT NULL column takes when it has no default: 0, '', the first member. */
void mkb_type_pack_implicit(const struct mkb_type *type, struct mkb_buf *out);

/*
 * The value of a packed field, as a SELECT reads it. `field` comes from mkb_type_take and may hold
 * any bytes: those that no server writes give MKB_CORRUPT, as they do in the next two functions.
 */
bool mkb_value_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                      struct mkb_slice field, struct mkb_value *value);

/* Whether a packed field is well-formed. Allocates nothing. */
bool mkb_field_check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err);

/*
 * A packed field as lossless UTF-8 text: numbers exact, TIMESTAMP in UTC, JSON as the server prints
 * it, ENUM and SET by name where the type has its members. Binary strings, geometry, and text that
 * does not convert are in hex. `*form` says which it became.
 */
enum mkb_text_form {
    MKB_TEXT_NUMBER,
    MKB_TEXT_STRING,
    MKB_TEXT_HEX,
    MKB_TEXT_JSON,
};
bool mkb_field_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     enum mkb_text_form *form, struct mkb_error *err);

/*
 * Appends bytes whose memcmp order is the column's order and which are equal for equal values.
 * No key is a prefix of another, so keys can be joined. `prefix` is an index's length in
 * characters, or 0. Refuses text whose order would depend on a collation rule that is not
 * implemented.
 */
bool mkb_field_sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                        uint32_t prefix, struct mkb_error *err);

/*
 * A value where a number is wanted: an INT, UINT, DOUBLE or DECIMAL, or a STRING whose digits are
 * ASCII and have yet to be read.
 */
bool mkb_value_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                         struct mkb_value *number);

/* A value that is not NULL, as an expression's operand. Strings that are cut fail if `strict`. */
bool mkb_value_to_integer(struct mkb_value_context *context, const struct mkb_value *value,
                          struct mkb_value *int_or_uint);
bool mkb_value_to_double(struct mkb_value_context *context, const struct mkb_value *value,
                         double *real);
bool mkb_value_to_decimal(struct mkb_value_context *context, const struct mkb_value *value,
                          const struct mkb_decimal **decimal);

/* With a NULL `collation`, a string keeps its own and anything else takes the connection's. */
bool mkb_value_to_string(struct mkb_value_context *context, const struct mkb_value *value,
                         const struct mkb_collation *collation, struct mkb_value *string);

#endif
