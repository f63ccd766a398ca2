# OPTIMIZE of a foreign key's parent lists a database with no name.
server:
  version: "8.4.2"
  binlog_row_event_max_size: "1024"
  innodb_autoinc_lock_mode: "1"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t1 (id INT UNSIGNED, c0 CHAR(64) CHARACTER SET utf8mb4, PRIMARY KEY (id))"
  - "CREATE TABLE t2 (id INT, c0 VARCHAR(100) CHARACTER SET cp1251 NULL DEFAULT 'a', c1 LONGTEXT NULL, c2 DATE, c3 VARCHAR(255) CHARACTER SET utf16 NULL, c4 DATETIME DEFAULT CURRENT_TIMESTAMP COMMENT 'a note', ref INT UNSIGNED, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t1 (id) ON DELETE CASCADE ON UPDATE RESTRICT, UNIQUE KEY (ref), KEY (c1(2)))"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "OPTIMIZE TABLE t1"}
