#include "scenario/given_context.h"

#include "scenario/row_text.h"

const struct mkb_status_key mkb_status_keys[MKB_STATUS_VARIABLE_COUNT] = {
    [MKB_STATUS_OPTIONS] = {"options", MKB_STATUS_AS_FLAGS, 4},
    [MKB_STATUS_SQL_MODE] = {"sql_mode", MKB_STATUS_AS_FLAGS, 8},
    [MKB_STATUS_OLD_CATALOG] = {"old_catalog", MKB_STATUS_AS_TEXT},
    [MKB_STATUS_CATALOG] = {"catalog", MKB_STATUS_AS_TEXT},
    [MKB_STATUS_AUTO_INCREMENT] = {"auto_increment", MKB_STATUS_AS_PARTS, 4},
    [MKB_STATUS_CHARSETS] = {"charsets", MKB_STATUS_AS_PARTS, 6},
    [MKB_STATUS_TIME_ZONE] = {"time_zone", MKB_STATUS_AS_TEXT},
    [MKB_STATUS_LC_TIME_NAMES] = {"lc_time_names", MKB_STATUS_AS_NUMBER, 2},
    [MKB_STATUS_DATABASE_COLLATION] = {"collation_database", MKB_STATUS_AS_NUMBER, 2},
    [MKB_STATUS_UPDATED_TABLES] = {"table_map_for_update", MKB_STATUS_AS_NUMBER, 8},
    [MKB_STATUS_SOURCE_SIZE] = {"source_size", MKB_STATUS_AS_NUMBER, 4},
    [MKB_STATUS_INVOKER] = {"invoker_user", MKB_STATUS_AS_TEXT},
    [MKB_STATUS_DATABASES] = {"databases", MKB_STATUS_AS_NAMES},
    [MKB_STATUS_MICROSECONDS] = {"microseconds", MKB_STATUS_AS_NUMBER, 3},
    [MKB_STATUS_EXPLICIT_DEFAULTS] = {"explicit_defaults_for_timestamp", MKB_STATUS_AS_NUMBER, 1},
    [MKB_STATUS_DDL_XID] = {"ddl_xid", MKB_STATUS_AS_NUMBER, 8},
    [MKB_STATUS_UTF8MB4_COLLATION] = {"default_collation_for_utf8mb4", MKB_STATUS_AS_NUMBER, 2},
    [MKB_STATUS_REQUIRE_PRIMARY_KEY] = {"sql_require_primary_key", MKB_STATUS_AS_NUMBER, 1},
    [MKB_STATUS_DEFAULT_TABLE_ENCRYPTION] = {"default_table_encryption", MKB_STATUS_AS_NUMBER, 1},
    [MKB_STATUS_MARIA_MICROSECONDS] = {"mariadb_microseconds", MKB_STATUS_AS_NUMBER, 3},
    [MKB_STATUS_MARIA_XID] = {"mariadb_xid", MKB_STATUS_AS_NUMBER, 8},
    [MKB_STATUS_MARIA_ALTER_FLAGS] = {"alter_flags", MKB_STATUS_AS_FLAGS, 1},
    [MKB_STATUS_MARIA_COLLATIONS] = {"character_set_collations", MKB_STATUS_AS_QUADS},
};

enum mkb_status_variable mkb_given_xid_variable(const struct mkb_dialect *dialect)
{
    return dialect->has[MKB_STATUS_HAS_MARIA_CODES] ? MKB_STATUS_MARIA_XID : MKB_STATUS_DDL_XID;
}

enum mkb_status_variable mkb_given_microseconds_variable(const struct mkb_dialect *dialect)
{
    return dialect->has[MKB_STATUS_HAS_MARIA_CODES] ? MKB_STATUS_MARIA_MICROSECONDS
                                                    : MKB_STATUS_MICROSECONDS;
}

void mkb_given_put_status(struct mkb_buf *out, const struct mkb_query_status *shared,
                          const struct mkb_given_event *query, const struct mkb_dialect *dialect)
{
    struct mkb_query_status status = *shared;

    if (query->xid != MKB_NOT_GIVEN)
        mkb_status_set(&status, mkb_given_xid_variable(dialect), query->xid);
    if (query->microseconds != MKB_NOT_GIVEN)
        mkb_status_set(&status, mkb_given_microseconds_variable(dialect), query->microseconds);
    mkb_query_status_encode(out, &status);
}

