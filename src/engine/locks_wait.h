/*
 * Waiting. Code that finds its way barred calls mkb_wait_for, which notes the wait and fails. The
 * failure goes up to the nearest piece of work that can be tried again, such as reading one row:
 *
 *     while (!attempt(...)) {
 *         if (!mkb_sit_out_wait(session, err))
 *             return false;
 *     }
 */
#ifndef MKB_ENGINE_LOCKS_WAIT_H
#define MKB_ENGINE_LOCKS_WAIT_H

#include "engine/transaction.h"

/* Always false. If the wait would close a circle, it is not noted and the error says so. */
bool mkb_wait_for(struct mkb_session *session, enum mkb_wait_kind kind,
                  const struct mkb_table *table, struct mkb_transaction *holder,
                  struct mkb_error *err);

/*
 * After a failure. If that was a wait, and the statement may wait, other sessions run until the
 * holder lets go; then `err` is cleared and the result is true.
 */
bool mkb_sit_out_wait(struct mkb_session *session, struct mkb_error *err);

typedef bool mkb_work(struct mkb_session *session, struct mkb_error *err);

/*
 * Does a part of the running statement, from the top again after each wait that reaches it. Both
 * return once it has ended, or with false once the session is blocked.
 */
bool mkb_work_start(struct mkb_session *session, mkb_work *work, struct mkb_error *err);
bool mkb_work_resume(struct mkb_session *session, struct mkb_error *err);

/* Takes the session out of the queue, if it is in it. Work that was held up fails. */
void mkb_stop_waiting(struct mkb_session *session);

/* The transaction has let go of some locks. Those who find theirs still held will block again. */
void mkb_wake_waiters(struct mkb_engine *engine, struct mkb_transaction *holder);

#endif
