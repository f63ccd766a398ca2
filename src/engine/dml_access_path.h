/* What a server's optimizer makes of a condition. The key that it follows orders the rows. */
#ifndef MKB_ENGINE_DML_ACCESS_PATH_H
#define MKB_ENGINE_DML_ACCESS_PATH_H

#include "engine/dml_finder.h"

/*
 * Sets `*key` to NULL for a scan of the table. The finder's condition is bound and its plan made.
 */
bool mkb_choose_access_key(struct mkb_finder *finder, const struct mkb_key **key);

/*
 * A server rewrites IS NULL of a NOT NULL column in WHERE: for a date it finds '0000-00-00', and
 * otherwise it is false. Returns whether the whole condition is then false.
 */
bool mkb_settle_null_tests(const struct mkb_finder *finder, const struct mkb_bound *bound);

#endif
