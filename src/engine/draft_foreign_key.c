/* Foreign keys of a draft, and those of other tables that refer to the table that it alters. */
#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/draft.h"

/* InnoDB makes most of these checks itself where there is no dictionary, and has one error. */
static int malformed(const struct mkb_ddl *ddl, int code)
{
    return mkb_ddl_code(ddl, ER_CANNOT_ADD_FOREIGN, code, ER_CANT_CREATE_TABLE);
}

bool mkb_draft_add_foreign_key(struct mkb_draft *draft, const struct mkb_key_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_reference_def *references = &def->references;
    struct mkb_object_name parent = references->table;
    size_t count = def->parts.count;
    struct mkb_draft_foreign_key added = {.def = def};
    struct mkb_full_name full;
    struct mkb_slice *names =
        mkb_arena_new(&ddl->catalog->arena, struct mkb_slice, count, ddl->err);

    if (!parent.database.text.data)
        parent.database.text = draft->schema->database;
    added.columns = mkb_arena_new(ddl->scratch, struct mkb_name, count, ddl->err);
    if (!names || !added.columns || !mkb_ddl_resolve(ddl, &parent, &full))
        return false;
    if (references->columns.count && references->columns.count != count)
        return mkb_ddl_fail(ddl, def->offset, ER_WRONG_FK_DEF,
                            "the foreign key has %zu columns, but refers to %zu", count,
                            references->columns.count);
    for (size_t i = 0; i < count; i++) {
        added.columns[i] = def->parts.items[i].column;
        names[i] = (references->columns.count ? references->columns.items : added.columns)[i].text;
    }
    added.key = (struct mkb_foreign_key){
        .name = def->constraint.text.data || !ddl->has[MKB_FOREIGN_KEY_TAKES_INDEX_NAME]
                    ? def->constraint.text
                    : def->name.text,
        .column_count = count,
        .on_delete = references->on_delete,
        .on_update = references->on_update,
        .created = ++ddl->catalog->foreign_keys_made,
        .parent_database = full.database,
        .parent_name = full.name,
        .parent_column_names = names,
    };
    return mkb_list_push_in(ddl->scratch, &draft->foreign_keys, added, ddl->err);
}

bool mkb_draft_copy_foreign_keys(struct mkb_draft *draft, const struct mkb_table *table)
{
    struct mkb_ddl *ddl = draft->ddl;

    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        struct mkb_draft_foreign_key copy = {.key = *table->foreign_keys.items[i]};

        copy.columns =
            mkb_arena_new(ddl->scratch, struct mkb_name, copy.key.column_count, ddl->err);
        if (!copy.columns)
            return false;
        for (uint32_t j = 0; j < copy.key.column_count; j++) {
            const struct mkb_draft_column *heir = mkb_draft_heir(draft, copy.key.columns[j]);

            if (heir)
                copy.columns[j].text = heir->column.name;
        }
        if (!mkb_list_push_in(ddl->scratch, &draft->foreign_keys, copy, ddl->err))
            return false;
    }
    return true;
}

static bool can_refer(const struct mkb_type *child, const struct mkb_type *parent)
{
    if (mkb_type_is_short_string(child) && mkb_type_is_short_string(parent))
        return child->collation == parent->collation;
    if (child->kind == MKB_TYPE_INTEGER)
        return parent->kind == MKB_TYPE_INTEGER && child->width == parent->width &&
               child->is_unsigned == parent->is_unsigned;
    return child->kind == parent->kind;
}

static bool names_own_table(const struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    return mkb_slice_equal(key->parent_database, draft->schema->database) &&
           mkb_slice_equal(key->parent_name, draft->schema->name);
}

