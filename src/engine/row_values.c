/* What the columns of a writer's new row get: assigned values, copies, defaults and NULLs. */
#include "base/sql_error.h"
#include "binlog/table_map.h"
#include "engine/row_writer.h"
#include "types/temporal.h"

static bool starts_as_number(struct mkb_slice text)
{
    size_t at = 0;

    while (at < text.size && text.data[at] && strchr(" +-.", text.data[at]))
        at++;
    return at < text.size && mkb_is_digit(text.data[at]);
}

/* A strict mode that can no longer fail the statement still stores no part of a bad number. */
static bool assign_decimal_text(struct mkb_writer *writer, uint32_t column,
                                const struct mkb_value *value)
{
    struct mkb_value_context strict = writer->row.values;
    const struct mkb_decimal *number;

    strict.strict = true;
    if (mkb_value_to_decimal(&strict, value, &number))
        return mkb_row_builder_set(&writer->row, column, value);
    if (strict.err->status != MKB_SQL_ERROR)
        return false;
    if (strict.dialect->has[MKB_ROWS_START_AS_THE_LAST] && !writer->fresh_rows)
        return mkb_refuse(strict.err, "for this bad number a server keeps what a MyISAM row held "
                                      "before; write a number");
    *strict.err = (struct mkb_error){0};
    /* From 8.0, text with no number at all is a zero. */
    if (!strict.dialect->has[MKB_ROWS_START_AS_THE_LAST] && !starts_as_number(value->bytes))
        return mkb_row_builder_set_implicit(&writer->row, column);
    return writer->row.fields[column].data || mkb_row_builder_set_implicit(&writer->row, column);
}

static bool is_strict_in_vain(const struct mkb_writer *writer)
{
    return !writer->row.values.strict && !writer->ignore &&
           (writer->row.values.sql_mode & MKB_MODE_STRICT_TRANS_TABLES);
}

static bool set_no_member(struct mkb_writer *writer, uint32_t column)
{
    static const uint8_t zero[2];

    writer->row.fields[column] =
        mkb_slice_of(zero, writer->table->schema->columns[column].type.fixed_size);
    return true;
}

bool mkb_writer_assign(struct mkb_writer *writer, uint32_t column, const struct mkb_value *value)
{
    const struct mkb_column_rules *rules = &writer->table->rules[column];
    const struct mkb_column *definition = &writer->table->schema->columns[column];
    enum mkb_type_kind kind = definition->type.kind;

    /* The empty string that stands for a bad value passes from one ENUM to another in any mode. */
    if (value && value->origin && value->origin->kind == MKB_TYPE_ENUM &&
        value->kind == MKB_VALUE_STRING && !value->ordinal && kind == MKB_TYPE_ENUM)
        return set_no_member(writer, column);
    if (value && kind == MKB_TYPE_DECIMAL && value->kind == MKB_VALUE_STRING &&
        is_strict_in_vain(writer))
        return assign_decimal_text(writer, column, value);
    if (value)
        return mkb_row_builder_set(&writer->row, column, value);
    if (rules->generated)
        return true;
    if (rules->default_kind == MKB_DEFAULT_NONE && kind == MKB_TYPE_GEOMETRY &&
        !definition->nullable && !writer->has_copies)
        return mkb_fail_sql(writer->dml.err, ER_CANT_CREATE_GEOMETRY_OBJECT,
                            "The geometry column '%.*s' has no default",
                            MKB_SHOW(definition->name));
    if (rules->default_kind == MKB_DEFAULT_NONE && !rules->auto_increment &&
        writer->row.values.strict && kind != MKB_TYPE_ENUM)
        return mkb_fail_no_default(writer->table->schema, column, writer->dml.err);
    return mkb_writer_check_default(writer, column) &&
           mkb_row_builder_set_default(&writer->row, column);
}

/* Whether MariaDB has a type that holds both: geometry and addresses go only with strings. */
static bool types_mix(const struct mkb_type *column, const struct mkb_bound *value)
{
    const struct mkb_type *given = value->kind == MKB_BOUND_COLUMN ? value->type : NULL;

    if (given && given->kind >= MKB_TYPE_GEOMETRY)
        return column->kind == given->kind || mkb_type_has_collation(column);
    return column->kind < MKB_TYPE_GEOMETRY || value->result == MKB_VALUE_NULL ||
           (value->result == MKB_VALUE_STRING && !(given && given->kind == MKB_TYPE_BIT));
}

