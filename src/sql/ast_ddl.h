/* Syntax trees of DDL on databases and tables. */
#ifndef MKB_SQL_AST_DDL_H
#define MKB_SQL_AST_DDL_H

#include "sql/ast_dml.h"

/*
 * An option of a table, database or partition. `name` is in upper case and in one spelling: ENGINE,
 * CHARSET, COLLATE, AUTO_INCREMENT, COMMENT, ROW_FORMAT, ENCRYPTION ... `value` is the word, the
 * digits or the string.
 */
struct mkb_ddl_option {
    const char *name;
    struct mkb_name value;
};
typedef MKB_LIST(struct mkb_ddl_option) mkb_ddl_options;

struct mkb_key_part_def {
    struct mkb_name column;
    struct mkb_expr *expr; /* in place of a column */
    uint32_t prefix;
    bool descending;
};

enum mkb_key_kind {
    MKB_KEY_PLAIN,
    MKB_KEY_PRIMARY,
    MKB_KEY_UNIQUE,
    MKB_KEY_FULLTEXT,
    MKB_KEY_SPATIAL,
    MKB_KEY_FOREIGN,
};

enum mkb_reference_action {
    MKB_REFERENCE_UNSAID,
    MKB_REFERENCE_RESTRICT,
    MKB_REFERENCE_NO_ACTION,
    MKB_REFERENCE_CASCADE,
    MKB_REFERENCE_SET_NULL,
    MKB_REFERENCE_SET_DEFAULT,
};

struct mkb_reference_def {
    struct mkb_object_name table;
    mkb_names columns;
    enum mkb_reference_action on_delete, on_update;
};

/* A key or a foreign key. */
struct mkb_key_def {
    enum mkb_key_kind kind;
    uint32_t offset;
    struct mkb_name constraint, name;
    MKB_LIST(struct mkb_key_part_def) parts;
    struct mkb_name algorithm, comment; /* USING BTREE */
    bool invisible;
    bool on_column; /* written as an attribute of its column */
    struct mkb_reference_def references;
};

struct mkb_check_def {
    struct mkb_name constraint;
    struct mkb_expr *expr;
    bool not_enforced;
    struct mkb_name column; /* on which it was written, if any */
};

/* Keys, references and checks that are written on a column join its table's lists, in order. */
struct mkb_column_def {
    struct mkb_name name;
    struct mkb_type_def type;
    bool says_null, says_not_null, auto_increment, invisible;
    struct mkb_expr *default_value;
    bool default_in_parentheses;
    struct mkb_expr *on_update; /* a call of CURRENT_TIMESTAMP or a synonym */
    struct mkb_expr *generated;
    bool stored;
    struct mkb_name comment;
    bool has_srid;
    uint32_t srid;
};

struct mkb_partition_def {
    struct mkb_name name;
    bool is_list;     /* VALUES IN, not LESS THAN */
    bool is_maxvalue; /* LESS THAN MAXVALUE */
    mkb_exprs values;
    mkb_ddl_options options;
};
typedef MKB_LIST(struct mkb_partition_def) mkb_partition_defs;

enum mkb_partition_method {
    MKB_PARTITION_NONE,
    MKB_PARTITION_RANGE,
    MKB_PARTITION_HASH,
    MKB_PARTITION_LIST,
    MKB_PARTITION_KEY,
};

struct mkb_partitioning_def {
    enum mkb_partition_method method;
    uint32_t offset;
    bool linear, by_columns;
    mkb_exprs by;
    uint32_t count; /* PARTITIONS n, or 0 */
    mkb_partition_defs partitions;
};

struct mkb_table_def {
    MKB_LIST(struct mkb_column_def) columns;
    MKB_LIST(struct mkb_key_def) keys;
    MKB_LIST(struct mkb_check_def) checks;
    mkb_ddl_options options;
    struct mkb_partitioning_def partitioning;
};

