/* The two ordered structures under the store, against arrays. */
#include "unit.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/random.h"
#include "store/serials.h"
#include "store/tree.h"

enum {
    SPAN = 20000, /* three levels of either */
    KEY_SIZE = 14,
};

/* Keys that differ early and late, so that neither the common start nor a head settles all. */
static struct mkb_tree_key *key_for(uint64_t number)
{
    struct mkb_tree_key *key = calloc(1, sizeof *key + KEY_SIZE);

    assert_non_null(key);
    key->size = KEY_SIZE;
    mkb_store_be(key->bytes, number / 100, 3);
    key->bytes[KEY_SIZE - 1] = (uint8_t)(number % 100);
    return key;
}

static void check_tree(const struct mkb_tree *tree, struct mkb_tree_key **keys, const bool *in)
{
    struct mkb_tree_cursor cursor, other;
    struct mkb_tree_key *next = mkb_tree_seek(tree, (struct mkb_slice){0}, false, &cursor);
    uint64_t rank = 0;

    for (size_t i = 0; i < SPAN; i++) {
        assert_ptr_equal(mkb_tree_seek(tree, mkb_tree_key_slice(keys[i]), false, &other), next);
        if (!in[i])
            continue;
        assert_ptr_equal(next, keys[i]);
        assert_ptr_equal(mkb_tree_at(tree, rank++), keys[i]);
        next = mkb_tree_next(tree, &cursor);
    }
    assert_null(next);
    assert_int_equal(tree->count, rank);
}

TEST(a_tree_keeps_order_and_ranks)
{
    static struct mkb_tree_key *keys[SPAN];
    static bool in[SPAN];
    struct mkb_random random = {1};
    struct mkb_tree tree = {0};
    struct mkb_error err = {0};

    for (size_t i = 0; i < SPAN; i++)
        keys[i] = key_for(i);
    for (int round = 0; round < 8; round++) {
        bool adds = round % 4 < 2;

        /* At random, then all in order. */
        for (size_t step = 0; step < SPAN; step++) {
            size_t i = round % 2 ? step : mkb_random_below(&random, SPAN);

            if (adds && !in[i])
                assert_ok(mkb_tree_insert(&tree, keys[i], &err), &err);
            else if (!adds && in[i] && (round < 7 || i % 5000))
                mkb_tree_remove(&tree, keys[i]);
            else
                continue;
            in[i] = adds;
        }
        check_tree(&tree, keys, in);
    }
    mkb_tree_free(&tree, NULL, NULL);
    for (size_t i = 0; i < SPAN; i++)
        free(keys[i]);
}

struct serial {
    bool gone;
    uint8_t state;
};

static void check_serials(const struct mkb_serials *serials, const struct serial *model)
{
    uint64_t rank = 0;

    for (uint64_t serial = 0; serial < serials->count; serial++) {
        struct mkb_slice state = mkb_serials_state(serials, serial);

        assert_int_equal(mkb_serials_rank(serials, serial), rank);
        assert_int_equal(mkb_serials_is_live(serials, serial), !model[serial].gone);
        assert_int_equal(state.size ? state.data[0] : 0, model[serial].state);
        if (!model[serial].gone)
            assert_int_equal(mkb_serials_select(serials, rank++), serial);
    }
    assert_int_equal(mkb_serials_live(serials), rank);
}

static void change_serial(struct mkb_serials *serials, struct serial *model, uint64_t serial,
                          uint64_t action)
{
    struct mkb_error err = {0};

    if (model->gone && action == 0) {
        assert_ok(mkb_serials_restore(serials, serial, &err), &err);
        model->gone = false;
    } else if (!model->gone && action == 1) {
        uint8_t *state = mkb_serials_touch(serials, serial, &err);

        assert_non_null(state);
        assert_int_equal(state[serials->stride - 1], 0);
        state[0] = model->state = (uint8_t)(serial | 1);
    } else if (!model->gone && action == 2) {
        assert_ok(mkb_serials_remove(serials, serial, &err), &err);
        *model = (struct serial){.gone = true};
    }
}

TEST(serials_keep_ranks_and_states)
{
    static struct serial model[SPAN];
    struct mkb_random random = {2};
    struct mkb_serials serials = {.stride = 2};

    for (int round = 0; round < 20; round++) {
        serials.count += SPAN / 20;
        serials.stride += round % 7 == 0;
        /* In spans, so that whole nodes go and come back. */
        for (int span = 0; span < 40; span++) {
            uint64_t first = mkb_random_below(&random, serials.count);
            uint64_t length = UINT64_C(1) << mkb_random_below(&random, 12);
            uint64_t action = mkb_random_below(&random, 3);

            for (uint64_t serial = first; serial < MKB_MIN(first + length, serials.count); serial++)
                change_serial(&serials, &model[serial], serial, action);
        }
        check_serials(&serials, model);
    }
    mkb_serials_free(&serials);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_keeps_order_and_ranks),
        cmocka_unit_test(serials_keep_ranks_and_states),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
