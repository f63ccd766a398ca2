# CREATE TABLE ... SELECT waits for a row, which MariaDB's GTID event shows.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, v INT)
  - INSERT INTO t VALUES (10, 1), (20, 2)
steps:
  - {session: a, sql: "BEGIN; UPDATE t SET v = 4 WHERE id = 20"}
  - {waits: true, sql: "CREATE TABLE made AS SELECT * FROM t"}
  - {session: a, sql: COMMIT}
