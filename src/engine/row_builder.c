#include "engine/row_builder.h"

#include "base/sql_error.h"
#include "types/temporal.h"

enum {
    LARGEST_ROW = 1 << 30
};

/* Offsets into the text that defined the table mean nothing in the statement that is running. */
static bool fail_in_definition(struct mkb_error *err)
{
    err->has_offset = false;
    return false;
}

static bool bind(struct mkb_row_builder *builder, const struct mkb_expr *expr,
                 const struct mkb_collation *literals, const struct mkb_bound **bound)
{
    struct mkb_value_context values = builder->session->values;
    struct mkb_scope scope = mkb_session_scope(builder->session);

    if (literals)
        scope.client = values.connection = literals;
    values.arena = builder->home;
    scope.values = &values;
    scope.sources[0].schema = builder->table->schema;
    *bound = mkb_expr_bind(&scope, expr);
    return *bound || fail_in_definition(values.err);
}

static bool bind_formulas(struct mkb_row_builder *builder, struct mkb_error *err)
{
    const struct mkb_table *table = builder->table;
    struct mkb_row_formulas *formulas = &builder->formulas;
    struct mkb_arena *arena = builder->session->values.arena;
    uint32_t count = table->schema->column_count;

    for (uint32_t i = 0; i < count; i++) {
        const struct mkb_column_rules *rules = &table->rules[i];

        if (!rules->generated && rules->default_kind != MKB_DEFAULT_EXPRESSION)
            continue;
        formulas->has_generated |= rules->generated != NULL;
        if (!formulas->columns)
            formulas->columns = mkb_arena_new(arena, const struct mkb_bound *, count, err);
        if (!formulas->columns ||
            (rules->generated &&
             !bind(builder, rules->generated, rules->literals, &formulas->columns[i])))
            return false;
    }
    if (table->check_count && !(formulas->checks = mkb_arena_new(arena, const struct mkb_bound *,
                                                                 table->check_count, err)))
        return false;
    for (uint32_t i = 0; i < table->check_count; i++) {
        const struct mkb_check *check = &table->checks[i];

        if (check->enforced &&
            !bind(builder, check->condition, check->literals, &formulas->checks[i]))
            return false;
    }
    return table->partitioning.method == MKB_PARTITION_NONE ||
           bind(builder, table->partitioning.expression, NULL, &formulas->partition);
}

bool mkb_row_builder_open(struct mkb_row_builder *builder, struct mkb_session *session,
                          const struct mkb_table *table, struct mkb_error *err)
{
    *builder = (struct mkb_row_builder){.session = session,
                                        .table = table,
                                        .home = session->values.arena,
                                        .values = session->values,
                                        .eval = mkb_session_eval(session)};
    builder->values.arena = &builder->scratch;
    builder->values.err = err;
    builder->eval.values = &builder->values;
    builder->fields =
        mkb_arena_new(session->values.arena, struct mkb_slice, table->schema->column_count, err);
    builder->eval.rows[0] = builder->fields;
    return builder->fields && bind_formulas(builder, err);
}

void mkb_row_builder_report(const struct mkb_row_builder *builder)
{
    builder->session->values.used_zone |= builder->values.used_zone;
    builder->session->values.used_microseconds |= builder->values.used_microseconds;
}

void mkb_row_builder_close(struct mkb_row_builder *builder)
{
    if (builder->session)
        mkb_row_builder_report(builder);
    mkb_arena_free(&builder->scratch);
    mkb_buf_free(&builder->packed);
    mkb_buf_free(&builder->image);
}

void mkb_row_builder_next(struct mkb_row_builder *builder)
{
    mkb_arena_reset(&builder->scratch);
    builder->size = 0;
    builder->kept_counter = NULL;
}

/* Makes what was just packed the column's field. */
static bool keep_packed(struct mkb_row_builder *builder, uint32_t column)
{
    builder->size += builder->packed.size;
    return mkb_arena_move(&builder->scratch, &builder->packed, &builder->fields[column],
                          builder->values.err);
}

