# Before 8.0.13 and on MariaDB, MIXED logs temporary tables, and once it turns to rows stays there until they are gone.
server:
  binlog_format: MIXED
setup:
  - CREATE TABLE s (id INT PRIMARY KEY, c INT)
  - CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY, c INT, d INT)
  - INSERT INTO s VALUES (1, 1), (2, 1), (3, 3)
steps:
  - CREATE TABLE a SELECT id, c FROM s LIMIT 2
  - INSERT INTO n (c) SELECT c FROM s
  - CREATE TEMPORARY TABLE t (id INT) ENGINE=MyISAM
  - INSERT INTO t VALUES (1)
  - INSERT INTO s VALUES (4, 4)
  - SELECT * FROM s LIMIT 1
  - BEGIN
  - INSERT INTO s VALUES (5, 5)
  - DROP TEMPORARY TABLE t
  - INSERT INTO s VALUES (6, 6)
  - COMMIT
