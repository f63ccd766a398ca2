# Rows come in the order of the key that the optimizer follows, which depends on each version's costs.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, k INT, s VARCHAR(4), n INT DEFAULT 0, KEY (k), KEY (s))
  - INSERT INTO t (id, k, s) VALUES (1, 9, 'b2'), (2, 8, 'b1'), (3, 7, 'c'), (4, 6, 'd'), (5, 5, 'e'), (6, 4, 'f'), (7, 3, 'g'), (8, 2, 'h'), (9, 1, 'i'), (10, 0, 'j')
  - CREATE TABLE copy (a INT, b INT)
  - CREATE TABLE parts (id INT PRIMARY KEY, n INT) PARTITION BY HASH (id) PARTITIONS 3
  - INSERT INTO parts VALUES (1, 0), (2, 0), (3, 0), (4, 0)
steps:
  - UPDATE t SET n = n + 1 WHERE k < 3
  - UPDATE t SET n = n + 1 WHERE k < 4
  - UPDATE t SET n = n + 1 WHERE k < 5
  - UPDATE t SET n = n + 1 WHERE k < 9
  - UPDATE t SET n = n + 1 WHERE k IN (1, 2, 3)
  - UPDATE t SET n = n + 1 WHERE k <> 5 LIMIT 2
  - UPDATE t SET n = n + 1 WHERE s LIKE 'b%'
  - UPDATE t SET n = n + 1 WHERE k < 6 AND id > 8
  - INSERT INTO copy SELECT id, k FROM t
  - INSERT INTO copy SELECT id, n FROM t
  - UPDATE parts SET n = 1 WHERE id <> 2
  - UPDATE parts SET n = 2
  - UPDATE parts SET id = id - 1
