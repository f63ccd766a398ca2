/* The locks that a change of a row meets and takes, as InnoDB goes from one index to the next. */
#ifndef MKB_ENGINE_LOCKS_WRITE_H
#define MKB_ENGINE_LOCKS_WRITE_H

#include "engine/row_writer.h"

/* A workload's statements go by the owners of rows alone. */
static inline bool mkb_has_index_locks(const struct mkb_writer *writer)
{
    return writer->dml.session->running.statement && writer->table->schema->transactional &&
           !writer->table->temporary;
}

/* In these `old` is the row that is being changed, or NULL for an insert. */

/* Whether locks matter to the writer's new row, even if it has its parents and is no duplicate. */
bool mkb_write_meets_locks(struct mkb_writer *writer, const struct mkb_found *old,
                           uint32_t partition);

/* Whether they matter now that it is known to be a duplicate, or if `written` is NULL an orphan. */
bool mkb_failed_write_meets_locks(const struct mkb_writer *writer,
                                  const struct mkb_written *written);

/* Before the store is written. It goes as far as a duplicate, and fails at a missing parent. */
bool mkb_lock_for_write(struct mkb_writer *writer, const struct mkb_found *old, uint32_t partition);

bool mkb_lock_for_delete(struct mkb_writer *writer, const struct mkb_found *old);

/* A rollback to `mark` after which the transaction goes on, with its locks and perhaps more. */
bool mkb_undo_in_part(struct mkb_session *session, size_t mark, struct mkb_error *err);

/* Whether a REPLACE or an upsert goes through all unique keys, even after a duplicate. */
bool mkb_upsert_locks_gaps(const struct mkb_writer *writer);

#endif
