/*
 * All the tables that a statement uses, through triggers and foreign keys too. A server opens them
 * before the first row, and maps each that might change, whether or not it does.
 */
#ifndef MKB_ENGINE_DML_TARGETS_H
#define MKB_ENGINE_DML_TARGETS_H

#include "engine/session.h"

/* Fills session->targets and puts them to use in the transaction. `source` may be NULL. */
bool mkb_targets_open(struct mkb_session *session, struct mkb_table *table, unsigned operations,
                      struct mkb_table *source, struct mkb_error *err);

/*
 * Under LOCK TABLES a statement maps all that is locked for writing. This makes those the targets.
 */
bool mkb_targets_of_locks(struct mkb_session *session, struct mkb_error *err);

/* The same, in place of the open targets of a statement. */
bool mkb_targets_under_locks(struct mkb_session *session, struct mkb_error *err);

/* The table that INSERT, UPDATE or DELETE changes, and how; and the one that it reads, or NULL. */
const struct mkb_table_ref *mkb_statement_target(const struct mkb_statement *statement,
                                                 unsigned *operations);
const struct mkb_table_ref *mkb_statement_source(const struct mkb_statement *statement);

/* A table that a trigger's body names, whose default database is that of the trigger's table. */
struct mkb_object_name mkb_name_in_trigger(const struct mkb_table *table,
                                           const struct mkb_object_name *name);

static inline bool mkb_action_cascades(enum mkb_reference_action action)
{
    return action == MKB_REFERENCE_CASCADE || action == MKB_REFERENCE_SET_NULL;
}

#endif
