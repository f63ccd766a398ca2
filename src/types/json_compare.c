/* JSON scalars as SQL values, and the order of JSON values. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "types/decimal.h"
#include "types/family.h"
#include "types/json_tree.h"
#include "types/temporal.h"

/* The SQL value of a number, a string, true, false or an opaque item; else NULL. */
static struct mkb_value item_value(const struct mkb_json_item *item, struct mkb_decimal *room)
{
    struct mkb_value value = {0};

    if (item->type == MKB_JSON_OPAQUE) {
        mkb_json_opaque_value(item, room, &value);
        value.collation = mkb_collation_by_id(MKB_BINARY);
    } else if (item->type == MKB_JSON_STRING) {
        value = (struct mkb_value){.kind = MKB_VALUE_STRING,
                                   .collation = mkb_collation_by_id(MKB_UTF8MB4_BIN),
                                   .bytes = item->bytes};
    } else if (item->type == MKB_JSON_DOUBLE) {
        value = (struct mkb_value){.kind = MKB_VALUE_DOUBLE, .real = item->real};
    } else if (item->type > MKB_JSON_LITERAL) {
        value.kind = item->type == MKB_JSON_UINT64 ? MKB_VALUE_UINT : MKB_VALUE_INT;
        value.natural = item->natural;
    } else if (item->type == MKB_JSON_LITERAL && item->natural != MKB_JSON_NULL) {
        value = (struct mkb_value){
            .kind = MKB_VALUE_INT, .is_boolean = true, .integer = item->natural == MKB_JSON_TRUE};
    }
    return value;
}

bool mkb_json_to_scalar(struct mkb_value_context *context, const struct mkb_value *json,
                        struct mkb_value *scalar)
{
    struct mkb_decimal *room = mkb_arena_new(context->arena, struct mkb_decimal, 1, context->err);
    struct mkb_json_item root;

    if (!room || !mkb_json_check(json->bytes, context->err) || !mkb_json_root(json->bytes, &root))
        return false;
    *scalar = item_value(&root, room);
    if (scalar->kind != MKB_VALUE_NULL)
        return true;
    scalar->kind = MKB_VALUE_INT;
    return mkb_adjust(context, ER_INVALID_JSON_VALUE_FOR_CAST,
                      "a JSON null, array or object is not a number or a date");
}

/* Values of different ranks compare by rank. */
enum rank {
    RANK_NULL,
    RANK_NUMBER,
    RANK_STRING,
    RANK_OBJECT,
    RANK_ARRAY,
    RANK_BOOLEAN,
    RANK_DATE,
    RANK_TIME,
    RANK_DATETIME,
    RANK_OPAQUE,
};

static enum rank rank_of(const struct mkb_json_item *item, const struct mkb_value *value)
{
    if (mkb_json_is_container(item->type))
        return mkb_json_is_object(item->type) ? RANK_OBJECT : RANK_ARRAY;
    if (item->type == MKB_JSON_LITERAL)
        return item->natural == MKB_JSON_NULL ? RANK_NULL : RANK_BOOLEAN;
    if (mkb_value_is_temporal(value))
        return RANK_DATE + (value->kind - MKB_VALUE_DATE);
    if (value->kind == MKB_VALUE_STRING)
        return item->type == MKB_JSON_STRING ? RANK_STRING : RANK_OPAQUE;
    return RANK_NUMBER;
}

static bool compare_scalars(struct mkb_value_context *context, const struct mkb_value *a,
                            const struct mkb_value *b, int *order)
{
    const struct mkb_decimal *left, *right;

    if (mkb_value_is_temporal(a))
        return mkb_temporal_compare(context, a, b, order);
    if (a->kind == MKB_VALUE_STRING) {
        *order = mkb_slice_compare(a->bytes, b->bytes);
    } else if (a->kind == MKB_VALUE_DOUBLE && b->kind == MKB_VALUE_DOUBLE) {
        *order = MKB_COMPARE(a->real, b->real);
    } else {
        if (!mkb_value_to_decimal(context, a, &left) || !mkb_value_to_decimal(context, b, &right))
            return false;
        *order = mkb_decimal_compare(left, right);
    }
    return true;
}

static bool compare_nodes(struct mkb_value_context *context, const struct mkb_json_node *a,
                          const struct mkb_json_node *b, int *order)
{
    struct mkb_decimal rooms[2];
    struct mkb_value left = item_value(&a->item, &rooms[0]),
                     right = item_value(&b->item, &rooms[1]);
    enum rank rank = rank_of(&a->item, &left), other = rank_of(&b->item, &right);

    *order = MKB_COMPARE(rank, other);
    if (!*order)
        *order = rank == RANK_OBJECT   ? MKB_COMPARE(a->members.count, b->members.count)
                 : rank == RANK_OPAQUE ? MKB_COMPARE(a->item.field_code, b->item.field_code)
                                       : 0;
    if (*order)
        return true;
    if (left.kind != MKB_VALUE_NULL)
        return compare_scalars(context, &left, &right, order);
    for (size_t i = 0; !*order && i < MKB_MIN(a->members.count, b->members.count); i++) {
        const struct mkb_json_member *x = &a->members.items[i], *y = &b->members.items[i];

        *order = mkb_slice_compare(x->key, y->key);
        if (!*order && !compare_nodes(context, &x->value, &y->value, order))
            return false;
    }
    if (!*order)
        *order = MKB_COMPARE(a->members.count, b->members.count);
    return true;
}

bool mkb_json_compare(struct mkb_value_context *context, const struct mkb_value *a,
                      const struct mkb_value *b, int *order)
{
    struct mkb_json_node left, right;

    return mkb_json_tree_of(context, a, &left) && mkb_json_tree_of(context, b, &right) &&
           compare_nodes(context, &left, &right, order);
}
