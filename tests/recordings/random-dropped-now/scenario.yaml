# A CURRENT_TIMESTAMP default that was dropped still acts. A copy reports the first bad column.
server:
  innodb_autoinc_lock_mode: "1"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT, n INT, at TIMESTAMP NOT NULL DEFAULT NOW() INVISIBLE)"
  - "ALTER TABLE t ALTER at DROP DEFAULT"
  - "INSERT IGNORE INTO t VALUES (1, NULL)"
  - "INSERT IGNORE INTO t (id) VALUES (2)"
  - {fails: 1265, sql: "ALTER TABLE t MODIFY n BIGINT NOT NULL"}
