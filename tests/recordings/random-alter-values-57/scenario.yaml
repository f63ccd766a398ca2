# What ALTER TABLE makes of rows and defaults, and what only a copy checks.
server:
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a','é'), s VARCHAR(300), b BIT(8), f FLOAT DEFAULT 536.60051055, d DATE DEFAULT '1999-12-31', u BIGINT UNSIGNED) CHARSET latin1"
  - "INSERT IGNORE INTO t (id, e, s, b, d, u) VALUES (1, 'none', 'abc  ', 200, NULL, 18446744073709551614)"
  - {fails: 1406, sql: "ALTER TABLE t MODIFY s VARCHAR(2)"}
  - "ALTER TABLE t MODIFY s VARCHAR(100)"
  - {fails: 1265, sql: "ALTER TABLE t MODIFY s VARCHAR(3)"}
  - {fails: 1406, sql: "ALTER TABLE t MODIFY b BIT(1)"}
  - "ALTER TABLE t MODIFY e ENUM('é','a')"
  - "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4"
  - {fails: 1265, sql: "INSERT INTO t (id, e) VALUES (2, 'é')"}
  - "INSERT INTO t (id, e) VALUES (3, 'a')"
  - "ALTER TABLE t ADD v BIGINT AS (u * 2) VIRTUAL"
  - {fails: 1690, sql: "ALTER TABLE t ADD KEY (v)"}
  - "ALTER TABLE t DROP v"
  - "SET sql_mode = ''"
  - "ALTER TABLE t MODIFY d DATE NOT NULL DEFAULT '2001-01-01'"
  - "ALTER TABLE t ADD j JSON NOT NULL"
  - "CREATE TABLE copied AS SELECT id, j FROM t"
  - "ALTER TABLE t MODIFY id BIGINT"
  - "ALTER TABLE t DROP j, ADD z DATE NOT NULL"
  - "SET sql_mode = TRADITIONAL"
  - {fails: 1292, sql: "ALTER TABLE t MODIFY id SMALLINT"}
  - "DELETE FROM t"
