/*
 * A server weighs the rows in each key's ranges against a scan of the table. It counts exactly
 * while a table fits in one page, so there this choice is the server's. Beyond that the server
 * estimates, and the two can part where the costs are close.
 */
#include "engine/dml_access_path.h"

#include "engine/row_writer.h"

enum {
    MOST_ROWS_OF_SMALL_TABLE = 256
};

/* In hundredths of the optimizer's unit, as EXPLAIN's choices on real servers bear out. */
struct costs {
    uint64_t page, range, row, table_scan;
};

struct path {
    const struct mkb_key *key;
    uint64_t ranges, rows;
    bool fetches; /* the key lacks some column, so each row is read from the table too */
};

struct optimizer {
    struct mkb_finder *finder;
    struct costs costs;
    uint64_t scan_cost;
    MKB_LIST(struct path) paths;
};

static struct costs costs_of(const struct mkb_dialect *dialect)
{
    if (dialect->has[MKB_COSTS_KNOW_CACHED_PAGES])
        return (struct costs){.page = 25, .range = 25, .row = 10, .table_scan = 234};
    if (dialect->has[MKB_RANGES_COST_LITTLE])
        return (struct costs){.page = 100, .range = 12, .row = 20, .table_scan = 302};
    return (struct costs){.page = 100, .range = 100, .row = 20, .table_scan = 309};
}

static bool is_fixed(const struct mkb_finder *finder, const struct mkb_bound *bound)
{
    return !(bound->sources >> finder->source & 1);
}

/* Whether the operator sets the column against values that a key on it can look for. */
static bool compares(const struct mkb_finder *finder, const struct mkb_bound *bound,
                     uint32_t column)
{
    size_t own = bound->arg_count == 2 && is_fixed(finder, bound->args[0]);
    const struct mkb_bound *operand = bound->args[own];

    if (operand->kind != MKB_BOUND_COLUMN || is_fixed(finder, operand) || operand->column != column)
        return false;
    for (size_t i = 0; i < bound->arg_count; i++) {
        const struct mkb_bound *other = bound->args[i];

        if (i != own && (!is_fixed(finder, other) ||
                         (operand->result == MKB_VALUE_STRING && !operand->type->member_count &&
                          other->result != MKB_VALUE_STRING)))
            return false;
    }
    return true;
}

static bool has_fixed_start(const struct mkb_bound *like)
{
    const struct mkb_value *pattern = &like->args[1]->constant;

    return like->args[0]->result == MKB_VALUE_STRING && pattern->kind == MKB_VALUE_STRING &&
           pattern->bytes.size && pattern->bytes.data[0] != '%' && pattern->bytes.data[0] != '_';
}

static uint64_t ranges_of_comparison(const struct mkb_bound *bound, const struct mkb_column *column,
                                     bool excludes, bool negated)
{
    bool ordered = !column->type.member_count;
    uint64_t around = ordered && excludes;

    switch (bound->expr->op) {
    case MKB_OP_EQUAL:
    case MKB_OP_NOT_EQUAL:
        return negated == (bound->expr->op == MKB_OP_EQUAL) ? 2 * around : 1;
    case MKB_OP_NULL_SAFE_EQUAL:
        return !negated;
    case MKB_OP_IN:
        return negated ? bound->arg_count * around : bound->arg_count - 1;
    case MKB_OP_BETWEEN:
        return negated ? 2 * ordered : ordered;
    case MKB_OP_IS_NULL:
        return column->nullable;
    case MKB_OP_LIKE:
        return !negated && ordered && has_fixed_start(bound);
    default:
        return ordered && bound->expr->op >= MKB_OP_LESS && bound->expr->op <= MKB_OP_GREATER_EQUAL;
    }
}

/* Whether a server would leave a value out by a range on each side of it. */
static bool can_exclude(const struct mkb_finder *finder, const struct mkb_key *key)
{
    return !key->parts->prefix &&
           !(key->unique && key->part_count == 1 &&
             finder->dml.session->dialect->has[MKB_EXCLUSIONS_SKIP_UNIQUE_KEYS]);
}

static bool is_junction(const struct mkb_bound *bound)
{
    return mkb_bound_is(bound, MKB_OP_AND) || mkb_bound_is(bound, MKB_OP_OR);
}

/*
 * How many ranges of the column hold the rows that the condition is true of; 0 if it says nothing.
 */
