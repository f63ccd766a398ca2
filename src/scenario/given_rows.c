#include "scenario/given_rows.h"

#include "dialect/sql_mode.h"
#include "scenario/table_text.h"

enum {
    ID = MKB_TABLE_KEY_COUNT,
    METADATA,
    MAP
};

static const char *const table_keys[] = {MKB_TABLE_KEYS, "id", "metadata", "map", NULL};

bool mkb_yaml_given_table_name(const struct mkb_yaml *node, struct mkb_slice *name,
                               struct mkb_error *err)
{
    const struct mkb_yaml *values[MKB_COUNT(table_keys)];

    return mkb_yaml_fields(node, "'table'", table_keys, values, err) &&
           (values[MKB_TABLE_NAME] || mkb_yaml_fail(node, err, "'table' needs a 'name'")) &&
           mkb_yaml_text(values[MKB_TABLE_NAME], "'name'", name, err);
}

static bool decode_map(struct mkb_table_map *map, struct mkb_slice body, struct mkb_error *err)
{
    struct mkb_decoder decoder = {mkb_cursor_of(body), MKB_EVENT_TABLE_MAP, .err = err};

    return mkb_table_map_decode(&decoder, map) && mkb_decode_end(&decoder);
}

static bool take_map(const struct mkb_yaml *node, const struct mkb_dialect *dialect,
                     struct mkb_given_table *table, struct mkb_arena *arena, struct mkb_error *err)
{
    struct mkb_mapped_table mapped;
    struct mkb_slice body;

    if (!mkb_yaml_bytes(node, "'map'", INT32_MAX, &body, arena, err) ||
        !decode_map(&table->map, body, err) ||
        !mkb_table_map_describe(&table->map, dialect, &mapped, arena, err))
        return mkb_yaml_blame(node, err);
    table->schema = mapped.schema;
    return true;
}

static bool make_map(const struct mkb_yaml *node, const struct mkb_yaml *const values[],
                     const struct mkb_dialect *dialect, struct mkb_given_table *table,
                     struct mkb_arena *arena, struct mkb_error *err)
{
    static const char *const levels[] = {"none", "minimal", "full", NULL};
    size_t level = MKB_ROW_METADATA_NONE;
    struct mkb_buf encoded = {0};
    struct mkb_slice body;

    if (!mkb_yaml_choice(values[METADATA], "'metadata'", levels, &level, err) ||
        !mkb_yaml_schema(node, values, &(struct mkb_table_defaults){dialect}, &table->schema, arena,
                         err))
        return false;
    mkb_table_map_put(&encoded, 0, 0, &table->schema, level, dialect);

    bool ok = mkb_buf_check(&encoded, err) &&
              mkb_arena_copy(arena, mkb_buf_slice(&encoded), &body, err) &&
              decode_map(&table->map, body, err);

    mkb_buf_free(&encoded);
    return ok;
}

bool mkb_yaml_given_table(const struct mkb_yaml *node, const struct mkb_dialect *dialect,
                          struct mkb_given_table *table, struct mkb_arena *arena,
                          struct mkb_error *err)
{
    const struct mkb_yaml *values[MKB_COUNT(table_keys)];

    if (!mkb_yaml_fields(node, "'table'", table_keys, values, err))
        return false;
    if (!values[ID])
        return mkb_yaml_fail(node, err, "'table' needs an 'id', the number in its table maps");
    if (!table->schema.columns)
        memset(table->padding,
               (dialect->has[MKB_NULL_BITMAP_PADS_WITH_ONES] ? MKB_PADS_NULLS : 0) |
                   (dialect->has[MKB_ALL_COLUMNS_PAD_WITH_ONES]
                        ? MKB_PADS_COLUMNS | MKB_PADS_AFTER_COLUMNS
                        : 0),
               sizeof table->padding);
    table->statement = 0;
    if (values[MAP] ? !take_map(values[MAP], dialect, table, arena, err)
                    : (values[MKB_TABLE_COLUMNS] || !table->schema.columns) &&
                          !make_map(node, values, dialect, table, arena, err))
        return false;
    return mkb_yaml_uint(values[ID], "'id'", 0, mkb_low_bits(8 * MKB_TABLE_ID_SIZE),
                         &table->map.table_id, err);
}

