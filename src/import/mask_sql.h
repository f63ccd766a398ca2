/* Masking the text of a statement. */
#ifndef MKB_IMPORT_MASK_SQL_H
#define MKB_IMPORT_MASK_SQL_H

#include "import/cipher.h"
#include "sql/ast.h"

/*
 * Masks literals, comments, and the names of accounts, savepoints and user variables in `copy`,
 * which is that of `text`. Clears `*is_understood` where it does not know what is a literal, and
 * blanks all the rest.
 */
bool mkb_mask_sql(struct mkb_cipher *cipher, struct mkb_slice text, uint8_t *copy,
                  const struct mkb_sql_options *options, bool *is_understood,
                  struct mkb_error *err);

#endif
