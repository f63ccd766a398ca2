/* Ending a session's groups. log/session.h declares the rest of commit.c. */
#ifndef MKB_LOG_COMMIT_H
#define MKB_LOG_COMMIT_H

#include "log/group.h"

/* Lands and empties a pending group. `group` needs only its times, xid and MariaDB's fields. */
bool mkb_commit_pending(struct mkb_log_session *session, struct mkb_pending *pending,
                        struct mkb_group *group, struct mkb_error *err);

/* The same for a statement that is a group of its own, in the statement's cache. */
bool mkb_commit_alone(struct mkb_log_session *session, struct mkb_group *group,
                      struct mkb_error *err);

/* The group of the session's transaction, as `commit` ends it. */
struct mkb_group mkb_commit_group(const struct mkb_log_session *session,
                                  const struct mkb_log_commit *commit);

/* Forgets the transaction, whether it has landed or not. */
void mkb_commit_reset(struct mkb_log_session *session);

#endif
