/* MySQL's GTIDs: those that have been executed, those that sessions hold, and the next free one. */
#ifndef MKB_LOG_GTIDS_H
#define MKB_LOG_GTIDS_H

#include "binlog/gtid_set.h"

/* A zeroed struct has none. */
struct mkb_gtids {
    struct mkb_gtid_set executed; /* but for the open run */
    struct mkb_gtid_set unlogged; /* executed, yet in no file: Previous_gtids leaves them out */
    MKB_LIST(struct mkb_gtid) held;

    /* The open run: of the free numbers of `source` before `end`, those before `next` are taken. */
    struct mkb_gtid_source source;
    uint64_t first, next, end;
};

void mkb_gtids_free(struct mkb_gtids *gtids);

/* Closes the open run, so that `executed` is whole and may be changed. */
bool mkb_gtids_settle(struct mkb_gtids *gtids, struct mkb_error *err);

bool mkb_gtids_open_run(struct mkb_gtids *gtids, const uint8_t uuid[MKB_UUID_SIZE],
                        const struct mkb_gtid_source *tagged, struct mkb_error *err);

/*
 * Executes the lowest number that is neither executed nor held, of the server's `uuid` and the tag
 * in `tagged`, which may be NULL. Settle before `uuid` changes.
 */
static inline bool mkb_gtids_generate(struct mkb_gtids *gtids, const uint8_t uuid[MKB_UUID_SIZE],
                                      const struct mkb_gtid_source *tagged, struct mkb_gtid *gtid,
                                      struct mkb_error *err)
{
    bool is_open = gtids->next < gtids->end &&
                   (tagged ? strcmp(tagged->tag, gtids->source.tag) == 0 : !gtids->source.tag[0]);

    if (!is_open && !mkb_gtids_open_run(gtids, uuid, tagged, err))
        return false;
    gtid->source = gtids->source;
    gtid->number = gtids->next++;
    return true;
}

/* Holds `gtid` for a session, unless it has been executed already. */
bool mkb_gtids_hold(struct mkb_gtids *gtids, const struct mkb_gtid *gtid, bool *executed,
                    struct mkb_error *err);
void mkb_gtids_release(struct mkb_gtids *gtids, const struct mkb_gtid *gtid);
bool mkb_gtids_execute_held(struct mkb_gtids *gtids, const struct mkb_gtid *gtid,
                            struct mkb_error *err);

/* SET GLOBAL gtid_purged. */
bool mkb_gtids_add_unlogged(struct mkb_gtids *gtids, struct mkb_slice text, struct mkb_error *err);

/* Appends the body of a Previous_gtids event. */
bool mkb_gtids_put_previous(struct mkb_gtids *gtids, struct mkb_buf *out, struct mkb_error *err);

#endif
