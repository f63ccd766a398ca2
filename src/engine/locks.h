/* Locks on whole tables: metadata locks and LOCK TABLES. */
#ifndef MKB_ENGINE_LOCKS_H
#define MKB_ENGINE_LOCKS_H

#include "engine/locks_index.h"

/* The transaction's hold on a table, which is made if there is none. */
struct mkb_table_hold *mkb_hold_table(struct mkb_transaction *transaction, struct mkb_table *table,
                                      struct mkb_error *err);
const struct mkb_table_hold *mkb_find_hold(const mkb_table_holds *holds,
                                           const struct mkb_table *table);

/* Takes DML's metadata lock, once other sessions' LOCK TABLES and waiting DDL allow it. */
bool mkb_hold_metadata(struct mkb_session *session, struct mkb_table *table, bool writes,
                       struct mkb_error *err);

/* Errors 1099 and 1100, for a table that the session's own LOCK TABLES does not cover. */
bool mkb_check_own_table_locks(const struct mkb_session *session, const struct mkb_table *table,
                               struct mkb_slice alias, bool writes, struct mkb_error *err);

/* Another transaction that has changed the table; with `exclusive`, also one that has read it. */
struct mkb_transaction *mkb_find_user(const struct mkb_session *session,
                                      const struct mkb_table *table, bool exclusive);
/* Waits for those, and for other sessions' LOCK TABLES. */
bool mkb_pass_users(struct mkb_session *session, const struct mkb_table *table, bool exclusive,
                    struct mkb_error *err);

/* Once the users have gone: one that holds the table only inside InnoDB, for a foreign key. */
struct mkb_transaction *mkb_find_checker(const struct mkb_session *session,
                                         const struct mkb_table *table);
bool mkb_wait_inside_innodb(struct mkb_session *session, const struct mkb_table *table,
                            struct mkb_transaction *holder, struct mkb_error *err);

/* A table in use that a server with a dictionary locks along with this one, or NULL. */
const struct mkb_table *mkb_find_busy_relative(const struct mkb_session *session,
                                               const struct mkb_table *table, bool parents_too);

/* Lets DDL or LOCK TABLES begin once no other session uses the tables that it names. */
bool mkb_pass_metadata_locks(struct mkb_session *session, const struct mkb_statement *statement,
                             struct mkb_error *err);

bool mkb_lock_tables(struct mkb_session *session, const struct mkb_lock_tables *locks,
                     struct mkb_error *err);
void mkb_unlock_tables(struct mkb_session *session);

#endif
