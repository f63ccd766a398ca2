/* From a key's intervals to the ranges that are scanned. */
#include "engine/planner.h"
#include "store/entries.h"

enum {
    MOST_COMBINATIONS = 4096, /* of the lists for several parts; one list may be any length */
    MOST_PARTS = 64,
};

/* One end of a range: a value for each of the first parts. */
struct end {
    const struct mkb_edge *edges[MOST_PARTS];
    uint32_t count;
    bool open;
};

struct walk {
    struct mkb_planner *planner;
    struct mkb_path *path;
    struct end low, high;
};

static const struct mkb_interval *nth(const struct mkb_planned_key *key,
                                      const struct mkb_intervals *set, size_t n)
{
    return &set->list.items[key->parts[set->part].descending ? set->list.count - 1 - n : n];
}

static const struct mkb_intervals *next_part(const struct mkb_interval *interval, uint32_t part)
{
    return interval->next && interval->next->part == part + 1 && part + 1 < MOST_PARTS
               ? interval->next
               : NULL;
}

/* An end that takes its own value in is narrowed by the outermost interval of the next part. */
static void reach(const struct mkb_planned_key *key, const struct mkb_interval *interval,
                  uint32_t part, bool is_low, struct end *end)
{
    bool from_below = is_low != key->parts[part].descending;
    const struct mkb_edge *edge = from_below ? &interval->low : &interval->high;
    const struct mkb_intervals *next = next_part(interval, part);

    end->edges[part] = edge;
    end->count = part + (edge->key.size != 0);
    end->open = edge->after == from_below;
    if (edge->field && !end->open && next)
        reach(key, nth(key, next, is_low ? 0 : next->list.count - 1), part + 1, is_low, end);
}

static void put_edge(struct mkb_buf *out, const struct mkb_edge *edge, bool descending)
{
    size_t start = out->size;

    mkb_put_slice(out, edge->key);
    for (size_t at = start; descending && at < out->size; at++)
        out->data[at] ^= 0xff;
}

/* An entry of the store goes on with the whole clustered key, also parts that it has had. */
static void put_clustered_parts(const struct walk *walk, const struct end *end, struct mkb_buf *out)
{
    const struct mkb_planned_key *key = walk->path->key;
    const struct mkb_key *clustered = walk->planner->schema->keys;

    mkb_put_be(out, 0, MKB_PARTITION_SIZE);
    for (uint32_t i = 0, last = 0; last + 1 < end->count; i++) {
        last = mkb_find_key_part(key->parts, key->part_count, &clustered->parts[i]);
        put_edge(out, end->edges[last], clustered->parts[i].descending);
    }
}

static bool spell(const struct walk *walk, const struct end *end, struct mkb_slice *bound)
{
    struct mkb_planner *planner = walk->planner;
    const struct mkb_key *key = walk->path->key->key;

    planner->key.size = 0;
    for (uint32_t part = 0; part < MKB_MIN(end->count, key->part_count); part++)
        put_edge(&planner->key, end->edges[part], key->parts[part].descending);
    if (end->count > key->part_count)
        put_clustered_parts(walk, end, &planner->key);
    return mkb_buf_check(&planner->key, planner->err) &&
           mkb_arena_copy(planner->arena, mkb_buf_slice(&planner->key), bound, planner->err);
}

static bool add_range(struct walk *walk, const struct mkb_interval *interval, uint32_t part)
{
    struct mkb_path *path = walk->path;
    const struct mkb_key *key = path->key->key;
    uint32_t points = part + mkb_interval_is_point(interval);
    struct mkb_range range = {.key = key, .unique = key->unique && points == key->part_count};

    reach(path->key, interval, part, true, &walk->low);
    reach(path->key, interval, part, false, &walk->high);
    range.low_open = walk->low.open;
    range.high_open = walk->high.open;
    path->parts_used = MKB_MAX(path->parts_used, part + 1);
    path->in_table_order = !path->ranges.count && points >= key->part_count;
    for (uint32_t i = 0; i < MKB_MIN(points, key->part_count); i++) {
        range.unique &= walk->low.edges[i]->field != NULL;
        path->in_table_order &= !key->parts[i].prefix && !key->parts[i].descending;
        if (key->parts[i].column == walk->planner->partition_column && points > part) {
            range.partition = mkb_planner_partition_at(walk->planner, walk->low.edges[i]);
            range.one_partition = range.partition < walk->planner->table->partitioning.count;
        }
    }
    path->in_table_order |= path->key->clustered;
    return spell(walk, &walk->low, &range.low) && spell(walk, &walk->high, &range.high) &&
           mkb_list_push_in(walk->planner->arena, &path->ranges, range, walk->planner->err);
}

static bool add_ranges(struct walk *walk, const struct mkb_intervals *set, size_t combinations)
{
    for (size_t i = 0; i < set->list.count; i++) {
        const struct mkb_interval *interval = nth(walk->path->key, set, i);
        const struct mkb_intervals *next = next_part(interval, set->part);
        bool descends =
            next && mkb_interval_is_point(interval) &&
            (next->list.count == 1 || combinations * next->list.count <= MOST_COMBINATIONS);

        walk->low.edges[set->part] = walk->high.edges[set->part] = &interval->low;
        if (descends ? !add_ranges(walk, next, combinations * next->list.count)
                     : !add_range(walk, interval, set->part))
            return false;
    }
    return true;
}

bool mkb_path_make(struct mkb_planner *planner, const struct mkb_planned_key *key,
                   const struct mkb_intervals *set, struct mkb_path *path)
{
    struct walk walk;

    *path = (struct mkb_path){.key = key};
    walk.planner = planner;
    walk.path = path;
    return add_ranges(&walk, set, set->list.count);
}
