# A commit parent outlasts a rollback; an implicit commit shows its statement; BEGIN keeps the isolation level.
server:
  binlog_format: MIXED
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, c INT)
  - CREATE TABLE p (id INT PRIMARY KEY, c INT) PARTITION BY HASH (id) PARTITIONS 2
  - CREATE TABLE m (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - INSERT INTO t VALUES (1, 1), (2, 2)
  - BEGIN
  - INSERT INTO t VALUES (3, 3)
  - ROLLBACK
  - {session: a, sql: "INSERT INTO t VALUES (4, 4)"}
  - DELETE FROM t WHERE id = 100
  - BEGIN
  - DELETE FROM t WHERE id = 100
  - CREATE TABLE stamps (ts TIMESTAMP NULL)
  - BEGIN
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - BEGIN
  - UPDATE t SET c = 5 WHERE id = 1
  - {session: a, sql: "ALTER TABLE p TRUNCATE PARTITION p1"}
  - {fails: 1785, sql: "SELECT * FROM m FOR UPDATE"}
  - COMMIT
  - {session: a, sql: "BEGIN"}
  - {session: a, sql: "DELETE FROM p WHERE id > 5 AND id < 3"}
  - UPDATE t SET c = 6 WHERE id = 2
  - {session: a, sql: "UPDATE t SET c = 7 WHERE id = 4"}
  - {session: a, sql: "COMMIT"}
  - SET sql_log_bin = 0
  - SET GTID_NEXT = 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:2'
  - BEGIN
  - COMMIT
  - SET GTID_NEXT = 'AUTOMATIC'
