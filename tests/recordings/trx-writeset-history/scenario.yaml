# The history holds four keys. An update counts its key twice.
server:
  binlog_transaction_dependency_history_size: 4
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, n INT)
  - CREATE TABLE loose (code INT, n INT, UNIQUE KEY (code))
steps:
  - INSERT INTO t1 VALUES (1, 0)
  - INSERT INTO t1 VALUES (2, 0)
  - INSERT INTO t1 VALUES (3, 0)
  - UPDATE t1 SET n = 1 WHERE id = 2
  - INSERT INTO t1 VALUES (4, 0)
  - INSERT INTO t1 VALUES (-1, 0), (0, 0)
  - DELETE FROM t1 WHERE id = 0
  - INSERT INTO t1 VALUES (5, 0)
  - INSERT INTO t1 VALUES (6, 0)
  - INSERT INTO t1 VALUES (7, 0), (8, 0), (9, 0), (10, 0)
  - INSERT INTO t1 VALUES (11, 0)
  - INSERT INTO t1 VALUES (12, 0), (13, 0), (14, 0), (15, 0), (16, 0)
  - INSERT INTO t1 VALUES (17, 0)
  - INSERT INTO loose VALUES (1, 0), (2, 0), (3, 0), (4, 0)
  - INSERT INTO t1 VALUES (18, 0)
  - BEGIN
  - INSERT INTO t1 VALUES (19, 0)
  - SAVEPOINT s
  - INSERT INTO t1 VALUES (20, 0), (21, 0), (22, 0), (23, 0), (24, 0)
  - ROLLBACK TO s
  - COMMIT
  - INSERT INTO t1 VALUES (25, 0)