static bool check_parent_columns(struct mkb_draft *draft, struct mkb_foreign_key *key,
                                 const struct mkb_schema *parent)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool unique = ddl->has[MKB_FOREIGN_KEY_NEEDS_UNIQUE_PARENT];

    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_column *column = &draft->schema->columns[key->columns[i]];

        if (!mkb_schema_need_column(parent, key->parent_column_names[i], &key->parent_columns[i],
                                    ddl->err)) {
            ddl->err->sql_code = malformed(ddl, ER_FK_NO_COLUMN_PARENT);
            return false;
        }
        if (!can_refer(&column->type, &parent->columns[key->parent_columns[i]].type))
            return mkb_fail_sql(ddl->err, malformed(ddl, ER_FK_INCOMPATIBLE_COLUMNS),
                                "'%.*s' differs in type, sign or collation from '%.*s.%.*s', to "
                                "which it refers",
                                MKB_SHOW(column->name), MKB_SHOW(parent->name),
                                MKB_SHOW(key->parent_column_names[i]));
    }
    return mkb_schema_find_key(parent, key->parent_columns, key->column_count, unique,
                               &key->parent_key) ||
           mkb_fail_sql(
               ddl->err,
               malformed(ddl, unique ? ER_FK_NO_UNIQUE_INDEX_PARENT : ER_FK_NO_INDEX_PARENT),
               "'%.*s' has no %skey on the columns to which '%.*s' refers", MKB_SHOW(parent->name),
               unique ? "unique " : "", MKB_SHOW(key->name));
}

static bool check_parent(struct mkb_draft *draft, struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_table *parent =
        names_own_table(draft, key)
            ? &draft->table
            : mkb_catalog_table(ddl->catalog, NULL, key->parent_database, key->parent_name);

    if (parent && parent->partitioning.method)
        return mkb_fail_sql(ddl->err, malformed(ddl, ER_FOREIGN_KEY_ON_PARTITIONED),
                            "a foreign key cannot refer to a table with partitions");
    if (parent && parent->schema->transactional)
        return check_parent_columns(draft, key, parent->schema);
    if (!ddl->settings->foreign_key_checks)
        return true;
    if (parent)
        return mkb_fail_sql(ddl->err, malformed(ddl, ER_FK_CANNOT_OPEN_PARENT),
                            "a foreign key cannot refer to the MyISAM table '%.*s'",
                            MKB_SHOW(key->parent_name));
    mkb_catalog_need_table(ddl->catalog, NULL, key->parent_database, key->parent_name, ddl->err);
    if (ddl->err->status == MKB_SQL_ERROR)
        ddl->err->sql_code = malformed(ddl, ER_FK_CANNOT_OPEN_PARENT);
    return false;
}

static bool check_name(struct mkb_draft *draft, struct mkb_foreign_key *key, uint64_t *last)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_table *holder;
    bool taken;

    if (!key->name.data &&
        !mkb_constraint_name(ddl, draft->schema->name, "_ibfk_", ++*last, &key->name))
        return false;
    holder = mkb_database_get(draft->home, MKB_NAMES_OF_FOREIGN_KEYS, key->name);
    taken = holder && holder != draft->old;
    for (size_t i = 0; i < draft->table.foreign_keys.count; i++)
        taken |= mkb_same_name(draft->table.foreign_keys.items[i]->name, key->name);
    return !taken ||
           mkb_fail_sql(ddl->err,
                        mkb_ddl_code(ddl, ER_DUP_KEY, ER_FK_DUP_NAME, ER_CANT_CREATE_TABLE),
                        "the database has a foreign key '%.*s' already", MKB_SHOW(key->name));
}

/* InnoDB looks up a key's column by its place in the table, but among the stored columns only. */
static bool check_mistaken_key(struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    const struct mkb_schema *schema = draft->schema;
    uint32_t place = mkb_stored_columns_before(&draft->table, key->columns[0]);

    for (uint32_t i = 0; key->column_count == 1 && i < key->child_key; i++) {
        if (schema->keys[i].parts[0].column != place || schema->keys[i].parts[0].prefix ||
            !mkb_column_is_virtual(&draft->table.rules[place]))
            continue;
        if (can_refer(&schema->columns[place].type, &schema->columns[key->columns[0]].type))
            return mkb_refuse(draft->ddl->err,
                              "this server would take the key on '%.*s' for that of the "
                              "foreign key; declare virtual columns last",
                              MKB_SHOW(schema->columns[place].name));
        return mkb_fail_sql(draft->ddl->err, ER_CANNOT_ADD_FOREIGN,
                            "this server takes the key on '%.*s' for that of the "
                            "foreign key; declare virtual columns last",
                            MKB_SHOW(schema->columns[place].name));
    }
    return true;
}

