/* XA transactions, which land in two groups: one at the prepare and one at the commit. */
#include "log/commit.h"
#include "log/pending.h"

void mkb_log_xa_start(struct mkb_log_session *session, const struct mkb_log_xa *xa)
{
    session->in_xa = true;
    session->xa = *xa;
}

static bool land_prepared(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                          bool one_phase, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    struct mkb_pending *pending = &session->transaction;
    struct mkb_group group = mkb_commit_group(session, commit);
    struct mkb_header header = mkb_log_cached_header(session, MKB_EVENT_XA_PREPARE, group.time, 0);

    header.end_position = 0;
    group.flags |= MKB_MARIA_PREPARED_XA;
    group.xa = &session->xa;
    group.lacks_engine = true;
    if (!mkb_pending_enter(session, pending, commit->query, err) ||
        !mkb_pending_add_xa_query(session, pending, MKB_QUERY_INNER, commit->query, "END",
                                  &session->xa, err))
        return false;
    mkb_xa_prepare_encode(&log->body,
                          &(struct mkb_xa_prepare){one_phase, mkb_log_xa_id(&session->xa)});
    return mkb_pending_add_encoded(log, pending, header, err) &&
           mkb_commit_pending(session, pending, &group, err);
}

bool mkb_log_xa_prepare(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                        bool one_phase, bool *logged, struct mkb_error *err)
{
    *logged = !mkb_cache_is_empty(&session->transaction.cache) ||
              ((session->has_written || commit->xid) && session->log->has[MKB_EMPTY_XA_IS_LOGGED]);
    if (one_phase && (session->log->has[MKB_ONE_PHASE_XA_IS_ORDINARY] ||
                      (session->log->has[MKB_ONE_PHASE_XA_NEEDS_ENGINE] && !commit->xid)))
        return mkb_log_commit(session, commit, err);

    if (!*logged && mkb_log_holds_gtid(session))
        return mkb_refuse(err, "an XA transaction that changes nothing is not supported under "
                               "GTID_NEXT; give it a change, or leave GTID_NEXT automatic");

    bool ok = !*logged || land_prepared(session, commit, one_phase, err);

    if (*logged)
        mkb_pending_clear(&session->statement);
    /* If it has only the text of a failed statement, MariaDB leaves its end out. */
    *logged &= session->has_written || commit->xid || !session->log->has[MKB_EMPTY_XA_IS_LOGGED];
    mkb_commit_reset(session);
    return ok;
}

bool mkb_log_xa_finish(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                       const struct mkb_log_xa *xa, bool commits, struct mkb_error *err)
{
    struct mkb_group group = mkb_commit_group(session, commit);

    group.flags |= MKB_MARIA_STANDALONE | MKB_MARIA_COMPLETED_XA;
    group.xa = xa;
    group.lacks_engine = commits && commit->engine_idle;
    return mkb_pending_add_xa_query(session, &session->log->alone, MKB_QUERY_CLOSING, commit->query,
                                    commits ? "COMMIT" : "ROLLBACK", xa, err) &&
           mkb_commit_alone(session, &group, err);
}
