/* A column's type, whether DDL declared it or a table map described it. */
#ifndef MKB_TYPES_TYPE_H
#define MKB_TYPES_TYPE_H

#include "base/buf.h"
#include "base/cursor.h"
#include "dialect/dialect.h"

struct mkb_collation;

/* The order counts: numbers, strings, times, documents, addresses. */
enum mkb_type_kind {
    MKB_TYPE_INTEGER,
    MKB_TYPE_DECIMAL,
    MKB_TYPE_FLOAT,
    MKB_TYPE_DOUBLE,
    MKB_TYPE_BIT,
    MKB_TYPE_YEAR,
    MKB_TYPE_CHAR,    /* BINARY is CHAR with the binary collation */
    MKB_TYPE_VARCHAR, /* and VARBINARY */
    MKB_TYPE_BLOB,    /* and TEXT, and MariaDB's JSON */
    MKB_TYPE_ENUM,
    MKB_TYPE_SET,
    MKB_TYPE_DATE,
    MKB_TYPE_TIME,
    MKB_TYPE_DATETIME,
    MKB_TYPE_TIMESTAMP,
    MKB_TYPE_JSON,
    MKB_TYPE_GEOMETRY,
    MKB_TYPE_VECTOR,
    MKB_TYPE_UUID,
    MKB_TYPE_INET6,
    MKB_TYPE_INET4,
    MKB_TYPE_KIND_COUNT
};

/* The server's numbers for types, in table maps, opaque JSON values and result sets. */
enum mkb_field_code {
    MKB_FIELD_OLD_DECIMAL = 0,
    MKB_FIELD_TINY = 1,
    MKB_FIELD_SHORT = 2,
    MKB_FIELD_LONG = 3,
    MKB_FIELD_FLOAT = 4,
    MKB_FIELD_DOUBLE = 5,
    MKB_FIELD_NULL = 6,
    MKB_FIELD_TIMESTAMP = 7,
    MKB_FIELD_LONGLONG = 8,
    MKB_FIELD_INT24 = 9,
    MKB_FIELD_DATE = 10,
    MKB_FIELD_TIME = 11,
    MKB_FIELD_DATETIME = 12,
    MKB_FIELD_YEAR = 13,
    MKB_FIELD_NEWDATE = 14,
    MKB_FIELD_VARCHAR = 15,
    MKB_FIELD_BIT = 16,
    MKB_FIELD_TIMESTAMP2 = 17,
    MKB_FIELD_DATETIME2 = 18,
    MKB_FIELD_TIME2 = 19,
    MKB_FIELD_TYPED_ARRAY = 20,
    MKB_FIELD_VECTOR = 242,
    MKB_FIELD_JSON = 245,
    MKB_FIELD_DECIMAL = 246,
    MKB_FIELD_ENUM = 247,
    MKB_FIELD_SET = 248,
    MKB_FIELD_TINY_BLOB = 249,
    MKB_FIELD_MEDIUM_BLOB = 250,
    MKB_FIELD_LONG_BLOB = 251,
    MKB_FIELD_BLOB = 252,
    MKB_FIELD_VAR_STRING = 253,
    MKB_FIELD_STRING = 254,
    MKB_FIELD_GEOMETRY = 255,
};

struct mkb_type {
    enum mkb_type_kind kind;
    /*
     * The number in parentheses: characters, bits, DECIMAL's or FLOAT(M,D)'s precision, VECTOR's
     * dimensions, an integer's display width, TEXT(n)'s n. `has_length` tells CHAR(0) from CHAR.
     */
    uint32_t length;
    bool has_length;
    uint8_t scale; /* digits after the point, of a number or of a second */
    bool has_scale;
    uint8_t width; /* INTEGER: 1, 2, 3, 4 or 8 bytes. BLOB: 1 to 4 bytes of length, 0 for TEXT(n) */
    bool is_unsigned, zerofill;
    bool holds_json;                       /* a TEXT of MariaDB's whose own CHECK is JSON_VALID */
    bool old_temporal;                     /* the format before MySQL 5.6.4 */
    uint8_t geometry;                      /* 0 for any, else the WKB type: 1 POINT ... 7 */
    const struct mkb_collation *collation; /* strings, ENUM, SET; NULL if a log does not say */
    const struct mkb_slice *members;       /* ENUM, SET; in the column's character set */
    uint32_t member_count;

    /* Derived by mkb_type_finish or mkb_type_decode. */
    uint8_t code; /* enum mkb_field_code, as a table map has it */
    uint8_t meta[2], meta_size;
    uint8_t prefix_size; /* a packed value is this many bytes of length, then that many bytes, */
    uint8_t fixed_size;  /* or, with no prefix, this many bytes */
    uint32_t max_bytes;  /* the most that can follow the prefix */
};

/* BIT and YEAR are numbers too. */
static inline bool mkb_type_is_number(const struct mkb_type *type)
{
    return type->kind <= MKB_TYPE_YEAR;
}

static inline bool mkb_type_is_exact(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_INTEGER || type->kind == MKB_TYPE_DECIMAL;
}

static inline bool mkb_type_is_real(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_FLOAT || type->kind == MKB_TYPE_DOUBLE;
}

static inline bool mkb_type_is_short_string(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_CHAR || type->kind == MKB_TYPE_VARCHAR;
}

static inline bool mkb_type_is_string(const struct mkb_type *type)
{
    return mkb_type_is_short_string(type) || type->kind == MKB_TYPE_BLOB;
}

static inline bool mkb_type_has_members(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_ENUM || type->kind == MKB_TYPE_SET;
}

static inline bool mkb_type_has_collation(const struct mkb_type *type)
{
    return mkb_type_is_string(type) || mkb_type_has_members(type);
}

static inline bool mkb_type_is_moment(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_DATETIME || type->kind == MKB_TYPE_TIMESTAMP;
}

static inline bool mkb_type_has_date(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_DATE || mkb_type_is_moment(type);
}

static inline bool mkb_type_is_temporal(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_TIME || mkb_type_has_date(type);
}

/* MariaDB's UUID, INET6 and INET4. */
static inline bool mkb_type_is_address(const struct mkb_type *type)
{
    return type->kind >= MKB_TYPE_UUID;
}

/* Checks a declared type as the server does, fills in what was left out, and derives the rest. */
bool mkb_type_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                     struct mkb_error *err);

/* The type that a table map gives as `code` and the next bytes of `meta`; MKB_CORRUPT if none. */
bool mkb_type_decode(struct mkb_type *type, uint8_t code, struct mkb_cursor *meta,
                     struct mkb_error *err);

/* As SHOW CREATE TABLE spells it, with no character set: "decimal(8,2) unsigned". */
void mkb_type_print(struct mkb_buf *out, const struct mkb_type *type,
                    const struct mkb_dialect *dialect);

/* Borrows the next packed value, with its length prefix. */
static inline struct mkb_slice mkb_type_take(const struct mkb_type *type, struct mkb_cursor *in)
{
    if (!type->prefix_size)
        return mkb_take(in, type->fixed_size);
    if (in->left < type->prefix_size)
        return mkb_take(in, type->prefix_size);
    return mkb_take(in, type->prefix_size + mkb_load_le(in->at, type->prefix_size));
}

#endif
