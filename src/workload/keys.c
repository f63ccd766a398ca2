/*
 * Unique keys. The best case is one column that counts, from above every value that it has had:
 * then no row need be looked at again. Failing that, the key's columns go round all their
 * combinations, and the engine turns away those that are taken.
 */
#include "workload/plan.h"

enum {
    SMALL_KEY_SPACE = 1 << 24, /* worth going round, to find the values that deletes have freed */
    LEAD_DIGITS = 12,
    LEAD_BYTES = 7,
};

struct keys {
    struct mkb_plan *plan;
    struct mkb_table_plan *table;
    const struct mkb_schema *schema;
    struct mkb_slice *fields;
    struct mkb_buf field, key;
    struct mkb_buf lowest, highest; /* of a column's values, as sort keys */
};

/* The fewest characters of a column that some unique key looks at; 0 for all. */
static uint32_t shortest_prefix(const struct mkb_schema *schema, uint32_t column)
{
    uint32_t shortest = 0;

    for (uint32_t i = 0; i < schema->key_count; i++) {
        for (uint32_t n = 0; schema->keys[i].unique && n < schema->keys[i].part_count; n++) {
            const struct mkb_key_part *part = &schema->keys[i].parts[n];

            if (part->column == column && part->prefix && (!shortest || part->prefix < shortest))
                shortest = part->prefix;
        }
    }
    return shortest;
}

/* Gives a string the first characters in which it would count. */
static void choose_lead(struct keys *keys, uint32_t column)
{
    struct mkb_values *values = &keys->table->values[column];
    uint32_t prefix = shortest_prefix(keys->schema, column);
    uint64_t room = prefix ? MKB_MIN(prefix, values->last) : values->last;
    bool binary = values->kind == MKB_VALUES_BYTES;

    values->lead = (uint8_t)MKB_MIN(room, binary ? LEAD_BYTES : LEAD_DIGITS);
    values->lead_radix = binary ? 255 : values->lead < 9 ? 36 : 10;
    mkb_values_settle(values);
}

static void start_counting(struct keys *keys, uint32_t column)
{
    struct mkb_values *values = &keys->table->values[column];

    values->counts = true;
    values->base = keys->table->generated->serials.count;
    if (mkb_values_are_strings(values))
        values->first = MKB_MAX(values->first, values->lead);
    mkb_values_settle(values);
}

/* Whether each value of the column is above the one before it, as its keys compare them. */
static bool can_rise(const struct keys *keys, uint32_t column)
{
    const struct mkb_values *values = &keys->table->values[column];
    enum mkb_type_kind kind = values->type->kind;

    if (values->kind == MKB_VALUES_TEMPLATES)
        return values->template_count == 1 && kind != MKB_TYPE_UUID &&
               !shortest_prefix(keys->schema, column);
    return kind != MKB_TYPE_FLOAT && kind != MKB_TYPE_DOUBLE;
}

static bool is_free(const struct keys *keys, uint32_t column)
{
    return !keys->table->columns[column].in_foreign_key &&
           !keys->table->table->rules[column].generated;
}

static bool put_sort_key(struct keys *keys, uint32_t column, struct mkb_slice field)
{
    const struct mkb_values *values = &keys->table->values[column];

    keys->key.size = 0;
    return mkb_field_sort_key(&keys->key, values->type, field,
                              mkb_values_are_strings(values) ? values->lead : 0, keys->plan->err) &&
           mkb_buf_check(&keys->key, keys->plan->err);
}

/* Leaves in `key` the sort key of what `values` give to a row, were it not NULL. */
static bool put_key_of_row(struct keys *keys, uint32_t column, struct mkb_values values,
                           uint64_t serial)
{
    values.nulls = 0;
    keys->field.size = 0;
    mkb_put_field(&keys->field, &values, serial, 0);
    return mkb_buf_check(&keys->field, keys->plan->err) &&
           put_sort_key(keys, column, mkb_buf_slice(&keys->field));
}

/* The ordinal of the column's first value above a sort key, or its capacity. */
static bool first_above(struct keys *keys, uint32_t column, const struct mkb_buf *bound,
                        uint64_t *ordinal)
{
    struct mkb_values values = keys->table->values[column];
    uint64_t end = bound->size ? values.capacity : 0;

    values.base = values.start = 0;
    for (*ordinal = 0; *ordinal < end;) {
        uint64_t middle = *ordinal + (end - *ordinal) / 2;

        if (!put_key_of_row(keys, column, values, middle))
            return false;
        if (mkb_slice_compare(mkb_buf_slice(&keys->key), mkb_buf_slice(bound)) <= 0)
            *ordinal = middle + 1;
        else
            end = middle;
    }
    return true;
}

static void keep_if_beyond(struct mkb_buf *extreme, const struct mkb_buf *key, int direction)
{
    if (extreme->size &&
        mkb_slice_compare(mkb_buf_slice(key), mkb_buf_slice(extreme)) * (int64_t)direction <= 0)
        return;
    extreme->size = 0;
    mkb_put_slice(extreme, mkb_buf_slice(key));
}

