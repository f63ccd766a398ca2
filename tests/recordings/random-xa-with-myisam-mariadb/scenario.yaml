# The ends of XA transactions whose text cannot be taken back.
server:
  binlog_format: STATEMENT
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - CREATE TABLE m (id INT) ENGINE=MyISAM
  - CREATE TRIGGER g AFTER UPDATE ON m FOR EACH ROW INSERT INTO t VALUES (1)
  - INSERT INTO m VALUES (1), (2)
steps:
  - XA START 'a'
  - INSERT INTO t VALUES (5)
  - INSERT INTO m VALUES (5)
  - XA END 'a'
  - XA ROLLBACK 'a'
  - XA START 'b'
  - {fails: 1062, sql: "UPDATE m SET id = id + 10"}
  - XA END 'b'
  - XA PREPARE 'b'
  - XA COMMIT 'b'
