/* Foreign keys at work: a child needs its parent, and a parent's change reaches its children. */
#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/locks_scan.h"
#include "engine/row_writer.h"
#include "engine/table_instances.h"

enum {
    DEEPEST_CASCADE = 15
};

/* The rows of one table whose key starts with the values that a row of another has. */
struct lookup {
    struct mkb_table *table;
    const struct mkb_key *key;
    struct mkb_buf sort_key;
    bool changes_rows;
    struct mkb_locking_scan scan; /* not opened if there can be no such row */
};

/* The field as a column of type `to` holds it; with no data if it does not fit. */
static bool convert(struct mkb_writer *writer, const struct mkb_type *to,
                    const struct mkb_type *from, struct mkb_slice field, struct mkb_slice *result)
{
    struct mkb_value_context values = writer->row.values;
    struct mkb_buf *packed = &writer->row.packed;
    struct mkb_value value;
    bool converted;

    *result = field;
    if (!field.data || (to->code == from->code && to->max_bytes == from->max_bytes &&
                        to->prefix_size == from->prefix_size))
        return true;
    values.strict = true;
    converted = mkb_value_unpack(&values, from, field, &value) &&
                mkb_value_pack(&values, to, &value, packed) && mkb_buf_check(packed, values.err) &&
                mkb_arena_copy(values.arena, mkb_buf_slice(packed), result, values.err);
    packed->size = 0;
    if (converted || values.err->status != MKB_SQL_ERROR)
        return converted;
    *values.err = (struct mkb_error){0};
    *result = (struct mkb_slice){0};
    return true;
}

/* `columns` of `fields`, a row of the writer's table, are looked for. */
static bool open_lookup(struct lookup *lookup, struct mkb_writer *writer,
                        const struct mkb_slice *fields, const uint32_t *columns, uint32_t count)
{
    const struct mkb_schema *schema = lookup->table->schema;
    struct mkb_error *err = writer->dml.err;
    struct mkb_key start = *lookup->key;
    struct mkb_slice *wanted =
        mkb_arena_new(&writer->row.scratch, struct mkb_slice, schema->column_count, err);
    struct mkb_range range = {.key = lookup->key};
    bool has_null = false;

    start.part_count = count;
    for (uint32_t i = 0; wanted && i < count; i++) {
        uint32_t column = start.parts[i].column;

        if (!convert(writer, &schema->columns[column].type,
                     &writer->table->schema->columns[columns[i]].type, fields[columns[i]],
                     &wanted[column]))
            return false;
        if (!wanted[column].data)
            return true;
    }
    if (!wanted || !mkb_row_sort_key(&lookup->sort_key, schema, &start, wanted, &has_null, err) ||
        !mkb_buf_check(&lookup->sort_key, err))
        return false;
    range.low = range.high = mkb_buf_slice(&lookup->sort_key);
    /* The SQL layer reads as a SELECT would. */
    range.unique =
        mkb_sql_handles_keys(writer) && lookup->key->unique && count == lookup->key->part_count;
    lookup->scan = (struct mkb_locking_scan){
        writer->dml.session,
        lookup->table,
        {mkb_sql_handles_keys(writer) ? MKB_SCAN_TO_READ : MKB_SCAN_FOR_RELATIVES,
         .owns = lookup->changes_rows, .fetches = lookup->changes_rows},
        err};
    return mkb_locking_scan_open(&lookup->scan, &range);
}

static bool next_row(struct lookup *lookup, struct mkb_found **row)
{
    *row = NULL;
    return !lookup->scan.scan || mkb_locking_scan_next(&lookup->scan, row);
}

static void close_lookup(struct lookup *lookup)
{
    mkb_locking_scan_free(&lookup->scan);
    mkb_buf_free(&lookup->sort_key);
}

static bool fail_constraint(const struct mkb_foreign_key *key, int code, struct mkb_error *err)
{
    return mkb_fail_sql(
        err, code, "Cannot %s row: the foreign key '%.*s' of %.*s, to %.*s, fails",
        code == ER_NO_REFERENCED_ROW_2 ? "add or update a child" : "delete or update a parent",
        MKB_SHOW(key->name), MKB_SHOW(key->child->schema->name), MKB_SHOW(key->parent_name));
}

