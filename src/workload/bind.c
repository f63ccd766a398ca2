/* From the names in a workload to tables and columns. */
#include "workload/plan.h"

/* Splits at the last dot outside backticks, and takes those off the second part. */
static struct mkb_slice take_last_name(struct mkb_slice *path)
{
    size_t start = path->size;

    for (bool quoted = false; start && (quoted || path->data[start - 1] != '.'); start--)
        quoted ^= path->data[start - 1] == '`';

    struct mkb_slice name = mkb_slice_after(*path, start);

    path->size = start ? start - 1 : 0;
    if (name.size >= 2 && name.data[0] == '`' && name.data[name.size - 1] == '`')
        return mkb_slice_of(name.data + 1, name.size - 2);
    return name;
}

static struct mkb_table *find_table(struct mkb_plan *plan, struct mkb_slice path)
{
    struct mkb_object_name name = {.name.text = take_last_name(&path)};

    if (path.size)
        name.database.text = take_last_name(&path);
    if (path.size) {
        mkb_fail(plan->err, MKB_INVALID, "a table is named as 'table' or 'database.table'");
        return NULL;
    }
    return mkb_session_table(plan->session, &name, plan->err);
}

static struct mkb_slice address_key(struct mkb_table *const *table)
{
    return mkb_slice_of((const void *)table, sizeof(void *));
}

static void note_roles(struct mkb_table_plan *added)
{
    const struct mkb_table *table = added->table;

    for (uint32_t i = 0; i < table->schema->key_count; i++) {
        const struct mkb_key *key = &table->schema->keys[i];

        for (uint32_t part = 0; key->unique && part < key->part_count; part++)
            added->columns[key->parts[part].column].in_unique_key = true;
    }
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        const struct mkb_foreign_key *key = table->foreign_keys.items[i];

        for (uint32_t part = 0; key->parent && part < key->column_count; part++)
            added->columns[key->columns[part]].in_foreign_key = true;
    }
    for (size_t i = 0; i < table->references.count; i++) {
        const struct mkb_foreign_key *key = table->references.items[i];

        for (uint32_t part = 0; part < key->column_count; part++)
            added->columns[key->parent_columns[part]].is_referenced = true;
    }
}

static struct mkb_table_plan *plan_for(struct mkb_plan *plan, struct mkb_table *table,
                                       const void *origin)
{
    struct mkb_map_entry *entry = mkb_map_insert(&plan->by_address, address_key(&table), plan->err);

    if (!entry || entry->pointer)
        return entry ? entry->pointer : NULL;

    struct mkb_table_plan *added = mkb_arena_new(&plan->arena, struct mkb_table_plan, 1, plan->err);

    if (!added || !mkb_list_push_in(&plan->arena, &plan->tables, added, plan->err))
        return NULL;
    added->table = table;
    added->origin = origin;
    added->generated = mkb_store_generated(table->rows);
    added->columns =
        mkb_arena_new(&plan->arena, struct mkb_column_plan, table->schema->column_count, plan->err);
    if (!added->columns)
        return NULL;
    note_roles(added);
    entry->pointer = added;
    return added;
}

static bool assign(struct mkb_plan *plan, struct mkb_statement_plan *statement, uint32_t column)
{
    struct mkb_table_plan *table = statement->table;
    struct mkb_column_plan *role = &table->columns[column];
    enum mkb_type_kind kind = table->table->schema->columns[column].type.kind;

    if (mkb_bit(statement->assigned, column))
        return true;
    mkb_set_bit(statement->assigned, column);
    statement->sets_parent |= role->in_foreign_key;
    statement->uses_zone |=
        kind == MKB_TYPE_TIMESTAMP ||
        (kind == MKB_TYPE_DATETIME && plan->session->dialect->has[MKB_DATETIME_STORE_USES_ZONE]);
    if (statement->given->operation == MKB_LOG_UPDATE) {
        role->assigned = true;
        /* The engine would look for the new parent of a stored row. */
        table->stored |= role->in_foreign_key && mkb_store_record_count(table->table->rows);
        table->rekeyed |= role->in_unique_key || role->is_referenced;
    }
    return mkb_list_push_in(&plan->arena, &statement->drawn, column, plan->err);
}

