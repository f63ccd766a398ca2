# After a rotation that a MyISAM change causes, the open transaction takes its xid from a later statement.
server:
  max_binlog_size: 4096
setup:
  - CREATE TABLE m (id INT, body TEXT) ENGINE=MyISAM
  - CREATE TABLE t (id INT PRIMARY KEY)
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - BEGIN
  - SELECT * FROM t
  - {session: a, sql: INSERT INTO t VALUES (1)}
  - INSERT INTO m VALUES (1, REPEAT('x', 5000))
  - {session: a, sql: INSERT INTO t VALUES (2)}
  - INSERT INTO t VALUES (3)
  - {session: a, sql: INSERT INTO t VALUES (4)}
  - COMMIT
