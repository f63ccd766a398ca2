#include "workload/plan.h"

#include <xxhash.h>

#include "base/random.h"

#include "engine/locks.h"
#include "workload/field.h"

enum {
    MOST_ROOM = 160, /* of a slot; past that, storing the row costs no more */
    LARGEST_ROW = 1 << 30,
    SAMPLE_ROWS = 8,
};

static uint64_t mix_name(uint64_t seed, struct mkb_slice name)
{
    return XXH64(name.data, name.size, seed);
}

static uint64_t saturated_product(uint64_t a, uint64_t b)
{
    return b && a > MKB_SERIALS_MAX / b ? MKB_SERIALS_MAX : a * b;
}

/* A rolled-back row takes its key too. Their number is a matter of chance, so it is overstated. */
static void count_rows_needed(struct mkb_plan *plan)
{
    const struct mkb_workload *workload = plan->workload;
    /* No transaction is smaller than its GTID and BEGIN, and no row than its NULL bitmap. */
    uint64_t transactions = workload->transactions ? workload->transactions : workload->size / 64;

    if (workload->rollbacks)
        transactions = saturated_product(
            transactions + 16, 2 * MKB_SHARE_WHOLE / (MKB_SHARE_WHOLE - workload->rollbacks));
    if (!workload->transactions)
        transactions += workload->sessions;
    for (size_t i = 0; i < workload->shape_count; i++) {
        for (size_t n = 0; n < plan->shapes[i].statement_count; n++) {
            const struct mkb_statement_plan *statement = &plan->shapes[i].statements[n];
            struct mkb_table_plan *table = statement->table;
            uint64_t most = statement->given->most_rows;
            uint64_t rows = saturated_product(transactions, most);

            if (!workload->transactions && workload->size < rows)
                rows = MKB_MIN(rows, workload->size + saturated_product(workload->sessions, most));
            if (statement->given->operation == MKB_LOG_INSERT || table->rekeyed)
                table->rows_needed =
                    MKB_MIN(table->rows_needed + MKB_MAX(rows, 1), MKB_SERIALS_MAX);
        }
    }
}

static bool has_generated_column(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (table->rules[i].generated)
            return true;
    }
    return false;
}

static bool make_columns(struct mkb_plan *plan, struct mkb_table_plan *table,
                         struct mkb_values_maker *maker)
{
    const struct mkb_schema *schema = table->table->schema;
    uint64_t seed = mix_name(mix_name(plan->seed, schema->database), schema->name);
    bool modest = has_generated_column(table->table);

    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_workload_request *request = table->columns[i].request;
        const void *culprit = NULL;

        mkb_values_maker_aim(maker, table, i);
        if (!mkb_values_default(maker, modest))
            return false;
        if (request && !mkb_values_request(maker, request, &culprit))
            return mkb_plan_blame(plan, culprit);
        maker->values->salt = mix_name(seed, schema->columns[i].name);
    }
    table->stored |= modest;
    return mkb_plan_constraints(plan, table, maker);
}

static bool check_row_size(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    uint64_t largest = 0;

    for (uint32_t i = 0; i < table->table->schema->column_count; i++) {
        mkb_values_settle(&table->values[i]);
        if (mkb_values_are_strings(&table->values[i]))
            largest += table->values[i].last * table->values[i].char_size;
    }
    return largest <= LARGEST_ROW ||
           mkb_fail(plan->err, MKB_INVALID,
                    "rows of '%.*s' could be over 1 GiB, which no server takes; lower 'length'",
                    MKB_SHOW_TABLE(table));
}

static bool make_values(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    struct mkb_history *history = table->history;
    struct mkb_values_maker maker = {
        .context = {.dialect = plan->session->dialect,
                    .sql_mode = plan->session->settings.sql_mode,
                    .zone = &plan->session->zone,
                    .connection = plan->session->settings.collation_connection,
                    .now = plan->context->time,
                    .strict = true,
                    .arena = &history->arena,
                    .err = plan->err},
        .noise = &history->noise,
    };

    table->values = mkb_arena_new(&history->arena, struct mkb_values,
                                  table->table->schema->column_count, plan->err);

    bool ok = table->values && make_columns(plan, table, &maker) && check_row_size(plan, table);

    mkb_buf_free(&maker.text);
    mkb_buf_free(&maker.field);
    return ok;
}

