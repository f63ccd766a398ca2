/* What foreign keys ask of an ALTER TABLE that copies. */
#include "base/sql_error.h"
#include "engine/alter.h"

static bool changes_data(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_column *old = &draft->old->schema->columns[column->origin];

    if (ddl->has[MKB_ALTERS_AS_MARIADB])
        return mkb_alter_retypes(draft, column) ||
               old->type.max_bytes != column->column.type.max_bytes;
    return ddl->settings->foreign_key_checks &&
           (mkb_alter_retypes(draft, column) || (old->nullable && !column->column.nullable) ||
            column->rules.auto_increment != draft->old->rules[column->origin].auto_increment);
}

static bool check_end(struct mkb_draft *draft, const struct mkb_foreign_key *key, bool is_parent)
{
    struct mkb_ddl *ddl = draft->ddl;

    for (uint32_t i = 0; mkb_draft_keeps_foreign_key(draft, key) && i < key->column_count; i++) {
        uint32_t origin = (is_parent ? key->parent_columns : key->columns)[i];
        struct mkb_slice name = draft->old->schema->columns[origin].name;
        const struct mkb_draft_column *heir = mkb_draft_heir(draft, origin);

        if (!heir)
            return mkb_fail_sql(
                ddl->err, is_parent ? ER_FK_COLUMN_CANNOT_DROP_CHILD : ER_FK_COLUMN_CANNOT_DROP,
                "the foreign key '%.*s' needs '%.*s'", MKB_SHOW(key->name), MKB_SHOW(name));
        if (!mkb_same_name(heir->column.name, name))
            return mkb_ddl_fail(ddl, heir->offset, ER_ALTER_OPERATION_NOT_SUPPORTED_REASON,
                                "the foreign key '%.*s' uses '%.*s', which an ALTER that copies "
                                "the table therefore cannot rename",
                                MKB_SHOW(key->name), MKB_SHOW(name));
        if (changes_data(draft, heir))
            return mkb_ddl_fail(
                ddl, heir->offset,
                is_parent ? ER_FK_COLUMN_CANNOT_CHANGE_CHILD : ER_FK_COLUMN_CANNOT_CHANGE,
                "the foreign key '%.*s' uses '%.*s', whose type therefore cannot change",
                MKB_SHOW(key->name), MKB_SHOW(name));
    }
    return true;
}

bool mkb_alter_check_key_ends(struct mkb_draft *draft)
{
    const struct mkb_table *old = draft->old;
    bool ok = true;

    for (size_t i = 0; ok && i < old->references.count; i++)
        ok = check_end(draft, old->references.items[i], true);
    for (size_t i = 0; ok && i < old->foreign_keys.count; i++)
        ok = check_end(draft, old->foreign_keys.items[i], false);
    return ok;
}

struct reference {
    struct mkb_ddl *ddl;
    const struct mkb_foreign_key *key;
    const struct mkb_table *child, *parent;
    struct mkb_slice *parent_fields;
    struct mkb_arena packed; /* what `parent_fields` point to */
    struct mkb_buf sought;
};

/* A child's value may be packed differently from its parent's: CHAR and VARCHAR can be paired. */
static bool fill_parent_fields(struct reference *reference, const struct mkb_slice *fields)
{
    const struct mkb_foreign_key *key = reference->key;
    struct mkb_ddl *ddl = reference->ddl;

    mkb_arena_reset(&reference->packed);
    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_type *from = &reference->child->schema->columns[key->columns[i]].type;
        const struct mkb_type *to =
            &reference->parent->schema->columns[key->parent_columns[i]].type;
        struct mkb_slice bytes = mkb_slice_after(fields[key->columns[i]], from->prefix_size);
        uint8_t *packed;

        if (from->kind == MKB_TYPE_VARCHAR && to->kind == MKB_TYPE_CHAR &&
            ddl->has[MKB_DATA_DICTIONARY])
            return mkb_refuse(ddl->err,
                              "whether the rows of a VARCHAR column find their CHAR parents "
                              "depends on padding; give both columns one type");
        packed = mkb_arena_alloc(&reference->packed, to->prefix_size + bytes.size, ddl->err);
        if (!packed)
            return false;
        mkb_store_le(packed, bytes.size, to->prefix_size);
        memcpy(packed + to->prefix_size, bytes.data, bytes.size);
        reference->parent_fields[key->parent_columns[i]] =
            mkb_slice_of(packed, to->prefix_size + bytes.size);
    }
    return true;
}

static bool find_parent(void *context, const struct mkb_slice *fields)
{
    struct reference *reference = context;
    const struct mkb_foreign_key *key = reference->key;
    const struct mkb_schema *parent = reference->parent->schema;
    struct mkb_range range = {&parent->keys[key->parent_key]};
    struct mkb_key start = {.parts = range.key->parts, .part_count = key->column_count};
    struct mkb_buf *sought = &reference->sought;
    struct mkb_error *err = reference->ddl->err;
    struct mkb_found *row = NULL;
    struct mkb_scan *scan;
    bool has_null, ok;

    sought->size = 0;
    for (uint32_t i = 0; i < key->column_count; i++) {
        if (!fields[key->columns[i]].data)
            return true;
    }
    if (!fill_parent_fields(reference, fields) ||
        !mkb_row_sort_key(sought, parent, &start, reference->parent_fields, &has_null, err) ||
        !mkb_buf_check(sought, err))
        return false;
    range.low = range.high = mkb_buf_slice(sought);
    scan = mkb_scan_open(reference->parent->rows, &range, err);
    if (!scan)
        return false;
    ok = mkb_scan_next(scan, &row, err) &&
         (row ||
          mkb_fail_sql(err, ER_NO_REFERENCED_ROW_2,
                       "a row has no parent under the foreign key '%.*s'", MKB_SHOW(key->name)));
    mkb_scan_close(scan);
    return ok;
}

static bool check_parents(struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_table *parent =
        mkb_catalog_table(ddl->catalog, NULL, key->parent_database, key->parent_name);
    struct reference reference = {ddl, key, &draft->table,
                                  parent == draft->old ? &draft->table : parent};
    bool ok;

    reference.parent_fields = mkb_arena_new(ddl->scratch, struct mkb_slice,
                                            reference.parent->schema->column_count, ddl->err);
    ok = reference.parent_fields &&
         mkb_alter_visit_rows(ddl, &draft->table, NULL, find_parent, &reference);
    mkb_arena_free(&reference.packed);
    mkb_buf_free(&reference.sought);
    return ok;
}

bool mkb_alter_check_parents(struct mkb_draft *draft)
{
    const mkb_foreign_keys *keys = &draft->table.foreign_keys;

    for (size_t i = 0; draft->ddl->settings->foreign_key_checks && i < keys->count; i++) {
        if (draft->foreign_keys.items[i].def && !check_parents(draft, keys->items[i]))
            return false;
    }
    return true;
}
