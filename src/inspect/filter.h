/* Applying a struct mkb_filter to the events of a log, in their order. */
#ifndef MKB_INSPECT_FILTER_H
#define MKB_INSPECT_FILTER_H

#include "binlog/reader.h"
#include "mkbinlog/inspect.h"

enum mkb_verdict {
    MKB_TAKE,
    MKB_OTHER_TABLE, /* it is in range, but about another database or table */
    MKB_OTHER_GTID,
    MKB_BEFORE_START,
    MKB_PAST_STOP, /* and so is all the rest */
};

struct mkb_sieve {
    const struct mkb_filter *filter;
    int64_t start_time, stop_time; /* seconds; the start falls to 0 once it is reached */
    struct mkb_gtid_choice {
        bool given;
        struct mkb_gtid_set mysql;
        struct mkb_maria_gtids maria;
    } include, exclude;
    bool takes_all, takes_group, is_early;
};

/* A wrong filter is MKB_USAGE. Free the sieve in either case. */
bool mkb_sieve_init(struct mkb_sieve *sieve, const struct mkb_filter *filter,
                    struct mkb_error *err);
void mkb_sieve_free(struct mkb_sieve *sieve);

enum mkb_verdict mkb_sieve_judge(struct mkb_sieve *sieve, const struct mkb_event *event);

static inline bool mkb_filter_names_tables(const struct mkb_filter *filter)
{
    return filter->database || filter->table_count;
}

/* Whether the event names a table or is a statement, as opposed to framing one. */
static inline bool mkb_event_is_subject(const struct mkb_event *event)
{
    return event->body.kind == MKB_BODY_TABLE_MAP || event->body.kind == MKB_BODY_ROWS ||
           (event->body.kind == MKB_BODY_QUERY && event->role == MKB_ROLE_STATEMENT);
}

#endif
