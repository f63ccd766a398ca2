# DDL on a parent waits for a transaction that has used its child.
server:
  version: "9.6.0"
  binlog_row_event_max_size: "512"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-01-01 00:00:00
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t2 (id INT, c0 DECIMAL(5,0) DEFAULT 28010, PRIMARY KEY (id))"
  - "CREATE TABLE t3 (id SMALLINT UNSIGNED, c0 MEDIUMINT, c1 CHAR(64) NULL DEFAULT 'Ünï', c2 DECIMAL(10,2) NOT NULL, ref INT, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t2 (id) ON UPDATE CASCADE, KEY (id))"
  - {session: a, sql: "BEGIN"}
  - {session: a, sql: "DELETE FROM t3 WHERE id % 2 = 0"}
  - {waits: true, sql: "ALTER TABLE t2 ADD COLUMN n5 FLOAT DEFAULT 3"}
  - {session: a, sql: "ROLLBACK"}