static bool changes_column(const struct mkb_writer *writer, uint32_t column)
{
    return !mkb_fields_equal(writer->old[column], writer->row.fields[column]);
}

static bool changes_columns(const struct mkb_writer *writer, const uint32_t *columns,
                            uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (changes_column(writer, columns[i]))
            return true;
    }
    return false;
}

/* The SQL layer lets a row off for a NULL in any part of the index, not only in the foreign key. */
static bool has_null(const struct mkb_writer *writer, const struct mkb_foreign_key *key)
{
    const struct mkb_key *index = &writer->table->schema->keys[key->child_key];
    uint32_t count = mkb_sql_handles_keys(writer) ? index->part_count : key->column_count;

    for (uint32_t i = 0; i < count; i++) {
        if (!writer->row.fields[index->parts[i].column].data)
            return true;
    }
    return false;
}

/* InnoDB looks for the parent whenever it writes the entry of the child's key anew. */
static bool needs_parent(const struct mkb_writer *writer, const struct mkb_foreign_key *key)
{
    const struct mkb_schema *schema = writer->table->schema;

    if (has_null(writer, key))
        return false;
    if (!writer->updating || key == writer->through)
        return !writer->updating;
    if (mkb_sql_handles_keys(writer))
        return changes_columns(writer, key->columns, key->column_count);
    return mkb_writer_changes_key(writer, &schema->keys[key->child_key]) ||
           (schema->clustered && mkb_writer_changes_key(writer, schema->keys));
}

static bool is_own_parent(const struct mkb_slice *fields, const struct mkb_foreign_key *key)
{
    for (uint32_t i = 0; key->child == key->parent && i < key->column_count; i++) {
        struct mkb_slice field = fields[key->columns[i]];

        if (!field.data || !mkb_fields_equal(field, fields[key->parent_columns[i]]))
            return false;
    }
    return key->child == key->parent;
}

/* The SQL layer opens a table anew each time that it follows a key to the table itself. */
static void reopen_own(const struct mkb_writer *writer, const struct mkb_foreign_key *key)
{
    if (key->parent == key->child && mkb_sql_handles_keys(writer))
        mkb_instances_open_another(writer->dml.session, writer->table);
}

static bool check_parent(struct mkb_writer *writer, const struct mkb_foreign_key *key)
{
    struct lookup lookup = {key->parent, &key->parent->schema->keys[key->parent_key]};
    struct mkb_found *row;
    bool found;

    reopen_own(writer, key);
    found = open_lookup(&lookup, writer, writer->row.fields, key->columns, key->column_count) &&
            next_row(&lookup, &row) &&
            (row || fail_constraint(key, ER_NO_REFERENCED_ROW_2, writer->dml.err));

    close_lookup(&lookup);
    return found;
}

bool mkb_check_parents(struct mkb_writer *writer, uint32_t last_key)
{
    const struct mkb_table *table = writer->table;
    bool may_be_own = !writer->updating || !mkb_sql_handles_keys(writer);

    if (!writer->dml.session->settings.foreign_key_checks || writer->has_parents)
        return true;
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        const struct mkb_foreign_key *key = table->foreign_keys.items[i];

        if (key->child_key <= last_key && needs_parent(writer, key) &&
            !(may_be_own && is_own_parent(writer->row.fields, key)) &&
            !(key->parent ? check_parent(writer, key)
                          : fail_constraint(key, ER_NO_REFERENCED_ROW_2, writer->dml.err)))
            return false;
    }
    return true;
}

