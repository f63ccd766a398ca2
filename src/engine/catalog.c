/* Looking things up in the catalog. */
#include <unicase.h>

#include "base/sql_error.h"
#include "base/suggest.h"
#include "base/text.h"
#include "engine/catalog_edit.h"
#include "store/store.h"

static uint32_t take_lower(struct mkb_slice *text)
{
    uint32_t code_point = mkb_lower(text->data[0]);
    size_t size = 1;

    if (code_point >= 0x80) {
        size = mkb_utf8_decode(*text, &code_point);
        code_point = size ? uc_tolower(code_point) : text->data[0];
        size = MKB_MAX(size, 1);
    }
    *text = mkb_slice_after(*text, size);
    return code_point;
}

bool mkb_same_name(struct mkb_slice a, struct mkb_slice b)
{
    /* Names in a wide table tend to start alike and end otherwise. */
    if (a.size && b.size) {
        uint8_t x = a.data[a.size - 1], y = b.data[b.size - 1];

        if ((x | y) < 0x80 && mkb_lower(x) != mkb_lower(y))
            return false;
    }
    while (a.size && b.size) {
        if (take_lower(&a) != take_lower(&b))
            return false;
    }
    return a.size == b.size;
}

/* A name that does not fit is too long to be any object's, and is left as it is. */
static struct mkb_slice fold(struct mkb_slice name, char prefix, struct mkb_folded_name *room)
{
    struct mkb_buf out = mkb_buf_fixed(room->bytes, sizeof room->bytes);

    if (prefix)
        mkb_put_byte(&out, prefix);
    for (struct mkb_slice left = name; left.size && !out.failed;)
        mkb_put_utf8(&out, take_lower(&left));
    return out.failed ? name : mkb_buf_slice(&out);
}

struct mkb_slice mkb_fold_name(struct mkb_slice name, struct mkb_folded_name *room)
{
    return fold(name, 0, room);
}

struct mkb_slice mkb_catalog_spelling(const struct mkb_catalog *catalog, struct mkb_slice name,
                                      struct mkb_folded_name *room)
{
    return catalog->folds_names ? fold(name, 0, room) : name;
}

struct mkb_slice mkb_join_names(struct mkb_slice database, struct mkb_slice name,
                                struct mkb_joined_name *room)
{
    struct mkb_buf out = mkb_buf_fixed(room->bytes, sizeof room->bytes);

    mkb_put_slice(&out, database);
    mkb_put_byte(&out, 0);
    mkb_put_slice(&out, name);
    return mkb_buf_slice(&out);
}

struct mkb_slice mkb_temporary_key(const struct mkb_catalog *catalog, struct mkb_slice database,
                                   struct mkb_slice name, struct mkb_joined_name *room)
{
    struct mkb_folded_name folded[2];

    return mkb_join_names(mkb_catalog_spelling(catalog, database, &folded[0]),
                          mkb_catalog_spelling(catalog, name, &folded[1]), room);
}

void *mkb_named_get(const struct mkb_map *map, struct mkb_slice name)
{
    const struct mkb_map_entry *entry = mkb_map_find(map, name);

    return entry ? entry->pointer : NULL;
}

bool mkb_named_put(struct mkb_map *map, struct mkb_slice name, void *holder, struct mkb_error *err)
{
    struct mkb_map_entry *entry = holder ? mkb_map_insert(map, name, err) : mkb_map_find(map, name);

    if (entry)
        entry->pointer = holder;
    return entry || !holder;
}

void *mkb_database_get(const struct mkb_database *database, enum mkb_namespace space,
                       struct mkb_slice name)
{
    struct mkb_folded_name room;

    return database ? mkb_named_get(&database->others, fold(name, (char)space, &room)) : NULL;
}

bool mkb_database_put(struct mkb_database *database, enum mkb_namespace space,
                      struct mkb_slice name, void *holder, struct mkb_error *err)
{
    struct mkb_folded_name room;

    return mkb_named_put(&database->others, fold(name, (char)space, &room), holder, err);
}

static void *get_spelt(const struct mkb_catalog *catalog, const struct mkb_map *map,
                       struct mkb_slice name)
{
    struct mkb_folded_name room;

