/* A table that is only described, as a log's table map describes one. */
#ifndef MKB_SCENARIO_TABLE_TEXT_H
#define MKB_SCENARIO_TABLE_TEXT_H

#include "scenario/yaml.h"
#include "types/schema.h"

/* The first keys of a `table` step. */
#define MKB_TABLE_KEYS "name", "database", "columns", "primary_key", "collate"
enum mkb_table_key {
    MKB_TABLE_NAME,
    MKB_TABLE_DATABASE,
    MKB_TABLE_COLUMNS,
    MKB_TABLE_PRIMARY_KEY,
    MKB_TABLE_COLLATE,
    MKB_TABLE_KEY_COUNT
};

struct mkb_table_defaults {
    const struct mkb_dialect *dialect;
    struct mkb_slice database;
    const struct mkb_collation *collation; /* may be NULL: see mkb_column_parse */
};

/* "db.table", or "table" in `*database`. */
void mkb_table_name_split(struct mkb_slice text, struct mkb_slice *database,
                          struct mkb_slice *name);

/* Names the schema, whose name is copied, and gives it so many zeroed columns. */
struct mkb_column *mkb_schema_start(struct mkb_schema *schema, struct mkb_slice database,
                                    struct mkb_slice name, size_t column_count,
                                    const struct mkb_dialect *dialect, struct mkb_arena *arena,
                                    struct mkb_error *err);

/* A column with no name is called by its position from 1, as in "@3". */
bool mkb_column_name(struct mkb_column *column, struct mkb_slice name, size_t index,
                     struct mkb_arena *arena, struct mkb_error *err);

/* Makes these columns the primary key. `parts` must last as long as the schema. */
bool mkb_schema_set_key(struct mkb_schema *schema, const struct mkb_key_part *parts, size_t count,
                        struct mkb_arena *arena, struct mkb_error *err);

/* `values` are those of the keys above in `node`. */
bool mkb_yaml_schema(const struct mkb_yaml *node, const struct mkb_yaml *const values[],
                     const struct mkb_table_defaults *defaults, struct mkb_schema *schema,
                     struct mkb_arena *arena, struct mkb_error *err);

/* The column that a node names: by its name, or by its position from 1. `*column` is a guess. */
bool mkb_yaml_column(const struct mkb_yaml *node, const struct mkb_schema *schema, uint32_t *column,
                     struct mkb_error *err);

#endif