struct mkb_value_context mkb_given_values(const struct mkb_dialect *dialect,
                                          struct mkb_arena *arena, struct mkb_error *err)
{
    return (struct mkb_value_context){.dialect = dialect,
                                      .sql_mode = MKB_MODE_ALLOW_INVALID_DATES,
                                      .strict = true,
                                      .arena = arena,
                                      .err = err};
}

void mkb_given_put_row_options(struct mkb_buf *out, const struct mkb_schema *schema,
                               const uint8_t *changes)
{
    uint8_t by_json_column[MKB_MAX_COLUMNS / 8] = {0};
    uint32_t count = 0;
    bool any = false;

    for (uint32_t i = 0; changes && i < schema->column_count; i++) {
        if (mkb_bit(changes, i)) {
            mkb_set_bit(by_json_column, count);
            any = true;
        }
        count += schema->columns[i].type.code == MKB_FIELD_JSON;
    }
    mkb_put_packed(out, any ? MKB_ROW_OPTION_PARTIAL_JSON : 0);
    mkb_put_bytes(out, by_json_column, any ? mkb_bitmap_size(count) : 0);
}

/* The first image gives the event's bitmap, which the others must have too. */
static bool put_image(struct mkb_buf *out, const struct mkb_schema *schema,
                      const struct mkb_stated_image *image, bool pads, const uint8_t **columns)
{
    uint32_t count = schema->column_count;

    if (!image->given)
        return true;
    mkb_row_join(out, schema, image->fields, image->given);
    if (pads && count % 8)
        image->given[count / 8] |= (uint8_t)(0xff << count % 8);
    if (!*columns)
        *columns = image->given;
    return memcmp(*columns, image->given, mkb_bitmap_size(count)) == 0;
}

bool mkb_given_encode_rows(struct mkb_given_event *given, const struct mkb_rows_text *text,
                           struct mkb_row_reader reader, struct mkb_buf *out)
{
    struct mkb_rows *rows = &given->event.body.rows;
    struct mkb_error *err = reader.context->err;
    struct mkb_schema schema = *reader.schema;
    uint8_t changes[MKB_MAX_COLUMNS / 8];
    bool updates = rows->kind == MKB_ROWS_UPDATE;

    if (rows->partial && (!updates || rows->first_version || rows->compressed))
        return mkb_fail(err, MKB_INVALID,
                        "'partial' goes only with an update, and with neither "
                        "'v1' nor 'compressed'");
    schema.pads_with_ones = given->padding & MKB_PADS_NULLS;
    reader.changes = rows->partial ? changes : NULL;
    for (size_t i = 0; i < text->values->count; i++) {
        const struct mkb_yaml *node = text->values->items[i];
        struct mkb_stated_row row;

        memset(changes, 0, mkb_bitmap_size(schema.column_count));
        if (!mkb_yaml_row(&reader, text->operation, node, &row))
            return false;

        bool same = put_image(out, &schema, rows->kind == MKB_ROWS_WRITE ? &row.after : &row.before,
                              given->padding & MKB_PADS_COLUMNS, &rows->columns);

        if (rows->partial)
            mkb_given_put_row_options(out, &schema, changes);
        if (!same ||
            (updates && !put_image(out, &schema, &row.after,
                                   given->padding & MKB_PADS_AFTER_COLUMNS, &rows->after_columns)))
            return mkb_yaml_fail(node, err, "all rows of an event must have the same columns");
    }
    rows->column_count = schema.column_count;
    rows->rows = mkb_buf_slice(out);
    return mkb_buf_check(out, err);
}