static uint64_t count_ranges(const struct mkb_finder *finder, const struct mkb_bound *bound,
                             const struct mkb_key *key, bool negated)
{
    bool needs_all = mkb_bound_is(bound, MKB_OP_AND) != negated;
    uint64_t count = 0;

    if (bound->kind != MKB_BOUND_CALL || bound->expr->kind != MKB_EXPR_OPERATOR)
        return 0;
    if (bound->expr->op == MKB_OP_NOT)
        return count_ranges(finder, bound->args[0], key, !negated);
    if (!is_junction(bound))
        return compares(finder, bound, key->parts->column)
                   ? ranges_of_comparison(bound,
                                          &finder->table->schema->columns[key->parts->column],
                                          can_exclude(finder, key), negated)
                   : 0;
    for (size_t i = 0; i < bound->arg_count; i++) {
        uint64_t more = count_ranges(finder, bound->args[i], key, negated);

        if (!needs_all && !more)
            return 0;
        if (more)
            count = needs_all && count ? MKB_MIN(count, more) : count + more;
    }
    return count;
}

/* Whether the finder's present row lies in those ranges. */
static bool lies_in_ranges(struct mkb_finder *finder, const struct mkb_bound *bound,
                           const struct mkb_key *key, bool negated, bool *inside)
{
    bool needs_all = mkb_bound_is(bound, MKB_OP_AND) != negated;

    *inside = true;
    if (mkb_bound_is(bound, MKB_OP_NOT))
        return lies_in_ranges(finder, bound->args[0], key, !negated, inside);
    if (is_junction(bound)) {
        *inside = needs_all;
        for (size_t i = 0; *inside == needs_all && i < bound->arg_count; i++) {
            if (!lies_in_ranges(finder, bound->args[i], key, negated, inside))
                return false;
        }
        return true;
    }
    if (!count_ranges(finder, bound, key, negated))
        return true;
    if (!mkb_expr_test(&finder->eval, bound, inside))
        return false;
    *inside = negated ? !*inside && finder->fields[key->parts->column].data : *inside;
    return true;
}

static bool holds_column(const struct mkb_key *key, uint32_t column)
{
    for (uint32_t i = 0; i < key->part_count; i++) {
        if (key->parts[i].column == column && !key->parts[i].prefix)
            return true;
    }
    return false;
}

static bool covers(const struct mkb_finder *finder, const struct mkb_key *key)
{
    const struct mkb_schema *schema = finder->table->schema;
    bool clustered = mkb_rows_are_clustered(schema);

    if (clustered && key == schema->keys)
        return true;
    for (uint32_t i = 0; finder->selected && i < schema->column_count; i++) {
        bool read = mkb_bit(finder->selected, i) ||
                    (finder->where && mkb_bound_reads(finder->where, finder->source, i));

        if (read && !holds_column(key, i) && !(clustered && holds_column(schema->keys, i)))
            return false;
    }
    return finder->selected;
}

static bool is_visible(const struct mkb_table *table, const struct mkb_key *key)
{
    for (uint32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].invisible && mkb_slice_equal(table->indexes[i].key.name, key->name))
            return false;
    }
    return true;
}

static uint64_t key_length(const struct mkb_schema *schema, const struct mkb_key *key)
{
    uint64_t length = 0;

    for (uint32_t i = 0; i < key->part_count; i++) {
        const struct mkb_column *column = &schema->columns[key->parts[i].column];

        length += column->nullable + (column->type.kind == MKB_TYPE_VARCHAR ? 2 : 0) +
                  (column->type.prefix_size ? column->type.max_bytes : column->type.fixed_size);
    }
    return length;
}

/* A SELECT scans the shortest key that has all its columns, rather than the table. */
static const struct mkb_key *shortest_cover(const struct mkb_finder *finder)
{
    const struct mkb_schema *schema = finder->table->schema;
    const struct mkb_key *best = NULL;

    for (uint32_t i = mkb_rows_are_clustered(schema); i < schema->key_count; i++) {
        const struct mkb_key *key = &schema->keys[i];

        if (covers(finder, key) && is_visible(finder->table, key) &&
            (!best || key_length(schema, key) < key_length(schema, best)))
            best = key;
    }
    return best && mkb_rows_are_clustered(schema) && best->part_count >= schema->column_count
               ? NULL
               : best;
}

static uint64_t cost_of(const struct costs *costs, const struct path *path)
{
    return path->rows * (costs->row + (path->fetches ? costs->page : 0)) +
           path->ranges * costs->range;
}

static bool list_paths(struct optimizer *optimizer, const struct mkb_key *only)
{
    struct mkb_finder *finder = optimizer->finder;
    const struct mkb_schema *schema = finder->table->schema;

    for (uint32_t i = 0; finder->where && i < schema->key_count; i++) {
        const struct mkb_key *key = &schema->keys[i];
        struct path path = {key, count_ranges(finder, finder->where, key, false)};

        if (!path.ranges || (only && key != only) || !is_visible(finder->table, key))
            continue;
        path.fetches = !covers(finder, key);
        if (!mkb_list_push_in(finder->scope.values->arena, &optimizer->paths, path,
                              finder->dml.err))
            return false;
    }
    return true;
}

