/* The `server` key: a mapping of settings or the text of a my.cnf, and the overrides of both. */
#include "base/cursor.h"
#include "base/map.h"
#include "scenario/scenario.h"
#include "scenario/yaml_text.h"
#include "types/time_zone.h"

struct option {
    struct mkb_slice name, value;
    const struct mkb_yaml *name_node, *value_node; /* NULL for an override */
};

struct options {
    struct mkb_scenario *scenario;
    MKB_LIST(struct option) list;
    struct mkb_map last; /* from a name as the server spells it to the index of its last option */
    struct mkb_error *err;
};

static bool add(struct options *options, struct option option, bool may_repeat)
{
    struct mkb_slice name = mkb_slice_trim(option.name);
    char *spelt = mkb_arena_text(&options->scenario->arena, name, options->err);

    if (!spelt)
        return false;
    for (size_t i = 0; i < name.size; i++)
        spelt[i] = (char)(name.data[i] == '-' ? '_' : mkb_lower(name.data[i]));
    option.name = mkb_slice_of(spelt, name.size);
    if (mkb_slice_is(option.name, "gtid_purged"))
        option.name = MKB_LITERAL("gtid_executed");
    if (mkb_slice_is(option.name, "default_time_zone"))
        option.name = MKB_LITERAL("time_zone");
    if (!may_repeat && mkb_map_find(&options->last, option.name))
        return mkb_yaml_fail(option.name_node, options->err, "'%.*s' is given twice; keep one",
                             MKB_SHOW(option.name));

    struct mkb_map_entry *entry = mkb_map_insert(&options->last, option.name, options->err);

    if (entry)
        entry->number = options->list.count;
    return entry && mkb_list_push(&options->list, option, options->err);
}

/* A list, as of SQL modes or of GTID sets, stands for its items with commas between. */
static bool read_value(struct options *options, const struct mkb_yaml *node,
                       struct mkb_slice *value)
{
    const char *what = "the value of a setting";
    struct mkb_buf joined = {0};
    bool ok = true;

    if (node->kind != MKB_YAML_LIST)
        return mkb_yaml_is_null(node) || mkb_yaml_text(node, what, value, options->err);
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = mkb_yaml_expect(node->items[i], MKB_YAML_SCALAR, what, options->err);
        mkb_put_text(&joined, i ? "," : "");
        mkb_put_slice(&joined, node->items[i]->text);
    }
    ok = ok && mkb_buf_check(&joined, options->err) &&
         mkb_arena_copy(&options->scenario->arena, mkb_buf_slice(&joined), value, options->err);
    mkb_buf_free(&joined);
    return ok;
}

static bool add_mapping(struct options *options, const struct mkb_yaml *server)
{
    for (size_t i = 0; i < server->count; i++) {
        struct option option = {server->keys[i]->text, MKB_LITERAL(""), server->keys[i],
                                server->items[i]};

        if (!read_value(options, server->items[i], &option.value) || !add(options, option, false))
            return false;
    }
    return true;
}

static bool is_server_group(struct mkb_slice header)
{
    return mkb_slice_is(header, "[mysqld]") || mkb_slice_is(header, "[server]") ||
           mkb_slice_is(header, "[mariadb]") || mkb_slice_is(header, "[mariadbd]");
}

static bool add_line(struct options *options, const struct mkb_yaml *block, struct mkb_slice line)
{
    struct mkb_yaml *place =
        mkb_arena_new(&options->scenario->arena, struct mkb_yaml, 1, options->err);
    struct mkb_cursor in = mkb_cursor_of(line);
    struct option option = {mkb_take_item(&in, '='), mkb_slice_trim(mkb_take_rest(&in)), place,
                            place};
    struct mkb_slice *value = &option.value;

    if (!place)
        return false;
    place->source = block->source;
    place->start = mkb_yaml_offset(block, (size_t)(line.data - block->text.data));
    if (value->size > 1 && (value->data[0] == '"' || value->data[0] == '\'') &&
        value->data[value->size - 1] == value->data[0])
        *value = mkb_slice_of(value->data + 1, value->size - 2);
    return add(options, option, true);
}

