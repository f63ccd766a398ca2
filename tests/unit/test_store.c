/* Random histories of a store, with generated rows among the stored, against a plain array. */
#include "unit.h"

#include <stdlib.h>

#include "base/list.h"
#include "base/random.h"
#include "store/generated.h"

enum {
    IDS = 6000,
    GENERATED = 1500, /* with the ids 0, 3, 6 ... */
    NO_VALUE = -1,
    WRITERS = 3,
    ID = 0,
    UNIQUE = 1,
    PLAIN = 2,
    COLUMNS = 3,
};

struct row {
    bool exists;
    int32_t field[COLUMNS];
};

struct change {
    int32_t id;
    struct row before;
};

struct writer {
    struct mkb_undo undo;
    MKB_LIST(struct change) changes;
    size_t store_mark, model_mark; /* of its one savepoint */
};

struct world {
    struct mkb_row_maker maker;
    struct mkb_column columns[COLUMNS];
    struct mkb_schema schema;
    struct mkb_store *store;
    struct row latest[IDS], committed[IDS];
    struct writer writers[WRITERS];
    uint32_t partitions;
    struct mkb_random random;
    struct mkb_buf image, low, high;
    struct mkb_error err;
};

static const struct mkb_key_part parts[COLUMNS] = {{ID}, {UNIQUE}, {PLAIN}};
static const struct mkb_key keys[COLUMNS] = {
    {.parts = &parts[ID], .part_count = 1, .primary = true, .unique = true},
    {.parts = &parts[UNIQUE], .part_count = 1, .unique = true},
    {.parts = &parts[PLAIN], .part_count = 1},
};

static int32_t draw(struct world *world, int32_t bound)
{
    return (int32_t)mkb_random_below(&world->random, (uint64_t)bound);
}

static void to_fields(const struct row *row, uint8_t bytes[COLUMNS][4], struct mkb_slice *fields)
{
    for (int i = 0; i < COLUMNS; i++) {
        mkb_store_le(bytes[i], (uint32_t)row->field[i], 4);
        fields[i] = mkb_slice_of(row->field[i] == NO_VALUE ? NULL : bytes[i],
                                 row->field[i] == NO_VALUE ? 0 : 4);
    }
}

static struct mkb_slice put_row(const struct world *world, const struct row *row,
                                struct mkb_buf *out)
{
    uint8_t bytes[COLUMNS][4];
    struct mkb_slice fields[COLUMNS];

    to_fields(row, bytes, fields);
    out->size = 0;
    mkb_row_join(out, &world->schema, fields, NULL);
    return mkb_buf_slice(out);
}

static struct row read_row(const struct world *world, struct mkb_slice image)
{
    struct mkb_slice fields[COLUMNS];
    struct row row = {true};

    mkb_row_split(&world->schema, image, fields);
    for (int i = 0; i < COLUMNS; i++)
        row.field[i] = fields[i].data ? (int32_t)mkb_load_le(fields[i].data, 4) : NO_VALUE;
    return row;
}

static struct row generated_row(uint64_t serial)
{
    int32_t n = (int32_t)serial;

    return (struct row){true, {3 * n, n % 7 ? 2 * n : NO_VALUE, n % 50}};
}

static void render(const struct mkb_row_maker *maker, uint64_t serial, struct mkb_slice state,
                   const struct mkb_key *only, struct mkb_buf *out)
{
    struct row row = generated_row(serial);

    (void)only;
    assert_int_equal(state.size, 0);
    put_row((const struct world *)maker, &row, out);
}

static void keep_maker(struct mkb_row_maker *maker)
{
    (void)maker;
}

static uint32_t partition_of(const struct world *world, int32_t id)
{
    return (uint32_t)id % world->partitions;
}

static struct world *world_new(uint64_t seed, uint32_t partitions)
{
    struct world *world = calloc(1, sizeof *world);

    assert_non_null(world);
    for (int i = 0; i < COLUMNS; i++)
        world->columns[i] = (struct mkb_column){
            .type = {.kind = MKB_TYPE_INTEGER, .width = 4, .fixed_size = 4}, .nullable = i != ID};
    world->schema = (struct mkb_schema){.columns = world->columns,
                                        .column_count = COLUMNS,
                                        .keys = keys,
                                        .key_count = COLUMNS,
                                        .clustered = true,
                                        .transactional = true};
    world->random.seed = seed;
    world->partitions = partitions;
    world->maker = (struct mkb_row_maker){.render = render, .free = keep_maker};
    world->store = mkb_store_new(&world->schema, &world->err);
    assert_non_null(world->store);
    if (partitions > 1)
        return world;

    struct mkb_generated *generated = mkb_store_generated(world->store);

