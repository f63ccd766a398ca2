#include "engine/row_auto_increment.h"

#include "base/sql_error.h"
#include "engine/table_instances.h"

enum {
    LONGEST_RUN = 65535,
    RUNS_THAT_DOUBLE = 16,
};

struct run {
    uint64_t first, count;
};

static const struct mkb_type *type_of(const struct mkb_table *table)
{
    return &table->schema->columns[table->auto_increment_column].type;
}

static uint64_t largest_value(const struct mkb_type *type)
{
    return mkb_low_bits(8 * type->width - !type->is_unsigned);
}

static bool is_negative(const struct mkb_table *table, const struct mkb_slice *fields)
{
    struct mkb_slice field = fields[table->auto_increment_column];

    return field.data && mkb_load_le(field.data, field.size) > largest_value(type_of(table));
}

/* Negative values do not move the counter, so they count as 0. */
static uint64_t value_of(const struct mkb_table *table, const struct mkb_slice *fields)
{
    struct mkb_slice field = fields[table->auto_increment_column];
    return field.data && !is_negative(table, fields) ? mkb_load_le(field.data, field.size) : 0;
}

/* The first value after `value` that the session's step and offset allow. */
static uint64_t value_after(const struct mkb_settings *settings, uint64_t value)
{
    uint64_t step = settings->auto_increment_increment, offset = settings->auto_increment_offset;
    uint64_t next = step == 1 ? value + 1 : (value + step - offset) / step * step + offset;

    return next <= value ? UINT64_MAX : next;
}

/* Where InnoDB puts its counter when it hands out `count` values from `value` on. */
static uint64_t counter_after(const struct mkb_session *session, struct mkb_table *table,
                              uint64_t value, uint64_t count)
{
    const struct mkb_instances *instances = mkb_instances_of(session, table);
    uint64_t step = MKB_MAX(instances->step, 1), offset = instances->offset;
    uint64_t block = count * step, largest = largest_value(type_of(table));

    if (offset > (session->dialect->has[MKB_OFFSET_MUST_FIT_STEP] ? step : block))
        offset = 0;
    if (value >= largest || largest - value < offset || largest - value - offset <= block)
        return largest;
    return (value > offset ? value - offset : offset - value) / step * step + block + offset;
}

static void raise_counter(struct mkb_table *table, uint64_t counter)
{
    table->next_auto_increment = MKB_MAX(table->next_auto_increment, counter);
}

static void pass_value(const struct mkb_session *session, struct mkb_table *table, uint64_t value)
{
    bool stops_at_end = !session->dialect->has[MKB_AUTO_INCREMENT_RUNS_PAST_END];

    if (table->schema->transactional && table->partitioning.method == MKB_PARTITION_NONE &&
        (stops_at_end || value < largest_value(type_of(table))))
        raise_counter(table, counter_after(session, table, value, 1));
    else
        raise_counter(table, value + (value < UINT64_MAX));
}

static uint64_t rows_wanted(const struct mkb_auto_increment *ids)
{
    if (!ids->runs && ids->expected_rows)
        return ids->expected_rows;
    return ids->runs < RUNS_THAT_DOUBLE ? UINT64_C(1) << ids->runs : LONGEST_RUN;
}

/* InnoDB counts down the rows of a run, and a second run is only for those that are left. */
static struct run reserve_in_innodb(struct mkb_auto_increment *ids,
                                    const struct mkb_session *session, struct mkb_table *table,
                                    uint64_t counter)
{
    const struct mkb_settings *settings = &session->settings;
    struct mkb_instances *instances = mkb_instances_of(session, table);
    uint64_t last_step = instances->step, from = ids->next;

    if (!ids->rows_left || !ids->reserved_to)
        from = MKB_MAX(from, counter);
    if (!ids->rows_left)
        ids->rows_left = rows_wanted(ids);
    instances->step = (uint16_t)settings->auto_increment_increment;
    instances->offset = (uint16_t)settings->auto_increment_offset;
    /* In the traditional mode the counter moves only as rows go in. */
    if (session->engine->settings.innodb_autoinc_lock_mode != 0) {
        if (last_step > instances->step && counter > last_step &&
            session->dialect->has[MKB_SMALLER_STEP_REWINDS_COUNTER])
            from = table->next_auto_increment =
                (counter - last_step - 1) / instances->step * instances->step + instances->step + 1;
        ids->reserved_to = counter_after(session, table, from, ids->rows_left);
        raise_counter(table, ids->reserved_to);
    }
    return (struct run){value_after(settings, from - 1), ids->rows_left};
}

