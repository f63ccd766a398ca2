# After a table with formulas is opened, ORDER BY does not count as reading: an unchanged row is written, and gives an Xid.
server:
  binlog_format: STATEMENT
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE g (id INT, twice INT AS (id * 2) STORED)
  - CREATE TABLE t (id INT PRIMARY KEY, n INT)
  - INSERT INTO t VALUES (1, NULL), (2, 2)
steps:
  - UPDATE t SET n = NULL ORDER BY n, id DESC LIMIT 1
  - FLUSH TABLES
  - INSERT INTO g (id) VALUES (1)
  - UPDATE t SET n = NULL ORDER BY n, id DESC LIMIT 1
  - UPDATE t SET n = NULL WHERE id = 1 ORDER BY n
  - SELECT * FROM t
  - UPDATE t SET n = NULL ORDER BY n, id DESC LIMIT 1
