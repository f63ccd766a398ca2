# A statement that has waited goes on where it stood, and of two holders it waits for the right one.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, v INT)
  - CREATE TABLE copy (id INT PRIMARY KEY, v INT)
  - CREATE TABLE plain (id INT) ENGINE=MyISAM
  - INSERT INTO t VALUES (10, 1), (20, 2), (30, 3)
steps:
  # It does not come back to a row that it has passed by.
  - {session: a, sql: "BEGIN; INSERT INTO t VALUES (15, 2); UPDATE t SET v = 2 WHERE id = 20"}
  - SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
  - {waits: true, sql: "UPDATE t SET v = 7 WHERE v = 2"}
  - {session: a, sql: COMMIT}
  # It reads its source as that was when it started.
  - {session: a, sql: "BEGIN; INSERT INTO copy VALUES (10, 0); UPDATE t SET v = 8 WHERE id = 30"}
  - {waits: true, sql: "REPLACE INTO copy SELECT * FROM t"}
  - {session: a, sql: COMMIT}
  - SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ
  # It has written to MyISAM before it waits.
  - {session: a, sql: "BEGIN; UPDATE t SET v = 9 WHERE id = 20"}
  - {waits: true, sql: "INSERT INTO plain SELECT v FROM t"}
  - {session: a, sql: COMMIT}
  # Only the second transaction has its gap.
  - {session: a, sql: "BEGIN; UPDATE t SET v = 0 WHERE id IN (5, 10)"}
  - {session: b, sql: "BEGIN; UPDATE t SET v = 0 WHERE id IN (25, 30)"}
  - {waits: true, sql: "INSERT INTO t VALUES (22, 0)"}
  - {session: b, sql: COMMIT}
  - {session: a, sql: COMMIT}
