# Ties in the ORDER BY of an UPDATE or a DELETE: by row id, by a heap's slots, or as they were read.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, k INT, m INT DEFAULT 0)
  - INSERT INTO t (id, k) VALUES (1, 1), (2, 0), (3, 1), (4, 0), (5, 1), (6, 0), (7, 1), (8, 0), (256, 0)
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - UPDATE t SET m = m + 1 ORDER BY k
  - UPDATE t SET m = m + 1 ORDER BY k LIMIT 4
  - UPDATE t SET m = m + 1 ORDER BY k DESC LIMIT 1
  - DELETE FROM t ORDER BY k LIMIT 2
  # Once it has opened such a table, MySQL 8 sorts by a virtual column without computing it.
  - SET binlog_row_image = MINIMAL
  - CREATE TABLE v (id INT PRIMARY KEY, m INT, g INT AS (id % 3) VIRTUAL)
  - INSERT INTO v (id) VALUES (21), (23)
  - UPDATE v SET m = 1 ORDER BY g, id DESC LIMIT 1
