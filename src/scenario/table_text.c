#include "scenario/table_text.h"

#include <stdio.h>

#include "base/text.h"
#include "binlog/table_map.h"
#include "dialect/charset.h"
#include "engine/catalog.h"
#include "scenario/column_text.h"

enum {
    MOST_NAME_BYTES = 250
};

void mkb_table_name_split(struct mkb_slice text, struct mkb_slice *database, struct mkb_slice *name)
{
    const uint8_t *dot = text.size ? memchr(text.data, '.', text.size) : NULL;

    *name = text;
    if (dot) {
        *database = mkb_slice_of(text.data, (size_t)(dot - text.data));
        *name = mkb_slice_of(dot + 1, text.size - database->size - 1);
    }
}

struct mkb_column *mkb_schema_start(struct mkb_schema *schema, struct mkb_slice database,
                                    struct mkb_slice name, size_t column_count,
                                    const struct mkb_dialect *dialect, struct mkb_arena *arena,
                                    struct mkb_error *err)
{
    struct mkb_column *columns;

    if (!name.size || !database.size || MKB_MAX(name.size, database.size) > MOST_NAME_BYTES) {
        mkb_fail(err, MKB_INVALID, "name the table as DATABASE.TABLE, each of 1 to %d bytes",
                 MOST_NAME_BYTES);
        return NULL;
    }
    if (!column_count || column_count > MKB_MAX_COLUMNS) {
        mkb_fail(err, MKB_INVALID, "give a list of 1 to %d columns", MKB_MAX_COLUMNS);
        return NULL;
    }
    columns = mkb_arena_new(arena, struct mkb_column, column_count, err);
    *schema = (struct mkb_schema){.columns = columns,
                                  .column_count = (uint32_t)column_count,
                                  .transactional = true,
                                  .pads_with_ones = dialect->has[MKB_NULL_BITMAP_PADS_WITH_ONES]};
    return columns && mkb_arena_copy(arena, database, &schema->database, err) &&
                   mkb_arena_copy(arena, name, &schema->name, err)
               ? columns
               : NULL;
}

bool mkb_column_name(struct mkb_column *column, struct mkb_slice name, size_t index,
                     struct mkb_arena *arena, struct mkb_error *err)
{
    char position[24];

    (void)snprintf(position, sizeof position, "@%zu", index + 1);
    return mkb_arena_copy(arena, name.size ? name : mkb_slice_text(position), &column->name, err);
}

bool mkb_schema_set_key(struct mkb_schema *schema, const struct mkb_key_part *parts, size_t count,
                        struct mkb_arena *arena, struct mkb_error *err)
{
    struct mkb_key *key = mkb_arena_new(arena, struct mkb_key, 1, err);

    if (!key)
        return false;
    *key = (struct mkb_key){MKB_LITERAL("PRIMARY"), parts, (uint32_t)count, true, true};
    schema->keys = key;
    schema->key_count = schema->clustered = count > 0;
    return true;
}

bool mkb_yaml_column(const struct mkb_yaml *node, const struct mkb_schema *schema, uint32_t *column,
                     struct mkb_error *err)
{
    uint64_t position;

    if (!mkb_yaml_expect(node, MKB_YAML_SCALAR, "a column", err))
        return false;
    if (node->style == MKB_YAML_PLAIN && mkb_parse_uint(node->text, &position)) {
        if (!mkb_yaml_uint(node, "a column's position", 1, schema->column_count, &position, err))
            return false;
        *column = (uint32_t)position - 1;
        return true;
    }
    return (*column < schema->column_count &&
            mkb_slice_equal(schema->columns[*column].name, node->text)) ||
           mkb_schema_need_column(schema, node->text, column, err) || mkb_yaml_blame(node, err);
}

