# Access paths, locks on gaps, and MyISAM's file. It too is built once for each of its allocations.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, k INT, u VARCHAR(9), n INT, KEY (k), UNIQUE (u))
  - INSERT INTO t VALUES (10, 1, 'a', 0), (20, 2, 'b', 0), (30, 2, 'c', 0), (40, 3, 'd', 0), (50, 4, 'e', 0)
  - CREATE TABLE p (id INT PRIMARY KEY, k INT, KEY (k)) PARTITION BY HASH (id) PARTITIONS 2
  - INSERT INTO p VALUES (1, 1), (2, 1), (3, 1), (4, 2), (5, 3), (6, 4), (7, 5), (8, 6)
  - CREATE TABLE m (id INT, s VARCHAR(90)) ENGINE=MyISAM
steps:
  - DELETE FROM t WHERE id = 50
  - UPDATE t SET n = 1 WHERE k IN (1, 4) OR u LIKE 'd%'
  - UPDATE t SET n = 2 WHERE k NOT IN (2, 3) ORDER BY n, id LIMIT 1
  - {session: a, sql: "BEGIN; SELECT * FROM t WHERE id BETWEEN 15 AND 30 LOCK IN SHARE MODE; DELETE FROM p WHERE k = 1 AND id < 3"}
  - {session: b, sql: "BEGIN; SAVEPOINT s; INSERT INTO t VALUES (60, 9, 'x', 0); ROLLBACK TO s"}
  - {session: b, fails: 1062, sql: "INSERT INTO t VALUES (70, 9, 'a', 0)"}
  - {session: b, waits: true, sql: "INSERT INTO t VALUES (25, 9, 'y', 0)"}
  - {session: c, waits: true, sql: DELETE FROM t WHERE id = 20}
  - {session: a, sql: COMMIT}
  - {session: b, sql: "DELETE FROM t WHERE u = 'y'; REPLACE INTO t VALUES (26, 9, 'y', 0); COMMIT"}
  - INSERT INTO m VALUES (1, REPEAT('a', 90)), (2, 'b'), (3, 'c')
  - DELETE FROM m WHERE id = 1; UPDATE m SET s = REPEAT('b', 30) WHERE id = 2; OPTIMIZE TABLE m
  - SET binlog_format = STATEMENT, @v = 'x'; CREATE TEMPORARY TABLE x (s TEXT); INSERT INTO x VALUES (@v)
