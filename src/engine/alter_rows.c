/* What ALTER TABLE makes of a table's rows. */
#include "base/sql_error.h"
#include "engine/alter.h"
#include "engine/row_builder.h"
#include "store/beliefs.h"
#include "store/entries.h"

struct conversion {
    struct mkb_draft *draft;
    struct mkb_ddl *ddl;
    const struct mkb_table *old;
    struct mkb_table *table;
    const struct mkb_alter_plan *plan;
    bool copies;
    struct mkb_row_builder builder;
    uint64_t next_number; /* for the next row that needs an AUTO_INCREMENT value */
    uint64_t reserved_end, reservations, rows_expected;
};

bool mkb_alter_visit_rows(struct mkb_ddl *ddl, const struct mkb_table *table, const bool *skipped,
                          bool (*visit)(void *context, const struct mkb_slice *fields),
                          void *context)
{
    struct mkb_error *err = ddl->err;
    struct mkb_slice *fields =
        mkb_arena_new(ddl->scratch, struct mkb_slice, table->schema->column_count, err);
    struct mkb_scan *scan = fields ? mkb_scan_open(table->rows, &(struct mkb_range){0}, err) : NULL;
    struct mkb_found *row;
    bool ok = scan;

    while (ok && (ok = mkb_scan_next(scan, &row, err)) && row) {
        if (row->deleted || (skipped && skipped[row->partition]))
            continue;
        mkb_row_split(table->schema, row->image, fields);
        ok = mkb_check_cancel(ddl->session->engine->cancel, err) && visit(context, fields);
    }
    mkb_scan_close(scan);
    return ok;
}

static bool is_converted(const struct conversion *c, const struct mkb_draft_column *column)
{
    const struct mkb_type *type = &column->column.type;
    const struct mkb_type *old = &c->old->schema->columns[column->origin].type;

    /* In place the server leaves the values alone, but ours are packed and sorted by their type. */
    if (!c->copies)
        return mkb_type_is_string(type) && !mkb_type_keeps_bytes(type, old);
    if (type->kind == MKB_TYPE_GEOMETRY && old->kind == MKB_TYPE_GEOMETRY)
        return (type->geometry && type->geometry != old->geometry) || column->rules.has_srid;
    /* MariaDB then rounds what an earlier ALTER in place has left with too many digits. */
    if (mkb_type_is_real(type) && type->has_length && c->ddl->has[MKB_ALTERS_AS_MARIADB])
        return true;
    /* A copy stores dates anew, so that sql_mode's rules on zeros apply to them. */
    return !mkb_type_keeps_bytes(type, old) ||
           (mkb_type_has_date(type) &&
            (!c->ddl->has[MKB_ALTERS_AS_MARIADB] ||
             c->ddl->settings->sql_mode & (MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE)));
}

/* Between two such strings the server cuts without a second look, and has another error. */
static bool is_cut(const struct mkb_type *from, const struct mkb_type *to)
{
    return mkb_type_is_short_string(to) && from->kind == to->kind &&
           from->collation == to->collation &&
           (to->kind == MKB_TYPE_CHAR || from->prefix_size == to->prefix_size);
}

static bool store_converted(struct conversion *c, uint32_t index, const struct mkb_value *value)
{
    const struct mkb_type *from = value->origin, *to = &c->table->schema->columns[index].type;
    struct mkb_error *err = c->ddl->err;

    if (from->kind == MKB_TYPE_ENUM && to->kind == MKB_TYPE_ENUM && !value->ordinal) {
        c->builder.fields[index] = mkb_slice_of("\0", to->fixed_size);
        return true;
    }
    if (c->builder.values.strict && is_cut(from, to) &&
        mkb_charset_length(to->collation->charset, value->bytes) > to->length)
        return mkb_fail_sql(err, ER_WARN_DATA_TRUNCATED,
                            "a row's value is longer than the column's %" PRIu32 " characters",
                            (uint32_t)to->length);
    if (c->builder.values.strict && from->kind == MKB_TYPE_GEOMETRY &&
        to->kind == MKB_TYPE_VECTOR && value->bytes.size > to->max_bytes)
        return mkb_fail_sql(err, ER_DATA_TOO_LONG, "a row's geometry is longer than the vector");
    if (mkb_row_builder_set(&c->builder, index, value))
        return true;
    if (err->sql_code == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD && to->kind == MKB_TYPE_INTEGER &&
        c->ddl->has[MKB_ERRORS_ARE_MARIADBS])
        err->sql_code = ER_TRUNCATED_WRONG_VALUE;
    return false;
}

