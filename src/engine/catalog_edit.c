/* Putting tables into the catalog and taking them out, with the foreign keys that join them. */
#include "engine/catalog_edit.h"

#include "store/beliefs.h"

static mkb_foreign_keys *find_referrers(const struct mkb_catalog *catalog,
                                        struct mkb_slice database, struct mkb_slice name)
{
    struct mkb_joined_name room;

    return mkb_named_get(&catalog->referrers, mkb_join_names(database, name, &room));
}

/* The foreign keys that name this table as their parent, whether or not it exists. */
static mkb_foreign_keys referrers_of(const struct mkb_catalog *catalog, struct mkb_slice database,
                                     struct mkb_slice name)
{
    const mkb_foreign_keys *keys = find_referrers(catalog, database, name);

    return keys ? *keys : (mkb_foreign_keys){0};
}

void mkb_catalog_close_table(struct mkb_catalog *catalog, struct mkb_table *table)
{
    if (table->rows && catalog->closing_forgets)
        mkb_store_note_close(table->rows);
    table->opened = NULL;
    table->opened_directly = false;
    memset(table->instances, 0, sizeof table->instances);
    catalog->version++;
}

void mkb_catalog_close_tables(struct mkb_catalog *catalog)
{
    struct mkb_catalog_position position = {0};

    for (struct mkb_table *table; (table = mkb_catalog_next_table(catalog, &position));)
        mkb_catalog_close_table(catalog, table);
}

static bool insert_by_age(struct mkb_catalog *catalog, mkb_foreign_keys *keys,
                          struct mkb_foreign_key *key, struct mkb_error *err)
{
    size_t at = keys->count;

    if (!mkb_list_add_in(&catalog->arena, keys, err))
        return false;
    for (; at && keys->items[at - 1]->listed > key->listed; at--)
        keys->items[at] = keys->items[at - 1];
    keys->items[at] = key;
    return true;
}

static int compare_ages(const void *left, const void *right)
{
    const struct mkb_foreign_key *a = *(struct mkb_foreign_key *const *)left;
    const struct mkb_foreign_key *b = *(struct mkb_foreign_key *const *)right;

    return MKB_COMPARE(a->stored, b->stored);
}

void mkb_catalog_list_children(struct mkb_table *parent)
{
    bool stale = false;

    for (size_t i = 0; parent && i < parent->references.count; i++) {
        struct mkb_foreign_key *key = parent->references.items[i];

        stale |= key->listed != key->stored;
        key->listed = key->stored;
    }
    if (stale)
        qsort(parent->references.items, parent->references.count, sizeof *parent->references.items,
              compare_ages);
}

static void remove_key(mkb_foreign_keys *keys, const struct mkb_foreign_key *key)
{
    for (size_t i = keys ? keys->count : 0; i--;) {
        if (keys->items[i] == key) {
            mkb_list_remove(keys, i);
            return;
        }
    }
}

static bool add_referrer(struct mkb_catalog *catalog, struct mkb_foreign_key *key,
                         struct mkb_error *err)
{
    struct mkb_joined_name room;
    struct mkb_map_entry *entry = mkb_map_insert(
        &catalog->referrers, mkb_join_names(key->parent_database, key->parent_name, &room), err);

    if (entry && !entry->pointer)
        entry->pointer = mkb_arena_new(&catalog->arena, mkb_foreign_keys, 1, err);
    return entry && entry->pointer && insert_by_age(catalog, entry->pointer, key, err);
}

static bool join_parent(struct mkb_catalog *catalog, struct mkb_foreign_key *key,
                        struct mkb_table *parent, struct mkb_error *err)
{
    if (!parent || key->parent || !parent->schema->transactional)
        return true;
    for (uint32_t i = 0; i < key->column_count; i++) {
        if (!mkb_schema_find_column(parent->schema, key->parent_column_names[i],
                                    &key->parent_columns[i]))
            return true;
    }
    if (!mkb_schema_find_key(parent->schema, key->parent_columns, key->column_count, false,
                             &key->parent_key))
        return true;
    key->parent = parent;

    return insert_by_age(catalog, &parent->references, key, err);
}

/* With a NULL `holder` this frees the names, and cannot fail. */
static bool hold_names(struct mkb_database *home, const struct mkb_table *table,
                       struct mkb_table *holder, struct mkb_error *err)
{
    bool ok = mkb_named_put(&home->tables, table->schema->name, holder, err);

