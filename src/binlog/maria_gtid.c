#include "binlog/maria_gtid.h"

#include "base/text.h"

void mkb_maria_gtid_print(struct mkb_buf *out, const struct mkb_maria_gtid *gtid)
{
    mkb_put_uint(out, gtid->domain);
    mkb_put_byte(out, '-');
    mkb_put_uint(out, gtid->server_id);
    mkb_put_byte(out, '-');
    mkb_put_uint(out, gtid->sequence);
}

bool mkb_maria_gtid_parse(struct mkb_maria_gtid *gtid, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_trim(text));
    uint64_t domain, server_id;

    if (!mkb_parse_uint(mkb_take_item(&in, '-'), &domain) ||
        !mkb_parse_uint(mkb_take_item(&in, '-'), &server_id) ||
        !mkb_parse_uint(mkb_take_rest(&in), &gtid->sequence) || (domain | server_id) >> 32)
        return mkb_fail(err, MKB_INVALID,
                        "'%.*s' is not a MariaDB GTID: DOMAIN-SERVER-SEQUENCE, such as 0-1-5",
                        MKB_SHOW(text));
    gtid->domain = (uint32_t)domain;
    gtid->server_id = (uint32_t)server_id;
    return true;
}

bool mkb_maria_gtids_parse(struct mkb_maria_gtids *gtids, struct mkb_slice text,
                           struct mkb_error *err)
{
    for (struct mkb_cursor list = mkb_cursor_of(mkb_slice_trim(text)); list.left;) {
        struct mkb_maria_gtid gtid;

        if (!mkb_maria_gtid_parse(&gtid, mkb_take_item(&list, ','), err) ||
            !mkb_list_push(&gtids->list, gtid, err))
            return false;
    }
    return true;
}

void mkb_maria_gtids_print(struct mkb_buf *out, const struct mkb_maria_gtids *gtids)
{
    for (size_t i = 0; i < gtids->list.count; i++) {
        mkb_put_text(out, i ? "," : "");
        mkb_maria_gtid_print(out, &gtids->list.items[i]);
    }
}

/* It goes after all of its own and of lower domains, which is how a server most often lists them.
 */
bool mkb_maria_advance(struct mkb_maria_gtids *state, struct mkb_maria_gtid gtid,
                       struct mkb_error *err)
{
    size_t at;

    for (at = state->list.count; at--;) {
        if (state->list.items[at].domain == gtid.domain &&
            state->list.items[at].server_id == gtid.server_id)
            mkb_list_remove(&state->list, at);
    }
    if (!mkb_list_add(&state->list, err))
        return false;
    for (at = state->list.count - 1; at && state->list.items[at - 1].domain > gtid.domain; at--)
        state->list.items[at] = state->list.items[at - 1];
    state->list.items[at] = gtid;
    return true;
}

const struct mkb_maria_gtid *mkb_maria_latest(const struct mkb_maria_gtids *state, uint32_t domain)
{
    for (size_t i = state->list.count; i--;) {
        if (state->list.items[i].domain == domain)
            return &state->list.items[i];
    }
    return NULL;
}

void mkb_maria_position_print(struct mkb_buf *out, const struct mkb_maria_gtids *state)
{
    const char *separator = "";

    for (size_t i = 0; i < state->list.count; i++) {
        const struct mkb_maria_gtid *gtid = &state->list.items[i];

        if (mkb_maria_latest(state, gtid->domain) != gtid)
            continue;
        mkb_put_text(out, separator);
        mkb_maria_gtid_print(out, gtid);
        separator = ",";
    }
}

/*
 * Gtid_list
 *    4  how many GTIDs, under 4 bits of flags
 *   16  for each, its domain, server id and sequence number
 *    2  zeros, only in an empty list
 */
enum {
    LIST_FLAGS_SHIFT = 28,
    LIST_ENTRY_SIZE = 16
};

void mkb_maria_gtids_encode(struct mkb_buf *out, const struct mkb_maria_gtids *gtids)
{
    mkb_put_le(out, gtids->list.count, gtids->list.count ? 4 : 6);
    for (size_t i = 0; i < gtids->list.count; i++) {
        mkb_put_le(out, gtids->list.items[i].domain, 4);
        mkb_put_le(out, gtids->list.items[i].server_id, 4);
        mkb_put_le(out, gtids->list.items[i].sequence, 8);
    }
}

static struct mkb_maria_gtid decode_entry(struct mkb_decoder *decoder)
{
    struct mkb_maria_gtid gtid;

