# A default that the column's character set cannot hold.
server:
  version: "9.6.0"
  binlog_row_event_max_size: "512"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-01-01 00:00:00
end: open
setup:
  - {fails: 3854, sql: "CREATE TABLE t2 (id SMALLINT, c0 CHAR(20) DEFAULT '😀', c1 DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, c2 JSON, c3 MEDIUMTEXT NULL, c4 VARCHAR(3), c5 TIMESTAMP(3) NULL, c6 DATE NOT NULL, PRIMARY KEY (id), KEY (id, c1)) DEFAULT CHARACTER SET ascii ENGINE=MyISAM"}
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
