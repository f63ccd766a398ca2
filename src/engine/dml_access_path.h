/* The key that a server's optimizer follows, which decides the order of a statement's rows. */
#ifndef MKB_ENGINE_DML_ACCESS_PATH_H
#define MKB_ENGINE_DML_ACCESS_PATH_H

#include "engine/dml_finder.h"

/*
 * Sets `*key` to NULL for a scan of the table. The finder's condition is bound and its plan made.
 */
bool mkb_choose_access_key(struct mkb_finder *finder, const struct mkb_key **key);

#endif
