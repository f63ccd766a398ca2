# What WRITESET makes of rows that MIXED logs, alone and beside statements.
server:
  binlog_format: MIXED
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY)
  - INSERT INTO t1 VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9)
steps:
  - DELETE FROM t1 ORDER BY id LIMIT 1
  - DELETE FROM t1 ORDER BY id LIMIT 1
  - DELETE FROM t1 ORDER BY id LIMIT 1
  - BEGIN
  - DELETE FROM t1 ORDER BY id LIMIT 1
  - INSERT INTO t1 VALUES (20)
  - COMMIT
  - SET binlog_format = ROW
  - DELETE FROM t1 ORDER BY id LIMIT 1
  - DELETE FROM t1 ORDER BY id LIMIT 1