static bool convert_field(struct conversion *c, uint32_t index, struct mkb_slice field)
{
    const struct mkb_draft_column *column = &c->draft->columns.items[index];
    const struct mkb_type *from = &c->old->schema->columns[column->origin].type;
    struct mkb_value_context *values = &c->builder.values;
    bool used_zone = values->used_zone;
    struct mkb_value value;

    c->builder.fields[index] = field;
    if (!field.data || !is_converted(c, column))
        return true;
    if (!mkb_value_unpack(values, from, field, &value))
        return false;
    value.origin = from;
    if (!store_converted(c, index, &value))
        return mkb_error_at_offset(values->err, column->offset);
    /* MariaDB takes one TIMESTAMP to another as seconds since 1970. */
    if (from->kind == MKB_TYPE_TIMESTAMP && column->column.type.kind == MKB_TYPE_TIMESTAMP &&
        c->ddl->has[MKB_ALTERS_AS_MARIADB])
        values->used_zone = used_zone;
    return true;
}

static bool replace_null(struct conversion *c, uint32_t index)
{
    const struct mkb_draft_column *column = &c->draft->columns.items[index];
    bool copies = c->copies || c->ddl->has[MKB_ALTERS_AS_MARIADB];
    bool has_no_zero =
        column->column.type.kind == MKB_TYPE_GEOMETRY && !c->ddl->has[MKB_ALTERS_AS_MARIADB];

    if (column->column.type.kind == MKB_TYPE_TIMESTAMP && copies)
        return mkb_row_builder_set_now(&c->builder, index);
    if (mkb_ddl_is_strict(c->ddl) || has_no_zero)
        return mkb_ddl_fail(c->ddl, column->offset,
                            copies && !has_no_zero ? ER_WARN_DATA_TRUNCATED
                                                   : ER_INVALID_USE_OF_NULL,
                            "'%.*s' cannot become NOT NULL, since a row has NULL there",
                            MKB_SHOW(column->column.name));
    /* In place, MariaDB takes the default that the column had before. */
    if (!c->copies && column->kept && c->old->rules[column->origin].default_field.data &&
        !mkb_type_is_stored_apart(&column->column.type))
        return convert_field(c, index, c->old->rules[column->origin].default_field);
    if (column->column.type.kind != MKB_TYPE_ENUM)
        return mkb_row_builder_set_implicit(&c->builder, index);
    c->builder.fields[index] = mkb_slice_of("\0", column->column.type.fixed_size);
    return true;
}

static bool read_counter(struct conversion *c, const struct mkb_slice *fields, uint64_t *number)
{
    uint32_t index = c->table->auto_increment_column;
    struct mkb_value value = {0};

    if (fields[index].data &&
        !mkb_value_unpack(&c->builder.values, &c->table->schema->columns[index].type, fields[index],
                          &value))
        return false;
    *number = value.kind == MKB_VALUE_INT && value.integer < 0 ? 0 : value.natural;
    return true;
}

/*
 * A copy into InnoDB takes values in batches, as INSERT ... SELECT does, and loses those it leaves.
 */
static void reserve_number(struct conversion *c)
{
    if (c->next_number < c->reserved_end || !c->copies || !c->table->schema->transactional)
        return;
    if (!c->rows_expected)
        c->rows_expected = c->reservations
                               ? MKB_MIN(UINT64_C(1) << MKB_MIN(c->reservations, 16), 65535)
                               : mkb_store_count(c->old->rows);
    c->reservations++;
    c->reserved_end = c->next_number + c->rows_expected;
}

static bool number_row(struct conversion *c)
{
    uint32_t index = c->table->auto_increment_column;
    const struct mkb_draft_column *column = &c->draft->columns.items[index];
    struct mkb_slice field = c->builder.fields[index];
    bool keeps_zero = column->kept && (c->old->rules[column->origin].auto_increment ||
                                       c->ddl->settings->sql_mode & MKB_MODE_NO_AUTO_VALUE_ON_ZERO);
    uint64_t number;

    if (!field.data || (!keeps_zero && !mkb_load_le(field.data, field.size))) {
        struct mkb_value next = {MKB_VALUE_UINT, .natural = c->next_number};

        reserve_number(c);
        if (!mkb_row_builder_set(&c->builder, index, &next))
            return false;
    }
    c->rows_expected -= c->rows_expected > 0;
    if (!read_counter(c, c->builder.fields, &number))
        return false;
    if (number >= c->next_number)
        c->next_number = number + (number < UINT64_MAX);
    return true;
}

static bool fail_duplicate(struct mkb_ddl *ddl, const struct mkb_key *key)
{
    return mkb_fail_sql(ddl->err, ER_DUP_ENTRY,
                        "the table's rows hold a duplicate entry for key '%.*s'",
                        MKB_SHOW(key->name));
}

