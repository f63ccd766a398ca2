/* Each edit is made in a tree. While an update is in place, it is made in the bytes as well. */
#include "types/json_edit.h"

#include "base/sql_error.h"
#include "types/json_diff.h"
#include "types/json_place.h"

struct editor {
    struct mkb_value_context *context;
    struct mkb_json_update *update;
    struct mkb_json_node root;
    uint8_t *bytes;
    size_t size;
    struct mkb_buf path, value; /* scratch */
};

static bool write_value(struct editor *editor, struct mkb_json_node *value)
{
    editor->value.size = 0;
    return !value || mkb_json_tree_write(&editor->value, value, editor->context->err);
}

static bool note_diff(struct editor *editor, enum mkb_json_operation operation,
                      const struct mkb_json_path *path, struct mkb_json_node *value)
{
    if (!editor->update->partial)
        return true;
    editor->path.size = 0;
    mkb_json_path_print(&editor->path, path);
    if (!mkb_buf_check(&editor->path, editor->context->err) || !write_value(editor, value))
        return false;
    mkb_json_diff_encode(&editor->update->diffs,
                         &(struct mkb_json_diff){operation, mkb_buf_slice(&editor->path),
                                                 mkb_buf_slice(&editor->value)});
    return mkb_buf_check(&editor->update->diffs, editor->context->err);
}

static bool replace(struct editor *editor, const struct mkb_json_place *place,
                    struct mkb_json_node *value)
{
    struct mkb_json_update *update = editor->update;
    bool changed = true;

    *place->node = *value;
    if (!place->parent)
        update->in_place = update->partial = false;
    if (update->in_place) {
        if (!write_value(editor, value))
            return false;
        update->in_place = mkb_json_replace_in_place(editor->bytes, editor->size, place,
                                                     mkb_buf_slice(&editor->value), &changed);
    }
    return (update->in_place && !changed) ||
           note_diff(editor, MKB_JSON_DIFF_REPLACE, &place->path, value);
}

/* Adds `value` at one end of `node`, which first becomes an array's element if it is no array. */
static bool append(struct mkb_value_context *context, struct mkb_json_node *node,
                   const struct mkb_json_node *value)
{
    if (!mkb_json_is_array(node->item.type)) {
        struct mkb_json_member wrapped = {.value = *node};

        *node = (struct mkb_json_node){.item.type = MKB_JSON_ARRAY};
        if (!mkb_list_push_in(context->arena, &node->members, wrapped, context->err))
            return false;
    }
    return mkb_list_push_in(context->arena, &node->members,
                            (struct mkb_json_member){.value = *value}, context->err);
}

/* A cell of what is no array: the two values become one. The log has that as a replacement. */
static bool insert_by_wrapping(struct editor *editor, struct mkb_json_place *place,
                               struct mkb_json_node *value)
{
    struct mkb_json_node old = *place->parent;
    bool goes_first = mkb_json_place_leg(place)->from_end;

    if (goes_first)
        *place->parent = (struct mkb_json_node){.item.type = MKB_JSON_ARRAY};
    if (!append(editor->context, place->parent, value) ||
        (goes_first && !append(editor->context, place->parent, &old)))
        return false;
    editor->update->partial &= --place->path.legs.count > 0;
    for (size_t i = 0; i < place->path.legs.count; i++) {
        place->path.legs.items[i].from_end = false;
        place->path.legs.items[i].index = (uint32_t)place->indexes.items[i];
    }
    return note_diff(editor, MKB_JSON_DIFF_REPLACE, &place->path, place->parent);
}

static bool insert(struct editor *editor, struct mkb_json_place *place, struct mkb_json_node *value)
{
    if (!place->parent || (!mkb_json_place_fits(place) && !mkb_json_place_leg(place)->is_cell))
        return true;
    editor->update->in_place = false;
    if (!mkb_json_place_fits(place))
        return insert_by_wrapping(editor, place, value);
    return note_diff(editor, MKB_JSON_DIFF_INSERT, &place->path, value) &&
           mkb_json_place_insert(editor->context, place, value);
}

static bool remove_member(struct editor *editor, const struct mkb_json_place *place,
                          struct mkb_slice path)
{
    size_t index;

    if (mkb_slice_is(mkb_slice_trim(path), "$"))
        return mkb_fail_sql(editor->context->err, ER_JSON_VACUOUS_PATH,
                            "the JSON path '$' cannot be removed");
    if (!place->node || !place->parent)
        return true;
    index = mkb_json_place_index(place);
    if (editor->update->in_place)
        mkb_json_remove_in_place(editor->bytes, editor->size, place);
    mkb_list_remove(&place->parent->members, index);
    return note_diff(editor, MKB_JSON_DIFF_REMOVE, &place->path, NULL);
}

static bool insert_cell(struct editor *editor, const struct mkb_json_place *place,
                        struct mkb_slice text, const struct mkb_json_node *value)
{
    struct mkb_json_path written;

