#include "engine/plan_intervals.h"

enum {
    MOST_STEPS_WITH_LATER_PARTS = 1 << 19
};

int mkb_edge_compare(const struct mkb_edge *a, const struct mkb_edge *b)
{
    size_t shared = MKB_MIN(a->key.size, b->key.size);
    int order = shared ? memcmp(a->key.data, b->key.data, shared) : 0;

    if (order)
        return order;
    if (a->key.size == b->key.size)
        return a->after - b->after;
    return (a->key.size < b->key.size ? a->after : !b->after) ? 1 : -1;
}

static const struct mkb_edge *earlier(const struct mkb_edge *a, const struct mkb_edge *b)
{
    return mkb_edge_compare(a, b) < 0 ? a : b;
}

static const struct mkb_edge *later(const struct mkb_edge *a, const struct mkb_edge *b)
{
    return mkb_edge_compare(a, b) < 0 ? b : a;
}

static bool are_same(const struct mkb_intervals *a, const struct mkb_intervals *b)
{
    if (a == b || !a || !b || a->part != b->part || a->list.count != b->list.count)
        return a == b;
    for (size_t i = 0; i < a->list.count; i++) {
        const struct mkb_interval *x = &a->list.items[i], *y = &b->list.items[i];

        if (mkb_edge_compare(&x->low, &y->low) || mkb_edge_compare(&x->high, &y->high) ||
            !are_same(x->next, y->next))
            return false;
    }
    return true;
}

struct mkb_intervals *mkb_intervals_new(struct mkb_interval_maker *maker, uint32_t part)
{
    struct with_room {
        struct mkb_intervals set;
        struct mkb_interval first;
    } *made = mkb_arena_new(maker->arena, struct with_room, 1, maker->err);

    if (!made)
        return NULL;
    made->set = (struct mkb_intervals){part, {.items = &made->first, .capacity = 1}};
    return &made->set;
}

bool mkb_intervals_add(struct mkb_interval_maker *maker, struct mkb_intervals *set,
                       struct mkb_interval interval)
{
    struct mkb_interval *last = set->list.count ? &set->list.items[set->list.count - 1] : NULL;

    if (mkb_edge_compare(&interval.low, &interval.high) >= 0 ||
        mkb_intervals_are_empty(interval.next))
        return true;
    if (last && mkb_edge_compare(&interval.low, &last->high) <= 0 &&
        are_same(last->next, interval.next)) {
        last->high = *later(&last->high, &interval.high);
        return true;
    }
    maker->steps++;
    return mkb_list_push_in(maker->arena, &set->list, interval, maker->err);
}

static bool has_room(const struct mkb_interval_maker *maker)
{
    return maker->steps < MOST_STEPS_WITH_LATER_PARTS;
}

/* `b` is of a later part. */
static bool and_later_part(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                           const struct mkb_intervals *b, struct mkb_intervals *set)
{
    for (size_t i = 0; i < a->list.count; i++) {
        struct mkb_interval interval = a->list.items[i];

        if ((has_room(maker) && !mkb_intervals_and(maker, interval.next, b, &interval.next)) ||
            !mkb_intervals_add(maker, set, interval))
            return false;
    }
    return true;
}

bool mkb_intervals_and(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                       const struct mkb_intervals *b, const struct mkb_intervals **result)
{
    struct mkb_intervals *set;

    if (!a || !b) {
        *result = a ? a : b;
        return true;
    }
    if (!(*result = set = mkb_intervals_new(maker, MKB_MIN(a->part, b->part))))
        return false;
    if (a->part != b->part)
        return a->part < b->part ? and_later_part(maker, a, b, set)
                                 : and_later_part(maker, b, a, set);
    maker->steps += a->list.count + b->list.count; /* which may well make nothing */
    for (size_t i = 0, j = 0; i < a->list.count && j < b->list.count;) {
        const struct mkb_interval *x = &a->list.items[i], *y = &b->list.items[j];
        struct mkb_interval both = {*later(&x->low, &y->low), *earlier(&x->high, &y->high)};

        if (mkb_edge_compare(&both.low, &both.high) < 0 &&
            ((has_room(maker) && !mkb_intervals_and(maker, x->next, y->next, &both.next)) ||
             !mkb_intervals_add(maker, set, both)))
            return false;
        if (mkb_edge_compare(&x->high, &y->high) < 0)
            i++;
        else
            j++;
    }
    return true;
}

/* What is left of a set's intervals after `done`: the first of it, or false. */
static bool rest_of(const struct mkb_intervals *set, size_t *position, const struct mkb_edge *done,
                    struct mkb_interval *rest)
{
    for (; *position < set->list.count; ++*position) {
        *rest = set->list.items[*position];
        if (mkb_edge_compare(&rest->high, done) > 0) {
            rest->low = *later(&rest->low, done);
            return true;
        }
    }
    return false;
}

static bool unite(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                  const struct mkb_intervals *b, struct mkb_intervals *set)
{
    struct mkb_interval x, y, piece = {0};

    for (size_t i = 0, j = 0;;) {
        bool has_x = rest_of(a, &i, &piece.high, &x), has_y = rest_of(b, &j, &piece.high, &y);
        int order = has_x && has_y ? mkb_edge_compare(&x.low, &y.low) : has_y - has_x;

        if (!has_x && !has_y)
            return true;
        piece = order < 0 ? x : y;
        if (has_x && has_y)
            piece.high = *earlier(&piece.high, !order ? &x.high : later(&x.low, &y.low));
        if ((!order &&
             !mkb_intervals_or(maker, has_room(maker) ? x.next : NULL, y.next, &piece.next)) ||
            !mkb_intervals_add(maker, set, piece))
            return false;
    }
}

bool mkb_intervals_or(struct mkb_interval_maker *maker, const struct mkb_intervals *a,
                      const struct mkb_intervals *b, const struct mkb_intervals **result)
{
    struct mkb_intervals *set;

    *result = a == b ? a : NULL;
    if (a == b || !a || !b || a->part != b->part)
        return true;
    if (!(set = mkb_intervals_new(maker, a->part)) || !unite(maker, a, b, set))
        return false;
    *result = mkb_intervals_are_whole(set) ? NULL : set;
    return true;
}
