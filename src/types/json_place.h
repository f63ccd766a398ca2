/* Where a path leads in a tree, and the changes that can be made there. */
#ifndef MKB_TYPES_JSON_PLACE_H
#define MKB_TYPES_JSON_PLACE_H

#include "types/json_path.h"

struct mkb_json_place {
    struct mkb_json_path path;    /* without the legs that stay on a value */
    MKB_LIST(size_t) indexes;     /* of the member that each leg names; the last may be missing */
    struct mkb_json_node *parent; /* NULL for the root, or if the path breaks off earlier */
    struct mkb_json_node *node;   /* NULL if nothing is there */
    bool is_plain;                /* no leg stays on a value or counts from the end */
    bool wraps;                   /* the last leg takes what is no array as an array of one */
};

/* `text` is a path; error 3149 if it has a wildcard. */
bool mkb_json_place_find(struct mkb_value_context *context, struct mkb_json_node *root,
                         struct mkb_slice text, struct mkb_json_place *place);

static inline const struct mkb_json_leg *mkb_json_place_leg(const struct mkb_json_place *place)
{
    return &place->path.legs.items[place->path.legs.count - 1];
}

static inline size_t mkb_json_place_index(const struct mkb_json_place *place)
{
    return place->indexes.items[place->indexes.count - 1];
}

/* Whether the parent is the kind of container that the last leg asks for. */
bool mkb_json_place_fits(const struct mkb_json_place *place);

/* Adds a member at a place that fits. */
bool mkb_json_place_insert(struct mkb_value_context *context, const struct mkb_json_place *place,
                           const struct mkb_json_node *value);

/*
 * The same changes in the bytes of the tree's document, as MySQL makes them. The place has a parent
 * and a node. `value` is a document; false if there is no room for it.
 */
bool mkb_json_replace_in_place(uint8_t *document, size_t size, const struct mkb_json_place *place,
                               struct mkb_slice value, bool *changed);
void mkb_json_remove_in_place(uint8_t *document, size_t size, const struct mkb_json_place *place);

#endif
