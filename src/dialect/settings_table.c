/* The settings that are kept: names, values, scopes, versions and defaults. */
#include "dialect/settings_table.h"

#include "dialect/charset.h"

#define FIELD(field) offsetof(struct mkb_settings, field), sizeof(((struct mkb_settings *)0)->field)
#define OWN(field) #field, FIELD(field)

#define START MKB_AT_START
#define GLOBAL (MKB_AT_START | MKB_IN_GLOBAL)
#define ANYWHERE (MKB_AT_START | MKB_IN_GLOBAL | MKB_IN_SESSION)
#define RUNNING (MKB_IN_GLOBAL | MKB_IN_SESSION)

/* clang-format off */
#define ALL {ALWAYS, ALWAYS}
#define MYSQL {ALWAYS, NEVER}
#define MARIADB {NEVER, ALWAYS}
#define MYSQL_SINCE(major, minor, patch) {SINCE(major, minor, patch), NEVER}
#define MARIADB_SINCE(major, minor, patch) {NEVER, SINCE(major, minor, patch)}
#define SWITCH .type = MKB_AS_SWITCH, .choices = "OFF,ON"
#define CHOICE(list) .type = MKB_AS_CHOICE, .choices = (list)
#define GIB (UINT64_C(1) << 30)
#define ISOLATION CHOICE("READ-UNCOMMITTED,READ-COMMITTED,REPEATABLE-READ,SERIALIZABLE")
#define ENGINES CHOICE("InnoDB,MyISAM,!MEMORY,!Aria,!ARCHIVE,!BLACKHOLE,!CSV")

