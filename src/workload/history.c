#include "workload/history.h"

#include <stddef.h>

#include "binlog/table_map.h"
#include "workload/field.h"

/* Where one field of a row comes from: `values`, or if that is NULL the bytes `given`. */
struct origin {
    const struct mkb_values *values;
    uint64_t draw, serial;
    struct mkb_slice given;
};

/* Each update moves a sequence on by one. */
MKB_HOT struct origin drawn(const struct mkb_values *values, uint64_t serial, uint32_t version)
{
    return (struct origin){values, mkb_field_draw(values, serial, version),
                           serial + (version & 0xffff)};
}

MKB_HOT struct origin origin_of(const struct mkb_history *history, const struct mkb_values *values,
                                uint64_t serial, struct mkb_slice state, uint32_t column)
{
    uint32_t slot = state.size ? history->columns[column].slot : 0;
    uint32_t version =
        slot && slot < state.size ? (uint32_t)mkb_load_le(state.data + slot, MKB_VERSION_SIZE) : 0;

    if (version >= MKB_VERSION_GIVEN)
        return (struct origin){.given = {state.data + slot + MKB_VERSION_SIZE, version & 0xffff}};
    if (version)
        values = history->editions.items[(version >> 16) - 1].columns[column];
    return drawn(values, serial, version);
}

MKB_HOT size_t size_of(struct origin origin)
{
    return origin.values ? mkb_field_size(origin.values, origin.draw, origin.serial)
                         : origin.given.size;
}

MKB_HOT uint8_t *write_field(struct origin origin, uint8_t *at)
{
    if (origin.values)
        return mkb_field_write(origin.values, at, origin.draw, origin.serial);
    memcpy(at, origin.given.data, origin.given.size);
    return at + origin.given.size;
}

MKB_HOT size_t measure_row(const struct mkb_history *history, const struct mkb_edition *edition,
                           uint64_t serial, struct mkb_slice state)
{
    size_t size = edition->fixed_bytes;

    if (!state.size) {
        for (size_t i = 0; i < edition->varying_count; i++) {
            const struct mkb_values *values = edition->varying[i];

            size += mkb_field_size(values, mkb_field_draw(values, serial, 0), serial);
        }
        return size;
    }
    size = mkb_bitmap_size(history->schema->column_count);
    for (uint32_t i = 0; i < history->schema->column_count; i++)
        size += size_of(origin_of(history, edition->columns[i], serial, state, i));
    return size;
}

/* The last byte of a NULL bitmap in which no column is NULL. */
static uint8_t spare_bits(const struct mkb_schema *schema)
{
    unsigned used = schema->column_count % 8;

    return schema->pads_with_ones && used ? (uint8_t)(0xff << used) : 0;
}

MKB_HOT uint8_t *write_row(const struct mkb_history *history, const struct mkb_edition *edition,
                           uint64_t serial, struct mkb_slice state, uint8_t *at)
{
    const struct mkb_values *const *columns = edition->columns;
    uint32_t count = history->schema->column_count;
    uint8_t *bitmap = at;
    unsigned nulls = 0, spare = spare_bits(history->schema);

    at += mkb_bitmap_size(count);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *end = write_field(origin_of(history, columns[i], serial, state, i), at);

        nulls |= (unsigned)(end == at) << i % 8;
        at = end;
        if (i % 8 == 7) {
            *bitmap++ = (uint8_t)nulls;
            nulls = 0;
        }
    }
    if (count % 8)
        *bitmap = (uint8_t)(nulls | spare);
    return at;
}

static struct mkb_slice whole_state(const struct mkb_history *history, const uint8_t *state)
{
    return mkb_slice_of(state, state ? history->stride : 0);
}

size_t mkb_history_row_size(const struct mkb_history *history, uint64_t serial,
                            const uint8_t *state)
{
    return measure_row(history, mkb_history_edition(history, serial), serial,
                       whole_state(history, state));
}

bool mkb_history_plainly_differs(const struct mkb_history *history, uint64_t serial,
                                 struct mkb_slice before, struct mkb_slice after, uint32_t column)
{
    const struct mkb_values *inserted = mkb_history_edition(history, serial)->columns[column];
    struct origin old = origin_of(history, inserted, serial, before, column);
    struct origin fresh = origin_of(history, inserted, serial, after, column);
    size_t size = size_of(old);

