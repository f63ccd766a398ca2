/*
 * Who waits for whom. Exclusive row locks are the store's; shared ones, those of whole scans,
 * metadata locks and LOCK TABLES are here. A function that finds its way barred sets session->wait
 * and fails; if the wait would close a circle it fails without.
 */
#ifndef MKB_ENGINE_LOCKS_H
#define MKB_ENGINE_LOCKS_H

#include "engine/transaction.h"

/* Always false. */
bool mkb_wait_for(struct mkb_session *session, enum mkb_wait_kind kind,
                  const struct mkb_table *table, struct mkb_transaction *holder,
                  struct mkb_error *err);

/* Takes the session out of the queue, if it is in it. */
void mkb_stop_waiting(struct mkb_session *session);

/* The transaction has let go of some locks. Those who find theirs still held will block again. */
void mkb_wake_waiters(struct mkb_engine *engine, struct mkb_transaction *holder);

/* Drops what the transaction holds beyond exclusive row locks. */
void mkb_release_holds(struct mkb_engine *engine, struct mkb_transaction *transaction);

/* The transaction's hold on a table, which is made if there is none. */
struct mkb_table_hold *mkb_hold_table(struct mkb_transaction *transaction, struct mkb_table *table,
                                      struct mkb_error *err);
const struct mkb_table_hold *mkb_find_hold(const mkb_table_holds *holds,
                                           const struct mkb_table *table);

/* Rows */

static inline bool mkb_row_is_anothers(const struct mkb_session *session,
                                       const struct mkb_found *row)
{
    return row->owner && row->owner->holder != session->transaction;
}

bool mkb_lock_row(struct mkb_session *session, struct mkb_table *table, struct mkb_found *row,
                  struct mkb_error *err);
bool mkb_share_row(struct mkb_session *session, struct mkb_table *table,
                   const struct mkb_found *row, struct mkb_error *err);

/* A locking scan covers more than single rows; with `every_row`, certainly all that there are. */
bool mkb_lock_ranges(struct mkb_session *session, struct mkb_table *table, bool every_row,
                     struct mkb_error *err);

/* Duplicates, foreign keys and undone rows leave locks on gaps at any isolation level. */
bool mkb_lock_gaps(struct mkb_session *session, struct mkb_table *table, struct mkb_error *err);

/* For a statement that expects to wait and has not: waits if a range lock could be in its way. */
bool mkb_pass_range_locks(struct mkb_session *session, const struct mkb_table *table,
                          struct mkb_error *err);

/* Tables */

/* Lets DML use a table in spite of other sessions' LOCK TABLES and waiting DDL. */
bool mkb_pass_table_locks(struct mkb_session *session, const struct mkb_table *table, bool writes,
                          struct mkb_error *err);

/* Errors 1099 and 1100, for a table that the session's own LOCK TABLES does not cover. */
bool mkb_check_own_table_locks(const struct mkb_session *session, const struct mkb_table *table,
                               struct mkb_slice alias, bool writes, struct mkb_error *err);

/* Lets DDL or LOCK TABLES begin once no other session uses the tables that it names. */
bool mkb_pass_metadata_locks(struct mkb_session *session, const struct mkb_statement *statement,
                             struct mkb_error *err);

bool mkb_lock_tables(struct mkb_session *session, const struct mkb_lock_tables *locks,
                     struct mkb_error *err);
void mkb_unlock_tables(struct mkb_session *session);

#endif
