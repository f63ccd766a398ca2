# An INSERT that leaves a TIMESTAMP to its literal default names the time zone, unless rows hold it.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, seen TIMESTAMP NULL DEFAULT '2023-06-10 23:59:59')
  - CREATE TABLE nobody (id INT)
steps:
  - INSERT INTO t (id) VALUES (1)
  - SET binlog_row_image = MINIMAL
  - INSERT INTO t (id) VALUES (2)
  - SET binlog_row_image = FULL, binlog_format = STATEMENT
  - INSERT INTO t (id) VALUES (3)
  - INSERT INTO t (id) VALUES (4) ON DUPLICATE KEY UPDATE seen = NULL
  - INSERT INTO t (id) SELECT id FROM nobody