    if (size != size_of(fresh))
        return true;
    return size && old.values && fresh.values && old.values->kind == MKB_VALUES_INTEGER &&
           fresh.values->kind == MKB_VALUES_INTEGER &&
           (mkb_field_number(old.values, old.draw, old.serial) ^
            mkb_field_number(fresh.values, fresh.draw, fresh.serial))
               << (64 - 8 * size);
}

static void put_origin(struct mkb_buf *out, struct origin origin)
{
    uint8_t *at = mkb_buf_extend(out, size_of(origin));

    if (at)
        write_field(origin, at);
}

void mkb_put_field(struct mkb_buf *out, const struct mkb_values *values, uint64_t serial,
                   uint32_t version)
{
    put_origin(out, drawn(values, serial, version));
}

void mkb_history_put_field(const struct mkb_history *history, uint64_t serial,
                           struct mkb_slice state, uint32_t column, struct mkb_buf *out)
{
    const struct mkb_values *inserted = mkb_history_edition(history, serial)->columns[column];

    put_origin(out, origin_of(history, inserted, serial, state, column));
}

static void put_columns(const struct mkb_history *history, uint64_t serial, struct mkb_slice state,
                        const uint8_t *wanted, struct mkb_buf *out)
{
    uint32_t count = history->schema->column_count;
    size_t bitmap = out->size;

    mkb_put_repeat(out, 0xff, mkb_bitmap_size(count));
    for (uint32_t i = 0; i < count && !out->failed; i++) {
        size_t start = out->size;

        if (mkb_bit(wanted, i))
            mkb_history_put_field(history, serial, state, i, out);
        if (out->size > start)
            out->data[bitmap + i / 8] ^= (uint8_t)(1U << i % 8);
    }
}

void mkb_history_put_columns(const struct mkb_history *history, uint64_t serial,
                             const uint8_t *state, const uint8_t *wanted, struct mkb_buf *out)
{
    put_columns(history, serial, whole_state(history, state), wanted, out);
}

static void put_key(const struct mkb_history *history, uint64_t serial, struct mkb_slice state,
                    const struct mkb_key *key, struct mkb_buf *out)
{
    uint8_t wanted[MKB_MAX_COLUMNS / 8];

    memset(wanted, 0, mkb_bitmap_size(history->schema->column_count));
    for (uint32_t i = 0; i < key->part_count; i++)
        mkb_set_bit(wanted, key->parts[i].column);
    put_columns(history, serial, state, wanted, out);
}

static const struct mkb_history *history_of_source(const struct mkb_row_source *source)
{
    return (const void *)((const uint8_t *)source - offsetof(struct mkb_history, source));
}

/* Only rows that one statement inserts come as a range, and they have no state. */
static void measure_for_log(const struct mkb_row_source *source, uint64_t first_key,
                            uint64_t version, uint32_t *sizes, size_t count)
{
    const struct mkb_history *history = history_of_source(source);
    const struct mkb_edition *edition = mkb_history_edition(history, first_key);

    (void)version;
    for (size_t row = 0; row < count; row++)
        sizes[row] = (uint32_t)edition->fixed_bytes;
    for (size_t i = 0; i < edition->varying_count; i++) {
        const struct mkb_values values = *edition->varying[i]; /* `sizes` could alias it */

        for (uint64_t serial = first_key; serial < first_key + count; serial++)
            sizes[serial - first_key] +=
                (uint32_t)mkb_field_size(&values, mkb_field_draw(&values, serial, 0), serial);
    }
}

static void render_for_log(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                           size_t count)
{
    const struct mkb_history *history = history_of_source(source);

    for (const struct mkb_row_run *run = runs; run < runs + count; run++) {
        const struct mkb_edition *edition = mkb_history_edition(history, run->key);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it was made from a pointer
        const uint8_t *state = (const uint8_t *)(uintptr_t)run->version;
        uint8_t *at = run->at;

        if (state) {
            write_row(history, edition, run->key, whole_state(history, state), at);
            continue;
        }
        for (uint64_t serial = run->key, end = serial + run->count; serial < end; serial++)
            at = write_row(history, edition, serial, (struct mkb_slice){0}, at);
    }
}

static void render_for_store(const struct mkb_row_maker *maker, uint64_t serial,
                             struct mkb_slice state, const struct mkb_key *only,
                             struct mkb_buf *out)
{
    const struct mkb_history *history = (const struct mkb_history *)maker;

    if (only) {
        put_key(history, serial, state, only, out);
        return;
    }

    const struct mkb_edition *edition = mkb_history_edition(history, serial);
    uint8_t *at = mkb_buf_extend(out, measure_row(history, edition, serial, state));

