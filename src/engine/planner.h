/*
 * The insides of planning, which its files share. The steps are a server's: simplify the condition,
 * find the intervals of each key that it allows, prune partitions, and weigh the ways to the rows.
 * The whole condition is still tested on each row, so intervals may be too wide, never too narrow.
 */
#ifndef MKB_ENGINE_PLANNER_H
#define MKB_ENGINE_PLANNER_H

#include "engine/dml_finder.h"
#include "engine/plan_intervals.h"

#define MKB_NO_COLUMN UINT32_MAX

struct mkb_planned_key {
    const struct mkb_key *key;
    /* The key's own parts, and then those of the clustered key that InnoDB appends. */
    const struct mkb_key_part *parts;
    uint32_t part_count, range_parts; /* the second: those that ranges can use */
    bool clustered;
};

struct mkb_planner {
    struct mkb_finder *finder;
    const struct mkb_table *table;
    const struct mkb_schema *schema;
    const bool *has;
    struct mkb_arena *arena;
    struct mkb_error *err;
    struct mkb_interval_maker maker;

    struct mkb_eval eval;
    struct mkb_value_context values;
    struct mkb_error trial; /* a value that does not suit a column is no error */
    struct mkb_buf packed, key;

    struct mkb_planned_key *keys; /* those that are visible */
    uint32_t key_count;
    struct mkb_condition *condition;
    uint32_t partition_column; /* MKB_NO_COLUMN unless a plain integer column decides */
};

static inline bool mkb_planner_is_partitioned(const struct mkb_planner *planner)
{
    return planner->table->partitioning.method != MKB_PARTITION_NONE;
}

/* The position of the part that is the same but for its direction, or `count`. */
static inline uint32_t mkb_find_key_part(const struct mkb_key_part *parts, uint32_t count,
                                         const struct mkb_key_part *wanted)
{
    uint32_t i = 0;

    while (i < count && (parts[i].column != wanted->column || parts[i].prefix != wanted->prefix))
        i++;
    return i;
}

/* plan_condition.c */

enum mkb_condition_kind {
    MKB_CONDITION_TRUE,
    MKB_CONDITION_FALSE,
    MKB_CONDITION_AND,
    MKB_CONDITION_OR,
    MKB_CONDITION_TEST,
};

/* A condition with NOT only on its tests, and no AND directly in an AND, nor OR in an OR. */
struct mkb_condition {
    enum mkb_condition_kind kind;
    MKB_LIST(struct mkb_condition) parts;

    const struct mkb_bound *test;
    bool negated; /* the condition is that `test` is false */
    /* A test of a column against values from outside its row, as if the column came first. */
    uint32_t column; /* MKB_NO_COLUMN for any other test */
    enum mkb_operator op;
    bool excludes; /* NOT IN, NOT BETWEEN, IS NOT NULL, and <> as NOT = */
    const struct mkb_bound *const *values;
    size_t value_count;
};

/* An operand as a column holds it. */
struct mkb_stored {
    enum {
        MKB_STORED_UNFIT, /* the two do not compare in the column's order */
        MKB_STORED_NULL,
        MKB_STORED_OUT_OF_RANGE, /* `field` is the nearest value */
        MKB_STORED_FITS,
    } fit;
    struct mkb_slice field;
    int order; /* of `field` against the operand; not 0 if that was rounded */
};

bool mkb_planner_store(struct mkb_planner *planner, uint32_t column,
                       const struct mkb_bound *operand, struct mkb_stored *stored);
/* Sets `planner->condition`. */
bool mkb_planner_simplify(struct mkb_planner *planner);

/* Sets `condition` to the WHERE as it is written. */
bool mkb_planner_translate(struct mkb_planner *planner);
/* The test that holds the column to one value in every row that matches, or NULL. */
const struct mkb_condition *mkb_condition_fixing(const struct mkb_condition *condition,
                                                 uint32_t column);

/* plan_tests.c */

/* `test` is of the column of that part. */
bool mkb_planner_values_allowed(struct mkb_planner *planner, const struct mkb_condition *test,
                                const struct mkb_planned_key *key, uint32_t part,
                                const struct mkb_intervals **result);

/* plan_ranges.c */

/* What a condition says of some keys. NULL says nothing. */
struct mkb_key_sets {
    bool impossible;
    const struct mkb_intervals **of_key;
    MKB_LIST(struct mkb_key_union) unions; /* each of them holds too */
};

/* One of these holds, and no single key tells which. */
struct mkb_key_union {
    MKB_LIST(const struct mkb_key_sets *) members;
};

static inline bool mkb_intervals_start_key(const struct mkb_intervals *set)
{
    return set && !set->part;
}

