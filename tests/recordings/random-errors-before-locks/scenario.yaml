# A mistake in the text is reported before the format is. Empty groups outside ROW go by commit order.
server:
  binlog_format: STATEMENT
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - CREATE TABLE m (id INT) ENGINE=MyISAM
  - CREATE TABLE g (id INT)
  - CREATE TRIGGER h AFTER DELETE ON g FOR EACH ROW INSERT INTO gone VALUES (1)
steps:
  - BEGIN
  - INSERT INTO t VALUES (1)
  - {fails: 1054, sql: "DELETE FROM m WHERE nothing = 1"}
  - {fails: 1054, sql: "INSERT INTO m SELECT id FROM t WHERE nothing = 1"}
  - {fails: 1785, sql: "DELETE FROM m"}
  - COMMIT
  - LOCK TABLES g WRITE
  - {fails: 1100, sql: "DELETE FROM g"}
  - UNLOCK TABLES
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - {fails: 1054, sql: "UPDATE t SET nothing = 1"}
  - {fails: 1665, sql: "UPDATE t SET id = 2"}
  - TRUNCATE t
  - SET gtid_next = 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:3'
  - COMMIT
  - SET gtid_next = 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:2'
  - COMMIT
