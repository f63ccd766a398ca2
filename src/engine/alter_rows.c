/* What ALTER TABLE makes of a table's rows. */
#include "base/sql_error.h"
#include "engine/alter.h"
#include "engine/row_builder.h"

struct conversion {
    struct mkb_draft *draft;
    struct mkb_ddl *ddl;
    const struct mkb_table *old;
    struct mkb_table *table;
    enum mkb_alter_method method;
    const bool *emptied;
    struct mkb_row_builder builder;
    struct mkb_slice *old_fields;
    uint64_t next_number; /* for the next row that needs an AUTO_INCREMENT value */
    uint64_t reserved_end, reservations, rows_expected;
};

/* Calls `visit` with the fields of each row. */
static bool for_each_row(struct conversion *c, const struct mkb_table *table,
                         struct mkb_slice *fields, const void *context,
                         bool (*visit)(struct conversion *, const struct mkb_slice *, const void *))
{
    struct mkb_error *err = c->ddl->err;
    mkb_cancel_flag cancel = c->ddl->session->engine->cancel;
    struct mkb_scan *scan = mkb_scan_open(table->rows, &(struct mkb_range){0}, err);
    struct mkb_found *row;
    bool ok = scan;

    while (ok && (ok = mkb_scan_next(scan, &row, err)) && row) {
        if (row->deleted || (table == c->old && c->emptied && c->emptied[row->partition]))
            continue;
        mkb_row_split(table->schema, row->image, fields);
        mkb_row_builder_next(&c->builder);
        ok = mkb_check_cancel(cancel, err) && visit(c, fields, context);
    }
    if (scan)
        mkb_scan_close(scan);
    return ok;
}

/* A copy stores dates anew, so that sql_mode's rules on zeros apply to them. */
static bool is_converted(const struct conversion *c, const struct mkb_draft_column *column)
{
    const struct mkb_type *type = &column->column.type;

    return !mkb_type_keeps_bytes(type, &c->old->schema->columns[column->origin].type) ||
           (c->method == MKB_ALTER_COPIES && mkb_type_has_date(type) &&

            c->ddl->has[MKB_COPY_STORES_DATES_ANEW]);
}

static bool convert_field(struct conversion *c, uint32_t index, struct mkb_slice field)
{
    const struct mkb_draft_column *column = &c->draft->columns.items[index];
    const struct mkb_type *from = &c->old->schema->columns[column->origin].type;
    struct mkb_error *err = c->ddl->err;
    struct mkb_value value;

    c->builder.fields[index] = field;
    if (!field.data || !is_converted(c, column))
        return true;
    if (!mkb_value_unpack(&c->builder.values, from, field, &value))
        return false;
    if (mkb_row_builder_set(&c->builder, index, &value))
        return true;
    /* Between two strings of one kind the server cuts bytes, and reports that differently. */
    if (err->sql_code == ER_DATA_TOO_LONG && from->kind == column->column.type.kind &&
        from->kind != MKB_TYPE_BLOB && from->collation == column->column.type.collation)
        err->sql_code = ER_WARN_DATA_TRUNCATED;
    if (err->sql_code == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD &&
        column->column.type.kind == MKB_TYPE_INTEGER && c->ddl->has[MKB_ERRORS_ARE_MARIADBS])
        err->sql_code = ER_TRUNCATED_WRONG_VALUE;
    return mkb_error_at_offset(err, column->offset);
}

static bool replace_null(struct conversion *c, uint32_t index)
{
    const struct mkb_draft_column *column = &c->draft->columns.items[index];
    bool copies = c->method == MKB_ALTER_COPIES || c->ddl->has[MKB_NULLS_ARE_REPLACED_AS_IN_A_COPY];

    if (column->column.type.kind == MKB_TYPE_TIMESTAMP && copies)
        return mkb_row_builder_set_now(&c->builder, index);
    if (mkb_ddl_is_strict(c->ddl))
        return mkb_ddl_fail(c->ddl, column->offset,
                            copies ? ER_WARN_DATA_TRUNCATED : ER_INVALID_USE_OF_NULL,
                            "'%.*s' cannot become NOT NULL, since a row has NULL there",
                            MKB_SHOW(column->column.name));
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
    if (c->next_number < c->reserved_end || c->method != MKB_ALTER_COPIES ||
        !c->table->schema->transactional)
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

static bool copy_row(struct conversion *c, const struct mkb_slice *old_fields, const void *unused)
{
    const struct mkb_draft_column *columns = c->draft->columns.items;
    size_t count = c->draft->columns.count;
    struct mkb_written written;
    struct mkb_slice image;
    uint32_t partition;

    (void)unused;
    for (uint32_t i = 0; i < count; i++) {
        c->builder.fields[i] = (struct mkb_slice){0};
        if (columns[i].kept && !columns[i].rules.generated &&
            !convert_field(c, i, old_fields[columns[i].origin]))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!complete_field(c, i))
            return false;
    }
    if ((c->table->has_auto_increment && !number_row(c)) || !mkb_row_builder_generate(&c->builder))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!c->builder.fields[i].data && !columns[i].column.nullable)
            return mkb_ddl_fail(c->ddl, columns[i].offset, ER_BAD_NULL_ERROR,
                                "column '%.*s' cannot be null", MKB_SHOW(columns[i].column.name));
    }
    return mkb_row_builder_check(&c->builder) &&
           mkb_row_builder_finish(&c->builder, &image, &partition) &&
           mkb_store_insert(c->table->rows, NULL, image, partition, &written, c->ddl->err) &&
           (!written.clash || fail_duplicate(c->ddl, written.clash));
}

