#include "log/commit.h"

#include "binlog/file_events.h"
#include "log/compressor.h"
#include "log/files.h"
#include "log/keys.h"
#include "log/pending.h"

/* In a header: a replica applies the event whatever its filters say. */
enum {
    FLAG_NO_FILTER = 0x100
};

static void report_cache(const struct mkb_log_session *session)
{
    const struct mkb_log *log = session->log;
    const struct mkb_log_observer *observer = &log->options.observer;

    if (observer->cached)
        observer->cached(observer->context, session->owner,
                         mkb_cache_size(&session->transaction.cache, log->output.checksum));
}

/*
 * A group of the statement's cache shares the transaction's keys. The commit parent is the
 * session's: it outlasts a rollback, and whichever group lands next uses it up.
 */
static struct mkb_dependency take_dependency(struct mkb_log_session *session,
                                             const struct mkb_pending *pending)
{
    struct mkb_dependency *own = &session->dependency;
    uint64_t parent = own->parent;
    uint64_t latest = session->log->commits++;
    /* Two events are only BEGIN and COMMIT. */
    bool is_empty = pending->cache.stored_events + pending->cache.open.events <= 2;
    bool is_opaque = !own->key_count && !own->lacks_keys && !(is_empty && mkb_keys_apply(session));

    own->parent = 0;
    return (struct mkb_dependency){
        .parent = parent ? parent : latest,
        .keys = session->keys.items,
        .range_count = session->keys.count,
        .key_count = own->key_count,
        .lacks_keys = own->lacks_keys,
        .is_barrier = own->is_barrier || is_opaque,
        .blocks_workers = own->blocks_workers,
    };
}

static bool compresses(const struct mkb_log_session *session, const struct mkb_pending *pending,
                       const struct mkb_group *group)
{
    return session->settings->binlog_transaction_compression && !group->may_have_statements &&
           !group->changed_plain &&
           mkb_cache_size(&pending->cache, false) < MKB_MAX_LOGGED_EVENT_SIZE;
}

/* Whether it makes no difference when the session's next group takes its GTID and its tick. */
static bool may_land_late(const struct mkb_log_session *session)
{
    return session->gtid_state == MKB_LOG_GTID_AUTOMATIC && !session->gtid_next.source.tag[0] &&
           !session->log->gtids.held.count && !session->log->options.observer.committed &&
           session->log->settings.binlog_transaction_dependency_tracking != MKB_WRITESET_SESSION;
}

bool mkb_commit_pending(struct mkb_log_session *session, struct mkb_pending *pending,
                        struct mkb_group *group, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    struct mkb_dependency dependency = take_dependency(session, pending);
    bool ok;

    if (log->tears_next) {
        if (!mkb_compressor_settle(log, err))
            return false;
        log->bytes_to_tear = log->tears_next;
    }
    group->session = session;
    group->owner = session->owner;
    group->server_id = mkb_log_server_id(session);
    group->may_have_statements = pending->content.has_statements || !pending->content.has_rows;
    group->dependency = &dependency;
    group->rows = pending->content.rows;
    log->rows += group->rows;
    if (compresses(session, pending, group)) {
        if (may_land_late(session))
            group->session = NULL;
        ok = mkb_compressor_add(log, group, &pending->cache,
                                (int)session->settings->binlog_transaction_compression_level_zstd,
                                err);
    } else {
        ok = mkb_compressor_settle(log, err) && mkb_group_land(log, group, &pending->cache, err);
    }
    group->dependency = NULL;
    mkb_pending_clear(pending);
    return ok;
}

bool mkb_commit_alone(struct mkb_log_session *session, struct mkb_group *group,
                      struct mkb_error *err)
{
    session->dependency.parent = 0;

    struct mkb_dependency open = session->dependency;

    session->dependency.is_barrier = true;

    bool ok = mkb_commit_pending(session, &session->log->alone, group, err);

    session->dependency = open;
    session->dependency.blocks_workers = false;
    return ok;
}

struct mkb_group mkb_commit_group(const struct mkb_log_session *session,
                                  const struct mkb_log_commit *commit)
{
    uint8_t flags = commit->waited ? MKB_MARIA_WAITED : 0;

    if (session->transaction.has_ddl || commit->has_ddl)
        flags |= MKB_MARIA_DDL;
    else if (!commit->not_transactional)
        flags |= MKB_MARIA_TRANSACTIONAL;
    return (struct mkb_group){.time = commit->query->time,
                              .now = commit->now,
                              .changed_plain = commit->changed_plain,
                              .flags = flags};
}

void mkb_commit_reset(struct mkb_log_session *session)
{
    mkb_pending_clear(&session->transaction);
    session->in_statement = session->joined = session->has_written = session->in_xa = false;
    session->keys.count = 0;
    session->dependency = (struct mkb_dependency){.parent = session->dependency.parent};
}

