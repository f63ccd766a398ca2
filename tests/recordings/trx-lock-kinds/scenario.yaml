# Waits for a duplicate that is not committed, for shared, gap and metadata locks, and for a parent.
# A statement that has waited keeps the AUTO_INCREMENT values that it had taken.
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE, n INT)
  - CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id))
  - INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3)
steps:
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t (u) VALUES (10)"}
  - {session: b, sql: "INSERT INTO t (u) VALUES (9), (10)", waits: true}
  - INSERT INTO t (u) VALUES (20)
  - {session: a, sql: ROLLBACK}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t (u) VALUES (30)"}
  - {session: b, sql: "INSERT INTO t (u) VALUES (30)", waits: true, fails: 1062}
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "SELECT * FROM t WHERE id = 2 LOCK IN SHARE MODE"}
  - {session: b, sql: "UPDATE t SET n = 0 WHERE id = 2", waits: true}
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "DELETE FROM t WHERE id > 100"}
  - {session: b, sql: "INSERT INTO t (id) VALUES (200)", waits: true}
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "UPDATE t SET u = 77 WHERE n = 12345"}
  - {session: b, sql: "UPDATE t SET n = 5 WHERE id = 3", waits: true}
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "DELETE FROM t WHERE id = 1"}
  - {session: b, sql: "INSERT INTO child VALUES (1, 1)", waits: true, fails: 1452}
  - {session: a, sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO child VALUES (2, 2)"}
  - {session: b, sql: TRUNCATE child, waits: true}
  - {session: a, sql: COMMIT}
