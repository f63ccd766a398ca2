/* Copying a log file with a fault in it. Only the transaction that changes is held in memory. */
#ifndef MKB_FUZZ_EDITED_COPY_H
#define MKB_FUZZ_EDITED_COPY_H

#include "base/staging.h"
#include "fuzz/faults.h"

/* Works out what `fault` does to the file at `path`. Set the edit's site, position and random. */
bool mkb_edit_make(struct mkb_edit *edit, const struct mkb_fault *fault, const char *path,
                   struct mkb_error *err);
void mkb_edit_free(struct mkb_edit *edit);

/* Stages the file under its own name. A zeroed edit changes nothing. `cancel` may be NULL. */
bool mkb_edit_copy(const struct mkb_edit *edit, const char *path, struct mkb_staging *staging,
                   mkb_cancel_flag cancel, struct mkb_error *err);

#endif
