#include "types/json_place.h"

#include "base/sql_error.h"

bool mkb_json_place_find(struct mkb_value_context *context, struct mkb_json_node *root,
                         struct mkb_slice text, struct mkb_json_place *place)
{
    size_t kept = 0;

    *place = (struct mkb_json_place){.node = root, .is_plain = true};
    if (!mkb_json_path_parse(context, text, &place->path))
        return false;
    if (place->path.has_wildcard)
        return mkb_fail_sql(context->err,
                            mkb_json_is_verbatim(context) ? ER_MARIA_JSON_PATH_NO_WILDCARD
                                                          : ER_INVALID_JSON_PATH_WILDCARD,
                            "the JSON path '%.*s' must not have a wildcard here", MKB_SHOW(text));
    for (size_t i = 0; i < place->path.legs.count; i++) {
        struct mkb_json_leg leg = place->path.legs.items[i];
        size_t index = 0;

        place->wraps = place->node && mkb_json_leg_stays(&leg, place->node);
        if (place->wraps) {
            place->is_plain = false;
            continue;
        }
        place->is_plain &= !leg.from_end;
        place->parent = place->node;
        place->node = place->parent && mkb_json_leg_find(context, &leg, place->parent, &index)
                          ? &place->parent->members.items[index].value
                          : NULL;
        place->path.legs.items[kept++] = leg;
        if (!mkb_list_push_in(context->arena, &place->indexes, index, context->err))
            return false;
    }
    place->path.legs.count = kept;
    return true;
}

bool mkb_json_place_fits(const struct mkb_json_place *place)
{
    return place->parent &&
           (mkb_json_place_leg(place)->is_cell ? mkb_json_is_array(place->parent->item.type)
                                               : mkb_json_is_object(place->parent->item.type));
}

bool mkb_json_place_insert(struct mkb_value_context *context, const struct mkb_json_place *place,
                           const struct mkb_json_node *value)
{
    size_t index = mkb_json_place_index(place), count = place->parent->members.count;
    struct mkb_json_member *members;

    if (!mkb_list_add_in(context->arena, &place->parent->members, context->err))
        return false;
    members = place->parent->members.items;
    memmove(&members[index + 1], &members[index], (count - index) * sizeof *members);
    members[index] =
        (struct mkb_json_member){.key = mkb_json_place_leg(place)->key, .value = *value};
    return true;
}

/* The parent's item, and its bytes for writing. */
static uint8_t *find_parent(uint8_t *document, size_t size, const struct mkb_json_place *place,
                            struct mkb_json_item *parent)
{
    mkb_json_root(mkb_slice_of(document, size), parent);
    for (size_t i = 0; i + 1 < place->indexes.count; i++) {
        struct mkb_json_item outer = *parent;

        mkb_json_element(&outer, place->indexes.items[i], parent);
    }
    return document + (parent->bytes.data - document);
}

struct extent {
    size_t start, end;
};

/* Where an element's bytes are in its container; false if it is inlined. */
static bool extent_of(const struct mkb_json_item *container, size_t index, struct extent *extent)
{
    const uint8_t *entry = container->bytes.data + mkb_json_value_entry(container, index);
    size_t width = mkb_json_width(container->type);
    struct mkb_json_item element;

    if (mkb_json_is_inlined(entry[0], width) || !mkb_json_element(container, index, &element))
        return false;
    extent->start = mkb_load_le(entry + 1, width);
    extent->end = extent->start + mkb_json_item_size(&element);
    return true;
}

static size_t end_of_keys(const struct mkb_json_item *container)
{
    struct mkb_slice key;

    if (mkb_json_is_object(container->type) && mkb_json_key(container, container->count - 1, &key))
        return (size_t)(key.data - container->bytes.data) + key.size;
    return mkb_json_value_entry(container, container->count);
}

/* A value starts where the old one did if it can, and else right after the one before. */
static bool find_room(const struct mkb_json_item *container, size_t index, size_t needed,
                      size_t *offset)
{
    struct extent next = {.start = container->bytes.size}, own,
                  previous = {.end = end_of_keys(container)};

    for (size_t i = index + 1; i < container->count && !extent_of(container, i, &next);)
        i++;
    if (extent_of(container, index, &own) && own.start + needed <= next.start) {
        *offset = own.start;
        return true;
    }
    for (size_t i = index; i > 0 && !extent_of(container, i - 1, &previous);)
        i--;
    *offset = previous.end;
    return previous.end + needed <= next.start;
}

static bool overwrite(uint8_t *at, const uint8_t *bytes, size_t size)
{
    bool changed = memcmp(at, bytes, size) != 0;

    memcpy(at, bytes, size);
    return changed;
}

bool mkb_json_replace_in_place(uint8_t *document, size_t size, const struct mkb_json_place *place,
                               struct mkb_slice value, bool *changed)
{
    struct mkb_json_item parent, item;
    uint8_t *bytes = find_parent(document, size, place, &parent);
    size_t index = mkb_json_place_index(place), width = mkb_json_width(parent.type), offset;
    uint8_t entry[5] = {value.data[0]};

    *changed = false;
    if (mkb_json_is_inlined(entry[0], width)) {
        mkb_json_root(value, &item);
        mkb_store_le(entry + 1, item.natural, 4);
    } else if (find_room(&parent, index, value.size - 1, &offset)) {
        *changed = overwrite(bytes + offset, value.data + 1, value.size - 1);
        mkb_store_le(entry + 1, offset, 4);
    } else {
        return false;
    }
    *changed |= overwrite(bytes + mkb_json_value_entry(&parent, index), entry, 1 + width);
    return true;
}

void mkb_json_remove_in_place(uint8_t *document, size_t size, const struct mkb_json_place *place)
{
    struct mkb_json_item parent;
    uint8_t *bytes = find_parent(document, size, place, &parent);
    size_t index = mkb_json_place_index(place);
    size_t entry = mkb_json_value_entry(&parent, index),
           next = mkb_json_value_entry(&parent, index + 1);

    if (mkb_json_is_object(parent.type)) {
        size_t key = mkb_json_key_entry(&parent, index),
               next_key = mkb_json_key_entry(&parent, index + 1);

        memmove(bytes + key, bytes + next_key, entry - next_key);
        entry -= next_key - key;
    }
    memmove(bytes + entry, bytes + next, mkb_json_value_entry(&parent, parent.count) - next);
    mkb_store_le(bytes, parent.count - 1, mkb_json_width(parent.type));
}
