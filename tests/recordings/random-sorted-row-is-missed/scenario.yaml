# MySQL 5.7 fails a sorted DELETE at a row that its own cascade has taken.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, v INT, up INT, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)
  - INSERT INTO t VALUES (1, 1, NULL), (2, 2, 1), (3, 3, NULL)
steps:
  - {fails: 1032, sql: DELETE FROM t ORDER BY v}
  - DELETE FROM t
