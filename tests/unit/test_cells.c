/* The memory of a store, in a random churn. */
#include "unit.h"

#include "base/random.h"
#include "store/cells.h"

enum {
    SLOTS = 3000,
    LARGEST = 5000, /* so that they fill huge blocks, and some get their own */
};

struct held {
    uint8_t *cell;
    size_t size;
};

TEST(cells_never_overlap)
{
    static struct held slots[SLOTS];
    struct mkb_cells cells = {0};
    struct mkb_random random = {1};
    struct mkb_error err = {0};

    for (int round = 0; round < 10 * SLOTS; round++) {
        size_t index = mkb_random_below(&random, SLOTS);
        struct held *held = &slots[index];

        if (held->cell) {
            assert_int_equal(held->cell[0], (uint8_t)index);
            assert_int_equal(memcmp(held->cell, held->cell + 1, held->size - 1), 0);
            mkb_cell_free(&cells, held->cell, mkb_cell_class(held->size));
        }
        held->size = 1 + mkb_random_below(&random, round % 2 ? LARGEST : 300);
        held->cell = mkb_cell_new(&cells, held->size, &err);
        assert_ok(held->cell, &err);
        memset(held->cell, (uint8_t)index, held->size);
    }
    /* What is held at once is about 4 MB, and ten times that has been asked for. */
    assert_in_range(cells.total, 0, 8 << 20);
    mkb_cells_free(&cells);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cells_never_overlap)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
