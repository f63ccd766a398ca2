# MIXED format, with statements and rows in one transaction.
server: {binlog_format: MIXED}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT)
steps:
  - INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)
  - BEGIN
  - UPDATE t SET n = 5 WHERE id = 1
  - DELETE FROM t LIMIT 1
  - COMMIT
  - BEGIN
  - DELETE FROM t LIMIT 1
  - INSERT INTO t VALUES (4, 4)
  - COMMIT
