#include "inspect/continuity.h"

#include "binlog/log_files.h"

#define fault(...) mkb_fail(err, MKB_CORRUPT, __VA_ARGS__)

/* In a set, MariaDB's domain and server id stand in for a UUID. */
enum {
    MARIA_SOURCE_SIZE = 8
};

static struct mkb_gtid as_set_member(const struct mkb_maria_gtid *maria)
{
    struct mkb_gtid gtid = {.number = MKB_MIN(maria->sequence, UINT64_MAX - 2)};

    mkb_store_le(mkb_store_le(gtid.source.uuid, maria->domain, 4), maria->server_id, 4);
    return gtid;
}

static bool settle_run(struct mkb_continuity *continuity, struct mkb_error *err)
{
    uint64_t first = continuity->run.first, end = continuity->next;
    struct mkb_map_entry *latest;

    continuity->run = (struct mkb_gtid_interval){0};
    continuity->next = 0;
    if (first < end && continuity->run_is_maria) {
        latest = mkb_map_insert(&continuity->maria_latest,
                                mkb_slice_of(continuity->run_source.uuid, MARIA_SOURCE_SIZE), err);
        if (!latest)
            return false;
        latest->number = end - 1;
    }
    return mkb_gtid_set_add(&continuity->executed, &continuity->run_source, first, end, err);
}

/* Makes `gtid` the next of the run, unless it has been executed. */
static bool aim_run(struct mkb_continuity *continuity, const struct mkb_gtid *gtid, bool is_maria,
                    struct mkb_error *err)
{
    if (gtid->number == continuity->next && gtid->number < continuity->run.end &&
        memcmp(&gtid->source, &continuity->run_source, sizeof gtid->source) == 0)
        return true;
    if (!settle_run(continuity, err))
        return false;
    continuity->run_source = gtid->source;
    continuity->run_is_maria = is_maria;
    continuity->run = mkb_gtid_set_gap(&continuity->executed, &gtid->source, gtid->number);
    continuity->next = continuity->run.first;
    return true;
}

bool mkb_continuity_check_gtid(struct mkb_continuity *continuity, const struct mkb_event *event,
                               struct mkb_error *err)
{
    const struct mkb_event_group *group = event->group;
    bool is_maria = group->gtid_type == MKB_EVENT_MARIA_GTID;
    const struct mkb_gtid *gtid = &group->gtid;
    struct mkb_gtid maria;
    struct mkb_buf text;
    char room[128];

    continuity->file_has_gtids = true;
    if (group->gtid_type == MKB_EVENT_ANONYMOUS_GTID)
        return true;
    if (is_maria) {
        maria = as_set_member(&group->maria_gtid);
        gtid = &maria;
    }
    if (!aim_run(continuity, gtid, is_maria, err))
        return false;
    if (continuity->next == gtid->number)
        return true;
    text = mkb_buf_fixed(room, sizeof room);
    mkb_event_group_print(&text, group);
    return fault("GTID %s is repeated: an earlier transaction has it", mkb_buf_text(&text));
}

void mkb_continuity_commit(struct mkb_continuity *continuity, const struct mkb_event_group *group)
{
    if (group->gtid_type && group->gtid_type != MKB_EVENT_ANONYMOUS_GTID)
        continuity->next++;
}

/* Fails with `format` if `set` has GTIDs that `other` lacks. */
static bool check_subset(const struct mkb_gtid_set *set, const struct mkb_gtid_set *other,
                         const char *format, struct mkb_error *err)
{
    struct mkb_gtid_set difference = {0};
    struct mkb_buf text = {0};
    bool ok = mkb_gtid_set_subtract(&difference, set, other, err);

    if (ok && difference.members.count) {
        mkb_gtid_set_print(&text, &difference, ",");
        ok = mkb_buf_check(&text, err) && fault(format, MKB_SHOW(mkb_buf_slice(&text)));
    }
    mkb_buf_free(&text);
    mkb_gtid_set_free(&difference);
    return ok;
}

static bool check_previous_gtids(struct mkb_continuity *continuity,
                                 const struct mkb_previous_gtids *previous, struct mkb_error *err)
{
    struct mkb_gtid_set stated = {0}, *executed = &continuity->executed;
    bool ok = mkb_previous_gtids_read(previous, &stated, err);

    if (ok && continuity->knows_gtids)
        ok = check_subset(&stated, executed,
                          "it has %.*s, which the files before it lack: transactions or a file are "
                          "missing",
                          err) &&
             check_subset(executed, &stated, "it lacks %.*s, which the files before it have", err);
    ok = ok && mkb_gtid_set_add_all(executed, &stated, err);
    mkb_gtid_set_free(&stated);
    return ok;
}

/* FLUSH BINARY LOGS DELETE_DOMAIN_ID takes entries out, so only those that are there must agree. */
static bool check_gtid_list(struct mkb_continuity *continuity, const struct mkb_gtid_list *list,
                            struct mkb_error *err)
{
    for (uint32_t i = 0; i < list->count; i++) {
        struct mkb_maria_gtid stated = mkb_gtid_list_at(list, i);
        struct mkb_gtid gtid = as_set_member(&stated);
        struct mkb_map_entry *latest = mkb_map_insert(
            &continuity->maria_latest, mkb_slice_of(gtid.source.uuid, MARIA_SOURCE_SIZE), err);

        if (!latest)
            return false;
        if (continuity->knows_gtids && latest->number != gtid.number)
            return fault("it has %" PRIu32 "-%" PRIu32 "-%" PRIu64
                         ", but the files before it get to "
                         "%" PRIu64 ": transactions or a file are missing or out of order",
                         stated.domain, stated.server_id, stated.sequence, latest->number);
        latest->number = gtid.number;
        if (!mkb_gtid_set_add(&continuity->executed, &gtid.source, gtid.number, gtid.number + 1,
                              err))
            return false;
    }
    return true;
}

