#include "binlog/row_walk.h"

static inline void start_image(struct mkb_image *image, const uint8_t *columns, uint32_t count,
                               struct mkb_slice *fields)
{
    uint32_t held = 0;

    for (uint32_t i = 0; columns && i < count; i++)
        held += mkb_bit(columns, i);
    if (columns && held < count)
        memset(fields, 0, count * sizeof *fields);
    *image = (struct mkb_image){.columns = columns, .fields = fields, .held = held};
}

void mkb_row_walk_start(struct mkb_row_walk *walk, const struct mkb_mapped_table *table,
                        const struct mkb_rows *event, struct mkb_slice plain,
                        struct mkb_slice *fields)
{
    bool writes = event->kind == MKB_ROWS_WRITE;
    uint32_t count = table->schema.column_count;

    walk->table = table;
    walk->event = event;
    walk->in = mkb_cursor_of(plain);
    start_image(&walk->before, writes ? NULL : event->columns, count, fields);
    start_image(&walk->after, writes ? event->columns : event->after_columns, count,
                count ? fields + count : NULL);
}

static bool fail_at_column(const struct mkb_row_walk *walk, uint32_t index, bool is_too_long,
                           struct mkb_error *err)
{
    if (is_too_long)
        return mkb_fail(err, MKB_CORRUPT,
                        "the value of column %" PRIu32 " is longer than the %" PRIu32
                        " bytes of its type",
                        index + 1, walk->table->extents[index].max_bytes);
    return mkb_fail(err, MKB_CORRUPT,
                    "the value of column %" PRIu32 " runs past the end of the event", index + 1);
}

/* Whether the value at `at` fits both the `left` bytes and its type. `*size` counts its prefix. */
MKB_INLINE bool measure(struct mkb_column_extent extent, const uint8_t *at, size_t left,
                        uint64_t *size)
{
    uint64_t length;

    *size = extent.prefix_size ? extent.prefix_size : extent.fixed_size;
    if (*size > left || !extent.prefix_size)
        return *size <= left;
    length = *size == 1 ? *at : *size == 2 ? mkb_load_le(at, 2) : mkb_load_le(at, *size);
    *size += length;
    return *size <= left && length <= extent.max_bytes;
}

MKB_INLINE bool take_image(struct mkb_row_walk *walk, struct mkb_image *image,
                           struct mkb_error *err)
{
    const struct mkb_column_extent *extents = walk->table->extents;
    const uint32_t count = walk->table->schema.column_count;
    const bool is_full = image->held == count;
    const uint8_t *nulls = walk->in.at, *end = nulls + walk->in.left, *at;
    struct mkb_slice *fields = image->fields;

    if (walk->in.left < mkb_bitmap_size(image->held))
        return mkb_fail(err, MKB_CORRUPT, "a row's NULL bitmap runs past the end of the event");
    at = nulls + mkb_bitmap_size(image->held);
    for (uint32_t i = 0, held = 0; i < count; i++) {
        uint64_t size;

        if (!is_full && !mkb_bit(image->columns, i))
            continue;
        if (mkb_bit(nulls, held++)) {
            fields[i] = mkb_slice_of(NULL, 0);
            continue;
        }
        if (!measure(extents[i], at, (size_t)(end - at), &size))
            return fail_at_column(walk, i, size <= (size_t)(end - at), err);
        fields[i] = mkb_slice_of(at, size);
        at += size;
    }
    image->bytes = mkb_take(&walk->in, (size_t)(at - nulls));
    return true;
}

static bool take_options(struct mkb_row_walk *walk, struct mkb_error *err)
{
    const struct mkb_schema *schema = &walk->table->schema;
    struct mkb_cursor start = walk->in;
    uint64_t options = mkb_take_packed(&walk->in);
    const uint8_t *by_json_column =
        mkb_take(&walk->in, options ? mkb_bitmap_size(walk->table->json_count) : 0).data;

    if (walk->in.overrun || options > MKB_ROW_OPTION_PARTIAL_JSON)
        return mkb_fail(err, MKB_CORRUPT, "the options of a partial update are malformed");
    walk->after.options = mkb_slice_of(start.at, start.left - walk->in.left);
    walk->after.partial = options ? walk->partial : NULL;
    memset(walk->partial, 0, mkb_bitmap_size(schema->column_count));
    for (uint32_t i = 0, json = 0; options && i < schema->column_count; i++) {
        if (schema->columns[i].type.code == MKB_FIELD_JSON && mkb_bit(by_json_column, json++))
            mkb_set_bit(walk->partial, i);
    }
    return true;
}

bool mkb_row_walk_next(struct mkb_row_walk *walk, struct mkb_error *err)
{
    size_t left = walk->in.left;

    if ((walk->before.columns && !take_image(walk, &walk->before, err)) ||
        (walk->event->partial && !take_options(walk, err)) ||
        (walk->after.columns && !take_image(walk, &walk->after, err)))
        return false;
    return walk->in.left < left || mkb_fail(err, MKB_CORRUPT, "it has rows, but of no column");
}

/* Where an image that has all columns ends; NULL if it does not fit, or only just. */
MKB_INLINE const uint8_t *skip_full_image(const struct mkb_column_extent *extents, uint32_t count,
                                          const uint8_t *at, const uint8_t *end)
{
    static const uint32_t masks[] = {0, 0xff, 0xffff, 0xffffff, 0xffffffff};
    size_t left = (size_t)(end - at), size = mkb_bitmap_size(count);

    if (size > left)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const struct mkb_column_extent *extent = &extents[i];

        if (mkb_bit(at, i))
            continue;
        if (!extent->prefix_size) {
            size += extent->fixed_size;
            continue;
        }
        if (size + 4 > left)
            return NULL;

        size_t length = mkb_load_le(at + size, 4) & masks[extent->prefix_size];

        if (length > extent->max_bytes)
            return NULL;
        size += extent->prefix_size + length;
    }
    return size <= left ? at + size : NULL;
}

uint64_t mkb_row_walk_skip(struct mkb_row_walk *walk)
{
    const struct mkb_column_extent *extents = walk->table->extents;
    const uint32_t count = walk->table->schema.column_count;
    const bool has_two = walk->event->kind == MKB_ROWS_UPDATE;
    const uint8_t *at = walk->in.at, *end, *next;
    uint64_t skipped = 0;

    if (!walk->in.left || walk->event->partial ||
        walk->before.held + walk->after.held != count << has_two)
        return 0;
    for (end = at + walk->in.left;
         (next = skip_full_image(extents, count, at, end)) &&
         (!has_two || (next = skip_full_image(extents, count, next, end)));
         at = next)
        skipped++;
    mkb_take(&walk->in, (size_t)(at - walk->in.at));
    return skipped;
}
