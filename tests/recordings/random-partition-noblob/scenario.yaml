# An UPDATE of partitions reads every column.
server:
  version: "8.4.2"
  binlog_row_event_max_size: "1024"
  innodb_autoinc_lock_mode: "1"
  auto_increment_increment: "5"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id SMALLINT UNSIGNED NOT NULL AUTO_INCREMENT, c0 ENUM('a') DEFAULT 'a', c1 LONGTEXT COMMENT 'a note', c2 INT DEFAULT 7, c3 FLOAT NOT NULL, PRIMARY KEY (id), KEY (c1(2)), KEY (c0)) AUTO_INCREMENT=5 PARTITION BY HASH (id) PARTITIONS 3"
  - "INSERT IGNORE INTO t1 VALUES (2, 'a', 'b ', NULL, DEFAULT), (3, 'a', 'x y', 7, 1e20), (4, 'a', '10', 6, 3), (5, NULL, 'Bolt', 9, 3), (6, 'a', '', 2, 0.1), (NULL, 'a', 'ß', 11, 1e-3)"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "SET binlog_row_image = 'NOBLOB'"
  - "UPDATE IGNORE t1 SET c1 = 'Ab' WHERE id >= 8"
