# The order of rows by each plan: ranges, merges, covering keys, partitions, and MyISAM's estimates.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(8), m INT DEFAULT 0, KEY (a), KEY (b DESC), KEY (s(2))) CHARSET utf8mb4
  - INSERT INTO t (id, a, b, s) VALUES (1, 9, 1, 'zz'), (2, 8, 2, 'yy'), (3, 7, 3, 'bolt'), (4, 6, 4, 'ba'), (5, 5, 5, 'ab'), (6, 4, 6, 'x'), (7, 3, 7, 'aa'), (8, 2, 8, 'w'), (9, 1, 9, 'v'), (10, NULL, 10, 'u')
  - CREATE TABLE p (id INT PRIMARY KEY, a INT, m INT DEFAULT 0, KEY (a)) PARTITION BY HASH (id) PARTITIONS 3
  - INSERT INTO p (id, a) SELECT id, a FROM t ORDER BY id
  - CREATE TABLE y (id INT PRIMARY KEY, a INT, m INT DEFAULT 0, KEY (a)) ENGINE=MyISAM
  - INSERT INTO y (id, a) SELECT 11 - id, b % 4 FROM t ORDER BY id
  - CREATE TABLE u (id INT PRIMARY KEY, d BLOB NOT NULL, UNIQUE KEY (d(2)))
  - INSERT INTO u VALUES (1, 'z'), (2, 'y')
  - CREATE TABLE seen (id INT)
  - ANALYZE TABLE t, p, u
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - UPDATE t SET m = m + 1 WHERE a > 7
  - UPDATE t SET m = m + 1 WHERE a > 2
  - UPDATE t SET m = m + 1 WHERE a > 2 LIMIT 2
  - UPDATE t SET m = m + 1 WHERE b < 3
  - UPDATE t SET m = m + 1 WHERE a IS NULL OR a = 9
  - UPDATE t SET m = m + 1 WHERE NOT (a BETWEEN 2 AND 8)
  - UPDATE t SET m = m + 1 WHERE id = 1 OR a < 3
  - UPDATE t SET m = m + 1 WHERE s LIKE 'b%'
  - UPDATE t SET m = m + 1 WHERE s < 'abc'
  - INSERT INTO seen SELECT id + a FROM t
  - INSERT INTO seen SELECT id FROM u
  - UPDATE p SET m = m + 1 WHERE id > 5
  - UPDATE p SET m = m + 1 WHERE a < 4
  - UPDATE p SET m = m + 1 WHERE id % 2 = 0
  - INSERT INTO seen SELECT id FROM p
  - INSERT INTO seen SELECT id + m * 0 FROM t WHERE id = 1 OR a < 3 LIMIT 1
  - UPDATE y SET m = m + 1 WHERE id < 4
  - UPDATE y SET m = m + 1 WHERE id > 2
  - UPDATE y SET m = m + 1 WHERE id = 1 OR a = 0