struct reference {
    const struct mkb_foreign_key *key;
    const struct mkb_table *parent;
    struct mkb_slice *parent_fields;
};

/* A child's value may be packed differently from its parent's: CHAR and VARCHAR can be paired. */
static bool fill_parent_fields(struct conversion *c, const struct reference *reference,
                               const struct mkb_slice *fields)
{
    const struct mkb_foreign_key *key = reference->key;

    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_type *from = &c->table->schema->columns[key->columns[i]].type;
        const struct mkb_type *to =
            &reference->parent->schema->columns[key->parent_columns[i]].type;
        struct mkb_slice field = fields[key->columns[i]];
        if (from->kind == MKB_TYPE_VARCHAR && to->kind == MKB_TYPE_CHAR &&
            c->ddl->has[MKB_DATA_DICTIONARY])
            return mkb_refuse(c->ddl->err,
                              "whether the rows of a VARCHAR column find their CHAR parents "
                              "depends on padding; give both columns one type");

        size_t size = field.size - from->prefix_size;
        uint8_t *packed = mkb_arena_alloc(&c->builder.scratch, to->prefix_size + size, c->ddl->err);

        if (!packed)
            return false;
        mkb_store_le(packed, size, to->prefix_size);
        memcpy(packed + to->prefix_size, field.data + from->prefix_size, size);
        reference->parent_fields[key->parent_columns[i]] =
            mkb_slice_of(packed, to->prefix_size + size);
    }
    return true;
}

static bool find_parent(struct conversion *c, const struct mkb_slice *fields, const void *context)
{
    const struct reference *reference = context;
    const struct mkb_foreign_key *key = reference->key;
    const struct mkb_schema *parent = reference->parent->schema;
    struct mkb_range range = {&parent->keys[key->parent_key]};
    struct mkb_key start = {.parts = range.key->parts, .part_count = key->column_count};
    struct mkb_buf *sought = &c->builder.packed;
    struct mkb_error *err = c->ddl->err;
    struct mkb_found *row = NULL;
    struct mkb_scan *scan;
    bool has_null, ok;

    sought->size = 0;
    for (uint32_t i = 0; i < key->column_count; i++) {
        if (!fields[key->columns[i]].data)
            return true;
    }
    if (!fill_parent_fields(c, reference, fields) ||
        !mkb_row_sort_key(sought, parent, &start, reference->parent_fields, &has_null, err) ||
        !mkb_buf_check(sought, err))
        return false;
    range.low = range.high = mkb_buf_slice(sought);
    scan = mkb_scan_open(reference->parent->rows, &range, err);
    if (!scan)
        return false;
    ok = mkb_scan_next(scan, &row, err) &&
         (row || mkb_fail_sql(err, ER_NO_REFERENCED_ROW_2,
                              "a row has no parent under the foreign key '%.*s'",
                              MKB_SHOW(reference->key->name)));
    mkb_scan_close(scan);
    return ok;
}

static bool check_parents(struct conversion *c, const struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = c->ddl;
    const struct mkb_table *parent =
        mkb_catalog_table(ddl->catalog, NULL, key->parent_database, key->parent_name);
    struct reference reference = {key, parent == c->old ? c->table : parent};

    reference.parent_fields = mkb_arena_new(ddl->scratch, struct mkb_slice,
                                            reference.parent->schema->column_count, ddl->err);
    if (!reference.parent_fields)
        return false;
    return for_each_row(c, c->table, c->builder.fields, &reference, find_parent);
}

