# Both servers log statements.
server: {binlog_format: STATEMENT}
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT, d DATETIME(3))
  - CREATE TABLE m (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - INSERT INTO t (n) VALUES (7)
  - BEGIN
  - UPDATE t SET d = NOW(3) WHERE id = 1
  - DELETE FROM t WHERE id = 99
  - INSERT INTO t (n) VALUES (LAST_INSERT_ID())
  - COMMIT
  - INSERT INTO m VALUES (2)
  - DELETE FROM t WHERE id = 99
