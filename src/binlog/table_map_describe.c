/* From a table map back to a schema. */
#include "binlog/table_map.h"

#include "dialect/charset.h"
#include "types/family.h"

struct map_reader {
    struct mkb_mapped_table *table;
    struct mkb_column *columns;
    const struct mkb_dialect *dialect;
    struct mkb_arena *arena;
    struct mkb_error *err;
    struct mkb_cursor in;     /* the current field of optional metadata */
    uint64_t usual_collation; /* of a field that gives a default */
    uint64_t next_exception;  /* the index that has another */
};

static struct mkb_slice take_text(struct mkb_cursor *in)
{
    return mkb_take(in, mkb_take_packed(in));
}

/* These bitmaps, unlike all others, count from the highest bit. */
static bool flag_at(struct mkb_cursor bitmap, uint32_t index)
{
    return index / 8 < bitmap.left && bitmap.at[index / 8] & 0x80 >> index % 8;
}

static void take_exception_index(struct map_reader *reader)
{
    reader->next_exception = reader->in.left ? mkb_take_packed(&reader->in) : UINT64_MAX;
}

static uint64_t take_default_collation(struct map_reader *reader, uint32_t index)
{
    uint64_t id;

    if (index == 0) {
        reader->usual_collation = mkb_take_packed(&reader->in);
        take_exception_index(reader);
    }
    if (index != reader->next_exception)
        return reader->usual_collation;
    id = mkb_take_packed(&reader->in);
    take_exception_index(reader);
    return id;
}

/* A table map counts a string's length in bytes, and a type in characters. */
static void set_collation(struct mkb_type *type, uint64_t id)
{
    type->collation = mkb_collation_by_id(mkb_type_is_compressed(type) ? MKB_BINARY : id);
    if (type->collation && mkb_type_is_short_string(type))
        type->length = type->max_bytes / type->collation->charset->max_bytes;
}

static bool take_members(struct map_reader *reader, struct mkb_type *type)
{
    uint64_t count = mkb_take_packed(&reader->in);
    struct mkb_slice *members;

    if (count > reader->in.left)
        return mkb_fail(reader->err, MKB_CORRUPT, "the members of an ENUM or SET are cut short");
    members = mkb_arena_new(reader->arena, struct mkb_slice, count + 1, reader->err);
    if (!members)
        return false;
    for (uint64_t i = 0; i < count; i++)
        members[i] = take_text(&reader->in);
    type->members = members;
    type->member_count = (uint32_t)count;
    return true;
}

static bool take_entry(struct map_reader *reader, enum mkb_metadata_tag tag, uint32_t index,
                       struct mkb_column *column)
{
    struct mkb_type *type = &column->type;

    switch (tag) {
    case MKB_META_SIGNS:
        type->is_unsigned = flag_at(reader->in, index);
        break;
    case MKB_META_VISIBILITY:
        column->invisible = !flag_at(reader->in, index);
        break;
    case MKB_META_DEFAULT_CHARSET:
    case MKB_META_DEFAULT_MEMBER_CHARSET:
        set_collation(type, take_default_collation(reader, index));
        break;
    case MKB_META_CHARSETS:
    case MKB_META_MEMBER_CHARSETS:
        set_collation(type, mkb_take_packed(&reader->in));
        break;
    case MKB_META_NAMES:
        column->name = take_text(&reader->in);
        reader->table->has_names = true;
        break;
    case MKB_META_GEOMETRY_TYPES:
        type->geometry = (uint8_t)mkb_take_packed(&reader->in);
        break;
    case MKB_META_DIMENSIONS:
        type->length = (uint32_t)mkb_take_packed(&reader->in);
        type->has_length = true;
        break;
    default:
        return take_members(reader, type);
    }
    return true;
}

static bool take_primary_key(struct map_reader *reader, bool with_prefixes)
{
    struct mkb_schema *schema = &reader->table->schema;
    struct mkb_key *key = mkb_arena_new(reader->arena, struct mkb_key, 1, reader->err);
    struct mkb_key_part *parts =
        key ? mkb_arena_new(reader->arena, struct mkb_key_part, reader->in.left + 1, reader->err)
            : NULL;

    if (!parts)
        return false;
    *key = (struct mkb_key){MKB_LITERAL("PRIMARY"), parts, .primary = true, .unique = true};
    for (; reader->in.left; key->part_count++) {
        uint64_t column = mkb_take_packed(&reader->in);

        if (column >= schema->column_count)
            return mkb_fail(reader->err, MKB_CORRUPT,
                            "the primary key has a column that is not there");
        parts[key->part_count].column = (uint32_t)column;
        parts[key->part_count].prefix = with_prefixes ? (uint32_t)mkb_take_packed(&reader->in) : 0;
    }
    schema->keys = key;
    schema->key_count = schema->clustered = key->part_count > 0;
    return true;
}

