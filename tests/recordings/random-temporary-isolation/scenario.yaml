# Under READ COMMITTED, text is no more allowed for a temporary table than for another.
server:
  binlog_format: STATEMENT
steps:
  - CREATE TEMPORARY TABLE t (id INT)
  - INSERT INTO t VALUES (1)
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - {fails: 1665, sql: "DELETE FROM t WHERE id = 1"}
  - DROP TEMPORARY TABLE t
