/* A column as a table map describes it, in words close to SQL: "varchar(32) not null". */
#ifndef MKB_SCENARIO_COLUMN_TEXT_H
#define MKB_SCENARIO_COLUMN_TEXT_H

#include "base/arena.h"
#include "types/schema.h"

/*
 * Sets all but the name. `usual` is the collation of text that names none. If it is NULL, as in a
 * log that does not tell, lengths count bytes.
 */
bool mkb_column_parse(struct mkb_column *column, struct mkb_slice text,
                      const struct mkb_collation *usual, const struct mkb_dialect *dialect,
                      struct mkb_arena *arena, struct mkb_error *err);

bool mkb_column_print(struct mkb_buf *out, const struct mkb_column *column,
                      const struct mkb_collation *usual, struct mkb_error *err);

#endif