static bool copy_rows(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;
    bool ok;

    c->old_fields =
        mkb_arena_new(ddl->scratch, struct mkb_slice, c->old->schema->column_count, ddl->err);
    if (!c->old_fields || !(c->table->rows = mkb_store_new(c->table->schema, ddl->err)))
        return false;
    ok = for_each_row(c, c->old, c->old_fields, NULL, copy_row);
    for (size_t i = 0; ok && i < c->table->foreign_keys.count; i++) {
        if (c->draft->foreign_keys.items[i].def && ddl->settings->foreign_key_checks)
            ok = check_parents(c, c->table->foreign_keys.items[i]);
    }
    if (!ok)
        mkb_store_free(c->table->rows);
    return ok;
}

static bool needs_each_row(const struct conversion *c, const struct mkb_draft_column *column)
{
    if (!column->kept)
        return column->rules.generated || column->rules.auto_increment ||
               column->rules.default_expression;
    return is_converted(c, column) || (column->def && column->rules.generated) ||
           (!column->column.nullable && c->old->schema->columns[column->origin].nullable) ||
           (column->rules.auto_increment && !c->old->rules[column->origin].auto_increment);
}

static bool can_reshape(const struct conversion *c)
{
    const struct mkb_draft *draft = c->draft;

    if (c->emptied || c->table->partitioning.partitions != c->old->partitioning.partitions ||
        c->table->schema->transactional != c->old->schema->transactional)
        return false;
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (needs_each_row(c, &draft->columns.items[i]))
            return false;
    }
    for (size_t i = 0; i < draft->checks.count; i++) {
        const struct mkb_draft_column *column =
            mkb_draft_column(draft, draft->checks.items[i].check.column);

        /* MariaDB adds a column with its CHECK instantly, and does not look at the rows. */
        if (draft->checks.items[i].is_new &&
            !(column && !column->kept && c->ddl->has[MKB_NEW_COLUMN_CHECK_SKIPS_ROWS]))
            return false;
    }
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (draft->foreign_keys.items[i].def && c->ddl->settings->foreign_key_checks)
            return false;
    }
    return true;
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

static bool pass_number(struct conversion *c, const struct mkb_slice *fields, const void *unused)
{
    uint64_t number;

    (void)unused;
    if (!read_counter(c, fields, &number))
        return false;
    c->next_number = MKB_MAX(c->next_number, number + (number < UINT64_MAX));
    return true;
}

/* A new NOT NULL column with no default gives the old rows its implicit value, if that is valid. */
static bool check_implicit_values(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;

    for (size_t i = 0; i < c->draft->columns.count; i++) {
        const struct mkb_draft_column *column = &c->draft->columns.items[i];
        enum mkb_type_kind kind = column->column.type.kind;

        if (column->kept || column->rules.default_kind != MKB_DEFAULT_NONE ||
            column->rules.generated || !ddl->has[MKB_IMPLICIT_VALUES_ARE_CHECKED])
            continue;
        if (kind == MKB_TYPE_GEOMETRY)
            return mkb_ddl_fail(ddl, column->offset, ER_INVALID_USE_OF_NULL,
                                "the old rows would have no geometry");
        if ((kind == MKB_TYPE_DATE || kind == MKB_TYPE_DATETIME) && mkb_ddl_is_strict(ddl) &&
            ddl->settings->sql_mode & MKB_MODE_NO_ZERO_DATE)
            return mkb_ddl_fail(ddl, column->offset, ER_TRUNCATED_WRONG_VALUE,
                                "the old rows would get a zero date in '%.*s'; give it a default",
                                MKB_SHOW(column->column.name));
    }
    return true;
}

static bool convert(struct conversion *c)
{
    struct mkb_ddl *ddl = c->ddl;
    bool counter_falls = c->table->has_auto_increment && c->old->has_auto_increment &&
                         c->next_number < c->old->next_auto_increment;

    if (!mkb_store_count(c->old->rows))
        return (c->table->rows = mkb_store_new(c->table->schema, ddl->err));
    if (!check_implicit_values(c) ||
        !mkb_row_builder_open(&c->builder, ddl->session, c->table, ddl->err))
        return false;
    c->builder.values.strict = mkb_ddl_is_strict(ddl);
    c->builder.values.alters = true;
    if (!can_reshape(c))
        return copy_rows(c);
    return reshape_rows(c) &&
           (!counter_falls || for_each_row(c, c->table, c->builder.fields, NULL, pass_number));
}

bool mkb_alter_rows(struct mkb_draft *draft, enum mkb_alter_method method, const bool *emptied)
{
    struct conversion c = {
        .draft = draft,
        .ddl = draft->ddl,
        .old = draft->old,
        .table = &draft->table,
        .method = method,
        .emptied = emptied,
        .next_number = draft->table.next_auto_increment,
    };
    bool ok = convert(&c);

    if (ok && c.builder.session)
        mkb_row_builder_report(&c.builder);
    mkb_row_builder_close(&c.builder);
    draft->table.next_auto_increment = MKB_MAX(c.next_number, c.reserved_end);
    return ok;
}
