# Three sessions overlap, and c waits for a lock. In which order are the times and
# the xids? What does a recovery with --stop-datetime '2024-01-01 00:05:30' bring back?
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT)
steps:
  - {session: a, at: +1m, sql: "BEGIN; INSERT INTO t VALUES (1, 0)"}
  - {session: b, at: +1m, sql: "BEGIN; INSERT INTO t VALUES (2, 0)"}
  - {session: c, at: +1m, sql: "INSERT INTO t VALUES (3, 0)"}
  - {session: c, at: +1m, waits: true, sql: UPDATE t SET n = 9 WHERE id = 2}
  - {session: a, at: +1m, sql: COMMIT}
  - {session: b, at: +1m, sql: COMMIT}
