/* Masking the text of a statement. */
#ifndef MKB_IMPORT_MASK_SQL_H
#define MKB_IMPORT_MASK_SQL_H

#include "import/mask_value.h"
#include "sql/ast.h"

/*
 * Masks literals, comments, and the names of accounts, savepoints and user variables in `copy`,
 * which is that of `text`. `options` are the session's, or NULL if the log does not tell them.
 * Where it cannot tell what is a literal it blanks all the rest, and fails as mkb_mask_field does.
 */
bool mkb_mask_sql(struct mkb_value_mask *mask, struct mkb_slice text, uint8_t *copy,
                  const struct mkb_sql_options *options);

#endif
