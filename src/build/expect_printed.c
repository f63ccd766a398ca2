#include "build/expect_printed.h"

#include "base/file.h"

enum {
    /* A run is worth reading if its rows have so many bytes, and are this share of its text. */
    LEAST_BYTES = 8 << 10,
    LEAST_SHARE = 12,
    /* So that memory stays flat. */
    MOST_TEXT = 4 << 20,
    MOST_RUNS = 1 << 16,
};

/* What ends a block's lines, after its places and its runs. */
struct trailer {
    size_t places_size, runs_size;
};

static bool is_of_same_table(struct mkb_printed_row a, struct mkb_printed_row b)
{
    return a.maker_id == b.maker_id && a.schema == b.schema;
}

static bool goes_on_with(const struct mkb_printed_run *run, struct mkb_printed_row row)
{
    return is_of_same_table(run->first, row) && run->first.serial + run->count == row.serial;
}

static int compare_rows(const void *a, const void *b)
{
    const struct mkb_printed_row *left = a, *right = b;

    return left->maker_id != right->maker_id ? MKB_COMPARE(left->maker_id, right->maker_id)
                                             : MKB_COMPARE(left->serial, right->serial);
}

static void sort_runs(struct mkb_printed_run *runs, size_t count)
{
    if (count)
        qsort(runs, count, sizeof *runs, compare_rows);
}

bool mkb_printed_note(struct mkb_printed_block *block, struct mkb_printed_row row, size_t start,
                      size_t end, struct mkb_error *err)
{
    struct mkb_printed_run *run =
        block->runs.count ? &block->runs.items[block->runs.count - 1] : NULL;

    if (end - start > MOST_TEXT)
        return true;
    if (!run || !goes_on_with(run, row) || end - run->start > MOST_TEXT) {
        run = mkb_list_add(&block->runs, err);
        if (!run)
            return false;
        *run = (struct mkb_printed_run){row, .start = start, .places = block->places.count};
    }

    struct mkb_printed_place place = {(uint32_t)(start - run->start), (uint32_t)(end - start)};

    run->count++;
    run->end = end;
    return mkb_list_push(&block->places, place, err);
}

/* Joins the runs from `*next` on, which other tables' or sessions' rows came between. */
static struct mkb_printed_run join_runs(const struct mkb_printed_block *block, size_t *next)
{
    struct mkb_printed_run joined = block->runs.items[*next];

    while (++*next < block->runs.count) {
        const struct mkb_printed_run *run = &block->runs.items[*next];
        uint64_t start = MKB_MIN(joined.start, run->start), end = MKB_MAX(joined.end, run->end);

        if (!goes_on_with(&joined, run->first) || end - start > MOST_TEXT)
            break;
        joined.count += run->count;
        joined.start = start;
        joined.end = end;
    }
    return joined;
}

/* Appends a run's places as counted from `start`, and gives the size of its rows. */
static uint64_t put_places(const struct mkb_printed_block *block, const struct mkb_printed_run *run,
                           uint64_t start, struct mkb_buf *out)
{
    uint64_t size = 0;

    for (size_t i = 0; i < run->count; i++) {
        struct mkb_printed_place place = block->places.items[run->places + i];

        place.offset += (uint32_t)(run->start - start);
        size += place.size;
        mkb_put_bytes(out, &place, sizeof place);
    }
    return size;
}

void mkb_printed_attach(struct mkb_printed_block *block, struct mkb_buf *lines)
{
    size_t lines_size = lines->size, kept = 0;

    sort_runs(block->runs.items, block->runs.count);
    for (size_t next = 0; next < block->runs.count;) {
        size_t part = next, mark = lines->size;
        struct mkb_printed_run run = join_runs(block, &next);
        uint64_t size = 0;

        for (; part < next; part++)
            size += put_places(block, &block->runs.items[part], run.start, lines);
        run.places = (mark - lines_size) / sizeof(struct mkb_printed_place);
        if (size >= LEAST_BYTES && size * LEAST_SHARE >= run.end - run.start)
            block->runs.items[kept++] = run;
        else
            lines->size = mark;
    }

    struct trailer trailer = {lines->size - lines_size, kept * sizeof *block->runs.items};

    mkb_put_bytes(lines, block->runs.items, trailer.runs_size);
    mkb_put_bytes(lines, &trailer, sizeof trailer);
}

