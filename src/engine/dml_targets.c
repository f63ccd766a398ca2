#include "engine/dml_targets.h"

#include "engine/statement_format.h"
#include "engine/transaction.h"

enum {
    INSERTS = 1 << MKB_LOG_INSERT,
    UPDATES = 1 << MKB_LOG_UPDATE,
    DELETES = 1 << MKB_LOG_DELETE,
};

struct collector {
    struct mkb_session *session;
    struct mkb_error *err;
    struct mkb_map triggers; /* the addresses of those whose tables are in */
};

static unsigned insert_operations(const struct mkb_insert *insert)
{
    return INSERTS | (insert->replace ? DELETES : 0) | (insert->on_duplicate.count ? UPDATES : 0);
}

const struct mkb_table_ref *mkb_statement_target(const struct mkb_statement *statement,
                                                 unsigned *operations)
{
    switch (statement->kind) {
    case MKB_STATEMENT_INSERT:
        *operations = insert_operations(&statement->insert);
        return &statement->insert.into;
    case MKB_STATEMENT_UPDATE:
    case MKB_STATEMENT_DELETE:
        *operations = statement->kind == MKB_STATEMENT_UPDATE ? UPDATES : DELETES;
        return &statement->modify.rows.from;
    default:
        return NULL;
    }
}

const struct mkb_table_ref *mkb_statement_source(const struct mkb_statement *statement)
{
    const struct mkb_select *select = statement->kind == MKB_STATEMENT_INSERT
                                          ? statement->insert.select
                                      : statement->kind == MKB_STATEMENT_SELECT ? &statement->select
                                                                                : NULL;

    return select && select->rows.from.table.name.text.data ? &select->rows.from : NULL;
}

struct mkb_object_name mkb_name_in_trigger(const struct mkb_table *table,
                                           const struct mkb_object_name *name)
{
    struct mkb_object_name full = *name;

    if (!full.database.text.data)
        full.database.text = table->schema->database;
    return full;
}

static int compare_names(const void *left, const void *right)
{
    const struct mkb_schema *a = ((const struct mkb_target *)left)->table->schema;
    const struct mkb_schema *b = ((const struct mkb_target *)right)->table->schema;
    int order = mkb_slice_compare(a->database, b->database);

    return order ? order : mkb_slice_compare(a->name, b->name);
}

/*
 * A table is in once for each trigger, from `first` on. One that is missing fails when it is run.
 */
static bool add_named(struct collector *collector, const struct mkb_table *owner,
                      const struct mkb_table_ref *ref, unsigned operations, size_t first)
{
    struct mkb_session *session = collector->session;
    struct mkb_target target = {.operations = operations, .by_trigger = true};
    struct mkb_object_name name;

    if (!ref)
        return true;
    name = mkb_name_in_trigger(owner, &ref->table);
    target.table = mkb_catalog_table(&session->engine->catalog, &session->temporary,
                                     name.database.text, name.name.text);
    for (size_t i = first; i < session->targets.count; i++) {
        if (session->targets.items[i].table == target.table) {
            session->targets.items[i].operations |= operations;
            return true;
        }
    }
    return !target.table || mkb_list_push(&session->targets, target, collector->err);
}

static void order_trigger_tables(struct mkb_session *session, size_t first)
{
    struct mkb_target *targets = session->targets.items + first;
    size_t count = session->targets.count - first;

    if (!session->dialect->has[MKB_TRIGGER_MAPS_LAST_TABLE_FIRST]) {
        qsort(targets, count, sizeof *targets, compare_names);
        return;
    }
    for (size_t i = 0; i < count / 2; i++) {
        struct mkb_target swapped = targets[i];

        targets[i] = targets[count - 1 - i];
        targets[count - 1 - i] = swapped;
    }
}

static bool add_trigger(struct collector *collector, const struct mkb_table *table,
                        const struct mkb_trigger *trigger)
{
    const struct mkb_object_statement *body = &trigger->definition->object;
    size_t first = collector->session->targets.count;
    struct mkb_map_entry *seen = mkb_map_insert(
        &collector->triggers, mkb_slice_of((const void *)&trigger, sizeof trigger), collector->err);

    if (!seen || seen->number++)
        return seen;
    if (body->cannot_run && body->cannot_run->status)
        return mkb_refuse(collector->err, "the statement would run the trigger '%.*s': %s",
                          MKB_SHOW(trigger->name), body->cannot_run->message);
    for (size_t i = 0; i < body->steps.count; i++) {
        unsigned operations = 0;
        const struct mkb_table_ref *target =
            mkb_statement_target(body->steps.items[i], &operations);

        collector->session->running.has_unsafe_trigger |= mkb_is_unsafe_text(body->steps.items[i]);
        if (!add_named(collector, table, target, operations, first) ||
            !add_named(collector, table, mkb_statement_source(body->steps.items[i]), 0, first))
            return false;
    }
    order_trigger_tables(collector->session, first);
    return true;
}

static bool add_triggers(struct collector *collector, struct mkb_target target)
{
    const struct mkb_table *table = target.table;

    if (target.by_foreign_key && collector->session->dialect->has[MKB_CASCADES_ARE_LOGGED])
        return true;
    for (unsigned turn = 0; turn < 2 * (MKB_TRIGGER_DELETE + 1); turn++) {
        for (size_t i = 0; i < table->triggers.count; i++) {
            const struct mkb_trigger *trigger = &table->triggers.items[i];

            if (2 * trigger->event + !trigger->before == turn &&
                (target.operations >> trigger->event & 1) &&
                !add_trigger(collector, table, trigger))
                return false;
        }
    }
    return true;
}

