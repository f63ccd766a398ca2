/* Turning a log into a scenario that builds the same bytes, or the same shapes without the data. */
#ifndef MKBINLOG_IMPORT_H
#define MKBINLOG_IMPORT_H

#include "mkbinlog/inspect.h"

/* A zeroed one takes the whole log as it is. */
struct mkb_import_options {
    struct mkb_filter filter; /* a transaction goes by its first event */
    bool mask;                /* replace all data, under a random key that is not kept */
    /* Hears at the end of each kind of thing that could not be masked, and was dropped. */
    void (*dropped)(void *context, const char *what, uint64_t count);
    void *context;
    mkb_cancel_flag cancel;
};

struct mkb_import_summary {
    uint64_t files, transactions, events;
    uint64_t raw_events; /* those that have no other form than their bytes */
};

/*
 * `log` is as for mkb_verify. The file `scenario` is written all or nothing; "-" is standard
 * output. `summary` may be NULL.
 */
MKB_API bool mkb_import(const char *log, const struct mkb_import_options *options,
                        const char *scenario, struct mkb_import_summary *summary,
                        struct mkb_error *err);

#endif
