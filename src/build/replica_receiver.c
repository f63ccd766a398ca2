/* The relay log: the source's events as they were sent, in files that the replica frames. */
#include "build/replica_parts.h"

static bool add_body(struct mkb_series *relay, struct mkb_header header, bool ends_truly,
                     struct mkb_error *err)
{
    struct mkb_slice body = mkb_buf_slice(&relay->body);

    relay->body.size = 0;
    return mkb_buf_check(&relay->body, err) &&
           (ends_truly ? mkb_series_add : mkb_series_add_as_is)(relay, header, body, err);
}

static bool add_rotate(struct mkb_series *relay, struct mkb_header header, const char *file,
                       uint64_t position, bool ends_truly, struct mkb_error *err)
{
    header.type = MKB_EVENT_ROTATE;
    mkb_rotate_encode(&relay->body, &(struct mkb_rotate){position, mkb_slice_text(file)});
    return add_body(relay, header, ends_truly, err);
}

static bool add_source_format(struct mkb_receiver *receiver, struct mkb_error *err)
{
    mkb_format_encode(&receiver->relay.body, &receiver->format);
    return add_body(&receiver->relay, receiver->format_header, false, err);
}

/* The source announces each file with a Rotate event that none of its files holds. */
static bool start_source_file(struct mkb_receiver *receiver, const struct mkb_event *event,
                              uint32_t now, struct mkb_error *err)
{
    struct mkb_series *relay = &receiver->relay;
    bool has_time =
        receiver->follows_rotate && relay->server->dialect.has[MKB_RELAY_STAMPS_FAKE_ROTATE];
    const struct mkb_header fake = {.time = has_time ? now : 0,
                                    .server_id = event->header.server_id,
                                    .flags = MKB_FLAG_ARTIFICIAL};

    receiver->follows_rotate = false;
    receiver->format = event->body.format;
    receiver->format_header = event->header;
    receiver->format_header.flags &= ~MKB_FLAG_IN_USE;
    return (relay->number || mkb_series_open(relay, now, err)) &&
           mkb_series_rotate(relay, now, err) &&
           add_rotate(relay, fake, event->file->name, MKB_MAGIC_SIZE, false, err) &&
           add_source_format(receiver, err);
}

/* A file that goes on with the same file of the source repeats its format description. */
static bool rotate_if_full(struct mkb_receiver *receiver, uint32_t now, struct mkb_error *err)
{
    struct mkb_series *relay = &receiver->relay;

    if (mkb_series_position(relay) <= relay->server->settings.max_binlog_size)
        return true;
    receiver->format.created = receiver->format_header.end_position = 0;
    receiver->format_header.flags |= MKB_FLAG_ARTIFICIAL;
    return mkb_series_rotate(relay, now, err) && add_source_format(receiver, err);
}

bool mkb_receiver_take(struct mkb_receiver *receiver, const struct mkb_event *event, uint32_t now,
                       struct mkb_error *err)
{
    struct mkb_series *relay = &receiver->relay;
    const bool *has = relay->server->dialect.has;

    switch (event->header.type) {
    case MKB_EVENT_FORMAT_DESCRIPTION:
        return start_source_file(receiver, event, now, err);
    case MKB_EVENT_PREVIOUS_GTIDS: /* The replica keeps only the position after it. */
        return add_rotate(relay, (struct mkb_header){.time = now}, event->file->name, event->end,
                          has[MKB_RELAY_PLACES_STAND_IN], err);
    case MKB_EVENT_ROTATE:
        receiver->follows_rotate = true;
        return mkb_series_rotate(relay, now, err) && mkb_series_copy(relay, event->bytes, err);
    case MKB_EVENT_STOP:
        return true;
    default:
        break;
    }
    if (!event->in_payload && !mkb_series_copy(relay, event->bytes, err))
        return false;
    if (!event->closes_group)
        return has[MKB_RELAYED_GROUPS_ARE_WHOLE] || rotate_if_full(receiver, now, err);
    return mkb_series_note_gtid(relay, event->group, err) && rotate_if_full(receiver, now, err);
}
