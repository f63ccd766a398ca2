/* A workload bound to the catalog: what is decided once, before its first transaction. */
#ifndef MKB_WORKLOAD_PLAN_H
#define MKB_WORKLOAD_PLAN_H

#include "base/random.h"
#include "engine/session.h"
#include "workload/history.h"

struct mkb_table_plan;

/* A foreign key whose parent exists. */
struct mkb_parent_plan {
    const struct mkb_foreign_key *key;
    struct mkb_table_plan *parent;
    bool optional;  /* all its columns can be NULL */
    uint32_t nulls; /* of MKB_NULL_DRAWS */
    bool in_unique_key;
};

/* Rows that a transaction has inserted, and may not have committed. */
struct mkb_pending_rows {
    uint64_t first, end;
    uint32_t stamp;
};

struct mkb_column_plan {
    const struct mkb_workload_request *request; /* or NULL */
    bool in_unique_key, in_foreign_key, is_referenced;
    bool assigned;      /* by some update */
    bool narrowed;      /* its values have been fitted to a CHECK */
    bool takes_next_id; /* of AUTO_INCREMENT */
    bool carries_key;   /* it counts, and that alone keeps some unique key unique */
};

/* A table that the workload changes, or whose rows it refers to. */
struct mkb_table_plan {
    struct mkb_table *table;
    const void *origin;
    struct mkb_generated *generated;
    struct mkb_column_plan *columns;
    MKB_LIST(struct mkb_parent_plan) parents;
    unsigned operations;  /* a bit for each enum mkb_log_operation */
    uint64_t rows_needed; /* at most */
    bool rekeyed;         /* updates assign a unique key, or columns that children refer to */
    bool is_descendant;   /* of a table whose changes reach its children */
    /*
     * Its rows go through the engine, which stores them, because something about them cannot be
     * known beforehand. Otherwise new rows are generated ones, and cost no memory.
     */
    bool stored;

    /* Only if it has `operations`. */
    struct mkb_history *history;
    struct mkb_values *values; /* the newest edition's */
    uint32_t first_version;    /* of that edition */
    uint64_t serial_limit;     /* at which column `scarcest` runs out of values */
    uint32_t scarcest;
    size_t typical_size;
    uint8_t *key_columns; /* a bit for each that is in a unique or foreign key */
    bool integer_keys;    /* each unique key is one integer, and there is no foreign key */

    /* These change as the workload runs. */
    uint64_t next_serial; /* of a stored row */
    uint64_t combination; /* of the parents in a unique key, to try next */
    MKB_LIST(struct mkb_pending_rows) pending;
    size_t pending_start;
};

struct mkb_statement_plan {
    const struct mkb_workload_statement *given;
    struct mkb_table_plan *table;
    struct mkb_slice text;
    uint8_t *assigned;                /* a bit for each column that it writes */
    MKB_LIST(uint32_t) drawn;         /* the columns to which it gives new values, */
    MKB_LIST(uint32_t) stamped;       /* and those that an update sets to its time */
    struct mkb_log_row_detail detail; /* of an update */
    struct mkb_log_change change;     /* of a generated row; only its images vary */
    bool sets_parent;
    bool uses_zone;
    struct mkb_random uniform; /* a stream of its own, so that the next pick can be foreseen */
    uint64_t position;         /* of a sequential pick */
};

struct mkb_shape_plan {
    struct mkb_statement_plan *statements;
    size_t statement_count;
    uint64_t weight_through; /* the sum of the weights up to this one's */
    uint64_t turn;           /* what each statement and the commit take, in ticks */
};

struct mkb_plan {
    const struct mkb_workload *workload;
    struct mkb_workload_context *context;
    struct mkb_session *session;
    uint64_t seed;
    MKB_LIST(struct mkb_table_plan *) tables;
    struct mkb_map by_address; /* of the table */
    struct mkb_shape_plan *shapes;
    struct mkb_arena arena;
    struct mkb_error *err;
};

static inline bool mkb_table_plan_has(const struct mkb_table_plan *table,
                                      enum mkb_log_operation operation)
{
    return table->operations >> operation & 1;
}

/* Names what is to blame for the error, unless something already is. Always false. */
static inline bool mkb_plan_blame(const struct mkb_plan *plan, const void *origin)
{
    if (!plan->context->culprit)
        plan->context->culprit = origin;
    return false;
}

/* Whether each field of one type is a field of the other, with the same value. */
static inline bool mkb_fields_are_alike(const struct mkb_type *from, const struct mkb_type *to)
{
    return from->kind == to->kind && from->prefix_size == to->prefix_size &&
           from->fixed_size == to->fixed_size && from->scale == to->scale &&
           from->collation == to->collation &&
           (!from->prefix_size || from->max_bytes <= to->max_bytes);
}

#define MKB_SHOW_TABLE(table_plan) MKB_SHOW((table_plan)->table->schema->name)

/* plan.c: set `workload`, `context` and `err` first. Free it after a failure too. */
bool mkb_plan_make(struct mkb_plan *plan);
void mkb_plan_free(struct mkb_plan *plan);

/* bind.c: finds the tables and columns that the workload names. */
bool mkb_plan_bind(struct mkb_plan *plan);

/* constraints.c */

/* Fits default values to simple CHECKs and partitions, and has rows stored if any other is left. */
bool mkb_plan_constraints(struct mkb_plan *plan, struct mkb_table_plan *table,
                          struct mkb_values_maker *maker);
void mkb_values_maker_aim(struct mkb_values_maker *maker, struct mkb_table_plan *table,
                          uint32_t column);

/* keys.c */

/* Makes columns count so that unique keys hold, from values that no row has. */
bool mkb_plan_keys(struct mkb_plan *plan, struct mkb_table_plan *table);
/* Tells the store which keys the generated rows will be in the order of. */
void mkb_plan_key_order(struct mkb_table_plan *table);
/* Whether a key will stay in that order if the table's new rows are generated ones. */
bool mkb_plan_keeps_order(const struct mkb_table_plan *table, const struct mkb_key *key);

/* text.c: what Rows_query and Annotate_rows events show of a statement. */
bool mkb_plan_text(struct mkb_plan *plan, struct mkb_statement_plan *statement);

#endif
