/* From a schema to the table map that a server writes for it. */
#include "binlog/table_map.h"

#include "dialect/charset.h"

struct map_writer {
    const struct mkb_schema *schema;
    const struct mkb_dialect *dialect;
    struct mkb_buf *out;
    struct mkb_buf value, other_value;
};

static bool covers(const struct map_writer *writer, enum mkb_metadata_tag tag, uint32_t column)
{
    return mkb_metadata_covers(tag, &writer->schema->columns[column].type, writer->dialect);
}

static uint16_t collation_id(const struct mkb_column *column)
{
    return column->type.collation ? column->type.collation->id : MKB_BINARY;
}

/* A field with nothing in it is left out. */
static void flush_field(struct map_writer *writer, enum mkb_metadata_tag tag, struct mkb_buf *value)
{
    if (value->size)
        mkb_put_tagged(writer->out, tag, mkb_buf_slice(value));
    writer->value.size = writer->other_value.size = 0;
}

/* These bitmaps, unlike all others, count from the highest bit. */
static void put_flag(struct mkb_buf *bitmap, uint32_t index, bool flag)
{
    if (index % 8 == 0)
        mkb_put_byte(bitmap, 0);
    if (flag && !bitmap->failed)
        bitmap->data[index / 8] |= 0x80 >> index % 8;
}

static void put_entry(struct mkb_buf *value, enum mkb_metadata_tag tag, uint32_t index,
                      const struct mkb_column *column)
{
    const struct mkb_type *type = &column->type;

    switch (tag) {
    case MKB_META_SIGNS:
        put_flag(value, index, type->is_unsigned || type->kind == MKB_TYPE_YEAR);
        break;
    case MKB_META_VISIBILITY:
        put_flag(value, index, !column->invisible);
        break;
    case MKB_META_NAMES:
        mkb_put_packed_text(value, column->name);
        break;
    case MKB_META_GEOMETRY_TYPES:
        mkb_put_packed(value, type->geometry);
        break;
    case MKB_META_DIMENSIONS:
        mkb_put_packed(value, type->length);
        break;
    default:
        mkb_put_packed(value, type->member_count);
        for (uint32_t i = 0; i < type->member_count; i++)
            mkb_put_packed_text(value, type->members[i]);
    }
}

static void put_field(struct map_writer *writer, enum mkb_metadata_tag tag)
{
    for (uint32_t i = 0, index = 0; i < writer->schema->column_count; i++) {
        if (covers(writer, tag, i))
            put_entry(&writer->value, tag, index++, &writer->schema->columns[i]);
    }
    flush_field(writer, tag, &writer->value);
}

/* The commonest collation, and of those the lowest. Each pass counts the next higher one. */
static uint16_t commonest_collation(const struct map_writer *writer, enum mkb_metadata_tag tag)
{
    uint32_t best = 0, best_count = 0, next;

    for (uint32_t id = 0; id != UINT32_MAX; id = next) {
        uint32_t count = 0;

        next = UINT32_MAX;
        for (uint32_t i = 0; i < writer->schema->column_count; i++) {
            uint32_t own = collation_id(&writer->schema->columns[i]);

            if (!covers(writer, tag, i))
                continue;
            count += own == id;
            if (own > id && own < next)
                next = own;
        }
        if (count > best_count) {
            best = id;
            best_count = count;
        }
    }
    return (uint16_t)best;
}

/* A default with its exceptions, unless a plain list has fewer numbers. */
static void put_charsets(struct map_writer *writer, enum mkb_metadata_tag default_tag,
                         enum mkb_metadata_tag list_tag)
{
    struct mkb_buf *with_default = &writer->value, *list = &writer->other_value;
    uint16_t usual = commonest_collation(writer, list_tag);
    uint32_t index = 0, exceptions = 0;

