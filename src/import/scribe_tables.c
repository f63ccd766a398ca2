/* `table` steps. */
#include "base/text.h"
#include "dialect/charset.h"
#include "import/scribe.h"
#include "import/yaml_out.h"
#include "scenario/column_text.h"
#include "scenario/source.h"

enum {
    MAP_HEAD_SIZE = MKB_TABLE_ID_SIZE + 2
};

static struct mkb_slice name_of(struct mkb_buf *out, const struct mkb_schema *schema)
{
    out->size = 0;
    mkb_put_slice(out, schema->database);
    mkb_put_byte(out, '.');
    mkb_put_slice(out, schema->name);
    return mkb_buf_slice(out);
}

static const struct mkb_collation *first_collation(const struct mkb_schema *schema)
{
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_collation *collation = schema->columns[i].type.collation;

        if (collation && !mkb_collation_is_binary(collation))
            return collation;
    }
    return NULL;
}

static void put_primary_key(struct mkb_buf *out, const struct mkb_mapped_table *mapped)
{
    const struct mkb_key *key = mapped->schema.keys;

    mkb_put_text(out, "      primary_key: [");
    for (uint32_t i = 0; i < key->part_count; i++) {
        mkb_put_text(out, i ? ", " : "");
        mkb_put_text(out, key->parts[i].prefix ? "[" : "");
        mkb_put_yaml_bytes(out, mapped->schema.columns[key->parts[i].column].name);
        if (key->parts[i].prefix)
            mkb_put_format(out, ", %" PRIu32 "]", key->parts[i].prefix);
    }
    mkb_put_text(out, "]\n");
}

static bool put_columns(struct mkb_scribe *scribe, struct mkb_buf *out,
                        const struct mkb_event *event)
{
    const struct mkb_mapped_table *mapped = event->table;
    const struct mkb_collation *usual = first_collation(&mapped->schema);

    if (memchr(mapped->schema.database.data, '.', mapped->schema.database.size)) {
        mkb_put_text(out, "      database: ");
        mkb_put_yaml_name(out, mapped->schema.database);
        mkb_put_byte(out, '\n');
    }
    if (event->body.table_map.optional_metadata.size)
        mkb_put_format(out, "      metadata: %s\n", mapped->has_names ? "full" : "minimal");
    if (usual)
        mkb_put_format(out, "      collate: %s\n", usual->name);
    if (mapped->schema.key_count)
        put_primary_key(out, mapped);
    mkb_put_text(out, mapped->has_names ? "      columns:\n" : "      columns: [");
    for (uint32_t i = 0; i < mapped->schema.column_count; i++) {
        const struct mkb_column *column = &mapped->schema.columns[i];

        mkb_put_text(out, mapped->has_names ? "        - " : i ? ", " : "");
        if (mapped->has_names) {
            mkb_put_yaml_bytes(out, column->name);
            mkb_put_text(out, ": ");
        }
        scribe->value.size = 0;
        if (!mkb_column_print(&scribe->value, column, usual, scribe->err))
            return false;
        mkb_put_yaml_bytes(out, mkb_buf_slice(&scribe->value));
        mkb_put_text(out, mapped->has_names ? "\n" : "");
    }
    mkb_put_text(out, mapped->has_names ? "" : "]\n");
    return true;
}

/* Reads the step as a scenario's reader will. `*same` is whether that gives the table's map. */
static bool read_back(struct mkb_scribe *scribe, struct mkb_scribed_table *table,
                      struct mkb_slice step, bool *same)
{
    const struct mkb_source_text source = {"", step};
    struct mkb_error err = {0};
    const struct mkb_yaml *list = mkb_yaml_read(&source, NULL, &table->arena, &err);