static bool take_field(struct map_reader *reader, enum mkb_metadata_tag tag)
{
    if (tag == MKB_META_KEY || tag == MKB_META_KEY_WITH_PREFIXES)
        return take_primary_key(reader, tag == MKB_META_KEY_WITH_PREFIXES);
    for (uint32_t i = 0, index = 0; i < reader->table->schema.column_count; i++) {
        if (mkb_metadata_covers(tag, &reader->columns[i].type, reader->dialect) &&
            !take_entry(reader, tag, index++, &reader->columns[i]))
            return false;
    }
    return true;
}

static bool take_optional_metadata(struct map_reader *reader, struct mkb_slice metadata)
{
    for (struct mkb_cursor in = mkb_cursor_of(metadata); in.left;) {
        uint8_t tag = mkb_take_byte(&in);

        reader->in = mkb_cursor_of(take_text(&in));
        if (!in.overrun && tag <= MKB_META_DIMENSIONS && !take_field(reader, tag))
            return false;
        if (in.overrun || reader->in.overrun)
            return mkb_fail(reader->err, MKB_CORRUPT, "optional metadata %u is cut short", tag);
    }
    return true;
}

static bool decode_type(struct mkb_type *type, uint8_t code, struct mkb_cursor *metadata,
                        struct mkb_error *err)
{
    uint8_t plain_code = code == MKB_FIELD_COMPRESSED_BLOB      ? MKB_FIELD_BLOB
                         : code == MKB_FIELD_COMPRESSED_VARCHAR ? MKB_FIELD_VARCHAR
                                                                : code;

    if (!mkb_type_decode(type, plain_code, metadata, err))
        return false;
    type->code = code;
    if (code != plain_code)
        set_collation(type, MKB_BINARY);
    return true;
}

static bool plan_rows(struct mkb_mapped_table *table, struct mkb_arena *arena,
                      struct mkb_error *err)
{
    uint32_t count = table->schema.column_count;
    struct mkb_column_extent *extents = mkb_arena_new(arena, struct mkb_column_extent, count, err);
    uint32_t *checked = extents ? mkb_arena_new(arena, uint32_t, count, err) : NULL;

    for (uint32_t i = 0; checked && i < count; i++) {
        const struct mkb_type *type = &table->schema.columns[i].type;
        const struct mkb_family *family = mkb_families[type->kind];
        bool is_string = family == &mkb_string_family;

        extents[i] = (struct mkb_column_extent){type->prefix_size, type->fixed_size,
                                                is_string ? type->max_bytes : UINT32_MAX};
        if (family->check && !is_string)
            checked[table->checked_count++] = i;
    }
    table->extents = extents;
    table->checked_columns = checked;
    return checked;
}

bool mkb_table_map_describe(const struct mkb_table_map *map, const struct mkb_dialect *dialect,
                            struct mkb_mapped_table *table, struct mkb_arena *arena,
                            struct mkb_error *err)
{
    struct map_reader reader = {.table = table, .dialect = dialect, .arena = arena, .err = err};
    struct mkb_cursor metadata = mkb_cursor_of(map->type_metadata);
    size_t count = map->types.size;

    if (count == 0 || count > MKB_MAX_COLUMNS)
        return mkb_fail(err, MKB_CORRUPT, "no table has %zu columns", count);
    reader.columns = mkb_arena_new(arena, struct mkb_column, count, err);
    if (!reader.columns)
        return false;
    *table = (struct mkb_mapped_table){
        .schema = {map->database, map->table, reader.columns, (uint32_t)count}};
    for (size_t i = 0; i < count; i++) {
        struct mkb_type *type = &reader.columns[i].type;

        if (!decode_type(type, map->types.data[i], &metadata, err)) {
            mkb_error_append(err, " (column %zu)", i + 1);
            return false;
        }
        reader.columns[i].nullable = mkb_bit(map->nullable.data, i);
        table->json_count += type->code == MKB_FIELD_JSON;
        table->sizes_uncertain |=
            type->old_temporal && dialect->has[MKB_MAP_HIDES_OLD_TEMPORAL_SIZES];
    }
    if (metadata.overrun || metadata.left)
        return mkb_fail(err, MKB_CORRUPT,
                        "the column types do not match their %zu bytes of metadata",
                        map->type_metadata.size);
    return take_optional_metadata(&reader, map->optional_metadata) && plan_rows(table, arena, err);
}
