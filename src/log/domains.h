/* MariaDB's binlog state: in each replication domain, the last GTID of each server. */
#ifndef MKB_LOG_DOMAINS_H
#define MKB_LOG_DOMAINS_H

#include "binlog/maria_gtid.h"
#include "log/hash_order.h"

/* A zeroed struct has none. */
struct mkb_domains {
    struct mkb_hash_order by_id;
    struct mkb_arena arena;
    /* The open file's Gtid_list, then the first GTID of each writer that is new since. */
    struct mkb_maria_gtids in_file;
};

void mkb_domains_free(struct mkb_domains *domains);

/* The highest sequence number in a domain, or 0. */
uint64_t mkb_domains_highest(const struct mkb_domains *domains, uint32_t id);

/* Records a GTID. A sequence number of 0 becomes the domain's next. */
bool mkb_domains_log(struct mkb_domains *domains, struct mkb_maria_gtid *gtid,
                     struct mkb_error *err);

/* Records each GTID of a list such as "0-1-5,1-2-7". */
bool mkb_domains_load(struct mkb_domains *domains, struct mkb_slice text, struct mkb_error *err);

/* Makes `in_file` the Gtid_list of a new file. */
bool mkb_domains_open_file(struct mkb_domains *domains, struct mkb_error *err);

/*
 * A server that starts again reads its state back, which changes the order: from a list that it
 * saved, or after a crash from the last file.
 */
bool mkb_domains_reload(struct mkb_domains *domains, bool crashed, struct mkb_error *err);

/* Appends the state, in the order of a Gtid_list event. */
bool mkb_domains_list(const struct mkb_domains *domains, struct mkb_maria_gtids *gtids,
                      struct mkb_error *err);

#endif