static bool check_new(struct mkb_draft *draft, struct mkb_foreign_key *key, uint64_t *last)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (draft->table.temporary)
        return mkb_fail_sql(ddl->err, malformed(ddl, ER_CANNOT_ADD_FOREIGN),
                            "a temporary table can have no foreign key");
    if ((key->on_delete == MKB_REFERENCE_SET_DEFAULT ||
         key->on_update == MKB_REFERENCE_SET_DEFAULT) &&
        mkb_ddl_code(ddl, ER_CANNOT_ADD_FOREIGN, 0, 0))
        return mkb_fail_sql(ddl->err, ER_CANNOT_ADD_FOREIGN, "InnoDB has no SET DEFAULT");
    return check_name(draft, key, last) && check_parent(draft, key) &&
           (!ddl->has[MKB_FOREIGN_KEY_MISTAKES_VIRTUAL_KEYS] || check_mistaken_key(draft, key));
}

/* Turns the error for a dropped key into a refusal where the server would let the key go. Fails. */
static bool refuse_if_unchecked(const struct mkb_ddl *ddl)
{
    if (ddl->has[MKB_ALTERS_AS_MARIADB] && !ddl->settings->foreign_key_checks)
        mkb_refuse(ddl->err, "with foreign_key_checks off MariaDB drops a key that a foreign key "
                             "needs, which is not supported; drop the foreign key first");
    return false;
}

static bool find_columns(struct mkb_draft *draft, const struct mkb_draft_foreign_key *item,
                         struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    uint32_t *columns =
        mkb_arena_new(&ddl->catalog->arena, uint32_t, 2 * key->column_count, ddl->err);
    bool nulls =
        key->on_delete == MKB_REFERENCE_SET_NULL || key->on_update == MKB_REFERENCE_SET_NULL;

    if (!columns)
        return false;
    key->columns = columns;
    key->parent_columns = columns + key->column_count;
    for (uint32_t i = 0; i < key->column_count; i++) {
        if (!mkb_schema_find_column(draft->schema, item->columns[i].text, &columns[i]))
            return mkb_fail_sql(
                ddl->err,
                mkb_ddl_code(ddl, ER_DROP_INDEX_FK, ER_FK_COLUMN_CANNOT_DROP, ER_DROP_INDEX_FK),
                "the foreign key '%.*s' needs a column that is dropped", MKB_SHOW(key->name));
        if (nulls && !draft->schema->columns[columns[i]].nullable)
            return mkb_fail_sql(
                ddl->err, item->def ? malformed(ddl, ER_FK_COLUMN_NOT_NULL) : ER_FK_COLUMN_NOT_NULL,
                "'%.*s' is NOT NULL, so its foreign key cannot SET NULL",
                MKB_SHOW(item->columns[i].text));
    }
    return mkb_schema_find_key(draft->schema, columns, key->column_count, false, &key->child_key) ||
           mkb_fail_sql(ddl->err,
                        item->def ? malformed(ddl, ER_CANNOT_ADD_FOREIGN) : ER_DROP_INDEX_FK,
                        "the foreign key '%.*s' needs a key on its columns", MKB_SHOW(key->name)) ||
           (!item->def && refuse_if_unchecked(ddl));
}

/* The altered table has the column `origin` at one end of the key; `other` is at the other. */
static bool check_retyped(struct mkb_draft *draft, const struct mkb_foreign_key *key,
                          uint32_t origin, const struct mkb_type *other)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_draft_column *heir = mkb_draft_heir(draft, origin);
    const struct mkb_type *type = &heir->column.type;

    if (can_refer(type, other) || can_refer(type, &draft->old->schema->columns[origin].type) ||
        (!ddl->settings->foreign_key_checks && mkb_type_is_short_string(other) &&
         mkb_type_is_short_string(type)))
        return true;
    return mkb_ddl_fail(
        ddl, heir->offset,
        mkb_ddl_code(ddl, ER_ERROR_ON_RENAME, ER_FK_INCOMPATIBLE_COLUMNS, ER_ERROR_ON_RENAME),
        "'%.*s' no longer fits the foreign key '%.*s'", MKB_SHOW(heir->column.name),
        MKB_SHOW(key->name));
}

