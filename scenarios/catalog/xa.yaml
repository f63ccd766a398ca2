# XA: two-phase and one-phase commit, two interleaved branches, and rollback before and after PREPARE.
# A consumer must hold a prepared transaction's rows back until XA COMMIT, and drop them at XA ROLLBACK.
# Versions: MySQL 5.7.7+, MariaDB 10.5.2+
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, name VARCHAR(32))
steps:
  - XA START 'one'
  - INSERT INTO t1 VALUES (1, 'two phase')
  - XA END 'one'
  - XA PREPARE 'one'
  - XA COMMIT 'one'
  - XA START 'two', 'branch', 7
  - UPDATE t1 SET name = 'one phase' WHERE id = 1
  - XA END 'two', 'branch', 7
  - XA COMMIT 'two', 'branch', 7 ONE PHASE
  - {session: a, sql: "XA START 'a'"}
  - {session: b, sql: "XA START 'b', 'q'"}
  - {session: a, sql: "INSERT INTO t1 VALUES (2, 'rolled back')"}
  - {session: b, sql: "INSERT INTO t1 VALUES (3, 'committed')"}
  - {session: b, sql: "XA END 'b', 'q'"}
  - {session: a, sql: "XA END 'a'"}
  - {session: b, sql: "XA PREPARE 'b', 'q'"}
  - {session: a, sql: "XA PREPARE 'a'"}
  - INSERT INTO t1 VALUES (4, 'in between')
  - {session: a, sql: "XA ROLLBACK 'a'"}
  - {session: b, sql: "XA COMMIT 'b', 'q'"}
  - XA START 'three'
  - DELETE FROM t1 WHERE id = 1
  - XA END 'three'
  - XA ROLLBACK 'three'
  - DELETE FROM t1