static void describe_parents(struct mkb_table_plan *table)
{
    for (size_t i = 0; i < table->parents.count; i++) {
        struct mkb_parent_plan *parent = &table->parents.items[i];

        parent->optional = true;
        parent->nulls = MKB_NULL_DRAWS;
        for (uint32_t n = 0; n < parent->key->column_count; n++) {
            uint32_t column = parent->key->columns[n];

            parent->optional &= table->table->schema->columns[column].nullable;
            parent->nulls = MKB_MIN(parent->nulls, table->values[column].nulls);
            parent->in_unique_key |= table->columns[column].in_unique_key;
        }
    }
}

/* Whether a column is in two foreign keys, whose parents would have to agree. */
static bool has_overlapping_parents(const struct mkb_table_plan *table)
{
    size_t parts = 0, columns = 0;

    for (size_t i = 0; i < table->parents.count; i++)
        parts += table->parents.items[i].key->column_count;
    for (uint32_t i = 0; i < table->table->schema->column_count; i++)
        columns += table->columns[i].in_foreign_key;
    return parts > columns;
}

/* Whether a parent's field may not be the child's as it stands: strings can differ in type. */
static bool converts_parent_fields(const struct mkb_table_plan *table)
{
    for (size_t i = 0; i < table->parents.count; i++) {
        const struct mkb_foreign_key *key = table->parents.items[i].key;

        for (uint32_t n = 0; n < key->column_count; n++) {
            if (!mkb_fields_are_alike(&key->parent->schema->columns[key->parent_columns[n]].type,
                                      &key->child->schema->columns[key->columns[n]].type))
                return true;
        }
    }
    return false;
}

/* Another session's open transaction may yet bring back keys that are not to be seen now. */
static bool is_in_use(const struct mkb_engine *engine, const struct mkb_table *table)
{
    for (size_t i = 0; i < engine->sessions.count; i++) {
        if (mkb_find_hold(&engine->sessions.items[i]->transaction->tables, table))
            return true;
    }
    for (size_t i = 0; i < engine->detached.count; i++) {
        if (mkb_find_hold(&engine->detached.items[i]->tables, table))
            return true;
    }
    return false;
}

static void add_slots(struct mkb_table_plan *table)
{
    const struct mkb_table *definition = table->table;

    for (uint32_t i = 0; i < definition->schema->column_count && !table->stored; i++) {
        const struct mkb_type *type = &definition->schema->columns[i].type;
        bool is_given = table->columns[i].in_foreign_key || definition->rules[i].now_on_update;
        size_t room = type->prefix_size ? type->prefix_size + type->max_bytes : type->fixed_size;

        if (is_given || table->columns[i].assigned)
            table->stored = (is_given && room > MOST_ROOM) ||
                            !mkb_history_add_slot(table->history, i, is_given ? room : 0);
    }
    table->generated->serials.stride = table->history->stride;
}

static bool describe_keys(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    const struct mkb_schema *schema = table->table->schema;

    table->key_columns =
        mkb_arena_alloc(&plan->arena, mkb_bitmap_size(schema->column_count), plan->err);
    if (!table->key_columns)
        return false;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (table->columns[i].in_unique_key || table->columns[i].in_foreign_key)
            mkb_set_bit(table->key_columns, i);
    }
    table->integer_keys = !table->parents.count;
    for (uint32_t i = 0; i < schema->key_count; i++) {
        const struct mkb_key *key = &schema->keys[i];

        if (key->unique)
            table->integer_keys &=
                key->part_count == 1 &&
                schema->columns[key->parts[0].column].type.kind == MKB_TYPE_INTEGER;
    }
    return true;
}

static bool plan_table(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    table->history = mkb_history_of(&plan->session->engine->catalog, table->table, plan->err);
    if (!table->history || !make_values(plan, table) || !mkb_plan_keys(plan, table) ||
        !describe_keys(plan, table))
        return false;
    describe_parents(table);
    table->stored |= table->rekeyed || has_overlapping_parents(table) ||
                     converts_parent_fields(table) ||
                     is_in_use(plan->session->engine, table->table) ||
                     table->history->editions.count >= MKB_MOST_EDITIONS;
    add_slots(table);
    return true;
}