    for (size_t i = 0; ok && i < table->triggers.count; i++)
        ok = mkb_named_put(&home->triggers, table->triggers.items[i].name, holder, err);
    for (size_t i = 0; ok && i < table->foreign_keys.count; i++)
        ok = mkb_database_put(home, MKB_NAMES_OF_FOREIGN_KEYS, table->foreign_keys.items[i]->name,
                              holder, err);
    for (size_t i = 0; ok && i < table->check_count; i++)
        ok = mkb_database_put(home, MKB_NAMES_OF_CHECKS, table->checks[i].name, holder, err);
    return ok;
}

static bool join_family(struct mkb_catalog *catalog, struct mkb_table *table, struct mkb_error *err)
{
    mkb_foreign_keys referrers;

    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        struct mkb_foreign_key *key = table->foreign_keys.items[i];

        key->child = table;
        if (!add_referrer(catalog, key, err) ||
            !join_parent(catalog, key,
                         mkb_catalog_table(catalog, NULL, key->parent_database, key->parent_name),
                         err))
            return false;
    }
    referrers = referrers_of(catalog, table->schema->database, table->schema->name);
    for (size_t i = 0; i < referrers.count; i++) {
        if (!join_parent(catalog, referrers.items[i], table, err))
            return false;
    }
    return true;
}

static bool hold_temporary_name(const struct mkb_catalog *catalog,
                                struct mkb_temporary_tables *temporary,
                                const struct mkb_table *table, struct mkb_table *holder,
                                struct mkb_error *err)
{
    struct mkb_joined_name room;

    if (!mkb_named_put(
            &temporary->tables,
            mkb_temporary_key(catalog, table->schema->database, table->schema->name, &room), holder,
            err))
        return false;
    if (holder)
        holder->named_at = ++temporary->namings;
    temporary->count = holder ? temporary->count + 1 : temporary->count - 1;
    return true;
}

bool mkb_catalog_attach(struct mkb_catalog *catalog, struct mkb_temporary_tables *temporary,
                        struct mkb_table *table, struct mkb_error *err)
{
    struct mkb_database *home = mkb_catalog_database(catalog, table->schema->database);

    mkb_catalog_close_table(catalog, table);
    for (uint32_t i = 0; i < table->schema->column_count; i++)
        mkb_charset_pin(&catalog->charsets, table->schema->columns[i].type.collation);
    if (table->temporary ? !hold_temporary_name(catalog, temporary, table, table, err)
                         : !mkb_named_put(&home->tables, table->schema->name, table, err)) {
        mkb_store_free(table->rows);
        return false;
    }
    return table->temporary ||
           (hold_names(home, table, table, err) && join_family(catalog, table, err));
}

void mkb_catalog_detach(struct mkb_catalog *catalog, struct mkb_temporary_tables *temporary,
                        struct mkb_table *table)
{
    mkb_catalog_close_table(catalog, table);
    if (table->temporary) {
        hold_temporary_name(catalog, temporary, table, NULL, NULL);
        return;
    }
    hold_names(mkb_catalog_database(catalog, table->schema->database), table, NULL, NULL);
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        struct mkb_foreign_key *key = table->foreign_keys.items[i];

        remove_key(find_referrers(catalog, key->parent_database, key->parent_name), key);
        if (key->parent) {
            remove_key(&key->parent->references, key);

            key->parent = NULL;
        }
    }
    for (size_t i = 0; i < table->references.count; i++)
        table->references.items[i]->parent = NULL;
    table->references.count = 0;
}

bool mkb_catalog_redirect(struct mkb_catalog *catalog, const struct mkb_schema *old,
                          const struct mkb_schema *renamed, struct mkb_error *err)
{
    mkb_foreign_keys *keys = find_referrers(catalog, old->database, old->name);

    if (!keys || keys == find_referrers(catalog, renamed->database, renamed->name))
        return true;
    for (size_t i = 0; i < keys->count; i++) {
        keys->items[i]->parent_database = renamed->database;
        keys->items[i]->parent_name = renamed->name;
        if (!add_referrer(catalog, keys->items[i], err))
            return false;
    }
    keys->count = 0;
    return true;
}