bool mkb_planner_analyze(struct mkb_planner *planner, const struct mkb_planned_key *keys,
                         uint32_t key_count, const struct mkb_key_sets **sets);

/* plan_partitions.c */

/* Narrows the finder's partitions, perhaps to none. */
bool mkb_planner_prune(struct mkb_planner *planner, bool *none_left);

/* That of a value of the partition column, or the count of partitions if there is none. */
uint32_t mkb_planner_partition_at(struct mkb_planner *planner, const struct mkb_edge *edge);

/* plan_paths.c */

/* A way to the rows through one key. */
struct mkb_path {
    const struct mkb_planned_key *key;
    MKB_LIST(struct mkb_range) ranges; /* in the key's order */
    uint32_t parts_used;
    bool in_table_order; /* so that it can be merged with another as it is read */
    double rows, cost;
};

static inline bool mkb_path_is_one_row(const struct mkb_path *path)
{
    return path->ranges.count == 1 && path->ranges.items->unique;
}

/* Lists the ranges of a set that starts the key. */
bool mkb_path_make(struct mkb_planner *planner, const struct mkb_planned_key *key,
                   const struct mkb_intervals *set, struct mkb_path *path);

/* plan_costs.c */

/* What InnoDB's background work has done. All but the first are extremes. */
enum mkb_outlook {
    MKB_OUTLOOK_LIKELY,
    MKB_OUTLOOK_PURGED,
    MKB_OUTLOOK_FEW_ROWS, /* the count was saved as early as it can have been */
    /* The same, but for as many as a range has: MariaDB cuts a range's rows down to the table's. */
    MKB_OUTLOOK_ROWS_OF_RANGE,
    MKB_OUTLOOK_MANY_PAGES, /* those of long values were counted */
    MKB_OUTLOOK_COUNT
};

/* What an optimizer knows of the partitions that are left, and its prices. */
struct mkb_statistics {
    struct mkb_planner *planner;
    double page, row, comparison; /* the cost of one */
    double rows, pages, bytes;
    uint32_t partitions;
    double most_rows; /* that InnoDB's pages could hold */
    double block_size;
    uint32_t row_id_size;
    bool exact; /* a server counts, and does not sample */
    enum mkb_outlook outlook;
};

bool mkb_statistics_read(struct mkb_statistics *statistics, struct mkb_planner *planner,
                         enum mkb_outlook outlook);
/* Whether another outlook could give other figures. */
bool mkb_statistics_vary(const struct mkb_statistics *statistics, enum mkb_outlook outlook);
uint32_t mkb_entry_size(const struct mkb_statistics *statistics, const struct mkb_planned_key *key);
double mkb_cost_of_table_scan(const struct mkb_statistics *statistics, uint64_t limit);
/* Of reading so many entries of a key, and no rows. */
double mkb_cost_of_entries(const struct mkb_statistics *statistics,
                           const struct mkb_planned_key *key, double entries);
/* Of a SELECT's lookup of one value. */
double mkb_cost_of_lookup(const struct mkb_statistics *statistics, const struct mkb_path *path,
                          bool covers, double rows_found);
/* Of fetching rows in the table's order. */
double mkb_cost_of_sweep(const struct mkb_statistics *statistics, double rows);
/* Sets its `rows` and `cost`. */
bool mkb_path_weigh(const struct mkb_statistics *statistics, struct mkb_path *path, bool covers);

/* plan_choice.c */

struct mkb_choice {
    struct mkb_planner *planner;
    struct mkb_finder *finder;
    struct mkb_key_plan *plan;
    struct mkb_statistics statistics;
    struct mkb_path *paths; /* one for each key; with no ranges if it is of no use */

    /* The best so far: no path for a scan, and several for a merge. */
    struct mkb_path *taken;
    size_t taken_count;
    double rows, cost;
    const struct mkb_planned_key *scanned; /* all of which is read in place of the table */
    bool backwards, ordered;
};

static inline void mkb_choice_take(struct mkb_choice *choice, struct mkb_path *paths, size_t count,
                                   double rows, double cost)
{
    choice->taken = paths;
    choice->taken_count = count;
    choice->rows = rows;
    choice->cost = cost;
}

/* Whether the key has every column that a SELECT reads. */
bool mkb_key_covers(const struct mkb_finder *finder, const struct mkb_planned_key *key);
/* Whether to count or read by the key would store every generated row of a large table. */
bool mkb_key_is_dear(const struct mkb_choice *choice, const struct mkb_planned_key *key);

/* Fills in the finder's plan. */
bool mkb_planner_choose(struct mkb_planner *planner, const struct mkb_key_sets *sets);

/* plan_order.c */

/* Takes a key that gives the order, or notes that the rows must be sorted. */
void mkb_choose_order(struct mkb_choice *choice);

#endif
