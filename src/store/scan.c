/* Scans, which merge the records of a tree with the generated rows. */
#include <stdlib.h>

#include "store/record.h"

struct mkb_scan {
    struct mkb_store *store;
    struct mkb_store *copy; /* which `store` is, if the scan has had to make one */
    struct mkb_range range;
    uint32_t key;
    bool secondary;
    struct mkb_found row;

    /*
     * The tree key that was given last. At first and in a new partition it is the least to give,
     * or backwards the least not to give.
     */
    struct mkb_buf place;
    uint32_t partition;
    bool given;
    struct mkb_tree_cursor cursor;
    struct mkb_tree_key *next_stored;
    uint64_t shape; /* of the store when `next_stored` was found */
    bool must_seek;
    const struct mkb_tree_key
        *dead_since; /* the first of those just given that `deleter` deleted */

    uint64_t serial; /* of the next generated row; UINT64_MAX after the last */
    bool rendered;
    struct mkb_buf image, image_key;
    size_t id_offset; /* in `image_key` */
};

static bool is_past_end(const struct mkb_scan *scan, struct mkb_slice tree_key)
{
    const struct mkb_range *range = &scan->range;
    struct mkb_slice key = mkb_slice_after(tree_key, scan->secondary ? 0 : MKB_PARTITION_SIZE);
    struct mkb_slice end = range->backwards ? range->low : range->high;
    int order;

    if (!end.size)
        return false;
    order = mkb_slice_compare(mkb_slice_of(key.data, MKB_MIN(key.size, end.size)), end);
    return range->backwards ? order < range->low_open : order > -range->high_open;
}

/* Makes it the least bytes above all the keys that start with it. */
static void pass_prefix(struct mkb_buf *place)
{
    size_t size = place->size;

    while (size && place->data[size - 1] == UINT8_MAX)
        size--;
    if (size) {
        place->data[size - 1]++;
        place->size = size;
        return;
    }
    /* No tree key is this long. */
    while (place->size <= UINT16_MAX && !place->failed)
        mkb_put_be(place, UINT64_MAX, 8);
}

static bool set_place(struct mkb_scan *scan, uint32_t partition, struct mkb_error *err)
{
    const struct mkb_range *range = &scan->range;

    scan->place.size = 0;
    scan->partition = partition;
    if (!scan->secondary)
        mkb_put_be(&scan->place, partition, MKB_PARTITION_SIZE);
    mkb_put_slice(&scan->place, range->backwards ? range->high : range->low);
    if (range->backwards ? !range->high_open : range->low_open)
        pass_prefix(&scan->place);
    scan->given = false;
    scan->must_seek = true;
    return mkb_buf_check(&scan->place, err);
}

/* NULLs stand anywhere among the serials, so only a lookup of one other value can pass them by. */
static bool finds_generated_in_order(const struct mkb_scan *scan)
{
    const struct mkb_schema *schema = scan->store->schema;

    if (!scan->secondary && !mkb_rows_are_clustered(schema))
        return true;
    if (!scan->store->generated.ordered[scan->key])
        return false;

    const struct mkb_key *key = &schema->keys[scan->key];

    for (uint32_t i = 0; i < key->part_count; i++) {
        if (schema->columns[key->parts[i].column].nullable)
            return key->part_count == 1 && scan->range.low.size > 1 &&
                   mkb_range_is_point(&scan->range);
    }
    return true;
}

/* Whether the range is the key of one record, which no generated row can have too. */
static bool is_one_record(const struct mkb_scan *scan)
{
    return !scan->secondary && !scan->range.backwards && mkb_range_is_point(&scan->range) &&
           mkb_tree_find(&scan->store->records, mkb_buf_slice(&scan->place));
}

static bool seek_generated(struct mkb_scan *scan, struct mkb_error *err)
{
    struct mkb_store *store = scan->store;
    struct mkb_slice place = mkb_buf_slice(&scan->place);

    if (scan->range.backwards && !scan->range.high.size)
        scan->serial = store->generated.serials.count;
    else if (!mkb_generated_search(store, scan->key,
                                   mkb_slice_after(place, scan->secondary ? 0 : MKB_PARTITION_SIZE),
                                   &scan->serial, err))
        return false;
    scan->serial -= scan->range.backwards;
    return true;
}

