# A CHECK cannot use a column that a foreign key changes.
server:
  version: "8.4.2"
  binlog_row_event_max_size: "1024"
  innodb_autoinc_lock_mode: "2"
start: 2024-01-01 00:00:00
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {fails: 3823, sql: "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 VARCHAR(3) NULL, ref INT, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t1 (id) ON DELETE RESTRICT ON UPDATE CASCADE, CHECK (ref <> 7))"}
