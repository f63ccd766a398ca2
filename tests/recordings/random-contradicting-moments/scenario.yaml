# Two values for one DATETIME are seen to clash before either is stored, so no time zone is named.
server:
  binlog_format: STATEMENT
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, at DATETIME(6))
  - CREATE TABLE u (id INT)
  - INSERT INTO t VALUES (1, '2024-01-01')
steps:
  - INSERT INTO u SELECT id FROM t WHERE at = '1999-12-31 12:34:56' AND at = '2023-01-10 23:59:59.5'
  - INSERT INTO u SELECT id FROM t WHERE at > '1998-12-31 12:34:56' AND at = '1999-12-31 12:34:56' AND at = '2023-01-10 23:59:59'
  - INSERT INTO u SELECT id FROM t WHERE at = '1999-12-31 12:34:56' AND at = '1999-12-31 12:34:56'
  - UPDATE t SET id = 2 WHERE at = '1999-12-31 12:34:56' AND at = '2023-01-10 23:59:59' OR id = 1
