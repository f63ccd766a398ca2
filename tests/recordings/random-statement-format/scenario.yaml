# Statement format logs no statement that a key proves empty.
server: {binlog_format: STATEMENT}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL, made DATETIME DEFAULT CURRENT_TIMESTAMP)
  - CREATE TABLE u (id INT PRIMARY KEY, seen DATETIME, KEY (seen))
steps:
  - INSERT INTO t (id, n) VALUES (1, 1), (2, 2)
  - UPDATE t SET n = 3 WHERE id BETWEEN 6 AND 2
  - DELETE FROM t WHERE id = 1 AND id = 2
  - DELETE FROM t WHERE n IS NULL
  - DELETE FROM u WHERE seen IN ('2024-01-01', '2024-01-02')
  - {session: a, sql: BEGIN}
  - {session: a, sql: DELETE FROM u WHERE id = 9}
  - INSERT INTO t (id, n) VALUES (3, 3)
  - {session: a, sql: COMMIT}
  - TRUNCATE u
  - SET binlog_format = MIXED
  - XA START 'x'
  - INSERT INTO u VALUES (1, NULL)
  - XA END 'x'
  - XA COMMIT 'x' ONE PHASE
