#include "fuzz/ingredients.h"

#include "base/slice.h"

/* clang-format off */
#define UUID_A "3e11fa47-71ca-11e1-9e33-c80aa9429562"
#define UUID_B "ffffffff-0000-4000-8000-00000000000~"

static const struct mkb_ingredient settings[] = {
    {NULL, "binlog_checksum: NONE"},
    {NULL, "binlog_row_image: <MINIMAL|NOBLOB>"},
    {NULL, "binlog_row_metadata: <FULL|FULL|MINIMAL>"},
    {NULL, "binlog_row_event_max_size: 256"},
    {NULL, "binlog_rows_query_log_events: ON"},
    {NULL, "binlog_annotate_row_events: OFF"},
    {NULL, "binlog_transaction_compression: ON"},
    {NULL, "log_bin_compress: ON\nlog_bin_compress_min_len: <10|100>"},
    {NULL, "gtid_mode: OFF\nenforce_gtid_consistency: OFF"},
    {NULL, "gtid_executed: " UUID_A ":<1|1-9|1-5:9-4294967296><|," UUID_B ":7:9>"},
    {NULL, "gtid_executed: " UUID_A ":<|1-4:>t:1-3:5<|:<32*u>:1>"},
    {NULL, "gtid_executed: 0-1-<1|4294967296><|,7-4294967295-9>"},
    {NULL, "gtid_domain_id: <1|4294967295>"},
    {NULL, "server_id: <2|2147483648|4294967295>"},
    {NULL, "log_bin: <b|binlog|host.example-bin>"},
    {NULL, "time_zone: '<+05:30|-08:00|SYSTEM>'"},
    {NULL, "sql_mode: <''|ANSI|TRADITIONAL|ALLOW_INVALID_DATES>"},
    {NULL, "character_set_server: <latin1|utf8mb4|utf8|gbk|binary>"},
    {NULL, "auto_increment_increment: <2|65535>\nauto_increment_offset: 2"},
    {NULL, "<foreign_key_checks|unique_checks>: OFF"},
    {NULL, "default_storage_engine: MyISAM"},
    {0},
};

/* IGNORE turns what is too large into the greatest value of the type, whatever its size. */
#define SIGN "<| UNSIGNED>"
#define INTEGERS "<0|1|-1|~~|-~~|128|32768|2147483648|9223372036854775808|-9<20*9>|9<20*9>>"
#define REALS "0|1|-1|0.1|~~.~~|-~.~e~|16777216|3.402823466e38|-1.175494351e-38|1e-45"
#define CHARSET                                                                                    \
    "<||| CHARACTER SET <utf8mb4|utf8mb4|utf8|latin1|ascii|ucs2|utf16|utf32|gbk|sjis|cp1251>|"     \
    " COLLATE utf8mb4_bin>"
#define LENGTHS "<127|128|250|251|255|256|300>"
#define TEXTS "<''|'a'|'word ~~'|' a '|'\\0\\r\\n\\\\\"'''|'é'|'木€'|'😀'|REPEAT('z', " LENGTHS ")>"
#define BYTES "<''|x'00'|x'ff'|x'fe62696e'|x'6100'|x'~~c3~~'|REPEAT(x'ff', " LENGTHS ")>"
#define DIGITS "(<0|1|2|3|4|5|6>)"
#define FRACTION "<|.000001|.5|.~~~~~~>"
#define MOMENTS "'0000-00-00 00:00:00'|'2024-02-29 12:3~:5~" FRACTION "'|'2038-01-19 03:14:07'"
#define TIMES "<'00:00:00'|'838:59:59'|'-838:59:59'|'1~:2~:3~" FRACTION "'|'-00:00:00.~1'|"        \
              "'-01:02:03" FRACTION "'|'24:00:00'>"
