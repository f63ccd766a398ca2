# Two transactions overlap, and two more follow one by one. Which may a replica apply in parallel?
# Does that change with --set version=8.0, which goes by commit order and not by rows?
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT)
steps:
  - {session: a, sql: "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)"}
  - {session: a, sql: BEGIN; UPDATE t SET n = 1 WHERE id = 1}
  - {session: b, sql: BEGIN; UPDATE t SET n = 1 WHERE id = 2}
  - {session: a, sql: COMMIT}
  - {session: b, sql: COMMIT}
  - {session: a, sql: UPDATE t SET n = 1 WHERE id = 3}
  - {session: a, sql: UPDATE t SET n = 2 WHERE id = 3}