static struct run reserve(struct mkb_auto_increment *ids, const struct mkb_session *session,
                          struct mkb_table *table)
{
    uint64_t counter = MKB_MAX(table->next_auto_increment, 1);
    uint64_t first = value_after(&session->settings, counter - 1);

    if (table->partitioning.method != MKB_PARTITION_NONE) {
        raise_counter(table,
                      counter + rows_wanted(ids) * session->settings.auto_increment_increment);
        return (struct run){first, rows_wanted(ids)};
    }
    if (!table->schema->transactional)
        return (struct run){first, LONGEST_RUN};
    return reserve_in_innodb(ids, session, table, first);
}

static void take_run(struct mkb_auto_increment *ids, struct mkb_session *session,
                     struct mkb_table *table)
{
    struct run run = session->insert_id ? (struct run){session->insert_id,
                                                       MKB_MAX(ids->expected_rows, LONGEST_RUN)}
                                        : reserve(ids, session, table);

    session->insert_id = 0;
    ids->first = ids->next = run.first;
    if (__builtin_add_overflow(run.first, run.count * session->settings.auto_increment_increment,
                               &ids->limit))
        ids->limit = UINT64_MAX;
    ids->runs++;
}

static bool starts_a_key(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->key_count; i++) {
        if (table->schema->keys[i].parts[0].column == table->auto_increment_column)
            return true;
    }
    return false;
}

static bool is_given(const struct mkb_row_builder *row, struct mkb_slice field)
{
    return field.data && (mkb_load_le(field.data, field.size) ||
                          (row->values.sql_mode & MKB_MODE_NO_AUTO_VALUE_ON_ZERO));
}

static void pass_in_run(struct mkb_auto_increment *ids, const struct mkb_session *session,
                        uint64_t value)
{
    if (ids->next && value >= ids->next)
        ids->next = value_after(&session->settings, value);
}

bool mkb_auto_increment_assign(struct mkb_auto_increment *ids, struct mkb_row_builder *row,
                               struct mkb_table *table)
{
    struct mkb_session *session = row->session;
    struct mkb_error *err = row->values.err;
    struct mkb_value value = {.kind = MKB_VALUE_UINT};

    if (type_of(table)->kind != MKB_TYPE_INTEGER)
        return mkb_refuse(err, "AUTO_INCREMENT is supported only on an integer column");
    ids->before_row = ids->next;
    ids->generated = 0;
    if (is_given(row, row->fields[table->auto_increment_column])) {
        pass_in_run(ids, session, value_of(table, row->fields));
        return true;
    }
    if (!ids->runs && !starts_a_key(table))
        return mkb_refuse(err, "AUTO_INCREMENT on a later part of a key is not supported");
    if (ids->next >= ids->limit)
        take_run(ids, session, table);
    if (ids->next > largest_value(type_of(table)) &&
        session->dialect->has[MKB_AUTO_INCREMENT_RUNS_PAST_END])
        return mkb_fail_sql(err, ER_MARIA_AUTOINC_ERANGE,
                            "%.*s has run out of AUTO_INCREMENT values",
                            MKB_SHOW(table->schema->name));
    if (ids->next > largest_value(type_of(table)) || ids->next == UINT64_MAX)
        return mkb_refuse(err,
                          "%.*s has run out of AUTO_INCREMENT values; use a wider integer type",
                          MKB_SHOW(table->schema->name));
    value.natural = ids->generated = ids->next;
    ids->next = value_after(&session->settings, ids->next);
    if (!session->text_log.has_insert_id) {
        session->text_log.has_insert_id = true;
        session->text_log.insert_id = ids->generated;
    }
    return mkb_row_builder_set(row, table->auto_increment_column, &value);
}

/* InnoDB notes a value as it comes to the table, even if the row then turns out a duplicate. */
static void keep_value(const struct mkb_row_builder *row, uint64_t value)
{
    if (row->kept_counter && value >= *row->kept_counter)
        *row->kept_counter = value + (value < UINT64_MAX);
}

void mkb_auto_increment_missed(const struct mkb_row_builder *row, struct mkb_table *table)
{
    if (table->schema->transactional && table->partitioning.method == MKB_PARTITION_NONE)
        table->tried_auto_increment =
            MKB_MAX(table->tried_auto_increment, value_of(table, row->fields));
}

void mkb_auto_increment_tried(struct mkb_auto_increment *ids, const struct mkb_row_builder *row,
                              struct mkb_table *table, bool counts)
{
    uint64_t value = value_of(table, row->fields);

    ids->rows_left -= ids->rows_left > 0;
    keep_value(row, value);
    if (!counts)
        mkb_auto_increment_missed(row, table);
    if (counts && value >= ids->reserved_to && !is_negative(table, row->fields))
        pass_value(row->session, table, value);
}

