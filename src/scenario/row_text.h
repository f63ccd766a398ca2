/* Values, rows and the `rows` step, as a scenario writes them. */
#ifndef MKB_SCENARIO_ROW_TEXT_H
#define MKB_SCENARIO_ROW_TEXT_H

#include "engine/statement_stated.h"
#include "scenario/fields.h"
#include "scenario/yaml.h"

/*
 * Text as it is, or the bytes of x'00ff' or of !!binary. Leaves `*bytes` alone if `node` is NULL.
 */
bool mkb_yaml_bytes(const struct mkb_yaml *node, const char *what, uint64_t most,
                    struct mkb_slice *bytes, struct mkb_arena *arena, struct mkb_error *err);

/* Appends a packed field. */
bool mkb_yaml_field(struct mkb_value_context *context, const struct mkb_type *type,
                    const struct mkb_yaml *node, struct mkb_buf *out);

/* {insert: TABLE, values: [...]} */
struct mkb_rows_text {
    enum mkb_log_operation operation;
    const struct mkb_yaml *table, *values;
};

extern const char *const mkb_rows_keys[];         /* by operation; then "values" */
extern const char *const mkb_json_change_names[]; /* by enum mkb_json_operation */

bool mkb_yaml_rows(const struct mkb_yaml *node, struct mkb_rows_text *rows, struct mkb_error *err);

struct mkb_row_reader {
    struct mkb_value_context *context; /* whose arena takes the images */
    const struct mkb_schema *schema;
    bool allows_malformed; /* stored bytes need only have a size that fits */
    /* If not NULL, an after image may hold lists of JSON changes, and gets their bits here. */
    uint8_t *changes;
    struct mkb_buf *scratch;
};

/* One item of `values`. */
bool mkb_yaml_row(const struct mkb_row_reader *reader, enum mkb_log_operation operation,
                  const struct mkb_yaml *node, struct mkb_stated_row *row);

#endif