    if (at)
        write_row(history, edition, serial, state, at);
}

static bool start_edition(struct mkb_history *history, struct mkb_edition *edition,
                          uint64_t first_serial, uint32_t column_count, struct mkb_error *err)
{
    const struct mkb_values **both =
        mkb_arena_new(&history->arena, const struct mkb_values *, 2 * column_count, err);

    if (both)
        *edition = (struct mkb_edition){first_serial, both, mkb_bitmap_size(column_count),
                                        both + column_count};
    return both;
}

static void set_column(struct mkb_edition *edition, uint32_t column,
                       const struct mkb_values *values)
{
    edition->columns[column] = values;
    if (values->fixed_size && !values->nulls)
        edition->fixed_bytes += values->fixed_size;
    else
        edition->varying[edition->varying_count++] = values;
}

bool mkb_history_add_edition(struct mkb_history *history, const struct mkb_values *values,
                             uint64_t first_serial, struct mkb_error *err)
{
    struct mkb_edition edition;

    if (!start_edition(history, &edition, first_serial, history->schema->column_count, err))
        return false;
    for (uint32_t i = 0; i < history->schema->column_count; i++)
        set_column(&edition, i, &values[i]);
    return mkb_list_push_in(&history->arena, &history->editions, edition, err);
}

bool mkb_history_add_slot(struct mkb_history *history, uint32_t column, size_t room)
{
    struct mkb_column_history *changing = &history->columns[column];

    if (changing->slot)
        return changing->room >= room;
    changing->slot = history->stride;
    changing->room = (uint32_t)room;
    history->stride += MKB_VERSION_SIZE + changing->room;
    return true;
}

static const struct mkb_values *filled_with(struct mkb_history *history, struct mkb_slice fill,
                                            struct mkb_error *err)
{
    struct mkb_slice copy = {0};

    if (fill.data && !mkb_arena_copy(&history->arena, fill, &copy, err))
        return NULL;
    return mkb_values_constant(&history->arena, copy, err);
}

static bool reshape(struct mkb_row_maker *maker, const struct mkb_schema *schema,
                    const struct mkb_column_origin *origins, struct mkb_error *err)
{
    struct mkb_history *history = (struct mkb_history *)maker;
    const struct mkb_edition *old = history->editions.items;
    size_t count = history->editions.count;
    struct mkb_column_history *columns =
        mkb_arena_new(&history->arena, struct mkb_column_history, schema->column_count, err);
    struct mkb_edition *editions =
        columns ? mkb_arena_new(&history->arena, struct mkb_edition, count + 1, err) : NULL;

    if (!editions)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!start_edition(history, &editions[i], old[i].first_serial, schema->column_count, err))
            return false;
    }
    for (uint32_t column = 0; column < schema->column_count; column++) {
        const struct mkb_column_origin *origin = &origins[column];
        const struct mkb_values *fill =
            origin->kept ? NULL : filled_with(history, origin->fill, err);

        if (origin->kept)
            columns[column] = history->columns[origin->column];
        else if (!fill)
            return false;
        for (size_t i = 0; i < count; i++)
            set_column(&editions[i], column, fill ? fill : old[i].columns[origin->column]);
    }
    history->schema = schema;
    history->columns = columns;
    history->editions.items = editions;
    history->editions.capacity = count + 1;
    return true;
}

static void free_history(struct mkb_row_maker *maker)
{
    mkb_arena_free(&((struct mkb_history *)maker)->arena);
    free(maker);
}

struct mkb_history *mkb_history_of(struct mkb_catalog *catalog, struct mkb_table *table,
                                   struct mkb_error *err)
{
    struct mkb_generated *generated = mkb_store_generated(table->rows);

    if (generated->maker)
        return (struct mkb_history *)generated->maker;

    struct mkb_history *history = calloc(1, sizeof *history);

    if (!history) {
        mkb_fail_memory(err);
        return NULL;
    }
    history->maker =
        (struct mkb_row_maker){render_for_store, reshape, free_history, ++catalog->row_makers_made};
    history->source = (struct mkb_row_source){measure_for_log, render_for_log, history->maker.id};
    history->schema = table->schema;
    history->stride = MKB_STAMP_SIZE;
    history->columns =
        mkb_arena_new(&history->arena, struct mkb_column_history, table->schema->column_count, err);
    if (!history->columns) {
        free_history(&history->maker);
        return NULL;
    }
    mkb_noise_init(&history->noise);
    generated->maker = &history->maker;
    return history;
}
