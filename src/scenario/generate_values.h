/* The `values` of a `generate` step, and the kinds of scalar that only such a step has. */
#ifndef MKB_SCENARIO_GENERATE_VALUES_H
#define MKB_SCENARIO_GENERATE_VALUES_H

#include "base/list.h"
#include "scenario/generate.h"

#define MKB_GENERATE_UNIT_WEIGHT MKB_SHARE_WHOLE

bool mkb_generate_read_values(struct mkb_arena *arena, const struct mkb_yaml *node,
                              struct mkb_workload *workload, struct mkb_error *err);

bool mkb_generate_read_text(const struct mkb_yaml *node, const char *what,
                            struct mkb_workload_text *text, struct mkb_error *err);

/* Each of these leaves its result as it is when `node` is NULL. */

/* 5, 1..5 or [1, 5]. */
bool mkb_generate_read_counts(const struct mkb_yaml *node, const char *what, uint64_t *least,
                              uint64_t *most, struct mkb_error *err);
/* 5% or 0.05, in millionths. */
bool mkb_generate_read_share(const struct mkb_yaml *node, const char *what, uint64_t *share,
                             struct mkb_error *err);
/* 3, 0.5 or 45%. */
bool mkb_generate_read_weight(const struct mkb_yaml *node, uint64_t *weight, struct mkb_error *err);
/* 500, 0.5, 500/s or 10/min, as the ticks from one transaction to the next. */
bool mkb_generate_read_rate(const struct mkb_yaml *node, uint64_t *interval, struct mkb_error *err);

#endif