const struct mkb_setting mkb_setting_table[] = {
    {OWN(server_id), GLOBAL, MYSQL, MKB_AS_NUMBER, 0, UINT32_MAX},
    {OWN(server_id), ANYWHERE, MARIADB, MKB_AS_NUMBER, 1, UINT32_MAX},
    {OWN(server_uuid), START, MYSQL, MKB_AS_UUID},
    {OWN(log_bin), START, ALL, MKB_AS_BASE_NAME},
    {OWN(max_binlog_size), GLOBAL, ALL, MKB_AS_SIZE, 4096, GIB, 4096},
    {OWN(binlog_checksum), GLOBAL, ALL, CHOICE("NONE,CRC32")},
    {OWN(binlog_format), ANYWHERE, ALL, CHOICE("MIXED,STATEMENT,ROW")},
    {OWN(binlog_row_image), ANYWHERE, ALL, CHOICE("MINIMAL,NOBLOB,FULL,!FULL_NODUP")},
    {OWN(binlog_row_event_max_size), START, ALL, MKB_AS_SIZE, 256, UINT32_MAX, 256},
    {OWN(binlog_row_metadata), GLOBAL, MYSQL_SINCE(8, 0, 1), CHOICE("MINIMAL,FULL"),
     .least = MKB_ROW_METADATA_MINIMAL},
    {OWN(binlog_row_metadata), GLOBAL, MARIADB_SINCE(10, 5, 0), CHOICE("NO_LOG,MINIMAL,FULL")},
    {OWN(binlog_row_value_options), ANYWHERE, MYSQL_SINCE(8, 0, 3), CHOICE(",PARTIAL_JSON")},
    {OWN(binlog_rows_query_log_events), ANYWHERE, MYSQL, SWITCH},
    {OWN(binlog_annotate_row_events), ANYWHERE, MARIADB, SWITCH},
    {OWN(binlog_transaction_compression), ANYWHERE, MYSQL_SINCE(8, 0, 20), SWITCH},
    {OWN(binlog_transaction_compression_level_zstd), ANYWHERE, MYSQL_SINCE(8, 0, 20),
     MKB_AS_NUMBER, 1, 22},
    {OWN(binlog_transaction_dependency_tracking), GLOBAL, {BETWEEN(V(5, 7, 22), V(8, 4, 0)), NEVER},
     CHOICE("COMMIT_ORDER,WRITESET,WRITESET_SESSION")},
    {OWN(binlog_transaction_dependency_history_size), GLOBAL, MYSQL_SINCE(5, 7, 22), MKB_AS_NUMBER,
     1, 10000000},
    {OWN(log_bin_use_v1_row_events), GLOBAL, {BEFORE(8, 3, 0), NEVER}, SWITCH},
    {OWN(log_bin_trust_function_creators), GLOBAL, ALL, SWITCH},
    {OWN(log_bin_compress), GLOBAL, MARIADB, SWITCH},
    {OWN(log_bin_compress_min_len), GLOBAL, MARIADB, MKB_AS_NUMBER, 10, 1024},
    {OWN(sql_log_bin), MKB_IN_SESSION, ALL, SWITCH},

    {OWN(gtid_mode), GLOBAL, MYSQL, CHOICE("OFF,OFF_PERMISSIVE,ON_PERMISSIVE,ON")},
    {OWN(enforce_gtid_consistency), GLOBAL, MYSQL, CHOICE("OFF,ON,WARN")},
    {OWN(gtid_domain_id), ANYWHERE, MARIADB, MKB_AS_NUMBER, 0, UINT32_MAX},
    {OWN(gtid_strict_mode), GLOBAL, MARIADB, SWITCH},
    {OWN(skip_parallel_replication), MKB_IN_SESSION, MARIADB, SWITCH},

    {OWN(autocommit), ANYWHERE, ALL, SWITCH},
    {OWN(transaction_isolation), ANYWHERE, ALL, ISOLATION},
    {"tx_isolation", FIELD(transaction_isolation), RUNNING, {BEFORE(8, 0, 3), ALWAYS}, ISOLATION},
    {OWN(xa_detach_on_prepare), ANYWHERE, MYSQL_SINCE(8, 0, 29), SWITCH},

    {OWN(sql_mode), ANYWHERE, ALL, MKB_AS_SQL_MODE},
    {OWN(time_zone), ANYWHERE, ALL, MKB_AS_TIME_ZONE},
    {"default_time_zone", FIELD(time_zone), START, ALL, MKB_AS_TIME_ZONE, .is_alias = true},
    {OWN(foreign_key_checks), ANYWHERE, ALL, SWITCH},
    {OWN(unique_checks), ANYWHERE, ALL, SWITCH},
    {OWN(check_constraint_checks), ANYWHERE, MARIADB, SWITCH},
    {OWN(innodb_strict_mode), ANYWHERE, ALL, SWITCH},
    {OWN(sql_auto_is_null), ANYWHERE, ALL, SWITCH},
    {OWN(sql_notes), ANYWHERE, ALL, SWITCH},
    {OWN(note_verbosity), ANYWHERE, MARIADB_SINCE(10, 6, 16), MKB_AS_TEXT},
    {OWN(sql_quote_show_create), ANYWHERE, ALL, SWITCH},
    {OWN(sql_require_primary_key), ANYWHERE, MYSQL_SINCE(8, 0, 13), SWITCH},
    {OWN(sql_generate_invisible_primary_key), ANYWHERE, MYSQL_SINCE(8, 0, 30), SWITCH},
    {OWN(explicit_defaults_for_timestamp), ANYWHERE, ALL, SWITCH},
    {OWN(default_table_encryption), ANYWHERE, MYSQL_SINCE(8, 0, 16), SWITCH},
    {OWN(auto_increment_increment), ANYWHERE, ALL, MKB_AS_NUMBER, 1, UINT16_MAX},
    {OWN(auto_increment_offset), ANYWHERE, ALL, MKB_AS_NUMBER, 1, UINT16_MAX},
    {OWN(innodb_autoinc_lock_mode), START, ALL, MKB_AS_NUMBER, 0, 2},
    {OWN(div_precision_increment), ANYWHERE, ALL, MKB_AS_NUMBER, 0, 30},
    {OWN(max_allowed_packet), GLOBAL, ALL, MKB_AS_SIZE, 1024, GIB, 1024},
    {OWN(lower_case_table_names), START, ALL, MKB_AS_NUMBER, 0, 2},
    {OWN(mysql56_temporal_format), GLOBAL, MARIADB, SWITCH},
    {OWN(default_storage_engine), ANYWHERE, ALL, ENGINES},
    {"storage_engine", FIELD(default_storage_engine), RUNNING, MARIADB, ENGINES, .is_alias = true},
    {OWN(default_tmp_storage_engine), ANYWHERE, ALL, ENGINES},
    {OWN(default_authentication_plugin), START, {BEFORE(8, 4, 0), NEVER}, MKB_AS_NAME,
     .choices = "mysql_native_password,sha256_password,caching_sha2_password"},

    {OWN(character_set_client), RUNNING, ALL, MKB_AS_CHARSET},
    {OWN(character_set_results), RUNNING, ALL, MKB_AS_CHARSET},
    {"character_set_connection", FIELD(collation_connection), RUNNING, ALL, MKB_AS_CHARSET},
    {"character_set_database", FIELD(collation_database), RUNNING, ALL, MKB_AS_CHARSET},
    {"character_set_server", FIELD(collation_server), ANYWHERE, ALL, MKB_AS_CHARSET},
    {OWN(collation_connection), RUNNING, ALL, MKB_AS_COLLATION},
    {OWN(collation_database), RUNNING, ALL, MKB_AS_COLLATION},
    {OWN(collation_server), ANYWHERE, ALL, MKB_AS_COLLATION},
    {OWN(default_collation_for_utf8mb4), ANYWHERE, MYSQL_SINCE(8, 0, 11), MKB_AS_COLLATION},
    {NULL},
};

