# The id of a failed UPDATE moves the counter once the table is opened again. Also two bad values.
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE)
  - INSERT INTO t (u) VALUES (1), (2)
  - CREATE TABLE v (id INT, l VARCHAR(9) CHARSET latin1, a VARCHAR(9) CHARSET ascii AS (CONCAT(l, 'x')) VIRTUAL)
  - INSERT IGNORE INTO v (id, l) VALUES (1, 'é')
  - CREATE TABLE m (id INT, a DECIMAL(5,0) DEFAULT 5, b DECIMAL(5,0) DEFAULT 5) ENGINE=MyISAM
steps:
  - {fails: 1062, sql: "UPDATE t SET id = 3, u = 1 WHERE id = 2"}
  - FLUSH TABLES
  - INSERT INTO t (u) VALUES (3)
  - {fails: 1366, sql: "INSERT INTO t (u) SELECT id + 10 FROM v WHERE a = 'z'"}
  - INSERT INTO m VALUES (1, 1, 1), (2, 'abc', '2kg')
  - {fails: 1062, sql: "UPDATE t SET id = 5, u = 1 WHERE id = 2"}
  - ALTER TABLE t COMMENT 'this forgets the id'
  - INSERT INTO t (u) VALUES (4)
  - {fails: 1062, sql: "UPDATE t SET id = 6, u = 1 WHERE id = 2"}
  - ALTER TABLE t ALTER u SET DEFAULT 9
  - INSERT INTO t (u) VALUES (5)