static bool land_with_query(struct mkb_log_session *session, struct mkb_pending *pending,
                            const struct mkb_log_commit *commit, bool commits,
                            struct mkb_error *err)
{
    struct mkb_group group = mkb_commit_group(session, commit);
    struct mkb_slice text = commits ? MKB_LITERAL("COMMIT") : MKB_LITERAL("ROLLBACK");

    if (pending == &session->statement) {
        group.flags &= ~MKB_MARIA_TRANSACTIONAL;
        group.has_sequel = commit->autocommits && mkb_log_has_cached(session);
    }
    if (pending == &session->statement || !commits)
        session->dependency.parent = 0;
    group.lacks_engine = commits && pending == &session->transaction;
    return mkb_pending_add_query(session, pending, MKB_QUERY_CLOSING, commit->query, text, err) &&
           mkb_commit_pending(session, pending, &group, err);
}

static bool land_rolled_back_xa(struct mkb_log_session *session,
                                const struct mkb_log_commit *commit, struct mkb_error *err)
{
    struct mkb_pending *pending = &session->transaction;
    struct mkb_group group = mkb_commit_group(session, commit);

    session->dependency.parent = 0;
    return mkb_pending_add_xa_query(session, pending, MKB_QUERY_INNER, commit->query, "END",
                                    &session->xa, err) &&
           mkb_pending_add_xa_query(session, pending, MKB_QUERY_CLOSING, commit->query, "ROLLBACK",
                                    &session->xa, err) &&
           mkb_commit_pending(session, pending, &group, err);
}

static bool end_statement_cache(struct mkb_log_session *session,
                                const struct mkb_log_commit *commit, bool succeeded,
                                struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    uint64_t file = log->file_number;

    if (succeeded && commit->autocommits && !commit->engine_idle &&
        log->has[MKB_AUTOCOMMIT_JOINS_CACHES])
        return mkb_pending_join(session, err);
    if (!land_with_query(session, &session->statement, commit, true, err))
        return false;
    /* A rotation saves the GTIDs in a transaction of its own, and the session's forgets the log. */
    if (log->file_number != file && log->settings.gtid_mode == MKB_GTID_MODE_ON &&
        !mkb_log_has_cached(session)) {
        session->joined = false;
        session->keys.count = 0;
        session->dependency = (struct mkb_dependency){0};
    }
    return true;
}

bool mkb_log_end_statement(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                           bool succeeded, struct mkb_error *err)
{
    struct mkb_pending *transaction = &session->transaction;

    session->has_written |= succeeded;
    if (!succeeded && commit->creates_with_rows)
        mkb_pending_clear(&session->statement);
    if (succeeded && !commit->engine_idle)
        session->dependency.parent = session->log->commits;
    if (session->in_statement &&
        !(succeeded || commit->irreversible
              ? mkb_pending_prepare(session->log, transaction, err)
              : mkb_pending_truncate(session, &session->statement_start, err)))
        return false;
    if (mkb_pending_counts(session->log, &session->statement) &&
        !end_statement_cache(session, commit, succeeded, err))
        return false;
    if (!session->in_statement)
        return true;
    session->in_statement = false;
    if (!mkb_pending_counts(session->log, transaction))
        mkb_pending_clear(transaction);
    report_cache(session);
    return true;
}

static bool land_with_xid(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                          struct mkb_error *err)
{
    struct mkb_pending *pending = &session->transaction;
    struct mkb_group group = mkb_commit_group(session, commit);
    struct mkb_header header = mkb_log_cached_header(session, MKB_EVENT_XID, group.time, 0);

    header.end_position = 0;
    group.xid = commit->xid;
    if (!mkb_pending_prepare(session->log, pending, err))
        return false;

    uint8_t *body = mkb_chunk_add_event(&pending->cache.open, header, MKB_XID_SIZE, err);

    if (!body)
        return false;
    mkb_xid_store(body, commit->xid);
    return mkb_commit_pending(session, pending, &group, err);
}

bool mkb_log_takes_part(const struct mkb_log_session *session)
{
    return session->joined;
}

bool mkb_log_has_only_transaction(const struct mkb_log_session *session)
{
    return mkb_cache_is_empty(&session->statement.cache) && mkb_log_has_cached(session);
}

bool mkb_log_has_cached(const struct mkb_log_session *session)
{
    return !mkb_cache_is_empty(&session->transaction.cache);
}

bool mkb_log_commit(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                    struct mkb_error *err)
{
    struct mkb_pending *pending = &session->transaction;
    bool ok = true;

    session->dependency.is_barrier |=
        commit->creates_with_rows && session->log->has[MKB_CREATE_SELECT_IS_BARRIER];
    session->dependency.blocks_workers =
        commit->blocks_workers && session->log->has[MKB_SOME_DDL_BLOCKS_WORKERS];
    if (!mkb_cache_is_empty(&pending->cache)) {
        ok = commit->xid ? land_with_xid(session, commit, err)
                         : land_with_query(session, pending, commit, true, err);
    } else if (mkb_log_holds_gtid(session) && !commit->keeps_gtid) {
        mkb_commit_reset(session);
        ok = mkb_pending_enter(session, pending, commit->query, err) &&
             land_with_query(session, pending, commit, true, err);
    }
    /* Table maps that have stayed in the statement's cache go with a commit in two phases. */
    if (commit->xid && session->joined)
        mkb_pending_clear(&session->statement);
    mkb_commit_reset(session);
    return ok;
}