#define JSON_SCALARS                                                                               \
    "null|true|false|0|-32768|32768|-2147483649|4294967295|9223372036854775807|"                   \
    "18446744073709551615|-~.~5|1e300|\"\"|\"é\\\\n\"|\"<127*a>\"|\"<128*a>\""
#define SHAPE(type, text) "geometry", type, "ST_GeomFromText('" text "'<|, 3857>)"
#define RING "(0 0,9 0,9 9,0 0)"

static const struct mkb_ingredient columns[] = {
    {"tinyint", "TINYINT" SIGN, INTEGERS},
    {"smallint", "SMALLINT" SIGN, INTEGERS},
    {"mediumint", "MEDIUMINT" SIGN, INTEGERS},
    {"int", "INT<| UNSIGNED|(5) ZEROFILL>", INTEGERS},
    {"bigint", "BIGINT" SIGN, INTEGERS},
    {"decimal", "DECIMAL(<1,0|2,2|5,2|9,0|10,1|10,3|12,4|10,5|18,9|8,6|22,7|16,8|30,30|65,0|65,30>)",
     "<0|1|-1|-0.5|~~.~~|-~~~~~~~~~~.~~~~~~~~~~|0.<29*0>1|<65*9>|-<65*9>>"},
    {"float", "FLOAT<|| UNSIGNED>", "<" REALS ">"},
    {"double", "DOUBLE", "<" REALS "|1.7976931348623157e308|5e-324>"},
    {"bit", "BIT(<1|7|8|9|16|17|25|33|41|49|63|64>)", "<0|1|b'101'|~~~~~|x'ffffffffffffffff'>"},
    {"year", "YEAR", "<0|1901|2000|20~~|2155>"},
    {"char", "CHAR(<0|1|10|63|64|85|86|255>)" CHARSET, TEXTS},
    {"varchar", "VARCHAR(<0|1|20|63|64|255|256|1000>)" CHARSET, TEXTS},
    {"text", "<TINYTEXT|TEXT|MEDIUMTEXT|LONGTEXT>" CHARSET, TEXTS},
    {"binary", "BINARY(<0|1|16|255>)", BYTES},
    {"varbinary", "VARBINARY(<0|8|255|256>)", BYTES},
    {"blob", "<TINYBLOB|BLOB|MEDIUMBLOB|LONGBLOB>", BYTES},
    {"enum", "ENUM('a'<|,'','é'|<9*,'e#'>|<254*,'e#'>|<255*,'e#'>>)"
             "<| CHARACTER SET <latin1|utf8mb4>>", "<'a'|2|3|255|256|'none'>"},
    {"set", "SET('a'<|<7*,'s#'>|<8*,'s#'>|<16*,'s#'>|<24*,'s#'>|<32*,'s#'>|<63*,'s#'>>)"
            "<| CHARACTER SET <latin1|utf8mb4>>", "<''|'a'|'a,s7'|~~~|18446744073709551615>"},
    {"date", "DATE", "<'0000-00-00'|'2024-00-00'|'1000-01-01'|'1969-12-31'|'2024-02-29'|'9999-12-31'>"},
    {"time", "TIME" DIGITS, TIMES},
    {"datetime", "DATETIME" DIGITS, "<" MOMENTS "|'1000-01-01 00:00:00'|'1969-12-31 23:59:59"
                                    FRACTION "'|'2024-00-00 00:00:00'|'9999-12-31 23:59:59'>"},
    {"timestamp", "TIMESTAMP" DIGITS, "<" MOMENTS "|'1970-01-01 00:00:01'>"},
    {"json", "JSON", "'<" JSON_SCALARS "|{}|[]|{\"\": [[{}]]}|[<99*[><99*]>]>'"},
    {"json", "JSON", "'<[1, <" JSON_SCALARS ">]|{\"k\": <" JSON_SCALARS ">, \"é\": [~]}>'"},
    {"json", "JSON", "JSON_ARRAY(<~~.~~|-0.000000001|DATE '2024-02-29'|TIME '1~:02:03.5'|"
                     "TIME '-838:59:59'|TIME '00:00:00'|TIMESTAMP '2024-02-29 01:02:03.4'|"
                     "CAST(~ AS UNSIGNED)|CAST(4294967295 AS UNSIGNED)>)"},
    {"json", "JSON", "CAST(<1.50|x'cafe'|DATE '1000-01-01'|CAST(~ AS UNSIGNED)|CAST(0 AS DATETIME)|"
                     "CAST(70000 AS UNSIGNED)> AS JSON)"},
    {SHAPE("<GEOMETRY|POINT>", "POINT(<0 0|-~.5 1e300>)")},
    {SHAPE("LINESTRING", "LINESTRING(0 0,1 ~)")},
    {SHAPE("POLYGON", "POLYGON(" RING ")")},
    {SHAPE("GEOMETRY", "<MULTIPOINT(1 1,2 2)|MULTILINESTRING((0 0,1 1))|MULTIPOLYGON((" RING "))>")},
    {SHAPE("GEOMETRYCOLLECTION", "GEOMETRYCOLLECTION(POINT(1 1),LINESTRING(0 0,1 1))")},
    {"vector", "VECTOR<|(3)|(300)>", "STRING_TO_VECTOR('[<0|1.5,-~,3e38>]')"},
    {"uuid", "UUID", "'<00000000-0000-0000-0000-000000000000|" UUID_A "|" UUID_B ">'"},
    {"inet6", "INET6", "'<::|::1|2001:db8::|::ffff:192.0.2.~>'"},
    {"inet4", "INET4", "'<0.0.0.0|192.0.2.~|255.255.255.255>'"},
    {0},
};

