# The empty geometry that IGNORE leaves passes to a column of its type, or of a wider one by ALTER.
server:
  innodb_autoinc_lock_mode: "2"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (id INT, g POINT NOT NULL)"
  - "INSERT IGNORE INTO t (id) VALUES (1)"
  - "CREATE TABLE u AS SELECT * FROM t"
  - "INSERT INTO u SELECT * FROM t"
  - "ALTER TABLE u MODIFY g GEOMETRY"
  - "DELETE FROM u"