bool mkb_writer_admit_type(const struct mkb_writer *writer, uint32_t column,
                           const struct mkb_bound *value)
{
    const struct mkb_session *session = writer->dml.session;
    const struct mkb_column *definition = &writer->table->schema->columns[column];

    return !session->dialect->has[MKB_ASSIGNMENTS_ARE_TYPE_CHECKED] ||
           !mkb_session_is_strict(session, writer->ignore) || types_mix(&definition->type, value) ||
           mkb_fail_sql(writer->dml.err, ER_MARIA_ILLEGAL_PARAMETER_DATA_TYPES,
                        "Cannot cast a value of this type in the assignment of '%.*s'",
                        MKB_SHOW(definition->name));
}

bool mkb_writer_check_default(struct mkb_writer *writer, uint32_t column)
{
    const struct mkb_session *session = writer->dml.session;
    const struct mkb_column_rules *rules = &writer->table->rules[column];
    const struct mkb_type *type = &writer->table->schema->columns[column].type;
    bool is_mysql = session->dialect->has[MKB_TIMESTAMP_DEFAULT_USES_ZONE], valid;
    struct mkb_value_context values;
    struct mkb_value date;

    if (!mkb_type_has_date(type) || (type->kind == MKB_TYPE_TIMESTAMP && is_mysql &&
                                     !session->settings.explicit_defaults_for_timestamp))
        return true;
    writer->row.values.used_zone |=
        is_mysql && type->kind == MKB_TYPE_TIMESTAMP &&
        (rules->default_kind == MKB_DEFAULT_NOW ||
         (rules->default_kind == MKB_DEFAULT_FIELD && rules->default_field.data));
    if (rules->default_kind != MKB_DEFAULT_FIELD || !rules->default_field.data ||
        !writer->row.values.strict)
        return true;
    values = writer->row.values;
    valid = mkb_value_unpack(&values, type, rules->default_field, &date) &&
            mkb_value_pack(&values, type, &date, &writer->row.packed);
    writer->row.packed.size = 0;
    if (!valid && values.err->status == MKB_SQL_ERROR &&
        session->running.statement->kind == MKB_STATEMENT_INSERT &&
        session->dialect->has[MKB_ERRORS_ARE_MARIADBS])
        values.err->sql_code = ER_MARIA_INVALID_DEFAULT_VALUE_FOR_FIELD;
    return valid;
}

bool mkb_writer_copies(const struct mkb_writer *writer, uint32_t column,
                       const struct mkb_bound *value)
{
    const struct mkb_type *type = &writer->table->schema->columns[column].type;
    const struct mkb_session *session = writer->dml.session;
    uint64_t date_checks =
        MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE | MKB_MODE_ALLOW_INVALID_DATES;

    if (!value || value->kind != MKB_BOUND_COLUMN || value->type->code != type->code)
        return false;
    if (value->type->scale != type->scale)
        return type->kind == MKB_TYPE_TIMESTAMP &&
               session->dialect->has[MKB_NOW_IS_STORED_AS_INSTANT];
    if (!mkb_type_has_date(type))
        return type->kind == MKB_TYPE_JSON ||
               (type->kind == MKB_TYPE_GEOMETRY &&
                (session->dialect->has[MKB_GEOMETRY_COPIES_ARE_UNCHECKED] ||
                 (type->geometry == value->type->geometry &&
                  session->dialect->has[MKB_LIKE_GEOMETRY_COPIES_ARE_UNCHECKED])));
    if (type->kind == MKB_TYPE_TIMESTAMP &&
        !(session->settings.explicit_defaults_for_timestamp &&
          session->dialect->has[MKB_COPIED_DATES_OBEY_SQL_MODE]))
        return true;
    return !(writer->row.values.sql_mode & date_checks);
}

