#include "types/json_path.h"

#include <unictype.h>

#include "base/sql_error.h"
#include "base/text.h"

static bool is_identifier(struct mkb_slice key)
{
    for (size_t at = 0, size; at < key.size; at += size) {
        uint32_t c;

        size = mkb_utf8_decode(mkb_slice_after(key, at), &c);
        if (!size || !(c == '$' || c == '_' || (at ? uc_is_alnum(c) : uc_is_alpha(c))))
            return false;
    }
    return key.size > 0;
}

/* Skips spaces, then takes `word` if it comes next. */
static bool accept(struct mkb_cursor *in, const char *word)
{
    size_t size = strlen(word);

    mkb_skip_spaces(in);
    if (in->left < size || (size && memcmp(in->at, word, size) != 0))
        return false;
    mkb_take(in, size);
    return true;
}

static struct mkb_slice take_until(struct mkb_cursor *in, const char *stops)
{
    size_t size = 0;

    mkb_skip_spaces(in);
    while (size < in->left && !mkb_is_space(in->at[size]) && !strchr(stops, in->at[size]))
        size++;
    return mkb_take(in, size);
}

static bool take_cell(const struct mkb_dialect *dialect, struct mkb_cursor *in,
                      struct mkb_json_leg *leg)
{
    uint64_t index = 0;

    leg->from_end = (!dialect || dialect->has[MKB_JSON_PATH_HAS_LAST]) && accept(in, "last");
    if ((!leg->from_end || accept(in, "-")) && !mkb_parse_uint(take_until(in, "]"), &index))
        return false;
    leg->index = (uint32_t)index;
    return index <= UINT32_MAX;
}

static bool bad_path(struct mkb_value_context *context, struct mkb_slice text)
{
    if (mkb_json_is_verbatim(context))
        return mkb_refuse(context->err, "the JSON path '%.*s' is not understood", MKB_SHOW(text));
    return mkb_fail_sql(context->err, ER_INVALID_JSON_PATH,
                        "invalid JSON path '%.*s'; one looks like $.name[0].\"two words\"",
                        MKB_SHOW(text));
}

static bool take_leg(struct mkb_value_context *context, struct mkb_cursor *in,
                     struct mkb_slice text, struct mkb_json_leg *leg)
{
    if (accept(in, "**"))
        return mkb_refuse(context->err, "** in a JSON path is not supported");
    leg->is_cell = accept(in, "[");
    if (!leg->is_cell && !accept(in, "."))
        return bad_path(context, text);
    leg->is_wildcard = accept(in, "*");
    if (leg->is_cell) {
        if (!leg->is_wildcard && !take_cell(context->dialect, in, leg))
            return bad_path(context, text);
        if (accept(in, "to "))
            return mkb_refuse(context->err, "a range in a JSON path is not supported");
        return accept(in, "]") || bad_path(context, text);
    }
    if (leg->is_wildcard)
        return true;
    if (in->left && *in->at == '"')
        return mkb_json_take_string(context, in, ER_INVALID_JSON_PATH, &leg->key);
    leg->key = take_until(in, ".[*");
    return is_identifier(leg->key) || bad_path(context, text);
}

bool mkb_json_path_parse(struct mkb_value_context *context, struct mkb_slice text,
                         struct mkb_json_path *path)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_trim(text));

    *path = (struct mkb_json_path){0};
    if (!accept(&in, "$") || (mkb_json_is_verbatim(context) && !memchr(text.data, '"', text.size) &&
                              memchr(text.data, ' ', text.size)))
        return bad_path(context, text);
    while (in.left) {
        struct mkb_json_leg *leg = mkb_list_add_in(context->arena, &path->legs, context->err);

        if (!leg || !take_leg(context, &in, text, leg))
            return false;
        if (path->legs.count > MKB_JSON_MAX_DEPTH * 2)
            return mkb_refuse(context->err, "a JSON path has more than %d steps",
                              MKB_JSON_MAX_DEPTH * 2);
        path->has_wildcard |= leg->is_wildcard;
    }
    return true;
}

void mkb_json_path_print(struct mkb_buf *out, const struct mkb_json_path *path)
{
    mkb_put_byte(out, '$');
    for (size_t i = 0; i < path->legs.count; i++) {
        const struct mkb_json_leg *leg = &path->legs.items[i];

        mkb_put_byte(out, leg->is_cell ? '[' : '.');
        if (leg->is_wildcard)
            mkb_put_byte(out, '*');
        else if (leg->from_end)
            mkb_put_format(out, leg->index ? "last-%" PRIu32 : "last", leg->index);
        else if (leg->is_cell)
            mkb_put_uint(out, leg->index);
        else if (is_identifier(leg->key))
            mkb_put_slice(out, leg->key);
        else
            mkb_json_put_string(out, leg->key);
        mkb_put_text(out, leg->is_cell ? "]" : "");
    }
}

bool mkb_json_leg_find(const struct mkb_value_context *context, const struct mkb_json_leg *leg,
                       const struct mkb_json_node *node, size_t *index)
{
    size_t count = node->members.count;

    *index = 0;
    if (!leg->is_cell)
        return mkb_json_is_object(node->item.type) &&
               mkb_json_tree_find(context, node, leg->key, index);
    if (!leg->from_end)
        *index = MKB_MIN(leg->index, count);
    else if (leg->index < count)
        *index = count - 1 - leg->index;
    return mkb_json_is_array(node->item.type) && leg->index < count;
}

static bool match_from(struct mkb_value_context *context, const struct mkb_json_path *path,
                       size_t first, struct mkb_json_node *node, mkb_json_matches *matches)
{
    const struct mkb_json_leg *leg;
    size_t index;

    if (first == path->legs.count)
        return mkb_list_push_in(context->arena, matches, node, context->err);
    leg = &path->legs.items[first];
    if (mkb_json_leg_stays(leg, node))
        return match_from(context, path, first + 1, node, matches);
    if (!leg->is_wildcard)
        return !mkb_json_leg_find(context, leg, node, &index) ||
               match_from(context, path, first + 1, &node->members.items[index].value, matches);
    for (size_t i = 0;
         leg->is_cell == mkb_json_is_array(node->item.type) && i < node->members.count; i++) {
        if (!match_from(context, path, first + 1, &node->members.items[i].value, matches))
            return false;
    }
    return true;
}

bool mkb_json_path_match(struct mkb_value_context *context, const struct mkb_json_path *path,
                         struct mkb_json_node *root, mkb_json_matches *matches)
{
    return match_from(context, path, 0, root, matches);
}
