# MySQL ends a sorted DELETE at a row that its own cascade has taken. MariaDB goes on.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, v INT, up INT, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)
  - INSERT INTO t VALUES (1, 1, NULL), (2, 2, 1), (3, 3, NULL)
steps:
  - DELETE FROM t ORDER BY v
  - DELETE FROM t
