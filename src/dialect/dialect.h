/*
 * What differs between server versions, as named traits. Only this folder compares version numbers.
 * A trait is a row of a traits_*.def file: TRAIT(NAME, range in MySQL, range in MariaDB).
 */
#ifndef MKB_DIALECT_DIALECT_H
#define MKB_DIALECT_DIALECT_H

#include "base/error.h"

enum mkb_trait {
#define TRAIT(name, mysql, mariadb) MKB_##name,
#include "dialect/traits.def"
#undef TRAIT
    MKB_TRAIT_COUNT
};

enum mkb_flavor {
    MKB_MYSQL,
    MKB_MARIADB,
};

struct mkb_dialect {
    enum mkb_flavor flavor;
    uint32_t version; /* 80402; to be written out, never compared outside this folder */
    char name[50];    /* "8.4.2", "10.11.19-MariaDB": in full, with the suffix that was given */
    bool has[MKB_TRAIT_COUNT];
};

/* The dialect that a scenario's `version` names, such as "8.0" or "10.11.19-MariaDB". */
bool mkb_dialect_parse(struct mkb_dialect *dialect, struct mkb_slice version,
                       struct mkb_error *err);

/* The dialect of the server that wrote `version` in a format description, however old or odd. */
void mkb_dialect_of_log(struct mkb_dialect *dialect, struct mkb_slice version);

/* Whether the server runs the text of a version comment, such as 50503 or MariaDB's M!100100. */
bool mkb_dialect_runs_comment(const struct mkb_dialect *dialect, uint32_t number,
                              bool mariadb_only);

#endif
