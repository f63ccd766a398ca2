#include "timeline/entries.h"

#include "binlog/event_rows.h"
#include "timeline/fit.h"

enum {
    MOST_EVENTS = 40,     /* of a transaction; its last is always shown */
    MOST_ROWS_EVENTS = 4, /* of a statement; likewise */
};

static struct mkb_story_entry *last_entry(const struct mkb_entry_reader *entries)
{
    return &entries->story->entries.items[entries->story->entries.count - 1];
}

static bool keep_text(struct mkb_entry_reader *entries, const char **kept, struct mkb_error *err)
{
    *kept = mkb_story_keep(entries->story, mkb_buf_slice(&entries->text), &entries->scratch, err);
    entries->text.size = 0;
    return *kept && mkb_buf_check(&entries->text, err);
}

/* Its title is in `entries->text`. */
static bool open_entry(struct mkb_entry_reader *entries, const char *file, uint64_t offset,
                       struct mkb_error *err)
{
    struct mkb_story *story = entries->story;
    const struct mkb_story_entry entry = {
        .file = mkb_story_keep(story, mkb_slice_text(file), &entries->scratch, err),
        .start = offset,
        .since = MKB_NOWHERE,
        .first_event = story->events.count,
        .earliest_stamp = UINT32_MAX,
    };

    entries->cached = entries->left_out = 0;
    return entry.file && mkb_list_push_in(&story->arena, &story->entries, entry, err) &&
           keep_text(entries, &last_entry(entries)->title, err);
}

static void put_title(struct mkb_entry_reader *entries, const struct mkb_event *event)
{
    const struct mkb_gtid *gtid = &event->body.gtid_event.gtid;
    const uint8_t *uuid = gtid->source.uuid;
    struct mkb_buf *out = &entries->text;

    if (event->body.kind == MKB_BODY_GTID && gtid->number) {
        if (memcmp(uuid, entries->server_uuid, MKB_UUID_SIZE) != 0)
            mkb_put_format(out, "%08" PRIx64 "…", mkb_load_be(uuid, 4));
        mkb_put_format(out, "%s%s:%" PRIu64, gtid->source.tag[0] ? ":" : "", gtid->source.tag,
                       gtid->number);
    } else if (event->body.kind == MKB_BODY_FORMAT) {
        mkb_put_format(out, "%s opens", event->file->name);
    } else if (!event->group) {
        mkb_put_text(out, mkb_event_type_name(event->header.type));
    } else if (!mkb_event_group_print(out, event->group)) {
        mkb_put_text(out, "anonymous");
    }
}

static void note_facts(struct mkb_entry_reader *entries, const struct mkb_event *event,
                       uint32_t back)
{
    struct mkb_story_entry *entry = last_entry(entries);
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;

    entry->end = event->end;
    entry->back = MKB_MAX(entry->back, back);
    entry->earliest_stamp = MKB_MIN(entry->earliest_stamp, event->header.time);
    if (event->opens_group) {
        entry->is_transaction = true;
        entry->ordinal = ++entries->transactions;
        entry->stamp = event->header.time;
    }
    if (event->body.kind == MKB_BODY_FORMAT) {
        entries->waits_for = 0;
    } else if (event->body.kind == MKB_BODY_XID) {
        entry->has_xid = true;
        entry->xid = event->body.xid.xid;
    } else if (event->body.kind == MKB_BODY_GTID && gtid->extent >= MKB_GTID_WITH_CLOCK) {
        entry->has_clock = true;
        entry->last_committed = gtid->last_committed;
        entry->sequence_number = gtid->sequence_number;
        entry->waits_for = entries->waits_for = MKB_MAX(entries->waits_for, gtid->last_committed);
    }
}

static bool put_summary(struct mkb_buf *out, const struct mkb_event *event, struct mkb_error *err)
{
    const struct mkb_body *body = &event->body;

    struct mkb_error unreadable;
    uint64_t rows;
    bool ok = true;

    if (body->kind == MKB_BODY_QUERY || body->kind == MKB_BODY_ROWS_QUERY) {
        mkb_put_slice(out, body->kind == MKB_BODY_QUERY ? event->plain : body->rows_query.text);
    } else if (body->kind == MKB_BODY_TABLE_MAP) {
        mkb_put_format(out, "%.*s.%.*s", MKB_SHOW(body->table_map.database),
                       MKB_SHOW(body->table_map.table));
    } else if (body->kind == MKB_BODY_ROWS && mkb_rows_count(event, &rows, &unreadable)) {
        mkb_put_format(out, "%" PRIu64 " row%s", rows, rows == 1 ? "" : "s");
    } else if (body->kind == MKB_BODY_XID) {
        mkb_put_format(out, "COMMIT, xid %" PRIu64, body->xid.xid);
    } else if (body->kind == MKB_BODY_ROTATE) {
        mkb_put_slice(out, body->rotate.next_file);
    } else if (body->kind == MKB_BODY_PREVIOUS_GTIDS) {
        ok = mkb_previous_gtids_print(out, &body->previous_gtids, ", ", "", err);
    } else if (event->role == MKB_ROLE_GTID) {
        mkb_event_group_print(out, event->group);
    }
    return ok;
}

static bool keep_anatomy(struct mkb_entry_reader *entries, const struct mkb_event *event,
                         struct mkb_story_event *kept, struct mkb_error *err)
{
    struct mkb_buf *text = &entries->text;

    if (!entries->anatomy_room)
        return true;
    if (!mkb_put_anatomy(text, event, err))
        return false;
    kept->anatomy = mkb_arena_text(&entries->story->arena, mkb_buf_slice(text), err);
    entries->anatomy_room -= MKB_MIN(entries->anatomy_room, text->size);
    text->size = 0;
    return kept->anatomy;
}