bool mkb_writer_copy(struct mkb_writer *writer, uint32_t column, struct mkb_eval *eval,
                     const struct mkb_bound *value)
{
    bool reader_used_zone = eval->values->used_zone, used_zone = writer->row.values.used_zone, done;
    struct mkb_value instant;

    if (value->type->scale == writer->table->schema->columns[column].type.scale) {
        writer->row.fields[column] = eval->rows[value->source][value->column];
        return true;
    }
    done = mkb_expr_eval(eval, value, &instant) && mkb_writer_assign(writer, column, &instant);
    eval->values->used_zone = reader_used_zone;
    writer->row.values.used_zone = used_zone;
    return done;
}

bool mkb_writer_takes_now(const struct mkb_writer *writer, uint32_t column,
                          const struct mkb_expr *expr)
{
    const struct mkb_expr *digits =
        expr->kind == MKB_EXPR_CALL && expr->args.count == 1 ? expr->args.items[0] : NULL;

    return expr->kind == MKB_EXPR_CALL &&
           writer->table->schema->columns[column].type.kind == MKB_TYPE_TIMESTAMP &&
           writer->dml.session->dialect->has[MKB_NOW_IS_STORED_AS_INSTANT] &&
           (mkb_slice_is(expr->text, "NOW") || mkb_slice_is(expr->text, "CURRENT_TIMESTAMP")) &&
           (digits ? digits->kind == MKB_EXPR_INTEGER && digits->number <= MKB_MAX_FRACTION_DIGITS
                   : !expr->args.count);
}

bool mkb_writer_assign_now(struct mkb_writer *writer, uint32_t column, const struct mkb_expr *now)
{
    struct mkb_value_context *values = &writer->row.values;
    int64_t exact = values->now;
    bool used_microseconds, done;

    values->now =
        mkb_temporal_clock(values, now->args.count ? (uint8_t)now->args.items[0]->number : 0);
    used_microseconds = values->used_microseconds;
    done = mkb_row_builder_set_now(&writer->row, column);
    values->now = exact;
    values->used_microseconds = used_microseconds;
    return done;
}

bool mkb_writer_settle_null(struct mkb_writer *writer, uint32_t column, bool insists)
{
    const struct mkb_session *session = writer->dml.session;
    const struct mkb_column *definition = &writer->table->schema->columns[column];
    enum mkb_type_kind kind = definition->type.kind;

    if (definition->nullable || writer->row.fields[column].data ||
        writer->table->rules[column].generated)
        return true;
    if (kind == MKB_TYPE_TIMESTAMP && (!session->settings.explicit_defaults_for_timestamp ||
                                       session->dialect->has[MKB_NULL_TIMESTAMP_IS_ALWAYS_NOW]))
        return mkb_row_builder_set_now(&writer->row, column);
    if (kind == MKB_TYPE_GEOMETRY && session->dialect->has[MKB_GEOMETRY_HAS_NO_IMPLICIT_VALUE] &&
        !writer->defers_nulls)
        return mkb_fail_sql(writer->dml.err, ER_BAD_NULL_ERROR_NOT_IGNORED,
                            "The geometry column '%.*s' cannot be null",
                            MKB_SHOW(definition->name));
    if (writer->row.values.strict || (insists && !writer->ignore))
        return mkb_fail_sql(writer->dml.err, ER_BAD_NULL_ERROR, "Column '%.*s' cannot be null",
                            MKB_SHOW(definition->name));
    if (kind == MKB_TYPE_ENUM && session->dialect->has[MKB_NULL_ENUM_IS_EMPTY])
        return set_no_member(writer, column);
    return mkb_row_builder_set_implicit(&writer->row, column);
}

bool mkb_writer_settle_nulls(struct mkb_writer *writer, bool inserting, bool insists)
{
    const struct mkb_table *table = writer->table;

    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (!writer->row.fields[i].data && !(inserting && table->rules[i].auto_increment) &&
            !mkb_writer_settle_null(writer, i, insists))
            return false;
    }
    return true;
}