#define FULL_METADATA "SET GLOBAL binlog_row_metadata = FULL\n"
#define XA(id, end)                                                                                \
    "CREATE TABLE IF NOT EXISTS b1 (i INT) ENGINE=InnoDB\nXA START " id                            \
    "\nINSERT INTO b1 VALUES (1)\nXA END " id "\n" end
#define LARGE_JSON "REPEAT('x', 65536), 'n', <1|70000|CAST(70000 AS UNSIGNED)>"

static const struct mkb_ingredient stories[] = {
    /* Transactions */
    {"int", "CREATE TABLE a1 (i INT)\nCREATE TABLE a2 (i INT)\nBEGIN\nINSERT INTO a1 VALUES (1)\n"
            "<|SAVEPOINT s\n>INSERT INTO a2 VALUES (2)\n<COMMIT|COMMIT AND CHAIN\nCOMMIT>"},
    {"int", XA("'g'", "XA COMMIT 'g' ONE PHASE")},
    {"int", XA("'h', '<64*b>', 7", "XA PREPARE 'h', '<64*b>', 7\nXA <COMMIT|ROLLBACK> 'h', '<64*b>', 7")},
    {"int", "CREATE TABLE c1 (i INT) ENGINE=MyISAM\nINSERT INTO c1 VALUES (1)"},
    {NULL, "SET GTID_NEXT = '" UUID_B ":<1|4294967296|9223372036854775806>'\nBEGIN\nCOMMIT\n"
           "SET GTID_NEXT = AUTOMATIC"},
    {NULL, "SET GTID_NEXT = '" UUID_A ":<t|<32*t>>:<1|300|9223372036854775806>'\nBEGIN\nCOMMIT\n"
           "SET GTID_NEXT = AUTOMATIC"},
    {NULL, "SET skip_parallel_replication = ON\nCREATE DATABASE d0"},

    /* Statements, and their status variables */
    {"int", "SET binlog_format = STATEMENT\nCREATE TABLE d1 (i INT AUTO_INCREMENT KEY, j INT)\n"
            "INSERT INTO d1 (j) VALUES (1)\nINSERT INTO d1 (j) VALUES (LAST_INSERT_ID())\n"
            "SET binlog_format = ROW"},
    {"datetime", "SET binlog_format = STATEMENT\nCREATE TABLE e1 (d DATETIME(6))\n"
                 "INSERT INTO e1 VALUES (NOW(6))\nSET binlog_format = ROW"},
    {NULL, "CREATE DATABASE <f1|`é 木`|<64*f>><| CHARACTER SET koi8r>"},
    {NULL, "CREATE DATABASE g1 CHARACTER SET greek\nUSE g1\nCREATE VIEW g1 AS SELECT 1\nUSE test"},
    {NULL, "SET NAMES <latin1|gbk|binary>\nCREATE DATABASE h1\nSET NAMES utf8mb4"},
    {NULL, "CREATE USER i1\nGRANT SELECT ON test.* TO i1\nDROP USER i1"},
    {NULL, "CREATE PROCEDURE j1() SELECT 1\nDROP PROCEDURE j1"},
    {NULL, "CREATE TABLE k0 (i INT)\nDROP TABLE IF EXISTS k0<, k1.t|<17*, k#.t>>"},
    {NULL, "CREATE TABLE m1 (i INT)\n<ALTER TABLE m1 ADD j INT|RENAME TABLE m1 TO m2|"
           "TRUNCATE m1|DROP TABLE m1|ANALYZE TABLE m1|FLUSH TABLES>"},
    {"int", "CREATE TABLE n1 (i INT) SELECT 1 AS i"},

    /* Table maps */
    {"int,varchar", FULL_METADATA "CREATE TABLE o1 (i INT, s VARCHAR(20), PRIMARY KEY (<s(3), i|i, s>))\n"
                    "INSERT INTO o1 VALUES (1, 'key')"},
    {"enum,set,char", FULL_METADATA
     "CREATE TABLE p1 (a ENUM('a') CHARSET latin1, b SET('b') CHARSET <latin1|ascii>, c CHAR(1) "
     "CHARSET ascii, d CHAR(1), e CHAR(1)<|, f CHAR(1), g SET('g') CHARSET latin1, h ENUM('h') "
     "CHARSET latin1>)\nINSERT INTO p1 (a, b) VALUES (1, 1)"},
    {"int", FULL_METADATA "CREATE TABLE q1 (i INT, h INT INVISIBLE)\nINSERT INTO q1 VALUES (1)"},
    {"int", "SET sql_generate_invisible_primary_key = ON\nCREATE TABLE r1 (i INT)\n"
            "INSERT INTO r1 VALUES (1)"},
    {"int", "CREATE TABLE s1 (i INT, v INT AS (i + 1) <VIRTUAL|STORED>)\nINSERT INTO s1 (i) VALUES (1)"},
    {"tinyint", "CREATE TABLE t1 (c TINYINT<<249*, c# TINYINT>|<250*, c# TINYINT>|"
                "<255*, c# TINYINT>>)\nINSERT INTO t1 (c) VALUES (1)"},
    {"int", "CREATE TABLE `é 木<61*u>` (`<64*c>` INT)\nINSERT INTO `é 木<61*u>` VALUES (1)"},
    {"int", "CREATE TABLE v1 (i INT) ENGINE=InnoDB PARTITION BY HASH (i) PARTITIONS 3\n"
            "INSERT INTO v1 VALUES (1)\nUPDATE v1 SET i = 2"},
    {"int", "CREATE TABLE w1 (i INT)\nCREATE TABLE w2 (i INT)\nCREATE TRIGGER w AFTER INSERT ON w1 "
            "FOR EACH ROW INSERT INTO w2 VALUES (NEW.i)\nINSERT INTO w1 VALUES (1)"},
    {"int", "CREATE TABLE x1 (i INT KEY)\nCREATE TABLE x2 (i INT, FOREIGN KEY (i) REFERENCES x1 (i) "
            "ON DELETE CASCADE)\nINSERT INTO x1 VALUES (1)\nINSERT INTO x2 VALUES (1)\nDELETE FROM x1"},

    /* Values that take a table or a setting of their own */
    {"blob", "CREATE TABLE y1 (b MEDIUMBLOB)\nINSERT INTO y1 VALUES (REPEAT('b', <65535|65536>))"},
    /* The SET keeps this from 5.7, whose mysqlbinlog misreads a document of 64 KiB. */
    {"json", "SET binlog_row_value_options = ''\nCREATE TABLE z1 (j JSON)\n"
             "INSERT INTO z1 VALUES (JSON_<ARRAY(|OBJECT('s', >" LARGE_JSON "))"},
    {"int,json", "SET binlog_row_value_options = PARTIAL_JSON\n<|SET binlog_row_image = MINIMAL\n>"
     "CREATE TABLE aa (i INT KEY, j JSON, k JSON)\n"
     "INSERT INTO aa VALUES (1, '{\"a\": \"<40*a>\", \"b\": [1, 2, 3], \"c\": \"<40*c>\"}', <NULL|'[]'>)\n"
     "UPDATE aa SET j = <JSON_SET(j, '$.a', <'z'|1.5|JSON_ARRAY()>)|JSON_REMOVE(j, '$.b[1]')|"
     "JSON_SET(JSON_REMOVE(j, '$.a'), '$.c', 7)|JSON_SET(j, '$.new', 1)>"},
    {"time,datetime,timestamp", "SET GLOBAL mysql56_temporal_format = OFF\n"
     "CREATE TABLE ab (t TIME, d DATETIME, s TIMESTAMP NULL)\nSET GLOBAL mysql56_temporal_format = ON\n"
     "INSERT IGNORE INTO ab VALUES (0, 0, 0), ('<|->1~:02:03', '2024-02-29 01:02:03', '2024-02-29')"},
    {0},
};

