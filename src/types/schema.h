/*
 * The shape of a table's rows, as the store and the log need it. A schema never changes: DDL makes
 * a new one, and the old one lives as long as the engine, since queued rows may still point to it.
 */
#ifndef MKB_TYPES_SCHEMA_H
#define MKB_TYPES_SCHEMA_H

#include "types/type.h"

struct mkb_column {
    struct mkb_slice name; /* UTF-8 */
    struct mkb_type type;
    bool nullable, invisible;
    bool is_virtual; /* generated, and not stored by a server */
};

struct mkb_key_part {
    uint32_t column;
    uint32_t prefix; /* characters; 0 for the whole value */
    bool descending;
};

struct mkb_key {
    struct mkb_slice name;
    const struct mkb_key_part *parts;
    uint32_t part_count;
    bool primary, unique;
};

struct mkb_schema {
    struct mkb_slice database, name; /* UTF-8 */
    const struct mkb_column *columns;
    uint32_t column_count;
    const struct mkb_key
        *keys; /* in the server's order: primary, unique NOT NULL, unique, others */
    uint32_t key_count;
    bool clustered;     /* keys[0] is the primary key, or the unique key that stands in for it */
    bool transactional; /* InnoDB, not MyISAM */
    const char *other_engine; /* MEMORY or the like, which logs as MyISAM does; else NULL */
    bool packs_rows;          /* their length varies in a MyISAM file */
    bool pads_with_ones;      /* the spare bits of a row's NULL bitmap */
};

static inline const char *mkb_schema_engine(const struct mkb_schema *schema)
{
    return schema->other_engine    ? schema->other_engine
           : schema->transactional ? "InnoDB"
                                   : "MyISAM";
}

static inline bool mkb_schema_is_in_memory(const struct mkb_schema *schema)
{
    return strcmp(mkb_schema_engine(schema), "MEMORY") == 0;
}

/* Whether a key, which may be NULL, has one of the columns in a bitmap. */
static inline bool mkb_key_has_any(const struct mkb_key *key, const uint8_t *columns)
{
    for (uint32_t i = 0; key && i < key->part_count; i++) {
        if (mkb_bit(columns, key->parts[i].column))
            return true;
    }
    return false;
}

#endif
