# Under LOCK TABLES a statement maps every table that is locked for writing.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT)
  - CREATE TABLE u LIKE t
  - CREATE TABLE r LIKE t
  - CREATE TABLE other LIKE t
steps:
  - LOCK TABLES t WRITE, u WRITE, r READ
  - INSERT INTO u VALUES (1, 1)
  - {sql: "INSERT INTO r VALUES (1, 1)", fails: 1099}
  - {sql: "INSERT INTO other VALUES (1, 1)", fails: 1100}
  - {sql: "UPDATE t AS z SET n = 2", fails: 1100}
  - {sql: "INSERT INTO t SELECT id + 1, n FROM t", fails: 1100}
  - ALTER TABLE t ADD z INT
  - INSERT INTO t (id) SELECT id FROM u
  - {session: b, sql: "INSERT INTO r VALUES (5, 5)", waits: true}
  - UNLOCK TABLES
  - SET autocommit = 0
  - LOCK TABLES t WRITE
  - DELETE FROM t
  - UNLOCK TABLES