static bool check_srid(const struct mkb_row_builder *builder, uint32_t column)
{
    const struct mkb_column *definition = &builder->table->schema->columns[column];
    struct mkb_slice field = builder->fields[column];
    uint32_t wanted = builder->table->rules[column].srid;

    if (field.size >= definition->type.prefix_size + sizeof wanted &&
        mkb_load_le(field.data + definition->type.prefix_size, sizeof wanted) == wanted)
        return true;
    return mkb_fail_sql(builder->values.err, ER_WRONG_SRID_FOR_COLUMN,
                        "The SRID of the geometry does not match the SRID of the column '%.*s'",
                        MKB_SHOW(definition->name));
}

/* For a value that the server could not store: an address is NULL, and a vector stays as it is. */
static bool set_nothing(struct mkb_row_builder *builder, uint32_t column)
{
    const struct mkb_column *definition = &builder->table->schema->columns[column];

    if (mkb_type_is_address(&definition->type)) {
        builder->fields[column] = (struct mkb_slice){0};
        if (definition->nullable)
            return true;
    }
    return builder->fields[column].data || mkb_row_builder_set_implicit(builder, column);
}

bool mkb_row_builder_set(struct mkb_row_builder *builder, uint32_t column,
                         const struct mkb_value *value)
{
    const struct mkb_column *definition = &builder->table->schema->columns[column];

    if (value->kind == MKB_VALUE_NULL) {
        builder->fields[column] = (struct mkb_slice){0};
        return true;
    }
    /* The log would refuse it too, but only after gigabytes of copies. */
    if (value->kind == MKB_VALUE_STRING && builder->size + value->bytes.size > LARGEST_ROW)
        return mkb_fail(builder->values.err, MKB_INVALID,
                        "with column '%.*s' the row is over 1 GiB, the most that an event holds",
                        MKB_SHOW(definition->name));
    if (!mkb_value_pack(&builder->values, &definition->type, value, &builder->packed)) {
        builder->packed.size = 0;
        mkb_error_append(builder->values.err, " for column '%.*s'", MKB_SHOW(definition->name));
        return false;
    }
    if (!builder->packed.size)
        return set_nothing(builder, column);
    return keep_packed(builder, column) &&
           (!builder->table->rules[column].has_srid || check_srid(builder, column));
}

bool mkb_row_builder_compute(struct mkb_row_builder *builder, uint32_t column)
{
    struct mkb_value value;

    return (mkb_expr_eval(&builder->eval, builder->formulas.columns[column], &value) &&
            mkb_row_builder_set(builder, column, &value)) ||
           fail_in_definition(builder->values.err);
}

bool mkb_row_builder_set_now(struct mkb_row_builder *builder, uint32_t column)
{
    mkb_temporal_pack_now(&builder->values, &builder->table->schema->columns[column].type,
                          &builder->packed);
    return keep_packed(builder, column);
}

bool mkb_row_builder_set_implicit(struct mkb_row_builder *builder, uint32_t column)
{
    mkb_type_pack_implicit(&builder->table->schema->columns[column].type, &builder->packed);
    return keep_packed(builder, column);
}

bool mkb_row_builder_set_default(struct mkb_row_builder *builder, uint32_t column)
{
    const struct mkb_column_rules *rules = &builder->table->rules[column];

    if (rules->default_kind == MKB_DEFAULT_NOW) {
        builder->values.used_microseconds |=
            builder->table->schema->columns[column].type.kind == MKB_TYPE_DATETIME &&
            builder->session->dialect->has[MKB_DATETIME_NOW_READS_MICROSECONDS];
        return mkb_row_builder_set_now(builder, column);
    }
    /* It is bound only now, so that one which is not supported does no harm until it is needed. */
    if (rules->default_kind == MKB_DEFAULT_EXPRESSION)
        return (builder->formulas.columns[column] ||
                bind(builder, rules->default_expression, rules->literals,
                     &builder->formulas.columns[column])) &&
               mkb_row_builder_compute(builder, column);
    builder->fields[column] = rules->default_field;
    return true;
}

bool mkb_fail_no_default(const struct mkb_schema *schema, uint32_t column, struct mkb_error *err)
{
    return mkb_fail_sql(err, ER_NO_DEFAULT_FOR_FIELD, "Field '%.*s' doesn't have a default value",
                        MKB_SHOW(schema->columns[column].name));
}

