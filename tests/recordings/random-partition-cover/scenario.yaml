# A covering key is read partition by partition.
server:
  version: "8.0.33"
  binlog_row_event_max_size: "256"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id INT, c0 VARCHAR(8), c1 BIGINT UNSIGNED, PRIMARY KEY (id), KEY (c1), KEY (id), CHECK (c1 <> 7)) PARTITION BY HASH (id) PARTITIONS 2"
  - "CREATE TABLE t2 (id SMALLINT NOT NULL AUTO_INCREMENT, c0 TINYINT UNSIGNED NOT NULL, c1 VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci, c2 VARCHAR(8) DEFAULT 'Bolt', PRIMARY KEY (id), KEY (c0)) DEFAULT CHARACTER SET ascii"
  - "INSERT IGNORE INTO t1 VALUES (1, '10', 3), (2, 'Bolt', 5541627919795142332), (4, 'zz', 8)"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "INSERT INTO t2 (c0, c1) SELECT id, 'Ab' FROM t1"
