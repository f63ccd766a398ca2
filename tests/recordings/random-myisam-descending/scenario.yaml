# MyISAM has no descending keys.
server:
  version: "9.6.0"
  binlog_row_event_max_size: "512"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-01-01 00:00:00
end: open
setup:
  - {fails: 1178, sql: "CREATE TABLE t4 (id INT NOT NULL AUTO_INCREMENT, c0 CHAR(8), c1 MEDIUMTEXT NOT NULL, c2 VARCHAR(100), PRIMARY KEY (id), KEY (c2 DESC)) ENGINE=MyISAM"}
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