static bool add_related(struct collector *collector, struct mkb_table *table, unsigned operations)
{
    struct mkb_session *session = collector->session;
    struct mkb_target target = {table, operations, .by_foreign_key = true};
    bool shares_maps = session->dialect->has[MKB_CASCADES_ARE_LOGGED];

    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_target *other = &session->targets.items[i];

        if (other->table != table || !(other->by_foreign_key || shares_maps))
            continue;
        if (!(operations & ~other->operations))
            return true;
        target.repeated |= other->operations != 0;
    }
    return mkb_list_push(&session->targets, target, collector->err);
}

static int compare_keys(const void *left, const void *right)
{
    const struct mkb_foreign_key *a = *(struct mkb_foreign_key *const *)left;
    const struct mkb_foreign_key *b = *(struct mkb_foreign_key *const *)right;
    int order = mkb_slice_compare(a->child->schema->database, b->child->schema->database);

    return order ? order : mkb_slice_compare(a->name, b->name);
}

/* What a change of the parent may do to the child. */
static unsigned cascaded_operations(const struct mkb_foreign_key *key, unsigned operations)
{
    unsigned cascaded = (operations & UPDATES) && mkb_action_cascades(key->on_update) ? UPDATES : 0;

    if ((operations & DELETES) && mkb_action_cascades(key->on_delete))
        cascaded |= key->on_delete == MKB_REFERENCE_CASCADE ? DELETES : UPDATES;
    return cascaded;
}

static bool add_children(struct collector *collector, struct mkb_target parent)
{
    struct mkb_session *session = collector->session;
    bool logged = session->dialect->has[MKB_CASCADES_ARE_LOGGED];
    size_t count = parent.table->references.count;
    struct mkb_foreign_key **keys;

    if (!count || !parent.operations || (logged && !session->settings.foreign_key_checks))
        return true;
    keys = mkb_arena_new(&session->arena, struct mkb_foreign_key *, count, collector->err);
    if (!keys)
        return false;
    memcpy(keys, parent.table->references.items, count * sizeof *keys);
    if (!logged)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        unsigned operations = cascaded_operations(keys[i], parent.operations);

        /* MariaDB goes on with the parent's own operations. */
        if (!add_related(collector, keys[i]->child,
                         operations && !logged ? parent.operations : operations))
            return false;
    }
    return true;
}

static bool add_parents(struct collector *collector, struct mkb_target child)
{
    const struct mkb_session *session = collector->session;

    if (!session->dialect->has[MKB_CASCADES_ARE_LOGGED] || !session->settings.foreign_key_checks ||
        !(child.operations & (INSERTS | UPDATES)))
        return true;
    for (size_t i = 0; i < child.table->foreign_keys.count; i++) {
        struct mkb_table *parent = child.table->foreign_keys.items[i]->parent;

        if (parent && !add_related(collector, parent, 0))
            return false;
    }
    return true;
}

/* Breadth first: each table brings those of its triggers, then those of its foreign keys. */
static bool collect(struct collector *collector)
{
    struct mkb_session *session = collector->session;
    bool relates = session->dialect->has[MKB_CASCADES_ARE_MAPPED];

    for (size_t i = 0; i < session->targets.count; i++) {
        struct mkb_target target = session->targets.items[i];

        if ((target.table->triggers.count && !add_triggers(collector, target)) ||
            (relates && !(add_children(collector, target) && add_parents(collector, target))))
            return false;
    }
    return true;
}

bool mkb_targets_of_locks(struct mkb_session *session, struct mkb_error *err)
{
    struct collector collector = {session, err};
    bool collected = true;

    session->targets.count = 0;
    for (size_t i = 0; collected && i < session->locked_tables.count; i++) {
        const struct mkb_table_hold *hold = &session->locked_tables.items[i];
        struct mkb_target target = {hold->table, hold->writes ? INSERTS | UPDATES | DELETES : 0};

        collected = !hold->table->rows || mkb_list_push(&session->targets, target, err);
    }
    collected = collected && collect(&collector);
    mkb_map_free(&collector.triggers);
    return collected;
}

/* The order in which these engines give their rows back is not modelled. */
static bool check_engine(const struct mkb_target *target, struct mkb_error *err)
{
    const struct mkb_schema *schema = target->table->schema;

    return !schema->other_engine || target->operations == INSERTS ||
           mkb_schema_is_in_memory(schema) ||
           mkb_refuse(
               err, "'%.*s' has the engine %s, which takes only INSERT here; use InnoDB or MyISAM",
               MKB_SHOW(schema->name), schema->other_engine);
}

bool mkb_targets_open(struct mkb_session *session, struct mkb_table *table, unsigned operations,
                      struct mkb_table *source, struct mkb_error *err)
{
    struct collector collector = {session, err};
    bool opened;

    session->targets.count = 0;
    opened = mkb_list_push(&session->targets, ((struct mkb_target){table, operations}), err) &&
             (!source || mkb_list_push(&session->targets, ((struct mkb_target){source}), err)) &&
             collect(&collector);
    mkb_map_free(&collector.triggers);
    for (size_t i = 0; opened && i < session->targets.count; i++) {
        const struct mkb_target *target = &session->targets.items[i];

        opened = check_engine(target, err) &&
                 mkb_statement_use(session, target->table, target->operations, err);
    }
    return opened;
}
