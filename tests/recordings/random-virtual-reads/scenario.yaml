# MySQL computes a virtual column for each row that it reads, and a strict mode fails on a bad one.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(9) CHARSET utf8mb4, v VARCHAR(3) CHARSET ascii AS (s) VIRTUAL)
  - INSERT IGNORE INTO t (id, a, s) VALUES (1, 1, 'long'), (2, 2, 'ok')
steps:
  - {fails: 1406, sql: "UPDATE t SET a = 5 WHERE a = 2"}
  - UPDATE t SET a = 5 WHERE id = 2
  - INSERT IGNORE INTO t (id, a, s) VALUES (3, 3, 'é')
  - {fails: 1366, sql: "DELETE FROM t WHERE a = 5"}
  - DELETE FROM t WHERE id = 1
