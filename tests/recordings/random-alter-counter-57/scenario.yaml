# What is left of the AUTO_INCREMENT counter after InnoDB loads a table again, or loses a partition.
server:
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT)"
  - "CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY, a INT) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (7), PARTITION p1 VALUES LESS THAN (100))"
  - "INSERT INTO t VALUES (2, 0), (5, 0), (10, 0), (14, 0)"
  - "INSERT INTO p SELECT * FROM t"
  - "DELETE FROM t WHERE id = 14"
  - "DELETE FROM p WHERE id = 5"
  - {fails: 1062, sql: "INSERT INTO t VALUES (NULL, 0), (2, 0), (NULL, 0), (NULL, 0)"}
  - "ALTER TABLE t ADD v INT AS (a) VIRTUAL"
  - "ALTER TABLE p TRUNCATE PARTITION p1"
  - "INSERT INTO t (a) VALUES (1)"
  - "INSERT INTO p (a) VALUES (1)"
