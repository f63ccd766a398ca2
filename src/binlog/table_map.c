/*
 * Table_map
 *   0  6  table id
 *   6  2  flags
 *      *  the database's name and the table's: each a packed length, the name and a NUL
 *      *  column count, packed, then a type for each column
 *      *  the size of the types' metadata, packed, then that metadata
 *      *  a bit for each column that can be NULL
 *      *  optional metadata: tagged fields, to the end
 */
#include "binlog/table_map.h"

#include <stdio.h>

static void put_name(struct mkb_buf *out, struct mkb_slice name)
{
    mkb_put_packed_text(out, name);
    mkb_put_byte(out, 0);
}

void mkb_table_map_encode(struct mkb_buf *out, const struct mkb_table_map *map)
{
    mkb_put_le(out, map->table_id, MKB_TABLE_ID_SIZE);
    mkb_put_le(out, map->flags, 2);
    put_name(out, map->database);
    put_name(out, map->table);
    mkb_put_packed_text(out, map->types);
    mkb_put_packed_text(out, map->type_metadata);
    mkb_put_slice(out, map->nullable);
    mkb_put_slice(out, map->optional_metadata);
}

MKB_INLINE struct mkb_slice decode_text(struct mkb_decoder *decoder, const char *name)
{
    const uint8_t *from = decoder->in.at;
    struct mkb_slice text = mkb_take(&decoder->in, mkb_take_packed(&decoder->in));

    if (decoder->visitor)
        mkb_visit_text(decoder, name, from, text);
    return text;
}

static void visit_number(struct mkb_decoder *decoder)
{
    mkb_decode_packed(decoder, "number", MKB_AS_NUMBER);
}

static void visit_name(struct mkb_decoder *decoder)
{
    decode_text(decoder, "name");
}

static void visit_members(struct mkb_decoder *decoder)
{
    uint64_t count = mkb_decode_packed(decoder, "member_count", MKB_AS_LAYOUT);

    mkb_decode_open(decoder, "members", MKB_AS_LIST);
    while (count-- && decoder->in.left)
        visit_name(decoder);
    mkb_decode_close(decoder);
}

static void visit_optional_field(struct mkb_decoder *value, uint8_t tag)
{
    static const struct {
        const char *name;
        void (*visit_item)(struct mkb_decoder *decoder); /* NULL for a bitmap */
    } fields[] = {
        [0] = {"unknown"},
        [MKB_META_SIGNS] = {"signedness"},
        [MKB_META_DEFAULT_CHARSET] = {"default_charset", visit_number},
        [MKB_META_CHARSETS] = {"column_charset", visit_number},
        [MKB_META_NAMES] = {"column_name", visit_name},
        [MKB_META_SET_MEMBERS] = {"set_members", visit_members},
        [MKB_META_ENUM_MEMBERS] = {"enum_members", visit_members},
        [MKB_META_GEOMETRY_TYPES] = {"geometry_type", visit_number},
        [MKB_META_KEY] = {"primary_key", visit_number},
        [MKB_META_KEY_WITH_PREFIXES] = {"primary_key_with_prefix", visit_number},
        [MKB_META_DEFAULT_MEMBER_CHARSET] = {"enum_and_set_default_charset", visit_number},
        [MKB_META_MEMBER_CHARSETS] = {"enum_and_set_column_charset", visit_number},
        [MKB_META_VISIBILITY] = {"visibility"},
        [MKB_META_DIMENSIONS] = {"vector_dimensions", visit_number},
    };
    size_t index = tag < MKB_COUNT(fields) ? tag : 0;
    char unknown[sizeof "unknown_255"];

    if (!fields[index].visit_item) {
        snprintf(unknown, sizeof unknown, "unknown_%u", tag);
        mkb_decode_rest(value, index ? fields[index].name : unknown, MKB_AS_BYTES);
        return;
    }
    mkb_decode_open(value, fields[index].name, MKB_AS_LIST);
    while (value->in.left)
        fields[index].visit_item(value);
    mkb_decode_close(value);
}

static void visit_optional_metadata(struct mkb_decoder decoder)
{
    mkb_decode_open(&decoder, "metadata", MKB_AS_GROUP);
    while (decoder.in.left) {
        struct mkb_decoder value;
        uint8_t tag = mkb_decode_tagged(&decoder, &value);

        visit_optional_field(&value, tag);
    }
    mkb_decode_close(&decoder);
}

bool mkb_table_map_decode(struct mkb_decoder *decoder, struct mkb_table_map *map)
{
    uint64_t terminators, size;

    map->table_id = mkb_decode_number(decoder, "table_id", MKB_TABLE_ID_SIZE);
    map->flags = mkb_decode_as(decoder, "map_flags", MKB_AS_FLAGS, 2);
    map->database = decode_text(decoder, "db");
    terminators = mkb_decode_as(decoder, "terminator", MKB_AS_FILLER, 1);
    map->table = decode_text(decoder, "table");
    terminators |= mkb_decode_as(decoder, "terminator", MKB_AS_FILLER, 1);
    if (terminators)
        return mkb_fail(decoder->err, MKB_CORRUPT, "no NUL follows a name");
    size = mkb_decode_packed(decoder, "column_count", MKB_AS_NUMBER);
    map->types = mkb_decode_bytes(decoder, "column_types", MKB_AS_BYTES, size);
    size = mkb_decode_packed(decoder, "type_metadata_size", MKB_AS_LAYOUT);
    map->type_metadata = mkb_decode_bytes(decoder, "type_metadata", MKB_AS_BYTES, size);
    map->nullable =
        mkb_decode_bytes(decoder, "nullable", MKB_AS_BYTES, mkb_bitmap_size(map->types.size));
    if (decoder->visitor && decoder->in.left)
        visit_optional_metadata(*decoder);
    map->optional_metadata = mkb_take_rest(&decoder->in);
    return true;
}

bool mkb_metadata_covers(enum mkb_metadata_tag tag, const struct mkb_type *type,
                         const struct mkb_dialect *dialect)
{
    enum mkb_type_kind kind = type->kind;

    switch (tag) {
    case MKB_META_SIGNS:
        return kind == MKB_TYPE_INTEGER || kind == MKB_TYPE_DECIMAL || kind == MKB_TYPE_FLOAT ||
               kind == MKB_TYPE_DOUBLE || kind == MKB_TYPE_YEAR;
    case MKB_META_DEFAULT_CHARSET:
    case MKB_META_CHARSETS:
        return kind == MKB_TYPE_CHAR || kind == MKB_TYPE_VARCHAR || kind == MKB_TYPE_BLOB ||
               kind == MKB_TYPE_VECTOR || kind == MKB_TYPE_UUID || kind == MKB_TYPE_INET6 ||
               kind == MKB_TYPE_INET4 ||
               (kind == MKB_TYPE_GEOMETRY && dialect->has[MKB_MAP_GEOMETRY_HAS_CHARSET]);
    case MKB_META_DEFAULT_MEMBER_CHARSET:
    case MKB_META_MEMBER_CHARSETS:
        return kind == MKB_TYPE_ENUM || kind == MKB_TYPE_SET;
    case MKB_META_SET_MEMBERS:
        return kind == MKB_TYPE_SET;
    case MKB_META_ENUM_MEMBERS:
        return kind == MKB_TYPE_ENUM;
    case MKB_META_GEOMETRY_TYPES:
        return kind == MKB_TYPE_GEOMETRY;
    case MKB_META_DIMENSIONS:
        return kind == MKB_TYPE_VECTOR;
    case MKB_META_NAMES:
    case MKB_META_VISIBILITY:
        return true;
    default:
        return false;
    }
}
