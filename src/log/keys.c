#include "log/keys.h"

#include <xxhash.h>

#include "log/images.h"

/* Any number that no real key is likely to have. */
static const uint64_t NULL_REFERENCE = UINT64_C(0x9e3779b97f4a7c15);

static struct mkb_key_space *find_space(struct mkb_log *log, struct mkb_slice database,
                                        struct mkb_slice table, struct mkb_slice key,
                                        struct mkb_error *err)
{
    const struct mkb_slice parts[] = {database, table, key};
    struct mkb_buf *name = &log->text;

    name->size = 0;
    for (size_t i = 0; i < MKB_COUNT(parts); i++) {
        mkb_put_slice(name, parts[i]);
        mkb_put_byte(name, 0);
    }
    return mkb_buf_check(name, err) ? mkb_clock_space(&log->clock, mkb_buf_slice(name), err) : NULL;
}

bool mkb_keys_find_spaces(struct mkb_log *log, struct mkb_log_table *table, struct mkb_error *err)
{
    const struct mkb_log_table_definition *definition = &table->definition;
    const struct mkb_schema *schema = definition->schema;

    table->spaces = mkb_arena_new(&log->tables, struct mkb_key_space *,
                                  schema->key_count + definition->reference_count + 1, err);
    if (!table->spaces)
        return false;
    /* Without a primary key the server collects no key at all. */
    if (!schema->clustered)
        return true;
    for (uint32_t i = 0; i < schema->key_count && schema->keys[i].unique; i++) {
        table->spaces[i] =
            find_space(log, schema->database, schema->name, schema->keys[i].name, err);
        if (!table->spaces[i])
            return false;
    }
    for (size_t i = 0; i < definition->reference_count; i++) {
        const struct mkb_log_reference *reference = &definition->references[i];
        struct mkb_key_space **space = &table->spaces[schema->key_count + i];

        *space = find_space(log, reference->parent_database, reference->parent_table,
                            reference->parent_key, err);
        if (!*space)
            return false;
    }
    return true;
}

bool mkb_log_wants_keys(const struct mkb_log_session *session)
{
    const struct mkb_log *log = session->log;

    return (log->settings.binlog_transaction_dependency_tracking != MKB_COMMIT_ORDER ||
            log->options.follower.wants_keys) &&
           mkb_keys_apply(session) && !session->dependency.is_barrier;
}

static bool collects(const struct mkb_log_session *session, const struct mkb_log_table *table,
                     uint32_t key)
{
    return table->spaces[key] &&
           (key < table->definition.schema->key_count || session->settings->foreign_key_checks);
}

static inline bool add_range(struct mkb_log_session *session, struct mkb_key_range range,
                             struct mkb_error *err)
{
    struct mkb_key_range *last =
        session->keys.count ? &session->keys.items[session->keys.count - 1] : NULL;

    if (last && last->space == range.space && range.first &&
        range.first == last->first + last->count) {
        last->count += range.count;
        return true;
    }
    last = mkb_list_add(&session->keys, err);
    if (last)
        *last = (struct mkb_key_range){range.space, range.first, range.count};
    return last;
}

bool mkb_log_add_keys(struct mkb_log_session *session, const struct mkb_log_table *table,
                      uint32_t key, uint64_t value, uint64_t count, struct mkb_error *err)
{
    struct mkb_dependency *dependency = &session->dependency;
    struct mkb_key_range range = {table->spaces[key], value, count};

    if (!count || !mkb_log_wants_keys(session) || !collects(session, table, key))
        return true;
    dependency->key_count += count;
    if (dependency->key_count > session->log->settings.binlog_transaction_dependency_history_size) {
        dependency->is_barrier = true;
        return true;
    }
    mkb_clock_expect(&session->log->clock, range.space, value);
    /* The clock takes no range that wraps, as one from a negative key to a positive does. */
    if (value + count - 1 < value) {
        if (!add_range(session, (struct mkb_key_range){range.space, value, -value}, err))
            return false;
        range = (struct mkb_key_range){range.space, 0, value + count};
    }
    return add_range(session, range, err);
}

static bool add_key_of_row(struct mkb_log_session *session, const struct mkb_log_table *table,
                           uint32_t number, const struct mkb_key *key,
                           const struct mkb_slice *fields, struct mkb_error *err)
{
    const struct mkb_schema *schema = table->definition.schema;
    const struct mkb_type *type = &schema->columns[key->parts[0].column].type;
    struct mkb_buf *sort_key = &session->log->text;
    bool has_null = false;
    uint64_t value;

    if (key->part_count == 1 && type->kind == MKB_TYPE_INTEGER) {
        struct mkb_slice field = fields[key->parts[0].column];

        has_null = !field.data;
        value = mkb_load_le(field.data, field.size);
        if (!type->is_unsigned && !has_null)
            value = (uint64_t)mkb_sign_extend(value, field.size);
    } else {
        sort_key->size = 0;
        if (!mkb_row_sort_key(sort_key, schema, key, fields, &has_null, err) ||
            !mkb_buf_check(sort_key, err))
            return false;
        value = XXH3_64bits(sort_key->data, sort_key->size);
    }
    /* A foreign key's NULL counts as a value, so all children without a parent conflict. */
    if (has_null && number < schema->key_count)
        return true;
    return mkb_log_add_keys(session, table, number, has_null ? NULL_REFERENCE : value, 1, err);
}

bool mkb_log_add_row_keys(struct mkb_log_session *session, const struct mkb_log_table *table,
                          struct mkb_slice image, struct mkb_error *err)
{
    const struct mkb_log_table_definition *definition = &table->definition;
    const struct mkb_schema *schema = definition->schema;

    if (!schema->clustered || !mkb_log_wants_keys(session))
        return true;

    struct mkb_slice *fields = mkb_images_fields(session->log, schema->column_count, err);

    if (!fields)
        return false;
    mkb_row_split(schema, image, fields);
    for (uint32_t i = 0; i < schema->key_count + definition->reference_count; i++) {
        const struct mkb_key *key = i < schema->key_count
                                        ? &schema->keys[i]
                                        : &definition->references[i - schema->key_count].columns;

        if (collects(session, table, i) && !add_key_of_row(session, table, i, key, fields, err))
            return false;
    }
    return true;
}

void mkb_keys_truncate(struct mkb_log_session *session, uint64_t count)
{
    struct mkb_dependency *dependency = &session->dependency;

    while (!dependency->is_barrier && dependency->key_count > count) {
        struct mkb_key_range *last = &session->keys.items[session->keys.count - 1];
        uint64_t dropped = MKB_MIN(last->count, dependency->key_count - count);

        last->count -= dropped;
        dependency->key_count -= dropped;
        session->keys.count -= !last->count;
    }
}