static bool check_kept(struct mkb_draft *draft, const struct mkb_foreign_key *old)
{
    for (uint32_t i = 0; old->parent && i < old->column_count; i++) {
        const struct mkb_type *other = &old->parent->schema->columns[old->parent_columns[i]].type;
        const struct mkb_draft_column *own =
            old->parent == draft->old ? mkb_draft_heir(draft, old->parent_columns[i]) : NULL;

        if (!check_retyped(draft, old, old->columns[i], own ? &own->column.type : other))
            return false;
    }
    return true;
}

bool mkb_draft_keeps_foreign_key(const struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (draft->foreign_keys.items[i].key.created == key->created)
            return true;
    }
    return key->child != draft->old;
}

/* A foreign key that refers to the altered table must find its columns and their key again. */
static bool check_referrer(struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    uint32_t *columns = mkb_arena_new(ddl->scratch, uint32_t, key->column_count, ddl->err), found;

    if (!columns)
        return false;
    if (!draft->schema->transactional)
        return mkb_fail_sql(ddl->err,
                            mkb_ddl_code(ddl, ER_ROW_IS_REFERENCED, ER_FK_CANNOT_CHANGE_ENGINE,
                                         ER_ROW_IS_REFERENCED_2),
                            "the foreign key '%.*s' needs InnoDB", MKB_SHOW(key->name));
    if (draft->table.partitioning.method)
        return mkb_fail_sql(ddl->err,
                            mkb_ddl_code(ddl, ER_ROW_IS_REFERENCED, ER_FOREIGN_KEY_ON_PARTITIONED,
                                         ER_ROW_IS_REFERENCED),
                            "the foreign key '%.*s' cannot refer to a table with partitions",
                            MKB_SHOW(key->name));
    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_draft_column *heir = mkb_draft_heir(draft, key->parent_columns[i]);
        const struct mkb_type *other = &key->child->schema->columns[key->columns[i]].type;

        if (!heir)
            return mkb_fail_sql(ddl->err, ER_FK_COLUMN_CANNOT_DROP_CHILD,
                                "the foreign key '%.*s' of '%.*s' needs '%.*s'",
                                MKB_SHOW(key->name), MKB_SHOW(key->child->schema->name),
                                MKB_SHOW(key->parent_column_names[i]));
        if (key->child == draft->old)
            other = &mkb_draft_heir(draft, key->columns[i])->column.type;
        if (!check_retyped(draft, key, key->parent_columns[i], other))
            return false;
        columns[i] = heir - draft->columns.items;
    }
    return mkb_schema_find_key(draft->schema, columns, key->column_count,
                               ddl->has[MKB_FOREIGN_KEY_NEEDS_UNIQUE_PARENT], &found) ||
           mkb_fail_sql(
               ddl->err,
               draft->schema->clustered
                   ? ER_DROP_INDEX_FK
                   : mkb_ddl_code(ddl, ER_ERROR_ON_RENAME, ER_DROP_INDEX_FK, ER_ERROR_ON_RENAME),
               "the foreign key '%.*s' of '%.*s' needs a key that is dropped", MKB_SHOW(key->name),
               MKB_SHOW(key->child->schema->name)) ||
           refuse_if_unchecked(ddl);
}

struct marks {
    const struct mkb_draft *draft;
    bool *follows; /* by column */
};

static bool is_marked(const void *context, const struct mkb_column_name *name)
{
    const struct marks *marks = context;
    const struct mkb_draft_column *column = mkb_draft_column(marks->draft, name->name.text);

    return column && marks->follows[column - marks->draft->columns.items];
}

/*
 * Sets `*stored` to a stored generated column whose value follows from the key's, if there is one.
 */
static bool find_stored_follower(struct mkb_draft *draft, const struct mkb_foreign_key *key,
                                 const struct mkb_draft_column **stored)
{
    struct marks marks = {
        draft, mkb_arena_new(draft->ddl->scratch, bool, draft->columns.count, draft->ddl->err)};

    for (uint32_t i = 0; marks.follows && i < key->column_count; i++)
        marks.follows[key->columns[i]] = true;
    for (size_t i = 0; marks.follows && i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (!mkb_expr_find_column(column->rules.generated, is_marked, &marks))
            continue;
        marks.follows[i] = true;
        *stored = column->rules.stored ? column : *stored;
    }
    return marks.follows;
}

