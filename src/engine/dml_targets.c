#include "engine/dml_targets.h"

#include "base/sql_error.h"
#include "engine/locks.h"
#include "engine/statement_format.h"
#include "engine/table_instances.h"
#include "log/hash_order.h"

enum {
    INSERTS = 1 << MKB_LOG_INSERT,
    UPDATES = 1 << MKB_LOG_UPDATE,
    DELETES = 1 << MKB_LOG_DELETE,
};

struct collector {
    struct mkb_session *session;
    struct mkb_error *err;
    bool locks;              /* for LOCK TABLES */
    size_t opened;           /* targets whose own tables are in */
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
    if (!target.table && session->locked_tables.count && !collector->locks)
        return mkb_fail_sql(collector->err, ER_TABLE_NOT_LOCKED,
                            "Table '%.*s', which a trigger names, was not locked with LOCK TABLES",
                            MKB_SHOW(name.name.text));
    return !target.table || mkb_list_push(&session->targets, target, collector->err);
}

static void put_hashed_name(struct mkb_buf *key, struct mkb_slice name, bool as_weights)
{
    for (size_t i = 0; i <= name.size; i++) {
        uint8_t byte = i < name.size ? name.data[i] : 0;

        if (as_weights)
            mkb_put_le(key, byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte, 2);
        else
            mkb_put_byte(key, byte);
    }
}

/* The key of a table is its database, its name and its alias, which is taken to be its name. */
static bool order_by_hash(struct collector *collector, struct mkb_target *targets, size_t count)
{
    struct mkb_arena *arena = &collector->session->arena;
    bool as_weights = collector->session->dialect->has[MKB_TRIGGER_TABLES_HASH_WEIGHTS];
    struct mkb_target *copies = mkb_arena_new(arena, struct mkb_target, count, collector->err);
    struct mkb_hash_order order = {0};
    struct mkb_buf key = {0};
    bool ordered = copies;

    for (size_t i = 0; ordered && i < count; i++) {
        const struct mkb_schema *schema = targets[i].table->schema;

        copies[i] = targets[i];
        key.size = 0;
        put_hashed_name(&key, schema->database, as_weights);
        put_hashed_name(&key, schema->name, as_weights);
        put_hashed_name(&key, schema->name, as_weights);

        struct mkb_hash_slot slot = {.hash = mkb_hash_order_hash(mkb_buf_slice(&key)),
                                     .value = &copies[i]};

        ordered = mkb_buf_check(&key, collector->err) &&
                  mkb_hash_order_add(&order, slot, arena, collector->err);
    }
    for (size_t i = 0; ordered && i < count; i++)
        targets[i] = *(struct mkb_target *)order.slots.items[i].value;
    mkb_buf_free(&key);
    return ordered;
}

static bool order_trigger_tables(struct collector *collector, size_t first)
{
    struct mkb_session *session = collector->session;
    struct mkb_target *targets = session->targets.items + first;
    size_t count = session->targets.count - first;

    if (count > 1 && session->dialect->has[MKB_TRIGGER_TABLES_ARE_HASHED])
        return order_by_hash(collector, targets, count);
    qsort(targets, count, sizeof *targets, compare_names);
    return true;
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

        if (collector->session->settings.binlog_format == MKB_FORMAT_MIXED)
            collector->session->running.has_unsafe_trigger |=
                mkb_is_unsafe_text(body->steps.items[i]);
        if (!add_named(collector, table, target, operations, first) ||
            !add_named(collector, table, mkb_statement_source(body->steps.items[i]), 0, first))
            return false;
    }
    return order_trigger_tables(collector, first);
}

static bool add_triggers(struct collector *collector, struct mkb_target target)
{
    const struct mkb_table *table = target.table;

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

/* MariaDB opens a child once for reading and once for writing at most. */
static bool add_child_once(struct collector *collector, struct mkb_target child)
{
    struct mkb_session *session = collector->session;

    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_target *other = &session->targets.items[i];

        if (other->table == child.table && other->through &&
            (other->operations || !child.operations))
            return true;
    }
    return mkb_list_push(&session->targets, child, collector->err);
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

/* Where InnoDB cascades, a child goes on with the parent's own operations. */
static bool add_children(struct collector *collector, struct mkb_target parent)
{
    size_t count = parent.table->references.count;
    struct mkb_foreign_key **keys;

    if (!count)
        return true;
    keys =
        mkb_arena_new(&collector->session->arena, struct mkb_foreign_key *, count, collector->err);
    if (!keys)
        return false;
    memcpy(keys, parent.table->references.items, count * sizeof *keys);
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        unsigned operations =
            cascaded_operations(keys[i], parent.operations) ? parent.operations : 0;

        if (!add_child_once(collector, (struct mkb_target){keys[i]->child, operations, keys[i]}))
            return false;
    }
    return true;
}

/*
 * The table at one end of a key is added again unless it has been opened, not just listed, for it.
 */
