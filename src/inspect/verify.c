#include "inspect/verify.h"

#include "binlog/event_rows.h"

#define fault(...) mkb_fail(err, MKB_CORRUPT, __VA_ARGS__)

/* A relay log has its source's positions, which run on only within a transaction. */
static bool check_source_position(struct mkb_verifier *verifier, const struct mkb_event *event,
                                  struct mkb_error *err)
{
    uint32_t stated = event->header.end_position, before = verifier->source_position;
    bool runs_on = event->group && !event->opens_group && before && stated &&
                   event->file->dialect.has[MKB_RELAYED_GROUPS_ARE_WHOLE];

    verifier->source_position = event->group ? stated : 0;
    return !runs_on || stated == before + event->header.size ||
           fault("its end_log_pos is %" PRIu32 ", but the event before it gives %" PRIu32, stated,
                 before + event->header.size);
}

static bool check_position(struct mkb_verifier *verifier, const struct mkb_event *event,
                           struct mkb_error *err)
{
    const bool *has = event->file->dialect.has;
    uint32_t stated = event->header.end_position;

    if (event->file->is_relay_log)
        return check_source_position(verifier, event, err);
    if (stated == (uint32_t)event->end ||
        (event->group && (has[MKB_CACHED_EVENTS_MAY_END_ANYWHERE] ||
                          (!stated && has[MKB_CACHED_EVENTS_MAY_END_AT_ZERO]))))
        return true;
    return fault("its end_log_pos is %" PRIu32 ", but it ends at %" PRIu64, stated, event->end);
}

static bool check_clock(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err)
{
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;
    uint64_t expected = verifier->sequence_number + 1;

    /* Zeros mean that the transaction has no place in the clock, and must be applied alone. */
    if (!gtid->sequence_number && !gtid->last_committed) {
        verifier->sequence_number = UINT64_MAX;
        return true;
    }
    verifier->sequence_number = gtid->sequence_number;
    if (gtid->last_committed >= gtid->sequence_number)
        return fault("its last_committed, %" PRIu64 ", is not below its sequence_number, %" PRIu64,
                     gtid->last_committed, gtid->sequence_number);
    if (!expected || gtid->sequence_number == expected || event->file->is_relay_log)
        return true;
    return fault("its sequence_number is %" PRIu64 ", not %" PRIu64 ": a transaction is %s",
                 gtid->sequence_number, expected,
                 gtid->sequence_number > expected ? "missing" : "repeated or out of order");
}

static bool check_gtid(struct mkb_verifier *verifier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;
    uint64_t number = gtid->gtid.number;

    if (event->header.type == MKB_EVENT_ANONYMOUS_GTID ? number != 0
                                                       : number < 1 || number > MKB_MAX_GTID_NUMBER)
        return fault("it cannot have the number %" PRIu64, number);
    if (gtid->extent >= MKB_GTID_WITH_LENGTH)
        verifier->stated_size = gtid->transaction_length;
    return check_clock(verifier, event, err);
}

static bool open_group(struct mkb_verifier *verifier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_log_file *file = event->file;
    bool has_gtid = event->role == MKB_ROLE_GTID;

    if (verifier->is_open && !verifier->may_be_resent)
        return fault("the transaction at %" PRIu64 " has no end%s", verifier->group_offset,
                     verifier->begun ? " (Xid or COMMIT)" : ", and no statement");
    /* A relay log can start in a transaction that began in an earlier file. */
    verifier->is_fragment = file->is_relay_log && event->group->ordinal == 1 && !has_gtid;
    verifier->is_open = true;
    verifier->begun = event->body.kind == MKB_BODY_MARIA_GTID && event->group->begun;
    verifier->has_rows_pending = verifier->may_be_resent = false;
    verifier->group_offset = event->offset;
    verifier->group_size = 0;
    verifier->stated_size = UINT64_MAX;
    if (!has_gtid)
        return verifier->is_fragment || event->body.kind == MKB_BODY_INCIDENT ||
               !(file->dialect.has[MKB_EVERY_GROUP_HAS_GTID_EVENT] ||
                 verifier->continuity.file_has_gtids) ||
               fault("it starts a transaction, but no GTID event comes before it");
    return mkb_continuity_check_gtid(&verifier->continuity, event, err) &&
           (event->body.kind != MKB_BODY_GTID || check_gtid(verifier, event, err));
}