static bool refuse_generated(struct mkb_plan *plan, const struct mkb_table *table, uint32_t column)
{
    return !table->rules[column].generated ||
           mkb_fail(plan->err, MKB_INVALID,
                    "column '%.*s' is generated; name the columns that it is made from",
                    MKB_SHOW(table->schema->columns[column].name));
}

/* A new parent is a new value for every column of its foreign key. */
static bool assign_whole_keys(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    const struct mkb_table *table = statement->table->table;

    for (size_t done = 0; done < statement->drawn.count; done++) {
        for (size_t i = 0; i < table->foreign_keys.count; i++) {
            const struct mkb_foreign_key *key = table->foreign_keys.items[i];
            bool named = false;

            for (uint32_t n = 0; n < key->column_count; n++)
                named |= key->columns[n] == statement->drawn.items[done];
            for (uint32_t n = 0; named && n < key->column_count; n++) {
                if (!assign(plan, statement, key->columns[n]))
                    return false;
            }
        }
    }
    return true;
}

static bool assign_named(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    const struct mkb_table *table = statement->table->table;

    for (size_t i = 0; i < statement->given->set_count; i++) {
        const struct mkb_workload_text *name = &statement->given->set[i];
        uint32_t column = 0;

        if (!mkb_schema_need_column(table->schema, name->text, &column, plan->err) ||
            !refuse_generated(plan, table, column) || !assign(plan, statement, column))
            return mkb_plan_blame(plan, name->origin);
    }
    return assign_whole_keys(plan, statement);
}

static bool assign_usual(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    const struct mkb_table_plan *table = statement->table;
    bool inserts = statement->given->operation == MKB_LOG_INSERT;

    for (uint32_t i = 0; i < table->table->schema->column_count; i++) {
        const struct mkb_column_rules *rules = &table->table->rules[i];
        const struct mkb_column_plan *role = &table->columns[i];
        bool is_kept = role->in_unique_key || role->in_foreign_key || role->is_referenced ||
                       rules->auto_increment || rules->now_on_update;

        if (!rules->generated && (inserts || !is_kept) && !assign(plan, statement, i))
            return false;
    }
    return inserts || statement->drawn.count ||
           mkb_fail(plan->err, MKB_INVALID,
                    "every column of '%.*s' is part of a key or sets itself; name those to "
                    "change with 'set'",
                    MKB_SHOW_TABLE(table));
}

/* ON UPDATE CURRENT_TIMESTAMP */
static bool assign_stamped(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    struct mkb_table_plan *table = statement->table;
    size_t size = mkb_bitmap_size(table->table->schema->column_count);
    uint8_t *written = mkb_arena_alloc(&plan->arena, size, plan->err);

    if (!written)
        return false;
    statement->change.detail = &statement->detail;
    statement->detail.assigned = memcpy(written, statement->assigned, size);
    for (uint32_t i = 0; i < table->table->schema->column_count; i++) {
        if (!table->table->rules[i].now_on_update || mkb_bit(statement->assigned, i))
            continue;
        mkb_set_bit(written, i);
        table->rekeyed |= table->columns[i].in_unique_key || table->columns[i].is_referenced;
        if (!mkb_list_push_in(&plan->arena, &statement->stamped, i, plan->err))
            return false;
    }
    return true;
}

static bool bind_statement(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    const struct mkb_workload_statement *given = statement->given;
    struct mkb_table *table = find_table(plan, given->table.text);

    if (!table)
        return false;
    if (table->temporary)
        return mkb_fail(plan->err, MKB_INVALID, "'%.*s' is temporary, so its rows are not logged",
                        MKB_SHOW(table->schema->name));
    statement->table = plan_for(plan, table, given->table.origin);
    statement->assigned =
        statement->table
            ? mkb_arena_alloc(&plan->arena, mkb_bitmap_size(table->schema->column_count), plan->err)
            : NULL;
    if (!statement->assigned)
        return false;
    statement->change.operation = given->operation;
    statement->table->operations |= 1U << given->operation;
    if (given->operation == MKB_LOG_DELETE)
        return true;
    if (!(given->set_count ? assign_named : assign_usual)(plan, statement))
        return false;
    return given->operation == MKB_LOG_INSERT || assign_stamped(plan, statement);
}

