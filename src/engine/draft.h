/*
 * A table's definition while DDL works on it. As on the server, CREATE fills a draft from its
 * statement, ALTER fills one from the old table and its changes, and both then pass the same
 * checks. What a draft points to must live as long as the catalog.
 */
#ifndef MKB_ENGINE_DRAFT_H
#define MKB_ENGINE_DRAFT_H

#include "engine/ddl_context.h"
#include "engine/show_create.h"

enum {
    MKB_MOST_CLAUSES = 5000 /* of one kind in a statement, since each is compared with the others */
};

struct mkb_draft_column {
    struct mkb_column column;
    struct mkb_column_rules rules;
    const struct mkb_column_def *def; /* if this statement declares it */
    bool kept;                        /* its values come from the old table's column `origin` */
    uint32_t origin;
    uint32_t offset;                 /* for errors */
    bool bad_default, lossy_default; /* the server reports these later than it could */
};

/* Keys and foreign keys name their columns until the draft is finished. */
struct mkb_draft_index {
    struct mkb_index index;
    struct mkb_key_part_def *parts;
    size_t part_count;
    const struct mkb_index *origin; /* in the old table */
    bool is_new;
    uint32_t offset;
};

struct mkb_draft_foreign_key {
    struct mkb_foreign_key key;
    struct mkb_name *columns;
    const struct mkb_key_def *def; /* if this statement declares it */
};

struct mkb_draft_check {
    struct mkb_check check;
    bool is_new;
};

struct mkb_draft {
    struct mkb_ddl *ddl;
    struct mkb_database *home;
    const struct mkb_table *old; /* under ALTER */
    MKB_LIST(struct mkb_draft_column) columns;
    MKB_LIST(struct mkb_draft_index) indexes;
    MKB_LIST(struct mkb_draft_foreign_key) foreign_keys;
    MKB_LIST(struct mkb_draft_check) checks;
    bool generates_primary_key;
    size_t skipped_actions; /* by MariaDB's IF [NOT] EXISTS */

    /* The result. It has no rows, and the lists above fill the rest when the draft is finished. */
    struct mkb_table table;
    struct mkb_schema *schema;
};

/* An empty InnoDB table with its database's collation. */
bool mkb_draft_start(struct mkb_draft *draft, struct mkb_ddl *ddl,
                     const struct mkb_full_name *name);
/* Takes over another table's options, partitions and columns. */
bool mkb_draft_copy_columns(struct mkb_draft *draft, const struct mkb_table *table);
/* And its keys and constraints, for the columns that are still there, by their new names. */
bool mkb_draft_copy_keys(struct mkb_draft *draft, const struct mkb_table *table);
bool mkb_draft_copy_checks(struct mkb_draft *draft, const struct mkb_table *table);
bool mkb_draft_copy_foreign_keys(struct mkb_draft *draft, const struct mkb_table *table);

/* Whether it is one of a NULL-terminated list, in any letter case. */
bool mkb_ddl_is_among(struct mkb_slice word, const char *const *words);

bool mkb_draft_apply_options(struct mkb_draft *draft, const mkb_ddl_options *options);
/* Whether ROW_FORMAT is one of the two that keep the start of a long value in its record. */
bool mkb_draft_is_compact(const struct mkb_draft *draft);

/* The server's own checks, in its order; then those that it leaves to InnoDB. */
bool mkb_draft_finish(struct mkb_draft *draft);
bool mkb_draft_finish_in_engine(struct mkb_draft *draft);

/* These give NULL if there is none. */
struct mkb_draft_column *mkb_draft_column(const struct mkb_draft *draft, struct mkb_slice name);
struct mkb_draft_column *mkb_draft_heir(const struct mkb_draft *draft, uint32_t origin);
struct mkb_draft_index *mkb_draft_index(const struct mkb_draft *draft, struct mkb_slice name);

/* Columns */

/*
 * The finished type that `def` declares, where strings take `inherited` unless it says otherwise.
 */
bool mkb_ddl_declare_type(struct mkb_ddl *ddl, const struct mkb_type_def *def,
                          const struct mkb_collation *inherited, struct mkb_type *type);
/* Gives text another collation. If it `grows`, a TEXT holds as many characters as before. */
bool mkb_ddl_convert_type(struct mkb_ddl *ddl, struct mkb_type *type,
                          const struct mkb_collation *collation, bool grows);
bool mkb_ddl_check_members(struct mkb_ddl *ddl, const struct mkb_type *type);