#define SESSION "thread_id: 8, with: 1}"
#define USER_VAR(keys) "{user_var: v, " keys "}\n{query: INSERT INTO t VALUES (@v), " SESSION
#define LOAD "{begin_load: 1, data: \"1,a\\n\"}\n"

/* What servers log for statements that the engine does not run. */
static const struct mkb_ingredient events[] = {
    {NULL, "{rand: <1|1073741822>, seed2: 1~~~}\n{query: INSERT INTO t VALUES (RAND()), " SESSION},
    {NULL, USER_VAR("is_null: 1")},
    {NULL, USER_VAR("collation: <8|33|63>, value: <''|text|<256*t>>")},
    {NULL, USER_VAR("value_type: 1, collation: 8, value: <0|-~.5|1e308>")},
    {NULL, USER_VAR("value_type: 2, collation: 8, value_flags: <x'00', value: -1~|"
                    "x'01', value: 18446744073709551615>")},
    {NULL, USER_VAR("value_type: 4, collation: 8, value: x'<03028119|03027ee6|0a008100000002>'")},
    {NULL, LOAD "<|{append_block: 1, data: \"2,b\\n\"}\n>{execute_load: LOAD DATA INFILE 'f' INTO "
           "TABLE t, file_id: 1, name_start: 9, name_end: 25, duplicates: <0|1|2>, " SESSION},
    {NULL, LOAD "{delete_file: 1}"},
    {NULL, "{query: INSERT INTO t VALUES (1), error_code: 1062, exec_time: <1|86400>, " SESSION},
    {0},
};
/* clang-format on */

_Static_assert(MKB_COUNT(settings) <= MKB_MOST_INGREDIENTS &&
                   MKB_COUNT(columns) <= MKB_MOST_INGREDIENTS &&
                   MKB_COUNT(stories) <= MKB_MOST_INGREDIENTS &&
                   MKB_COUNT(events) <= MKB_MOST_INGREDIENTS,
               "a set of ingredients is one word");

const struct mkb_ingredient *const mkb_ingredients[] = {settings, columns, stories, events};
