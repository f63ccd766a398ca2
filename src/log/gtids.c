#include "log/gtids.h"

void mkb_gtids_free(struct mkb_gtids *gtids)
{
    mkb_gtid_set_free(&gtids->executed);
    mkb_gtid_set_free(&gtids->unlogged);
    mkb_list_free(&gtids->held);
}

bool mkb_gtids_settle(struct mkb_gtids *gtids, struct mkb_error *err)
{
    if (gtids->first < gtids->next &&
        !mkb_gtid_set_add(&gtids->executed, &gtids->source, gtids->first, gtids->next, err))
        return false;
    gtids->first = gtids->next = gtids->end = 0;
    return true;
}

static bool has_source(const struct mkb_gtid *gtid, const struct mkb_gtid_source *source)
{
    return memcmp(&gtid->source, source, sizeof *source) == 0;
}

bool mkb_gtids_open_run(struct mkb_gtids *gtids, const uint8_t uuid[MKB_UUID_SIZE],
                        const struct mkb_gtid_source *tagged, struct mkb_error *err)
{
    struct mkb_gtid_source *source = &gtids->source;
    struct mkb_gtid_interval gap = {0};

    if (!mkb_gtids_settle(gtids, err))
        return false;
    *source = tagged ? *tagged : (struct mkb_gtid_source){0};
    memcpy(source->uuid, uuid, MKB_UUID_SIZE);
    while (gap.first == gap.end) {
        gap = mkb_gtid_set_gap(&gtids->executed, source, gap.first + 1);
        for (size_t i = 0; i < gtids->held.count; i++) {
            const struct mkb_gtid *held = &gtids->held.items[i];

            if (has_source(held, source) && held->number >= gap.first)
                gap.end = MKB_MIN(gap.end, held->number);
        }
    }
    if (gap.first > MKB_MAX_GTID_NUMBER)
        return mkb_fail(
            err, MKB_INVALID,
            "the server's GTID numbers are used up; start from a smaller gtid_executed");
    gtids->first = gtids->next = gap.first;
    gtids->end = MKB_MIN(gap.end, MKB_MAX_GTID_NUMBER + 1);
    return true;
}

/* Its index, or the count if nobody holds it. */
static size_t find_held(const struct mkb_gtids *gtids, const struct mkb_gtid *gtid)
{
    size_t i = 0;

    while (i < gtids->held.count && !(gtids->held.items[i].number == gtid->number &&
                                      has_source(&gtids->held.items[i], &gtid->source)))
        i++;
    return i;
}

bool mkb_gtids_hold(struct mkb_gtids *gtids, const struct mkb_gtid *gtid, bool *executed,
                    struct mkb_error *err)
{
    if (!mkb_gtids_settle(gtids, err))
        return false;
    if (find_held(gtids, gtid) < gtids->held.count)
        return mkb_refuse(err, "another session holds this GTID, so a server would wait for it; "
                               "end that session's transaction first");
    *executed = mkb_gtid_set_has(&gtids->executed, gtid);
    return *executed || mkb_list_push(&gtids->held, *gtid, err);
}

void mkb_gtids_release(struct mkb_gtids *gtids, const struct mkb_gtid *gtid)
{
    size_t index = find_held(gtids, gtid);

    mkb_list_remove(&gtids->held, index);
    gtids->end = gtids->next; /* a lower number may be free now */
}

bool mkb_gtids_execute_held(struct mkb_gtids *gtids, const struct mkb_gtid *gtid,
                            struct mkb_error *err)
{
    mkb_gtids_release(gtids, gtid);
    return mkb_gtid_set_add(&gtids->executed, &gtid->source, gtid->number, gtid->number + 1, err);
}

bool mkb_gtids_add_unlogged(struct mkb_gtids *gtids, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_gtid_set given = {0}, added = {0};
    bool ok = mkb_gtids_settle(gtids, err) && mkb_gtid_set_parse(&given, text, err) &&
              mkb_gtid_set_subtract(&added, &given, &gtids->executed, err) &&
              mkb_gtid_set_add_all(&gtids->executed, &added, err) &&
              mkb_gtid_set_add_all(&gtids->unlogged, &added, err);

    mkb_gtid_set_free(&given);
    mkb_gtid_set_free(&added);
    return ok;
}

bool mkb_gtids_put_previous(struct mkb_gtids *gtids, struct mkb_buf *out, struct mkb_error *err)
{
    struct mkb_gtid_set logged = {0};
    bool ok = mkb_gtids_settle(gtids, err) &&
              mkb_gtid_set_subtract(&logged, &gtids->executed, &gtids->unlogged, err);

    if (ok)
        mkb_gtid_set_encode(out, &logged);
    mkb_gtid_set_free(&logged);
    return ok;
}
