# In statement format temporary tables are logged, and a transaction that makes one cannot roll back silently.
server:
  binlog_format: STATEMENT
  gtid_mode: OFF
  enforce_gtid_consistency: OFF
setup:
  - CREATE TABLE s (id INT PRIMARY KEY, c INT)
  - INSERT INTO s VALUES (1, 1), (2, 1), (3, 3)
steps:
  - CREATE TABLE a SELECT id, c FROM s
  - CREATE TABLE m ENGINE=MyISAM SELECT id, c FROM s
  - CREATE TEMPORARY TABLE t SELECT id, c FROM s
  - INSERT INTO t VALUES (4, 4)
  - CREATE TABLE e LIKE t
  - ALTER TABLE t ADD x INT
  - TRUNCATE t
  - ALTER TABLE t RENAME TO u
  - DROP TABLE u, a
  - BEGIN
  - CREATE TEMPORARY TABLE p LIKE m
  - CREATE TEMPORARY TABLE t (id INT, ts TIMESTAMP NULL)
  - CREATE TEMPORARY TABLE IF NOT EXISTS t (id INT)
  - DROP TEMPORARY TABLE p
  - ROLLBACK
  - SET autocommit = 0
  - DROP TEMPORARY TABLE IF EXISTS t, nope
  - BEGIN