/* Whether `name` is not the one after `before`. Files that were renamed tell nothing. */
static bool breaks_sequence(struct mkb_slice before, struct mkb_slice name)
{
    struct mkb_slice stem_before, stem;
    uint64_t number_before, number;

    return mkb_log_name_split(before, &stem_before, &number_before) &&
           mkb_log_name_split(name, &stem, &number) && mkb_slice_equal(stem_before, stem) &&
           number != number_before + 1;
}

static bool check_succession(const struct mkb_continuity *continuity, const struct mkb_event *event,
                             struct mkb_error *err)
{
    const char *name = event->file->name, *before = continuity->file_name;

    if (breaks_sequence(mkb_slice_text(before), mkb_slice_text(name)))
        return fault("this file follows %s: a file is missing, repeated or out of order", before);
    if (continuity->is_relay_log || event->body.format.created ||
        continuity->closed_by == MKB_EVENT_ROTATE)
        return true;
    if (continuity->closed_by == MKB_EVENT_STOP)
        return fault("%s ends with a shutdown, but no server started with this file: a file is "
                     "missing or out of order",
                     before);
    return fault("no server started with this file, so %s is cut: it lacks its Rotate event",
                 before);
}

static bool start_file(struct mkb_continuity *continuity, const struct mkb_event *event,
                       struct mkb_error *err)
{
    if (continuity->file_name &&
        !(mkb_continuity_end_file(continuity, err) && check_succession(continuity, event, err)))
        return false;
    continuity->file_name = event->file->name;
    continuity->is_relay_log = event->file->is_relay_log;
    continuity->awaits_gtid_list =
        !continuity->is_relay_log && event->file->dialect.has[MKB_FILE_LISTS_EARLIER_GTIDS];
    continuity->file_has_gtids = false;
    continuity->closed_by = 0;
    return true;
}

/* A file that is read alone may have been given any name. */
static bool check_rotate(const struct mkb_event *event, struct mkb_error *err)
{
    const struct mkb_log_file *file = event->file;
    const struct mkb_rotate *rotate = &event->body.rotate;
    struct mkb_slice own_stem, stem;
    uint64_t own_number, number;

    if (rotate->position != MKB_MAGIC_SIZE)
        return fault("it leads to position %" PRIu64 ", not to the start of a file",
                     rotate->position);
    if (!mkb_log_name_split(mkb_file_name_of(rotate->next_file), &stem, &number))
        return fault("it leads to '%.*s', which is not a log's name", MKB_SHOW(rotate->next_file));
    if ((file->index == 0 && file->is_last && !file->is_indexed) ||
        !mkb_log_name_split(mkb_slice_text(file->name), &own_stem, &own_number) ||
        (number == own_number + 1 && (!file->is_indexed || mkb_slice_equal(stem, own_stem))))
        return true;
    return fault("it leads to %.*s, which is not the file after this one",
                 MKB_SHOW(rotate->next_file));
}

static bool check_list(struct mkb_continuity *continuity, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_body *body = &event->body;
    bool ok = settle_run(continuity, err) &&
              (body->kind == MKB_BODY_GTID_LIST
                   ? check_gtid_list(continuity, &body->gtid_list, err)
                   : check_previous_gtids(continuity, &body->previous_gtids, err));

    continuity->awaits_gtid_list = false;
    continuity->knows_gtids = true;
    return ok;
}

bool mkb_continuity_check_file_event(struct mkb_continuity *continuity,
                                     const struct mkb_event *event, struct mkb_error *err)
{
    enum mkb_body_kind kind = event->body.kind;
    uint8_t type = event->header.type;

    if (event->offset == MKB_MAGIC_SIZE)
        return start_file(continuity, event, err);
    if (event->in_payload && event->role == MKB_ROLE_FILE)
        return fault("it belongs to a file, not to a transaction");
    if ((continuity->is_relay_log = event->file->is_relay_log)) {
        continuity->awaits_gtid_list = false;
        return true;
    }
    if (continuity->closed_by)
        return fault("it comes after the file's %s event",
                     mkb_event_type_name(continuity->closed_by));
    if (kind == MKB_BODY_PREVIOUS_GTIDS || kind == MKB_BODY_GTID_LIST)
        return check_list(continuity, event, err);
    if (continuity->awaits_gtid_list && type != MKB_EVENT_START_ENCRYPTION)
        return fault("the file's Previous_gtids or Gtid_list event should be here");
    if (kind == MKB_BODY_FORMAT)
        return fault("only a relay log has more than one; two files were joined");
    if (type == MKB_EVENT_ROTATE || type == MKB_EVENT_STOP)
        continuity->closed_by = type;
    return type != MKB_EVENT_ROTATE || check_rotate(event, err);
}

bool mkb_continuity_end_file(const struct mkb_continuity *continuity, struct mkb_error *err)
{
    return !continuity->awaits_gtid_list ||
           fault("%s is cut: it ends before its Previous_gtids or Gtid_list event",
                 continuity->file_name);
}

void mkb_continuity_free(struct mkb_continuity *continuity)
{
    mkb_gtid_set_free(&continuity->executed);
    mkb_map_free(&continuity->maria_latest);
}
