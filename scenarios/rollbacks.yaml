# What is undone is not logged: of five inserted rows, only 1 and 4 reach the log.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
steps:
  - BEGIN
  - INSERT INTO t VALUES (1)
  - SAVEPOINT before_two
  - INSERT INTO t VALUES (2)
  - ROLLBACK TO before_two
  - {fails: 1062, sql: "INSERT INTO t VALUES (3), (1)"}
  - INSERT INTO t VALUES (4)
  - COMMIT
  - BEGIN; INSERT INTO t VALUES (5); ROLLBACK
