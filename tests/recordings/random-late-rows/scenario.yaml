# An upsert that turns to rows logs only the columns that it writes. Partitions hide the lock mode.
server:
  binlog_format: MIXED
  innodb_autoinc_lock_mode: 2
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 3, b INT UNIQUE, c INT)
  - CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2
steps:
  - INSERT INTO t (id, b) VALUES (1, 1) ON DUPLICATE KEY UPDATE c = 1
  - INSERT INTO t (id, b) VALUES (2, 1), (3, 3) ON DUPLICATE KEY UPDATE c = 2
  - INSERT INTO t VALUES (4, 4, 4, 4), (3, 3, 3, 3) ON DUPLICATE KEY UPDATE c = 3
  - SET binlog_row_image = NOBLOB
  - INSERT INTO t (id, b) VALUES (2, 1), (5, 5) ON DUPLICATE KEY UPDATE c = 4
  - INSERT INTO p VALUES (NULL)
