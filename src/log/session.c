/* Sessions, and what they say about their next GTID. */
#include "base/sql_error.h"
#include "log/compressor.h"

struct mkb_log_session *mkb_log_connect(struct mkb_log *log, const struct mkb_settings *settings,
                                        void *owner, struct mkb_error *err)
{
    struct mkb_log_session *session = calloc(1, sizeof *session);

    if (!session || !mkb_list_push(&log->sessions, session, err)) {
        free(session);
        mkb_fail_memory(err);
        return NULL;
    }
    session->log = log;
    session->settings = settings;
    session->owner = owner;
    session->index = log->sessions.count - 1;
    return session;
}

void mkb_log_disconnect(struct mkb_log_session *session)
{
    if (!session)
        return;

    struct mkb_log *log = session->log;
    struct mkb_log_session *last = log->sessions.items[--log->sessions.count];

    last->index = session->index;
    log->sessions.items[last->index] = last;
    if (mkb_log_holds_gtid(session))
        mkb_gtids_release(&log->gtids, &session->gtid_next);
    mkb_cache_free(&session->transaction.cache);
    mkb_cache_free(&session->statement.cache);
    mkb_list_free(&session->keys);
    free(session);
}

/* Reads GTID_NEXT's value into the form that a session keeps. */
static bool parse_gtid_next(struct mkb_slice text, bool has_tags, struct mkb_gtid *gtid,
                            enum mkb_log_gtid_state *state)
{
    const uint8_t *colon = text.size ? memchr(text.data, ':', text.size) : NULL;
    struct mkb_slice word = {text.data, colon ? (size_t)(colon - text.data) : text.size};
    struct mkb_error ignored = {0};
    bool ok = true;

    *gtid = (struct mkb_gtid){0};
    *state = MKB_LOG_GTID_HELD;
    if (mkb_slice_is(word, "AUTOMATIC")) {
        *state = MKB_LOG_GTID_AUTOMATIC;
        if (colon)
            ok = mkb_gtid_source_tag(&gtid->source, mkb_slice_trim(mkb_slice_of(
                                                        colon + 1, text.size - word.size - 1))) &&
                 gtid->source.tag[0];
    } else if (!mkb_slice_is(text, "ANONYMOUS")) {
        ok = mkb_gtid_parse(gtid, text, &ignored);
    }
    return ok && (has_tags || !gtid->source.tag[0]);
}

static bool check_gtid_mode(enum mkb_gtid_mode mode, const struct mkb_gtid *gtid,
                            enum mkb_log_gtid_state state, struct mkb_error *err)
{
    if (gtid->number && mode == MKB_GTID_MODE_OFF)
        return mkb_fail_sql(err, ER_CANT_SET_GTID_NEXT_TO_GTID_WHEN_GTID_MODE_IS_OFF,
                            "GTID_NEXT cannot be set to a GTID while gtid_mode is OFF");
    if (!gtid->number && state == MKB_LOG_GTID_HELD && mode == MKB_GTID_MODE_ON)
        return mkb_fail_sql(err, ER_CANT_SET_GTID_NEXT_TO_ANONYMOUS_WHEN_GTID_MODE_IS_ON,
                            "GTID_NEXT cannot be set to ANONYMOUS while gtid_mode is ON");
    if (!gtid->number && gtid->source.tag[0] && mode < MKB_GTID_MODE_ON_PERMISSIVE)
        return mkb_refuse(err, "GTID_NEXT can have a tag only while the server makes GTIDs; set "
                               "gtid_mode to ON");
    return true;
}

bool mkb_log_set_gtid_next(struct mkb_log_session *session, struct mkb_slice text,
                           struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    bool has_tags = log->has[MKB_GTIDS_HAVE_TAGS], executed = false;
    enum mkb_log_gtid_state state;
    struct mkb_gtid gtid;

    if (!parse_gtid_next(text, has_tags, &gtid, &state))
        return mkb_fail_sql(err, ER_MALFORMED_GTID_SPECIFICATION,
                            "'%.*s' is not AUTOMATIC, ANONYMOUS or UUID:NUMBER%s", MKB_SHOW(text),
                            has_tags ? ", nor one of those with a tag"
                                     : " (tags came with MySQL 8.3)");
    if (mkb_log_holds_gtid(session))
        return mkb_fail_sql(err, ER_CANT_SET_GTID_NEXT_WHEN_OWNING_GTID,
                            "GTID_NEXT cannot change while the session holds a GTID; COMMIT or "
                            "ROLLBACK first");
    if (!check_gtid_mode(log->settings.gtid_mode, &gtid, state, err))
        return false;
    if (gtid.number &&
        !(mkb_compressor_settle(log, err) && mkb_gtids_hold(&log->gtids, &gtid, &executed, err)))
        return false;
    session->gtid_next = gtid;
    session->gtid_state = executed ? MKB_LOG_GTID_SKIPPED : state;
    return true;
}

void mkb_log_print_gtid_next(const struct mkb_log_session *session, struct mkb_buf *out)
{
    const struct mkb_gtid *gtid = &session->gtid_next;

    if (gtid->number)
        mkb_gtid_print(out, gtid);
    else if (session->gtid_state == MKB_LOG_GTID_HELD)
        mkb_put_text(out, "ANONYMOUS");
    else
        mkb_put_format(out, "AUTOMATIC%s%s", gtid->source.tag[0] ? ":" : "", gtid->source.tag);
}

enum mkb_log_gtid_state mkb_log_gtid_state(const struct mkb_log_session *session)
{
    return session->gtid_state;
}

bool mkb_log_set_gtid_seq_no(struct mkb_log_session *session, uint64_t number,
                             struct mkb_error *err)
{
    const struct mkb_log *log = session->log;
    uint64_t highest =
        mkb_domains_highest(&log->domains, (uint32_t)session->settings->gtid_domain_id);

    if (log->settings.gtid_strict_mode && highest && number <= highest)
        return mkb_fail_sql(err, ER_MARIA_GTID_STRICT_OUT_OF_ORDER,
                            "gtid_strict_mode wants a sequence number over %" PRIu64, highest);
    session->gtid_seq_no = number;
    return true;
}

void mkb_log_set_server_id(struct mkb_log_session *session, uint32_t server_id)
{
    session->server_id = server_id;
}