    if (!mkb_json_path_parse(editor->context, text, &written))
        return false;
    if (!written.legs.count || !written.legs.items[written.legs.count - 1].is_cell)
        return mkb_fail_sql(editor->context->err, ER_INVALID_JSON_PATH_ARRAY_CELL,
                            "the JSON path '%.*s' does not end with an array's cell",
                            MKB_SHOW(text));
    return written.legs.count != place->path.legs.count || !mkb_json_place_fits(place) ||
           mkb_json_place_insert(editor->context, place, value);
}

/* MariaDB splices a JSON value into its text, and lays out the whole afterwards. */
static bool value_tree(struct mkb_value_context *context, const struct mkb_value *value,
                       struct mkb_json_node *tree)
{
    bool valid;

    if (mkb_json_is_verbatim(context) && mkb_json_is_text(value))
        return mkb_json_tree_of_document(context, value, tree, &valid) &&
               (valid || mkb_refuse(context->err, "a JSON column holds text that is not JSON"));
    return mkb_json_tree_of(context, value, tree);
}

/* MariaDB does as MySQL does, except in corners. */
static bool mariadb_agrees(enum mkb_json_edit_kind kind, const struct mkb_json_place *place)
{
    if (kind == MKB_JSON_ARRAY_INSERT)
        return place->is_plain && mkb_json_place_fits(place) && mkb_json_place_leg(place)->is_cell;
    if (kind == MKB_JSON_REMOVE)
        return place->is_plain && place->path.legs.count;
    return place->node || (place->is_plain && kind != MKB_JSON_ARRAY_APPEND);
}

/* `args` are a path, and its value unless this is a removal. */
static bool edit_once(struct editor *editor, enum mkb_json_edit_kind kind,
                      const struct mkb_value *args)
{
    struct mkb_value_context *context = editor->context;
    struct mkb_json_place place;
    struct mkb_json_node value;
    struct mkb_slice path;

    if (!mkb_json_utf8(context, &args[0], &path) ||
        !mkb_json_place_find(context, &editor->root, path, &place))
        return false;
    if (mkb_json_is_verbatim(context) && kind == MKB_JSON_REMOVE && place.wraps)
        return true;
    if (mkb_json_is_verbatim(context) && !mariadb_agrees(kind, &place))
        return mkb_refuse(context->err,
                          "what MariaDB makes of this change at the JSON path '%.*s' is not known",
                          MKB_SHOW(path));
    if (kind == MKB_JSON_REMOVE)
        return remove_member(editor, &place, path);
    if (!value_tree(context, &args[1], &value))
        return false;
    if (kind == MKB_JSON_ARRAY_INSERT)
        return insert_cell(editor, &place, path, &value);
    if (kind == MKB_JSON_ARRAY_APPEND)
        return !place.node || append(context, place.node, &value);
    if (place.node)
        return kind == MKB_JSON_INSERT || replace(editor, &place, &value);
    return kind == MKB_JSON_REPLACE || insert(editor, &place, &value);
}

/* Leaves `result` NULL if the document or a path is. */
static bool edit_all(struct editor *editor, enum mkb_json_edit_kind kind,
                     const struct mkb_value *args, size_t count, struct mkb_value *result)
{
    struct mkb_value_context *context = editor->context;
    bool valid = args[0].kind != MKB_VALUE_NULL;

    if (valid && !mkb_json_tree_of_document(context, &args[0], &editor->root, &valid))
        return false;
    if (valid && editor->update->in_place) {
        editor->bytes = (uint8_t *)mkb_arena_text(context->arena, args[0].bytes, context->err);
        editor->size = args[0].bytes.size;
        if (!editor->bytes)
            return false;
    }
    for (size_t i = 1; valid && i < count; i += kind == MKB_JSON_REMOVE ? 1 : 2) {
        valid = args[i].kind != MKB_VALUE_NULL;
        if (valid && !edit_once(editor, kind, &args[i]))
            return false;
    }
    if (!valid) {
        editor->update->in_place = editor->update->partial = false;
        return true;
    }
    /* The empty document that IGNORE stores becomes a proper null. */
    if (!editor->update->in_place || !args[0].bytes.size)
        return mkb_json_tree_value(context, &editor->root, result);
    *result = args[0];
    result->bytes.data = editor->bytes;
    return true;
}

bool mkb_json_edit(struct mkb_value_context *context, enum mkb_json_edit_kind kind,
                   const struct mkb_value *args, size_t count, struct mkb_json_update *update,
                   struct mkb_value *result)
{
    struct mkb_json_update untracked = {0};
    struct editor editor = {.context = context, .update = update ? update : &untracked};
    struct mkb_value edited = {0};
    bool ok = edit_all(&editor, kind, args, count, &edited);

    mkb_buf_free(&editor.path);
    mkb_buf_free(&editor.value);
    *result = edited;
    return ok;
}