static bool is_shown(struct mkb_entry_reader *entries, const struct mkb_event *event)
{
    bool is_amid_rows = event->body.kind == MKB_BODY_ROWS && event->role == MKB_ROLE_PART;

    entries->rows_events = is_amid_rows ? entries->rows_events + 1 : 0;
    return event->closes_group || (entries->rows_events <= MOST_ROWS_EVENTS &&
                                   last_entry(entries)->event_count < MOST_EVENTS);
}

/* The run of events that were left out has ended. */
static bool count_left_out(struct mkb_entry_reader *entries, struct mkb_error *err)
{
    struct mkb_story *story = entries->story;

    if (!entries->left_out)
        return true;
    mkb_put_format(&entries->text, "%" PRIu64 " more event%s", entries->left_out,
                   entries->left_out == 1 ? "" : "s");
    entries->left_out = 0;
    return keep_text(entries, &story->events.items[story->events.count - 1].summary, err);
}

static bool add_event(struct mkb_entry_reader *entries, const struct mkb_event *event,
                      uint32_t back, struct mkb_error *err)
{
    struct mkb_story *story = entries->story;
    bool shown = is_shown(entries, event);

    if (shown && !count_left_out(entries, err))
        return false;
    if (shown || !entries->left_out++) {
        const struct mkb_story_event added = {
            .summary = "", .offset = event->offset, .time = event->header.time, .back = back};

        if (!mkb_list_push_in(&story->arena, &story->events, added, err))
            return false;
        last_entry(entries)->event_count++;
    }

    struct mkb_story_event *kept = &story->events.items[story->events.count - 1];

    kept->size += event->bytes.size;
    if (event->group && event->role != MKB_ROLE_GTID && event->body.kind != MKB_BODY_PAYLOAD) {
        bool lost_checksum = event->in_payload && event->file->format.checksum;

        kept->cached = entries->cached +=
            event->bytes.size + (lost_checksum ? MKB_CHECKSUM_SIZE : 0);
    }
    if (!shown)
        return true;
    kept->type = mkb_event_type_name(event->header.type);
    return put_summary(&entries->text, event, err) && keep_text(entries, &kept->summary, err) &&
           keep_anatomy(entries, event, kept, err);
}

/* Adds the set to the title of the file's opening. Its event has just been kept. */
static bool name_earlier_gtids(struct mkb_entry_reader *entries, const struct mkb_event *event,
                               struct mkb_error *err)
{
    const char *set = entries->story->events.items[entries->story->events.count - 1].summary;
    struct mkb_slice encoded = event->body.previous_gtids.encoded;
    bool is_own = !strchr(set, ',') &&
                  memmem(encoded.data, encoded.size, entries->server_uuid, MKB_UUID_SIZE);

    if (!strchr(set, ':'))
        return true;
    mkb_put_format(&entries->text, "%s after %s", last_entry(entries)->title,
                   is_own ? strchr(set, ':') : set);
    return keep_text(entries, &last_entry(entries)->title, err);
}

static bool take_event(struct mkb_entry_reader *entries, const struct mkb_event *event,
                       struct mkb_error *err)
{
    uint32_t time = event->header.time, back = MKB_MAX(entries->last_stamp, time) - time;
    enum mkb_body_kind kind = event->body.kind;
    bool joins = event->group ? !event->opens_group
                              : entries->is_joinable &&
                                    (kind == MKB_BODY_PREVIOUS_GTIDS ||
                                     kind == MKB_BODY_GTID_LIST || kind == MKB_BODY_CHECKPOINT);

    if (!joins) {
        put_title(entries, event);
        if (!open_entry(entries, event->file->name, event->offset, err))
            return false;
    }
    entries->is_joinable = !event->group;
    entries->last_stamp = time;
    note_facts(entries, event, back);
    return add_event(entries, event, back, err) &&
           (kind != MKB_BODY_PREVIOUS_GTIDS || name_earlier_gtids(entries, event, err));
}

static bool take_unread(struct mkb_entry_reader *entries, const struct mkb_log_block *block,
                        struct mkb_error *err)
{
    mkb_put_text(&entries->text, block->torn ? "a torn transaction" : "a raw event");
    if (!open_entry(entries, block->file, block->offset, err))
        return false;
    last_entry(entries)->end = block->offset + block->bytes.size;
    return true;
}

static bool deliver(void *context, const struct mkb_log_block *block, struct mkb_slice prepared,
                    struct mkb_error *err)
{
    struct mkb_entry_reader *entries = context;
    const struct mkb_event *event = NULL;
    bool ok;

    (void)prepared;
    if (entries->skips) {
        entries->last_stamp = 0;
        entries->is_joinable = false;
        /* Only a format description matters to what follows. */
        if (block->offset)
            return true;
    }
    if (block->torn || block->raw)
        return take_unread(entries, block, err);
    ok = mkb_reader_feed(entries->reader, block->file, block->offset, block->bytes, err);
    while (ok && (ok = mkb_reader_next(entries->reader, &event, err)) && event)
        ok = entries->skips || take_event(entries, event, err);
    return ok;
}

struct mkb_log_tap mkb_entry_reader_tap(struct mkb_entry_reader *entries)
{
    return (struct mkb_log_tap){.context = entries, .deliver = deliver};
}

void mkb_entry_reader_free(struct mkb_entry_reader *entries)
{
    if (entries->reader)
        mkb_reader_close(entries->reader);
    mkb_buf_free(&entries->text);
    mkb_buf_free(&entries->scratch);
}
