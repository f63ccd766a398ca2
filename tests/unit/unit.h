/* cmocka with the headers that it needs, and assertions on this project's types. */
#ifndef MKB_TESTS_UNIT_H
#define MKB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call, err)                                                                       \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", (err)->message);                                                        \
    } while (0)

#define assert_slice_equal(a, b)                                                                   \
    do {                                                                                           \
        struct mkb_slice left_ = (a), right_ = (b);                                                \
        if (!mkb_slice_equal(left_, right_))                                                       \
            fail_msg("'%.*s' is not '%.*s'", MKB_SHOW(left_), MKB_SHOW(right_));                   \
    } while (0)

#define assert_slice_text(slice, text) assert_slice_equal(slice, mkb_slice_text(text))

#endif
