/*
 * The server's settings, by their real names. The struct holds no memory of its own: the server has
 * one, and a session starts with a copy. A setting that a version lacks holds the value that
 * describes what that version does, so code reads a field and never asks whether it exists.
 *
 * What is a session's running state is not here: timestamp, insert_id, last_insert_id,
 * pseudo_thread_id, gtid_next, gtid_seq_no, gtid_executed and gtid_purged.
 */
#ifndef MKB_DIALECT_SETTINGS_H
#define MKB_DIALECT_SETTINGS_H

#include "base/buf.h"
#include "dialect/sql_mode.h"

struct mkb_collation;

/* Each enum has the server's own order, so `SET name = 2` means what it means there. */
enum mkb_binlog_format {
    MKB_FORMAT_MIXED,
    MKB_FORMAT_STATEMENT,
    MKB_FORMAT_ROW
};
enum mkb_row_image {
    MKB_ROW_IMAGE_MINIMAL,
    MKB_ROW_IMAGE_NOBLOB,
    MKB_ROW_IMAGE_FULL
};
enum mkb_row_metadata {
    MKB_ROW_METADATA_NONE,
    MKB_ROW_METADATA_MINIMAL,
    MKB_ROW_METADATA_FULL
};
enum mkb_dependency_tracking {
    MKB_COMMIT_ORDER,
    MKB_WRITESET,
    MKB_WRITESET_SESSION
};
enum mkb_gtid_mode {
    MKB_GTID_MODE_OFF,
    MKB_GTID_MODE_OFF_PERMISSIVE,
    MKB_GTID_MODE_ON_PERMISSIVE,
    MKB_GTID_MODE_ON,
};
enum mkb_gtid_consistency {
    MKB_GTID_CONSISTENCY_OFF,
    MKB_GTID_CONSISTENCY_ON,
    MKB_GTID_CONSISTENCY_WARN,
};
enum mkb_isolation {
    MKB_READ_UNCOMMITTED,
    MKB_READ_COMMITTED,
    MKB_REPEATABLE_READ,
    MKB_SERIALIZABLE,
};
enum mkb_default_engine {
    MKB_DEFAULT_INNODB,
    MKB_DEFAULT_MYISAM
};

struct mkb_settings {
    /* Server-wide. A session's copy of these goes stale: read the server's. */
    uint8_t server_uuid[16];
    char log_bin[201];    /* the files' base name, with no folder */
    bool binlog_checksum; /* CRC32 */
    uint64_t max_binlog_size;
    uint64_t binlog_row_event_max_size; /* already rounded down to 256s */
    enum mkb_row_metadata binlog_row_metadata;
    enum mkb_gtid_mode gtid_mode; /* OFF in MariaDB, whose own GTIDs are always there */
    enum mkb_gtid_consistency enforce_gtid_consistency;
    enum mkb_dependency_tracking binlog_transaction_dependency_tracking;
    uint64_t binlog_transaction_dependency_history_size;
    bool log_bin_use_v1_row_events; /* true in MariaDB */
    bool log_bin_trust_function_creators;
    bool log_bin_compress;
    uint64_t log_bin_compress_min_len;
    bool mysql56_temporal_format;
    bool gtid_strict_mode;
    uint64_t lower_case_table_names;
    uint64_t innodb_autoinc_lock_mode;
    char default_authentication_plugin[32];

    /* A session's own. */
    uint64_t server_id; /* only MariaDB lets a session set it */
    uint64_t gtid_domain_id;
    enum mkb_binlog_format binlog_format;
    enum mkb_row_image binlog_row_image;
    bool binlog_row_value_options; /* PARTIAL_JSON */
    bool binlog_rows_query_log_events;
    bool binlog_annotate_row_events;
    bool binlog_transaction_compression;
    uint64_t binlog_transaction_compression_level_zstd;
    bool sql_log_bin;
    bool skip_parallel_replication;
    bool autocommit;
    bool foreign_key_checks;
    bool unique_checks;
    bool check_constraint_checks;
    bool innodb_strict_mode;
    bool sql_auto_is_null;
    bool sql_notes;
    bool sql_quote_show_create;
    bool sql_require_primary_key;
    bool sql_generate_invisible_primary_key;
    bool explicit_defaults_for_timestamp;
    bool default_table_encryption;
    bool xa_detach_on_prepare;
    uint64_t sql_mode;
    uint64_t auto_increment_increment, auto_increment_offset;
    uint64_t div_precision_increment;
    uint64_t max_allowed_packet;
    enum mkb_isolation transaction_isolation;
    enum mkb_default_engine default_storage_engine, default_tmp_storage_engine;
    char time_zone[65]; /* as @@time_zone reads: "+05:30", "SYSTEM" (UTC), "Europe/Rome" */
    char note_verbosity[48];