    generated->maker = &world->maker;
    generated->serials.count = GENERATED;
    generated->ordered[ID] = generated->ordered[UNIQUE] = true;
    for (uint64_t serial = 0; serial < GENERATED; serial++)
        world->latest[3 * serial] = world->committed[3 * serial] = generated_row(serial);
    return world;
}

static void world_free(struct world *world)
{
    /* First, since a store has to wait for the undo logs that refer to it. */
    mkb_store_free(world->store);
    for (int i = 0; i < WRITERS; i++) {
        mkb_undo_free(&world->writers[i].undo);
        mkb_list_free(&world->writers[i].changes);
    }
    mkb_buf_free(&world->image);
    mkb_buf_free(&world->low);
    mkb_buf_free(&world->high);
    free(world);
}

static struct mkb_slice sort_key(struct world *world, int column, int32_t value,
                                 struct mkb_buf *out)
{
    struct row row = {true, {value, value, value}};
    uint8_t bytes[COLUMNS][4];
    struct mkb_slice fields[COLUMNS];
    bool has_null = false;

    to_fields(&row, bytes, fields);
    out->size = 0;
    assert_ok(mkb_row_sort_key(out, &world->schema, &keys[column], fields, &has_null, &world->err),
              &world->err);
    return mkb_buf_slice(out);
}

static struct mkb_scan *open_range(struct world *world, int column, int32_t low, int32_t high,
                                   bool committed)
{
    struct mkb_range range = {&keys[column], sort_key(world, column, low, &world->low),
                              sort_key(world, column, high, &world->high), .committed = committed};
    struct mkb_scan *scan = mkb_scan_open(world->store, &range, &world->err);

    assert_non_null(scan);
    return scan;
}

static struct mkb_found *next_live(struct world *world, struct mkb_scan *scan)
{
    struct mkb_found *row = NULL;

    do
        assert_ok(mkb_scan_next(scan, &row, &world->err), &world->err);
    while (row && row->deleted);
    return row;
}

/* A scan gives just the model's rows in the range, each once, and in order. */
static void check_range(struct world *world, int column, int32_t low, int32_t high, bool committed)
{
    const struct row *model = committed ? world->committed : world->latest;
    struct mkb_scan *scan = open_range(world, column, low, high, committed);
    int64_t last = -1, missing = 0;

    for (int32_t id = 0; id < IDS; id++)
        missing +=
            model[id].exists && model[id].field[column] >= low && model[id].field[column] <= high;
    for (const struct mkb_found *found; (found = next_live(world, scan)); missing--) {
        struct row row = read_row(world, found->image);
        int32_t id = row.field[ID];
        int64_t place = ((int64_t)(column == ID ? 0 : row.field[column]) << 32) +
                        (int64_t)partition_of(world, id) * IDS + id;

        assert_true(model[id].exists);
        assert_memory_equal(row.field, model[id].field, sizeof row.field);
        assert_in_range(row.field[column], low, high);
        assert_int_equal(found->partition, partition_of(world, id));
        assert_true(place > last);
        last = place;
    }
    assert_int_equal(missing, 0);
    mkb_scan_close(scan);
}

static bool has_value(const struct row *row, int column, int32_t value)
{
    return row->exists && value != NO_VALUE && row->field[column] == value;
}

/* Whether a row has the value, or another writer's rollback could bring it back. */
static bool is_taken(const struct world *world, const struct writer *writer, int column,
                     int32_t value, int32_t except_id)
{
    for (int32_t id = 0; id < IDS; id++) {
        if (id != except_id && has_value(&world->latest[id], column, value))
            return true;
    }
    for (const struct writer *other = world->writers; other < world->writers + WRITERS; other++) {
        for (size_t i = 0; other != writer && i < other->changes.count; i++) {
            const struct change *change = &other->changes.items[i];

            if (has_value(&change->before, column, value) || (column == ID && change->id == value))
                return true;
        }
    }
    return false;
}

static void set_model(struct world *world, struct writer *writer, int32_t id, struct row row)
{
    struct change change = {id, world->latest[id]};

    assert_true(mkb_list_push(&writer->changes, change, &world->err));
    world->latest[id] = row;
}

