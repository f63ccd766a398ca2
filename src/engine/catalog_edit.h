/* Changing the catalog, which only DDL does. */
#ifndef MKB_ENGINE_CATALOG_EDIT_H
#define MKB_ENGINE_CATALOG_EDIT_H

#include "engine/catalog.h"

enum {
    MKB_MOST_NAME_CHARACTERS = 64,
    MKB_MOST_NAME_BYTES = 4 * MKB_MOST_NAME_CHARACTERS,
};

/* Room for a name in another letter case, with a letter before it. */
struct mkb_folded_name {
    uint8_t bytes[1 + MKB_MOST_NAME_BYTES];
};

struct mkb_slice mkb_fold_name(struct mkb_slice name, struct mkb_folded_name *room);

/* The name of a database, table or view as the catalog keeps it. */
struct mkb_slice mkb_catalog_spelling(const struct mkb_catalog *catalog, struct mkb_slice name,
                                      struct mkb_folded_name *room);

struct mkb_joined_name {
    uint8_t bytes[2 * MKB_MOST_NAME_BYTES + 2];
};

/* A table's full name as one key: as it is given, or as `struct mkb_temporary_tables` has it. */
struct mkb_slice mkb_join_names(struct mkb_slice database, struct mkb_slice name,
                                struct mkb_joined_name *room);
struct mkb_slice mkb_temporary_key(const struct mkb_catalog *catalog, struct mkb_slice database,
                                   struct mkb_slice name, struct mkb_joined_name *room);

/* Kinds of names that a database holds beside those of tables, views and triggers. */
enum mkb_namespace {
    MKB_NAMES_OF_PROCEDURES = 'p',
    MKB_NAMES_OF_FUNCTIONS = 'f',
    MKB_NAMES_OF_EVENTS = 'e',
    MKB_NAMES_OF_FOREIGN_KEYS = 'k',
    MKB_NAMES_OF_CHECKS = 'c',
};

/* What has such a name, in any letter case, or NULL. `database` may be NULL. */
void *mkb_database_get(const struct mkb_database *database, enum mkb_namespace space,
                       struct mkb_slice name);
/* A NULL `holder` frees the name. */
bool mkb_database_put(struct mkb_database *database, enum mkb_namespace space,
                      struct mkb_slice name, void *holder, struct mkb_error *err);

/* The same for any of the catalog's maps. */
void *mkb_named_get(const struct mkb_map *map, struct mkb_slice name);
bool mkb_named_put(struct mkb_map *map, struct mkb_slice name, void *holder, struct mkb_error *err);

struct mkb_view *mkb_catalog_view(const struct mkb_catalog *catalog, struct mkb_slice database,
                                  struct mkb_slice name);

/* Its tables must have been dropped. */
void mkb_catalog_drop_database(struct mkb_catalog *catalog, struct mkb_database *database);

/*
 * Enters a table under its schema's name, with its triggers and constraints, and joins its foreign
 * keys, and those that name it, to their parents. The catalog then owns its rows.
 */
bool mkb_catalog_attach(struct mkb_catalog *catalog, struct mkb_temporary_tables *temporary,
                        struct mkb_table *table, struct mkb_error *err);
/* Undoes that. The caller attaches it again or frees its rows. */
void mkb_catalog_detach(struct mkb_catalog *catalog, struct mkb_temporary_tables *temporary,
                        struct mkb_table *table);

/* Makes those of a detached table name it as `renamed` does. */
bool mkb_catalog_redirect(struct mkb_catalog *catalog, const struct mkb_schema *old,
                          const struct mkb_schema *renamed, struct mkb_error *err);

/* The server drops the table from its cache, so that it gets a new id. */
void mkb_catalog_close_table(struct mkb_catalog *catalog, struct mkb_table *table);

/*
 * Only now does a parent, which may be NULL, notice that children have been altered: they go behind
 * the others.
 */
void mkb_catalog_list_children(struct mkb_table *parent);

/* The first key that starts with these whole columns; with `exactly`, a unique key of just them. */
bool mkb_schema_find_key(const struct mkb_schema *schema, const uint32_t *columns, uint32_t count,
                         bool exactly, uint32_t *key);

#endif