bool mkb_check_parents_first(struct mkb_writer *writer)
{
    const struct mkb_table *table = writer->table;
    struct mkb_slice *id, given;

    if (!table->foreign_keys.count || !mkb_sql_handles_keys(writer))
        return true;
    id = &writer->row.fields[table->has_auto_increment ? table->auto_increment_column : 0];
    given = *id;
    /* An id that is yet to be generated counts as 0. */
    if (table->has_auto_increment && !given.data)
        *id = table->rules[table->auto_increment_column].default_field;
    writer->has_parents = false;
    writer->has_parents = mkb_check_parents(writer, UINT32_MAX);
    *id = given;
    return writer->has_parents;
}

/* The child's new values: the parent's, or NULL. */
static bool follow_parent(struct mkb_writer *child, struct mkb_writer *parent, bool sets_null)
{
    const struct mkb_foreign_key *key = child->through;
    const struct mkb_schema *schema = child->table->schema;

    memcpy(child->row.fields, child->old, schema->column_count * sizeof *child->old);
    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_column *column = &schema->columns[key->columns[i]];
        struct mkb_slice *field = &child->row.fields[key->columns[i]];
        struct mkb_slice wanted = {0};

        if (!sets_null)
            wanted = parent->row.fields[key->parent_columns[i]];
        if (!convert(child, &column->type,
                     &parent->table->schema->columns[key->parent_columns[i]].type, wanted, field))
            return false;
        if (!field->data && (wanted.data || !column->nullable))
            return fail_constraint(key, ER_ROW_IS_REFERENCED_2, child->dml.err);
    }
    return mkb_row_builder_generate(&child->row);
}

static bool updates_children(const struct mkb_writer *parent, enum mkb_reference_action action)
{
    return parent->updating || action == MKB_REFERENCE_SET_NULL;
}

/* Lest it go round for ever, an update may not come back to a table that it updated. */
static bool comes_back(const struct mkb_writer *parent, const struct mkb_foreign_key *key,
                       enum mkb_reference_action action)
{
    for (const struct mkb_writer *each = parent; each; each = each->cause) {
        if (each->updating && each->table == key->child)
            return updates_children(parent, action);
    }
    return false;
}

static bool admit_depth(const struct mkb_writer *parent)
{
    const struct mkb_dialect *dialect = parent->dml.session->dialect;
    unsigned depth = 0;

    for (const struct mkb_writer *each = parent; each; each = each->cause)
        depth++;
    return depth < DEEPEST_CASCADE ||
           mkb_fail_sql(
               parent->dml.err,
               dialect->has[MKB_ERRORS_ARE_MARIADBS] ? ER_GET_ERRMSG : ER_FK_DEPTH_EXCEEDED,
               "Foreign key cascade delete/update exceeds max depth of %d", DEEPEST_CASCADE);
}

static bool cascade_rows(struct mkb_writer *child, struct mkb_writer *parent, struct lookup *lookup,
                         struct mkb_found *row, enum mkb_reference_action action)
{
    bool updates = updates_children(parent, action);

    if (!admit_depth(parent))
        return false;
    while (row) {
        struct mkb_found locked;

        if (!mkb_writer_next(child))
            return false;
        locked = mkb_record_read(row->record);
        mkb_row_split(child->table->schema, locked.image, child->old);
        if (updates ? !follow_parent(child, parent, action == MKB_REFERENCE_SET_NULL) ||
                          !mkb_writer_update(child, &locked)
                    : !mkb_writer_delete(child, &locked))
            return false;
        if (!next_row(lookup, &row))
            return false;
    }
    return true;
}

static bool use_child(struct mkb_session *session, struct mkb_table *child, struct mkb_error *err)
{
    while (!mkb_statement_use(session, child, true, err)) {
        if (!mkb_sit_out_wait(session, err))
            return false;
    }
    return true;
}

static bool cascade(struct mkb_writer *parent, const struct mkb_foreign_key *key,
                    struct lookup *lookup, struct mkb_found *row, enum mkb_reference_action action)
{
    struct mkb_session *session = parent->dml.session;
    struct mkb_arena *arena = session->values.arena;
    struct mkb_writer child;
    bool done;

