/* Whether a statement is logged as rows or as text, and whether it may be logged at all. */
#ifndef MKB_ENGINE_STATEMENT_FORMAT_H
#define MKB_ENGINE_STATEMENT_FORMAT_H

#include "engine/session.h"

/* For a statement whose targets are open. Sets `by_text` in session->running, or fails. */
bool mkb_choose_format(struct mkb_session *session, struct mkb_error *err);

/* Error 1785 if the session's targets, or they and its transaction, mix InnoDB and MyISAM. */
bool mkb_check_gtid_consistency(const struct mkb_session *session, struct mkb_error *err);

/* Whether its wording alone could give a replica another result, so that MIXED logs rows. */
bool mkb_is_unsafe_text(const struct mkb_statement *statement);

/* For a reason that shows after mkb_choose_format: in MIXED the statement is logged as rows. */
void mkb_turn_to_rows(struct mkb_session *session);

/* Whether the session's next statement is logged as rows, whatever it is. */
static inline bool mkb_session_stays_in_rows(const struct mkb_session *session)
{
    return session->settings.binlog_format == MKB_FORMAT_ROW ||
           (session->turned_to_rows && session->temporary.count &&
            session->dialect->has[MKB_MIXED_LOGS_TEMPORARY_TABLES]);
}

#endif