static bool read_parts(const struct mkb_yaml *list, const struct mkb_status_key *key,
                       uint64_t *number, struct mkb_error *err)
{
    if (list->kind != MKB_YAML_LIST || list->count != key->width / 2U)
        return mkb_yaml_fail(list, err, "'%s' is a list of %d numbers", key->name, key->width / 2);
    for (size_t i = 0; i < list->count; i++) {
        uint64_t part = 0;

        if (!mkb_yaml_uint(list->items[i], key->name, 0, UINT16_MAX, &part, err))
            return false;
        *number |= part << 16 * i;
    }
    return true;
}

static bool read_names(const struct mkb_yaml *list, uint64_t *count, struct mkb_slice *names,
                       struct mkb_arena *arena, struct mkb_error *err)
{
    struct mkb_buf joined = {0};
    bool ok = true;

    *count = list->kind == MKB_YAML_LIST ? list->count : MKB_TOO_MANY_DATABASES;
    if (list->kind == MKB_YAML_LIST ? list->count >= MKB_TOO_MANY_DATABASES
                                    : !mkb_slice_is(list->text, "many"))
        return mkb_yaml_fail(list, err, "'databases' is a short list of names, or 'many'");
    for (size_t i = 0; ok && i < list->count; i++) {
        struct mkb_slice name = {0};

        ok = mkb_yaml_bytes(list->items[i], "a database's name", UINT8_MAX, &name, arena, err);
        mkb_put_slice(&joined, name);
        mkb_put_byte(&joined, 0);
    }
    ok = ok && mkb_buf_check(&joined, err) &&
         mkb_arena_copy(arena, mkb_buf_slice(&joined), names, err);
    mkb_buf_free(&joined);
    return ok;
}

static bool read_variable(const struct mkb_yaml *node, enum mkb_status_variable variable,
                          struct mkb_query_status *status, struct mkb_arena *arena,
                          struct mkb_error *err)
{
    const struct mkb_status_key *key = &mkb_status_keys[variable];
    uint64_t *number = &status->number[variable];
    struct mkb_slice *text = &status->text[variable];

    status->present |= 1U << variable;
    switch (key->form) {
    case MKB_STATUS_AS_TEXT:
        return mkb_yaml_bytes(node, key->name, UINT8_MAX, text, arena, err);
    case MKB_STATUS_AS_PARTS:
        return read_parts(node, key, number, err);
    case MKB_STATUS_AS_NAMES:
        return read_names(node, number, text, arena, err);
    case MKB_STATUS_AS_QUADS:
        if (!mkb_yaml_bytes(node, key->name, UINT64_C(4) * UINT8_MAX, text, arena, err))
            return false;
        *number = text->size / 4;
        return text->size % 4 == 0 || mkb_yaml_fail(node, err, "each entry has four bytes");
    default:
        return mkb_yaml_uint(node, key->name, 0, mkb_low_bits(8 * key->width), number, err);
    }
}

bool mkb_yaml_context(const struct mkb_yaml *node, struct mkb_given_context *context,
                      struct mkb_arena *arena, struct mkb_error *err)
{
    enum {
        ID = MKB_STATUS_VARIABLE_COUNT,
        DATABASE,
        HOST,
        SEQUENCE,
        UNKNOWN,
        COUNT
    };
    const char *keys[COUNT + 1] = {
        [ID] = "id", "database", "invoker_host", "alter_sequence", "unknown"};
    const struct mkb_yaml *values[COUNT];
    struct mkb_query_status *status = &context->status;

    for (size_t i = 0; i < MKB_STATUS_VARIABLE_COUNT; i++)
        keys[i] = mkb_status_keys[i].name;
    if (!mkb_yaml_fields(node, "'context'", keys, values, err))
        return false;
    for (size_t i = 0; i < MKB_STATUS_VARIABLE_COUNT; i++) {
        if (values[i] && !read_variable(values[i], i, status, arena, err))
            return false;
    }
    return (values[ID] || mkb_yaml_fail(node, err, "a context needs an 'id', a number")) &&
           mkb_yaml_uint(values[ID], "'id'", 1, UINT32_MAX, &context->id, err) &&
           mkb_yaml_bytes(values[DATABASE], "'database'", UINT8_MAX, &context->database, arena,
                          err) &&
           mkb_yaml_bytes(values[HOST], keys[HOST], UINT8_MAX, &status->invoker_host, arena, err) &&
           mkb_yaml_uint(values[SEQUENCE], keys[SEQUENCE], 0, UINT64_MAX, &status->alter_sequence,
                         err) &&
           mkb_yaml_bytes(values[UNKNOWN], keys[UNKNOWN], UINT16_MAX, &status->unknown, arena, err);
}
