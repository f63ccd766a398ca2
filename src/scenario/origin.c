/* A step's `gtid` and pinned server id: a transaction that came from another server. */
#include "binlog/maria_gtid.h"
#include "engine/transaction.h"
#include "scenario/stage.h"

/* As the session variables would, so the domain and the server id stay. */
static bool set_parts(struct mkb_session *session, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_maria_gtid gtid;

    if (!mkb_maria_gtid_parse(&gtid, text, err))
        return false;
    if (!gtid.server_id || !gtid.sequence)
        return mkb_fail(err, MKB_INVALID, "a GTID's server id and sequence number start from 1");
    session->settings.gtid_domain_id = gtid.domain;
    session->settings.server_id = gtid.server_id;
    return mkb_log_set_gtid_seq_no(session->log, gtid.sequence, err);
}

static bool set_gtid(struct mkb_actor *actor, struct mkb_slice gtid, struct mkb_error *err)
{
    struct mkb_session *session = actor->session;

    if (mkb_session_in_transaction(session))
        return mkb_fail(err, MKB_INVALID,
                        "a transaction is open; give 'gtid' to the step that begins it");
    if (session->dialect->has[MKB_GTIDS_HAVE_DOMAINS])
        return set_parts(session, gtid, err);
    if (!mkb_log_set_gtid_next(session->log, gtid, err))
        return false;
    actor->has_gtid = mkb_log_gtid_state(session->log) == MKB_LOG_GTID_HELD;
    return actor->has_gtid ||
           mkb_fail(err, MKB_INVALID,
                    "'gtid' takes a GTID that has not been executed; to have a transaction "
                    "skipped, use SET GTID_NEXT");
}

bool mkb_actor_take_origin(struct mkb_actor *actor, const struct mkb_step *step,
                           struct mkb_error *err)
{
    const struct mkb_yaml *gtid = step->extras->gtid;

    if (step->extras->server_id)
        mkb_log_set_server_id(actor->session->log, step->extras->server_id);
    return !gtid || set_gtid(actor, mkb_slice_trim(gtid->text), err) || mkb_yaml_blame(gtid, err);
}

bool mkb_actor_release_gtid(struct mkb_actor *actor, struct mkb_error *err)
{
    struct mkb_log_session *log = actor->session->log;

    if (!actor->has_gtid || mkb_log_gtid_state(log) != MKB_LOG_GTID_SPENT)
        return true;
    actor->has_gtid = false;
    return mkb_log_set_gtid_next(log, MKB_LITERAL("AUTOMATIC"), err);
}
