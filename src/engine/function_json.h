/* `SET column = JSON_SET(column, ...)`, which MySQL makes in place and can log as differences. */
#ifndef MKB_ENGINE_FUNCTION_JSON_H
#define MKB_ENGINE_FUNCTION_JSON_H

#include "engine/expr.h"
#include "types/json_edit.h"

/* Whether `bound` is JSON_SET, JSON_REPLACE or JSON_REMOVE of that column, or of such a call. */
bool mkb_expr_edits_json(const struct mkb_bound *bound, uint32_t source, uint32_t column);

/* Evaluates an expression of which mkb_expr_edits_json is true. */
bool mkb_expr_eval_json_update(struct mkb_eval *eval, const struct mkb_bound *bound,
                               struct mkb_json_update *update, struct mkb_value *value);

#endif