static bool complete_field(struct conversion *c, uint32_t index)
{
    const struct mkb_draft_column *column = &c->draft->columns.items[index];

    if (column->rules.generated || column->rules.auto_increment)
        return true;
    if (!column->kept && !mkb_row_builder_set_default(&c->builder, index))
        return false;
    return c->builder.fields[index].data || column->column.nullable || replace_null(c, index);
}

/* Only a copy evaluates all expressions. Elsewhere a bad value is left to fail its readers. */
static bool compute_fields(struct conversion *c)
{
    return mkb_row_builder_generate(&c->builder) &&
           (!c->copies || mkb_row_builder_check(&c->builder));
}

/* Marks the virtual columns that InnoDB computes for a new key. */
static bool mark_needed(struct conversion *c)
{
    const struct mkb_draft *draft = c->draft;
    uint8_t *needed =
        mkb_arena_new(c->ddl->scratch, uint8_t, draft->columns.count / 8 + 1, c->ddl->err);

    for (size_t i = 0; needed && i < draft->indexes.count; i++) {
        const struct mkb_key *key = &draft->indexes.items[i].index.key;
        bool is_built = draft->indexes.items[i].is_new || c->plan->method == MKB_ALTER_REBUILDS;

        for (uint32_t j = 0; is_built && j < key->part_count; j++) {
            if (mkb_column_is_virtual(&c->table->rules[key->parts[j].column]))
                mkb_set_bit(needed, key->parts[j].column);
        }
    }
    c->builder.needed = needed;
    return needed;
}

static bool copy_row(void *context, const struct mkb_slice *old_fields)
{
    struct conversion *c = context;
    const struct mkb_draft_column *columns = c->draft->columns.items;
    size_t count = c->draft->columns.count;
    struct mkb_written written;
    struct mkb_slice image;
    uint32_t partition;

    mkb_row_builder_next(&c->builder);
    for (uint32_t i = 0; i < count; i++) {
        c->builder.fields[i] = (struct mkb_slice){0};
        if (columns[i].kept && !columns[i].rules.generated &&
            !(convert_field(c, i, old_fields[columns[i].origin]) && complete_field(c, i)))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!columns[i].kept && !complete_field(c, i))
            return false;
    }
    if ((c->table->has_auto_increment && !number_row(c)) || !compute_fields(c))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!c->builder.fields[i].data && !columns[i].column.nullable)
            return mkb_ddl_fail(c->ddl, columns[i].offset, ER_BAD_NULL_ERROR,
                                "column '%.*s' cannot be null", MKB_SHOW(columns[i].column.name));
    }
    return mkb_row_builder_finish(&c->builder, &image, &partition) &&
           mkb_store_insert(c->table->rows, NULL, image, partition, &written, c->ddl->err) &&
           (!written.clash || fail_duplicate(c->ddl, written.clash));
}

static bool copy_rows(struct conversion *c)
{
    c->table->rows = mkb_store_new(c->table->schema, c->ddl->err);
    if (!c->table->rows)
        return false;
    if (mkb_alter_visit_rows(c->ddl, c->old, c->plan->emptied, copy_row, c) &&
        mkb_alter_check_parents(c->draft))
        return true;
    mkb_store_free(c->table->rows);
    return false;
}

static bool needs_each_row(const struct conversion *c, const struct mkb_draft_column *column)
{
    if (!column->kept)
        return column->rules.generated || column->rules.auto_increment ||
               column->rules.default_expression;
    return is_converted(c, column) ||
           (column->rules.generated &&
            (column->def || c->copies ||
             mkb_bit(c->builder.needed, column - c->draft->columns.items))) ||
           (!column->column.nullable && c->old->schema->columns[column->origin].nullable) ||
           (column->rules.auto_increment && !c->old->rules[column->origin].auto_increment);
}

static bool can_reshape(const struct conversion *c)
{
    const struct mkb_draft *draft = c->draft;

    if (c->plan->emptied || c->plan->spares_old_rows ||
        c->table->partitioning.partitions != c->old->partitioning.partitions ||
        c->table->schema->transactional != c->old->schema->transactional)
        return false;
    if (!c->copies && !c->table->schema->transactional)
        return true;
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (needs_each_row(c, &draft->columns.items[i]))
            return false;
    }
    if (!c->copies)
        return true;
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (draft->foreign_keys.items[i].def)
            return false;
    }
    return !c->table->check_count && c->table->schema->transactional;
}