static void give_up_gtid(struct mkb_log_session *session)
{
    if (mkb_log_holds_gtid(session))
        mkb_gtids_release(&session->log->gtids, &session->gtid_next);
    session->gtid_state = MKB_LOG_GTID_SPENT;
}

bool mkb_log_rollback(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                      struct mkb_error *err)
{
    struct mkb_pending *pending = &session->transaction;
    bool had_events = !mkb_cache_is_empty(&pending->cache);
    bool ok = true;

    if (had_events && commit->irreversible)
        ok = session->in_xa && !session->log->has[MKB_ONE_PHASE_XA_IS_ORDINARY]
                 ? land_rolled_back_xa(session, commit, err)
                 : land_with_query(session, pending, commit, false, err);
    else if (session->gtid_next.number && !commit->keeps_gtid)
        give_up_gtid(session);
    mkb_commit_reset(session);
    if (had_events)
        report_cache(session);
    return ok;
}

static bool add_savepoint_query(struct mkb_log_session *session, const struct mkb_log_query *query,
                                struct mkb_error *err)
{
    struct mkb_pending *pending = &session->transaction;
    bool ok = mkb_pending_enter(session, pending, query, err) &&
              mkb_pending_add_query(session, pending, MKB_QUERY_INNER, query, query->text, err);

    pending->content.has_savepoint = session->has_written = true;
    session->in_statement = false;
    report_cache(session);
    return ok;
}

bool mkb_log_savepoint(struct mkb_log_session *session, const struct mkb_log_query *query,
                       struct mkb_log_mark *mark, struct mkb_error *err)
{
    if (session->joined && !add_savepoint_query(session, query, err))
        return false;
    *mark = mkb_pending_mark(session);
    return true;
}

bool mkb_log_rollback_to(struct mkb_log_session *session, const struct mkb_log_commit *commit,
                         const struct mkb_log_mark *mark, struct mkb_error *err)
{
    bool ok;

    mkb_keys_truncate(session, mark->keys);
    if (commit->irreversible && mark->joined)
        return add_savepoint_query(session, commit->query, err);
    /* The log knows no such savepoint, and sees the whole transaction roll back. */
    if (commit->irreversible && mkb_log_has_cached(session))
        ok = land_with_query(session, &session->transaction, commit, false, err);
    else
        ok = mkb_pending_truncate(session, mark, err);
    session->joined = mark->joined;
    report_cache(session);
    return ok;
}

bool mkb_log_ddl(struct mkb_log_session *session, const struct mkb_log_ddl *ddl,
                 struct mkb_error *err)
{
    struct mkb_pending *pending = &session->log->alone;
    struct mkb_group group = {
        .time = ddl->query->time,
        .now = ddl->now,
        .flags = MKB_MARIA_STANDALONE | (ddl->not_ddl ? 0 : MKB_MARIA_DDL) |
                 (ddl->waited ? MKB_MARIA_WAITED : 0),
        .has_sequel = mkb_log_has_cached(session),
    };

    session->dependency.blocks_workers =
        ddl->blocks_workers && session->log->has[MKB_SOME_DDL_BLOCKS_WORKERS];
    return mkb_pending_add_query(session, pending,
                                 ddl->never_deflated ? MKB_QUERY_PLAIN : MKB_QUERY_ALONE,
                                 ddl->query, ddl->query->text, err) &&
           mkb_commit_alone(session, &group, err);
}

bool mkb_log_incident(struct mkb_log_session *session, uint16_t kind, struct mkb_slice message,
                      int64_t time, struct mkb_error *err)
{
    struct mkb_log *log = session->log;
    struct mkb_header header =
        mkb_log_cached_header(session, MKB_EVENT_INCIDENT, time,
                              log->has[MKB_INCIDENT_IS_UNFILTERED] ? FLAG_NO_FILTER : 0);
    struct mkb_group group = {.time = time, .now = time};

    if (message.size > UINT8_MAX)
        return mkb_fail(err, MKB_INVALID, "an incident's message has at most 255 bytes, not %zu",
                        message.size);
    if (!mkb_compressor_settle(log, err) || !mkb_files_check_open(log, err))
        return false;

    uint64_t file = log->file_number;

    header.end_position = 0;
    mkb_incident_encode(&log->body, &(struct mkb_incident){kind, message});
    if (!(log->has[MKB_INCIDENT_HAS_GTID]
              ? mkb_pending_add_encoded(log, &log->alone, header, err) &&
                    mkb_commit_alone(session, &group, err)
              : mkb_chunk_add_encoded(log->output.chunk, header, &log->body, err)))
        return false;
    return !log->has[MKB_INCIDENT_ROTATES] || log->file_number != file ||
           mkb_files_rotate(log, time, err);
}
