#include "scenario/given.h"

#include <zstd.h>

#include "base/text.h"
#include "binlog/input.h"
#include "binlog/packer.h"

void mkb_given_state_init(struct mkb_given_state *state)
{
    *state = (struct mkb_given_state){.place.statement = 1, .server_id = 1};
}

void mkb_given_state_free(struct mkb_given_state *state)
{
    mkb_gtid_set_free(&state->executed);
    mkb_list_free(&state->domains.list);
}

void mkb_given_pass(struct mkb_given_place *place, struct mkb_given_event *given)
{
    struct mkb_event *event = &given->event;

    mkb_grouping_place(&place->grouping, event);
    place->time = event->header.time;
    place->server_id = event->header.server_id;
    if (event->body.kind == MKB_BODY_QUERY) {
        place->thread_id = event->body.query.thread_id;
        place->context = given->context;
    }
    if (event->role == MKB_ROLE_GTID || event->closes_group)
        place->context = place->thread_id = 0;
    if (event->role == MKB_ROLE_GTID || event->closes_group || event->role == MKB_ROLE_FILE)
        place->in_payload = false;
    place->statement += event->role == MKB_ROLE_GTID ||
                        (event->body.kind == MKB_BODY_ROWS && event->role == MKB_ROLE_STATEMENT);
}

bool mkb_given_follow(struct mkb_given_state *state, const struct mkb_event *event,
                      struct mkb_error *err)
{
    const struct mkb_body *body = &event->body;
    const struct mkb_gtid *gtid = &body->gtid_event.gtid;

    switch (body->kind) {
    case MKB_BODY_FORMAT:
        mkb_dialect_of_log(&state->dialect, mkb_slice_text(body->format.server_version));
        state->checksums = body->format.checksum == MKB_CHECKSUM_CRC32;
        state->server_id = event->header.server_id;
        state->sequence_number = 0;
        return true;
    case MKB_BODY_GTID:
        state->sequence_number = body->gtid_event.sequence_number;
        return !gtid->number || gtid->number > MKB_MAX_GTID_NUMBER ||
               mkb_gtid_set_add(&state->executed, &gtid->source, gtid->number, gtid->number + 1,
                                err);
    case MKB_BODY_MARIA_GTID:
        return mkb_maria_advance(
            &state->domains, mkb_maria_gtid_of(&body->maria_gtid_event, event->header.server_id),
            err);
    case MKB_BODY_PREVIOUS_GTIDS:
        mkb_gtid_set_free(&state->executed);
        state->executed = (struct mkb_gtid_set){0};
        return mkb_previous_gtids_read(&body->previous_gtids, &state->executed, err);
    case MKB_BODY_GTID_LIST:
        return mkb_gtid_list_read(&body->gtid_list, &state->domains, err);
    default:
        return true;
    }
}

void mkb_given_reorder(struct mkb_given_state *state, const struct mkb_maria_gtids *order)
{
    struct mkb_maria_gtid *gtids = state->domains.list.items;

    for (size_t i = 0, placed = 0; i < order->list.count; i++) {
        for (size_t at = placed; at < state->domains.list.count; at++) {
            struct mkb_maria_gtid gtid = gtids[at];

            if (gtid.domain == order->list.items[i].domain &&
                gtid.server_id == order->list.items[i].server_id) {
                memmove(gtids + placed + 1, gtids + placed, (at - placed) * sizeof *gtids);
                gtids[placed++] = gtid;
                break;
            }
        }
    }
}

void mkb_given_put_executed(struct mkb_buf *out, const struct mkb_given_state *state,
                            enum mkb_body_kind kind)
{
    if (kind == MKB_BODY_GTID_LIST)
        mkb_maria_gtids_encode(out, &state->domains);
    else
        mkb_gtid_set_encode(out, &state->executed);
}

bool mkb_given_ends_at_zero(const struct mkb_given_state *state, enum mkb_body_kind kind)
{
    const struct mkb_grouping *grouping = &state->place.grouping;

    return state->place.in_payload ||
           (state->dialect.has[MKB_CACHED_EVENTS_MAY_END_AT_ZERO] && grouping->is_open &&
            grouping->group.begun && kind != MKB_BODY_XID);
}

bool mkb_given_compress(struct mkb_buf *out, struct mkb_slice events,
                        const struct mkb_dialect *dialect, struct mkb_error *err)
{
    struct mkb_packer packer = {0};
    struct mkb_buf packed = {0};
    bool ok = mkb_packer_start(&packer, ZSTD_CLEVEL_DEFAULT, events.size,
                               dialect->has[MKB_PAYLOAD_SIZE_IS_PLEDGED], err) &&
              mkb_packer_add(&packer, events, &packed, err);

    if (ok)
        mkb_payload_encode(
            out, &(struct mkb_payload){MKB_PAYLOAD_ZSTD, events.size, mkb_buf_slice(&packed)});
    mkb_packer_free(&packer);
    mkb_buf_free(&packed);
    return ok && mkb_buf_check(out, err);
}

bool mkb_given_decompress(struct mkb_buf *out, const struct mkb_payload *payload,
                          struct mkb_error *err)
{
    struct mkb_input input = {0};
    bool ok;

    if (payload->compression == MKB_PAYLOAD_STORED) {
        mkb_put_slice(out, payload->data);
        return mkb_buf_check(out, err);
    }
    ok = mkb_input_of_zstd(&input, payload->data, err);
    while (ok && (ok = mkb_input_want(&input, 1, err)) && input.left &&
           input.offset <= MKB_MIN(payload->plain_size, UINT32_MAX)) {
        mkb_put_bytes(out, input.at, input.left);
        mkb_input_skip(&input, input.left);
    }
    mkb_input_free(&input);
    return ok && mkb_buf_check(out, err);
}

void mkb_given_put_index_name(struct mkb_buf *out, const char *first_file)
{
    const char *dot = strrchr(first_file, '.');

    mkb_put_bytes(out, first_file, dot ? (size_t)(dot - first_file) : strlen(first_file));
    mkb_put_text(out, ".index");
}

bool mkb_given_allows_name(struct mkb_slice name)
{
    enum {
        MOST_BYTES = 240
    };

    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] < ' ' || name.data[i] == '/' || name.data[i] == '\\')
            return false;
    }
    return name.size && name.size <= MOST_BYTES && name.data[0] != '.' && mkb_is_utf8(name) &&
           mkb_slice_trim(name).size == name.size;
}