bool mkb_writer_admit_null(struct mkb_writer *writer, uint32_t column, bool insists)
{
    const struct mkb_session *session = writer->dml.session;
    bool becomes_now = writer->table->schema->columns[column].type.kind == MKB_TYPE_TIMESTAMP &&
                       !session->settings.explicit_defaults_for_timestamp;

    if (session->dialect->has[MKB_BEFORE_TRIGGERS_DEFER_NULLS]
            ? !writer->has_copies
            : !writer->defers_nulls || becomes_now)
        return mkb_writer_settle_null(writer, column, insists);
    mkb_writer_leave_null(writer, column);
    return true;
}

/*
 * MariaDB asks if as many columns are stored as are nullable, and so virtual ones can mislead it.
 */
static bool seems_all_nullable(const struct mkb_table *table)
{
    uint32_t stored = 0, nullable = 0;

    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        stored += !mkb_column_is_virtual(&table->rules[i]);
        nullable += table->schema->columns[i].nullable;
    }
    return stored == nullable;
}

void mkb_writer_plan_nulls(struct mkb_writer *writer, enum mkb_trigger_event event)
{
    const bool *has = writer->dml.session->dialect->has;
    unsigned deferring = mkb_trigger_bit(event, true);

    if (has[MKB_BEFORE_TRIGGERS_DEFER_NULLS])
        deferring =
            mkb_trigger_bit(MKB_TRIGGER_INSERT, true) | mkb_trigger_bit(MKB_TRIGGER_UPDATE, true);
    writer->defers_nulls = writer->triggers & (has[MKB_ANY_TRIGGER_DEFERS_NULLS] ? ~0U : deferring);
    writer->has_copies = writer->defers_nulls && has[MKB_BEFORE_TRIGGERS_DEFER_NULLS] &&
                         !seems_all_nullable(writer->table);
    if (writer->defers_nulls)
        mkb_writer_clear_left_nulls(writer);
}

/* A server computes a virtual column anew when it reads the row, which would then be another. */
static bool admit_stale_columns(struct mkb_writer *writer)
{
    const struct mkb_table *table = writer->table;
    struct mkb_row_builder *row = &writer->row;

    for (uint32_t i = 0; row->formulas.has_generated && i < table->schema->column_count; i++) {
        struct mkb_slice written = row->fields[i];

        if (!table->rules[i].generated || table->rules[i].stored)
            continue;
        if (!mkb_row_builder_compute(row, i))
            return false;
        if (!mkb_fields_equal(written, row->fields[i]))
            return mkb_refuse(writer->dml.err,
                              "in a table with triggers, a NULL for a NOT NULL column that '%.*s' "
                              "is generated from is not supported; give it a value",
                              MKB_SHOW(table->schema->columns[i].name));
    }
    return true;
}

bool mkb_writer_follow_settled(struct mkb_writer *writer)
{
    return writer->dml.session->dialect->has[MKB_GENERATED_COLUMNS_SEE_NULLS]
               ? admit_stale_columns(writer)
               : mkb_row_builder_generate(&writer->row);
}

bool mkb_writer_settle_deferred(struct mkb_writer *writer, enum mkb_trigger_event event,
                                bool insists, const uint8_t *missing)
{
    const struct mkb_table *table = writer->table;
    const bool *has = writer->dml.session->dialect->has;
    uint8_t by_trigger[MKB_MAX_COLUMNS / 8] = {0};
    bool settled = false;

    if (has[MKB_TRIGGER_NULLS_INSIST])
        mkb_triggers_mark_assigned(table, event, by_trigger);
    if (has[MKB_GENERATED_COLUMNS_SEE_NULLS] && !mkb_row_builder_generate(&writer->row))
        return false;
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (writer->row.fields[i].data || table->schema->columns[i].nullable ||
            (missing && (table->rules[i].auto_increment || mkb_bit(missing, i))))
            continue;
        if (mkb_bit(by_trigger, i) && writer->ignore && !writer->source)
            return mkb_refuse(writer->dml.err,
                              "a trigger makes '%.*s' NULL, at which a server silently drops the "
                              "rest of a statement with IGNORE; leave IGNORE out",
                              MKB_SHOW(table->schema->columns[i].name));
        if (!mkb_writer_settle_null(writer, i, insists || mkb_bit(by_trigger, i)))
            return false;
        settled = true;
    }
    return (has[MKB_GENERATED_COLUMNS_SEE_NULLS] && !settled) || mkb_writer_follow_settled(writer);
}

