# Row events are cut at 8192 bytes. Each two-row statement is one byte longer than the one before, so
# that it crosses the limit of MySQL and then of MariaDB. Last, an oversize row between small ones.
# A consumer must keep a table map until the rows event that ends the statement.
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, v VARCHAR(12000)) CHARSET latin1
  - CREATE TABLE t2 (id INT PRIMARY KEY, v VARCHAR(12000)) CHARSET latin1
  - INSERT INTO t2 VALUES (1, 'a'), (2, REPEAT('b', 150)), (3, 'c'), (4, REPEAT('d', 151))
  - INSERT INTO t2 VALUES (5, 'e'), (6, REPEAT('f', 152)), (7, 'g'), (8, REPEAT('h', 153))
steps:
  - INSERT INTO t1 VALUES (1, REPEAT('a', 4000)), (2, REPEAT('b', 4166))
  - INSERT INTO t1 VALUES (3, REPEAT('c', 4000)), (4, REPEAT('d', 4167))
  - INSERT INTO t1 VALUES (5, REPEAT('e', 4000)), (6, REPEAT('f', 4168))
  - INSERT INTO t1 VALUES (7, REPEAT('g', 4000)), (8, REPEAT('h', 4169))
  - UPDATE t2 SET v = REPEAT('u', 4000) WHERE id IN (1, 2)
  - UPDATE t2 SET v = REPEAT('u', 4000) WHERE id IN (3, 4)
  - UPDATE t2 SET v = REPEAT('u', 4000) WHERE id IN (5, 6)
  - UPDATE t2 SET v = REPEAT('u', 4000) WHERE id IN (7, 8)
  - DELETE FROM t1 WHERE id IN (1, 2)
  - DELETE FROM t1 WHERE id IN (3, 4)
  - DELETE FROM t1 WHERE id IN (5, 6)
  - DELETE FROM t1 WHERE id IN (7, 8)
  - INSERT INTO t1 VALUES (11, 'a'), (12, 'b'), (13, REPEAT('x', 10000)), (14, 'c'), (15, 'd')
