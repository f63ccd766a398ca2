/*
 * What exists: databases, tables, views, routines, events and accounts. Names are UTF-8. Those of
 * databases, tables, views and triggers differ by letter case, as on Linux; the others do not.
 * Definitions and their syntax trees live as long as the catalog, even once dropped or replaced.
 */
#ifndef MKB_ENGINE_CATALOG_H
#define MKB_ENGINE_CATALOG_H

#include "base/map.h"
#include "dialect/charset_pins.h"
#include "sql/ast.h"
#include "types/schema.h"

struct mkb_log_table;
struct mkb_store;

enum mkb_default_kind {
    MKB_DEFAULT_NONE,  /* NOT NULL with no default: 1364 if strict, else the implicit value */
    MKB_DEFAULT_FIELD, /* `default_field`, which has no data for NULL */
    MKB_DEFAULT_NOW,   /* CURRENT_TIMESTAMP, with the column's digits */
    MKB_DEFAULT_EXPRESSION,
};

/* How a column gets its values. */
struct mkb_column_rules {
    enum mkb_default_kind default_kind;
    struct mkb_slice default_field; /* packed; the implicit value under MKB_DEFAULT_NONE */
    const struct mkb_expr *default_expression;
    const struct mkb_expr *generated;     /* NULL for an ordinary column */
    const struct mkb_collation *literals; /* of the strings in either expression */
    bool stored;                          /* of a generated column */
    bool now_on_update;
    bool had_now; /* MySQL still evaluates a CURRENT_TIMESTAMP default that DROP DEFAULT hid */
    bool auto_increment;

    /* These only show in SHOW CREATE TABLE. */
    bool explicit_collation, has_srid;
    uint32_t srid;
    const struct mkb_expr *default_literal;
    struct mkb_slice comment;
};

static inline bool mkb_default_is_now(const struct mkb_column_rules *rules)
{
    return rules->default_kind == MKB_DEFAULT_NOW || rules->had_now;
}

static inline bool mkb_default_is_computed(const struct mkb_column_rules *rules)
{
    return rules->default_kind > MKB_DEFAULT_FIELD || rules->had_now;
}

static inline bool mkb_column_is_virtual(const struct mkb_column_rules *rules)
{
    return rules->generated && !rules->stored;
}

/* A key as DDL knows it. The schema has those that order rows by columns. */
struct mkb_index {
    struct mkb_key key;
    enum mkb_key_kind kind; /* MKB_KEY_FOREIGN: nobody declared it; it goes if another can serve */
    bool functional;        /* some parts are expressions, and `key` has only the others */
    const struct mkb_key_def *def;
    bool invisible;
};

struct mkb_check {
    struct mkb_slice name;
    const struct mkb_expr *condition;
    const struct mkb_collation *literals;
    bool enforced;
    struct mkb_slice column; /* MariaDB: the column in whose definition it stands */
};

struct mkb_foreign_key {
    struct mkb_slice name;
    struct mkb_table *child;
    const uint32_t *columns; /* of the child */
    uint32_t column_count;
    uint32_t child_key; /* the child's key that starts with `columns` */
    enum mkb_reference_action on_delete, on_update;
    uint64_t created; /* tells it from others across an ALTER */
    uint64_t stored;  /* orders foreign keys by age */
    uint64_t listed;  /* that, when the parent last listed its children */

    struct mkb_slice parent_database, parent_name;
    const struct mkb_slice *parent_column_names;

    /* NULL while there is no such table with such a key: then every child row is an orphan. */
    struct mkb_table *parent;
    uint32_t *parent_columns;
    uint32_t parent_key; /* the parent's key that starts with `parent_columns` */
};

typedef MKB_LIST(struct mkb_foreign_key *) mkb_foreign_keys;

struct mkb_partition {
    struct mkb_slice name;
    const int64_t *values; /* RANGE: the bound, or none for MAXVALUE. LIST: the members */
    uint32_t value_count;
    bool takes_null; /* LIST */
};

