# How CREATE TABLE ... SELECT words defaults that utf8mb3 cannot hold, and those of altered columns.
server:
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT, a VARCHAR(9) CHARSET utf8mb4 DEFAULT 'a😀', b VARBINARY(9) DEFAULT x'41ff00', c VARCHAR(9) CHARSET latin1, g INT AS (id) VIRTUAL, k DATETIME DEFAULT NOW() ON UPDATE NOW())"
  - "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4"
  - "ALTER TABLE t ALTER g DROP DEFAULT, ALTER k SET DEFAULT '2020-01-01'"
  - "CREATE TABLE u AS SELECT * FROM t"