    mkb_decode_open(decoder, "gtid", MKB_AS_GROUP);
    gtid.domain = mkb_decode_number(decoder, "domain", 4);
    gtid.server_id = mkb_decode_number(decoder, "server_id", 4);
    gtid.sequence = mkb_decode_number(decoder, "sequence", 8);
    mkb_decode_close(decoder);
    return gtid;
}

struct mkb_maria_gtid mkb_gtid_list_at(const struct mkb_gtid_list *list, uint32_t index)
{
    struct mkb_decoder decoder = {.in = mkb_cursor_of(list->entries)};

    mkb_take(&decoder.in, (uint64_t)index * LIST_ENTRY_SIZE);
    return decode_entry(&decoder);
}

bool mkb_gtid_list_read(const struct mkb_gtid_list *list, struct mkb_maria_gtids *state,
                        struct mkb_error *err)
{
    state->list.count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!mkb_list_push(&state->list, mkb_gtid_list_at(list, i), err))
            return false;
    }
    return true;
}

void mkb_gtid_list_print(struct mkb_buf *out, const struct mkb_gtid_list *list,
                         const char *separator)
{
    for (uint32_t i = 0; i < list->count; i++) {
        struct mkb_maria_gtid gtid = mkb_gtid_list_at(list, i);

        mkb_put_text(out, i ? separator : "");
        mkb_maria_gtid_print(out, &gtid);
    }
}

void mkb_gtid_list_encode(struct mkb_buf *out, const struct mkb_gtid_list *list)
{
    mkb_put_le(out, list->count | (uint32_t)list->flags << LIST_FLAGS_SHIFT, 4);
    mkb_put_slice(out, list->entries);
    mkb_put_slice(out, list->padding);
}

bool mkb_gtid_list_decode(struct mkb_decoder *decoder, struct mkb_gtid_list *list)
{
    uint32_t word = mkb_decode_length(decoder, "gtid_count", 4);
    struct mkb_decoder entries;

    list->flags = word >> LIST_FLAGS_SHIFT;
    list->count = word & ((1U << LIST_FLAGS_SHIFT) - 1);
    entries = mkb_decode_part(decoder, (uint64_t)list->count * LIST_ENTRY_SIZE);
    list->entries = mkb_slice_of(entries.in.at, entries.in.left);
    mkb_decode_open(&entries, "list", MKB_AS_LIST);
    while (entries.in.left)
        decode_entry(&entries);
    mkb_decode_close(&entries);
    list->padding = mkb_decode_rest(decoder, "padding", MKB_AS_FILLER);
    return true;
}

/*
 * Gtid
 *    0  8  sequence number
 *    8  4  domain
 *   12  1  flags
 *       8  commit id, with MKB_MARIA_GROUP_COMMIT
 *       *  XA id, with either XA flag
 *       *  more flags and their fields; then zeros, up to 19 bytes in all
 */
enum {
    HAS_XA_ID = MKB_MARIA_PREPARED_XA | MKB_MARIA_COMPLETED_XA
};

void mkb_maria_gtid_event_encode(struct mkb_buf *out, const struct mkb_maria_gtid_event *event)
{
    size_t least_end = out->size + MKB_MARIA_GTID_SIZE;

    mkb_put_le(out, event->sequence, 8);
    mkb_put_le(out, event->domain, 4);
    mkb_put_byte(out, event->flags);
    if (event->flags & MKB_MARIA_GROUP_COMMIT)
        mkb_put_le(out, event->commit_id, 8);
    if (event->flags & HAS_XA_ID)
        mkb_xa_id_encode(out, &event->xa, 1);
    mkb_put_slice(out, event->extra);
    if (out->size < least_end)
        mkb_put_repeat(out, 0, least_end - out->size);
}

bool mkb_maria_gtid_event_decode(struct mkb_decoder *decoder, struct mkb_maria_gtid_event *event)
{
    *event = (struct mkb_maria_gtid_event){.sequence = mkb_decode_number(decoder, "sequence", 8)};
    event->domain = mkb_decode_number(decoder, "domain", 4);
    event->flags = mkb_decode_as(decoder, "gtid_flags", MKB_AS_FLAGS, 1);
    if (event->flags & MKB_MARIA_GROUP_COMMIT)
        event->commit_id = mkb_decode_number(decoder, "commit_id", 8);
    if (event->flags & HAS_XA_ID)
        mkb_xa_id_decode(decoder, &event->xa, 1);
    event->extra = mkb_decode_rest(decoder, "extra", MKB_AS_BYTES);
    return true;
}