void mkb_auto_increment_give_back(struct mkb_auto_increment *ids)
{
    ids->next = ids->before_row ? ids->before_row : ids->generated;
    ids->generated = 0;
}

bool mkb_auto_increment_clashed(struct mkb_auto_increment *ids, const struct mkb_session *session)
{
    if (ids->generated || !session->dialect->has[MKB_DUPLICATES_INHERIT_GENERATED_ID])
        ids->clashed = ids->generated;
    return ids->clashed;
}

static bool is_in_run(const struct mkb_auto_increment *ids, uint64_t value)
{
    return value >= ids->first && value < ids->limit;
}

bool mkb_auto_increment_upsert(struct mkb_auto_increment *ids, const struct mkb_row_builder *row,
                               bool assigned, bool changed)
{
    const struct mkb_session *session = row->session;
    uint64_t value = value_of(row->table, row->fields), generated = ids->generated;

    if (!session->dialect->has[MKB_UPSERT_GUARDS_RESERVED_IDS]) {
        mkb_auto_increment_give_back(ids);
        if (assigned)
            pass_in_run(ids, session, value);
        else if (changed && ids->clashed)
            ids->next = ids->clashed;
        if (changed)
            ids->clashed = 0;
        return true;
    }
    if (!generated)
        mkb_auto_increment_give_back(ids);
    else if (!assigned || !is_in_run(ids, value))
        ids->next = generated;
    else if (value != generated)
        return mkb_fail_sql(row->values.err, ER_AUTO_INCREMENT_CONFLICT,
                            "Auto-increment value in UPDATE conflicts with internally generated "
                            "values");
    return true;
}

void mkb_auto_increment_updated(const struct mkb_row_builder *row, struct mkb_table *table,
                                bool by_upsert)
{
    uint64_t value = type_of(table)->kind == MKB_TYPE_INTEGER ? value_of(table, row->fields) : 0;

    keep_value(row, value);
    if (value && (by_upsert || !table->schema->transactional ||
                  table->partitioning.method != MKB_PARTITION_NONE ||
                  row->session->dialect->has[MKB_AUTO_INCREMENT_PERSISTS]))
        pass_value(row->session, table, value);
}

/* Only a partitioned table takes back the rest of a run. */
void mkb_auto_increment_end(const struct mkb_auto_increment *ids, struct mkb_table *table)
{
    if (table->partitioning.method != MKB_PARTITION_NONE && ids->next &&
        ids->next < table->next_auto_increment && ids->limit >= table->next_auto_increment)
        table->next_auto_increment = ids->next;
}

void mkb_auto_increment_set(struct mkb_table *table, uint64_t counter)
{
    table->next_auto_increment = counter;
    table->tried_auto_increment = 0;
    for (uint32_t i = 0; i < mkb_partition_count(table); i++)
        table->kept_counters[i] = counter;
}

void mkb_auto_increment_gather(struct mkb_table *table)
{
    table->next_auto_increment = 1;
    for (uint32_t i = 0; i < mkb_partition_count(table); i++)
        raise_counter(table, table->kept_counters[i]);
}

bool mkb_auto_increment_recount(struct mkb_table *table, struct mkb_error *err)
{
    struct mkb_slice *fields = calloc(table->schema->column_count, sizeof *fields);
    struct mkb_scan *scan;
    struct mkb_found *row;
    bool read;

    if (!fields)
        return mkb_fail_memory(err);
    scan = mkb_scan_open(table->rows, &(struct mkb_range){0}, err);
    while ((read = scan && mkb_scan_next(scan, &row, err)) && row) {
        uint64_t *counter = &table->kept_counters[row->partition], value;

        mkb_row_split(table->schema, row->image, fields);
        value = value_of(table, fields);
        *counter = MKB_MAX(*counter, value + (value < largest_value(type_of(table))));
    }
    mkb_scan_close(scan);
    free(fields);
    mkb_auto_increment_gather(table);
    return read;
}

bool mkb_auto_increment_reload(const struct mkb_dialect *dialect, struct mkb_table *table,
                               struct mkb_error *err)
{
    if (!table->has_auto_increment || !table->schema->transactional ||
        type_of(table)->kind != MKB_TYPE_INTEGER)
        return true;
    if (dialect->has[MKB_AUTO_INCREMENT_PERSISTS]) {
        mkb_auto_increment_gather(table);
        return true;
    }
    mkb_auto_increment_set(table, 1);
    return mkb_auto_increment_recount(table, err);
}
