# A key that is read backwards gives the rows of one whole value forwards, unless ORDER BY goes on to the primary key.
server: {binlog_format: ROW}
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, k INT, n INT DEFAULT 0, KEY (k))
  - INSERT INTO t (id, k) VALUES (1, 1), (2, 2), (3, 2), (4, 1), (5, NULL), (6, NULL), (7, 7), (8, 8), (9, 9), (10, 10), (11, 11), (12, 12)
  - CREATE TABLE u (id INT PRIMARY KEY, k INT, n INT DEFAULT 0, KEY (k, n))
  - INSERT INTO u (id, k) SELECT id, k FROM t ORDER BY id
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - UPDATE t SET n = n + 1 WHERE k IN (1, 2) ORDER BY k DESC LIMIT 3
  - UPDATE t SET n = n + 1 WHERE k IN (1, 2) ORDER BY k DESC, id DESC LIMIT 3
  - UPDATE t SET n = n + 1 WHERE k BETWEEN 1 AND 2 ORDER BY k DESC LIMIT 3
  - UPDATE t SET n = n + 1 WHERE k IS NULL OR k = 7 ORDER BY k DESC LIMIT 2
  - DELETE FROM u WHERE k IN (1, 2) ORDER BY k DESC LIMIT 1
