/* Naming a scenario, for every call that runs one. */
#ifndef MKBINLOG_SCENARIO_H
#define MKBINLOG_SCENARIO_H

#include <string.h>

#include "mkbinlog/core.h"

/* A C string as a slice. */
static inline struct mkb_slice mkb_text(const char *text)
{
    struct mkb_slice slice = {(const uint8_t *)text, strlen(text)};

    return slice;
}

struct mkb_row_writer;

/* Start it zeroed, and give at least one of `path`, `text` and `write`. */
struct mkb_scenario_input {
    /*
     * A YAML scenario, or an SQL script if it ends in .sql; "-" is standard input. With `text` it
     * is not opened: it names the text in messages, and included files are looked for beside it.
     */
    const char *path;
    struct mkb_slice text; /* copied */
    bool is_sql;           /* a script, whatever its name */

    /* "NAME=VALUE": these override the scenario's `server` settings, `version` too. */
    const char *const *settings;
    size_t setting_count;

    bool has_seed; /* overrides the scenario's */
    uint64_t seed;

    /* A last step, in the session "main", that makes the calls of mkbinlog/write.h. */
    bool (*write)(void *context, struct mkb_row_writer *writer, struct mkb_error *err);
    void *write_context;
};

#endif
