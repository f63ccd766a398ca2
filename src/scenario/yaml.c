/* Reading values from nodes. */
#include "scenario/yaml.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/units.h"
#include "scenario/source.h"

bool mkb_yaml_blame(const struct mkb_yaml *node, struct mkb_error *err)
{
    return mkb_source_blame(node->source, node->start, err);
}

static const struct mkb_yaml **keep_all(const struct mkb_yaml **nodes, size_t count,
                                        struct mkb_arena *arena, struct mkb_error *err)
{
    const struct mkb_yaml **copies = mkb_arena_new(arena, const struct mkb_yaml *, count, err);

    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = mkb_yaml_keep(nodes[i], arena, err);
        if (!copies[i])
            return NULL;
    }
    return copies;
}

const struct mkb_yaml *mkb_yaml_keep(const struct mkb_yaml *node, struct mkb_arena *arena,
                                     struct mkb_error *err)
{
    struct mkb_yaml *copy = mkb_arena_new(arena, struct mkb_yaml, 1, err);

    if (!copy)
        return NULL;
    *copy = *node;
    if (!node->count)
        return copy;
    copy->items = keep_all(node->items, node->count, arena, err);
    if (copy->items && node->keys)
        copy->keys = keep_all(node->keys, node->count, arena, err);
    return copy->items && (copy->keys || !node->keys) ? copy : NULL;
}

bool mkb_yaml_expect(const struct mkb_yaml *node, enum mkb_yaml_kind kind, const char *what,
                     struct mkb_error *err)
{
    static const char *const kinds[] = {
        [MKB_YAML_SCALAR] = "a single value",
        [MKB_YAML_LIST] = "a list, with '- ' before each item",
        [MKB_YAML_MAP] = "a mapping of 'key: value'",
    };

    return node->kind == kind || mkb_yaml_fail(node, err, "%s must be %s", what, kinds[kind]);
}

bool mkb_yaml_is_null(const struct mkb_yaml *node)
{
    return node->kind == MKB_YAML_SCALAR && node->style == MKB_YAML_PLAIN && !node->binary &&
           (!node->text.size || mkb_slice_is(node->text, "~") || mkb_slice_is(node->text, "null"));
}

static uint8_t fold(uint8_t c)
{
    return c == '-' ? '_' : mkb_lower(c);
}

bool mkb_yaml_key_is(const struct mkb_yaml *key, struct mkb_slice name)
{
    if (key->text.size != name.size)
        return false;
    for (size_t i = 0; i < name.size; i++) {
        if (fold(key->text.data[i]) != fold(name.data[i]))
            return false;
    }
    return true;
}

static size_t index_of(const struct mkb_yaml *node, const char *const names[])
{
    size_t index = 0;

    while (names[index] && !mkb_yaml_key_is(node, mkb_slice_text(names[index])))
        index++;
    return index;
}

/* Adds the nearest of the names to the message, or else all of them. */
static bool offer(const struct mkb_yaml *node, const char *const names[], struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = node->text};

    for (size_t i = 0; names[i]; i++)
        mkb_suggestion_offer(&suggestion, mkb_slice_text(names[i]));
    for (size_t i = 0; names[i] && !suggestion.nearest.data; i++)
        mkb_error_append(err, "%s%s", !i ? "; use " : names[i + 1] ? ", " : " or ", names[i]);
    return mkb_error_suggest(err, &suggestion);
}

/* SQL that YAML has cut at a comma or a colon shows up as a key. */
static bool fail_unknown_key(const struct mkb_yaml *map, size_t index, const char *what,
                             const char *const keys[], struct mkb_error *err)
{
    const struct mkb_yaml *key = map->keys[index], *value = map->items[index];
    const char *text = (const char *)key->text.data;
    size_t word = strcspn(text, " :=('\"");
    bool lone = mkb_yaml_is_null(value) && !value->text.size;

    mkb_yaml_fail(key, err, "unknown key '%.*s' in %s", MKB_SHOW(key->text), what);
    if (lone && text[word] == ':')
        mkb_error_append(err, "; YAML needs a space after the colon");
    else if (lone && index && map->style == MKB_YAML_FLOW)
        mkb_error_append(err, "; inside { } a comma ends a value, so put SQL in double quotes");
    else if (text[word] && key->text.size > 16)
        mkb_error_append(err, "; YAML reads ': ' as the end of a key, so put this SQL after |");
    else
        offer(key, keys, err);
    return false;
}

bool mkb_yaml_fields(const struct mkb_yaml *map, const char *what, const char *const keys[],
                     const struct mkb_yaml *values[], struct mkb_error *err)
{
    for (size_t i = 0; keys[i]; i++)
        values[i] = NULL;
    if (!mkb_yaml_expect(map, MKB_YAML_MAP, what, err))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        size_t index = index_of(map->keys[i], keys);

        if (!keys[index])
            return fail_unknown_key(map, i, what, keys, err);
        if (values[index])
            return mkb_yaml_fail(map->keys[i], err, "'%s' is given twice; keep one", keys[index]);
        values[index] = map->items[i];
    }
    return true;
}

bool mkb_yaml_text(const struct mkb_yaml *node, const char *what, struct mkb_slice *text,
                   struct mkb_error *err)
{
    if (node && !mkb_yaml_expect(node, MKB_YAML_SCALAR, what, err))
        return false;
    if (node)
        *text = node->text;
    return true;
}

static bool fail_value(const struct mkb_yaml *node, const char *what, const char *wanted,
                       struct mkb_error *err)
{
    return mkb_yaml_expect(node, MKB_YAML_SCALAR, what, err) &&
           mkb_yaml_fail(node, err, "%s must be %s, not '%.*s'", what, wanted,
                         MKB_SHOW(node->text));
}

bool mkb_yaml_bool(const struct mkb_yaml *node, const char *what, bool *value,
                   struct mkb_error *err)
{
    return !node || mkb_parse_bool(mkb_slice_trim(node->text), value) ||
           fail_value(node, what, "true or false", err);
}

bool mkb_yaml_uint(const struct mkb_yaml *node, const char *what, uint64_t least, uint64_t most,
                   uint64_t *value, struct mkb_error *err)
{
    char wanted[80];
    uint64_t number;

    if (!node)
        return true;
    if (mkb_parse_count(node->text, &number) && number >= least && number <= most) {
        *value = number;
        return true;
    }
    snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to %" PRIu64, least, most);
    return fail_value(node, what, wanted, err);
}

bool mkb_yaml_size(const struct mkb_yaml *node, const char *what, uint64_t *bytes,
                   struct mkb_error *err)
{
    return !node || mkb_parse_size(node->text, bytes) ||
           fail_value(node, what, "a size such as 4096, 64K or 2GiB", err);
}

bool mkb_yaml_duration(const struct mkb_yaml *node, const char *what, uint64_t *microseconds,
                       struct mkb_error *err)
{
    return !node || mkb_parse_duration(node->text, microseconds) ||
           fail_value(node, what, "a duration such as 28s, 250ms or 1h30m", err);
}

bool mkb_yaml_choice(const struct mkb_yaml *node, const char *what, const char *const choices[],
                     size_t *index, struct mkb_error *err)
{
    if (!node)
        return true;
    if (!mkb_yaml_expect(node, MKB_YAML_SCALAR, what, err))
        return false;

    size_t found = index_of(node, choices);

    if (choices[found]) {
        *index = found;
        return true;
    }
    mkb_yaml_fail(node, err, "%s cannot be '%.*s'", what, MKB_SHOW(node->text));
    return offer(node, choices, err);
}