    return mkb_named_get(map, mkb_catalog_spelling(catalog, name, &room));
}

struct mkb_database *mkb_catalog_database(const struct mkb_catalog *catalog, struct mkb_slice name)
{
    return get_spelt(catalog, &catalog->databases, name);
}

struct mkb_table *mkb_catalog_table(const struct mkb_catalog *catalog,
                                    const struct mkb_temporary_tables *temporary,
                                    struct mkb_slice database, struct mkb_slice name)
{
    const struct mkb_database *home;

    if (temporary && temporary->count) {
        struct mkb_joined_name room;
        struct mkb_table *table =
            mkb_named_get(&temporary->tables, mkb_temporary_key(catalog, database, name, &room));

        if (table)
            return table;
    }
    home = mkb_catalog_database(catalog, database);
    return home ? get_spelt(catalog, &home->tables, name) : NULL;
}

struct mkb_view *mkb_catalog_view(const struct mkb_catalog *catalog, struct mkb_slice database,
                                  struct mkb_slice name)
{
    const struct mkb_database *home = mkb_catalog_database(catalog, database);

    return home ? get_spelt(catalog, &home->views, name) : NULL;
}

static void suggest_from(const struct mkb_map *map, struct mkb_slice typed, struct mkb_error *err)
{
    enum {
        MOST_OFFERED = 1000 /* the latest; an error that a step expects must stay cheap */
    };
    struct mkb_suggestion suggestion = {.typed = typed};
    size_t count = map->entries.count;

    for (size_t i = count - MKB_MIN(count, MOST_OFFERED); i < count; i++) {
        if (map->entries.items[i].pointer)
            mkb_suggestion_offer(&suggestion, map->entries.items[i].key);
    }
    mkb_error_suggest(err, &suggestion);
}

static bool is_system_database(struct mkb_slice name)
{
    return mkb_slice_is(name, "mysql") || mkb_slice_is(name, "sys") ||
           mkb_slice_is(name, "information_schema") || mkb_slice_is(name, "performance_schema");
}

struct mkb_database *mkb_catalog_need_database(const struct mkb_catalog *catalog,
                                               struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_database *database = mkb_catalog_database(catalog, name);

    if (database)
        return database;
    if (!name.size) {
        mkb_fail_sql(err, ER_NO_DB_ERROR,
                     "no database is selected; run USE, or write database.name");
    } else if (is_system_database(name)) {
        mkb_refuse(err, "the server's own database '%.*s' is not modelled", MKB_SHOW(name));
    } else {
        mkb_fail_sql(err, ER_BAD_DB_ERROR, "unknown database '%.*s'", MKB_SHOW(name));
        suggest_from(&catalog->databases, name, err);
    }
    return NULL;
}

struct mkb_table *mkb_catalog_need_table(const struct mkb_catalog *catalog,
                                         const struct mkb_temporary_tables *temporary,
                                         struct mkb_slice database, struct mkb_slice name,
                                         struct mkb_error *err)
{
    struct mkb_table *table = mkb_catalog_table(catalog, temporary, database, name);
    const struct mkb_database *home;

    if (table)
        return table;
    home = mkb_catalog_need_database(catalog, database, err);
    if (!home)
        return NULL;
    if (mkb_catalog_view(catalog, database, name)) {
        mkb_refuse(err, "'%.*s' is a view, and views are logged but never run; name its table",
                   MKB_SHOW(name));
        return NULL;
    }
    mkb_fail_sql(err, ER_NO_SUCH_TABLE, "table '%.*s.%.*s' doesn't exist", MKB_SHOW(database),
                 MKB_SHOW(name));
    suggest_from(&home->tables, name, err);
    return NULL;
}

struct mkb_table *mkb_catalog_next_table(const struct mkb_catalog *catalog,
                                         struct mkb_catalog_position *position)
{
    for (; position->database < catalog->databases.entries.count; position->database++) {
        const struct mkb_database *database =
            catalog->databases.entries.items[position->database].pointer;

        while (database && position->table < database->tables.entries.count) {
            struct mkb_table *table = database->tables.entries.items[position->table++].pointer;

            if (table)
                return table;
        }
        position->table = 0;
    }
    return NULL;
}

