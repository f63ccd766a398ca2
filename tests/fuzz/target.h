/* What the fuzz targets share. Each is linked with libFuzzer, and with replay.c for the tests. */
#ifndef MKB_TESTS_FUZZ_TARGET_H
#define MKB_TESTS_FUZZ_TARGET_H

#include <stdio.h>
#include <stdlib.h>

#include "base/cursor.h"
#include "base/error.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes a finding of what no input may cause. */
static inline void insist(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "finding: %s\n", what);
    abort();
}

static inline void insist_on_cause(bool ok, const struct mkb_error *err)
{
    insist(ok || (err->status != MKB_OK && err->message[0]), "a failure has no cause");
}

/* Takes the bytes before the next `separator`, or all that are left, and then the separator. */
static inline struct mkb_slice take_until(struct mkb_cursor *in, struct mkb_slice separator)
{
    const uint8_t *end = in->left ? memmem(in->at, in->left, separator.data, separator.size) : NULL;
    struct mkb_slice taken = mkb_take(in, end ? (size_t)(end - in->at) : in->left);

    mkb_take(in, end ? separator.size : 0);
    return taken;
}

#endif
