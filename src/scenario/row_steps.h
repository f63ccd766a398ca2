/* What the row-level and raw steps share with their other users. */
#ifndef MKB_SCENARIO_ROW_STEPS_H
#define MKB_SCENARIO_ROW_STEPS_H

#include "scenario/stage.h"
#include "scenario/table_text.h"

struct mkb_table_defaults mkb_runner_table_defaults(const struct mkb_runner *runner);

/* Adds a table that keeps no rows. `schema` is in the arena of the engine's catalog. */
struct mkb_table *mkb_runner_describe(struct mkb_runner *runner, const struct mkb_schema *schema,
                                      struct mkb_error *err);

/* [DATABASE.]TABLE: one that has been described, or else one of the engine's. */
struct mkb_table *mkb_runner_table(struct mkb_runner *runner, struct mkb_session *session,
                                   struct mkb_slice name, struct mkb_error *err);

/* {type: N, flags: N, server_id: N, body: BYTES}, into a zeroed event. */
bool mkb_yaml_raw_event(const struct mkb_yaml *node, struct mkb_log_raw_event *event,
                        struct mkb_arena *arena, struct mkb_error *err);

#endif