static bool start_generated(struct mkb_scan *scan, struct mkb_error *err)
{
    struct mkb_store *store = scan->store;

    scan->serial = UINT64_MAX;
    if (!mkb_serials_live(&store->generated.serials))
        return true;
    if (finds_generated_in_order(scan))
        return is_one_record(scan) || seek_generated(scan, err);
    if (!store->generated.pinned)
        return mkb_store_adopt_all(store, err);
    scan->store = scan->copy = mkb_store_new(store->schema, err);
    return scan->copy && mkb_store_copy_committed(store, scan->copy, err);
}

static uint32_t first_partition(const struct mkb_store *store, const struct mkb_range *range)
{
    uint64_t count = mkb_store_record_count(store);

    if (range->one_partition)
        return range->partition;
    return count && range->backwards ? mkb_store_record_at(store, count - 1).partition : 0;
}

struct mkb_scan *mkb_scan_open(struct mkb_store *store, const struct mkb_range *range,
                               struct mkb_error *err)
{
    struct mkb_scan *scan = calloc(1, sizeof *scan);

    if (!scan) {
        mkb_fail_memory(err);
        return NULL;
    }
    scan->store = store;
    scan->range = *range;
    if (range->key) {
        scan->key = (uint32_t)(range->key - store->schema->keys);
        scan->secondary = !mkb_store_is_clustered_by(store, scan->key);
    }
    if (set_place(scan, first_partition(store, range), err) && start_generated(scan, err))
        return scan;
    mkb_scan_close(scan);
    return NULL;
}

void mkb_scan_close(struct mkb_scan *scan)
{
    if (!scan)
        return;
    mkb_store_free(scan->copy);
    mkb_buf_free(&scan->place);
    mkb_buf_free(&scan->image);
    mkb_buf_free(&scan->image_key);
    free(scan);
}

static const struct mkb_tree *tree_of(const struct mkb_scan *scan)
{
    return scan->secondary ? &scan->store->indexes[scan->key].entries : &scan->store->records;
}

/* Sets `next_stored` to the next tree key in the range, in this partition or a later one. */
static bool find_stored(struct mkb_scan *scan, bool *found, struct mkb_error *err)
{
    bool backwards = scan->range.backwards;

    for (;;) {
        struct mkb_slice place = mkb_buf_slice(&scan->place);

        if (scan->must_seek || scan->shape != scan->store->shape) {
            if (scan->secondary && !mkb_index_build(scan->store, scan->key, err))
                return false;
            scan->next_stored =
                backwards ? mkb_tree_seek_back(tree_of(scan), place)
                          : mkb_tree_seek(tree_of(scan), place, scan->given, &scan->cursor);
            scan->shape = scan->store->shape;
            scan->must_seek = false;
        }
        *found = scan->next_stored && !is_past_end(scan, mkb_tree_key_slice(scan->next_stored));
        if (!scan->next_stored || scan->secondary || scan->serial != UINT64_MAX)
            return true;

        uint32_t partition = (uint32_t)mkb_load_be(scan->next_stored->bytes, MKB_PARTITION_SIZE);

        if (scan->range.one_partition) {
            *found &= partition == scan->partition;
            return true;
        }
        if (partition == scan->partition) {
            if (*found || (backwards && !partition))
                return true;
            partition = backwards ? partition - 1 : partition + 1;
        }
        if (!set_place(scan, partition, err))
            return false;
    }
}

/* The first live serial that the scan comes to from its own, or UINT64_MAX. */
static uint64_t next_live(const struct mkb_scan *scan)
{
    const struct mkb_serials *serials = &scan->store->generated.serials;
    bool backwards = scan->range.backwards;
    uint64_t rank = mkb_serials_rank(serials, scan->serial + backwards) - backwards;

    return rank < mkb_serials_live(serials) ? mkb_serials_select(serials, rank) : UINT64_MAX;
}

static uint64_t pass_serial(struct mkb_scan *scan)
{
    scan->rendered = false;
    return scan->range.backwards ? scan->serial-- : scan->serial++;
}