    mkb_put_packed(with_default, usual);
    for (uint32_t i = 0; i < writer->schema->column_count; i++) {
        uint16_t id = collation_id(&writer->schema->columns[i]);

        if (!covers(writer, list_tag, i))
            continue;
        mkb_put_packed(list, id);
        if (id != usual) {
            mkb_put_packed(with_default, index);
            mkb_put_packed(with_default, id);
            exceptions++;
        }
        index++;
    }
    if (index < 1 + 2 * exceptions)
        flush_field(writer, list_tag, list);
    else
        flush_field(writer, default_tag, with_default);
}

static uint32_t prefix_of(const struct mkb_schema *schema, const struct mkb_key_part *part)
{
    const struct mkb_type *type = &schema->columns[part->column].type;

    return type->kind != MKB_TYPE_BLOB && part->prefix == type->length ? 0 : part->prefix;
}

static void put_primary_key(struct map_writer *writer)
{
    const struct mkb_key *key = &writer->schema->keys[0];
    bool has_prefix = false;

    for (uint32_t i = 0; i < key->part_count; i++)
        has_prefix |= prefix_of(writer->schema, &key->parts[i]) != 0;
    for (uint32_t i = 0; i < key->part_count; i++) {
        mkb_put_packed(&writer->value, key->parts[i].column);
        if (has_prefix)
            mkb_put_packed(&writer->value, prefix_of(writer->schema, &key->parts[i]));
    }
    flush_field(writer, has_prefix ? MKB_META_KEY_WITH_PREFIXES : MKB_META_KEY, &writer->value);
}

static void put_optional_metadata(struct map_writer *writer, enum mkb_row_metadata metadata)
{
    if (metadata == MKB_ROW_METADATA_NONE)
        return;
    put_field(writer, MKB_META_SIGNS);
    put_charsets(writer, MKB_META_DEFAULT_CHARSET, MKB_META_CHARSETS);
    put_field(writer, MKB_META_GEOMETRY_TYPES);
    put_field(writer, MKB_META_DIMENSIONS);
    if (metadata == MKB_ROW_METADATA_MINIMAL)
        return;
    put_field(writer, MKB_META_NAMES);
    put_charsets(writer, MKB_META_DEFAULT_MEMBER_CHARSET, MKB_META_MEMBER_CHARSETS);
    put_field(writer, MKB_META_SET_MEMBERS);
    put_field(writer, MKB_META_ENUM_MEMBERS);
    if (writer->schema->clustered)
        put_primary_key(writer);
    if (writer->dialect->has[MKB_MAP_HAS_VISIBILITY])
        put_field(writer, MKB_META_VISIBILITY);
}

void mkb_table_map_put(struct mkb_buf *out, uint64_t table_id, uint16_t flags,
                       const struct mkb_schema *schema, enum mkb_row_metadata metadata,
                       const struct mkb_dialect *dialect)
{
    struct map_writer writer = {.schema = schema, .dialect = dialect, .out = out};
    struct mkb_buf *types = &writer.value, *type_metadata = &writer.other_value;
    struct mkb_table_map map = {table_id, flags, schema->database, schema->name};
    uint8_t nullable[MKB_MAX_COLUMNS / 8] = {0};
    uint32_t count = MKB_MIN(schema->column_count, MKB_MAX_COLUMNS);

    for (uint32_t i = 0; i < count; i++) {
        const struct mkb_column *column = &schema->columns[i];

        mkb_put_byte(types, column->type.code);
        mkb_put_bytes(type_metadata, column->type.meta, column->type.meta_size);
        if (column->nullable)
            mkb_set_bit(nullable, i);
    }
    map.types = mkb_buf_slice(types);
    map.type_metadata = mkb_buf_slice(type_metadata);
    map.nullable = mkb_slice_of(nullable, mkb_bitmap_size(count));
    mkb_table_map_encode(out, &map);
    types->size = type_metadata->size = 0;
    put_optional_metadata(&writer, metadata);
    out->failed |= writer.value.failed || writer.other_value.failed;
    mkb_buf_free(&writer.value);
    mkb_buf_free(&writer.other_value);
}
