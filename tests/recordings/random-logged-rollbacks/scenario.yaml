# Even in ROW, MariaDB logs a rollback after DDL of a temporary table, or of XA that has changed a MyISAM table.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - CREATE TABLE m (id INT) ENGINE=MyISAM
steps:
  - BEGIN
  - SAVEPOINT s
  - INSERT INTO t VALUES (1)
  - CREATE TEMPORARY TABLE x (a INT)
  - ROLLBACK TO s
  - COMMIT
  - BEGIN
  - INSERT INTO t VALUES (2)
  - DROP TEMPORARY TABLE IF EXISTS y
  - ROLLBACK
  - XA START 'a'
  - INSERT INTO t VALUES (3)
  - INSERT INTO m VALUES (3)
  - XA END 'a'
  - XA ROLLBACK 'a'
  - SET binlog_format = MIXED
  - XA START 'a'
  - INSERT INTO m VALUES (4)
  - INSERT INTO t VALUES (4)
  - XA END 'a'
  - XA ROLLBACK 'a'
