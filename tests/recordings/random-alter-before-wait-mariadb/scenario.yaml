# An ALTER fails on its definition, and a copy on its rows, before it waits for a reader.
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT PRIMARY KEY, a INT)"
  - "CREATE TABLE u LIKE t"
  - "INSERT INTO t VALUES (1, 300)"
  - {session: a, sql: "BEGIN"}
  - {session: a, sql: "SELECT * FROM t"}
  - {fails: 1091, sql: "ALTER TABLE t DROP INDEX a"}
  - {fails: 1264, sql: "ALTER TABLE t MODIFY a TINYINT"}
  - "ALTER TABLE u FORCE"
  - {session: a, sql: "INSERT INTO u VALUES (1, 1)"}
  - {session: a, fails: 1412, sql: "UPDATE u SET a = 2"}
  - {session: a, fails: 159, sql: "REPLACE INTO u VALUES (1, 3)"}
  - {waits: true, sql: "ALTER TABLE t MODIFY a BIGINT"}
  - {session: a, sql: "COMMIT"}
  - "DELETE FROM t"