/* An item is TYPE or NAME: TYPE. */
static bool read_column(const struct mkb_yaml *list, size_t index,
                        const struct mkb_table_defaults *defaults, struct mkb_column *column,
                        struct mkb_arena *arena, struct mkb_error *err)
{
    const struct mkb_yaml *type = list->items[index];
    struct mkb_slice name = list->keys ? list->keys[index]->text : (struct mkb_slice){0};

    if (!list->keys && type->kind == MKB_YAML_MAP && type->count == 1) {
        name = type->keys[0]->text;
        type = type->items[0];
    }
    if (!mkb_yaml_expect(type, MKB_YAML_SCALAR, "a column's type", err) ||
        !mkb_column_name(column, name, index, arena, err))
        return false;
    if (mkb_column_parse(column, type->text, defaults->collation, defaults->dialect, arena, err))
        return true;
    if (list->style == MKB_YAML_FLOW && type->style == MKB_YAML_PLAIN &&
        memchr(type->text.data, '(', type->text.size) &&
        !memchr(type->text.data, ')', type->text.size))
        mkb_error_append(err,
                         "; inside [ ] or { } a comma ends a value, so put the type in quotes");
    return mkb_yaml_blame(type, err);
}

/* A part is a column, or a list of a column and the length of its prefix. */
static bool read_key(const struct mkb_yaml *list, struct mkb_schema *schema,
                     struct mkb_arena *arena, struct mkb_error *err)
{
    size_t count = list->kind == MKB_YAML_LIST ? list->count : 1;
    struct mkb_key_part *parts = mkb_arena_new(arena, struct mkb_key_part, count + 1, err);

    for (size_t i = 0; parts && i < count; i++) {
        const struct mkb_yaml *part = list->kind == MKB_YAML_LIST ? list->items[i] : list;
        bool has_prefix = part->kind == MKB_YAML_LIST && part->count == 2;
        uint64_t prefix = 0;

        if (!mkb_yaml_column(has_prefix ? part->items[0] : part, schema, &parts[i].column, err) ||
            !mkb_yaml_uint(has_prefix ? part->items[1] : NULL, "a prefix", 1, UINT16_MAX, &prefix,
                           err))
            return false;
        parts[i].prefix = (uint32_t)prefix;
    }
    return parts && mkb_schema_set_key(schema, parts, count, arena, err);
}

bool mkb_yaml_schema(const struct mkb_yaml *node, const struct mkb_yaml *const values[],
                     const struct mkb_table_defaults *defaults, struct mkb_schema *schema,
                     struct mkb_arena *arena, struct mkb_error *err)
{
    const struct mkb_yaml *list = values[MKB_TABLE_COLUMNS], *collate = values[MKB_TABLE_COLLATE];
    struct mkb_table_defaults own = *defaults;
    struct mkb_slice name = {0};
    struct mkb_column *columns;

    if (!mkb_yaml_text(values[MKB_TABLE_NAME], "'name'", &name, err) ||
        !mkb_yaml_text(values[MKB_TABLE_DATABASE], "'database'", &own.database, err))
        return false;
    if (!values[MKB_TABLE_DATABASE])
        mkb_table_name_split(name, &own.database, &name);
    else if (name.size > own.database.size && name.data[own.database.size] == '.' &&
             mkb_slice_equal(mkb_slice_of(name.data, own.database.size), own.database))
        name = mkb_slice_after(name, own.database.size + 1);
    if (collate && !(own.collation = mkb_collation_find(own.dialect, collate->text, err)))
        return mkb_yaml_blame(collate, err);
    columns = mkb_schema_start(schema, own.database, name, list ? list->count : 0, own.dialect,
                               arena, err);
    if (!columns || !list)
        return mkb_yaml_blame(node, err);
    for (size_t i = 0; i < list->count; i++) {
        if (!read_column(list, i, &own, &columns[i], arena, err))
            return false;
    }
    return !values[MKB_TABLE_PRIMARY_KEY] ||
           read_key(values[MKB_TABLE_PRIMARY_KEY], schema, arena, err);
}