/* Inserts, or with `old` updates. */
static void write_row(struct world *world, struct writer *writer, const struct mkb_found *old)
{
    struct row row = {true, {draw(world, IDS), draw(world, IDS + 500) - 500, draw(world, 50)}};
    int32_t old_id = old ? read_row(world, old->image).field[ID] : NO_VALUE;
    struct mkb_written written;

    row.field[UNIQUE] = MKB_MAX(row.field[UNIQUE], NO_VALUE);
    for (int i = 0; old && i < COLUMNS; i++)
        row.field[i] = draw(world, 3) ? world->latest[old_id].field[i] : row.field[i];

    const struct mkb_key *clash = is_taken(world, writer, ID, row.field[ID], old_id) ? &keys[ID]
                                  : is_taken(world, writer, UNIQUE, row.field[UNIQUE], old_id)
                                      ? &keys[UNIQUE]
                                      : NULL;
    struct mkb_slice image = put_row(world, &row, &world->image);
    uint32_t partition = partition_of(world, row.field[ID]);

    assert_ok(old ? mkb_store_update(world->store, &writer->undo, old->record, image, partition,
                                     &written, &world->err)
                  : mkb_store_insert(world->store, &writer->undo, image, partition, &written,
                                     &world->err),
              &world->err);
    assert_ptr_equal(written.clash, clash);
    if (clash)
        return;
    assert_slice_equal(written.row.image, image);
    if (old)
        set_model(world, writer, old_id, (struct row){0});
    set_model(world, writer, row.field[ID], row);
}

/* Changes rows from inside an open scan. */
static void change_rows(struct world *world, struct writer *writer, bool deletes)
{
    int32_t low = draw(world, IDS);
    struct mkb_scan *scan = open_range(world, ID, low, low + draw(world, 8), false);

    for (struct mkb_found *row; (row = next_live(world, scan));) {
        if (row->owner && row->owner != &writer->undo)
            continue;
        assert_ok(mkb_store_lock(world->store, &writer->undo, row, &world->err), &world->err);
        assert_ptr_equal(row->owner, &writer->undo);
        if (!deletes) {
            write_row(world, writer, row);
            continue;
        }
        set_model(world, writer, read_row(world, row->image).field[ID], (struct row){0});
        assert_ok(mkb_store_delete(world->store, &writer->undo, row->record, &world->err),
                  &world->err);
    }
    mkb_scan_close(scan);
}

static void roll_back(struct world *world, struct writer *writer, bool to_savepoint)
{
    if (!to_savepoint)
        writer->store_mark = writer->model_mark = 0;
    mkb_undo_rollback(&writer->undo, writer->store_mark, to_savepoint);
    while (writer->changes.count > writer->model_mark) {
        const struct change *change = &writer->changes.items[--writer->changes.count];

        world->latest[change->id] = change->before;
    }
}

static void commit(struct world *world, struct writer *writer)
{
    mkb_undo_commit(&writer->undo);
    for (size_t i = 0; i < writer->changes.count; i++)
        world->committed[writer->changes.items[i].id] = world->latest[writer->changes.items[i].id];
    writer->changes.count = writer->store_mark = writer->model_mark = 0;
}

/* A scan by a key that is not in order adopts the generated rows, so those come `late`. */
static void check_something(struct world *world, bool late)
{
    int column = draw(world, late ? COLUMNS : PLAIN);
    int32_t low = draw(world, column == PLAIN ? 50 : IDS);
    int32_t width = column == ID ? draw(world, 400) : late ? draw(world, 3) : 0;

    check_range(world, column, low, low + width, draw(world, 2));
}

static void play(uint64_t seed, uint32_t partitions, int steps)
{
    struct world *world = world_new(seed, partitions);
    uint64_t count = 0;

    for (int step = 0; step < steps; step++) {
        struct writer *writer = &world->writers[draw(world, WRITERS)];
        int32_t action = draw(world, 100);

        if (action < 40) {
            write_row(world, writer, NULL);
        } else if (action < 70) {
            change_rows(world, writer, action < 50);
        } else if (action < 74) {
            writer->store_mark = writer->undo.count;
            writer->model_mark = writer->changes.count;
        } else if (action < 79) {
            roll_back(world, writer, action < 77);
        } else if (action < 86) {
            commit(world, writer);
        } else {
            check_something(world, step > steps / 2);
        }
    }
    check_range(world, ID, 0, IDS, false);
    check_range(world, ID, 0, IDS, true);
    for (int32_t id = 0; id < IDS; id++)
        count += world->latest[id].exists;
    assert_int_equal(mkb_store_count(world->store), count);
    world_free(world);
}

TEST(rows_follow_the_model)
{
    for (uint64_t seed = 1; seed <= 3; seed++)
        play(seed, 1, 4000);
}

TEST(partitions_are_scanned_in_turn)
{
    play(4, 5, 4000);
}

TEST(a_scan_of_pinned_rows_adopts_none)
{
    struct world *world = world_new(5, 1);

    mkb_store_generated(world->store)->pinned = true;
    write_row(world, world->writers, NULL);
    check_range(world, PLAIN, 3, 7, true);
    assert_int_equal(mkb_serials_live(&mkb_store_generated(world->store)->serials), GENERATED);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_follow_the_model),
        cmocka_unit_test(partitions_are_scanned_in_turn),
        cmocka_unit_test(a_scan_of_pinned_rows_adopts_none),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