    /* character_set_X and collation_X are one field: a character set is its default collation. */
    const struct mkb_collation *character_set_client;
    const struct mkb_collation *character_set_results; /* may be NULL */
    const struct mkb_collation *collation_connection;
    const struct mkb_collation *collation_server;
    const struct mkb_collation *collation_database; /* the engine keeps it in step with USE */
    const struct mkb_collation *default_collation_for_utf8mb4;
};

/* The version's defaults, but for those that scenarios change: server_id 1, ROW, GTIDs, utf8mb4. */
void mkb_settings_init(struct mkb_settings *settings, const struct mkb_dialect *dialect);

/*
 * Sets an option as my.cnf or mysqld's command line would: dashes for underscores, `loose-` and
 * `skip-` prefixes, sizes such as 1G. A real option that cannot affect a log is accepted and
 * ignored. An unknown name (with the nearest one) or a wrong value is MKB_INVALID; `bad_name` then
 * says which of the two it was.
 */
bool mkb_settings_configure(struct mkb_settings *settings, const struct mkb_dialect *dialect,
                            struct mkb_slice name, struct mkb_slice value, bool *bad_name,
                            struct mkb_error *err);

/* After the last option: refuses combinations with which the server would not start. */
bool mkb_settings_check(const struct mkb_settings *settings, struct mkb_error *err);

enum mkb_setting_scope {
    MKB_SCOPE_SESSION,
    MKB_SCOPE_GLOBAL
};

/* What SQL assigns to a setting, or reads from one. */
struct mkb_setting_value {
    enum {
        MKB_SETTING_NULL,
        MKB_SETTING_NUMBER,
        MKB_SETTING_TEXT, /* also a bare word, such as ON or ROW */
        MKB_SETTING_DEFAULT,
    } kind;
    uint64_t number;
    bool negative; /* `number` is then the magnitude */
    struct mkb_slice text;
    bool is_switch; /* on reading: SHOW VARIABLES prints the number as ON or OFF */
};

/*
 * SQL's SET, with the server's error numbers (1193, 1228, 1229, 1231, 1232, 1238, 1115, 1273).
 * `settings` is the session's or, for MKB_SCOPE_GLOBAL, the server's; `global` is the server's,
 * which a session's DEFAULT copies. A failure changes nothing. The caller checks what depends on
 * state (no SET sql_log_bin in a transaction), resolves a time zone's name (1298), and acts on a
 * change (autocommit, binlog_checksum) by comparing the struct before and after.
 */
bool mkb_settings_set(struct mkb_settings *settings, const struct mkb_settings *global,
                      const struct mkb_dialect *dialect, enum mkb_setting_scope scope,
                      struct mkb_slice name, const struct mkb_setting_value *value,
                      struct mkb_error *err);

/*
 * SQL's @@name: from `session`, or from `global` for a server-wide setting. For @@global.name pass
 * the server's as both. Text is written to `scratch`, which the value borrows. Reading a setting
 * that is accepted but not kept (innodb_buffer_pool_size) is refused.
 */
bool mkb_settings_get(const struct mkb_settings *session, const struct mkb_settings *global,
                      const struct mkb_dialect *dialect, struct mkb_slice name,
                      struct mkb_setting_value *value, struct mkb_buf *scratch,
                      struct mkb_error *err);

/* The name of the nth setting that the dialect keeps, for SHOW VARIABLES; NULL after the last. */
const char *mkb_settings_name(const struct mkb_dialect *dialect, size_t index);

#endif
