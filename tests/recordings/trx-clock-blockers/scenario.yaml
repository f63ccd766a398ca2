# Nothing may run beside ANALYZE, OPTIMIZE or a database's DDL, even by commit order.
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY)
  - CREATE TABLE t2 (id INT PRIMARY KEY)
  - CREATE TABLE nokey (id INT)
steps:
  - INSERT INTO t1 VALUES (1)
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO nokey VALUES (1)"}
  - ANALYZE TABLE t2
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t1 VALUES (2)"}
  - CREATE DATABASE other
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t1 VALUES (3)"}
  - CREATE TABLE t3 (id INT PRIMARY KEY)
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t1 VALUES (4)"}
  - DROP DATABASE other
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t1 VALUES (5)"}
  - OPTIMIZE TABLE t2
  - {session: a, sql: COMMIT}
