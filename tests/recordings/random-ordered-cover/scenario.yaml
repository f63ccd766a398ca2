# Of two keys that give the order, MySQL reads the shorter, and so does not meet the lock on the row.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT, UNIQUE KEY (id))
  - CREATE TABLE copy (id INT)
  - INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - {session: a, sql: BEGIN}
  - {session: a, sql: UPDATE t SET n = 1 WHERE id = 1}
  - INSERT INTO copy SELECT id FROM t ORDER BY id DESC
  - INSERT INTO copy SELECT id FROM t ORDER BY id LIMIT 2
  - {session: a, sql: COMMIT}
