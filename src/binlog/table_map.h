/* The Table_map event, which gives a table's columns to the rows events of one statement. */
#ifndef MKB_BINLOG_TABLE_MAP_H
#define MKB_BINLOG_TABLE_MAP_H

#include "base/arena.h"
#include "binlog/decoder.h"
#include "dialect/settings.h"
#include "types/schema.h"

/* The body of a table map or a rows event starts with the table id, then 2 bytes of flags. */
enum {
    MKB_TABLE_ID_SIZE = 6,
    MKB_MAX_COLUMNS = 4096
};

enum mkb_table_map_flag {
    MKB_MAP_EXACT_BIT_LENGTHS = 0x1, /* always set */
    MKB_MAP_REFERENCED = 0x2,        /* by a foreign key */
    MKB_MAP_GENERATED_KEY = 0x4,
    MKB_MAP_HAS_TRIGGERS = 0x4000, /* MariaDB */
};

/* The tags of optional metadata. */
enum mkb_metadata_tag {
    MKB_META_SIGNS = 1,
    MKB_META_DEFAULT_CHARSET,
    MKB_META_CHARSETS,
    MKB_META_NAMES,
    MKB_META_SET_MEMBERS,
    MKB_META_ENUM_MEMBERS,
    MKB_META_GEOMETRY_TYPES,
    MKB_META_KEY,
    MKB_META_KEY_WITH_PREFIXES,
    MKB_META_DEFAULT_MEMBER_CHARSET,
    MKB_META_MEMBER_CHARSETS,
    MKB_META_VISIBILITY,
    MKB_META_DIMENSIONS,
};

/* Whether that field of optional metadata has an entry for a column of this type. */
bool mkb_metadata_covers(enum mkb_metadata_tag tag, const struct mkb_type *type,
                         const struct mkb_dialect *dialect);

/* The event in the pieces in which it is stored. */
struct mkb_table_map {
    uint64_t table_id;
    uint16_t flags;
    struct mkb_slice database, table;
    struct mkb_slice types; /* a byte for each column */
    struct mkb_slice type_metadata, nullable, optional_metadata;
};

void mkb_table_map_encode(struct mkb_buf *out, const struct mkb_table_map *map);
bool mkb_table_map_decode(struct mkb_decoder *decoder, struct mkb_table_map *map);

/* Appends the body that a server writes for `schema`. */
void mkb_table_map_put(struct mkb_buf *out, uint64_t table_id, uint16_t flags,
                       const struct mkb_schema *schema, enum mkb_row_metadata metadata,
                       const struct mkb_dialect *dialect);

/* The types of MariaDB's COMPRESSED columns. Their values are read as stored: as binary strings. */
enum {
    MKB_FIELD_COMPRESSED_BLOB = 140,
    MKB_FIELD_COMPRESSED_VARCHAR = 141
};

static inline bool mkb_type_is_compressed(const struct mkb_type *type)
{
    return type->code == MKB_FIELD_COMPRESSED_BLOB || type->code == MKB_FIELD_COMPRESSED_VARCHAR;
}

/* What it takes to find a column's value in a row, packed closely for that loop. */
struct mkb_column_extent {
    uint8_t prefix_size, fixed_size;
    uint32_t max_bytes;
};

/* A table as far as its map tells. Names are empty and collations NULL where it does not. */
struct mkb_mapped_table {
    struct mkb_schema schema;
    const struct mkb_column_extent *extents;
    const uint32_t *checked_columns; /* those in which a value of the right size can be malformed */
    uint32_t checked_count;
    bool has_names;
    uint32_t json_count;
    uint64_t serial; /* a reader's tables differ in it, even if one has another's old address */
    /* MariaDB's old temporal types have a size that the map does not give. It is taken as least. */
    bool sizes_uncertain;
};

/* What `table` points to is in `arena`, or borrowed from `map`. */
bool mkb_table_map_describe(const struct mkb_table_map *map, const struct mkb_dialect *dialect,
                            struct mkb_mapped_table *table, struct mkb_arena *arena,
                            struct mkb_error *err);

#endif