static bool find_stored_extremes(struct keys *keys, uint32_t column)
{
    const struct mkb_table *table = keys->table->table;
    uint64_t count = mkb_store_record_count(table->rows);
    bool sorted = mkb_rows_are_clustered(keys->schema) &&
                  keys->schema->keys[0].parts[0].column == column &&
                  table->partitioning.method == MKB_PARTITION_NONE;

    keys->lowest.size = keys->highest.size = 0;
    for (uint64_t rank = 0; rank < count; rank += sorted && count > 1 ? count - 1 : 1) {
        mkb_row_split(keys->schema, mkb_store_record_at(table->rows, rank).image, keys->fields);
        if (!keys->fields[column].data)
            continue;
        if (!put_sort_key(keys, column, keys->fields[column]))
            return false;
        keep_if_beyond(&keys->lowest, &keys->key, -1);
        keep_if_beyond(&keys->highest, &keys->key, 1);
    }
    return mkb_buf_check(&keys->lowest, keys->plan->err) &&
           mkb_buf_check(&keys->highest, keys->plan->err);
}

static bool first_above_generated(struct keys *keys, uint32_t column, uint64_t *ordinal)
{
    const struct mkb_generated *generated = keys->table->generated;
    uint64_t last = generated->serials.count - 1;

    keys->highest.size = 0;
    if (generated->serials.count > generated->floor) {
        const struct mkb_edition *edition = mkb_history_edition(keys->table->history, last);

        if (!put_key_of_row(keys, column, *edition->columns[column], last))
            return false;
        keep_if_beyond(&keys->highest, &keys->key, 1);
    }
    return mkb_buf_check(&keys->highest, keys->plan->err) &&
           first_above(keys, column, &keys->highest, ordinal);
}

static void limit_serials(struct keys *keys, uint32_t column, uint64_t end_ordinal)
{
    struct mkb_table_plan *table = keys->table;
    const struct mkb_values *values = &table->values[column];
    uint64_t room = end_ordinal - values->start;

    if (room < table->serial_limit - values->base) {
        table->serial_limit = values->base + room;
        table->scarcest = column;
    }
}

static void go_round(struct keys *keys, uint32_t column, uint64_t *period)
{
    struct mkb_values *values = &keys->table->values[column];

    values->wraps = true;
    values->period = *period;
    if (__builtin_mul_overflow(*period, values->capacity, period))
        *period = UINT64_MAX;
    keys->table->stored = true;
    keys->table->columns[column].carries_key = false;
}

/* Finds where a counting column has room: above the stored rows or else below them. */
static bool place_counter(struct keys *keys, uint32_t column)
{
    struct mkb_table_plan *table = keys->table;
    struct mkb_values *values = &table->values[column];
    uint64_t after_generated = 0, after_stored = 0, among_stored = 0, period = 1;

    if (!first_above_generated(keys, column, &after_generated) ||
        !find_stored_extremes(keys, column) ||
        !first_above(keys, column, &keys->highest, &after_stored) ||
        !first_above(keys, column, &keys->lowest, &among_stored))
        return false;

    bool small = values->capacity <= SMALL_KEY_SPACE;
    uint64_t needed =
        small ? table->rows_needed : MKB_MIN(table->rows_needed, values->capacity / 4);

    values->start = MKB_MAX(after_generated, after_stored);
    if (values->capacity - values->start >= needed || table->table->rules[column].auto_increment) {
        limit_serials(keys, column, values->capacity);
        return true;
    }
    values->start = after_generated;
    if (among_stored > after_generated && among_stored - 1 - after_generated >= needed) {
        limit_serials(keys, column, among_stored - 1);
        return true;
    }
    go_round(keys, column, &period);
    return true;
}

static bool carry(struct keys *keys, uint32_t column)
{
    struct mkb_table_plan *table = keys->table;
    struct mkb_generated *generated = table->generated;

    if (!table->history->columns[column].rises &&
        !mkb_store_adopt_all(table->table->rows, keys->plan->err))
        return false;
    if (!table->history->columns[column].rises)
        generated->floor = generated->serials.count;
    start_counting(keys, column);
    table->columns[column].carries_key = true;
    return place_counter(keys, column);
}

/* The first column that has enough values, or else the one with the most if those are many. */
static bool find_carrier(const struct keys *keys, const struct mkb_key *key, uint32_t *carrier)
{
    uint64_t best = SMALL_KEY_SPACE;
    bool found = false;

    for (uint32_t i = 0; i < key->part_count; i++) {
        uint32_t column = key->parts[i].column;
        const struct mkb_values *values = &keys->table->values[column];

        if (!is_free(keys, column) || values->wraps || !can_rise(keys, column))
            continue;
        if (values->capacity >= keys->table->rows_needed || key->part_count == 1) {
            *carrier = column;
            return true;
        }
        if (values->capacity > best) {
            best = values->capacity;
            *carrier = column;
            found = true;
        }
    }
    return found;
}

