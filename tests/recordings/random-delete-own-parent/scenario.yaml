# A row that is its own parent cannot be deleted.
server:
  version: "8.0.33"
  binlog_row_event_max_size: "512"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 VARCHAR(3), c1 LONGBLOB, ref INT, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t1 (id) ON UPDATE CASCADE) AUTO_INCREMENT=5"
  - "INSERT IGNORE INTO t1 VALUES (1, 'Ab', 0x82, 2), (0, 'ß', 'ab', 4), (3, 'b', NULL, 3)"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {fails: 1451, sql: "DELETE FROM t1 ORDER BY id DESC LIMIT 1"}
