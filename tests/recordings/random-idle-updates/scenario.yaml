# An UPDATE that changes nothing ends in Xid if the server could not tell, because it had not read the column.
server:
  binlog_format: STATEMENT
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, plain INT, keyed INT, checked INT CHECK (checked <> 7), base INT, derived INT AS (base + 1) STORED, usual INT DEFAULT 3, KEY (keyed))
  - CREATE TABLE s (id INT PRIMARY KEY, c INT, d DATETIME DEFAULT '2024-01-01' ON UPDATE CURRENT_TIMESTAMP)
  - INSERT INTO t VALUES (1, 1, 1, 1, 1, DEFAULT, NULL)
  - INSERT INTO s (id, c) VALUES (1, 1)
steps:
  - UPDATE t SET plain = 1
  - UPDATE t SET plain = plain
  - UPDATE t SET keyed = 1
  - UPDATE t SET checked = 1
  - UPDATE t SET base = 1
  - UPDATE t SET usual = usual
  - UPDATE s SET c = 1
  - UPDATE s SET d = '2024-01-01'
