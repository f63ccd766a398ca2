# An ENUM's empty value is copied without an error.
server:
  version: "8.4.2"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id SMALLINT, c0 ENUM('c'), PRIMARY KEY (c0, id), UNIQUE KEY (id))"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "ALTER TABLE t1 RENAME TO t3"}
  - {session: a, sql: "INSERT IGNORE INTO t3 VALUES (22, 'x y'), (23, 'é'), (24, 'nope') ON DUPLICATE KEY UPDATE c0 = VALUES(c0)"}
  - {session: a, sql: "UPDATE t3 SET c0 = c0 WHERE id > 3 ORDER BY c0 DESC, id"}
