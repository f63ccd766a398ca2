/* Which versions, as people write it: "MySQL 8.0.1+, MariaDB" or "MySQL before 8.3". */
#ifndef MKB_DIALECT_VERSION_LIST_H
#define MKB_DIALECT_VERSION_LIST_H

#include "dialect/dialect.h"

bool mkb_dialect_is_listed(const struct mkb_dialect *dialect, const char *list);

#endif
