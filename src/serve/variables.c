#include "serve/variables.h"

#include "base/sql_error.h"
#include "base/text.h"

enum {
    MOST_VARIABLES = 500,
    LONGEST_NAME = 64,
    LONGEST_VALUE = 64 << 10,
};

#define TEXT MKB_VARIABLE_TEXT
#define NUMBER MKB_VARIABLE_NUMBER
#define SWITCH MKB_VARIABLE_SWITCH
#define EVERYWHERE MKB_TRAIT_COUNT

static bool put_version(const struct mkb_service *service, struct mkb_buf *out,
                        struct mkb_error *err)
{
    mkb_put_text(out, service->version);
    return mkb_buf_check(out, err);
}

static bool put_port(const struct mkb_service *service, struct mkb_buf *out, struct mkb_error *err)
{
    mkb_put_uint(out, service->port);
    return mkb_buf_check(out, err);
}

static bool put_executed(const struct mkb_service *service, struct mkb_buf *out,
                         struct mkb_error *err)
{
    mkb_gtid_set_print(out, &service->executed, ",\n");
    mkb_maria_gtids_print(out, &service->maria_executed);
    return mkb_buf_check(out, err);
}

static bool put_last_of_each_domain(const struct mkb_service *service, struct mkb_buf *out,
                                    struct mkb_error *err)
{
    mkb_maria_position_print(out, &service->maria_executed);
    return mkb_buf_check(out, err);
}

static bool put_purged(const struct mkb_service *service, struct mkb_buf *out,
                       struct mkb_error *err)
{
    struct mkb_shelf_window window = {0};
    struct mkb_shelf_cursor cursor = mkb_shelf_cursor_of(service->shelf, &window);
    struct mkb_shelf_head head;
    bool ok = mkb_shelf_read_head(&cursor, service->shelf->first, &head, err);

    mkb_gtid_set_print(out, &head.previous, ",\n");
    mkb_shelf_head_free(&head);
    mkb_shelf_cursor_close(&cursor);
    mkb_buf_free(&window.bytes);
    return ok && mkb_buf_check(out, err);
}

/* What clients ask for beside the settings that shape a log. These come first. */
static const struct own_variable {
    const char *name;
    int kind;
    enum mkb_trait trait;
    const char *value;
    bool (*put)(const struct mkb_service *service, struct mkb_buf *out, struct mkb_error *err);
} own_variables[] = {
    {"binlog_expire_logs_seconds", NUMBER, EVERYWHERE, "2592000"},
    {"character_set_system", TEXT, EVERYWHERE, "utf8"},
    {"expire_logs_days", NUMBER, MKB_SHOWS_MASTER_STATUS, "0"},
    {"gtid_binlog_pos", TEXT, MKB_DUMPS_FROM_CONNECT_STATE, NULL, put_last_of_each_domain},
    {"gtid_binlog_state", TEXT, MKB_DUMPS_FROM_CONNECT_STATE, NULL, put_executed},
    {"gtid_current_pos", TEXT, MKB_DUMPS_FROM_CONNECT_STATE, NULL, put_last_of_each_domain},
    {"gtid_executed", TEXT, MKB_DUMPS_FROM_GTID_SET, NULL, put_executed},
    {"gtid_purged", TEXT, MKB_DUMPS_FROM_GTID_SET, NULL, put_purged},
    {"hostname", TEXT, EVERYWHERE, "localhost"},
    {"init_connect", TEXT, EVERYWHERE, ""},
    {"innodb_lock_wait_timeout", NUMBER, EVERYWHERE, "50"},
    {"interactive_timeout", NUMBER, EVERYWHERE, "28800"},
    {"license", TEXT, EVERYWHERE, "GPL"},
    {"lock_wait_timeout", NUMBER, EVERYWHERE, "31536000"},
    {"log_bin", SWITCH, EVERYWHERE, "1"},
    {"log_replica_updates", SWITCH, MKB_SAYS_SOURCE_AND_REPLICA, "1"},
    {"log_slave_updates", SWITCH, EVERYWHERE, "1"},
    {"net_buffer_length", NUMBER, EVERYWHERE, "16384"},
    {"net_read_timeout", NUMBER, EVERYWHERE, "30"},
    {"net_write_timeout", NUMBER, EVERYWHERE, "60"},
    {"performance_schema", SWITCH, EVERYWHERE, "0"},
    {"port", NUMBER, EVERYWHERE, NULL, put_port},
    {"query_cache_size", NUMBER, MKB_HAS_QUERY_CACHE, "1048576"},
    {"query_cache_type", TEXT, MKB_HAS_QUERY_CACHE, "OFF"},
    {"read_only", SWITCH, EVERYWHERE, "0"},
    /* A client may go on to connect to the path that this names. */
    {"socket", MKB_VARIABLE_NULL, EVERYWHERE, ""},
    {"super_read_only", SWITCH, MKB_DUMPS_FROM_GTID_SET, "0"},
    {"system_time_zone", TEXT, EVERYWHERE, "UTC"},
    {"transaction_read_only", SWITCH, EVERYWHERE, "0"},
    {"tx_read_only", SWITCH, MKB_HAS_QUERY_CACHE, "0"},
    {"version", TEXT, EVERYWHERE, NULL, put_version},
    {"version_comment", TEXT, EVERYWHERE, "mkbinlog"},
    {"wait_timeout", NUMBER, EVERYWHERE, "28800"},
};

