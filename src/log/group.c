#include "log/group.h"

#include "log/files.h"

/* In MariaDB's GTID event: no storage engine has prepared the transaction for a commit. */
#define NO_ENGINES MKB_LITERAL("\x01\xff")

static bool assign_gtid(struct mkb_log *log, struct mkb_log_session *session, struct mkb_gtid *gtid,
                        struct mkb_error *err)
{
    if (session && session->gtid_state == MKB_LOG_GTID_HELD) {
        *gtid = session->gtid_next;
        if (!gtid->number)
            return true;
        session->gtid_state = MKB_LOG_GTID_SPENT;
        return mkb_gtids_execute_held(&log->gtids, gtid, err);
    }
    if (session && session->gtid_state != MKB_LOG_GTID_AUTOMATIC)
        return mkb_fail(err, MKB_INVALID,
                        "GTID_NEXT names a GTID that is executed already, and this needs "
                        "another; set GTID_NEXT again first");
    if (log->settings.gtid_mode < MKB_GTID_MODE_ON_PERMISSIVE) {
        *gtid = (struct mkb_gtid){0};
        return true;
    }
    return mkb_gtids_generate(
        &log->gtids, log->settings.server_uuid,
        session && session->gtid_next.source.tag[0] ? &session->gtid_next.source : NULL, gtid, err);
}

static struct mkb_header gtid_header(const struct mkb_group *group, uint8_t type, uint16_t flags)
{
    return (struct mkb_header){.time = mkb_log_seconds(group->time),
                               .type = type,
                               .server_id = group->server_id,
                               .flags = flags};
}

/* `others` is the size of the group's other events. */
static bool open_with_uuid(struct mkb_log *log, const struct mkb_group *group, uint64_t others,
                           struct mkb_error *err)
{
    struct mkb_gtid_event *event = &log->gtid_event;
    uint64_t no_session = 0;
    struct mkb_tick tick;

    if (!assign_gtid(log, group->session, &event->gtid, err) ||
        !mkb_clock_tick(&log->clock, &log->settings, group->dependency,
                        group->session ? &group->session->last_sequence_number : &no_session, &tick,
                        err))
        return false;
    event->flags = group->may_have_statements ? MKB_GTID_MAY_HAVE_STATEMENTS : 0;
    event->last_committed = tick.last_committed;
    event->sequence_number = tick.sequence_number;
    event->immediate_time = event->original_time = (uint64_t)group->now;

    size_t size = mkb_gtid_event_fit(
        event, others + mkb_rendered_size(MKB_HEADER_SIZE, 1, log->output.checksum));
    uint8_t *body = mkb_chunk_add_event(
        log->output.chunk, gtid_header(group, mkb_gtid_event_type(event), 0), size, err);

    if (body)
        mkb_gtid_event_store(body, event);
    return body;
}

static bool open_with_domain(struct mkb_log *log, const struct mkb_group *group,
                             struct mkb_maria_gtid *gtid, struct mkb_error *err)
{
    struct mkb_log_session *session = group->session;
    struct mkb_header header = gtid_header(group, MKB_EVENT_MARIA_GTID, MKB_FLAG_SUPPRESS_USE);

    *gtid = (struct mkb_maria_gtid){(uint32_t)session->settings->gtid_domain_id, group->server_id,
                                    session->gtid_seq_no};
    session->gtid_seq_no = 0;
    if (!mkb_domains_log(&log->domains, gtid, err))
        return false;

    struct mkb_maria_gtid_event event = {
        .sequence = gtid->sequence,
        .domain = gtid->domain,
        .flags = group->flags |
                 (session->settings->skip_parallel_replication ? 0 : MKB_MARIA_ALLOW_PARALLEL),
    };

    if (group->xa)
        event.xa = mkb_log_xa_id(group->xa);
    if (group->lacks_engine && log->has[MKB_GTID_EVENT_COUNTS_ENGINES])
        event.extra = NO_ENGINES;
    mkb_maria_gtid_event_encode(&log->body, &event);
    return mkb_chunk_add_encoded(log->output.chunk, header, &log->body, err);
}

static void describe(const struct mkb_log *log, const struct mkb_group *group,
                     const struct mkb_maria_gtid *maria, struct mkb_log_transaction *transaction)
{
    const struct mkb_gtid_event *event = &log->gtid_event;
    struct mkb_log_gtid *gtid = &transaction->gtid;

    *transaction = (struct mkb_log_transaction){
        .commit_time = group->now,
        .server_id = group->server_id,
        .has_xid = group->xid != 0,
        .xid = group->xid,
        .rows = group->rows,
        .last_committed = event->last_committed,
        .sequence_number = event->sequence_number,
    };
    if (maria) {
        *gtid = (struct mkb_log_gtid){.kind = MKB_LOG_GTID_DOMAIN,
                                      .domain = maria->domain,
                                      .server_id = maria->server_id,
                                      .number = maria->sequence};
    } else if (event->gtid.number) {
        gtid->kind = MKB_LOG_GTID_UUID;
        gtid->number = event->gtid.number;
        memcpy(gtid->uuid, event->gtid.source.uuid, sizeof gtid->uuid);
        memcpy(gtid->tag, event->gtid.source.tag, sizeof gtid->tag);
    }
}

static bool tear(struct mkb_log *log, uint64_t start, uint64_t end, struct mkb_error *err)
{
    if (log->bytes_to_tear >= end - start)
        return mkb_fail(err, MKB_INVALID,
                        "the crash is to tear %" PRIu64 " bytes off a transaction of only %" PRIu64
                        "; give a smaller number",
                        log->bytes_to_tear, end - start);
    log->output.torn_at = end - log->bytes_to_tear;
    return true;
}

bool mkb_group_land(struct mkb_log *log, const struct mkb_group *group, struct mkb_cache *cache,
                    struct mkb_error *err)
{
    struct mkb_output *output = &log->output;
    const struct mkb_log_observer *observer = &log->options.observer;
    const struct mkb_log_follower *follower = &log->options.follower;
    bool has_domains = log->has[MKB_GTIDS_HAVE_DOMAINS];
    uint64_t others = mkb_cache_size(cache, output->checksum);
    struct mkb_maria_gtid maria;
    struct mkb_log_transaction transaction;

    if (!mkb_files_check_open(log, err) || (log->bytes_to_tear && !mkb_output_flush(output, err)))
        return false;

    uint64_t start = mkb_output_position(output);

    if (!(has_domains ? open_with_domain(log, group, &maria, err)
                      : open_with_uuid(log, group, others, err)))
        return false;

    uint64_t end = mkb_output_position(output) + others;

    if (log->options.tap_count || observer->committed) {
        describe(log, group, has_domains ? &maria : NULL, &transaction);
        transaction.start = start;
        transaction.end = end;
    }
    if (log->bytes_to_tear)
        return tear(log, start, end, err) && mkb_output_add(output, cache, false, NULL, err);
    if (follower->commits && !follower->commits(follower->context, group, err))
        return false;
    output->transactions++;
    if (!mkb_output_add(output, cache, group->is_payload, &transaction, err))
        return false;
    if (observer->committed)
        observer->committed(observer->context, group->owner, log->file, &transaction);
    return end < log->settings.max_binlog_size || group->has_sequel ||
           mkb_files_rotate(log, group->time, err);
}