static inline bool mkb_type_is_stored_apart(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_BLOB || type->kind == MKB_TYPE_JSON ||
           type->kind == MKB_TYPE_GEOMETRY || type->kind == MKB_TYPE_VECTOR;
}

/* Fills in all of `column` but its origin. */
bool mkb_draft_declare_column(struct mkb_draft *draft, const struct mkb_column_def *def,
                              struct mkb_draft_column *column);
bool mkb_draft_set_default(struct mkb_draft *draft, const struct mkb_column_def *def,
                           struct mkb_draft_column *column);
/* Takes the default away, so that the column has its implicit value. */
bool mkb_draft_drop_default(struct mkb_draft *draft, struct mkb_draft_column *column);
/* For a table that is rebuilt with no draft: its FLOAT defaults keep six digits, as in an ALTER. */
bool mkb_ddl_restore_float_defaults(struct mkb_ddl *ddl, struct mkb_table *table);
/* Makes the column NOT NULL. A default of NULL goes. */
bool mkb_draft_forbid_null(struct mkb_draft *draft, struct mkb_draft_column *column);
/* CONVERT TO CHARACTER SET. */
bool mkb_draft_convert_column(struct mkb_draft *draft, struct mkb_draft_column *column);
/* Gives MariaDB's JSON column its CHECK. */
bool mkb_draft_guard_json(struct mkb_draft *draft, const struct mkb_column_def *def);
bool mkb_draft_finish_columns(struct mkb_draft *draft);
/* After the keys, which make some columns NOT NULL. */
bool mkb_draft_finish_defaults(struct mkb_draft *draft);
bool mkb_draft_check_row_size(struct mkb_draft *draft);
bool mkb_draft_check_record_size(struct mkb_draft *draft);

/* Keys and constraints */

bool mkb_draft_add_key(struct mkb_draft *draft, const struct mkb_key_def *def);
bool mkb_draft_add_foreign_key(struct mkb_draft *draft, const struct mkb_key_def *def);
bool mkb_draft_add_check(struct mkb_draft *draft, const struct mkb_check_def *def);
bool mkb_draft_finish_keys(struct mkb_draft *draft);
bool mkb_draft_finish_foreign_keys(struct mkb_draft *draft);
/* Whether a foreign key from or to the old table outlives the statement. */
bool mkb_draft_keeps_foreign_key(const struct mkb_draft *draft, const struct mkb_foreign_key *key);
/* Checks the expressions of columns too. */
bool mkb_draft_finish_checks(struct mkb_draft *draft);

/* A generated name such as "t_ibfk_2", and the number in one. */
bool mkb_constraint_name(struct mkb_ddl *ddl, struct mkb_slice table, const char *infix,
                         uint64_t number, struct mkb_slice *name);
bool mkb_constraint_number(struct mkb_slice name, struct mkb_slice table, const char *infix,
                           uint64_t *number);

/* The first reference to a column for which `matches` holds, or NULL. */
const struct mkb_column_name *
mkb_expr_find_column(const struct mkb_expr *expr,
                     bool (*matches)(const void *context, const struct mkb_column_name *column),
                     const void *context);
bool mkb_expr_reads_any_column(const struct mkb_expr *expr);
bool mkb_expr_has_string(const struct mkb_expr *expr);

/* Partitions */

bool mkb_draft_partition(struct mkb_draft *draft, const struct mkb_partitioning_def *def);
/* ADD, DROP, COALESCE or REORGANIZE PARTITION, or REMOVE PARTITIONING. */
bool mkb_draft_alter_partitions(struct mkb_draft *draft, const struct mkb_alter_action *action);
bool mkb_draft_finish_partitions(struct mkb_draft *draft);
/* Sets `chosen` for the partitions that are named; for all if none is. */
bool mkb_partitions_choose(struct mkb_ddl *ddl, const struct mkb_partitioning *partitioning,
                           const mkb_names *names, int code, bool *chosen);

/* How the table of a CREATE TABLE is shown in the log. */
static inline struct mkb_show_create mkb_ddl_show_create(struct mkb_ddl *ddl)
{
    return (struct mkb_show_create){ddl->settings, &ddl->session->values, ddl->session->database,
                                    &ddl->statement->create_table};
}

/* CREATE TABLE ... SELECT: joins the query's columns to the declared ones, and later fills them. */
bool mkb_draft_add_selected(struct mkb_draft *draft, struct mkb_insert *insert);
bool mkb_ddl_fill_selected(struct mkb_ddl *ddl, struct mkb_table *table,
                           const struct mkb_insert *insert);

#endif
