#include "dialect/version_list.h"

bool mkb_dialect_is_listed(const struct mkb_dialect *dialect, const char *list)
{
    const char *item = strstr(list, dialect->flavor == MKB_MARIADB ? "MariaDB" : "MySQL");

    if (!item)
        return false;

    const char *number = item + strcspn(item, ",0123456789");
    bool is_end = memmem(item, (size_t)(number - item), "before", strlen("before"));
    struct mkb_dialect bound; /* 0.0.0 if the item has no number */

    mkb_dialect_of_log(&bound, mkb_slice_text(number));
    return (dialect->version < bound.version) == is_end;
}