static bool close_group(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err)
{
    verifier->is_open = false;
    verifier->totals.transactions++;
    if (verifier->stated_size != UINT64_MAX && verifier->stated_size != verifier->group_size)
        return fault("it ends a transaction of %" PRIu64 " bytes, but the GTID event at %" PRIu64
                     " has a transaction_length of %" PRIu64,
                     verifier->group_size, verifier->group_offset, verifier->stated_size);
    mkb_continuity_commit(&verifier->continuity, event->group);
    return true;
}

static bool check_order(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err)
{
    enum mkb_body_kind kind = event->body.kind;
    bool needs_begin =
        event->role == MKB_ROLE_COMMIT || (kind == MKB_BODY_TABLE_MAP && event->group->gtid_type);

    if (event->role == MKB_ROLE_OTHER || kind == MKB_BODY_PAYLOAD)
        return true;
    if (verifier->has_rows_pending && kind != MKB_BODY_ROWS &&
        (kind != MKB_BODY_TABLE_MAP || event->group->gtid_type))
        return fault("the rows event before it lacks STMT_END_F, yet is its statement's last");
    verifier->has_rows_pending = kind == MKB_BODY_ROWS && event->role == MKB_ROLE_PART;
    if (event->role == MKB_ROLE_BEGIN && verifier->begun)
        return fault("the transaction at %" PRIu64 " has begun already, and has no end",
                     verifier->group_offset);
    verifier->begun |= event->role == MKB_ROLE_BEGIN;
    return !needs_begin || verifier->begun || verifier->is_fragment ||
           fault("its transaction has no BEGIN");
}

static bool check_rows(struct mkb_verifier *verifier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    struct mkb_log_totals *totals = &verifier->totals;
    enum mkb_rows_kind kind = event->body.rows.kind;
    uint64_t count;

    if (event->table ? mkb_rows_are_opaque(event) : verifier->is_fragment) {
        totals->unchecked_events++;
        return true;
    }
    if (!mkb_rows_check(event, &count, err))
        return false;
    *(kind == MKB_ROWS_WRITE    ? &totals->inserts
      : kind == MKB_ROWS_UPDATE ? &totals->updates
                                : &totals->deletes) += count;
    return true;
}

/* Most queries have the status of the one before. */
static bool check_status(struct mkb_verifier *verifier, struct mkb_slice bytes,
                         struct mkb_error *err)
{
    struct mkb_decoder decoder = {.in = mkb_cursor_of(bytes), .err = err};
    struct mkb_query_status status;

    if (mkb_slice_equal(bytes, mkb_buf_slice(&verifier->good_status)))
        return true;
    if (!mkb_query_status_decode(&decoder, &status))
        return false;
    verifier->good_status.size = 0;
    mkb_put_slice(&verifier->good_status, bytes);
    return mkb_buf_check(&verifier->good_status, err);
}

static bool check_body(struct mkb_verifier *verifier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_body *body = &event->body;

    switch (body->kind) {
    case MKB_BODY_ROWS:
        return check_rows(verifier, event, err);
    case MKB_BODY_QUERY:
        return check_status(verifier, body->query.status, err);
    case MKB_BODY_INCIDENT:
        return verifier->allow_incidents ||
               fault("the server says that changes are missing from the log here: %.*s",
                     MKB_SHOW(body->incident.message));
    case MKB_BODY_OPAQUE:
        if (event->header.type == MKB_EVENT_STOP && body->opaque.bytes.size)
            return fault("it has %zu bytes too many", body->opaque.bytes.size);
        return mkb_event_type_is_known(event->header.type) ||
               event->header.flags & MKB_FLAG_IGNORABLE ||
               fault("type %u is not flagged as ignorable, so a replica would stop here",
                     event->header.type);
    default:
        return true;
    }
}