    /* What the child's writer binds is not needed past the parent's row. */
    session->values.arena = &parent->row.scratch;
    done = mkb_writer_open(&child, &parent->dml, key->child, false);
    child.cause = parent;
    child.through = key;
    child.detail.reads_all_columns = true;
    done = done && use_child(session, key->child, parent->dml.err) &&
           cascade_rows(&child, parent, lookup, row, action);
    mkb_writer_close(&child);
    session->values.arena = arena;
    return done;
}

/* The virtual column that has this number among its like, if it has a key and changes. */
static const struct mkb_slice *changed_virtual(const struct mkb_writer *writer, uint32_t number)
{
    const struct mkb_schema *schema = writer->table->schema;

    for (uint32_t column = 0; column < schema->column_count; column++) {
        if (schema->columns[column].is_virtual && !number-- && changes_column(writer, column) &&
            mkb_table_indexes(writer->table, column))
            return &writer->row.fields[column];
    }
    return NULL;
}

/*
 * MySQL's InnoDB mistakes the nth virtual column for the nth of the primary key, and hands it on.
 */
static bool admit_virtual_columns(const struct mkb_writer *writer,
                                  const struct mkb_foreign_key *key)
{
    if (!writer->dml.session->dialect->has[MKB_CASCADES_TAKE_VIRTUAL_COLUMNS] ||
        mkb_sql_handles_keys(writer) || key->parent_key || !writer->table->schema->clustered)
        return true;
    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_slice *taken = changed_virtual(writer, i);
        uint32_t column = key->parent_columns[i];

        if (taken && writer->table->schema->columns[column].type.kind == MKB_TYPE_INTEGER &&
            taken->size > writer->old[column].size)
            return fail_constraint(key, ER_ROW_IS_REFERENCED_2, writer->dml.err);
        if (taken)
            return mkb_refuse(writer->dml.err,
                              "MySQL would cascade the value of an indexed virtual column, and "
                              "damage the child or crash; make the column STORED");
    }
    return true;
}

static bool act_on_child(struct mkb_writer *writer, const struct mkb_foreign_key *key)
{
    enum mkb_reference_action action = writer->updating ? key->on_update : key->on_delete;
    struct lookup lookup = {key->child, &key->child->schema->keys[key->child_key],
                            .changes_rows =
                                mkb_action_cascades(action) && !comes_back(writer, key, action)};
    struct mkb_found *row = NULL;
    bool done;

    /* InnoDB still finds the entry of the row that it is deleting. */
    if (!writer->updating && !mkb_action_cascades(action) && is_own_parent(writer->old, key))
        return fail_constraint(key, ER_ROW_IS_REFERENCED_2, writer->dml.err);
    done = open_lookup(&lookup, writer, writer->old, key->parent_columns, key->column_count) &&
           next_row(&lookup, &row);

    if (done && row && writer->replacing && mkb_sql_handles_keys(writer) &&
        action == MKB_REFERENCE_CASCADE && key->child->references.count)
        done =
            mkb_refuse(writer->dml.err,
                       "in this version, a cascade of REPLACE goes astray after the first table; "
                       "DELETE the row, then INSERT");
    if (done && row && writer->updating && action == MKB_REFERENCE_CASCADE)
        done = admit_virtual_columns(writer, key);
    if (done && row)
        done = lookup.changes_rows ? cascade(writer, key, &lookup, row, action)
                                   : fail_constraint(key, ER_ROW_IS_REFERENCED_2, writer->dml.err);
    close_lookup(&lookup);
    return done;
}

bool mkb_act_on_children(struct mkb_writer *writer)
{
    const struct mkb_table *table = writer->table;

    if (!writer->dml.session->settings.foreign_key_checks)
        return true;
    for (size_t i = 0; i < table->references.count; i++) {
        const struct mkb_foreign_key *key = table->references.items[i];

        /* The SQL layer takes the row that REPLACE puts in for the same parent if its key is. */
        bool may_stay = writer->updating || (writer->replacing && mkb_sql_handles_keys(writer));

        reopen_own(writer, key);
        if ((!may_stay || changes_columns(writer, key->parent_columns, key->column_count)) &&
            !act_on_child(writer, key))
            return false;
    }
    return true;
}