    *same = list && mkb_yaml_given_table(list->items[0]->items[0], &scribe->state.dialect,
                                         &table->given, &table->arena, &err);
    if (!*same)
        return err.status != MKB_NO_MEMORY || mkb_fail_memory(scribe->err);
    scribe->packed.size = 0;
    mkb_table_map_encode(&scribe->packed, &table->given.map);
    if (!mkb_buf_check(&scribe->packed, scribe->err))
        return false;
    *same = mkb_slice_equal(
        mkb_slice_of(scribe->packed.data + MAP_HEAD_SIZE, scribe->packed.size - MAP_HEAD_SIZE),
        mkb_buf_slice(&table->map));
    return true;
}

/* By its columns if they tell all, and else by the bytes of its map. */
static bool define(struct mkb_scribe *scribe, struct mkb_scribed_table *table,
                   const struct mkb_event *event, struct mkb_buf *out)
{
    size_t start = out->size;
    bool same = false;

    mkb_put_text(out, "  - table:\n      name: ");
    mkb_put_yaml_name(out, table->name);
    mkb_put_format(out, "\n      id: %" PRIu64 "\n", event->body.table_map.table_id);
    table->has_names = event->table->has_names;
    mkb_arena_reset(&table->arena);

    size_t head_end = out->size;

    if (!put_columns(scribe, out, event) || !mkb_buf_check(out, scribe->err) ||
        !read_back(scribe, table, mkb_slice_of(out->data + start, out->size - start), &same))
        return false;
    if (same)
        return true;
    out->size = head_end;
    mkb_put_text(out, "      map: ");
    mkb_put_yaml_hex(out, event->stored_body);
    mkb_put_byte(out, '\n');
    table->has_names = false;
    return mkb_buf_check(out, scribe->err) &&
           read_back(scribe, table, mkb_slice_of(out->data + start, out->size - start), &same) &&
           (same || mkb_refuse(scribe->err, "this table map has no form in a scenario"));
}

bool mkb_scribe_table(struct mkb_scribe *scribe, const struct mkb_event *event,
                      struct mkb_scribed_table **found)
{
    struct mkb_slice name = name_of(&scribe->scratch, &event->table->schema);
    struct mkb_slice map = mkb_slice_after(event->stored_body, MAP_HEAD_SIZE);
    uint64_t id = event->body.table_map.table_id;

    *found = NULL;
    if (!mkb_buf_check(&scribe->scratch, scribe->err))
        return false;
    if (!mkb_is_utf8(name))
        return true;

    struct mkb_map_entry *entry = mkb_map_insert(&scribe->tables, name, scribe->err);

    if (entry && !entry->pointer && !(entry->pointer = calloc(1, sizeof **found)))
        return mkb_fail_memory(scribe->err);
    if (!entry)
        return false;

    struct mkb_scribed_table *table = *found = entry->pointer;
    struct mkb_buf *out = table->paragraph == scribe->paragraph ? &scribe->text : &scribe->ahead;
    bool is_same = mkb_slice_equal(map, mkb_buf_slice(&table->map));

    table->name = entry->key;
    table->paragraph = scribe->paragraph;
    if (is_same && id == table->given.map.table_id)
        return true;
    scribe->defined_in_text |= out == &scribe->text;
    if (is_same) {
        mkb_put_text(out, "  - table: {name: ");
        mkb_put_yaml_name(out, table->name);
        mkb_put_format(out, ", id: %" PRIu64 "}\n", id);
        table->given.map.table_id = id;
        table->given.statement = 0;
        return true;
    }
    table->map.size = 0;
    mkb_put_slice(&table->map, map);
    return mkb_buf_check(&table->map, scribe->err) && define(scribe, table, event, out);
}

struct mkb_scribed_table *mkb_scribe_find_table(struct mkb_scribe *scribe,
                                                const struct mkb_event *event)
{
    struct mkb_map_entry *entry =
        event->table
            ? mkb_map_find(&scribe->tables, name_of(&scribe->scratch, &event->table->schema))
            : NULL;
    struct mkb_scribed_table *table = entry ? entry->pointer : NULL;

    if (!table || table->given.map.table_id != event->body.rows.table_id ||
        table->given.schema.column_count != event->table->schema.column_count)
        return NULL;
    return table == scribe->held_map || table->given.statement == scribe->state.place.statement
               ? table
               : NULL;
}