/* For a column that a server leaves for later: it cannot fail the statement. */
static bool compute_spared(struct mkb_row_builder *builder, uint32_t column)
{
    struct mkb_error *err = builder->values.err;
    bool strict = builder->values.strict, done;

    builder->values.strict = false;
    done = mkb_row_builder_compute(builder, column);
    builder->values.strict = strict;
    if (done || err->status != MKB_SQL_ERROR)
        return done;
    *err = (struct mkb_error){0};
    return mkb_row_builder_set_implicit(builder, column);
}

bool mkb_row_builder_generate(struct mkb_row_builder *builder)
{
    const struct mkb_table *table = builder->table;

    for (uint32_t i = 0; builder->formulas.has_generated && i < table->schema->column_count; i++) {
        const struct mkb_column *column = &table->schema->columns[i];

        if (!table->rules[i].generated)
            continue;
        if (!(!builder->needed || mkb_bit(builder->needed, i) ? mkb_row_builder_compute
                                                              : compute_spared)(builder, i))
            return false;
        if (builder->fields[i].data || column->nullable)
            continue;
        if (builder->values.strict)
            return mkb_fail_sql(builder->values.err, ER_BAD_NULL_ERROR,
                                "Column '%.*s' cannot be null", MKB_SHOW(column->name));
        if (!mkb_row_builder_set_implicit(builder, i))
            return false;
    }
    return true;
}

bool mkb_row_builder_read(struct mkb_row_builder *builder, const struct mkb_slice *fields,
                          const uint8_t *read, bool in_update)
{
    const struct mkb_table *table = builder->table;
    struct mkb_error *err = builder->values.err;

    memcpy(builder->fields, fields, table->schema->column_count * sizeof *fields);
    for (uint32_t i = 0; builder->values.strict && i < table->schema->column_count; i++) {
        if (!mkb_column_is_virtual(&table->rules[i]) || (read && !mkb_bit(read, i)) ||
            mkb_row_builder_compute(builder, i))
            continue;
        if (in_update || err->sql_code == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD ||
            err->status != MKB_SQL_ERROR)
            return false;
        *err = (struct mkb_error){0};
    }
    return true;
}

bool mkb_row_builder_check(struct mkb_row_builder *builder)
{
    const struct mkb_table *table = builder->table;
    const struct mkb_session *session = builder->session;

    for (uint32_t i = 0; i < table->check_count && session->settings.check_constraint_checks; i++) {
        struct mkb_value value = {0};
        double number = 1;

        if (!builder->formulas.checks[i])
            continue;
        if (!mkb_expr_eval(&builder->eval, builder->formulas.checks[i], &value) ||
            (value.kind != MKB_VALUE_NULL &&
             !mkb_value_to_double(&builder->values, &value, &number)))
            return fail_in_definition(builder->values.err);
        if (number == 0)
            return mkb_fail_sql(
                builder->values.err,
                session->dialect->has[MKB_ERRORS_ARE_MARIADBS] ? ER_MARIA_CONSTRAINT_FAILED
                                                               : ER_CHECK_CONSTRAINT_VIOLATED,
                "Check constraint '%.*s' is violated", MKB_SHOW(table->checks[i].name));
    }
    return true;
}

static bool find_partition(struct mkb_row_builder *builder, uint32_t *partition)
{
    struct mkb_value value, number = {0};

    if (!mkb_expr_eval(&builder->eval, builder->formulas.partition, &value) ||
        (value.kind != MKB_VALUE_NULL && !mkb_value_to_integer(&builder->values, &value, &number)))
        return fail_in_definition(builder->values.err);
    return mkb_partition_of(&builder->table->partitioning,
                            value.kind == MKB_VALUE_NULL ? NULL : &number.integer, partition,
                            builder->values.err);
}

bool mkb_row_builder_finish(struct mkb_row_builder *builder, struct mkb_slice *image,
                            uint32_t *partition)
{
    *partition = 0;
    if (builder->formulas.partition && !find_partition(builder, partition))
        return false;
    builder->kept_counter = &builder->table->kept_counters[*partition];
    builder->size = builder->image.size = 0;
    mkb_row_join(&builder->image, builder->table->schema, builder->fields, NULL);
    *image = mkb_buf_slice(&builder->image);
    return mkb_buf_check(&builder->image, builder->values.err);
}
