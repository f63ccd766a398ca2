#include "build/expect_printed.h"

#include "base/file.h"

enum {
    SHORTEST_RUN = 4 << 10, /* that is worth a read */
    LONGEST_RUN = 256 << 10,
    MOST_RUNS = 1 << 16, /* so that memory stays flat */
};

static bool is_of_same_table(struct mkb_printed_row a, struct mkb_printed_row b)
{
    return a.maker_id == b.maker_id && a.schema == b.schema;
}

bool mkb_printed_add(struct mkb_printed *printed, const struct mkb_printed_run *run,
                     struct mkb_error *err)
{
    struct mkb_printed_run *last =
        printed->runs.count ? &printed->runs.items[printed->runs.count - 1] : NULL;

    if (last && is_of_same_table(last->first, run->first) &&
        last->first.serial + last->count == run->first.serial &&
        last->offset + last->size == run->offset && last->size + run->size <= LONGEST_RUN) {
        last->count += run->count;
        last->size += run->size;
        return true;
    }
    printed->runs.count -= last && last->size < SHORTEST_RUN;
    return printed->runs.count == MOST_RUNS || mkb_list_push(&printed->runs, *run, err);
}

static int compare_rows(const void *a, const void *b)
{
    const struct mkb_printed_row *left = a, *right = b;

    return left->maker_id != right->maker_id ? MKB_COMPARE(left->maker_id, right->maker_id)
                                             : MKB_COMPARE(left->serial, right->serial);
}

void mkb_printed_sort(struct mkb_printed *printed)
{
    if (printed->runs.count)
        qsort(printed->runs.items, printed->runs.count, sizeof *printed->runs.items, compare_rows);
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

static bool load_run(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                     struct mkb_error *err)
{
    reader->lines.size = 0;
    if (!mkb_buf_extend(&reader->lines, run->size))
        return mkb_fail_memory(err);
    reader->run = run;
    reader->in = mkb_cursor_of(mkb_buf_slice(&reader->lines));
    reader->serial = run->first.serial;
    reader->head.size = 0;
    return mkb_read_at(reader->fd, run->offset, reader->lines.data, run->size) ||
           mkb_fail_errno(err, MKB_CHANGES_FILE, "read");
}

bool mkb_printed_copy(struct mkb_printed_reader *reader, const struct mkb_printed_run *run,
                      uint64_t serial, struct mkb_buf *out, struct mkb_error *err)
{
    struct mkb_slice line = {0};

    if (reader->run != run && !load_run(reader, run, err))
        return false;
    for (; reader->serial <= serial; reader->serial++)
        line = mkb_take_until(&reader->in, '\n');
    /* All lines of one event start alike. */
    if (!reader->head.size || !mkb_slice_starts_with(line, reader->head))
        reader->head = mkb_changes_insert_head(reader->format, line);
    if (!reader->head.size || reader->head.size == line.size)
        return mkb_fail(err, MKB_CORRUPT, MKB_CHANGES_FILE " was changed while it was written");
    /* The brace that ends the change makes way for the line's end. */
    mkb_put_slice(out, mkb_slice_after(line, reader->head.size));
    if (!mkb_buf_check(out, err))
        return false;
    out->data[out->size - 1] = '\n';
    return true;
}