/* Renders the next generated row in the range, if there is one. */
static bool find_generated(struct mkb_scan *scan, struct mkb_error *err)
{
    struct mkb_store *store = scan->store;

    while (scan->serial != UINT64_MAX) {
        uint64_t live = next_live(scan);
        bool has_null = false;

        if (scan->rendered && live == scan->serial)
            return true;
        scan->serial = live;
        if (live == UINT64_MAX)
            break;
        scan->image_key.size = 0;
        if (!mkb_generated_image(store, live, &scan->image, err))
            return false;

        struct mkb_slice image = mkb_buf_slice(&scan->image);

        if (scan->secondary &&
            !mkb_image_key(store, scan->key, image, &scan->image_key, &has_null, err))
            return false;
        scan->id_offset = scan->image_key.size + MKB_PARTITION_SIZE;
        if (!mkb_generated_record_key(store, live, image, &scan->image_key, err))
            return false;
        scan->rendered = true;
        if (has_null)
            pass_serial(scan);
        else if (is_past_end(scan, mkb_buf_slice(&scan->image_key)))
            scan->serial = UINT64_MAX;
        else
            break;
    }
    return true;
}

static void give_again(struct mkb_scan *scan)
{
    if (scan->range.backwards)
        mkb_put_byte(&scan->place, 0);
    scan->given = false;
    scan->must_seek = true;
}

static bool pass(struct mkb_scan *scan, struct mkb_slice key, struct mkb_error *err)
{
    scan->place.size = 0;
    mkb_put_slice(&scan->place, key);
    scan->given = true;
    return mkb_buf_check(&scan->place, err);
}

static void follow_dead_run(struct mkb_scan *scan, const struct mkb_tree_key *key)
{
    const struct mkb_range *range = &scan->range;
    struct mkb_dead_run *run = &scan->store->dead_run;

    if (!scan->row.deleted || scan->row.owner != range->deleter)
        scan->dead_since = NULL;
    else if (!scan->dead_since)
        scan->dead_since = key;
    else
        *run = (struct mkb_dead_run){tree_of(scan), range->deleter, scan->dead_since, key,
                                     range->backwards};
}

static bool leap_dead_run(struct mkb_scan *scan, struct mkb_error *err)
{
    const struct mkb_dead_run *run = &scan->store->dead_run;

    if (run->tree != tree_of(scan) || run->first != scan->dead_since ||
        run->backwards != scan->range.backwards ||
        !mkb_slice_equal(mkb_buf_slice(&scan->place), mkb_tree_key_slice(run->first)) ||
        is_past_end(scan, mkb_tree_key_slice(run->last)))
        return true;
    if (!pass(scan, mkb_tree_key_slice(run->last), err))
        return false;
    give_again(scan);
    return mkb_buf_check(&scan->place, err);
}

/* From an entry of a secondary key that is in another partition, past the like with its value. */
static bool leap_to_partition(struct mkb_scan *scan, struct mkb_error *err)
{
    const struct mkb_range *range = &scan->range;
    struct mkb_buf *place = &scan->place;
    size_t value_size = place->size - scan->row.id.size - MKB_PARTITION_SIZE;

    /* A step is cheaper than a search, where values seldom repeat. */
    if (!range->backwards &&
        !(scan->next_stored && mkb_slice_starts_with(mkb_tree_key_slice(scan->next_stored),
                                                     mkb_slice_of(place->data, value_size))))
        return true;
    place->size = value_size;
    if ((scan->row.partition < range->partition) != range->backwards)
        mkb_put_be(place, range->partition + range->backwards, MKB_PARTITION_SIZE);
    else if (!range->backwards)
        pass_prefix(place);
    scan->given = false;
    scan->must_seek = true;
    scan->dead_since = NULL;
    return mkb_buf_check(place, err);
}

static bool take_stored(struct mkb_scan *scan, bool *visible, struct mkb_error *err)
{
    struct mkb_tree_key *key = scan->next_stored;
    struct mkb_record *record = scan->secondary ? mkb_index_record(key) : mkb_record_of(key);
    struct mkb_found *row = &scan->row;
    bool has_key = true, elsewhere;

    if (scan->range.backwards)
        scan->must_seek = true;
    else
        scan->next_stored = mkb_tree_next(tree_of(scan), &scan->cursor);
    if (scan->dead_since && mkb_record_read(record).partition != row->partition)
        scan->dead_since = NULL;
    *row = mkb_record_read(record);
    *visible = true;
    if (scan->range.committed && row->owner && row->owner != scan->range.reader) {
        *visible = mkb_record_committed_image(record, &row->image);
        row->deleted = false;
    }
    if (scan->secondary && row->owner &&
        !mkb_index_entry_is_of(scan->store, scan->key, key, row->image, &has_key, err))
        return false;
    row->deleted |= !has_key;
    follow_dead_run(scan, key);
    elsewhere = scan->range.one_partition && row->partition != scan->range.partition;
    *visible &= (!scan->range.committed || !row->deleted) && !elsewhere;
    return pass(scan, mkb_tree_key_slice(key), err) &&
           (!elsewhere || !scan->secondary || leap_to_partition(scan, err));
}

