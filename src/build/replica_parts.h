/* The insides of a replica: its series of files, its receiver and its applier. */
#ifndef MKB_BUILD_REPLICA_PARTS_H
#define MKB_BUILD_REPLICA_PARTS_H

#include "base/spill.h"
#include "binlog/packer.h"
#include "binlog/reader.h"
#include "build/build.h"
#include "log/clock.h"
#include "log/domains.h"

struct mkb_replica_server {
    struct mkb_dialect dialect;
    struct mkb_settings settings;
    int64_t delay;
};

/*
 * A relay log or a binlog. Start it with `server`, `folder`, `base` and `sink`, and the rest
 * zeroed.
 */
struct mkb_series {
    const struct mkb_replica_server *server;
    const char *folder, *base;
    bool is_relay_log;
    struct mkb_directory_sink directory;
    struct mkb_sink sink;

    uint32_t number;
    uint64_t written; /* of the open file; `pending` follows */
    struct mkb_buf pending, body, index;
    struct mkb_gtid_set gtids; /* what the files so far hold */
    struct mkb_domains domains;
};

static inline uint64_t mkb_series_position(const struct mkb_series *series)
{
    return series->written + series->pending.size;
}

/* Opens the next file, with the events that start one. Times are in seconds. */
bool mkb_series_open(struct mkb_series *series, uint32_t time, struct mkb_error *err);
bool mkb_series_rotate(struct mkb_series *series, uint32_t time, struct mkb_error *err);

/* Closes the file, with a Stop event if `stops`, and writes the index. */
bool mkb_series_end(struct mkb_series *series, bool stops, uint32_t time, struct mkb_error *err);
void mkb_series_free(struct mkb_series *series);

/* An event that ends where it says, with a checksum if the server writes them. */
bool mkb_series_add_as_is(struct mkb_series *series, struct mkb_header header,
                          struct mkb_slice body, struct mkb_error *err);
/* The same, with its true end position. */
bool mkb_series_add(struct mkb_series *series, struct mkb_header header, struct mkb_slice body,
                    struct mkb_error *err);
bool mkb_series_copy(struct mkb_series *series, struct mkb_slice event, struct mkb_error *err);

/* Notes the group's GTID for the start of the next file. */
bool mkb_series_note_gtid(struct mkb_series *series, const struct mkb_event_group *group,
                          struct mkb_error *err);

struct mkb_receiver {
    struct mkb_series relay;
    struct mkb_header format_header; /* the source's latest format description */
    struct mkb_format format;
    bool follows_rotate; /* the source's last event was one */
};

/* `now` is the replica's clock, in seconds. */
bool mkb_receiver_take(struct mkb_receiver *receiver, const struct mkb_event *event, uint32_t now,
                       struct mkb_error *err);

/* A transaction's events, without checksums. All but the newest wait in a temporary file. */
struct mkb_replica_cache {
    struct mkb_buf newest, loaded;
    MKB_LIST(size_t) spilled; /* the size of each part in the file */
    uint64_t spilled_size, events;
    struct mkb_spill file;
    struct mkb_packer packer;
};

bool mkb_replica_cache_add(struct mkb_replica_cache *cache, struct mkb_header header,
                           struct mkb_slice body, struct mkb_error *err);
/* Makes the events one Transaction_payload event with this header. */
bool mkb_replica_cache_compress(struct mkb_replica_cache *cache, struct mkb_header header,
                                const struct mkb_replica_server *server, struct mkb_error *err);
/* Moves the events to the end of a binlog. */
bool mkb_replica_cache_flush(struct mkb_replica_cache *cache, struct mkb_series *binlog,
                             struct mkb_error *err);
void mkb_replica_cache_free(struct mkb_replica_cache *cache);

/* What an applier has done last, which shows in the BEGIN and COMMIT that it writes. */
enum mkb_applied {
    MKB_APPLIED_NOTHING,
    MKB_APPLIED_QUERY,
    MKB_APPLIED_ROWS,
};

struct mkb_applier {
    struct mkb_series binlog;
    struct mkb_clock clock;
    uint64_t last_sequence_number, next_xid, next_table_id;
    uint64_t source_starts;
    struct mkb_map tables; /* by database and name */
    struct mkb_arena arena;

    /* The transaction under way. The caller sets the first three. */
    int64_t now;
    bool lacks_engine; /* it could roll back, but ends in a COMMIT query: it changed nothing */
    struct mkb_dependency dependency;
    struct mkb_header gtid_header;
    struct mkb_gtid_event gtid;
    struct mkb_buf maria_gtid;
    struct mkb_replica_cache cache;
    enum mkb_applied applied;
    uint32_t last_time;
    struct mkb_buf begin; /* the source's event, until the first change shows what to write */
    struct mkb_buf held;  /* a statement's events before its first rows, with its maps reversed */
    size_t maps_at;
    struct mkb_buf body, status, text;
};

bool mkb_applier_take(struct mkb_applier *applier, const struct mkb_event *event,
                      struct mkb_error *err);
void mkb_applier_free(struct mkb_applier *applier);

/* Each adds a Query event to the cache, as the replica logs it. `next` is the first change. */
bool mkb_applier_begin(struct mkb_applier *applier, const struct mkb_event *next,
                       struct mkb_error *err);
bool mkb_applier_query(struct mkb_applier *applier, const struct mkb_event *event,
                       struct mkb_error *err);

#endif
