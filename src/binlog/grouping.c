#include "binlog/grouping.h"

static enum mkb_event_role role_of_query(struct mkb_slice text)
{
    if (mkb_slice_equal(text, MKB_LITERAL("BEGIN")) ||
        (text.size > 9 && memcmp(text.data, "XA START ", 9) == 0))
        return MKB_ROLE_BEGIN;
    if (mkb_slice_equal(text, MKB_LITERAL("COMMIT")) ||
        mkb_slice_equal(text, MKB_LITERAL("ROLLBACK")))
        return MKB_ROLE_COMMIT;
    return MKB_ROLE_STATEMENT;
}

static enum mkb_event_role role_of(const struct mkb_event *event)
{
    switch (event->body.kind) {
    case MKB_BODY_GTID:
    case MKB_BODY_MARIA_GTID:
        return MKB_ROLE_GTID;
    case MKB_BODY_QUERY:
        return role_of_query(event->plain);
    case MKB_BODY_XID:
    case MKB_BODY_XA_PREPARE:
        return MKB_ROLE_COMMIT;
    case MKB_BODY_ROWS:
        return event->body.rows.flags & MKB_ROWS_STATEMENT_END ? MKB_ROLE_STATEMENT : MKB_ROLE_PART;
    case MKB_BODY_FORMAT:
    case MKB_BODY_ROTATE:
    case MKB_BODY_CHECKPOINT:
    case MKB_BODY_HEARTBEAT:
    case MKB_BODY_PREVIOUS_GTIDS:
    case MKB_BODY_GTID_LIST:
        return MKB_ROLE_FILE;
    case MKB_BODY_INCIDENT:
        return MKB_ROLE_STATEMENT;
    case MKB_BODY_OPAQUE:
        return event->header.type == MKB_EVENT_STOP ? MKB_ROLE_FILE : MKB_ROLE_OTHER;
    default:
        return MKB_ROLE_PART;
    }
}

static void open_group(struct mkb_event_group *group, const struct mkb_event *event)
{
    const struct mkb_body *body = &event->body;

    group->ordinal++;
    group->offset = event->offset;
    group->gtid_type = event->role == MKB_ROLE_GTID ? event->header.type : 0;
    group->begun = false;
    if (body->kind == MKB_BODY_GTID) {
        group->gtid = body->gtid_event.gtid;
    } else if (body->kind == MKB_BODY_MARIA_GTID) {
        group->maria_gtid = mkb_maria_gtid_of(&body->maria_gtid_event, event->header.server_id);
        group->begun = !(body->maria_gtid_event.flags & MKB_MARIA_STANDALONE);
    }
}

void mkb_grouping_place(struct mkb_grouping *grouping, struct mkb_event *event)
{
    struct mkb_event_group *group = &grouping->group;
    enum mkb_event_role role = event->role = role_of(event);

    /* MySQL ends an XA transaction so if it was not prepared and cannot be taken back. */
    if (grouping->is_open && group->begun && event->body.kind == MKB_BODY_QUERY &&
        mkb_slice_starts_with(event->plain, MKB_LITERAL("XA ROLLBACK ")))
        role = event->role = MKB_ROLE_COMMIT;
    event->opens_group = event->closes_group = false;
    event->group = NULL;
    if (role == MKB_ROLE_FILE || (role == MKB_ROLE_OTHER && !grouping->is_open))
        return;
    event->group = group;
    event->opens_group = role == MKB_ROLE_GTID || !grouping->is_open;
    if (event->opens_group)
        open_group(group, event);
    group->begun |= role == MKB_ROLE_BEGIN;
    event->closes_group = role == MKB_ROLE_COMMIT || (role == MKB_ROLE_STATEMENT && !group->begun);
    grouping->is_open = !event->closes_group;
}

bool mkb_event_group_print(struct mkb_buf *out, const struct mkb_event_group *group)
{
    if (group->gtid_type == MKB_EVENT_MARIA_GTID)
        mkb_maria_gtid_print(out, &group->maria_gtid);
    else if (group->gtid_type == MKB_EVENT_GTID || group->gtid_type == MKB_EVENT_TAGGED_GTID)
        mkb_gtid_print(out, &group->gtid);
    else
        return false;
    return true;
}