bool mkb_scan_next(struct mkb_scan *scan, struct mkb_found **row, struct mkb_error *err)
{
    *row = NULL;
    if (!mkb_buf_check(&scan->place, err) || !leap_dead_run(scan, err))
        return false;
    for (bool visible = false; !visible;) {
        bool has_stored = false;

        if (!find_generated(scan, err) || !find_stored(scan, &has_stored, err))
            return false;
        if (scan->serial != UINT64_MAX &&
            (!has_stored || (mkb_slice_compare(mkb_buf_slice(&scan->image_key),
                                               mkb_tree_key_slice(scan->next_stored)) < 0) !=
                                scan->range.backwards)) {
            scan->row = (struct mkb_found){
                .image = mkb_buf_slice(&scan->image),
                .id = mkb_slice_after(mkb_buf_slice(&scan->image_key), scan->id_offset),
                .serial = pass_serial(scan)};
            *row = &scan->row;
            scan->dead_since = NULL;
            return pass(scan, mkb_buf_slice(&scan->image_key), err);
        }
        if (!has_stored)
            return true;
        if (!take_stored(scan, &visible, err))
            return false;
    }
    *row = &scan->row;
    return true;
}

bool mkb_scan_skip_generated(struct mkb_scan *scan, uint64_t end, bool *skipped,
                             struct mkb_error *err)
{
    const struct mkb_serials *serials = &scan->store->generated.serials;
    uint64_t next = scan->serial;

    scan->serial = mkb_serials_select(serials, mkb_serials_rank(serials, end) - 1);
    if (!find_generated(scan, err))
        return false;
    *skipped = !scan->next_stored || mkb_slice_compare(mkb_buf_slice(&scan->image_key),
                                                       mkb_tree_key_slice(scan->next_stored)) < 0;
    scan->serial = *skipped ? end : next;
    scan->rendered = false;
    return true;
}

struct mkb_slice mkb_scan_entry(const struct mkb_scan *scan)
{
    return mkb_slice_after(mkb_buf_slice(&scan->place), scan->secondary ? 0 : MKB_PARTITION_SIZE);
}

void mkb_scan_step_back(struct mkb_scan *scan)
{
    give_again(scan);
    if (!scan->row.record)
        scan->serial = scan->row.serial;
    scan->rendered = false;
    scan->dead_since = NULL;
}

/* How many rows of its partition, and of those before, lie below the place where a scan starts. */
static bool rank_start(struct mkb_scan *scan, uint32_t partition, double *rank,
                       struct mkb_error *err)
{
    const struct mkb_serials *serials = &scan->store->generated.serials;
    uint64_t serial = scan->serial + scan->range.backwards;

    if ((scan->secondary && !mkb_index_build(scan->store, scan->key, err)) ||
        !set_place(scan, partition, err))
        return false;
    *rank = (double)mkb_tree_rank(tree_of(scan), mkb_buf_slice(&scan->place));
    if (!partition && mkb_serials_live(serials))
        *rank += (double)mkb_serials_rank(serials, MKB_MIN(serial, serials->count));
    return true;
}

bool mkb_store_estimate(struct mkb_store *store, const struct mkb_range *range, double *rows,
                        struct mkb_error *err)
{
    struct mkb_range reversed = *range;
    struct mkb_scan *first = mkb_scan_open(store, range, err), *last;
    double from, to;
    bool ok;

    reversed.backwards = true;
    ok = (last = first ? mkb_scan_open(first->store, &reversed, err) : NULL);
    *rows = 0;
    for (uint32_t i = ok && !first->secondary ? first_partition(store, range) : 0;
         ok && i <= (first->secondary ? 0 : first_partition(store, &reversed)); i++) {
        ok = rank_start(first, i, &from, err) && rank_start(last, i, &to, err);
        *rows += ok && to > from ? to - from : 0;
    }
    mkb_scan_close(last);
    mkb_scan_close(first);
    return ok;
}