struct mkb_partitioning {
    enum mkb_partition_method method;
    bool linear, by_columns;
    bool counted;        /* declared as PARTITIONS n */
    uint8_t key_size;    /* KEY is HASH, of a hash of the column's bytes, which are so many */
    bool by_primary_key; /* KEY () */
    const struct mkb_expr *expression;
    bool is_unsigned; /* the values are uint64_t */
    const struct mkb_partition *partitions;
    uint32_t count;
};

struct mkb_trigger {
    struct mkb_slice name;
    enum mkb_trigger_event event;
    bool before;
    uint64_t sql_mode;
    const struct mkb_collation *literals, *connection; /* the client's and the connection's */
    const struct mkb_statement *definition;            /* the CREATE TRIGGER, with its body */
};

enum {
    MKB_TABLE_CACHES = 16 /* MySQL deals its sessions among them */
};

/* See row_left_nulls.c. */
struct mkb_left_nulls {
    uint64_t columns;   /* only the first 64 are followed */
    uint64_t insisting; /* those that are an error in any sql_mode */
};

/* The instances of a table that one cache holds open, and what they remember. */
struct mkb_instances {
    uint16_t count;
    uint16_t step, offset; /* of the last value generated; 0 at first */
    bool pruned_away;      /* a condition has left no partition, and no SELECT has come since */
    struct mkb_left_nulls left_nulls;
};

/* A table keeps its address through ALTER, RENAME and TRUNCATE, which replace what is in it. */
struct mkb_table {
    const struct mkb_schema *schema;
    const struct mkb_column_rules *rules; /* one for each column */
    const struct mkb_index *indexes;
    uint32_t index_count;
    const struct mkb_check *checks;
    uint32_t check_count;
    struct mkb_partitioning partitioning;
    mkb_foreign_keys foreign_keys;         /* of which it is the child; oldest first */
    mkb_foreign_keys references;           /* of which it is the parent, by `listed` */
    MKB_LIST(struct mkb_trigger) triggers; /* in the order in which they fire */
    const struct mkb_collation *collation; /* the default for new columns */
    mkb_ddl_options options;               /* those that only show in SHOW CREATE TABLE */
    bool temporary, creation_was_logged;   /* the second is kept only for a temporary table */
    bool had_fulltext;     /* InnoDB keeps the hidden column until the table is copied */
    uint64_t named_at;     /* of a temporary table: its session's `namings` then */
    uint64_t built_at;     /* the catalog's version: a snapshot up to then cannot read it */
    uint32_t row_versions; /* instant ALTERs since the table was last rebuilt */

    bool has_auto_increment;
    uint32_t auto_increment_column;
    uint64_t next_auto_increment;  /* DML advances it */
    uint64_t tried_auto_increment; /* the largest in a row that did not move the counter */
    uint64_t *kept_counters; /* what InnoDB knows of it if it loads the table again; by partition */
    struct mkb_instances instances[MKB_TABLE_CACHES];

    bool opened_directly;  /* by a statement that names it, since it was last closed */
    bool closes_at_unlock; /* its keys were disabled or enabled under LOCK TABLES */
    struct mkb_store *rows;
    struct mkb_log_table *opened; /* NULL until a statement opens it, which gives it a new id */
};

struct mkb_database {
    struct mkb_slice name;
    const struct mkb_collation *collation;
    /* By name. What was dropped leaves an entry with a NULL pointer. */
    struct mkb_map tables;   /* struct mkb_table */
    struct mkb_map views;    /* struct mkb_view */
    struct mkb_map triggers; /* the struct mkb_table that has it */
    struct mkb_map others;   /* routines, events and constraints */
};

struct mkb_view {
    struct mkb_slice definer_user, definer_host;
    const char *algorithm, *security;
};