static bool count_rows(struct optimizer *optimizer, const struct mkb_range *range)
{
    struct mkb_finder *finder = optimizer->finder;
    struct mkb_scan *scan = mkb_scan_open(finder->table->rows, range, finder->dml.err);
    struct mkb_found *row;
    bool read = scan, in_the_running = true;

    while (read && in_the_running && (read = mkb_scan_next(scan, &row, finder->dml.err)) && row) {
        mkb_row_split(finder->table->schema, row->image, finder->fields);
        mkb_arena_reset(&finder->scratch);
        in_the_running = false;
        for (size_t i = 0; read && i < optimizer->paths.count; i++) {
            struct path *path = &optimizer->paths.items[i];
            bool inside;

            read = lies_in_ranges(finder, finder->where, path->key, false, &inside);
            path->rows += inside;
            in_the_running |= cost_of(&optimizer->costs, path) < optimizer->scan_cost;
        }
    }
    if (scan)
        mkb_scan_close(scan);
    return read;
}

/* Counting must leave no trace: no error of a strict mode, and no use of the time zone. */
static bool count_quietly(struct optimizer *optimizer, const struct mkb_range *ranges, size_t count)
{
    struct mkb_finder *finder = optimizer->finder;
    struct mkb_value_context values = finder->values;
    bool counted = true;

    finder->values.strict = false;
    for (size_t i = 0; counted && i < count; i++)
        counted = count_rows(optimizer, &ranges[i]);
    finder->values = values;
    return counted;
}

static uint64_t scan_cost(const struct optimizer *optimizer, uint64_t rows, bool covered)
{
    const struct mkb_finder *finder = optimizer->finder;
    const struct costs *costs = &optimizer->costs;

    if (finder->left < rows)
        return UINT64_MAX;
    if (covered)
        return rows * costs->row + costs->range + 1;
    return rows * costs->row + costs->table_scan +
           (finder->table->schema->transactional ? 0 : costs->page);
}

bool mkb_choose_access_key(struct mkb_finder *finder, const struct mkb_key **key)
{
    const struct mkb_key_plan *plan = &finder->plan;
    uint64_t rows = mkb_store_count(finder->table->rows), least;
    bool small = rows <= MOST_ROWS_OF_SMALL_TABLE;
    struct optimizer optimizer = {finder, costs_of(finder->dml.session->dialect)};

    *key = shortest_cover(finder);
    least = optimizer.scan_cost = scan_cost(&optimizer, rows, *key);
    /* In a large table only the planned ranges are counted, so no other key is weighed. */
    if (!list_paths(&optimizer, small ? NULL : plan->ranges->key))
        return false;
    if (optimizer.paths.count == 1 &&
        ((!optimizer.paths.items->fetches && !*key) || least == UINT64_MAX)) {
        *key = optimizer.paths.items->key;
        return true;
    }
    if (optimizer.paths.count &&
        !count_quietly(&optimizer, small ? &(struct mkb_range){0} : plan->ranges,
                       small ? 1 : plan->count))
        return false;
    for (size_t i = 0; i < optimizer.paths.count; i++) {
        uint64_t cost = cost_of(&optimizer.costs, &optimizer.paths.items[i]);

        if (cost < least) {
            least = cost;
            *key = optimizer.paths.items[i].key;
        }
    }
    return true;
}

bool mkb_settle_null_tests(const struct mkb_finder *finder, const struct mkb_bound *bound)
{
    bool is_or = mkb_bound_is(bound, MKB_OP_OR), is_false = is_or;
    const struct mkb_column *column;

    if (is_or || mkb_bound_is(bound, MKB_OP_AND)) {
        for (size_t i = 0; i < bound->arg_count; i++) {
            if (mkb_settle_null_tests(finder, bound->args[i]) != is_or)
                is_false = !is_or;
        }
        return is_false;
    }
    if (!mkb_bound_is(bound, MKB_OP_IS_NULL) || bound->args[0]->kind != MKB_BOUND_COLUMN ||
        bound->args[0]->source != finder->source)
        return false;
    column = &finder->table->schema->columns[bound->args[0]->column];
    if (column->nullable)
        return false;
    ((struct mkb_bound *)bound)->takes_zero_date =
        column->type.kind == MKB_TYPE_DATE || column->type.kind == MKB_TYPE_DATETIME;
    return !bound->takes_zero_date && (finder->dml.session->dialect->has[MKB_FOLDS_NULL_TESTS] ||
                                       mkb_table_indexes(finder->table, bound->args[0]->column));
}
