/* The fixture catalog: built-in scenarios of what breaks the consumers of binary logs. */
#ifndef MKBINLOG_CATALOG_H
#define MKBINLOG_CATALOG_H

#include "mkbinlog/build.h"

/* Entries and their texts are static. */
struct mkb_catalog_entry {
    const char *name;
    const char *must;     /* completes "A consumer must " */
    const char *versions; /* that have it, as in "MySQL 8.0.1+, MariaDB"; NULL if all do */
    const char *large;    /* its size, if it is built only when named; else NULL */
    const char *scenario; /* YAML, for any call that takes a scenario's text */
};

/* NULL past the last. */
MKB_API const struct mkb_catalog_entry *mkb_catalog_at(size_t index);

MKB_API const struct mkb_catalog_entry *mkb_catalog_find(const char *name, struct mkb_error *err);

/* Start it zeroed. */
struct mkb_catalog_options {
    /* With no names, all entries but the large ones and those that the version lacks. */
    const char *const *names;
    size_t name_count;

    /* "NAME=VALUE", for every entry. Without a version, each is built for its scenario's. */
    const char *const *settings;
    size_t setting_count;

    enum mkb_expect_format expect;
    mkb_cancel_flag cancel;

    /* Optional. Told of each entry that is left out, and why. */
    void (*skipped)(void *context, const struct mkb_catalog_entry *entry, const char *reason);
    void *context;
};

/*
 * Writes each entry's logs and scenario.yaml to DIRECTORY/NAME: all or nothing, in place of all
 * that an earlier call wrote there. `total` sums the entries up, and may be NULL.
 */
MKB_API bool mkb_catalog_build(const struct mkb_catalog_options *options, const char *directory,
                               struct mkb_build_summary *total, struct mkb_error *err);

#endif