/* A zeroed struct is an empty catalog. */
struct mkb_catalog {
    struct mkb_arena arena;
    struct mkb_map databases; /* struct mkb_database; NULL once dropped */
    struct mkb_map accounts;
    struct mkb_map referrers; /* foreign keys by the name of their parent */
    struct mkb_charset_pins charsets;
    uint64_t foreign_keys_made, row_makers_made;
    bool folds_names;     /* lower_case_table_names */
    bool closing_forgets; /* the trait CLOSING_FORGETS_ROW_COUNT */
    uint64_t version;     /* grows with every change, so that a cached plan can tell */
};

/* The temporary tables of one session. A zeroed struct has none. */
struct mkb_temporary_tables {
    struct mkb_map tables; /* struct mkb_table; NULL once dropped */
    size_t count;
    uint64_t namings; /* how many times a table has come in */
};

void mkb_catalog_free(struct mkb_catalog *catalog);
void mkb_temporary_tables_free(struct mkb_temporary_tables *temporary);

struct mkb_database *mkb_catalog_add_database(struct mkb_catalog *catalog, struct mkb_slice name,
                                              const struct mkb_collation *collation,
                                              struct mkb_error *err);

/* These give NULL if there is none. `temporary`, whose tables hide the others, may be NULL. */
struct mkb_database *mkb_catalog_database(const struct mkb_catalog *catalog, struct mkb_slice name);
struct mkb_table *mkb_catalog_table(const struct mkb_catalog *catalog,
                                    const struct mkb_temporary_tables *temporary,
                                    struct mkb_slice database, struct mkb_slice name);

/*
 * These fail as a server does, and suggest the nearest name. An empty `database` is error 1046; a
 * view is refused.
 */
struct mkb_database *mkb_catalog_need_database(const struct mkb_catalog *catalog,
                                               struct mkb_slice name, struct mkb_error *err);
struct mkb_table *mkb_catalog_need_table(const struct mkb_catalog *catalog,
                                         const struct mkb_temporary_tables *temporary,
                                         struct mkb_slice database, struct mkb_slice name,
                                         struct mkb_error *err);

/* Walks all tables but temporary ones, from a zeroed position; NULL after the last. */
struct mkb_catalog_position {
    size_t database, table;
};
struct mkb_table *mkb_catalog_next_table(const struct mkb_catalog *catalog,
                                         struct mkb_catalog_position *position);

/* Takes every table's id away, as FLUSH TABLES and a restart do. */
void mkb_catalog_close_tables(struct mkb_catalog *catalog);

/* Whether two names of columns, keys or the like are the same to a server. */
bool mkb_same_name(struct mkb_slice a, struct mkb_slice b);

/* The first of the table's keys that has the column, or NULL. */
const struct mkb_index *mkb_table_key_with(const struct mkb_table *table, uint32_t column);
/* How many of the columns before this one are not virtual. */
uint32_t mkb_stored_columns_before(const struct mkb_table *table, uint32_t column);

/* The second fails with 1054, and suggests the nearest name. */
bool mkb_schema_find_column(const struct mkb_schema *schema, struct mkb_slice name,
                            uint32_t *column);
bool mkb_schema_need_column(const struct mkb_schema *schema, struct mkb_slice name,
                            uint32_t *column, struct mkb_error *err);

static inline bool mkb_partition_value_less(const struct mkb_partitioning *partitioning, int64_t a,
                                            int64_t b)
{
    return partitioning->is_unsigned ? (uint64_t)a < (uint64_t)b : a < b;
}

/* A table without partitions counts as one. */
static inline uint32_t mkb_partition_count(const struct mkb_table *table)
{
    return MKB_MAX(table->partitioning.count, 1);
}

/* `set` has a bit for each partition, or is NULL for all. */
static inline bool mkb_partition_is_in(const uint8_t *set, uint32_t partition)
{
    return !set || mkb_bit(set, partition);
}

/* The position of the partition that takes this value of the expression, or NULL; else 1526. */
bool mkb_partition_of(const struct mkb_partitioning *partitioning, const int64_t *value,
                      uint32_t *position, struct mkb_error *err);

#endif