/* InnoDB carries out a key's actions without the server, which alone can compute a column. */
static bool check_generated(struct mkb_draft *draft, const struct mkb_foreign_key *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool as_mariadb = ddl->has[MKB_ERRORS_ARE_MARIADBS];
    bool updates = mkb_action_cascades(key->on_update) || key->on_delete == MKB_REFERENCE_SET_NULL;
    const struct mkb_draft_column *stored = NULL;

    for (uint32_t i = 0; i < key->column_count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[key->columns[i]];

        if (column->rules.generated && updates)
            return mkb_ddl_fail(ddl, column->offset,
                                as_mariadb ? ER_MARIA_WRONG_FK_OPTION_FOR_GENERATED_COLUMN
                                           : ER_WRONG_FK_OPTION_FOR_GENERATED_COLUMN,
                                "a foreign key's action cannot change the generated column '%.*s'",
                                MKB_SHOW(column->column.name));
        if (mkb_column_is_virtual(&column->rules) && !as_mariadb)
            return mkb_ddl_fail(
                ddl, column->offset, malformed(ddl, ER_FK_CANNOT_USE_VIRTUAL_COLUMN),
                "the virtual column '%.*s' can have no foreign key", MKB_SHOW(column->column.name));
    }
    if (!updates && (as_mariadb || key->on_delete != MKB_REFERENCE_CASCADE))
        return true;
    return find_stored_follower(draft, key, &stored) &&
           (!stored ||
            mkb_ddl_fail(ddl, stored->offset,
                         mkb_ddl_code(ddl, draft->old ? ER_ERROR_ON_RENAME : ER_CANNOT_ADD_FOREIGN,
                                      ER_CANNOT_ADD_FOREIGN,
                                      ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED),
                         "the stored column '%.*s' cannot depend on a foreign key that cascades or "
                         "sets NULL",
                         MKB_SHOW(stored->column.name)));
}

static bool finish_foreign_key(struct mkb_draft *draft, const struct mkb_draft_foreign_key *item,
                               uint64_t *last)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_foreign_key *key =
        mkb_arena_new(&ddl->catalog->arena, struct mkb_foreign_key, 1, ddl->err);

    if (!key)
        return false;
    *key = item->key;
    key->parent = NULL;
    if (item->def)
        key->stored = key->listed = ++ddl->catalog->foreign_keys_made;
    else
        mkb_ddl_store_anew(ddl, key);
    if (draft->table.partitioning.method)
        return mkb_fail_sql(ddl->err, ER_FOREIGN_KEY_ON_PARTITIONED,
                            "a table with partitions can have no foreign key");
    if (!draft->schema->transactional)
        return item->def ||
               mkb_fail_sql(ddl->err,
                            mkb_ddl_code(ddl, ER_ROW_IS_REFERENCED, ER_FK_CANNOT_CHANGE_ENGINE,
                                         ER_ROW_IS_REFERENCED_2),
                            "the foreign key '%.*s' needs InnoDB", MKB_SHOW(key->name));

    return find_columns(draft, item, key) &&
           (item->def ? check_new(draft, key, last) : check_kept(draft, &item->key)) &&
           check_generated(draft, key) &&
           mkb_list_push_in(&ddl->catalog->arena, &draft->table.foreign_keys, key, ddl->err);
}

bool mkb_draft_finish_foreign_keys(struct mkb_draft *draft)
{
    const struct mkb_table *old = draft->old;
    uint64_t last = 0, number;

    for (size_t i = 0; old && i < old->foreign_keys.count; i++) {
        if (mkb_constraint_number(old->foreign_keys.items[i]->name, old->schema->name, "_ibfk_",
                                  &number))
            last = MKB_MAX(last, number);
    }
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        const struct mkb_draft_foreign_key *item = &draft->foreign_keys.items[i];

        if (!finish_foreign_key(draft, item, &last))
            return item->def && mkb_error_at_offset(draft->ddl->err, item->def->offset);
    }
    for (size_t i = 0; old && i < old->references.count; i++) {
        if (mkb_draft_keeps_foreign_key(draft, old->references.items[i]) &&
            !check_referrer(draft, old->references.items[i]))
            return false;
    }
    return true;
}
