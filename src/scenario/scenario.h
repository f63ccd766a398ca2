/*
 * A compiled scenario: a server, and the steps that happen on it. Running one does not change it.
 */
#ifndef MKB_SCENARIO_SCENARIO_H
#define MKB_SCENARIO_SCENARIO_H

#include "base/list.h"
#include "dialect/settings.h"
#include "mkbinlog/scenario.h"
#include "scenario/source.h"
#include "scenario/step.h"

typedef MKB_LIST(struct mkb_step) mkb_steps;

struct mkb_scenario {
    struct mkb_dialect dialect;
    struct mkb_settings settings;
    struct mkb_slice gtid_executed;
    const struct mkb_yaml *gtid_executed_node; /* NULL if the file does not give the set */
    int64_t start;                             /* microseconds since 1970 */
    uint64_t first_file, seed;
    struct mkb_slice database;
    mkb_steps setup, steps;
    struct mkb_given_log *given; /* in place of all that, for a scenario of events; else NULL */
    bool ends_open;
    const struct mkb_yaml *serve; /* for that command to read; may be NULL */

    struct mkb_source_text source;
    struct mkb_slice folder; /* where included files are: empty, or with a / at its end */
    bool is_json;            /* so its double quotes were no choice of its author's */
    struct mkb_buf text;
    struct mkb_arena arena;
};

/* Checks all that can be checked without running. Files that it includes are read as it runs. */
struct mkb_scenario *mkb_scenario_compile(const struct mkb_scenario_input *input,
                                          struct mkb_error *err);
void mkb_scenario_free(struct mkb_scenario *scenario);

/* Sets the dialect and the settings from `server`, which may be NULL, and the input's overrides. */
bool mkb_scenario_configure(struct mkb_scenario *scenario, const struct mkb_yaml *server,
                            const struct mkb_scenario_input *input, struct mkb_error *err);

#endif