static bool reshape_rows(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;
    size_t count = c->draft->columns.count;
    struct mkb_column_origin *origins =
        mkb_arena_new(ddl->scratch, struct mkb_column_origin, count, ddl->err);
    struct mkb_written written;

    if (!origins)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct mkb_draft_column *column = &c->draft->columns.items[i];

        if (!column->kept && !mkb_row_builder_set_default(&c->builder, i))
            return false;
        origins[i] = (struct mkb_column_origin){column->kept, column->origin, c->builder.fields[i]};
    }
    c->table->rows = c->old->rows;
    return mkb_store_reshape(c->table->rows, c->table->schema, origins, &written, ddl->err) &&
           (!written.clash || fail_duplicate(ddl, written.clash));
}

/* A new NOT NULL column with no default gives the old rows its implicit value, if that is valid. */
static bool check_implicit_values(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;

    for (size_t i = 0; i < c->draft->columns.count; i++) {
        const struct mkb_draft_column *column = &c->draft->columns.items[i];

        if (!mkb_alter_lacks_value(c->draft, column))
            continue;
        if (column->column.type.kind == MKB_TYPE_GEOMETRY)
            return mkb_ddl_fail(ddl, column->offset, ER_INVALID_USE_OF_NULL,
                                "the old rows would have no geometry");
        if ((mkb_ddl_is_strict(ddl) || ddl->has[MKB_ALTERS_AS_MARIADB]) &&
            ddl->settings->sql_mode & MKB_MODE_NO_ZERO_DATE)
            return mkb_ddl_fail(ddl, column->offset, ER_TRUNCATED_WRONG_VALUE,
                                "the old rows would get a zero date in '%.*s'; give it a default",
                                MKB_SHOW(column->column.name));
    }
    return true;
}

/* MariaDB sees from the types alone that one kind of address is no value of another. */
static bool check_assignable(struct conversion *c)
{
    for (size_t i = 0; mkb_ddl_is_strict(c->ddl) && i < c->draft->columns.count; i++) {
        const struct mkb_draft_column *column = &c->draft->columns.items[i];
        const struct mkb_type *to = &column->column.type;
        const struct mkb_type *from =
            column->kept ? &c->old->schema->columns[column->origin].type : to;

        if (mkb_type_is_address(to) && mkb_type_is_address(from) && from->kind != to->kind)
            return mkb_ddl_fail(c->ddl, column->offset, ER_MARIA_ILLEGAL_PARAMETER_DATA_TYPES,
                                "the values of '%.*s' cannot be cast to this type",
                                MKB_SHOW(column->column.name));
    }
    return true;
}

static bool convert(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;

    /* A MyISAM file keeps its holes unless it is copied. */
    if (!mkb_store_count(c->old->rows) && (c->copies || !mkb_store_file_size(c->old->rows)))
        return (c->table->rows = mkb_store_new(c->table->schema, ddl->err));
    if (!check_implicit_values(c) ||
        !mkb_row_builder_open(&c->builder, ddl->session, c->table, ddl->err))
        return false;
    c->builder.values.strict = mkb_ddl_is_strict(ddl);
    c->builder.values.alters = true;
    return (c->copies || mark_needed(c)) && (can_reshape(c) ? reshape_rows(c) : copy_rows(c));
}

/* InnoDB counts the rows after it has built something, or changed the columns. */
static void note_statistics(const struct conversion *c)
{
    uint32_t recounts = MKB_ADDS_STORED | MKB_DROPS_STORED | MKB_ADDS_VIRTUAL | MKB_DROPS_VIRTUAL |
                        (c->ddl->has[MKB_RENAMING_COLUMN_COUNTS_ROWS] ? MKB_RENAMES_COLUMN : 0);

    if (c->plan->method >= MKB_ALTER_BUILDS || c->plan->changes & recounts)
        mkb_store_note_analysis(c->table->rows, c->plan->method >= MKB_ALTER_REBUILDS);
    mkb_store_beliefs(c->table->rows)->has_layout_page |=
        c->plan->method == MKB_ALTER_INSTANTLY && c->ddl->has[MKB_INSTANT_LAYOUT_TAKES_PAGE] &&
        c->plan->changes & (MKB_MOVES_STORED | MKB_DROPS_STORED) && mkb_store_count(c->table->rows);
    if (c->copies)
        mkb_store_note_copy(c->table->rows);
}

bool mkb_alter_rows(struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    struct conversion c = {
        .draft = draft,
        .ddl = draft->ddl,
        .old = draft->old,
        .table = &draft->table,
        .plan = plan,
        .copies = plan->method == MKB_ALTER_COPIES,
        .next_number = draft->table.next_auto_increment,
    };
    bool ok = check_assignable(&c) && convert(&c);

    if (ok && !c.copies)
        mkb_store_inherit_ghosts(draft->table.rows, draft->old->rows);
    if (ok)
        note_statistics(&c);
    mkb_row_builder_close(&c.builder);
    draft->table.next_auto_increment = MKB_MAX(c.next_number, c.reserved_end);
    return ok;
}