static bool plan_key(struct keys *keys, const struct mkb_key *key)
{
    uint32_t carrier = 0;
    uint64_t period = 1;

    for (uint32_t i = 0; i < key->part_count; i++) {
        if (keys->table->columns[key->parts[i].column].carries_key)
            return true;
    }
    if (find_carrier(keys, key, &carrier))
        return carry(keys, carrier);
    keys->table->stored = true;
    for (uint32_t i = key->part_count; i--;) {
        uint32_t column = key->parts[i].column;

        if (is_free(keys, column) && !keys->table->values[column].wraps) {
            start_counting(keys, column);
            go_round(keys, column, &period);
        }
    }
    return true;
}

static bool plan_auto_increment(struct keys *keys)
{
    const struct mkb_table *table = keys->table->table;
    const struct mkb_settings *settings = &keys->plan->session->settings;
    uint32_t column = table->auto_increment_column;
    struct mkb_values *values = &keys->table->values[column];
    uint64_t step = settings->auto_increment_increment;
    uint64_t offset = settings->auto_increment_offset > step ? 0 : settings->auto_increment_offset;
    uint64_t next = MKB_MAX(table->next_auto_increment, 1);

    /* The engine keeps the table's counter in step with values that do not simply rise. */
    if (values->kind != MKB_VALUES_INTEGER || !is_free(keys, column) ||
        mkb_values_less(values, values->first, 1)) {
        keys->table->stored = true;
        return true;
    }
    if (keys->table->columns[column].request)
        return carry(keys, column);
    keys->table->columns[column].takes_next_id = true;
    next += (offset + step - next % step) % step;
    if (next > values->most || !next) {
        keys->table->serial_limit = keys->table->generated->serials.count;
        keys->table->scarcest = column;
        return true;
    }
    values->nulls = 0;
    values->first = values->last = next;
    values->step = step;
    mkb_values_settle(values);
    return carry(keys, column);
}

static bool plan_all(struct keys *keys)
{
    struct mkb_table_plan *table = keys->table;

    for (uint32_t i = 0; i < keys->schema->column_count; i++) {
        if (mkb_values_are_strings(&table->values[i]) &&
            (table->columns[i].in_unique_key || table->values[i].counts))
            choose_lead(keys, i);
    }
    if (table->rows_needed && table->table->has_auto_increment && !plan_auto_increment(keys))
        return false;
    for (uint32_t i = 0; table->rows_needed && i < keys->schema->key_count; i++) {
        if (keys->schema->keys[i].unique && !plan_key(keys, &keys->schema->keys[i]))
            return false;
    }
    for (uint32_t i = 0; i < keys->schema->column_count; i++) {
        struct mkb_values *values = &table->values[i];

        /* A sequence that no key relies on starts again when it runs out. */
        if (values->counts && !table->columns[i].carries_key) {
            start_counting(keys, i);
            values->wraps = true;
        }
    }
    return true;
}

bool mkb_plan_keys(struct mkb_plan *plan, struct mkb_table_plan *table)
{
    struct keys keys = {.plan = plan, .table = table, .schema = table->table->schema};

    if (!mkb_serials_live(&table->generated->serials))
        table->generated->floor = table->generated->serials.count;
    table->serial_limit = MKB_SERIALS_MAX;
    keys.fields =
        mkb_arena_new(&plan->arena, struct mkb_slice, keys.schema->column_count, plan->err);

    bool ok = keys.fields && plan_all(&keys);

    mkb_buf_free(&keys.field);
    mkb_buf_free(&keys.key);
    mkb_buf_free(&keys.lowest);
    mkb_buf_free(&keys.highest);
    return ok;
}

static bool keeps_rising(const struct mkb_table_plan *table, uint32_t column)
{
    bool first = table->generated->floor == table->generated->serials.count;

    return table->columns[column].carries_key && (first || table->history->columns[column].rises);
}

bool mkb_plan_keeps_order(const struct mkb_table_plan *table, const struct mkb_key *key)
{
    const struct mkb_key_part *part = key->parts;
    const struct mkb_values *values = &table->values[part->column];
    bool was_ordered = table->generated->ordered[key - table->table->schema->keys] ||
                       table->generated->floor == table->generated->serials.count;

    if (!mkb_table_plan_has(table, MKB_LOG_INSERT))
        return was_ordered;
    /* A search has to step over NULLs. */
    return was_ordered && keeps_rising(table, part->column) && !part->descending &&
           (key->unique || !part->prefix) && values->nulls <= MKB_NULL_DRAWS / 2;
}

void mkb_plan_key_order(struct mkb_table_plan *table)
{
    const struct mkb_schema *schema = table->table->schema;

    if (table->stored || !mkb_table_plan_has(table, MKB_LOG_INSERT))
        return;
    for (uint32_t i = 0; i < schema->key_count; i++)
        table->generated->ordered[i] = mkb_plan_keeps_order(table, &schema->keys[i]);
    for (uint32_t i = 0; i < schema->column_count; i++)
        table->history->columns[i].rises = keeps_rising(table, i);
}
