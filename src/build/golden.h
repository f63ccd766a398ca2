/*
 * Golden files: a manifest with the XXH128 of each file of a build, in the format of `xxhsum -H2`,
 * and copies of the files that are small enough to check in.
 */
#ifndef MKB_BUILD_GOLDEN_H
#define MKB_BUILD_GOLDEN_H

#include "base/staging.h"

/* Fails if the output, which may be NULL, is the golden directory itself. */
bool mkb_golden_is_apart(const char *output, const char *golden, struct mkb_error *err);

/* The first difference is MKB_DIFFERENT. With no manifest, the directory's copies are the truth. */
bool mkb_golden_compare(const struct mkb_staging *built, const char *golden, mkb_cancel_flag cancel,
                        struct mkb_error *err);

bool mkb_golden_update(const struct mkb_staging *built, const char *golden, mkb_cancel_flag cancel,
                       struct mkb_error *err);

#endif
