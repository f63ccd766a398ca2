# A BIT(64) with its top bit set lies between numbers, but not between bit literals.
server:
  innodb_autoinc_lock_mode: "2"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT PRIMARY KEY, b BIT(64), v INT)"
  - "INSERT INTO t VALUES (1, 15507904023172598964, 0), (2, 5, 0)"
  - "UPDATE t SET v = 1 WHERE b BETWEEN b'1' AND 0xFFFFFFFFFFFFFFF0"
  - "UPDATE t SET v = 2 WHERE b BETWEEN 1 AND 0xFFFFFFFFFFFFFFF0"
