# A rotation after a MyISAM change empties the writeset of the transaction around it.
server:
  max_binlog_size: "4096"
  binlog_transaction_dependency_tracking: "WRITESET"
steps:
  - CREATE DATABASE IF NOT EXISTS other
  - "CREATE TABLE t1 (id INT, c0 INT, c1 BIT(1), c2 DECIMAL(18,9), c3 DATE, c4 DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, c5 SET('é','new','a','c'), PRIMARY KEY (id), KEY (c3), KEY (id)) ENGINE=MyISAM"
  - "CREATE TABLE t2 (id SMALLINT, c0 DECIMAL(4,3), PRIMARY KEY (id), UNIQUE KEY (id)) ENGINE=MyISAM"
  - "INSERT IGNORE INTO t1 (id, c2, c3, c4, c5) VALUES (2, -3938216.266793814, '2024-01-01', '1999-12-31 12:34:56', 'a,é,c'), (3, -0.766917590, '2024-03-04T05:06:07', '2024-01-01 23:59:59', NULL), (4, -92.581517979, NOW(), '2024-02-29 23:59:59', 'c')"
  - "INSERT IGNORE INTO t2 VALUES (1, 0.795), (2, -1.640), (4, -0.744), (5, 0.397), (2, 9.892), (6, 0.080), (9, -3.620), (10, -9.037), (12, 7.170), (14, 0.441)"
  - "CREATE TRIGGER g3 BEFORE UPDATE ON t2 FOR EACH ROW SET NEW.c0 = -0.486"
  - "CREATE TRIGGER g4 BEFORE UPDATE ON t2 FOR EACH ROW SET NEW.c0 = -3.304"
  - {session: a, sql: "UPDATE t2 SET c0 = 9.668 WHERE id = 1"}
  - {session: b, sql: "BEGIN"}
  - "INSERT INTO t2 (id, c0) VALUES (15, NULL), (16, -0.844)"
  - {session: a, sql: "UPDATE t1 SET c1 = 0, c3 = '2037-06-15', c0 = 2 WHERE (id = 4 OR id = 1)"}
  - "DELETE FROM t1 WHERE id IS NOT NULL"
  - {session: b, sql: "INSERT INTO t1 (id, c0, c1, c2, c3, c4, c5) VALUES (4, 2147483647, 0, 697.302596688, '2037-06-15', '2023-01-10 23:59:59', 'a,c,é')"}
  - "INSERT INTO t2 (id, c0) VALUES (17, 0.640)"
  - {session: a, sql: "DELETE FROM t1"}
  - {session: b, sql: "INSERT IGNORE INTO t2 (id) VALUES (19), (21), (22) ON DUPLICATE KEY UPDATE c0 = VALUES(c0)"}