const struct mkb_index *mkb_table_key_with(const struct mkb_table *table, uint32_t column)
{
    for (uint32_t i = 0; i < table->index_count; i++) {
        for (uint32_t j = 0; j < table->indexes[i].key.part_count; j++) {
            if (table->indexes[i].key.parts[j].column == column)
                return &table->indexes[i];
        }
    }
    return NULL;
}

uint32_t mkb_stored_columns_before(const struct mkb_table *table, uint32_t column)
{
    uint32_t count = 0;

    while (column--)
        count += !mkb_column_is_virtual(&table->rules[column]);
    return count;
}

bool mkb_schema_find_column(const struct mkb_schema *schema, struct mkb_slice name,
                            uint32_t *column)
{
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (mkb_same_name(schema->columns[i].name, name)) {
            *column = i;
            return true;
        }
    }
    return false;
}

bool mkb_schema_need_column(const struct mkb_schema *schema, struct mkb_slice name,
                            uint32_t *column, struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = name};

    if (mkb_schema_find_column(schema, name, column))
        return true;
    for (uint32_t i = 0; i < schema->column_count; i++)
        mkb_suggestion_offer(&suggestion, schema->columns[i].name);
    mkb_fail_sql(err, ER_BAD_FIELD_ERROR, "unknown column '%.*s' in '%.*s'", MKB_SHOW(name),
                 MKB_SHOW(schema->name));
    return mkb_error_suggest(err, &suggestion);
}

bool mkb_schema_find_key(const struct mkb_schema *schema, const uint32_t *columns, uint32_t count,
                         bool exactly, uint32_t *key)
{
    for (*key = 0; *key < schema->key_count; ++*key) {
        const struct mkb_key *candidate = &schema->keys[*key];
        uint32_t same = 0;

        while (same < MKB_MIN(count, candidate->part_count) &&
               candidate->parts[same].column == columns[same] && !candidate->parts[same].prefix)
            same++;
        if (same == count && (!exactly || (candidate->unique && candidate->part_count == count)))
            return true;
    }
    return false;
}

struct mkb_database *mkb_catalog_add_database(struct mkb_catalog *catalog, struct mkb_slice name,
                                              const struct mkb_collation *collation,
                                              struct mkb_error *err)
{
    struct mkb_database *database = mkb_arena_new(&catalog->arena, struct mkb_database, 1, err);
    struct mkb_folded_name room;

    name = mkb_catalog_spelling(catalog, name, &room);
    if (!database || !mkb_arena_copy(&catalog->arena, name, &database->name, err) ||
        !mkb_named_put(&catalog->databases, name, database, err))
        return NULL;
    database->collation = collation;
    return database;
}

void mkb_catalog_drop_database(struct mkb_catalog *catalog, struct mkb_database *database)
{
    mkb_map_free(&database->tables);
    mkb_map_free(&database->views);
    mkb_map_free(&database->triggers);
    mkb_map_free(&database->others);
    mkb_named_put(&catalog->databases, database->name, NULL, NULL);
    catalog->version++;
}

void mkb_temporary_tables_free(struct mkb_temporary_tables *temporary)
{
    for (size_t i = 0; i < temporary->tables.entries.count; i++) {
        const struct mkb_table *table = temporary->tables.entries.items[i].pointer;

        if (table)
            mkb_store_free(table->rows);
    }
    mkb_map_free(&temporary->tables);
    temporary->count = 0;
}

void mkb_catalog_free(struct mkb_catalog *catalog)
{
    struct mkb_catalog_position position = {0};

    for (struct mkb_table *table; (table = mkb_catalog_next_table(catalog, &position));)
        mkb_store_free(table->rows);
    for (size_t i = 0; i < catalog->databases.entries.count; i++) {
        if (catalog->databases.entries.items[i].pointer)
            mkb_catalog_drop_database(catalog, catalog->databases.entries.items[i].pointer);
    }
    mkb_map_free(&catalog->databases);
    mkb_map_free(&catalog->accounts);
    mkb_map_free(&catalog->referrers);
    mkb_charset_pins_free(&catalog->charsets);
    mkb_arena_free(&catalog->arena);
}
