/* The Query event, and its status variables: the session's state that the statement needs. */
#ifndef MKB_BINLOG_QUERY_H
#define MKB_BINLOG_QUERY_H

#include "binlog/decoder.h"

/* In the order in which servers write them, which is not that of their codes. */
enum mkb_status_variable {
    MKB_STATUS_OPTIONS,                  /* code 0: MKB_OPTION_* */
    MKB_STATUS_SQL_MODE,                 /* 1 */
    MKB_STATUS_OLD_CATALOG,              /* 2: text */
    MKB_STATUS_CATALOG,                  /* 6: text */
    MKB_STATUS_AUTO_INCREMENT,           /* 3: increment | offset << 16 */
    MKB_STATUS_CHARSETS,                 /* 4: client | connection << 16 | server << 32 */
    MKB_STATUS_TIME_ZONE,                /* 5: text */
    MKB_STATUS_LC_TIME_NAMES,            /* 7 */
    MKB_STATUS_DATABASE_COLLATION,       /* 8 */
    MKB_STATUS_UPDATED_TABLES,           /* 9: a bitmap */
    MKB_STATUS_SOURCE_SIZE,              /* 10 */
    MKB_STATUS_INVOKER,                  /* 11: text, and `invoker_host` */
    MKB_STATUS_DATABASES,                /* 12: a count, and as text each name with its NUL */
    MKB_STATUS_MICROSECONDS,             /* 13 */
    MKB_STATUS_EXPLICIT_DEFAULTS,        /* 16 */
    MKB_STATUS_DDL_XID,                  /* 17 */
    MKB_STATUS_UTF8MB4_COLLATION,        /* 18 */
    MKB_STATUS_REQUIRE_PRIMARY_KEY,      /* 19 */
    MKB_STATUS_DEFAULT_TABLE_ENCRYPTION, /* 20 */
    MKB_STATUS_MARIA_MICROSECONDS,       /* 128 */
    MKB_STATUS_MARIA_XID,                /* 129 */
    MKB_STATUS_MARIA_ALTER_FLAGS,        /* 130: and `alter_sequence` */
    MKB_STATUS_MARIA_COLLATIONS,         /* 131: a count, and as text 4 bytes for each */
    MKB_STATUS_VARIABLE_COUNT
};

enum mkb_query_option {
    MKB_OPTION_AUTO_IS_NULL = 1 << 14,
    MKB_OPTION_NO_CHECK_CONSTRAINTS = 1 << 15, /* MariaDB */
    MKB_OPTION_NO_AUTOCOMMIT = 1 << 19,
    MKB_OPTION_EXPLICIT_DEFAULTS = 1 << 24, /* MariaDB */
    MKB_OPTION_NO_FOREIGN_KEY_CHECKS = 1 << 26,
    MKB_OPTION_NO_UNIQUE_CHECKS = 1 << 27,
    MKB_OPTION_IF_EXISTS = 1 << 28,      /* MariaDB */
    MKB_OPTION_INSERT_HISTORY = 1 << 30, /* MariaDB */
};

/* MariaDB's two-phase ALTER. Its commit or rollback names the transaction that started it. */
enum mkb_alter_flag {
    MKB_ALTER_START = 2,
    MKB_ALTER_COMMIT = 4,
    MKB_ALTER_ROLLBACK = 8,
    MKB_ALTER_IS_ENDED = MKB_ALTER_COMMIT | MKB_ALTER_ROLLBACK,
};

/* Counts of MKB_STATUS_DATABASES. */
enum {
    MKB_MOST_LISTED_DATABASES = 16,
    MKB_TOO_MANY_DATABASES = 254, /* no names follow */
};

/* Start it zeroed. */
struct mkb_query_status {
    uint32_t present; /* a bit for each enum mkb_status_variable */
    uint64_t number[MKB_STATUS_VARIABLE_COUNT];
    struct mkb_slice text[MKB_STATUS_VARIABLE_COUNT];
    struct mkb_slice invoker_host;
    uint64_t alter_sequence;
    struct mkb_slice unknown; /* from the first code that is not known, since its size is not */
};

static inline bool mkb_status_has(const struct mkb_query_status *status,
                                  enum mkb_status_variable variable)
{
    return status->present >> variable & 1;
}

static inline void mkb_status_set(struct mkb_query_status *status,
                                  enum mkb_status_variable variable, uint64_t number)
{
    status->present |= 1U << variable;
    status->number[variable] = number;
}

static inline void mkb_status_set_text(struct mkb_query_status *status,
                                       enum mkb_status_variable variable, struct mkb_slice text)
{
    status->present |= 1U << variable;
    status->text[variable] = text;
}

void mkb_query_status_encode(struct mkb_buf *out, const struct mkb_query_status *status);

/* Only the variables that are present are filled in. */
bool mkb_query_status_decode(struct mkb_decoder *decoder, struct mkb_query_status *status);

struct mkb_query {
    uint32_t thread_id, exec_time;
    uint16_t error_code;
    struct mkb_slice status; /* as mkb_query_status_encode made it */
    struct mkb_slice database;
    struct mkb_slice text; /* in Query_compressed, as mkb_put_deflated made it */

    /* Execute_load_query: where `text` names the file that earlier events carried. */
    bool loads;
    uint32_t file_id, file_name_start, file_name_end;
    uint8_t duplicates;
};

size_t mkb_query_size(const struct mkb_query *query);
uint8_t *mkb_query_store(uint8_t *at, const struct mkb_query *query);
void mkb_query_encode(struct mkb_buf *out, const struct mkb_query *query);

/* Without a visitor, this does not look into the status variables. */
bool mkb_query_decode(struct mkb_decoder *decoder, struct mkb_query *query);

#endif