/*
 * The engine looks for the parents of a stored row, and knows nothing of the workload's locks on
 * generated rows. That is safe only if it looks for the very parent that was picked, and in order.
 */
static bool store_parents_of(const struct mkb_table_plan *child)
{
    bool changed = false;

    for (size_t i = 0; child->stored && i < child->parents.count; i++) {
        const struct mkb_foreign_key *key = child->parents.items[i].key;
        struct mkb_table_plan *parent = child->parents.items[i].parent;
        const struct mkb_key *referenced = &key->parent->schema->keys[key->parent_key];

        if (parent->stored || !parent->operations)
            continue;
        parent->stored = has_overlapping_parents(child) || !referenced->unique ||
                         !mkb_plan_keeps_order(parent, referenced);
        for (uint32_t n = 0; n < referenced->part_count; n++)
            parent->stored |= key->parent->schema->columns[referenced->parts[n].column].nullable;
        changed |= parent->stored;
    }
    return changed;
}

static void spread_storing(struct mkb_plan *plan)
{
    bool has_triggers = false;

    /* A trigger can reach any table. */
    for (size_t i = 0; i < plan->tables.count; i++)
        has_triggers |=
            plan->tables.items[i]->operations && plan->tables.items[i]->table->triggers.count;
    for (size_t i = 0; has_triggers && i < plan->tables.count; i++)
        plan->tables.items[i]->stored = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < plan->tables.count; i++)
            changed |= store_parents_of(plan->tables.items[i]);
    }
}

static bool publish(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    struct mkb_history *history = table->history;
    uint64_t first = table->generated->serials.count;

    mkb_plan_key_order(table);
    table->next_serial = first;
    for (uint32_t i = 0; i < history->schema->column_count; i++) {
        /* The engine turns away a key that comes round again. */
        table->values[i].wraps |= table->stored;
        for (uint64_t row = 0; row < SAMPLE_ROWS; row++)
            table->typical_size +=
                mkb_field_size(&table->values[i], mkb_draw_at(i, row), first) / SAMPLE_ROWS + !row;
    }
    table->first_version = (uint32_t)MKB_MIN(history->editions.count + 1, MKB_MOST_EDITIONS) << 16;
    return table->stored || mkb_history_add_edition(history, table->values, first, plan->err);
}

static bool plan_shapes(struct mkb_plan *plan)
{
    uint64_t ticks = plan->workload->interval, weights = 0;

    for (size_t i = 0; i < plan->workload->shape_count; i++) {
        struct mkb_shape_plan *shape = &plan->shapes[i];

        weights += plan->workload->shapes[i].weight;
        shape->weight_through = weights;
        shape->turn = (ticks + shape->statement_count) / (shape->statement_count + 1);
        for (size_t n = 0; n < shape->statement_count; n++) {
            shape->statements[n].uniform.seed = mkb_draw_at(mkb_draw_at(plan->seed, i), n);
            if (!mkb_plan_text(plan, &shape->statements[n]))
                return false;
        }
    }
    return true;
}

bool mkb_plan_make(struct mkb_plan *plan)
{
    plan->session = plan->context->session;
    plan->seed = mkb_draw_at(mkb_mix64(plan->context->seed), plan->context->step);
    if (!mkb_plan_bind(plan))
        return false;
    count_rows_needed(plan);
    for (size_t i = 0; i < plan->tables.count; i++) {
        struct mkb_table_plan *table = plan->tables.items[i];

        if (table->operations && !plan_table(plan, table))
            return mkb_plan_blame(plan, table->origin);
    }
    spread_storing(plan);
    for (size_t i = 0; i < plan->tables.count; i++) {
        if (plan->tables.items[i]->operations && !publish(plan, plan->tables.items[i]))
            return false;
    }
    return plan_shapes(plan);
}

void mkb_plan_free(struct mkb_plan *plan)
{
    mkb_map_free(&plan->by_address);
    mkb_arena_free(&plan->arena);
}
