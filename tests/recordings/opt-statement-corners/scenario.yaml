# In statement format a transaction in which InnoDB wrote nothing ends in COMMIT, a condition that is
# always false logs nothing, and a MyISAM statement that fails half-way is logged with its error.
server:
  binlog_format: STATEMENT
setup:
  - CREATE DATABASE other
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT)
  - CREATE TABLE other.o LIKE t
  - CREATE TABLE isam (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - INSERT INTO t (n) VALUES (1)
  - INSERT INTO t (n) VALUES (LAST_INSERT_ID())
  - INSERT INTO other.o (n) SELECT n FROM t
  - {sql: "INSERT INTO isam VALUES (1), (1)", fails: 1062}
  - DELETE FROM t WHERE 0
  - UPDATE t SET n = 1 WHERE id = 99
  - UPDATE t SET n = n
  - UPDATE t SET n = 1
  - SET binlog_format = MIXED
  - DELETE FROM t LIMIT 1
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - UPDATE t SET n = 2
  - SET binlog_format = STATEMENT
  - {sql: DELETE FROM t, fails: 1665}