#define IN(...) mkb_dialect_within(dialect, (const struct mkb_version_range[2])__VA_ARGS__)
/* clang-format on */

/* What MySQL 8.0 starts with. */
static const struct mkb_settings common_defaults = {
    .server_uuid = {0x3e, 0x11, 0xfa, 0x47, 0x71, 0xca, 0x11, 0xe1, 0x9e, 0x33, 0xc8, 0x0a, 0xa9,
                    0x42, 0x95, 0x62},
    .log_bin = "mysql-bin",
    .binlog_checksum = true,
    .max_binlog_size = GIB,
    .binlog_row_event_max_size = 8192,
    .binlog_row_metadata = MKB_ROW_METADATA_MINIMAL,
    .gtid_mode = MKB_GTID_MODE_ON,
    .enforce_gtid_consistency = MKB_GTID_CONSISTENCY_ON,
    .binlog_transaction_dependency_history_size = 25000,
    .log_bin_compress_min_len = 256,
    .mysql56_temporal_format = true,
    .innodb_autoinc_lock_mode = 2,
    .default_authentication_plugin = "caching_sha2_password",
    .server_id = 1,
    .binlog_format = MKB_FORMAT_ROW,
    .binlog_row_image = MKB_ROW_IMAGE_FULL,
    .binlog_transaction_compression_level_zstd = 3,
    .sql_log_bin = true,
    .autocommit = true,
    .foreign_key_checks = true,
    .unique_checks = true,
    .check_constraint_checks = true,
    .innodb_strict_mode = true,
    .sql_notes = true,
    .sql_quote_show_create = true,
    .sql_mode = MKB_MODE_ONLY_FULL_GROUP_BY | MKB_MODE_STRICT_TRANS_TABLES |
                MKB_MODE_NO_ZERO_IN_DATE | MKB_MODE_NO_ZERO_DATE |
                MKB_MODE_ERROR_FOR_DIVISION_BY_ZERO | MKB_MODE_NO_ENGINE_SUBSTITUTION,
    .auto_increment_increment = 1,
    .auto_increment_offset = 1,
    .div_precision_increment = 4,
    .max_allowed_packet = 64 << 20,
    .transaction_isolation = MKB_REPEATABLE_READ,
    .time_zone = "+00:00",
    .note_verbosity = "basic,explain",
};

void mkb_settings_init(struct mkb_settings *settings, const struct mkb_dialect *dialect)
{
    const struct mkb_collation *utf8mb4 = mkb_charset_default(dialect, mkb_charset_utf8());

    *settings = common_defaults;
    if (!IN(MYSQL_SINCE(8, 0, 0))) {
        settings->sql_mode |= MKB_MODE_NO_AUTO_CREATE_USER;
        settings->binlog_row_metadata = MKB_ROW_METADATA_NONE;
        settings->innodb_autoinc_lock_mode = 1;
        settings->max_allowed_packet = 4 << 20;
        memcpy(settings->default_authentication_plugin, "mysql_native_password",
               sizeof "mysql_native_password");
    }
    if (IN(MARIADB)) {
        settings->sql_mode &=
            ~(MKB_MODE_ONLY_FULL_GROUP_BY | MKB_MODE_NO_ZERO_IN_DATE | MKB_MODE_NO_ZERO_DATE);
        settings->gtid_mode = MKB_GTID_MODE_OFF;
        settings->enforce_gtid_consistency = MKB_GTID_CONSISTENCY_OFF;
        settings->log_bin_use_v1_row_events = true;
        settings->binlog_annotate_row_events = true;
        settings->max_allowed_packet = 16 << 20;
    }
    if (IN(MYSQL_SINCE(8, 3, 0)))
        settings->binlog_transaction_dependency_tracking = MKB_WRITESET;
    if (IN(MYSQL_SINCE(9, 5, 0)))
        settings->binlog_transaction_dependency_history_size = 10000000;
    settings->xa_detach_on_prepare = IN(MYSQL_SINCE(8, 0, 29));
    settings->explicit_defaults_for_timestamp = IN({SINCE(8, 0, 2), SINCE(10, 10, 0)});

    settings->character_set_client = settings->character_set_results = utf8mb4;
    settings->collation_connection = settings->default_collation_for_utf8mb4 = utf8mb4;
    settings->collation_server = settings->collation_database =
        IN({SINCE(8, 0, 1), SINCE(11, 6, 0)}) ? utf8mb4
                                              : mkb_collation_by_id(MKB_LATIN1_SWEDISH_CI);
}