/* Aurora declares its own event types, from 100 on, and its clock runs on from file to file. */
static bool is_auroras(const struct mkb_log_file *file)
{
    return file->format.type_count >= 100 && file->dialect.has[MKB_GTID_HAS_CLOCK];
}

static bool check_file_event(struct mkb_verifier *verifier, const struct mkb_event *event,
                             struct mkb_error *err)
{
    if (event->offset == MKB_MAGIC_SIZE) {
        verifier->totals.files++;
        verifier->totals.bytes += MKB_MAGIC_SIZE;
        verifier->sequence_number = is_auroras(event->file) ? UINT64_MAX : 0;
    }
    /* A replica that has lost its connection asks for the whole transaction again. */
    verifier->may_be_resent = event->file->is_relay_log;
    if (!verifier->is_open || event->file->is_relay_log)
        return true;
    if (event->offset == MKB_MAGIC_SIZE)
        return mkb_verifier_finish(verifier, err);
    return fault("it is inside the transaction at %" PRIu64 ", which has no end",
                 verifier->group_offset);
}

static bool check_event(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err)
{
    if (event->role == MKB_ROLE_FILE && !check_file_event(verifier, event, err))
        return false;
    if (!mkb_continuity_check(&verifier->continuity, event, err) ||
        (!event->in_payload && !check_position(verifier, event, err)) ||
        (event->opens_group && !open_group(verifier, event, err)) ||
        (event->group && !check_order(verifier, event, err)) || !check_body(verifier, event, err))
        return false;
    if (!event->in_payload) {
        verifier->totals.events++;
        verifier->totals.bytes += event->header.size;
        verifier->group_size += event->group ? event->header.size : 0;
    }
    return !event->closes_group || close_group(verifier, event, err);
}

bool mkb_verifier_check(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err)
{
    if (!check_event(verifier, event, err))
        return mkb_error_at_event(err, event);
    verifier->last_file = event->file->path;
    verifier->last_end = event->end;
    if (!verifier->is_open) {
        verifier->good_file = verifier->last_file;
        verifier->good_offset = verifier->last_end;
    }
    return true;
}

bool mkb_verifier_finish(struct mkb_verifier *verifier, struct mkb_error *err)
{
    if (verifier->is_open && !verifier->may_be_resent)
        fault("the file is cut: it ends inside the transaction at %" PRIu64,
              verifier->group_offset);
    else if (mkb_continuity_end_file(&verifier->continuity, err))
        return true;
    mkb_error_at_offset(err, verifier->last_end);
    return mkb_error_in_file(err, verifier->last_file);
}

bool mkb_verifier_run(struct mkb_verifier *verifier, struct mkb_reader *reader,
                      struct mkb_error *err)
{
    const struct mkb_event *event;
    bool ok;

    while ((ok = mkb_reader_next(reader, &event, err)) && event &&
           (ok = mkb_verifier_check(verifier, event, err))) {
    }
    if (ok && mkb_verifier_finish(verifier, err))
        return true;
    if (err->status == MKB_CORRUPT && verifier->good_file)
        mkb_error_append(err, "\nlast good position: %s:%" PRIu64, verifier->good_file,
                         verifier->good_offset);
    else if (err->status == MKB_CORRUPT)
        mkb_error_append(err, "\nlast good position: none");
    return false;
}

void mkb_verifier_free(struct mkb_verifier *verifier)
{
    mkb_continuity_free(&verifier->continuity);
    mkb_buf_free(&verifier->good_status);
}

bool mkb_verify(const char *log, struct mkb_log_totals *totals, struct mkb_error *err)
{
    struct mkb_reader *reader = mkb_reader_open(log, NULL, err);
    struct mkb_verifier verifier = {0};
    bool ok = reader && mkb_verifier_run(&verifier, reader, err);

    if (totals)
        *totals = verifier.totals;
    mkb_verifier_free(&verifier);
    mkb_reader_close(reader);
    return ok;
}
