/* The `generate` step. */
#ifndef MKB_SCENARIO_GENERATE_H
#define MKB_SCENARIO_GENERATE_H

#include "scenario/yaml.h"
#include "workload/workload.h"

/* The keys of the step's value, of an item of `mix`, of a statement, and of a column's values. */
extern const char *const mkb_generate_keys[];
extern const char *const mkb_generate_mix_keys[];
extern const char *const mkb_generate_statement_keys[];
extern const char *const mkb_generate_value_keys[];

/* Reads the value of a `generate` key and runs that workload. */
bool mkb_generate_run(const struct mkb_yaml *node, struct mkb_workload_context *context,
                      struct mkb_error *err);

#endif
