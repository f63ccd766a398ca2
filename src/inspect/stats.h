/* What `stats` gathers from a log, and the two ways in which it reports that. */
#ifndef MKB_INSPECT_STATS_H
#define MKB_INSPECT_STATS_H

#include "base/map.h"
#include "inspect/printer.h"

struct mkb_table_stats {
    struct mkb_slice database, name;
    uint64_t bytes, events; /* of its table maps and rows events, as they are when decompressed */
    uint64_t rows[3];       /* by enum mkb_rows_kind */
};

struct mkb_type_stats {
    uint8_t type;
    uint64_t bytes, events, rows;
};

struct mkb_transaction_stats {
    const char *file;
    struct mkb_event_group group;
    uint64_t bytes, rows;
    uint32_t first_time, last_time;
};

/* The first `limit` transactions in some order. */
struct mkb_ranking {
    MKB_LIST(struct mkb_transaction_stats) list;
};

enum {
    MKB_PERIOD_COUNT = 24
};

struct mkb_period_stats {
    uint64_t bytes, transactions;
};

struct mkb_log_stats {
    struct mkb_log_totals totals;
    struct mkb_type_stats types[256];        /* in the end by bytes, the most first */
    MKB_LIST(struct mkb_table_stats) tables; /* likewise */
    struct mkb_ranking largest, longest;

    /* Transactions by the time of their end. The periods widen so that their number is enough. */
    struct mkb_period_stats periods[MKB_PERIOD_COUNT];
    uint64_t period_seconds;
    uint32_t first_time, last_time;
};

static inline size_t mkb_period_of(const struct mkb_log_stats *stats, uint32_t time)
{
    return time / stats->period_seconds - stats->first_time / stats->period_seconds;
}

void mkb_stats_print_text(struct mkb_buf *out, const struct mkb_log_stats *stats);
void mkb_stats_print_json(struct mkb_buf *out, const struct mkb_log_stats *stats);

#endif