bool mkb_writer_generates(const struct mkb_writer *writer, uint32_t column, const uint8_t *written)
{
    const struct mkb_table *table = writer->table;

    if (!table->rules[column].generated)
        return false;
    if (writer->dml.session->dialect->has[MKB_STORED_COLUMNS_ARE_ALWAYS_WRITTEN])
        return table->rules[column].stored || mkb_table_indexes(table, column);
    if (!table->rules[column].stored && mkb_table_indexes(table, column))
        return true;
    for (uint32_t i = 0; written && i < table->schema->column_count; i++) {
        if (mkb_bit(written, i) &&
            mkb_bound_reads(writer->row.formulas.columns[column], MKB_SOURCE_TARGET, i))
            return true;
    }
    return !written;
}

void mkb_writer_mark_read(const struct mkb_writer *writer, const struct mkb_bound *bound,
                          uint8_t *written)
{
    for (size_t i = 0; i < bound->arg_count; i++)
        mkb_writer_mark_read(writer, bound->args[i], written);
    if (bound->kind != MKB_BOUND_COLUMN || bound->source != MKB_SOURCE_TARGET ||
        !writer->table->rules[bound->column].generated ||
        writer->table->rules[bound->column].stored || mkb_bit(written, bound->column) ||
        !writer->dml.session->dialect->has[MKB_READ_VIRTUAL_COLUMNS_ARE_WRITTEN])
        return;
    mkb_set_bit(written, bound->column);
    mkb_writer_mark_read(writer, writer->row.formulas.columns[bound->column], written);
}

void mkb_writer_spare_generated(struct mkb_writer *writer, const uint8_t *written)
{
    const struct mkb_session *session = writer->dml.session;
    bool as_rows = !session->running.by_text && !writer->table->temporary &&
                   (mkb_session_logs(session) ||
                    !session->dialect->has[MKB_STORED_COLUMNS_ARE_ALWAYS_WRITTEN]);

    if (!as_rows || session->settings.binlog_row_image == MKB_ROW_IMAGE_MINIMAL)
        writer->row.needed = written;
}

void mkb_writer_mark_generated(const struct mkb_writer *writer, uint8_t *written)
{
    for (uint32_t i = 0; i < writer->table->schema->column_count; i++) {
        if (!mkb_writer_generates(writer, i, written))
            continue;
        mkb_set_bit(written, i);
        mkb_writer_mark_read(writer, writer->row.formulas.columns[i], written);
    }
}

void mkb_writer_mark_written(const struct mkb_writer *writer, uint8_t *written)
{
    const struct mkb_table *table = writer->table;

    mkb_triggers_mark_written(table, MKB_TRIGGER_UPDATE, written);
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (table->rules[i].now_on_update)
            mkb_set_bit(written, i);
    }
    mkb_writer_mark_generated(writer, written);
}

bool mkb_writer_may_change_partition(const struct mkb_writer *writer)
{
    const struct mkb_bound *partition = writer->row.formulas.partition;

    for (uint32_t i = 0; partition && i < writer->table->schema->column_count; i++) {
        if (mkb_bit(writer->detail.assigned, i) && mkb_bound_reads(partition, MKB_SOURCE_TARGET, i))
            return true;
    }
    return false;
}

bool mkb_writer_reads_whole_rows(const struct mkb_writer *writer)
{
    const struct mkb_schema *schema = writer->table->schema;

    return writer->dml.session->dialect->has[MKB_PARTITIONS_ALWAYS_READ_WHOLE_ROWS] ||
           mkb_writer_may_change_partition(writer) ||
           (schema->key_count && mkb_key_has_any(schema->keys, writer->detail.assigned));
}

bool mkb_writer_differs(const struct mkb_writer *writer)
{
    for (uint32_t i = 0; i < writer->table->schema->column_count; i++) {
        if (!mkb_fields_equal(writer->old[i], writer->row.fields[i]))
            return true;
    }
    return false;
}
