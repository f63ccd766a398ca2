/* The insides of a log, its sessions and its tables. Only this folder includes it. */
#ifndef MKB_LOG_STATE_H
#define MKB_LOG_STATE_H

#include "base/units.h"
#include "binlog/gtid_event.h"
#include "log/clock.h"
#include "log/domains.h"
#include "log/gtids.h"
#include "log/output.h"

/* No reader takes a larger event. */
#define MKB_MAX_LOGGED_EVENT_SIZE (UINT32_C(1) << 30)

struct mkb_compressor;

/* The rows event that a cache ends in, while rows may join it. */
struct mkb_open_rows {
    const struct mkb_log_table *table; /* NULL if there is none */
    enum mkb_log_operation operation;
    uint16_t flags;
    uint64_t partitions; /* the extra data */
    size_t at;           /* of its header, among the open chunk's bytes */
    size_t head_size, body_size;
    bool is_shaped; /* its bitmaps are not those of all columns */
    bool deflates;
};

/* A group of events in the making. */
struct mkb_pending {
    struct mkb_cache cache;
    struct mkb_group_content content;
    struct mkb_open_rows open_rows;
    bool has_ddl;
};

/* The events before the rows of a transaction's first statement. */
struct mkb_opening {
    uint64_t size, events; /* 0 if the latest statement has none */
    int64_t second;        /* the start of the one that they show */
};

struct mkb_log {
    struct mkb_log_options options;
    bool has[MKB_TRAIT_COUNT]; /* the dialect's traits */
    struct mkb_settings settings;
    struct mkb_output output;
    struct mkb_compressor *compressor; /* NULL until it is needed */
    bool compressing;                  /* it has transactions that have not landed */

    char file[sizeof((struct mkb_settings *)0)->log_bin + 16];
    uint64_t file_number, file_count;
    uint64_t opening_size; /* of the events that open the file */
    bool is_open;
    bool crashed;           /* the last file still has its in-use flag */
    bool owes_checkpoint;   /* MariaDB has yet to say that the earlier file is not needed */
    uint64_t tears_next;    /* bytes that the next commit is to lose, */
    uint64_t bytes_to_tear; /* and the same once that is under way */
    struct mkb_buf index;

    struct mkb_gtids gtids;
    struct mkb_domains domains;
    struct mkb_gtid_event gtid_event; /* the latest, whose constant fields the next one keeps */
    struct mkb_clock clock;
    uint64_t commits; /* since the server started; the clock lags it while `compressing` */
    uint64_t rows;

    struct mkb_pending alone; /* a group of one statement, which lands at once */
    uint64_t boot, next_table_id;
    MKB_LIST(struct mkb_log_session *) sessions;
    struct mkb_arena tables;

    /* Each call's own, to reuse their memory. */
    struct mkb_buf body, text, rendered, images, bitmaps;
    MKB_LIST(struct mkb_slice) fields;
};

struct mkb_log_table {
    struct mkb_log_table_definition definition;
    uint64_t id, boot;    /* it has no id unless `boot` is the log's */
    struct mkb_slice map; /* the Table_map's body, for `metadata`; its id and flags are not set */
    enum mkb_row_metadata metadata;
    const uint8_t *all_columns;
    /* By key, then by reference; NULL for a key that is not unique. */
    struct mkb_key_space **spaces;
};

struct mkb_log_session {
    struct mkb_log *log;
    const struct mkb_settings *settings;
    void *owner;
    size_t index; /* among the log's sessions */
    uint32_t server_id;

    struct mkb_pending transaction;
    struct mkb_pending statement; /* changes of tables without transactions */
    int64_t statement_time;
    bool in_statement; /* it has written to `transaction` since `statement_start` */
    struct mkb_log_mark statement_start;
    struct mkb_opening opening;
    bool joined;      /* the log takes part in the transaction, so savepoints show */
    bool has_written; /* for a statement of the transaction that succeeded */
    bool in_xa;
    struct mkb_log_xa xa;

    MKB_LIST(struct mkb_key_range) keys;
    struct mkb_dependency dependency; /* `keys` is set at the commit */
    uint64_t last_sequence_number;

    enum mkb_log_gtid_state gtid_state;
    struct mkb_gtid gtid_next; /* for AUTOMATIC, only the tag; for ANONYMOUS, zeros */
    uint64_t gtid_seq_no;
};

static inline bool mkb_log_check_event_size(uint64_t body_size, struct mkb_error *err)
{
    return body_size <= MKB_MAX_LOGGED_EVENT_SIZE - MKB_HEADER_SIZE - MKB_CHECKSUM_SIZE ||
           mkb_fail(err, MKB_INVALID,
                    "this needs an event of over 1 GiB, which no server or client can read");
}

static inline uint32_t mkb_log_seconds(int64_t time)
{
    return (uint32_t)((uint64_t)time / MKB_MICROS_PER_SECOND);
}

static inline uint32_t mkb_log_server_id(const struct mkb_log_session *session)
{
    const struct mkb_log *log = session->log;

    if (session->server_id)
        return session->server_id;
    return (uint32_t)(log->has[MKB_GTIDS_HAVE_DOMAINS] ? session->settings : &log->settings)
        ->server_id;
}

/* The header of an event that goes through a session's cache. */
static inline struct mkb_header mkb_log_cached_header(const struct mkb_log_session *session,
                                                      uint8_t type, int64_t time, uint16_t flags)
{
    return (struct mkb_header){
        .time = mkb_log_seconds(time),
        .type = type,
        .server_id = mkb_log_server_id(session),
        .end_position = session->log->has[MKB_CACHED_EVENTS_MAY_END_AT_ZERO] ? MKB_END_AT_ZERO : 0,
        .flags = flags,
    };
}

static inline bool mkb_log_holds_gtid(const struct mkb_log_session *session)
{
    return session->gtid_state == MKB_LOG_GTID_HELD && session->gtid_next.number;
}

static inline struct mkb_pending *mkb_log_pending(struct mkb_log_session *session,
                                                  bool transactional)
{
    /* The rows of CREATE TABLE ... SELECT stay with its DDL. */
    return transactional || session->transaction.has_ddl ? &session->transaction
                                                         : &session->statement;
}

#endif
