/* The notation of this folder's tables for "which versions". Not for use outside it. */
#ifndef MKB_DIALECT_VERSION_RANGE_H
#define MKB_DIALECT_VERSION_RANGE_H

#include "dialect/dialect.h"

struct mkb_version_range {
    uint32_t since, before;
};

/* clang-format off */
#define V(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define BETWEEN(since, before) {since, before}
#define SINCE(major, minor, patch) {V(major, minor, patch), UINT32_MAX}
#define BEFORE(major, minor, patch) {0, V(major, minor, patch)}
#define ALWAYS {0, UINT32_MAX}
#define NEVER {0, 0}
/* clang-format on */

/* `ranges` has one range for each flavor. */
static inline bool mkb_dialect_within(const struct mkb_dialect *dialect,
                                      const struct mkb_version_range ranges[2])
{
    const struct mkb_version_range *range = &ranges[dialect->flavor];

    return dialect->version >= range->since && dialect->version < range->before;
}

#endif
