# A TRUNCATE that fails still gives the table a new id.
server:
  version: "8.0.33"
  binlog_row_event_max_size: "256"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t1 (id BIGINT UNSIGNED, c0 INT NOT NULL, c1 TINYINT NOT NULL, c2 MEDIUMINT, c3 TIMESTAMP(1) DEFAULT CURRENT_TIMESTAMP(1) ON UPDATE CURRENT_TIMESTAMP(1), c4 ENUM('é','x y','a','d','c','new') NOT NULL, PRIMARY KEY (id)) ENGINE=InnoDB"
  - "CREATE TABLE t2 (id INT UNSIGNED, c0 TIME(4) NOT NULL, c1 BIGINT AS (id % 3) VIRTUAL, c2 CHAR(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, c3 MEDIUMINT, c4 VARCHAR(300) NOT NULL, ref BIGINT UNSIGNED, PRIMARY KEY (c0, id), FOREIGN KEY (ref) REFERENCES t1 (id) ON DELETE NO ACTION, KEY (c0)) ENGINE=InnoDB"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "INSERT IGNORE INTO t1 (id, c0, c1, c3, c4) VALUES (15, 9, -128, '2037-06-15 12:34:56', 'd'), (16, 2147483647, 127, '2024-01-01 23:59:59', 'é'), (17, 6, 1, '1999-12-31 00:00:00', 'c'), (18, 10, '1.5', '2024-01-01 12:34:56.001', 'd'), (19, -2147483648, DEFAULT, '2037-06-15 23:59:59', 'd')"
  - {session: b, fails: 1701, sql: "TRUNCATE TABLE t1"}
  - {session: a, sql: "DELETE FROM t2"}
  - {session: a, sql: "DELETE FROM t1"}
