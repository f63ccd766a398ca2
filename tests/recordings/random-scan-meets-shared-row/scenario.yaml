# A scan waits for a shared lock on a row that it only passes.
server:
  version: "9.6.0"
  binlog_row_event_max_size: "512"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-01-01 00:00:00
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t1 (id BIGINT, c0 MEDIUMINT UNSIGNED, PRIMARY KEY (id), UNIQUE KEY (id), UNIQUE KEY (id)) ENGINE=InnoDB"
  - "INSERT IGNORE INTO t1 (id) VALUES (1), (3), (5), (6), (7), (7)"
  - {session: b, sql: "BEGIN"}
  - {session: b, sql: "SELECT * FROM t1 WHERE id = 5 ORDER BY c0 DESC, id LOCK IN SHARE MODE"}
  - {waits: true, sql: "UPDATE t1 SET c0 = c0 - 1 WHERE id % 2 = 0"}
  - {session: b, sql: "COMMIT"}