static bool add_end(struct collector *collector, struct mkb_target end)
{
    struct mkb_session *session = collector->session;

    for (size_t i = 0; i < collector->opened; i++) {
        const struct mkb_target *other = &session->targets.items[i];

        if (other->table == end.table && other->through == end.through)
            return true;
    }
    return mkb_list_push(&session->targets, end, collector->err);
}

static bool add_child_ends(struct collector *collector, const struct mkb_foreign_key *key,
                           unsigned operations)
{
    unsigned cascaded = cascaded_operations(key, operations);
    bool checks = ((operations & UPDATES) && !mkb_action_cascades(key->on_update)) ||
                  ((operations & DELETES) && !mkb_action_cascades(key->on_delete));

    if (key->child == key->parent)
        return true;
    return (!checks || add_end(collector, (struct mkb_target){key->child, 0, key})) &&
           (!(cascaded & UPDATES) ||
            add_end(collector, (struct mkb_target){key->child, UPDATES, key})) &&
           (!(cascaded & DELETES) ||
            add_end(collector, (struct mkb_target){key->child, DELETES, key}));
}

/* Where the SQL layer handles foreign keys, it opens both their ends. */
static bool add_relatives(struct collector *collector, struct mkb_target target)
{
    const struct mkb_table *table = target.table;
    const struct mkb_session *session = collector->session;

    /* LOCK TABLES has opened them all, and the statements under it add none. */
    if (!collector->locks &&
        (session->locked_tables.count ||
         !(session->settings.foreign_key_checks || target.by_trigger || target.through)))
        return true;
    for (size_t i = 0; (target.operations & (INSERTS | UPDATES)) && i < table->foreign_keys.count;
         i++) {
        const struct mkb_foreign_key *key = table->foreign_keys.items[i];

        if (key->parent && key->parent != table &&
            !add_end(collector, (struct mkb_target){key->parent, 0, key}))
            return false;
    }
    for (size_t i = 0; i < table->references.count; i++) {
        if (!add_child_ends(collector, table->references.items[i], target.operations))
            return false;
    }
    return true;
}

/* Breadth first: each table brings those of its triggers, then those of its foreign keys. */
static bool collect(struct collector *collector)
{
    struct mkb_session *session = collector->session;
    const bool *has = session->dialect->has;

    while (collector->opened < session->targets.count) {
        struct mkb_target target = session->targets.items[collector->opened++];

        if (!target.operations)
            continue;
        if ((target.table->triggers.count && !add_triggers(collector, target)) ||
            (has[MKB_CASCADES_ARE_MAPPED] &&
             !(has[MKB_CASCADES_ARE_LOGGED] ? add_relatives : add_children)(collector, target)))
            return false;
    }
    return true;
}

bool mkb_targets_of_locks(struct mkb_session *session, struct mkb_error *err)
{
    struct collector collector = {session, err, .locks = true};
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

static size_t count_trigger_uses(const struct mkb_session *session, const struct mkb_table *table)
{
    size_t count = 0;

    for (size_t i = 0; i < session->targets.count; i++)
        count += session->targets.items[i].by_trigger && session->targets.items[i].table == table;
    return count;
}

bool mkb_targets_under_locks(struct mkb_session *session, struct mkb_error *err)
{
    size_t count = session->targets.count;
    struct mkb_target *own = mkb_arena_new(&session->arena, struct mkb_target, count, err);

    if (!own)
        return false;
    memcpy(own, session->targets.items, count * sizeof *own);
    if (!mkb_targets_of_locks(session, err))
        return false;
    for (size_t i = 0; session->dialect->has[MKB_LOCKED_TWICE_MAY_SEEM_IN_USE] && i < count; i++) {
        if (own[i].by_trigger && own[i].operations && own[i].table->opened_directly &&
            count_trigger_uses(session, own[i].table) > 1)
            return mkb_refuse(
                err,
                "LOCK TABLES has opened '%.*s' for two triggers, and MariaDB may then "
                "fail them, by the state of its table cache; FLUSH TABLES before the lock",
                MKB_SHOW(own[i].table->schema->name));
    }
    return true;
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

/* Where InnoDB handles foreign keys, a statement may yet take the metadata locks of their ends. */
static bool hold_relatives(struct mkb_session *session, struct mkb_error *err)
{
    struct collector collector = {session, err};
    size_t count = session->targets.count;
    bool held = true;

    if (!session->dialect->has[MKB_RELATIVES_ARE_HELD] || !session->running.statement)
        return true;
    while (held && collector.opened < session->targets.count) {
        struct mkb_target target = session->targets.items[collector.opened++];

        held = (collector.opened <= count ||
                mkb_hold_metadata(session, target.table, target.operations, err)) &&
               add_relatives(&collector, target);
    }
    session->targets.count = count;
    return held;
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

        mkb_instances_open(session, target->table, 1 + (i == 1 && source == table));
        opened = check_engine(target, err) &&
                 mkb_statement_use(session, target->table, target->operations, err);
    }
    return opened && hold_relatives(session, err);
}
