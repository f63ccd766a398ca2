# The implicit value of a key's TIMESTAMP, and that of a JSON column, which only a plain copy keeps.
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT, at TIMESTAMP INVISIBLE DEFAULT NOW(), j JSON NOT NULL, a JSON, b JSON, PRIMARY KEY (at, id))"
  - "INSERT IGNORE INTO t VALUES (1, DEFAULT, NULL, NULL)"
  - "UPDATE t SET a = j, b = COALESCE(j, '1')"
  - {fails: 1292, sql: "ALTER TABLE t MODIFY id BIGINT"}