bool mkb_variables_each_name(const struct mkb_service *service,
                             bool (*visit)(void *context, const char *name), void *context)
{
    const char *name;

    for (size_t i = 0; i < MKB_COUNT(own_variables); i++) {
        if (!visit(context, own_variables[i].name))
            return false;
    }
    for (size_t i = 0; (name = mkb_settings_name(&service->dialect, i)); i++) {
        if (!visit(context, name))
            return false;
    }
    return true;
}

static bool read_setting(const struct mkb_service *service, struct mkb_slice name,
                         struct mkb_variable *variable, struct mkb_error *err)
{
    struct mkb_setting_value value;
    struct mkb_buf scratch = {0};
    bool ok = mkb_settings_get(&service->settings, &service->settings, &service->dialect, name,
                               &value, &scratch, err);

    if (ok && value.kind == MKB_SETTING_NUMBER) {
        variable->kind = value.is_switch ? SWITCH : NUMBER;
        mkb_put_uint(&variable->text, value.number);
    } else if (ok && value.kind == MKB_SETTING_TEXT) {
        variable->kind = TEXT;
        mkb_put_slice(&variable->text, value.text);
    }
    mkb_buf_free(&scratch);
    if (!ok && err->status != MKB_NO_MEMORY)
        return mkb_fail_sql(err, ER_UNKNOWN_SYSTEM_VARIABLE, "Unknown system variable '%.*s'",
                            MKB_SHOW(name));
    return ok && mkb_buf_check(&variable->text, err);
}

bool mkb_variables_read(const struct mkb_connection *connection, struct mkb_slice name, bool global,
                        struct mkb_variable *variable, struct mkb_error *err)
{
    const struct mkb_service *service = connection->service;
    const struct mkb_variable *set = global ? NULL : mkb_variables_find(connection, false, name);

    *variable = (struct mkb_variable){0};
    if (set) {
        variable->kind = set->kind;
        mkb_put_slice(&variable->text, mkb_buf_slice(&set->text));
        return mkb_buf_check(&variable->text, err);
    }
    for (const struct own_variable *own = own_variables;
         own < own_variables + MKB_COUNT(own_variables); own++) {
        if (!mkb_slice_is(name, own->name) ||
            (own->trait != EVERYWHERE && !service->dialect.has[own->trait]))
            continue;
        variable->kind = own->kind;
        if (own->put)
            return own->put(service, &variable->text, err);
        mkb_put_text(&variable->text, own->value);
        return mkb_buf_check(&variable->text, err);
    }
    return read_setting(service, name, variable, err);
}

static struct mkb_slice make_key(uint8_t key[1 + LONGEST_NAME], bool is_user, struct mkb_slice name)
{
    size_t size = MKB_MIN(name.size, LONGEST_NAME);

    key[0] = '@';
    for (size_t i = 0; i < size; i++)
        key[is_user + i] = mkb_lower(name.data[i]);
    return mkb_slice_of(key, is_user + size);
}

const struct mkb_variable *mkb_variables_find(const struct mkb_connection *connection, bool is_user,
                                              struct mkb_slice name)
{
    uint8_t key[1 + LONGEST_NAME];
    const struct mkb_map_entry *entry =
        mkb_map_find(&connection->variables, make_key(key, is_user, name));

    return entry ? entry->pointer : NULL;
}

struct mkb_slice mkb_variables_user_text(const struct mkb_connection *connection, const char *name)
{
    const struct mkb_variable *variable =
        mkb_variables_find(connection, true, mkb_slice_text(name + 1));

    if (!variable || variable->kind == MKB_VARIABLE_NULL)
        return (struct mkb_slice){0};
    return variable->text.size ? mkb_buf_slice(&variable->text) : MKB_LITERAL("");
}

static struct mkb_variable *place_for(struct mkb_connection *connection, struct mkb_slice key,
                                      size_t value_size, struct mkb_error *err)
{
    struct mkb_map *map = &connection->variables;

    if (value_size > LONGEST_VALUE ||
        (map->entries.count == MOST_VARIABLES && !mkb_map_find(map, key))) {
        mkb_refuse(err, "a connection has at most %d variables of %d bytes", MOST_VARIABLES,
                   LONGEST_VALUE);
        return NULL;
    }

    struct mkb_map_entry *entry = mkb_map_insert(map, key, err);

    if (entry && !entry->pointer)
        entry->pointer = mkb_arena_new(&map->keys, struct mkb_variable, 1, err);
    return entry ? entry->pointer : NULL;
}

bool mkb_variables_write(struct mkb_connection *connection, bool is_user, struct mkb_slice name,
                         struct mkb_variable *variable, struct mkb_error *err)
{
    uint8_t key[1 + LONGEST_NAME];
    struct mkb_variable *place =
        mkb_buf_check(&variable->text, err)
            ? place_for(connection, make_key(key, is_user, name), variable->text.size, err)
            : NULL;

    mkb_buf_free(place ? &place->text : &variable->text);
    if (place)
        *place = *variable;
    return place != NULL;
}

void mkb_variables_free(struct mkb_connection *connection)
{
    for (size_t i = 0; i < connection->variables.entries.count; i++) {
        struct mkb_variable *variable = connection->variables.entries.items[i].pointer;

        if (variable)
            mkb_buf_free(&variable->text);
    }
    mkb_map_free(&connection->variables);
}
