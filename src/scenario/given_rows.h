/* Tables and rows events in a scenario of events. */
#ifndef MKB_SCENARIO_GIVEN_ROWS_H
#define MKB_SCENARIO_GIVEN_ROWS_H

#include "scenario/given.h"
#include "scenario/row_text.h"

struct mkb_given_table {
    struct mkb_schema schema;
    struct mkb_table_map map; /* with the id; its flags are each event's */
    uint64_t statement;       /* the place's, when it was last mapped */
    uint8_t padding[MKB_ROWS_DELETE + 1];
};

/* The name by which steps refer to the table that a `table` step defines. */
bool mkb_yaml_given_table_name(const struct mkb_yaml *node, struct mkb_slice *name,
                               struct mkb_error *err);

/* Defines a zeroed table. Of one that is defined, a step with no columns changes only the id. */
bool mkb_yaml_given_table(const struct mkb_yaml *node, const struct mkb_dialect *dialect,
                          struct mkb_given_table *table, struct mkb_arena *arena,
                          struct mkb_error *err);

/* How values are read where no session is: TIMESTAMP in UTC, and any date that a field can hold. */
struct mkb_value_context mkb_given_values(const struct mkb_dialect *dialect,
                                          struct mkb_arena *arena, struct mkb_error *err);

/* Appends what starts an after image in a partial update. `changes` has a bit for each column. */
void mkb_given_put_row_options(struct mkb_buf *out, const struct mkb_schema *schema,
                               const uint8_t *changes);

/* Gives the event, whose keys are set, its columns and rows. They are in the arena and in `out`. */
bool mkb_given_encode_rows(struct mkb_given_event *given, const struct mkb_rows_text *text,
                           struct mkb_row_reader reader, struct mkb_buf *out);

#endif