struct mkb_create_table {
    struct mkb_object_name table;
    bool temporary, if_not_exists, or_replace;
    struct mkb_table_def def;
    struct mkb_object_name like;
    struct mkb_select *select;
    bool select_ignore, select_replace;
};

enum mkb_alter_kind {
    MKB_ALTER_ADD_COLUMN,    /* `column` */
    MKB_ALTER_CHANGE_COLUMN, /* `name` becomes `column`; MODIFY too */
    MKB_ALTER_DROP_COLUMN,   /* `name` */
    MKB_ALTER_RENAME_COLUMN, /* `name` to `new_name` */
    MKB_ALTER_SET_DEFAULT,   /* `name`, and the default in `column` */
    MKB_ALTER_DROP_DEFAULT,
    MKB_ALTER_COLUMN_VISIBILITY, /* `name`; `on` if it is visible */
    MKB_ALTER_ADD_KEY,           /* `key`, which may be a foreign key */
    MKB_ALTER_DROP_KEY,          /* `name`; PRIMARY for DROP PRIMARY KEY */
    MKB_ALTER_RENAME_KEY,
    MKB_ALTER_KEY_VISIBILITY,
    MKB_ALTER_DROP_FOREIGN_KEY,
    MKB_ALTER_ADD_CHECK, /* `check` */
    MKB_ALTER_DROP_CHECK,
    MKB_ALTER_ENFORCE_CHECK, /* `name`, `on` */
    MKB_ALTER_DROP_CONSTRAINT,
    MKB_ALTER_RENAME_TABLE, /* `new_table` */
    MKB_ALTER_CONVERT,      /* to the charset `name` and the collation `new_name` */
    MKB_ALTER_ENABLE_KEYS,  /* `on`; DISABLE KEYS too */
    MKB_ALTER_FORCE,
    MKB_ALTER_ADD_PARTITION,        /* `partitions` or `count` */
    MKB_ALTER_DROP_PARTITION,       /* `names` */
    MKB_ALTER_TRUNCATE_PARTITION,   /* `names`; none for ALL */
    MKB_ALTER_COALESCE_PARTITION,   /* `count` */
    MKB_ALTER_REORGANIZE_PARTITION, /* `names` into `partitions` */
    MKB_ALTER_REMOVE_PARTITIONING,
};

struct mkb_alter_action {
    enum mkb_alter_kind kind;
    uint32_t offset;
    struct mkb_name name, new_name;
    bool on;
    bool conditional; /* MariaDB's IF EXISTS or IF NOT EXISTS */
    struct mkb_column_def column;
    bool first;
    struct mkb_name after;
    struct mkb_key_def key;
    struct mkb_check_def check;
    struct mkb_object_name new_table;
    mkb_names names;
    mkb_partition_defs partitions;
    uint32_t count;
};

/* Also CREATE INDEX and DROP INDEX, as one action. */
struct mkb_alter_table {
    struct mkb_object_name table;
    bool if_exists;
    MKB_LIST(struct mkb_alter_action) actions;
    mkb_ddl_options options; /* ALGORITHM and LOCK too */
    struct mkb_partitioning_def partitioning;
};

/* CREATE, ALTER and DROP DATABASE, and USE. */
struct mkb_database_statement {
    struct mkb_name name;
    bool conditional; /* IF NOT EXISTS, IF EXISTS */
    mkb_ddl_options options;
};

/* A verb on a list of names: DROP, TRUNCATE, ANALYZE, OPTIMIZE; RENAME TABLE has them in pairs. */
struct mkb_name_list_statement {
    mkb_object_names names;
    bool if_exists, temporary;
    bool has_histogram;
    bool repairs;                  /* REPAIR, which counts as ANALYZE */
    bool local;                    /* LOCAL, NO_WRITE_TO_BINLOG */
    struct mkb_span first_comment; /* one that stands right after DROP TABLE */
};

#endif