void mkb_printed_block_free(struct mkb_printed_block *block)
{
    mkb_list_free(&block->runs);
    mkb_list_free(&block->places);
}

static struct mkb_slice cut_end(struct mkb_slice *bytes, size_t size)
{
    bytes->size -= size;
    return mkb_slice_of(bytes->data + bytes->size, size);
}

bool mkb_printed_detach(struct mkb_printed *printed, struct mkb_slice *lines, uint64_t offset,
                        struct mkb_error *err)
{
    const size_t place_size = sizeof(struct mkb_printed_place);
    uint64_t earlier = printed->place_count;
    struct trailer trailer;

    memcpy(&trailer, cut_end(lines, sizeof trailer).data, sizeof trailer);

    struct mkb_cursor runs = mkb_cursor_of(cut_end(lines, trailer.runs_size));
    struct mkb_slice places = cut_end(lines, trailer.places_size);

    if (!places.size || printed->runs.count >= MOST_RUNS)
        return true;
    while (runs.left) {
        struct mkb_printed_run run;

        memcpy(&run, mkb_take(&runs, sizeof run).data, sizeof run);
        run.start += offset;
        run.end += offset;
        run.places += earlier;
        if (!mkb_list_push(&printed->runs, run, err))
            return false;
    }
    printed->place_count += places.size / place_size;
    return mkb_spill_write(&printed->places, earlier * place_size, places, err);
}

void mkb_printed_sort(struct mkb_printed *printed)
{
    sort_runs(printed->runs.items, printed->runs.count);
}

static int compare_with_run(const void *key, const void *item)
{
    const struct mkb_printed_row *row = key;
    const struct mkb_printed_run *run = item;

    return row->maker_id == run->first.maker_id && row->serial - run->first.serial < run->count
               ? 0
               : compare_rows(row, &run->first);
}

const struct mkb_printed_run *mkb_printed_find(const struct mkb_printed *printed,
                                               struct mkb_printed_row row)
{
    const struct mkb_printed_run *run =
        printed->runs.count
            ? bsearch(&row, printed->runs.items, printed->runs.count, sizeof *run, compare_with_run)
            : NULL;

    return run && is_of_same_table(run->first, row) ? run : NULL;
}

void mkb_printed_free(struct mkb_printed *printed)
{
    mkb_list_free(&printed->runs);
    mkb_spill_close(&printed->places);
}

static bool load_run(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                     struct mkb_error *err)
{
    const size_t place_size = sizeof(struct mkb_printed_place);
    size_t places_size = run->count * place_size, text_size = run->end - run->start;
    uint8_t *at = mkb_buf_reserve(&reader->bytes, places_size + text_size);

    if (!at)
        return mkb_fail_memory(err);
    reader->run = run;
    return mkb_spill_read(&reader->printed->places, run->places * place_size, at, places_size,
                          err) &&
           (mkb_read_at(reader->fd, run->start, at + places_size, text_size) ||
            mkb_fail_errno(err, MKB_CHANGES_FILE, "read"));
}

bool mkb_printed_copy(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                      uint64_t serial, struct mkb_buf *out, struct mkb_error *err)
{
    if (reader->run != run && !load_run(reader, run, err))
        return false;

    const struct mkb_printed_place *places = (const struct mkb_printed_place *)reader->bytes.data;
    struct mkb_printed_place place = places[serial - run->first.serial];

    mkb_put_bytes(out, (const uint8_t *)(places + run->count) + place.offset, place.size);
    mkb_put_byte(out, '\n');
    return mkb_buf_check(out, err);
}
