/* Trees from binary documents and back. */
#include "types/json_tree.h"

#include "base/sql_error.h"

bool mkb_json_too_deep(struct mkb_error *err)
{
    return mkb_fail_sql(err, ER_JSON_DOCUMENT_TOO_DEEP,
                        "the JSON document is nested more than %d deep", MKB_JSON_MAX_DEPTH);
}

/* Builds the members of a container whose bytes were checked. */
static bool expand(struct mkb_value_context *context, struct mkb_json_node *node)
{
    struct mkb_json_item *item = &node->item;

    if (!mkb_json_is_container(item->type) || !item->count)
        return true;
    node->members.items =
        mkb_arena_new(context->arena, struct mkb_json_member, item->count, context->err);
    if (!node->members.items)
        return false;
    node->members.count = node->members.capacity = item->count;
    for (size_t i = 0; i < item->count; i++) {
        struct mkb_json_member *member = &node->members.items[i];

        if (mkb_json_is_object(item->type))
            mkb_json_key(item, i, &member->key);
        mkb_json_element(item, i, &member->value.item);
        if (!expand(context, &member->value))
            return false;
    }
    return true;
}

bool mkb_json_tree_load(struct mkb_value_context *context, struct mkb_slice document,
                        struct mkb_json_node *tree)
{
    *tree = (struct mkb_json_node){0};
    return mkb_json_check(document, context->err) && mkb_json_root(document, &tree->item) &&
           expand(context, tree);
}

static int member_order(const void *left, const void *right)
{
    const struct mkb_json_member *a = left, *b = right;
    int order = mkb_json_key_order(a->key, b->key);

    return order ? order : MKB_COMPARE(a->value.size, b->value.size);
}

bool mkb_json_tree_sort(struct mkb_value_context *context, struct mkb_json_node *object)
{
    struct mkb_json_member *members = object->members.items;
    size_t count = object->members.count, kept = 1;

    if (mkb_json_is_verbatim(context))
        return true;
    while (kept < count && mkb_json_key_order(members[kept - 1].key, members[kept].key) < 0)
        kept++;
    if (kept >= count)
        return true;
    for (size_t i = 0; i < count; i++)
        members[i].value.size = i;
    qsort(members, count, sizeof *members, member_order);
    kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (!mkb_slice_equal(members[kept - 1].key, members[i].key))
            members[kept++] = members[i];
        else if (!context->dialect || context->dialect->has[MKB_JSON_LAST_DUPLICATE_WINS])
            members[kept - 1] = members[i];
    }
    object->members.count = kept;
    return true;
}

bool mkb_json_tree_find(const struct mkb_value_context *context, const struct mkb_json_node *object,
                        struct mkb_slice key, size_t *index)
{
    const struct mkb_json_member *members = object->members.items;
    size_t low = 0, high = object->members.count;

    if (mkb_json_is_verbatim(context)) {
        while (low < high && !mkb_slice_equal(members[low].key, key))
            low++;
        high = low;
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (mkb_json_key_order(members[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < object->members.count && mkb_slice_equal(members[low].key, key);
}

/* Sets each node's `size`, and each container's format and count. */
static bool measure(struct mkb_json_node *node, unsigned depth, struct mkb_error *err)
{
    struct mkb_json_item *item = &node->item;
    uint64_t size = 0, inlined_if_large = 0;
    bool large = false;

    if (!mkb_json_is_container(item->type)) {
        node->size = mkb_json_item_size(item);
        return true;
    }
    if (depth == MKB_JSON_MAX_DEPTH)
        return mkb_json_too_deep(err);
    for (size_t i = 0; i < node->members.count; i++) {
        struct mkb_json_member *member = &node->members.items[i];
        const struct mkb_json_item *child = &member->value.item;

        if (member->key.size > UINT16_MAX)
            return mkb_fail_sql(err, ER_JSON_KEY_TOO_BIG, "a JSON key is longer than 65535 bytes");
        if (!measure(&member->value, depth + 1, err))
            return false;
        size += member->key.size + (mkb_json_is_inlined(child->type, 2) ? 0 : member->value.size);
        inlined_if_large += mkb_json_fixed_size(child->type) == 4 ? 4 : 0;
        large |= child->type == MKB_JSON_LARGE_OBJECT || child->type == MKB_JSON_LARGE_ARRAY;
    }
    item->count = (uint32_t)node->members.count;
    item->type = mkb_json_is_object(item->type) ? MKB_JSON_OBJECT : MKB_JSON_ARRAY;
    if (large || size + mkb_json_value_entry(item, item->count) > UINT16_MAX) {
        item->type = mkb_json_is_object(item->type) ? MKB_JSON_LARGE_OBJECT : MKB_JSON_LARGE_ARRAY;
        size -= inlined_if_large;
    }
    node->size = size + mkb_json_value_entry(item, item->count);
    return node->size < UINT32_MAX ||
           mkb_fail_sql(err, ER_JSON_VALUE_TOO_BIG, "the JSON value is larger than 4 GiB");
}

static uint8_t *store_offset(uint8_t *at, uint64_t value, size_t width)
{
    return width == 2 ? mkb_store_le(at, value, 2) : mkb_store_le(at, value, 4);
}

static uint8_t *store(uint8_t *start, const struct mkb_json_node *node)
{
    const struct mkb_json_item *item = &node->item;
    size_t width = mkb_json_width(item->type);
    uint8_t *entry, *at;

    if (!mkb_json_is_container(item->type))
        return mkb_json_item_store(start, item);
    entry = store_offset(store_offset(start, item->count, width), node->size, width);
    at = start + mkb_json_value_entry(item, item->count);
    for (size_t i = 0; mkb_json_is_object(item->type) && i < item->count; i++) {
        struct mkb_slice key = node->members.items[i].key;

        entry = mkb_store_le(store_offset(entry, (uint64_t)(at - start), width), key.size, 2);
        at = key.size ? mempcpy(at, key.data, key.size) : at;
    }
    for (size_t i = 0; i < item->count; i++) {
        const struct mkb_json_node *child = &node->members.items[i].value;
        bool inlined = mkb_json_is_inlined(child->item.type, width);

        *entry = child->item.type;
        entry =
            store_offset(entry + 1, inlined ? child->item.natural : (uint64_t)(at - start), width);
        if (!inlined)
            at = store(at, child);
    }
    return at;
}

bool mkb_json_tree_write(struct mkb_buf *out, struct mkb_json_node *tree, struct mkb_error *err)
{
    uint8_t *at;

    if (!measure(tree, 0, err))
        return false;
    at = mkb_buf_extend(out, 1 + tree->size);
    if (!at)
        return mkb_fail_memory(err);
    *at = tree->item.type;
    store(at + 1, tree);
    return true;
}