static bool bind_shape(struct mkb_plan *plan, const struct mkb_workload_shape *given,
                       struct mkb_shape_plan *shape)
{
    shape->statement_count = given->statement_count;
    shape->statements =
        mkb_arena_new(&plan->arena, struct mkb_statement_plan, given->statement_count, plan->err);
    for (size_t i = 0; shape->statements && i < given->statement_count; i++) {
        shape->statements[i].given = &given->statements[i];
        if (!bind_statement(plan, &shape->statements[i]))
            return mkb_plan_blame(plan, given->statements[i].table.origin);
    }
    return shape->statements;
}

static bool bind_request(struct mkb_plan *plan, const struct mkb_workload_request *request)
{
    struct mkb_slice path = request->column.text, name = take_last_name(&path);
    uint32_t column = 0;

    if (!path.size)
        return mkb_fail(plan->err, MKB_INVALID, "name the column with its table, as 'table.%.*s'",
                        MKB_SHOW(name));

    struct mkb_table *table = find_table(plan, path);
    struct mkb_table_plan *target = table ? plan_for(plan, table, request->column.origin) : NULL;

    if (!target || !mkb_schema_need_column(table->schema, name, &column, plan->err) ||
        !refuse_generated(plan, table, column))
        return false;
    if (target->columns[column].request)
        return mkb_fail(plan->err, MKB_INVALID, "column '%.*s' has been given values already",
                        MKB_SHOW(name));
    if (target->columns[column].in_foreign_key &&
        (request->kind != MKB_REQUEST_DEFAULT || request->has_length))
        return mkb_fail(plan->err, MKB_INVALID,
                        "column '%.*s' takes its values from the parent of its foreign key; only "
                        "'nulls' can be set",
                        MKB_SHOW(name));
    target->columns[column].request = request;
    return true;
}

static bool bind_parents(struct mkb_plan *plan, struct mkb_table_plan *child)
{
    for (size_t i = 0; i < child->table->foreign_keys.count; i++) {
        const struct mkb_foreign_key *key = child->table->foreign_keys.items[i];

        if (!key->parent && plan->session->settings.foreign_key_checks &&
            mkb_table_plan_has(child, MKB_LOG_INSERT))
            return mkb_fail(plan->err, MKB_INVALID,
                            "'%.*s' refers to '%.*s', which does not exist; create it first",
                            MKB_SHOW_TABLE(child), MKB_SHOW(key->parent_name));
        if (!key->parent)
            continue;

        struct mkb_parent_plan parent = {key, plan_for(plan, key->parent, child->origin)};

        if (!parent.parent || !mkb_list_push_in(&plan->arena, &child->parents, parent, plan->err))
            return false;
    }
    return true;
}

/* Those of a table whose deletes or updates reach its children. */
static bool bind_descendants(struct mkb_plan *plan, struct mkb_table_plan *parent)
{
    MKB_LIST(struct mkb_table_plan *) reached = {0};

    if (!mkb_list_push_in(&plan->arena, &reached, parent, plan->err))
        return false;
    while (reached.count) {
        const struct mkb_table *table = reached.items[--reached.count]->table;

        for (size_t i = 0; i < table->references.count; i++) {
            struct mkb_table_plan *child =
                plan_for(plan, table->references.items[i]->child, parent->origin);

            if (!child || (!child->is_descendant &&
                           !mkb_list_push_in(&plan->arena, &reached, child, plan->err)))
                return false;
            child->stored = child->is_descendant = true;
        }
    }
    parent->stored = true;
    return true;
}

bool mkb_plan_bind(struct mkb_plan *plan)
{
    const struct mkb_workload *workload = plan->workload;

    plan->shapes =
        mkb_arena_new(&plan->arena, struct mkb_shape_plan, workload->shape_count, plan->err);
    if (!plan->shapes)
        return false;
    for (size_t i = 0; i < workload->shape_count; i++) {
        if (!bind_shape(plan, &workload->shapes[i], &plan->shapes[i]))
            return false;
    }
    for (size_t i = 0, changed = plan->tables.count; i < changed; i++) {
        struct mkb_table_plan *table = plan->tables.items[i];
        bool reaches_children = table->table->references.count &&
                                (table->rekeyed || mkb_table_plan_has(table, MKB_LOG_DELETE));

        if (!bind_parents(plan, table) || (reaches_children && !bind_descendants(plan, table)))
            return mkb_plan_blame(plan, table->origin);
    }
    for (size_t i = 0; i < workload->request_count; i++) {
        if (!bind_request(plan, &workload->requests[i]))
            return mkb_plan_blame(plan, workload->requests[i].column.origin);
    }
    return true;
}
