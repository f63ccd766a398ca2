/* YAML can change SQL before the parser sees it. What it could change unnoticed is refused. */
#ifndef MKB_SCENARIO_HAZARDS_H
#define MKB_SCENARIO_HAZARDS_H

#include "scenario/yaml.h"
#include "sql/ast.h"

/* Folded comments and strings, doubled quotes, escapes, and a condition cut off as a comment. */
bool mkb_check_spelling(const struct mkb_yaml *sql, const struct mkb_sql_options *options,
                        struct mkb_error *err);

/* Adds to a syntax error what YAML may have had to do with it. */
void mkb_hint_at_spelling(const struct mkb_yaml *sql, struct mkb_error *err);

#endif
