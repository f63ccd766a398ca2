#include "types/json_diff.h"

#include "types/json_place.h"

void mkb_json_diff_encode(struct mkb_buf *out, const struct mkb_json_diff *diff)
{
    mkb_put_byte(out, (uint8_t)diff->operation);
    mkb_put_packed(out, diff->path.size);
    mkb_put_slice(out, diff->path);
    if (diff->operation != MKB_JSON_DIFF_REMOVE) {
        mkb_put_packed(out, diff->document.size);
        mkb_put_slice(out, diff->document);
    }
}

bool mkb_json_diff_decode(struct mkb_cursor *in, struct mkb_json_diff *diff, struct mkb_error *err)
{
    uint8_t operation = mkb_take_byte(in);

    if (operation > MKB_JSON_DIFF_REMOVE)
        return mkb_fail(err, MKB_CORRUPT, "a JSON change has the unknown operation %u", operation);
    *diff = (struct mkb_json_diff){.operation = operation};
    diff->path = mkb_take(in, mkb_take_packed(in));
    if (operation != MKB_JSON_DIFF_REMOVE)
        diff->document = mkb_take(in, mkb_take_packed(in));
    if (in->overrun)
        return mkb_fail(err, MKB_CORRUPT, "a JSON change runs past the end of its list");
    if (!diff->path.size || diff->path.data[0] != '$')
        return mkb_fail(err, MKB_CORRUPT, "a JSON change's path does not start with '$'");
    return mkb_json_check(diff->document, err);
}

bool mkb_json_diffs_check(struct mkb_slice diffs, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(diffs);
    struct mkb_json_diff diff;

    while (in.left) {
        if (!mkb_json_diff_decode(&in, &diff, err))
            return false;
    }
    return true;
}

static bool apply(struct mkb_value_context *context, struct mkb_json_node *root,
                  const struct mkb_json_diff *diff)
{
    struct mkb_json_place place;
    struct mkb_json_node value;
    size_t index;

    if (!mkb_json_place_find(context, root, diff->path, &place) ||
        !mkb_json_tree_load(context, diff->document, &value))
        return false;
    if (!mkb_json_place_fits(&place) || (!place.node && diff->operation != MKB_JSON_DIFF_INSERT))
        return mkb_fail(context->err, MKB_CORRUPT,
                        "a JSON change's path, %.*s, is not in the document", MKB_SHOW(diff->path));
    index = mkb_json_place_index(&place);
    if (diff->operation == MKB_JSON_DIFF_REMOVE)
        mkb_list_remove(&place.parent->members, index);
    else if (!place.node ||
             (diff->operation == MKB_JSON_DIFF_INSERT && mkb_json_place_leg(&place)->is_cell))
        return mkb_json_place_insert(context, &place, &value);
    else
        *place.node = value;
    return true;
}

bool mkb_json_diffs_apply(struct mkb_buf *out, struct mkb_slice document, struct mkb_slice diffs,
                          struct mkb_error *err)
{
    struct mkb_arena arena = {0};
    struct mkb_value_context context = {.arena = &arena, .err = err};
    struct mkb_cursor in = mkb_cursor_of(diffs);
    struct mkb_json_node root;
    struct mkb_json_diff diff;
    bool ok = mkb_json_tree_load(&context, document, &root);

    while (ok && in.left)
        ok = mkb_json_diff_decode(&in, &diff, err) && apply(&context, &root, &diff);
    ok = ok && mkb_json_tree_write(out, &root, err);
    mkb_arena_free(&arena);
    if (!ok && err->status != MKB_NO_MEMORY) {
        err->status = MKB_CORRUPT;
        err->sql_code = 0;
    }
    return ok;
}