static bool add_option_file(struct options *options, const struct mkb_yaml *block)
{
    enum {
        MOST_BYTES = 64 << 10
    };
    bool for_server = true;

    if (block->text.size > MOST_BYTES)
        return mkb_yaml_fail(block, options->err, "a my.cnf has at most %d KiB", MOST_BYTES >> 10);
    for (struct mkb_cursor in = mkb_cursor_of(block->text); in.left;) {
        struct mkb_cursor commented = mkb_cursor_of(mkb_take_item(&in, '\n'));
        struct mkb_slice line = mkb_take_item(&commented, '#');

        if (line.size && line.data[0] == '[')
            for_server = is_server_group(line);
        else if (line.size && line.data[0] != ';' && for_server && !add_line(options, block, line))
            return false;
    }
    return true;
}

static bool gather(struct options *options, const struct mkb_yaml *server,
                   const struct mkb_scenario_input *input)
{
    if (server && !mkb_yaml_is_null(server)) {
        if (server->kind != MKB_YAML_MAP && server->style != MKB_YAML_LITERAL)
            return mkb_yaml_fail(server, options->err,
                                 "'server' must be a mapping of 'name: value', or | and then the "
                                 "lines of a my.cnf");
        if (!(server->kind == MKB_YAML_MAP ? add_mapping : add_option_file)(options, server))
            return false;
    }
    for (size_t i = 0; i < input->setting_count; i++) {
        const char *text = input->settings[i], *equals = strchr(text, '=');
        struct option option = {0};

        if (!equals)
            return mkb_fail(options->err, MKB_USAGE, "give a setting as NAME=VALUE, not '%.200s'",
                            text);
        option.name = mkb_slice_of(text, (size_t)(equals - text));
        if (!mkb_arena_copy(&options->scenario->arena, mkb_slice_text(equals + 1), &option.value,
                            options->err) ||
            !add(options, option, true))
            return false;
    }
    return true;
}

static bool blame(const struct option *option, bool name, struct mkb_error *err)
{
    if (option->name_node)
        return mkb_yaml_blame(name ? option->name_node : option->value_node, err);
    return mkb_fail(err, err->status, "--set %.*s: %s", MKB_SHOW(option->name), err->message);
}

static bool apply(struct mkb_scenario *scenario, const struct option *option, struct mkb_error *err)
{
    struct mkb_time_zone zone;
    bool bad_name = false;

    if (mkb_slice_is(option->name, "version"))
        return true;
    if (mkb_slice_is(option->name, "gtid_executed")) {
        scenario->gtid_executed = option->value;
        scenario->gtid_executed_node = option->value_node;
        return true;
    }
    if (mkb_settings_configure(&scenario->settings, &scenario->dialect, option->name, option->value,
                               &bad_name, err) &&
        mkb_time_zone_parse(&zone, mkb_slice_text(scenario->settings.time_zone), &scenario->dialect,
                            err))
        return true;
    return blame(option, bad_name, err);
}

static bool apply_all(struct options *options)
{
    struct mkb_scenario *scenario = options->scenario;
    const struct mkb_map_entry *entry = mkb_map_find(&options->last, MKB_LITERAL("version"));
    const struct option unsaid = {.value = MKB_LITERAL("8.4.2")};
    const struct option *version = entry ? &options->list.items[entry->number] : &unsaid;

    if (!mkb_dialect_parse(&scenario->dialect, version->value, options->err))
        return blame(version, false, options->err);
    mkb_settings_init(&scenario->settings, &scenario->dialect);
    for (size_t i = 0; i < options->list.count; i++) {
        const struct option *option = &options->list.items[i];

        if (mkb_map_find(&options->last, option->name)->number == i &&
            !apply(scenario, option, options->err))
            return false;
    }
    if (mkb_settings_check(&scenario->settings, options->err))
        return true;
    entry = mkb_map_find(&options->last, MKB_LITERAL("enforce_gtid_consistency"));
    return entry && blame(&options->list.items[entry->number], false, options->err);
}

bool mkb_scenario_configure(struct mkb_scenario *scenario, const struct mkb_yaml *server,
                            const struct mkb_scenario_input *input, struct mkb_error *err)
{
    struct options options = {.scenario = scenario, .err = err};
    bool ok = gather(&options, server, input) && apply_all(&options);

    mkb_list_free(&options.list);
    mkb_map_free(&options.last);
    return ok;
}
